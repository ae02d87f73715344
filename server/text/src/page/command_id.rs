//! The names of the language server's commands, for the buttons, actions and lenses that run them.
//! What each does is declared in the `commands` crate.

use std::fmt;

macro_rules! command_ids {
    ($($id:ident,)*) => {
        /// `AssignIds` is `findings.assignIds`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum CommandId { $($id,)* }

        impl CommandId {
            pub const ALL: &[Self] = &[$(Self::$id,)*];
        }
    };
}

command_ids! {
    // Setting up, and reading the code
    Init, InitAgent, SwitchPlatform, Pin, Scope, MarkReviewed, MarkFileReviewed, MarkUnreviewed,
    MarkFileUnreviewed, Template, Lookup,
    // Writing and checking
    New, NewFromSelection, NewFromTag, AddToFinding, SetSeverity, SetStatus, SetImpact, Approve, SettleReading, Dismiss, Check,
    FixAll, Evidence, List, ListDocument, Table, CopyTable, Citing, Drift, RunPocsOnFix, Tags, Permalink,
    // Judging
    Score, DismissInvalidator, AnswerFlag, RateSignal, AnswerTriage, Dupes, SettleDuplicate,
    KeepDuplicate, TakeOutOfGroup, Compare, Triage,
    // The map, and the work of agents
    Map, Leads, AddModule, Bundle, WriteBundles, Merge,
    // Handing on, and taking in
    Report, AssignIds, PreviewRenumbering, Renumber, SaveReport, SaveFinalReport,
    Export, Form, QaReport, Import, PreviewAnswers, TakeAnswers,
    // Proofs
    RunPoc, ProveFix, ProveFixWithTests, ShowFix, Pocs,
    // Someone else's report
    ReviewInit, ReviewNext, ReviewRecord, ReviewStatus, ReviewScorecard,
    // Reference
    Rule, Schema,
}

impl fmt::Display for CommandId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = format!("{self:?}");
        write!(f, "findings.{}{}", name[..1].to_lowercase(), &name[1..])
    }
}
