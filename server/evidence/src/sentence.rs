//! The author's sentences, and the words around a name or a piece of code in them.

use findings_syntax::{BlockKind, Finding, Role};
use findings_text::phrases::Words;
use findings_text::{Span, WordList, ends_sentence, humps, split_words, word_list};

use crate::stance::Offered;

/// How far a sentence is followed on each side of a name, in bytes.
const REACH: usize = 240;

/// What may end a sentence or a block.
const MARKS: [char; 4] = ['.', '!', '?', '\n'];

static PROTOCOLS: WordList = word_list!("protocols");
static EDITED: WordList = word_list!("edited");
static INTRODUCING: WordList = word_list!("introducing");
static LEADING_IN: WordList = word_list!("leading-in");
static SAID_ABSENT: WordList = word_list!("said-absent");
static ACTORS: WordList = word_list!("actors");

/// Whether the section at `offset` speaks of the code as it is.
pub(crate) fn describes_code(finding: &Finding, offset: usize) -> bool {
    match finding.role_at(offset) {
        Some(Role::Recommendation | Role::Tools | Role::References | Role::Discussion) => false,
        // A template with no place for a description has it written under the proof.
        Some(Role::Poc) => {
            !finding.sections.iter().any(|section| section.role.is_some_and(Role::describes))
                && finding.template.describes_under_poc
        }
        _ => true,
    }
}

/// The words of the author's sentences that could be names.
pub(crate) fn prose_words(finding: &Finding) -> impl Iterator<Item = &str> {
    finding.prose_in(finding.span).flat_map(|span| split_words(finding.slice(span)))
}

/// Each place where the author's sentences have `name`.
pub(crate) fn uses_in_prose(finding: &Finding, name: &str) -> impl Iterator<Item = Span> {
    prose_words(finding).filter(move |word| *word == name).map(|word| finding.text.span_of(word))
}

/// Whether the word at `span` is written as code is: in backticks, before a bracket, after a contract, with a
/// hump or an underscore, or beside the word "function".
pub(crate) fn is_written_as_code(finding: &Finding, span: Span) -> bool {
    const LONGEST_NEIGHBOUR: usize = 14;
    let (word, text) = (finding.slice(span), &finding.text);
    let before = text.slice(Span::new(span.start.saturating_sub(LONGEST_NEIGHBOUR), span.start));
    let after = text.slice(Span::new(span.end, span.end + LONGEST_NEIGHBOUR));
    let is_function = |it: &str| {
        ["function", "functions", "method"].iter().any(|word| word.eq_ignore_ascii_case(it))
    };
    finding.code_span_at(span.start).is_some()
        || after.starts_with('(')
        || before.strip_suffix(['.', ':', '#']).is_some_and(|it| {
            it.ends_with(|c: char| c.is_alphanumeric() || matches!(c, ':' | ')' | '`'))
        })
        || word.contains('_')
        || humps(word).next().is_some()
        || [split_words(before).next_back(), split_words(after).next()]
            .into_iter()
            .flatten()
            .any(is_function)
}

/// The title, and each sentence of the prose. A line that does not go on from the one above starts one.
pub(crate) fn sentences(finding: &Finding) -> impl Iterator<Item = Span> {
    let title = finding.title.as_ref().map(|title| title.span);
    title.into_iter().chain(finding.prose_in(finding.span)).flat_map(move |block| {
        let (text, mut start) = (finding.slice(block), 0);
        let ends = text.match_indices(MARKS).filter(move |(at, mark)| match *mark {
            "\n" => {
                !text[at + 1..].trim_start().starts_with(|it: char| it.is_lowercase() || it == '(')
            }
            _ => ends_sentence(text, *at) && finding.code_span_at(block.start + at).is_none(),
        });
        let parts = ends.map(|(at, _)| at + 1).chain([text.len()]).map(move |end| {
            finding.text.trim(Span::new(
                block.start + std::mem::replace(&mut start, end),
                block.start + end,
            ))
        });
        parts.filter(|part| !part.is_empty())
    })
}

/// The words around some text of a finding.
pub(crate) struct Sentence<'f> {
    pub before: &'f str,
    pub after: &'f str,
    /// The text between them is inside backticks.
    is_in_code: bool,
}

impl<'f> Sentence<'f> {
    /// The sentence that holds `span`.
    pub fn around(finding: &'f Finding, span: Span) -> Self {
        let before = finding
            .slice(Span::new(span.start.saturating_sub(REACH).max(finding.span.start), span.start));
        let after = finding.slice(Span::new(span.end, (span.end + REACH).min(finding.span.end)));
        let start = before.rmatch_indices(MARKS).find_map(|(at, _)| next_start(before, at));
        let before = &before[start.unwrap_or(0)..];
        // A heading or a field ends with its line.
        let before = before
            .rsplit_once('\n')
            .filter(|(above, _)| above.starts_with(['#', '-']))
            .map_or(before, |(_, own)| own);
        let end =
            after.match_indices(MARKS).map(|it| it.0).find(|at| next_start(after, *at).is_some());
        let is_in_code = finding.code_span_at(span.start).is_some();
        Self { before, after: &after[..end.unwrap_or(after.len())], is_in_code }
    }

    /// The sentence that presents what is `offered`. Code that stands alone has it above.
    pub fn about(finding: &'f Finding, offered: Offered) -> Self {
        match offered {
            Offered::Name(span) | Offered::Placed(span) => Self::around(finding, span),
            Offered::Statement(span) if finding.fence_at(span.start).is_some() => {
                Self::leading_to(finding, span)
            }
            Offered::Block(fence) => Self::leading_to(finding, fence),
            Offered::Statement(span) => {
                let own = Self::around(finding, span);
                let is_alone = ![own.before, own.after].concat().contains(char::is_alphabetic);
                let block = finding.block_at(span.start).filter(|_| is_alone);
                block.map_or(own, |block| Self::leading_to(finding, block.span))
            }
        }
    }

    /// The sentence that leads into the code block at `span`.
    pub fn leading_to(finding: &'f Finding, span: Span) -> Self {
        let above =
            finding.blocks_in(Span::new(finding.span.start, span.start)).last().filter(|block| {
                block.span.end <= span.start
                    && (block.kind.is_prose() || matches!(block.kind, BlockKind::Heading { .. }))
            });
        let end = above.map(|block| {
            block.span.start + finding.slice(block.span).trim_end_matches(['.', ' ']).len()
        });
        let none = finding.slice(Span::at(span.start));
        Self::of(end.map_or(none, |end| Self::around(finding, Span::at(end)).before))
    }

    pub fn of(text: &'f str) -> Self {
        Self { before: text, after: "", is_in_code: false }
    }

    /// Whether one of `phrases` stands among its last `count` words.
    pub fn ends_with_any(&self, count: usize, phrases: &[&str]) -> bool {
        let words: Vec<&str> = self.words().collect();
        Words::new(&words[words.len().saturating_sub(count)..].join(" "), 0).has_any(phrases)
    }

    /// Whether a remark beside a line says that the author edited it.
    pub fn marks_an_edit(&self) -> bool {
        let words: Vec<&str> = self.words().filter(|word| *word != "audit").take(2).collect();
        words.iter().any(|word| EDITED.has(word))
    }

    /// Whether it has a proper name that the code does not know, which may be any protocol's.
    pub fn has_unknown_name(&self, is_known: impl Fn(&str) -> bool) -> bool {
        let mut names = self.words().skip(1).filter(|word| word.starts_with(char::is_uppercase));
        names.any(|name| !ACTORS.contains(&name) && !is_known(name))
    }

    /// Whether the name or the code itself is proposed, imagined or said to be absent, as in "add a
    /// `sweep()`" and "`sweep()` does not exist". "`sweep()` lacks a check" says none of these.
    pub fn introduces(&self) -> bool {
        // The other names of a list are passed over: "there is no `pause()` or `sweep()`".
        let is_joint =
            |prose: &&str| split_words(prose).all(|it| matches!(it, "or" | "and" | "nor"));
        let mut pieces = self.before.rsplit('`').skip(usize::from(self.is_in_code)).step_by(2);
        let lead = pieces.find(|prose| !is_joint(prose)).unwrap_or_default();
        let mut before: Vec<&str> = split_words(lead).collect();
        before.reverse();
        // In "add a check to `sweep()`" the check is new, and in "add a call to `sweep()`" the call is.
        let mut nearest = before.iter().skip_while(|it| matches!(**it, "the" | "function"));
        if nearest.next() == Some(&"to") && nearest.next().is_none_or(|it| !it.starts_with("call"))
        {
            before.clear();
        }
        let mut earlier =
            before.iter().skip_while(|word| LEADING_IN.has(word) && !INTRODUCING.has(word));
        earlier.next().is_some_and(|cue| INTRODUCING.has(cue) || cue == &"t")
            || starts_with_any(&self.words_after(&LEADING_IN), &SAID_ABSENT).is_some()
    }

    /// The words after the name in lower case, each with a space after it, without `fillers`.
    pub fn words_after(&self, fillers: &WordList) -> String {
        let rest = match self.after.split_once('`') {
            Some((_, rest)) if self.is_in_code => rest,
            _ => self.after,
        };
        plain_words(rest, fillers)
    }

    /// The words before the name, as [`Sentence::words_after`] gives those after it.
    pub fn words_before(&self, fillers: &WordList) -> String {
        let start = match self.before.rsplit_once('`') {
            Some((start, _)) if self.is_in_code => start,
            _ => self.before,
        };
        plain_words(start, fillers)
    }

    /// Whether a wanted word stands within `reach` words of the name.
    pub fn has_near(&self, reach: usize, is_wanted: impl Fn(&str) -> bool) -> bool {
        let before: Vec<&str> = Self::of(self.before).words().collect();
        let after = Self::of(self.after).words().take(reach);
        before.into_iter().rev().take(reach).chain(after).any(is_wanted)
    }

    /// Whether punctuation follows the name, so that the next words have another subject.
    pub fn ends_clause(&self) -> bool {
        let rest = self.after.trim_start_matches(['(', ')', '`', '*']);
        rest.starts_with([';', ':', '.']) || (rest.starts_with(',') && !rest.starts_with(", which"))
    }

    /// `Zeta`, if the name follows "Zeta's".
    pub fn possessor(&self) -> Option<&'f str> {
        let before = self.before.trim_end_matches(['`', ' ']);
        let owned = ["'s", "’s"].iter().find_map(|ending| before.strip_suffix(ending))?;
        split_words(owned).next_back().filter(|word| word.starts_with(char::is_uppercase))
    }

    pub fn words(&self) -> impl Iterator<Item = &'f str> + use<'f> {
        let is_address = |piece: &&str| piece.contains("://");
        [self.before, self.after]
            .into_iter()
            .flat_map(str::split_whitespace)
            .filter(move |piece| !is_address(piece))
            .flat_map(split_words)
    }
}

/// Where the next sentence starts, if one ends at `at` or another block follows.
fn next_start(text: &str, at: usize) -> Option<usize> {
    let rest = &text[at..];
    let lead = ["\n\n", "\n\r\n", "\n#", "\n-"].into_iter().find(|it| rest.starts_with(it));
    match lead {
        Some(lead) => Some(at + lead.len()),
        None if rest.starts_with("\n`") => Some(at + 1),
        None => ends_sentence(text, at).then(|| text.ceil_char_boundary(at + 2)),
    }
}

/// Whether `word` is another project's name, or starts with one: `Aave`, `UniswapV3Pool`.
pub(crate) fn is_protocol(word: &str) -> bool {
    let word =
        word.strip_prefix('I').filter(|rest| rest.starts_with(char::is_uppercase)).unwrap_or(word);
    PROTOCOLS.iter().any(|name| {
        word.split_at_checked(name.len()).is_some_and(|(start, rest)| {
            let is_part =
                word.starts_with(char::is_uppercase) && !rest.starts_with(char::is_lowercase);
            start.eq_ignore_ascii_case(name) && (rest.is_empty() || is_part)
        })
    })
}

/// Whether `word` stands for someone in a story: `Alice`, `A`.
pub(crate) fn is_actor(word: &str) -> bool {
    ACTORS.has(word) || (word.len() == 1 && word.starts_with(char::is_uppercase))
}

/// What follows the first of `phrases` that `words` starts with.
pub(crate) fn starts_with_any<'w>(words: &'w str, phrases: &[&str]) -> Option<&'w str> {
    phrases.iter().find_map(|phrase| words.strip_prefix(phrase)?.strip_prefix(' '))
}

fn plain_words(text: &str, fillers: &WordList) -> String {
    let words = Words::new(text, 0);
    words
        .iter()
        .filter(|(word, _)| !fillers.contains(word))
        .flat_map(|(word, _)| [word, " "])
        .collect()
}
