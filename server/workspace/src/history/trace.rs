//! Follows cited code from one version to another, and says what became of it. It never says that
//! code is fixed: that takes a reader.

use std::sync::Arc;

use findings_code::{Declaration, is_source};
use findings_text::Lines;

use super::counterpart;
use super::line_map::{LineMap, is_same_text};
use crate::symbols::code::Code;
use crate::{Located, Place, SourceFile, Workspace};

/// Less code than this is too common to be known again in another file.
const FEWEST_TOKENS_ELSEWHERE: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Drift {
    /// The same text on the same lines of the same file.
    Unchanged,
    /// The same text elsewhere.
    Moved,
    /// The same code, with other comments or another layout.
    Reformatted,
    Changed,
    Deleted,
}

impl Drift {
    pub fn is_same_code(self) -> bool {
        self <= Self::Reformatted
    }

    /// The word for it in every listing.
    pub const fn status(self) -> &'static str {
        match self {
            Self::Unchanged => "unchanged",
            Self::Moved => "moved",
            Self::Reformatted | Self::Changed => "changed",
            Self::Deleted => "deleted",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Trace {
    pub drift: Drift,
    /// Where the code went. Deleted code has at most a file.
    pub place: Option<Place>,
}

/// Both versions of a file.
struct Versions {
    old: Arc<Code>,
    new: Arc<Code>,
}

/// What became of `located` at the revision `to`, or in the working copy.
pub fn trace(ws: &Workspace, located: &Located, to: Option<&str>) -> Trace {
    let (name, from) = (&located.file.name, located.pin.commit());
    let key = (name.clone(), located.lines, [from, to].map(|revision| revision.map(str::to_owned)));
    let follow = |ws: &Workspace| {
        // This notes that the answer depends on the file of `located`version_of(&.ws, name, from);
        trace_anew(ws, located, to)
    };
    (*ws.memo(key, follow)).clone()
}

fn trace_anew(ws: &Workspace, located: &Located, to: Option<&str>) -> Trace {
    let (old, from) = (&located.file, located.pin.commit());
    let new = counterpart(ws, &old.name, from, to);
    let lines = located.valid_lines();
    if let Some(file) = new.clone().filter(|new| new.text == old.text) {
        let drift = if file.name == old.name { Drift::Unchanged } else { Drift::Moved };
        return Trace { drift, place: Some(Place { file, lines }) };
    }
    let versions =
        |new: &str| Some(Versions { old: ws.code(&old.name, from)?, new: ws.code(new, to)? });
    let in_its_file = || {
        let versions = versions(&new.as_ref()?.name)?;
        let Some(lines) = lines else {
            let drift = versions.compare(whole(&versions.old), whole(&versions.new));
            return Some(Trace {
                drift,
                place: Some(Place { file: versions.new.file.clone(), lines: None }),
            });
        };
        Some(versions.trace(lines, versions.follow(lines, || line_map(ws, &versions, from, to))?))
    };
    let in_another_file = || {
        let (code, lines) = (ws.code(&old.name, from)?, lines?);
        let wanted = Some(code.ids_on(lines)).filter(|ids| ids.len() >= FEWEST_TOKENS_ELSEWHERE)?;
        let each_line = (lines.first..=lines.last).map(|line| code.ids_on(Lines::one(line)));
        ws.files_with(old.language_or_default(), each_line, to).iter().find_map(|name| {
            let had_it = ws
                .code(name, from)
                .is_some_and(|then| then.find(wanted, 0..then.ids.len()).next().is_some());
            if had_it {
                return None;
            }
            let versions = versions(name)?;
            Some(versions.trace(lines, versions.search(lines)?))
        })
    };
    let deleted = || Trace {
        drift: Drift::Deleted,
        place: new.clone().map(|file| Place { file, lines: None }),
    };
    in_its_file().or_else(in_another_file).unwrap_or_else(deleted)
}

fn line_map(
    ws: &Workspace,
    versions: &Versions,
    from: Option<&str>,
    to: Option<&str>,
) -> Arc<LineMap> {
    let Versions { old, new } = versions;
    let sides = [(&old.file.name, from), (&new.file.name, to)];
    ws.memo(sides.map(|(name, revision)| (name.clone(), revision.map(str::to_owned))), |ws| {
        for (name, revision) in sides {
            ws.code(name, revision);
        }
        LineMap::new(old, whole(old), new, whole(new))
    })
}

impl Versions {
    /// Where `lines` are now. Inside a function they are followed within that function, so that a
    /// like line of another is not taken for them.
    fn follow(&self, lines: Lines, map_of_file: impl FnOnce() -> Arc<LineMap>) -> Option<Lines> {
        let Self { old, new } = self;
        let function = self.old_functions(lines).next();
        let successor = function.and_then(|function| successor(&old.file, function, &new.file));
        let holder = function.filter(|function| {
            function.lines.contains(lines.first) && function.lines.contains(lines.last)
        });
        let map = match holder.zip(successor) {
            Some((function, successor)) if function.lines == lines => return Some(successor.lines),
            Some((function, successor)) => {
                Arc::new(LineMap::new(old, function.lines, new, successor.lines))
            }
            None => map_of_file(),
        };
        let lost_its_function = function.is_some() && successor.is_none();
        let followed = map
            .follow(old, lines, new)
            .filter(|found| !(lost_its_function && self.is_in_an_old_function(*found)));
        followed
            .filter(|found| self.compare(lines, *found).is_same_code())
            .or_else(|| self.search(lines))
            .or(followed)
            .or_else(|| map.rewritten(old, lines, new, holder.and(successor)?.lines))
            .or_else(|| {
                map.replacement(old, lines, new)
                    .filter(|_| holder.is_some() == function.is_some() && !lost_its_function)
            })
            .or_else(|| successor.filter(|_| holder.is_none()).map(|successor| successor.lines))
    }

    /// The place of the code on `lines`, if it stood once and stands once.
    fn search(&self, lines: Lines) -> Option<Lines> {
        let Self { old, new } = self;
        if !old.has_words(lines) {
            return None;
        }
        let wanted = old.ids_on(lines);
        let (before, after) =
            (old.lines_of(old.find_only(wanted)?), new.lines_of(new.find_only(wanted)?));
        let with_comments = Lines::new(
            after.first.saturating_sub(before.first - lines.first).max(1),
            after.last + lines.last.saturating_sub(before.last),
        );
        Some(if is_same_text(old, lines, new, with_comments) { with_comments } else { after })
    }

    fn trace(&self, lines: Lines, found: Lines) -> Trace {
        Trace {
            drift: self.compare(lines, found),
            place: Some(Place { file: self.new.file.clone(), lines: Some(found) }),
        }
    }

    fn compare(&self, lines: Lines, found: Lines) -> Drift {
        let Self { old, new } = self;
        if is_same_text(old, lines, new, found) {
            if lines == found && old.file.name == new.file.name {
                Drift::Unchanged
            } else {
                Drift::Moved
            }
        } else if is_source(&old.file.name)
            && old.ids_on(lines) == new.ids_on(found)
            && old.file.nesting_on(lines) == new.file.nesting_on(found)
        {
            Drift::Reformatted
        } else {
            Drift::Changed
        }
    }

    /// An outline with errors may lack functions or stretch them, so then none is used.
    fn old_functions(&self, lines: Lines) -> impl Iterator<Item = &Declaration> {
        let is_sound = !self.old.file.outline().has_errors && !self.new.file.outline().has_errors;
        self.old.file.outline().callables_in(lines).filter(move |_| is_sound)
    }

    /// Whether `found` lies only in functions that the old version had too.
    fn is_in_an_old_function(&self, found: Lines) -> bool {
        let mut functions = self.new.file.outline().callables_in(found).peekable();
        functions.peek().is_some()
            && functions
                .all(|function| successor(&self.new.file, function, &self.old.file).is_some())
    }
}

/// The function of `new` that `function` of `old` became: its namesake, told from its overloads by
/// its signature and from other contracts' by its own.
pub(super) fn successor<'a>(
    old: &SourceFile,
    function: &Declaration,
    new: &'a SourceFile,
) -> Option<&'a Declaration> {
    let contract = |file: &SourceFile, function: &Declaration| {
        file.outline().parent_of(function).map(|parent| parent.name.value.clone())
    };
    let owner = contract(old, function);
    let keeps_owner =
        new.outline().contracts().any(|contract| Some(&contract.name.value) == owner.as_ref());
    let is_namesake = |file: &SourceFile, other: &Declaration, by_owner: bool| {
        other.kind == function.kind
            && other.name.value == function.name.value
            && (!by_owner || contract(file, other) == owner)
    };
    let signature = |file: &SourceFile, function: &Declaration| {
        file.text.slice(function.header).split_whitespace().collect::<String>()
    };
    let distance = |a: &str, b: &str| {
        strsim::levenshtein(&a[..a.floor_char_boundary(512)], &b[..b.floor_char_boundary(512)])
    };
    let own = signature(old, function);
    let namesakes =
        new.outline().declarations.iter().filter(|other| is_namesake(new, other, keeps_owner));
    let nearest = namesakes.min_by_key(|other| {
        Some(signature(new, other))
            .filter(|theirs| *theirs != own)
            .map(|theirs| distance(&own, &theirs))
    })?;
    let theirs = signature(new, nearest);
    let mut overloads =
        old.outline().declarations.iter().filter(|other| is_namesake(old, other, true));
    (theirs == own || overloads.all(|overload| signature(old, overload) != theirs))
        .then_some(nearest)
}

fn whole(code: &Code) -> Lines {
    Lines::new(1, code.file.text.line_count())
}
