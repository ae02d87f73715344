//! A table that fits the page. Word does not choose the widths of columns as a browser does, so they are
//! worked out here: first room for each column's longest word, and the rest for those with most to say.

use docx_rs::{
    AlignmentType, BuildXML, HeightRule, Paragraph, Run, Shading, Table, TableCell,
    TableLayoutType, TableRow, WidthType,
};
use pulldown_cmark::{Alignment, Event};

use super::body::children;
use super::inline::{self, Inlines};
use super::{colour, severity_named};

/// In twentieths of a point: a wide character of a cell, and the cell's margins.
const CHARACTER: usize = 104;
const MARGINS: usize = 220;
/// Capitals and digits are wider still, above all in bold.
const SPARE: usize = 2;
/// A longer word, such as a path or a digest, may be broken.
const LONGEST_WORD: usize = 26;
/// A row with more characters may go on over the end of a page.
const LONGEST_WHOLE_ROW: usize = 600;

pub(super) fn of(
    inlines: &mut Inlines,
    alignments: &[Alignment],
    events: &[Event],
    left: i32,
) -> Table {
    let rows = Vec::from_iter(children(events).map(|row| Vec::from_iter(children(row))));
    let words = Vec::from_iter(
        rows.iter().map(|row| Vec::from_iter(row.iter().map(|it| inline::words(it)))),
    );
    let room = inlines.width.saturating_sub(left as usize);
    let widths = widths(&words, alignments.len(), room);
    let mut row = |(at, cells): (usize, &Vec<&[Event]>)| {
        let cell = |(column, events): (usize, &&[Event])| {
            let severity = severity_named(&words[at][column]).filter(|_| at > 0);
            let style = |run: Run| match severity {
                _ if inline::is_stand_in(&run) => run,
                Some(_) => run.bold().color("FFFFFF"),
                None if at == 0 => run.bold(),
                None => run,
            };
            let paragraph = match alignments[column] {
                Alignment::Right => Paragraph::new().align(AlignmentType::Right),
                Alignment::Center => Paragraph::new().align(AlignmentType::Center),
                _ => Paragraph::new(),
            };
            let paragraph = if at == 0 { paragraph.keep_next(true) } else { paragraph };
            let cell = TableCell::new().width(widths[column], WidthType::Dxa);
            let cell =
                cell.add_paragraph(inlines.add_with(paragraph.style("TableText"), events, &style));
            match severity {
                Some(_) => cell.shading(Shading::new().fill(colour(severity))),
                None if at == 0 => cell.shading(Shading::new().fill("EDF0F5")),
                None => cell,
            }
        };
        let row = TableRow::new(cells.iter().take(widths.len()).enumerate().map(cell).collect());
        match words[at].iter().map(String::len).sum() {
            _ if at == 0 => as_header(row),
            ..=LONGEST_WHOLE_ROW => row.cant_split(),
            _ => row,
        }
    };
    let mut table = Table::without_borders(rows.iter().enumerate().map(&mut row).collect());
    table.property = docx_rs::TableProperty::without_borders();
    table
        .style("Table")
        .layout(TableLayoutType::Fixed)
        .width(room, WidthType::Dxa)
        .indent(left)
        .set_grid(widths)
}

/// docx-rs cannot say that a row is repeated on each page, so such a row has a height that no other has.
fn as_header(row: TableRow) -> TableRow {
    row.row_height(1.0).height_rule(HeightRule::AtLeast)
}

pub(super) fn with_header_rows(xml: &str) -> String {
    let stand_in = String::from_utf8(as_header(TableRow::new(Vec::new())).property.build())
        .unwrap_or_default();
    xml.replace(&stand_in, "<w:trPr><w:cantSplit /><w:tblHeader /></w:trPr>")
}

fn widths(rows: &[Vec<String>], columns: usize, room: usize) -> Vec<usize> {
    let of_column = |column: usize| {
        let cells = rows.iter().filter_map(move |row| row.get(column));
        let word = cells.clone().flat_map(|it| it.split(' ')).map(|it| it.chars().count()).max();
        let whole = cells.map(|it| it.chars().count()).max();
        let width =
            |characters: Option<usize>| CHARACTER * (characters.unwrap_or(0) + SPARE) + MARGINS;
        (width(word.min(Some(LONGEST_WORD))), width(whole))
    };
    let (least, most): (Vec<usize>, Vec<usize>) = (0..columns).map(of_column).unzip();
    let [needed, wanted] = [&least, &most].map(|it| it.iter().sum::<usize>());
    let each = least.iter().zip(&most).map(|(&least, &most)| match room.checked_sub(needed) {
        _ if wanted <= room => most * room / wanted,
        Some(spare) => least + spare * (most - least) / (wanted - needed),
        None => least * room / needed,
    });
    each.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_text_takes_no_room_from_an_id_or_a_number() {
        let rows = [vec!["F-02".to_owned(), "word ".repeat(200), "1,000,000,000".to_owned()]];
        let widths = widths(&rows, 3, 9000);
        assert!(widths[0] >= 4 * CHARACTER + MARGINS && widths[2] >= 13 * CHARACTER + MARGINS);
        assert!((8990..=9000).contains(&widths.iter().sum::<usize>()), "{widths:?}");
    }
}
