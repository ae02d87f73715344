//! Goes over a reading a second time: says where it may be wrong, and writes what the user decides of that.
//! None of this is done while a document is parsed.

use std::ops::Range;

use findings_text::{Edit, Span, plural};
use rustc_hash::{FxHashMap, FxHashSet};

use super::candidates::{Candidate, starting_at};
use super::entry::FindingHead;
use super::headline::Headline;
use super::likeness::Initials;
use super::reading::{self, Division};
use super::second::{Example, Model, Opinion, TRAINED};
use super::selection::Selection;
use super::source::ReportText;
use super::stated::{MOST_CORRECTIONS, Stated};
use crate::finding::heading::Heading;
use crate::{Decision, Document, Doubt, Role, Templates, Undecidable};

/// The most doubts that one document draws.
const MOST_SAID: usize = 8;
/// The second reader speaks of a line only if its log-odds lie outside these. The rules seldom take a line for
/// a title that is none, so it must be surer of that.
const UNSURE: Range<f32> = -1.5..0.5;
const REMEDY: &str = "settle it with a quick fix, or with `findings set FILE:LINE reading`";

pub(super) struct Review<'a> {
    pub source: ReportText<'a>,
    /// With no entries if the document is taken for one finding.
    pub reading: Division,
    /// The words of each entry's title.
    pub names: Vec<Initials>,
    stated: Stated,
    pub all: Vec<Candidate<'a>>,
    /// For each of `all`, whether it was read as a title, and what the user has said of it.
    pub is_title: Vec<bool>,
    pub verdicts: Vec<Option<bool>>,
}

impl Document {
    /// Where the text may hold other findings than were read. This reads it again, so keep it off a keystroke.
    pub fn doubts(&self, templates: &Templates) -> Vec<Doubt> {
        TRAINED.doubts(self, templates)
    }

    /// The edit that states `decision` in a comment.
    pub fn settle(&self, templates: &Templates, decision: Decision) -> Result<Edit, Undecidable> {
        let settled = self.review(templates, |it| it.settle(&TRAINED, decision, self.basis.body));
        settled.unwrap_or(Err(if self.findings.is_empty() {
            Undecidable::Unread
        } else {
            Undecidable::OneFinding
        }))
    }

    fn review<T>(&self, templates: &Templates, ask: impl FnOnce(Review) -> T) -> Option<T> {
        let (text, markup) = (&self.text, self.basis.markup.as_ref()?);
        let headings = Heading::all(text, &markup.blocks, templates);
        let headlines = Headline::all(text, &markup.blocks, templates);
        let mut source =
            ReportText::new(text, markup, &headings, headlines, templates, self.basis.is_expected);
        let stated = Stated::read(text, markup);
        let reading = reading::read(&mut source, &stated);
        Some(ask(Review::of(source, stated, reading)))
    }
}

/// What training asks of a model.
impl Model {
    /// As [`Document::doubts`], with this model as the second reader.
    pub fn doubts(&self, document: &Document, templates: &Templates) -> Vec<Doubt> {
        document.review(templates, |it| it.doubts(self)).unwrap_or_default()
    }

    pub fn examples_in(&self, document: &Document, templates: &Templates) -> Vec<Example> {
        document
            .review(templates, |it| self.examples(&it.source, &it.all).collect())
            .unwrap_or_default()
    }
}

impl<'a> Review<'a> {
    pub fn of(source: ReportText<'a>, stated: Stated, reading: Division) -> Self {
        let all = Candidate::all(&source);
        let mut is_title = vec![false; all.len()];
        let titles = reading.entries.iter().filter_map(|it| starting_at(&all, it.span.start));
        titles.for_each(|index| is_title[index] = true);
        let names = reading.entries.iter().map(|it| Initials::of(it.name())).collect();
        Self { names, verdicts: stated.verdicts(&all), source, reading, stated, all, is_title }
    }

    fn doubts(&self, model: &Model) -> Vec<Doubt> {
        let unused = self
            .stated
            .corrections
            .iter()
            .filter(|it| it.lines.members(&self.all).next().is_none());
        let unused = unused.map(|it| {
            Doubt::sure(
                it.span,
                "no line has this shape any more; mend or delete the comment".into(),
            )
        });
        let mut doubts = Vec::from_iter(self.stated.faults.iter().cloned().chain(unused));
        let is_wanted = self.source.is_expected || !self.reading.entries.is_empty();
        if self.stated.titles.is_some() || !is_wanted {
            return doubts;
        }
        let opinion = model.read(&self.source, &self.all);
        let differing = self.differences(&opinion);
        let has_other_reading = !differing.is_empty();
        let is_firm = |index: &usize| !UNSURE.contains(&opinion.scores[*index]);
        let differing = |is_title: bool| {
            differing.iter().copied().filter(move |it| self.is_title[*it] == is_title)
        };
        // A rated title beside one that both readers take is doubted only for its words, which says little.
        let home = |index: &usize| (self.all[*index].parent, self.all[*index].shape);
        let agreed =
            FxHashSet::from_iter(opinion.titles.iter().filter(|it| self.is_title[**it]).map(home));
        let rated =
            self.reading.entries.iter().zip(self.reading.severities()).filter(|it| it.1.is_some());
        let rated = FxHashSet::from_iter(rated.filter_map(|it| self.line_of(it.0)));
        let is_vouched_for =
            |index: usize| rated.contains(&index) && agreed.contains(&home(&index));
        let missed = self.in_runs(differing(false).filter(is_firm), false, |_| {
            "a second reading takes this line for a finding's title, and it was not read as one"
                .into()
        });
        let doubted = self.in_runs(
            differing(true).filter(is_firm).filter(|it| !is_vouched_for(*it)),
            false,
            |_| {
                "this line was read as a finding's title, and a second reading takes it for none"
                    .into()
            },
        );
        for doubt in self.accounts().into_iter().chain(missed).chain(doubted) {
            if doubts.len() < MOST_SAID
                && doubts.iter().all(|it| !it.lines().any(|span| span == doubt.span))
            {
                doubts.push(Doubt {
                    message: format!("{}; {REMEDY}", doubt.message),
                    has_other_reading,
                    ..doubt
                });
            }
        }
        doubts.sort_by_key(|it| it.span);
        doubts
    }

    /// The lines that only one of the two readers takes for titles, and of which the user has said nothing.
    fn differences(&self, opinion: &Opinion) -> Vec<usize> {
        let is_open = |index: &usize| {
            self.verdicts[*index].is_none() && !self.reading.sets_aside(self.all[*index].span.start)
        };
        let differs =
            |index: &usize| self.is_title[*index] != opinion.titles.binary_search(index).is_ok();
        // A summary or an appendix may give a finding again.
        let is_repeat = |index: &usize| {
            let line = &self.all[*index];
            let is_fuller = |it: &FindingHead| it.span.len() > line.end - line.span.start;
            !self.is_title[*index] && self.namesakes(line).any(is_fuller)
        };
        // One title is what a single finding has, too.
        let is_single =
            self.reading.entries.len() < 2 && opinion.titles.len() < 2 || self.has_sections_once();
        (0..self.all.len())
            .filter(|it| !is_single && differs(it) && is_open(it) && !is_repeat(it))
            .collect()
    }

    /// Whether it was read as one finding, and has the sections of one. Its numbered parts are
    /// then steps or impacts.
    pub fn has_sections_once(&self) -> bool {
        let count = |role: Role| self.all.iter().filter(|it| it.role == Some(role)).count();
        self.reading.entries.is_empty()
            && !self.source.is_titled_as_report()
            && (Heading::tell_and_answer(self.source.headings) || count(Role::Impact) == 1)
            && [Role::Recommendation, Role::Description].map(count).iter().all(|it| *it <= 1)
    }

    /// One doubt for each run of `lines` that have one shape, at its first.
    pub fn in_runs(
        &self,
        lines: impl Iterator<Item = usize>,
        is_sure: bool,
        say: impl Fn(&Candidate) -> String,
    ) -> Vec<Doubt> {
        let (mut runs, mut doubts) = (FxHashMap::default(), Vec::<Doubt>::new());
        for line in lines.map(|it| &self.all[it]) {
            match *runs.entry(line.shape).or_insert(doubts.len()) {
                known if known < doubts.len() => doubts[known].others.push(line.span),
                _ => doubts.push(Doubt {
                    is_sure,
                    is_of_titles: true,
                    ..Doubt::sure(line.span, say(line))
                }),
            }
        }
        for doubt in doubts.iter_mut().filter(|it| !it.others.is_empty()) {
            doubt.message +=
                &format!(" (and so for {} like it)", plural(doubt.others.len(), "more line"));
        }
        doubts
    }

    pub fn line_of(&self, entry: &FindingHead) -> Option<usize> {
        starting_at(&self.all, entry.span.start)
    }

    /// Whether the user has said what `line` is, or it is set aside.
    pub fn is_decided(&self, line: &Candidate) -> bool {
        starting_at(&self.all, line.span.start).is_some_and(|it| self.verdicts[it].is_some())
            || self.reading.sets_aside(line.span.start)
    }

    /// The comments that make `decision` hold. `top` is where the text below any frontmatter starts.
    fn settle(&self, model: &Model, decision: Decision, top: usize) -> Result<Edit, Undecidable> {
        let opinion = model.read(&self.source, &self.all);
        let differing = self.differences(&opinion);
        let mut wanted = vec![None; self.all.len()];
        match decision {
            Decision::OtherReading => {
                differing.iter().for_each(|it| wanted[*it] = Some(!self.is_title[*it]))
            }
            Decision::Line { at, is_title } => {
                let start = self.source.text.line_around(at).start;
                let own = starting_at(&self.all, start).ok_or(Undecidable::NoCandidate)?;
                let like = Vec::from_iter(Selection::like(&self.all, own).members(&self.all));
                // A click goes for the lines like it, unless both readers say otherwise of one. Where none of
                // them was read, it goes for all that are not told elsewhere.
                let is_new = is_title && like.iter().all(|it| !self.is_title[*it]);
                for index in like.into_iter().filter(|it| self.verdicts[*it].is_none()) {
                    let is_so =
                        self.is_title[index] == is_title || differing.binary_search(&index).is_ok();
                    wanted[index] =
                        (is_so || (is_new && !self.is_told(&self.all[index]))).then_some(is_title);
                }
                wanted[own] = Some(is_title).filter(|it| self.verdicts[own] != Some(*it));
            }
        }
        let comments = self.shapes_for(wanted, &differing, decision);
        match decision {
            _ if self.stated.corrections.len() + comments.len() > MOST_CORRECTIONS => {
                Err(Undecidable::TooManyShapes)
            }
            _ if !comments.is_empty() => Ok(self.stated.adding(top, &comments)),
            Decision::OtherReading => Err(Undecidable::NoOtherReading),
            Decision::Line { .. } => Err(Undecidable::AlreadyStated),
        }
    }

    /// The fewest shapes that say what is `wanted` of each line, and change no other.
    fn shapes_for(
        &self,
        mut wanted: Vec<Option<bool>>,
        differing: &[usize],
        decision: Decision,
    ) -> Vec<(bool, Selection)> {
        let is_clicked = |span: Span| matches!(decision, Decision::Line { at, .. } if self.source.text.line_around(at).start == span.start);
        let mut shapes = Vec::new();
        let mut tried = Vec::new();
        for index in 0..self.all.len() {
            let Some(is_title) = wanted[index].filter(|_| shapes.len() <= MOST_CORRECTIONS) else {
                continue;
            };
            let like = Selection::like(&self.all, index);
            if !tried.contains(&like) {
                let members = Vec::from_iter(like.members(&self.all));
                let fits = |it: &usize| wanted[*it].unwrap_or(self.is_title[*it]) == is_title;
                if members.len() > 1 && members.contains(&index) && members.iter().all(fits) {
                    members.iter().for_each(|it| wanted[*it] = None);
                    shapes.push((is_title, like));
                    continue;
                }
                tried.push(like);
            }
            let says_something =
                self.is_title[index] != is_title || differing.binary_search(&index).is_ok();
            if says_something || is_clicked(self.all[index].span) {
                shapes.push((is_title, Selection::one(&self.all[index])));
            }
        }
        shapes
    }
}
