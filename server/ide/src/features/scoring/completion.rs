//! Completes the fields that the score reads, with only what the active platform accepts.

use findings_platforms::criteria::{self, Criteria};
use findings_score::stated::Axis;
use findings_score::{Flag, Rating, Signal};
use findings_syntax::{Answer, Reply, key, yaml};
use findings_text::markdown::inline;
use findings_text::{Span, one_line};

use crate::{At, Completion, CompletionKind};

pub(super) fn completions(at: &At) -> Option<Vec<Completion>> {
    let (_, finding) = at.finding()?;
    let field =
        at.fields(finding)?.entries.iter().rfind(|field| field.key.span.start < at.offset())?;
    let line = at.line_before();
    let is_nested = line.starts_with(' ');
    let typed = line.split_once(": ").map(|(_, value)| value.trim_start());
    if !is_nested && (typed.is_none() || !line.starts_with(&field.key.value)) {
        return None;
    }
    let span = at.typed(typed.unwrap_or(line.trim_start()));
    let criteria = at.ws.criteria(finding).ok()?;
    let value = |label: &str| Completion::new(CompletionKind::Value, span, label);
    let key = |label: &str| {
        Completion::new(CompletionKind::Key, span, label).inserting(format!("{label}: "))
    };
    Some(match (field.key.value.as_str(), is_nested, typed.is_some()) {
        (key::INVALIDATORS, true, false) => {
            let rules = criteria.invalidators.iter();
            rules
                .map(|rule| {
                    key(&criteria.key_of(rule))
                        .detail(&rule.name)
                        .documentation(inline(&rule.describe()))
                })
                .collect()
        }
        (key::SIGNALS, true, false) => {
            Signal::ALL.map(|signal| key(signal.key()).detail(signal.label())).to_vec()
        }
        (key::RED_FLAGS, true, false) => {
            Flag::ALL.map(|flag| key(flag.key()).detail(flag.label())).to_vec()
        }
        (key::SIGNALS, true, true) => Rating::ALL.map(|rating| value(rating.name())).to_vec(),
        (key::INVALIDATORS | key::RED_FLAGS, true, true) => [Reply::Yes, Reply::No]
            .map(|reply| value(&Answer { reply, reason: "" }.as_ruling()))
            .to_vec(),
        // A bounty program has its own list.
        (key::PROGRAM_IMPACT, false, _) if at.ws.settings().program.is_none() => {
            impacts(&criteria, span)
        }
        (name, false, _) => {
            let axis = Axis::ALL.into_iter().find(|axis| axis.key() == name)?;
            let ratings = axis.ratings(criteria.matrix.as_ref()?).iter();
            ratings
                .map(|(rating, definition)| value(rating.name()).documentation(inline(definition)))
                .collect()
        }
        _ => return None,
    })
}

fn impacts(criteria: &Criteria, span: Span) -> Vec<Completion> {
    let offer = |impact: &criteria::Impact| {
        let title = one_line(&impact.name);
        let detail = format!("{}, {}", impact.severity, impact.category);
        Completion::new(CompletionKind::Value, span, &title)
            .inserting(yaml::quote(&title))
            .detail(detail)
    };
    criteria.impacts.iter().map(offer).collect()
}
