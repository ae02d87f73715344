//! A finding's status, and "copy for platform".

use findings_syntax::{Status, key};
use findings_text::CommandId;

use crate::{Action, At, Completion, CompletionKind, Feature, Hover, Invocation};

pub(crate) struct StatusAndCopy;

impl Feature for StatusAndCopy {
    fn hover(&self, at: &At) -> Option<Hover> {
        let written = at.finding()?.1.field(key::STATUS)?.value.scalar()?;
        if !written.span.touches(at.offset()) {
            return None;
        }
        let status = Status::opening(&written.value)?;
        Some(Hover { span: written.span, markdown: status.meaning().to_owned() })
    }

    fn completions(&self, at: &At) -> Vec<Completion> {
        let fields = at.finding().and_then(|(_, finding)| at.fields(finding));
        let Some(typed) = fields.and(at.line_before().strip_prefix("status: ")) else {
            return Vec::new();
        };
        let span = at.typed(typed.trim_start());
        let offer = |status: Status| {
            Completion::new(CompletionKind::Value, span, status.name())
                .documentation(status.meaning())
        };
        Status::ALL.map(offer).into()
    }

    /// Only on the title, so that the menu elsewhere stays about the text under the cursor.
    fn actions(&self, at: &At) -> Vec<Action> {
        let title =
            at.finding().map(|(_, finding)| finding.anchor()).filter(|title| title.meets(at.span));
        let copy = |title| {
            Action::refactor("Copy for a platform…", Invocation::new(CommandId::Export, title))
        };
        title.map(copy).into_iter().collect()
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{action_titles, completed_line, hover};

    #[test]
    fn a_status_is_completed_and_explained() {
        assert_eq!(
            completed_line("--- findings/a.md\n---\nstatus: ack$0\n---", "acknowledged"),
            "status: acknowledged"
        );
        assert!(hover("--- findings/a.md\n---\nstatus: dis$0puted\n---").contains("disagrees"));
    }

    #[test]
    fn copying_is_offered_on_the_title_alone() {
        let offers = |text: &str| {
            action_titles(&format!("--- findings/a.md\n{text}"))
                .iter()
                .any(|it| it.starts_with("Copy for"))
        };
        assert!(offers("# Fees$0 are lost\n\nText."));
        assert!(!offers("# Fees are lost\n\nText$0."));
    }
}
