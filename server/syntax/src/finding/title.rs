//! Takes a finding's heading apart into its id, its severity tag and its title.

use crate::markdown::undress;
use crate::{Claim, Severity, Spanned, Text};

/// These begin titles and name standards: "ERC-20 tokens that…".
const STANDARDS: &[&str] =
    &["ERC", "EIP", "BIP", "BEP", "SWC", "CWE", "CVE", "SHA", "RFC", "UTF", "ISO", "SIP", "AIP"];
const STATUSES: &[&str] = &["fixed", "resolved", "acknowledged", "unresolved", "open", "new"];
const MAX_TAG: usize = 40;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Title {
    pub id: Option<Spanned>,
    /// `3.1.2`, which is a finding's id only where something else says that it is a finding.
    pub number: Option<Spanned>,
    /// A severity in words: `[High]`.
    pub tag: Option<Claim>,
    pub words: Option<Spanned>,
}

impl Title {
    /// `heading` is a slice of `text`, without `#` marks.
    pub fn read(text: &Text, heading: &str) -> Self {
        let mut title = Self::default();
        let whole = unwrapped(heading);
        let mut rest = title.bounty_prefix(text, whole).unwrap_or(whole);
        let chapter = chapter_number(rest);
        rest = chapter.map_or(rest, |(_, after)| after);
        for _ in 0..3 {
            let start = rest.trim_start_matches(|c: char| c == '*' || c == ' ' || is_symbol(c));
            let Some(after) = title.prefix(text, start) else { break };
            rest = after.trim_start_matches([' ', ':', '.', '-', '–', '—', '|', '*', '\t']);
        }
        title.number = chapter.map(|(number, _)| text.spanned(number));
        rest = title.suffix(text, rest).unwrap_or(rest);
        let rest = unwrapped(rest.strip_prefix("Title:").unwrap_or(rest));
        // "Issue 3" has no other name.
        let words = if rest.is_empty() { whole } else { rest };
        title.words = (!words.is_empty()).then(|| text.spanned(words));
        title
    }

    /// The severity that the id stands for: High for `H-01` and `TRST-H-1`.
    pub fn id_claim(&self, text: &Text) -> Option<Claim> {
        let letters = id_letters(text.slice(self.id.as_ref()?.span))?;
        Some(claim(text, letters, Severity::of_id(&self.id.as_ref()?.value)?))
    }

    /// `#31380 [SC-High] `, or any words and then `31380 - [Smart Contract - High] `.
    fn bounty_prefix<'a>(&mut self, text: &Text, heading: &'a str) -> Option<&'a str> {
        let (before, tagged) = heading.split_once('[')?;
        let before = before.trim_end_matches([' ', '-', '\\']);
        let number = &before[before.trim_end_matches(|c: char| c.is_ascii_digit()).len()..];
        let (tag, rest) = tagged.split_once(']').filter(|_| number.len() >= 4)?;
        let word = tag.rsplit_once('-')?.1.trim_matches([' ', '\\']);
        self.tag = Some(claim(text, word, Severity::parse(word)?));
        self.id = Some(text.spanned(number));
        Some(rest.trim_start())
    }

    /// Reads one id or tag, and gives what follows it.
    fn prefix<'a>(&mut self, text: &Text, heading: &'a str) -> Option<&'a str> {
        if let Some(opened) = heading.trim_start_matches('\\').strip_prefix(['[', '(']) {
            let (inside, rest) = opened.split_once([']', ')'])?;
            let inside = undress(inside.trim_end_matches('\\'));
            // `[Vault](https://…)` is a link, and `[L2]` a chain.
            if inside.len() > MAX_TAG || (rest.starts_with('(') && !is_id(inside)) {
                return None;
            }
            let is_number = inside.len() <= 3 && inside.parse::<u16>().is_ok();
            let is_short =
                inside.len() == 2 && !inside.starts_with('L') && Severity::of_id(inside).is_some();
            if self.id.is_none() && (is_id(inside) || is_number || is_short) {
                self.id = Some(text.spanned(inside));
            } else if let Some((word, severity)) = severity_phrase(inside) {
                self.tag = Some(claim(text, word, severity));
            } else if !STATUSES.iter().any(|status| status.eq_ignore_ascii_case(inside)) {
                return None;
            }
            let linked = rest.strip_prefix('(').and_then(|url| url.split_once(')'));
            return Some(linked.map_or(rest, |(_, after)| after));
        }
        if let Some((id, rest)) = leading_id(heading).filter(|_| self.id.is_none()) {
            self.id = Some(text.spanned(id));
            return Some(rest);
        }
        let end =
            [":", " - ", " – ", " — ", " | "].iter().filter_map(|it| heading.find(it)).min()?;

        let (word, severity) = severity_phrase(&heading[..end])?;
        self.tag = Some(claim(text, word, severity));
        Some(&heading[end..])
    }

    /// `… (High)` or `… [Medium]`
    fn suffix<'a>(&mut self, text: &Text, heading: &'a str) -> Option<&'a str> {
        let (before, inside) = heading.strip_suffix([')', ']'])?.rsplit_once(['(', '['])?;
        let (word, severity) = severity_phrase(inside).filter(|_| before.ends_with(' '))?;
        self.tag = self.tag.take().or(Some(claim(text, word, severity)));
        Some(before.trim_end_matches([' ', '-', '–', '—']))
    }
}

impl Severity {
    /// The severity that a finding's id spells: `H-01`, `Medium-3`, `TRST-L-2`, `GAS-4`.
    pub fn of_id(id: &str) -> Option<Self> {
        let letters = id_letters(id)?;
        match letters {
            "C" | "CR" => Some(Self::Critical),
            "H" => Some(Self::High),
            "M" => Some(Self::Medium),
            "L" => Some(Self::Low),
            "I" | "N" | "Q" | "R" | "S" | "INF" | "NonCritical" => Some(Self::Informational),
            "G" => Some(Self::Gas),
            _ => Self::parse(letters),
        }
    }
}

/// The last run of letters before an id's number.
fn id_letters(id: &str) -> Option<&str> {
    let lead = id.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches(['-', '_', ' ']);
    lead.rsplit(['-', '_']).next().filter(|letters| !letters.is_empty())
}

/// `H-01`, `H01`, `TRST-M-4`, `Low-2`
fn is_id(word: &str) -> bool {
    let lead = word.trim_end_matches(|c: char| c.is_ascii_digit());
    let digits = word.len() - lead.len();
    let is_code = |it: &str| {
        it.starts_with(|c: char| c.is_ascii_uppercase())
            && it.bytes().all(|b| b.is_ascii_uppercase() || b.is_ascii_digit() || b == b'-')
    };
    let spells_severity = Severity::of_id(word).is_some();
    match lead.strip_suffix(['-', '_']) {
        _ if !(1..=4).contains(&digits) || word.len() > 24 => false,
        Some(code) if word.contains(' ') || STANDARDS.contains(&code) => false,
        Some(code) => spells_severity || is_code(code),
        None => spells_severity && digits == 2 && lead.len() <= 2,
    }
}

/// The `3.` or `3.1.2` that `heading` starts with, and what follows it.
fn chapter_number(heading: &str) -> Option<(&str, &str)> {
    let (number, rest) = heading.split_once(' ')?;
    let digits = number.trim_end_matches(['.', ')', '\\']);
    let is_part = |part: &str| part.len() <= 2 && part.parse::<u8>().is_ok_and(|it| it > 0);
    // In "1.5 ether is lost", it is an amount.
    let is_marked = digits.len() < number.len()
        || digits.matches('.').count() > 1
        || (digits.contains('.') && !rest.starts_with(char::is_lowercase));
    (is_marked && digits.split('.').all(is_part)).then(|| (digits, rest.trim_start()))
}

/// An id with no brackets, perhaps after "Issue" or "Finding", and what follows it.
fn leading_id(heading: &str) -> Option<(&str, &str)> {
    let noun = heading.split_once(' ').filter(|(noun, _)| {
        ["issue", "finding", "vulnerability", "bug"].iter().any(|it| it.eq_ignore_ascii_case(noun))
    });
    let start = noun.map_or(heading, |(_, rest)| rest.trim_start_matches(['#', ' ']));
    let rest =
        start.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_');
    let id = start[..start.len() - rest.len()].trim_end_matches('-');
    let ends = rest.is_empty() || rest.starts_with([' ', ':', '.', '*', '\t']);
    (ends && (is_id(id) || (noun.is_some() && id.parse::<u16>().is_ok()))).then_some((id, rest))
}

/// "High", "High Risk" or "Severity: High", and nothing more: the word and its meaning.
pub(crate) fn severity_phrase(phrase: &str) -> Option<(&str, Severity)> {
    let filler = ["risk", "severity", "optimization", "optimizations", "optimisation"];
    let mut words = phrase
        .split(|c: char| !c.is_alphanumeric() && c != '-')
        .filter(|word| !word.is_empty() && !filler.iter().any(|it| it.eq_ignore_ascii_case(word)));
    let word = words.next().filter(|_| words.next().is_none())?;
    Some((word, super::severity::read_word(word).filter(|_| !word.eq_ignore_ascii_case("note"))?))
}

pub(crate) fn claim(text: &Text, word: &str, severity: Severity) -> Claim {
    Claim { written: word.to_owned(), span: text.span_of(word), severity: Some(severity) }
}

/// Without the bold marks or the link that wrap the whole of it.
fn unwrapped(heading: &str) -> &str {
    let heading = heading.trim();
    let bold = heading.strip_prefix("**").and_then(|it| it.strip_suffix("**"));
    let heading = bold.filter(|inside| !inside.contains("**")).unwrap_or(heading);
    let link = heading.strip_prefix('[').and_then(|it| it.strip_suffix(')')?.rsplit_once("]("));
    let is_whole = |(words, url): &(&str, &str)| !url.contains(' ') && !words.contains("](");
    link.filter(is_whole).map_or(heading, |(words, _)| words).trim()
}

/// An emoji or another pictogram.
pub(crate) fn is_symbol(c: char) -> bool {
    c >= '\u{2100}' && !c.is_alphanumeric() || c == 'ℹ' || c == '\u{200D}'
}
