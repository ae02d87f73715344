//! Edits findings one step after another in a copy of the workspace, and gives the sum as a change.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use findings_syntax::{Finding, Role};
use findings_text::{Edit, Span, Text};
use findings_workspace::{Change, Filed, FindingFile, Moving, Snapshot, Workspace};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Refusal, carrying};
use crate::position;

pub(super) struct Merging {
    snapshot: Snapshot,
    /// Each file in the order of its first edit, with its text before and now.
    edited: Vec<(Arc<Path>, Text, Text)>,
    /// Where each file is in `edited`.
    places: FxHashMap<Arc<Path>, usize>,
}

impl Merging {
    pub fn new(ws: &Workspace) -> Self {
        Self { snapshot: ws.fork(), edited: Vec::new(), places: FxHashMap::default() }
    }

    pub fn change(self) -> Change {
        let edited = self.edited.iter().filter(|(_, old, new)| old != new);
        edited.fold(Change::default(), |change, (path, old, new)| {
            change.edit(path, old, vec![Edit::between(old, new)])
        })
    }

    /// That finding as the steps so far have left it.
    pub fn now(&self, filed: Filed) -> Arc<Finding> {
        let file = self.snapshot.workspace().document(&filed.0.path).map_or(filed.0, |it| it);
        let at = position(filed);
        file.document.findings.get(at).unwrap_or(&filed.0.document.findings[at]).clone()
    }

    /// Adds `text` to the section of that role. Where the template has none, it goes under
    /// `heading`, at the end of what describes the flaw.
    pub fn add(
        &mut self,
        to: Filed,
        role: Option<Role>,
        heading: &str,
        text: &str,
    ) -> Result<(), Refusal> {
        if to.1.fences.iter().any(|fence| !fence.closed) {
            return Err(Refusal::UnclosedFence(self.name_of(to.0)));
        }
        self.edit(to, |finding| addition(finding, role, heading, text))
    }

    /// `edit` is given the finding as the earlier steps have left it.
    pub fn edit(
        &mut self,
        filed: Filed,
        edit: impl FnOnce(&Finding) -> Edit,
    ) -> Result<(), Refusal> {
        let file = filed.0;
        let edit = edit(&self.now(filed));
        self.rewrite(file, &[edit]);
        let now =
            self.snapshot.workspace().document(&file.path).map(|it| it.document.findings.len());
        if now == Some(file.document.findings.len()) {
            Ok(())
        } else {
            Err(Refusal::Reshaped(self.name_of(file)))
        }
    }

    /// Makes the other findings' references to the `losers` mean `kept`.
    pub fn redirect(&mut self, losers: &[Filed], kept: Filed) {
        let now = self.snapshot.clone();
        let ws = now.workspace();
        let place = |it: Filed| (it.0.path.clone(), position(it));
        let losers = FxHashSet::from_iter(losers.iter().copied().map(place));
        let is_loser = |it: Filed| losers.contains(&place(it));
        let Some(kept) = ws.document(&kept.0.path).and_then(|it| it.findings().nth(position(kept)))
        else {
            return;
        };
        for file in ws.referrers().iter().filter(|file| !ws.is_dismissed(&file.path)) {
            let repointed = |from: Filed| {
                let to_losers =
                    ws.references(from).into_iter().filter(|it| it.target.is_some_and(is_loser));
                Vec::from_iter(to_losers.filter_map(|it| ws.repoint(from.into(), &it, kept)))
            };
            self.rewrite(
                file,
                &Vec::from_iter(file.findings().filter(|it| !is_loser(*it)).flat_map(repointed)),
            );
        }
    }

    /// Keeps all references right through `renames`, which are made after the edits.
    pub fn follow(&mut self, renames: &[(PathBuf, PathBuf)]) {
        let now = self.snapshot.clone();
        let ws = now.workspace();
        let moving = Moving::new(&ws, renames.to_vec());
        for file in ws.referrers().iter().filter(|_| !renames.is_empty()) {
            self.rewrite(file, &moving.edits_of(file));
        }
    }

    /// Cuts a finding out of its report, and returns its text for a file of its own at `path`.
    pub fn cut_out(&mut self, filed: Filed, marked: &Finding, path: &Path) -> String {
        let now = self.snapshot.clone();
        let ws = now.workspace();
        let file = ws.passage(&filed.0.path, marked.text.clone());
        let (text, left) = carrying::cut_out(&ws, (&file, marked), path);
        self.rewrite(filed.0, &[Edit::replace(marked.span, left)]);
        text
    }

    fn rewrite(&mut self, file: &FindingFile, edits: &[Edit]) {
        if edits.is_empty() {
            return;
        }
        let at = *self.places.entry(file.path.clone()).or_insert_with(|| {
            self.edited.push((file.path.clone(), file.text().clone(), file.text().clone()));
            self.edited.len() - 1
        });
        let (.., now) = &mut self.edited[at];
        *now = Text::new(Edit::apply(now, edits));
        self.snapshot.set_text(&file.path, now.clone());
    }

    fn name_of(&self, file: &FindingFile) -> String {
        self.snapshot.workspace().name_of(&file.path)
    }
}

fn addition(finding: &Finding, role: Option<Role>, heading: &str, text: &str) -> Edit {
    let below = |span: Span, text: &str| {
        // The comment that holds the fields is in no block, and stays last.
        let last = finding.blocks_in(span).last().map_or(span.end, |block| block.span.end);
        let end = finding.text.trim(Span::new(0, last)).end;
        Edit::insert(finding.text.line_around(end).end, format!("\n\n{text}"))
    };
    let same = finding.sections.iter().filter(|section| match role {
        Some(_) => section.role == role,
        None => section.heading.value.eq_ignore_ascii_case(heading),
    });
    let named = same.clone().find(|section| section.heading.value.eq_ignore_ascii_case(heading));
    if let Some(section) = named.or(same.clone().next()) {
        return below(section.span, text);
    }
    if let Some(slot) = finding.template.sections.iter().position(|it| Some(it.role) == role) {
        return finding.add_section(slot, text);
    }
    let describing = finding.sections.iter().rfind(|it| it.role.is_some_and(Role::describes));
    let place =
        describing.filter(|_| role != Some(Role::References)).map_or(finding.span, |it| it.span);
    if heading.is_empty() {
        below(place, text)
    } else {
        below(place, &format!("**{heading}**\n\n{text}"))
    }
}
