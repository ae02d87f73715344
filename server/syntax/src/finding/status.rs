//! What became of a finding after the client read it.

use findings_text::{Span, WordList, markdown, word_list};
use serde::{Deserialize, Serialize};

use crate::{Finding, Label, Role, Section, key};

static SUBJECTS: WordList = word_list!("status-subjects");
static CONTINUATIONS: WordList = word_list!("status-continuations");
static HEDGES: WordList = word_list!("hedges");
static CLAIMS_FIXED: WordList = word_list!("claims-fixed");
static CLAIMS_DISPUTED: WordList = word_list!("claims-disputed");
static NO_REPLIES: WordList = word_list!("no-replies");
static VERIFICATIONS: WordList = word_list!("verification-labels");

/// The longest that a reply's opening is read, in bytes.
const OPENING: usize = 300;

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr,
)]
#[strum(const_into_str, serialize_all = "kebab-case")]
pub enum Status {
    #[default]
    Open,
    Acknowledged,
    #[serde(rename = "Partially fixed")]
    PartiallyFixed,
    Fixed,
    Disputed,
    Dismissed,
}

impl Status {
    pub const ALL: [Self; 6] = [
        Self::Open,
        Self::Acknowledged,
        Self::PartiallyFixed,
        Self::Fixed,
        Self::Disputed,
        Self::Dismissed,
    ];

    /// Reads a status as firms write it, in any letter case. It must be all of `text`.
    pub fn parse(text: &str) -> Option<Self> {
        Self::at_start(&plain(text))
            .filter(|(_, rest)| !rest.contains(char::is_alphanumeric))
            .map(|it| it.0)
    }

    /// The status that `text` opens with: "Fixed in 1a2b3c4", "Client has acknowledged the issue". In
    /// "Fixed fees are too high" it is only an adjective.
    pub fn opening(text: &str) -> Option<Self> {
        let text = plain(&text[..text.floor_char_boundary(OPENING)]);
        let mut rest = text.as_str();
        while let Some(after) =
            SUBJECTS.iter().find_map(|word| rest.strip_prefix(word)?.strip_prefix(' '))
        {
            rest = after;
        }
        let (status, rest) = Self::at_start(rest)?;
        let next =
            rest.strip_prefix(' ').and_then(|it| it.split(|c: char| !c.is_alphanumeric()).next());
        next.is_none_or(|word| word.is_empty() || CONTINUATIONS.has(word) || is_commit(word))
            .then_some(status)
    }

    /// What a client's `text` claims. A fix is claimed only by a sentence that nothing in it takes back,
    /// and a client cannot withdraw a finding, only dispute it.
    pub fn claimed(text: &str) -> Option<Self> {
        let line = plain(&text[..text.floor_char_boundary(OPENING)]);
        let (sentence, rest) = line.split_once(". ").unwrap_or((&line, ""));
        let word = sentence.trim_end_matches(|it: char| !it.is_alphanumeric());
        let short = [(&CLAIMS_FIXED, Self::Fixed), (&CLAIMS_DISPUTED, Self::Disputed)];
        let status =
            Self::opening(text).or(short.iter().find(|it| it.0.has(word)).map(|it| it.1))?;
        let prose = sentence.split(' ').filter(|word| !word.contains("://"));
        let words = prose.flat_map(|it| it.split(|it: char| !it.is_alphanumeric() && it != '\''));
        let is_hedge = |word: &str| {
            HEDGES.has(word) && !(status == Self::PartiallyFixed && word.starts_with("part"))
        };
        let is_unsure = words.chain([rest.trim_end_matches(['.', '!'])]).any(is_hedge)
            || sentence.split(' ').any(|word| word.ends_with('?'))
            || text.lines().next().is_some_and(|line| {
                line.contains(['❌', '✗', '✘']) || line.contains("~~") || line.contains("[ ]")
            });
        match status {
            Self::Dismissed => Some(Self::Disputed),
            _ if status.has_fix() && is_unsure => None,
            _ => Some(status),
        }
    }

    /// What the client says of `finding`: the `client_status` field; else their last reply that claims one.
    pub fn of_client(finding: &Finding) -> Option<Self> {
        match finding.field_text(key::CLIENT_STATUS) {
            Some(written) => Self::claimed(written),
            // What an import did not take for a claim is none.
            None if finding.field(key::ANSWERS_TAKEN).is_some() => None,
            None => finding.responses().into_iter().rev().find_map(Self::claimed),
        }
    }

    /// The `status` field; else a section or a line labelled "Status"; else a tag before the title,
    /// such as `[FIXED]`; else the last reply that opens with one, the auditor's before the client's.
    pub fn of(finding: &Finding) -> Option<Self> {
        match finding.field_text(key::STATUS) {
            Some(written) => Self::opening(written),
            None => Self::of_auditor(finding).or_else(|| Self::of_response(finding)),
        }
    }

    /// The status that the auditor's own text states.
    pub fn of_auditor(finding: &Finding) -> Option<Self> {
        let title = finding.anchor().start;
        let lead = &finding.text[finding.text.line_start(finding.text.line_of(title))..title];
        let mut tags = lead.split('[').skip(1).filter_map(|rest| rest.split_once(']'));
        let of_section = || {
            let section = finding.sections_of(Role::Discussion).find(|it| is_status(it))?;
            Self::opening(finding.slice(section.body))
        };
        let of_line = || {
            let lines = finding.prose_in(finding.span).flat_map(|it| finding.text.lines_in(it));
            lines
                .map(Label::parse)
                .filter(|it| it.is("status"))
                .find_map(|it| Self::opening(it.value))
        };
        of_section()
            .or_else(of_line)
            .or_else(|| tags.find_map(|(tag, _)| Self::parse(tag)))
            .or_else(|| finding.verifications().into_iter().rev().find_map(Self::opening))
    }

    /// The client's word is the status only where a report has published it as such. Elsewhere it can
    /// acknowledge or dispute and no more, and an import has written that down already.
    fn of_response(finding: &Finding) -> Option<Self> {
        match finding.field(key::CLIENT_STATUS).or(finding.field(key::ANSWERS_TAKEN)) {
            Some(_) => None,
            None if finding.in_report => {
                finding.responses().into_iter().rev().find_map(Self::opening)
            }
            None => Self::of_client(finding).filter(|it| !it.has_fix()),
        }
    }

    /// The status that is all that a line such as `**Status:** Fixed` says.
    pub fn labelled(line: &str) -> Option<Self> {
        let label = Label::parse(line);
        if label.is("status") { Self::parse(label.value) } else { None }
    }

    /// The status that is all that `section` says.
    pub fn stated(finding: &Finding, section: &Section) -> Option<Self> {
        if is_status(section) { Self::parse(finding.slice(section.body)) } else { None }
    }

    /// Whether the client has changed the code for it.
    pub const fn has_fix(self) -> bool {
        matches!(self, Self::Fixed | Self::PartiallyFixed)
    }

    /// As it is written in the `status` field.
    pub const fn name(self) -> &'static str {
        self.into_str()
    }

    /// As it is shown: "Partially fixed".
    pub fn label(self) -> String {
        findings_text::capitalized(&self.name().replace('-', " "))
    }

    pub const fn meaning(self) -> &'static str {
        match self {
            Self::Open => "Reported, and not yet fixed or answered.",
            Self::Acknowledged => "The client accepts the risk and leaves the code as it is.",
            Self::PartiallyFixed => "The client changed the code, and some of the flaw remains.",
            Self::Fixed => "The client changed the code to remove the flaw.",
            Self::Disputed => "The client disagrees with the finding.",
            Self::Dismissed => "The auditor has withdrawn it.",
        }
    }

    fn phrases(self) -> &'static WordList {
        static PHRASES: [WordList; 6] = [
            word_list!("status-open"),
            word_list!("status-acknowledged"),
            word_list!("status-partially-fixed"),
            word_list!("status-fixed"),
            word_list!("status-disputed"),
            word_list!("status-dismissed"),
        ];
        &PHRASES[self as usize]
    }

    /// The longest phrase wins, so "fixed in part" is not "fixed".
    fn at_start(text: &str) -> Option<(Self, &str)> {
        let after = |phrase: &str| {
            text.strip_prefix(phrase).filter(|rest| !rest.starts_with(char::is_alphanumeric))
        };
        let found = Self::ALL.into_iter().flat_map(|status| {
            status.phrases().iter().copied().filter_map(after).map(move |rest| (status, rest))
        });
        found.min_by_key(|(_, rest)| rest.len())
    }
}

impl Finding {
    /// Whether the auditor has dismissed it, so that it is not handed on. What a report said of its own
    /// findings stays part of the record.
    pub fn is_withheld(&self) -> bool {
        let status = self.field_text(key::STATUS).and_then(Status::opening);
        status == Some(Status::Dismissed) && !self.in_report && !self.is_imported()
    }

    /// The sections in which the client answers and the auditor reviews the fix. A contest's
    /// discussion is none.
    pub fn replies(&self) -> impl Iterator<Item = &Section> {
        self.sections.iter().filter(|section| section.is_reply())
    }

    /// The texts of the client's answers, in order.
    pub fn responses(&self) -> Vec<&str> {
        self.said(key::RESPONSE, false)
    }

    /// The same for the auditor's words on the fix.
    pub fn verifications(&self) -> Vec<&str> {
        self.said(key::VERIFICATION, true)
    }

    fn said(&self, key: &str, is_verification: bool) -> Vec<&str> {
        let sections = self.replies().filter(|it| !it.is_empty && !is_status(it));
        let sections = sections.filter(|it| it.is_verification() == is_verification);
        self.field_text(key).into_iter().chain(sections.map(|it| self.slice(it.body))).collect()
    }

    pub fn is_in_reply(&self, span: Span) -> bool {
        self.section_at(span.start).is_some_and(Section::is_reply)
    }

    /// The commits, branches and pull requests that hold the fix, as written: those in `fixed_in`, else
    /// those that follow "Fixed in" in the `status` field.
    pub fn fixed_in(&self) -> Vec<&str> {
        let Some(field) = self.field(key::FIXED_IN) else {
            let words = self.field_text(key::STATUS).unwrap_or_default().split([' ', ',', '`']);
            return words.filter(|word| is_commit(word) || word.starts_with("https://")).collect();
        };
        let entries = field.value.scalars().flat_map(|it| it.value.split([',', ' ', ';', '\n']));
        entries.map(|it| it.trim_matches('`')).filter(|it| !it.is_empty() && *it != "and").collect()
    }
}

impl Section {
    pub fn is_reply(&self) -> bool {
        self.role == Some(Role::Discussion) && !NO_REPLIES.has(&self.heading.value.to_lowercase())
    }

    /// Whether it is the auditor's word on the fix.
    pub fn is_verification(&self) -> bool {
        VERIFICATIONS.has(&self.heading.value.to_lowercase())
    }
}

fn is_status(section: &Section) -> bool {
    section.heading.value.eq_ignore_ascii_case("status")
}

/// Whether `word` looks like a commit's id, and not like "defaced".
pub fn is_commit(word: &str) -> bool {
    (7..=64).contains(&word.len())
        && word.bytes().all(|it| it.is_ascii_hexdigit())
        && word.contains(|it: char| it.is_ascii_digit())
}

/// In lower case, with no markup, and with nothing before its first word.
fn plain(text: &str) -> String {
    let line = text.trim_start().lines().next().unwrap_or_default();
    let words =
        markdown::plain(line).to_lowercase().replace('’', "'").replace(['-', '_', '*'], " ");
    findings_text::one_line(&words.replace("  ", " ; "))
        .trim_start_matches(|it: char| !it.is_alphanumeric())
        .to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_is_read_by_how_it_opens() {
        for (reply, status) in [
            ("Fixed in https://github.com/acme/till/commit/1a2b3c4", Some(Status::Fixed)),
            ("✅ **Mitigated** - added a guard", Some(Status::Fixed)),
            ("The issue has been fixed as recommended.", Some(Status::Fixed)),
            ("partially-fixed", Some(Status::PartiallyFixed)),
            ("Fixed in part: the cap remains.", Some(Status::PartiallyFixed)),
            ("Client has partially fixed the issue.", Some(Status::PartiallyFixed)),
            ("Risk accepted", Some(Status::Acknowledged)),
            ("Won’t fix; it is by design.", Some(Status::Acknowledged)),
            ("Not fixed. The check is still missing.", Some(Status::Open)),
            ("Fixed fees are what we want.", None),
            ("Open positions are safe.", None),
            ("Will be fixed in the next version.", None),
            ("FALSE POSITIVE", Some(Status::Dismissed)),
            ("This is by design.", Some(Status::Acknowledged)),
        ] {
            assert_eq!(Status::opening(reply), status, "{reply}");
        }
    }

    #[test]
    fn a_client_claims_a_fix_only_if_nothing_takes_it_back() {
        for (said, status) in [
            ("Fixed in 1a2b3c4. The guard does not allow it.", Some(Status::Fixed)),
            ("Fixed in https://example.com/next/pull/1?w=1", Some(Status::Fixed)),
            ("Done", Some(Status::Fixed)),
            ("Partially fixed", Some(Status::PartiallyFixed)),
            ("Dismissed. It cannot happen.", Some(Status::Disputed)),
            ("Not an issue", Some(Status::Disputed)),
            ("Not fixed", Some(Status::Open)),
            ("Fixed: no", None),
            ("Fixed - NO", None),
            ("Fixed? Ask Ada", None),
            ("Fixed. No.", None),
            ("❌ Fixed", None),
            ("Resolved as won't fix", None),
            ("Fixed in the next release", None),
            ("In progress", None),
        ] {
            assert_eq!(Status::claimed(said), status, "{said}");
        }
    }
}
