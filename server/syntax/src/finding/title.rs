//! Takes a finding's heading apart into its id, its severity tag and its title.

use findings_text::{Spanned, Text, WordList, word_list};

use super::id;
use crate::markdown::undress;
use crate::{Claim, Severity, Status, Templates};

static STATUS_TAGS: WordList = word_list!("status-tags");
const MAX_TAG: usize = 40;
const OPENERS: [char; 5] = ['[', '(', '【', '［', '（'];
const CLOSERS: [char; 5] = [']', ')', '】', '］', '）'];

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Title {
    pub id: Option<Spanned>,
    /// `3.1.2`, which is a finding's id only where something else says that it is a finding.
    pub number: Option<Spanned>,
    /// A severity in words: `[High]`.
    pub tag: Option<Claim>,
    /// The tag ends the title, where a report's own author puts it.
    pub is_tag_last: bool,
    pub words: Option<Spanned>,
}

impl Title {
    /// `heading` is a slice of `text`, without `#` marks.
    pub fn read(text: &Text, heading: &str, in_report: bool, templates: &Templates) -> Self {
        let mut title = Self::default();
        let whole = unwrapped(heading);
        let mut rest = title.bounty_prefix(text, whole).unwrap_or(whole);
        // `[95] **1. Title**` starts with how sure its author is.
        rest = after_confidence(rest).map_or(rest, unwrapped);
        let chapter =
            chapter_number(rest.trim_start_matches(|c: char| c == '*' || c == ' ' || is_symbol(c)));
        rest = chapter.map_or(rest, |(_, after)| after);
        for _ in 0..3 {
            let start = rest.trim_start_matches(|c: char| {
                c == '*' || c == ' ' || (is_symbol(c) && !OPENERS.contains(&c))
            });
            let Some(after) = title.prefix(text, start, in_report, templates) else { break };
            rest = after.trim_start_matches([
                ' ', '\u{A0}', ':', '.', '-', '–', '—', '|', '*', ')', '\t', '：', '、',
            ]);
        }
        title.number = chapter.map(|(number, _)| text.spanned(number));
        // The marks that opened it went with its id or its tag.
        rest =
            rest.strip_suffix("**").filter(|it| it.matches("**").count() % 2 == 0).unwrap_or(rest);
        rest = before_confidence(rest).unwrap_or(rest);
        rest = title.suffix(text, rest, templates).unwrap_or(rest);
        let rest = unwrapped(rest.strip_prefix("Title:").unwrap_or(rest));
        // "Issue 3" has no other name.
        let words = if rest.is_empty() { whole } else { rest };
        title.words = (!words.is_empty()).then(|| text.spanned(words));
        title
    }

    /// Its id or its number.
    pub fn key(&self) -> Option<&Spanned> {
        self.id.as_ref().or(self.number.as_ref())
    }

    /// The severity that the id stands for: High for `H-01` and `TRST-H-1`.
    pub fn id_severity(&self) -> Option<Severity> {
        Severity::of_id(&self.id.as_ref()?.value)
    }

    /// The same, with the letters that say so.
    pub fn id_claim(&self, text: &Text) -> Option<Claim> {
        let id = self.id.as_ref()?;
        let (written, letters) = (text.slice(id.span), id::letters(&id.value)?);
        let at = written.rfind(letters)?;
        Some(claim(text, &written[at..at + letters.len()], self.id_severity()?))
    }

    /// `#31380 [SC-High] `, or any words and then `31380 - [Smart Contract - High] `.
    fn bounty_prefix<'a>(&mut self, text: &Text, heading: &'a str) -> Option<&'a str> {
        let (before, tagged) = heading.split_once('[')?;
        let before = before.trim_end_matches([' ', '-', '\\']);
        let (_, number) = id::split_id(before);
        if number.len() < 4 {
            return None;
        }
        let (tag, rest) = tagged.split_once(']')?;
        let word = tag.rsplit_once('-')?.1.trim_matches([' ', '\\']);
        self.tag = Some(claim(text, word, Severity::parse(word)?));
        self.id = Some(text.spanned(number));
        Some(rest.trim_start())
    }

    /// Reads one id or tag, and gives what follows it.
    fn prefix<'a>(
        &mut self,
        text: &Text,
        heading: &'a str,
        in_report: bool,
        templates: &Templates,
    ) -> Option<&'a str> {
        if let Some(opened) = heading.trim_start_matches('\\').strip_prefix(OPENERS) {
            let (inside, rest) = opened.split_once(CLOSERS)?;
            let inside = undress(inside.trim_end_matches('\\'));
            let id = id::read(inside, in_report);
            // `[Vault](https://…)` is a link.
            if inside.len() > MAX_TAG || (rest.starts_with('(') && id.is_none()) {
                return None;
            }
            let is_number = inside.len() <= 3 && inside.parse::<u16>().is_ok();
            if self.id.is_none() && (id.is_some() || is_number) {
                self.id = Some(Spanned::new(id.as_deref().unwrap_or(inside), text.span_of(inside)));
            } else if let Some((word, severity)) = severity_phrase(inside, templates) {
                self.tag = Some(claim(text, word, severity));
            } else if !STATUS_TAGS.has(inside) {
                return None;
            }
            let linked = rest.strip_prefix('(').and_then(|url| url.split_once(')'));
            return Some(linked.map_or(rest, |(_, after)| after));
        }
        if let Some((written, id, rest)) = id::leading(heading, in_report)
            && self.id.is_none()
        {
            self.id = Some(Spanned::new(id, text.span_of(written)));
            return Some(rest);
        }
        let end = [":", "：", " - ", " – ", " — ", " | "]
            .iter()
            .filter_map(|it| heading.find(it))
            .min()?;

        let (word, severity) = severity_phrase(&heading[..end], templates)?;
        self.tag = Some(claim(text, word, severity));
        Some(&heading[end..])
    }

    /// `… (High)`, `… [Medium, fixed]` or `… - LOW`
    fn suffix<'a>(
        &mut self,
        text: &Text,
        heading: &'a str,
        templates: &Templates,
    ) -> Option<&'a str> {
        let bracketed = heading.strip_suffix(CLOSERS).and_then(|it| it.rsplit_once(OPENERS));
        let dashed =
            || heading.rsplit_once(['-', '–', '—', '|']).filter(|(_, last)| last.starts_with(' '));
        let (before, inside) = bracketed.or_else(dashed)?;
        if !before.ends_with(|c: char| c == ' ' || !c.is_ascii()) {
            return None;
        }
        let with_status = inside.rsplit_once([',', '-', '–', '—', '|', '/']);
        let inside = with_status
            .filter(|it| Status::opening(it.1.trim()).is_some())
            .map_or(inside, |it| it.0.trim());
        let (word, severity) = severity_phrase(inside, templates)?;
        self.is_tag_last = self.tag.is_none();
        self.tag = self.tag.take().or(Some(claim(text, word, severity)));
        Some(before.trim_end_matches([' ', '-', '–', '—']))
    }
}

/// The `3.`, `#3`, `3 -` or `3.1.2` that `heading` starts with, and what follows it.
pub(crate) fn chapter_number(heading: &str) -> Option<(&str, &str)> {
    let start = heading.strip_prefix('#').unwrap_or(heading);
    let rest = start.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let number = &start[..start.len() - rest.len()];
    let digits = number.trim_end_matches('.');
    let is_part = |part: &str| part.len() <= 3 && part.parse::<u8>().is_ok_and(|it| it > 0);
    let after_mark =
        ["\\.", ")", ":", " -", " –", " —", "、", "．"].iter().find_map(|it| rest.strip_prefix(it));
    let after = after_mark.unwrap_or(rest);
    let words = after.trim_start_matches([' ', '*']);
    // In "1.5 ether is lost", it is an amount.
    let is_marked = after_mark.is_some()
        || digits.len() < number.len()
        || start.len() < heading.len()
        || digits.matches('.').count() > 1
        || (digits.contains('.') && !words.starts_with(char::is_lowercase));
    let is_apart =
        words.len() < after.len() || !words.starts_with(|c: char| c.is_ascii_lowercase());
    (is_marked && is_apart && !words.is_empty() && digits.split('.').all(is_part))
        .then(|| (digits, after.trim_start()))
}

/// What follows `[95]`, if that is followed by the finding's number or is in bold.
fn after_confidence(heading: &str) -> Option<&str> {
    let (number, rest) = heading.strip_prefix('[')?.split_once("] ")?;
    (is_confidence(number) && (rest.starts_with("**") || chapter_number(rest).is_some()))
        .then_some(rest)
}

/// What stands before a final `[95]`.
fn before_confidence(heading: &str) -> Option<&str> {
    let (rest, number) = heading.strip_suffix(']')?.rsplit_once(" [")?;
    is_confidence(number).then(|| rest.trim_end_matches([' ', '-', '–', '—']))
}

pub(crate) fn is_confidence(number: &str) -> bool {
    number.trim_end_matches('%').parse::<u8>().is_ok_and(|it| (25..=100).contains(&it))
}

/// "High", "High Risk" or "Severity: High", and nothing more: the word and its meaning.
pub(crate) fn severity_phrase<'a>(
    phrase: &'a str,
    templates: &Templates,
) -> Option<(&'a str, Severity)> {
    let word = lone_word(phrase)?;
    Some((word, templates.severity_word(word).filter(|it| !it.is_weak)?.severity))
}

/// The only word of `phrase` besides "risk", "severity" and the like.
pub(super) fn lone_word(phrase: &str) -> Option<&str> {
    let filler = ["risk", "severity", "optimization", "optimizations", "optimisation"];
    let mut words = phrase
        .split(|c: char| !c.is_alphanumeric() && c != '-' || is_symbol(c))
        .filter(|word| !word.is_empty() && !filler.iter().any(|it| it.eq_ignore_ascii_case(word)));
    words.next().filter(|_| words.next().is_none())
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
    let is_whole = |(words, url): &(&str, &str)| {
        // In `[H-01] See [this](…)` the first bracket closes early.
        let mut depths = words.chars().scan(0, |depth, c| {
            *depth += i32::from(c == '[') - i32::from(c == ']');
            Some(*depth)
        });
        !url.contains(' ') && depths.all(|depth| depth >= 0)
    };
    link.filter(is_whole).map_or(heading, |(words, _)| words).trim()
}

/// An emoji or another pictogram.
pub(crate) fn is_symbol(c: char) -> bool {
    c >= '\u{2100}' && !c.is_alphanumeric() || c == 'ℹ' || c == '\u{200D}'
}
