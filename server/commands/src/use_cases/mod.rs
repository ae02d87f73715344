//! The commands. To add one, write its file and give it a line in [`all`].

mod answer;
mod answers;
mod bundle;
mod check;
mod cite;
mod dismiss;
mod drift;
mod dupes;
mod evidence;
mod export;
mod hook;
mod import;
mod init;
mod list;
mod lookup;
mod map;
mod merge;
mod new;
mod permalink;
mod poc;
mod reading;
mod reference;
mod report;
mod review;
mod scope;
mod score;
mod set;
mod settings;
mod tags;
mod template;
mod triage;

use std::sync::LazyLock;

use crate::Definition;

const FIRST_HOUR: &str = "The first hour";
const WRITING: &str = "Write findings";
const SUBMITTING: &str = "Submit to a contest or a bounty";
const DELIVERING: &str = "Deliver to a client";
const JUDGING: &str = "Judge the work of others";
const REFERENCE: &str = "Settings and reference";
const PROGRAMS: &str = "For editors, coding agents and shells";

/// The first word of the commands that have two, and its help.
pub const GROUPS: [(&str, &str); 2] = [
    ("answer", "Record your answer to a question that `score` or `triage` asks"),
    ("review", "Grade someone else's report: test each finding, and score the whole"),
];

/// Every command, in the order of an audit, which is that of the help.
pub fn all() -> &'static [Definition] {
    static ALL: LazyLock<Vec<Definition>> = LazyLock::new(|| {
        vec![
            Definition::of::<init::Init>(FIRST_HOUR),
            Definition::of::<scope::Scope>(FIRST_HOUR),
            Definition::of::<new::New>(FIRST_HOUR),
            Definition::of::<check::Check>(FIRST_HOUR),
            Definition::of::<list::List>(FIRST_HOUR),
            Definition::of::<lookup::Lookup>(WRITING),
            Definition::of::<cite::Cite>(WRITING),
            Definition::of::<permalink::Permalink>(WRITING),
            Definition::of::<tags::Tags>(WRITING),
            Definition::of::<evidence::Evidence>(WRITING),
            Definition::of::<poc::Poc>(WRITING),
            Definition::of::<set::Set>(WRITING),
            Definition::of::<dismiss::Dismiss>(WRITING),
            Definition::of::<dupes::Dupes>(WRITING),
            Definition::of::<map::Map>(WRITING),
            Definition::of::<template::Template>(SUBMITTING),
            Definition::of::<score::Score>(SUBMITTING),
            Definition::of::<triage::Triage>(SUBMITTING),
            Definition::of::<answer::AnswerRule>(SUBMITTING),
            Definition::of::<answer::AnswerFlag>(SUBMITTING),
            Definition::of::<answer::AnswerSignal>(SUBMITTING),
            Definition::of::<answer::AnswerTriage>(SUBMITTING),
            Definition::of::<export::Export>(SUBMITTING),
            Definition::of::<report::Report>(DELIVERING),
            Definition::of::<import::Import>(DELIVERING),
            Definition::of::<drift::Drift>(DELIVERING),
            Definition::of::<review::Init>(JUDGING),
            Definition::of::<review::Next>(JUDGING),
            Definition::of::<review::Record>(JUDGING),
            Definition::of::<review::Status>(JUDGING),
            Definition::of::<review::Scorecard>(JUDGING),
            Definition::of::<settings::Pin>(REFERENCE),
            Definition::of::<settings::SwitchPlatform>(REFERENCE),
            Definition::of::<reference::Rule>(REFERENCE),
            Definition::of::<reference::Schema>(REFERENCE),
            Definition::of::<bundle::Bundle>(PROGRAMS),
            Definition::of::<merge::Merge>(PROGRAMS),
            Definition::of::<hook::Hook>(PROGRAMS),
        ]
    });
    &ALL
}
