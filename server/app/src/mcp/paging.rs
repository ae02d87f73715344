//! Cuts a long result into pages that fit a model's context, and keeps the later ones.
//!
//! Each page has the shape of the whole, with a part of its lists and texts. Nothing is left out.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};
use serde_json::{Map, Value};

/// In bytes of JSON, which is about 7,000 tokens. Claude Code cuts a result at 25,000.
const PAGE_SIZE: usize = 24_000;
/// How many long results are kept.
const MOST_KEPT: usize = 8;

type AnswerPage = Map<String, Value>;

/// The pages of each long result under its number, the newest last.
#[derive(Default)]
pub struct Pages(Mutex<VecDeque<(usize, Vec<AnswerPage>)>>);

impl Pages {
    /// The first page of `result`.
    pub fn first(&self, result: AnswerPage) -> AnswerPage {
        let mut pages = entries_in_parts(result, PAGE_SIZE);
        if pages.len() <= 1 {
            return pages.pop().unwrap_or_default();
        }
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (id, count) = (kept.back().map_or(1, |(id, _)| id + 1), pages.len());
        for (number, page) in (1..).zip(&mut pages) {
            page.extend([("page".to_owned(), number.into()), ("pages".to_owned(), count.into())]);
            if number < count {
                page.insert("next_cursor".to_owned(), format!("{id}-{}", number + 1).into());
            }
        }
        let first = pages[0].clone();
        if kept.len() == MOST_KEPT {
            kept.pop_front();
        }
        kept.push_back((id, pages));
        first
    }

    pub fn at(&self, cursor: &str) -> Result<AnswerPage> {
        let kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let find = || {
            let (id, number) = cursor.split_once('-')?;
            let (_, pages) = kept.iter().find(|(own, _)| id.parse() == Ok(*own))?;
            pages.get(number.parse::<usize>().ok()?.checked_sub(1)?).cloned()
        };
        find().context("there is no such page any more; call the tool again without `cursor`")
    }
}

fn size(value: &Value) -> usize {
    value.to_string().len() + 1
}

/// `value` as one or more values of its own kind, each of about `room` bytes at most.
fn in_parts(value: Value, room: usize) -> Vec<Value> {
    match value {
        small if size(&small) <= room => vec![small],
        Value::Object(entries) => {
            entries_in_parts(entries, room).into_iter().map(Value::from).collect()
        }
        Value::Array(items) => {
            let parts = items.into_iter().map(|item| in_parts(item, room));
            packed(parts, room, size).into_iter().map(Value::from).collect()
        }
        Value::String(text) => {
            let width = |letter: &char| size(&letter.to_string().into()) - r#""","#.len();
            let line_in_parts = |line: &str| {
                let parts = packed(line.chars().map(|letter| vec![letter]), room, width);
                parts.into_iter().map(String::from_iter).collect()
            };
            let lines = text.split_inclusive('\n').map(line_in_parts);
            let pages = packed(lines, room, |line: &String| size(&line.as_str().into()));
            pages.into_iter().map(|lines| lines.concat().into()).collect()
        }
        other => vec![other],
    }
}

fn entries_in_parts(entries: AnswerPage, room: usize) -> Vec<AnswerPage> {
    // The first part of a long value leaves room for the short entries before it.
    let parts = entries.into_iter().map(|(key, value)| {
        let parts = in_parts(value, room - room / 8);
        parts.into_iter().map(|part| (key.clone(), part)).collect()
    });
    let pages = packed(parts, room, |(key, value): &(String, Value)| key.len() + size(value));
    pages.into_iter().map(AnswerPage::from_iter).collect()
}

/// Fills pages with the parts of each item in turn. No two parts of one item share a page.
fn packed<T>(
    items: impl Iterator<Item = Vec<T>>,
    room: usize,
    size: impl Fn(&T) -> usize,
) -> Vec<Vec<T>> {
    let (mut pages, mut used): (Vec<Vec<T>>, usize) = (Vec::new(), 0);
    for (at, part) in items.flat_map(|parts| parts.into_iter().enumerate()) {
        let needed = size(&part);
        match pages.last_mut() {
            Some(page) if at == 0 && used + needed <= room => {
                page.push(part);
                used += needed;
            }
            _ => {
                pages.push(vec![part]);
                used = needed;
            }
        }
    }
    pages
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn all_pages(result: Value) -> Vec<AnswerPage> {
        let pages = Pages::default();
        let first = pages.first(serde_json::from_value(result).unwrap());
        let next = |page: &AnswerPage| Some(pages.at(page.get("next_cursor")?.as_str()?).unwrap());
        let all: Vec<AnswerPage> = std::iter::successors(Some(first), next).collect();
        assert!(all.iter().all(|page| json!(page).to_string().len() < PAGE_SIZE + 100));
        all
    }

    #[test]
    fn a_long_list_keeps_each_row_whole_and_in_order() {
        let rows: Vec<Value> = (0..5000).map(|line| json!({ "line": line, "rule": "x" })).collect();
        let pages = all_pages(json!({ "status": 1, "data": { "rows": rows } }));
        assert!(pages.len() > 3 && pages[0]["status"] == 1);
        let paged = pages.iter().flat_map(|page| page["data"]["rows"].as_array().unwrap());
        assert!(paged.eq(&rows));
    }

    #[test]
    fn a_long_text_loses_nothing() {
        let text = "é\"\n".repeat(20_000) + &"\u{1}語".repeat(20_000);
        let pages = all_pages(json!({ "output": text }));
        assert_eq!(
            String::from_iter(pages.iter().map(|page| page["output"].as_str().unwrap())),
            text
        );
    }

    #[test]
    fn an_old_cursor_is_refused() {
        assert!(
            Pages::default().at("1-2").unwrap_err().to_string().contains("call the tool again")
        );
    }
}
