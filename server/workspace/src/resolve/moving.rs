//! Keeps each reference meaning what it meant, when files move or text goes from one to another.
//!
//! A reference is read where it stands, and again where it will stand once the files have moved. It is
//! rewritten only if the two readings differ.

use std::path::{Path, PathBuf};

use findings_syntax::{Finding, Link, Shape, key, yaml};
use findings_text::{Edit, Span, Spanned, paths};
use percent_encoding::percent_decode_str;

use super::references::is_same;
use crate::{
    Change, Filed, FindingFile, Reference, ReferenceForm, Snapshot, Standpoint, Step, Workspace,
};

/// The fields that name other findings by their paths from the root.
const NAMING_FIELDS: [&str; 3] = [key::RELATED, key::DISTINCT_FROM, key::DUPLICATE_OF];

pub struct Moving<'a> {
    before: &'a Workspace<'a>,
    after: Snapshot,
    /// Each file or folder, and where it goes.
    renames: Vec<(PathBuf, PathBuf)>,
}

impl<'a> Moving<'a> {
    pub fn new(ws: &'a Workspace<'a>, renames: Vec<(PathBuf, PathBuf)>) -> Self {
        let mut moving = Self { before: ws, after: ws.fork(), renames };
        let step = |file: &FindingFile| {
            let (from, to) = (file.path.to_path_buf(), moving.new_path(&file.path));
            (from != to).then_some(Step::Rename { from, to })
        };
        let steps = ws.documents().filter_map(|file| step(file)).collect();
        moving.after.simulate(&Change { steps, ..Change::default() });
        moving
    }

    /// `change`, with the edits that keep references right through its renames.
    pub fn around(ws: &Workspace, mut change: Change) -> Change {
        let renames = Vec::from_iter(change.steps.iter().filter_map(|step| match step {
            Step::Rename { from, to } => Some((from.clone(), to.clone())),
            _ => None,
        }));
        if !renames.is_empty() {
            let moving = Moving::new(ws, renames);
            let edits = ws.referrers().iter().fold(Change::default(), |edits, file| {
                edits.edit(&file.path, file.text(), moving.edits_of(file))
            });
            change.steps.splice(..0, edits.steps);
        }
        change
    }

    /// Where the file at `path` will be.
    pub fn new_path(&self, path: &Path) -> PathBuf {
        let moved = |(from, to): &(PathBuf, PathBuf)| {
            Some(to.components().chain(path.strip_prefix(from).ok()?.components()).collect())
        };
        self.renames.iter().find_map(moved).unwrap_or_else(|| path.to_owned())
    }

    /// The edits for all of `file`.
    pub fn edits_of(&self, file: &FindingFile) -> Vec<Edit> {
        let path = self.new_path(&file.path);
        let of_one = |filed: Filed| {
            let mut edits = self.edits(filed, Standpoint { path: &path, ..filed.into() });
            edits.extend(self.fields(filed.1));
            edits
        };
        let mut edits = Vec::from_iter(file.findings().flat_map(of_one));
        if file.document.shape == Shape::Report {
            // It also has links between its findings.
            let whole = self.before.passage(&file.path, file.text().clone());
            let links = whole.findings().flat_map(|it| &it.1.links);
            let between = links.filter(|it| file.document.finding_at(it.span.start).is_none());
            edits.extend(between.filter_map(|link| self.link(link, &file.path, &path)));
        }
        edits
    }

    /// The edits for the text of `filed`, if it is to stand at `to`.
    pub fn edits(&self, filed @ (file, finding): Filed, to: Standpoint) -> Vec<Edit> {
        let references = self.before.references(filed);
        let is_other = |link: &&Spanned| references.iter().all(|it| it.span != link.span);
        let links = finding.links.iter().filter_map(|link| self.link(link, &file.path, to.path));
        let names = references.iter().filter_map(|it| self.name(finding, it, to));
        let embeds = finding.wiki_links.iter().filter(is_other);
        links
            .chain(names)
            .chain(embeds.filter_map(|it| self.embed(it, &file.path, to.path)))
            .collect()
    }

    /// A link or an image whose address is a path: from its file's folder, or else from the root.
    fn link(&self, link: &Link, from: &Path, to: &Path) -> Option<Edit> {
        let (ws, address) = (self.before, &link.url.value);
        let written = address.split(['#', '?', ':']).next().filter(|it| !it.is_empty())?;
        let path = percent_decode_str(written).decode_utf8_lossy();
        let beside = |file: &Path| paths::normalize(&file.with_file_name(&*path));
        let from_root = ws.path_of(path.trim_start_matches('/'));
        let exists = |path: &PathBuf| ws.entry(&ws.name_of(path)).is_some();
        let old = [beside(from), from_root.clone()]
            .into_iter()
            .find(exists)
            .filter(|_| !address.contains("://"))?;
        let new = self.new_path(&old);
        let still_holds = beside(to) == new || (from_root == new && !exists(&beside(to)));
        let span = Span::new(link.url.span.start, link.url.span.start + written.len());
        (!still_holds).then(|| Edit::replace(span, ws.link_between(to, &new)))
    }

    /// An id, or a finding's name in double brackets.
    fn name(&self, finding: &Finding, reference: &Reference, to: Standpoint) -> Option<Edit> {
        let (after, (file, target)) = (self.after.workspace(), reference.target?);
        let written = finding.slice(reference.span);
        let meant = match reference.form {
            ReferenceForm::Id => after.with_id(written, to),
            ReferenceForm::Wiki => after.with_name(written, to.path),
            ReferenceForm::Link => return None,
        };
        let path = self.new_path(&file.path);
        let Some(moved) = after.document(&path) else {
            // It was set aside, and its name must not pass to another finding.
            let name = after.name_of(&path.with_extension(""));
            let is_taken = reference.form == ReferenceForm::Wiki && !meant.is_empty();
            return is_taken.then(|| Edit::replace(reference.span, name));
        };
        let target = moved.findings().find(|it| it.1.span == target.span)?;
        let still_holds = matches!(meant[..], [only] if is_same(only, target));
        if still_holds { None } else { after.repoint(to, reference, target) }
    }

    /// An image or a note in double brackets.
    fn embed(&self, name: &Spanned, from: &Path, to: &Path) -> Option<Edit> {
        let ws = self.before;
        let old = ws.embedded_file(from, &name.value)?;
        let new = ws.name_of(&self.new_path(&ws.path_of(&old)));
        let meant = ws.embedded_file(to, &name.value).filter(|it| *it == old);
        let stays_beside = |file: &str, from: &Path| ws.path_of(file).parent() == from.parent();
        let moves_along = stays_beside(&old, from)
            && stays_beside(&new, to)
            && paths::file_name(&old) == paths::file_name(&new)
            && !name.value.contains('/');
        let still_holds = moves_along || (new == old && meant.is_some());
        let ending = if paths::is_markdown(&name.value) { "" } else { ".md" };
        (!still_holds).then(|| Edit::replace(name.span, new.strip_suffix(ending).unwrap_or(&new)))
    }

    fn fields(&self, finding: &Finding) -> Vec<Edit> {
        let fields = NAMING_FIELDS.iter().filter_map(|key| finding.field(key));
        let edits = fields.flat_map(|field| field.value.scalars()).filter_map(|item| {
            let (name, within) =
                item.value.split_at(item.value.find('#').unwrap_or(item.value.len()));
            let old = self.before.path_of(name);
            let new = Some(self.new_path(&old)).filter(|new| *new != old)?;
            Some(Edit::replace(item.outer, yaml::quote_item(&(self.before.name_of(&new) + within))))
        });
        edits.collect()
    }
}
