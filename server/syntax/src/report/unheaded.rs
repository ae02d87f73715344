//! Finds findings whose titles are no headings: bold lines, lines with an id, list items and `<summary>`.
//!
//! Such lines are everywhere, so they count only as a run in a region of text that should hold findings.

use findings_text::{Span, WordList, word_list};
use rustc_hash::{FxHashMap, FxHashSet};

use super::entry::{FindingHead, is_inside};
use super::group::SeverityGroup;
use super::phrase::{
    is_about_findings, names_advice, names_chapter, names_known_issues, names_rejected_findings,
    says_none,
};
use super::source::ReportText;
use crate::finding::heading::{Heading, LABEL};
use crate::finding::severity;
use crate::finding::title::{Title, chapter_number};
use crate::markdown::undress;
use crate::{Block, BlockKind, is_contract_file};

static FACT_LABELS: WordList = word_list!("fact-labels");
/// A longer line, in bytes, is a paragraph.
const LONGEST_TITLE: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum LineForm {
    Summary,
    Bold,
    /// A plain line that starts with an id or a number.
    Line,
    BoldItem,
    Item,
}

/// The text under one heading, or under a bold line that names a severity.
pub(super) struct Region {
    pub body: Span,
    pub group: Option<SeverityGroup>,
    /// It stands under "Findings" or the like.
    pub is_announced: bool,
    /// Its heading is a sibling of one with findings, or no heading has any.
    pub is_among_findings: bool,
    /// Nothing but a title stands before it.
    opens: bool,
}

/// A line that could be a title.
struct Lead {
    /// Where its line starts, and where the text after it does.
    span: Span,
    title: Title,
    form: LineForm,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Series {
    Id,
    Number,
    None,
}

/// The regions outside `entries`, but for summaries, legends and the like.
pub(super) fn regions(source: &ReportText, entries: &[FindingHead]) -> Vec<Region> {
    let (text, headlines) = (source.text, &source.headlines);
    // A finding's own sections may be real headings under a bold title.
    let divides = |index: &usize| {
        let headline = &headlines[*index];
        let is_section = || {
            headline.role.is_some()
                && headline.parent.is_some_and(|it| it > 0)
                && !source.announces(*index)
        };
        headline.level < LABEL && !is_inside(entries, headline.span.start) && !is_section()
    };
    let heads: Vec<Option<usize>> =
        [None].into_iter().chain((0..headlines.len()).filter(divides).map(Some)).collect();
    let ends =
        heads.iter().skip(1).flatten().map(|it| headlines[*it].span.start).chain([text.len()]);
    let homes: FxHashSet<_> = entries
        .iter()
        .flat_map(|it| it.chapters.last())
        .map(|it| (headlines[*it].level, headlines[*it].parent))
        .collect();
    let mut all = Vec::new();
    for (&index, end) in heads.iter().zip(ends) {
        let head = index.map_or(Span::at(0), |it| headlines[it].span);
        let path = || index.into_iter().chain(index.into_iter().flat_map(|it| source.above(it)));
        let is_apart = |it: usize| {
            let words = headlines[it].words;
            (it > 0 || headlines[it].level > 1)
                && headlines[it].group.is_none()
                && (is_about_findings(words)
                    || names_rejected_findings(words)
                    || names_advice(words)
                    || names_known_issues(words))
        };
        if path().any(is_apart) {
            continue;
        }
        let next_entry = entries[entries.partition_point(|it| it.span.start < head.end)..].first();
        let end = next_entry.map_or(end, |it| it.span.start.min(end));
        let mut open = Region {
            body: Span::new(head.end, end.max(head.end)),
            group: path().find_map(|it| source.group_of(it)),
            is_announced: path().any(|it| source.announces(it)),
            is_among_findings: homes.is_empty()
                || index
                    .is_some_and(|it| homes.contains(&(headlines[it].level, headlines[it].parent))),
            opens: index.is_none_or(|it| it == 0 && source.is_titled_as_report()),
        };
        for block in source.markup.blocks_in(open.body) {
            let line = text.lines_in(block.span).next().unwrap_or_default();
            let is_alone = block.kind == BlockKind::Paragraph
                && (line.starts_with("**") || line.len() == block.span.len());
            let group =
                is_alone.then(|| SeverityGroup::read(text, line, source.templates)).flatten();
            let is_label =
                || severity::is_label(undress(line.split([':', '：']).next().unwrap_or(line)));
            if let Some(group) =
                group.filter(|it| !it.is_weak && !is_label() && !line.contains("isk:"))
            {
                let head = text.span_of(line);
                let next =
                    Region { body: Span::new(head.end, open.body.end), group: Some(group), ..open };
                open.body.end = head.start;
                all.push(std::mem::replace(&mut open, next));
            }
        }
        all.push(open);
    }
    all
}

impl Region {
    /// Its findings. With `stated`, every line of that form is a title.
    pub fn findings(&self, source: &ReportText, stated: Option<&[LineForm]>) -> Vec<FindingHead> {
        let blocks = source.markup.blocks_in(self.body);
        let mut runs: FxHashMap<(LineForm, Series), Vec<Lead>> = FxHashMap::default();
        for lead in blocks.iter().filter_map(|block| Lead::read(source, block)) {
            let series = if stated.is_some() { Series::None } else { lead.series() };
            runs.entry((lead.form, series)).or_default().push(lead);
        }
        let runs =
            runs.into_iter().map(|((form, series), run)| (form, series, siblings(run, series)));
        let likely = runs.filter(|(form, series, run)| match stated {
            Some(forms) => forms.contains(form) && !run.is_empty(),
            None => self.is_likely(source, *form, *series, run),
        });
        // The run that starts first wins, since a later one is a list inside a finding.
        let best = likely.min_by_key(|(_, series, run)| (*series != Series::Id, run[0].span.start));
        best.map(|(.., run)| self.entries(run)).unwrap_or_default()
    }

    fn is_likely(&self, source: &ReportText, form: LineForm, series: Series, run: &[Lead]) -> bool {
        let spans = || self.spans(run);
        let is_most = |count: usize| count > 0 && 2 * count >= run.len();
        let is_labelled = |span: &Span| {
            Heading::tell_or_answer(Heading::within(source.headings, *span))
                || source.severity_in(*span).is_some()
        };
        let is_rated =
            |lead: &&Lead| lead.title.tag.is_some() || lead.title.id_severity().is_some();
        let Some(first) = run.first() else { return false };
        let is_marked = form != LineForm::Item || series != Series::None;
        let is_wanted = source.is_expected || source.is_titled_as_report();
        let starts_it =
            || source.markup.blocks_in(Span::new(self.body.start, first.span.start)).len() <= 1;
        let has_code = || is_most(spans().filter(|it| source.shows_code(*it)).count());
        match &self.group {
            Some(group) if group.is_explicit => {
                is_wanted && (is_marked || starts_it()) || series == Series::Id
            }
            Some(_) if is_marked && is_wanted => starts_it(),
            _ if run.len() < 2 || !is_wanted => false,
            _ if is_most(run.iter().filter(is_rated).count()) => self.is_announced || self.opens,
            _ if is_most(spans().filter(is_labelled).count()) && is_marked => {
                self.is_announced || spans().filter(is_labelled).count() > 1 && self.opens
            }
            _ if self.is_announced => is_marked && starts_it(),
            _ => {
                self.opens
                    && is_marked
                    && starts_it()
                    && has_code()
                    && (series != Series::None || form != LineForm::BoldItem)
            }
        }
    }

    fn spans(&self, run: &[Lead]) -> impl Iterator<Item = Span> {
        let ends = run.iter().skip(1).map(|next| next.span.start).chain([self.body.end]);
        run.iter().zip(ends).map(|(lead, end)| Span::new(lead.span.start, end))
    }

    fn entries(&self, run: Vec<Lead>) -> Vec<FindingHead> {
        let entry = |(span, lead): (Span, &Lead)| {
            let is_weak = lead.form == LineForm::Item && lead.title.id.is_none();
            FindingHead {
                is_weak,
                ..FindingHead::unheaded(
                    span,
                    lead.span.end.min(span.end),
                    lead.title.clone(),
                    self.group.clone(),
                )
            }
        };
        self.spans(&run).zip(&run).map(entry).collect()
    }
}

/// Without the labels that each finding repeats, and without the numbers of lists inside a finding.
fn siblings(mut run: Vec<Lead>, series: Series) -> Vec<Lead> {
    let name = |lead: &Lead| lead.title.words.as_ref().map(|it| it.value.clone());
    let mut uses: FxHashMap<Option<String>, usize> = FxHashMap::default();
    run.iter().for_each(|lead| *uses.entry(name(lead)).or_default() += 1);
    let number =
        |lead: &Lead| lead.title.number.as_ref()?.value.rsplit('.').next()?.parse::<u32>().ok();
    // Markdown numbers a list whose items all say `1.`.
    let counts = series == Series::Number && run.iter().any(|lead| number(lead) > Some(1));
    let mut last = None;
    run.retain(|lead| {
        let is_next = !counts || last.is_none() || number(lead) > last;
        last = last.max(number(lead));
        is_next && (series != Series::None || uses[&name(lead)] == 1)
    });
    run
}

impl Lead {
    fn read(source: &ReportText, block: &Block) -> Option<Self> {
        let text = source.text;
        let start = text.line_start(text.line_of(block.span.start));
        let margin = text.slice(Span::new(start, block.span.start));
        let line = text.lines_in(block.span).next()?.trim_end();
        let bold = || {
            let (before, rest) = line
                .split_once("**")
                .filter(|(before, _)| !before.contains(char::is_alphabetic))?;
            let (inside, after) = rest.split_once("**")?;
            // In `**[H-1]** Title` only the id is bold.
            let is_whole = after.trim().is_empty()
                || Title::read(text, inside, true, source.templates).words.is_some_and(|it| {
                    it.value == inside.trim()
                        && inside.len() < 12
                        && inside.contains(|c: char| c.is_ascii_digit())
                });
            let ends_title = inside.ends_with([':', '.'])
                || after.trim_start().starts_with([':', '-', '–', '—', '(', '[']);
            match is_whole {
                true => Some(line),
                false => ends_title.then(|| &line[..before.len() + inside.len() + 4]),
            }
        };
        let (form, words) = match block.kind {
            BlockKind::Html => (LineForm::Summary, summary_of(text.slice(block.span))?),
            BlockKind::Paragraph => {
                bold().map_or((LineForm::Line, line), |it| (LineForm::Bold, it))
            }
            BlockKind::Item { .. }
                if !margin.starts_with("  ") && !margin.starts_with(['\t', '>']) =>
            {
                bold().map_or((LineForm::Item, line), |it| (LineForm::BoldItem, it))
            }
            _ => return None,
        };
        let mut title = Title::read(text, words, true, source.templates);
        if let Some(written) = &mut title.words {
            *written = text.spanned(undress(text.slice(written.span)));
        }
        let listed = chapter_number(text.slice(Span::new(start, block.span.end)).trim_start());
        title.number =
            title.number.or_else(|| Some(text.spanned(listed.filter(|_| !margin.is_empty())?.0)));
        let name = text.slice(title.words.as_ref()?.span);
        let is_numbered = title.key().is_some();
        let label = name.split([':', '：']).next()?;
        let is_label = source.templates.role_named(label).is_some()
            || severity::is_label(label)
            || FACT_LABELS.has(label)
            || (title.id.is_none()
                && source.templates.role_of(name).is_some()
                && name.split(' ').count() < 4);
        let is_link_or_file = name.starts_with("http")
            || words.contains("](#")
            || (!name.contains(' ') && is_contract_file(label));
        let is_title = (is_numbered || form != LineForm::Line)
            && (words.len() <= LONGEST_TITLE || form == LineForm::Item)
            && !(is_label && title.id.is_none())
            && !is_link_or_file
            && !says_none(name)
            && !(title.id.is_none() && names_chapter(name))
            && SeverityGroup::read(text, name, source.templates).is_none();
        let end = match form {
            LineForm::Summary => text.next_line_start(text.span_of(words).end).min(block.span.end),
            _ => text.span_of(words).end,
        };
        is_title.then_some(Self { span: Span::new(start, end), title, form })
    }

    fn series(&self) -> Series {
        match (&self.title.id, &self.title.number) {
            (Some(_), _) => Series::Id,
            (_, Some(_)) => Series::Number,
            _ => Series::None,
        }
    }
}

/// The text of the `<summary>` in `html`, without the tags around it.
pub(super) fn summary_of(html: &str) -> Option<&str> {
    let mut words =
        html.split_once("<summary")?.1.split_once('>')?.1.split_once("</summary>")?.0.trim();
    while let Some((_, rest)) = words.strip_prefix('<').and_then(|it| it.split_once('>')) {
        words = rest.trim();
    }
    while let Some((rest, _)) = words.strip_suffix('>').and_then(|it| it.rsplit_once('<')) {
        words = rest.trim();
    }
    (!words.contains('\n')).then_some(words)
}
