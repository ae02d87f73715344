//! The record of what was sent, which travels in the draft or the sheet itself. So whoever gets the file
//! back can tell the client's words from ours, however the findings have changed since.
//!
//! It holds only digests of what the client can read anyway.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use findings_syntax::{Finding, Status, id_key, key};
use findings_text::{SENT_MARK, shortened};
use findings_workspace::Filed;
use rustc_hash::FxHashSet;

use super::matching::Matcher;
use super::passage::{Chapter, Kind, Passage};
use super::{AnswersError, markdown, office, sheet, word};

/// The last column of a sheet.
pub(crate) const SENT_COLUMN: &str = "sent";

/// What we said of one finding.
#[derive(Default)]
pub(super) struct Sent {
    /// How many answers to it had been taken by then, which tells an older file from a newer one.
    pub round: usize,
    pub cells: Vec<u32>,
    /// In order.
    pub texts: Vec<u32>,
}

impl Sent {
    pub fn of(passages: &[Passage], round: usize) -> Self {
        let (cells, texts): (Vec<_>, Vec<_>) =
            passages.iter().partition(|it| it.column().is_some());
        let [cells, texts] =
            [cells, texts].map(|all| all.into_iter().map(Passage::digest).collect());
        Self { round, cells, texts }
    }

    /// `r2:CELLS:TEXTS`, with six hexadecimal digits for each.
    pub fn parse(written: &str) -> Option<Self> {
        let digests = |all: &str| {
            let each = all
                .as_bytes()
                .chunks(6)
                .map(|it| u32::from_str_radix(str::from_utf8(it).ok()?, 16).ok());
            each.collect::<Option<Vec<_>>>().filter(|_| all.len().is_multiple_of(6))
        };
        let [round, cells, texts] =
            Vec::from_iter(written.trim().strip_prefix('r')?.split(':'))[..]
        else {
            return None;
        };
        Some(Self { round: round.parse().ok()?, cells: digests(cells)?, texts: digests(texts)? })
    }
}

impl fmt::Display for Sent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "r{}", self.round)?;
        [&self.cells, &self.texts].into_iter().try_for_each(|all| {
            f.write_char(':')?;
            all.iter().try_for_each(|digest| write!(f, "{digest:06x}"))
        })
    }
}

pub(super) fn answers_taken(finding: &Finding) -> Vec<&str> {
    finding.field_text(key::ANSWERS_TAKEN).unwrap_or_default().split_whitespace().collect()
}

/// The last cell of the row for `finding`, whose other `cells` stand in those `columns`.
pub(crate) fn stamp_of_row(finding: &Finding, columns: &[&str], cells: &[String]) -> String {
    let columns = Vec::from_iter(columns.iter().map(|&name| name.to_owned()));
    let cells = cells.iter().map(|text| Passage::new(Kind::Paragraph, text, None)).collect();
    Sent::of(&sheet::chapter(&columns, cells).passages, answers_taken(finding).len()).to_string()
}

/// `draft`, the report of `findings` in Markdown, with its record in a comment at the end.
pub fn stamped_markdown(findings: &[Filed], draft: &str) -> String {
    let stamp = markdown::chapters(draft).map(|chapters| of_draft(findings, &chapters));
    stamp.map_or(draft.to_owned(), |stamp| format!("{draft}\n{SENT_MARK} {stamp} -->\n"))
}

/// The same for a Word file, which keeps it among its properties.
pub fn stamped_word(findings: &[Filed], draft: Vec<u8>) -> Vec<u8> {
    let stamped = || {
        let mut archive = office::Archive::open(&draft).ok()?;
        let stamp = of_draft(findings, &word::chapters(&mut archive).ok()?);
        word::with_stamp(&mut archive, &stamp)
    };
    stamped().unwrap_or(draft)
}

/// `KEY=SENT` for each chapter, with spaces between them.
fn of_draft(findings: &[Filed], chapters: &[Chapter]) -> String {
    let known = Matcher::of(findings.to_vec());
    let entry = |chapter: &Chapter| {
        let round = known.answered_by(chapter).map_or(0, |at| answers_taken(findings[at].1).len());
        format!("{}={}", key_of(chapter), Sent::of(&chapter.passages, round))
    };
    Vec::from_iter(chapters.iter().map(entry)).join(" ")
}

/// Gives each of the `chapters` of a draft its part of `stamp`. One that the stamp lacks is the client's own.
pub(super) fn hand_out(stamp: &str, chapters: &mut [Chapter]) -> Result<(), AnswersError> {
    let entries = stamp.split_whitespace().filter_map(|entry| entry.split_once('='));
    let mut all =
        BTreeMap::from_iter(entries.filter_map(|(key, sent)| Some((key, Sent::parse(sent)?))));
    for chapter in &mut *chapters {
        chapter.sent = all.remove(key_of(chapter).as_str());
    }
    // Only its row in the list of findings is left of such a chapter, or nothing.
    let is_lost = |it: &&Chapter| it.passages.iter().all(|own| own.column().is_some());
    let lost = chapters.iter().filter(is_lost).flat_map(|it| &it.sent).chain(all.values());
    let lost = FxHashSet::from_iter(lost.flat_map(|it| &it.texts));
    for chapter in chapters.iter().filter(|it| !it.is_rest() && !lost.is_empty()) {
        let Some(own) = &chapter.sent else { continue };
        // A client may well repeat a heading or a status.
        let is_stray = |it: &&Passage| {
            let is_common =
                matches!(it.kind, Kind::Heading(_)) || Status::claimed(&it.text).is_some();
            !is_common && lost.contains(&it.digest()) && !own.texts.contains(&it.digest())
        };
        if let Some(stray) = chapter.passages.iter().find(is_stray) {
            let (id, words) = (&chapter.id, shortened(&stray.text, 60));
            return Err(AnswersError::Malformed(
                "draft",
                format!(
                    "\"{words}\" is of another finding but stands under {id}; put the title above it back"
                ),
            ));
        }
    }
    Ok(())
}

fn key_of(chapter: &Chapter) -> String {
    format!("{:06x}", Passage::digest_of(id_key(&chapter.id)))
}
