//! How two sequences differ: lines of code, or the passages of a document.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use similar::algorithms::{Capture, Compact, Replace, patience};
pub use similar::{ChangeTag, DiffOp, DiffTag, group_diff_ops as hunks};

/// The steps of a patience diff, which keeps rare lines together, as a reader would.
pub fn steps<T: Hash + Eq>(old: &[T], new: &[T]) -> Vec<DiffOp> {
    let mut numbers = FxHashMap::<&T, usize>::default();
    let [old, new] = [old, new].map(|side| {
        Vec::from_iter(side.iter().map(|item| {
            let next = numbers.len();
            *numbers.entry(item).or_insert(next)
        }))
    });
    steps_of_numbers(&old, &new)
}

/// Not generic, so that the algorithm is compiled once: each copy takes many seconds to build.
fn steps_of_numbers(old: &[usize], new: &[usize]) -> Vec<DiffOp> {
    let mut found = Compact::new(Replace::new(Capture::new()), old, new);
    let Ok(()) = patience::diff(&mut found, old, 0..old.len(), new, 0..new.len());
    found.into_inner().into_inner().into_ops()
}
