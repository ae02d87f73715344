//! What an agent has changed in its turn, by whatever tool. It is told from a digest of each Markdown
//! file, which is taken when the turn starts and after each tool.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

use anyhow::Result;
use findings_text::paths;
use findings_workspace::{Change, Workspace};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use crate::Context;

/// In the root. It has a file for each of the agents' sessions, with numbers and no names.
const FOLDER: &str = ".findings/turns";
/// Sessions share this many files, so that the folder does not grow for ever.
const MOST_FILES: u64 = 256;

/// Each file is known by a digest of its name.
#[derive(Default, PartialEq, Deserialize, Serialize)]
struct Stored {
    session: u64,
    texts: BTreeMap<u64, u64>,
    changed: BTreeSet<u64>,
}

pub(super) struct Turn {
    root: PathBuf,
    /// `None` if no event of this session was seen here before.
    before: Option<Stored>,
    now: Stored,
    paths: BTreeMap<u64, PathBuf>,
}

impl Turn {
    pub fn look(ctx: &Context, ws: &Workspace, session: &str) -> Self {
        let session = FxBuildHasher.hash_one(session);
        let stored = ctx.read_text(&file_of(ws.root(), session)).ok();
        let before = stored.and_then(|it| serde_json::from_str::<Stored>(&it).ok());
        let before = before.filter(|it| it.session == session);

        let names = Vec::from_iter(ws.listing().files.iter().filter(|it| paths::is_markdown(it)));
        let host = ctx.machine.host(ws.root());
        let texts = BTreeMap::from_iter(ws.par_map(&names, |ws, name| {
            let text = host.read(&ws.path_of(name));
            (FxBuildHasher.hash_one(name), FxBuildHasher.hash_one(text.as_deref().ok()))
        }));
        let paths = names.iter().map(|it| (FxBuildHasher.hash_one(it), ws.path_of(it))).collect();
        let changed = before.as_ref().map(|it| it.changed.clone()).unwrap_or_default();
        Self { root: ws.root().to_owned(), before, now: Stored { session, texts, changed }, paths }
    }

    pub fn is_known(&self) -> bool {
        self.before.is_some()
    }

    /// The files that differ from the last look, or that the tool `named`. They count as the agent's.
    pub fn take_news(&mut self, named: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
        let differs = |key: &u64| {
            self.before.as_ref().is_some_and(|it| it.texts.get(key) != self.now.texts.get(key))
        };
        let news = self.paths.iter().filter(|(key, path)| differs(key) || named(path));
        let (keys, paths): (Vec<u64>, _) = news.map(|(key, path)| (*key, path.clone())).unzip();
        self.now.changed.extend(keys);
        paths
    }

    /// All that the agent has changed. The next turn starts with none.
    pub fn take_all(&mut self) -> Vec<PathBuf> {
        self.take_news(|_| false);
        let changed = std::mem::take(&mut self.now.changed);
        changed.iter().filter_map(|key| self.paths.get(key).cloned()).collect()
    }

    pub fn store(&self, ctx: &Context) -> Result<()> {
        if self.before.as_ref() == Some(&self.now) {
            return Ok(());
        }
        ctx.state_folder(&self.root)?;
        let (path, text) = (file_of(&self.root, self.now.session), serde_json::to_vec(&self.now)?);
        ctx.save(&self.root, &Change::default().write(path, text, true))
    }
}

fn file_of(root: &Path, session: u64) -> PathBuf {
    root.join(FOLDER).join(format!("{}.json", session % MOST_FILES))
}
