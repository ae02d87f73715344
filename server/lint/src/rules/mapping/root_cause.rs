//! `shared-root-cause`

use std::collections::HashMap;

use findings_syntax::{Finding, Scalar};

use crate::{Check, Context, Level, Rule, Sink};

pub(super) const RULE: Rule = Rule {
    id: "shared-root-cause",
    level: Level::Info,
    summary: "Two findings have the same `root_cause_key`.",
    why: "One root cause is one finding: they should be joined, or one key should change.",
    bad: "--- findings/a.md\n---\nroot_cause_key: stale-index\n---\n--- findings/b.md\n---\nroot_cause_key: stale-index\n---",
    good: "--- findings/a.md\n---\nroot_cause_key: stale-index\n---\n--- findings/b.md\n---\nroot_cause_key: open-setter\n---",
    check: Check::Document(check),
};

fn check(ctx: &Context, out: &mut Sink) {
    let own: Vec<&Scalar> = ctx.file.findings().filter_map(|(_, finding)| key(finding)).collect();
    if own.is_empty() {
        return;
    }
    let mut bearers: HashMap<&str, Vec<_>> =
        own.iter().map(|key| (key.value.as_str(), Vec::new())).collect();
    for (file, key) in ctx.findings().filter_map(|(file, finding)| Some((file, key(finding)?))) {
        bearers.entry(&key.value).and_modify(|all| all.push((file, key.span)));
    }
    for key in own {
        let mut others = bearers[key.value.as_str()].iter();
        if let Some((file, span)) =
            others.find(|(file, span)| file.path != ctx.file.path || *span != key.span)
        {
            let message = format!("{} has this root cause too", ctx.name_of(&file.path));
            out.report(key.span, message).related(&file.path, *span, "the same key");
        }
    }
}

fn key(finding: &Finding) -> Option<&Scalar> {
    finding.field("root_cause_key")?.value.scalar().filter(|key| !key.value.is_empty())
}
