//! What is written into a finding about its PoC.

use findings_code::solidity::is_solidity;
use findings_syntax::{Finding, Role, Section, key, yaml};
use findings_text::{Edit, paths};
use findings_workspace::{Change, FindingFile, Workspace};

use crate::find::controls;
use crate::{PocOutcome, free_name, scaffold};

/// Makes a Foundry test for `finding`, at the path that it names or else at a new one.
pub fn create(ws: &Workspace, file: &FindingFile, finding: &Finding) -> Change {
    let named = finding.poc_paths.iter().find_map(|path| {
        paths::name_under(ws.root(), &ws.path_of(&path.value)).filter(|name| is_solidity(name))
    });
    let name = named.clone().unwrap_or_else(|| free_name(ws, file, finding));
    let edits = named.is_none().then(|| refer(finding, &format!("@{name}")));
    Change::creating(ws.path_of(&name), scaffold(ws, finding, &name, None)).edit(
        &file.path,
        file.text(),
        edits.into_iter().collect(),
    )
}

/// Records the auditor's word that the PoC holds, though it was not run.
pub fn mark_verified(finding: &Finding) -> Edit {
    finding.set_field(key::POC_STATUS, PocOutcome::StaticallyVerifiedNotExecuted.name())
}

/// Records in `finding` that the test of that name is a control.
pub fn record_control(finding: &Finding, test: &str) -> Edit {
    let mut all = controls(finding);
    let test = test.trim_end_matches("()").to_owned();
    all.extend((!all.contains(&test)).then_some(test));
    let items = Vec::from_iter(all.iter().map(|name| yaml::quote_item(name)));
    finding.set_field(key::POC_CONTROLS, &format!("[{}]", items.join(", ")))
}

pub fn poc_sections(finding: &Finding) -> impl Iterator<Item = &Section> {
    finding.sections.iter().filter(|section| section.role == Some(Role::Poc))
}

/// Puts `reference` first in the Proof of Concept, and keeps what the author wrote there.
fn refer(finding: &Finding, reference: &str) -> Edit {
    let slot = finding.template.sections.iter().position(|section| section.role == Role::Poc);
    match (poc_sections(finding).next(), slot) {
        (Some(section), _) if section.body.is_empty() => {
            Edit::insert(finding.text.trim(section.span).end, format!("\n\n{reference}"))
        }
        (Some(section), _) => Edit::insert(section.body.start, format!("{reference}\n\n")),
        (None, Some(slot)) => finding.add_section(slot, reference),
        (None, None) => finding.append_section("Proof of Concept", reference),
    }
}
