//! `@audit` tags that wait for a finding.

use std::sync::Arc;

use findings_evidence::{Tag, tags_in};
use findings_workspace::{SourceFile, Workspace};

use crate::{Check, Level, Rule, Sink};

pub(super) const RULE: Rule = Rule {
    id: "unwritten-tag",
    level: Level::Hint,
    summary: "No finding was made from an `@audit` tag, and none cites its code and repeats its words.",
    why: "A lead that is never written up is a lost finding. Write it up, or clear it as `@audit-ok`. It is shown in open files of code; `findings tags` lists them all.",
    bad: "
--- src/Vault.sol
contract Vault {
    // @audit Anyone can call this.
    function sweep() external {}
}",
    good: "
--- findings/sweep.md
Anyone can call this function (src/Vault.sol:3).",
    check: Check::Source(check),
};

fn check(ws: &Workspace, file: &Arc<SourceFile>, out: &mut Sink) {
    for tag in tags_in(ws, file).into_iter().filter(Tag::is_open).filter(|_| ws.is_indexed()) {
        out.report(tag.span, "no finding writes this up yet");
    }
}
