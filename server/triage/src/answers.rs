//! Questions that only a person can decide, and the answers that a finding records.

use findings_syntax::{Answer, Field, Finding, Reply, key};
use findings_text::Span;
use serde::Serialize;

const MARK_OPENING: &str = "(about ";

#[derive(Clone, Debug, Serialize)]
pub struct Question {
    /// The map that holds the answer. The score asks about the platform's default exclusions too,
    /// so those answers are shared with it.
    pub field: &'static str,
    pub id: String,
    pub question: String,
    pub answer: Option<Reply>,
    pub reason: Option<String>,
    /// It stands for what the question is about, and is recorded with the answer.
    #[serde(skip)]
    mark: Option<String>,
    /// The recorded answer.
    #[serde(skip)]
    pub span: Option<Span>,
}

impl Question {
    /// The question `id` of triage's own, with the answer that `finding` records.
    pub(crate) fn new(
        finding: &Finding,
        id: impl Into<String>,
        question: impl Into<String>,
    ) -> Self {
        let id = id.into();
        Self::under(key::TRIAGE, finding.entry(key::TRIAGE, &id), id, question.into())
    }

    /// A question whose answer belongs under `field`. `entry` is the one that is recorded there.
    pub(crate) fn under(
        field: &'static str,
        entry: Option<&Field>,
        id: String,
        question: String,
    ) -> Self {
        let answer = entry.and_then(Answer::of);
        Self {
            field,
            id,
            question,
            answer: answer.map(|answer| answer.reply),
            reason: answer.map(|answer| answer.reason.to_owned()).filter(|it| !it.is_empty()),
            mark: None,
            span: entry.map(|entry| entry.span),
        }
    }

    /// The same, as asked of `subject`. An answer that was recorded for another subject has lapsed. One that
    /// was typed with no mark stands.
    pub(crate) fn about(mut self, subject: &str) -> Self {
        const LENGTH: usize = 6;
        let mark = findings_poc::short_digest(subject)[..LENGTH].to_owned();
        let marked =
            self.reason.as_deref().and_then(|it| it.strip_suffix(')')?.rsplit_once(MARK_OPENING));
        match marked
            .filter(|(_, old)| old.len() == LENGTH && old.bytes().all(|it| it.is_ascii_hexdigit()))
        {
            Some((_, old)) if old != mark => (self.answer, self.reason) = (None, None),
            Some((reason, _)) => {
                self.reason = Some(reason.trim().to_owned()).filter(|it| !it.is_empty())
            }
            None => {}
        }
        Self { mark: Some(mark), ..self }
    }

    /// An answer as it is recorded. `reason` may be empty.
    pub fn written(&self, reply: Reply, reason: &str) -> String {
        let answer = Answer { reply, reason: reason.trim() }.written_under(self.field);
        self.mark.iter().fold(answer, |answer, mark| format!("{answer} {MARK_OPENING}{mark})"))
    }

    /// How to answer it by hand.
    pub fn usage(&self) -> String {
        let [yes, no] = [Reply::Yes, Reply::No].map(|reply| self.written(reply, ""));
        format!("`{}: {yes}` or `{no}` under `{}:`", self.id, self.field)
    }

    /// The answer as a clause, if there is one.
    pub(crate) fn said(&self) -> Option<String> {
        let reason = self.reason.as_ref().map(|reason| format!(" ({reason})")).unwrap_or_default();
        Some(format!("you answered {} to `{}`{reason}", self.answer?, self.id))
    }
}

/// The entries that say neither yes nor no.
pub fn unreadable_answers(finding: &Finding) -> impl Iterator<Item = &Field> {
    finding.entries(key::TRIAGE).iter().filter(|entry| Answer::of(entry).is_none())
}
