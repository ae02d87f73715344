//! Changes a reading as the user has said: some lines become titles, and some stop being so.

use findings_text::Span;

use super::candidates::{Candidate, Form, above, starting_at};
use super::entry::FindingHead;
use super::source::ReportText;

/// `verdicts` say for each of `all` whether it is a title.
pub(super) fn corrected(
    source: &ReportText,
    all: &[Candidate],
    verdicts: &[Option<bool>],
    entries: Vec<FindingHead>,
) -> Vec<FindingHead> {
    let line_of = |entry: &FindingHead| starting_at(all, entry.span.start);
    let mut is_title = vec![false; all.len()];
    let mut kept = Vec::<FindingHead>::new();
    for entry in entries {
        let line = line_of(&entry);
        if line.is_none_or(|it| verdicts[it] != Some(false)) {
            line.into_iter().for_each(|it| is_title[it] = true);
            kept.push(entry);
        } else if let Some(last) = kept.last_mut()
            && last.span.end == entry.span.start
            && line_of(last).is_some_and(|it| all[it].end > entry.span.start)
        {
            // It is a part of the finding above it.
            last.span.end = entry.span.end;
        }
    }
    let added =
        Vec::from_iter((0..all.len()).filter(|it| verdicts[*it] == Some(true) && !is_title[*it]));
    for (place, &index) in added.iter().enumerate() {
        let next = added.get(place + 1).map(|it| &all[*it]);
        kept.push(head(source, all, index, next));
    }
    kept.sort_by_key(|entry| entry.span);
    let starts = Vec::from_iter(kept.iter().skip(1).map(|it| it.span.start));
    for (entry, next) in kept.iter_mut().zip(starts) {
        entry.span.end = entry.span.end.min(next);
        entry.body = entry.body.min(entry.span.end);
    }
    source.place(&mut kept);
    kept
}

/// The finding that `all[index]` begins. `next` is the title after it.
fn head(
    source: &ReportText,
    all: &[Candidate],
    index: usize,
    next: Option<&Candidate>,
) -> FindingHead {
    let (line, text) = (&all[index], source.text);
    let sibling = next.filter(|it| (it.parent, it.shape.form) == (line.parent, line.shape.form));
    let end = match (line.shape.form, sibling) {
        (Form::Row, _) => text.next_line_start(line.span.end),
        (_, Some(sibling)) => sibling.span.start,
        (Form::Line, None) => line.parent.map_or(text.len(), |it| all[it].end),
        (_, None) if line.shape.is_field => line.parent.map_or(text.len(), |it| all[it].end),
        (_, None) => line.end,
    };
    let body = match line.shape.form {
        Form::Heading(_) => {
            source.markup.blocks_in(line.span).first().map_or(line.span.end, |it| it.span.end)
        }
        Form::Summary => text.next_line_start(line.span.end),
        _ => line.span.end,
    };
    let group = above(all, index).find_map(|it| all[it].group.clone());
    let mut head = FindingHead::unheaded(
        Span::new(line.span.start, end),
        body.min(end),
        line.title.clone(),
        group,
    );
    head.summarised.clone_from(&line.rating);
    if let Form::Heading(level) = line.shape.form {
        head.level = level;
    }
    head
}
