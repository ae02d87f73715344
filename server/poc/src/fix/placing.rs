//! Finds where the old lines of a hunk lie in a file. Tokens are compared, so neither indentation,
//! line breaks nor comments count.

use std::ops::Range;

use findings_code::{Token, TokenKind, closers};
use findings_text::{Lines, Span};
use findings_workspace::SourceFile;

use super::reading::{Hunk, Line, Sign};

/// How many partial placements are followed at once.
const MOST_FOLLOWED: usize = 200;
/// After a jump, how many of a line's next occurrences are tried.
const MOST_JUMPS: usize = 3;
/// A line scores its tokens, up to this many.
const LONG_LINE: usize = 12;
const ADJACENT_BONUS: i32 = 4;
/// For a brace after `...` that closes what it should.
const CLOSING_BONUS: i32 = 2;
/// For passing over code where the diff has no `...`.
const JUMP_COST: i32 = 3;
/// For a jump out of the function that the hunk started in.
const LEAVING_COST: i32 = 6;

/// The tokens of a file, without its comments.
pub(super) struct Code<'a> {
    pub file: &'a SourceFile,
    tokens: Vec<Token>,
    /// For each opening bracket, the token that closes it.
    closers: Vec<usize>,
}

/// What stands around a line in its hunk.
#[derive(Clone, Copy)]
struct Surroundings {
    is_after_gap: bool,
    /// The next line adds a statement, so this one does not end the function.
    is_before_statement: bool,
}

#[derive(Clone, Default)]
pub(super) struct Placement {
    /// For each line of the hunk, the tokens that it stands for.
    pub found: Vec<Option<Range<usize>>>,
    pub score: i32,
    /// The token after the last that was found.
    end: Option<usize>,
}

impl<'a> Code<'a> {
    pub fn of(file: &'a SourceFile) -> Self {
        let tokens = tokens(file, &file.text);
        let (closers, _) = closers(&Vec::from_iter(tokens.iter().map(|it| it.text(&file.text))));
        Self { file, tokens, closers }
    }

    /// From the start of the first of `tokens` to the end of the last.
    pub fn span(&self, tokens: &Range<usize>) -> Span {
        self.tokens[tokens.start].span.join(self.tokens[tokens.end - 1].span)
    }

    /// Every way in which `hunk` fits that scores best. A removed line must be there; a kept one may be
    /// a paraphrase.
    pub fn placements(&self, hunk: &Hunk) -> Vec<Placement> {
        let mut followed = vec![Placement::default()];
        let mut is_after_gap = false;
        for (at, line) in hunk.lines.iter().enumerate() {
            let is_before_statement = line.mark == Sign::Kept
                && hunk
                    .lines
                    .get(at + 1)
                    .is_some_and(|it| it.mark == Sign::Added && !it.is_member());
            let around = Surroundings { is_after_gap, is_before_statement };
            let occurrences = if line.is_old() { self.occurrences(line) } else { Vec::new() };
            let mut next: Vec<Placement> = followed
                .iter()
                .flat_map(|so_far| self.continued(so_far, line, &occurrences, around))
                .collect();
            // The sort is stable, so of equal ones the nearest comes first.
            next.sort_by_key(|it| (it.end, -it.score));
            next.dedup_by_key(|it| it.end);
            next.sort_by_key(|it| (it.end.is_some(), -it.score));
            next.truncate(MOST_FOLLOWED);
            followed = next;
            is_after_gap = match line.mark {
                Sign::Added => is_after_gap,
                mark => mark == Sign::Gap || line.before_ellipsis().is_some(),
            };
        }
        let best = followed.iter().map(|it| it.score).max();
        followed.retain(|it| Some(it.score) == best && it.end.is_some());
        followed
    }

    /// Whether some run of its tokens is `line`.
    pub fn has(&self, line: &Line) -> bool {
        !self.occurrences(line).is_empty()
    }

    /// The lines that `placement` covers.
    pub fn lines(&self, placement: &Placement) -> Option<Lines> {
        let spans = placement.found.iter().flatten().map(|it| self.span(it));
        Some(self.file.text.lines_of(spans.reduce(Span::join)?))
    }

    fn continued(
        &self,
        so_far: &Placement,
        line: &Line,
        occurrences: &[Range<usize>],
        Surroundings { is_after_gap, is_before_statement }: Surroundings,
    ) -> Vec<Placement> {
        let with = |found: Option<&Range<usize>>, points: i32| Placement {
            found: so_far.found.iter().cloned().chain([found.cloned()]).collect(),
            score: so_far.score + points,
            end: found.map(|it| it.end).or(so_far.end),
        };
        let weight = |found: &Range<usize>| found.len().min(LONG_LINE) as i32;
        let mut all = Vec::from_iter((line.mark != Sign::Removed).then(|| with(None, 0)));
        let Some(end) = so_far.end else {
            all.extend(occurrences.iter().map(|found| with(Some(found), weight(found))));
            return all;
        };
        let function = self.function_at(end - 1);
        let ends_function =
            |found: &Range<usize>| function.is_some_and(|it| it.end == self.span(found).end);
        // After `...`, a brace closes the last block that the hunk has opened, or else the function.
        let inner_closer =
            self.closer_of_open_block(so_far).filter(|at| !ends_function(&(*at..at + 1)));
        let is_closing = |found: &Range<usize>| match inner_closer {
            Some(closer) => found.contains(&closer),
            None => ends_function(found) && !is_before_statement,
        };
        // In `...`, `}`, `+ check();` the brace may close any block that was left out.
        let is_any_brace = is_after_gap
            && is_before_statement
            && inner_closer.is_none()
            && line.text.trim() == "}";
        let has_left =
            |found: &Range<usize>| function.is_some_and(|it| !it.covers(self.span(found)));
        let later = &occurrences[occurrences.partition_point(|it| it.start < end)..];
        let tried = later.iter().enumerate().filter(|(at, found)| {
            *at < MOST_JUMPS || is_closing(found) || (is_any_brace && !has_left(found))
        });
        all.extend(tried.map(|(skipped, found)| {
            let points = match () {
                () if found.start == end => ADJACENT_BONUS,
                () if has_left(found) => -LEAVING_COST - skipped as i32,
                () if is_any_brace && ends_function(found) => 0,
                () if is_any_brace => ADJACENT_BONUS,
                () if is_after_gap && is_closing(found) => CLOSING_BONUS,
                () if is_after_gap => -(skipped as i32),
                () => -JUMP_COST - skipped as i32,
            };
            with(Some(found), weight(found) + points)
        }));
        all
    }

    /// The `}` of the innermost block that the lines found so far open and do not close.
    fn closer_of_open_block(&self, so_far: &Placement) -> Option<usize> {
        let found = so_far.found.iter().flatten().flat_map(Range::clone);
        let openers = found.filter(|at| self.tokens[*at].text(&self.file.text) == "{");
        openers.map(|at| self.closers[at]).rfind(|closer| Some(*closer) >= so_far.end)
    }

    fn function_at(&self, token: usize) -> Option<Span> {
        let span = self.tokens[token].span;
        let mut callables = self.file.outline().callables_in(self.file.text.lines_of(span));
        callables.find(|it| it.span.covers(span)).map(|it| it.span)
    }

    fn occurrences(&self, line: &Line) -> Vec<Range<usize>> {
        let cut = line.before_ellipsis();
        if cut.is_some() && line.mark == Sign::Removed && line.declares().is_none() {
            return Vec::new();
        }
        let written = cut.unwrap_or(&line.text);
        let wanted: Vec<&str> =
            tokens(self.file, written).iter().map(|it| it.text(written)).collect();
        if wanted.is_empty() {
            return Vec::new();
        }
        let is_same = |run: &[Token]| {
            run.iter().map(|it| it.text(&self.file.text)).eq(wanted.iter().copied())
        };
        let starts = self.tokens.windows(wanted.len()).enumerate().filter(|(_, run)| is_same(run));
        let mut found: Vec<_> = starts.map(|(start, _)| start..start + wanted.len()).collect();
        // `total -= amount;` is not the end of `pool.total -= amount;`.
        found.retain(|it| {
            self.starts_a_part(it.start) || !wanted[0].starts_with(char::is_alphabetic)
        });
        match line.declares() {
            Some(name) if line.mark == Sign::Kept && (cut.is_some() || found.is_empty()) => {
                self.headers(name, line)
            }
            _ if cut.is_some() && line.mark == Sign::Removed => Vec::new(),
            _ => found,
        }
    }

    fn starts_a_part(&self, token: usize) -> bool {
        let Some(before) = token.checked_sub(1).map(|at| self.tokens[at]) else { return true };
        let between = Span::new(before.span.end, self.tokens[token].span.start);
        self.file.text.slice(between).contains('\n')
            || (before.kind == TokenKind::Punctuation && before.text(&self.file.text) != ".")
            || before.text(&self.file.text) == "else"
    }

    /// A signature is often shortened, so the name alone finds it. If `line` opens the body, so do these.
    fn headers(&self, name: &str, line: &Line) -> Vec<Range<usize>> {
        let named = self
            .file
            .outline()
            .declarations
            .iter()
            .filter(|it| it.kind.is_callable() && it.name.value == name);
        let at = |offset: usize| self.tokens.partition_point(|it| it.span.start < offset);
        let is_whole = line.text.contains('{') || line.before_ellipsis().is_some();
        let ranges = named.map(|it| {
            let end = if is_whole { at(it.header.end) + 1 } else { at(it.name.span.end) };
            at(it.span.start)..end.min(self.tokens.len())
        });
        ranges.filter(|it| !it.is_empty()).collect()
    }
}

fn tokens(file: &SourceFile, text: &str) -> Vec<Token> {
    file.language_or_default().code_tokens(text).collect()
}
