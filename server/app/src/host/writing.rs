//! The one door for writing. A change is made whole or not at all, and replaces only what was read
//! or what we generated and nobody has changed.
//!
//! Each new file is first written in a private folder beside its place. Then the folders are locked,
//! and each step checks its file and renames the copy into place. If a step fails, those before it are
//! undone.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use findings_commands::{NeedsConsent, can_replace};
use findings_text::{Edit, encoding};
use findings_workspace::{ReadError, Step};
use tempfile::TempPath;

use super::bounds::Bounds;
use super::disk;
use super::temporary::Staging;

/// The largest file that is read to see whether it may be replaced.
const LARGEST_REPLACED: usize = 256 << 20;
const LONGEST_WAIT_FOR_READERS: Duration = Duration::from_secs(3);

/// What has been done of a change, in order.
#[derive(Default)]
pub struct Made(Vec<Done>);

enum Done {
    Folder(PathBuf),
    /// `old` is `None` if no file that could be read was there.
    File {
        path: PathBuf,
        old: Option<Vec<u8>>,
        new: Vec<u8>,
    },
    Rename {
        from: PathBuf,
        to: PathBuf,
    },
}

/// A step whose paths have been judged, and whose new file is written.
enum Ready<'a> {
    File { step: &'a Step, path: PathBuf, copy: TempPath, new: Vec<u8> },
    Rename { from: PathBuf, to: PathBuf },
    Expect { step: &'a Step, path: PathBuf },
}

/// Makes `steps` on disk. Each path must really lie in the first of `folders` that it seems to.
pub fn make(folders: &[PathBuf], steps: &[Step]) -> Result<Made> {
    let mut made = Made::default();
    match made.carry_out(folders, steps) {
        Ok(()) => Ok(made),
        Err(error) => Err(made.undo(error)),
    }
}

/// Fails if `step` would, as things stand. It writes nothing.
pub fn foresee(folders: &[PathBuf], step: &Step) -> Result<()> {
    match step {
        Step::Rename { from, to } => ensure_free(&place(folders, from)?, &place(folders, to)?),
        Step::Folder { path } => confined(folders, path).map(drop),
        _ => replaced(step, &target(folders, step)?).map(drop),
    }
}

/// Waits for the lock of `folder`. The system frees it when the file is closed, or when we die.
pub fn lock(root: &Path, folder: &Path) -> Result<File> {
    let path = place(&[root.to_owned()], &folder.join(".lock"))?;
    ensure!(
        !path.is_symlink() && (path.is_file() || !path.exists()),
        "{} is not a regular file; remove it",
        path.display()
    );
    let opened = fs::create_dir_all(folder)
        .and_then(|()| File::options().append(true).create(true).open(&path));
    opened
        .and_then(|file| file.lock().map(|()| file))
        .with_context(|| format!("cannot lock {}; make its folder writable", path.display()))
}

impl Made {
    /// Takes the change back because of `error`, and adds to it what could not be taken back.
    pub fn undo(self, error: anyhow::Error) -> anyhow::Error {
        let stuck: Vec<String> = self
            .0
            .iter()
            .rev()
            .filter_map(|done| done.undo().err())
            .map(|it| it.display().to_string())
            .collect();
        if stuck.is_empty() {
            return error;
        }
        anyhow!(
            "{error:#}; {} had been changed already, and could not be put back",
            stuck.join(", ")
        )
    }

    fn carry_out(&mut self, folders: &[PathBuf], steps: &[Step]) -> Result<()> {
        let (mut staging, mut ready) = (Staging::default(), Vec::new());
        for step in steps {
            ready.extend(self.prepare(folders, step, &mut staging)?);
        }
        // Writing the copies takes a while, in which an editor or another run of ours may have saved.
        let _turn = wait_for_turn(&ready);
        ready.into_iter().try_for_each(|step| self.commit(step))
    }

    fn prepare<'a>(
        &mut self,
        folders: &[PathBuf],
        step: &'a Step,
        staging: &mut Staging,
    ) -> Result<Option<Ready<'a>>> {
        let new = match step {
            Step::Folder { path } => {
                return self.make_folder(&confined(folders, path)?).map(|()| None);
            }
            Step::Rename { from, to } => {
                let (from, to) = (place(folders, from)?, place(folders, to)?);
                self.make_folder(folder_of(&to))?;
                return Ok(Some(Ready::Rename { from, to }));
            }
            Step::Expect { .. } => {
                return Ok(Some(Ready::Expect { step, path: target(folders, step)? }));
            }
            Step::Create { text, .. } => text.clone().into_bytes(),
            Step::Write { contents, .. } => contents.clone(),
            Step::Edit { path, text, edits } => {
                let named = |error: &dyn std::fmt::Display| anyhow!("{} {error}", path.display());
                let saved = disk::read_text(&confined(folders, path)?).map_err(|it| named(&it))?;
                encoding::encode(&Edit::apply(text, edits), saved.encoding())
                    .map_err(|it| named(&it))?
            }
        };
        let path = target(folders, step)?;
        replaced(step, &path)?;
        self.make_folder(folder_of(&path))?;
        let copy = staging.write(&path, &new).with_context(|| not_written(&path))?;
        Ok(Some(Ready::File { step, path, copy, new }))
    }

    fn commit(&mut self, ready: Ready) -> Result<()> {
        match ready {
            Ready::File { step, path, copy, new } => {
                let old = put_in_place(step, &path, copy)?;
                self.0.push(Done::File { path, old, new });
            }
            Ready::Expect { step, path } => drop(replaced(step, &path)?),
            Ready::Rename { from, to } => {
                ensure_free(&from, &to)?;
                fs::rename(&from, &to).with_context(|| {
                    format!("cannot move {} to {}", from.display(), to.display())
                })?;
                self.0.push(Done::Rename { from, to });
            }
        }
        Ok(())
    }

    fn make_folder(&mut self, folder: &Path) -> Result<()> {
        let absent: Vec<&Path> = folder.ancestors().take_while(|it| !it.exists()).collect();
        self.0.extend(absent.into_iter().rev().map(|it| Done::Folder(it.to_owned())));
        fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))
    }
}

impl Done {
    /// The error is the file that stays changed. One that has been saved over since is left alone.
    fn undo(&self) -> Result<(), &Path> {
        match self {
            Self::Folder(path) => {
                // It stays if somebody has put a file in it.
                let _ = fs::remove_dir(path);
                Ok(())
            }
            Self::Rename { from, to } => {
                let is_back = ensure_free(to, from).is_ok() && fs::rename(to, from).is_ok();
                if is_back { Ok(()) } else { Err(to) }
            }
            Self::File { path, old, new } => {
                let restore = || match old {
                    Some(old) => Ok(Staging::default().write(path, old)?.persist(path)?),
                    None => fs::remove_file(path),
                };
                let is_ours = disk::read_bytes(path, new.len()).is_ok_and(|now| now == *new);
                if is_ours && restore().is_ok() { Ok(()) } else { Err(path) }
            }
        }
    }
}

/// Renames `copy` to `path`, and returns what was there.
///
/// Windows replaces no file that is open, and a virus scanner or our own server opens each one for a
/// moment after it changes. So that refusal is waited out, and the file is judged anew for each try.
fn put_in_place(step: &Step, path: &Path, mut copy: TempPath) -> Result<Option<Vec<u8>>> {
    let deadline = Instant::now() + LONGEST_WAIT_FOR_READERS;
    loop {
        let old = replaced(step, path)?;
        let is_new = matches!(step, Step::Create { .. });
        let moved = if is_new { copy.persist_noclobber(path) } else { copy.persist(path) };
        let Err(refused) = moved else { return Ok(old) };
        if !(cfg!(windows) && refused.error.kind() == io::ErrorKind::PermissionDenied) {
            return Err(refused.error).context(not_written(path));
        }
        ensure!(
            Instant::now() < deadline,
            "{}; close it in other programs, and check that it is writable",
            not_written(path)
        );
        copy = refused.path;
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// What the file at `path` holds, if `step` may replace that.
fn replaced(step: &Step, path: &Path) -> Result<Option<Vec<u8>>> {
    let shown = step.paths()[0].display();
    let Ok(metadata) = path.symlink_metadata() else {
        ensure!(
            !matches!(step, Step::Edit { .. } | Step::Expect { .. }),
            "{shown} {}",
            ReadError::NotFound
        );
        return Ok(None);
    };
    let old = metadata.is_file().then(|| disk::read_bytes(path, LARGEST_REPLACED).ok()).flatten();
    match step {
        Step::Edit { text, .. } | Step::Expect { text, .. } => {
            let saved = old.as_deref().and_then(|bytes| encoding::decode(bytes).ok());
            ensure!(
                saved.as_ref() == Some(text),
                "{shown} changed meanwhile, and is left as it is; try again"
            );
            ensure!(
                matches!(step, Step::Expect { .. }) || !metadata.permissions().readonly(),
                "{shown} is read-only, and is left as it is; make it writable"
            );
        }
        Step::Write { is_forced, contents, .. } => {
            ensure!(
                *is_forced || old.as_ref().is_some_and(|old| can_replace(old, contents)),
                NeedsConsent {
                    argument: "force",
                    cause: format!(
                        "{shown} is not a file that findings wrote, or may have been edited since, and would be lost"
                    ),
                    remedy: "move it away".to_owned(),
                    consent: "Replace",
                }
            );
        }
        _ => bail!("{shown} exists already; move it away first"),
    }
    Ok(old)
}

/// The file that `step` writes. An edit goes through a link, as reading did; a new file replaces one.
fn target(folders: &[PathBuf], step: &Step) -> Result<PathBuf> {
    let path = step.paths()[0];
    if matches!(step, Step::Edit { .. } | Step::Expect { .. }) {
        confined(folders, path)
    } else {
        place(folders, path)
    }
}

/// Where the name `path` really is, whatever a link of that name leads to.
fn place(folders: &[PathBuf], path: &Path) -> Result<PathBuf> {
    Ok(confined(folders, folder_of(path))?.join(path.file_name().unwrap_or_default()))
}

fn confined(folders: &[PathBuf], path: &Path) -> Result<PathBuf> {
    let shown = path.display();
    let folder = folders.iter().find(|folder| path.starts_with(folder));
    let bounds =
        Bounds::new(folder.with_context(|| {
            format!("{shown} lies outside the root, so nothing is written there")
        })?);
    let real = bounds.planned(path).map_err(|error| {
        let leads = match error {
            ReadError::OutsideRoot => "outside the root",
            ReadError::LinkToHidden => "to something hidden",
            ReadError::NotFound => "nowhere",
            other => return anyhow!("{shown} {other}"),
        };
        anyhow!("a link on the way to {shown} leads {leads}; replace it with a folder")
    })?;
    let mut parts = real.strip_prefix(&bounds.real_root).into_iter().flatten();
    ensure!(
        !parts.any(|part| part.eq_ignore_ascii_case(".git")),
        "{shown} is git's own, so nothing is written there"
    );
    Ok(real)
}

fn ensure_free(from: &Path, to: &Path) -> Result<()> {
    // On a disk that ignores letter case, `a.md` seems to exist when `A.md` is renamed to it.
    let is_free = to.symlink_metadata().is_err()
        || (!to.is_symlink() && fs::canonicalize(to).ok() == fs::canonicalize(from).ok());
    ensure!(is_free, "{} exists already; move it away first", to.display());
    Ok(())
}

/// Locks the folders of `ready` against other runs of this program, where folders can be locked.
/// All runs lock in one order, so no two wait for each other.
fn wait_for_turn(ready: &[Ready]) -> Vec<File> {
    let paths = ready.iter().flat_map(|step| match step {
        Ready::File { path, .. } | Ready::Expect { path, .. } => vec![path],
        Ready::Rename { from, to } => vec![from, to],
    });
    let folders: BTreeSet<&Path> = paths.map(|path| folder_of(path)).collect();
    let opened = folders.into_iter().filter_map(|folder| File::open(folder).ok());
    opened.filter(|folder| folder.lock().is_ok()).collect()
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

fn not_written(path: &Path) -> String {
    format!("cannot write {}, which is left as it was", dunce::simplified(path).display())
}
