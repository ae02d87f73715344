//! The closest finding to one that is being typed, from an index that follows the edits.

use std::hash::BuildHasher;
use std::path::Path;
use std::sync::Arc;

use findings_syntax::Finding;
use findings_workspace::{FileKind, Filed, FindingFile, Workspace};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::cluster::Bond;
use crate::index::{Effort, Index, Profiled};
use crate::pair::{Pair, Relation, Side};
use crate::profile::Profile;
use crate::{Likeness, places, position};

const EFFORT: Effort = Effort { visits: 1024, candidates: 6 };
/// Shared code cannot raise the similarity to more than this many times that of the wording.
const GREATEST_LIFT: f32 = 3.0;

pub struct Closest<'a> {
    pub other: Filed<'a>,
    pub kind: Likeness,
    pub reasons: Vec<String>,
}

/// The finding most like `own` that the auditor has not ruled on, if it is of `least` kind or more.
pub fn closest<'a>(ws: &Workspace<'a>, own: Filed, least: Likeness) -> Option<Closest<'a>> {
    let live = ws.is_indexed().then(|| ws.memo_from_previous((), Live::update))?;
    let (index, slot) = (&live.index, live.file(&own.0.path)?.findings.get(position(own))?.slot);
    let settings = &ws.settings().dupes;
    let floor = if least == Likeness::Duplicate { settings.likely / GREATEST_LIFT } else { 0.0 };

    let mut candidates = index.candidates(slot, EFFORT);
    let mut keyed: Vec<usize> = index.of_same_key(slot).collect();
    keyed.sort_unstable_by_key(|&other| &index.entry(other).place);
    candidates.extend(keyed.into_iter().take(EFFORT.candidates));
    candidates.sort_unstable_by_key(|&other| &index.entry(other).place);

    let functions = |(file, finding): Filed| {
        ws.memo((file.path.clone(), finding.span), |ws| {
            // Asking for the document has this made again when that changes.
            ws.document(&file.path);
            places::functions(ws, finding)
        })
    };
    let mut best: Option<(f32, Closest)> = None;
    for candidate in candidates {
        let (path, position) = &index.entry(candidate).place;
        let file = &**ws.document(path)?;
        let other = (file, &**file.document.findings.get(*position)?);
        // Resolving citations costs more than all the rest, so it waits for a pair that may pass.
        let bare = Pair(Side::new(index, slot, own, &[]), Side::new(index, candidate, other, &[]));
        if bare.wording() < floor && bare.standing(ws) != Relation::SameKey {
            continue;
        }
        let (ours, theirs) = (functions(own), functions(other));
        let pair =
            Pair(Side::new(index, slot, own, &ours), Side::new(index, candidate, other, &theirs));
        let (similarity, standing) = (pair.similarity(), pair.standing(ws));
        let kind = match pair.bond(standing, similarity) {
            Bond::Barred => continue,
            Bond::Forced => Likeness::Duplicate,
            Bond::Free if similarity >= settings.likely => Likeness::Duplicate,
            _ if pair.is_related(ws, similarity) => Likeness::Similar,
            _ => continue,
        };
        let is_best = best.as_ref().is_none_or(|(most, it)| (kind, similarity) > (it.kind, *most));
        if kind >= least && is_best {
            best = Some((similarity, Closest { other, kind, reasons: pair.reasons(standing) }));
        }
    }
    Some(best?.1)
}

/// The index of every live finding.
#[derive(Clone, Default)]
struct Live {
    index: Index,
    /// By path.
    files: Vec<Indexed>,
}

#[derive(Clone)]
struct Indexed {
    file: Arc<FindingFile>,
    findings: Vec<Slotted>,
}

#[derive(Clone, Copy)]
struct Slotted {
    fingerprint: u64,
    slot: usize,
}

impl Live {
    fn file(&self, path: &Path) -> Option<&Indexed> {
        self.files.get(self.files.binary_search_by(|known| (*known.file.path).cmp(path)).ok()?)
    }

    fn update(ws: &Workspace, previous: Option<Arc<Self>>) -> Self {
        let Self { mut index, files } = previous.map(Arc::unwrap_or_clone).unwrap_or_default();
        let mut old = files.into_iter().peekable();
        let (mut files, mut changed, mut stale) = (Vec::new(), Vec::new(), Vec::new());
        for file in ws.documents().filter(|file| file.kind == FileKind::Findings) {
            let is_same = |known: &Indexed| Arc::ptr_eq(&known.file, file);
            while let Some(gone) = old.next_if(|it| !is_same(it) && it.file.path <= file.path) {
                stale.extend(gone.findings);
            }
            files.push(old.next_if(is_same).unwrap_or_else(|| {
                changed.extend(file.findings().map(|(_, finding)| (files.len(), finding)));
                Indexed { file: file.clone(), findings: Vec::new() }
            }));
        }
        stale.extend(old.flat_map(|gone| gone.findings));

        // A finding whose text is as it was keeps its slot and its profile, wherever it now stands.
        let mut spare: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
        stale.iter().for_each(|it| spare.entry(it.fingerprint).or_default().push(it.slot));
        let mut take = |fingerprint| (fingerprint, spare.get_mut(&fingerprint).and_then(Vec::pop));
        let kept: Vec<_> = changed.iter().map(|(_, finding)| take(fingerprint(finding))).collect();
        let unread = changed.iter().zip(&kept).filter(|(_, (_, slot))| slot.is_none());
        let unread: Vec<&Finding> = unread.map(|((_, finding), _)| *finding).collect();
        let mut read = ws.par_map(&unread, |_, finding| Arc::new(Profile::of(finding))).into_iter();

        let mut spare = spare.into_values().flatten();
        for ((at, _), (fingerprint, slot)) in changed.into_iter().zip(kept) {
            let known = slot.map(|slot| index.entry(slot).profile.clone());
            let Some(profile) = known.or_else(|| read.next()) else { continue };
            let Indexed { file, findings } = &mut files[at];
            let entry = Profiled { profile, place: (file.path.clone(), findings.len()) };
            let slot = index.put(slot.or_else(|| spare.next()), entry);
            findings.push(Slotted { fingerprint, slot });
        }
        spare.for_each(|slot| index.remove(slot));
        index.finish();
        Self { index, files }
    }
}

/// All that a profile depends on. The text around a finding can change how its blocks are read.
fn fingerprint(finding: &Finding) -> u64 {
    let shape = (finding.in_report, finding.blocks.len(), finding.sections.len());
    FxBuildHasher.hash_one((
        finding.slice(finding.span),
        &finding.template.name,
        finding.severity(),
        shape,
    ))
}
