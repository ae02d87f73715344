//! The names in brackets by which one part of a text refers to another: footnotes, links with a
//! definition, and numbered references.

use findings_text::Span;

use crate::{BlockKind, Finding, Role};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bracketed {
    /// What stands between the brackets, in lower case; `^1` for a footnote.
    pub label: String,
    /// The same, as written.
    pub span: Span,
    /// With the brackets, and the words of a link. For a definition or an entry, all of it.
    pub whole: Span,
    pub kind: BracketedKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BracketedKind {
    /// `[label]: address`, or `[^label]: words`. It holds for the whole file.
    Definition,
    /// `[1] A source`, under References.
    Entry,
    /// `[words][label]`
    AfterWords,
    /// `[label]` or `[label][]`, which may also be no more than text.
    Alone,
}

impl Finding {
    /// In the order of the text.
    pub fn bracketed(&self) -> Vec<Bracketed> {
        let mut all: Vec<Bracketed> = Vec::new();
        for block in
            self.blocks.iter().filter(|it| !matches!(it.kind, BlockKind::Code | BlockKind::Comment))
        {
            for rest in self.slice(block.span).split('[').skip(1) {
                let Some((inside, after)) = rest.split_once(']') else { continue };
                let span = self.text.span_of(inside);
                let before = &self.text[..span.start - 1];
                let is_other = before.ends_with(['[', '\\']) || after.starts_with('(');
                if is_other || inside.trim().is_empty() || self.code_span_at(span.start).is_some() {
                    continue;
                }
                let (kind, whole) = self.kind_of(span, block.span);
                // Numbers and footnotes also stand in a row, each for itself.
                let is_its_words = |words: &mut Bracketed| {
                    words.kind == BracketedKind::Alone
                        && words.whole.end == whole.start
                        && !inside.starts_with('^')
                        && !words.label.starts_with('^')
                        && words.label.parse::<u16>().is_err()
                };
                let (kind, whole) = match all.pop_if(is_its_words) {
                    Some(words) => (BracketedKind::AfterWords, words.whole.join(whole)),
                    None => (kind, whole),
                };
                let label = findings_text::one_line(inside).to_lowercase();
                all.push(Bracketed { label, span, whole, kind });
            }
        }
        all
    }

    fn kind_of(&self, label: Span, block: Span) -> (BracketedKind, Span) {
        let (line, after) = (self.text.line_around(label.start), &self.text[label.end + 1..]);
        let lead = self.slice(Span::new(line.start, label.start - 1));
        let starts_line = lead.trim_start_matches([' ', '\t', '>', '-', '*']).is_empty();
        let written = self.slice(label);
        let (kind, end) = if starts_line && after.starts_with(':') {
            // A footnote goes on until the next one.
            let rest = self.slice(Span::new(label.end, block.end));
            let note_end = label.end + rest.find("\n[").unwrap_or(rest.len());
            (BracketedKind::Definition, if written.starts_with('^') { note_end } else { line.end })
        } else if starts_line
            && written.parse::<u16>().is_ok()
            && self.role_at(label.start) == Some(Role::References)
        {
            (BracketedKind::Entry, line.end)
        } else {
            (BracketedKind::Alone, label.end + if after.starts_with("[]") { 3 } else { 1 })
        };
        (kind, self.text.trim(Span::new(label.start - 1, end)))
    }
}
