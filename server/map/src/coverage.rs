//! Joins findings to the map through what they cite.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use findings_syntax::{Finding, Severity, key};
use findings_text::{Span, Spanned};
use findings_workspace::{Workspace, history};
use rustc_hash::FxHashMap;

use crate::{Contract, EdgeKind, Label, Map};

/// The findings that cite each contract, by its id.
#[derive(Default)]
pub struct Coverage(FxHashMap<String, Vec<Mention>>);

#[derive(Clone)]
pub struct Mention {
    pub path: Arc<Path>,
    /// The path from the root.
    pub name: String,
    pub line: usize,
    pub id: Option<String>,
    pub title: Option<String>,
    pub severity: Option<Severity>,
}

/// Where a finding belongs: as it says itself, else as its citations do.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Placement {
    pub module_id: Option<String>,
    pub labels: Vec<Label>,
}

impl Coverage {
    pub(crate) fn of_only(
        ws: &Workspace,
        map: &Map,
        mut findings: Vec<findings_workspace::Filed>,
    ) -> Self {
        findings.sort_by_key(|(_, finding)| Severity::rank(finding.severity()));
        let cited = ws.par_map(&findings, |ws, (_, finding)| map.cited(ws, finding));
        let mut mentions: FxHashMap<String, Vec<Mention>> = FxHashMap::default();
        for ((file, finding), contracts) in findings.into_iter().zip(cited) {
            let mention = Mention {
                path: file.path.clone(),
                name: ws.name_of(&file.path),
                line: finding.line(),
                id: finding.id.as_ref().map(|id| id.value.clone()),
                title: finding.title_text().map(str::to_owned),
                severity: finding.severity(),
            };
            for contract in contracts {
                mentions.entry(contract.id.clone()).or_default().push(mention.clone());
            }
        }
        Self(mentions)
    }

    /// The most severe first.
    pub fn of(&self, contract: &Contract) -> &[Mention] {
        self.0.get(&contract.id).map_or(&[], Vec::as_slice)
    }
}

impl Map {
    /// The contracts in scope that `finding` cites, the most cited first.
    pub fn cited(&self, ws: &Workspace, finding: &Finding) -> Vec<&Contract> {
        let mut counts: FxHashMap<&str, (Reverse<usize>, usize, &Contract)> = FxHashMap::default();
        for (order, citation) in finding.citations.iter().enumerate() {
            let Some(located) = ws.resolve(finding, citation).located() else { continue };
            let Some(place) = history::place_now(ws, &located) else { continue };
            let (declared, lines) = (self.contracts_in(&place.file.name), place.lines);
            let on_lines = |c: &&Contract| lines.is_some_and(|lines| c.lines().overlaps(lines));
            let mut hit: Vec<&Contract> = declared.iter().filter(on_lines).collect();
            if hit.is_empty() {
                hit.extend(declared.iter().max_by_key(|contract| contract.code_lines));
            }
            for contract in hit {
                counts.entry(&contract.id).or_insert((Reverse(0), order, contract)).0.0 += 1;
            }
        }
        let mut counts: Vec<_> = counts.into_values().collect();
        counts.sort_by_key(|&(count, order, contract)| (count, order, contract.line));
        counts.into_iter().map(|(_, _, contract)| contract).collect()
    }

    /// The modules with a contract that `finding` cites, or with one that inherits from such a one.
    pub fn modules_touched_by(&self, ws: &Workspace, finding: &Finding) -> BTreeSet<String> {
        let mut reached = Vec::from_iter(self.cited(ws, finding).iter().map(|it| it.id.as_str()));
        let mut next = 0;
        while let Some(&base) = reached.get(next) {
            for edge in
                self.edges.iter().filter(|it| it.kind == EdgeKind::Inherits && it.to == base)
            {
                reached.extend((!reached.contains(&&*edge.from)).then_some(&*edge.from));
            }
            next += 1;
        }
        let touched = self.contracts.iter().filter(|it| reached.contains(&&*it.id));
        touched.filter_map(|it| it.module_id.clone()).collect()
    }

    pub fn place(&self, ws: &Workspace, finding: &Finding) -> Placement {
        let derived = self.derive(ws, finding);
        let labels: Vec<Label> =
            written_labels(finding).iter().filter_map(|label| Label::parse(&label.value)).collect();
        Placement {
            module_id: finding.field_text(key::MODULE_ID).map(str::to_owned).or(derived.module_id),
            labels: if labels.is_empty() { derived.labels } else { labels },
        }
    }

    /// Where the citations alone put `finding`: with the contract that it cites most.
    pub fn derive(&self, ws: &Workspace, finding: &Finding) -> Placement {
        self.cited(ws, finding).first().map_or_else(Placement::default, |contract| Placement {
            module_id: contract.module_id.clone(),
            labels: contract.labels.iter().map(|labelled| labelled.label).collect(),
        })
    }
}

/// The entries of `labels`, whether it is a list or one line with commas.
pub fn written_labels(finding: &Finding) -> Vec<Spanned> {
    let mut labels = Vec::new();
    for scalar in finding.field(key::LABELS).into_iter().flat_map(|field| field.value.scalars()) {
        let mut start = scalar.span.start;
        for part in finding.slice(scalar.span).split(',') {
            let span = finding.text.trim(Span::new(start, start + part.len()));
            labels.extend((!span.is_empty()).then(|| Spanned::new(finding.slice(span), span)));
            start += part.len() + 1;
        }
    }
    labels
}
