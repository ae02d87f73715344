//! Reads lines that are written apart from their file: `line 42`, `L42-50`, the later items of a
//! list, a table's column of lines, and the numbers in a code block's comments and margin.
//!
//! Sizes (`420 lines`), chain layers (`L2`) and ids (`L01`) look alike, and must not be read.

use findings_text::{Lines, Span, Text, WordList, starts_word, word_list};

use super::place;
use crate::markdown::{Inlines, MarginedLine, table_cells};
use crate::{Citation, CitedLines, LineStyle, Origin, Tie};

/// Before "lines", these make the number a size.
static SIZING: WordList = word_list!("sizing");
/// No real list of lines is longer, and the bound keeps the scan linear.
const LONGEST_LIST: usize = 32;

/// The bare lines of a paragraph, a heading or a table, which also holds the citations `others`.
pub(super) fn in_prose(
    text: &Text,
    span: Span,
    inline: &Inlines,
    others: &[Citation],
) -> Vec<Citation> {
    let source = text.slice(span);
    if !source.contains(|c: char| c.is_ascii_digit()) {
        return Vec::new();
    }
    let mut found = Vec::new();
    for citation in others.iter().filter(|it| it.path.is_some() && it.link.is_none()) {
        let rest = text.slice(Span::new(citation.span.end, span.end));
        match citation.lines {
            Some(_) => found.extend(later_items(text, citation.span, rest, false)),
            None => found.extend(after_backtick(text, citation, rest)),
        }
    }
    let mut taken: Vec<Span> = inline.links.iter().map(|link| link.span).collect();
    taken.extend(others.iter().chain(&found).map(|citation| citation.span));
    // Inside backticks a line is read only if it starts them or follows a file's name there.
    let is_code = |code: &&Span| Span::select(**code, others, |it| it.span).is_empty();
    let code = inline.code_spans.iter().filter(is_code);
    taken.extend(code.map(|code| Span::new(code.start + 1, code.end)));
    let taken = Span::merged(taken);
    let is_free = |at: usize| !Span::any_holds(&taken, at);
    found.extend(announced(text, source, is_free));
    found.extend(inline.code_spans.iter().filter_map(|code| carried_over(text, *code, others)));
    found.extend(in_columns(text, span));
    found
}

/// The bare lines in the comments of a code block, and each run of numbers in its margin.
pub(super) fn in_code(text: &Text, span: Span, others: &[Citation]) -> Vec<Citation> {
    let mut found = gutters(text, span);
    for line in text.lines_in(span).filter(|line| !line.contains("://")) {
        let Some((_, comment)) = line.split_once("//") else { continue };
        let on_line = text.span_of(line).select(others, |it| it.span);
        let is_free = |at: usize| !on_line.iter().any(|it| it.span.touches(at));
        found.extend(announced(text, comment, is_free));
    }
    found
}

/// The lines in `source` that the word "line" or an `L` announces, with the lists that they start.
fn announced(text: &Text, source: &str, is_free: impl Fn(usize) -> bool) -> Vec<Citation> {
    let mut found: Vec<Citation> = Vec::new();
    for (at, _) in source.match_indices(['L', 'l']) {
        let (before, rest) = source.split_at(at);
        let start = text.span_of(rest).start;
        let is_in_word = before.ends_with(|c: char| {
            c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '/' | '.' | '$')
        });
        if is_in_word || found.last().is_some_and(|it| start < it.span.end) || !is_free(start) {
            continue;
        }
        let Some((lines, is_plural)) = after_word(text, before, rest)
            .or_else(|| Some((after_letter(text, before, rest)?, false)))
        else {
            continue;
        };
        let first = bare(text, Span::new(start, lines.span.end), lines, Tie::None);
        let onward = &rest[lines.span.end - start..];
        let later = later_items(text, first.span, onward, is_plural);
        found.extend([first].into_iter().chain(later));
    }
    found
}

/// `line 42`, `Lines 42-50`, `**Line:** ~42`; and whether the word is in the plural.
fn after_word(text: &Text, before: &str, rest: &str) -> Option<(CitedLines, bool)> {
    let (_, after) = rest.split_at_checked(4).filter(|it| it.0.eq_ignore_ascii_case("line"))?;
    let plural = ["s", "S", "(s)"].into_iter().find_map(|ending| after.strip_prefix(ending));
    let after = plural.unwrap_or(after);
    let after =
        [" number", " no."].into_iter().find_map(|it| after.strip_prefix(it)).unwrap_or(after);
    let digits = after.trim_start_matches([' ', ':', '*', '#', '~', '|', '`', '\u{a0}']);
    let gap = &after[..after.len() - digits.len()];
    let mut lines = range(text, digits)?;
    let word_before = before.trim_end_matches([' ', '*']).rsplit([' ', '*', '|']).next()?;
    let is_counted = SIZING.has(word_before) || word_before.ends_with(|c: char| c.is_ascii_digit());
    let is_one_number = lines.value.count() == 1 && !text[lines.span.end..].starts_with(", ");
    let is_size = plural.is_some() && is_one_number && is_counted;
    if gap.contains('~') {
        lines.style = LineStyle::Approximate;
    }
    (!is_size && gap.len() <= 8).then_some((lines, plural.is_some()))
}

/// `L42`, `L42-50` or `L42–L50`.
fn after_letter(text: &Text, before: &str, rest: &str) -> Option<CitedLines> {
    rest.strip_prefix('L')?.strip_prefix(|digit| matches!(digit, '1'..='9'))?;
    let lines = range(text, rest)?;
    let line_start = text.line_start(text.line_of(lines.span.start));
    let lead = text.slice(Span::new(line_start, lines.span.start));
    let starts_heading = lead.starts_with('#') && !lead.contains(char::is_alphabetic);
    let is_id = starts_heading || before.ends_with('[');
    // Below 10 it is mostly a layer or a finding, unless it is given for a function: "`f()` (L7-9)".
    let highest = lines.value.first.max(lines.value.last);
    let follows_call =
        before.strip_suffix(" (").is_some_and(|it| it.trim_end_matches('`').ends_with("()"));
    (!is_id && (highest >= 10 || follows_call && highest > 3)).then_some(lines)
}

/// The number or the range that `rest` starts with, unless it is an amount: `4.5`, `1,200`, `5%`.
fn range(text: &Text, rest: &str) -> Option<CitedLines> {
    let mut lines = place::lines(text, rest, false)?;
    let after = |lines: &CitedLines| &text[lines.span.end..];
    let spaced_end = [" to ", " through ", " - ", " – "].into_iter().find_map(|word| {
        place::lines(text, after(&lines).strip_prefix(word)?, false)
            .filter(|end| end.value.first > lines.value.last && lines.value.count() == 1)
    });
    if let Some(end) = spaced_end {
        lines.value.last = end.value.last;
        lines.span.end = end.span.end;
    }
    let starts_with_digit = |it: &str| it.starts_with(|c: char| c.is_ascii_digit());
    let is_decimal = after(&lines).strip_prefix('.').is_some_and(starts_with_digit);
    let has_thousands = lines.value.last < 10
        && after(&lines)
            .strip_prefix(',')
            .and_then(|it| it.get(..3))
            .is_some_and(|it| it.bytes().all(|byte| byte.is_ascii_digit()));
    (!is_decimal && !has_thousands && !after(&lines).starts_with(['%', '_'])).then_some(lines)
}

/// The items that follow `first` in a list: `, 57, 80-85`, `/L57`, ` and 60`. Unless the list was
/// announced in the plural, a number that a word follows is no line: "line 42, 3 times".
fn later_items(text: &Text, first: Span, mut rest: &str, is_plural: bool) -> Vec<Citation> {
    let mut items = Vec::new();
    while items.len() < LONGEST_LIST
        && let Some(next) =
            [", and ", ", ", ",", "/", " and ", " & "].iter().find_map(|it| rest.strip_prefix(it))
        && let Some(lines) = range(text, next)
    {
        rest = &next[lines.span.len()..];
        let ends_here =
            !rest.trim_start_matches(' ').starts_with(starts_word) || rest.starts_with(" and ");
        let is_lettered = lines.style == LineStyle::Anchor && lines.value.last >= 10;
        if !(is_plural || ends_here || is_lettered) || lines.value.first == 0 {
            break;
        }
        items.push(bare(text, lines.span, lines, Tie::After(first)));
    }
    items
}

/// `` `Vault.sol`:42 ``, and `Vault.sol: 42`.
fn after_backtick(text: &Text, file: &Citation, rest: &str) -> Vec<Citation> {
    let digits = ["`:", "`#", ": "].into_iter().find_map(|it| rest.strip_prefix(it));
    let Some((digits, lines)) = digits.and_then(|it| Some((it, range(text, it)?))) else {
        return Vec::new();
    };
    let onward = &digits[lines.span.len()..];
    // `Vault.sol: 420` may give a size or a count, but a range or an `L` cannot.
    if rest.starts_with(": ") && lines.style == LineStyle::Plain && lines.value.count() == 1 {
        return Vec::new();
    }
    let first = bare(text, lines.span, lines, Tie::To(file.span));
    [first].into_iter().chain(later_items(text, lines.span, onward, false)).collect()
}

/// `` `:42-50` ``, in the file that the paragraph cited last.
fn carried_over(text: &Text, code: Span, others: &[Citation]) -> Option<Citation> {
    let digits = text.slice(code).strip_prefix(':')?;
    let lines = range(text, digits).filter(|lines| lines.span.end == code.end)?;
    let earlier = &others[..others.partition_point(|it| it.span.start < code.start)];
    let file = earlier.iter().rev().take(LONGEST_LIST).find(|it| it.path.is_some())?;
    Some(bare(text, code, lines, Tie::To(file.span)))
}

/// The numbers in a table's column of lines. Under "Lines", a column of single numbers gives sizes.
fn in_columns(text: &Text, span: Span) -> Vec<Citation> {
    let mut rows = text
        .lines_in(span)
        .filter(|line| line.contains('|'))
        .map(|row| table_cells(row).collect::<Vec<_>>());
    let heading = |cell: &str| cell.trim_matches(['*', ' ']).to_ascii_lowercase();
    let is_of_lines =
        |name: &str| matches!(name, "line" | "lines" | "line(s)" | "line #" | "line no");
    let column = rows.next().and_then(|cells| {
        cells.into_iter().map(heading).enumerate().find(|(_, name)| is_of_lines(name))
    });
    let Some((column, name)) = column else { return Vec::new() };
    let read = |cells: Vec<&str>| {
        let cell = cells.get(column)?.trim_matches(['`', '*', ' ']);
        let lines = range(text, cell).filter(|lines| lines.style == LineStyle::Plain)?;
        let later = later_items(text, lines.span, &cell[lines.span.len()..], false);
        Some([bare(text, lines.span, lines, Tie::None)].into_iter().chain(later))
    };
    let found: Vec<Citation> = rows.filter_map(read).flatten().collect();
    let is_no_size = |it: &Citation| {
        it.lines.is_some_and(|it| it.value.count() > 1) || text[..it.span.start].ends_with(", ")
    };
    if name != "lines" || found.iter().any(is_no_size) { found } else { Vec::new() }
}

/// One citation for each run of lines that are numbered in order, with its longest line beside it.
fn gutters(text: &Text, span: Span) -> Vec<Citation> {
    let mut runs: Vec<Citation> = Vec::new();
    let mut is_in_run = false;
    for line in text.lines_in(span).map(MarginedLine::of) {
        let Some(lines) = line.number.and_then(|it| place::lines(text, it, false)) else {
            is_in_run = false;
            continue;
        };
        let (number, code) = (lines.value.first, text.span_of(line.code_alone()));
        match runs.last_mut().and_then(|run| Some((run.lines.as_mut()?, &mut run.beside))) {
            Some((run, beside)) if is_in_run && run.value.last.checked_add(1) == Some(number) => {
                run.value.last = number;
                if code.len() > beside[0].len() {
                    beside[0] = code;
                }
            }
            _ => {
                let run =
                    CitedLines { value: Lines::one(number), style: LineStyle::Gutter, ..lines };
                runs.push(Citation {
                    beside: vec![code],
                    ..bare(text, lines.span, run, Tie::None)
                });
            }
        }
        is_in_run = true;
    }
    // A block that counts from its own start numbers steps, or only itself.
    if runs.first().and_then(|run| run.lines).is_some_and(|lines| lines.value.first <= 1) {
        runs.clear();
    }
    let is_code = |run: &Citation| text.slice(run.beside[0]).contains([';', '(', '{', '=']);
    runs.retain(is_code);
    runs
}

fn bare(text: &Text, span: Span, lines: CitedLines, tie: Tie) -> Citation {
    Citation {
        lines: Some(lines),
        tie,
        origin: Origin::Prose,
        ..Citation::at(text, text.slice(span))
    }
}
