//! The changes that settle a pair or a group. None deletes text: a finding that goes is moved to `dismissed/`.

mod carrying;
mod draft;
mod labels;
mod merge;

use std::path::{Path, PathBuf};

use findings_syntax::{Finding, Role, Status, key, yaml};
use findings_text::{Edit, one_line};
use findings_workspace::{Change, DISMISSED, Filed, FindingFile, Step, Workspace};
use rustc_hash::FxHashSet;

use self::draft::Merging;
use crate::{is_withdrawn, label, profile};

/// Opens the comment that names the report which a dismissed finding was cut out of.
const ORIGIN: &str = "<!-- findings-origin:";

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(const_into_str, serialize_all = "kebab-case")]
pub enum Decision {
    /// Both stay, and each names the other in its references.
    CrossReference,
    /// The first goes into the second, and is then dismissed.
    Merge,
    /// The first is dismissed, and the second stays as it is.
    Dismiss,
    /// Both stay, and are not paired again.
    Distinct,
}

/// Why nothing was changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error(
        "{0} has a code block that is never closed, which would swallow the added text; close it first"
    )]
    UnclosedFence(String),
    #[error(
        "{0} and {1} cite lines of different commits; re-anchor them to one first, as `findings drift` describes"
    )]
    DifferentCommits(String, String),
    #[error("the added text would change which findings {0} holds; make this change by hand")]
    Reshaped(String),
    #[error(
        "{0} has the status `dismissed`, so it cannot stand for a finding that is live; keep that one instead"
    )]
    Withdrawn(String),
}

impl Decision {
    pub const fn name(self) -> &'static str {
        self.into_str()
    }

    /// What it does, with `these` for the possible duplicates and `that` for the one that stays.
    pub fn label(self, these: &str, that: &str) -> String {
        match self {
            Self::CrossReference => format!("Cross-reference {these} and {that}"),
            Self::Merge => format!("Merge {these} into {that}"),
            Self::Dismiss => format!("Keep {that} and dismiss {these}"),
            Self::Distinct => format!("Mark {these} as distinct from {that}"),
        }
    }
}

/// The change that carries out `decision` about each of `these`, the possible duplicates of `that`.
pub fn settle(
    ws: &Workspace,
    these: &[Filed],
    that: Filed,
    decision: Decision,
) -> Result<Change, Refusal> {
    let goes = matches!(decision, Decision::Merge | Decision::Dismiss);
    if goes && is_withdrawn(that.1) && !these.iter().all(|it| is_withdrawn(it.1)) {
        return Err(Refusal::Withdrawn(label(ws, that)));
    }
    let mut draft = Merging::new(ws);
    for &this in these {
        match decision {
            Decision::Distinct | Decision::CrossReference => {
                mark(ws, &mut draft, this, that, decision)?;
                mark(ws, &mut draft, that, this, decision)?;
            }
            Decision::Merge => merge::merge(ws, &mut draft, this, that)?,
            Decision::Dismiss => {}
        }
    }
    Ok(match decision {
        Decision::Distinct | Decision::CrossReference => draft.change(),
        Decision::Merge => {
            move_away(ws, draft, these, Some(that))?.opening(that.0.path.to_path_buf())
        }
        Decision::Dismiss => move_away(ws, draft, these, Some(that))?,
    })
}

/// Marks `own` as distinct from the `others` of its group, which stay as they are.
pub fn take_out(ws: &Workspace, own: Filed, others: &[Filed]) -> Result<Change, Refusal> {
    let mut draft = Merging::new(ws);
    others.iter().try_for_each(|&other| mark(ws, &mut draft, own, other, Decision::Distinct))?;
    Ok(draft.change())
}

/// Moves away findings that are nobody's duplicates.
pub fn dismiss(ws: &Workspace, losers: &[Filed], reason: Option<&str>) -> Result<Change, Refusal> {
    let mut draft = Merging::new(ws);
    for &loser in losers {
        draft.edit(loser, |it| it.set_field(key::STATUS, Status::Dismissed.name()))?;
        if let Some(reason) = reason.map(|it| yaml::quote(&one_line(it))) {
            draft.edit(loser, |it| it.set_field(key::DISMISSED_BECAUSE, &reason))?;
        }
    }
    move_away(ws, draft, losers, None)
}

/// Takes a dismissal back, and gives the finding that `status`. It loses an id that another now has.
pub fn restore(
    ws: &Workspace,
    filed @ (file, finding): Filed,
    status: Status,
) -> Result<Change, Refusal> {
    let mut draft = Merging::new(ws);
    let is_another = |it: &Filed| it.0.path != file.path && !it.1.in_report;
    let is_taken = |id: &str| ws.findings_with_id(id).iter().any(is_another);
    let id = finding.field_text(key::ID).is_some_and(is_taken).then_some(key::ID);
    draft.edit(filed, |finding| finding.set_field(key::STATUS, status.name()))?;
    for key in [key::DISMISSED_BECAUSE, key::DUPLICATE_OF].into_iter().chain(id) {
        draft.edit(filed, |it| it.remove_field(key).unwrap_or(Edit::insert(it.span.end, "")))?;
    }
    let beside = file.path.parent().filter(|it| it.ends_with(DISMISSED)).and_then(Path::parent);
    // What was cut out of a report would be read as no finding beside it.
    let is_cut_out = finding.text.starts_with(ORIGIN);
    let folder =
        beside.filter(|_| !is_cut_out).map_or_else(|| ws.findings_folder(), Path::to_owned);
    let to = ws.is_dismissed(&file.path).then(|| same_name_in(ws, &folder, file, |_| false));
    let moves = Vec::from_iter(to.map(|to| (file.path.to_path_buf(), to)));
    draft.follow(&moves);
    let mut change = draft.change();
    change.steps.extend(moves.into_iter().map(|(from, to)| Step::Rename { from, to }));
    Ok(change)
}

/// Either finding's mark is enough. Both get one, so that it outlasts the renaming of one file.
fn mark(
    ws: &Workspace,
    draft: &mut Merging,
    own: Filed,
    other: Filed,
    decision: Decision,
) -> Result<(), Refusal> {
    let field = if decision == Decision::Distinct { key::DISTINCT_FROM } else { key::RELATED };
    let name = label(ws, other);
    if profile::items(own.1, field).contains(&name) {
        return Ok(());
    }
    if decision == Decision::CrossReference {
        let note =
            format!("[{}] Related finding: {}", next_reference(&draft.now(own)), other.1.heading());
        draft.add(own, Some(Role::References), "References", &note)?;
    }
    draft.edit(own, |finding| finding.push_item(field, &yaml::quote(&name)))
}

fn next_reference(finding: &Finding) -> usize {
    let sections = finding.sections_of(Role::References);
    let lines = sections.flat_map(|section| finding.slice(section.body).lines());
    let numbers =
        lines.filter_map(|line| line.strip_prefix('[')?.split_once(']')?.0.parse::<u16>().ok());
    numbers.max().map_or(1, |last| usize::from(last) + 1)
}

/// Finishes `draft` by moving the `losers` away. A finding of a report is copied out before it is cut.
fn move_away(
    ws: &Workspace,
    mut draft: Merging,
    losers: &[Filed],
    kept: Option<Filed>,
) -> Result<Change, Refusal> {
    let mut losers = losers.to_vec();
    // Cutting a finding moves those below it.
    losers.sort_by_key(|(file, finding)| (&file.path, std::cmp::Reverse(finding.span)));
    let (mut copies, mut moves, mut taken) = (Vec::new(), Vec::new(), FxHashSet::default());
    if let Some(kept) = kept {
        draft.redirect(&losers, kept);
        let kept = yaml::quote(&label(ws, kept));
        for &loser in &losers {
            draft.edit(loser, |finding| finding.set_field(key::DUPLICATE_OF, &kept))?;
        }
    }
    for &loser @ (_, finding) in &losers {
        // The heading of its group stays behind.
        let is_rated_outside =
            finding.claim.as_ref().is_some_and(|it| !finding.span.covers(it.span));
        if let Some(severity) = finding.severity().filter(|_| is_rated_outside) {
            draft.edit(loser, |it| it.set_field(key::SEVERITY, severity.name()))?;
        }
    }
    let marked: Vec<_> = losers.iter().map(|&loser| draft.now(loser)).collect();
    for (loser @ (file, finding), marked) in losers.into_iter().zip(marked) {
        let path = resting_place(ws, loser, &taken);
        taken.insert(path.clone());
        if finding.in_report {
            let origin = format!("{ORIGIN} {} -->\n\n", ws.name_of(&file.path));
            let text =
                origin.replace('\n', file.text().newline()) + &draft.cut_out(loser, &marked, &path);
            copies.push(Step::Create { path, text });
        } else {
            moves.push((file.path.to_path_buf(), path));
        }
    }
    draft.follow(&moves);
    // Whoever settles the same pair the other way round at this moment must fail, or both would go.
    let still_there = kept
        .map(|(file, _)| Step::Expect { path: file.path.to_path_buf(), text: file.text().clone() });
    let moves = moves.into_iter().map(|(from, to)| Step::Rename { from, to });
    let steps = still_there.into_iter().chain(copies).chain(draft.change().steps).chain(moves);
    Ok(Change { steps: steps.collect(), ..Change::default() })
}

/// A free name in the `dismissed` folder beside the finding: its own, if it can be.
fn resting_place(ws: &Workspace, (file, finding): Filed, taken: &FxHashSet<PathBuf>) -> PathBuf {
    let (folder, is_taken) =
        (file.path.with_file_name(DISMISSED), |path: &Path| taken.contains(path));
    if finding.in_report {
        return ws.free_path(&folder, &finding.heading(), is_taken);
    }
    same_name_in(ws, &folder, file, is_taken)
}

fn same_name_in(
    ws: &Workspace,
    folder: &Path,
    file: &FindingFile,
    is_taken: impl Fn(&Path) -> bool,
) -> PathBuf {
    let same = folder.join(file.path.file_name().unwrap_or_default());
    if ws.entry(&ws.name_of(&same)).is_none() && !is_taken(&same) {
        return same;
    }
    ws.free_path(folder, &file.path.file_stem().unwrap_or_default().to_string_lossy(), is_taken)
}
