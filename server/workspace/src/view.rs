//! The view of a snapshot that rules and features ask through. It notes every lookup, failed ones
//! too, so an answer must never come from anywhere else.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use findings_text::paths;
use jiff::civil::Date;

use crate::reads::{Input, Reads};
use crate::resolve::Resolved;
use crate::{Listing, Settings, Snapshot};

pub struct Workspace<'a> {
    pub(crate) snapshot: &'a Snapshot,
    /// `None` outside a memo, where nobody will ask what was read.
    reads: Option<RefCell<Reads>>,
    pub(crate) resolved: RefCell<Resolved>,
}

impl<'a> Workspace<'a> {
    pub(crate) fn new(snapshot: &'a Snapshot) -> Self {
        Self { snapshot, reads: None, resolved: RefCell::default() }
    }

    /// Runs `ask` in a view of its own, which notes its reads if they are `wanted`.
    fn apart<T>(
        snapshot: &'a Snapshot,
        wanted: bool,
        ask: impl FnOnce(&Workspace<'a>) -> T,
    ) -> (T, Reads) {
        let view = Self { reads: wanted.then(RefCell::default), ..Self::new(snapshot) };
        view.note(Input::Everything);
        (ask(&view), view.reads.unwrap_or_default().into_inner())
    }

    pub fn root(&self) -> &'a Path {
        &self.snapshot.root
    }

    pub fn settings(&self) -> &'a Settings {
        &self.snapshot.settings
    }

    pub fn today(&self) -> Date {
        self.note(Input::Today);
        self.snapshot.host.today()
    }

    /// See [`crate::Host::private_name`]. It comes into being with the first file stored under it.
    pub fn private_name(&self) -> Option<String> {
        self.note(Input::Listing);
        self.snapshot.host.private_name()
    }

    /// The path of `name`, which may be absolute already.
    pub fn path_of(&self, name: &str) -> PathBuf {
        paths::normalize(&self.root().join(name))
    }

    /// `path` as the user should see it: from the root where it lies under it.
    pub fn name_of(&self, path: &Path) -> String {
        paths::name_under(self.root(), path).unwrap_or_else(|| path.display().to_string())
    }

    /// False while the server is still loading. Until then, an absence proves nothing.
    pub fn is_indexed(&self) -> bool {
        self.snapshot.listing.is_some()
    }

    /// The files under the root; none until the snapshot is indexed.
    pub fn listing(&self) -> &'a Listing {
        self.note(Input::Listing);
        self.snapshot.listing.as_deref().unwrap_or(Listing::empty())
    }

    /// A copy of the snapshot, to try a change on. What is read in the copy is not noted here.
    pub fn fork(&self) -> Snapshot {
        self.snapshot.clone()
    }

    /// Runs `ask`, and also returns what it alone looked at.
    pub(crate) fn track<T>(&self, ask: impl FnOnce(&Workspace<'a>) -> T) -> (T, Reads) {
        let (answer, reads) = Self::apart(self.snapshot, true, ask);
        let reads = reads.into_kept(self.snapshot);
        self.adopt(&reads);
        (answer, reads)
    }

    /// Whether an answer made from `reads` is still true. If so, they count as made here.
    pub(crate) fn reuse(&self, reads: &Reads) -> bool {
        let hold = reads.hold_in(self.snapshot);
        if hold {
            self.adopt(reads);
        }
        hold
    }

    /// Maps `items` on all cores, in order.
    ///
    /// It does not use a work-stealing pool: a thread that holds a memo's lock could steal a job
    /// that waits for the same memo.
    pub fn par_map<I: Sync, T: Send>(
        &self,
        items: &[I],
        map: impl Fn(&Workspace<'a>, &I) -> T + Sync,
    ) -> Vec<T> {
        const WORTH_A_THREAD: usize = 8;
        let most_threads = if items.len() < WORTH_A_THREAD { 1 } else { items.len() / 2 };
        self.on_threads(most_threads, items, map)
    }

    /// As [`Workspace::par_map`], on no more threads than that.
    pub(crate) fn on_threads<I: Sync, T: Send>(
        &self,
        most_threads: usize,
        items: &[I],
        map: impl Fn(&Workspace<'a>, &I) -> T + Sync,
    ) -> Vec<T> {
        if most_threads < 2 {
            return items.iter().map(|item| map(self, item)).collect();
        }
        let (snapshot, is_noted, next) = (self.snapshot, self.reads.is_some(), AtomicUsize::new(0));
        let work = || {
            let taken = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            Self::apart(snapshot, is_noted, |view| {
                Vec::from_iter(taken.map_while(|at| Some((at, map(view, items.get(at)?)))))
            })
        };
        // Asking reads several files on Linux.
        static CORES: LazyLock<usize> =
            LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));
        let cores = *CORES;
        let mut results = Vec::with_capacity(items.len());
        thread::scope(|scope| {
            let others: Vec<_> = (1..cores.min(most_threads)).map(|_| scope.spawn(work)).collect();
            let own = work();
            let joined = others
                .into_iter()
                .map(|other| other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            for (done, reads) in joined.chain([own]) {
                self.adopt(&reads);
                results.extend(done);
            }
        });
        results.sort_unstable_by_key(|(at, _)| *at);
        results.into_iter().map(|(_, result)| result).collect()
    }

    pub(crate) fn note(&self, key: Input) {
        self.reads.iter().for_each(|own| own.borrow_mut().note(key, self.snapshot));
    }

    /// Runs `ask`, which reads many source files, and notes that it depends on them all instead of
    /// on each. That keeps the notes of each finding short. Whatever else it reads is noted as usual.
    pub fn over_all_sources<T>(&self, ask: impl FnOnce(&Workspace<'a>) -> T) -> T {
        let (answer, reads) = Self::apart(self.snapshot, self.reads.is_some(), ask);
        self.reads.iter().for_each(|own| own.borrow_mut().adopt_without_sources(&reads));
        self.note(Input::Sources);
        self.note(Input::Listing);
        answer
    }

    fn adopt(&self, reads: &Reads) {
        self.reads.iter().for_each(|own| own.borrow_mut().adopt(reads));
    }
}
