//! A review's folder, read whole: `STATE.md` reconciled with the results and the documents.

use std::path::Path;
use std::sync::Arc;

use findings_poc::Framework;
use findings_text::{Edit, nearest, paths};
use findings_workspace::{EntryKind, FindingFile, PathMatch, ReadError, SourceFile, Workspace};
use rustc_hash::FxHashMap;

use crate::{
    DocumentKind, Grade, INDEX_FILE, IndexEntry, Item, Progress, RESULT_FILE, STATE_FILE, Sheet,
    State, StateLine, list, poc_file,
};

#[derive(Clone, Debug)]
pub struct Review {
    /// The name of its folder.
    pub folder: String,
    pub state: State,
    /// In the order of the report, where that is known.
    pub items: Vec<Item>,
    /// Whether the index or the report could be read. If not, the auditor's labels may be lost.
    pub knows_report: bool,
}

struct Loaded(Option<Arc<Review>>);
struct Stored(Option<Vec<IndexEntry>>);
struct Graded(Option<(Grade, String)>);

impl Review {
    /// The review in the folder of that name; else why its `STATE.md` cannot be read.
    pub fn load(ws: &Workspace, folder: &str) -> Result<Self, ReadError> {
        let state = State::parse(&ws.file(&paths::join(folder, STATE_FILE))?.text);
        let mut review =
            Self { folder: folder.to_owned(), state, items: Vec::new(), knows_report: false };
        review.items = review.gather(ws);
        let (index, report) = review.known(ws);
        review.knows_report = report.0.is_some();
        [&index.0, &report.0].into_iter().flatten().for_each(|known| review.learn(known));
        let items = std::mem::take(&mut review.items);
        review.items = items.into_iter().map(|item| review.inspect(ws, item)).collect();
        Ok(review)
    }

    /// The review that the Markdown file at `path` is part of. Its rules and features all ask.
    pub fn around(ws: &Workspace, path: &Path) -> Option<Arc<Self>> {
        let depth = if DocumentKind::of(path).is_some() { 3 } else { 1 };
        let folder = paths::name_under(ws.root(), path.ancestors().nth(depth)?)?;
        ws.memo(folder.clone(), |ws| Loaded(Self::load(ws, &folder).ok().map(Arc::new))).0.clone()
    }

    /// The finding in whose folder `document` lies.
    pub fn item_of(&self, document: &Path) -> Option<&Item> {
        self.item(document.parent()?.file_name()?.to_str()?)
    }

    /// The name of `file` in the folder of the finding `id`.
    pub fn name_in(&self, id: &str, file: &str) -> String {
        paths::join(&self.folder, &format!("findings/{id}/{file}"))
    }

    pub fn item(&self, id: &str) -> Option<&Item> {
        self.items.iter().find(|item| item.listed.id == id)
    }

    /// The place of the finding that the user calls `id`; else a message.
    pub fn position(&self, id: &str) -> Result<usize, String> {
        let ids = || self.items.iter().map(|item| item.listed.id.as_str());
        ids()
            .position(|known| known == id)
            .or_else(|| ids().position(|known| known.eq_ignore_ascii_case(id)))
            .ok_or_else(|| match nearest(id, ids()) {
                Some(near) => format!("the review has no finding `{id}`; did you mean `{near}`?"),
                None => format!("the review has no finding `{id}`; its ids are in {STATE_FILE}"),
            })
    }

    /// The report's file name, without its extension.
    pub fn report_name(&self) -> &str {
        let name = paths::file_name(self.state.sheet.value("Report"));
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }

    /// The report, if it lies under the root.
    pub fn report_file(&self, ws: &Workspace) -> Option<Arc<SourceFile>> {
        let stated = self.state.sheet.value("Report");
        // The path may be that of another machine.
        let name = [stated, paths::file_name(stated)].into_iter().find_map(|path| {
            match ws.find_path(path) {
                PathMatch::One(name) => Some(name),
                _ => None,
            }
        })?;
        ws.file(&name).ok()
    }

    pub(crate) fn report(&self, ws: &Workspace) -> Option<FindingFile> {
        let file = self.report_file(ws)?;
        ws.fork().admit(&file.path, Ok(file.text.clone()), true)
    }

    /// The edits that bring `STATE.md` up to date.
    pub fn state_edits(&self) -> Vec<Edit> {
        self.state.edits_for(&self.items)
    }

    /// What is wrong with the review as a whole.
    pub fn problems(&self) -> Vec<String> {
        let stated = self.state.count("Total Findings").filter(|stated| *stated > self.items.len());
        let lost = stated.map(|stated| format!("{STATE_FILE} counts {stated} findings but lists {}; add the lost rows, or correct the total", self.items.len()));
        let of_items = self.items.iter().flat_map(|item| {
            item.problems.iter().map(|problem| format!("{} {problem}", item.listed.id))
        });
        lost.into_iter().chain(of_items).collect()
    }

    /// What the index says and, unless that was made from the report, what the report does.
    fn known(&self, ws: &Workspace) -> (Arc<Stored>, Arc<Stored>) {
        let name = paths::join(&self.folder, INDEX_FILE);
        let stored = ws.memo(name.clone(), |ws| {
            Stored(ws.file(&name).ok().and_then(|file| serde_json::from_str(&file.text).ok()))
        });
        if stored
            .0
            .as_ref()
            .is_some_and(|index| index.iter().any(|listed| listed.similar.is_some()))
        {
            return (stored.clone(), stored);
        }
        let key = ("report", self.state.sheet.value("Report").to_owned());
        (stored, ws.memo(key, |ws| Stored(self.report(ws).map(|report| list(ws, &report)))))
    }

    /// Every finding that `STATE.md` lists or that has a result. One that only the index knows was
    /// struck off by the reviewer.
    fn gather(&self, ws: &Workspace) -> Vec<Item> {
        let bare = |id: &str| IndexEntry { id: id.to_owned(), ..IndexEntry::default() };
        let processed = self
            .state
            .processed
            .iter()
            .map(|(row, line)| (bare(row.cell(0)), Progress::Taken(line.clone())));
        let remaining =
            self.state.remaining.iter().map(|(_, listed)| (listed.clone(), Progress::Remaining));
        let findings = paths::join(&self.folder, "findings");
        let results = ws
            .listing()
            .ending_with(RESULT_FILE)
            .filter_map(|name| paths::under(&findings, paths::parent(name)));
        let results =
            results.filter(|id| !id.contains('/')).map(|id| (bare(id), Progress::Remaining));
        let (mut items, mut places) = (Vec::<Item>::new(), FxHashMap::default());
        for (listed, progress) in processed.chain(remaining).chain(results) {
            let place = *places.entry(listed.id.clone()).or_insert(items.len());
            match items.get_mut(place) {
                Some(item) => {
                    item.listed.complete_from(&listed);
                    if item.entry().is_none() && progress != Progress::Remaining
                        || matches!(progress, Progress::Taken(StateLine::Done(_)))
                    {
                        item.progress = progress;
                    }
                }
                None => items.push(Item {
                    listed,
                    progress,
                    documents: Vec::new(),
                    poc: None,
                    problems: Vec::new(),
                }),
            }
        }
        items
    }

    /// Completes the findings from `index`, and puts them in its order.
    pub(crate) fn learn(&mut self, index: &[IndexEntry]) {
        let by_id: FxHashMap<&str, usize> =
            index.iter().enumerate().map(|(at, listed)| (listed.id.as_str(), at)).collect();
        let by_title: FxHashMap<&str, usize> =
            index.iter().enumerate().map(|(at, listed)| (listed.title.as_str(), at)).collect();
        let titled = |title: &str| by_title.get(title).filter(|_| !title.is_empty());
        let place = |item: &Item| {
            by_id.get(item.listed.id.as_str()).or_else(|| titled(&item.listed.title)).copied()
        };
        self.items.sort_by_key(|item| place(item).unwrap_or(usize::MAX));
        for item in &mut self.items {
            if let Some(at) = place(item) {
                item.listed.complete_from(&index[at]);
            }
        }
    }

    /// `item` with what its folder holds.
    fn inspect(&self, ws: &Workspace, mut item: Item) -> Item {
        let id = item.listed.id.clone();
        if !item.has_folder() {
            item.problems.push(format!("cannot name a folder; change the id in {STATE_FILE}"));
            return item;
        }
        for kind in DocumentKind::ALL {
            let name = self.name_in(&id, kind.layout().file_name);
            if let Some((grade, title)) = &ws.memo(name.clone(), |ws| graded(ws, kind, &name)).0 {
                item.listed
                    .complete_from(&IndexEntry { title: title.clone(), ..IndexEntry::default() });
                item.documents.push(grade.clone());
            }
        }
        let frameworks = self.state.framework().into_iter().chain(Framework::ALL);
        let pocs =
            frameworks.clone().map(poc_file).chain(["POC.js"]).map(|file| self.name_in(&id, file));
        item.poc = pocs.into_iter().find(|name| ws.entry(name) == Some(EntryKind::File));
        let has_result = item.read_result(ws, &self.name_in(&id, RESULT_FILE));
        item.check(has_result, frameworks.map(poc_file).next().unwrap_or_default());
        item
    }
}

fn graded(ws: &Workspace, kind: DocumentKind, name: &str) -> Graded {
    Graded(ws.file(name).ok().map(|file| {
        let sheet = Sheet::parse(&file.text);
        let title = sheet.title.as_ref().map_or("", |title| {
            let words = title.value.trim_start_matches('#').trim_start();
            title.value.strip_prefix(kind.layout().title).unwrap_or(words)
        });
        (Grade::read(kind, &sheet), title.to_owned())
    }))
}
