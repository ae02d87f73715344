//! A triage's ledger on disk. It is replaced whole, so that a crash cannot tear it.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow, ensure};
use findings_text::page::line_break;
use findings_text::{Page, Text, inline, plural};
use findings_triage::ledger::{FILE_NAME, Inputs, Ledger, LedgerRead, Phase};
use findings_workspace::Change;
use serde::Serialize;
use serde_json::json;

use super::revision::Revised;
use crate::{Context, Outcome};

/// Where a ledger is kept, and the session in it if one has begun.
pub(super) struct LedgerFile {
    path: PathBuf,
    /// What the file held when it was read.
    saved: Option<Text>,
    earlier: Option<Ledger>,
}

pub(super) struct Running {
    path: PathBuf,
    ledger: Ledger,
}

#[derive(Serialize)]
pub(super) struct Saved {
    path: String,
    events: usize,
    next_phase: Option<Phase>,
}

pub(super) fn verify(ctx: &Context, folder: &Path) -> Result<Outcome> {
    let path = folder.join(FILE_NAME);
    let shown = ctx.display(&path);
    let text = ctx
        .read_text_if_any(&path)?
        .with_context(|| format!("{shown} does not exist; name the folder of a ledger"))?;
    let mut page = Page::new("Ledger");
    Ok(match Ledger::read(&text) {
        Ok(ledger) => {
            let saved = Running { path, ledger }.saved(ctx);
            page.paragraph(inline!["The ledger is sound.", line_break(), saved.to_string()]);
            Outcome::of_data(&json!({ "status": "pass", "ledger": saved })).page(page)
        }
        Err(fault) => {
            page.paragraph(format!("{shown}: {fault}"));
            let data = json!({ "status": "fail", "line": fault.line, "cause": fault.cause });
            Outcome::of_data(&data).page(page).with_errors_if(true)
        }
    })
}

impl LedgerFile {
    /// Refuses a ledger that is faulty, or to which this run could add nothing.
    pub fn open(ctx: &Context, folder: &Path, revises: bool) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        let shown = ctx.display(&path);
        let saved = ctx.read_text_if_any(&path)?;
        let earlier = saved.as_ref().map(|text| Ledger::read(text)).transpose();
        let earlier = earlier.map_err(|fault| anyhow!("{shown}: {fault}; it is left as it is, so restore it or begin again in another folder"))?;
        let is_closed = earlier
            .as_ref()
            .is_some_and(|ledger| ledger.pending().is_none() && !(revises && ledger.is_complete()));
        ensure!(
            !is_closed,
            "the session in {shown} has reached its verdict and is closed; begin a new one in another folder"
        );
        Ok(Self { path, saved, earlier })
    }

    pub fn inputs(&self) -> Option<&Inputs> {
        self.earlier.as_ref().map(|ledger| &ledger.inputs)
    }

    pub fn advance(
        self,
        ctx: &Context,
        root: &Path,
        inputs: Inputs,
        reading: &LedgerRead,
    ) -> Result<Running> {
        if let Some(saved) = self.inputs() {
            let remedy = "give this one a ledger of its own";
            ensure!(
                saved.program_url == inputs.program_url,
                "the ledger is for the program at {}; {remedy}",
                saved.program_url
            );
            // A report that is gone from its place has been moved, and may be named anew.
            let is_same = saved.report_path == inputs.report_path
                || !ctx.machine.exists(Path::new(&saved.report_path));
            ensure!(
                is_same && saved.finding == inputs.finding,
                "the ledger is for a finding in {}; {remedy}",
                saved.report_path
            );
        }
        let mut ledger = self.earlier.unwrap_or_else(|| Ledger::begin(inputs, reading));
        ledger.advance(reading);
        let change = ignoring_in_git(ctx, &self.path)?.replace(
            self.path.clone(),
            self.saved.as_ref(),
            ledger.text(),
        );
        ctx.save(root, &change)?;
        Ok(Running { path: self.path, ledger })
    }
}

impl Running {
    pub fn record_revision(
        &mut self,
        ctx: &Context,
        root: &Path,
        reading: &LedgerRead,
        revised: &Revised,
    ) -> Result<()> {
        let saved = Text::new(self.ledger.text());
        self.ledger.record_revision(
            reading,
            &revised.revision,
            &revised.absolute.display().to_string(),
        );
        ctx.save(
            root,
            &Change::default().replace(self.path.clone(), Some(&saved), self.ledger.text()),
        )
    }

    pub fn saved(&self, ctx: &Context) -> Saved {
        Saved {
            path: ctx.display(&self.path),
            events: self.ledger.event_count(),
            next_phase: self.ledger.pending(),
        }
    }
}

/// The folder may hold the user's other files, so only the ledger is ignored.
fn ignoring_in_git(ctx: &Context, ledger: &Path) -> Result<Change> {
    let (path, entry) = (ledger.with_file_name(".gitignore"), format!("/{FILE_NAME}"));
    let old = ctx.read_text_if_any(&path)?;
    let new = match old.as_deref() {
        Some(text) if text.lines().any(|line| line == entry) => text.to_owned(),
        Some(text) if text.ends_with('\n') => format!("{text}{entry}\n"),
        Some(text) => format!("{text}\n{entry}\n"),
        None => format!("/.gitignore\n{entry}\n"),
    };
    Ok(Change::default().replace(path, old.as_ref(), &new))
}

impl fmt::Display for Saved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} holds {}. ", self.path, plural(self.events, "event"))?;
        match self.next_phase {
            Some(phase) => {
                write!(f, "The session waits at {phase}; pass the same --ledger to resume it.")
            }
            None => f.write_str("The session is closed."),
        }
    }
}
