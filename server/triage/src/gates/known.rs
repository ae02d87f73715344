//! Gate 1: is it a known issue, or a duplicate of an earlier report?

use findings_platforms::program::KnownIssue;
use findings_syntax::Reply;

use super::question_id;
use super::resemblance::{Gist, decided_first};
use crate::{Case, GateResult, Question, Remark, excerpt};

impl Case<'_> {
    pub(super) fn known_issues(&self) -> Vec<Remark> {
        let issues = &self.program.known_issues;
        let mut remarks = Vec::new();
        if !issues.is_empty() {
            let gist = Gist::of(self.finding, "");
            remarks = decided_first(issues.iter().filter_map(|issue| self.compare(issue, &gist)));
        }
        if remarks.is_empty() {
            let text = match issues.len() {
                0 => "the program lists no known issues".to_owned(),
                count => format!("its wording resembles no known issue of the {count} listed"),
            };
            remarks.push(self.passing(text));
        }
        remarks.extend(self.earlier_audits());
        remarks
    }

    fn compare(&self, issue: &KnownIssue, gist: &Gist) -> Option<Remark> {
        let kind = if issue.earlier_report { "earlier report" } else { "known issue" };
        let title = excerpt(&issue.title);
        // Immunefi counts a report as a duplicate only on both of these conditions.
        let test = if issue.earlier_report {
            "in the same file, and cured by the same fix,"
        } else {
            "in root cause and impact"
        };
        let id = question_id("same_as", issue.id.as_deref(), &issue.title);
        let question = Question::new(
            self.finding,
            id,
            format!("Is it the same {test} as the {kind} \"{title}\"?"),
        )
        .about(&issue.title);
        let (span, text) = match gist.resembles_issue(issue.vocabulary()) {
            Some(like) => (
                like.span,
                format!("it resembles the {kind} \"{title}\" (both say {})", like.words),
            ),
            None => (
                question.span.filter(|_| question.answer.is_some())?,
                format!("the program has the {kind} \"{title}\""),
            ),
        };
        let source = self.program.source(issue.source.as_deref(), issue.user_supplied);
        if issue.earlier_report && self.program.pays_duplicates {
            let text = format!("{text}, but this program pays for duplicates");
            return Some(Remark::new(GateResult::Pass, span, text).citing(source));
        }
        Some(
            Remark::new(GateResult::Uncertain, span, text)
                .citing(source)
                .decided_by(question, Reply::Yes),
        )
    }

    /// The audits are only links, so they cannot be compared. That holds no gate shut.
    fn earlier_audits(&self) -> Option<Remark> {
        let audits = &self.program.audits;
        let first = audits.first()?;
        let question =
            "Is it an unfixed finding of one of the earlier audits that the program links?";
        let text = format!("the earlier audits ({}) are not compared", audits.len());
        let remark = self.passing(text).citing(self.program.source(None, first.user_supplied));
        Some(
            remark
                .decided_by(Question::new(self.finding, "in_earlier_audit", question), Reply::Yes),
        )
    }

    /// A passing remark on the finding as a whole, on the authority of the program.
    pub(super) fn passing(&self, text: impl Into<String>) -> Remark {
        Remark::new(GateResult::Pass, self.finding.anchor(), text)
            .citing(self.program.source(None, false))
    }
}
