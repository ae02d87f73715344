//! Sets a coding agent up in a project. It only adds to the agent's settings, and keeps their layout
//! and their comments.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context as _, Result, anyhow, bail};
use clap::ValueEnum;
use findings_text::{Text, listed};
use findings_workspace::Change;
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstObjectProp, CstRootNode};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use toml_edit::{DocumentMut, Item, Table};

use crate::{Context, Question};

/// The name of our entry in each list of servers.
const NAME: &str = "findings";
/// A hook whose command holds this is ours, wherever the binary lies and whatever flags follow.
const HOOK: &str = "findings hook";

/// The text of a file of the plugin.
macro_rules! plugin {
    ($name:literal) => {
        include_str!(concat!("../../../../../editors/agents/", $name))
    };
}

/// The text of a file of settings for another agent.
macro_rules! settings {
    ($name:literal) => {
        include_str!(concat!("../../../data/agents/", $name))
    };
}

const OPENCODE: &str = "opencode.json";
const HOOKS: &str = plugin!("hooks/hooks.json");
const SKILL: &str = plugin!("skills/findings/SKILL.md");
const SHARED_SKILL: (&str, &str) = (".agents/skills/findings/SKILL.md", SKILL);

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub(super) enum Agent {
    #[value(alias = "claude-code")]
    #[serde(alias = "claude-code")]
    Claude,
    Codex,
    #[value(alias = "gemini-cli")]
    #[serde(alias = "gemini-cli")]
    Gemini,
    Cursor,
    Opencode,
}

impl Agent {
    pub fn ask(ctx: &Context) -> Result<Self> {
        let named =
            |agent: &Self| Some((agent.to_possible_value()?.get_name().to_owned(), agent.label()));
        let question =
            Question::pick("Which agent?", Self::value_variants().iter().filter_map(named));
        Self::from_str(&ctx.ask("agent", None, question)?, true).map_err(|why| anyhow!(why))
    }

    const fn label(self) -> &'static str {
        match self {
            Self::Claude => "Claude Code",
            Self::Codex => "Codex",
            Self::Gemini => "Gemini CLI",
            Self::Cursor => "Cursor",
            Self::Opencode => "OpenCode",
        }
    }

    /// Each file's path from the root, with what it has to hold.
    const fn files(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Claude => &[
                (".claude/settings.json", HOOKS),
                (".mcp.json", plugin!(".mcp.json")),
                (".claude/skills/findings/SKILL.md", SKILL),
            ],
            Self::Codex => &[
                (".codex/hooks.json", HOOKS),
                (".codex/config.toml", settings!("codex.toml")),
                SHARED_SKILL,
            ],
            Self::Gemini => &[(".gemini/settings.json", settings!("gemini.json")), SHARED_SKILL],
            Self::Cursor => &[
                (".cursor/hooks.json", settings!("cursor-hooks.json")),
                (".cursor/mcp.json", settings!("cursor-mcp.json")),
                SHARED_SKILL,
            ],
            Self::Opencode => &[
                (OPENCODE, settings!("opencode.json")),
                (".opencode/plugins/findings.js", plugin!("opencode.js")),
                SHARED_SKILL,
            ],
        }
    }
}

/// The change that sets the `agents` up in `root`. It is empty if they are.
pub(super) fn set_up(ctx: &Context, root: &Path, agents: &[Agent]) -> Result<Change> {
    let files: BTreeMap<_, _> = agents.iter().flat_map(|agent| agent.files()).copied().collect();
    let mut change = Change::default();
    for (name, wanted) in files {
        let commented = root.join("opencode.jsonc");
        let is_commented = name == OPENCODE && ctx.machine.exists(&commented);
        let path = if is_commented { commented } else { root.join(name) };
        let shown = ctx.display(&path);
        let old = ctx.read_text_if_any(&path)?;
        let mut kept = Vec::new();
        let new = match &old {
            Some(old) => completed(name, old, wanted, &mut kept).with_context(|| {
                format!("nothing was written; mend {shown}, and run this again")
            })?,
            None => wanted.to_owned(),
        };
        for part in kept {
            ctx.warn(format!("{shown} has {part} of its own, which is left as it is; see that it is yours, or remove it and run this again"));
        }
        change = change.replace(path, old.as_ref(), &new);
    }
    if !agents.is_empty() && ctx.machine.find_program(NAME).is_none() {
        ctx.warn("`findings` is not on PATH, so the agent cannot start the hook or the server; install it there");
    }
    Ok(change)
}

pub(super) fn summary(ctx: &Context, change: &Change, agents: &[Agent]) -> String {
    let names = listed(agents.iter().map(|agent| agent.label()));
    if change.steps.is_empty() {
        return format!("Nothing had to be added for {names}.");
    }
    let written = ctx.describe(change).join(".\n");
    format!(
        "{written}.\nSet up for {names}. When it starts here, approve the hook and the server, which run `findings` from PATH."
    )
}

/// `old` with what it lacks of `wanted`. The parts in which it says something else are added to `kept`.
fn completed(name: &str, old: &Text, wanted: &str, kept: &mut Vec<String>) -> Result<String> {
    if name.ends_with(".md") || name.ends_with(".js") {
        kept.extend((!old.lines().eq(wanted.lines())).then(|| "a text".to_owned()));
        return Ok(old.to_string());
    }
    if name.ends_with(".toml") {
        return completed_toml(old, wanted, kept);
    }
    let document = CstRootNode::parse(old, &ParseOptions::default())?;
    let top = document.object_value_or_create().context("it is not an object")?;
    if name == OPENCODE {
        drop_language_server(&top);
    }
    complete(&top, &serde_json::from_str(wanted)?, kept)?;
    Ok(document.to_string())
}

/// An `lsp` that names only us is from an earlier release. With one, OpenCode also runs all of its own
/// servers, and some of those download themselves or build the audited code.
fn drop_language_server(top: &CstObject) {
    let is_ours = |it: &CstObjectProp| {
        let servers = it.value().and_then(|it| it.to_serde_value());
        servers.is_some_and(|it| it.as_object().is_some_and(|it| it.keys().eq([NAME])))
    };
    top.get("lsp").filter(is_ours).into_iter().for_each(CstObjectProp::remove);
}

/// Whether `entry` starts our server as `wanted` does, or with no options.
fn is_our_server(entry: &Value, wanted: &Value) -> bool {
    let mut plain = wanted.clone();
    for words in plain.as_object_mut().into_iter().flat_map(|it| it.values_mut()) {
        if let Value::Array(words) = words {
            words.truncate(words.iter().position(|it| it == "mcp").map_or(0, |at| at + 1));
        }
    }
    entry == wanted || *entry == plain
}

fn complete(object: &CstObject, wanted: &Value, kept: &mut Vec<String>) -> Result<()> {
    for (key, wanted) in wanted.as_object().into_iter().flatten() {
        let Some(own) = object.get(key) else {
            object.append(key, input(wanted));
            continue;
        };
        match (wanted, own.object_value(), own.array_value()) {
            _ if key == NAME => {
                let entry = own.value().and_then(|it| it.to_serde_value());
                let is_ours = entry.is_some_and(|it| is_our_server(&it, wanted));
                kept.extend((!is_ours).then(|| format!("a server `{NAME}`")));
            }
            (Value::Object(_), Some(inner), _) => complete(&inner, wanted, kept)?,
            (Value::Array(hooks), _, Some(list)) => {
                let runs_us = |it: &Value| it.to_string().contains(HOOK);
                if !list.to_serde_value().as_ref().is_some_and(runs_us) {
                    hooks.iter().for_each(|hook| drop(list.append(input(hook))));
                }
                // Any tool may write a finding.
                for group in list.elements().iter().filter_map(|it| it.as_object()) {
                    let value = group.to_serde_value().unwrap_or_default();
                    let is_ours = value["hooks"]
                        .as_array()
                        .is_some_and(|it| it.iter().all(runs_us) && !it.is_empty());
                    group
                        .get("matcher")
                        .filter(|_| is_ours)
                        .into_iter()
                        .for_each(CstObjectProp::remove);
                }
            }
            (Value::Object(_), ..) => bail!("`{key}` is not an object"),
            (Value::Array(_), ..) => bail!("`{key}` is not a list"),
            _ => {}
        }
    }
    Ok(())
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(it) => CstInputValue::Bool(*it),
        Value::Number(it) => CstInputValue::Number(it.to_string()),
        Value::String(it) => CstInputValue::String(it.clone()),
        Value::Array(it) => CstInputValue::Array(it.iter().map(input).collect()),
        Value::Object(it) => {
            CstInputValue::Object(it.iter().map(|(key, it)| (key.clone(), input(it))).collect())
        }
    }
}

fn completed_toml(old: &Text, wanted: &str, kept: &mut Vec<String>) -> Result<String> {
    const SERVERS: &str = "mcp_servers";
    let (mut document, wanted): (DocumentMut, DocumentMut) = (old.parse()?, wanted.parse()?);
    let mut ours = Table::new();
    ours.extend(
        wanted[SERVERS][NAME].as_table().into_iter().flatten().map(|(key, it)| (key, it.clone())),
    );
    let mut headless = Table::new();
    headless.set_implicit(true);
    let servers = document.entry(SERVERS).or_insert(headless.into()).as_table_like_mut();
    let servers = servers.with_context(|| format!("`{SERVERS}` is not a table"))?;
    if let Some(own) = servers.get(NAME) {
        let is_ours = own.get("command").and_then(Item::as_str) == Some(NAME);
        kept.extend((!is_ours).then(|| format!("a server `{NAME}`")));
        return Ok(old.to_string());
    }
    servers.insert(NAME, ours.into());
    Ok(document.to_string())
}
