//! What is wrong with a file as a file, with the settings, or with this program.

use std::collections::BTreeSet;

use findings_syntax::{Finding, Problem};
use findings_text::{Edit, Span, nearest};
use findings_workspace::ReadError;

use crate::{Check, Context, Level, Rule, Sink, rules};

pub(super) const RULES: &[Rule] = &[
    LIMIT_EXCEEDED,
    UNREADABLE_FILE,
    UNREAD_FINDINGS,
    LEGACY_ENCODING,
    UNKNOWN_RULE,
    INVALID_SETTINGS,
    UNKNOWN_SETTING,
    INTERNAL_ERROR,
];

type FileCheck = fn(&Context, &mut Sink);

/// These run even on a file that could not be parsed.
pub(crate) const ON_ANY_FILE: [(&Rule, FileCheck); 3] = [
    (&LIMIT_EXCEEDED, limit_exceeded),
    (&UNREADABLE_FILE, unreadable_file),
    (&LEGACY_ENCODING, legacy_encoding),
];

pub(crate) const LIMIT_EXCEEDED: Rule = Rule {
    id: "limit-exceeded",
    level: Level::Error,
    summary: "A document is over 8 MiB, its frontmatter is over 64 KiB, or it cannot be parsed in time.",
    why: "The text is not checked at all, so the silence of the other rules means nothing.",
    bad: "",
    good: "",
    check: Check::Elsewhere,
};

const UNREADABLE_FILE: Rule = Rule {
    id: "unreadable-file",
    level: Level::Error,
    summary: "A finding's file is binary, is not a regular file, or may not be read.",
    why: "It would be left out of every listing and of the report.",
    bad: "",
    good: "",
    check: Check::Elsewhere,
};

pub(crate) const UNREAD_FINDINGS: Rule = Rule {
    id: findings_workspace::UNREAD_FINDINGS,
    level: Level::Warning,
    summary: "Findings may have been missed or invented: an id, a row, a severity's heading or a label belongs to no finding, the report's own count disagrees, or a folder is hidden, excluded or behind a link.",
    why: "Every listing and the report would be wrong. Where only a second reading differs, it is an info. A quick fix settles it with a comment that states which lines are titles. What concerns a folder is shown on `findings.toml`.",
    bad: "# Audit\n\n- High: 2\n\n## Theft\n\nThe vault pays twice.\n\n## Dust\n\nOne wei stays behind.",
    good: "<!-- findings-titles: ## -->\n\n# Audit\n\n- High: 2\n\n## Theft\n\nThe vault pays twice.\n\n## Dust\n\nOne wei stays behind.",
    check: Check::AfterAPause(unread_findings),
};

fn unread_findings(ctx: &Context, out: &mut Sink) {
    for doubt in ctx.doubts_in(&ctx.file.path).iter() {
        let diagnostic = out.report(doubt.span, &doubt.message);
        diagnostic.at_most(if doubt.is_sure { Level::Warning } else { Level::Info });
        for span in &doubt.others {
            diagnostic.related(&ctx.file.path, *span, "and this line");
        }
    }
}

pub(crate) const LEGACY_ENCODING: Rule = Rule {
    id: "legacy-encoding",
    level: Level::Warning,
    summary: "A finding, a file that it cites, the settings or the program is not Unicode, and was read as Windows-1252.",
    why: "If the file is in another encoding, or has one stray byte, its letters reach the report garbled.",
    bad: "",
    good: "",
    check: Check::Finding(cited_legacy_encoding),
};

const UNKNOWN_RULE: Rule = Rule {
    id: "unknown-rule",
    level: Level::Warning,
    summary: "A `findings-ignore` comment names a rule that does not exist.",
    why: "The comment suppresses nothing.",
    bad: "<!-- findings-ignore: limit-exceded -->\nText.",
    good: "<!-- findings-ignore: limit-exceeded -->\nText.",
    check: Check::Document(unknown_rule),
};

pub(crate) const INVALID_SETTINGS: Rule = Rule {
    id: "invalid-settings",
    level: Level::Error,
    summary: "`findings.toml` is not valid TOML, or a value in it is of the wrong kind.",
    why: "The editor goes on without it, and the command line stops.",
    bad: "",
    good: "",
    check: Check::Elsewhere,
};

pub(crate) const UNKNOWN_SETTING: Rule = Rule {
    id: "unknown-setting",
    level: Level::Warning,
    summary: "`findings.toml` has a key or a rule id that does not exist.",
    why: "It has no effect. The other settings still apply.",
    bad: "",
    good: "",
    check: Check::Elsewhere,
};

pub(crate) const INTERNAL_ERROR: Rule = Rule {
    id: "internal-error",
    level: Level::Warning,
    summary: "A rule failed on this finding.",
    why: "That is a bug in `findings`. The other rules still ran, and the named one can be switched off.",
    bad: "",
    good: "",
    check: Check::Elsewhere,
};

fn limit_exceeded(ctx: &Context, out: &mut Sink) {
    if let Some(error @ ReadError::TooLarge) = &ctx.file.unreadable {
        out.report(Span::at(0), format!("the file {error}"));
    }
    let document = &ctx.file.document;
    let complaints = document
        .complaints
        .iter()
        .chain(document.findings.iter().flat_map(|finding| &finding.complaints));
    for complaint in complaints.filter(|complaint| complaint.problem == Problem::LimitExceeded) {
        out.report(complaint.span, &complaint.message);
    }
}

fn unreadable_file(ctx: &Context, out: &mut Sink) {
    if let Some(error) = ctx.file.unreadable.as_ref().filter(|error| **error != ReadError::TooLarge)
    {
        out.report(Span::at(0), format!("the file {error}"));
    }
}

fn legacy_encoding(ctx: &Context, out: &mut Sink) {
    let text = ctx.file.text();
    if let Some(caveat) = ctx.caveat_of(&ctx.file.path, text) {
        let first = text.char_indices().find(|(_, letter)| !letter.is_ascii());
        let span = first.map_or(Span::at(0), |(at, letter)| Span::new(at, at + letter.len_utf8()));
        out.report(span, format!("the file {caveat}"));
    }
}

/// The same for each file that `finding` cites or has as its PoC, since a report quotes those.
fn cited_legacy_encoding(ctx: &Context, finding: &Finding, out: &mut Sink) {
    let cited = finding.citations.iter().filter(|it| it.path.is_some());
    let cited = cited.filter_map(|it| Some((it.span, ctx.resolve(finding, it).located()?.file)));
    let pocs = finding.poc_paths.iter().filter_map(|it| Some((it.span, ctx.file(&it.value).ok()?)));
    let mut told = BTreeSet::new();
    for (span, file) in cited.chain(pocs) {
        if let Some(caveat) = ctx.caveat_of(&file.path, &file.text)
            && told.insert(file.name.clone())
        {
            out.report(span, format!("`{}` {caveat}", file.name));
        }
    }
}

fn unknown_rule(ctx: &Context, out: &mut Sink) {
    let named = ctx.file.document.suppressions.iter().flat_map(|suppression| &suppression.rules);
    for id in named.filter(|id| rules::find(&id.value).is_none()) {
        let diagnostic = out.report(id.span, rules::not_found(&id.value));
        if let Some(meant) = nearest(&id.value, rules::ids()) {
            diagnostic.unsafe_fix(format!("Change to `{meant}`"), Edit::replace(id.span, meant));
        }
    }
}
