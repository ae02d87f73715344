//! The fields that a report shows to the client.

use findings_syntax::{Finding, Status, key};
use findings_text::{Edit, nearest};

use crate::{Check, Context, Level, Rule, Sink};

pub(super) const RULES: &[Rule] = &[UNKNOWN_STATUS, SHARED_ID];

const UNKNOWN_STATUS: Rule = Rule {
    id: "unknown-status",
    level: Level::Warning,
    summary: "`status` is not open, acknowledged, partially-fixed, fixed, disputed or dismissed.",
    why: "The report would show the finding as open.",
    bad: "---\ntitle: Fees can be claimed twice\nstatus: fixd\n---",
    good: "---\ntitle: Fees can be claimed twice\nstatus: fixed\n---",
    check: Check::Finding(unknown_status),
};

const SHARED_ID: Rule = Rule {
    id: "shared-id",
    level: Level::Warning,
    summary: "Two findings in one folder have the same `id`.",
    why: "The client's answers and fixes name findings by their ids. A copied file is the usual cause.",
    bad: "--- findings/a.md\n---\nid: F-01\n---\n--- findings/b.md\n---\nid: F-01\n---",
    good: "--- findings/a.md\n---\nid: F-01\n---\n--- findings/b.md\n---\nid: F-02\n---",
    check: Check::Across(shared_id),
};

fn unknown_status(_: &Context, finding: &Finding, out: &mut Sink) {
    let written = finding.field(key::STATUS).and_then(|field| field.value.scalar());
    let Some(written) = written.filter(|it| Status::opening(&it.value).is_none()) else { return };
    let names = Status::ALL.map(Status::name);
    let message = format!(
        "`{}` is no status, so the report shows this finding as open; expected {}",
        written.value,
        names.join(", ")
    );
    let diagnostic = out.report(written.span, message);
    match nearest(&written.value, names) {
        Some(meant) => diagnostic
            .unsafe_fix(format!("Change to `{meant}`"), Edit::replace(written.span, meant)),
        // A team may keep its own stages here, such as `draft`.
        None => diagnostic.at_most(Level::Info),
    };
}

/// An id in a title belongs to its own report or entrant, so only the field counts.
fn shared_id(ctx: &Context, out: &mut Sink) {
    for (_, finding) in ctx.file.findings() {
        let Some(id) = finding.field(key::ID).and_then(|field| field.value.scalar()) else {
            continue;
        };
        let mut others = ctx.findings_with_id(&id.value).into_iter().filter(|(file, _)| {
            file.path != ctx.file.path && file.path.parent() == ctx.file.path.parent()
        });
        if let Some((file, other)) =
            others.find(|(_, other)| other.field_text(key::ID) == Some(&id.value))
        {
            let message = format!(
                "`{}` is also the id of {}; remove one, and assign ids to give it another",
                id.value,
                ctx.name_of(&file.path)
            );
            out.report(id.span, message).related(&file.path, other.anchor(), "the other finding");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::case;

    #[test]
    fn a_slip_is_mended_and_other_firms_words_are_accepted() {
        case(&UNKNOWN_STATUS, "---\nstatus: acknowleged\n        ^^^^^^^^^^^ as open\n---")
            .fixed("status: acknowledged");
        case(&UNKNOWN_STATUS, "---\nstatus: Resolved\n---");
    }

    #[test]
    fn ids_in_titles_and_in_other_folders_may_repeat() {
        case(
            &SHARED_ID,
            "--- findings/a.md\n# [H-01] One\n--- findings/b.md\n# [H-01] Two\n--- findings/c.md\n---\nid: F-01\n---\n--- findings/old/d.md\n---\nid: F-01\n---",
        );
    }
}
