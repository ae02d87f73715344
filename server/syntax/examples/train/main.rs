//! Trains the second reader again, and writes its weights to `data/second-reader.tsv`:
//!
//!     cargo run --release -p findings-syntax --example train -- DATA [--cross-validate]
//!
//! tests/accuracy/README.md says what DATA holds. The titles of a real report are those that the rules read. With
//! `--cross-validate` it writes nothing, and measures each fifth of the authors with a model that never saw them.

#![allow(
    clippy::unwrap_used,
    clippy::print_stdout,
    reason = "a script prints, and may stop at a fault"
)]

#[path = "../../tests/layouts/mod.rs"]
mod layouts;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use fastrand::Rng;
use findings_syntax::second_reader::Model;
use findings_syntax::{Document, ParseOptions, Shape, Templates};
use findings_text::Text;

const MADE_REPORTS: u64 = 2500;
/// Of the submissions, every so many is taken as a document with no titles.
const SINGLES_APART: usize = 8;
const WORDS: usize = 1500;
/// A word is known only if so many authors or contests have it, so that no project's own names are learnt.
const LEAST_SOURCES: usize = 5;
const EPOCHS: usize = 8;
const STEP: f32 = 0.2;
const DECAY: f32 = 0.002;
const FOLDS: usize = 5;

struct Sample {
    document: Document,
    /// Where each title's line starts.
    titles: BTreeSet<usize>,
    /// For a real report, its file.
    name: Option<String>,
    /// Its author or its contest. A made-up report with borrowed titles has none.
    source: Option<String>,
    weight: f32,
}

fn main() {
    let data = std::env::args().nth(1).expect("the folder DATA");
    let templates = findings_platforms::templates();
    let samples = samples(Path::new(&data), &templates);
    if !std::env::args().any(|it| it == "--cross-validate") {
        let model = train(&Vec::from_iter(&samples), &templates);
        let weights = Path::new(env!("CARGO_MANIFEST_DIR")).join("data/second-reader.tsv");
        return fs::write(weights, model.to_string()).unwrap();
    }
    let author = |sample: &Sample| sample.name.as_ref().and(sample.source.clone());
    let authors = Vec::from_iter(BTreeSet::from_iter(samples.iter().filter_map(author)));
    let (mut doubted, mut all) = (0, 0);
    for fold in 0..FOLDS {
        let is_aside = |it: &&Sample| {
            author(it).is_some_and(|it| authors.binary_search(&it).unwrap() % FOLDS == fold)
        };
        let (aside, rest): (Vec<&Sample>, Vec<&Sample>) = samples.iter().partition(is_aside);
        let model = train(&rest, &templates);
        for Sample { document, name, .. } in aside {
            let doubts = model.doubts(document, &templates);
            for doubt in &doubts {
                let line = document.text.line_of(doubt.span.start);
                println!("{}:{line}: {}", name.as_ref().unwrap(), doubt.message);
            }
            (doubted, all) = (doubted + usize::from(!doubts.is_empty()), all + 1);
        }
    }
    println!("{doubted} of {all} reports are doubted");
}

fn samples(data: &Path, templates: &Templates) -> Vec<Sample> {
    let options =
        ParseOptions { templates, platform: None, expect_grimoire: false, expect_findings: true };
    let parse = |text: &str| Document::parse(Text::new(text), &options);
    let mut samples = Vec::new();
    for folder in ["reports", "people", "agents"] {
        let index = fs::read_to_string(data.join(folder).join("index.tsv")).unwrap();
        for file in index.lines().skip(1).filter_map(|row| row.split('\t').next()) {
            let document = parse(&fs::read_to_string(data.join(folder).join(file)).unwrap());
            let findings = document.findings.iter().filter(|_| document.shape == Shape::Report);
            let titles = findings.map(|it| it.span.start).collect();
            samples.push(Sample {
                document,
                titles,
                name: Some(format!("{folder}/{file}")),
                source: file.split('/').next().map(str::to_owned),
                weight: 4.0,
            });
        }
    }
    let mut contests =
        Vec::from_iter(fs::read_dir(data.join("judged")).unwrap().map(|it| it.unwrap().path()));
    contests.sort();
    let mut titles = Vec::new();
    for contest in contests.iter().filter(|it| it.extension().is_some_and(|it| it == "jsonl")) {
        for (place, record) in fs::read_to_string(contest).unwrap().lines().enumerate() {
            let record: serde_json::Value = serde_json::from_str(record).unwrap();
            // With its byline it would be one finding beyond doubt.
            let Some((_, text)) = record["text"].as_str().unwrap().split_once("\n# ") else {
                continue;
            };
            titles.extend(
                text.lines()
                    .next()
                    .map(str::trim)
                    .filter(|it| (10..160).contains(&it.len()) && !it.contains(['[', '|', '*']))
                    .map(str::to_owned),
            );
            if place % SINGLES_APART == 0 {
                samples.push(Sample {
                    document: parse(&format!("# {text}")),
                    titles: BTreeSet::new(),
                    name: None,
                    source: Some(contest.display().to_string()),
                    weight: 0.5,
                });
            }
        }
    }
    let title = |rng: &mut Rng| match rng.u8(..6) {
        0 | 1 => Vec::from_iter(titles[rng.usize(..titles.len())].split(' ').take(rng.usize(2..6)))
            .join(" "),
        _ => titles[rng.usize(..titles.len())].clone(),
    };
    for seed in 0..MADE_REPORTS {
        // The property test takes the seeds from 0.
        let is_invented = seed % 6 == 0;
        let made = layouts::report(
            u64::MAX - seed,
            if is_invented { &layouts::invented_title } else { &title },
        );
        let (titles, source) =
            (made.titles.iter().map(|it| it.0).collect(), is_invented.then(|| seed.to_string()));
        samples.push(Sample {
            document: parse(&made.text),
            titles,
            name: None,
            source,
            weight: 1.0,
        });
    }
    samples
}

/// Logistic regression by AdaGrad. A long document counts for little more than a short one.
fn train(samples: &[&Sample], templates: &Templates) -> Model {
    let mut model = Model::untrained(common_words(samples, templates));
    let mut rows = Vec::new();
    for sample in samples {
        let examples = model.examples_in(&sample.document, templates);
        let weight = sample.weight * (100.0 / examples.len().max(100) as f32).sqrt();
        rows.extend(
            examples
                .into_iter()
                .map(|it| (f32::from(u8::from(sample.titles.contains(&it.start))), weight, it)),
        );
    }
    let (mut rng, mut squares) = (Rng::with_seed(1), vec![1.0_f32; model.weights.len()]);
    for _ in 0..EPOCHS {
        rng.shuffle(&mut rows);
        for (label, weight, example) in &rows {
            let error = weight * (1.0 / (1.0 + (-model.score(example)).exp()) - label);
            for (at, value) in example.terms.iter().map(|it| (it.0 as usize, it.1)) {
                let slope = error * value + DECAY * value * model.weights[at];
                squares[at] += slope * slope;
                model.weights[at] -= STEP * slope / squares[at].sqrt();
            }
        }
    }
    model
}

fn common_words(samples: &[&Sample], templates: &Templates) -> Vec<String> {
    let (blank, mut uses) = (Model::untrained([]), BTreeMap::<String, BTreeSet<&str>>::new());
    for Sample { document, source, .. } in samples {
        let Some(source) = source else { continue };
        for example in blank.examples_in(document, templates) {
            for word in
                Model::words_of(document.text.slice(document.text.line_around(example.start)))
            {
                uses.entry(word).or_default().insert(source);
            }
        }
    }
    let mut words = Vec::from_iter(uses.into_iter().filter(|it| it.1.len() >= LEAST_SOURCES));
    words.sort_by_key(|it| std::cmp::Reverse(it.1.len()));
    BTreeSet::from_iter(words.into_iter().take(WORDS).map(|it| it.0)).into_iter().collect()
}
