//! The map for people to read: as pages, as a drawing, and as a Mermaid diagram.

mod contract;
mod drawing;
mod mermaid;

use std::collections::BTreeMap;
use std::path::PathBuf;

use findings_text::page::{Destination, Inline, Tone, code, link, strong, toned};
use findings_text::{Page, inline, listed, plural};
use findings_workspace::{Filed, Workspace, marks};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Boundary, Contract, Coverage, Edge, EdgeKind, Map, Module};

/// A map, indexed for showing.
pub struct View<'m> {
    pub map: &'m Map,
    pub coverage: Coverage,
    /// For each contract, how many of its lines of code nobody has read; `None` until a review is marked.
    unread: Option<FxHashMap<&'m str, usize>>,
    /// Known once the findings are, and needed only for links.
    root: Option<PathBuf>,
    by_id: FxHashMap<&'m str, &'m Contract>,
    /// The edges that start or end at each contract.
    edges: FxHashMap<&'m str, Vec<&'m Edge>>,
}

impl<'m> View<'m> {
    pub fn new(map: &'m Map) -> Self {
        let all = map.contracts.iter().chain(&map.context);
        let mut edges: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for edge in map.edges.iter().filter(|edge| edge.kind != EdgeKind::Import) {
            for end in [&edge.from, &edge.to] {
                edges.entry(end.as_str()).or_default().push(edge);
            }
        }
        Self {
            map,
            coverage: Coverage::default(),
            unread: None,
            root: None,
            by_id: all.map(|contract| (contract.id.as_str(), contract)).collect(),
            edges,
        }
    }

    /// Shows the findings of `ws` beside the contracts that they cite, and what nobody has read.
    #[must_use]
    pub fn with_findings(self, ws: &Workspace) -> Self {
        let marks = marks::marks(ws);
        let of_file = |contracts: &'m [Contract]| {
            let progress =
                ws.file(&contracts[0].file).map(|it| marks.progress(&it)).unwrap_or_default();
            contracts.iter().map(move |it| {
                (it.id.as_str(), progress.unread.range(it.line..=it.end_line).count())
            })
        };
        let unread = (!marks.is_empty()).then(|| {
            self.map.contracts.chunk_by(|a, b| a.file == b.file).flat_map(of_file).collect()
        });
        Self { unread, ..self }.with_only(ws, ws.findings().collect())
    }

    /// Shows those `findings`, and nothing of the review's progress, as a report does.
    #[must_use]
    pub fn with_only(self, ws: &Workspace, findings: Vec<Filed>) -> Self {
        Self {
            coverage: Coverage::of_only(ws, self.map, findings),
            root: Some(ws.root().to_owned()),
            ..self
        }
    }

    /// The modules with their contracts and boundaries, and what could not be read.
    pub fn overview(&self) -> Page {
        let mut page = Page::new("Map");
        page.heading(1, "Map of the audited system");
        page.paragraph(self.totals());
        page.picture(self.drawing());
        self.gaps(&mut page);
        if self
            .map
            .contracts
            .iter()
            .flat_map(|it| &it.labels)
            .any(|it| it.label != crate::Label::Generic)
        {
            page.paragraph(toned(Tone::Quiet, "A label says what kind of protocol a contract seems to belong to, and its number weighs the evidence for that, from 50 to 100."));
        }
        for module in &self.map.modules {
            self.module(&mut page, module);
        }
        page
    }

    /// Each of `contracts` in full: its labels, neighbours, findings and leads.
    pub fn details<'c>(&self, contracts: impl IntoIterator<Item = &'c Contract>) -> Page {
        let mut page = Page::new("Map");
        for contract in contracts {
            page.heading(2, code(&contract.id));
            self.contract(&mut page, contract);
        }
        page
    }

    /// The overview, then every contract that has code of its own, module by module.
    pub fn whole(&self) -> Page {
        let ids = self.map.modules.iter().flat_map(|module| &module.contracts);
        let mut page = self.overview();
        for contract in ids.map(|id| self.get(id)).filter(|contract| contract.has_code()) {
            let mut inner = Page::default();
            self.contract(&mut inner, contract);
            page.fold(2, code(&contract.id), inner);
        }
        page
    }

    fn destination(&self, file: &str, line: usize) -> Option<Destination> {
        Some(Destination::new(&self.root.as_ref()?.join(file), line))
    }

    /// The id of a contract, which leads to its code.
    fn named(&self, id: &str) -> Inline {
        link(code(id), self.by_id.get(id).and_then(|it| self.destination(&it.file, it.line)))
    }

    pub(crate) fn get(&self, id: &str) -> &'m Contract {
        self.by_id[id]
    }

    pub(crate) fn edges_of(&self, contract: &Contract) -> impl Iterator<Item = &'m Edge> {
        self.edges.get(contract.id.as_str()).into_iter().flatten().copied()
    }

    fn totals(&self) -> String {
        let Map { contracts, modules, .. } = self.map;
        let files: FxHashSet<&str> = contracts.iter().map(|contract| &*contract.file).collect();
        let is_bare = |c: &&Contract| c.has_code() && self.coverage.of(c).is_empty();
        let bare = match contracts.iter().filter(is_bare).count() {
            0 => String::new(),
            count => format!(" With no finding: {}.", plural(count, "contract")),
        };
        let unread = self
            .unread
            .as_ref()
            .map(|it| format!(" Not yet reviewed: {}.", plural(it.values().sum(), "line")));
        let unread = unread.unwrap_or_default();
        format!(
            "{} in {}, {} of code, {}, {}.{bare}{unread}",
            plural(contracts.len(), "contract"),
            plural(files.len(), "file"),
            plural(self.map.sloc, "line"),
            plural(modules.len(), "module"),
            plural(self.map.risky_boundaries().count(), "risky boundary"),
        )
    }

    fn gaps(&self, page: &mut Page) {
        let skipped = self.map.skipped.iter().map(|it| ("Skipped ", it));
        for (lead, skipped) in
            skipped.chain(self.map.partly_read.iter().map(|it| ("Read only in part: ", it)))
        {
            page.paragraph(inline![lead, code(&skipped.file), format!(": it {}.", skipped.reason)]);
        }
        for name in &self.map.unknown_contracts {
            page.paragraph(inline![
                "findings.toml names ",
                code(name),
                ", which is not in the map; correct it."
            ]);
        }
        let mut packages: BTreeMap<&str, usize> = BTreeMap::new();
        for missing in &self.map.missing_imports {
            let mut parts = missing.path.split('/');
            let package =
                parts.find(|part| !matches!(*part, "" | "." | ".." | "lib" | "node_modules"));
            *packages.entry(package.unwrap_or(&missing.path)).or_default() += 1;
        }
        if !packages.is_empty() {
            let packages =
                packages.iter().map(|(name, count)| inline![code(name), format!(" ({count})")]);
            let remedy = ". Install them to see what is inherited from them.";
            page.paragraph(inline!["Imports not found: ", Inline::listed(packages), remedy]);
        }
    }

    fn module(&self, page: &mut Page, module: &Module) {
        let labels = format!(" ({})", listed(&module.labels_present));
        page.heading(2, inline!["Module ", code(&module.module_id), labels]);
        let row = |id: &String| {
            let contract = self.get(id);
            let core = if module.core_contracts.contains(id) { ", core" } else { "" };
            [
                self.named(id),
                inline![contract.kind.trim_end_matches(" contract"), core],
                inline![
                    contract.code_lines.to_string(),
                    self.unread_in(contract).map(|it| toned(Tone::Doubtful, format!(" ({it})")))
                ],
                Inline::listed(contract.labels.iter().map(contract::label_with_confidence)),
                self.tally(contract).into(),
            ]
        };
        page.table(
            ["Contract", "Kind", "Lines", "Labels", "Findings"],
            module.contracts.iter().map(row),
        );

        let edges = module.boundary_edges.iter();
        let mut outgoing: Vec<_> =
            edges.filter(|edge| edge.from_module == module.module_id).collect();
        outgoing.sort_by_key(|edge| edge.risk.is_none());
        page.titled_list("Boundaries", outgoing.into_iter().map(|edge| self.boundary(edge)));
    }

    /// `unread`, or `12 unread`, unless all of it has been read.
    fn unread_in(&self, contract: &Contract) -> Option<String> {
        let count = *self.unread.as_ref()?.get(contract.id.as_str()).filter(|it| **it > 0)?;
        Some(if count >= contract.code_lines {
            "unread".to_owned()
        } else {
            format!("{count} unread")
        })
    }

    fn tally(&self, contract: &Contract) -> String {
        let groups = self.coverage.of(contract).chunk_by(|a, b| a.severity == b.severity);
        let tally = listed(groups.map(|same| {
            format!("{} {}", same.len(), same[0].severity.map_or("unrated", |s| s.name()))
        }));
        if tally.is_empty() && contract.has_code() { "none".to_owned() } else { tally }
    }

    pub(crate) fn boundary(&self, edge: &Boundary) -> Inline {
        let place = match &edge.to_module {
            Some(module) if *module == edge.from_module => Inline::default(),
            Some(module) => inline![" in ", code(module)],
            None => ", out of scope".into(),
        };
        let risk = edge.risk.as_ref().map(|risk| inline![" ", strong(format!("[risky: {risk}]"))]);
        let verb = edge.kinds.last().map_or("", |kind| kind.verb());
        inline![self.named(&edge.from), format!(" {verb} "), self.named(&edge.to), place, risk]
    }
}
