//! Every line that could be a finding's title, nested by rank: headings, lines that start in bold, list
//! items, a table's rows, `<summary>` and short plain lines. Nothing here says which are titles.

use std::cell::OnceCell;

use findings_text::{Span, WordList, word_list};
use rustc_hash::FxHashMap;

use super::group::SeverityGroup;
use super::source::ReportText;
use super::table;
use super::unheaded::summary_of;
use crate::finding::severity;
use crate::finding::title::{Title, chapter_number, is_symbol};
use crate::markdown::{heading_text, table_cells, undress};
use crate::{Block, BlockKind, Claim, Role};

static FACT_LABELS: WordList = word_list!("fact-labels");
static PLACE_LABELS: WordList = word_list!("place-labels");
/// A longer plain line, in bytes, is a paragraph unless it starts with an id or a number.
const LONGEST_PLAIN: usize = 140;
/// A label is no longer than this, in bytes.
const LONGEST_LABEL: usize = 40;
/// So much of a line is read.
const LONGEST_LINE: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Form {
    Heading(u8),
    Summary,
    Bold,
    Line,
    Item,
    /// An indented item, or a quoted line.
    Inner,
    Row,
}

/// What sets a line apart from its siblings, besides its words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Mark {
    /// `H-01`
    SeverityId,
    /// `VLT-3`, `Issue 3`
    Id,
    Number,
    /// `3.1`
    Dotted,
    /// `[High]`
    Tag,
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct LineShape {
    pub form: Form,
    pub mark: Mark,
    pub starts_bold: bool,
    /// It labels a part of a finding, as `Impact` does.
    pub is_field: bool,
    /// It is a severity's heading.
    pub is_group: bool,
}

pub(super) struct Candidate<'a> {
    /// From the start of its line to the end of what would be the title.
    pub span: Span,
    /// Its line, without the marks of a heading or a list.
    pub line: &'a str,
    pub title: Title,
    pub shape: LineShape,
    pub role: Option<Role>,
    pub group: Option<SeverityGroup>,
    /// The severity in another cell of its row.
    pub rating: Option<Claim>,
    pub parent: Option<usize>,
    /// A field's label stands between it and its parent.
    pub is_in_field: bool,
    /// Where the text that belongs under it ends.
    pub end: usize,
    /// The words by which a comment names it.
    pub key: OnceCell<String>,
}

impl<'a> Candidate<'a> {
    /// Those of the whole document, in order.
    pub fn all(source: &ReportText<'a>) -> Vec<Self> {
        let blocks = source.markup.blocks.iter();
        let mut all = Vec::from_iter(blocks.flat_map(|block| Self::in_block(source, block)));
        let mut uses = FxHashMap::<&str, usize>::default();
        all.iter().for_each(|it| *uses.entry(it.label()).or_default() += 1);
        let is_repeated = Vec::from_iter(all.iter().map(|it| uses[it.label()] > 1));
        for (it, is_repeated) in all.iter_mut().zip(&is_repeated) {
            let is_label = !matches!(it.shape.mark, Mark::Id | Mark::SeverityId | Mark::Tag)
                && it.label().len() <= LONGEST_LABEL
                && it.shape.form != Form::Row;
            it.shape.is_field |= *is_repeated && is_label && !it.shape.is_group;
        }
        nest(&mut all, &is_repeated, source.text.len());
        all
    }

    /// Its title's words.
    pub fn name(&self) -> &str {
        self.title.words.as_ref().map_or("", |it| &it.value)
    }

    /// The text under it.
    pub fn body(&self) -> Span {
        Span::new(self.span.end, self.end.max(self.span.end))
    }

    pub fn is_heading(&self) -> bool {
        matches!(self.shape.form, Form::Heading(_))
    }

    /// What it would repeat in each finding if it were a field: all of a heading, or the words before a colon.
    pub fn label(&self) -> &'a str {
        let (before, after) = self.line.split_once([':', '：']).unwrap_or((self.line, ""));
        let has_title = self.is_heading() && after.split_whitespace().count() > 1;
        undress(if has_title { self.line } else { before })
    }

    fn in_block(source: &ReportText<'a>, block: &Block) -> Vec<Self> {
        let text = source.text;
        let written = text.slice(block.span);
        let whole = |form, line| Vec::from_iter(Self::read(source, form, line, line));
        match block.kind {
            BlockKind::Heading { level } => whole(Form::Heading(level), heading_text(written)),
            BlockKind::Table => Self::rows(source, block.span),
            BlockKind::Code | BlockKind::Comment => Vec::new(),
            _ => {
                let lines = text.lines_in(block.span).enumerate();
                lines.filter_map(|(row, line)| Self::on_line(source, block, row, line)).collect()
            }
        }
    }

    fn on_line(source: &ReportText<'a>, block: &Block, row: usize, line: &'a str) -> Option<Self> {
        if let Some(words) = summary_of(line) {
            return Self::read(source, Form::Summary, words, words);
        }
        let text = source.text;
        let line = line[..line.floor_char_boundary(LONGEST_LINE)].trim();
        let margin =
            &text[text.line_around(text.span_of(line).start).start..text.span_of(line).start];
        let bold = bold_lead(line);
        let is_item = row == 0 && matches!(block.kind, BlockKind::Item { .. });
        let form = match bold {
            _ if block.kind == BlockKind::Html || line.starts_with(['<', '|']) => return None,
            _ if margin.starts_with("  ") || margin.starts_with(['\t', '>']) => Form::Inner,
            _ if is_item => Form::Item,
            Some(_) => Form::Bold,
            None => Form::Line,
        };
        let mut candidate = Self::read(source, form, line, bold.unwrap_or(line))?;
        let numbered = &text[candidate.span.start..text.span_of(line).end];
        if let Some((number, _)) = chapter_number(numbered.trim_start()).filter(|_| is_item) {
            candidate.title.number.get_or_insert(text.spanned(number));
            candidate.shape.mark = Mark::of(&candidate.title);
        }
        candidate.shape.starts_bold = bold.is_some();
        let is_alone = row == 0 && line.len() <= LONGEST_PLAIN && form == Form::Line;
        let has_key = candidate.title.key().is_some();
        (is_item || bold.is_some() || has_key || is_alone || candidate.shape.is_field)
            .then_some(candidate)
    }

    fn rows(source: &ReportText<'a>, span: Span) -> Vec<Self> {
        let text = source.text;
        let rows = Vec::from_iter(text.lines_in(span).map(|it| Vec::from_iter(table_cells(it))));
        let [header, _, body @ ..] = &rows[..] else { return Vec::new() };
        let letters = |column: &usize| -> usize {
            body.iter().filter_map(|row| row.get(*column)).map(|cell| cell.len()).sum()
        };
        let columns = table::Columns::of(header);
        let Some(titles) = columns.titles.or_else(|| (0..header.len()).max_by_key(letters)) else {
            return Vec::new();
        };
        let row = |cells: &Vec<&'a str>| {
            let written = cells.get(titles)?;
            let line = text.slice(text.line_around(text.span_of(written).start));
            let mut row = Self::read(source, Form::Row, line, written)?;
            if let Some(key) = cells[..titles].first().and_then(|it| table::key_in(text, it)) {
                row.title.id = key.id.or(row.title.id);
                row.title.number = key.number;
            }
            row.rating = columns.severity(source, cells);
            row.shape.mark = Mark::of(&row.title);
            row.shape.is_field = is_field_label(source, undress(cells[0]));
            Some(row)
        };
        body.iter().filter_map(row).collect()
    }

    /// `words` are the part of `line` that would be the title.
    fn read(source: &ReportText<'a>, form: Form, line: &'a str, words: &'a str) -> Option<Self> {
        let ReportText { text, templates, .. } = *source;
        if !words.contains(char::is_alphanumeric) {
            return None;
        }
        let mut title = Title::read(text, words, true, templates);
        if let Some(written) = &mut title.words {
            *written = text.spanned(undress(text.slice(written.span)));
        }
        let name = title.words.as_ref().map_or(words, |it| text.slice(it.span));
        let label = undress(name.split([':', '：']).next()?.trim_start_matches(is_symbol));
        let is_plain = title.id.is_none() && label.len() <= LONGEST_LABEL;
        let is_field = is_plain && is_field_label(source, label);
        let may_be_group = title.id.is_none() && !is_field && form != Form::Row;
        let group = may_be_group.then(|| SeverityGroup::read(text, line, templates)).flatten();
        let (mark, is_group) = (Mark::of(&title), group.is_some());
        let at = text.span_of(words);
        Some(Self {
            span: Span::new(text.line_around(at.start).start, at.end),
            line,
            shape: LineShape { form, mark, starts_bold: false, is_field, is_group },
            role: is_plain.then(|| templates.role_named(label)).flatten(),
            title,
            group,
            rating: None,
            parent: None,
            is_in_field: false,
            end: at.end,
            key: OnceCell::new(),
        })
    }

    /// A line holds those of a higher rank that follow it.
    fn rank(&self) -> u8 {
        let LineShape { form, mark, is_group, .. } = self.shape;
        match (form, mark) {
            (Form::Heading(level), _) => level,
            (Form::Bold | Form::Line, _) if is_group => 7,
            (Form::Summary, _) | (Form::Bold | Form::Line, Mark::SeverityId | Mark::Id) => 8,
            (Form::Bold, _) | (Form::Line, Mark::Number | Mark::Dotted | Mark::Tag) => 9,
            (Form::Item, _) if is_group => 9,
            (Form::Item, Mark::None) => 11,
            (Form::Item, _) => 10,
            (Form::Inner, _) => 12,
            (Form::Line | Form::Row, _) => 13,
        }
    }
}

impl Mark {
    fn of(title: &Title) -> Self {
        match (&title.id, &title.number) {
            _ if title.id_severity().is_some() => Self::SeverityId,
            (Some(_), _) => Self::Id,
            (_, Some(number)) if number.value.contains('.') => Self::Dotted,
            (_, Some(_)) => Self::Number,
            _ if title.tag.is_some() => Self::Tag,
            _ => Self::None,
        }
    }
}

/// The lines that `all[index]` stands under, the nearest first.
pub(super) fn above<'c>(all: &'c [Candidate], index: usize) -> impl Iterator<Item = usize> + 'c {
    std::iter::successors(all[index].parent, |at| all[*at].parent)
}

/// The place in `all` of the line that starts at `offset`.
pub(super) fn starting_at(all: &[Candidate], offset: usize) -> Option<usize> {
    all.binary_search_by_key(&offset, |it| it.span.start).ok()
}

/// Gives each its parent and its end. A field that each finding repeats stands under its title whatever its
/// level, and holds nothing.
fn nest(all: &mut [Candidate], is_repeated: &[bool], length: usize) {
    let mut open = Vec::<usize>::new();
    let mut last_field = None;
    for index in 0..all.len() {
        let is_part = all[index].shape.is_field && (is_repeated[index] || !all[index].is_heading());
        let (rank, start) = (if is_part { 13 } else { all[index].rank() }, all[index].span.start);
        while let Some(closed) = open.pop_if(|it| all[*it].rank() >= rank) {
            all[closed].end = start;
        }
        all[index].parent = open.last().copied();
        all[index].is_in_field = last_field > all[index].parent;
        if is_part {
            last_field = Some(index);
        } else {
            open.push(index);
        }
    }
    open.into_iter().for_each(|index| all[index].end = length);
}

fn is_field_label(source: &ReportText, label: &str) -> bool {
    source.templates.role_named(label).is_some()
        || severity::is_label(label)
        || FACT_LABELS.has(label)
        || PLACE_LABELS.has(label)
}

/// The title that a line gives in bold. In `**[H-1]** Title` that is all of it.
fn bold_lead(line: &str) -> Option<&str> {
    let (before, rest) = line.split_once("**").filter(|it| !it.0.contains(char::is_alphabetic))?;
    let (inside, _) = rest.split_once("**")?;
    let is_only_a_mark =
        inside.len() < 16 && inside.contains(|c: char| c.is_ascii_digit() || c == '[');
    Some(if is_only_a_mark { line } else { &line[..before.len() + inside.len() + 4] })
}
