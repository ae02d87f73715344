//! Shows and completes the ids of weakness registries.

use findings_evidence::{Registry, RegistryEntry, RegistryId};
use findings_syntax::Finding;

use crate::{At, Completion, CompletionKind, Hover};

pub(super) fn hover(at: &At, finding: &Finding) -> Option<Hover> {
    let reference = RegistryId::all_in(finding)
        .into_iter()
        .find(|found| found.span.touches(at.offset()) && found.is_well_formed())?;
    let (id, number) = (finding.slice(reference.span), reference.number);
    let note = match reference.registry {
        Registry::Swc => "SWC Registry, which has had no new entry since 2020.".to_owned(),
        Registry::Scwe => "OWASP Smart Contract Weakness Enumeration.".to_owned(),
        Registry::TopTen => "OWASP Smart Contract Top 10. The number is a rank, and means another entry in each edition.".to_owned(),
        Registry::Cwe => format!("[{id}](https://cwe.mitre.org/data/definitions/{number}.html){}", mapped_to(number)),
        Registry::Cve => format!("[{id}](https://www.cve.org/CVERecord?id={id})"),
        Registry::Eip => format!("[{id}](https://eips.ethereum.org/EIPS/eip-{})", number.trim_end_matches(char::is_alphabetic)),
    };
    let parts: Vec<String> = reference.entries().iter().map(describe).chain([note]).collect();
    Some(Hover { span: reference.span, markdown: parts.join("\n\n") })
}

/// After `SWC-` or `SCWE-`, each id with its title.
pub(super) fn completions(at: &At) -> Option<Vec<Completion>> {
    let before = at.line_before().trim_end_matches(|c: char| c.is_ascii_digit());
    let registry = [Registry::Swc, Registry::Scwe]
        .into_iter()
        .find(|registry| before.ends_with(registry.prefix()))?;
    let typed = &at.line_before()[before.len() - registry.prefix().len()..];
    let span = at.typed(typed);
    let entries = registry.entries().filter(|entry| entry.id.starts_with(typed));
    // In a field a second colon would break the YAML.
    let in_fields = at.finding().is_some_and(|(_, finding)| at.fields(finding).is_some());
    let completion = |entry: RegistryEntry| {
        let titled =
            Completion::new(CompletionKind::Value, span, format!("{}: {}", entry.id, entry.title));
        if in_fields { titled.inserting(entry.id) } else { titled }
    };
    Some(entries.map(completion).collect())
}

fn describe(entry: &RegistryEntry) -> String {
    let cwe = entry.cwe.map(|cwe| format!(" · CWE-{cwe}")).unwrap_or_default();
    let group = entry.group.map(|group| format!(" · SCSVS-{group}")).unwrap_or_default();
    format!("**{}: {}**{cwe}{group}", entry.id, entry.title)
}

/// The entries that their registries file under a CWE.
fn mapped_to(cwe: &str) -> String {
    let entries = [Registry::Swc, Registry::Scwe]
        .into_iter()
        .flat_map(Registry::entries)
        .filter(|entry| entry.cwe == Some(cwe));
    entries.take(6).map(|entry| format!("\n- {}: {}", entry.id, entry.title)).collect()
}
