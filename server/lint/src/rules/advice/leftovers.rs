//! What a draft leaves behind.

use findings_syntax::{Finding, key};
use findings_text::phrases::places_of;
use findings_text::{Edit, Span, WordList, word_list};

use super::{is_code, takes_advice};
use crate::{Check, Context, Level, Rule, Sink};

pub(super) const LEFTOVER_PLACEHOLDER: Rule = Rule {
    id: "leftover-placeholder",
    level: Level::Info,
    summary: "A note to self, or a template's prompt, is still in the text.",
    why: "It tells the reader that the finding was not finished. This applies in every dialect.",
    bad: "## Impact\n\nTODO: work out the loss.",
    good: "## Impact\n\nThe TODO in `withdraw()` was never done, so depositors lose the fee.",
    check: Check::Finding(leftover_placeholder),
};

pub(super) const UNUSED_SECTION: Rule = Rule {
    id: "unused-section",
    level: Level::Hint,
    summary: "An optional section of Grimoire's format is empty.",
    why: "Its heading would stand in the report with nothing under it.",
    bad: "---\nseverity: High\n---\n\n## Details\n\n## Recommendation\n\nPay once.",
    good: "---\nseverity: High\n---\n\n## Recommendation\n\nPay once.",
    check: Check::Finding(unused_section),
};

static LEFTOVER_MARKS: WordList = word_list!("leftover-marks");
static PROMPTS: WordList = word_list!("prompts");
const FILLER: &str = "Lorem ipsum";
const LONGEST_PROMPT: usize = 120;

fn leftover_placeholder(_: &Context, finding: &Finding, out: &mut Sink) {
    for span in leftovers(finding) {
        out.report(
            span,
            format!(
                "`{}` looks like a placeholder; expected the finished text",
                finding.slice(span)
            ),
        );
    }
}

/// The first note to self or prompt in each paragraph of `finding`.
pub fn leftovers(finding: &Finding) -> Vec<Span> {
    let kind = finding.field(key::TYPE).and_then(|field| field.value.scalar()).map(|it| it.span);
    let fields = finding.title.iter().map(|title| title.span).chain(kind);
    let first = |prose: Span| {
        let is_quoted = finding.text[..prose.start].trim_end_matches(' ').ends_with('>');
        let mut found =
            placeholders(finding.slice(prose)).map(|span| span.shifted(prose.start.cast_signed()));
        found.find(|span| !is_quoted && !is_code(finding, *span))
    };
    fields.chain(finding.prose_in(finding.span)).filter_map(first).collect()
}

/// Whether `text` starts with a placeholder, which is then all that is worth saying of it.
pub(super) fn is_placeholder(text: &str) -> bool {
    placeholders(text).any(|span| span.start == 0)
}

/// The notes to self and the prompts in `text`, which is prose.
pub fn placeholders(text: &str) -> impl Iterator<Item = Span> {
    let marks = LEFTOVER_MARKS
        .iter()
        .flat_map(|mark| places_of(text, mark).map(move |at| (at, *mark)))
        .filter(|(at, mark)| is_note(&text[..*at], &text[at + mark.len()..]));
    let filler = places_of(text, FILLER).map(|at| (at, FILLER));
    let prompts =
        text.match_indices(['[', '<', '{']).filter_map(|(at, _)| Some((at, prompt(&text[at..])?)));
    marks.chain(filler).chain(prompts).map(|(at, words)| Span::new(at, at + words.len()))
}

/// Whether a mark between these texts is the author's note, and not talk of a note in the code.
fn is_note(before: &str, after: &str) -> bool {
    let is_word =
        !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric);
    let (before, after) =
        (before.trim_end_matches([' ', '*', '_']), after.trim_start_matches([' ', '*', '_']));
    let starts_sentence = before.is_empty() || before.ends_with(['\n', '.', ':', '(', '|']);
    let ends_sentence = after.is_empty() || after.starts_with(['\r', '\n', '.']);
    let names_comments =
        ["comment", "in ", "left", "note", "marker"].iter().any(|it| starts_with(after, it));
    is_word && ((starts_sentence && !names_comments) || (ends_sentence && before.ends_with(" is")))
}

/// The prompt that `text` starts with, such as `[describe the loss]`. A link's text is none.
fn prompt(text: &str) -> Option<&str> {
    let head = &text[..text.floor_char_boundary(LONGEST_PROMPT)];
    PROMPTS.iter().find(|it| starts_with(&head[1..], it))?;
    let end = head.find([']', '>', '}', '\n']).filter(|&at| !head[at..].starts_with('\n'))? + 1;
    (!text[end..].starts_with(['(', '['])).then_some(&text[..end])
}

/// In any letter case.
fn starts_with(text: &str, start: &str) -> bool {
    text.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start))
}

fn unused_section(_: &Context, finding: &Finding, out: &mut Sink) {
    for section in
        finding.sections.iter().filter(|section| section.is_empty && takes_advice(finding))
    {
        if section.slot.is_some_and(|slot| !finding.template.sections[slot].required) {
            let heading = &section.heading;
            let diagnostic = out.report(
                heading.span,
                format!("`{}` is empty; fill it in or remove it", heading.value),
            );
            // The author may be about to fill it in, and a comment under it is theirs to remove.
            if section.body.is_empty() {
                diagnostic
                    .unsafe_fix(format!("Remove `{}`", heading.value), Edit::delete(section.span));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::advice::with_fields;
    use crate::testing::case;

    #[test]
    fn notes_and_prompts_are_found_in_any_dialect() {
        let text = "# T\n\nIt pays. TODO how much\n         ^^^^\n\nThe loss is TBD.\n            ^^^\n\n\
                    It will cause {impact} for users.\n              ^^^^^^^^\n\n- [Describe the fix]\n  ^^^^^^^^^^^^^^^^^^";
        case(&LEFTOVER_PLACEHOLDER, text);
        case(&LEFTOVER_PLACEHOLDER, "---\ntitle: TODO\n       ^^^^\n---");
    }

    #[test]
    fn talk_of_the_codes_own_notes_is_not_a_leftover() {
        let text = "# Open TODOs\n\nTODO comments remain, and a TODO says so: `TODO: check`.\n\n> TODO: remove\n\n\
                    [Your docs](https://a.org) use `{impact}`.\n\n```\n// TODO\n```\n\n<!-- TODO -->";
        case(&LEFTOVER_PLACEHOLDER, text);
    }

    #[test]
    fn an_empty_optional_section_can_be_removed() {
        case(
            &UNUSED_SECTION,
            &with_fields(
                "## Description\n\n## Details\n   ^^^^^^^ empty\n\n## References\n\n[1] A",
            ),
        )
        .fixed("## Description\n\n## References");
    }
}
