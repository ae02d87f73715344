//! Answers that are kept until something that they were made from changes.

use std::any::{Any, TypeId};
use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use crate::{Reads, Workspace};

#[derive(Default)]
pub(crate) struct Memos(Mutex<FxHashMap<TypeId, Box<dyn Any + Send>>>);

type Slot<T> = Arc<Mutex<Option<(Arc<T>, Reads)>>>;

impl<'a> Workspace<'a> {
    /// The answer of `compute`, made again only when something that it looked at has changed.
    ///
    /// The types of `key` and of the answer name the question, so give each question a type of its
    /// own. `compute` must depend on nothing but `key` and the view that it is given, and must not
    /// ask its own question. An answer is kept for every key, so keys that come from typing need
    /// small answers.
    pub fn memo<K, T>(&self, key: K, compute: impl FnOnce(&Workspace<'a>) -> T) -> Arc<T>
    where
        K: Hash + Eq + Send + 'static,
        T: Send + Sync + 'static,
    {
        self.memo_from_previous(key, |view, _| compute(view))
    }

    /// As [`Workspace::memo`], but `compute` is handed the outdated answer to build on.
    pub fn memo_from_previous<K, T>(
        &self,
        key: K,
        compute: impl FnOnce(&Workspace<'a>, Option<Arc<T>>) -> T,
    ) -> Arc<T>
    where
        K: Hash + Eq + Send + 'static,
        T: Send + Sync + 'static,
    {
        let slot = self.snapshot.memos.slot::<K, T>(key);
        // The lock is held while computing, so that other threads wait instead of repeating it.
        let mut slot = lock(&slot);
        if let Some((answer, reads)) = &*slot
            && self.reuse(reads)
        {
            return answer.clone();
        }
        let previous = slot.take().map(|(answer, _)| answer);
        let (answer, reads) = self.track(|view| Arc::new(compute(view, previous)));
        *slot = Some((answer.clone(), reads));
        answer
    }
}

impl Memos {
    fn slot<K: Hash + Eq + Send + 'static, T: Send + Sync + 'static>(&self, key: K) -> Slot<T> {
        /// Half-typed paths and commits do become keys, so a table starts afresh at this size.
        const MOST: usize = 1 << 16;
        let mut tables = lock(&self.0);
        let table = tables
            .entry(TypeId::of::<(K, T)>())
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

    use findings_syntax::Text;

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
}
