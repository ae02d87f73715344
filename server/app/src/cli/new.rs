//! `findings new`

use anyhow::{Result, ensure};
use findings_syntax::Severity;
use findings_workspace::{Change, Draft};

use super::{Format, Status};
use crate::disk;
use crate::project::Project;
use crate::shell::Shell;

#[derive(clap::Args)]
pub struct Args {
    /// Where, how, and with what impact; the file is named after it
    title: String,
    #[arg(long, value_parser = severity)]
    severity: Option<Severity>,
    /// The kind of flaw, such as reentrancy
    #[arg(long = "type", value_name = "TYPE")]
    kind: Option<String>,
    /// The affected code, such as src/Vault.sol:40-52; may be repeated
    #[arg(long, value_name = "CITATION")]
    context: Vec<String>,
    /// Start from this platform's template
    #[arg(long)]
    platform: Option<String>,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

pub fn severity(word: &str) -> Result<Severity, String> {
    Severity::parse(word)
        .ok_or_else(|| format!("expected one of {}", Severity::ALL.map(Severity::name).join(", ")))
}

pub fn run(args: Args, shell: &Shell) -> Result<Status> {
    ensure!(
        !args.title.trim().is_empty(),
        "the title is empty; say where the flaw is, how it works and what it costs"
    );
    let project = Project::open_empty(shell, args.platform.as_deref())?;
    let draft = Draft {
        title: args.title,
        severity: args.severity,
        kind: args.kind,
        context: args.context,
    };
    let (path, text) = project.workspace().new_finding(&draft);
    disk::apply(project.root(), &Change::creating(path.clone(), text))?;
    match args.format {
        Format::Text => shell.print(shell.display(&path))?,
        Format::Json => shell.json(&serde_json::json!({ "path": shell.display(&path) }))?,
    }
    Ok(Status::Clean)
}
