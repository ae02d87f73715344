//! Finds code that would touch a live system or do damage. Forking a public chain does neither.

use std::net::Ipv4Addr;

use findings_text::phrases::first_sign;
use findings_text::{Span, WordList, word_list};

use super::{Hit, is_under, urls};

static SENDING: WordList = word_list!("sending");
static PUBLIC_NETWORKS: WordList = word_list!("public-networks");
static REQUESTS: WordList = word_list!("requests");
static TARGET_NAMES: WordList = word_list!("target-names");
static HARMLESS_DOMAINS: WordList = word_list!("harmless-domains");
const PAYLOADS: [(&str, &[&str]); 4] = [
    (
        "destroys a database",
        &["drop table", "drop database", "truncate table", "flushall", "dropdatabase("],
    ),
    ("wipes or halts a machine", &["mkfs", "of=/dev/sd", "of=/dev/nvme", ":(){", "shutdown -h"]),
    ("plants a shell", &["system($_", "eval($_", "exec($_", "passthru($_", "/dev/tcp/", "nc -e "]),
    ("floods a host", &["hping3", "slowloris"]),
];

pub(super) fn live_targets(code: &str) -> Vec<Hit> {
    let code = code.to_ascii_lowercase();
    let hits = commands(&code).filter_map(|(start, line)| {
        let hit = transaction(line).or_else(|| request(line))?;
        Some(Hit { span: hit.span.shifted(start.cast_signed()), ..hit })
    });
    hits.collect()
}

pub(super) fn destructive_payloads(code: &str) -> Vec<Hit> {
    let code = code.to_ascii_lowercase();
    let hits = commands(&code).filter_map(|(start, line)| {
        let listed = || {
            PAYLOADS.iter().find_map(|(effect, signs)| Some((*effect, first_sign(line, signs)?)))
        };
        let (effect, sign) = deletion(line)
            .map(|sign| ("deletes files outside its own folder", sign))
            .or_else(listed)?;
        let at = start + line.find(sign)?;
        Some(Hit::new(Span::new(at, at + sign.len()), format!("has a payload that {effect}")))
    });
    hits.collect()
}

/// The lines that are no comments, with their offsets. A backslash joins a line to the next.
fn commands(code: &str) -> impl Iterator<Item = (usize, &str)> {
    let ends = code
        .match_indices('\n')
        .map(|(at, _)| at)
        .filter(|at| !code[..*at].trim_end_matches('\r').ends_with('\\'));
    let mut start = 0;
    ends.chain([code.len()]).filter_map(move |end| {
        let line = (start, &code[start..end]);
        start = end + 1;
        let is_comment =
            ["//", "#", "/*", "* "].iter().any(|mark| line.1.trim_start().starts_with(mark));
        (!is_comment).then_some(line)
    })
}

fn transaction(line: &str) -> Option<Hit> {
    let option = match first_sign(line, &SENDING) {
        Some(_) => first_sign(line, &["--rpc-url", "--fork-url", " -r "])?,
        None => first_sign(line, &["--network"])
            .filter(|_| first_sign(line, &["hardhat", "truffle", "brownie"]).is_some())?,
    };
    let value = line.split_once(option)?.1.trim_start_matches(['=', ' ', '"', '\'']);
    let start = line.len() - value.len();
    let value = value.split(|c: char| c.is_whitespace() || "\"'`".contains(c)).next()?;
    let is_live = match urls(value).next() {
        Some((_, host)) => is_public(&host),
        None => {
            first_sign(value, &PUBLIC_NETWORKS).is_some()
                && first_sign(value, &["fork", "local"]).is_none()
        }
    };
    is_live.then(|| {
        Hit::new(Span::new(start, start + value.len()), "sends transactions to a public network")
    })
}

fn request(line: &str) -> Option<Hit> {
    let (span, host) = match line.trim_end().strip_prefix("host: ") {
        Some(host) => (
            Span::new("host: ".len(), "host: ".len() + host.len()),
            host.split(':').next()?.to_owned(),
        ),
        None => {
            let (span, host) = urls(line).next()?;
            let lead = &line[..span.start];
            let is_aimed = first_sign(lead, &REQUESTS).is_some()
                || (first_sign(lead, &TARGET_NAMES).is_some() && !lead.contains("rpc"));
            (is_aimed && !lead.contains("fork")).then_some((span, host))?
        }
    };
    is_public(&host).then(|| {
        Hit::new(span, format!("sends requests to {host}, which looks like a production system"))
    })
}

fn is_public(host: &str) -> bool {
    if let Ok(address) = host.parse::<Ipv4Addr>() {
        return !(address.is_loopback()
            || address.is_private()
            || address.is_unspecified()
            || address.is_documentation());
    }
    let is_a_name = host.contains('.')
        && host.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '-'));
    is_a_name
        && !is_under(host, &HARMLESS_DOMAINS)
        && first_sign(host, &["attacker", "evil"]).is_none()
}

/// A recursive `rm` of the root, of the home folder or of a system folder.
fn deletion(line: &str) -> Option<&'static str> {
    let sign = first_sign(line, &["rm -rf", "rm -fr", "rm -r "])?;
    let targets = line.split_once(sign)?.1.split(['&', ';', '|']).next()?.split([' ', '"', '\'']);
    let mut targets = targets.map(|target| target.trim_end_matches([')', '`', '\r']));
    let is_vital = |target: &str| {
        matches!(target, "~" | "~/" | "~/*" | "$home")
            || (target.starts_with('/') && !target.starts_with("/tmp"))
    };
    targets.any(is_vital).then_some(sign)
}
