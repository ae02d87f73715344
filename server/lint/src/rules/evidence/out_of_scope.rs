//! Findings about code that is not under audit.

use findings_syntax::{Citation, Finding, Origin, Role};
use findings_text::paths;
use findings_workspace::{Resolution, ScopeSource, history, is_place};

use crate::{Check, Context, Level, Rule, Sink};

pub(super) const RULE: Rule = Rule {
    id: "out-of-scope",
    level: Level::Warning,
    summary: "All the code that the finding cites is out of scope.",
    why: "Such a finding is rejected unread. If it harms code that is in scope, cite that code too.",
    bad: "
--- scope.txt
src/Vault.sol
--- src/Vault.sol
contract Vault {}
--- src/Faucet.sol
contract Faucet {}
--- findings/faucet.md
Anyone can empty src/Faucet.sol:1.",
    good: "
--- findings/faucet.md
Anyone can empty src/Faucet.sol:1, on which src/Vault.sol:1 depends.",
    check: Check::Finding(check),
};

fn check(ctx: &Context, finding: &Finding, out: &mut Sink) {
    let mut outside = Vec::new();
    for citation in &finding.citations {
        // A name stands for its contract, wherever the member is inherited from.
        let names = match (&citation.path, &citation.contract) {
            (None, Some(contract)) => ctx
                .contracts_named(&contract.value)
                .iter()
                .map(|found| found.file.name.clone())
                .collect(),
            _ => match ctx.resolve(finding, citation) {
                Resolution::Found(located) if paths::is_markdown(&located.file.name) => Vec::new(),
                Resolution::Found(located) => {
                    vec![
                        history::place_now(ctx, &located)
                            .map_or(located.file, |now| now.file)
                            .name
                            .clone(),
                    ]
                }
                Resolution::Ambiguous(names) => names,
                Resolution::External => Vec::new(),
                Resolution::Unknown if citation.is_bare() => Vec::new(),
                // What cannot be found may well be in scope.
                _ => return,
            },
        };
        if names.iter().any(|name| ctx.is_in_scope(name)) {
            return;
        }
        outside.extend(names.into_iter().next().map(|name| (citation, name)));
    }
    // Neither the test that proves a finding, nor its output, nor a passing name says where its fault lies.
    let is_a_place = |(citation, name): &&(&Citation, String)| {
        let is_output = citation.origin == Origin::Fence && ctx.role_of(name).is_for_testing();
        is_place(citation) && !is_output && finding.role_at(citation.span.start) != Some(Role::Poc)
    };
    let Some((citation, name)) = outside.iter().find(is_a_place) else { return };
    let by = ctx.scope_of(name).by;
    let is_relied_on = |name: &String| match by {
        ScopeSource::Settings | ScopeSource::Default => false,
        ScopeSource::List(_) => ctx.role_of(name).is_production() && ctx.is_used_in_scope(name),
    };
    let message =
        format!("{name} is out of scope by {by}, and the finding cites nothing that is in scope");
    if outside.iter().any(|(_, name)| is_relied_on(name)) {
        out.report(
            citation.span,
            format!("{message}; code in scope imports what it cites, which some contests count"),
        )
        .at_most(Level::Info);
    } else {
        out.report(citation.span, message);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Case, case};

    const CODE: &str = "--- src/Vault.sol\nimport \"./Base.sol\";\ncontract Vault is Base {}\n--- src/Base.sol\ncontract Base { function pause() external {} }\n--- test/Fake.sol\ncontract Fake {}\n";

    #[test]
    fn one_citation_in_scope_or_in_doubt_is_enough() {
        case(
            &RULE,
            &format!(
                "{CODE}--- findings/a.md
# Only a test
See test/Fake.sol:1.
    ^^^^^^^^^^^^^^^ out of scope by the default exclusions
--- findings/b.md
# Both
See test/Fake.sol:1 and `Vault::pause`.
--- findings/c.md
# A slip
See test/Fake.sol:1 and src/Valut.sol:1.
--- findings/d.md
# Only its proof is cited
## Proof of Concept
Add it to test/Fake.sol:1.
--- findings/e.md
# Only a test's output
```
test/Fake.sol:1: paid twice
```
"
            ),
        );
    }

    #[test]
    fn a_base_of_listed_code_is_only_noted() {
        let level = |scope: &str| {
            Case::unchecked(
                &RULE,
                &format!("{CODE}{scope}\n--- findings/a.md\nSee src/Base.sol:1."),
            )
            .diagnostics()[0]
                .1
                .level
        };
        assert_eq!(level("--- scope.txt\nsrc/Vault.sol"), Level::Info);
        assert_eq!(level("--- findings.toml\nscope = [\"src/Vault.sol\"]"), Level::Warning);
    }
}
