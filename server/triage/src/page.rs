//! The result as a person reads it, the verdict first.

use findings_syntax::Reply;
use findings_text::page::{Button, Inline, Item, Tone, outside_editors, strong, toned};
use findings_text::{CommandId, Page, capitalized, inline};

use crate::{
    Check, CheckResult, GateResult, Question, Quoted, Recommendation, Triage, Verdict, Weight,
    excerpt,
};

type Fact = (Inline, Inline);

/// An id of the JSON as a person would say it.
pub fn in_words(id: impl ToString) -> String {
    id.to_string().replace('_', " ").replace("poc", "PoC")
}

impl Triage {
    /// Adds the parts that hold anything to `page`. `button` makes one that acts on its finding.
    pub fn describe(&self, page: &mut Page, button: &dyn Fn(&str, CommandId) -> Button) {
        let change = |todo: &crate::Todo| {
            let tone = match todo.weight {
                Weight::Blocking => Tone::Bad,
                Weight::Material => Tone::Doubtful,
                Weight::Editorial => Tone::Quiet,
            };
            fact(toned(tone, in_words(todo.weight)), &todo.change)
        };
        let quotes =
            |quoted: &[Quoted]| quoted.iter().map(|quote| Item::new(&quote.text)).collect();

        facts(page, "Result", summary(self, button));
        list(page, "Warnings", self.warnings.iter().map(Item::new).collect());
        list(
            page,
            "Open questions",
            self.open_questions.iter().map(|open| question(open, button)).collect(),
        );
        list(page, "Your answers", self.answers.iter().map(|it| question(it, button)).collect());
        facts(page, "Gates", gates(self));
        facts(page, "Changes to make", self.changes.iter().map(change).collect());
        facts(page, "Report", checklist(&self.report_checklist));
        facts(page, "Proof of concept", proof(self));
        list(page, "The program's rule on automation tools", quotes(&self.automation_policy));
        list(page, "Guidance that you supplied", quotes(&self.guidance));
    }
}

fn question(asked: &Question, button: &dyn Fn(&str, CommandId) -> Button) -> Item {
    let answer = |label: &str, reply: Reply| {
        button(label, CommandId::AnswerTriage)
            .with("question", asked.id.as_str())
            .with("answer", reply.to_string())
    };
    let Some(given) = asked.answer else {
        let by_hand = outside_editors(format!(" Record {}.", asked.usage()));
        return Item::new(inline![
            &asked.question,
            by_hand,
            answer("Yes", Reply::Yes),
            answer("No", Reply::No)
        ]);
    };
    let other = if given == Reply::Yes { Reply::No } else { Reply::Yes };
    Item::new(inline![
        &asked.question,
        " ",
        strong(capitalized(&given.to_string())),
        asked.reason.as_ref().map(|it| format!(": {it}")),
        answer(&format!("Change to {other}"), other)
    ])
}

fn facts(page: &mut Page, heading: &str, facts: Vec<Fact>) {
    if !facts.is_empty() {
        page.heading(2, heading);
        page.facts(facts);
    }
}

fn list(page: &mut Page, heading: &str, items: Vec<Item>) {
    if !items.is_empty() {
        page.heading(2, heading);
        page.list(items);
    }
}

/// Each gate's remarks, then the sources of those that do not pass.
fn gates(triage: &Triage) -> Vec<Fact> {
    let mut facts = Vec::new();
    for gate in &triage.gates {
        let doubts = gate.remarks.iter().filter(|remark| remark.result != GateResult::Pass);
        let mut sources: Vec<_> =
            doubts.filter_map(|it| Some(format!("source: {}", it.source.as_ref()?))).collect();
        sources.dedup();
        let tone = match gate.result {
            GateResult::Pass => Tone::Good,
            GateResult::Uncertain => Tone::Doubtful,
            GateResult::Fail => Tone::Bad,
        };
        let mut label =
            inline![toned(tone, format!("{:9}", gate.result)), " ", in_words(gate.gate)];
        let texts = gate.remarks.iter().map(|remark| Inline::from(&remark.text));
        let texts = texts.chain(sources.into_iter().map(|source| toned(Tone::Quiet, source)));
        facts.extend(texts.map(|text| (std::mem::take(&mut label), text)));
    }
    facts
}

fn summary(triage: &Triage, button: &dyn Fn(&str, CommandId) -> Button) -> Vec<Fact> {
    let tone = match triage.submission_recommendation {
        Recommendation::Submit => Tone::Good,
        Recommendation::SubmitAfterChanges | Recommendation::NeedsInformation => Tone::Doubtful,
        Recommendation::DoNotSubmit => Tone::Bad,
    };
    let mut lines = vec![
        fact("verdict", toned(tone, in_words(triage.verdict))),
        fact("recommendation", in_words(triage.submission_recommendation)),
    ];
    if triage.verdict != Verdict::UnsupportedPlatform {
        let severity = triage
            .severity
            .zip(triage.impact.as_ref())
            .map(|(severity, impact)| format!("{severity}, for \"{}\"", excerpt(impact)));
        lines.extend([
            fact(
                "severity",
                inline![
                    severity.as_deref().unwrap_or("unknown until a listed impact is chosen"),
                    button("Choose the impact…", CommandId::SetImpact)
                ],
            ),
            fact("likelihood", triage.likelihood.as_deref().unwrap_or("not stated")),
            fact("category", triage.target_category.map(in_words).unwrap_or_default()),
            fact("automated triage", in_words(triage.automated_triage_readiness)),
            fact("merits", in_words(triage.human_merits)),
        ]);
    }
    lines
}

fn proof(triage: &Triage) -> Vec<Fact> {
    let requirement = triage.poc_required.zip(triage.poc_required_by.as_ref());
    let requirement = requirement.map(|(is_required, by)| {
        fact("required", format!("{} ({by})", if is_required { "yes" } else { "no" }))
    });
    let run = (!triage.poc_checklist.is_empty())
        .then(|| fact("last run", in_words(triage.poc_execution_status)));
    let terms = triage.poc_terms.iter().map(|term| fact("term", &term.text));
    requirement
        .into_iter()
        .chain(run)
        .chain(checklist(&triage.poc_checklist))
        .chain(terms)
        .collect()
}

/// One line for each result, since the changes above say what to do.
fn checklist(checks: &[Check]) -> Vec<Fact> {
    let results = [
        (CheckResult::Fail, Tone::Bad),
        (CheckResult::Unknown, Tone::Doubtful),
        (CheckResult::Pass, Tone::Good),
    ];
    let lines = results.into_iter().filter_map(|(result, tone)| {
        let items: Vec<_> = checks
            .iter()
            .filter(|check| check.result == result)
            .map(|check| in_words(check.item))
            .collect();
        (!items.is_empty()).then(|| fact(toned(tone, in_words(result)), items.join(", ")))
    });
    lines.collect()
}

fn fact(label: impl Into<Inline>, text: impl Into<Inline>) -> Fact {
    (label.into(), text.into())
}
