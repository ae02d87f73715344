//! `findings platform` and `findings pin`: the two settings that every audit needs.

use anyhow::{Context as _, Result};
use findings_platforms::criteria::Mode;
use findings_text::{Edit, capitalized};
use findings_workspace::settings::FILE_NAME;
use findings_workspace::{Change, ReadError, Workspace, history, short_commit};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use toml_edit::{DocumentMut, Value};

use crate::audit::{Audit, Opening, Reach};
use crate::command::Command;
use crate::{Context, Format, Outcome, Question};

/// Set the platform whose template and criteria apply
#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct SwitchPlatform {
    /// Where the findings will be submitted, such as sherlock
    platform: Option<String>,
}

impl Command for SwitchPlatform {
    const NAME: &str = "platform";
    const FORMATS: &[Format] = Format::OF_A_LINE;

    fn run(self, ctx: &Context) -> Result<Outcome> {
        let audit = Audit::open(ctx, &[], Opening::reaching(Reach::Nothing))?;
        let ws = audit.workspace();
        let platform = ctx.ask_choice("platform", self.platform, which_platform(&ws))?;
        set(ctx, &ws, "platform", &platform)?;
        ctx.note(format!("Findings are now judged for {platform}."));
        Ok(Outcome::of_data(&json!({ "platform": platform })))
    }
}

/// Set the audited commit, so that cited lines stay right when the code moves
#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Pin {
    /// The audited commit, or a branch or a tag that names it now [default: HEAD]
    #[arg(value_name = "REV")]
    commit: Option<String>,
}

impl Command for Pin {
    const NAME: &str = "pin";
    const FORMATS: &[Format] = Format::OF_A_LINE;

    fn run(self, ctx: &Context) -> Result<Outcome> {
        let audit = Audit::open(ctx, &[], Opening::default())?;
        let ws = audit.workspace();
        let given = ctx.ask(
            "commit",
            self.commit,
            Question::text("The audited commit; leave it empty for the one that is checked out")
                .or(""),
        )?;
        let commit = history::find_commit(
            &ws,
            Some(given.trim()).filter(|it| !it.is_empty()).unwrap_or("HEAD"),
        )?;
        let old = ws
            .settings()
            .commit
            .as_deref()
            .filter(|old| history::find_commit(&ws, old).is_ok_and(|old| old != commit));
        set(ctx, &ws, "commit", &commit)?;
        ctx.note(format!("Pinned the audit to {}.", short_commit(&commit)));
        if let Some(old) = old.filter(|_| ws.findings().next().is_some()).map(short_commit) {
            let remedy = ctx.by_flag_or(
                format!("`findings drift --from {old} --apply` moves them"),
                "pin that again, and review the fixes to move them".to_owned(),
            );
            ctx.warn(format!("the findings' lines were of {old}; {remedy}"));
        }
        Ok(Outcome::of_data(&json!({ "commit": commit })))
    }
}

pub(super) fn which_platform(ws: &Workspace) -> Question {
    let choice = |name: String| {
        let label = match ws.criteria_of(&name) {
            Ok(criteria) if criteria.mode == Mode::Audit => {
                format!("A private audit, with the {} template", capitalized(&name))
            }
            Ok(criteria) if criteria.name == name => criteria.label.clone(),
            _ => capitalized(&name),
        };
        let is_active = ws.settings().platform.as_ref() == Some(&name);
        (name, if is_active { format!("{label} (active)") } else { label })
    };
    Question::pick(
        "Where will the findings be submitted?",
        ws.settings().platforms().into_iter().map(choice),
    )
}

pub(super) fn set(ctx: &Context, ws: &Workspace, key: &str, value: &str) -> Result<()> {
    let path = ws.path_of(FILE_NAME);
    let change = match ws.file(FILE_NAME) {
        Err(ReadError::NotFound) => Change::default().create(path, with_setting("", key, value)?),
        file => {
            let old = &file.with_context(|| format!("cannot read {FILE_NAME}"))?.text;
            let new =
                with_setting(old, key, value)?.replace("\r\n", "\n").replace('\n', old.newline());
            Change::default().edit(&path, old, vec![Edit::between(old, &new)])
        }
    };
    ctx.apply(ws.root(), &change)
}

fn with_setting(settings: &str, key: &str, value: &str) -> Result<String> {
    let broken = || format!("{FILE_NAME} is not valid TOML; correct it first");
    let mut document: DocumentMut = settings.parse().with_context(broken)?;
    let mut value = Value::from(value);
    if let Some(old) = document.get(key).and_then(|item| item.as_value()) {
        // The comment after the value belongs to it.
        *value.decor_mut() = old.decor().clone();
    }
    document[key] = value.into();
    Ok(document.to_string())
}
