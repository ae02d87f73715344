//! Draws a diagram with Mermaid's `mmdc`, whose browser is confined as the one that prints is.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use findings_commands::machine::{End, Job};
use findings_text::{one_line, shortened};
use serde_json::json;

use super::chromium::{self, Chromium};
use super::process;
use super::temporary::TemporaryFolder;

const ARGUMENTS: [&str; 5] = [
    "--quiet",
    "--input=diagram.mmd",
    "--output=diagram.svg",
    "--configFile=mermaid.json",
    "--puppeteerConfigFile=browser.json",
];
/// A diagram cannot override the keys under `secure`.
const SETTINGS: &str = r#"{
    "securityLevel": "strict", "maxEdges": 200, "htmlLabels": false, "flowchart": { "htmlLabels": false },
    "fontFamily": "Helvetica, Arial, sans-serif", "themeCSS": ".edgeLabel rect { opacity: 1; fill: #fff }",
    "secure": ["secure", "securityLevel", "startOnLoad", "maxTextSize", "maxEdges", "htmlLabels", "themeCSS"]
}"#;
const LIMIT: Duration = Duration::from_secs(30);

pub fn draw(root: &Path, source: &str) -> Result<String> {
    // An editor's preview asks again after each edit, and a browser takes seconds to start.
    static DRAWN: Mutex<BTreeMap<String, Result<String, String>>> = Mutex::new(BTreeMap::new());
    let program = process::find("mmdc", &[root]).context(
        "diagrams are drawn by Mermaid's `mmdc`, which is not on PATH; run `npm install --global @mermaid-js/mermaid-cli`",
    )?;
    let mut drawn = DRAWN.lock().unwrap_or_else(PoisonError::into_inner);
    let first_time = || run(root, &program, source).map_err(|why| format!("{why:#}"));
    drawn.entry(source.to_owned()).or_insert_with(first_time).clone().map_err(|why| anyhow!(why))
}

fn run(root: &Path, program: &Path, source: &str) -> Result<String> {
    let folder = TemporaryFolder::inside(&std::env::temp_dir())?;
    let folder = folder.path();
    let mut browser = json!({
        "args": chromium::flags()?, "headless": true, "pipe": true, "userDataDir": folder.join("profile"),
    });
    // Otherwise `mmdc` takes the browser that was installed with it.
    if let Ok(Chromium(path)) = Chromium::find(root) {
        browser["executablePath"] = json!(path);
    }
    fs::write(folder.join("browser.json"), browser.to_string())?;
    fs::write(folder.join("mermaid.json"), SETTINGS)?;
    fs::write(folder.join("diagram.mmd"), source)?;
    let arguments = &ARGUMENTS.map(OsString::from);
    let job = Job { program, arguments, folder, environment: &[], limit: LIMIT };
    let finished = process::run(&job, &mut |_| true)?;
    match (finished.end, fs::read_to_string(folder.join("diagram.svg"))) {
        (End::Exited(Some(0)), Ok(svg)) => Ok(svg),
        (End::TimedOut, _) => bail!("it took more than {} s; split it", LIMIT.as_secs()),
        _ => {
            let before_the_trace = finished.stderr.split("    at ").next().unwrap_or_default();
            bail!("mmdc says: {}", shortened(&one_line(before_the_trace), 200))
        }
    }
}
