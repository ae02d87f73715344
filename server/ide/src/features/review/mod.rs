//! The files of a report review in the editor, and the steps of the review as lenses and actions.

mod complete;
mod explain;
mod navigate;
#[cfg(test)]
mod tests;

use findings_poc::last_run_of;
use findings_review::{DocumentKind, Layout, STATE_FILE, Sheet};
use findings_syntax::Shape;
use findings_text::CommandId;
use findings_workspace::{Change, FileKind, Target};

use super::poc::lens_title;
use crate::{Action, At, Completion, Feature, Hover, Invocation, Lens, Link};

pub(crate) struct Review;

impl Feature for Review {
    fn hover(&self, at: &At) -> Option<Hover> {
        explain::hover(at, layout(at)?)
    }

    fn completions(&self, at: &At) -> Vec<Completion> {
        layout(at).map(|layout| complete::completions(at, layout)).unwrap_or_default()
    }

    fn definition(&self, at: &At) -> Vec<Target> {
        let all = layout(at).map(|_| navigate::pointers(at)).unwrap_or_default();
        all.into_iter()
            .filter(|(span, _)| span.touches(at.offset()))
            .map(|(_, target)| target)
            .collect()
    }

    fn links(&self, at: &At) -> Vec<Link> {
        let all = layout(at).map(|_| navigate::pointers(at)).unwrap_or_default();
        all.into_iter()
            .map(|(span, to)| Link::new(span, &to.path, Some(to.text.line_of(to.span.start))))
            .collect()
    }

    /// The lenses are offered as actions too, for an editor that shows no lenses.
    fn actions(&self, at: &At) -> Vec<Action> {
        let line = at.line();
        if line.start == 0
            && at.file.is_some_and(|file| {
                file.kind == FileKind::Findings && file.document.shape == Shape::Report
            })
        {
            return vec![Action::refactor(
                "Review this report",
                Invocation::new(CommandId::ReviewInit, at.span),
            )];
        }
        let here = self.lenses(at).into_iter().filter(|lens| lens.span.meets(line));
        here.map(|lens| Action::refactor(lens.title, lens.invocation))
            .chain(new_documents(at).into_iter().flatten())
            .collect()
    }

    fn lenses(&self, at: &At) -> Vec<Lens> {
        let Some(review) = layout(at).and_then(|_| findings_review::Review::around(at.ws, at.path))
        else {
            return Vec::new();
        };
        let lens = |span, title: &str, command| Lens {
            span,
            title: title.to_owned(),
            invocation: Invocation::new(command, span),
        };
        let top = at.text.line_span(1);
        if at.path.ends_with(STATE_FILE) {
            return vec![
                lens(top, "Take the next findings", CommandId::ReviewNext),
                lens(top, "Show the status", CommandId::ReviewStatus),
                lens(top, "Write the scorecard", CommandId::ReviewScorecard),
            ];
        }
        let Some(item) = review.item_of(at.path) else { return Vec::new() };
        let record = lens(
            top,
            if item.entry().is_some() {
                "Record this outcome again"
            } else {
                "Record this outcome"
            },
            CommandId::ReviewRecord,
        );
        let last = item.runnable().map(|poc| last_run_of(at.ws, &poc, || item.listed.cited()));
        [record]
            .into_iter()
            .chain(last.map(|last| {
                lens(Sheet::parse(&at.text).poc_anchor(), &lens_title(&last), CommandId::RunPoc)
            }))
            .collect()
    }
}

fn layout(at: &At) -> Option<&'static Layout> {
    at.file.filter(|file| file.kind == FileKind::Review).and_then(|_| Layout::of(at.path))
}

/// On the line of a finding that has no document yet, one action for each kind.
fn new_documents(at: &At) -> Option<[Action; 3]> {
    let review = layout(at)
        .filter(|_| at.path.ends_with(STATE_FILE))
        .and_then(|_| findings_review::Review::around(at.ws, at.path))?;
    let item =
        review.item(review.state.rows().find(|row| row.line.touches(at.offset()))?.cell(0))?;
    let id = &item.listed.id;
    (item.documents.is_empty() && item.has_folder()).then(|| {
        DocumentKind::ALL.map(|kind| {
            let file = kind.layout().file_name;
            Action::refactor(
                format!("Start {file} for {id}"),
                Change::creating(
                    at.ws.path_of(&review.name_in(id, file)),
                    review.skeleton(item, kind),
                ),
            )
        })
    })
}
