//! A folder of files, and the binary run in it.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use super::{Client, FINDING, VAULT, eventually};

pub struct Audit {
    /// Holds the root and the user's home, side by side.
    scratch: TempDir,
    root: PathBuf,
}

#[derive(Debug)]
pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Audit {
    /// An empty folder.
    pub fn new() -> Self {
        let scratch = TempDir::new().unwrap();
        let root = dunce::canonicalize(scratch.path()).unwrap().join("audit");
        fs::create_dir(&root).unwrap();
        Self { scratch, root }
    }

    /// `findings.toml`, [`VAULT`], and [`FINDING`] at `grimoire/findings/theft.md`.
    pub fn vault() -> Self {
        Self::new()
            .with("findings.toml", "")
            .with("src/Vault.sol", VAULT)
            .with("grimoire/findings/theft.md", FINDING)
    }

    /// A copy of a folder in `fixtures/`.
    pub fn fixture(name: &str) -> Self {
        Self::new().with_fixture(name)
    }

    #[must_use]
    pub fn with_fixture(self, name: &str) -> Self {
        fn copy(from: &Path, to: &Path) {
            fs::create_dir_all(to).unwrap();
            for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
                let to = to.join(entry.file_name());
                if entry.path().is_dir() {
                    copy(&entry.path(), &to)
                } else {
                    fs::copy(entry.path(), to).unwrap();
                }
            }
        }
        copy(&Self::repository().join("fixtures").join(name), &self.root);
        self
    }

    /// The top of this repository.
    pub fn repository() -> &'static Path {
        Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
    }

    #[must_use]
    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        self.write(name, contents);
        self
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// Removes a file or a folder, and waits until it is gone. Under Wine its name stays for as long as
    /// a server is reading it, and what is written there meanwhile goes with it.
    #[track_caller]
    pub fn remove(&self, name: &str) {
        let path = self.path(name);
        assert!(path.exists(), "there is no {name}");
        eventually(&format!("{name} cannot be removed"), || {
            let _ = if path.is_dir() { fs::remove_dir_all(&path) } else { fs::remove_file(&path) };
            matches!(path.try_exists(), Ok(false))
        });
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The text of every file outside `.git`, by its path from the root.
    pub fn files(&self) -> std::collections::BTreeMap<PathBuf, String> {
        let (mut found, mut folders) = (Vec::new(), vec![self.root().to_owned()]);
        while let Some(folder) = folders.pop() {
            let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
            for path in entries.filter(|path| !path.ends_with(".git")) {
                if path.is_file() { &mut found } else { &mut folders }.push(path);
            }
        }
        let entry = |path: &PathBuf| {
            let text = String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned();
            (path.strip_prefix(self.root()).unwrap().to_owned(), text)
        };
        found.iter().map(entry).collect()
    }

    /// The binary, set to run in the root with a home folder of its own.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_findings"));
        command
            .args(arguments)
            .current_dir(&self.root)
            .env("HOME", self.scratch.path().join("home"));
        for variable in [
            "XDG_CONFIG_HOME",
            "XDG_DATA_HOME",
            "XDG_STATE_HOME",
            "XDG_CACHE_HOME",
            "CLICOLOR_FORCE",
        ] {
            command.env_remove(variable);
        }
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Output {
        self.run_with_input(arguments, "")
    }

    pub fn run_with_input(&self, arguments: &[&str], input: &str) -> Output {
        Output::of(&mut self.command(arguments), input)
    }

    /// The output of a command that did its job, with `--format json`.
    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Value {
        let output = self.run(&[arguments, &["--format", "json"]].concat());
        assert!(output.code < 2, "{output:#?}");
        serde_json::from_str(&output.stdout).unwrap()
    }

    /// The rule of each error and warning that `check` reports.
    #[track_caller]
    pub fn problems(&self, arguments: &[&str]) -> Vec<String> {
        let all = self.json(&[&["check"], arguments].concat());
        let loud = all
            .as_array()
            .unwrap()
            .iter()
            .filter(|row| row["level"] == "error" || row["level"] == "warning");
        loud.map(|row| row["rule"].as_str().unwrap().to_owned()).collect()
    }

    /// A server on the root, initialized as by one of our own clients.
    pub fn serve(&self) -> Client {
        let mut client = Client::spawn(self);
        client.initialize(Client::ours());
        client
    }
}

impl Output {
    pub fn of(command: &mut Command, input: &str) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = super::spawn(command);
        // A command that reads no input may have ended already.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().expect("killed by a signal"),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}
