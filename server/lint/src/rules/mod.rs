//! Every rule, by family.

pub(crate) mod advice;
mod citations;
mod drift;
mod duplicates;
mod evidence;
mod format;
mod mapping;
pub(crate) mod meta;
mod poc;
pub(crate) mod provenance;
mod reports;
mod review;
mod scoring;
mod status;
pub(crate) mod team;
mod triage;

use findings_text::nearest;
use findings_workspace::FileKind;

use crate::Rule;

/// Each family's title and rules, in the order of the reference.
pub const FAMILIES: &[(&str, &[Rule])] = &[
    ("Format", format::RULES),
    ("Citations", citations::RULES),
    ("Evidence", evidence::RULES),
    ("Drift", drift::RULES),
    ("Writing advice", advice::RULES),
    ("Reports", reports::RULES),
    ("Judging", scoring::RULES),
    ("Duplicates", duplicates::RULES),
    ("Bounty triage", triage::RULES),
    ("The map", mapping::RULES),
    ("Status", status::RULES),
    ("Working as a team", team::RULES),
    ("Proofs of concept", poc::RULES),
    ("Reviews", review::RULES),
    ("The audited repository", provenance::RULES),
    ("Files and settings", meta::RULES),
];

/// The rules of findings that hold for the report's own texts too, beside those of the evidence.
const OF_REPORT_TEXTS: [&str; 4] =
    ["count-mismatch", "dead-reference", "leftover-placeholder", team::OPEN_REMARK.id];

/// Whether `rule`, which is one for findings, runs on a file of that kind.
pub(crate) fn is_for(rule: &Rule, kind: FileKind) -> bool {
    kind == FileKind::Findings
        || (kind == FileKind::ReportText && OF_REPORT_TEXTS.contains(&rule.id))
}

pub fn all() -> impl Iterator<Item = &'static Rule> {
    FAMILIES.iter().flat_map(|(_, rules)| *rules)
}

pub fn ids() -> Vec<&'static str> {
    all().map(|rule| rule.id).collect()
}

pub fn find(id: &str) -> Option<&'static Rule> {
    all().find(|rule| rule.id == id)
}

/// What to tell someone who named a rule `id` that does not exist.
pub fn not_found(id: &str) -> String {
    match nearest(id, ids()) {
        Some(meant) => format!("there is no rule `{id}`; did you mean `{meant}`?"),
        None => format!("there is no rule `{id}`; `findings rule` lists them"),
    }
}

/// The message for an empty section, whose `purpose` is a sentence.
fn empty_section_message(heading: &str, purpose: &str) -> String {
    let mut letters = purpose.trim_end_matches('.').chars();
    let expected: String =
        letters.next().map_or("some text".into(), |it| it.to_lowercase().chain(letters).collect());
    format!("`{heading}` is empty; expected {expected}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Case, with_header};

    #[test]
    fn ids_are_unique() {
        let mut unique = ids();
        unique.sort_unstable();
        unique.dedup();
        assert_eq!(unique.len(), ids().len());
    }

    /// The few rules with no example cannot be shown as text, and the binary's tests cover them.
    #[test]
    fn each_rule_reports_its_bad_example_and_not_its_good_one() {
        let mut wrong = Vec::new();
        for rule in all().filter(|rule| {
            !rule.bad.is_empty() || !meta::RULES.iter().any(|meta| meta.id == rule.id)
        }) {
            let bad = with_header(rule.bad);
            let good = match rule.good.trim_start_matches('\n') {
                good if good.starts_with("--- ") => overlaid(&bad, good),
                good => with_header(good),
            };
            if Case::unchecked(rule, &bad).diagnostics().is_empty() {
                wrong.push(format!("{} is quiet on its bad example", rule.id));
            }
            for (_, found) in Case::unchecked(rule, &good).diagnostics() {
                wrong.push(format!("{} reports its good example: {}", rule.id, found.message));
            }
        }
        assert!(wrong.is_empty(), "{wrong:#?}");
    }

    /// The files of `good`, after those of `bad` that are not Markdown; a later file replaces an
    /// earlier one of the same name.
    fn overlaid(bad: &str, good: &str) -> String {
        let mut keeping = false;
        let kept = bad.lines().filter(|line| {
            keeping = line.strip_prefix("--- ").map_or(keeping, |name| !name.ends_with(".md"));
            keeping
        });
        kept.chain([good]).collect::<Vec<_>>().join("\n")
    }
}
