//! Review bundles: each is all that a reviewer needs for one contract under one label, or for one
//! risky boundary, in a single Markdown file.

use findings_text::page::{Inline, code};
use findings_text::{Page, inline, listed};
use findings_workspace::{Workspace, outgoing};
use rustc_hash::FxHashSet;

use crate::guide::{GATE, LENSES};

use crate::{Boundary, Contract, EdgeKind, Guide, Label, View};

const REPORTING: &str = "Leave out style, gas savings, missing events, harm that users do only to \
themselves, and worries about centralization that have no path to a loss. Give each finding as JSON \
that `findings merge` reads:

```json
{\"findings\": [{\"title\": \"\", \"root_cause_key\": \"\", \"module_id\": \"\", \"labels\": [], \"location\": [],
  \"confidence\": 0, \"severity\": \"\", \"broken_invariant\": \"\", \"description\": \"\", \"fix\": \"\", \"evidence\": []}]}
```";

pub struct Bundle<'m> {
    /// Safe as a file name, and unlike any other bundle's in any letter case.
    pub file_name: String,
    /// One contract, or the two ends of a boundary.
    pub contracts: Vec<&'m Contract>,
    pub labels: Vec<Label>,
    pub boundary: Option<&'m Boundary>,
}

impl Bundle<'_> {
    pub fn is_about(&self, contract: &Contract) -> bool {
        self.contracts.iter().any(|own| own.id == contract.id)
    }
}

impl<'m> View<'m> {
    /// One for each label of each contract with code, and one for each risky boundary.
    pub fn bundles(&self) -> Vec<Bundle<'m>> {
        let mut taken = FxHashSet::default();
        let mut name = |parts: [&str; 3]| {
            let is_safe = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
            let safe = |part: &str| {
                part.chars().take(70).map(|c| if is_safe(c) { c } else { '_' }).collect()
            };
            let stem = parts.map::<_, String>(safe).join("--");
            let numbered = (2..).map(|number| format!("{stem}-{number}.md"));
            let mut names = std::iter::once(format!("{stem}.md")).chain(numbered);
            names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
        };
        let mut bundles = Vec::new();
        for contract in self.map.contracts.iter().filter(|contract| contract.has_code()) {
            let module = contract.module_id.as_deref().unwrap_or_default();
            bundles.extend(contract.labels.iter().map(|labelled| Bundle {
                file_name: name([module, &contract.name, labelled.label.name()]),
                contracts: vec![contract],
                labels: vec![labelled.label],
                boundary: None,
            }));
        }
        for edge in self.map.risky_boundaries() {
            let (from, to) = (self.get(&edge.from), self.get(&edge.to));
            let sides = edge.risk.iter().flat_map(|risk| risk.split('-'));
            bundles.push(Bundle {
                file_name: name(["boundary", &from.name, &to.name]),
                contracts: vec![from, to],
                labels: sides.filter_map(Label::parse).collect(),
                boundary: Some(edge),
            });
        }
        bundles
    }

    /// What a reviewer of `bundle` is given.
    pub fn bundle(&self, ws: &Workspace, bundle: &Bundle) -> Page {
        let mut page = Page::marked("Review bundle");
        let names =
            Inline::join(bundle.contracts.iter().map(|contract| code(&contract.id)), " with ");
        page.heading(1, inline!["Review of ", names, " as ", listed(&bundle.labels)]);
        if let Some(edge) = bundle.boundary {
            page.paragraph(inline![self.boundary(edge), "."]);
            page.paragraph(
                "Look for what is wrong only between the two: units, freshness and trust that each \
                 side leaves to the other, the order of their updates, replays, and either being \
                 replaced in mid-operation.",
            );
        }
        for contract in &bundle.contracts {
            page.heading(2, code(&contract.id));
            self.contract(&mut page, contract);
        }
        bundle.labels.iter().for_each(|&label| guide(&mut page, label));
        page.markdown_block(LENSES);
        page.heading(2, "Validation");
        page.markdown_block(GATE);
        page.markdown_block(REPORTING);
        self.sources(ws, &mut page, bundle);
        page
    }

    fn sources(&self, ws: &Workspace, page: &mut Page, bundle: &Bundle) {
        let mut contracts = bundle.contracts.clone();
        let mut seen: FxHashSet<&str> = contracts.iter().map(|contract| &*contract.id).collect();
        // A contract is not whole without its bases, however far up.
        let mut next = 0;
        while let Some(&heir) = contracts.get(next) {
            let bases =
                self.edges_of(heir).filter(|e| e.kind == EdgeKind::Inherits && e.from == heir.id);
            contracts.extend(bases.filter(|e| seen.insert(&e.to)).map(|edge| self.get(&edge.to)));
            next += 1;
        }
        if let [target] = bundle.contracts[..] {
            let callers = self.edges_of(target).filter(|edge| edge.kind.is_interaction());
            let used =
                contracts.iter().flat_map(|c| self.edges_of(c).filter(|edge| edge.from == c.id));
            let ids: Vec<&String> = used.map(|e| &e.to).chain(callers.map(|e| &e.from)).collect();
            contracts.extend(ids.into_iter().map(|id| self.get(id)));
        }
        let mut seen = FxHashSet::default();
        let files =
            contracts.iter().map(|contract| &contract.file).filter(|file| seen.insert(*file));
        let (own, dependencies): (Vec<_>, Vec<_>) =
            files.partition(|file| ws.listing().contains(file));
        page.heading(2, "Source");
        page.titled_list("Dependencies, not copied here", dependencies.iter().map(code));
        for source in own.into_iter().filter_map(|name| ws.file(name).ok()) {
            page.heading(3, code(&source.name));
            page.code_block(source.fence_tag(), outgoing::code(ws, &source).text.as_str());
        }
    }
}

fn guide(page: &mut Page, label: Label) {
    let guide = Guide::of(label);
    page.heading(2, format!("{label} checks"));
    page.markdown_block(format!("{} Start at: {}.", guide.purpose, guide.start_at.join("; ")));
    page.markdown_block(guide.markdown());
    let meetings = guide.with.iter().map(|(other, danger)| format!("{other}: {danger}"));
    page.titled_list("Where it meets", meetings);
}
