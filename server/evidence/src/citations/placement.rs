//! Holds cited lines against what the finding puts beside them: a function's name, a piece of code or
//! a code block.

use findings_code::Declaration;
use findings_syntax::{Citation, Finding, LineStyle, Origin, Tie};
use findings_text::{Lines, Span, has_identifier, paths, shortened};
use findings_workspace::{Code, Located, NamedCode, Pin, Symbol, Workspace, history, lies_in};

use super::range::version;
use super::topic::{FindingNames, names_in};
use crate::quotation::ComparedBlock;
use crate::stance::{Mismatch, Offered, Stance};
use crate::{Certainty, Fault, Mistake};

/// The most of a piece of code that a message shows, in bytes.
const LONGEST_SHOWN: usize = 60;
/// Authors number the remarks that they add to a block too, which puts its margin off by this much.
const MARGIN_SLACK: usize = 3;

pub(super) enum Placement {
    /// What the lines were found to hold.
    Holds(String),
    NothingSaid,
    /// Why what is said of the lines could not be checked.
    Unknown(String),
    Misplaced(Box<Fault>),
}

pub(super) struct Placing<'a> {
    pub ws: &'a Workspace<'a>,
    pub finding: &'a Finding,
    /// The place of `citation` among the finding's.
    pub index: usize,
    pub citation: &'a Citation,
    pub located: &'a Located,
}

impl<'a> Placing<'a> {
    pub fn judge(&self, blocks: &[ComparedBlock], all: &FindingNames) -> Placement {
        let placement = self.in_its_version(blocks, all);
        match placement {
            Placement::Holds(_) => placement,
            _ => self.in_working_copy(&placement, blocks, all).unwrap_or(placement),
        }
    }

    /// Lines that were read from an editor, in a finding that is pinned to a commit where they differ.
    fn in_working_copy(
        &self,
        at_pin: &Placement,
        blocks: &[ComparedBlock],
        all: &FindingNames,
    ) -> Option<Placement> {
        let (commit, cited) = (self.located.pin.commit()?, self.citation.lines?);
        let file = self
            .ws
            .file(&self.located.file.name)
            .ok()
            .filter(|it| it.text != self.located.file.text)?;
        let now = Located::new(file, Some(cited.value), None);
        let pinned = history::pinned(self.ws, &now.file, Some(now.valid_lines()?), Some(commit))?;
        let then = pinned.lines.filter(|it| *it != cited.value)?;
        // A block was found in the pinned version, so there it is the lines as they were that must hold it.
        let Placement::Holds(what) =
            Placing { located: &pinned, ..*self }.in_its_version(blocks, all)
        else {
            return None;
        };
        let is_contradicted =
            matches!(at_pin, Placement::Misplaced(fault) if fault.certainty > Certainty::Hunch);
        let message = format!(
            "the working copy has {what} at {}, but the finding is pinned: it is at {then}{}",
            cited.value,
            version(&self.located.pin)
        );
        let fault = Fault::new(
            Mistake::MisplacedLines,
            Certainty::likely_if(is_contradicted),
            cited.span,
            message,
        );
        let fault = fault.fix(
            format!("Cite {then}, as at the pinned commit"),
            self.finding.renumber(self.citation, then),
        );
        Some(Placement::Misplaced(fault.shown_by(self.ws, &pinned, then, "it is here").into()))
    }

    fn in_its_version(&self, blocks: &[ComparedBlock], all: &FindingNames) -> Placement {
        let names: Vec<NamedCode> = self
            .citation
            .beside
            .iter()
            .map(|span| self.read(*span))
            .filter(|it| !it.is_nothing())
            .collect();
        let block = blocks.iter().find(|block| block.citation == Some(self.index));
        let has_subject = !names.is_empty() || self.located.lines.is_some();
        let Some(code) = has_subject.then(|| self.ws.code_of(self.located)).flatten() else {
            return Placement::NothingSaid;
        };
        let (Some(cited), Some(lines)) = (self.citation.lines, self.located.valid_lines()) else {
            return self.in_file(&names, &code);
        };
        let placement = match (self.citation.origin, block) {
            _ if cited.style == LineStyle::Gutter => return self.of_margin(&names, &code, lines),
            (Origin::Context, _) => self.of_context(blocks, lines),
            (_, block) => match (self.of_names(&names, &code, lines), block) {
                (Placement::NothingSaid | Placement::Unknown(_), Some(block)) => {
                    self.of_block(block, blocks, &code, lines)
                }
                (placement, _) => placement,
            },
        };
        match placement {
            Placement::NothingSaid => self.by_topic(&code, lines, blocks, all),
            other => other,
        }
    }

    pub(super) fn read(&self, span: Span) -> NamedCode<'a> {
        NamedCode::read(self.finding.slice(span), self.located.file.language_or_default())
    }

    /// A file with no lines, and a function beside it.
    fn in_file(&self, names: &[NamedCode], code: &Code) -> Placement {
        match names {
            [only] if !only.occurs_in(code) && !self.finding.has_lines(self.citation) => {
                self.in_another_file(only)
            }
            _ => Placement::NothingSaid,
        }
    }

    fn of_names(&self, names: &[NamedCode], code: &Code, lines: Lines) -> Placement {
        let list = self.finding.list_at(self.index);
        let others =
            list.iter().filter(|it| it.span != self.citation.span).filter_map(|it| it.lines);
        let ranges = || others.clone().map(|it| it.value).chain([lines]);
        if let Some(name) = names.iter().find(|name| name.is_at(code, lines)) {
            return Placement::Holds(shown(name));
        }
        // The name may be given for another range of the list.
        let is_placed = names.iter().any(|name| ranges().any(|lines| name.is_at(code, lines)));
        let Some(name) = names.first().filter(|_| !is_placed) else {
            return Placement::NothingSaid;
        };
        let written = self.finding.text.span_of(name.written);
        let unknown =
            || Placement::Unknown(format!("the lines exist, but do not show {}", shown(name)));
        if self.is_in_other_file(name, lines) {
            return unknown();
        }
        let quoted = name.quoted_in(code);
        if !quoted.is_empty() {
            return self.misplaced(
                &shown(name),
                quoted,
                Mismatch::other_if(!self.is_stand_in()),
                written,
            );
        }
        let declared: Vec<&Declaration> = name
            .declared_in(code)
            .into_iter()
            .filter(|it| it.kind.is_callable() || it.kind.is_contract())
            .collect();
        if declared.is_empty() || code.file.outline().has_errors {
            return match self.in_another_file(name) {
                misplaced @ Placement::Misplaced(_) if !name.occurs_in(code) => misplaced,
                _ => unknown(),
            };
        }
        let mismatch = Mismatch::other_if(!self.is_related(name, &declared, code, lines));
        // In "`refund()` calls `_send()` on line 221" the line is that of the call.
        let sentence = self.finding.slice(self.sentence_span());
        let is_caller = |it: &&Declaration| {
            it.kind.is_callable()
                && Some(it.name.value.as_str()) != name.name
                && has_identifier(sentence, &it.name.value)
        };
        let callers = code.file.outline().declarations.iter().filter(is_caller);
        let calls = Vec::from_iter(
            callers.flat_map(|it| self.statements_about(code, it.lines, written, name.name)),
        );
        if !calls.is_empty() {
            let mismatch =
                Mismatch::other_if(calls.iter().all(|it| it.first.abs_diff(lines.first) > 1));
            return self.misplaced(
                &format!("the call of {}", shown(name)),
                calls,
                mismatch,
                written,
            );
        }
        self.misplaced(
            &shown(name),
            declared.iter().map(|it| it.lines).collect(),
            mismatch,
            written,
        )
    }

    /// In "`Pool.sol#pay` at L39" the line may be where another file calls it.
    pub(super) fn is_in_other_file(&self, name: &NamedCode, lines: Lines) -> bool {
        let is_there =
            |other: &Located| self.ws.code_of(other).is_some_and(|it| name.is_at(&it, lines));
        self.citation.is_bare() && self.ws.cited_files(self.finding).iter().any(is_there)
    }

    /// Whether `lines`, which are not in the function `name`, may yet be cited for it on purpose.
    fn is_related(
        &self,
        name: &NamedCode,
        declared: &[&Declaration],
        code: &Code,
        lines: Lines,
    ) -> bool {
        let (text, outline) = (&code.file.text, code.file.outline());
        // A caller or a helper is cited on purpose if the finding speaks of it too.
        let is_spoken_of = |other: &Declaration| {
            let has_it = |span: Span| has_identifier(text.slice(span), &other.name.value);
            let is_linked = name.is_named_in(text.slice(other.span))
                || declared.iter().any(|it| has_it(it.span));
            is_linked
                && Some(other.name.value.as_str()) != name.name
                && has_identifier(self.finding.slice(self.finding.span), &other.name.value)
        };
        outline.callables_in(lines).filter(|it| lies_in(lines, it.lines)).any(is_spoken_of)
    }

    /// A function that the cited file neither has nor inherits, and that one other file declares.
    fn in_another_file(&self, name: &NamedCode) -> Placement {
        let file = &self.located.file;
        let is_named_file = self.citation.path.is_some() || matches!(self.citation.tie, Tie::To(_));
        let can_tell = is_named_file
            && findings_code::has_outline(&file.name)
            && self.citation.origin == Origin::Prose;
        let (true, Some(function)) = (can_tell, name.name) else { return Placement::NothingSaid };
        // A function is often kept, under another name, in a file that is named after it.
        if findings_text::paths::file_name(&file.name).split('.').next() == Some(function) {
            return Placement::NothingSaid;
        }
        let mut declarers = self.ws.declarations_named(function);
        declarers.retain(|it| it.declaration().kind.is_callable() && it.is_implemented());
        let is_kin =
            |symbol: &Symbol| self.ws.are_kin(file, &symbol.file, self.located.pin.commit());
        let [declarer] = declarers.as_slice() else { return Placement::NothingSaid };
        // In "`approve()` the `shop.vy` contract" the file is what the function is called for.
        let written = self.finding.text.span_of(name.written);
        let gap =
            self.finding.slice(Span::new(written.end, self.citation.span.start.max(written.end)));
        let level = Mismatch::Other.level(self.stance(written));
        let Some(certainty) =
            level.filter(|_| !is_kin(declarer) && gap.trim_matches(['`', ' ']) != "the")
        else {
            return Placement::NothingSaid;
        };
        let lines = declarer.declaration().lines;
        let there = Located::new(declarer.file.clone(), Some(lines), None);
        let message = format!(
            "{} has no `{function}`; it is at {}",
            paths::file_name(&file.name),
            there.label()
        );
        let (problem, span) = match self.citation.lines {
            Some(cited) => (Mistake::MisplacedLines, cited.span),
            None => (Mistake::UnknownName, self.finding.text.span_of(function)),
        };
        let mut fault = Fault::new(problem, certainty, span, message).shown_by(
            self.ws,
            &there,
            lines,
            "it is here",
        );
        // The lines that were found are the working copy's.
        if self.located.pin == Pin::None
            && let Some(path) =
                super::path_fix(self.ws, self.finding, self.citation, &there.file.name)
        {
            let edits = self.finding.renumber(self.citation, lines).into_iter().chain([path]);
            fault = fault.fix(format!("Cite {}", there.label()), edits);
        }
        Placement::Misplaced(fault.into())
    }

    /// The numbers in a block's margin, of which the one on the line of `names` is looked up.
    fn of_margin(&self, names: &[NamedCode], code: &Code, lines: Lines) -> Placement {
        let Some(name) = names.first() else { return Placement::NothingSaid };
        let text = &self.finding.text;
        let row =
            text.line_of(text.span_of(name.written).start) - text.line_of(self.citation.span.start);
        let firsts =
            name.quoted_in(code).into_iter().map(|found| found.first.saturating_sub(row).max(1));
        match firsts.min_by_key(|first| first.abs_diff(lines.first)) {
            None => Placement::Unknown("the numbered code is not in the file".into()),
            Some(first) if first == lines.first => Placement::Holds("the numbered code".into()),
            Some(first) => {
                let is_likely = first.abs_diff(lines.first) > MARGIN_SLACK && !self.is_stand_in();
                let found = Lines::new(first, first + lines.count() - 1);
                self.misplaced(
                    "this code",
                    vec![found],
                    Mismatch::other_if(is_likely),
                    self.citation.span,
                )
            }
        }
    }

    /// With no pin, an entry of the context does not follow its code when a comment above it is
    /// deleted. That shows as a block which is exactly as long, a few lines away, and not cited.
    fn of_context(&self, blocks: &[ComparedBlock], lines: Lines) -> Placement {
        let name = &self.located.file.name;
        let quotations = blocks.iter().flat_map(|block| &block.quotations);
        let quoted: Vec<Lines> = quotations
            .filter(|it| it.source.file.name == *name && !it.is_patch)
            .filter_map(|it| it.source.lines)
            .collect();
        if self.located.pin != Pin::None || quoted.contains(&lines) {
            return Placement::NothingSaid;
        }
        let is_shifted = |found: &Lines| {
            found.count() == lines.count() && found.first.abs_diff(lines.first) <= MARGIN_SLACK
        };
        let is_cited = |found: &Lines| {
            let mut cited = self.ws.cited_lines(self.finding).take(super::MOST_PLACED);
            cited.any(|(_, other)| other.file.name == *name && other.lines == Some(*found))
        };
        match quoted.into_iter().find(|found| is_shifted(found) && !is_cited(found)) {
            Some(found) => {
                self.misplaced("the quoted code", vec![found], Mismatch::Other, self.citation.span)
            }
            None => Placement::NothingSaid,
        }
    }

    fn of_block(
        &self,
        block: &ComparedBlock,
        all: &[ComparedBlock],
        code: &Code,
        lines: Lines,
    ) -> Placement {
        let outline = code.file.outline();
        let holds = |block: &ComparedBlock| {
            let mut matched = block.quotations.iter().flat_map(|it| &it.matched);
            matched.any(|span| {
                self.read(*span).quoted_in(code).iter().any(|found| found.overlaps(lines))
            })
        };
        let own: Vec<Lines> = block
            .quotations
            .iter()
            .filter(|it| it.source.file.name == code.file.name)
            .filter_map(|it| it.source.lines)
            .collect();
        // Authors cite one line of a function, or its comment, and quote another part of it.
        let is_in_same_function = own.iter().any(|quoted| {
            quoted.overlaps(lines)
                || outline
                    .callables_in(*quoted)
                    .any(|it| code.file.with_comment(it).overlaps(lines))
        });
        if is_in_same_function || holds(block) {
            return Placement::Holds("the code of the block beside it".into());
        }
        // The citation may be one of a list, or belong to another block.
        let is_cited_too = |quoted: &Lines| {
            self.ws.cited_lines(self.finding).take(super::MOST_PLACED).any(|(_, other)| {
                other.file.name == code.file.name
                    && other.lines.is_some_and(|it| it.overlaps(*quoted))
            })
        };
        match own.first() {
            Some(found) if !own.iter().any(is_cited_too) && !all.iter().any(holds) => self
                .misplaced(
                    "the quoted code",
                    vec![*found],
                    Mismatch::other_if(!self.is_stand_in()),
                    self.citation.span,
                ),
            None if !all.iter().any(holds) => self.of_block_from_elsewhere(block),
            _ => Placement::NothingSaid,
        }
    }

    /// A block that is all from another file than the one which is cited for it.
    fn of_block_from_elsewhere(&self, block: &ComparedBlock) -> Placement {
        let ([quotation], Some(cited)) = (&block.quotations[..], self.citation.lines) else {
            return Placement::NothingSaid;
        };
        let (source, here) = (&quotation.source, &self.located.file);
        let Some(lines) = source.lines else { return Placement::NothingSaid };
        // The lines may be a call of the function that is quoted, or the block's own place be given too.
        let there =
            here.text.slice(here.text.lines_span(here.outline().with_callables(cited.value)));
        let is_called = source
            .file
            .outline()
            .callables_in(lines)
            .any(|it| has_identifier(there, &it.name.value));
        let is_cited_too =
            self.ws.cited_lines(self.finding).take(super::MOST_PLACED).any(|(_, it)| {
                it.file.name == source.file.name && it.lines.is_some_and(|it| it.overlaps(lines))
            });
        // The lines may also bear out the paragraph that they end.
        let paragraph = self
            .finding
            .block_at(self.citation.span.start)
            .map_or(self.citation.span, |it| it.span);
        let cited_code = here.text.slice(here.text.lines_span(cited.value));
        let is_spoken_of =
            names_in(self.finding, paragraph).any(|name| has_identifier(cited_code, name));
        let is_its_source = !is_called
            && !is_spoken_of
            && !is_cited_too
            && self.ws.role_of(&source.file.name).is_production();
        let stance = Stance::on(self.ws, self.finding, Offered::Block(quotation.fence));
        let Some(certainty) = Mismatch::Other.level(stance).filter(|_| is_its_source) else {
            return Placement::NothingSaid;
        };
        let message = format!(
            "the quoted code is at {}, not in {}",
            source.label(),
            paths::file_name(&here.name)
        );
        let fault = Fault::new(Mistake::MisplacedLines, certainty, self.citation.span, message);
        let mut fault = fault.shown_by(self.ws, source, lines, "it is here");
        if let Some(path) = super::path_fix(self.ws, self.finding, self.citation, &source.file.name)
            && source.pin == self.located.pin
        {
            let edits = self.finding.renumber(self.citation, lines).into_iter().chain([path]);
            fault = fault.fix(format!("Cite {}", source.label()), edits);
        }
        Placement::Misplaced(fault.into())
    }

    /// The fault for `subject`, which is at each of `places` and not where it is cited. `said` is where the
    /// finding names it.
    pub(super) fn misplaced(
        &self,
        subject: &str,
        mut places: Vec<Lines>,
        mismatch: Mismatch,
        said: Span,
    ) -> Placement {
        const MOST_OFFERED: usize = 3;
        let Some(cited) = self.citation.lines else { return Placement::NothingSaid };
        // A proposal's lines say where to put code that is not there yet.
        let Some(certainty) = mismatch.level(self.stance(said)) else {
            return Placement::Unknown(
                "what stands beside the lines is not in them, and may be proposed".into(),
            );
        };
        places.sort_by_key(|place| place.first.abs_diff(cited.value.first));
        let (nearest, file) = (places[0], &self.located.file);
        let holder = file
            .outline()
            .callables_in(cited.value)
            .next()
            .filter(|it| !it.lines.overlaps(nearest));
        let holder =
            holder.map(|it| format!(", which is in `{}`", it.name.value)).unwrap_or_default();
        let message = format!(
            "{subject} is at {}:{nearest}{}, not at {}{holder}",
            paths::file_name(&file.name),
            version(&self.located.pin),
            cited.value
        );
        let mut fault = Fault::new(Mistake::MisplacedLines, certainty, cited.span, message)
            .shown_by(self.ws, self.located, nearest, "it is here");
        fault.offset = nearest.first.checked_signed_diff(cited.value.first);
        // The working copy's lines would be wrong in a citation of another commit.
        let offered = if self.is_stand_in() { 0 } else { MOST_OFFERED };
        for place in places.into_iter().take(offered) {
            let word = if place.count() == 1 { "line" } else { "lines" };
            fault = fault
                .fix(format!("Cite {word} {place}"), self.finding.renumber(self.citation, place));
        }
        Placement::Misplaced(fault.into())
    }

    pub(super) fn is_stand_in(&self) -> bool {
        matches!(self.located.pin, Pin::Unreadable { .. })
    }

    fn stance(&self, said: Span) -> Stance {
        Stance::on(self.ws, self.finding, Offered::Placed(said))
    }
}

fn shown(name: &NamedCode) -> String {
    format!("`{}`", shortened(name.written, LONGEST_SHOWN))
}
