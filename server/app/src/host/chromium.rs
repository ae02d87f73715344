//! Prints a page to PDF, with a browser that is cut off from the network and from the user's profile.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use findings_commands::machine::{End, Job, Printer};

use super::process;
use super::temporary::TemporaryFolder;

const NAMES: [&str; 7] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
    "msedge",
];
/// Where the installers put them, which is not on `PATH`: under `/Applications` on macOS, and under
/// the folders for programs on Windows.
const INSTALLED: [&str; 6] = [
    "Google Chrome.app/Contents/MacOS/Google Chrome",
    "Chromium.app/Contents/MacOS/Chromium",
    "Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    "Google/Chrome/Application/chrome.exe",
    "Chromium/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
];
const FLAGS: [&str; 10] = [
    "--headless",
    "--use-mock-keychain",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--disable-extensions",
    "--disable-background-networking",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--font-render-hinting=none",
];
const LIMIT: Duration = Duration::from_secs(300);

pub struct Chromium(pub(super) PathBuf);

impl Chromium {
    pub fn find(root: &Path) -> Result<Self> {
        let named = |variable: &str| std::env::var_os(variable).map(PathBuf::from);
        let folders =
            ["LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)"].into_iter().filter_map(named);
        let folders = folders
            .chain(["/Applications".into()])
            .chain(dirs::home_dir().map(|it| it.join("Applications")));
        let installed = folders.flat_map(|folder| INSTALLED.map(|it| folder.join(it)));
        process::first_trusted(named("CHROME_PATH"), &[root])
            .or_else(|| NAMES.into_iter().find_map(|name| process::find(name, &[root])))
            .or_else(|| process::first_trusted(installed, &[root]))
            .map(Self)
            .context("a PDF is printed by Chromium, Chrome or Edge, and none was found; install one or name it in CHROME_PATH, or write .html and print that from any browser")
    }
}

/// What the browser is always started with.
pub(super) fn flags() -> Result<Vec<&'static str>> {
    // Chromium's sandbox refuses to start as root, as in a container.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&tempfile::tempfile()?.metadata()?) == 0 {
        return Ok([&FLAGS[..], &["--no-sandbox"]].concat());
    }
    Ok(FLAGS.into())
}

impl Printer for Chromium {
    fn print(&self, html: &str, output: &Path) -> Result<Vec<u8>> {
        self.print_with("--generate-pdf-document-outline", html, output)
    }

    fn lay_out(&self, html: &str, output: &Path) -> Result<Vec<u8>> {
        // What is hidden keeps its room. Only a link that is drawn gives its target a destination.
        let unpainted = "<style>* { visibility: hidden } a { visibility: visible }</style>";
        self.print_with("--disable-pdf-tagging", &format!("{html}{unpainted}"), output)
    }

    fn lacks(&self, text: &str) -> Vec<char> {
        super::fonts::lacking(text)
    }
}

impl Chromium {
    /// It works next to `output`, because a browser from Snap cannot see the temporary folder.
    fn print_with(&self, flag: &str, html: &str, output: &Path) -> Result<Vec<u8>> {
        let beside = output.ancestors().skip(1).find(|folder| folder.is_dir()).unwrap_or(output);
        let folder = TemporaryFolder::inside(beside)
            .with_context(|| format!("cannot write in {}", beside.display()))?;
        let (page, pdf) = (folder.path().join("report.html"), folder.path().join("report.pdf"));
        fs::write(&page, html)?;

        let with_path =
            |flag: &str, path: &Path| OsString::from_iter([flag.as_ref(), path.as_os_str()]);
        let mut arguments = Vec::from_iter(flags()?.into_iter().map(OsString::from));
        arguments.extend([
            "--no-pdf-header-footer".into(),
            flag.into(),
            with_path("--user-data-dir=", &folder.path().join("profile")),
            with_path("--print-to-pdf=", &pdf),
            page.into(),
        ]);
        let job = Job {
            program: &self.0,
            arguments: &arguments,
            folder: folder.path(),
            environment: &[],
            limit: LIMIT,
        };
        let finished = process::run(&job, &mut |_| true)?;
        let cause = match (finished.end, fs::read(pdf)) {
            (End::Exited(_), Ok(bytes)) if bytes.trim_ascii_end().ends_with(b"%%EOF") => {
                return Ok(bytes);
            }
            (End::TimedOut, _) => "it took too long",
            _ => finished.stderr.trim().lines().next_back().unwrap_or("it gave no reason"),
        };
        bail!(
            "{} made no PDF ({cause}); write .html and print that from any browser",
            self.0.display()
        )
    }
}
