//! `findings scope`

mod page;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use findings_text::{Lines, listed, plural};
use findings_workspace::{ReadLines, Size, SourceFile, Workspace, history, marks};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::arguments::one_or_many;
use crate::audit::{Audit, Opening, Reach};
use crate::command::Command;
use crate::position::Position;
use crate::{Context, Outcome, Question};

/// List the files under audit with their sizes, and mark what you have reviewed
#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Scope {
    /// Instead, mark a file, some of its lines or a folder's files in scope as reviewed
    #[arg(long, value_name = "PATH[:LINES]", num_args = 1.., group = "marks")]
    #[serde(deserialize_with = "one_or_many")]
    reviewed: Vec<PathBuf>,
    /// Instead, take your marks back
    #[arg(long, value_name = "PATH[:LINES]", num_args = 1.., group = "marks")]
    #[serde(deserialize_with = "one_or_many")]
    unreviewed: Vec<PathBuf>,
    /// Count only this auditor's marks, or say whose a new mark is [default: git's user.name, else your login]
    #[arg(long, value_name = "NAME")]
    auditor: Option<String>,
    /// Measure this commit [default: the pin, else the working copy], or mark its lines [default: the working copy's]
    #[arg(long, value_name = "REV")]
    at: Option<String>,
    /// Mark all of each file, whatever lines are given
    #[arg(skip)]
    whole: bool,
}

struct Row {
    file: Arc<SourceFile>,
    size: Size,
    progress: ReadLines,
}

impl Command for Scope {
    const NAME: &str = "scope";

    fn run(self, ctx: &Context) -> Result<Outcome> {
        let given = [&self.reviewed, &self.unreviewed].into_iter().flatten();
        // A path may name a file that only another commit has.
        let position = |given: &PathBuf| match Position::of_code(ctx, given) {
            Err(_) if given.components().count() > 1 => Ok(Position::of(ctx, given)),
            position => position,
        };
        let given = given.map(position).collect::<Result<Vec<_>>>()?;
        let opening = Opening::reaching(Reach::Nothing);
        if let Some(first) = given.first() {
            let audit = match ctx.machine.is_folder(&first.path) {
                true => Audit::open(ctx, std::slice::from_ref(&first.path), opening)?,
                false => Audit::open_around(ctx, first, opening)?,
            };
            return self.mark(ctx, &audit.workspace(), &given);
        }
        let audit = Audit::open(ctx, &[], opening)?;
        let now = audit.workspace();
        let revision = self.at.as_ref().or(now.settings().commit.as_ref());
        let checkout = revision.map(|it| history::checkout(&now, it)).transpose()?;
        let then = checkout.as_ref().map(|it| it.snapshot.workspace());
        let ws = then.as_ref().unwrap_or(&now);
        // A checkout is kept while the code stays, and the marks may have changed since.
        let mut marks = marks::marks_for(&now, ws);
        if let Some(auditor) = &self.auditor {
            let known = listed(marks.auditors());
            marks.keep_only(auditor);
            if marks.auditors().is_empty() {
                let others =
                    if known.is_empty() { known } else { format!("; there are marks of {known}") };
                ctx.warn(format!("{auditor} has marked nothing as reviewed{others}"));
            }
        }
        marks.problems.iter().for_each(|it| ctx.warn(it));
        let row = |_: &Workspace, file: &Arc<SourceFile>| Row {
            file: file.clone(),
            size: Size::of(file),
            progress: marks.progress(file),
        };
        let scope = ws.scope_files();
        let rows = ws.par_map(&scope.files, row);
        let caveats = checkout.iter().flat_map(|it| it.caveats(&scope)).chain(scope.caveats());
        caveats.for_each(|it| ctx.warn(it));

        let data = Vec::from_iter(rows.iter().map(|Row { file, size, progress }| {
            let by = progress.by_auditor.iter().map(|(name, read)| (name, progress.share_of(read)));
            let alone = progress.read_alone().into_iter().map(|(name, runs)| (name, listed(runs)));
            json!({ "file": file.name, "language": file.fence_tag(), "sloc": size.sloc, "nsloc": size.nsloc, "reviewed": progress.share(), "reviewed_by": BTreeMap::from_iter(by), "read_by_one": BTreeMap::from_iter(alone) })
        }));
        let commit = revision.map(|it| history::find_commit(&now, it)).transpose()?;
        let (mut page, account) =
            (page::of(&now, &rows, commit.as_deref(), &marks), scope.account());
        if !ctx.is_for_reading() && !account.is_empty() {
            ctx.note(format!("Left out: {}.", account.join("; ")));
        }
        page.titled_list("Left out", account);
        Ok(Outcome::of_data(&data).page(page))
    }
}

impl Scope {
    /// The file at the commit that was named; or, with none, one that was audited and has been deleted.
    fn other_version(
        &self,
        ws: &Workspace,
        position: &Position,
    ) -> Result<Option<Arc<SourceFile>>> {
        let (name, at) = (ws.name_of(&position.path), self.at.as_deref());
        at.map(|revision| history::find_commit(ws, revision)).transpose()?;
        let was_audited = || {
            history::version_of(ws, &name, ws.settings().commit.as_deref().or(Some("HEAD")))
                .is_some()
        };
        let is_there = history::version_of(ws, &name, at).is_some();
        ensure!(
            at.is_none() || is_there || was_audited(),
            "{} has no file {name}",
            at.unwrap_or_default()
        );
        let is_other = if is_there { at.is_some() } else { was_audited() };
        Ok(is_other.then(|| history::version_to_mark(ws, &name, at)))
    }

    fn mark(&self, ctx: &Context, ws: &Workspace, given: &[Position]) -> Result<Outcome> {
        let mut places: Vec<(Arc<SourceFile>, Option<Lines>)> = Vec::new();
        for position in given {
            if ctx.machine.is_folder(&position.path) {
                let before = places.len();
                let inside = ws
                    .scope_files()
                    .files
                    .into_iter()
                    .filter(|it| it.path.starts_with(&position.path));
                places.extend(inside.map(|file| {
                    (history::version_to_mark(ws, &file.name, self.at.as_deref()), None)
                }));
                ensure!(
                    places.len() > before,
                    "no file in {} is in scope; name a file",
                    ctx.display(&position.path)
                );
            } else if let Some(file) = self.other_version(ws, position)? {
                places.push((file, position.lines()));
            } else {
                places.push((position.code(ws)?.0, position.lines().filter(|_| !self.whole)));
            }
        }
        let auditor = self.auditor.clone().or_else(|| ctx.machine.user_name(ws.root()));
        let auditor = ctx.ask(
            "auditor",
            auditor,
            Question::text("Whose marks are these? Git has no user.name"),
        )?;
        let is_read = self.unreviewed.is_empty();
        let change = marks::marking(ws, &auditor, &places, is_read).map_err(|why| anyhow!(why))?;
        ctx.save(ws.root(), &change)?;
        let what = match places.as_slice() {
            [(file, Some(lines))] => format!("{}:{lines}", file.name),
            [(file, None)] => file.name.clone(),
            several => plural(several.len(), "place"),
        };
        let said =
            format!("Marked {what} as {}reviewed by {auditor}.", if is_read { "" } else { "not " });
        let files = Vec::from_iter(places.iter().map(|it| &it.0.name));
        Ok(Outcome::of_data(&json!({ "auditor": auditor, "files": files, "reviewed": is_read }))
            .text(&said)
            .message(said))
    }
}
