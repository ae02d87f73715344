//! `findings permalink`

use std::path::PathBuf;

use anyhow::{Context as _, Result};
use findings_text::paths;
use findings_workspace::{Permalink as Link, Workspace, history, quoting};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::audit::{Audit, Opening, Reach};
use crate::command::Command;
use crate::position::Position;
use crate::{Context, Format, Outcome};

/// Print a link to lines of the working copy, at the audited commit
#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Permalink {
    /// As in a finding: `src/Vault.sol:12-20`, `Vault.sol#L12` or `Vault::withdraw`
    #[arg(required_unless_present = "from")]
    citation: Option<String>,
    /// Instead, link these lines of a file; in a finding, what it cites at FILE:LINE:COLUMN
    #[arg(long, value_name = "FILE:LINES", conflicts_with = "citation")]
    from: Option<PathBuf>,
}

impl Command for Permalink {
    const NAME: &str = "permalink";
    const FORMATS: &[Format] = Format::OF_A_LINE;

    fn run(self, ctx: &Context) -> Result<Outcome> {
        let given = self.from.or(self.citation.map(PathBuf::from)).unwrap_or_default();
        let position = Position::of_code(ctx, &given)?;
        let audit = Audit::open_around(ctx, &position, Opening::reaching(Reach::Nothing))?;
        let Link { url, doubt } = link(ctx, &audit.workspace(), &position)?;
        doubt.inspect(|doubt| ctx.warn(format!("the link may be dead: {doubt}")));
        Ok(Outcome::of_data(&json!({ "url": url })).message(format!("Copied {url}")).text(url))
    }
}

/// In a finding, the position must be on a citation.
fn link(ctx: &Context, ws: &Workspace, position: &Position) -> Result<Link> {
    if !paths::is_markdown(&position.path) {
        let (file, lines) = position.code(ws)?;
        return Ok(quoting::permalink(ws, &file, position.lines().and(Some(lines)))?);
    }
    let audit = Audit::open_one(ctx, &position.path)?;
    let cited = audit.files().into_iter().find_map(|file| {
        let offset = position.span(file.text())?.start;
        let passage = file.document.passage_at(offset)?;
        ws.resolve(passage, passage.citation_at(offset)?).located()
    });
    Ok(history::permalink(
        ws,
        &cited.context("select some code, or put the cursor on a citation, first")?,
    )?)
}
