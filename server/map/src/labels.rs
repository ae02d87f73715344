//! Says what kind of protocol a contract belongs to, from what it does, keeps and deals with.
//! Its name can add to that evidence, but never stands alone.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use findings_code::DeclarationKind;
use findings_workspace::Workspace;
use rustc_hash::FxHashSet;

use crate::scoped::ScopedSystem;
use crate::signals::{DATA, SignalSource, Signals};
use crate::{Label, Labelled};
use findings_workspace::functions::{Meaning, NodeId};

const LEAST_CONFIDENCE: u8 = 50;
/// What the evidence must come to without the contract's name.
const LEAST_WITHOUT_NAME: u8 = 35;

/// The labels and roles of one contract, the most confident first.
#[derive(Default)]
pub struct Tags<'s>(Vec<Tag<'s>>);

struct Tag<'s> {
    name: &'s str,
    confidence: u8,
    evidence: Vec<String>,
}

/// The tags of every node.
pub fn classify<'s>(ws: &Workspace<'s>, system: &ScopedSystem) -> Vec<Tags<'s>> {
    let settings = &ws.settings().map;
    let signals = Signals::new(settings);
    let all = system.ids();
    let hits = crate::par_map(ws, all.clone(), |node| own_hits(system, &signals, node));
    crate::par_map(ws, all, |node| {
        let name = system.name(node);
        let named =
            signals.matching(SignalSource::Name, name).into_iter().map(|signal| (signal, name));
        let inherited = system.node(node).lineage.iter().flat_map(|&owner| &hits[owner]).copied();
        let mut tags = Tags::weigh(&signals, inherited.chain(named));
        let qualified = system.qualified_name(node);
        if let Some(labels) = settings.labels.get(&qualified).or(settings.labels.get(name)) {
            tags.replace_labels(labels);
        }
        tags
    })
}

/// The signals in the text of `node` itself, each with the name that gave it.
fn own_hits<'a>(system: &ScopedSystem<'a>, signals: &Signals, id: NodeId) -> Vec<(usize, &'a str)> {
    let node = system.node(id);
    let (mut hits, mut seen) = (Vec::new(), FxHashSet::default());
    let mut look = |source, name: &'a str| {
        if seen.insert((source, name)) {
            hits.extend(signals.matching(source, name).into_iter().map(|signal| (signal, name)));
        }
    };
    let party = |meaning| match meaning {
        Meaning::Contract(other) => Some(system.name(other)),
        Meaning::Foreign(name) => Some(name),
        _ => None,
    };
    node.members.functions.iter().for_each(|function| look(SignalSource::Function, &function.name));
    node.bases.iter().for_each(|(base, _)| look(SignalSource::Base, base));
    let fields = node.members.structs.iter().flat_map(|it| &it.fields);
    for variable in node.members.state.iter().chain(fields) {
        look(SignalSource::State, &variable.name);
        party(system.meaning(id, &variable.type_))
            .inspect(|name| look(SignalSource::Neighbour, name));
    }
    for effects in system.all_effects(id) {
        for call in &effects.externals {
            look(SignalSource::Call, call.function);
            party(call.party).inspect(|name| look(SignalSource::Neighbour, name));
        }
        for call in &effects.calls {
            if call.callee.0 != id && system.node(call.callee.0).is(DeclarationKind::Library) {
                look(SignalSource::Call, &system.function(call.callee).name);
            }
        }
    }
    hits
}

impl<'s> Tags<'s> {
    pub fn labels(&self) -> Vec<Labelled> {
        let labelled = |tag: &Tag| {
            let (confidence, evidence) = (tag.confidence, tag.evidence.clone());
            Some(Labelled { label: Label::parse(tag.name)?, confidence, evidence })
        };
        let mut labels: Vec<_> = self.0.iter().filter_map(labelled).collect();
        if labels.is_empty() {
            let evidence = vec!["too few signals of any other label".to_owned()];
            labels.push(Labelled { label: Label::Generic, confidence: LEAST_CONFIDENCE, evidence });
        }
        labels
    }

    pub fn main_label(&self) -> Label {
        self.0.iter().find_map(|tag| Label::parse(tag.name)).unwrap_or(Label::Generic)
    }

    /// The risky boundary between two contracts that deal with each other, either way.
    pub fn risk(&self, other: &Self) -> Option<String> {
        // A lender that reads prices has the Oracle label too, but is not the oracle's side.
        let crosses = |near: &Self, far: &Self, ours: &str, theirs: &str| {
            near.confidence(ours) > far.confidence(ours)
                && near.confidence(ours) >= near.confidence(theirs).saturating_sub(20)
                && far.confidence(theirs) > far.confidence(ours).max(near.confidence(theirs) / 2)
        };
        let (ours, theirs) = DATA.risky_boundaries.iter().find(|(ours, theirs)| {
            crosses(self, other, ours.name(), theirs) || crosses(other, self, ours.name(), theirs)
        })?;
        Some(format!("{ours}-{theirs}"))
    }

    fn confidence(&self, name: &str) -> u8 {
        self.0.iter().find(|tag| tag.name == name).map_or(0, |tag| tag.confidence)
    }

    /// Each signal counts once, and takes away its share of the doubt that is left.
    fn weigh<'a>(signals: &Signals<'s>, hits: impl Iterator<Item = (usize, &'a str)>) -> Self {
        let mut by_tag: BTreeMap<&str, BTreeMap<usize, &str>> = BTreeMap::new();
        for (signal, name) in hits {
            // The shortest name is the plainest evidence: `borrow`, not `isBorrowAllowed`.
            let shown =
                by_tag.entry(signals.all[signal].tag).or_default().entry(signal).or_insert(name);
            *shown = std::cmp::min_by_key(*shown, name, |name| name.len());
        }
        let mut tags = Vec::new();
        for (name, hits) in by_tag {
            let mut hits: Vec<_> =
                hits.into_iter().map(|(at, by)| (&signals.all[at], by)).collect();
            hits.sort_by_key(|(signal, _)| Reverse(signal.weight));
            // One name is one piece of evidence, however many signals it matches.
            let mut seen = FxHashSet::default();
            hits.retain(|(signal, by)| seen.insert((signal.source, *by)));
            let weights = |with_name: bool| {
                let counted =
                    hits.iter().filter(move |(s, _)| with_name || s.source != SignalSource::Name);
                combined(counted.map(|(signal, _)| signal.weight))
            };
            let confidence = weights(true);
            if confidence >= LEAST_CONFIDENCE && weights(false) >= LEAST_WITHOUT_NAME {
                let evidence =
                    hits.iter().map(|(signal, by)| describe(signal.source, by)).collect();
                tags.push(Tag { name, confidence, evidence });
            }
        }
        tags.sort_by_key(|tag| Reverse(tag.confidence));
        Self(tags)
    }

    fn replace_labels(&mut self, labels: &[Label]) {
        self.0.retain(|tag| Label::parse(tag.name).is_none());
        let evidence = || vec!["set in findings.toml".to_owned()];
        let set =
            labels.iter().map(|l| Tag { name: l.name(), confidence: 100, evidence: evidence() });
        self.0.splice(..0, set);
    }
}

/// At most 99: only the auditor is certain.
fn combined(weights: impl Iterator<Item = u8>) -> u8 {
    let doubt: f64 = weights.map(|weight| 1.0 - f64::from(weight) / 100.0).product();
    ((1.0 - doubt) * 100.0).round().min(99.0) as u8
}

fn describe(source: SignalSource, name: &str) -> String {
    let relation = match source {
        SignalSource::Function => "function",
        SignalSource::State => "state",
        SignalSource::Call => "calls",
        SignalSource::Base => "inherits",
        SignalSource::Neighbour => "uses",
        SignalSource::Name => "named",
    };
    format!("{relation} {name}")
}
