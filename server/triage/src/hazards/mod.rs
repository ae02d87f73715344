//! What a PoC must not hold: a secret, a live target or a destructive payload.
//!
//! This applies to any finding, with a program or without. No message repeats a secret.

mod actions;
mod secrets;

use std::path::PathBuf;

use findings_platforms::program::{AssetPlace, Category, Fit, Program};
use findings_poc::Proof;
use findings_syntax::{Finding, Role};
use findings_text::phrases::places_of;
use findings_text::{Edit, Span};
use findings_workspace::{FindingFile, Workspace};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HazardKind {
    PrivateKey,
    RpcKey,
    LiveTarget,
    DestructivePayload,
}

#[derive(Clone, Debug)]
pub struct Hazard {
    /// In the finding: the text itself, or the reference to the file that holds it.
    pub span: Span,
    pub what: String,
    pub remedy: &'static str,
    /// It is a key that the test tools publish.
    pub is_harmless: bool,
    /// Takes a secret out of the finding.
    pub redaction: Option<Edit>,
    /// Where it is, if that is in a PoC's file.
    pub in_file: Option<(PathBuf, Span)>,
}

/// A hazard in some text.
#[derive(Clone, Debug)]
struct Hit {
    span: Span,
    /// It follows "the PoC".
    what: String,
    is_harmless: bool,
}

pub fn find(
    ws: &Workspace,
    file: &FindingFile,
    finding: &Finding,
    kind: HazardKind,
    program: Option<&Program>,
) -> Vec<Hazard> {
    let proof = Proof::of(ws, file, finding);
    let is_allowed = |text: &str| {
        kind == HazardKind::LiveTarget
            && program.is_some_and(|program| invites_testing(program, text))
    };
    let mut hazards = Vec::new();
    for place in places(&proof, kind) {
        for hit in kind.scan(finding.slice(place)) {
            let span = hit.span.shifted(place.start.cast_signed());
            let holder = if finding.role_at(span.start) == Some(Role::Poc) {
                "the PoC"
            } else {
                "the finding"
            };
            let redaction = kind.is_secret().then(|| Edit::replace(span, "REDACTED"));
            if !is_allowed(finding.slice(span)) {
                hazards.push(Hazard { redaction, ..kind.hazard(&hit, holder, span) });
            }
        }
    }
    for (reference, file) in &proof.files {
        let scan = |ws: &Workspace| {
            ws.file(&file.name).map(|file| kind.scan(&file.text)).unwrap_or_default()
        };
        let hits = ws.memo((file.name.clone(), kind), scan);
        let hits = hits.iter().filter(|hit| !is_allowed(file.text.slice(hit.span)));
        hazards.extend(hits.min_by_key(|hit| hit.is_harmless).map(|hit| {
            let holder = format!("line {} of `{}`", file.text.line_of(hit.span.start), file.name);
            Hazard {
                in_file: Some((file.path.clone(), hit.span)),
                ..kind.hazard(hit, &holder, *reference)
            }
        }));
    }
    hazards
}

/// A secret leaks from anywhere in a finding, but only the PoC's code is meant to be run.
fn places(proof: &Proof, kind: HazardKind) -> Vec<Span> {
    let finding = proof.finding;
    if kind.is_secret() {
        return vec![finding.span];
    }
    let inline = finding
        .code_spans
        .iter()
        .copied()
        .filter(|span| finding.role_at(span.start) == Some(Role::Poc));
    proof.fences.iter().map(|fence| fence.code).chain(inline).collect()
}

/// A program that lists a site expects requests to it.
fn invites_testing(program: &Program, url: &str) -> bool {
    let site = AssetPlace::parse(&if url.contains("://") {
        url.to_owned()
    } else {
        format!("https://{url}")
    });
    let sites = program.assets.iter().filter(|asset| asset.category == Category::WebApp);
    sites.flat_map(|asset| &asset.places).any(|listed| listed.covers(&site) == Fit::Yes)
}

impl HazardKind {
    fn is_secret(self) -> bool {
        matches!(self, Self::PrivateKey | Self::RpcKey)
    }

    fn scan(self, text: &str) -> Vec<Hit> {
        match self {
            Self::PrivateKey => secrets::private_keys(text),
            Self::RpcKey => secrets::rpc_keys(text),
            Self::LiveTarget => actions::live_targets(text),
            Self::DestructivePayload => actions::destructive_payloads(text),
        }
    }

    fn hazard(self, hit: &Hit, holder: &str, span: Span) -> Hazard {
        let remedy = match self {
            Self::PrivateKey if hit.is_harmless => "it is safe on a local chain only",
            Self::PrivateKey => {
                "make a key in the test instead, and treat this one as lost if it is real"
            }
            Self::RpcKey => {
                "read the URL from the environment, and replace the key if it has been shared"
            }
            Self::LiveTarget => "aim it at a local fork or a local copy",
            Self::DestructivePayload => "show the flaw with a harmless payload",
        };
        Hazard {
            span,
            what: format!("{holder} {}", hit.what),
            remedy,
            is_harmless: hit.is_harmless,
            redaction: None,
            in_file: None,
        }
    }
}

impl Hit {
    fn new(span: Span, what: impl Into<String>) -> Self {
        Self { span, what: what.into(), is_harmless: false }
    }
}

/// Whether `host` is one of `domains`, or lies under one.
fn is_under(host: &str, domains: &[&str]) -> bool {
    let mut rests = domains.iter().filter_map(|domain| host.strip_suffix(domain));
    rests.any(|rest| rest.is_empty() || rest.ends_with('.'))
}

/// The URLs in `text`, each with its host in lower case.
fn urls(text: &str) -> impl Iterator<Item = (Span, String)> {
    let mut reached = 0;
    places_of(text, "://").filter_map(move |at| {
        let scheme = ["https", "http", "wss", "ws"]
            .into_iter()
            .find(|scheme| at >= reached && text[..at].ends_with(scheme))?;
        let rest = &text[at + 3..];
        let rest = &rest[..rest
            .find(|c: char| c.is_whitespace() || "\"'`<>)],;\\".contains(c))
            .unwrap_or(rest.len())];
        reached = at + 3 + rest.len();
        let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
        let host = authority
            .rsplit('@')
            .next()
            .and_then(|host| host.split(':').next())
            .unwrap_or_default();
        Some((Span::new(at - scheme.len(), reached), host.to_ascii_lowercase()))
    })
}

#[cfg(test)]
mod tests;
