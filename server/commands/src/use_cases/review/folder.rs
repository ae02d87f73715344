//! A review's folder on disk. Several reviewers may work in it at once, and any may be killed.
//!
//! So each command holds a lock that the system frees when it dies, replaces each file whole, and
//! writes in the order of trust: the document, then `RESULT`, then `STATE.md`. It works on the saved
//! files even in an editor, because the other reviewers do.

use std::any::Any;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use findings_poc::Framework;
use findings_review::{
    DocumentKind, INDEX_FILE, IndexEntry, Item, Judgement, RESULT_FILE, Review, ReviewEntry,
    STATE_FILE,
};
use findings_text::{Text, paths};
use findings_workspace::{Change, FileKind, Snapshot, Workspace, history};

use crate::audit::{Audit, Opening, Reach, folder_of};
use crate::loading::{find_root, is_marked, repository_of};
use crate::{Context, Question};

/// A review as it is on disk, locked until this is dropped.
pub(super) struct OpenReview {
    snapshot: Snapshot,
    pub review: Review,
    _lock: Box<dyn Any>,
}

impl OpenReview {
    /// The review that `given` is or lies in; else the only one, or the one that the user picks.
    pub fn find(ctx: &Context, given: Option<&Path>) -> Result<Self> {
        let path = match given {
            Some(given) => ctx.named(given),
            None => ctx.named(Path::new(&choose(ctx)?)),
        };
        let around = path.ancestors().find(|it| ctx.machine.exists(&it.join(STATE_FILE)));
        let folder = around.filter(|it| *it == path || ctx.machine.is_file(&path)).with_context(|| {
            format!("{} has no {STATE_FILE}; name a review's folder, or start one with `findings review init`", path.display())
        })?;
        let open = Self::open(ctx, folder)?;
        ensure_saved(ctx, &folder.join(STATE_FILE))?;
        Ok(open)
    }

    fn open(ctx: &Context, folder: &Path) -> Result<Self> {
        let (root, shown) =
            (ctx.root.as_deref().unwrap_or_else(|| project_root(ctx, folder)), folder.display());
        let name = paths::name_under(root, folder)
            .with_context(|| format!("{shown} lies outside the root; leave out --root"))?;
        let _lock = ctx.machine.lock(root, folder)?;
        let opening =
            Opening { root: Some(root), from_disk: true, ..Opening::reaching(Reach::Nothing) };
        let snapshot = Audit::open(ctx, &[], opening)?.snapshot;
        let review = Review::load(&snapshot.workspace(), &name)
            .map_err(|error| anyhow!("{shown}/{STATE_FILE} {error}"))?;
        ensure!(
            review.state.rows().next().is_some(),
            "{shown}/{STATE_FILE} lists no finding; restore it, or remove it and run `findings review init` again, which keeps the results"
        );
        Ok(Self { snapshot, review, _lock })
    }

    pub fn workspace(&self) -> Workspace<'_> {
        self.snapshot.workspace()
    }

    /// The path of `file` in the review's folder.
    pub fn path(&self, file: &str) -> PathBuf {
        self.workspace().path_of(&paths::join(&self.review.folder, file))
    }

    /// Brings `STATE.md` up to date, and says whether that changed it.
    pub fn save(&self, ctx: &Context) -> Result<bool> {
        let edits = self.review.state_edits();
        if edits.is_empty() {
            return Ok(false);
        }
        let mut change = Change::default();
        // A row that leaves the table takes its title and its validity with it.
        let index = index_text(self.review.items.iter().map(|item| &item.listed))?;
        if !self.review.state.remaining.is_empty() {
            change = replace(change, &self.workspace(), self.path(INDEX_FILE), &index);
        }
        ctx.save(
            self.snapshot.root(),
            &change.edit(&self.path(STATE_FILE), &self.review.state.sheet.text, edits),
        )?;
        Ok(true)
    }

    /// Hands out findings until `slots` are in progress.
    pub fn hand_out(&mut self, ctx: &Context, slots: usize) -> Result<Vec<Item>> {
        self.review.find_duplicates(&self.snapshot.workspace());
        let chosen = self.review.hand_out(slots);
        self.save(ctx)?;
        Ok(chosen.into_iter().map(|at| self.review.items[at].clone()).collect())
    }

    /// Records the finding `id`, and returns it as it now stands.
    pub fn record(
        &mut self,
        ctx: &Context,
        id: &str,
        judgement: &Judgement,
        may_replace: bool,
    ) -> Result<Item> {
        let at = self.review.position(id).map_err(|why| anyhow!(why))?;
        let (ws, item) = (self.snapshot.workspace(), &self.review.items[at]);
        let recorded = self.review.record(&ws, item, judgement).map_err(|why| anyhow!(why))?;
        let (id, kind) = (item.listed.id.clone(), recorded.entry.status.kind());
        if let Some(old) =
            item.entry().filter(|old| !may_replace && !is_same_result(old, &recorded.entry))
        {
            bail!(
                "{id} is recorded already, as {}; pass --replace to change that",
                old.status.name()
            );
        }

        let path_of = |file: &str| ws.path_of(&self.review.name_in(&id, file));
        let (document, new) = (path_of(kind.layout().file_name), &recorded.document);
        ensure_saved(ctx, &document)?;
        let mut change = replace(Change::default(), &ws, document, new);
        change = replace(change, &ws, path_of(RESULT_FILE), &format!("{}\n", recorded.entry));
        // A folder holds one document, but what a reviewer wrote is never deleted.
        for other in item.documents.iter().filter(|other| other.kind != kind) {
            let path = path_of(other.kind.layout().file_name);
            change = change.rename(&path, free_name_for_old(ctx, &path)?);
        }
        ctx.save(ws.root(), &change)?;

        let names =
            DocumentKind::ALL.map(|kind| kind.layout().file_name).into_iter().chain([RESULT_FILE]);
        for path in names.map(path_of).collect::<Vec<_>>() {
            self.snapshot.touch(&path);
        }
        self.review = Review::load(&self.workspace(), &self.review.folder)
            .map_err(|error| anyhow!("{STATE_FILE} {error}"))?;
        self.save(ctx)
            .with_context(|| format!("{id} is recorded, but {STATE_FILE} does not say so yet"))?;
        self.review
            .item(&id)
            .cloned()
            .with_context(|| format!("{id} has left {STATE_FILE}; add its row again"))
    }

    /// Says so if the code that is checked out is no longer the audited code.
    pub fn other_checkout(&self) -> Option<String> {
        let ws = self.workspace();
        let repository = history::repository_of(&ws, &self.review.folder);
        let audited =
            history::tree(&ws, repository, self.review.state.sheet.value("Commit")).ok()?;
        super::init::other_checkout(&ws, repository, &audited)
    }
}

/// The root of `path` where neither git nor a marker may give one: the Foundry, Hardhat or Ape
/// project that it lies in, or else its review.
pub(in crate::use_cases) fn project_root<'a>(ctx: &Context, path: &'a Path) -> &'a Path {
    let folder = folder_of(ctx, path);
    let of_review =
        || folder.ancestors().find(|ancestor| ctx.machine.is_file(&ancestor.join(STATE_FILE)));
    anchored_root(ctx, folder)
        .or_else(of_review)
        .unwrap_or_else(|| find_root(ctx.machine, folder, &[]))
}

/// The root of `folder`, if something on disk says where that is.
pub(super) fn anchored_root<'a>(ctx: &Context, folder: &'a Path) -> Option<&'a Path> {
    let root = find_root(ctx.machine, folder, &[]);
    if root != folder || is_marked(ctx.machine, root) || repository_of(ctx.machine, root).is_some()
    {
        return Some(root);
    }
    let config_files = || Framework::ALL.iter().flat_map(|framework| framework.config_files());
    folder.ancestors().find(|it| config_files().any(|file| ctx.machine.is_file(&it.join(file))))
}

/// Adds to `change` that the file at `path`, as `ws` has it or lacks it, gets the text `new`.
pub(super) fn replace(change: Change, ws: &Workspace, path: PathBuf, new: &str) -> Change {
    let old = ws.file_by_path(&path).ok();
    change.replace(path, old.as_ref().map(|file| &file.text), new)
}

pub(super) fn index_text<'a>(findings: impl Iterator<Item = &'a IndexEntry>) -> Result<String> {
    Ok(serde_json::to_string_pretty(&findings.collect::<Vec<_>>())? + "\n")
}

/// Fails if the file is open in an editor with other text than the disk has.
pub(super) fn ensure_saved(ctx: &Context, path: &Path) -> Result<()> {
    let is_on_disk =
        |open: Text| ctx.read_text(path).is_ok_and(|saved| saved.lines().eq(open.lines()));
    let name = path.file_name().unwrap_or_default().display();
    ensure!(
        ctx.frontend.open_text(path).is_none_or(is_on_disk),
        "{name} differs from the file on disk; save or reload it first"
    );
    Ok(())
}

/// The folder of the review that the user means.
fn choose(ctx: &Context) -> Result<String> {
    let audit = Audit::open(
        ctx,
        &[],
        Opening { root: Some(project_root(ctx, &ctx.cwd)), ..Opening::default() },
    )?;
    let states = audit
        .files()
        .into_iter()
        .filter(|file| file.kind == FileKind::Review && file.path.ends_with(STATE_FILE));
    let mut folders: Vec<String> =
        states.filter_map(|file| Some(ctx.display(file.path.parent()?))).collect();
    match folders.len() {
        0 => bail!(
            "there is no review here; start one with `findings review init`, or the action \"Review this report\" on a report's first line"
        ),
        1 => Ok(folders.remove(0)),
        _ => ctx.ask("folder", None, Question::pick_word("Which review?", folders)),
    }
}

/// Whether the two say the same, apart from their remarks.
fn is_same_result(old: &ReviewEntry, new: &ReviewEntry) -> bool {
    let old = ReviewEntry { missing: Vec::new(), notes: Vec::new(), ..old.clone() };
    old.to_string() == ReviewEntry { notes: Vec::new(), ..new.clone() }.to_string()
}

fn free_name_for_old(ctx: &Context, document: &Path) -> Result<PathBuf> {
    let mut names = (1..=1000).map(|number| document.with_extension(format!("md.old{number}")));
    names.find(|path| !ctx.machine.exists(path)).context("too many old documents; remove some")
}
