//! What a rule is, and what it is given.

use std::ops::Deref;
use std::sync::Arc;

use findings_syntax::Finding;
use findings_text::{Page, Span};
use findings_workspace::{FindingFile, Settings, SourceFile, Workspace};

use crate::{Diagnostic, Level};

/// More other files than this are not read only to give advice on a few; see [`Check::AcrossAll`].
pub const MOST_READ_FOR_ADVICE: usize = 100;

#[derive(Clone, Copy)]
pub struct Rule {
    /// Names the problem. It is permanent.
    pub id: &'static str,
    /// The loudest that it speaks, unless the settings say otherwise.
    pub level: Level,
    /// One sentence: what is wrong.
    pub summary: &'static str,
    /// Why that matters to an auditor.
    pub why: &'static str,
    /// An example that the rule reports, as fixture text; with no `--- path` line it is one finding
    /// in `findings/`. It is shown on the rule's page and run as a test.
    pub bad: &'static str,
    /// The example put right. If it names files, it need not repeat the code and settings of `bad`.
    pub good: &'static str,
    pub check: Check,
}

#[derive(Clone, Copy)]
pub enum Check {
    /// Runs on each finding. The result is kept while the rest of a report is edited, so it must
    /// not depend on the text around the finding, nor on the line that the finding starts at.
    Finding(fn(&Context, &Finding, &mut Sink)),
    /// Reports the faults of the receipt that have its id: in findings, in the rest of a report, in a
    /// review's documents and in notes.
    Evidence,
    /// Runs once on each finding or report file.
    Document(fn(&Context, &mut Sink)),
    /// The same, for a rule that reads the other findings or the map. Its result is kept apart, so that
    /// an edit to one of those repeats no other rule, and it can wait for a pause in the typing.
    Across(fn(&Context, &mut Sink)),
    /// The same, for a rule that needs every other finding parsed.
    AcrossAll(fn(&Context, &mut Sink)),
    /// The same, for a rule that is too slow for a keystroke in any client.
    AfterAPause(fn(&Context, &mut Sink)),
    /// The same, for a rule about the audited repository itself. Its settings and comments are not heeded.
    Provenance(fn(&Context, &mut Sink)),
    /// Runs once on each file of a report review.
    Review(fn(&Context, &mut Sink)),
    /// The same, and where it speaks the rules of the receipt stay silent.
    ReviewedCode(fn(&Context, &mut Sink)),
    /// Runs on a source file that is open in the editor; never on the command line.
    Source(fn(&Workspace, &Arc<SourceFile>, &mut Sink)),
    /// The diagnostic is raised outside the rules, and is listed here for its page and its level.
    Elsewhere,
}

/// The file being checked, and the workspace to ask.
pub struct Context<'a> {
    pub ws: &'a Workspace<'a>,
    pub file: &'a FindingFile,
}

impl<'a> Deref for Context<'a> {
    type Target = Workspace<'a>;

    fn deref(&self) -> &Self::Target {
        self.ws
    }
}

/// Collects the diagnostics of one rule.
pub struct Sink {
    rule: &'static str,
    level: Level,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

impl Sink {
    pub(crate) fn new(rule: &Rule) -> Self {
        Self { rule: rule.id, level: rule.level, diagnostics: Vec::new() }
    }

    pub fn report(&mut self, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        let (rule, level, message) = (self.rule, self.level, message.into());
        self.diagnostics.push_mut(Diagnostic {
            rule,
            level,
            span,
            message,
            fixes: Vec::new(),
            related: Vec::new(),
        })
    }
}

impl Rule {
    /// The loudest that it speaks under `settings`; `None` if it is off.
    pub fn level_in(&self, settings: &Settings) -> Option<Level> {
        settings.rules.get(self.id).map_or(Some(self.level), |it| Level::set_by(*it))
    }

    /// Adds what the rule's page says below its heading.
    pub fn describe(&self, page: &mut Page) {
        page.paragraph(format!("Level: {}.", self.level));
        page.markdown_block(format!("{} {}", self.summary, self.why));
        for (label, example) in [("Reported:", self.bad), ("Quiet:", self.good)] {
            if !example.is_empty() {
                page.paragraph(label);
                page.code_block("text", example.trim_matches('\n'));
            }
        }
    }
}
