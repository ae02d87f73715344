//! What came with the audited commit is not the auditor's. Nothing that came with it can silence this.

use findings_text::listed;
use findings_workspace::settings::RuleLevel;
use findings_workspace::{Workspace, provenance};

use crate::{Check, Context, Level, Rule, Sink, rules};

pub(super) const RULES: &[Rule] = &[CAME_WITH_THE_CODE];

pub(crate) const CAME_WITH_THE_CODE: Rule = Rule {
    id: provenance::CAME_WITH_THE_CODE,
    level: Level::Warning,
    summary: "A finding is part of the audited commit, or that commit's `findings.toml` silences rules or excludes files.",
    why: "Somebody else wrote it, and it would reach the client as your work. Where no commit id is pinned, the audited commit is the last one that changed code in scope. If such files are yours after all, switch this rule off in a later commit or in the working copy; no comment silences it.",
    bad: "--- findings.toml\ncommit = 'abc1234'\n--- findings/old.md @abc1234\n# Dust stays behind\n--- findings/old.md\n# Dust stays behind",
    good: "--- findings/new.md\n# Anyone can drain the vault",
    check: Check::Provenance(name_findings),
};

fn name_findings(ctx: &Context, out: &mut Sink) {
    if provenance::came_with_the_code(ctx, &ctx.name_of(&ctx.file.path)) {
        for (_, finding) in ctx.file.findings() {
            out.report(finding.anchor(), format!("this finding {}", shipped_finding(ctx)));
        }
    }
}

/// What to say of a finding that came with the code. It follows the finding's name.
pub fn shipped_finding(ws: &Workspace) -> String {
    let pin =
        if ws.settings().commit.is_some() { "" } else { "pin the commit that was audited, or " };
    format!(
        "came with the audited code; put its file under `exclude` in findings.toml or, if it is yours, {pin}switch `{}` off",
        CAME_WITH_THE_CODE.id
    )
}

/// What to say if settings that came with the code hide anything.
pub(crate) fn shipped_settings(ws: &Workspace) -> Option<String> {
    let is_quieter = |(id, level): &(String, RuleLevel)| {
        rules::find(id).is_some_and(|rule| Level::set_by(*level).is_none_or(|it| it < rule.level))
    };
    let silenced = provenance::shipped_levels(ws).into_iter().filter(is_quieter).map(|it| it.0);
    let effects =
        [("silence", Vec::from_iter(silenced)), ("exclude", provenance::shipped_exclusions(ws))];
    let effects = effects.iter().filter(|it| !it.1.is_empty()).map(|(verb, names)| {
        format!("{verb} {}", listed(names.iter().map(|name| format!("`{name}`"))))
    });
    let effects = Some(Vec::from_iter(effects).join(" and ")).filter(|it| !it.is_empty())?;
    provenance::came_with_the_code(ws, findings_workspace::settings::FILE_NAME).then(|| {
        format!("these settings came with the audited code, and they {effects}; take that out unless you want it")
    })
}
