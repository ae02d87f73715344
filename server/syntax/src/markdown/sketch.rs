//! Shortens Markdown to what decides its block structure.
//!
//! tree-sitter-md spends its time on every word and punctuation mark of a paragraph or a fence,
//! though only the start of a line can open or close a block. A sketch keeps those starts, column
//! for column, and one letter for the rest.

use crate::{Span, Text};

/// The markers of one line are cut here, which is past any nesting that is accepted.
const MAX_MARKERS: usize = 320;

pub(super) struct Sketch {
    pub input: String,
    /// For each row of `input`, the line of the text that it stands for.
    pub rows: Vec<Span>,
}

impl Sketch {
    pub fn of(text: &Text, span: Span) -> Self {
        // The empty first row keeps a leading `---` from being read as metadata.
        let mut sketch = Self { input: "\n".into(), rows: vec![Span::at(span.start)] };
        for line in text.lines_in(span) {
            sketch.push(line);
            sketch.input.push('\n');
            sketch.rows.push(text.span_of(line));
        }
        sketch
    }

    fn push(&mut self, line: &str) {
        let line = line.trim_end_matches([' ', '\t']);
        let rest = line.trim_start_matches(|c| {
            matches!(
                c,
                ' ' | '\t' | '>' | '-' | '+' | '*' | '_' | '=' | '#' | '.' | ')' | '0'..='9'
            )
        });
        let markers = &line[..line.len() - rest.len()];
        self.input.push_str(&markers[..markers.len().min(MAX_MARKERS)]);
        if rest.starts_with("```") || rest.starts_with("~~~") {
            self.push_fence(rest);
        } else if rest.starts_with('<') {
            self.push_tag(rest);
        } else if rest.contains('|') {
            self.push_cells(rest);
        } else if !rest.is_empty() {
            self.input.push('a');
        }
        if !rest.is_empty() {
            let ends = ["-->", "</pre>", "</script>", "</style>"];
            self.input
                .extend(ends.into_iter().filter(|end| rest.contains('>') && rest.contains(end)));
        }
    }

    fn push_fence(&mut self, rest: &str) {
        let info = rest.trim_start_matches(if rest.starts_with('`') { '`' } else { '~' });
        self.input.push_str(&rest[..(rest.len() - info.len()).min(MAX_MARKERS)]);
        if !info.is_empty() {
            self.input.push_str(if info.contains('`') { "a`" } else { "a" });
        }
    }

    /// Only comments and preformatted text stay HTML. Authors put Markdown straight after
    /// `<details>` or an image tag, and mean it to be read.
    fn push_tag(&mut self, rest: &str) {
        let opens = |tag: &&str| rest.starts_with(tag);
        let kept = ["<!--", "<pre>", "<script>", "<style>"].into_iter().find(opens);
        self.input.push_str(kept.unwrap_or_default());
        self.input.push('a');
    }

    fn push_cells(&mut self, rest: &str) {
        let is_rule =
            |cell: &str| cell.contains('-') && cell.bytes().all(|b| b" \t:-".contains(&b));
        let unescaped = rest.replace("\\|", "a");
        let last = unescaped.matches('|').count();
        for (index, cell) in unescaped.split('|').enumerate().take(MAX_MARKERS) {
            self.input.push_str(if index > 0 { "|" } else { "" });
            // An empty cell is filled, since a row of bare pipes swallows the heading after it.
            let is_edge = cell.is_empty() && (index == 0 || (index == last && rest != "|"));
            self.input.push_str(match cell {
                _ if is_edge => "",
                _ if is_rule(cell) => "---",
                _ => "a",
            });
        }
    }
}
