//! A set of findings, compared all at once: its groups of duplicates, and its similar pairs.

use std::sync::Arc;

use findings_workspace::{Filed, Workspace};
use rustc_hash::FxHashSet;

use crate::cluster::{self, Bond, Edge, NEIGHBOURS};
use crate::index::{Effort, Index, Profiled};
use crate::pair::{Pair, Relation, Side};
use crate::profile::Profile;
use crate::{keep, places};

/// Each finding is named by its index in those that the pool was made of.
pub struct Pool<'a> {
    pub findings: &'a [Filed<'a>],
    index: Index,
    functions: Vec<Vec<String>>,
    /// Each finding's neighbours, the most alike first.
    edges: Vec<Vec<Edge>>,
}

/// Why `other` goes with `with`. Of the two, `with` is the one to keep or to merge into.
#[derive(Clone, Debug, PartialEq)]
pub struct Match {
    pub with: usize,
    pub other: usize,
    pub similarity: f32,
    pub reasons: Vec<String>,
    /// The auditor has cross-referenced them.
    pub is_settled: bool,
}

pub struct Group {
    /// The most complete finding.
    pub keep: usize,
    /// Each of the others with that one, the most alike first.
    pub duplicates: Vec<Match>,
    /// For each of those, the member that brought it into the group, which need not be the one to keep.
    pub links: Vec<Match>,
}

pub struct Survey {
    /// The largest first.
    pub groups: Vec<Group>,
    /// The most alike first. Two groups are listed once, by their closest pair.
    pub similar: Vec<Match>,
}

impl<'a> Pool<'a> {
    /// The rarity of a word is judged among `findings` alone.
    pub fn of(ws: &Workspace, findings: &'a [Filed<'a>]) -> Self {
        let read = ws.par_map(findings, |ws, (_, finding)| {
            (Arc::new(Profile::of(finding)), places::functions(ws, finding))
        });
        let (profiles, functions): (Vec<_>, Vec<_>) = read.into_iter().unzip();
        let mut index = Index::default();
        for (at, profile) in profiles.into_iter().enumerate() {
            index.put(None, Profiled { profile, place: (findings[at].0.path.clone(), at) });
        }
        index.finish();
        let pool = Self { findings, index, functions, edges: Vec::new() };
        let all: Vec<usize> = (0..findings.len()).collect();
        Self { edges: ws.par_map(&all, |ws, &own| pool.neighbours(ws, own)), ..pool }
    }

    /// The finding most like that one, however unlike, with their similarity.
    pub fn nearest(&self, own: usize) -> Option<(usize, f32)> {
        let any = || (0..self.findings.len()).find(|&other| other != own);
        let other = self.edges[own].first().map(|edge| edge.to).or_else(any)?;
        Some((other, self.pair(own, other).similarity()))
    }

    /// The duplicate and similar findings of that one, with their similarity, the most alike first.
    pub fn related(&self, ws: &Workspace, own: usize) -> impl Iterator<Item = (usize, f32)> {
        let related = self.edges[own].iter().filter(move |edge| {
            let pair = self.pair(own, edge.to);
            pair.is_related(ws, edge.similarity)
                && !matches!(pair.standing(ws), Relation::Distinct | Relation::Incomparable)
        });
        related.map(|edge| (edge.to, edge.similarity))
    }

    pub fn survey(&self, ws: &Workspace) -> Survey {
        let clusters = cluster::groups(&self.edges);
        let mut groups = ws.par_map(&clusters, |ws, members| self.group(ws, members));
        groups.sort_by_key(|group| (std::cmp::Reverse(group.duplicates.len()), group.keep));
        let mut family: Vec<usize> = (0..self.findings.len()).collect();
        for found in groups.iter().flat_map(|group| &group.duplicates) {
            family[found.other] = found.with;
        }
        Survey { similar: self.similar(ws, &family), groups }
    }

    fn neighbours(&self, ws: &Workspace, own: usize) -> Vec<Edge> {
        let effort = Effort { visits: self.findings.len().max(8192), candidates: NEIGHBOURS };
        let mut others = self.index.candidates(own, effort);
        others.extend(self.index.of_same_key(own).take(NEIGHBOURS));
        others.sort_unstable();
        others.dedup();
        let edge = |to| {
            let pair = self.pair(own, to);
            let similarity = pair.similarity();
            Edge { to, similarity, bond: pair.bond(pair.standing(ws), similarity) }
        };
        let mut edges: Vec<Edge> = others.into_iter().map(edge).collect();
        edges.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
        edges
    }

    fn group(&self, ws: &Workspace, members: &[usize]) -> Group {
        let filed: Vec<Filed> = members.iter().map(|&member| self.findings[member]).collect();
        let keep = members[keep::most_complete(ws, &filed)];
        let others = members.iter().filter(|&&other| other != keep);
        let mut duplicates: Vec<Match> =
            others.map(|&other| self.explain(ws, keep, other)).collect();
        duplicates.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
        let members: FxHashSet<&usize> = members.iter().collect();
        let link = |found: &Match| {
            let is_bond = |edge: &&Edge| {
                members.contains(&edge.to) && matches!(edge.bond, Bond::Free | Bond::Forced)
            };
            let bonds = || self.edges[found.other].iter().filter(is_bond);
            let is_direct = bonds()
                .any(|edge| edge.to == keep && edge.similarity >= ws.settings().dupes.likely);
            bonds()
                .next()
                .filter(|_| !is_direct)
                .map_or_else(|| found.clone(), |edge| self.explain(ws, edge.to, found.other))
        };
        Group { keep, links: duplicates.iter().map(link).collect(), duplicates }
    }

    /// `family` gives each finding the one that stands for its group.
    fn similar(&self, ws: &Workspace, family: &[usize]) -> Vec<Match> {
        /// In a pool of a thousand, everything is somewhat like much else.
        const MOST_FOR_ONE: usize = 2;
        let mut pairs = Vec::new();
        for own in 0..self.findings.len() {
            let outside = self.related(ws, own).filter(|(other, _)| family[*other] != family[own]);
            pairs.extend(outside.take(MOST_FOR_ONE).map(|(other, alike)| (own, other, alike)));
        }
        pairs.sort_by(|a, b| b.2.total_cmp(&a.2));
        let mut listed = FxHashSet::default();
        pairs.retain(|&(a, b, _)| {
            listed.insert((family[a].min(family[b]), family[a].max(family[b])))
        });
        let breadth =
            |at: usize| (self.index.entry(at).profile.places.scope, self.findings[at].1.span.len());
        ws.par_map(&pairs, |ws, &(a, b, _)| {
            if breadth(a) >= breadth(b) { self.explain(ws, a, b) } else { self.explain(ws, b, a) }
        })
    }

    fn explain(&self, ws: &Workspace, with: usize, other: usize) -> Match {
        let pair = self.pair(with, other);
        let standing = pair.standing(ws);
        let is_settled = standing == Relation::CrossReferenced;
        Match {
            with,
            other,
            similarity: pair.similarity(),
            reasons: pair.reasons(standing),
            is_settled,
        }
    }

    fn pair(&self, a: usize, b: usize) -> Pair<'_> {
        let side = |at| Side::new(&self.index, at, self.findings[at], &self.functions[at]);
        Pair(side(a), side(b))
    }
}

impl Group {
    /// The one to keep, and then the others.
    pub fn members(&self) -> impl Iterator<Item = usize> {
        std::iter::once(self.keep).chain(self.duplicates.iter().map(|found| found.other))
    }
}

/// The group that `own` is in among all findings of the root, the one to keep first; empty if there is none.
pub fn group_of<'a>(ws: &Workspace<'a>, own: Filed) -> Vec<Filed<'a>> {
    struct Groups(Vec<Vec<usize>>);
    let groups = ws.memo((), |ws| {
        let all: Vec<Filed> = ws.findings().collect();
        let pool = Pool::of(ws, &all);
        Groups(ws.par_map(&cluster::groups(&pool.edges), |ws, it| {
            pool.group(ws, it).members().collect()
        }))
    });
    let all: Vec<Filed> = ws.findings().collect();
    let own = all.iter().position(|it| std::ptr::eq(it.1, own.1));
    let group = groups.0.iter().find(|members| own.is_some_and(|own| members.contains(&own)));
    group.into_iter().flatten().filter_map(|&at| all.get(at).copied()).collect()
}
