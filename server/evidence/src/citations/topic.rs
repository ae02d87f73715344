//! Holds lines that have nothing right beside them against what their sentence, or else the finding, is
//! about.

use std::cell::OnceCell;

use findings_code::Declaration;
use findings_syntax::{Citation, Finding, Origin};
use findings_text::{Lines, Span, Text, has_identifier, split_words};
use findings_workspace::{Code, lies_in};
use rustc_hash::FxHashSet;

use super::placement::{Placement, Placing};
use crate::quotation::ComparedBlock;
use crate::sentence::{Sentence, describes_code, is_written_as_code};
use crate::stance::Mismatch;
use crate::terms::{code_stems, terms};
use crate::{Certainty, Fault, Mistake};

/// Lines that are more than this are cited for a passage, and not for one statement.
const LONGEST_STATEMENT: usize = 3;

/// The words of the whole finding that are written as code is.
pub(super) struct FindingNames<'f> {
    finding: &'f Finding,
    names: OnceCell<FxHashSet<&'f str>>,
}

impl<'f> FindingNames<'f> {
    pub fn of(finding: &'f Finding) -> Self {
        Self { finding, names: OnceCell::new() }
    }

    fn has(&self, name: &str) -> bool {
        let finding = self.finding;
        let read = || {
            let prose = finding.prose_in(finding.span).flat_map(|span| names_in(finding, span));
            prose.chain(split_words(finding.slice(finding.anchor()))).collect()
        };
        self.names.get_or_init(read).contains(name)
    }
}

impl Placing<'_> {
    pub(super) fn by_topic(
        &self,
        code: &Code,
        lines: Lines,
        blocks: &[ComparedBlock],
        all: &FindingNames,
    ) -> Placement {
        let (outline, sentence) = (code.file.outline(), self.sentence_span());
        let mut own = Vec::from_iter(names_in(self.finding, sentence));
        own.retain(|name| outline.contracts().all(|it| it.name.value != *name));
        let holders = Vec::from_iter(
            outline
                .declarations
                .iter()
                .filter(|it| !it.kind.is_contract() && lies_in(lines, code.file.with_comment(it))),
        );
        if let Some(contradiction) = self.contradiction(code, lines, &own, &holders, all) {
            return contradiction;
        }
        let there = code.tokens_on(code.statement_around(lines)).map(|at| code.text_of(at));
        let held = there.take(LONGEST_PASSAGE).find(|word| own.contains(word));
        let holder = |is_named: &dyn Fn(&str) -> bool| {
            holders.iter().map(|it| it.name.value.as_str()).find(|name| is_named(name))
        };
        if let Some(name) = holder(&|name| own.contains(&name)) {
            return Placement::Holds(format!("code of `{name}`, which its sentence names"));
        }
        if let Some(name) = held {
            return Placement::Holds(format!("`{name}`, which its sentence names"));
        }
        let quoted = blocks.iter().flat_map(|block| &block.quotations).map(|it| &it.source);
        let mut quoted =
            quoted.filter(|it| it.file.name == code.file.name).filter_map(|it| it.lines);
        if quoted.any(|it| it.overlaps(lines)) {
            return Placement::Holds("code that the finding quotes".into());
        }
        let names_another = outline
            .declarations
            .iter()
            .any(|it| it.kind.is_callable() && own.contains(&it.name.value.as_str()));
        match holder(&|name| all.has(name)) {
            Some(name) if !names_another => {
                Placement::Holds(format!("code of `{name}`, which the finding names"))
            }
            Some(_) => Placement::NothingSaid,
            None => self
                .in_unnamed_function(code, lines, all)
                .map_or(Placement::NothingSaid, |it| Placement::Misplaced(it.into())),
        }
    }

    /// "`refund()` sends the ETH on line 250", or "`locked` is raised on line 190", where it is not so.
    fn contradiction(
        &self,
        code: &Code,
        lines: Lines,
        own: &[&str],
        holders: &[&Declaration],
        all: &FindingNames,
    ) -> Option<Placement> {
        let clause = self.clause_before()?;
        let (text, outline) = (&code.file.text, code.file.outline());
        let names = Vec::from_iter(names_in(self.finding, clause).filter(|it| own.contains(it)));
        let subject =
            *own.first().filter(|it| names.first() == Some(it) || self.is_in_brackets())?;
        let statement = text.slice(text.lines_span(code.statement_around(lines)));
        let function = outline
            .declarations
            .iter()
            .find(|it| it.kind.is_callable() && it.name.value == subject);
        let holder = holders.iter().find(|it| it.kind.is_callable())?;
        let is_borne_out = own.iter().any(|name| has_identifier(statement, name))
            || self.is_in_other_file(&self.read(self.finding.text.span_of(subject)), lines);
        if is_borne_out || outline.has_errors || !describes_code(self.finding, clause.start) {
            return None;
        }
        let within = match function {
            Some(function) => {
                let mut named = outline
                    .declarations
                    .iter()
                    .filter(|it| it.kind.is_callable() && own.contains(&it.name.value.as_str()));
                if named.any(|it| {
                    it.name.value == holder.name.value || one_calls_the_other(text, it, holder)
                }) {
                    return None;
                }
                let after_subject = self
                    .finding
                    .slice(Span::new(self.finding.text.span_of(subject).end, clause.end));
                if self.is_in_brackets() || after_subject.contains(',') {
                    return self.unrelated(code, holder, all);
                }
                function.lines
            }
            None if names.len() == 1
                && lines.count() <= LONGEST_STATEMENT
                && !self.is_in_brackets()
                && self.is_done_to(subject, clause) =>
            {
                holder.lines
            }
            None => return None,
        };
        let found =
            self.statements_about(code, within, clause, function.is_none().then_some(subject));
        let places = match (found.is_empty(), function) {
            (true, Some(function)) => vec![function.lines],
            (true, None) => return None,
            (false, _) => found,
        };
        Some(self.misplaced(
            &format!("what is said of `{subject}`"),
            places,
            Mismatch::Other,
            clause,
        ))
    }

    /// The lines may be those of anything that their sentence describes, unless they share no word with it.
    fn unrelated(
        &self,
        code: &Code,
        holder: &Declaration,
        all: &FindingNames,
    ) -> Option<Placement> {
        let (said, name) = (terms(self.finding.slice(self.sentence_span())), &holder.name.value);
        let is_described =
            code_stems(code.file.text.slice(holder.span)).iter().any(|it| said.contains_key(it));
        let message =
            format!("these lines are in `{name}`, which has nothing that their sentence speaks of");
        let fault = Fault::new(
            Mistake::MisplacedLines,
            Certainty::Likely,
            self.citation.lines?.span,
            message,
        );
        (!is_described && !all.has(name)).then(|| Placement::Misplaced(fault.into()))
    }

    /// The statements `within` that have most of the words of `clause`, and `name` if one is given.
    pub(super) fn statements_about(
        &self,
        code: &Code,
        within: Lines,
        clause: Span,
        name: Option<&str>,
    ) -> Vec<Lines> {
        let (text, said) = (&code.file.text, terms(self.finding.slice(clause)));
        let body = (within.first + 1..=within.last).take(LONGEST_PASSAGE).map(Lines::one);
        let weighed = Vec::from_iter(body.filter_map(|line| {
            let has_name =
                name.is_none_or(|name| code.tokens_on(line).any(|at| code.text_of(at) == name));
            let stems = code_stems(text.line(line.first).split("//").next()?);
            let weight: f32 = stems.iter().filter_map(|it| said.get(it)).sum();
            (has_name && weight > 0.0 && code.has_words(line)).then_some((weight, line))
        }));
        let best = weighed.iter().map(|it| it.0).fold(0.0, f32::max);
        weighed.into_iter().filter(|it| it.0 >= best).map(|it| it.1).collect()
    }

    /// A hunch about lines that lie outside every function which the finding names.
    fn in_unnamed_function(&self, code: &Code, lines: Lines, all: &FindingNames) -> Option<Fault> {
        let (text, outline, cited) = (&code.file.text, code.file.outline(), self.citation.lines?);
        let is_outside_findings = self.finding.title.is_none() && self.finding.in_report;
        if self.citation.origin == Origin::Fence
            || is_outside_findings
            || self.is_stand_in()
            || outline.has_errors
        {
            return None;
        }
        let first = outline.callables_in(lines).next()?;
        let named = outline
            .declarations
            .iter()
            .filter(|it| it.kind.is_callable() && all.has(&it.name.value));
        let named = Vec::from_iter(named);
        let nearest = named.iter().min_by_key(|it| it.lines.first.abs_diff(lines.first))?;
        // A caller or a helper of a named function is rightly cited, and so is what is spoken of.
        let is_related = |other: &Declaration| {
            has_identifier(self.finding.slice(self.finding.span), &other.name.value)
                || named.iter().any(|it| one_calls_the_other(text, it, other))
        };
        let is_spoken_of =
            split_words(text.slice(text.lines_span(lines))).any(|it| it.len() > 3 && all.has(it));
        if is_spoken_of || outline.callables_in(lines).any(is_related) {
            return None;
        }
        let message = format!(
            "these lines are in `{}`, which the finding does not name; `{}` is at {}",
            first.name.value, nearest.name.value, nearest.lines
        );
        let fault = Fault::new(Mistake::MisplacedLines, Certainty::Hunch, cited.span, message);
        Some(named.iter().take(3).fold(fault, |fault, function| {
            fault.fix(
                format!("Cite `{}`", function.name.value),
                self.finding.renumber(self.citation, function.lines),
            )
        }))
    }

    pub(super) fn sentence_span(&self) -> Span {
        let (text, span) = (&self.finding.text, self.written());
        if self.citation.origin != Origin::Prose {
            return Span::at(span.start);
        }
        let sentence = Sentence::around(self.finding, span);
        let whole = text.span_of(sentence.before).join(text.span_of(sentence.after));
        // Each line of a list of places stands for itself.
        let line = text.line_around(span.start);
        let is_listed =
            text.slice(Span::new(line.start, span.start)).split_whitespace().count() < 2;
        if is_listed {
            Span::new(whole.start.max(line.start), whole.end.min(line.end))
        } else {
            whole
        }
    }

    /// The words that say what happens at the lines: those before "on line 250", or before "(L250)".
    fn clause_before(&self) -> Option<Span> {
        let before =
            self.finding.slice(Span::new(self.sentence_span().start, self.written().start));
        let lead = before.trim_end_matches('`');
        let clause = [" on ", " at ", " ("].iter().find_map(|it| lead.strip_suffix(it))?;
        let start = clause.rfind([';', ':', '\n']).map_or(0, |at| at + 1);
        (self.citation.link.is_none() && self.finding.list_at(self.index).len() == 1)
            .then(|| self.finding.text.span_of(&clause[start..]))
    }

    fn is_in_brackets(&self) -> bool {
        self.finding.text[..self.written().start].trim_end_matches('`').ends_with('(')
    }

    /// Whether `clause` is "`name` is raised", and not "`name` is not checked" or "is missing".
    fn is_done_to(&self, name: &str, clause: Span) -> bool {
        let words = Vec::from_iter(split_words(self.finding.slice(clause)));
        matches!(words[..], [.., subject, "is" | "gets", verb] if subject == name && !verb.ends_with("ing") && !verb.starts_with("un"))
    }

    /// The citation with the link that it is the address of.
    fn written(&self) -> Span {
        self.finding.link_at(self.citation.span.start).map_or(self.citation.span, |link| link.span)
    }
}

/// So many tokens or lines of a passage are read.
const LONGEST_PASSAGE: usize = 2000;

/// The words at `span` that are written as code is: in backticks, with brackets, with a hump or an
/// underscore, or beside the word "function".
pub(super) fn names_in(finding: &Finding, span: Span) -> impl Iterator<Item = &str> {
    split_words(finding.slice(span)).filter(move |word| {
        let at = finding.text.span_of(word);
        is_written_as_code(finding, at) && !is_in_address(finding, at)
    })
}

fn one_calls_the_other(code: &Text, a: &Declaration, b: &Declaration) -> bool {
    [(a, b), (b, a)]
        .iter()
        .any(|(it, other)| has_identifier(code.slice(it.span), &other.name.value))
}

fn is_in_address(finding: &Finding, word: Span) -> bool {
    let is_path = |it: &Citation| {
        it.span.covers(word) && it.symbol.as_ref().is_none_or(|symbol| symbol.span != word)
    };
    finding.citation_at(word.start).is_some_and(is_path)
        || finding.link_at(word.start).is_some_and(|it| it.url.span.covers(word))
}
