//! Notices lines with nothing beside them that lie outside every function which the finding names.

use std::cell::OnceCell;

use findings_code::Declaration;
use findings_syntax::{Citation, Finding, Origin};
use findings_text::{has_identifier, split_words};
use findings_workspace::{Located, Pin};
use rustc_hash::FxHashSet;

use crate::sentence::prose_words;
use crate::{Certainty, Fault, Mistake};

pub(super) struct NamedFunctions<'f> {
    finding: &'f Finding,
    words: OnceCell<NamedWords<'f>>,
}

impl<'f> NamedFunctions<'f> {
    pub fn of(finding: &'f Finding) -> Self {
        Self { finding, words: OnceCell::new() }
    }

    pub fn fault(&self, citation: &Citation, located: &Located) -> Option<Fault> {
        let (cited, lines) = (citation.lines?, located.valid_lines()?);
        let (text, outline) = (&located.file.text, located.file.outline());
        if citation.origin == Origin::Fence
            || self.finding.title.is_none() && self.finding.in_report
            || matches!(located.pin, Pin::Unreadable { .. })
            || outline.has_errors
        {
            return None;
        }
        let first = outline.callables_in(lines).next()?;
        let NamedWords { named, all } = self.words.get_or_init(|| NamedWords::of(self.finding));
        let is_named =
            |it: &&Declaration| it.kind.is_callable() && named.contains(it.name.value.as_str());
        let functions: Vec<&Declaration> = outline.declarations.iter().filter(is_named).collect();
        let nearest = functions.iter().min_by_key(|it| it.lines.first.abs_diff(lines.first))?;
        // A caller or a helper of a named function is rightly cited, and so is what is quoted.
        let calls = |caller: &Declaration, callee: &Declaration| {
            has_identifier(text.slice(caller.span), &callee.name.value)
        };
        let is_related = |other: &Declaration| {
            all.contains(other.name.value.as_str())
                || functions.iter().any(|named| calls(named, other) || calls(other, named))
        };
        let is_spoken_of = split_words(text.slice(text.lines_span(lines)))
            .any(|word| word.len() > 3 && named.contains(word));
        if is_spoken_of || outline.callables_in(lines).any(is_related) {
            return None;
        }
        let message = format!(
            "these lines are in `{}`, which the finding does not name; `{}` is at {}",
            first.name.value, nearest.name.value, nearest.lines
        );
        let fault = Fault::new(Mistake::MisplacedLines, Certainty::Hunch, cited.span, message);
        Some(functions.iter().take(3).fold(fault, |fault, function| {
            fault.fix(
                format!("Cite `{}`", function.name.value),
                self.finding.renumber(citation, function.lines),
            )
        }))
    }
}

struct NamedWords<'f> {
    /// Those in backticks, in citations and before a bracket.
    named: FxHashSet<&'f str>,
    all: FxHashSet<&'f str>,
}

impl<'f> NamedWords<'f> {
    fn of(finding: &'f Finding) -> Self {
        let all = split_words(finding.slice(finding.span));
        let symbols =
            finding.citations.iter().filter_map(|citation| Some(citation.symbol.as_ref()?.span));
        let marked = finding
            .code_spans
            .iter()
            .copied()
            .chain(symbols)
            .flat_map(|span| split_words(finding.slice(span)));
        let prose = prose_words(finding).chain(split_words(finding.slice(finding.anchor())));
        let called =
            prose.filter(|word| finding.text[finding.text.span_of(word).end..].starts_with('('));
        Self { named: marked.chain(called).collect(), all: all.collect() }
    }
}
