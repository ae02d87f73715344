//! What the validation report says of one finding.

use findings_platforms::criteria::State;
use findings_syntax::Reply;
use findings_text::page::{Tone, outside_editors, strong, toned};
use findings_text::{CommandId, Page, capitalized, inline};

use super::{Scored, minus};
use crate::deductions::definition;
use crate::{CEILING, FLOOR, Flag, Phase, Rating, Score, Standing, Verdict};

type Writer = fn(&mut Page, &Scored);

pub(super) const ALL: [(&str, Writer); 6] = [
    ("Automatic Invalidators", invalidators),
    ("Severity Assessment", severity),
    ("Quality Signals", signals),
    ("Score Breakdown", breakdown),
    ("Reasoning", reasoning),
    ("How to Improve Before Submission", improvements),
];

fn invalidators(page: &mut Page, entry @ Scored { score, .. }: &Scored) {
    let items = |state| {
        score.raised().filter(move |(raised, _)| raised.state == state).map(
            move |(raised, rule)| {
                let described =
                    (state != State::Dismissed).then(|| format!(" {}", rule.describe()));
                let button = |label| {
                    entry
                        .button(label, CommandId::DismissInvalidator)
                        .with("rule", score.criteria.key_of(rule))
                };
                let (no, yes) =
                    (button("Does not apply…"), button("Applies").with("applies", true));
                let buttons = match (raised.is_answered, state) {
                    (false, State::Dismissed) => None,
                    (true, State::Dismissed) => Some(inline![yes]),
                    (false, _) => Some(inline![no, yes]),
                    (true, _) => Some(inline![no]),
                };
                inline![
                    strong(format!("{}: {}", rule.id, rule.name)),
                    " — ",
                    capitalized(&raised.why),
                    ".",
                    described,
                    buttons
                ]
            },
        )
    };
    if items(State::Triggered).next().is_none() {
        let label = &score.criteria.label;
        page.paragraph(format!(
            "No automatic invalidators triggered for this finding under {label} criteria."
        ));
    }
    page.list(items(State::Triggered));
    page.titled_list("Suspected, and deducting nothing:", items(State::Suspected));
    page.titled_list("Dismissed:", items(State::Dismissed));
}

fn severity(page: &mut Page, Scored { score: Score { severity, criteria, .. }, .. }: &Scored) {
    let mut reasons: String =
        severity.reasons.iter().map(|reason| format!(" {}.", capitalized(reason))).collect();
    if severity.standing == Standing::Aligned && reasons.is_empty() {
        reasons.push_str(" Nothing that the finding states contradicts its claim; whether it meets the definition is for you to judge.");
    }
    page.paragraph(inline![strong(capitalized(&format!("{}.", severity.standing))), reasons]);
    let mut levels: Vec<_> = severity.claimed.into_iter().chain(severity.supported).collect();
    levels.dedup();
    for level in levels.into_iter().filter_map(|severity| criteria.level(severity)) {
        page.quote(definition(level));
    }
}

fn signals(page: &mut Page, entry @ Scored { score, .. }: &Scored) {
    let rows = score.signals.iter().map(|quality| {
        let (mark, tone) = match quality.rating {
            Rating::Strong => ("✅ ", Tone::Good),
            Rating::Weak => ("⚠️ ", Tone::Doubtful),
            Rating::Missing => ("❌ ", Tone::Bad),
        };
        let rate = (quality.rating != Rating::Strong || quality.is_own).then(|| {
            entry
                .button("Rate it yourself…", CommandId::RateSignal)
                .with("signal", quality.signal.key())
        });
        let status = inline![
            outside_editors(mark),
            toned(tone, capitalized(quality.rating.name())),
            format!(": {}", quality.why),
            rate
        ];
        [quality.signal.label().into(), status, minus(quality.points()).into()]
    });
    page.table(["Signal", "Status", "Deduction"], rows);
}

fn breakdown(page: &mut Page, Scored { score, .. }: &Scored) {
    let mut lines = vec![format!("{:<24}{CEILING:>4}", "Starting score:")];
    for (phase, name) in [
        (Phase::Invalidator, "Automatic invalidators:"),
        (Phase::Severity, "Severity misalignment:"),
        (Phase::Quality, "Quality signals:"),
        (Phase::RequiredPoc, "Platform PoC penalty:"),
        (Phase::RedFlag, "Red flags:"),
        (Phase::Evidence, "Wrong evidence:"),
    ] {
        let own = || score.deductions.iter().filter(|deduction| deduction.phase == phase);
        let mut line = format!("{name:<24}{:>4}  ", minus(own().map(|it| it.points).sum()));
        if matches!(phase, Phase::Invalidator | Phase::RedFlag) {
            line.push_str(&own().map(|it| it.label.as_str()).collect::<Vec<_>>().join("; "));
        }
        lines.push(line.trim_end().to_owned());
    }
    let floor = if score.points == FLOOR { "  (the floor)" } else { "" };
    lines
        .push(format!("{:24}----\n{:<24}{:>4}/{CEILING}{floor}", "", "Final score:", score.points));
    page.code_block("text", lines.join("\n"));
}

/// Each deduction with the rule that it rests on; a rule is given once.
fn reasoning(page: &mut Page, entry @ Scored { score, .. }: &Scored) {
    let label = &score.criteria.label;
    let verdict = match score.verdict {
        _ if score.severity.is_refused => {
            format!("{label} does not accept a finding of this severity, whatever its score.")
        }
        Verdict::LikelyValid => format!(
            "At 70 or more, the write-up is ready by the {label} criteria, though a judge may still dispute the bug."
        ),
        Verdict::Borderline => format!(
            "Between 40 and 69, a judge who follows the {label} criteria has grounds to reject or to lower it."
        ),
        Verdict::LikelyRejected => {
            format!("Below 40, the {label} criteria give a judge several grounds to reject it.")
        }
    };
    let open =
        score.raised().filter(|(raised, rule)| raised.state == State::Suspected && rule.confirmed);
    let open: Vec<&str> = open.map(|(_, rule)| rule.id.as_str()).collect();
    let tipping = (!open.is_empty())
        .then(|| format!(" It could tip on {}, which only you can settle.", open.join(" and ")));
    page.paragraph(inline![verdict, tipping]);

    let mut given: Vec<&str> = Vec::new();
    page.list(score.deductions.iter().map(|deduction| {
        let has_own_section = matches!(deduction.phase, Phase::Invalidator | Phase::Severity);
        let is_new = !has_own_section && !given.contains(&deduction.rule.as_str());
        given.push(&deduction.rule);
        let found = format!(" ({}): {}.", minus(deduction.points), deduction.found);
        let clear = deduction.flag.map(|flag| {
            entry.button("Does not apply…", CommandId::AnswerFlag).with("flag", flag.key())
        });
        inline![
            strong(&deduction.label),
            found,
            is_new.then(|| format!(" {}", deduction.rule)),
            clear
        ]
    }));
    let cleared = Flag::ALL.into_iter().filter_map(|flag| {
        let answer = flag.answer_in(entry.finding).filter(|it| it.reply == Reply::No)?;
        let button = entry.button("Applies", CommandId::AnswerFlag).with("flag", flag.key());
        let said = format!(": you answered that it {}.", answer.as_ruling());
        Some(inline![strong(flag.label()), said, button.with("applies", true)])
    });
    page.titled_list("Red flags that you have answered:", cleared);
}

fn improvements(page: &mut Page, Scored { score, .. }: &Scored) {
    let gains =
        score.deductions.iter().map(|it| format!("{} ({}, +{})", it.advice, it.label, it.points));
    let open = score
        .raised()
        .filter(|(raised, _)| raised.state == State::Suspected && !raised.is_answered);
    let questions = open.map(|(_, rule)| {
        format!(
            "Decide whether {} ({}) applies, and say so in the finding before a judge asks.",
            rule.id, rule.name
        )
    });
    let items: Vec<String> = gains.chain(questions).collect();
    if items.is_empty() {
        page.paragraph("Nothing that can be checked mechanically is lacking.");
    }
    page.list(items);
}
