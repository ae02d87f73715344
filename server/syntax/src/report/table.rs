//! Reads the tables that list findings, one in each row.

use findings_text::{Span, Text, WordList, word_list};
use rustc_hash::FxHashMap;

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
    let (owners, mut unmatched) = (Owners::of(entries), Vec::new());
    for table in tables {
        let (mut others, mut matched) = (Vec::new(), 0);
        for row in table {
            match owners.find(&row) {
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

/// Findings by their ids and their words, to tell which of them a row names.
pub(super) struct Owners {
    names: Vec<Initials>,
    by_key: FxHashMap<(Option<Severity>, String), Vec<usize>>,
}

impl Owners {
    pub fn of(entries: &[FindingHead]) -> Self {
        let mut by_key = FxHashMap::<_, Vec<usize>>::default();
        for (at, entry) in entries.iter().enumerate() {
            if let Some(key) = entry.key() {
                by_key.entry(comparable(key)).or_default().push(at);
            }
        }
        Self { names: entries.iter().map(|entry| Initials::of(entry.name())).collect(), by_key }
    }

    /// The place among the findings of the one that `row` names.
    pub fn find(&self, row: &FindingHead) -> Option<usize> {
        let keyed = row.key().and_then(|key| self.by_key.get(&comparable(key)));
        match keyed.map_or(&[][..], Vec::as_slice) {
            [only] if row.title.id.is_some() => Some(*only),
            keyed => {
                let name = Initials::of(row.name());
                let all = 0..self.names.len().min(MOST_ROWS);
                let mut likeliest_first = keyed.iter().copied().take(MOST_ROWS).chain(all);
                likeliest_first.find(|at| self.names[*at].is_like(&name))
            }
        }
    }
}

/// Whether a row's id is that of a finding.
pub(super) fn is_same_key(a: &str, b: &str) -> bool {
    comparable(a) == comparable(b)
}

/// What two spellings of an id have in common. A table may shorten the severity: `N-01` for `NC-1`.
fn comparable(id: &str) -> (Option<Severity>, String) {
    let has_no_code = id.matches('-').count() <= 1;
    let key = id_key(id);
    match Severity::of_id(id).or_else(|| Severity::of_id(&key)).filter(|_| has_no_code) {
        Some(severity) => (Some(severity), id_key(split_id(id).1)),
        None => (None, key),
    }
}
