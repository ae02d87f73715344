//! Footnotes, the definitions of links and numbered references hold for a whole file. Text that goes
//! from one file to another takes its own along, under labels that are free there.

use std::collections::{BTreeMap, BTreeSet};

use findings_syntax::{Bracketed, BracketedKind, Finding};
use findings_text::{Edit, Span};

/// The definitions in `file`, which is all of a report as one passage, that the text on the other side of
/// the edge of `finding` relies on: those outside it that it uses, and those inside it that others use.
pub(super) fn shared_definitions(file: &Finding, finding: Span) -> (Vec<Span>, Vec<Span>) {
    let (inside, outside): (Vec<_>, Vec<_>) =
        file.bracketed().into_iter().partition(|it| finding.covers(it.span));
    let serving = |definitions: &[Bracketed], users: &[Bracketed]| {
        let is_needed = |it: &&Bracketed| {
            let same = || users.iter().filter(|user| user.label == it.label);
            same().next().is_some() && !same().any(is_definition)
        };
        Vec::from_iter(
            definitions.iter().filter(|it| is_definition(it)).filter(is_needed).map(|it| it.whole),
        )
    };
    (serving(&outside, &inside), serving(&inside, &outside))
}

/// The edits that keep the labels `own` of `source` apart from those of `target`, which are `theirs`.
/// `is_rewritten` tells of the source's text whether other edits change it.
pub(super) fn kept_apart(
    (source, own): (&Finding, &[Bracketed]),
    (target, theirs): (&Finding, &[Bracketed]),
    is_rewritten: impl Fn(Span) -> bool,
) -> Vec<Edit> {
    let mut taken = BTreeSet::from_iter(own.iter().chain(theirs).map(|it| it.label.clone()));
    let mut renamed = BTreeMap::new();
    for defined in own.iter().filter(|it| defines(it)) {
        let same = || theirs.iter().filter(|it| it.label == defined.label);
        let says_the_same = |it: &Bracketed| {
            target.slice(it.whole) == source.slice(defined.whole) && !is_rewritten(defined.whole)
        };
        let mut definitions = same().filter(|it| defines(it)).peekable();
        let clashes = match definitions.peek() {
            Some(_) => !definitions.all(says_the_same),
            None => same().next().is_some(),
        };
        renamed.entry(&defined.label).or_insert_with(|| {
            (defined.kind, clashes.then(|| free_label(&defined.label, &mut taken)))
        });
    }
    let edit = |it: &Bracketed| {
        let Some((defined_as, new)) = renamed.get(&it.label) else {
            let would_be_served =
                theirs.iter().any(|other| is_definition(other) && other.label == it.label);
            return would_be_served.then(|| Edit::insert(it.span.start - 1, "\\"));
        };
        let new = new.as_ref()?;
        let is_index = it.kind == BracketedKind::Alone
            && source.text[..it.whole.start]
                .ends_with(|it: char| it.is_alphanumeric() || it == '_');
        let shows_its_label = it.kind == BracketedKind::Alone && !new.starts_with('^');
        match defined_as {
            BracketedKind::Entry if is_index => None,
            BracketedKind::Definition if shows_its_label && (is_index || number(new).is_none()) => {
                Some(Edit::replace(Span::new(it.span.end + 1, it.whole.end), format!("[{new}]")))
            }
            _ => Some(Edit::replace(it.span, new)),
        }
    };
    own.iter().filter_map(edit).collect()
}

/// The next free number for a number, and else the label with a number after it.
fn free_label(label: &str, taken: &mut BTreeSet<String>) -> String {
    let caret = if label.starts_with('^') { "^" } else { "" };
    let (stem, first) = match number(&label[caret.len()..]) {
        Some(own) => (caret.to_owned(), own),
        None => (format!("{label}-"), 2),
    };
    let free = (first..).map(|number| format!("{stem}{number}")).find(|it| !taken.contains(it));
    taken.extend(free.clone());
    free.unwrap_or_default()
}

fn number(label: &str) -> Option<usize> {
    label.parse::<u16>().ok().map(usize::from)
}

fn is_definition(it: &Bracketed) -> bool {
    it.kind == BracketedKind::Definition
}

fn defines(it: &Bracketed) -> bool {
    is_definition(it) || it.kind == BracketedKind::Entry
}
