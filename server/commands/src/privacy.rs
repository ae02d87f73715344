//! Keeps undisclosed findings out of git, until the user says that the team commits them.
//!
//! What we make is excluded in git's own local list. A folder that we set up also ignores itself, which
//! holds before there is a repository, and whatever the audited one's `.gitignore` lets back in.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use findings_text::plural;
use findings_workspace::settings::STATE_FOLDER;
use findings_workspace::{Change, Step, Workspace, provenance};

use crate::Context;
use crate::loading::repository_of;

const IGNORE_FILE: &str = ".gitignore";
const PRIVATE: &str = "# Undisclosed findings stay out of git. `findings init --shared` lets a team commit them.\n*\n";
/// It is committed, so it tells each clone that the folder is shared.
const SHARED: &str = "# The team commits this folder, as `findings init --shared` was told.\n";

impl Context<'_> {
    /// As [`Context::apply`], for a change that puts the text of findings into files.
    pub(crate) fn apply_privately(&self, ws: &Workspace, change: &Change) -> Result<()> {
        let folder = ws.audit_folder();
        let is_made = |step: &&Step| matches!(step, Step::Create { .. } | Step::Write { .. });
        let made = change.steps.iter().filter(is_made).flat_map(Step::paths);
        let is_exposed = |path: &&Path| {
            let repository = repository_of(self.machine, path);
            !path.starts_with(ws.root().join(STATE_FOLDER))
                && repository
                    .is_some_and(|top| ws.root().starts_with(top) || top.starts_with(ws.root()))
        };
        let is_whole = self.can_exclude(ws, &folder);
        let places = made
            .filter(is_exposed)
            .map(|it| if is_whole && it.starts_with(&folder) { &folder } else { it });
        let places = BTreeSet::from_iter(places.map(Path::to_owned));
        self.apply(ws.root(), change)?;
        if !places.is_empty() && !self.is_shared(ws, &folder) {
            self.exclude(places);
        }
        Ok(())
    }

    /// Keeps a folder that is being set up out of git, unless the team commits it.
    pub(crate) fn keep_private(&self, ws: &Workspace, folder: &Path) -> Result<()> {
        if !self.can_exclude(ws, folder) || self.is_shared(ws, folder) {
            return Ok(());
        }
        let path = folder.join(IGNORE_FILE);
        if !self.machine.exists(&path) {
            self.save(ws.root(), &Change::default().create(path, PRIVATE))?;
        }
        self.exclude([folder.to_owned()]);
        Ok(())
    }

    /// Lets git take all that was kept from it in the root.
    pub(crate) fn share(&self, ws: &Workspace) -> Result<()> {
        let host = self.machine.host(ws.root());
        let mut change = Change::default();
        for name in ws.listing().ending_with(IGNORE_FILE) {
            let path = ws.path_of(name);
            if let Some(old) = host.read(&path).ok().filter(|it| it.lines().eq(PRIVATE.lines())) {
                change = change.replace(path, Some(&old), SHARED);
            }
        }
        let (folder, own) = (ws.audit_folder(), ws.audit_folder().join(IGNORE_FILE));
        if !self.machine.exists(&own) {
            change = change.create(own, SHARED);
        }
        self.save(ws.root(), &change)?;
        self.machine.include_in_git(ws.root())?;
        self.note(format!(
            "Git now takes {}. Push it only to a remote that may see undisclosed findings.",
            self.display(&folder)
        ));
        Ok(())
    }

    /// Whether the user has said so, or has committed files in `folder` or among the findings.
    pub(crate) fn is_shared(&self, ws: &Workspace, folder: &Path) -> bool {
        let mark = ws.audit_folder().join(IGNORE_FILE);
        let text = self.machine.host(ws.root()).read(&mark);
        let is_marked = text.is_ok_and(|it| it.lines().eq(SHARED.lines()))
            && !provenance::came_with_the_code(ws, &ws.name_of(&mark));
        let is_committed = |folder: &Path| provenance::has_own_commits(ws, &ws.name_of(folder));
        is_marked || is_committed(folder) || is_committed(&ws.findings_folder())
    }

    /// The root may hold the code too, and a repository cannot ignore itself.
    fn can_exclude(&self, ws: &Workspace, folder: &Path) -> bool {
        folder != ws.root() && !self.machine.exists(&folder.join(".git"))
    }

    fn exclude(&self, paths: impl IntoIterator<Item = PathBuf>) {
        let mut new = Vec::new();
        for path in paths {
            match self.machine.exclude_from_git(&path) {
                Ok(is_new) => new.extend(is_new.then_some(path)),
                Err(_) if self.machine.exists(&path.join(IGNORE_FILE)) => {}
                Err(why) => {
                    return self.warn(format!(
                        "{why:#}, so git may take {}; do not commit it",
                        self.display(&path)
                    ));
                }
            }
        }
        let what = match new.as_slice() {
            [] => return,
            [only] => self.display(only),
            several => plural(several.len(), "file"),
        };
        let way = self.by_flag_or("`findings init --shared` is", "setting up again is");
        self.note(format!("Kept {what} out of git; {way} for a team that commits its findings."));
    }
}
