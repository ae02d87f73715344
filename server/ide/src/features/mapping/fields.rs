//! `module_id`, `labels`, `confidence`, `broken_invariant` and `root_cause_key`.

use std::collections::BTreeSet;

use findings_map::{GATE, Guide, Label, Map, Module, written_labels};
use findings_syntax::{Field, Finding, key, yaml};
use findings_text::markdown::code;
use findings_text::{CommandId, listed};

use crate::{Action, At, Completion, CompletionKind, Hover, Invocation};

pub(super) fn hover(at: &At) -> Option<Hover> {
    let (_, finding) = at.finding()?;
    let field = field_at(at, finding).filter(|field| field.span.touches(at.offset()))?;
    let (span, markdown) = match field.key.value.as_str() {
        "confidence" => (field.span, GATE.to_owned()),
        "module_id" if at.ws.is_indexed() => {
            (field.span, describe(Map::of(at.ws).module(&field.value.scalar()?.value)?))
        }
        "labels" => {
            let written = written_labels(finding)
                .into_iter()
                .find(|label| label.span.touches(at.offset()))?;
            let guide = Guide::of(Label::parse(&written.value)?);
            (written.span, format!("{}\n\n{}", guide.purpose, guide.markdown()))
        }
        _ => return None,
    };
    Some(Hover { span, markdown })
}

/// The values that suit the field at the cursor; what the citations suggest comes first.
pub(super) fn completions(at: &At) -> Option<Vec<Completion>> {
    let (_, finding) = at.finding()?;
    let key = field_at(at, finding)?.key.value.as_str();
    let line = at.line_before();
    let value = line.strip_prefix(key).and_then(|rest| rest.strip_prefix(": "));
    let value =
        value.or_else(|| line.trim_start().strip_prefix("- ").filter(|_| key == "labels"))?;
    let typed = if key == "labels" { value.rsplit([',', '[']).next()? } else { value };
    let span = at.typed(typed.trim_start());
    let offer = |value: &str| {
        Completion::new(CompletionKind::Value, span, value).inserting(yaml::quote(value))
    };
    Some(match key {
        "module_id" => {
            let map = Map::of(at.ws);
            let cited = map.derive(at.ws, finding).module_id;
            let mut modules: Vec<&Module> = map.modules.iter().collect();
            modules.sort_by_key(|module| Some(&module.module_id) != cited.as_ref());
            modules
                .iter()
                .map(|module| offer(&module.module_id).documentation(describe(module)))
                .collect()
        }
        "labels" => {
            let cited = Map::of(at.ws).derive(at.ws, finding).labels;
            let others = Label::ALL.into_iter().filter(|label| !cited.contains(label));
            let labels = cited.iter().copied().chain(others);
            labels
                .map(|label| offer(label.name()).documentation(&Guide::of(label).purpose))
                .collect()
        }
        "broken_invariant" => {
            let mut labels = Map::of(at.ws).place(at.ws, finding).labels;
            labels.retain(|&label| label != Label::Generic);
            let all = labels.into_iter().chain([Label::Generic]);
            all.flat_map(|label| {
                Guide::of(label).invariants.iter().map(move |text| offer(text).detail(label.name()))
            })
            .collect()
        }
        "root_cause_key" => {
            let others = at.ws.findings().filter(|(_, other)| !std::ptr::eq(*other, finding));
            let keys: BTreeSet<&str> =
                others.filter_map(|(_, other)| other.field_text(key)).collect();
            keys.into_iter().map(offer).collect()
        }
        _ => return None,
    })
}

/// It runs as a command, so that the map is not made at every move of the cursor.
pub(super) fn action(at: &At) -> Option<Action> {
    let (_, finding) = at.finding()?;
    field_at(at, finding)?;
    let is_unplaced =
        finding.field(key::MODULE_ID).is_none() && finding.field(key::LABELS).is_none();
    let invocation = Invocation::new(CommandId::AddModule, at.span);
    (is_unplaced && !finding.citations.is_empty() && at.ws.listing().has_source())
        .then(|| Action::refactor("Add the module and labels of the cited code", invocation))
}

/// The field that starts last before the cursor, so that a value not yet typed has one too.
fn field_at<'f>(at: &At, finding: &'f Finding) -> Option<&'f Field> {
    at.fields(finding)?.entries.iter().rfind(|field| field.span.start <= at.offset())
}

fn describe(module: &Module) -> String {
    let (core, others) = module.contracts.split_at(module.core_contracts.len());
    let names = |ids: &[String]| listed(ids.iter().map(|id| code(id)));
    let others =
        if others.is_empty() { String::new() } else { format!("\n\nWith: {}", names(others)) };
    format!(
        "**Module** {} ({})\n\nCore: {}{others}",
        code(&module.module_id),
        listed(&module.labels_present),
        names(core)
    )
}

#[cfg(test)]
mod tests {
    use crate::testing::{completed_line, completion_labels, hover};

    fn with_field(field: &str) -> String {
        format!(
            "--- big/Big.sol\ncontract Big {{ function a() external {{}} function b() external {{}} }}\n\
             --- src/Feed.sol\ncontract Feed {{ function latestAnswer() external view {{}} }}\n\
             --- findings/a.md\n---\nroot_cause_key: stale-round\n---\n\
             --- findings/b.md\n---\ncontext: [src/Feed.sol:1]\n{field}\n---\n"
        )
    }

    #[test]
    fn what_the_citations_suggest_is_offered_first() {
        assert_eq!(completion_labels(&with_field("module_id: $0")), ["feed", "big"]);
        assert_eq!(completion_labels(&with_field("labels:\n  - $0"))[..2], ["Oracle", "DEX"]);
        assert!(completion_labels(&with_field("broken_invariant: $0"))[0].contains("heartbeat"));
        assert_eq!(completion_labels(&with_field("root_cause_key: s$0")), ["stale-round"]);
    }

    #[test]
    fn a_label_replaces_only_the_one_being_typed() {
        assert_eq!(
            completed_line(&with_field("labels: [DEX, Or$0]"), "Oracle"),
            "labels: [DEX, Oracle]"
        );
    }

    #[test]
    fn each_field_explains_itself() {
        assert!(
            hover(&with_field("confi$0dence: 75"))
                .contains("| It needs a privileged caller | 25 |")
        );
        assert!(hover(&with_field("module_id: fe$0ed")).contains("Core: `Feed`"));
        assert!(hover(&with_field("labels: [DEX, Va$0ult]")).contains("donation"));
    }
}
