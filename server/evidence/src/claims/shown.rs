//! Chooses the few lines that are put beside each claim of a finding.

use findings_code::solidity::SOLIDITY;
use findings_syntax::Role;
use findings_text::{Span, plural};
use findings_workspace::functions::CodeLine;

use super::about::ClaimReader;
use super::bearing::{Bearing, LineRole};
use super::topics::{Claim, Topic};
use crate::quotation::proposed_lines;

/// For one claim, and for all the claims of one finding together.
const MOST_FOR_A_CLAIM: usize = 5;
const MOST_FOR_A_FINDING: usize = 13;
/// A line that scores less has too little to do with the claim.
const LEAST_SCORE: f32 = 0.45;
/// A guard that shares this much with the sentence seems to be the very check that it speaks of.
const TELLING_OVERLAP: f32 = 1.2;
/// Proposed code is held against the function line by line, up to so many.
const MOST_PROPOSED: usize = 24;

/// A sentence, or a line of proposed code.
#[derive(Clone, Debug)]
pub struct ShownClaim {
    pub span: Span,
    pub shown: Shown,
}

/// The code that bears most on a claim.
#[derive(Clone, Debug, Default)]
pub struct Shown {
    /// The weightiest first.
    pub lines: Vec<CodeLine>,
    /// The commit that they are from.
    pub commit: Option<String>,
    /// What they are: "3 checks in `setFee`".
    pub summary: String,
    /// The claim is made outright, so that an editor points to the lines.
    pub is_outright: bool,
    /// One of them is a guard that seems to be what the claim says is missing.
    pub has_telling_guard: bool,
}

impl Shown {
    /// The lines as they stand in their files, with the weightiest line's file first.
    pub fn in_reading_order(&self) -> Vec<&CodeLine> {
        let mut lines = Vec::from_iter(&self.lines);
        lines.sort_by_key(|line| {
            (self.lines.iter().position(|it| it.file.name == line.file.name), line.line)
        });
        lines
    }
}

impl ClaimReader<'_> {
    pub(super) fn shown(&self, mut claims: Vec<Claim>) -> Vec<ShownClaim> {
        if self.subject.language != SOLIDITY {
            let listed = claims.iter().filter(|it| {
                it.is_outright && it.may_be_settled() && self.names_other_code(it.span)
            });
            let summary = "only claims about Solidity are held against the code".to_owned();
            let shown = Shown { summary, ..Shown::default() };
            return listed.map(|it| ShownClaim { span: it.span, shown: shown.clone() }).collect();
        }
        claims.extend(self.proposed_code());
        let ranked = Vec::from_iter(claims.iter().map(|claim| self.ranked(claim)));
        let chosen = choose(&claims, &ranked);
        let row = |(claim, lines): (&Claim, Vec<Bearing>)| {
            let is_chosen = |it: &Bearing| chosen.iter().any(|line| line.is_at(&it.code));
            let lines = Vec::from_iter(lines.into_iter().filter(is_chosen).take(MOST_FOR_A_CLAIM));
            // A sentence over several lines is listed at the one that makes it a claim.
            let start = claim.span.start.max(self.finding.text.line_around(claim.cue.start).start);
            let span = self.finding.text.trim(Span::new(start, claim.span.end));
            (!lines.is_empty()).then(|| ShownClaim { span, shown: self.describe(claim, lines) })
        };
        let mut rows = Vec::from_iter(claims.iter().zip(ranked).filter_map(row));
        rows.sort_by_key(|it| it.span);
        rows
    }

    fn ranked(&self, claim: &Claim) -> Vec<Bearing> {
        let is_code = self.finding.fences.iter().any(|it| it.span.covers(claim.span));
        // "Only" and "a user can" stand in every other sentence, and say little unless it names a function.
        let is_vague =
            !claim.is_about(Topic::Fix) && (!claim.is_outright || claim.topics == [Topic::Header]);
        let names_a_function =
            || self.named_in(claim.span).iter().any(|it| !self.meant_by(it).is_empty());
        let least = if is_vague && !names_a_function() { 2.0 * LEAST_SCORE } else { LEAST_SCORE };
        let mut best = Vec::<Bearing>::new();
        for line in self.bearing_on(claim, &self.candidates(claim.span)) {
            let bears = line.score >= least && (!is_code || line.overlap >= TELLING_OVERLAP);
            if bears
                && best.len() < 2 * MOST_FOR_A_CLAIM
                && best.iter().all(|it| !it.code.is_at(&line.code))
            {
                best.push(line);
            }
        }
        best
    }

    /// Each statement that the recommendation adds to the code.
    fn proposed_code(&self) -> Vec<Claim> {
        let finding = self.finding;
        let fences = finding
            .fences
            .iter()
            .filter(|it| finding.role_at(it.span.start) == Some(Role::Recommendation));
        let lines = fences.flat_map(|fence| proposed_lines(self.ws, finding, fence, self.subject));
        let claim = |span: Span| {
            let is_check =
                ["require", "if", "assert"].iter().any(|it| finding.slice(span).starts_with(it));
            let topics = vec![if is_check { Topic::Check } else { Topic::Effect }];
            Claim { span, cue: span, topics, is_outright: true }
        };
        lines.take(MOST_PROPOSED).map(claim).collect()
    }

    fn describe(&self, claim: &Claim, lines: Vec<Bearing>) -> Shown {
        let is_all = |wanted: fn(LineRole) -> bool| lines.iter().all(|it| wanted(it.role));
        let noun = if is_all(|it| it.is_check() || it == LineRole::Branch) {
            "check"
        } else if is_all(|it| it == LineRole::Write) {
            "write"
        } else {
            "line"
        };
        let function = lines[0].function.as_ref();
        let place = match function {
            Some(name) if lines.iter().all(|it| it.function.as_ref() == function) => {
                format!(" in `{name}`")
            }
            Some(name) => format!(" in and around `{name}`"),
            None => String::new(),
        };
        let is_telling = |it: &Bearing| match it.role {
            LineRole::CallerCheck if claim.is_about(Topic::Access) => true,
            role => role.is_check() && it.overlap >= TELLING_OVERLAP,
        };
        let denies_a_guard = claim.is_outright
            && [Topic::Check, Topic::Access].into_iter().any(|it| claim.is_about(it));
        Shown {
            is_outright: claim.is_outright && claim.topics != [Topic::Header],
            summary: plural(lines.len(), noun) + &place,
            has_telling_guard: denies_a_guard && is_telling(&lines[0]),
            lines: lines.into_iter().map(|it| it.code).collect(),
            commit: self.subject.commit.clone(),
        }
    }

    /// Whether the text at `span` names a function of the audited code, in whatever language.
    fn names_other_code(&self, span: Span) -> bool {
        let names = span.select(&self.finding.code_spans, |it| *it).iter();
        let mut names = names.flat_map(|it| findings_text::split_words(self.finding.slice(*it)));
        names.any(|name| {
            self.ws.declarations_named(name).iter().any(|it| it.declaration().kind.is_callable())
        })
    }
}

/// The lines that the finding as a whole is shown. Each claim's first counts for more than another's fifth.
fn choose(claims: &[Claim], ranked: &[Vec<Bearing>]) -> Vec<CodeLine> {
    const PER_RANK: f32 = 0.8;
    const IF_IMPLIED: f32 = 0.7;
    const FOR_ANOTHER_CLAIM: f32 = 0.1;
    let mut all = Vec::<(f32, &CodeLine)>::new();
    for (claim, lines) in claims.iter().zip(ranked) {
        let mut weight = if claim.is_outright { 1.0 } else { IF_IMPLIED };
        for line in lines.iter().take(MOST_FOR_A_CLAIM) {
            let worth = weight * line.score;
            match all.iter_mut().find(|(_, known)| known.is_at(&line.code)) {
                Some((known, _)) => {
                    *known = known.max(worth) + FOR_ANOTHER_CLAIM * known.min(worth)
                }
                None => all.push((worth, &line.code)),
            }
            weight *= PER_RANK;
        }
    }
    all.sort_by(|a, b| b.0.total_cmp(&a.0));
    all.into_iter().take(MOST_FOR_A_FINDING).map(|(_, line)| line.clone()).collect()
}
