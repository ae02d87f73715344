//! Scores in brief. Each rule is given once, at the end, and cited by its number.

use std::path::Path;

use findings_platforms::criteria::State;
use findings_syntax::Severity;
use findings_text::page::{code, line_break, strong};
use findings_text::{Page, inline};

use super::{Scored, minus, prediction, tally};

/// `display` gives a file's path as the reader should see it.
pub fn summary(scored: &[&Scored], display: impl Fn(&Path) -> String) -> Page {
    let mut page = Page::new("Scores");
    let mut rules = Vec::new();
    for Scored { file, finding, score } in scored {
        let reasons: String =
            score.severity.reasons.iter().map(|reason| format!("; {reason}")).collect();
        let claimed = Severity::name_of(score.severity.claimed);
        let head = inline![
            strong(score.verdict.to_string().to_uppercase()),
            "  ",
            finding.title_line(),
            line_break(),
            code(format!("{}:{}", display(&file.path), finding.line())),
            line_break(),
            format!(
                "{}: claimed {claimed}, predicted {}{reasons}",
                score.criteria.label,
                prediction(score)
            ),
        ];
        let mut rows = vec![(score.points.to_string(), head)];
        for it in &score.deductions {
            let found =
                format!("{}: {} [{}]", it.label, it.found, number(&mut rules, it.rule.clone()));
            rows.push((minus(it.points), inline![found, line_break(), "  ", &it.advice]));
        }
        for (raised, rule) in score.raised() {
            let state = match raised.state {
                State::Triggered => continue,
                State::Suspected => "suspected",
                State::Dismissed => "dismissed",
            };
            let cited = number(&mut rules, rule.describe());
            rows.push((
                minus(0),
                format!("{} {}, {state}: {} [{cited}]", rule.id, rule.name, raised.why).into(),
            ));
        }
        page.facts(rows.into_iter().map(|(points, text)| (format!("{points:>4}"), text)));
    }
    page.facts((1..).zip(&rules).map(|(number, rule)| (format!("[{number}]"), rule)));
    page.paragraph(tally(scored));
    page
}

/// The number of `rule` among `rules`, to which it is added if it is new.
fn number(rules: &mut Vec<String>, rule: String) -> usize {
    if let Some(index) = rules.iter().position(|known| *known == rule) {
        return index + 1;
    }
    rules.push(rule);
    rules.len()
}
