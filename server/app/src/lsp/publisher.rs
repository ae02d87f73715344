//! Checks findings off the async thread and tells the client. One thread checks the document being
//! typed in, at once. Another checks the rest after a pause, and drops work that is superseded.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use findings_lint::{FileDiagnostics, Level, MOST_READ_FOR_ADVICE};
use jiff::ZonedDateTime;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use tower_lsp::lsp_types as lsp;
use tower_lsp::lsp_types::notification::{Notification, PublishDiagnostics};

use super::state::State;
use super::wakeup::PAUSE_FOR_OPEN;
use super::{diagnostics, frames};

/// The further pause after which closed findings are.
const PAUSE_FOR_CLOSED: Duration = Duration::from_millis(120);

/// Tells our own clients that `findings.list` may have another answer.
enum FindingsChanged {}

impl Notification for FindingsChanged {
    type Params = ();
    const METHOD: &'static str = "findings/changed";
}

/// The thread that has checked a document writes this itself, so that no keystroke waits for another.
#[derive(Serialize)]
struct Push<'a> {
    jsonrpc: &'static str,
    method: &'static str,
    params: Diagnostics<'a>,
}

#[derive(Serialize)]
struct Diagnostics<'a> {
    uri: lsp::Url,
    diagnostics: &'a [lsp::Diagnostic],
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<i32>,
}

pub fn spawn(state: Arc<State>) {
    watch_the_date(state.clone());
    let publisher = Arc::new(Publisher {
        state,
        published: Mutex::default(),
        needs_refresh: AtomicBool::new(false),
    });
    // A panic's place is in the log, and the next change gets another try.
    let for_edits = publisher.clone();
    std::thread::spawn(move || {
        loop {
            for_edits.state.signal.take_edits(|edited| {
                drop(catch_unwind(AssertUnwindSafe(|| for_edits.check_edited(&edited))))
            });
        }
    });
    std::thread::spawn(move || {
        loop {
            publisher.state.signal.take_change();
            let _ = catch_unwind(AssertUnwindSafe(|| publisher.pass()));
        }
    });
}

/// Some diagnostics depend on the date, which changes while a server is left running.
fn watch_the_date(state: Arc<State>) {
    std::thread::spawn(move || {
        let mut date = ZonedDateTime::now().date();
        loop {
            std::thread::sleep(Duration::from_secs(60));
            let today = ZonedDateTime::now().date();
            if std::mem::replace(&mut date, today) != today {
                state.signal.changed();
            }
        }
    });
}

struct Publisher {
    state: Arc<State>,
    published: Mutex<FxHashMap<PathBuf, Published>>,
    /// A client that pulls has diagnostics that changed with no edit to their document.
    needs_refresh: AtomicBool,
}

struct Published {
    source: Arc<FileDiagnostics>,
    version: Option<i32>,
    items: Box<[lsp::Diagnostic]>,
}

impl Publisher {
    fn check_edited(&self, edited: &BTreeSet<PathBuf>) {
        let started = Instant::now();
        // A client that is not ours may be a coding agent, which takes the first answer as the last.
        let is_ours = self.state.traits().is_ours;
        for path in edited {
            let last = self
                .published()
                .get(path)
                .filter(|it| is_ours || it.version.is_some())
                .map(|it| it.source.clone());
            // Advice that needs all the other findings follows once they are read.
            let is_early = || {
                self.state
                    .snapshot_for(path)
                    .is_some_and(|it| it.workspace().unread() > MOST_READ_FOR_ADVICE)
            };
            let last = last.or_else(|| is_early().then(Arc::default));
            self.check(
                path,
                last.as_deref().map(|it| (it, if is_ours { Level::Warning } else { Level::Info })),
            );
        }
        log::debug!("checked {} edited documents in {:.1?}", edited.len(), started.elapsed());
    }

    /// Checks the open documents, then the rest. A change breaks it off.
    fn pass(&self) -> ControlFlow<()> {
        let state = &self.state;
        state.signal.quiet_for(PAUSE_FOR_OPEN)?;
        let open: Vec<PathBuf> = state.world().open.keys().cloned().collect();
        self.check_while_quiet(open)?;
        self.ask_to_pull();
        state.signal.quiet_for(PAUSE_FOR_CLOSED)?;
        state.snapshots().iter().for_each(|it| drop(it.workspace().documents()));
        let mut all = state.world().checked_paths();
        let listed: FxHashSet<&PathBuf> = all.iter().collect();
        let others =
            Vec::from_iter(self.published().keys().filter(|it| !listed.contains(it)).cloned());
        all.extend(others);
        let (count, started) = (all.len(), Instant::now());
        self.check_while_quiet(all)?;
        log::debug!("checked all {count} documents in {:.1?}", started.elapsed());
        self.ask_to_pull();
        let client = state.client.clone();
        if state.traits().is_ours {
            state.runtime.block_on(client.send_notification::<FindingsChanged>(()));
        }
        if state.traits().refreshes_lenses {
            state.runtime.spawn(async move { client.code_lens_refresh().await });
        }
        // An edit to the code changes what a finding's lines cover, and which of its names exist.
        if state.traits().refreshes_hints {
            let client = state.client.clone();
            state.runtime.spawn(async move { client.inlay_hint_refresh().await });
        }
        if state.traits().refreshes_tokens {
            let client = state.client.clone();
            state.runtime.spawn(async move { client.semantic_tokens_refresh().await });
        }
        ControlFlow::Continue(())
    }

    fn check_while_quiet(&self, paths: impl IntoIterator<Item = PathBuf>) -> ControlFlow<()> {
        paths.into_iter().try_for_each(|path| {
            self.state.signal.quiet_for(Duration::ZERO)?;
            self.check(&path, None);
            ControlFlow::Continue(())
        })
    }

    fn published(&self) -> MutexGuard<'_, FxHashMap<PathBuf, Published>> {
        self.published.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn check(&self, path: &Path, before: Option<(&FileDiagnostics, Level)>) {
        if self.state.must_hold_back(path) {
            return;
        }
        let (snapshot, version, checked) = diagnostics::current(&self.state, path, before);
        // It is held until they are sent, so that the client has what is noted here.
        let mut published = self.published();
        let last = published.get(path);
        let is_same_version = last.is_some_and(|last| last.version == version);
        if is_same_version && last.is_some_and(|last| Arc::ptr_eq(&last.source, &checked)) {
            return;
        }
        let is_finding =
            snapshot.as_ref().is_some_and(|it| it.workspace().document(path).is_some());
        let items = snapshot
            .map(|snapshot| {
                diagnostics::all_to_lsp(&self.state, &snapshot.workspace(), path, &checked)
            })
            .unwrap_or_default();
        let differs = last.map_or(&[][..], |last| &last.items) != items;
        // An open finding hears of each version even if nothing changed, so that nobody waits.
        let is_news = differs || (is_finding && version.is_some() && !is_same_version);
        if self.state.traits().pulls {
            self.needs_refresh
                .fetch_or(differs && (is_same_version || version.is_none()), Ordering::Relaxed);
        } else if is_news && let Some(uri) = self.state.documents.uri(path) {
            if self.state.open_version(path) != version {
                return;
            }
            let params = Diagnostics { uri, diagnostics: &items, version };
            frames::send(&Push { jsonrpc: "2.0", method: PublishDiagnostics::METHOD, params });
        }
        if is_finding || !items.is_empty() {
            published.insert(
                path.to_owned(),
                Published { source: checked, version, items: items.into() },
            );
        } else {
            published.remove(path);
        }
    }

    fn ask_to_pull(&self) {
        if self.needs_refresh.swap(false, Ordering::Relaxed) {
            let client = self.state.client.clone();
            self.state.runtime.spawn(async move { client.workspace_diagnostic_refresh().await });
        }
    }
}
