//! Shortens Markdown to what decides its block structure.
//!
//! tree-sitter-md spends its time on every word and punctuation mark of a paragraph or a fence,
//! though only the start of a line can open or close a block. A sketch keeps those starts, column
//! for column, and one letter for the rest.

use findings_text::{Span, Text};

/// The markers of one line are cut here, which is past any nesting that is accepted.
const MAX_MARKERS: usize = 320;

pub(super) struct Sketch {
    pub input: String,
    /// For each row of `input`, the lines of the text that it stands for.
    pub rows: Vec<Span>,
    /// Where each fence starts whose code was left out. The sketch is true to the text only if the
    /// parser agrees that each is a fence.
    pub hollowed: Vec<usize>,
}

impl Sketch {
    /// `hollow` leaves out the code of what looks like a fence at the margin.
    pub fn of(text: &Text, span: Span, hollow: bool) -> Self {
        // The empty first row keeps a leading `---` from being read as metadata.
        let mut sketch =
            Self { input: "\n".into(), rows: vec![Span::at(span.start)], hollowed: Vec::new() };
        // The marks of the fence that seems to be open, and whether it is at the margin.
        let mut open: Option<(&str, bool)> = None;
        for line in text.lines_in(span) {
            let content = line.trim_start_matches(' ');
            let indent = line.len() - content.len();
            let fence = if hollow { fence_marks(content) } else { None };
            let start = sketch.input.len();
            let mut is_code = false;
            match (open, fence) {
                (Some((opener, at_margin)), Some((marks, "")))
                    if marks.starts_with(opener) && (indent < 4 || !at_margin) =>
                {
                    open = None
                }
                (Some((_, at_margin)), _) => is_code = at_margin,
                (None, Some((marks, _))) => {
                    open = Some((marks, indent == 0));
                    sketch.hollowed.extend((indent == 0).then(|| text.span_of(line).start));
                }
                (None, None) => {}
            }
            sketch.push(if is_code { "a" } else { line });
            sketch.end_row(start, text.span_of(line));
        }
        sketch
    }

    /// Blank lines in a row, or plain ones, have the effect of one.
    fn end_row(&mut self, start: usize, line: Span) {
        match self.rows.last_mut() {
            Some(_) if self.input.ends_with("\n\n") => {}
            Some(above) if self.input.ends_with("\na\na") => {
                above.end = line.end;
                self.input.truncate(start);
            }
            _ => {
                self.input.push('\n');
                self.rows.push(line);
            }
        }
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
        if let Some((marks, info)) = fence_marks(rest) {
            self.input.extend([marks, if info.is_empty() { "" } else { "a" }]);
        } else if markers.ends_with('#') && rest.starts_with('\u{A0}') {
            // On many keyboards the key for `#`, held a moment too long, makes the space non-breaking.
            self.input.push_str(" a");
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

/// The marks of a line that opens or closes a fence, and what follows them.
pub(super) fn fence_marks(content: &str) -> Option<(&str, &str)> {
    let mark = content.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let info = content.trim_start_matches(mark);
    let marks = &content[..(content.len() - info.len()).min(MAX_MARKERS)];
    (marks.len() >= 3 && !(mark == '`' && info.contains('`')))
        .then(|| (marks, info.trim_matches([' ', '\t'])))
}
