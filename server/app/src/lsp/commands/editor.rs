//! The editor, as a command sees it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, ensure};
use findings_commands::loading::Root;
use findings_commands::{Frontend, Unseen};
use findings_syntax::Finding;
use findings_text::Text;
use findings_workspace::{Snapshot, Step};
use serde_json::Value;
use tower_lsp::lsp_types::{MessageActionItem, MessageType};

use super::arguments::Arguments;
use super::decisions;
use crate::lsp::applying;
use crate::lsp::progress::ProgressBar;
use crate::lsp::state::State;

pub struct Editor<'a> {
    pub state: &'a Arc<State>,
    /// That of the moment at which the command was asked for.
    pub snapshot: &'a Snapshot,
    pub arguments: &'a Arguments,
    /// The files that the command makes are blank findings.
    pub begins_findings: bool,
    pub has_made: AtomicBool,
    /// Set when the user cancels, or the editor goes away.
    pub cancelled: &'a Arc<AtomicBool>,
}

impl Frontend for Editor<'_> {
    fn loaded_root(&self, folder: &Path) -> Option<Root> {
        let root = self.state.world().roots.get(folder)?.root.clone();
        let is_own = folder == self.snapshot.root();
        Some(if is_own { Root { snapshot: self.snapshot.clone(), ..root } } else { root })
    }

    fn loaded_roots(&self) -> Vec<PathBuf> {
        self.state.world().roots.keys().cloned().collect()
    }

    fn is_draft(&self, path: &Path, finding: &Finding) -> bool {
        self.state.is_draft(path, finding)
    }

    fn settings(&self) -> Option<Value> {
        Some(self.state.world().editor_settings.clone())
    }

    fn open_text(&self, path: &Path) -> Option<Text> {
        self.state.open_text(path)
    }

    fn make(&self, folders: &[PathBuf], steps: &[Step]) -> Result<()> {
        if steps.is_empty() {
            return Ok(());
        }
        ensure!(!self.arguments.is_quiet(), "a quiet command changes nothing; leave out `quiet`");
        // A question has the command run again, so none is put once it has changed anything.
        if self.wants_optional_questions() && !self.has_made.swap(true, Ordering::Relaxed) {
            decisions::ensure_confirmed(self.arguments, steps)?;
        }
        if self.begins_findings {
            let made = steps.iter().filter(|step| matches!(step, Step::Create { .. }));
            self.state.world().begun.extend(made.flat_map(Step::paths).map(Path::to_owned));
        }
        applying::make(self.state, folders, steps)
    }

    fn changed_on_disk(&self, path: &Path) {
        self.state.changed_on_disk(path);
    }

    fn can_ask(&self) -> bool {
        self.state.traits().is_ours
    }

    fn wants_optional_questions(&self) -> bool {
        self.state.traits().wants_optional_questions
    }

    /// A program that names a format gets what the command line would print.
    fn takes_flags(&self) -> bool {
        self.arguments.text("format").is_some()
    }

    fn was_left_blank(&self, argument: &str) -> bool {
        self.arguments.was_left_blank(argument)
    }

    /// A page that refreshes itself was not asked for by the user. Consent holds until the server stops.
    fn is_trusted(&self) -> bool {
        let root = self.snapshot.root();
        let ask = || {
            let question = format!(
                "A PoC runs the code and the build settings of {}. Run it?",
                root.display()
            );
            let [run, cancel] = ["Run", "Cancel"].map(|title| MessageActionItem {
                title: title.to_owned(),
                properties: Default::default(),
            });
            let choices = Some(vec![run.clone(), cancel]);
            let asked =
                self.state.client.show_message_request(MessageType::WARNING, question, choices);
            let agrees = self.state.runtime.block_on(asked).is_ok_and(|answer| answer == Some(run));
            self.state.world().trusted.extend(agrees.then(|| root.to_owned()));
            agrees
        };
        let has_agreed = self.state.world().trusted.contains(root);
        !self.arguments.is_quiet()
            && (has_agreed || self.state.traits().is_trusted.unwrap_or_else(ask))
    }

    fn progress(&self, label: &str, _: Option<usize>) -> Box<dyn findings_commands::Progress> {
        if self.arguments.is_quiet() {
            return Box::new(Unseen);
        }
        Box::new(ProgressBar::begin(self.state, label, Some(self.cancelled.clone())))
    }

    fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }
}
