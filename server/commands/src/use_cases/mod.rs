//! The commands. To add one, write its file and give it a line in [`all`].

mod answer;
mod answers;
mod bundle;
mod check;
mod cite;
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

/// The first word of the commands that have two, and its help.
pub const GROUPS: [(&str, &str); 2] = [
    ("answer", "Record in a finding what only you can decide"),
    (
        "review",
        "Grade someone else's report: test each finding, record its outcome, and score the whole",
    ),
];

/// Every command, in the order of the help.
pub fn all() -> &'static [Definition] {
    static ALL: LazyLock<Vec<Definition>> = LazyLock::new(|| {
        vec![
            Definition::of::<init::Init>(),
            Definition::of::<settings::SwitchPlatform>(),
            Definition::of::<settings::Pin>(),
            Definition::of::<scope::Scope>(),
            Definition::of::<template::Template>(),
            Definition::of::<lookup::Lookup>(),
            Definition::of::<new::New>(),
            Definition::of::<cite::Cite>(),
            Definition::of::<set::Set>(),
            Definition::of::<set::Dismiss>(),
            Definition::of::<check::Check>(),
            Definition::of::<evidence::Evidence>(),
            Definition::of::<list::List>(),
            Definition::of::<drift::Drift>(),
            Definition::of::<tags::Tags>(),
            Definition::of::<permalink::Permalink>(),
            Definition::of::<score::Score>(),
            Definition::of::<answer::AnswerRule>(),
            Definition::of::<answer::AnswerFlag>(),
            Definition::of::<answer::AnswerSignal>(),
            Definition::of::<answer::AnswerTriage>(),
            Definition::of::<dupes::Dupes>(),
            Definition::of::<triage::Triage>(),
            Definition::of::<map::Map>(),
            Definition::of::<bundle::Bundle>(),
            Definition::of::<merge::Merge>(),
            Definition::of::<report::Report>(),
            Definition::of::<export::Export>(),
            Definition::of::<import::Import>(),
            Definition::of::<poc::Poc>(),
            Definition::of::<review::Init>(),
            Definition::of::<review::Next>(),
            Definition::of::<review::Record>(),
            Definition::of::<review::Status>(),
            Definition::of::<review::Scorecard>(),
            Definition::of::<reference::Rule>(),
            Definition::of::<reference::Schema>(),
            Definition::of::<hook::Hook>(),
        ]
    });
    &ALL
}
