//! The commands as tools for a coding agent: which it gets, and what each may do.

use std::sync::LazyLock;

use anyhow::{Context as _, Result, bail};
use findings_text::{listed, one_line, paths};
use serde_json::{Map, Value, json};

use crate::{Definition, Format, Runnable, all};

/// No tool takes these. Only a person may replace a file that we did not write, or be interviewed.
const WITHHELD: [&str; 4] = ["force", "resolve", "preview", "statically_verified"];

pub struct Tool {
    /// The command's, with `_` for a space. A command that can both read and write is two tools.
    pub name: String,
    pub effect: Effect,
    command: &'static Definition,
    /// Instead of the command's own help.
    about: Option<&'static str>,
    /// Flags that are always set.
    preset: &'static [&'static str],
    /// Arguments of the command that it does not take.
    omitted: &'static [&'static str],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Reads,
    /// It makes files or adds to them, and takes nothing away.
    Adds,
    Changes,
    /// It runs the audited repository's code.
    Runs,
}

pub fn tools() -> &'static [Tool] {
    use Effect::{Adds, Changes, Reads, Runs};
    static TOOLS: LazyLock<Vec<Tool>> = LazyLock::new(|| {
        vec![
            Tool::of("template", Reads),
            Tool::of("lookup", Reads),
            Tool::of("check", Reads)
                .about("Report what is wrong in findings: their form, names, lines and quoted code")
                .without(&["fix", "unsafe_fixes"]),
            Tool::of("evidence", Reads),
            Tool::of("list", Reads),
            Tool::of("dupes", Reads).without(&["settle", "keep", "take_out", "decision"]),
            Tool::of("score", Reads).without(&["write"]),
            Tool::of("triage", Reads).without(&["ledger", "verify", "revise"]),
            Tool::of("drift", Reads).without(&["apply", "accept_changed", "run_pocs"]),
            Tool::of("scope", Reads).without(&["reviewed", "unreviewed", "auditor", "whole"]),
            Tool::of("tags", Reads),
            Tool::of("permalink", Reads),
            Tool::of("map", Reads).without(&["place"]),
            Tool::of("bundle", Reads)
                .about("Give the review bundle of one contract: its code, leads and checklist")
                .with(&["print"])
                .without(&["output"]),
            Tool::of("merge", Reads),
            Tool::of("export", Reads),
            Tool::of("rule", Reads),
            Tool::of("schema", Reads),
            Tool::of("new", Adds),
            Tool::of("cite", Adds),
            Tool::of("import", Changes),
            Tool::of("check", Changes)
                .named("fix")
                .about(
                    "Make the fixes that preserve what a finding claims, and report what is left",
                )
                .with(&["fix"]),
            Tool::of("set", Changes),
            Tool::of("dismiss", Changes),
            Tool::of("dupes", Changes)
                .named("settle")
                .about("Merge, dismiss, cross-reference or tell apart duplicate findings")
                .without(&["paths", "compare"]),
            Tool::of("answer rule", Changes),
            Tool::of("answer flag", Changes),
            Tool::of("answer signal", Changes),
            Tool::of("answer triage", Changes),
            Tool::of("report", Changes),
            Tool::of("review init", Adds),
            Tool::of("review next", Changes),
            Tool::of("review record", Changes),
            Tool::of("review status", Changes),
            Tool::of("review scorecard", Changes),
            Tool::of("poc", Adds)
                .named("poc_create")
                .about("Start a Foundry test that imports the contracts which a finding cites")
                .with(&["create"])
                .without(&["timeout", "last", "with_fix", "with_tests", "at", "into", "show_fix"]),
            Tool::of("poc", Reads)
                .named("poc_show_fix")
                .about("Show how a recommendation's diff applies to the code, or why it does not")
                .with(&["show_fix"])
                .without(&["timeout", "last", "with_fix", "with_tests", "into", "create"]),
            Tool::of("drift", Runs)
                .named("drift_run_pocs")
                .about("Run each finding's PoC on the audited commit and on the fix. This runs the audited code")
                .with(&["run_pocs"])
                .without(&["apply", "accept_changed", "unexplained"]),
            Tool::of("poc", Runs).without(&["create"]),
        ]
    });
    &TOOLS
}

impl Tool {
    pub const fn command(&self) -> &'static str {
        self.command.name
    }

    pub fn description(&self) -> String {
        let schema = (self.command.schema)().to_value();
        let help = schema["description"].as_str().and_then(|it| it.split("\n\n").next());
        one_line(self.about.or(help).unwrap_or_default())
    }

    /// The JSON Schema of each argument that it takes.
    pub fn arguments(&self) -> Map<String, Value> {
        let mut schema = (self.command.schema)().to_value();
        let Value::Object(mut all) = schema["properties"].take() else { return Map::new() };
        let hidden = [&WITHHELD, self.preset, self.omitted].concat();
        all.retain(|name, _| !hidden.contains(&name.as_str()));
        all.values_mut().for_each(simplify);
        if let formats @ [usual, _, ..] = self.formats().as_slice() {
            let names: Vec<_> = formats.iter().map(|it| it.name()).collect();
            let about = format!("The form of the result [default: {}]", usual.name());
            all.insert(
                "format".to_owned(),
                json!({ "type": "string", "enum": names, "description": about }),
            );
        }
        all
    }

    /// The arguments that it cannot do without.
    pub fn required(&self) -> Vec<String> {
        let usage = (self.command.describe)(clap::Command::new(self.command.name));
        let required = usage.get_arguments().filter(|argument| argument.is_required_set());
        required.map(|argument| argument.get_id().to_string()).collect()
    }

    /// The command with the arguments `given`, and the format to run it in.
    pub fn call(&self, mut given: Map<String, Value>) -> Result<(Runnable, Option<Format>)> {
        given.retain(|_, value| !value.is_null());
        // A misspelt `paths` would otherwise mean the whole root.
        let taken = self.arguments();
        if let Some(stray) = given.keys().find(|name| !taken.contains_key(*name)) {
            bail!("`{}` has no argument `{stray}`; it takes {}", self.name, listed(taken.keys()));
        }
        if let Some(absent) = self.required().iter().find(|name| !given.contains_key(*name)) {
            bail!("`{}` needs the argument `{absent}`", self.name);
        }
        let formats = self.formats();
        let format = match given.remove("format") {
            Some(word) => Some(
                Format::among(&formats, word.as_str().unwrap_or_default()).with_context(|| {
                    format!(
                        "unknown format {word}; expected one of {}",
                        listed(formats.iter().map(|it| it.name()))
                    )
                })?,
            ),
            None => formats.first().copied(),
        };
        given.extend(self.preset.iter().map(|flag| ((*flag).to_owned(), true.into())));
        Ok(((self.command.from_json)(given.into()).context("an argument is wrong")?, format))
    }

    /// The usual one first. There are none if the command goes by the name of its output.
    fn formats(&self) -> Vec<Format> {
        let is_offered =
            |it: &Format| self.command.formats.contains(it) && !self.command.chooses_its_format;
        let is_text_alone = self.preset.contains(&"print");
        let all = [Format::Json, Format::Text, Format::Markdown].into_iter().filter(is_offered);
        all.filter(|it| *it != Format::Json || !is_text_alone).collect()
    }

    fn of(command: &str, effect: Effect) -> Self {
        let name = command.replace(' ', "_");
        let command = all().iter().find(|it| it.name == command).expect("a tool is of a command");
        Self { name, effect, command, about: None, preset: &[], omitted: &[] }
    }

    fn named(self, name: &str) -> Self {
        Self { name: name.to_owned(), ..self }
    }

    fn about(self, about: &'static str) -> Self {
        Self { about: Some(about), ..self }
    }

    fn with(self, preset: &'static [&'static str]) -> Self {
        Self { preset, ..self }
    }

    fn without(self, omitted: &'static [&'static str]) -> Self {
        Self { omitted, ..self }
    }
}

/// Whether an agent could take a file of that name, from the root, for its instructions or its settings.
/// Each agent has names of its own for them, which are hidden, in capitals, or JSON.
pub(crate) fn may_steer_an_agent(name: &str) -> bool {
    let file_name = paths::file_name(name);
    let stem = file_name.split('.').next().unwrap_or_default();
    // Some disks ignore letter case.
    let is_in_capitals = !stem.contains(char::is_lowercase)
        || ["agents", "claude", "gemini", "skill"].iter().any(|it| stem.eq_ignore_ascii_case(it));
    let is_read =
        (paths::is_markdown(name) && is_in_capitals) || file_name.to_lowercase().ends_with(".json");
    paths::is_hidden(name.trim_start_matches(".findings/").trim_start_matches(".audit/"))
        || (is_read && !stem.to_lowercase().contains("report"))
}

/// Some models' interfaces take only one type for an argument, and know no format such as `uint32`.
fn simplify(schema: &mut Value) {
    let Value::Object(schema) = schema else { return };
    schema.retain(|key, _| key != "default" && key != "format");
    if let Some(Value::Array(types)) = schema.get("type") {
        schema["type"] = types[0].clone();
    }
    if let Some(Value::Array(values)) = schema.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_is_a_tool_unless_it_sets_up_the_audit() {
        let names = all().iter().map(|command| command.name);
        let left: Vec<_> =
            names.filter(|name| tools().iter().all(|it| it.command() != *name)).collect();
        assert_eq!(left, ["init", "platform", "pin", "hook"]);
    }

    #[test]
    fn a_tool_sets_and_omits_only_arguments_that_its_command_has() {
        for tool in tools() {
            let schema = (tool.command.schema)().to_value();
            assert!(
                tool.required().iter().all(|name| tool.arguments().contains_key(name)),
                "{}",
                tool.name
            );
            for name in tool.preset.iter().chain(tool.omitted) {
                assert!(schema["properties"].get(name).is_some(), "{} has no {name}", tool.name);
            }
        }
    }
}
