//! `findings import`

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use findings_platforms::program;
use findings_report::import::{ImportSource, Ledger, import};
use findings_text::plural;
use findings_workspace::{Change, Snapshot, Step};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::answers::{self};
use crate::arguments::one_or_many;
use crate::audit::{Audit, Opening, Reach};
use crate::command::Command;
use crate::loading;
use crate::{Context, Format, NeedsConsent, NoteLevel, Outcome};
use findings_syntax::MAX_DOCUMENT;

/// Take in the client's answers, or the findings of a report, weAudit or a scanner
#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Import {
    /// A finding or a report in Markdown; a .weaudit file; SARIF; the JSON of Slither, Aderyn or a
    /// review; what `export` wrote; or Immunefi's record of a program. `-` is stdin
    #[arg(required = true, value_name = "FILE")]
    #[serde(deserialize_with = "one_or_many")]
    files: Vec<PathBuf>,
    /// Make no findings: take the client's answers from a sheet or a draft that came back, as .xlsx, CSV, .docx or Markdown
    #[arg(long, conflicts_with = "force")]
    update: bool,
    /// With --update, take only the answers to the finding with this id or title; may be repeated
    #[arg(long, requires = "update")]
    #[serde(deserialize_with = "one_or_many")]
    id: Vec<String>,
    /// Say what would be made or changed, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Import a finding again if its source has changed, and replace a program file that was edited
    #[arg(long)]
    force: bool,
}

#[derive(Default, Serialize)]
struct Imported {
    created: Vec<String>,
    /// The files of the findings that were imported before.
    known: Vec<String>,
}

struct Importer<'a> {
    ctx: &'a Context<'a>,
    snapshot: Snapshot,
    ledger: Ledger,
    dry_run: bool,
    force: bool,
    imported: Imported,
}

impl Command for Import {
    const NAME: &str = "import";
    const FORMATS: &[Format] = Format::OF_A_LINE;

    fn run(self, ctx: &Context) -> Result<Outcome> {
        let snapshot = Audit::open(ctx, &[], Opening::reaching(Reach::WholeRoot))?.snapshot;
        if self.update {
            return answers::take(ctx, snapshot, &self.files, &self.id, self.dry_run);
        }
        let mut importer = Importer {
            ctx,
            ledger: Ledger::of(&snapshot.workspace()),
            snapshot,
            dry_run: self.dry_run,
            force: self.force,
            imported: Imported::default(),
        };
        let mut failures: Vec<_> =
            self.files.iter().filter_map(|file| importer.import(file).err()).collect();

        let Imported { created, known } = &importer.imported;
        let mut outcome = Outcome::default();
        if failures.len() < self.files.len() || !created.is_empty() {
            outcome = Outcome::of_data(&importer.imported).text(created.join("\n"));
            let verb = if self.dry_run { "Would write" } else { "Wrote" };
            let before = (!known.is_empty())
                .then(|| format!(", and left alone {} imported before", known.len()));
            ctx.note(format!(
                "{verb} {}{}.",
                plural(created.len(), "file"),
                before.unwrap_or_default()
            ));
        }
        let Some(last) = failures.pop() else { return Ok(outcome) };
        failures.iter().for_each(|error| ctx.tell(NoteLevel::Error, format!("{error:#}")));
        Ok(outcome.failed(last))
    }
}

impl Importer<'_> {
    fn import(&mut self, file: &Path) -> Result<()> {
        let ctx = self.ctx;
        let text = ctx.read_input(file)?;
        let is_piped = file == Path::new("-");
        let name = if is_piped { Path::new("stdin") } else { file };
        if let Some(record) = serde_json::from_str(&text).ok().filter(program::import::is_record) {
            return self.import_program(file, &record);
        }
        let path = &ctx.named(name);
        let around = loading::find_root(ctx.machine, path.parent().unwrap_or(path), &[]);
        let read_image = &|image: &Path| ctx.machine.read(around, image, MAX_DOCUMENT);
        let source =
            ImportSource { path, text: &text, is_piped, is_forced: self.force, read_image };
        let mut found = import(&self.snapshot.workspace(), &self.ledger, &source)
            .map_err(|error| anyhow!("{} {error}", name.display()))?;
        let created: Vec<String> =
            found.change.steps.iter().flat_map(Step::paths).map(|path| ctx.display(path)).collect();
        for path in found.marks.iter().flat_map(Step::paths) {
            ctx.note(format!("The marks of what was reviewed go to {}.", ctx.display(path)));
        }
        for path in found.rest.iter().flat_map(Step::paths) {
            ctx.note(format!("The text outside its findings goes to {}.", ctx.display(path)));
        }
        found.change.steps.extend(found.images.into_iter().chain(found.marks).chain(found.rest));
        self.make(&found.change)?;
        self.imported.created.extend(created);
        self.snapshot.simulate(&found.change);
        let (ws, written) =
            (self.snapshot.workspace(), found.change.steps.iter().flat_map(Step::paths));
        written.filter_map(|it| ws.document(it)).for_each(|it| self.ledger.add(it));
        self.imported.known.extend(found.known.iter().map(|path| ctx.display(path)));
        let remedy = ctx.by_flag_or("; pass --force to import that as a new finding", "");
        for name in &found.outdated {
            ctx.warn(format!(
                "{name} is kept as it is, though its source now reads differently{remedy}"
            ));
        }
        found.notes.iter().for_each(|note| ctx.warn(note));
        Ok(())
    }

    fn import_program(&mut self, file: &Path, record: &Value) -> Result<()> {
        let (ctx, ws) = (self.ctx, self.snapshot.workspace());
        // The file was last changed when it was downloaded.
        let retrieved = ctx.machine.changed_on(&ctx.named(file)).unwrap_or(ws.today());
        let program = program::import::convert(record, retrieved)?;
        let (name, path) = (&program.name, ws.path_of(&program.name));
        let old = ws.file(name);
        if old.as_ref().is_ok_and(|old| old.text.as_str() == program.text) {
            self.imported.known.push(ctx.display(&path));
            return Ok(());
        }
        let is_free = ws.entry(name).is_none()
            || old.as_ref().is_ok_and(|old| self.force || program.may_replace(&old.text));
        ensure!(
            is_free,
            NeedsConsent {
                argument: "force",
                cause: format!("{name} has been edited since it was imported, so it is kept"),
                remedy: "move it aside, import again and carry your edits over".to_owned(),
                consent: "Replace",
            }
        );
        let old = old.as_ref().ok().map(|old| &old.text);
        self.make(&Change::default().replace(path.clone(), old, &program.text))?;
        self.imported.created.push(ctx.display(&path));
        ctx.note(&program.summary);
        program.notes.iter().for_each(|note| ctx.warn(note));
        match &ws.settings().program {
            Some(own) if own == name => {}
            None if !ctx.frontend.takes_flags() && !self.dry_run => {
                super::settings::set(ctx, &ws, "program", name)?;
                ctx.note("Findings are now triaged under it.");
            }
            _ => {
                let or = ctx.by_flag_or(
                    ", or pass it to `findings triage --program`",
                    " to triage under it",
                );
                ctx.note(format!("Add program = \"{name}\" to findings.toml{or}."));
            }
        }
        Ok(())
    }

    fn make(&self, change: &Change) -> Result<()> {
        if self.dry_run {
            Ok(())
        } else {
            self.ctx.apply_privately(&self.snapshot.workspace(), change)
        }
    }
}
