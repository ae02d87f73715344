//! Whether the author asserts that the code has some name or statement, and what a fault is worth given that.
//!
//! What the code has is a fact, and is found elsewhere with no English. This is the one guess.

use findings_code::is_source;
use findings_syntax::{Finding, Role};
use findings_text::{Span, WordList, split_words, word_list};
use findings_workspace::{Resolution, Usage, Workspace};

use crate::Certainty;
use crate::sentence::{Sentence, describes_code, is_protocol};

static PROPOSING: WordList = word_list!("proposing");
static IMAGINING: WordList = word_list!("imagining");
static OFFERING: WordList = word_list!("offering");
static DEPARTING: WordList = word_list!("departing");

/// Another project's name within this many words of a name makes the name that project's.
const NEAR_A_NAME: usize = 4;
/// The last words before a block say what it is.
const NEAR_A_BLOCK: usize = 8;

/// What the finding offers as the code's.
#[derive(Clone, Copy)]
pub(crate) enum Offered {
    Name(Span),
    /// A name or some code that is said to be at certain lines.
    Placed(Span),
    /// In backticks; or a block, if it is one line or is not placed by its own lines.
    Statement(Span),
    /// With the span of its fence.
    Block(Span),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stance {
    Asserts,
    /// The sentence speaks of another project too.
    Unclear,
    /// It is proposed, imagined, old, said to be absent, or another project's.
    SetsApart,
}

/// How the code stands to what is offered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mismatch {
    /// It has that with two letters swapped, which nobody does on purpose.
    Typo,
    /// It has that with one slip, such as another operator.
    Slip,
    /// It has something else there, or nothing.
    Other,
    /// It was not found, but may be in code that is not at hand, or be meant loosely.
    Unfound,
}

impl Mismatch {
    /// `None` where there is nothing to say.
    pub const fn level(self, stance: Stance) -> Option<Certainty> {
        use Certainty::{Likely, Possible};
        let [asserted, unclear, set_apart] = match self {
            Self::Typo => [Some(Likely), Some(Likely), Some(Likely)],
            Self::Slip => [Some(Likely), Some(Likely), None],
            Self::Other => [Some(Likely), Some(Possible), None],
            Self::Unfound => [Some(Possible), Some(Possible), None],
        };
        match stance {
            Stance::Asserts => asserted,
            Stance::Unclear => unclear,
            Stance::SetsApart => set_apart,
        }
    }

    /// [`Mismatch::Other`] if that is sure.
    pub const fn other_if(is_sure: bool) -> Self {
        if is_sure { Self::Other } else { Self::Unfound }
    }
}

impl Stance {
    pub fn on(ws: &Workspace, finding: &Finding, offered: Offered) -> Self {
        let (Offered::Name(span)
        | Offered::Placed(span)
        | Offered::Statement(span)
        | Offered::Block(span)) = offered;
        let wording = Sentence::about(finding, offered);
        let is_ours = |word: &str| {
            let languages = ws.audited_languages();
            let mut known =
                languages.iter().map(|it| ws.vocabulary(*it, None).words.get(word).copied());
            known.any(|it| it.is_some_and(|it| it.usage > Usage::Remark))
        };
        let has = |list: &WordList| wording.words().any(|word| list.has(word));
        let is_foreign = |word: &str| is_protocol(word) && !is_ours(word);
        let (is_set_apart, is_unclear) = match offered {
            Offered::Name(_) => (
                wording.introduces()
                    || wording.has_near(NEAR_A_NAME, is_foreign)
                    || wording.possessor().is_some_and(|owner| !is_ours(owner)),
                wording.words().any(is_foreign) || wording.has_unknown_name(is_ours),
            ),
            Offered::Placed(_) => (wording.introduces(), false),
            Offered::Statement(_) => (
                wording.introduces()
                    || has(&PROPOSING)
                    || has(&IMAGINING)
                    || wording.ends_with_any(NEAR_A_BLOCK, &OFFERING)
                    || wording.words().any(is_protocol),
                false,
            ),
            Offered::Block(_) => (
                wording.ends_with_any(NEAR_A_BLOCK, &OFFERING)
                    || wording
                        .words()
                        .next()
                        .is_some_and(|it| PROPOSING.has(it) && !IMAGINING.has(it))
                    || quoted_part(finding, span).is_empty()
                    || is_named_as_new_file(ws, finding, span),
                is_linked_elsewhere(ws, finding, &wording, span)
                    .unwrap_or_else(|| wording.words().any(is_protocol)),
            ),
        };
        // The steps of a proof have names of their own, but their lines are the audited code's.
        let is_of_a_step =
            matches!(offered, Offered::Placed(_)) && finding.role_at(span.start) == Some(Role::Poc);
        if is_set_apart || !(is_of_a_step || describes_code(finding, span.start)) {
            Self::SetsApart
        } else if is_unclear {
            Self::Unclear
        } else {
            Self::Asserts
        }
    }
}

/// The code of the block at `fence`, up to a comment such as `// AFTER` or `// v2:` that says that it is
/// another version from there on.
pub(crate) fn quoted_part(finding: &Finding, fence: Span) -> Span {
    let Some(code) = finding.fence_at(fence.start).map(|it| it.code) else { return fence };
    let is_version =
        |word: &str| word.strip_prefix(['v', 'V']).is_some_and(|it| it.parse::<u8>().is_ok());
    let departs = |line: &&str| {
        let comment = line.trim_start().strip_prefix("//").or(line.trim_start().strip_prefix("# "));
        let label = comment.and_then(|it| it.split(':').next()).unwrap_or_default();
        split_words(label).count() <= 4
            && split_words(label)
                .take(2)
                .any(|word| DEPARTING.has(word) || is_version(word) && label.trim() == word)
    };
    let end =
        finding.text.lines_in(code).find(departs).map(|line| finding.text.span_of(line).start);
    finding.text.trim(Span::new(code.start, end.unwrap_or(code.end)))
}

/// Whether the line above the block names a file of code that the audit does not have, as a PoC's does.
fn is_named_as_new_file(ws: &Workspace, finding: &Finding, fence: Span) -> bool {
    let above = finding.text.trim(Span::new(finding.span.start, fence.start));
    let on_line = finding.text.line_around(above.end).select(&finding.citations, |it| it.span);
    on_line.last().is_some_and(|citation| {
        citation.lines.is_none()
            && citation.path.as_ref().is_some_and(|path| is_source(&path.value))
            && matches!(ws.resolve(finding, citation), Resolution::Missing { .. })
    })
}

/// Whether the last link to code that leads into the block, or stands in it, is to another project's.
fn is_linked_elsewhere(
    ws: &Workspace,
    finding: &Finding,
    lead: &Sentence,
    fence: Span,
) -> Option<bool> {
    let near = Span::new(finding.text.span_of(lead.before).start, fence.end);
    let links = &finding.links[finding.links.partition_point(|link| link.span.end < near.start)..];
    let links =
        links.iter().take_while(|link| link.span.start < near.end).map(|link| link.url.span);
    // A link to a manual or an article says nothing of where code is from.
    let leads_elsewhere = |url: Span| match finding.citation_at(url.start) {
        Some(it) => Some(matches!(ws.resolve(finding, it), Resolution::External)),
        None => ["#code", "/address/", ".sol"]
            .iter()
            .any(|it| finding.slice(url).contains(it))
            .then_some(true),
    };
    links.filter(|url| near.covers(*url)).filter_map(leads_elsewhere).last()
}
