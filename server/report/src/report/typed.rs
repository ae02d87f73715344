//! Keeps what an author typed from being read as something else: a product as emphasis, two prices as
//! a formula, a formula as a list, or the end of a table's row as nothing.

use findings_text::{Edit, Span, capitalized, markdown as write, one_line, shortened};
use pulldown_cmark::{Event, Tag, TagEnd};

use crate::html::math;
use crate::markdown::{code_in, edited, events, fences};

/// An escape can change how the text after it is read, so the result is read again.
const MOST_ROUNDS: usize = 24;

/// What cannot be typeset is added to `notes`.
pub(super) fn as_meant(text: &str, notes: &mut Vec<String>) -> String {
    let mut text = edited(text, &line_edits(text));
    for _ in 0..MOST_ROUNDS {
        let edits = escapes(&text);
        if edits.is_empty() {
            notes.extend(faults(&text));
            return text;
        }
        text = edited(&text, &edits);
    }
    notes.push("has Markdown that is too tangled to render, so it is shown as typed".to_owned());
    write::fence("text", &text)
}

/// Fences each formula of several lines, and labels each of Obsidian's callouts.
fn line_edits(text: &str) -> Vec<Edit> {
    let code = code_in(text);
    let inner =
        |line: &'_ str| Span::within(text, line.trim_start_matches([' ', '\t', '>']).trim_end());
    let lines = Vec::from_iter(text.split('\n').map(inner));
    let (mut edits, mut next) = (Vec::new(), 0);
    for (at, &line) in lines.iter().enumerate().filter(|it| !Span::any_holds(&code, it.1.start)) {
        let (words, margin) =
            (&text[line.range()], text[..line.start].rsplit('\n').next().unwrap_or_default());
        if at < next {
            continue;
        }
        let closing = match words {
            "\\[" => "\\]",
            _ if words.starts_with("$$") && !words[2..].contains("$$") => "$$",
            _ => {
                edits.extend(
                    callout(words)
                        .filter(|_| margin.contains('>'))
                        .map(|it| Edit::replace(line, it)),
                );
                edits.extend(
                    bracketed_formulas(text, line)
                        .filter(|it| !Span::any_holds(&code, it.span.start)),
                );
                continue;
            }
        };
        let mut rest = lines
            .iter()
            .enumerate()
            .skip(at + 1)
            .take_while(|it| !text[it.1.range()].contains("```"));
        let last = rest.find(|it| text[it.1.range()].contains(closing));
        if let Some((end, last)) = last.filter(|it| text[it.1.range()].ends_with(closing)) {
            let apart =
                |is_alone: bool| if is_alone { String::new() } else { format!("\n{margin}") };
            edits.push(Edit::replace(
                Span::new(line.start, line.start + 2),
                format!("```math{}", apart(line.len() == 2)),
            ));
            edits.push(Edit::replace(
                Span::new(last.end - 2, last.end),
                format!("{}```", apart(last.len() == 2)),
            ));
            next = end + 1;
        }
    }
    edits
}

/// `**Bug: Title**` for `[!bug] Title`. GitHub's own five alerts stay, if they have no title.
fn callout(line: &str) -> Option<String> {
    let (kind, title) = line.strip_prefix("[!")?.split_once(']')?;
    let is_githubs =
        ["note", "tip", "important", "warning", "caution"].contains(&&*kind.to_lowercase());
    let label = format!("**{}:**", capitalized(&kind.to_lowercase()));
    (kind.chars().all(char::is_alphabetic) && (!is_githubs || !title.is_empty()))
        .then(|| format!("{label} {}", title.trim_start_matches(['+', '-', ' '])))
}

/// LaTeX's `\(a^2\)` and `\[a^2\]`. With no sign of a formula in them, they are only escaped brackets.
fn bracketed_formulas(text: &str, line: Span) -> impl Iterator<Item = Edit> {
    [("\\(", "\\)", "$"), ("\\[", "\\]", "$$")].into_iter().flat_map(move |(open, close, mark)| {
        text[line.range()].match_indices(open).filter_map(move |(at, _)| {
            let (formula, _) = text[line.start + at + 2..line.end].split_once(close)?;
            let has_command =
                formula.split('\\').skip(1).any(|it| it.starts_with(char::is_alphabetic));
            let span = Span::new(line.start + at, line.start + at + formula.len() + 4);
            (has_command || formula.trim_start_matches('^').contains('^'))
                .then(|| Edit::replace(span, format!("{mark}{}{mark}", formula.trim())))
        })
    })
}

fn escapes(text: &str) -> Vec<Edit> {
    let (mut edits, mut cell_end) = (Vec::new(), 0);
    for (event, range) in events(text) {
        let (before, written, after) =
            (&text[..range.start], &text[range.clone()], &text[range.end..]);
        match event {
            Event::InlineMath(formula) if !is_formula(before, &formula, after) => {
                edits.push(Edit::insert(range.start, "\\"));
            }
            // GitHub's backticks keep it from a viewer that knows no formulas.
            Event::InlineMath(formula)
                if formula.contains(['<', '*', '[']) && !formula.contains('`') =>
            {
                edits.extend([range.start + 1, range.end - 1].map(|at| Edit::insert(at, "`")));
            }
            Event::Start(tag @ (Tag::Emphasis | Tag::Strong)) if written.starts_with('*') => {
                let marks = if tag == Tag::Strong { 2 } else { 1 };
                let (inside, is_operand) = (&written[marks..written.len() - marks], |it: char| {
                    it.is_ascii_alphanumeric() || it == '_'
                });
                let is_operator = |left: &str, right: &str| {
                    left.ends_with(|it| is_operand(it) || ")]".contains(it))
                        && right.starts_with(|it| is_operand(it) || it == '(')
                };
                if is_operator(before, inside) {
                    edits.extend((0..marks).map(|at| Edit::insert(range.start + at, "\\")));
                }
            }
            Event::End(TagEnd::TableCell) => cell_end = range.end,
            Event::End(TagEnd::TableRow) => {
                edits.extend(surplus_pipe(text, Span::new(range.start, range.end), cell_end))
            }
            _ => {}
        }
    }
    edits
}

/// Whether what stands between two dollar signs is meant as one. "From $5-$10" has none.
fn is_formula(before: &str, formula: &str, after: &str) -> bool {
    let is_word = |it: &&str| {
        it.len() > 1 && it.trim_end_matches([',', '.']).chars().all(char::is_alphabetic)
    };
    let words = Vec::from_iter(formula.split_whitespace());
    let is_prose = !formula.contains('\\') && words.windows(2).any(|pair| pair.iter().all(is_word));
    let is_quoted = formula.starts_with('`') && formula.ends_with('`');
    let is_apart = !before.ends_with(|it: char| it.is_ascii_alphanumeric())
        && !after.starts_with(|it: char| it.is_ascii_alphanumeric());
    is_quoted || (is_apart && !is_prose && !formula.contains('`') && !formula.contains("://"))
}

/// A row with more cells than its table loses the rest. A `|` in code is the likely cause.
fn surplus_pipe(text: &str, row: Span, cell_end: usize) -> Option<Edit> {
    text.get(cell_end..row.end)
        .filter(|it| it.contains(|c: char| c != '|' && !c.is_whitespace()))?;
    let pipes = text[row.range()]
        .match_indices('|')
        .map(|(at, _)| row.start + at)
        .filter(|at| !text[..*at].ends_with('\\'));
    let in_code = pipes.clone().find(|at| text[row.start..*at].matches('`').count() % 2 == 1);
    in_code.or(pipes.clone().find(|at| *at >= cell_end)).map(|at| Edit::insert(at, "\\"))
}

fn faults(text: &str) -> Vec<String> {
    let inline = events(text).filter_map(|(event, _)| match event {
        Event::InlineMath(formula) | Event::DisplayMath(formula) => Some(formula.into_string()),
        _ => None,
    });
    let fenced = fences(text).into_iter().filter(|(info, _)| info.eq_ignore_ascii_case("math"));
    let fault = |formula: String| {
        let (why, start) =
            (math::typeset(&formula, true).err()?, shortened(&one_line(&formula), 40));
        Some(format!("has a formula that is shown as typed, \"{start}\": {why}"))
    };
    inline.chain(fenced.map(|(_, formula)| formula)).filter_map(fault).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_markdown_would_misread_is_escaped() {
        for (typed, meant) in [
            ("a*b*c and *so* 10**18 / 10**6", "a\\*b*c and *so* 10\\*\\*18 / 10**6"),
            ("From $5-$10, or $x^2$ and $a*b$", "From \\$5-$10, or $x^2$ and $`a*b`$"),
            ("> $$\n> a \\\\\n> - b$$", "> ```math\n> a \\\\\n> - b\n> ```"),
            ("\\[1\\] and \\( a \\le b \\)", "\\[1\\] and $a \\le b$"),
            ("> [!bug]- It pays\n\n> [!NOTE]", "> **Bug:** It pays\n\n> [!NOTE]"),
            ("|a|b|\n|-|-|\n|`x||y`|z|\n|1|2|3|", "|a|b|\n|-|-|\n|`x\\|\\|y`|z|\n|1|2\\|3|"),
        ] {
            let mut notes = Vec::new();
            assert_eq!((as_meant(typed, &mut notes).as_str(), notes.len()), (meant, 0));
        }
    }

    #[test]
    fn what_cannot_be_rendered_is_named() {
        let mut notes = Vec::new();
        as_meant("$\\nosuch{x}$\n\n```math\n\\nonsense\n```", &mut notes);
        assert!(notes[0].contains("nosuch") && notes[1].contains("nonsense"), "{notes:?}");
    }
}
