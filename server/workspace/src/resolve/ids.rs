//! Which findings have an id. Of the files that are unread, only those whose text may hold it are parsed.

use std::path::Path;
use std::sync::Arc;

use findings_syntax::{Finding, id_key, may_hold_id, split_id};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Standpoint;
use crate::{FileKind, Filed, FindingFile, Workspace};

/// A finding, as a file and a position in it.
pub(super) type FindingAt = (Arc<Path>, usize);

/// The findings that answer to each id.
#[derive(Default)]
struct Ids {
    by_id: FxHashMap<String, Vec<FindingAt>>,
    /// What stands before the number in an id, and whether it is a report that has it.
    series: FxHashSet<(bool, String)>,
}

/// Which findings an index must cover. It may have others too.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Among {
    All,
    Report(Arc<Path>),
    /// Those with this id or, if it has no number, with any of its series.
    Like(String),
}

impl<'a> Workspace<'a> {
    /// Those whose id is `id`, in any spelling.
    pub fn findings_with_id(&self, id: &str) -> Vec<Filed<'a>> {
        self.filed(self.ids(self.like(id)).by_id.get(&id_key(id)))
    }

    /// The findings that `id` may mean in the text of `from`.
    pub(super) fn with_id(&self, id: &str, from: Standpoint) -> Vec<Filed<'a>> {
        if from.in_report {
            return self.filed(self.ids(Among::Report(from.path.into())).by_id.get(&id_key(id)));
        }
        let mut all = self.findings_with_id(id);
        all.retain(|it| !it.1.in_report);
        all
    }

    /// Whether a finding that the text of `from` can refer to has an id like `id`.
    pub(super) fn has_series_of(&self, id: &str, from: Standpoint) -> bool {
        let series = (from.in_report, split_id(id).0.to_owned());
        let is_among = |among| self.ids(among).series.contains(&series);
        match from.in_report {
            true => is_among(Among::Report(from.path.into())),
            false => is_among(self.like(id)) || is_among(self.like(&series.1)),
        }
    }

    pub(super) fn filed(&self, places: Option<&Vec<FindingAt>>) -> Vec<Filed<'a>> {
        let find = |(path, at): &FindingAt| {
            let file = &**self.document(path)?;
            Some((file, &**file.document.findings.get(*at)?))
        };
        places.into_iter().flatten().filter_map(find).collect()
    }

    fn like(&self, id: &str) -> Among {
        if self.is_all_read() { Among::All } else { Among::Like(id.to_owned()) }
    }

    fn ids(&self, among: Among) -> Arc<Ids> {
        self.memo(among.clone(), |ws| {
            let files = match &among {
                Among::All => Vec::from_iter(ws.documents()),
                Among::Report(path) => Vec::from_iter(ws.document(path)),
                Among::Like(id) => Vec::from_iter(ws.documents_that_may(|it| may_hold_id(it, id))),
            };
            let mut ids = Ids::default();
            for (at, finding) in numbered(files) {
                let Some(id) = &finding.id else { continue };
                ids.series.insert((finding.in_report, split_id(&id.value).0.to_owned()));
                ids.by_id.entry(id_key(&id.value)).or_default().push(at);
            }
            ids
        })
    }
}

pub(super) fn numbered<'a>(
    files: impl IntoIterator<Item = &'a Arc<FindingFile>>,
) -> impl Iterator<Item = (FindingAt, &'a Finding)> {
    files.into_iter().filter(|file| file.kind == FileKind::Findings).flat_map(|file| {
        file.findings().enumerate().map(|(at, (_, finding))| ((file.path.clone(), at), finding))
    })
}
