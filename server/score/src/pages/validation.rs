//! The validation report, in the layout of bug-validator's `Validation-Report.md`.

use std::collections::BTreeSet;

use findings_platforms::criteria::Mode;
use findings_syntax::Severity;
use findings_text::page::{Inline, Tone, in_editors_or, link, outside_editors, toned};
use findings_text::{Page, inline, listed};
use findings_workspace::Workspace;

use super::{Scored, prediction, sections};
use crate::{CEILING, Score, Verdict};

pub const REPORT_FILE: &str = "Validation-Report.md";

const CAVEAT: &str = "A score measures how ready a write-up is. It is not a probability, and does not say whether the bug is real.";
const WORTH: &str = " The verdicts only name ranges of the score: in twelve contests, 56% of the submissions rated LIKELY VALID were accepted, 29% of those BORDERLINE and 10% of those LIKELY REJECTED.";

pub fn validation_report(ws: &Workspace, scored: &[&Scored]) -> Page {
    let mut files: Vec<_> = scored.iter().map(|entry| &entry.file.path).collect();
    files.dedup();
    let input = match files.as_slice() {
        [only] => only.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        _ => format!("{} files", files.len()),
    };
    let each_once = |name: fn(&Score) -> &str| {
        listed(BTreeSet::from_iter(scored.iter().map(|it| name(&it.score))))
    };

    let mut page = Page::marked("Score");
    let mut head = Page::default();
    head.heading(1, in_editors_or("Readiness", "Validation Report"));
    head.facts([
        ("Platform", each_once(|score| &score.criteria.label)),
        ("Mode", each_once(|score| mode(score.criteria.mode))),
        ("Input report", input),
        ("Date", ws.today().to_string()),
        ("Total findings analyzed", scored.len().to_string()),
        ("findings version", env!("CARGO_PKG_VERSION").to_owned()),
    ]);
    head.rule();
    head.heading(2, "Summary");
    let row = |entry: &&Scored| {
        let score = &entry.score;
        let claimed = Inline::from(Severity::name_of(score.severity.claimed));
        let title = link(entry.finding.title_line(), entry.file.destination(entry.finding));
        [
            id(entry).into(),
            title,
            claimed,
            predicted(score),
            score.points.to_string().into(),
            marked(score.verdict),
        ]
    };
    head.table(["ID", "Title", "Claimed", "Predicted", "Score", "Verdict"], scored.iter().map(row));
    if scored.len() != 1 {
        head.paragraph(inline![CAVEAT, outside_editors(WORTH)]);
    }
    head.rule();
    head.heading(2, "Detailed Results");
    if let [only] = scored {
        // Beside its finding, the page starts with what there is to do.
        page.outside_editors(head);
        let title = link(only.finding.title_line(), only.file.destination(only.finding));
        page.heading(3, inline![outside_editors(format!("[{}] ", id(only))), title]);
        page.append(details(only));
        page.paragraph(toned(Tone::Quiet, inline![CAVEAT, outside_editors(WORTH)]));
        return page;
    }
    page.append(head);
    for entry in scored {
        page.fold(3, format!("[{}] {}", id(entry), entry.finding.title_line()), details(entry));
    }
    page
}

fn details(entry: &Scored) -> Page {
    let (score, mut page) = (&entry.score, Page::default());
    page.facts([
        ("Claimed Severity".into(), Severity::name_of(score.severity.claimed).into()),
        ("Predicted Severity".into(), predicted(score)),
        (in_editors_or("Score", "Acceptance Score"), format!("{}/{CEILING}", score.points).into()),
        (in_editors_or("Readiness", "Verdict"), marked(score.verdict)),
    ]);
    for (heading, write) in sections::ALL {
        page.heading(4, heading);
        write(&mut page, entry);
    }
    page.rule();
    page
}

/// The finding's own id, or else where it is.
fn id(Scored { file, finding, .. }: &Scored) -> String {
    let stem = file.path.file_stem().unwrap_or_default().to_string_lossy();
    match &finding.id {
        Some(id) => id.value.clone(),
        None if finding.in_report => format!("{stem}:{}", finding.line()),
        None => stem.into_owned(),
    }
}

fn mode(mode: Mode) -> &'static str {
    match mode {
        Mode::Contest => "Competitive Audit",
        Mode::Bounty => "Bug Bounty",
        Mode::Audit => "Private Audit",
    }
}

fn marked(verdict: Verdict) -> Inline {
    let (mark, tone) = match verdict {
        Verdict::LikelyValid => ("✅ ", Tone::Good),
        Verdict::Borderline => ("⚠️ ", Tone::Doubtful),
        Verdict::LikelyRejected => ("❌ ", Tone::Bad),
    };
    inline![outside_editors(mark), toned(tone, in_editors_or(verdict.to_string(), verdict.name()))]
}

fn predicted(score: &Score) -> Inline {
    let word = prediction(score);
    in_editors_or(word, if score.severity.is_invalid { "Invalid" } else { word })
}

#[cfg(test)]
mod tests {
    use findings_workspace::testing::Fixture;

    use super::*;

    #[test]
    fn the_report_has_every_part_and_shows_no_image() {
        let fixture = Fixture::new(
            "--- findings.toml\nplatform = \"sherlock\"\n--- findings/a.md\n# [H-01] No sequencer check | ![a](https://example.com/a.png) here",
        );
        let ws = fixture.workspace();
        let scored = crate::pages::score_all(&ws, &[fixture.finding()]).unwrap();
        let text = validation_report(&ws, &[&scored[0]]).markdown();
        let headings: Vec<&str> =
            text.lines().filter_map(|line| line.strip_prefix("#### ")).collect();
        assert_eq!(
            headings,
            [
                "Automatic Invalidators",
                "Severity Assessment",
                "Quality Signals",
                "Score Breakdown",
                "Reasoning",
                "How to Improve Before Submission"
            ]
        );
        assert!(text.contains(r"| H-01 | No sequencer check \| !\[a\](https://example.com/a.png) here | High | Invalid | 5 | ❌ LIKELY REJECTED |"), "{text}");
        assert!(text.contains("**Date**: 2026-06-15") && !text.contains("![a]"));
    }
}
