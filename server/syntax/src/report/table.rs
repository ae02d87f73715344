//! Reads the tables that list findings, one in each row.

use findings_text::{Span, Text, WordList, word_list};

use super::entry::{FindingHead, is_inside};
use super::likeness::Initials;
use super::phrase::{names_rejected, says_none};
use super::source::ReportText;
use crate::finding::severity;
use crate::finding::title::Title;
use crate::markdown::{table_cells, undress};
use crate::{BlockKind, Claim, Severity, id_key, split_id};

static TITLE_COLUMNS: WordList = word_list!("title-columns");
static OTHER_SCALES: WordList = word_list!("other-scales");
/// Each finding without a number is held against each row, so only so many are read.
const MOST_ROWS: usize = 400;

/// The rows of each table outside `entries` that has a column of titles, each as a finding.
pub(super) fn listings(source: &ReportText, entries: &[FindingHead]) -> Vec<Vec<FindingHead>> {
    let blocks = source.markup.blocks.iter().enumerate();
    let tables =
        blocks.filter(|(_, it)| it.kind == BlockKind::Table && !is_inside(entries, it.span.start));
    tables.filter_map(|(index, _)| rows(source, index)).collect()
}

/// What the columns of a table hold, going by its header.
pub(super) struct Columns {
    pub titles: Option<usize>,
    /// Those that may hold a severity, the likeliest first.
    scales: Vec<usize>,
}

impl Columns {
    pub fn of(header: &[&str]) -> Self {
        let header = Vec::from_iter(header.iter().map(|it| undress(it).to_lowercase()));
        let is_of_numbers = |name: &str| {
            ["number", " id", "#", "no.", "status", "type"].iter().any(|it| name.contains(it))
        };
        let titles = TITLE_COLUMNS.iter().find_map(|wanted| {
            header
                .iter()
                .position(|it| it.contains(wanted) && !is_of_numbers(it) && !severity::is_label(it))
        });
        // Of two columns of severities, the left is what was claimed and the right is the final one.
        let mut scales: Vec<usize> = (0..header.len())
            .rev()
            .filter(|it| {
                Some(*it) != titles && !OTHER_SCALES.iter().any(|word| header[*it].contains(word))
            })
            .collect();
        scales.sort_by_key(|it| !severity::is_label(&header[*it]));
        Self { titles, scales }
    }

    pub fn severity(&self, source: &ReportText, cells: &[&str]) -> Option<Claim> {
        let read = |it: &usize| severity::in_cell(source.text, cells.get(*it)?, source.templates);
        self.scales.iter().find_map(read)
    }
}

fn rows(source: &ReportText, block: usize) -> Option<Vec<FindingHead>> {
    let text = source.text;
    // The comment that holds a finding's fields cuts its table in two.
    let pieces = source.markup.blocks[block..].iter().enumerate().take_while(|(at, it)| {
        *at == 0
            || it.kind == BlockKind::Comment
            || (it.kind == BlockKind::Paragraph && text.slice(it.span).starts_with('|'))
    });
    let whole = pieces.map(|(_, it)| it.span).reduce(Span::join)?;
    let mut lines = text.lines_in(whole).filter(|line| line.contains('|')).take(MOST_ROWS);
    let columns = Columns::of(&Vec::from_iter(table_cells(lines.next()?)));
    let titles = columns.titles?;
    let lines: Vec<&str> = lines.skip(1).collect();
    let ends = lines
        .iter()
        .skip(1)
        .map(|it| text.span_of(it).start)
        .chain([text.next_line_start(whole.end)]);
    let row = |(line, end): (&&str, usize)| {
        let cells: Vec<&str> = table_cells(line).collect();
        let written =
            cells.get(titles).filter(|it| it.contains(char::is_alphabetic) && !says_none(it))?;
        let mut title = Title::read(text, written, true, source.templates);
        if let Some(key) = cells[..titles].first().and_then(|it| key_in(text, it)) {
            (title.id, title.number) = (key.id.or(title.id), key.number);
        }
        let summarised = columns.severity(source, &cells);
        // In a table of counts or of definitions, the severity is what the row is about.
        let is_finding = titles == 0
            || title.key().is_some()
            || !written.starts_with(|c: char| c.is_ascii_digit());
        let span = Span::new(text.span_of(line).start, end);
        is_finding.then(|| FindingHead {
            summarised,
            ..FindingHead::unheaded(span, text.span_of(written).end, title, None)
        })
    };
    Some(lines.iter().zip(ends).filter_map(row).collect())
}

/// The id or the number that is all that `cell` holds.
pub(super) fn key_in(text: &Text, cell: &str) -> Option<Title> {
    let bare = cell
        .trim_start_matches(['*', '[', '#', '`', ' '])
        .split([']', '*', '`'])
        .next()?
        .trim_end_matches('.');
    if !bare.is_empty() && bare.bytes().all(|it| it.is_ascii_digit() || it == b'.') {
        return Some(Title { number: Some(text.spanned(bare)), ..Title::default() });
    }
    let id = crate::finding::id::read(bare, true)?;
    Some(Title {
        id: Some(findings_text::Spanned::new(id, text.span_of(bare))),
        ..Title::default()
    })
}

/// Rates each of `entries` as its row does, and gives the rows of such a table that name other findings.
pub(super) fn consult(
    source: &ReportText,
    entries: &mut [FindingHead],
    tables: Vec<Vec<FindingHead>>,
) -> Vec<FindingHead> {
    let mut unmatched = Vec::new();
    for table in tables {
        let (mut others, mut matched) = (Vec::new(), 0);
        for (own, row) in owners(&table, entries).into_iter().zip(table) {
            match own {
                Some(own) => {
                    matched += 1;
                    entries[own].summarised = entries[own].summarised.take().or(row.summarised);
                }
                None => others.push(row),
            }
        }
        let is_finding = |row: &FindingHead| {
            row.is_rated_row()
                && row.title.id.is_some()
                && !names_rejected(source.text.slice(row.span))
        };
        others.retain(|row| {
            is_finding(row) && unmatched.iter().all(|it: &FindingHead| it.key() != row.key())
        });
        if matched > others.len() {
            unmatched.append(&mut others);
        }
    }
    unmatched
}

/// For each of `rows`, the place in `entries` of the finding that it names.
pub(super) fn owners(rows: &[FindingHead], entries: &[FindingHead]) -> Vec<Option<usize>> {
    let names: Vec<Initials> = entries.iter().map(|entry| Initials::of(entry.name())).collect();
    let owner = |row: &FindingHead| {
        let name = Initials::of(row.name());
        let has_key =
            |at: &usize| entries[*at].key().zip(row.key()).is_some_and(|(a, b)| is_same_key(a, b));
        let has_name = |at: &usize| names[*at].is_like(&name);
        let keyed: Vec<usize> = (0..entries.len()).filter(has_key).collect();
        match keyed[..] {
            [only] if row.title.id.is_some() => Some(only),
            _ => keyed.into_iter().chain(0..entries.len().min(MOST_ROWS)).find(has_name),
        }
    };
    rows.iter().map(owner).collect()
}

/// Whether a row's id is that of a finding. A table may shorten the severity: `N-01` for `NC-1`.
pub(super) fn is_same_key(a: &str, b: &str) -> bool {
    let rated = |id: &str| {
        let has_no_code = id.matches('-').count() <= 1;
        has_no_code.then_some((Severity::of_id(id)?, id_key(split_id(id).1)))
    };
    id_key(a) == id_key(b) || rated(a).is_some_and(|own| Some(own) == rated(b))
}
