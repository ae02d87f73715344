//! Makes a Word file, with a pandoc that can read nothing but what we hand it.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use findings_commands::machine::{End, Job, WordSource, WordWriter};
use findings_text::one_line;

use super::process;
use super::temporary::TemporaryFolder;

const ARGUMENTS: [&str; 8] = [
    "--sandbox",
    "--data-dir=.",
    "--from=html",
    "--to=docx",
    "--shift-heading-level-by=-1",
    "--reference-doc=reference.docx",
    "--output=report.docx",
    "report.html",
];
const LIMIT: Duration = Duration::from_secs(300);

pub struct Pandoc(PathBuf);

impl Pandoc {
    pub fn find(root: &Path) -> Result<Self> {
        process::find("pandoc", &[root]).map(Self).context(
            "a Word file is made by pandoc, which is not on PATH; install pandoc 3 or later, or write .html or .pdf",
        )
    }
}

impl WordWriter for Pandoc {
    fn paint(&self, svg: &[u8]) -> Option<(Vec<u8>, u32)> {
        super::fonts::paint(svg)
    }

    fn write(&self, source: &WordSource) -> Result<(Vec<u8>, Vec<String>)> {
        let folder = TemporaryFolder::inside(&std::env::temp_dir())?;
        fs::write(folder.path().join("report.html"), &source.html)?;
        fs::write(folder.path().join("reference.docx"), &source.reference)?;
        let job = Job {
            program: &self.0,
            arguments: &ARGUMENTS.map(OsString::from),
            folder: folder.path(),
            environment: &[],
            limit: LIMIT,
        };
        let finished = process::run(&job, &mut |_| true)?;
        let cause = match (finished.end, fs::read(folder.path().join("report.docx"))) {
            (End::Exited(Some(0)), Ok(bytes)) => {
                return Ok((
                    bytes,
                    finished.stderr.split("[WARNING]").skip(1).map(one_line).collect(),
                ));
            }
            (End::TimedOut, _) => "it took too long",
            _ => finished.stderr.trim().lines().next().unwrap_or("it gave no reason"),
        };
        bail!(
            "{} made no Word file ({cause}); it must be pandoc 3 or later, and a reference.docx must be a Word file",
            self.0.display()
        )
    }
}
