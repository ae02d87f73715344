//! Reads what the words around a citation say of it: which file bare lines are in, and which names
//! or code the text puts at the cited place. Only what stands right beside it counts.

use findings_text::{Span, Spanned, WordList, word_list};

use crate::markdown::MarginedLine;
use crate::{Citation, CitedLines, Finding, Label, LineStyle, Origin, Role, Tie};

static CONNECTING: WordList = word_list!("connecting");
static POINTING: WordList = word_list!("pointing");
static OWN_CODE: WordList = word_list!("own-code");
static PLACE_LABELS: WordList = word_list!("place-labels");
static FUNCTION_LABELS: WordList = word_list!("function-labels");

/// The most text, in bytes, between two things that stand beside each other.
const WIDEST_GAP: usize = 28;
/// The most names that one place is given for, and the most lines between two fields of one place.
const MOST_NAMES: usize = 6;
const FIELD_REACH: usize = 4;

/// Gives each citation of `finding` its `tie` and its `beside`.
pub(crate) fn connect(finding: &mut Finding) {
    for index in 0..finding.citations.len() {
        let citation = &finding.citations[index];
        if citation.is_bare() && citation.tie == Tie::None {
            finding.citations[index].tie = tie(finding, index);
        }
    }
    let mut is_size =
        Vec::from_iter((0..finding.citations.len()).map(|at| is_size(finding, at))).into_iter();
    finding.citations.retain(|_| is_size.next() == Some(false));
    for index in 0..finding.citations.len() {
        let citation = &finding.citations[index];
        let is_approximate = citation.lines.is_some_and(|it| it.style == LineStyle::Approximate);
        let is_place = citation.path.is_some() || citation.is_bare();
        if is_place
            && !is_approximate
            && citation.beside.is_empty()
            && !matches!(citation.tie, Tie::After(_))
        {
            finding.citations[index].beside = beside(finding, index);
        }
    }
}

/// "Lines: 420" is a place only as a finding's field beside its file.
fn is_size(finding: &Finding, index: usize) -> bool {
    let [only] = finding.list_at(index) else { return false };
    let label = finding.slice(only.span).split_once([':', '|']).map(|(label, _)| label);
    only.is_bare()
        && label
            .is_some_and(|label| label.trim_end_matches(['*', ' ']).eq_ignore_ascii_case("lines"))
        && only.lines.is_some_and(|lines| lines.value.count() == 1)
        && (only.tie == Tie::None || finding.title.is_none())
}

fn tie(finding: &Finding, index: usize) -> Tie {
    let (before, rest) = finding.citations.split_at(index);
    let (own, end) = (rest[0].span, list_end(finding, index));
    let is_file = |it: &&Citation| it.path.is_some() && it.lines.is_none();
    let next_file = rest.iter().find(|it| it.span.start >= end).filter(is_file);
    let onward = finding.slice(Span::new(end, end + WIDEST_GAP));
    let owner = [" of ", " in "].into_iter().find_map(|word| onward.strip_prefix(word));
    if let Some(file) = next_file
        && owner.is_some()
        && connects(finding.slice(Span::new(end + " of ".len(), outer(finding, file).start)))
    {
        return Tie::To(file.span);
    }
    if let Some(file) = before.last().filter(is_file)
        && connects(finding.slice(Span::new(outer(finding, file).end, own.start)))
    {
        return Tie::To(file.span);
    }
    if let Some(owner) = onward.strip_prefix(" of ") {
        let noun = owner.trim_start_matches("the ").trim_start_matches("this ");
        let word = noun.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        let is_name = noun.starts_with('`') || word.contains(char::is_uppercase) && word != "PoC";
        if !is_name && !OWN_CODE.has(word) {
            return Tie::Elsewhere;
        }
    }
    let unnamed = if follows_other_site(finding, own) { Tie::Elsewhere } else { Tie::None };
    file_above(finding, before, own).map_or(unnamed, Tie::To)
}

/// Whether a link to something that is no file of code ends right before `own`.
fn follows_other_site(finding: &Finding, own: Span) -> bool {
    let earlier = &finding.links[..finding.links.partition_point(|it| it.span.end <= own.start)];
    earlier.last().is_some_and(|link| {
        let gap = finding.slice(Span::new(link.span.end, own.start));
        gap.len() <= WIDEST_GAP
            && connects(gap.trim())
            && finding.citation_at(link.url.span.start).is_none()
    })
}

/// The file of a table's row, of a `File:` field above a `Line:` field, or of a code block.
fn file_above(finding: &Finding, before: &[Citation], own: Span) -> Option<Span> {
    let text = &finding.text;
    let file = before.iter().rev().take(MOST_NAMES).find(|it| it.path.is_some())?;
    let (line, file_line) = (text.line_of(own.start), text.line_of(file.span.start));
    let is_in_row = line == file_line && text.line(line).starts_with('|');
    let is_field = line - file_line <= FIELD_REACH
        && line > file_line
        && text.line_span(line).select(before, |it| it.span).is_empty()
        && [line, file_line].iter().all(|line| has_label(text.line(*line), &PLACE_LABELS))
        && text.line_span(file_line).select(before, |it| it.span).len() == 1;
    let is_in_fence = finding.fence_at(own.start).is_some_and(|it| it.span.covers(file.span));
    (is_in_row || is_field || is_in_fence).then_some(file.span)
}

fn beside(finding: &Finding, index: usize) -> Vec<Span> {
    let citation = &finding.citations[index];
    match citation.origin {
        Origin::Context => return Vec::new(),
        Origin::Fence => {
            let code = code_at_comment(finding, citation);
            return code.map_or_else(|| names_before(finding, citation.span), |code| vec![code]);
        }
        Origin::Prose => {}
    }
    let mut place = Span::new(outer(finding, citation).start, list_end(finding, index));
    let mut names = Vec::from_iter(link_text(finding, citation));
    if let Tie::To(span) = citation.tie
        && let Some(file) = finding.citation_at(span.start)
        && let file_span = outer(finding, file)
        && place.start.abs_diff(file_span.end).min(place.end.abs_diff(file_span.start))
            <= WIDEST_GAP
    {
        names.extend(file.symbol.as_ref().map(|symbol| symbol.span));
        place = place.join(file_span);
    }
    if names.is_empty() && !has_own_subject(finding, citation) {
        names = names_before(finding, place);
        names.extend(name_after(finding, place));
    }
    if names.is_empty() { in_function_field(finding, place) } else { names }
}

/// Whether the link's text says what is there, as "liquidity is removed" does and "see here" does not.
fn has_own_subject(finding: &Finding, citation: &Citation) -> bool {
    finding.label_of(citation).is_some_and(|written| {
        let is_prose = |word: &&str| word.bytes().all(|it| it.is_ascii_lowercase());
        let words = written.split_whitespace().filter(is_prose);
        words.filter(|word| !POINTING.has(word) && !CONNECTING.has(word)).count() > 1
    })
}

/// The name or the code in the text of the citation's link, unless it only repeats the file.
fn link_text(finding: &Finding, citation: &Citation) -> Option<Span> {
    let written = finding.label_of(citation)?;
    let is_marked = written.contains('`');
    let words = written.trim_matches(['`', '*', ' ']);
    // `Vault.sol::withdraw` and `Vault.sol#withdraw()` name a function after the file.
    let file = findings_text::paths::file_name(&citation.path.as_ref()?.value);
    let words = words
        .split_once(file)
        .map_or(words, |(_, rest)| rest.trim_start_matches([':', '#', '.', ' ']));
    let is_one_piece =
        !words.contains('`') && (is_marked || !words.contains(' ') || words.contains(['(', '=']));
    let is_line =
        super::place::lines(&finding.text, words.trim_start_matches("Line: "), false).is_some();
    let says_nothing = words.is_empty()
        || (!is_marked && POINTING.has(words))
        || file.split('.').next() == Some(words)
        || words.contains("://");
    (is_one_piece && !is_line && !says_nothing).then(|| finding.text.span_of(words))
}

/// `a` and `b` in "`a` and `b` (lines 4-9)"; also a call or a qualified name without backticks.
fn names_before(finding: &Finding, place: Span) -> Vec<Span> {
    let Some(last) = name_ending_before(finding, place.start) else { return Vec::new() };
    let gap = finding.slice(Span::new(last.end, place.start));
    let after = finding.slice(Span::new(place.end, place.end + 4)).trim_start_matches(['`', ' ']);
    // In "after `f()`, line 42 reverts" the line starts a clause of its own.
    let starts_clause = gap.contains(',') && after.starts_with(char::is_alphabetic);
    if !connects(gap) || starts_clause {
        return Vec::new();
    }
    let earlier = |later: &Span| {
        name_ending_before(finding, later.start).filter(|it| {
            let gap = finding.slice(Span::new(it.end, later.start));
            matches!(gap.trim_matches(['`', ' ', ',']), "" | "/" | "and" | "or" | "&" | "→" | "->")
        })
    };
    std::iter::successors(Some(last), earlier).take(MOST_NAMES).collect()
}

/// The last name or code that ends before `offset` and is no file or line.
fn name_ending_before(finding: &Finding, offset: usize) -> Option<Span> {
    let spans = &finding.code_spans[..finding.code_spans.partition_point(|it| it.end <= offset)];
    let near = finding.slice(Span::new(offset.saturating_sub(WIDEST_GAP + 64), offset));
    let call = near.rfind("()").map(|at| {
        let head =
            near[..at].trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "_.:".contains(c));
        finding.text.span_of(&near[head.len()..at + 2])
    });
    let unmarked = call.filter(|call| spans.last().is_none_or(|code| code.end < call.start));
    unmarked.or(spans.last().copied()).filter(|name| is_name(finding, *name))
}

/// `f` in "lines 4-9 (`f`)" and "line 4: `f`". After a mere space only code counts, because a name
/// there starts the sentence's clause: "at line 4 `_check()` is skipped".
fn name_after(finding: &Finding, place: Span) -> Option<Span> {
    let next = finding.code_spans.partition_point(|it| it.start < place.end);
    let code = *finding.code_spans.get(next).filter(|it| is_name(finding, **it))?;
    let gap = finding.slice(Span::new(place.end, code.start));
    let marks = gap.trim_matches(['`', ' ', '*']);
    let is_code = finding.slice(code).contains(' ');
    let is_beside = matches!(marks, ":" | "(" | "—" | "–" | "-")
        || (is_code && matches!(marks, "" | "shows" | "reads" | "has"));
    (is_beside && gap.len() <= WIDEST_GAP).then_some(code)
}

/// The names of a `Function:` field that stands among the same fields as `place`.
fn in_function_field(finding: &Finding, place: Span) -> Vec<Span> {
    let (text, line) = (&finding.text, finding.text.line_of(place.start));
    let files = text.line_span(line).select(&finding.citations, |it| it.span);
    if !has_label(text.line(line), &PLACE_LABELS)
        || files.iter().filter(|it| it.path.is_some()).count() > 1
    {
        return Vec::new();
    }
    let near = (1..=2).flat_map(|distance| [line + distance, line.saturating_sub(distance)]);
    let mut fields = near.filter(|line| has_label(text.line(*line), &FUNCTION_LABELS));
    let names =
        fields.next().map(|line| text.line_span(line).select(&finding.code_spans, |it| *it));
    names
        .unwrap_or_default()
        .iter()
        .copied()
        .filter(|it| is_name(finding, *it))
        .take(MOST_NAMES)
        .collect()
}

/// In a code block, the code on the citation's line: `total = 0; // L42`, `Vault.sol:42 — total = 0;`.
fn code_at_comment(finding: &Finding, citation: &Citation) -> Option<Span> {
    let text = &finding.text;
    let line = text.line_around(citation.span.start);
    let (before, after) =
        (Span::new(line.start, citation.span.start), Span::new(citation.span.end, line.end));
    let code = match text.slice(before).rsplit_once("//") {
        // A comment with more words may speak of other code: `// unlike line 42`.
        Some((_, words)) if words.contains(char::is_alphanumeric) => return None,
        Some((code, _)) => code,
        None => text.slice(after).trim_start().strip_prefix(['—', '–', '-', ':'])?,
    };
    Some(text.span_of(MarginedLine::of(code).code_alone())).filter(|code| !code.is_empty())
}

/// Whether `gap` holds only punctuation and words such as "at", on one line and in one sentence.
fn connects(gap: &str) -> bool {
    let is_mark = |c: char| " \t`*_(,:[|—–-~#".contains(c);
    let gap = gap.strip_prefix("()").unwrap_or(gap);
    gap.len() <= WIDEST_GAP
        && gap.split(is_mark).all(|word| word.is_empty() || CONNECTING.has(word))
}

/// Whether `code` is something else than a file or lines.
fn is_name(finding: &Finding, code: Span) -> bool {
    let inside = code.select(&finding.citations, |it| it.span);
    !code.is_empty()
        && inside.iter().all(|it| it.path.is_none() && !it.is_bare())
        && finding.link_at(code.start).is_none()
}

/// The citation with the link that it is the address of.
fn outer(finding: &Finding, citation: &Citation) -> Span {
    finding.link_at(citation.span.start).map_or(citation.span, |link| link.span)
}

/// Where the list of lines that the citation at `index` starts ends.
fn list_end(finding: &Finding, index: usize) -> usize {
    let last = finding.list_at(index).last();
    last.map_or(0, |last| outer(finding, last).end)
}

impl Finding {
    /// The text of the link that `citation` is the address of.
    pub fn label_of(&self, citation: &Citation) -> Option<&str> {
        let link = self.link_at(citation.span.start).filter(|it| it.span != it.url.span)?;
        Some(self.slice(link.span).strip_prefix('[')?.rsplit_once("](")?.0)
    }

    /// The file and the lines that the label of `citation`'s link names.
    pub fn labelled_place(&self, citation: &Citation) -> (Option<Spanned>, Option<CitedLines>) {
        let label = self.label_of(citation).filter(|it| !it.contains("://")).unwrap_or_default();
        if label.is_empty() {
            return (None, None);
        }
        let span = self.text.span_of(label);
        let named =
            super::in_prose(&self.text, span, &crate::markdown::Inlines::of(&self.text, span));
        let alone = || {
            super::place::lines(&self.text, label.trim_matches(['`', '#']), false)
                .filter(|it| it.style == LineStyle::Anchor)
        };
        (
            named.iter().find_map(|it| it.path.clone()),
            named.iter().find_map(|it| it.lines).or_else(alone),
        )
    }

    /// Whether `offset` is in the section or the field that says where the finding is.
    pub fn is_location(&self, offset: usize) -> bool {
        self.role_at(offset) == Some(Role::Location)
            || has_label(self.text.line(self.text.line_of(offset)), &PLACE_LABELS)
    }
}

fn has_label(line: &str, names: &WordList) -> bool {
    let start = &line[..line.floor_char_boundary(60)];
    start.contains([':', '|']) && names.has(Label::parse(start).name)
}
