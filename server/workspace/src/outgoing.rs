//! The one door out. All code and text that leaves for outsiders passes [`private_parts`], and loses
//! the auditor's `@audit` notes and remarks.

use std::sync::Arc;

use findings_code::{NoteLine, language_tagged, may_have_notes, note_cuts};
use findings_syntax::{Fence, Finding, Remarks};
use findings_text::{Edit, Lines, Span, Text};
use rustc_hash::FxHashSet;

use crate::{SourceFile, Workspace, history};

#[derive(Clone, Copy)]
pub enum Outgoing<'a> {
    /// A file of the audited code, or a PoC. Each line keeps its number.
    Code(&'a SourceFile),
    Finding(&'a Finding),
    /// Any other Markdown: a note, one of the report's texts, the value of a field.
    Markdown(&'a Text),
}

/// The spans that stay home, in order.
pub fn private_parts(ws: &Workspace, outgoing: Outgoing) -> Vec<Span> {
    match outgoing {
        Outgoing::Code(file) => {
            note_cuts(&file.text, file.language(), |line| is_auditors(ws, file, &line))
        }
        Outgoing::Finding(finding) => {
            in_markdown(ws, &finding.text, &finding.remarks, &finding.fences)
        }
        Outgoing::Markdown(text) => {
            let fences = if may_have_notes(text) { Fence::all(text) } else { Vec::new() };
            in_markdown(ws, text, &Remarks::of(text), &fences)
        }
    }
}

/// `file` as an outsider may see it. Each line keeps its number.
pub fn code(ws: &Workspace, file: &Arc<SourceFile>) -> Arc<SourceFile> {
    let parts = private_parts(ws, Outgoing::Code(file));
    if parts.is_empty() {
        return file.clone();
    }
    let text = Text::new(without(&file.text, parts));
    Arc::new(SourceFile::new(file.path.clone(), file.name.clone(), text))
}

/// Those `lines` of [`code`], without the lines that held only a note.
pub fn quotation(ws: &Workspace, file: &Arc<SourceFile>, lines: Lines) -> String {
    let public = &code(ws, file).text;
    let is_kept = |line: &usize| !public.line(*line).is_empty() || file.text.line(*line).is_empty();
    let kept = (lines.first..=lines.last).filter(is_kept).map(|line| public.line(line));
    Vec::from_iter(kept).join("\n").trim_end().to_owned()
}

/// `text`, which is Markdown, as an outsider may see it.
pub fn markdown(ws: &Workspace, text: &str) -> String {
    let text = Text::new(text);
    without(&text, private_parts(ws, Outgoing::Markdown(&text)))
}

fn without(text: &Text, parts: Vec<Span>) -> String {
    Edit::apply(text, &Vec::from_iter(parts.into_iter().map(Edit::delete)))
}

/// A comment below a note is the code's own only if the audited commit shows that.
fn is_auditors(ws: &Workspace, file: &SourceFile, line: &NoteLine) -> bool {
    let audited =
        || history::version_of(ws, &file.name, ws.settings().commit.as_deref().or(Some("HEAD")));
    // Where the notes were committed, the commit shows nothing.
    let is_theirs = |it: Arc<SourceFile>| !may_have_notes(&it.text) && it.text.contains(line.words);
    !line.is_doubtful || !audited().is_some_and(is_theirs)
}

/// A tag that the author typed into a quotation is for the reader. One that the code has too came along
/// with the pasted lines.
fn in_markdown(ws: &Workspace, text: &Text, remarks: &Remarks, fences: &[Fence]) -> Vec<Span> {
    let mut parts = remarks.closed.clone();
    for fence in fences.iter().filter(|it| may_have_notes(text.slice(it.code))) {
        let (quoted, notes) = (Text::new(text.slice(fence.code)), notes_in_the_code(ws));
        let cuts =
            note_cuts(&quoted, language_tagged(&fence.language), |it| notes.contains(it.words));
        parts.extend(cuts.into_iter().map(|cut| {
            let is_whole_line = quoted.line_around(cut.start) == cut;
            let end = if is_whole_line { quoted.next_line_start(cut.end) } else { cut.end };
            Span::new(cut.start, end).shifted(fence.code.start.cast_signed())
        }));
    }
    Span::merged(parts)
}

/// The words of each line of each note in the working copy. A bare `@audit` tells nothing.
fn notes_in_the_code(ws: &Workspace) -> Arc<FxHashSet<String>> {
    let read = |ws: &Workspace| {
        let mut words = FxHashSet::default();
        for file in ws.sources() {
            note_cuts(&file.text, file.language(), |line| {
                let is_private = is_auditors(ws, &file, &line);
                let is_bare = line.words.starts_with('@') && !line.words.contains(' ');
                words.extend((is_private && !is_bare).then(|| line.words.to_owned()));
                is_private
            });
        }
        words
    };
    ws.memo((), |ws| ws.over_all_sources(read))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    #[test]
    fn a_comment_below_a_note_stays_only_if_the_audited_commit_has_it() {
        let fixture = Fixture::new(
            "--- findings.toml\ncommit = 'abc1234'\n--- A.sol @abc1234\n// Pays.\na();\n\
             --- A.sol\n// @audit one.\n// Two.\n// Pays.\na(); // @audit three",
        );
        let ws = fixture.workspace();
        let file = ws.file("A.sol").unwrap();
        assert_eq!(code(&ws, &file).text.as_str(), "\n\n// Pays.\na();\n");
        assert_eq!(quotation(&ws, &file, Lines::new(2, 4)), "// Pays.\na();");
    }

    #[test]
    fn a_quotation_loses_the_notes_that_were_pasted_and_keeps_those_typed_for_the_reader() {
        let fixture = Fixture::new("--- A.sol\n// @audit see the rug\na(); // @audit\nb();");
        for language in ["solidity", "diff", ""] {
            let quoted = |first: &str| {
                format!("```{language}\n{first}a(); // @audit\nb(); // @audit no check\n```\n")
            };
            let sent = markdown(&fixture.workspace(), &quoted("// @audit see the rug\n"));
            assert_eq!(sent, quoted(""));
        }
    }
}
