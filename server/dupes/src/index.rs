//! Which findings hold each term, so that a finding is compared only with those that share its
//! rarest ones.
//!
//! The work for one finding is bounded, however many there are. No answer depends on the order in
//! which findings were put in, so an index that was kept up to date equals a fresh one.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use crate::profile::Profile;

#[derive(Clone, Default)]
pub(crate) struct Index {
    /// By slot.
    entries: Vec<Option<Profiled>>,
    free: Vec<usize>,
    holders: FxHashMap<u32, Vec<u32>>,
    keys: FxHashMap<String, Vec<usize>>,
    /// By slot, worked out on first use.
    weights: Vec<OnceLock<Box<[f32]>>>,
    /// By slot, its rank by place. In a large family of copies nearly all scores are ties.
    ranks: OnceLock<Vec<usize>>,
}

#[derive(Clone)]
pub(crate) struct Profiled {
    pub profile: Arc<Profile>,
    /// Its file, and its position there. Ties are broken by it.
    pub place: (Arc<Path>, usize),
}

/// How hard to look for a finding's neighbours.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    /// How many holders of its terms are visited, at most.
    pub visits: usize,
    pub candidates: usize,
}

impl Index {
    /// Puts `entry` in place of the one at `slot`, or in a new slot, and returns its slot.
    pub fn put(&mut self, slot: Option<usize>, entry: Profiled) -> usize {
        let slot = slot.or_else(|| self.free.pop()).unwrap_or_else(|| {
            self.entries.push(None);
            self.entries.len() - 1
        });
        self.replace(slot, Some(entry));
        slot
    }

    pub fn remove(&mut self, slot: usize) {
        self.replace(slot, None);
        self.free.push(slot);
    }

    /// Ends a round of changes, each of which alters every weight a little.
    pub fn finish(&mut self) {
        self.ranks.take();
        self.weights.clear();
        self.weights.resize_with(self.entries.len(), OnceLock::new);
    }

    pub fn entry(&self, slot: usize) -> &Profiled {
        self.entries[slot].as_ref().expect("only a slot that was filled is asked for")
    }

    /// The weight of each term of that finding, as a vector of length 1.
    pub fn weights(&self, slot: usize) -> &[f32] {
        self.weights[slot].get_or_init(|| {
            let terms = self.entry(slot).profile.terms.iter();
            let mut weights: Box<[f32]> =
                terms.map(|term| term.weight * self.rarity(self.holders(term.id).len())).collect();
            let length = weights.iter().map(|weight| weight * weight).sum::<f32>().sqrt();
            weights.iter_mut().for_each(|weight| *weight /= length);
            weights
        })
    }

    /// The findings that share most of the rare terms of the one at `slot`, in no order.
    pub fn candidates(&self, slot: usize, effort: Effort) -> Vec<usize> {
        let terms = self.entry(slot).profile.terms.iter().zip(self.weights(slot));
        let mut shared: Vec<(f32, &[u32])> = terms
            .map(|(term, weight)| (*weight, self.holders(term.id)))
            .filter(|(_, holders)| (2..=effort.visits).contains(&holders.len()))
            .map(|(weight, holders)| (weight * self.rarity(holders.len()), holders))
            .collect();
        shared.sort_by(|a, b| b.0.total_cmp(&a.0));

        let (mut scores, mut seen) = (vec![0.0_f32; self.entries.len()], Vec::new());
        let mut left = effort.visits;
        for (worth, holders) in shared {
            let Some(rest) = left.checked_sub(holders.len()) else { continue };
            left = rest;
            for other in holders.iter().map(|&other| other as usize).filter(|&it| it != slot) {
                if scores[other] == 0.0 {
                    seen.push(other);
                }
                scores[other] += worth;
            }
        }
        if seen.len() > effort.candidates {
            // A long finding shares something with every other.
            for &other in &seen {
                scores[other] /= (self.entry(other).profile.terms.len() as f32).sqrt();
            }
            seen.select_nth_unstable_by(effort.candidates, |&a, &b| {
                let by_place = || self.ranks()[a].cmp(&self.ranks()[b]);
                scores[b].total_cmp(&scores[a]).then_with(by_place)
            });
            seen.truncate(effort.candidates);
        }
        seen
    }

    /// The other findings with its `root_cause_key`, in no order.
    pub fn of_same_key(&self, slot: usize) -> impl Iterator<Item = usize> {
        let key = self.entry(slot).profile.key.as_ref();
        let all = key.and_then(|key| self.keys.get(key)).into_iter().flatten();
        all.copied().filter(move |&other| other != slot)
    }

    fn ranks(&self) -> &[usize] {
        self.ranks.get_or_init(|| {
            let (mut slots, mut ranks) =
                (Vec::from_iter(0..self.entries.len()), vec![0; self.entries.len()]);
            slots.sort_by_key(|slot| self.entries[*slot].as_ref().map(|it| &it.place));
            slots.into_iter().enumerate().for_each(|(rank, slot)| ranks[slot] = rank);
            ranks
        })
    }

    fn holders(&self, id: u32) -> &[u32] {
        self.holders.get(&id).map_or(&[], Vec::as_slice)
    }

    /// The root of the inverse document frequency. A word that fifty reports of one bug use is
    /// common and still telling, so the usual full weight of rarity would bury it.
    fn rarity(&self, holders: usize) -> f32 {
        let count = self.entries.len() - self.free.len();
        ((count as f32 + 2.0) / (holders as f32 + 0.5)).ln().sqrt()
    }

    /// Touches only the terms that differ, which after a keystroke are one or two.
    fn replace(&mut self, slot: usize, entry: Option<Profiled>) {
        let new = entry.as_ref().map(|entry| entry.profile.clone());
        let old = std::mem::replace(&mut self.entries[slot], entry).map(|entry| entry.profile);
        if old.as_ref().map(Arc::as_ptr) == new.as_ref().map(Arc::as_ptr) {
            return;
        }
        let (old, new) = (old.as_deref(), new.as_deref());
        for id in only_in(old, new) {
            let holders = self.holders.entry(id).or_default();
            holders.retain(|&holder| holder as usize != slot);
            if holders.is_empty() {
                self.holders.remove(&id);
            }
        }
        for id in only_in(new, old) {
            self.holders.entry(id).or_default().push(slot as u32);
        }
        if let Some(key) = old.and_then(|old| old.key.as_ref())
            && let Some(slots) = self.keys.get_mut(key)
        {
            slots.retain(|&other| other != slot);
        }
        if let Some(key) = new.and_then(|new| new.key.clone()) {
            self.keys.entry(key).or_default().push(slot);
        }
    }
}

fn only_in(own: Option<&Profile>, other: Option<&Profile>) -> impl Iterator<Item = u32> {
    let ids = own.into_iter().flat_map(|own| &own.terms).map(|term| term.id);
    ids.filter(move |id| {
        other.is_none_or(|other| other.terms.binary_search_by_key(id, |term| term.id).is_err())
    })
}
