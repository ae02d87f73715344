//! The commands as tools for a coding agent: which it gets, and what each may do.

use std::sync::LazyLock;

use anyhow::{Context as _, Result, bail, ensure};
use findings_text::{listed, nearest, one_line, paths};
use serde_json::{Map, Value, json};

use crate::{Definition, Format, Runnable};

pub struct Tool {
    /// The command's, with `_` for a space. A command that can both read and write is two tools.
    pub name: String,
    pub effect: ToolEffect,
    command: &'static Definition,
    /// Instead of the command's own help.
    about: Option<&'static str>,
    /// Flags that are always set.
    preset: &'static [&'static str],
    /// The arguments of the command that it takes, with spaces between them.
    allowed: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ToolEffect {
    Reads,
    /// It makes files or adds to them, and takes nothing away.
    Adds,
    Changes,
    /// It runs the audited repository's code.
    Runs,
}

/// Which of the tools a server offers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum ToolSet {
    #[default]
    All,
    /// Those for writing a finding, which the skill names
    Author,
}

const AUTHORS_TOOLS: [&str; 11] = [
    "template", "lookup", "new", "cite", "check", "fix", "rule", "evidence", "dupes", "score",
    "poc",
];
/// The names under which a model may give the files that a tool is to work on.
const NAMES_FOR_FILES: [&str; 6] = ["path", "paths", "file", "files", "file_path", "finding"];

impl ToolSet {
    pub fn has(self, tool: &Tool) -> bool {
        self == Self::All || AUTHORS_TOOLS.contains(&tool.name.as_str())
    }
}

/// A command with the arguments that a client gave.
pub struct Call {
    pub command: Runnable,
    pub format: Option<Format>,
    /// The arguments that the client added, and that mean nothing here.
    pub ignored: Vec<String>,
}

/// A new argument reaches agents only once it is named here. `force` never is: only a person may replace
/// a file that we did not write.
pub fn tools() -> &'static [Tool] {
    use ToolEffect::{Adds, Changes, Reads, Runs};
    static TOOLS: LazyLock<Vec<Tool>> = LazyLock::new(|| {
        vec![
            Tool::of("template", Reads, "platform full"),
            Tool::of("lookup", Reads, "code full"),
            Tool::of("check", Reads, "paths deny_warnings platform")
                .about("Report what is wrong in findings: their form, names, lines and quoted code"),
            Tool::of("evidence", Reads, "paths"),
            Tool::of("list", Reads, "paths platform citing starting problems severity status sort"),
            Tool::of("dupes", Reads, "paths compare other"),
            Tool::of("score", Reads, "paths platform"),
            Tool::of("triage", Reads, "file program finding"),
            Tool::of("drift", Reads, "paths from to unexplained"),
            Tool::of("scope", Reads, "at"),
            Tool::of("tags", Reads, "paths open"),
            Tool::of("permalink", Reads, "citation from"),
            Tool::of("map", Reads, "paths summary contract leads"),
            Tool::of("bundle", Reads, "paths contract label")
                .about("Give the review bundle of one contract: its code, leads and checklist")
                .with(&["print"]),
            Tool::of("merge", Reads, "files"),
            Tool::of("export", Reads, "paths to author field qa severity status id"),
            Tool::of("rule", Reads, "id"),
            Tool::of("schema", Reads, "subject"),
            Tool::of("new", Adds, "title severity type context from tag platform"),
            Tool::of("cite", Adds, "code finding"),
            Tool::of("import", Changes, "files update id dry_run"),
            Tool::of("check", Changes, "paths unsafe_fixes deny_warnings platform")
                .named("fix")
                .about(
                    "Make the fixes that preserve what a finding claims, and report what is left",
                )
                .with(&["fix"]),
            Tool::of("set", Changes, "file field value"),
            Tool::of("dismiss", Changes, "file reason"),
            Tool::of("dupes", Changes, "settle keep take_out other decision")
                .named("settle")
                .about("Merge, dismiss, cross-reference or tell apart duplicate findings"),
            Tool::of("answer rule", Changes, "file rule applies reason"),
            Tool::of("answer flag", Changes, "file flag applies reason"),
            Tool::of("answer signal", Changes, "file signal rating"),
            Tool::of("answer triage", Changes, "file question answer reason program"),
            Tool::of("report", Changes, "paths output severity status id assign_ids final template"),
            Tool::of("review init", Adds, "report commit any_checkout name framework test_dir"),
            Tool::of("review next", Changes, "folder slots release"),
            Tool::of("review record", Changes, "folder id outcome severity claimed marks confidence severity_confidence of summary section replace"),
            Tool::of("review status", Changes, "folder"),
            Tool::of("review scorecard", Changes, "folder"),
            Tool::of("poc", Adds, "file")
                .named("poc_create")
                .about("Start a Foundry test that imports the contracts which a finding cites")
                .with(&["create"]),
            Tool::of("poc", Reads, "file at")
                .named("poc_show_fix")
                .about("Show how a recommendation's diff applies to the code, or why it does not")
                .with(&["show_fix"]),
            Tool::of("drift", Runs, "paths from to")
                .named("drift_run_pocs")
                .about("Run each finding's PoC on the audited commit and on the fix. This runs the audited code")
                .with(&["run_pocs"]),
            Tool::of("poc", Runs, "file timeout with_fix with_tests at into show_fix last"),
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
        all.retain(|name, _| self.allowed.split(' ').any(|it| it == name));
        all.values_mut().for_each(simplify);
        if let formats @ [usual, _, ..] = self.formats().as_slice() {
            let names: Vec<_> = formats.iter().map(Format::to_string).collect();
            let about = format!("Default: {usual}");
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

    /// An argument that is empty counts as absent, since some models fill in every one.
    pub fn call(&self, mut given: Map<String, Value>) -> Result<Call> {
        for items in given.values_mut().filter_map(Value::as_array_mut) {
            items.retain(|it| !is_blank(it));
        }
        given.retain(|_, value| !is_blank(value));
        let taken = self.arguments();
        let ignored = Vec::from_iter(given.keys().filter(|it| !taken.contains_key(*it)).cloned());
        for stray in &ignored {
            ensure!(
                given.remove(stray) == Some(false.into()) || !self.may_be_meant(stray),
                "`{}` has no argument `{stray}`; it takes {}",
                self.name,
                listed(taken.keys())
            );
        }
        if let Some(absent) = self.required().iter().find(|name| !given.contains_key(*name)) {
            bail!("`{}` needs the argument `{absent}`", self.name);
        }
        let formats = self.formats();
        let format = match given.remove("format") {
            Some(word) => {
                Some(Format::among(&formats, word.as_str().unwrap_or_default()).with_context(
                    || format!("unknown format {word}; expected one of {}", listed(&formats)),
                )?)
            }
            None => formats.first().copied(),
        };
        given.extend(self.preset.iter().map(|flag| ((*flag).to_owned(), true.into())));
        let command = (self.command.from_json)(given.into()).context("an argument is wrong")?;
        Ok(Call { command, format, ignored })
    }

    /// Whether an argument that it does not take could have been meant to change what it does. To ignore a
    /// misspelt `paths` would mean the whole root.
    fn may_be_meant(&self, name: &str) -> bool {
        let schema = (self.command.schema)().to_value();
        let own = schema["properties"].as_object().into_iter().flat_map(|it| it.keys());
        NAMES_FOR_FILES.contains(&name) || nearest(name, own.map(String::as_str)).is_some()
    }

    /// The usual one first. There are none if the command goes by the name of its output.
    fn formats(&self) -> Vec<Format> {
        let is_offered =
            |it: &Format| self.command.formats.contains(it) && !self.command.chooses_its_format;
        let is_text_alone = self.preset.contains(&"print");
        let all = [Format::Json, Format::Text, Format::Markdown].into_iter().filter(is_offered);
        all.filter(|it| *it != Format::Json || !is_text_alone).collect()
    }

    fn of(command: &str, effect: ToolEffect, allowed: &'static str) -> Self {
        let name = command.replace(' ', "_");
        let command = Definition::named(command).expect("a tool is of a command");
        Self { name, effect, command, about: None, preset: &[], allowed }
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

fn is_blank(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.trim().is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Number(number) => number.as_u64() == Some(0),
        _ => false,
    }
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
    use crate::all;

    #[test]
    fn every_command_is_a_tool_unless_it_sets_up_the_audit() {
        let names = all().iter().map(|command| command.name);
        let left: Vec<_> =
            names.filter(|name| tools().iter().all(|it| it.command() != *name)).collect();
        assert_eq!(left, ["init", "pin", "platform", "hook"]);
    }

    #[test]
    fn a_tool_sets_and_takes_only_arguments_that_its_command_has() {
        for tool in tools() {
            let schema = (tool.command.schema)().to_value();
            assert!(
                tool.required().iter().all(|name| tool.arguments().contains_key(name)),
                "{}",
                tool.name
            );
            assert!(!tool.arguments().contains_key("force"), "{}", tool.name);
            for name in tool.preset.iter().copied().chain(tool.allowed.split(' ')) {
                assert!(schema["properties"].get(name).is_some(), "{} has no {name}", tool.name);
            }
        }
    }
}
