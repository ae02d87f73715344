//! `findings init`. It only ever adds: a second run changes nothing.

mod agents;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use findings_syntax::Shape;
use findings_workspace::settings::{self, Layers};
use findings_workspace::{Change, HistoryError, Settings, Step, Workspace, history, short_commit};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use self::agents::Agent;
use crate::arguments::one_or_many;
use crate::audit::{Audit, Opening, Reach};
use crate::command::Command;
use crate::loading::repository_of;
use crate::{Context, Format, Outcome, Printed, Question};

/// Set up a folder for an audit
#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Init {
    /// The audit's folder [default: --root, or the working directory]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// Where the findings will be submitted
    #[arg(long)]
    platform: Option<String>,
    /// Let git take the findings, for a team that commits them [default: they are kept out of git]
    #[arg(long)]
    shared: bool,
    /// Also give this coding agent the hook, the tools and the skill; may be repeated
    #[arg(long, value_name = "NAME")]
    #[serde(deserialize_with = "one_or_many")]
    agent: Vec<Agent>,
    /// `shared` or `private`, as an editor was told
    #[arg(skip)]
    git: Option<String>,
    /// Ask for an agent if none is given
    #[arg(skip)]
    ask_agent: bool,
}

impl Command for Init {
    const NAME: &str = "init";
    const FORMATS: &[Format] = Format::OF_A_LINE;

    fn run(self, ctx: &Context) -> Result<Outcome> {
        let (chosen, problems) =
            Settings::load(Layers { platform: self.platform.as_deref(), ..Layers::default() });
        if let Some(problem) = problems.first() {
            bail!("{}", problem.message);
        }
        let root = self
            .folder
            .map(|folder| ctx.named(&folder))
            .or(ctx.root.clone())
            .unwrap_or(ctx.cwd.clone());
        let mut agents = self.agent;
        if self.ask_agent && agents.is_empty() {
            agents.push(Agent::ask(ctx)?);
        }
        let for_agents = agents::set_up(ctx, &root, &agents)?;
        ctx.foresee(&root, &for_agents)?;

        let file = root.join(settings::FILE_NAME);
        let (shown, exists) = (ctx.display(&file), ctx.machine.exists(&file));
        let mut data = json!({ "path": shown, "created": !exists });
        let mut outcome = Outcome::default();
        if !exists {
            outcome = start_audit(ctx, &root, chosen.platform)?;
        } else if agents.is_empty() {
            ctx.note(format!("{shown} exists already, and is left as it is."));
        }
        let may_ask = exists && agents.is_empty() && ctx.frontend.wants_optional_questions();
        settle_sharing(ctx, &root, self.shared, self.git, may_ask)?;
        if !agents.is_empty() {
            ctx.save(&root, &for_agents)?;
            let paths = for_agents.steps.iter().flat_map(Step::paths);
            data["written"] = paths.map(|path| ctx.display(path)).collect();
            let said = agents::summary(ctx, &for_agents, &agents);
            let before = match outcome.text.take() {
                Some(Printed::Plain(text)) => text + "\n",
                _ => String::new(),
            };
            outcome = outcome.text(before + &said).message(said.replace('\n', " "));
        }
        Ok(Outcome { data: Outcome::of_data(&data).data, ..outcome })
    }
}

/// In an editor, setting an audit up again asks what `--shared` says.
fn settle_sharing(
    ctx: &Context,
    root: &Path,
    mut is_shared: bool,
    answer: Option<String>,
    may_ask: bool,
) -> Result<()> {
    let audit = Audit::at_root(ctx, root, Reach::Nothing)?;
    let (ws, folder) = (audit.workspace(), audit.workspace().audit_folder());
    if may_ask
        && !is_shared
        && repository_of(ctx.machine, root).is_some()
        && !ctx.is_shared(&ws, &folder)
    {
        let choices =
            [("private", "No: keep them out of git"), ("shared", "Yes: let git take them")];
        let question = Question::pick("Does your team commit its findings?", choices);
        is_shared = ctx.ask_choice("git", answer, question)? == "shared";
    }
    if is_shared { ctx.share(&ws) } else { ctx.keep_private(&ws, &folder) }
}

/// Makes the settings and the folders.
fn start_audit(ctx: &Context, root: &Path, mut platform: Option<String>) -> Result<Outcome> {
    let file = root.join(settings::FILE_NAME);
    let shown = ctx.display(&file);
    if platform.is_none() && ctx.frontend.wants_optional_questions() {
        let mut question = super::settings::which_platform(
            &Audit::open(ctx, &[], Opening::reaching(Reach::Nothing))?.workspace(),
        )
        .or("");
        question.choices.insert(0, (String::new(), "Nowhere: it is a private audit".to_owned()));
        platform = Some(ctx.ask("platform", None, question)?).filter(|it| !it.is_empty());
    }
    let folders =
        Change::default().folder(root.join("grimoire/findings")).folder(root.join("grimoire/pocs"));
    ctx.apply(root, &folders)?;
    let audit = Audit::at_root(ctx, root, Reach::Chosen)?;
    let head = history::tree(&audit.workspace(), "", "HEAD").map(|tree| tree.commit.clone());
    if let Err(why @ (HistoryError::NoGit | HistoryError::TimedOut(_) | HistoryError::Failed(_))) =
        &head
    {
        ctx.warn(format!(
            "no commit is pinned: {why}; once `git log` works here, run `findings pin`"
        ));
    }
    let head = head.ok();
    // Findings that are there already cite the lines of the working copy, whatever HEAD has.
    let is_fresh =
        |head: &&str| audit.findings().is_empty() || is_checked_out(&audit.workspace(), head);
    let shipped = shipped_reports(&audit);
    let pin = head.as_deref().filter(is_fresh);
    ctx.apply(root, &Change::default().create(file, starter(platform.as_deref(), pin, &shipped)))?;

    for name in &shipped {
        ctx.note(format!(
            "{name} came with the code, so it is under `exclude`; if it is yours, take it out."
        ));
    }
    let pinned = pin
        .map(|commit| format!(" Pinned the audit to {}.", short_commit(commit)))
        .unwrap_or_default();
    let made = format!("Made {shown}, grimoire/findings and grimoire/pocs.{pinned}");
    Ok(Outcome::default()
        .text(format!("{made}\nNext: findings new \"<title>\""))
        .message(format!("Set up.{pinned} Next, select some code and make a finding of it.")))
}

/// The reports that are committed beside the code, outside any findings folder. They are most
/// likely earlier audits, whose findings must not end up in this one's report.
fn shipped_reports(audit: &Audit) -> Vec<String> {
    let ws = audit.workspace();
    let reports = audit.files().into_iter().filter(|file| file.document.shape == Shape::Report);
    let is_shipped = |name: &String| {
        !name.split('/').any(|folder| folder.ends_with("findings"))
            && matches!(history::file_at(&ws, "HEAD", name), Ok(Some(_)))
    };
    reports.map(|file| ws.name_of(&file.path)).filter(is_shipped).collect()
}

/// Whether each file that the findings cite has the lines that `commit` has. Their endings do not
/// count, because git may change them in a checkout.
fn is_checked_out(ws: &Workspace, commit: &str) -> bool {
    ws.findings().flat_map(|(_, finding)| ws.cited_lines(finding)).all(|(_, cited)| {
        let then = || history::file_at(ws, commit, &cited.file.name).ok().flatten();
        cited.pin.commit().is_some()
            || then().is_some_and(|then| then.text.lines().eq(cited.file.text.lines()))
    })
}

fn starter(platform: Option<&str>, pin: Option<&str>, shipped: &[String]) -> String {
    let exclude =
        toml::Value::from(shipped.iter().map(|name| settings::glob_of(name)).collect::<Vec<_>>());
    let platform = platform
        .map_or("# platform = \"sherlock\"".to_owned(), |name| format!("platform = \"{name}\""));
    let commit =
        pin.map_or("# commit = \"0123abc\"".to_owned(), |commit| format!("commit = \"{commit}\""));
    format!(
        "\
# Where the findings will be submitted. Unset, each finding's own template decides.
{platform}

# The audited commit. With it, cited lines stay right when the code moves.
{commit}

# The files under audit. Unset, scope.txt or the contest's README decides.
# scope = [\"src\", \"!src/mocks\"]

# Markdown that holds no findings of yours, such as earlier audits.
exclude = {exclude}

# The level of a rule: error, warning, info, hint or off. `findings rule` lists them.
[rules]
# file-name = \"off\"
"
    )
}

#[cfg(test)]
mod tests {
    use findings_text::Text;
    use findings_workspace::testing::Fixture;

    use super::*;

    #[test]
    fn a_checkout_with_other_line_endings_is_still_the_commit() {
        let fixture = Fixture::new(
            "--- A.sol @abc1234\ncontract A {\n}\n--- A.sol\n--- findings/a.md\nSee A.sol:1.",
        );
        let is_commit = |code: &str| {
            let mut snapshot = fixture.workspace().fork();
            snapshot.set_overlay(&fixture.path("A.sol"), Some(Text::new(code)));
            is_checked_out(&snapshot.workspace(), "abc1234")
        };
        assert!(is_commit("contract A {\r\n}\r\n"));
        assert!(!is_commit("contract B {\r\n}\r\n"));
    }
}
