//! The code that a finding cites, and how much of it two findings share.

use findings_syntax::{Citation, Finding, Origin, Role};
use findings_text::{Lines, paths};
use findings_workspace::Workspace;

/// Two authors who mean one statement cite it give or take this many lines.
const SLACK: usize = 5;
/// Beyond this many lines a citation says only where it starts.
const LONGEST: usize = 200;
/// A scanner lists hundreds of instances, and comparing places takes their number squared.
const MOST: usize = 24;

/// The files and lines as written, which needs no source.
#[derive(Debug)]
pub(crate) struct Places {
    files: Vec<String>,
    /// Each with the index of its file.
    ranges: Vec<(usize, Lines)>,
    /// What the ranges share with themselves.
    size: f32,
    /// How many lines the `context` field states to be affected.
    pub scope: usize,
}

impl Places {
    pub fn of(finding: &Finding) -> Self {
        let mut places = Self { files: Vec::new(), ranges: Vec::new(), size: 0.0, scope: 0 };
        for citation in citations(finding).filter(|citation| citation.path.is_some()).take(MOST) {
            let path = citation.path.as_ref().map_or("", |path| &path.value);
            let file = places.files.iter().position(|known| known == path).unwrap_or_else(|| {
                places.files.push(path.to_owned());
                places.files.len() - 1
            });
            let lines = citation.lines.map(|lines| lines.value).filter(|it| it.first <= it.last);
            if let Some(lines) = lines.filter(|lines| !places.ranges.contains(&(file, *lines))) {
                places.ranges.push((file, lines));
                if citation.origin == Origin::Context {
                    places.scope = places.scope.saturating_add(lines.count());
                }
            }
        }
        Self { size: places.shared(&places), ..places }
    }

    /// From 0 to 1. Each citation counts alike, so one line cited exactly outweighs a whole file.
    pub fn overlap(&self, other: &Self) -> f32 {
        let shared = self.shared(other);
        if shared > 0.0 { (shared / (self.size * other.size).sqrt()).min(1.0) } else { 0.0 }
    }

    /// Whether both cite files, and none of them the same; or both state their lines, and far apart.
    pub fn is_elsewhere(&self, other: &Self) -> bool {
        let is_shared = |own: &String| other.files.iter().any(|file| paths::may_be_same(own, file));
        if self.scope > 0 && other.scope > 0 {
            return self.near_pairs(other).next().is_none();
        }
        !self.files.is_empty() && !other.files.is_empty() && !self.files.iter().any(is_shared)
    }

    /// The first lines that both cite, as `Vault.sol:12-20`.
    pub fn first_shared(&self, other: &Self) -> Option<String> {
        let (file, a, b) = self.near_pairs(other).find(|(_, a, b)| a.overlaps(*b))?;
        let lines = Lines::new(a.first.max(b.first), a.last.min(b.last));
        Some(format!("{}:{lines}", paths::file_name(file)))
    }

    fn shared(&self, other: &Self) -> f32 {
        let part = |(_, a, b): (&str, Lines, Lines)| {
            let (a, b) = (widened(a), widened(b));
            let both = Lines::new(a.first.max(b.first), a.last.min(b.last));
            both.count() as f32 / (a.count() as f32 * b.count() as f32).sqrt().max(1.0)
        };
        self.near_pairs(other).map(part).sum()
    }

    fn near_pairs(&self, other: &Self) -> impl Iterator<Item = (&str, Lines, Lines)> {
        self.ranges.iter().flat_map(move |&(own, a)| {
            let file = self.files[own].as_str();
            let near = other.ranges.iter().filter(move |&&(theirs, b)| {
                widened(a).overlaps(widened(b)) && paths::may_be_same(file, &other.files[theirs])
            });
            near.map(move |&(_, b)| (file, a, b))
        })
    }
}

/// The functions that `finding` is about, as `Vault.withdraw`: those around its cited lines where
/// the source is at hand, and those that its title or its `context` names.
pub(crate) fn functions(ws: &Workspace, finding: &Finding) -> Vec<String> {
    /// A citation that spans more of them points to none.
    const MOST_IN_ONE: usize = 3;
    let mut names = Vec::new();
    for citation in citations(finding).take(MOST) {
        let is_stated =
            citation.origin == Origin::Context || finding.anchor().covers(citation.span);
        if let (Some(contract), Some(symbol)) = (&citation.contract, &citation.symbol) {
            names.extend(is_stated.then(|| format!("{}.{}", contract.value, symbol.value)));
        } else if let Some(located) = ws.resolve(finding, citation).located()
            && let Some(lines) = located.valid_lines()
        {
            let outline = located.file.outline();
            let around: Vec<_> = outline.callables_in(lines).take(MOST_IN_ONE + 1).collect();
            if around.len() <= MOST_IN_ONE {
                names.extend(around.into_iter().map(|found| outline.qualified_name(found)));
            }
        }
    }
    names.sort_unstable();
    names.dedup();
    names
}

fn citations(finding: &Finding) -> impl Iterator<Item = &Citation> {
    finding.citations.iter().filter(|citation| {
        let role = finding.role_at(citation.span.start);
        !matches!(role, Some(Role::References | Role::Discussion))
    })
}

fn widened(lines: Lines) -> Lines {
    let last = lines.last.min(lines.first.saturating_add(LONGEST));
    Lines::new(lines.first.saturating_sub(SLACK), last.saturating_add(SLACK))
}
