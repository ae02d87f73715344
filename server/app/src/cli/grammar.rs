//! The words and flags of the command line, from the commands' own definitions.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Command, ValueEnum, value_parser};
use clap_complete::Shell;
use findings_commands::{Definition, Format, GROUPS, ToolSet, all};

/// These concern the program and no audit, so they are the command line's alone.
pub const COMPLETIONS: &str = "completions";
pub const MCP: &str = "mcp";
pub const SERVER: &str = "server";
pub const SUPERVISE: &str = "supervise";

pub fn command_line() -> Command {
    let root = Arg::new("root")
        .long("root")
        .global(true)
        .value_name("DIR")
        .value_parser(value_parser!(PathBuf))
        .display_order(100)
        .help("The audit's folder, from which cited paths start [default: the nearest with findings.toml or GRIMOIRE.md]");
    let top = needing_a_subcommand("findings")
        .version(env!("CARGO_PKG_VERSION"))
        .max_term_width(100)
        .about("Checks security findings against the code and the platform's rules, and carries them through to the contest form or the client's report.")
        .after_help("`findings COMMAND --help` says more.\nExit status: 0 done, no errors; 1 errors found; 2 could not do the job.")
        .arg(root);
    let same_first_word = all().chunk_by(|a, b| first_word(a) == first_word(b));
    let top = top.subcommands(same_first_word.map(subcommand)).subcommands(own_commands());
    let template = format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n{}\nOptions:\n{{options}}{{after-help}}",
        by_stage(&top)
    );
    top.help_template(template)
}

/// The subcommands under their headings, which clap cannot do. Our own go under the last.
fn by_stage(top: &Command) -> String {
    let (mut list, mut heading) = (String::new(), "");
    for command in top.get_subcommands().filter(|it| !it.is_hide_set()) {
        let (name, about) = (command.get_name(), command.get_about().cloned().unwrap_or_default());
        let stage = all().iter().find(|it| first_word(it) == name).map_or(heading, |it| it.stage);
        if stage != heading {
            list += &format!("\n{stage}:\n");
            heading = stage;
        }
        list += &format!("  {name:<11}  {about}\n");
    }
    list
}

pub fn completions(matches: &ArgMatches) -> String {
    let mut script = Vec::new();
    if let Some(shell) = matches.get_one::<Shell>("shell") {
        clap_complete::generate(*shell, &mut command_line(), "findings", &mut script);
    }
    String::from_utf8_lossy(&script).into_owned()
}

/// One command, or a group of those that share their first word.
fn subcommand(definitions: &[Definition]) -> Command {
    let (first, word) = (&definitions[0], first_word(&definitions[0]));
    let Some((_, about)) = GROUPS.iter().find(|(group, _)| *group == word) else {
        return (first.describe)(Command::new(word)).args(format_flag(first));
    };
    let member = |it: &Definition| (it.describe)(Command::new(it.name[word.len()..].trim_start()));
    let format = format_flag(first).map(|flag| flag.global(true));
    needing_a_subcommand(word).about(about).args(format).subcommands(definitions.iter().map(member))
}

fn format_flag(definition: &Definition) -> Option<Arg> {
    let [usual, _, ..] = *definition.formats else { return None };
    let values =
        PossibleValuesParser::new(definition.formats.iter().filter_map(Format::to_possible_value));
    let flag = Arg::new("format").long("format").value_name("FORMAT").help("What to print");
    let flag = flag.value_parser(values.try_map(|word| Format::from_str(&word, true)));
    Some(if definition.chooses_its_format { flag } else { flag.default_value(usual.to_string()) })
}

fn own_commands() -> [Command; 4] {
    let shell =
        Arg::new("shell").value_name("SHELL").required(true).value_parser(value_parser!(Shell));
    let stdio = Arg::new("stdio").long("stdio").action(ArgAction::SetTrue);
    let allow_poc = Arg::new("allow-poc").long("allow-poc").action(ArgAction::SetTrue);
    let tools = Arg::new("tools").long("tools").value_name("SET").default_value("all");
    let words =
        Arg::new("words").required(true).num_args(1..).value_parser(value_parser!(OsString));
    [
        Command::new(COMPLETIONS).about("Print a shell's completion script").arg(shell),
        Command::new(SERVER)
            .about("Run the language server on stdin and stdout")
            .after_help("With FINDINGS_LOG=info or debug it logs to stderr. The log holds no text of a finding.")
            .arg(stdio.help("Accepted for clients that pass it; there is no other transport")),
        Command::new(MCP)
            .about("Give a coding agent the commands as MCP tools, on stdin and stdout")
            .arg(tools.value_parser(value_parser!(ToolSet)).help("Which tools to offer"))
            .arg(allow_poc.help("Let the agent run PoCs, and with them the audited code")),
        Command::new(SUPERVISE).hide(true).arg(words),
    ]
}

fn needing_a_subcommand(name: &'static str) -> Command {
    Command::new(name).subcommand_required(true).arg_required_else_help(true)
}

fn first_word(definition: &Definition) -> &'static str {
    definition.name.split(' ').next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_grammar_is_consistent() {
        super::command_line().debug_assert();
    }
}
