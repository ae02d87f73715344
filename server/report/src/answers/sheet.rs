//! Reads a sheet, as CSV or as a workbook. Each row under the names of the columns is a chapter.

use std::collections::BTreeMap;
use std::io::Cursor;

use calamine::{Data, Reader, Xlsx};
use findings_syntax::key;
use findings_text::{Text, WordList, paths, word_list};

use super::office::{Archive, attribute, damaged, named, parse};
use super::passage::{Chapter, Kind, Passage, Unit, column_name};
use super::stamp::{SENT_COLUMN, Sent};
use super::{AnswersError, markdown};
use crate::export::table::unguarded;
use crate::import::exported;

pub(super) const WORKBOOK: &str = "xl/workbook.xml";
/// The column that holds a finding's sections.
const TEXT: &str = "text";
/// The most rows that may stand above the names of the columns.
const MOST_ABOVE: usize = 10;
/// A cell further to the right is taken to stand in the last of these.
const MOST_COLUMNS: usize = 256;

static ID_COLUMNS: WordList = word_list!("id-columns");

/// `None` if it is no CSV, and is not `is_named` as one.
pub(super) fn of_csv(text: &str, is_named: bool) -> Result<Option<Vec<Chapter>>, AnswersError> {
    let malformed = |why: String| AnswersError::Malformed("CSV file", why);
    let preamble = if is_named || text.starts_with("sep=") { MOST_ABOVE } else { 0 };
    let Some(separator) = exported::separator(text, preamble, &|row| names_columns(row)) else {
        let why = "one of its first rows must name the columns, `id` among them";
        return if is_named { Err(malformed(why.to_owned())) } else { Ok(None) };
    };
    let (lines, mut rows) = (Text::new(text), Vec::new());
    let (mut reader, mut record) = (exported::reader(text, separator), csv::StringRecord::new());
    let mut width = None;
    while reader.read_record(&mut record).map_err(|why| malformed(why.to_string()))? {
        let [start, end] = [record.position(), Some(reader.position())]
            .map(|it| it.map_or(0, |it| it.byte() as usize));
        let written = text.get(start..end).unwrap_or_default().trim_start_matches(['\r', '\n']);
        let line = lines.line_of(end - written.len());
        if !has_whole_quotes(written.trim_end_matches(['\r', '\n']), separator.into()) {
            return Err(malformed(format!(
                "the row on line {line} has a quote that is not closed, or not doubled; mend it, or send the spreadsheet itself"
            )));
        }
        if width.is_some_and(|width| record.iter().skip(width).any(|cell| !cell.trim().is_empty()))
        {
            return Err(malformed(format!(
                "the row on line {line} has more cells than there are columns; put quotes around a cell that holds the separator"
            )));
        }
        let cells = Vec::from_iter(
            record.iter().map(|cell| Passage::new(Kind::Paragraph, cell, Some(line))),
        );
        width = width.or(header(&cells).map(|columns| columns.len()));
        // A spreadsheet's `sep=` line and the fence around a table from a chat say nothing.
        rows.extend(
            (!written.starts_with("sep=") && !written.starts_with("```"))
                .then_some((cells, Vec::new())),
        );
    }
    Ok(Some(of_rows(rows)))
}

/// The csv crate reads past a stray quote, and so would join two rows or drop a quote of the client's.
fn has_whole_quotes(row: &str, separator: char) -> bool {
    let mut rest = row;
    loop {
        if let Some(quoted) = rest.strip_prefix('"') {
            let mut inside = quoted;
            rest = loop {
                let Some((_, after)) = inside.split_once('"') else { return false };
                let Some(more) = after.strip_prefix('"') else {
                    break after.trim_start_matches(' ');
                };
                inside = more;
            };
            if !rest.is_empty() && !rest.starts_with(separator) {
                return false;
            }
        }
        let Some((_, next)) = rest.split_once(separator) else { return true };
        rest = next;
    }
}

pub(super) fn of_workbook(
    bytes: &[u8],
    archive: &mut Archive,
) -> Result<Vec<Chapter>, AnswersError> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut chapters = Vec::new();
    for name in workbook.sheet_names() {
        let links = workbook.hyperlinks_by_sheet_name(&name).unwrap_or_default();
        let mut rows = BTreeMap::<u32, Row>::new();
        // Cell by cell, since one cell far away would make a grid of billions.
        let mut cells = match workbook.worksheet_cells_reader(&name) {
            Err(calamine::XlsxError::NotAWorksheet(_)) => continue,
            cells => cells.map_err(damaged)?,
        };
        while let Some(cell) = cells.next_cell().map_err(damaged)? {
            let ((row, column), text) =
                (cell.get_position(), shown(cell.get_value().clone().into()));
            if !text.is_empty() {
                let (cells, column_at) =
                    (&mut rows.entry(row).or_default().0, (column as usize).min(MOST_COLUMNS));
                cells.resize(
                    cells.len().max(column_at + 1),
                    Passage::new(Kind::Paragraph, "", Some(row as usize + 1)),
                );
                cells[column_at].text += &text;
                cells[column_at].links.extend(
                    links
                        .iter()
                        .filter(|it| it.contains(row, column))
                        .filter_map(|it| it.target.clone()),
                );
            }
        }
        for (row, comment) in comments(archive, &name)? {
            rows.entry(row - 1).or_default().1.push(comment);
        }
        chapters.extend(of_rows(rows.into_values().collect()));
    }
    Ok(chapters)
}

fn shown(value: Data) -> String {
    match value {
        Data::DateTime(date) if date.is_datetime() => {
            let (year, month, day, ..) = date.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02}")
        }
        value => value.to_string(),
    }
}

/// The comments on the cells of the sheet of that name, each with its row, from 1.
fn comments(archive: &mut Archive, sheet: &str) -> Result<Vec<(u32, Passage)>, AnswersError> {
    let beside = |from: &str, target: &str| match target.strip_prefix('/') {
        Some(name) => name.to_owned(),
        None => paths::normalize(&std::path::Path::new(from).with_file_name(target))
            .to_string_lossy()
            .replace('\\', "/"),
    };
    let (xml, sheets) = (archive.xml(WORKBOOK)?, archive.relationships(WORKBOOK)?);
    let workbook = parse(&xml)?;
    let id = named(workbook.root(), "sheet")
        .find(|it| attribute(*it, "name") == sheet)
        .map(|it| attribute(it, "id"));
    let Some(file) = sheets
        .iter()
        .find(|[own, ..]| Some(own.as_str()) == id)
        .map(|[.., it]| beside(WORKBOOK, it))
    else {
        return Ok(Vec::new());
    };
    let mut all = Vec::new();
    for [.., target] in
        archive.relationships(&file)?.iter().filter(|[_, kind, _]| kind.ends_with("/comments"))
    {
        let xml = archive.xml(&beside(&file, target))?;
        for comment in named(parse(&xml)?.root(), "comment") {
            let row = attribute(comment, "ref")
                .trim_start_matches(char::is_alphabetic)
                .parse()
                .unwrap_or(1_u32)
                .max(1);
            let text = String::from_iter(named(comment, "t").filter_map(|it| it.text()));
            // Excel puts a notice for older programs before the words of a thread.
            let text = text
                .split_once("\nComment:")
                .filter(|_| text.starts_with('['))
                .map_or(&*text, |it| it.1);
            all.push((
                row,
                Passage::new(Kind::Comment(String::new()), text.trim(), Some(row as usize)),
            ));
        }
    }
    Ok(all)
}

/// Its cells, and the comments on them.
type Row = (Vec<Passage>, Vec<Passage>);

fn of_rows(rows: Vec<Row>) -> Vec<Chapter> {
    let (mut chapters, mut columns) = (Vec::new(), None);
    for (cells, comments) in rows {
        // Sheets that were joined have the names of the columns more than once.
        let mut own = match (header(&cells), &columns) {
            (Some(names), _) => {
                columns = Some(names);
                Chapter::default()
            }
            (None, Some(columns)) => chapter(columns, cells),
            (None, None) => Chapter { passages: vec![joined(cells)], ..Chapter::default() },
        };
        own.passages.extend(comments);
        own.passages.retain(|passage| !passage.text.trim().is_empty());
        chapters.push(own);
    }
    chapters
}

/// The names of the columns, if that is what `cells` are.
pub(super) fn header(cells: &[Passage]) -> Option<Vec<String>> {
    let names = Vec::from_iter(cells.iter().map(|cell| column_name(&cell.text)));
    let is_short = |name: &String| name.split(' ').count() <= 8;
    (names_columns(&names) && names.iter().all(is_short)).then_some(names)
}

fn names_columns(names: &[String]) -> bool {
    names.len() > 1
        && names.iter().any(|name| ID_COLUMNS.has(&column_name(name)) || name == key::TITLE)
}

/// One row, whose `cells` stand in those `columns`.
pub(super) fn chapter(columns: &[String], cells: Vec<Passage>) -> Chapter {
    let mut chapter = Chapter { columns: Some(columns.to_vec()), ..Chapter::default() };
    // A client may put a number of their own before our id.
    let of_id = ID_COLUMNS.iter().find_map(|name| columns.iter().position(|it| it == name));
    for (at, cell) in cells.into_iter().enumerate().filter(|(_, cell)| !cell.text.trim().is_empty())
    {
        let (name, text) = (
            columns.get(at).map_or("", String::as_str),
            unguarded(&cell.text).trim().replace("\r\n", "\n"),
        );
        let sent = (name == SENT_COLUMN).then(|| Sent::parse(&text)).flatten();
        match name {
            _ if Some(at) == of_id => chapter.id = text.trim_matches(['[', ']', ' ']).to_owned(),
            _ if ID_COLUMNS.has(name) => {}
            _ if sent.is_some() => chapter.sent = sent,
            TEXT => {
                chapter.passages.extend(markdown::blocks(&text).into_iter().map(
                    |block| match block {
                        Unit::Passage(passage) => Passage { line: cell.line, ..passage },
                        Unit::Row { cells, .. } => Passage { line: cell.line, ..joined(cells) },
                    },
                ))
            }
            _ => {
                if name == key::TITLE {
                    chapter.title.clone_from(&text);
                }
                chapter.passages.push(Passage { kind: Kind::Cell(name.to_owned()), text, ..cell });
            }
        }
    }
    chapter
}

/// The cells of a row as one paragraph.
pub(super) fn joined(cells: Vec<Passage>) -> Passage {
    let texts =
        Vec::from_iter(cells.iter().map(|cell| cell.text.trim()).filter(|text| !text.is_empty()));
    let links = cells.iter().flat_map(|cell| cell.links.clone()).collect();
    Passage {
        links,
        ..Passage::new(Kind::Paragraph, texts.join(" | "), cells.first().and_then(|it| it.line))
    }
}
