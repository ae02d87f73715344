//! Numbers the findings afresh, and keeps every reference meaning the finding that it meant.
//!
//! Where a reference could come to mean another finding, nothing is changed.

use std::path::Path;
use std::sync::Arc;

use findings_syntax::{Finding, id_key, key, yaml};
use findings_text::{Edit, Span, Text, listed};
use findings_workspace::{Change, Filed, FindingFile, Workspace, team};
use rustc_hash::{FxHashMap, FxHashSet};

use super::ids::{Numbering, in_report_order};

#[derive(Default)]
pub struct Renumbering<'a> {
    /// The findings whose ids change, in the report's order.
    pub ids: Vec<(Filed<'a>, String)>,
    pub references: Vec<Rewritten>,
    /// Ids on lines that speak of another audit. They stay as they are.
    pub left: Vec<Rewritten>,
    pub change: Change,
}

pub struct Rewritten {
    pub path: Arc<Path>,
    pub line: usize,
    pub old: String,
    pub new: String,
}

#[derive(Debug, thiserror::Error)]
pub enum RenumberError {
    #[error("{place} names {id}, which is the id of {}; say which is meant with a link, and try again", listed(.holders))]
    Ambiguous { place: String, id: String, holders: Vec<String> },
    #[error("{place} names {id}, which no finding has now and another would get; mend that first")]
    Dead { place: String, id: String },
    #[error(
        "new ids would change how {0} is read; give its findings files of their own with `findings import`"
    )]
    Misread(String),
}

/// The new id of each finding, by its file and its start.
type NewIds<'i> = FxHashMap<(&'i Path, usize), String>;

/// `findings` are those of the report. Any other in a file of its own is numbered after them.
pub fn renumber<'a>(
    ws: &Workspace<'a>,
    findings: &[Filed<'a>],
    auditor: &str,
) -> Result<Renumbering<'a>, RenumberError> {
    let others = Vec::from_iter(ws.findings().filter(|it| !it.1.in_report && it.1.id.is_some()));
    let (mut numbering, mut new, mut done) =
        (Numbering::default(), NewIds::default(), Renumbering::default());
    for filed @ (file, finding) in [in_report_order(findings), in_report_order(&others)].concat() {
        new.entry((&file.path, finding.span.start)).or_insert_with(|| {
            let id = numbering.next(ws, finding);
            let is_new = finding.id.as_ref().is_none_or(|old| old.value != id);
            done.ids.extend(is_new.then(|| (filed, id.clone())));
            id
        });
    }
    if done.ids.is_empty() {
        return Ok(done);
    }
    let taken = FxHashSet::from_iter(new.values().map(|id| id_key(id)));
    let mut change = Change::default();
    for file in ws.referrers() {
        let own = ws.document(&file.path).unwrap_or(&file);
        let mut edits = references(ws, own, (&new, &taken), &mut done)?;
        edits.extend(own.findings().flat_map(|it| labels(ws, it.1, &new)));
        let text = with_ids(ws, own, &new, edits)?;
        change = change.replace(own.path.to_path_buf(), Some(own.text()), &text);
    }
    Ok(Renumbering { change: numbering.recorded(ws, change, auditor), ..done })
}

fn references(
    ws: &Workspace,
    file: &FindingFile,
    (new, taken): (&NewIds, &FxHashSet<String>),
    done: &mut Renumbering,
) -> Result<Vec<Edit>, RenumberError> {
    let mut edits = Vec::new();
    for mut mention in ws.id_mentions(file) {
        let (id, line) =
            (file.text().slice(mention.span).to_owned(), file.text().line_of(mention.span.start));
        let holder = file.document.finding_at(mention.span.start);
        if holder.and_then(|it| it.id.as_ref()).is_some_and(|own| own.span.meets(mention.span)) {
            continue;
        }
        // Where two have one id, each means itself by it.
        if holder.is_some_and(|it| it.has_id(&id)) {
            mention.meant.retain(|it| it.0.path == file.path && it.1.span.covers(mention.span));
        }
        let place = format!("{}:{line}", ws.name_of(&file.path));
        let is_heeded = !mention.is_foreign && !ws.is_dismissed(&file.path);
        match &mention.meant[..] {
            [] if is_heeded && taken.contains(&id_key(&id)) => {
                return Err(RenumberError::Dead { place, id });
            }
            all @ [_, _, ..] if is_heeded => {
                let holders = all.iter().map(|it| ws.name_of(&it.0.path)).collect();
                return Err(RenumberError::Ambiguous { place, id, holders });
            }
            [(target, finding)] => {
                let Some(new) =
                    new.get(&(&*target.path, finding.span.start)).filter(|it| **it != id)
                else {
                    continue;
                };
                edits.extend((!mention.is_foreign).then(|| Edit::replace(mention.span, new)));
                let list = if mention.is_foreign { &mut done.left } else { &mut done.references };
                list.push(Rewritten { path: file.path.clone(), line, old: id, new: new.clone() });
            }
            _ => {}
        }
    }
    Ok(edits)
}

/// A field names a report's finding as `report.md#H-01`.
fn labels(ws: &Workspace, finding: &Finding, new: &NewIds) -> Vec<Edit> {
    let fields =
        [key::RELATED, key::DISTINCT_FROM, key::DUPLICATE_OF].map(|key| finding.field(key));
    let entries = fields.into_iter().flatten().flat_map(|it| it.value.scalars());
    let edits = entries.filter_map(|entry| {
        let (name, id) = entry.value.split_once('#')?;
        let (file, meant) =
            ws.document(&ws.path_of(name))?.findings().find(|it| it.1.has_id(id))?;
        let new = new.get(&(&*file.path, meant.span.start))?;
        Some(Edit::replace(entry.outer, yaml::quote_item(&format!("{name}#{new}"))))
    });
    edits.collect()
}

/// The text of `file` after `edits`, with its findings' new ids. An approval that held still does, since
/// the words mean what they meant.
fn with_ids(
    ws: &Workspace,
    file: &FindingFile,
    new: &NewIds,
    mut edits: Vec<Edit>,
) -> Result<String, RenumberError> {
    let new_id = |finding: &Finding| new.get(&(&*file.path, finding.span.start));
    edits.extend(file.findings().flat_map(|it| new_id(it.1).map(|id| own_id(it.1, id))).flatten());
    if edits.is_empty() {
        return Ok(file.text().to_string());
    }
    let misread = || RenumberError::Misread(ws.name_of(&file.path));
    let read = |text: Text| ws.fork().admit(&file.path, Ok(text), true).ok_or_else(misread);
    let mut after = read(Text::new(Edit::apply(file.text(), &edits)))?;
    let is_the_same = |((_, old), (_, now)): (Filed, Filed)| {
        old.severity() == now.severity() && new_id(old).is_none_or(|id| now.has_id(id))
    };
    let has_ids = file.findings().any(|it| new_id(it.1).is_some());
    let is_whole = file.findings().count() == after.findings().count();
    if has_ids && !(is_whole && file.findings().zip(after.findings()).all(is_the_same)) {
        return Err(misread());
    }
    let renewed = file.findings().zip(after.findings()).flat_map(|((_, old), (_, now))| {
        team::approvers(old).into_iter().map(|name| team::approve(now, name))
    });
    let renewed = Vec::from_iter(renewed);
    if !renewed.is_empty() {
        after = read(Text::new(Edit::apply(after.text(), &renewed)))?;
    }
    Ok(after.text().to_string())
}

/// Writes `id` where the finding has its own, and keeps the severity that the old one spelt.
fn own_id(finding: &Finding, id: &str) -> Vec<Edit> {
    let Some(old) = &finding.id else { return vec![finding.set_field(key::ID, &yaml::quote(id))] };
    if old.value == id {
        return Vec::new();
    }
    let is_a_number = old.value.bytes().all(|it| it.is_ascii_digit());
    let is_in_place = finding.field(key::ID).is_none() && !is_a_number;
    let is_rated_by_it = |span: Span| span.meets(old.span);
    let severity =
        finding.claim.as_ref().filter(|it| is_rated_by_it(it.span)).and_then(|it| it.severity);
    let fields = [
        (!is_in_place).then(|| (key::ID, yaml::quote(id))),
        Some((key::FORMER_ID, yaml::quote(&old.value))),
        severity.map(|it| (key::SEVERITY, it.name().to_owned())),
    ];
    let mut edits = finding.set_fields(&Vec::from_iter(fields.into_iter().flatten()));
    edits.extend(is_in_place.then(|| Edit::replace(old.span, id)));
    edits
}
