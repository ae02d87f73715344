//! Wakes the publisher's threads, and tells them when to wait.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// The pause after which the other open documents are checked.
pub const PAUSE_FOR_OPEN: Duration = Duration::from_millis(20);
/// The longest that first diagnostics wait for a root to load.
const LONGEST_HOLD: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct Wakeup {
    pending: Mutex<Pending>,
    typed: Condvar,
    woken: Condvar,
}

#[derive(Default)]
struct Pending {
    is_changed: bool,
    /// The edited documents have been taken, and are not yet published.
    is_busy: bool,
    edited: BTreeSet<PathBuf>,
    held_until: Option<Instant>,
}

impl Wakeup {
    pub fn edited(&self, path: &Path) {
        self.lock().edited.insert(path.to_owned());
        self.typed.notify_all();
    }

    pub fn changed(&self) {
        self.lock().is_changed = true;
        self.woken.notify_all();
    }

    /// Holds diagnostics back while a root starts to load.
    pub fn hold(&self) {
        self.lock().held_until = Some(Instant::now() + LONGEST_HOLD);
    }

    pub fn release(&self) {
        self.lock().held_until = None;
        self.woken.notify_all();
    }

    /// Leaves the cores to the documents that wait for their diagnostics.
    pub fn wait_for_edits(&self) {
        let is_due = |it: &mut Pending| it.is_busy || !it.edited.is_empty();
        drop(self.woken.wait_timeout_while(self.lock(), PAUSE_FOR_OPEN, is_due));
    }

    /// Waits for the hold to end.
    pub fn wait_for_release(&self) {
        let pending = self.lock();
        let left = pending
            .held_until
            .map_or(Duration::ZERO, |until| until.saturating_duration_since(Instant::now()));
        drop(self.woken.wait_timeout_while(pending, left, |pending| pending.held_until.is_some()));
    }

    /// Waits for documents to be edited, and has `check` deal with them before all else.
    pub fn take_edits(&self, check: impl FnOnce(BTreeSet<PathBuf>)) {
        drop(self.typed.wait_while(self.lock(), |pending| pending.edited.is_empty()));
        self.wait_for_release();
        let mut pending = self.lock();
        let edited = std::mem::take(&mut pending.edited);
        pending.is_busy = true;
        drop(pending);
        check(edited);
        self.lock().is_busy = false;
        self.changed();
    }

    pub fn take_change(&self) {
        drop(self.woken.wait_while(self.lock(), |pending| !pending.is_changed));
        self.wait_for_release();
        self.lock().is_changed = false;
    }

    /// Waits out `pause`, and breaks if there is a change or an edit.
    pub fn quiet_for(&self, pause: Duration) -> ControlFlow<()> {
        let is_quiet = |it: &mut Pending| !it.is_changed && !it.is_busy && it.edited.is_empty();
        let waited = self.woken.wait_timeout_while(self.lock(), pause, is_quiet);
        let (mut pending, _) = waited.unwrap_or_else(PoisonError::into_inner);
        if is_quiet(&mut pending) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    fn lock(&self) -> MutexGuard<'_, Pending> {
        self.pending.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
