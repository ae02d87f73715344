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
        // A severity's heading says more than a name does, and only a name tells an unrated list from any other.
        if has_severity(it) || made.titles[0].1.is_none() {
            text.clone()
        } else {
            text.replacen(&format!("{it}\n"), &new, 1)
        }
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

const FINDING: &str = "\n\n**Description:** It is wrong.\n\n**Recommendation:** Mend it.\n\n";

fn ids(document: &Document) -> Vec<&str> {
    document.findings.iter().filter_map(|it| Some(&*it.id.as_ref()?.value)).collect()
}

fn two_chapters(summary: &str, second: &str) -> Document {
    named(&format!(
        "# Audit report\n\n{summary}## Vault\n\n### [H-01] Anyone drains it{FINDING}### [H-02] Shares round up{FINDING}\
         ## {second}\n\n### [H-03] A refund is paid twice{FINDING}"
    ))
}

#[test]
fn a_count_checks_the_reading_and_never_chooses_it() {
    let report = two_chapters("## Summary\n\n- High: 2\n\n", "Router");
    assert_eq!(ids(&report), ["H-01", "H-02", "H-03"]);
    assert!(
        doubts(&report)[0].message.starts_with("the report counts 2 findings, and 3 were read")
    );
}

#[test]
fn only_a_heading_about_findings_sets_them_aside() {
    for part in [
        "PreviousEpochRewards.sol",
        "Rejected Orders",
        "InvalidSignatureGuard",
        "`Rejected`",
        "Priority queue",
    ] {
        let report = two_chapters("", part);
        assert_eq!((ids(&report).len(), doubts(&report)), (3, Vec::new()), "{part}");
    }
    for chapter in ["False positives", "Rejected", "3. Previously reported issues", "Known issues"]
    {
        let report = two_chapters("", chapter);
        assert_eq!(ids(&report), ["H-01", "H-02"], "{chapter}");
        assert!(
            matches!(&report.set_aside[..], [only] if only.is_rated && only.title == "A refund is paid twice")
        );
    }
}

/// The line of the first doubt that the accounts raise.
fn unaccounted(text: &str) -> Option<String> {
    let document = named(text);
    let first = doubts(&document).into_iter().find(|it| it.is_sure)?;
    Some(document.text.slice(document.text.line_around(first.span.start)).to_owned())
}

#[test]
fn what_belongs_to_no_finding_is_pointed_at() {
    let high = "# Audit\n\n## High Issues\n\n### [H-1] Theft of credit§### [H-2] Frozen drawer§";
    for (rest, line) in [
        ("## Other\n\n**[L-1]** - No event\n", "**[L-1]** - No event"),
        (
            "## Moderate to Minor Issues\n\nRefunds cannot be cancelled.\n",
            "## Moderate to Minor Issues",
        ),
        ("## Low Issues\n\n| Title |\n|-|\n| No event |\n", "## Low Issues"),
        (
            "## Summary\n\n| Title | Severity |\n|-|-|\n| Theft of credit | High |\n| Frozen drawer | High |\n| No event | Low |\n",
            "| No event | Low |",
        ),
    ] {
        assert_eq!(unaccounted(&format!("{high}{rest}")).as_deref(), Some(line));
    }
    assert_eq!(unaccounted(&format!("{high}## Low Issues\n\nNone found.\n")), None);
}

#[test]
fn a_single_finding_draws_no_doubt() {
    let finding = named(
        "# [H-1] Theft of credit\n\n## Description\n\n### 1. The till pays first\n\nSee Till.sol:3.\n\n### 2. The credit is cleared late\n\n\
         See Till.sol:9.\n\n## Impact\n\n1. **All credit is lost**\n2. **The shop closes**\n\n## Recommendation\n\nClear it first.\n",
    );
    assert_eq!((finding.shape, doubts(&finding)), (Shape::Finding, Vec::new()));
}

fn clicked(document: &Document, words: &str, is_title: bool) -> Document {
    settled(document, Decision::Line { at: document.text.rfind(words).unwrap(), is_title })
}

#[test]
fn a_click_goes_for_the_lines_of_its_shape_under_sister_severities() {
    let report = named(
        "# Audit\n\n## High\n\n### Theft of credit§## Low\n\n| Title |\n|-|\n| No event |\n| No cap --> \"on\" fees |\n\n\
         ## Informational\n\n| Title |\n|-|\n| A wrong unit |\n\n## Scope\n\n| Title |\n|-|\n| The till |\n",
    );
    let mended = clicked(&report, "No event", true);
    assert_eq!(
        mended.text.line(1),
        "<!-- findings-titles: also table under \"High\", \"Low\", \"Informational\" -->"
    );
    let severities = Vec::from_iter(titles(&mended).into_iter().filter_map(|it| it.1));
    assert_eq!(severities, [Severity::High, Severity::Low, Severity::Low, Severity::Informational]);
    assert_eq!(doubts(&mended), []);

    let fewer = clicked(&mended, "No cap", false);
    assert_eq!(fewer.text.line(2), "<!-- findings-titles: not table \"No cap on fees\" -->");
    assert_eq!((fewer.findings.len(), doubts(&fewer)), (3, Vec::new()));
    let stale = named(&fewer.text.replace("No cap -->", "A cap"));
    assert!(doubts(&stale)[0].message.starts_with("no line has this shape"));
}

#[test]
fn the_other_reading_is_taken_whole() {
    let report = named(
        "**[H-1]** - A buyer is paid twice\n\n## Summary\n\nIt pays first.\n\n## Recommendations\n\nClear it.\n\n\
         **[M-1]** - The fee rounds to zero\n\n## Summary\n\nSmall sums pay none.\n\n## Recommendations\n\nRound up.\n",
    );
    let other = settled(&report, Decision::OtherReading);
    assert_eq!((ids(&other), doubts(&other)), (vec!["H-1", "M-1"], Vec::new()));
    assert_eq!(other.findings[1].sections.len(), 2);
    assert!(with_options(|it| other.settle(it.templates, Decision::OtherReading)).is_err());
}
