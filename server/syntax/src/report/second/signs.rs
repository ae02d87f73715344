//! What the second reader sees of each candidate: signs of the line, of the text under it, and of its place.

use findings_text::Span;
use rustc_hash::FxHashMap;

use crate::finding::title::is_symbol;
use crate::report::candidates::{Candidate, Form, LineShape, Mark, above};
use crate::report::phrase::{
    is_about_findings, names_advice, names_chapter, names_findings, names_rejected_findings,
    names_report, says_none,
};
use crate::report::source::ReportText;
use crate::{Role, id_key, is_contract_file, split_id};

/// Each sign has a name, which its weights go by, and a value from 0 to 1.
type Sign = (&'static str, fn(&Seen) -> f32);

pub(super) const SIGNS: &[Sign] = &[
    ("any", |_| 1.0),
    ("heading 1", |it| it.has_form(Form::Heading(1))),
    ("heading 2", |it| it.has_form(Form::Heading(2))),
    ("heading 3", |it| it.has_form(Form::Heading(3))),
    ("lower heading", |it| one(matches!(it.shape.form, Form::Heading(4..)))),
    ("summary", |it| it.has_form(Form::Summary)),
    ("bold line", |it| it.has_form(Form::Bold)),
    ("plain line", |it| it.has_form(Form::Line)),
    ("item", |it| it.has_form(Form::Item)),
    ("inner item", |it| it.has_form(Form::Inner)),
    ("starts bold", |it| one(it.shape.starts_bold)),
    ("severity id", |it| one(it.shape.mark == Mark::SeverityId)),
    ("other id", |it| one(it.shape.mark == Mark::Id)),
    ("number", |it| one(it.shape.mark == Mark::Number)),
    ("dotted number", |it| one(it.shape.mark == Mark::Dotted)),
    ("severity tag", |it| one(it.title.tag.is_some() || it.rating.is_some())),
    ("severity word", |it| one(it.page.source.has_severity_word(it.line))),
    ("digit early", |it| one(it.line.chars().take(14).any(|c| c.is_ascii_digit()))),
    ("pictogram", |it| one(it.line.contains(|c| is_symbol(c) && !TICKS.contains(&c)))),
    ("tick", |it| {
        one(it.line.contains(TICKS) || it.line.starts_with("[x]") || it.line.starts_with("[ ]"))
    }),
    ("field", |it| one(it.shape.is_field)),
    ("field of a role", |it| one(it.role.is_some())),
    ("severity's heading", |it| one(it.shape.is_group)),
    ("says it holds findings", |it| one(it.group.as_ref().is_some_and(|it| it.is_explicit))),
    ("names findings", |it| one(names_findings(it.name()))),
    ("about findings", |it| one(is_about_findings(it.name()))),
    ("names a chapter", |it| one(names_chapter(it.name()))),
    ("names a report", |it| one(names_report(it.name()))),
    ("names rejected", |it| one(names_rejected_findings(it.name()))),
    ("names advice", |it| one(it.word_count() < 5 && names_advice(it.name()))),
    ("says none", |it| one(says_none(it.name()))),
    ("one word", |it| one(it.word_count() < 2)),
    ("few words", |it| one(it.word_count() < 4)),
    ("many words", |it| one(it.word_count() > 24)),
    ("ends a sentence", |it| one(it.name().ends_with(['.', '。']))),
    ("ends with a colon", |it| one(it.line.trim_end_matches('*').ends_with([':', '：']))),
    ("text follows", |it| one(it.page.source.text.span_of(it.line).end > it.span.end + 12)),
    ("names code", |it| one(it.name().contains(['`', '_']) || it.name().contains("()"))),
    ("is a file", |it| {
        one(it.word_count() < 3 && it.name().split(['`', ' ']).any(is_contract_file))
    }),
    ("links within", |it| one(it.line.contains("](#"))),
    ("is an address", |it| one(it.name().starts_with("http") || it.name().starts_with("!["))),
    ("empty body", |it| one(it.page.source.text.trim(it.body()).len() < 8)),
    ("body's size", |it| grows(it.body().len() / 40, 200)),
    ("body says none", |it| {
        one(it.body().len() < 200 && says_none(it.page.source.text.slice(it.body())))
    }),
    ("body has code", |it| one(it.count(&it.page.code) > 0)),
    ("one account", |it| one(it.count(&it.page.accounts) == 1)),
    ("several accounts", |it| one(it.count(&it.page.accounts) > 1)),
    ("one remedy", |it| one(it.count(&it.page.remedies) == 1)),
    ("several remedies", |it| one(it.count(&it.page.remedies) > 1)),
    ("one severity", |it| one(it.count(&it.page.severities) == 1)),
    ("several severities", |it| one(it.count(&it.page.severities) > 1)),
    ("has fields", |it| one(it.count(&it.page.fields) > 1)),
    ("ids in its body", |it| grows(it.count(&it.page.ids), 4)),
    ("headings in its body", |it| grows(it.count(&it.page.headings), 4)),
    ("groups in its body", |it| grows(it.count(&it.page.groups), 3)),
    ("in a field", |it| one(it.is_in_field)),
    ("first line", |it| one(it.index == 0)),
    ("depth", |it| grows(above(it.page.all, it.index).count(), 6)),
    ("only child", |it| one(it.page.siblings[&(it.parent, it.shape)] == 1)),
    ("siblings", |it| grows(it.page.siblings[&(it.parent, it.shape)], 16)),
    ("of its shape", |it| grows(it.kin().count, 40)),
    ("shape's share of the text", |it| share(it.kin().bytes, it.page.source.text.len())),
    ("shape's share of remedies", |it| share(it.kin().remedies, it.page.remedies.len())),
    ("shape's share of severities", |it| share(it.kin().severities, it.page.severities.len())),
    ("shape's numbers repeat", |it| share(it.kin().restarts, it.kin().count)),
    ("repeated", |it| one(it.fullest.is_some_and(|(uses, _)| uses > 1))),
    ("told more fully elsewhere", |it| one(it.fullest.is_some_and(|(_, at)| at != it.index))),
    ("others have ids", |it| one(it.title.id.is_none() && it.page.ids.len() > 1)),
    ("page has one remedy", |it| one(it.page.remedies.len() == 1)),
    ("page has no labels", |it| one(it.page.remedies.is_empty() && it.page.severities.is_empty())),
    ("page has groups", |it| one(it.page.groups.len() > 1)),
];

const TICKS: [char; 4] = ['✅', '✓', '✔', '☑'];

/// The places of what the signs count, each list in order.
pub(super) struct Page<'p> {
    source: &'p ReportText<'p>,
    all: &'p [Candidate<'p>],
    code: Vec<usize>,
    accounts: Vec<usize>,
    remedies: Vec<usize>,
    severities: Vec<usize>,
    fields: Vec<usize>,
    ids: Vec<usize>,
    headings: Vec<usize>,
    groups: Vec<usize>,
    siblings: FxHashMap<(Option<usize>, LineShape), usize>,
    shapes: FxHashMap<LineShape, Kin>,
    /// For each id or title, how many lines have it, and the one with the most text.
    names: FxHashMap<String, (usize, usize)>,
}

/// All the lines of one shape.
#[derive(Default)]
struct Kin {
    count: usize,
    bytes: usize,
    remedies: usize,
    severities: usize,
    /// How many are the first of a numbered list.
    restarts: usize,
}

impl<'p> Page<'p> {
    pub fn of(source: &'p ReportText<'p>, all: &'p [Candidate<'p>]) -> Self {
        let places = |wanted: &dyn Fn(&Candidate) -> bool| {
            Vec::from_iter(all.iter().filter(|it| wanted(it)).map(|it| it.span.start))
        };
        let blocks = source.markup.blocks.iter();
        let mut page = Self {
            source,
            all,
            code: blocks
                .filter(|it| source.shows_code(it.span))
                .map(|it| it.span.end - 1)
                .collect(),
            accounts: places(&|it| it.role == Some(Role::Description)),
            remedies: places(&|it| it.role == Some(Role::Recommendation)),
            severities: source.severity_labels().iter().map(|it| it.span.start).collect(),
            fields: places(&|it| it.shape.is_field),
            ids: places(&|it| it.title.id.is_some() && it.shape.form != Form::Row),
            headings: places(&|it| it.is_heading() && !it.shape.is_field),
            groups: places(&|it| it.shape.is_group),
            siblings: FxHashMap::default(),
            shapes: FxHashMap::default(),
            names: FxHashMap::default(),
        };
        for (index, it) in all.iter().enumerate() {
            *page.siblings.entry((it.parent, it.shape)).or_default() += 1;
            let kin = page.shapes.entry(it.shape).or_default();
            kin.count += 1;
            kin.bytes += it.body().end - it.span.start;
            kin.remedies += count(&page.remedies, it.body()).min(1);
            kin.severities += count(&page.severities, it.body()).min(1);
            kin.restarts += usize::from(
                it.title.key().is_some_and(|key| split_id(&key.value).1.parse() == Ok(1)),
            );
            if let Some(name) = identity(it) {
                let (uses, fullest) = page.names.entry(name).or_insert((0, index));
                *uses += 1;
                if it.body().len() > all[*fullest].body().len() {
                    *fullest = index;
                }
            }
        }
        page
    }

    /// The value of each of [`SIGNS`] for one candidate.
    pub fn signs(&self, index: usize) -> impl Iterator<Item = f32> {
        let fullest = identity(&self.all[index]).map(|name| self.names[&name]);
        let seen = Seen { page: self, index, fullest };
        SIGNS.iter().map(move |(_, value)| value(&seen))
    }
}

/// What two lines share if they name one finding: the id, or else the words.
pub(super) fn identity(line: &Candidate) -> Option<String> {
    let id = line.title.id.as_ref().map(|id| id_key(&id.value));
    let is_title = !line.shape.is_field && line.name().contains(' ');
    id.or_else(|| is_title.then(|| line.name().to_lowercase()))
}

pub(super) struct Seen<'s> {
    page: &'s Page<'s>,
    index: usize,
    fullest: Option<(usize, usize)>,
}

impl<'s> std::ops::Deref for Seen<'s> {
    type Target = Candidate<'s>;

    fn deref(&self) -> &Self::Target {
        &self.page.all[self.index]
    }
}

impl Seen<'_> {
    fn has_form(&self, form: Form) -> f32 {
        one(self.shape.form == form)
    }

    /// Chinese and Japanese have about two characters to a word.
    fn word_count(&self) -> usize {
        let unspaced = self.name().chars().filter(|c| *c >= '\u{3040}' && c.is_alphabetic());
        self.name().split_whitespace().count() + unspaced.count() / 2
    }

    fn count(&self, places: &[usize]) -> usize {
        count(places, self.body())
    }

    fn kin(&self) -> &Kin {
        &self.page.shapes[&self.shape]
    }
}

fn count(places: &[usize], within: Span) -> usize {
    within.select(places, |at| Span::at(*at)).len()
}

fn one(holds: bool) -> f32 {
    f32::from(u8::from(holds))
}

fn share(part: usize, whole: usize) -> f32 {
    (part as f32 / whole.max(1) as f32).min(1.0)
}

/// From 0 to 1 as `count` grows to `most`, and fastest at first.
fn grows(count: usize, most: usize) -> f32 {
    (count.min(most) as f32).ln_1p() / (most as f32).ln_1p()
}
