//! `findings permalink`

use anyhow::{Context, Result, bail, ensure};
use findings_ide::features::source;
use findings_syntax::Citation;
use findings_workspace::Resolution;

use crate::cli::Format;
use crate::project::Project;
use crate::shell::Shell;

#[derive(clap::Args)]
pub struct Args {
    /// As in a finding: `src/Vault.sol:12-20`, `Vault.sol#L12` or `Vault::withdraw`
    citation: String,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

pub fn run(args: &Args, shell: &Shell) -> Result<()> {
    let project = Project::open_empty(shell, None)?;
    let (ws, written) = (project.workspace(), &args.citation);
    let citation =
        Citation::parse(written).context("name some code, such as src/Vault.sol:12-20")?;
    let now = match ws.resolve_at(&citation, None) {
        Resolution::Found(located) => located,
        Resolution::Ambiguous(names) => {
            bail!("`{written}` may mean {}; give more of the path", names.join(" or "))
        }
        _ => bail!(
            "`{written}` is not in the code under {}; check the name",
            shell.display(ws.root())
        ),
    };
    ensure!(
        now.lines == now.valid_lines(),
        "{} has lines 1 to {}; give a range within them",
        now.file.name,
        now.file.text.line_count()
    );
    let url = source::permalink(&ws, &now.file, now.lines)?;
    match args.format {
        Format::Text => shell.print(url),
        Format::Json => shell.json(&serde_json::json!({ "url": url })),
    }
}
