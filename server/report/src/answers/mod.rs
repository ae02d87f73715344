//! `findings import --update`: takes the client's answers into the findings that they are about.
//!
//! An answer is what differs from the draft or the sheet that we gave out, and each of those carries
//! digests of what it said. Every difference is either taken, as the client's word and as mere text, or
//! named. No word and no verdict of the auditor's is changed.

mod comparing;
mod draft;
mod markdown;
mod matching;
pub(crate) mod office;
mod passage;
mod quoting;
mod sheet;
mod stamp;
mod taking;
mod word;

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::Path;

use findings_text::encoding;
use findings_workspace::{Change, Filed, ReadError, Workspace};
use serde::Serialize;

use self::matching::Matcher;
use self::passage::Chapter;
pub(crate) use self::stamp::{SENT_COLUMN, stamp_of_row};
pub use self::stamp::{stamped_markdown, stamped_word};
use self::taking::Taking;
use crate::report::{self, Look};

/// A file that came back.
pub struct Returned<'a> {
    /// For stdin, a name in the working directory.
    pub path: &'a Path,
    pub bytes: &'a [u8],
}

#[derive(Default)]
pub struct Update<'a> {
    pub change: Change,
    /// Each finding that changes, with what changes in it.
    pub findings: Vec<(Filed<'a>, Vec<Difference>)>,
    pub not_taken: Vec<NotTaken<'a>>,
    /// What else the auditor should know. Each follows the file's name.
    pub notes: Vec<String>,
}

#[derive(Serialize)]
pub struct Difference {
    /// `client_status`, `status`, `fixed_in` or `response`.
    pub field: &'static str,
    /// The value that is replaced. Text is only ever added.
    pub old: Option<String>,
    pub new: String,
}

pub struct NotTaken<'a> {
    /// The line or the row; a Word file has none.
    pub line: Option<usize>,
    pub about: Option<Filed<'a>>,
    /// The words, whole.
    pub text: String,
    pub reason: String,
}

/// Each message follows the file's name.
#[derive(Debug, thiserror::Error)]
pub enum AnswersError {
    #[error("is not a well-formed {0}: {1}")]
    Malformed(&'static str, String),
    #[error(
        "is in a format that is not read; save a spreadsheet as .xlsx or CSV, and a document as .docx"
    )]
    OtherFormat,
    #[error("unpacks to more than the limit of {} MiB; take its pictures out, or save it as CSV or Markdown", office::MOST_UNPACKED >> 20)]
    TooLarge,
    #[error(transparent)]
    Encoding(#[from] encoding::EncodingError),
    #[error(
        "answers none of this audit's findings: {0}. They are matched by id, so assign ids before you send a draft"
    )]
    OtherAudit(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Sheet,
    Draft,
}

/// Takes the answers to the findings that are `wanted`. `ws` must hold all the findings of its root.
pub fn take<'a>(
    ws: &Workspace<'a>,
    returned: &Returned,
    wanted: &dyn Fn(Filed) -> bool,
) -> Result<Update<'a>, AnswersError> {
    let mut update = Update::default();
    let (form, chapters) = read(returned, &mut update.notes)?;
    let is_finding = |(file, _): &Filed| *file.path != *returned.path;
    let known = Matcher::of(ws.findings().filter(is_finding).collect());
    let today = OnceCell::new();
    let today = || today.get_or_init(|| as_it_would_be_sent(ws, &known, form));

    let (mut takings, mut is_unrecorded) = (BTreeMap::new(), false);
    for chapter in &chapters {
        let found = known.answered_by(chapter);
        let own_today =
            || today().get(&found.clone().ok()).filter(|_| found.is_ok() || chapter.is_rest());
        let compared = comparing::compare(chapter, &own_today);
        is_unrecorded |= compared.is_unrecorded;
        match found {
            Ok(at) => takings
                .entry(at)
                .or_insert_with(|| Taking::new(ws, known.findings[at]))
                .add(compared),
            Err(why) => update.not_taken.extend(compared.all_refused(&why)),
        }
    }
    if takings.is_empty() {
        let named = chapters.iter().filter(|it| !it.is_rest());
        let why = named.filter_map(|it| known.answered_by(it).err()).next();
        return Err(AnswersError::OtherAudit(why.unwrap_or("it names none".to_owned())));
    }
    update.notes.extend(is_unrecorded.then(|| {
        "has no record of what was sent, so it is compared with the findings as they are now, and only what plainly is an answer is taken".to_owned()
    }));
    let mut edits = BTreeMap::new();
    for taking in takings.into_values().filter(|taking| wanted(taking.filed)) {
        let filed @ (file, _) = taking.filed;
        let (own_edits, differences, not_taken) = taking.finish();
        update.not_taken.extend(not_taken);
        if !differences.is_empty() {
            edits.entry(&file.path).or_insert((file, Vec::new())).1.extend(own_edits);
            update.findings.push((filed, differences));
        }
    }
    for (file, edits) in edits.into_values() {
        update.change = update.change.edit(&file.path, file.text(), edits);
    }
    update.not_taken.sort_by_key(|it| it.line);
    Ok(update)
}

fn read(
    returned: &Returned,
    notes: &mut Vec<String>,
) -> Result<(Form, Vec<Chapter>), AnswersError> {
    let extension = returned.path.extension().unwrap_or_default().to_ascii_lowercase();
    if returned.bytes.starts_with(b"PK\x03\x04") {
        let mut archive = office::Archive::open(returned.bytes)?;
        return match (archive.has(word::DOCUMENT), archive.has(sheet::WORKBOOK)) {
            (true, _) => Ok((Form::Draft, word::chapters(&mut archive)?)),
            (_, true) => Ok((Form::Sheet, sheet::of_workbook(returned.bytes, &mut archive)?)),
            _ => Err(AnswersError::OtherFormat),
        };
    }
    if ["xls", "xlsx", "ods", "doc", "docx", "odt", "rtf", "pdf", "html"]
        .iter()
        .any(|it| extension == *it)
    {
        return Err(AnswersError::OtherFormat);
    }
    let text = encoding::decode(returned.bytes)?;
    notes.extend(text.caveat().map(|caveat| caveat.to_string()));
    match sheet::of_csv(&text, extension == "csv" || extension == "tsv")? {
        Some(chapters) => Ok((Form::Sheet, chapters)),
        None => Ok((Form::Draft, markdown::chapters(&text)?)),
    }
}

/// The chapters that we would give out today, by their findings' places; the rest of a draft is under `None`.
fn as_it_would_be_sent(
    ws: &Workspace,
    known: &Matcher,
    form: Form,
) -> BTreeMap<Option<usize>, Chapter> {
    let chapters = match form {
        Form::Sheet => crate::export::export(ws, &known.findings, "csv", None, false)
            .ok()
            .and_then(|sheet| sheet::of_csv(&sheet.text, true).ok()?),
        Form::Draft => {
            report::build(ws, &known.findings, 0, &|_| Err(ReadError::NotFound)).ok().and_then(
                |(report, _)| markdown::chapters(&report.markdown(&Look::default()).ok()?).ok(),
            )
        }
    };
    let placed = |chapter: Chapter| match known.answered_by(&chapter) {
        Ok(at) => Some((Some(at), chapter)),
        Err(_) => chapter.is_rest().then_some((None, chapter)),
    };
    chapters.into_iter().flatten().filter_map(placed).collect()
}
