//! `findings merge`

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use findings_map::{JsonFinding, JsonFindings};
use findings_syntax::key;
use findings_text::{Page, plural};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::arguments::one_or_many;
use crate::command::Command;
use crate::{Context, Format, Outcome};

/// Merge the JSON findings of several agents. For your own, use `dupes`
#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Merge {
    /// JSON findings and module summaries, or `-` for stdin
    #[arg(required = true, value_name = "FILE")]
    #[serde(deserialize_with = "one_or_many")]
    files: Vec<PathBuf>,
}

impl Command for Merge {
    const NAME: &str = "merge";
    const FORMATS: &[Format] = &[Format::Json, Format::Text, Format::Markdown, Format::Html];

    /// A file that cannot be read does not stop the others, but the command fails, so that no script
    /// takes a part for the whole.
    fn run(self, ctx: &Context) -> Result<Outcome> {
        let read = |path: &Path| {
            JsonFindings::parse(&ctx.read_input(path)?)
                .map_err(|error| anyhow!("{}: {error}", path.display()))
        };
        let mut inputs = Vec::new();
        for path in &self.files {
            match read(path) {
                Ok(input) => inputs.push(input),
                Err(error) => ctx.warn(error.to_string()),
            }
        }
        ensure!(!inputs.is_empty(), "nothing was merged; correct the files named above");
        let unread = self.files.len() - inputs.len();
        let given: usize = inputs.iter().map(|input| input.findings.len()).sum();
        let merged = JsonFindings::merge(inputs);
        ctx.note(format!("Kept {} of {}.", merged.findings.len(), plural(given, "finding")));

        let mut page = Page::new("Merged findings");
        page.table(["Confidence", "Severity", "Title"], merged.findings.iter().map(row));
        let outcome = Outcome::of_data(&merged).page(page);
        if unread > 0 {
            return Ok(outcome.failed(anyhow!(
                "the result lacks {}; correct what is named above",
                plural(unread, "file")
            )));
        }
        Ok(outcome)
    }
}

fn row(finding: &JsonFinding) -> [String; 3] {
    let confidence = finding.confidence().map_or("-".to_owned(), |number| number.to_string());
    let title = finding.text(key::TITLE).or(finding.text(key::ROOT_CAUSE_KEY)).unwrap_or_default();
    [confidence, finding.text(key::SEVERITY).unwrap_or("-").to_owned(), title.to_owned()]
}
