//! Tells a finding's id from the other codes that begin titles, and reads the severity in it.

use findings_text::{Span, WordList, word_list};
use memchr::{memchr2_iter, memmem};

use crate::Severity;

static STANDARDS: WordList = word_list!("standards");
/// Authors use a hyphen that does not break, to keep an id on one line in a table.
const HYPHENS: &[&str] = &["\u{2010}", "\u{2011}", "\u{2013}", "&#x2011;", "&#8209;", "\\-", " - "];
static ID_NOUNS: WordList = word_list!("id-nouns");
const MAX_LENGTH: usize = 32;

/// The id that `written` is, with plain hyphens: `H-01`, `H01`, `TRST-M-4`, `Low-2`.
///
/// `L1` and `L2` are chains, except `in_report`.
pub(crate) fn read(written: &str, in_report: bool) -> Option<String> {
    if written.len() > MAX_LENGTH || !written.ends_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let mut id = HYPHENS.iter().fold(written.to_owned(), |id, hyphen| id.replace(hyphen, "-"));
    // `H.1`
    if id.split_once('.').is_some_and(|(letters, _)| Severity::of_id(letters).is_some()) {
        id = id.replacen('.', "-", 1);
    }
    let (lead, digits) = split_id(&id);
    let digits = digits.len();
    // Only a code may come before the severity: `Router_G5` is a contract.
    let before = letters(&id).map_or("", |letters| &id[..Span::within(&id, letters).start]);
    let spells_severity = Severity::of_id(&id).is_some() && (before.is_empty() || is_code(before));
    let is_id = match lead.strip_suffix(['-', '_']) {
        _ if digits > 4 => false,
        Some(code) if code.contains(' ') || STANDARDS.contains(&code) => false,
        Some(code) => spells_severity || is_code(code) || (in_report && ID_NOUNS.has(code)),
        None if lead.ends_with(' ') => Severity::parse(lead).is_some(),
        None if spells_severity => digits <= 2 && (in_report || !matches!(&*id, "L1" | "L2")),
        None => {
            in_report
                && digits <= 3
                && lead.len() <= 3
                && is_code(lead)
                && !STANDARDS.contains(&lead)
        }
    };
    is_id.then_some(id)
}

/// An id with no brackets, perhaps after "Issue" or "Finding": as written, as read, and what
/// follows it.
pub(super) fn leading(heading: &str, in_report: bool) -> Option<(&str, String, &str)> {
    let noun = heading.split_once(char::is_whitespace).filter(|(noun, _)| ID_NOUNS.has(noun));
    let start = noun.map_or(heading, |(_, rest)| rest.trim_start_matches(['#', ' ']));
    let end =
        start.find([' ', '\u{A0}', ':', '.', '*', ')', '|', '\t', '：']).unwrap_or(start.len());
    let written = start[..end].trim_end_matches('-');
    let rest = &start[end..];
    if noun.is_some() && written.parse::<u16>().is_ok() {
        return Some((written, written.to_owned(), rest));
    }
    // `H1 loses funds` and `S3 buckets` are words, unless a mark sets them apart.
    let is_apart = rest.trim_start().starts_with([':', '.', '-', '–', '—', '|', ')']);
    let id = read(written, in_report).filter(|id| {
        is_apart || id.contains(['-', '_', '0']) || (id.len() > 2 && Severity::of_id(id).is_some())
    })?;
    Some((written, id, rest))
}

impl Severity {
    /// The severity that a finding's id spells: `H-01`, `Medium-3`, `TRST-L-2`, `GAS-4`.
    pub fn of_id(id: &str) -> Option<Self> {
        match letters(id)? {
            "C" | "CR" => Some(Self::Critical),
            "H" | "h" => Some(Self::High),
            "M" | "m" => Some(Self::Medium),
            "L" | "l" => Some(Self::Low),
            "I" | "N" | "W" | "Q" | "R" | "S" | "INF" | "NonCritical" => Some(Self::Informational),
            "G" => Some(Self::Gas),
            word => Self::parse(word),
        }
    }
}

/// What stands before the number that `id` ends with, and its digits: `H-` and `01`.
pub fn split_id(id: &str) -> (&str, &str) {
    id.split_at(id.trim_end_matches(|c: char| c.is_ascii_digit()).len())
}

/// What all spellings of `id` share: `H-1`, `h-1`, `H01` and `H-01` are one.
pub fn id_key(id: &str) -> String {
    let (series, number) = split_id(id);
    let series = series.trim_end_matches(['-', '_', ' ']).to_ascii_uppercase();
    let hyphen = if series.is_empty() || number.is_empty() { "" } else { "-" };
    format!("{series}{hyphen}{}", number.trim_start_matches('0'))
}

/// A test far cheaper than parsing, which fails only if no finding in `text` has `id`, in any spelling. An
/// `id` with no number stands for all of its series.
pub fn may_hold_id(text: &str, id: &str) -> bool {
    const LONGEST_HYPHEN: usize = 8;
    let (series, number) = split_id(id);
    let series = series.trim_end_matches(['-', '_', ' ']);
    let Some(word) =
        series.rsplit(|it: char| !it.is_ascii_alphabetic()).next().filter(|it| !it.is_empty())
    else {
        return true;
    };
    let (bytes, first) = (text.as_bytes(), word.as_bytes()[0]);
    let is_id_at = |at: usize| {
        let is_word = bytes
            .get(at..at + word.len())
            .is_some_and(|it| it.eq_ignore_ascii_case(word.as_bytes()));
        let rest = if is_word { &bytes[at + word.len()..] } else { return false };
        let is_apart =
            !bytes[..at].last().into_iter().chain(rest.first()).any(u8::is_ascii_alphabetic);
        let has_number = || {
            let near = &rest[..rest.len().min(LONGEST_HYPHEN + number.len() + 4)];
            let wanted = number.trim_start_matches('0').as_bytes();
            !id.ends_with(|it: char| it.is_ascii_digit() || "-_ ".contains(it))
                || (near.iter().any(u8::is_ascii_digit) && memmem::find(near, wanted).is_some())
        };
        is_apart && has_number()
    };
    memchr2_iter(first.to_ascii_lowercase(), first.to_ascii_uppercase(), bytes).any(is_id_at)
}

/// The last run of letters before an id's number.
pub(super) fn letters(id: &str) -> Option<&str> {
    let lead = split_id(id).0.trim_end_matches(['-', '_', ' ']);
    lead.rsplit(['-', '_']).next().filter(|letters| !letters.is_empty())
}

/// A firm's or a contract's code in capitals.
fn is_code(code: &str) -> bool {
    code.bytes().take(2).any(|b| b.is_ascii_uppercase())
        && code.bytes().all(|b| b.is_ascii_uppercase() || b.is_ascii_digit() || b"-_".contains(&b))
}
