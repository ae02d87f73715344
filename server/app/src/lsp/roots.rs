//! Which folders the server serves as roots. They are those that a fresh start would find.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use findings_commands::loading::{self, Root};
use findings_text::paths;

use super::state::{Event, ServedRoot, State, World};
use crate::host::{Computer, Recording};

impl State {
    pub fn change_folders(self: &Arc<Self>, added: &[PathBuf], removed: &[PathBuf]) {
        let mut world = self.world();
        world.editor_folders.retain(|folder| !removed.contains(folder));
        world.editor_folders.extend_from_slice(added);
        let is_in = |folders: &[PathBuf], root: &Path| {
            folders.iter().any(|folder| root.starts_with(folder) || folder.starts_with(root))
        };
        let kept = world.editor_folders.clone();
        for (_, served) in
            world.roots.extract_if(.., |root, _| is_in(removed, root) && !is_in(&kept, root))
        {
            served.tell(Event::Stop);
        }
        let in_use = world.folders_in_use();
        drop(world);
        in_use.iter().for_each(|folder| self.add_root_of(folder));
        self.signal.changed();
    }

    /// Makes sure that the root of the files in `folder` is served.
    pub fn add_root_of(self: &Arc<Self>, folder: &Path) {
        let (editor_folders, editor_settings) = {
            let world = self.world();
            (world.editor_folders.clone(), world.editor_settings.clone())
        };
        let folder = self
            .forced_root
            .as_deref()
            .unwrap_or_else(|| loading::find_root(&Computer, folder, &editor_folders));
        if self.world().roots.contains_key(folder) {
            return;
        }
        let host = Arc::new(Recording::new(folder));
        let root = Root::new(host.clone(), folder, Some(&editor_settings), None);
        let mut served = ServedRoot { root, indexer: None, is_loading: false, host };
        let is_an_audit = self.has_forced_root()
            || loading::is_marked(&Computer, folder)
            || editor_folders.iter().any(|open| open == folder);

        let mut world = self.world();
        if world.roots.contains_key(folder) {
            return;
        }
        self.announce(&served.root.settings_file);
        if is_an_audit {
            self.start(&mut served);
        }
        for (_, outer) in world.roots.iter().filter(|(outer, _)| folder.starts_with(outer)) {
            outer.tell(Event::Reparse);
        }
        world.roots.insert(folder.to_owned(), served);
        log::info!("serving {} roots", world.roots.len());
        let are_settings_outdated = world.editor_settings != editor_settings;
        drop(world);
        if are_settings_outdated { self.reload_settings(folder) } else { self.spread_all() }
    }

    /// Stops serving each root that has lost its marker, or that the root around it now excludes.
    pub fn drop_former_roots(self: &Arc<Self>) {
        if self.has_forced_root() {
            return;
        }
        let (served, editor_folders, in_use) = {
            let world = self.world();
            (
                Vec::from_iter(world.roots.keys().cloned()),
                world.editor_folders.clone(),
                world.folders_in_use(),
            )
        };
        let needed: Vec<&Path> = in_use
            .iter()
            .map(|folder| loading::find_root(&Computer, folder, &editor_folders))
            .collect();
        let is_former = |root: &Path| {
            let is_unwanted = !needed.contains(&root) && self.world().is_excluded(root);
            is_unwanted || loading::find_root(&Computer, root, &editor_folders) != root
        };
        let former: Vec<&PathBuf> = served.iter().filter(|root| is_former(root)).collect();
        if !former.is_empty() {
            let mut world = self.world();
            for (_, served) in world.roots.extract_if(.., |root, _| former.contains(&root)) {
                served.tell(Event::Stop);
            }
            world.roots.values().for_each(|served| served.tell(Event::Reparse));
        }
        needed.into_iter().for_each(|root| self.add_root_of(root));
        if !former.is_empty() {
            self.spread_all();
        }
    }
}

impl World {
    /// The editor's folders, and those of its open files.
    fn folders_in_use(&self) -> Vec<PathBuf> {
        let of_files = self.open.keys().filter_map(|path| path.parent());
        self.editor_folders
            .iter()
            .map(PathBuf::as_path)
            .chain(of_files)
            .map(Path::to_owned)
            .collect()
    }

    /// Whether a root around `root` has it under `exclude`.
    fn is_excluded(&self, root: &Path) -> bool {
        self.roots.iter().filter(|(outer, _)| *outer != root).any(|(outer, served)| {
            paths::name_under(outer, root)
                .is_some_and(|name| served.root.snapshot.settings().excludes(&name))
        })
    }
}
