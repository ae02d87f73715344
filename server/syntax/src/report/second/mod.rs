//! The second reader: a linear model that scores each candidate as a title. It decides nothing. Where it
//! and the rules differ, the user is told.
//!
//! Its weights are in `data/second-reader.tsv`, which `examples/train` writes.

mod signs;

use std::fmt;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use self::signs::{Page, SIGNS, identity};
use super::candidates::{Candidate, Form, above};
use super::source::ReportText;

/// Whose signs are weighed: the line's own, their mean over its shape, its parent's, and the greatest of
/// all that it stands under.
const VIEWS: usize = 4;
/// Each view has weights for every line, and further ones for headings, for rows and for the rest.
const COLUMNS: usize = VIEWS * 4;
/// So many words of a line are weighed.
const MOST_WORDS: usize = 16;

pub(super) static TRAINED: LazyLock<Model> =
    LazyLock::new(|| Model::parse(include_str!("../../../data/second-reader.tsv")));

pub struct Model {
    /// [`COLUMNS`] weights for each sign, and then two for each word: in the line, and in a heading above it.
    pub weights: Vec<f32>,
    /// The place of each word's first weight.
    words: FxHashMap<String, usize>,
}

/// One candidate as a model sees it.
pub struct Example {
    /// Where its line starts.
    pub start: usize,
    /// The place of a weight, and what it is multiplied by.
    pub terms: Vec<(u32, f32)>,
}

/// What the model makes of each candidate.
pub(super) struct Opinion {
    /// The log-odds that it is a title.
    pub scores: Vec<f32>,
    /// Those that it takes for titles, in order.
    pub titles: Vec<usize>,
}

impl Model {
    /// One that knows `words`, with every weight 0.
    pub fn untrained(words: impl IntoIterator<Item = String>) -> Self {
        let words =
            FxHashMap::from_iter(words.into_iter().zip((SIGNS.len() * COLUMNS..).step_by(2)));
        Self { weights: vec![0.0; SIGNS.len() * COLUMNS + 2 * words.len()], words }
    }

    /// The words of `line` that a model may know.
    pub fn words_of(line: &str) -> impl Iterator<Item = String> {
        let words = line.split(|c: char| !c.is_alphabetic()).filter(|word| word.len() > 1);
        words.take(MOST_WORDS).map(str::to_lowercase)
    }

    pub fn score(&self, example: &Example) -> f32 {
        example.terms.iter().map(|(at, value)| self.weights[*at as usize] * value).sum()
    }

    fn parse(table: &str) -> Self {
        let rows =
            || table.lines().filter(|it| !it.starts_with('#')).filter_map(|it| it.split_once('\t'));
        let words = rows().skip(SIGNS.len()).map(|(word, _)| word.to_owned());
        let weights = rows().flat_map(|(_, row)| row.split('\t').filter_map(|it| it.parse().ok()));
        let mut model = Self::untrained(words);
        model.weights.iter_mut().zip(weights).for_each(|(weight, read)| *weight = read);
        model
    }

    pub(super) fn examples<'e>(
        &'e self,
        source: &'e ReportText,
        all: &'e [Candidate],
    ) -> impl Iterator<Item = Example> + 'e {
        let page = Page::of(source, all);
        let signs = Vec::from_iter((0..all.len()).flat_map(|index| page.signs(index)));
        let mut sums = FxHashMap::<_, Vec<f32>>::default();
        for (line, own) in all.iter().zip(signs.chunks(SIGNS.len())) {
            let sum = sums.entry(line.shape).or_insert_with(|| vec![0.0; SIGNS.len()]);
            sum.iter_mut().zip(own).for_each(|(sum, value)| *sum += value);
        }
        let known = |line: &Candidate| {
            Vec::from_iter(
                Self::words_of(line.name()).filter_map(|it| self.words.get(&it).copied()),
            )
        };
        let words = Vec::from_iter(all.iter().map(known));
        all.iter().enumerate().map(move |(index, line)| {
            let class = match line.shape.form {
                Form::Heading(_) => 1,
                Form::Row => 2,
                _ => 3,
            };
            let (ancestors, sum) = (Vec::from_iter(above(all, index)), &sums[&line.shape]);
            let mut terms = Vec::new();
            for sign in 0..SIGNS.len() {
                let of = |line: &usize| signs[line * SIGNS.len() + sign];
                // The first sign is 1 for every line, so its sum counts them.
                let views: [f32; VIEWS] = [
                    of(&index),
                    sum[sign] / sum[0],
                    ancestors.first().map_or(0.0, of),
                    ancestors.iter().map(of).fold(0.0, f32::max),
                ];
                for (view, value) in views.into_iter().enumerate().filter(|it| it.1 > 0.0) {
                    let at = sign * COLUMNS + view;
                    terms.extend([(at, value), (at + class * VIEWS, value)]);
                }
            }
            // The document's own title stands over everything, and so says nothing.
            let over = ancestors.iter().filter(|it| **it > 0).map(|it| (*it, 1));
            for (whose, column) in [(index, 0)].into_iter().chain(over) {
                let each = (words[whose].len() as f32).sqrt().recip();
                terms.extend(words[whose].iter().map(|at| (at + column, each)));
            }
            let terms = terms.into_iter().map(|(at, value)| (at as u32, value)).collect();
            Example { start: line.span.start, terms }
        })
    }

    pub(super) fn read(&self, source: &ReportText, all: &[Candidate]) -> Opinion {
        let mut scores = Vec::from_iter(self.examples(source, all).map(|it| self.score(&it)));
        // Siblings of one shape are mostly all titles, or none.
        let mut runs = FxHashMap::<_, (f32, f32)>::default();
        for (line, score) in all.iter().zip(&scores) {
            let (sum, count) = runs.entry((line.parent, line.shape)).or_default();
            (*sum, *count) = (*sum + score, *count + 1.0);
        }
        for (line, score) in all.iter().zip(&mut scores) {
            let (sum, count) = runs[&(line.parent, line.shape)];
            *score = score.midpoint(sum / count);
        }
        Opinion { titles: choose(all, &scores), scores }
    }
}

/// The lines that score above 0. Of a line and those under it, whichever sums higher; of two that name one
/// finding in different forms, the one with more text.
fn choose(all: &[Candidate], scores: &[f32]) -> Vec<usize> {
    let mut below = vec![0.0_f32; all.len()];
    for (index, line) in all.iter().enumerate().rev() {
        if let Some(parent) = line.parent {
            below[parent] += scores[index].max(below[index]);
        }
    }
    let wins = |index: &usize| scores[*index] > below[*index];
    let mut titles = Vec::from_iter(
        (0..all.len()).filter(|it| wins(it) && !above(all, *it).any(|it| wins(&it))),
    );
    let mut fullest = FxHashMap::<String, usize>::default();
    for (index, name) in titles.iter().filter_map(|it| Some((*it, identity(&all[*it])?))) {
        let known = fullest.entry(name).or_insert(index);
        if all[index].body().len() > all[*known].body().len() {
            *known = index;
        }
    }
    titles.retain(|index| {
        identity(&all[*index])
            .is_none_or(|name| all[fullest[&name]].shape.form == all[*index].shape.form)
    });
    titles
}

/// As the file of weights has it.
impl fmt::Display for Model {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(
            out,
            "# Written by examples/train. src/report/second/mod.rs says what the columns are."
        )?;
        let mut words = Vec::from_iter(self.words.iter().map(|(word, at)| (&**word, *at..at + 2)));
        words.sort_by_key(|it| it.1.start);
        let signs =
            SIGNS.iter().enumerate().map(|(at, it)| (it.0, at * COLUMNS..(at + 1) * COLUMNS));
        for (name, places) in signs.chain(words) {
            write!(out, "{name}")?;
            for weight in &self.weights[places] {
                write!(out, "\t{}", (weight * 100.0).round() / 100.0 + 0.0)?;
            }
            writeln!(out)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_weights_are_those_of_todays_signs() {
        assert!(
            TRAINED.to_string() == include_str!("../../../data/second-reader.tsv"),
            "the signs have changed; train the second reader again"
        );
    }
}
