//! Finds the severity that a finding states in its text.

use findings_text::{Text, WordList, word_list};

use super::title::{claim, is_symbol, lone_word, severity_phrase};
use crate::markdown::{heading_text, table_cells, undress};
use crate::report::SeverityGroup;
use crate::{Block, BlockKind, Claim, Templates};

static SEVERITY_LABELS: WordList = word_list!("severity-labels");
static LOOSE_LABELS: WordList = word_list!("loose-labels");
static QUALIFIERS: WordList = word_list!("severity-qualifiers");
static UNDECIDED: WordList = word_list!("undecided");

/// The first `Severity: High`, as a line, a list item, a table's cell or a heading and its text.
pub(crate) fn stated(text: &Text, blocks: &[Block], templates: &Templates) -> Option<Claim> {
    blocks.iter().enumerate().find_map(|(index, block)| {
        let written = text.slice(block.span);
        let following = || {
            let next = blocks.get(index + 1).filter(|next| next.kind.is_prose())?;
            text.lines_in(next.span).next()
        };
        match block.kind {
            BlockKind::Heading { .. } => {
                labelled(text, heading_text(written), templates, following)
            }
            BlockKind::Table => in_table(text, block, templates),
            kind if kind.is_prose() => {
                let mut lines = text.lines_in(block.span).peekable();
                std::iter::from_fn(|| Some((lines.next()?, lines.peek().copied()))).find_map(
                    |(line, next)| labelled(text, line, templates, || next.or_else(following)),
                )
            }
            _ => None,
        }
    })
}

/// The severity that is all that a table's cell says, in words or as a badge.
pub(crate) fn in_cell(text: &Text, cell: &str, templates: &Templates) -> Option<Claim> {
    let read = |word| Some(claim(text, word, templates.severity_word(word)?.severity));
    let is_picture = cell.contains("<img") || cell.contains("![");
    if is_picture {
        return cell.split(|c: char| !c.is_alphabetic()).find_map(read);
    }
    // "Low (fixed)"
    let lead = cell.split(['(', '（']).next()?;
    let of_two_words = || {
        SeverityGroup::read(text, lead, templates)
            .map(|it| it.claim)
            .filter(|it| it.written.contains([' ', '-']))
    };
    lone_word(lead).and_then(read).or_else(of_two_words)
}

fn labelled<'a>(
    text: &Text,
    line: &'a str,
    templates: &Templates,
    next: impl FnOnce() -> Option<&'a str>,
) -> Option<Claim> {
    let read_word = |word: &str| Some(templates.severity_word(word)?.severity);
    let (label, value) = line.split_once([':', '：']).unwrap_or((line, &line[line.len()..]));
    let label = undress(label.trim_start_matches(|c: char| c == '>' || c == ' ' || is_symbol(c)));
    // Slither has no severity, but an impact and then a confidence.
    if label == "Impact" {
        let (word, severity) = (value.trim(), read_word(value.trim())?);
        return next()?.starts_with("Confidence:").then(|| claim(text, word, severity));
    }
    let is_sure = is_label(label);
    if !is_sure && !LOOSE_LABELS.has(label) {
        return None;
    }
    let is_inline = value.contains(char::is_alphanumeric);
    let value = if is_inline { value } else { next()? };
    if !is_sure {
        return severity_phrase(value, templates)
            .map(|(word, severity)| claim(text, word, severity));
    }
    if let Some(claim) = in_cell(text, value, templates) {
        return Some(claim);
    }
    // Three severities in a row are the scale itself.
    if words(value).take(4).filter_map(read_word).count() >= 3 {
        return None;
    }
    let mut words = words(value);
    let word = words.next()?;
    // "Medium-High" leans to its first word.
    let known =
        [word, word.split('-').next()?].into_iter().find_map(|it| Some((it, read_word(it)?)));
    match known {
        Some((word, severity)) => Some(claim(text, word, severity)),
        // One word after the label is a severity, if a misspelt one. More is a sentence.
        None if is_inline && words.next().is_none() && word.len() > 2 && !UNDECIDED.has(word) => {
            Some(Claim { written: word.to_owned(), span: text.span_of(word), severity: None })
        }
        None => None,
    }
}

/// The cell beside "Severity", or under it in a table of one row.
fn in_table(text: &Text, table: &Block, templates: &Templates) -> Option<Claim> {
    let cells = |row| table_cells(row).map(undress).collect::<Vec<_>>();
    let rows: Vec<Vec<&str>> = text.lines_in(table.span).take(12).map(cells).collect();
    rows.iter().enumerate().find_map(|(row, cells)| {
        let column = cells.iter().position(|cell| is_label(cell))?;
        let is_header_of_one_row = row == 0 && rows.len() == 3;
        let below = if is_header_of_one_row { rows[2].get(column) } else { None };
        below.into_iter().chain(cells.get(column + 1)).find_map(|it| in_cell(text, it, templates))
    })
}

/// Whether `words` are "Severity", "Reported severity" or the like.
pub fn is_label(words: &str) -> bool {
    let is_qualified = words.split_once(' ').is_some_and(|(first, last)| {
        last.eq_ignore_ascii_case("severity") && QUALIFIERS.has(first)
    });
    is_qualified || SEVERITY_LABELS.has(words)
}

fn words(value: &str) -> impl Iterator<Item = &str> {
    let words = value.split(|c: char| !(c.is_alphabetic() || c == '-') || is_symbol(c));
    words.map(|word| word.trim_matches('-')).filter(|word| !word.is_empty())
}
