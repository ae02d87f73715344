//! `findings cite`

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use findings_workspace::quoting;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::audit::{Audit, Opening};
use crate::command::Command;
use crate::position::Position;
use crate::{Context, Format, Outcome, Question};

/// Add lines of the code to a finding, as they are at the audited commit
#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Cite {
    /// Lines of the working copy, such as src/Vault.sol:40-52
    #[arg(required = true, value_name = "FILE:LINES")]
    code: PathBuf,
    /// The finding to add them to, as FILE or, in a report, FILE:LINE [default: the only one]
    #[arg(long, value_name = "FILE")]
    finding: Option<String>,
}

impl Command for Cite {
    const NAME: &str = "cite";
    const FORMATS: &[Format] = Format::OF_A_LINE;

    fn run(self, ctx: &Context) -> Result<Outcome> {
        let position = Position::of_code(ctx, &self.code)?;
        let audit = Audit::open_around(ctx, &position, Opening::default())?;
        let (ws, findings) = (audit.workspace(), audit.findings());
        let (file, lines) = position.code(&ws)?;

        let choices = findings.iter().map(|&found| (ctx.place_of(found), found.1.rated_heading()));
        let question = Question::pick("Add these lines to", choices)
            .detailed(findings.iter().map(|it| ws.name_of(&it.0.path)));
        let chosen = match findings.as_slice() {
            [] => bail!("there is no finding yet; make a new one from the selection"),
            [only] => ctx.ask("finding", self.finding, question.or(ctx.place_of(*only)))?,
            _ => ctx.ask("finding", self.finding, question)?,
        };
        let wanted = Position::of_findings(ctx, Path::new(&chosen))?;
        let &[target] =
            findings.iter().filter(|found| wanted.holds(found)).collect::<Vec<_>>().as_slice()
        else {
            bail!("there is no one finding at {chosen}; name one as `path:line`");
        };
        let change = quoting::add_to_finding(&ws, &file, lines, *target)?;
        ctx.apply(ws.root(), &change)?;
        let place = ctx.place_of(*target);
        ctx.note(if change.steps.is_empty() {
            format!("{place} cites those lines already.")
        } else {
            format!("Added the lines to {place}.")
        });
        Ok(Outcome::of_data(
            &json!({ "path": ctx.display(&target.0.path), "line": target.1.line() }),
        ))
    }
}
