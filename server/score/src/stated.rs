//! What the author says of the impact, the likelihood and the loss: in a field, or in so many words.
//! None of it is ever inferred.

use std::collections::BTreeMap;

use findings_platforms::criteria::{Criteria, Impact, Matrix, Prose};
use findings_syntax::{Finding, Role, Severity, key};
use findings_text::phrases::Words;
use findings_text::{Span, Spanned};
use findings_workspace::Workspace;

/// One side of a severity matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    Impact,
    Likelihood,
}

impl Axis {
    pub const ALL: [Self; 2] = [Self::Impact, Self::Likelihood];

    /// Its name, which is also that of its field.
    pub const fn key(self) -> &'static str {
        match self {
            Self::Impact => key::IMPACT,
            Self::Likelihood => key::LIKELIHOOD,
        }
    }

    /// Its ratings in `matrix`, highest first, with their definitions.
    pub const fn ratings(self, matrix: &Matrix) -> &BTreeMap<Severity, String> {
        match self {
            Self::Impact => &matrix.impact,
            Self::Likelihood => &matrix.likelihood,
        }
    }

    /// The rating in the field, after "Impact:" or "the impact is", or as its section's first word.
    pub fn rating(self, finding: &Finding, prose: &Prose) -> Option<Spanned<Severity>> {
        if let Some(scalar) = finding.field(self.key()).and_then(|field| field.value.scalar()) {
            return Some(Spanned::new(Severity::parse(&scalar.value)?, scalar.span));
        }
        let role = if self == Self::Impact { Role::Impact } else { Role::Likelihood };
        let opening = finding.sections_of(role).find_map(|section| {
            let sentence = prose.sentences.get(
                prose.sentences.partition_point(|found| found.span.start < section.body.start),
            )?;
            let words: Vec<_> = sentence.words.iter().take(2).collect();
            self.rating_at(finding, &words).filter(|rating| section.body.covers(rating.span))
        });
        let in_heading = |heading: &Spanned| {
            self.labelled(finding, &Words::new(finding.slice(heading.span), heading.span.start))
        };
        opening
            .or_else(|| finding.sections.iter().find_map(|section| in_heading(&section.heading)))
            .or_else(|| {
                prose.sentences.iter().find_map(|sentence| self.labelled(finding, &sentence.words))
            })
    }

    fn labelled(self, finding: &Finding, words: &Words) -> Option<Spanned<Severity>> {
        let words: Vec<_> = words.iter().collect();
        words.iter().enumerate().filter(|(_, (word, _))| *word == self.key()).find_map(
            |(at, (_, label))| {
                let rest = &words[at + 1..];
                let fillers = rest
                    .iter()
                    .take_while(|(word, _)| matches!(*word, "is" | "rated" | "considered" | "as"))
                    .count();
                // In a table, the word after a heading of the last column belongs to the first.
                self.rating_at(finding, &rest[fillers..])
                    .filter(|rating| !finding.slice(label.join(rating.span)).contains('\n'))
            },
        )
    }

    /// The first of `words`, if it stands as a rating: not in "high fees" or "medium to high".
    fn rating_at(self, finding: &Finding, words: &[(&str, Span)]) -> Option<Spanned<Severity>> {
        let is_rating = |word: &str| matches!(word, "critical" | "high" | "medium" | "low");
        let (word, span) = *words.first().filter(|(word, _)| is_rating(word))?;
        let stands_alone = words.get(1).is_none_or(|(next, at)| {
            let gap = finding.slice(Span::new(span.end, at.start)).trim_matches(['*', '_']);
            let goes_on = matches!(*next, "because" | "as" | "since" | "due" | "given" | "and")
                || *next == self.key();
            !is_rating(next) && (goes_on || !matches!(gap, " " | "-"))
        });
        Some(Spanned::new(Severity::parse(word).filter(|_| stands_alone)?, span))
    }
}

/// Those of the platform's listed impacts that the finding names: in its field, or else
/// as a paragraph or an item of its own. Where a bounty program is set, its list rules instead.
pub fn listed_impacts<'c>(
    ws: &Workspace,
    criteria: &'c Criteria,
    finding: &Finding,
) -> Vec<Spanned<&'c Impact>> {
    const LONGEST_TITLE: usize = 400;
    if criteria.impacts.is_empty() || ws.settings().program.is_some() {
        return Vec::new();
    }
    let listed = |title: &str, span| Some(Spanned::new(criteria.impact(title)?, span));
    match finding.field(key::PROGRAM_IMPACT) {
        Some(field) => {
            field.value.scalars().filter_map(|scalar| listed(&scalar.value, scalar.span)).collect()
        }
        None => {
            let places = finding
                .sections_of(Role::Impact)
                .map(|section| section.body)
                .chain([finding.preamble]);
            let blocks = places
                .flat_map(|place| finding.prose_in(place))
                .filter(|block| block.len() <= LONGEST_TITLE);
            blocks.filter_map(|block| listed(finding.slice(block), block)).collect()
        }
    }
}

/// The size of a loss, as far as it is stated.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Loss {
    pub percent: Option<f64>,
    pub dollars: Option<f64>,
}

/// The loss in its field, or one that the impact states ("loses 0.5%") and does not say is repeated.
pub fn loss(finding: &Finding, prose: &Prose) -> Option<Loss> {
    let stated = |loss: Loss| (loss != Loss::default()).then_some(loss);
    if let Some(field) = finding.field(key::LOSS) {
        return stated(largest(
            field.value.scalars().flat_map(|scalar| figures(&scalar.value)).map(|(_, loss)| loss),
        ));
    }
    let impact = || prose.sentences.iter().filter(|sentence| sentence.role == Some(Role::Impact));
    let adds_up = |(word, _): (&str, Span)| {
        matches!(word, "every" | "each" | "per" | "example")
            || ["repeat", "accumul", "compound", "indefinit"]
                .iter()
                .any(|stem| word.starts_with(stem))
    };
    let (mut all, mut lost) = (Vec::new(), Vec::new());
    for sentence in impact() {
        let text = finding.slice(sentence.span);
        for (at, figure) in figures(text) {
            all.push(figure);
            lost.extend(follows_loss(&text[..at]).then_some(figure));
        }
    }
    // Another figure of the same kind may be the real loss, so the largest is taken.
    let (all, lost) = (largest(all.into_iter()), largest(lost.into_iter()));
    stated(Loss { percent: lost.percent.and(all.percent), dollars: lost.dollars.and(all.dollars) })
        .filter(|_| !impact().any(|sentence| sentence.words.iter().any(adds_up)))
}

fn follows_loss(before: &str) -> bool {
    let words = before
        .rsplit(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .take(4)
        .map(str::to_lowercase);
    let fillers = [
        "of",
        "is",
        "about",
        "around",
        "roughly",
        "approximately",
        "only",
        "just",
        "up",
        "to",
        "at",
        "most",
    ];
    words
        .into_iter()
        .find(|word| !fillers.contains(&word.as_str()))
        .is_some_and(|word| matches!(word.as_str(), "lose" | "loses" | "loss" | "losing"))
}

fn largest(figures: impl Iterator<Item = Loss>) -> Loss {
    let larger = |a: Option<f64>, b: Option<f64>| a.into_iter().chain(b).reduce(f64::max);
    figures.fold(Loss::default(), |a, b| Loss {
        percent: larger(a.percent, b.percent),
        dollars: larger(a.dollars, b.dollars),
    })
}

/// Each `0.5%`, `$2,000` and `$1.5M` in `text`, with its offset.
fn figures(text: &str) -> impl Iterator<Item = (usize, Loss)> {
    let in_number = |c: char| c.is_ascii_digit() || matches!(c, '.' | ',' | '_');
    let number = |digits: &str| {
        digits.trim_end_matches(['.', ',']).replace([',', '_'], "").parse::<f64>().ok()
    };
    text.match_indices(['%', '$']).filter_map(move |(at, sign)| {
        if sign == "%" {
            let before = text[..at].trim_end();
            let start = before.trim_end_matches(in_number).len();
            return Some((start, Loss { percent: Some(number(&before[start..])?), dollars: None }));
        }
        let after = &text[at + 1..];
        let rest = after.trim_start_matches(in_number);
        let unit = rest.trim_start().split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
        let scale = match unit.to_lowercase().as_str() {
            "k" | "thousand" => 1e3,
            "m" | "mm" | "million" => 1e6,
            "b" | "bn" | "billion" => 1e9,
            _ => 1.0,
        };
        Some((
            at,
            Loss {
                percent: None,
                dollars: Some(number(&after[..after.len() - rest.len()])? * scale),
            },
        ))
    })
}
