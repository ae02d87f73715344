//! The `@audit` notes that an auditor leaves in the comments of the code. They are private, and no
//! part of it.

use findings_text::{Span, Text, one_line};

use crate::{Language, TokenKind};

const MARK: &str = "@audit";
/// What comments are opened, continued and closed with, in any language.
const COMMENT_MARKS: [char; 6] = ['/', '*', '#', ';', '!', '"'];

pub struct Note {
    /// From the `@` to the end of the message, which may go on over several lines.
    pub span: Span,
    /// Without the `@`, in lower case: `audit`, `audit-high`.
    pub name: String,
    pub message: String,
}

/// One line of a comment that is, or may be, part of a note.
pub struct NoteLine<'t> {
    pub words: &'t str,
    /// It only follows a note, and may as well be the code's own comment.
    pub is_doubtful: bool,
}

pub fn notes_in(text: &Text, language: &'static dyn Language) -> Vec<Note> {
    let mut notes: Vec<Note> = Vec::new();
    for line in comments(text, Some(language)).into_iter().flat_map(|it| text.lines_in(it)) {
        if let Some(note) = read_note(text, line) {
            notes.push(note);
        } else if let Some(note) = notes.last_mut()
            && let Some(more) = continuation(text, note, line)
        {
            note.span.end = text.span_of(more).end;
            note.message = one_line(&format!("{} {more}", note.message));
        }
    }
    notes
}

/// What to cut from `text` so that no note is left of which `is_private` holds. No cut holds a line
/// ending, so every line keeps its number.
pub fn note_cuts<'t>(
    text: &'t Text,
    language: Option<&'static dyn Language>,
    mut is_private: impl FnMut(NoteLine<'t>) -> bool,
) -> Vec<Span> {
    let (mut cuts, mut open) = (Vec::new(), None::<Note>);
    for comment in comments(text, language) {
        let mut own = Vec::new();
        for line in text.lines_in(comment) {
            let found = match (read_note(text, line), open.take()) {
                (Some(note), _) => Some((note.span, false, note)),
                (None, Some(note)) => following(text, &note, line).map(|(words, is_doubtful)| {
                    (words, is_doubtful, Note { span: note.span.join(words), ..note })
                }),
                (None, None) => None,
            };
            let Some((span, is_doubtful, note)) = found else { continue };
            if span.is_empty() || is_private(NoteLine { words: text.slice(span), is_doubtful }) {
                own.push(span);
                open = Some(note);
            }
        }
        let has_words = |span: Span| text.slice(span).contains(char::is_alphanumeric);
        let starts = std::iter::once(comment.start).chain(own.iter().map(|it| it.end));
        let ends = own.iter().map(|it| it.start).chain([comment.end]);
        let keeps_words = starts.zip(ends).any(|(start, end)| has_words(Span::new(start, end)));
        if !own.is_empty() && !keeps_words {
            own = text.lines_in(comment).map(|line| text.span_of(line)).collect();
        }
        cuts.extend(own.into_iter().map(|span| {
            Span::new(text[..span.start].trim_end_matches([' ', '\t']).len(), span.end)
        }));
    }
    cuts
}

/// Whether `text` may have a note. It is far cheaper than reading them.
pub fn may_have_notes(text: &str) -> bool {
    marks_in(text).next().is_some()
}

/// None if there is no note. In a language that we do not read, any line may end in a comment.
fn comments(text: &Text, language: Option<&'static dyn Language>) -> Vec<Span> {
    match language {
        _ if !may_have_notes(text) => Vec::new(),
        Some(language) => {
            let comments = language.tokens(text).filter(|token| token.kind == TokenKind::Comment);
            comments.map(|token| token.span).collect()
        }
        None => {
            let from_its_marks = |line: &str| {
                let before_tag = marks_in(line).next().map(|at| line[..at].trim_end());
                let code = before_tag.map(|it| it.trim_end_matches(COMMENT_MARKS).len());
                let start = code.or(line.trim_start().starts_with(COMMENT_MARKS).then_some(0))?;
                Some(text.span_of(line[start..].trim_start()))
            };
            text.lines_in(text.span()).filter_map(from_its_marks).collect()
        }
    }
}

/// The words of `line`, if it stands alone right below `note` and starts no documentation, and whether
/// it is doubtful that they belong to the note.
fn following(text: &Text, note: &Note, line: &str) -> Option<(Span, bool)> {
    if let Some(words) = continuation(text, note, line) {
        return Some((text.span_of(words), false));
    }
    let words = line.trim_end().trim_end_matches("*/").trim_end_matches("\"\"\"").trim();
    let words = text.span_of(words.trim_start_matches(COMMENT_MARKS).trim());
    let (number, above) = (text.line_of(words.start), text.line_of(note.span.end));
    let documents = |line: &str| ["///", "/**"].iter().any(|it| line.contains(it));
    let starts_documentation =
        text.slice(words).starts_with('@') || (documents(line) && !documents(text.line(above)));
    let is_alone = text.line(number).trim_start().starts_with(line.trim_start());
    (is_alone && number == above + 1 && !starts_documentation).then_some((words, true))
}

fn marks_in(text: &str) -> impl Iterator<Item = usize> {
    let is_mark =
        |at: &usize| text.get(*at..at + MARK.len()).is_some_and(|it| it.eq_ignore_ascii_case(MARK));
    text.match_indices('@').map(|(at, _)| at).filter(is_mark)
}

/// The tag that starts on a line of a comment.
fn read_note(text: &Text, line: &str) -> Option<Note> {
    marks_in(line).find_map(|start| {
        let written =
            line[start..].trim_end().trim_end_matches("*/").trim_end_matches("\"\"\"").trim_end();
        let after = &written[MARK.len()..];
        // Neither `bob@audit.io` nor `@auditor` is a tag.
        if line[..start].ends_with(char::is_alphanumeric)
            || after.starts_with(char::is_alphanumeric)
        {
            return None;
        }
        let suffix = after.strip_prefix('-').filter(|rest| rest.starts_with(char::is_alphanumeric));
        let rest = suffix.map_or(after, |suffix| {
            suffix.trim_start_matches(|c: char| c.is_alphanumeric() || "-_".contains(c))
        });
        Some(Note {
            span: text.span_of(written),
            name: written[1..written.len() - rest.len()]
                .trim_end_matches(['-', '_'])
                .to_lowercase(),
            message: rest
                .trim_start_matches(|c: char| c.is_whitespace() || ":->".contains(c))
                .to_owned(),
        })
    })
}

/// The words of `line`, if they go on with the sentence of `note`. The code's own comment may follow
/// a tag just as well, so they must be indented, or start in lower case.
fn continuation<'t>(text: &Text, note: &Note, line: &'t str) -> Option<&'t str> {
    let words = line.trim().trim_end_matches("*/").trim_start_matches(['/', '*', '#']).trim();
    let (first, own) =
        (text.line_column(note.span.start).1, text.line_column(text.span_of(words).start));
    let is_alone = text.line(own.0).trim_start().starts_with(line.trim_start());
    let is_mid_sentence =
        words.starts_with(char::is_lowercase) && !note.message.ends_with(['.', '?', '!']);
    let goes_on = own.1 > first + 1
        || (own.1 == first
            && (is_mid_sentence || note.message.is_empty() || note.message.ends_with([',', ':'])));
    (is_alone
        && goes_on
        && own.0 == text.line_of(note.span.end) + 1
        && !words.is_empty()
        && !words.starts_with('@'))
    .then_some(words)
}

#[cfg(test)]
mod tests {
    use findings_text::Edit;

    use super::*;
    use crate::language_of;

    fn without_notes(name: &str, code: &str) -> String {
        let text = Text::new(code);
        let cuts = note_cuts(&text, language_of(name), |line| line.words != "Theirs.");
        Edit::apply(&text, &Vec::from_iter(cuts.into_iter().map(Edit::delete)))
    }

    #[test]
    fn a_note_goes_whole_and_every_line_keeps_its_number() {
        for (name, code, left) in [
            ("A.sol", "a(); // @audit one\nb(/* @audit two */ 1);", "a();\nb( 1);"),
            ("A.sol", "  // @audit one.\n  // Two.\n  //\n  // Three.\n  a();", "\n\n\n\n  a();"),
            ("A.sol", "// @audit one\n// Theirs.\n// More.", "\n// Theirs.\n// More."),
            ("A.sol", "// @audit one\n/// Pays.\na(\"@audit\");", "\n/// Pays.\na(\"@audit\");"),
            (
                "A.sol",
                "/**\n * Pays. @audit one\n * Two.\n * @param a\n */",
                "/**\n * Pays.\n *\n * @param a\n */",
            ),
            ("A.sol", "/*\n@audit\nOne.\n\nTwo.\n*/ a();", "\n\n\n\n\n a();"),
            (
                "a.vy",
                "a: bool  # @audit one\n\"\"\"Pays. @audit two\"\"\"",
                "a: bool\n\"\"\"Pays.\"\"\"",
            ),
            ("run.sh", "cast send # @audit one\n# Two.\nexit", "cast send\n\nexit"),
        ] {
            assert_eq!(without_notes(name, code), left);
        }
    }
}
