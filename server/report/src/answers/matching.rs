//! Which finding a chapter or a row is about.

use findings_syntax::{id_key, key};
use findings_text::markdown::plain;
use findings_workspace::Filed;
use rustc_hash::FxHashMap;

use super::passage::Chapter;

/// The audit's findings, with the places of those that have each id and each title.
#[derive(Default)]
pub(super) struct Matcher<'a> {
    pub findings: Vec<Filed<'a>>,
    by_id: FxHashMap<String, Vec<usize>>,
    by_title: FxHashMap<String, Vec<usize>>,
    by_former_id: FxHashMap<String, Vec<usize>>,
}

impl<'a> Matcher<'a> {
    pub fn of(findings: Vec<Filed<'a>>) -> Self {
        let mut known = Self::default();
        for (at, (_, finding)) in findings.iter().enumerate() {
            if let Some(id) = &finding.id {
                known.by_id.entry(id_key(&id.value)).or_default().push(at);
            }
            if let Some(id) = finding.field_text(key::FORMER_ID) {
                known.by_former_id.entry(id_key(id)).or_default().push(at);
            }
            known.by_title.entry(letters(&finding.title_line())).or_default().push(at);
        }
        Self { findings, ..known }
    }

    /// By its id; or by its title, where the finding has no id. The error says why there is none.
    pub fn answered_by(&self, chapter: &Chapter) -> Result<usize, String> {
        let Chapter { id, title, .. } = chapter;
        let titled = self.by_title.get(&letters(title)).filter(|_| !title.is_empty());
        let titled = titled.map_or(&[][..], Vec::as_slice);
        let has_title = |at: &usize| titled.binary_search(at).is_ok();
        let mut found = self.by_id.get(&id_key(id)).cloned().unwrap_or_default();
        // A file from before the findings were renumbered has their former ids, so the title must decide.
        found.extend(self.by_former_id.get(&id_key(id)).into_iter().flatten());
        found.dedup();
        if found.is_empty() {
            // A draft numbers the findings that have no id yet.
            let is_unnamed = id.bytes().all(|it| it.is_ascii_digit());
            found.extend(
                titled.iter().filter(|at| is_unnamed || self.findings[**at].1.id.is_none()),
            );
        } else if found.len() > 1 {
            if found.iter().any(has_title) {
                found.retain(has_title);
            }
        } else if let Some(other) = titled.first().filter(|_| !has_title(&found[0])) {
            let other = self.findings[*other].1.heading();
            return Err(format!("it stands under the id {id} but the title of {other}"));
        }
        // A report that repeats a finding of the audit is a copy of some draft.
        if found.iter().any(|at| !self.findings[*at].1.in_report) {
            found.retain(|at| !self.findings[*at].1.in_report);
        }
        let name = if id.is_empty() { title } else { id };
        match found.as_slice() {
            [only] => Ok(*only),
            _ if chapter.is_rest() => Err("it stands under no finding".to_owned()),
            [] => Err(format!("no finding here is `{name}`")),
            all => Err(format!("{} findings here are or were `{name}`", all.len())),
        }
    }
}

fn letters(title: &str) -> String {
    plain(title).to_lowercase().replace(|it: char| !it.is_alphanumeric(), "")
}
