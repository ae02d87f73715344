//! Rewrites a finding's citations for another version of the code, and pins it there.
//!
//! A finding has one pin, so it moves whole or not at all: a citation left behind would silently
//! mean other code.

use findings_syntax::{Citation, Finding, key, yaml};
use findings_text::{Edit, paths};

use super::{commit_of, drift, may_pin, pin_of, repository_of_link, tree, version_of};
use crate::{Drift, DriftRow, Place, Workspace};

#[derive(Clone, Copy, Debug, Default)]
pub struct Anchoring<'a> {
    /// The revision that unpinned lines mean.
    pub from: Option<&'a str>,
    /// The revision to move to; else `HEAD`.
    pub to: Option<&'a str>,
    /// Whether citations of changed code move too, which ends their review.
    pub accept_changed: bool,
}

pub enum Reanchored {
    /// There are no edits if it was up to date. With no commit, it now cites the working copy.
    Moved { edits: Vec<Edit>, commit: Option<String> },
    /// Why it stays as it is.
    Held(String),
}

pub fn reanchor(ws: &Workspace, finding: &Finding, anchoring: Anchoring) -> Reanchored {
    let Anchoring { from, to, accept_changed } = anchoring;
    // Lines that are pinned nowhere mean the working copy's, so they can follow it past HEAD.
    let is_loose = to.is_none()
        && pin_of(ws, finding).is_none()
        && finding.citations.iter().all(|citation| citation.commit().is_none());
    let is_uncommitted = |row: &DriftRow| {
        row.place().is_some_and(|now| {
            version_of(ws, &now.file.name, Some("HEAD"))
                .is_none_or(|head| head.text != now.file.text)
        })
    };
    let stays_loose = is_loose && drift(ws, finding, from, None).rows.iter().any(is_uncommitted);
    let to = (!stays_loose).then(|| to.unwrap_or("HEAD"));
    let drift = drift(ws, finding, from, to);
    if let Some(why) = drift.unreadable.first() {
        return Reanchored::Held(why.to_string());
    }
    let (mut edits, mut commit, mut shared) = (Vec::new(), None, None);
    for row in &drift.rows {
        let is_accepted =
            row.after.drift != Drift::Changed || accept_changed || row.before.lines.is_none();
        let Some(place) = row.place().filter(|_| is_accepted) else {
            let became =
                if row.after.drift == Drift::Deleted { "was deleted" } else { "has changed" };
            return Reanchored::Held(format!("the code at {} {became}", row.before.label()));
        };
        commit = to.and_then(|to| commit_of(ws, &place.file.name, to).ok());
        if row.citation.commit().is_none() && *shared.get_or_insert(commit.clone()) != commit {
            return Reanchored::Held(
                "it cites several repositories, which one commit cannot pin".to_owned(),
            );
        }
        let link_commit = commit.as_deref().filter(|_| row.citation.commit().is_some());
        if link_commit.is_some()
            && !row.citation.link.as_ref().is_some_and(|link| may_pin(ws, link))
        {
            // The commit need not exist in that repository, and the link is right as it is.
            continue;
        }
        edits.extend(recite(ws, finding, row.citation, &row.before.file.name, place, link_commit));
    }
    // The report must go on quoting the flaw, and not its fix.
    let changed = drift
        .rows
        .iter()
        .find(|row| row.before.lines.is_some() && row.after.drift == Drift::Changed);
    let audited = changed
        .and_then(|row| row.before.pin.commit())
        .filter(|_| finding.field(key::AUDITED_COMMIT).is_none());
    let mut pins = Vec::from_iter(audited.map(|it| (key::AUDITED_COMMIT, yaml::quote(it))));
    if let Some(Some(commit)) = &shared
        && !pin_of(ws, finding).is_some_and(|pin| pin.len() >= 7 && commit.starts_with(&pin))
    {
        pins.push((key::COMMIT, yaml::quote(commit)));
    }
    edits.extend(finding.set_fields(&pins));
    Reanchored::Moved { edits, commit }
}

/// The edits that make `citation`, of the file named `old`, cite `place` and, if it is a
/// link, name `commit`.
pub fn recite(
    ws: &Workspace,
    finding: &Finding,
    citation: &Citation,
    old: &str,
    place: &Place,
    commit: Option<&str>,
) -> Vec<Edit> {
    let mut edits = Vec::new();
    let mut path = repath(ws, citation, old, &place.file.name);
    if let (Some(link), Some(commit)) = (&citation.link, commit)
        && !link.commit().is_some_and(|own| commit.starts_with(own))
    {
        edits.push(Edit::replace(link.revision.span, commit));
        path = path.or_else(|| without_branch(ws, citation, &place.file.name, commit));
    }
    edits.extend(path);
    if let (Some(cited), Some(lines)) = (citation.lines, place.lines)
        && cited.value != lines
    {
        edits.extend(finding.renumber(citation, lines));
    }
    edits
}

/// The edit that keeps the path of `citation` right when its file goes from `old` to `new`.
/// A path that was shortened stays as short as it can.
pub fn repath(ws: &Workspace, citation: &Citation, old: &str, new: &str) -> Option<Edit> {
    if old == new {
        return None;
    }
    let written = citation.path.as_ref()?;
    let shared: usize = written
        .value
        .rsplit('/')
        .zip(old.rsplit('/'))
        .take_while(|(a, b)| a == b)
        .map(|(part, _)| part.len() + 1)
        .sum();
    let head = |path: &str| path[..(path.len() + 1 - shared).min(path.len())].to_owned();
    let (written_head, left_out) = (head(&written.value), head(old));
    let is_bare = citation.link.is_none() && !written.value.contains('/') && old.contains('/');
    let is_unique =
        ws.listing().ending_with(paths::file_name(new)).all(|other| other == old || other == new);
    let path = match new.strip_prefix(&left_out) {
        _ if is_bare && is_unique => paths::file_name(new).to_owned(),
        Some(rest) if !is_bare => format!("{written_head}{rest}"),
        _ => new.to_owned(),
    };
    let encoded = if citation.link.is_some() { paths::url_encoded(&path) } else { path.clone() };
    (path != written.value).then(|| Edit::replace(written.span, encoded))
}

/// The rest of a branch such as `fix/fees` stands at the start of a link's path.
fn without_branch(ws: &Workspace, citation: &Citation, name: &str, commit: &str) -> Option<Edit> {
    let repository = repository_of_link(ws, citation.link.as_ref()?)?;
    let path =
        format!("{}{}", tree(ws, repository, commit).ok()?.prefix, paths::under(repository, name)?);
    let written = citation
        .path
        .as_ref()
        .filter(|written| written.value != path && paths::ends_with(&written.value, &path))?;
    Some(Edit::replace(written.span, paths::url_encoded(&path)))
}
