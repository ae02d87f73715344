//! A copy of the audit in which a PoC runs. It is kept, so that the compiler's cache in it stays warm;
//! all else that a run has left there is removed before the next.
//!
//! The copy lies as deep in its folder as the root does in its repository, with links to what lies
//! around the root. It also links to the user's dependencies, so nothing is ever written through a link.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};
use findings_commands::loading::repository_of;
use findings_commands::machine::{Content, Layout, Scratch};
use findings_workspace::settings::SCRATCH_FOLDER;

use super::git::Git;
use super::{Computer, disk, private_name, writing};

/// Lists what was put among the built files last time.
const MANIFEST: &str = ".manifest";
const LOCK: &str = ".lock";
/// A larger file is linked, and not copied.
const LARGEST_COPIED: usize = 16 << 20;

pub struct ScratchFolder {
    folder: PathBuf,
    /// The root, with its links resolved, and its copy.
    project: PathBuf,
    copy: PathBuf,
    /// The files and folders around the root, each with its place beside the copy.
    around: Vec<(PathBuf, PathBuf)>,
    _lock: File,
}

/// What one path of the copy is to be.
enum Wanted<'l> {
    Folder,
    Link(PathBuf),
    /// With the working copy's file of that name.
    File(PathBuf, &'l Content),
}

impl ScratchFolder {
    /// `above` is what the project reaches for outside the root, even outside its repository.
    pub fn open(root: &Path, name: &str, above: &BTreeSet<PathBuf>) -> Result<Self> {
        let private = root.join(SCRATCH_FOLDER).join(private_name::ensure(root)?);
        let lock = writing::lock(root, &private.join(name))?;
        #[cfg(unix)]
        fs::set_permissions(&private, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
        let folder = dunce::canonicalize(private.join(name))?;

        let repository = repository_of(&Computer, root).unwrap_or(root);
        let levels = root.ancestors().skip(1).take_while(|level| level.starts_with(repository));
        let mut around =
            BTreeSet::from_iter(levels.flat_map(children).chain(above.iter().cloned()));
        around.retain(|path| !root.starts_with(path) && !path.ends_with(".git") && path.exists());
        let top = around.iter().filter_map(|path| path.parent()).min().unwrap_or(root);
        let base = folder.join(
            top.file_name().filter(|it| *it != MANIFEST && *it != LOCK).unwrap_or("top".as_ref()),
        );
        let place = |path: &Path| {
            PathBuf::from_iter(base.iter().chain(path.iter().skip(top.iter().count())))
        };
        let around = around.iter().map(|path| (path.clone(), place(path))).collect();
        Ok(Self {
            copy: place(root),
            project: dunce::canonicalize(root)?,
            folder,
            around,
            _lock: lock,
        })
    }

    /// Each path of the copy, with the folders above it. A commit can name a file `../x`, which is left out.
    fn entries<'l>(&self, layout: &'l Layout) -> BTreeMap<PathBuf, Wanted<'l>> {
        let mut all = BTreeMap::from([(self.copy.clone(), Wanted::Folder)]);
        for (original, path) in &self.around {
            self.add_link(&mut all, original, path.clone());
        }
        let is_plain =
            |name: &str| Path::new(name).components().all(|it| matches!(it, Component::Normal(_)));
        for (name, content) in layout.entries.iter().filter(|(name, _)| is_plain(name)) {
            let (original, path) = (self.project.join(name), self.copy.join(name));
            let can_copy = || {
                original
                    .symlink_metadata()
                    .is_ok_and(|it| it.is_file() && it.len() <= LARGEST_COPIED as u64)
            };
            match content {
                Content::Folder => drop(all.insert(path, Wanted::Folder)),
                Content::Link => self.add_link(&mut all, &original, path),
                Content::Copy if !can_copy() => self.add_link(&mut all, &original, path),
                _ => drop(all.insert(path, Wanted::File(original, content))),
            }
        }
        let above = all
            .keys()
            .flat_map(|path| path.ancestors().skip(1).take_while(|it| *it != self.folder));
        let folders =
            BTreeSet::from_iter(above).into_iter().map(|it| (it.to_owned(), Wanted::Folder));
        all.extend(Vec::from_iter(folders));
        all
    }

    /// A link to another part of the root leads to the copy of that part, which may have the fix. A
    /// folder of packages that holds such a link, as a workspace's does, is linked package by package.
    fn add_link(&self, all: &mut BTreeMap<PathBuf, Wanted>, original: &Path, path: PathBuf) {
        let with_its_packages =
            |it: PathBuf| if is_scope(&it) { Vec::from_iter(children(&it)) } else { vec![it] };
        let leads_back = |it: PathBuf| {
            it.is_dir() && self.copy_of_target(&it).is_some_and(|copy| !copy.starts_with(&path))
        };
        if let Some(copy) = self.copy_of_target(original) {
            all.insert(path, Wanted::Link(copy));
        } else if children(original).flat_map(with_its_packages).any(leads_back) {
            for child in children(original) {
                self.add_link(all, &child, path.join(child.file_name().unwrap_or_default()));
            }
        } else {
            all.insert(path, Wanted::Link(original.to_owned()));
        }
    }

    /// Where the copy has what `path` leads to, if that is a link to the project's own files.
    fn copy_of_target(&self, path: &Path) -> Option<PathBuf> {
        let real = path.is_symlink().then(|| dunce::canonicalize(path))?.ok()?;
        let inside = real.strip_prefix(&self.project).ok()?;
        let is_package = inside.iter().any(|part| part == "node_modules");
        (!is_package).then(|| self.copy.join(inside))
    }

    /// Removes what is in `folder` and not `wanted`, but for what lies in one of the folders `built`.
    fn sweep(
        folder: &Path,
        wanted: &BTreeMap<PathBuf, Wanted>,
        built: &[PathBuf],
    ) -> io::Result<()> {
        for path in children(folder) {
            let is_folder = path.symlink_metadata()?.is_dir();
            let leads_to_built = built.iter().any(|it| it.starts_with(&path));
            match wanted.get(&path) {
                _ if is_folder && built.contains(&path) => {}
                Some(Wanted::Folder) if is_folder => Self::sweep(&path, wanted, built)?,
                None if is_folder && leads_to_built => Self::sweep(&path, wanted, built)?,
                None => remove(&path)?,
                Some(_) => {}
            }
        }
        Ok(())
    }

    /// The folders above `path` have been put already.
    fn put(&self, path: &Path, entry: &Wanted) -> Result<()> {
        let (original, bytes) = match entry {
            Wanted::Folder if path.symlink_metadata().is_ok_and(|it| it.is_dir()) => return Ok(()),
            Wanted::Folder => return Ok(remove(path).and_then(|()| fs::create_dir(path))?),
            Wanted::Link(target) if fs::read_link(path).is_ok_and(|old| old == *target) => {
                return Ok(());
            }
            Wanted::Link(target) => {
                let original = target
                    .strip_prefix(&self.copy)
                    .map_or(target.clone(), |it| self.project.join(it));
                return Ok(remove(path).and_then(|()| link(target, &original, path))?);
            }
            Wanted::File(original, Content::Text(text)) => (original, text.as_bytes().to_vec()),
            Wanted::File(original, Content::Blob { repository, id }) => {
                let folder = self.project.join(repository);
                let read = Git::at(&self.project, &folder).and_then(|git| git.bytes(id));
                match read {
                    // It is past the limit, as a picture or an archive may be.
                    Err(_) if original.is_file() && !findings_code::is_source(original) => {
                        return self.put(path, &Wanted::Link(original.clone()));
                    }
                    read => (original, read?),
                }
            }
            Wanted::File(original, _) => (original, fs::read(original)?),
        };
        if path.is_symlink() || !disk::read_bytes(path, bytes.len()).is_ok_and(|old| old == bytes) {
            remove(path)?;
            fs::write(path, bytes)?;
            // A test may start one of the project's scripts.
            if let Some(metadata) = original.metadata().ok().filter(fs::Metadata::is_file) {
                fs::set_permissions(path, metadata.permissions())?;
            }
        }
        Ok(())
    }
}

impl Scratch for ScratchFolder {
    fn root(&self) -> &Path {
        &self.copy
    }

    fn folder(&self) -> &Path {
        &self.folder
    }

    fn fill(&self, layout: &Layout) -> Result<()> {
        let (wanted, manifest) = (self.entries(layout), self.folder.join(MANIFEST));
        let built = Vec::from_iter(layout.built.iter().map(|name| self.copy.join(name)));
        let is_given = |(path, entry): &(&PathBuf, &Wanted)| {
            !matches!(entry, Wanted::Folder) && built.iter().any(|folder| path.starts_with(folder))
        };
        let given =
            serde_json::to_vec(&Vec::from_iter(wanted.iter().filter(is_given).map(|it| it.0)))?;
        // Among the built files, one that is no longer given could not be told from the framework's own.
        let kept = if fs::read(&manifest).is_ok_and(|old| old == given) { &built[..] } else { &[] };
        let prepare = || {
            for path in children(&self.folder).filter(|it| !it.ends_with(LOCK)) {
                match self.copy.starts_with(&path) && path.symlink_metadata()?.is_dir() {
                    true => Self::sweep(&path, &wanted, kept)?,
                    false => remove(&path)?,
                }
            }
            fs::write(&manifest, &given)
        };
        let shown = self.folder.display();
        prepare().with_context(|| {
            format!("cannot make a copy of the code in {shown}; delete that folder")
        })?;
        wanted.iter().try_for_each(|(path, entry)| {
            let name = path.strip_prefix(&self.copy).unwrap_or(path).display();
            self.put(path, entry).with_context(|| format!("cannot copy {name} into {shown}"))
        })
    }
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// Whether it is a folder such as `@openzeppelin`, which holds packages.
fn is_scope(path: &Path) -> bool {
    !path.is_symlink() && path.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"@"))
}

/// Of a link, only the link.
fn remove(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Ok(metadata) if metadata.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path).or_else(|_| fs::remove_dir(path)),
        Err(_) => Ok(()),
    }
}

#[cfg(unix)]
fn link(target: &Path, _original: &Path, path: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, path)
}

/// A symbolic link would take a privilege. `target` may not have been made yet, and is like `original`.
#[cfg(windows)]
fn link(target: &Path, original: &Path, path: &Path) -> io::Result<()> {
    if original.is_dir() {
        junction::create(target, path)
    } else {
        fs::copy(original, path).map(drop)
    }
}
