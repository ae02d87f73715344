//! The commands in the language server: under which names, with which of their arguments filled in,
//! and what an editor is to show of each outcome.

use findings_text::CommandId;
use findings_workspace::FileKind;
use serde_json::{Map, Value};

use crate::{Definition, FileUse};

const AGENTS_FILE: &str = "The JSON file of findings to merge";
const REPORT_FILE: &str = "Save the report as a file that ends in .pdf, .docx, .html or .md";
const IMPORTED_FILE: &str = "The file to import: a report, weAudit's notes or a scanner's output";
const RETURNED_FILE: &str = "The sheet or the draft that the client sent back";
const OPEN_REVIEW: Cursor = Cursor::DocumentIfAny("folder", FileKind::Review);

pub fn editor_commands() -> impl Iterator<Item = EditorCommand> {
    CommandId::ALL.iter().copied().map(declared)
}

fn declared(id: CommandId) -> EditorCommand {
    use CommandId as Id;
    use Cursor::{Document, DocumentIfAny, Place, Selection};
    use FileUse::{Open, Save};
    use Shown::{Change, Copy, Findings, Locations, Message, NewFinding, Page, SideBySide};
    let runs = |command, shown| EditorCommand::new(id, command, shown);
    match id {
        Id::Init => runs("init", Message),
        Id::InitAgent => runs("init", Message).with("ask_agent"),
        Id::SwitchPlatform => runs("platform", Change),
        Id::Pin => runs("pin", Message),
        Id::Scope => runs("scope", Page).live(),
        Id::MarkReviewed => runs("scope", Message).at(Selection("reviewed")),
        Id::MarkFileReviewed => runs("scope", Message).at(Selection("reviewed")).with("whole"),
        Id::MarkUnreviewed => runs("scope", Message).at(Selection("unreviewed")),
        Id::MarkFileUnreviewed => runs("scope", Message).at(Selection("unreviewed")).with("whole"),
        Id::Template => runs("template", Page),
        Id::Lookup => runs("lookup", Page).live(),
        Id::New => runs("new", NewFinding),
        Id::NewFromSelection => runs("new", NewFinding).at(Selection("from")),
        Id::NewFromTag => runs("new", NewFinding).at(Selection("tag")),
        Id::AddToFinding => runs("cite", Change).at(Selection("code")),
        Id::SetSeverity => runs("set", Change).at(Place("file")).with_value("field", "severity"),
        Id::SetStatus => runs("set", Change).at(Place("file")).with_value("field", "status"),
        Id::SetImpact => {
            runs("set", Change).at(Place("file")).with_value("field", "program_impact")
        }
        Id::Approve => runs("set", Change).at(Place("file")).with_value("field", "reviewed_by"),
        Id::SettleReading => runs("set", Change).at(Place("file")).with_value("field", "reading"),
        Id::Dismiss => runs("dismiss", Change).at(Place("file")),
        Id::Check => runs("check", Message),
        Id::FixAll => runs("check", Change).at(Document("paths")).with("fix"),
        Id::Evidence => runs("evidence", Page).at(Place("paths")).live(),
        Id::List => runs("list", Findings).with("problems").with("view"),
        Id::ListDocument => runs("list", Page).at(Document("paths")).live(),
        Id::Table => runs("list", Page).with("table").live(),
        Id::CopyTable => runs("list", Copy).with("csv"),
        Id::Citing => runs("list", Locations).at(Selection("citing")),
        Id::Drift => runs("drift", Page).live(),
        Id::RunPocsOnFix => runs("drift", Message).with("run_pocs"),
        Id::Tags => runs("tags", Locations),
        Id::Permalink => runs("permalink", Copy).at(Selection("from")).unless_given("citation"),
        Id::Score => runs("score", Page).at(DocumentIfAny("paths", FileKind::Findings)).live(),
        Id::DismissInvalidator => runs("answer rule", Change).at(Place("file")),
        Id::AnswerFlag => runs("answer flag", Change).at(Place("file")),
        Id::RateSignal => runs("answer signal", Change).at(Place("file")),
        Id::AnswerTriage => runs("answer triage", Change).at(Place("file")),
        Id::Dupes => runs("dupes", Page).live(),
        Id::SettleDuplicate => runs("dupes", Change).at(Place("settle")),
        Id::KeepDuplicate => runs("dupes", Change).at(Place("keep")),
        Id::TakeOutOfGroup => runs("dupes", Change).at(Place("take_out")),
        Id::Compare => runs("dupes", SideBySide).at(Place("compare")),
        Id::Triage => runs("triage", Page).at(Place("file")).live(),
        Id::Map => runs("map", Page).live(),
        Id::Leads => runs("map", Locations).with("leads"),
        Id::AddModule => runs("map", Change).at(Place("place")),
        Id::Bundle => runs("bundle", Page).with("print"),
        Id::WriteBundles => runs("bundle", Message),
        Id::Merge => runs("merge", Page).asking("files", AGENTS_FILE, Open),
        Id::Report => runs("report", Page).with("preview").live(),
        Id::AssignIds => runs("report", Message).with("assign_ids"),
        Id::SaveReport => runs("report", Message).asking("output", REPORT_FILE, Save),
        Id::SaveFinalReport => {
            runs("report", Page).with("final").asking("output", REPORT_FILE, Save)
        }
        Id::PreviewRenumbering => runs("report", Page).with("renumber").with("dry_run").live(),
        Id::Renumber => runs("report", Message).with("renumber"),
        Id::Export => runs("export", Copy).at(Place("paths")),
        Id::Form => runs("export", Page).at(Place("paths")).live(),
        Id::QaReport => runs("export", Copy).with("qa"),
        Id::Import => runs("import", Message).asking("files", IMPORTED_FILE, Open),
        Id::PreviewAnswers => runs("import", Page).with("update").with("dry_run").live().asking(
            "files",
            RETURNED_FILE,
            Open,
        ),
        Id::TakeAnswers => {
            runs("import", Message).with("update").asking("files", RETURNED_FILE, Open)
        }
        Id::RunPoc => runs("poc", Message).at(Place("file")),
        Id::ProveFix => runs("poc", Message).at(Place("file")).with("with_fix"),
        Id::ProveFixWithTests => {
            runs("poc", Message).at(Place("file")).with("with_fix").with("with_tests")
        }
        Id::ShowFix => runs("poc", Page).at(Place("file")).with("show_fix").live(),
        Id::Pocs => runs("poc", Locations).with("last").with_value("file", "."),
        Id::ReviewInit => runs("review init", Change).at(Document("report")),
        Id::ReviewNext => runs("review next", Page).at(OPEN_REVIEW),
        Id::ReviewRecord => runs("review record", Message).at(Document("folder")).with("replace"),
        Id::ReviewStatus => runs("review status", Page).at(OPEN_REVIEW),
        Id::ReviewScorecard => runs("review scorecard", Change).at(OPEN_REVIEW),
        Id::Rule => runs("rule", Page),
        Id::Schema => runs("schema", Page),
    }
}

/// One name for `workspace/executeCommand`.
pub struct EditorCommand {
    pub id: CommandId,
    pub definition: &'static Definition,
    pub shown: Shown,
    pub cursor: Cursor,
    /// An argument that, when it is given, leaves the cursor unused.
    pub instead_of_cursor: Option<&'static str>,
    /// Arguments that hold unless the client gives others.
    pub preset: Map<String, Value>,
    /// A file to ask the user for if it is absent: its argument, the prompt and its use.
    pub asks: Option<(&'static str, &'static str, FileUse)>,
    /// It changes nothing, so an editor runs it again to keep its page current.
    pub is_live: bool,
}

/// The shape of the reply. An outcome that has nothing of that shape is shown as a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shown {
    Page,
    /// The file that was made or changed.
    Change,
    /// The same, where that is a blank finding which the user is to fill in.
    NewFinding,
    /// Its text, on the clipboard.
    Copy,
    Locations,
    /// Its two places, beside each other.
    SideBySide,
    Message,
    /// The findings of every root, for a client's own view of them.
    Findings,
}

/// Which argument the user's place in the editor fills. It is written as on the command line:
/// `FILE`, `FILE:LINE:COLUMN` or `FILE:FIRST-LAST`.
#[derive(Clone, Copy, Debug)]
pub enum Cursor {
    Ignored,
    /// The place in the open finding, report or review's file.
    Place(&'static str),
    /// All of the open finding, report or review's file.
    Document(&'static str),
    /// All of the open file, or with `only` the place in it, if the file is of that kind.
    DocumentIfAny(&'static str, FileKind),
    /// The selected lines of any file, such as the audited code.
    Selection(&'static str),
}

impl Cursor {
    pub const fn argument(self) -> Option<&'static str> {
        match self {
            Self::Ignored => None,
            Self::Place(name)
            | Self::Document(name)
            | Self::DocumentIfAny(name, _)
            | Self::Selection(name) => Some(name),
        }
    }
}

impl EditorCommand {
    fn new(id: CommandId, command: &str, shown: Shown) -> Self {
        Self {
            id,
            definition: Definition::named(command).expect("a command of that name"),
            shown,
            cursor: Cursor::Ignored,
            instead_of_cursor: None,
            preset: Map::new(),
            asks: None,
            is_live: false,
        }
    }

    fn at(self, cursor: Cursor) -> Self {
        Self { cursor, ..self }
    }

    fn unless_given(self, argument: &'static str) -> Self {
        Self { instead_of_cursor: Some(argument), ..self }
    }

    /// Sets the flag `name`.
    fn with(self, name: &str) -> Self {
        self.with_value(name, true)
    }

    fn with_value(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.preset.insert(name.to_owned(), value.into());
        self
    }

    fn live(self) -> Self {
        Self { is_live: true, ..self }
    }

    fn asking(self, argument: &'static str, prompt: &'static str, file: FileUse) -> Self {
        Self { asks: Some((argument, prompt, file)), ..self }
    }
}
