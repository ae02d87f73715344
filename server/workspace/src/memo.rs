//! Answers that are kept until something that they were made from changes.

use std::any::{Any, TypeId};
use std::hash::Hash;
use std::panic::Location;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use crate::Workspace;
use crate::reads::Reads;

#[derive(Default)]
pub(crate) struct Memos(Mutex<FxHashMap<Question, Box<dyn Any + Send>>>);

/// The place in our source that asks, and the types of its key and its answer.
type Question = (&'static Location<'static>, TypeId);

/// The answer about one of many items, and what it was made from.
type ItemAnswer<T> = Arc<(Arc<T>, Reads)>;

type Slot<T> = Arc<Mutex<Option<(Arc<T>, Reads)>>>;

impl<'a> Workspace<'a> {
    /// The answer of `compute`, made again only when something that it looked at has changed.
    ///
    /// Each call in our source is a question of its own, with an answer for each `key`.
    /// `compute` must depend on nothing but `key` and the view that it is given, and must not
    /// ask its own question. An answer is kept for every key, so keys that come from typing need
    /// small answers.
    #[track_caller]
    pub fn memo<K, T>(&self, key: K, compute: impl FnOnce(&Workspace<'a>) -> T) -> Arc<T>
    where
        K: Hash + Eq + Send + 'static,
        T: Send + Sync + 'static,
    {
        self.memo_from_previous(key, |view, _| compute(view))
    }

    /// As [`Workspace::memo`], but `compute` is handed the outdated answer to build on.
    #[track_caller]
    pub fn memo_from_previous<K, T>(
        &self,
        key: K,
        compute: impl FnOnce(&Workspace<'a>, Option<Arc<T>>) -> T,
    ) -> Arc<T>
    where
        K: Hash + Eq + Send + 'static,
        T: Send + Sync + 'static,
    {
        self.memo_while(key, |_| true, compute)
    }

    /// As [`Workspace::memo_from_previous`], but an answer is also outdated once `is_current` denies it.
    /// That suits an answer about a text that is being typed, which would make a new key at each letter.
    #[track_caller]
    pub fn memo_while<K, T>(
        &self,
        key: K,
        is_current: impl FnOnce(&T) -> bool,
        compute: impl FnOnce(&Workspace<'a>, Option<Arc<T>>) -> T,
    ) -> Arc<T>
    where
        K: Hash + Eq + Send + 'static,
        T: Send + Sync + 'static,
    {
        let slot = self.snapshot.memos.slot::<K, T>(Location::caller(), key);
        // The lock is held while computing, so that other threads wait instead of repeating it.
        let mut slot = lock(&slot);
        if let Some((answer, reads)) = &*slot
            && is_current(answer)
            && self.reuse(reads)
        {
            return answer.clone();
        }
        let previous = slot.take().map(|(answer, _)| answer);
        let (answer, reads) = self.track(|view| Arc::new(compute(view, previous)));
        *slot = Some((answer.clone(), reads));
        answer
    }

    /// The answer of `compute` for each of `items`, which are the parts of the document at `path`.
    /// An edit to the document keeps the answers about the parts whose `fingerprint` it leaves as it
    /// was. Unlike a memo for each part, it forgets the parts that are gone.
    #[track_caller]
    pub fn memo_for_each<I, T: Send + Sync + 'static>(
        &self,
        path: &Path,
        items: &[I],
        fingerprint: impl Fn(&I) -> u64,
        compute: impl Fn(&Workspace<'a>, &I) -> T,
    ) -> Vec<Arc<T>> {
        let slot = self
            .snapshot
            .memos
            .slot::<_, FxHashMap<u64, ItemAnswer<T>>>(Location::caller(), path.to_owned());
        let mut slot = lock(&slot);
        let previous = slot.take().map(|(answers, _)| answers).unwrap_or_default();
        let mut current = FxHashMap::default();
        let mut answer_for = |item: &I| {
            let key = fingerprint(item);
            let kept = previous.get(&key).filter(|kept| self.reuse(&kept.1)).cloned();
            let entry =
                kept.unwrap_or_else(|| Arc::new(self.track(|view| Arc::new(compute(view, item)))));
            let answer = entry.0.clone();
            current.insert(key, entry);
            answer
        };
        let answers = items.iter().map(&mut answer_for).collect();
        *slot = Some((Arc::new(current), Reads::default()));
        answers
    }
}

impl Memos {
    fn slot<K: Hash + Eq + Send + 'static, T: Send + Sync + 'static>(
        &self,
        asker: &'static Location<'static>,
        key: K,
    ) -> Slot<T> {
        /// Half-typed paths and commits do become keys, so a table starts afresh at this size.
        const MOST: usize = 1 << 16;
        let mut tables = lock(&self.0);
        let table = tables
            .entry((asker, TypeId::of::<(K, T)>()))
            .or_insert_with(|| Box::new(FxHashMap::<K, Slot<T>>::default()));
        let table = table
            .downcast_mut::<FxHashMap<K, Slot<T>>>()
            .expect("a table is stored under its own type");
        if table.len() >= MOST {
            table.clear();
        }
        table.entry(key).or_default().clone()
    }
}

/// A panic in one rule leaves its slot empty, which is a valid state.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use findings_text::Text;

    use crate::Snapshot;
    use crate::testing::Fixture;

    #[test]
    fn an_answer_is_made_again_only_when_what_it_read_changes() {
        let fixture = Fixture::new("--- a.sol\none\n--- b.sol\ntwo\n");
        let runs = Cell::new(0);
        let ask = |snapshot: &Snapshot| {
            *snapshot.workspace().memo((), |ws| {
                runs.set(runs.get() + 1);
                (ws.file("a.sol").unwrap().text.len(), ws.file("new.sol").is_ok())
            })
        };
        let mut snapshot = fixture.snapshot.clone();
        assert_eq!(ask(&snapshot), (4, false));
        snapshot.set_text(&fixture.path("b.sol"), Text::new("other"));
        assert_eq!((ask(&snapshot), runs.get()), ((4, false), 1));
        snapshot.set_text(&fixture.path("new.sol"), Text::new(""));
        assert_eq!((ask(&snapshot), runs.get()), ((4, true), 2));
        assert_eq!(ask(&fixture.snapshot), (4, false), "an older snapshot keeps its own answer");
    }

    #[test]
    fn two_questions_with_the_same_types_keep_their_own_answers() {
        let fixture = Fixture::new("");
        let ws = fixture.workspace();
        let first = ws.memo((), |_| 1);
        let second = ws.memo((), |_| 2);
        assert_eq!((*first, *second), (1, 2));
    }

    #[test]
    fn an_answer_that_read_the_date_is_made_again_on_the_next_day() {
        let fixture = Fixture::new("");
        let ask = || *fixture.workspace().memo((), |ws| ws.today());
        let first = ask();
        fixture.set_today(first.tomorrow().unwrap());
        assert_eq!(ask(), first.tomorrow().unwrap());
    }

    #[test]
    fn an_answer_made_from_a_large_one_follows_each_file_of_it_and_the_date() {
        let fixture = Fixture::new("");
        let ask = |snapshot: &Snapshot| {
            *snapshot.workspace().memo((), |ws| {
                *ws.memo((), |ws| {
                    let found = (0..200).filter(|it| ws.file(&format!("{it}.txt")).is_ok());
                    (found.count(), ws.today())
                })
            })
        };
        let (mut snapshot, (_, today)) = (fixture.snapshot.clone(), ask(&fixture.snapshot));
        snapshot.set_text(&fixture.path("150.txt"), Text::new(""));
        assert_eq!(ask(&snapshot), (1, today));
        assert_eq!(ask(&fixture.snapshot), (0, today));
        fixture.set_today(today.tomorrow().unwrap());
        assert_eq!(ask(&fixture.snapshot), (0, today.tomorrow().unwrap()));
    }

    #[test]
    fn an_answer_about_all_the_sources_still_follows_the_other_files_that_it_read() {
        let mut fixture = Fixture::new("--- a.sol\n--- b.sol\n--- scope.txt\na.sol");
        let ask = |snapshot: &Snapshot| {
            *snapshot.workspace().memo((), |ws| ws.over_all_sources(|ws| ws.is_in_scope("b.sol")))
        };
        assert!(!ask(&fixture.snapshot));
        fixture.snapshot.set_text(&fixture.path("scope.txt"), Text::new("b.sol"));
        assert!(ask(&fixture.snapshot));
    }
}
