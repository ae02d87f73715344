//! Reads history with the user's `git`.
//!
//! The repository is untrusted, and its configuration can name programs. So only plumbing that
//! reads objects is run: nothing that looks at the working tree or the index (filters, monitors),
//! and nothing may fetch (transports, helpers).

use std::fs;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use findings_commands::loading::repository_of;
use findings_syntax::MAX_DOCUMENT;
use findings_text::{Text, encoding};
use findings_workspace::{Commit, HistoryError, Remote, Tree};

use super::{Computer, disk, process};

/// A repository can make git wait for ever, as by including a FIFO in its configuration.
const LIMIT: Duration = Duration::from_secs(10);

/// The repository that a folder lies in.
pub struct Git<'a> {
    folder: &'a Path,
    /// The root and the repository. A `git` that came with either is never run.
    untrusted: [&'a Path; 2],
}

impl<'a> Git<'a> {
    /// `folder` lies under `root`.
    pub fn at(root: &'a Path, folder: &'a Path) -> Result<Self, HistoryError> {
        let repository = repository_of(&Computer, folder).ok_or(HistoryError::NoRepository)?;
        Ok(Self { folder, untrusted: [root, repository] })
    }

    /// The folder's path in the repository, and the full id of the commit that `revision` names.
    fn prefix_and_commit(&self, revision: &str) -> Result<(String, String), HistoryError> {
        let asked = format!("{revision}^{{commit}}");
        let words =
            ["rev-parse", "--show-prefix", "--verify", "--quiet", "--end-of-options", &asked];
        let answer = match self.line(&words) {
            Err(HistoryError::Failed(_)) => return Err(self.lack()?(revision.to_owned())),
            other => other?,
        };
        let (prefix, commit) = answer.rsplit_once('\n').unwrap_or(("", &answer));
        Ok((prefix.to_owned(), commit.to_owned()))
    }

    /// The full id of the commit that each of `revisions` names.
    pub fn commits(
        &self,
        revisions: Vec<String>,
    ) -> Result<Vec<Result<String, HistoryError>>, HistoryError> {
        let asked: String = revisions
            .iter()
            .map(|it| format!("{}^{{commit}}\n", it.replace(['\n', '\r'], " ")))
            .collect();
        let mut input = tempfile::tempfile().map_err(failure)?;
        input.write_all(asked.as_bytes()).and_then(|()| input.rewind()).map_err(failure)?;
        let answers = self.run(&["cat-file", "--batch-check=%(objectname)"], input.into())?;
        let (answers, lack) = (String::from_utf8_lossy(&answers), self.lack()?);
        // git answers a revision that it lacks with that revision and a word such as `missing`.
        let commit = |(line, revision): (&str, String)| {
            if line.contains(' ') { Err(lack(revision)) } else { Ok(line.to_owned()) }
        };
        Ok(answers.lines().zip(revisions).map(commit).collect())
    }

    /// The error for a revision that is not here.
    fn lack(&self) -> Result<fn(String) -> HistoryError, HistoryError> {
        let is_shallow = self.line(&["rev-parse", "--is-shallow-repository"])? == "true";
        Ok(if is_shallow { HistoryError::Shallow } else { HistoryError::UnknownCommit })
    }

    pub fn tree(&self, revision: &str) -> Result<Tree, HistoryError> {
        let (prefix, commit) = self.prefix_and_commit(revision)?;
        let listing = self.run(&["ls-tree", "-r", "-z", &commit], Stdio::null())?;
        let mut tree = Tree { commit, prefix, ..Tree::default() };
        let entries = listing
            .split(|byte| *byte == 0)
            .filter_map(|it| str::from_utf8(it).ok()?.split_once('\t'));
        for (details, name) in entries {
            // Each line of `ls-tree` starts with the file's mode.
            let list = match details.get(..3) {
                Some("100") => &mut tree.files,
                Some("160") => &mut tree.submodules,
                _ => {
                    tree.links.push(name.to_owned());
                    continue;
                }
            };
            list.insert(name.to_owned(), details.rsplit(' ').next().unwrap_or_default().to_owned());
        }
        Ok(tree)
    }

    pub fn blob(&self, id: &str) -> Result<Text, HistoryError> {
        encoding::decode(&self.bytes(id)?)
            .map_err(|error| HistoryError::Failed(format!("the file {error}")))
    }

    pub fn bytes(&self, id: &str) -> Result<Vec<u8>, HistoryError> {
        // One process serves all the files of a commit; one for each would take seconds.
        static LAST_USED: Mutex<Option<BlobReader>> = Mutex::new(None);
        let mut kept = LAST_USED.lock().unwrap_or_else(PoisonError::into_inner);
        let running = kept.take().filter(|reader| reader.folder == self.folder);
        // The running reader's repository may have been replaced, so a failure is tried with a new one.
        let (reader, bytes) = match running.map(|reader| reader.read(id)) {
            Some(Ok(read)) => read,
            _ => BlobReader::start(self).and_then(|reader| reader.read(id)).map_err(failure)?,
        };
        *kept = Some(reader);
        Ok(bytes)
    }

    pub fn log(&self, from: &str, to: &str, files: &[String]) -> Result<Vec<Commit>, HistoryError> {
        let range = format!("{from}..{to}");
        let words = [
            "--literal-pathspecs",
            "rev-list",
            "--reverse",
            "--no-merges",
            "--pretty=oneline",
            &range,
            "--",
        ];
        let listing =
            self.line(&Vec::from_iter(words.into_iter().chain(files.iter().map(String::as_str))))?;
        let commit = |line: &str| {
            let (id, subject) = line.split_once(' ').unwrap_or((line, ""));
            Commit { id: id.to_owned(), subject: subject.to_owned() }
        };
        Ok(listing.lines().map(commit).collect())
    }

    pub fn last_change(&self, to: &str, paths: &[String]) -> Option<String> {
        let words = ["--literal-pathspecs", "rev-list", "--max-count=1", to, "--"].into_iter();
        let found = self.line(&Vec::from_iter(words.chain(paths.iter().map(String::as_str))));
        found.ok().filter(|commit| !commit.is_empty())
    }

    pub fn user_name(&self) -> Option<String> {
        self.line(&["config", "user.name"]).ok().filter(|name| !name.is_empty())
    }

    pub fn remotes(&self) -> Vec<Remote> {
        let lines = self
            .line(&["config", "--local", "--get-regexp", r"^remote\..*\.url$"])
            .unwrap_or_default();
        let mut remotes: Vec<_> = lines.lines().filter_map(|line| line.split_once(' ')).collect();
        remotes.sort_by_key(|(key, _)| *key != "remote.origin.url");
        // Each line is `origin<tab>URL (fetch)`.
        let in_effect = remotes
            .first()
            .and_then(|_| self.line(&["remote", "--verbose"]).ok())
            .unwrap_or_default();
        let rewritten = |key: &str| {
            let name = key.strip_prefix("remote.")?.strip_suffix(".url")?;
            in_effect
                .lines()
                .find_map(|line| line.strip_prefix(name)?.strip_prefix('\t')?.split(' ').next())
        };
        let remote = |(key, url): (&str, &str)| Remote {
            url: url.to_owned(),
            rewritten: rewritten(key).unwrap_or(url).to_owned(),
        };
        remotes.into_iter().map(remote).collect()
    }

    pub fn is_unpushed(&self, commit: &str) -> bool {
        let finds_none = |filter: &[&str]| {
            self.line(&[&["for-each-ref", "--count=1"], filter].concat())
                .map(|found| found.is_empty())
        };
        finds_none(&["refs/remotes"]) == Ok(false)
            && finds_none(&[&format!("--contains={commit}"), "refs/remotes", "refs/tags"])
                == Ok(true)
    }

    fn line(&self, arguments: &[&str]) -> Result<String, HistoryError> {
        Ok(String::from_utf8_lossy(&self.run(arguments, Stdio::null())?).trim_end().to_owned())
    }

    fn run(&self, arguments: &[&str], input: Stdio) -> Result<Vec<u8>, HistoryError> {
        let mut command = self.command(arguments).map_err(failure)?;
        let mut git = command
            .stdin(input)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(failure)?;
        let pipes = git.stdout.take().zip(git.stderr.take());
        let read = move || {
            let (mut stdout, mut stderr) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
            let (mut output, mut complaint) = (Vec::new(), Vec::new());
            stdout.read_to_end(&mut output)?;
            stderr.read_to_end(&mut complaint)?;
            Ok((output, complaint))
        };
        let (output, complaint) = process::within(LIMIT, &mut git, read).map_err(failure)?;
        if git.wait().map_err(failure)?.success() {
            return Ok(output);
        }
        let complaint = String::from_utf8_lossy(&complaint);
        Err(HistoryError::Failed(complaint.lines().next().unwrap_or_default().to_owned()))
    }

    fn command(&self, arguments: &[&str]) -> io::Result<Command> {
        let program = process::find("git", &self.untrusted).ok_or(io::ErrorKind::NotFound)?;
        let mut git = Command::new(program);
        git.args([
            "--no-pager",
            "--no-replace-objects",
            "-c",
            "core.fsmonitor=false",
            "-c",
            "core.hooksPath=/dev/null",
        ]);
        git.arg("-C").arg(self.folder).args(arguments);
        git.envs([
            ("GIT_NO_LAZY_FETCH", "1"),
            ("GIT_ALLOW_PROTOCOL", ""),
            ("GIT_TERMINAL_PROMPT", "0"),
            ("GIT_OPTIONAL_LOCKS", "0"),
        ]);
        // Inside a git hook these point at the hook's repository, whichever folder is asked about.
        git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
        Ok(git)
    }
}

/// The files and folders that change when a commit, a ref or a remote of the repository does.
pub fn state_files(dot_git: &Path) -> Vec<PathBuf> {
    let (own, shared) = own_and_shared(dot_git);
    let mut files = Vec::from_iter((own != dot_git).then(|| dot_git.to_owned()));
    files.extend(["HEAD", "FETCH_HEAD", "ORIG_HEAD", "reftable"].map(|name| own.join(name)));
    files.extend(
        ["config", "packed-refs", "shallow", "reftable", "objects/pack"]
            .map(|name| shared.join(name)),
    );
    let mut refs = vec![shared.join("refs")];
    while let Some(path) = refs.pop() {
        if !path.is_symlink() {
            refs.extend(
                fs::read_dir(&path).into_iter().flatten().flatten().map(|entry| entry.path()),
            );
        }
        files.push(path);
    }
    files
}

/// The folder that git keeps for one work tree, and the one that all work trees share. In a worktree or a
/// submodule, `dot_git` is a file that says where they are.
pub fn own_and_shared(dot_git: &Path) -> (PathBuf, PathBuf) {
    let named_in = |file: &Path| {
        let text = disk::read_text(file).ok()?;
        Some(file.with_file_name(text.trim_start_matches("gitdir:").trim()))
    };
    let own = named_in(dot_git).unwrap_or_else(|| dot_git.to_owned());
    let shared = named_in(&own.join("commondir")).unwrap_or_else(|| own.clone());
    (own, shared)
}

fn failure(error: io::Error) -> HistoryError {
    match error.kind() {
        io::ErrorKind::NotFound => HistoryError::NoGit,
        io::ErrorKind::TimedOut => HistoryError::TimedOut(LIMIT.as_secs()),
        _ => HistoryError::Failed(error.to_string()),
    }
}

/// A running `git cat-file --batch`, which gives objects as they are stored, with no filter.
struct BlobReader {
    folder: PathBuf,
    process: Child,
}

impl BlobReader {
    fn start(git: &Git) -> io::Result<Self> {
        let mut command = git.command(&["cat-file", "--batch"])?;
        let process =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        Ok(Self { folder: git.folder.to_owned(), process })
    }

    /// After a failure the stream is in no known state, so the reader is given back only on success.
    fn read(mut self, id: &str) -> io::Result<(Self, Vec<u8>)> {
        let pipes = self.process.stdin.take().zip(self.process.stdout.take());
        let (mut input, mut output) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        let request = format!("{id}\n");
        let (input, output, bytes) = process::within(LIMIT, &mut self.process, move || {
            input.write_all(request.as_bytes())?;
            let bytes = read_blob(&mut output)?;
            Ok((input, output, bytes))
        })?;
        (self.process.stdin, self.process.stdout) = (Some(input), Some(output));
        Ok((self, bytes))
    }
}

/// One answer of `git cat-file --batch`.
fn read_blob(output: impl Read) -> io::Result<Vec<u8>> {
    let (mut output, mut header) = (BufReader::new(output), String::new());
    output.read_line(&mut header)?;
    let size =
        header.trim_end().rsplit_once(" blob ").and_then(|(_, size)| size.parse::<usize>().ok());
    let size = size.ok_or_else(|| {
        io::Error::other("this clone lacks the file at that commit; make a full clone")
    })?;
    if size > MAX_DOCUMENT {
        return Err(io::Error::other("the file is too large at that commit"));
    }
    // A line feed follows the contents.
    let mut bytes = vec![0; size + 1];
    output.read_exact(&mut bytes)?;
    bytes.pop();
    Ok(bytes)
}

impl Drop for BlobReader {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
