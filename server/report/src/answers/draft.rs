//! Sorts the blocks of a draft, in Markdown or in Word, under the findings that they are about.

use std::sync::LazyLock;

use findings_syntax::{Label, id_key, key};
use regex::Regex;
use rustc_hash::FxHashMap;

use super::passage::{
    Chapter, Kind, Passage, Unit, asks_for_a_response, column_name, is_fix_column,
};
use super::sheet;

/// The first chapter is the rest of the draft.
pub(super) fn chapters(blocks: Vec<Unit>) -> Vec<Chapter> {
    let mut draft = Sorter { chapters: vec![Chapter::default()], ..Sorter::default() };
    // The chapter that is open, and the level of its title.
    let mut open = None;
    // The columns of a table that lists findings.
    let mut columns = None;
    for block in blocks {
        match block {
            Unit::Row { cells, is_first } => {
                if is_first {
                    columns = sheet::header(&cells).filter(|_| open.is_none());
                }
                match columns.as_ref().filter(|_| !is_first) {
                    Some(columns) => {
                        let Chapter { id, title, passages, .. } = sheet::chapter(columns, cells);
                        let at = draft.place_of(id, title);
                        draft.chapters[at].passages.extend(passages);
                    }
                    None => draft.chapters[open.map_or(0, |(at, _)| at)]
                        .passages
                        .push(sheet::joined(cells)),
                }
            }
            Unit::Passage(mut passage) => {
                if let Kind::Heading(level) = passage.kind {
                    let is_inside = open.is_some_and(|(_, own)| level > own);
                    if let Some((id, title)) = titled(&passage.text).filter(|_| !is_inside) {
                        (passage.kind, passage.text) =
                            (Kind::Cell(key::TITLE.to_owned()), title.clone());
                        open = Some((draft.place_of(id, title), level));
                    } else if !is_inside && !asks_for_a_response(&passage.text) {
                        open = None;
                    }
                }
                let passage = if open.is_some() { labelled(passage) } else { passage };
                let own = &mut draft.chapters[open.map_or(0, |(at, _)| at)].passages;
                own.extend(
                    (!passage.text.trim().is_empty() || passage.kind == Kind::Picture)
                        .then_some(passage),
                );
            }
        }
    }
    draft.chapters
}

#[derive(Default)]
struct Sorter {
    chapters: Vec<Chapter>,
    places: FxHashMap<String, usize>,
}

impl Sorter {
    /// A finding's row in a list belongs to its chapter.
    fn place_of(&mut self, id: String, title: String) -> usize {
        let key = if id.is_empty() { title.clone() } else { id_key(&id) };
        if key.is_empty() {
            return 0;
        }
        *self.places.entry(key).or_insert_with(|| {
            self.chapters.push(Chapter { id, title, ..Chapter::default() });
            self.chapters.len() - 1
        })
    }
}

/// The id and the title in `[F-01] Title`, `F-01: Title` or `3. Title`.
fn titled(heading: &str) -> Option<(String, String)> {
    static TITLE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?s)^(?:\[([^\]]+)\]|(\d+)\.(?:\s|$)|([\w-]*[A-Za-z]-?\d+)\b[:.]?)\s*(.*)")
            .expect("a valid pattern")
    });
    let found = TITLE.captures(heading.trim())?;
    let id = (1..=3).find_map(|group| found.get(group))?;
    Some((id.as_str().to_owned(), found[4].to_owned()))
}

/// A line such as `Status: Fixed` is a cell.
fn labelled(passage: Passage) -> Passage {
    let Label { name, value } = Label::parse(&passage.text);
    let name = column_name(name);
    let cell = Passage {
        kind: Kind::Cell(name.clone()),
        text: value.to_owned(),
        marker: String::new(),
        ..passage.clone()
    };
    let is_fact =
        [key::STATUS, key::SEVERITY].contains(&&*name) || (is_fix_column(&name) && cell.fixes().1);
    let is_prose = matches!(passage.kind, Kind::Paragraph | Kind::Inserted);
    if is_fact && is_prose && !value.is_empty() { cell } else { passage }
}
