//! A report in any layout is read right or doubted, and what the user decides of it holds.

use fastrand::Rng;
use findings_syntax::{Decision, Document, Doubt, Severity, Shape};
use findings_text::{Edit, Text};

use crate::layouts::{self, Made};
use crate::shapes::named;
use crate::with_options;

/// `LAYOUTS=5000 cargo test` tries more.
fn layouts() -> impl Iterator<Item = (u64, Made)> {
    let count = std::env::var("LAYOUTS").map_or(150, |it| it.parse().unwrap());
    (0..count).map(|seed| (seed, layouts::report(seed, &layouts::invented_title)))
}

fn doubts(document: &Document) -> Vec<Doubt> {
    with_options(|it| document.doubts(it.templates))
}

/// The line and the severity of each title.
fn titles(document: &Document) -> Vec<(usize, Option<Severity>)> {
    let findings = document.findings.iter().filter(|_| document.shape == Shape::Report);
    findings.map(|it| (document.text.line_of(it.span.start), it.severity())).collect()
}

fn expected(made: &Made) -> Vec<(usize, Option<Severity>)> {
    let text = Text::new(&*made.text);
    made.titles.iter().map(|(at, severity)| (text.line_of(*at), *severity)).collect()
}

fn is_right(read: &[(usize, Option<Severity>)], made: &Made) -> bool {
    let wanted = expected(made);
    // A summary may rate what the findings themselves do not.
    read.len() == wanted.len()
        && read
            .iter()
            .zip(wanted)
            .all(|(read, wanted)| read.0 == wanted.0 && (wanted.1.is_none() || read.1 == wanted.1))
}

/// The text as it was made, with a chapter over findings renamed, and with a count changed. No line moves.
fn variants(seed: u64, made: &Made) -> [String; 3] {
    let (mut rng, text) = (Rng::with_seed(seed), &made.text);
    let is_title = |line: &&str| made.titles.iter().any(|it| text[it.0..].starts_with(*line));
    let title = made.titles[rng.usize(..made.titles.len())].0;
    let level = |line: &str| line.len() - line.trim_start_matches('#').len();
    let own = Some(level(&text[title..])).filter(|it| *it > 0).unwrap_or(7);
    let chapter = text[..title].lines().rfind(|it| (1..own).contains(&level(it)) && !is_title(it));
    let names = [
        "PreviousEpochRewards.sol",
        "Rejected Orders",
        "InvalidSignatureGuard",
        "Prior votes",
        "Recommendation engine",
    ];
    let renamed = chapter.map_or(text.clone(), |it| {
        let has_severity = |it: &str| {
            Severity::ALL
                .iter()
                .any(|severity| it.to_lowercase().contains(&severity.name().to_lowercase()))
        };
        let new = format!("{} {}\n", "#".repeat(level(it)), names[rng.usize(..names.len())]);
        // A severity's heading says more than a name does.
        if has_severity(it) { text.clone() } else { text.replacen(&format!("{it}\n"), &new, 1) }
    });
    let recounted = text
        .replacen("- Low: ", "- Low: 1", 1)
        .replacen("| Low | 1 |", "| Low | 0 |", 1)
        .replacen("| High | 2 |", "| High | 1 |", 1);
    [text.clone(), renamed, recounted]
}

#[test]
fn a_report_in_any_layout_is_read_right_or_doubted() {
    let mut silent = Vec::new();
    for (seed, made) in layouts() {
        for (variant, text) in variants(seed, &made).iter().enumerate() {
            let document = named(text);
            if !is_right(&titles(&document), &made) && doubts(&document).is_empty() {
                silent.push(format!(
                    "seed {seed}, variant {variant}: {:?}, not {:?}\n{text}",
                    titles(&document),
                    expected(&made)
                ));
                break;
            }
        }
    }
    assert!(silent.is_empty(), "{}", silent.join("\n"));
}

fn settled(document: &Document, decision: Decision) -> Document {
    let edit = with_options(|it| document.settle(it.templates, decision)).unwrap();
    named(&Edit::apply(&document.text, [&edit]))
}

#[test]
fn clicks_on_the_lines_that_are_wrong_lead_to_the_right_titles() {
    for (seed, made) in layouts().take(60) {
        let mut document = named(&made.text);
        for clicks in 0.. {
            let added = document.text.len() - made.text.len();
            let wanted = Vec::from_iter(made.titles.iter().map(|it| it.0 + added));
            let findings = document.findings.iter().filter(|_| document.shape == Shape::Report);
            let read = Vec::from_iter(findings.map(|it| it.span.start));
            let invented = read.iter().find(|it| !wanted.contains(it)).map(|at| (*at, false));
            let missed = wanted.iter().find(|it| !read.contains(it)).map(|at| (*at, true));
            let Some((at, is_title)) = invented.or(missed) else { break };
            assert!(clicks < 2 * wanted.len() + 20, "seed {seed}:\n{}", document.text.as_str());
            document = settled(&document, Decision::Line { at, is_title });
        }
    }
}
