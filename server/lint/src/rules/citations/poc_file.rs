//! The `@path` references of the Proof of Concept.

use findings_code::solidity::is_solidity;
use findings_poc::scaffold;
use findings_syntax::Finding;
use findings_text::{Edit, paths};
use findings_workspace::ReadError;
use findings_workspace::{PathMatch, Step, Workspace};

use crate::{Check, Context, Level, Rule, Sink};
use findings_evidence::holds_code_like;

pub(super) const MISSING_POC_FILE: Rule = Rule {
    id: "missing-poc-file",
    level: Level::Warning,
    summary: "An `@path` in the Proof of Concept names no file.",
    why: "The finding claims a proof that nobody can run. Saying that there is none yet is fine.",
    bad: "## Proof of Concept\n\n@test/Drain.t.sol",
    good: "--- test/Drain.t.sol\ncontract DrainTest {}\n--- findings/drain.md\n## Proof of Concept\n\n@test/Drain.t.sol",
    check: Check::Finding(missing_poc_file),
};

fn missing_poc_file(ctx: &Context, finding: &Finding, out: &mut Sink) {
    for path in &finding.poc_paths {
        let written = &path.value;
        let stands_alone = finding
            .text
            .line(finding.text.line_of(path.span.start))
            .split_whitespace()
            .nth(2)
            .is_none();
        // On a platform `@` is no convention, and in a sentence it mostly starts a package's name.
        let is_file = paths::file_name(written).contains('.')
            && (stands_alone || holds_code_like(ctx, written));
        if finding.in_report || !(finding.template.frontmatter || is_file) {
            continue;
        }
        match ctx.find_path(written) {
            PathMatch::OutsideRoot => {
                out.report(
                    path.span,
                    format!("`{written}` leads outside the root; expected a path from the root"),
                );
            }
            PathMatch::One(name) => {
                if let Err(
                    why @ (ReadError::Hidden | ReadError::LinkToHidden | ReadError::OutsideRoot),
                ) = ctx.file(&name)
                {
                    out.report(path.span, format!("`{name}` {why}")).at_most(Level::Warning);
                }
            }
            PathMatch::None => {
                let meant = nearest_of_its_kind(ctx, written);
                let remedy = meant
                    .as_ref()
                    .map_or("write it, or say that there is no PoC yet".into(), |it| {
                        format!("did you mean `{it}`?")
                    });
                let diagnostic =
                    out.report(path.span, format!("there is no file `{written}`; {remedy}"));
                // Hidden folders hold the settings of git and of editors, and never a PoC.
                if !written.split('/').any(|part| part.starts_with('.') || part.is_empty()) {
                    let text = if is_solidity(written) {
                        scaffold(ctx, finding, written, None)
                    } else {
                        String::new()
                    };
                    let file = Step::Create { path: ctx.path_of(written), text };
                    diagnostic.file_fix(format!("Create `{written}`"), file);
                }
                if let Some(meant) = meant {
                    let is_first = is_slip_for(written, &meant);
                    diagnostic.unsafe_fix(
                        format!("Change to `{meant}`"),
                        Edit::replace(path.span, meant),
                    );
                    if is_first {
                        diagnostic.fixes.reverse();
                    }
                }
            }
            _ => {}
        }
    }
}

/// A name that differs in its number is another finding's proof, as `H02.t.sol` is beside `H01.t.sol`.
fn is_slip_for(written: &str, name: &str) -> bool {
    let digits = |path| paths::file_name(path).matches(char::is_numeric);
    digits(written).eq(digits(name))
}

/// `Vault.t.sol` is no slip for `Vault.sol`.
fn nearest_of_its_kind(ws: &Workspace, path: &str) -> Option<String> {
    ws.nearest_path(path).filter(|name| name.contains(".t.") == path.contains(".t."))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::case;

    const START: &str = "--- pocs/drain.t.sol\n--- src/Vault.sol\n--- findings/a.md\n---\ntitle: Drain\ncontext: [src/Vault.sol]\n---\n## Proof of Concept\n\n";

    #[test]
    fn every_way_to_write_a_path_is_checked() {
        let text = "@pocs/drian.t.sol\n ^^^^^^^^^^^^^^^^ did you mean\n\n- `@pocs/x.py`\n    ^^^^^^^^^ write it\n- @poc ../y.sh\n       ^^^^^^^ outside";
        case(&MISSING_POC_FILE, &format!("{START}{text}"));
    }

    #[test]
    fn tags_handles_and_an_honest_note_are_not_paths() {
        case(
            &MISSING_POC_FILE,
            &format!(
                "{START}No PoC yet; ask @auditor.\n\n@audit here\n\n@> there\n\n@pocs/drain.t.sol"
            ),
        );
        case(&MISSING_POC_FILE, "# T\n\n## PoC\n\n@chainlink/contracts must be installed.");
    }

    #[test]
    fn the_file_that_is_made_says_what_it_proves() {
        let case = case(&MISSING_POC_FILE, &format!("{START}@test/Vault.t.sol\n ^^^^^^^^^^^^^^^^"));
        let (_, diagnostic) = case.diagnostics().remove(0);
        let [Step::Create { path, text }] = diagnostic.fixes[0].steps.as_slice() else {
            panic!("{diagnostic:?}")
        };
        assert_eq!(*path, case.fixture.path("test/Vault.t.sol"));
        assert!(text.contains("Drain"), "{text}");
    }

    #[test]
    fn a_slip_is_mended_first_and_another_number_is_made_first() {
        let first_fix = |path: &str| {
            let text = format!("--- pocs/h01.t.sol\n{START}@{path}\n {}", "^".repeat(path.len()));
            case(&MISSING_POC_FILE, &text).diagnostics().remove(0).1.fixes.remove(0).title
        };
        assert_eq!(first_fix("pocs/drian.t.sol"), "Change to `pocs/drain.t.sol`");
        assert_eq!(first_fix("pocs/h02.t.sol"), "Create `pocs/h02.t.sol`");
    }
}
