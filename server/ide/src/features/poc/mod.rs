//! A finding's PoC in the editor: a lens and an action to run it, its last result on hover, and an
//! action to start one.

use findings_poc::fix::{FixVerdict, Judgement, diffs};
use findings_poc::{
    LastRun, Poc as PocFile, PocOutcome, Verdict, create, mark_verified, poc_sections,
    proof_of_fix, runnable,
};
use findings_syntax::{Fence, Finding, Role};
use findings_text::{CommandId, Edit, Span, capitalized, markdown, shortened};
use findings_workspace::{Change, Workspace};

use crate::{Action, At, Feature, Hover, Invocation, Lens};

pub(crate) struct Poc;

impl Feature for Poc {
    fn hover(&self, at: &At) -> Option<Hover> {
        let (file, finding) = at.finding()?;
        let is_on_path = finding.poc_paths.iter().any(|path| path.span.touches(at.offset()));
        let is_on_fence =
            |fence: &Fence| at.text.line_of(fence.span.start) == at.text.line_of(at.offset());
        if !is_on_path && !finding.fence_at(at.offset()).is_some_and(is_on_fence) {
            return None;
        }
        let poc =
            runnable(at.ws, file, finding).into_iter().find(|poc| poc.span.touches(at.offset()))?;
        let last = findings_poc::last_run_for(at.ws, finding, &poc);
        let proof = proof_of_fix(at.ws, finding, &poc)
            .map(|it| format!("\n\n{}", markdown::inline(&capitalized(&it.sentence()))));
        let details = last.run.as_ref().map(|run| {
            let Verdict { tests, logs, .. } = &run.verdict;
            let tests = tests.iter().filter(|_| tests.len() > 1).map(ToString::to_string);
            Vec::from_iter(tests.chain(logs.iter().cloned())).join("\n")
        });
        let tests = details.filter(|it| !it.is_empty()).map(|it| markdown::fence("text", &it));
        let said = format!(
            "**PoC** `{}`: {}{}\n\n{}",
            last.outcome,
            markdown::inline(&last.to_string()),
            proof.unwrap_or_default(),
            tests.unwrap_or_default()
        );
        Some(Hover { span: first_line(at, poc.span), markdown: said.trim_end().to_owned() })
    }

    fn actions(&self, at: &At) -> Vec<Action> {
        let Some((file, finding)) = at.finding().filter(|_| at.ws.is_indexed()) else {
            return Vec::new();
        };
        let in_section = finding.role_at(at.offset()) == Some(Role::Poc);
        let mut actions = Vec::new();
        let is_written =
            poc_sections(finding).any(|section| finding.fences_in(section.span).next().is_some());
        if finding.poc_paths.is_empty()
            && !is_written
            && (in_section || finding.anchor().touches(at.offset()))
            && findings_poc::can_scaffold(at.ws, finding)
        {
            actions.push(Action::refactor("Create PoC", create(at.ws, file, finding)));
        }
        let files = runnable(at.ws, file, finding);
        let can_run = files.iter().any(|poc| !poc.frameworks().is_empty());
        let is_on_diff = diffs(finding).iter().any(|fence| fence.span.touches(at.offset()));
        let is_on_poc = in_section || files.iter().any(|poc| poc.span.touches(at.offset()));
        if is_on_diff || is_on_poc {
            let proofs = files.iter().filter_map(|poc| proof_of_fix(at.ws, finding, poc));
            actions.extend(proofs.flat_map(|it| it.still_passing).map(|test| {
                let change =
                    Change::editing(file, vec![findings_poc::record_control(finding, &test)]);
                Action::refactor(format!("Record `{test}` as a control, and no exploit"), change)
            }));
        }
        if is_on_diff {
            let proofs = [
                ("Prove the fix with the PoC", CommandId::ProveFix),
                ("Prove the fix, and run the project's tests", CommandId::ProveFixWithTests),
            ];
            let proofs = proofs
                .map(|(title, command)| Action::refactor(title, Invocation::new(command, at.span)));
            actions.extend(proofs.into_iter().filter(|_| can_run));
            actions.push(Action::refactor(
                "Show how this applies to the code",
                Invocation::new(CommandId::ShowFix, at.span),
            ));
        }
        if !is_on_poc {
            return actions;
        }
        if can_run {
            actions
                .push(Action::refactor("Run the PoC", Invocation::new(CommandId::RunPoc, at.span)));
        }
        let logs = files.iter().find_map(|poc| insert_logs(at.ws, finding, poc));
        actions.extend(logs.map(|edit| {
            Action::refactor("Insert the PoC's logs", Change::editing(file, vec![edit]))
        }));
        let is_open = || {
            matches!(
                findings_poc::last_run(at.ws, file, finding).current(),
                PocOutcome::NotInspected | PocOutcome::NotRunnable
            )
        };
        if (is_written || !files.is_empty()) && is_open() {
            actions.push(Action::refactor(
                "Record that I verified the PoC by reading it",
                Change::editing(file, vec![mark_verified(finding)]),
            ));
        }
        actions
    }

    fn lenses(&self, at: &At) -> Vec<Lens> {
        let mut lenses = Vec::new();
        for (file, finding) in at.findings() {
            for poc in
                runnable(at.ws, file, finding).iter().filter(|poc| !poc.frameworks().is_empty())
            {
                let (span, last) =
                    (first_line(at, poc.span), findings_poc::last_run_for(at.ws, finding, poc));
                lenses.push(Lens {
                    span,
                    title: lens_title(&last),
                    invocation: Invocation::new(CommandId::RunPoc, span),
                });
                if !diffs(finding).is_empty() {
                    let result =
                        proof_of_fix(at.ws, finding, poc).map(|it| format!(" ({})", in_brief(&it)));
                    let title = format!("Prove the fix{}", result.unwrap_or_default());
                    lenses.push(Lens {
                        span,
                        title,
                        invocation: Invocation::new(CommandId::ProveFix, span),
                    });
                }
            }
        }
        lenses
    }
}

pub(crate) fn lens_title(last: &LastRun) -> String {
    let (words, reason) = (last.outcome.words(), after_colon(last.reason.as_deref()));
    match last.outcome {
        PocOutcome::NotInspected => "Run PoC".to_owned(),
        _ if last.stale.is_some() => format!("Run PoC (stale; it last {words}{reason})"),
        _ if last.later.is_some() => format!("Run PoC (could not be run; it {words} before)"),
        _ if last.is_stopped => format!("Run PoC (it fails, now that this is fixed{reason})"),
        _ => format!("Run PoC ({words}{reason})"),
    }
}

fn in_brief(judged: &Judgement) -> String {
    match (judged.still_passing.first(), judged.verdict) {
        (Some(test), _) => format!("{test} still passes"),
        (_, FixVerdict::Unproven) => format!("unproven{}", after_colon(judged.reason.as_deref())),
        (_, verdict) => verdict.words().replacen("the fix", "it", 1),
    }
}

/// As much of `reason` as a lens has room for.
fn after_colon(reason: Option<&str>) -> String {
    reason.map(|reason| format!(": {}", shortened(reason, 60))).unwrap_or_default()
}

fn first_line(at: &At, span: Span) -> Span {
    Span::new(span.start, span.end.min(at.text.line_around(span.start).end))
}

/// Puts what `poc` printed below it, if that is current and is not there yet.
fn insert_logs(ws: &Workspace, finding: &Finding, poc: &PocFile) -> Option<Edit> {
    let last = findings_poc::last_run_for(ws, finding, poc);
    let logs = last.run.as_ref()?.verdict.logs.join("\n");
    let is_news = !finding.slice(finding.span).replace("\r\n", "\n").contains(&logs);
    let end = finding.block_at(poc.span.start).map_or(poc.span.end, |block| block.span.end);
    let text = format!("\n\nIt prints:\n\n{}", markdown::fence("text", &logs));
    (is_news && last.current() == PocOutcome::ExecutedPass)
        .then(|| Edit::insert(finding.text.trim(Span::new(0, end)).end, text))
}

#[cfg(test)]
mod tests {
    use findings_poc::testing::stored_run;

    use super::*;
    use crate::testing::{action_titles, after_action, ask, hover};

    const CODE: &str = "--- foundry.toml\n--- src/Vault.sol\ncontract Vault {}\n--- test/A.t.sol\n";

    fn finding(title: &str, rest: &str) -> String {
        format!(
            "{CODE}--- grimoire/findings/a.md\n---\ntitle: {title}\ncontext: [src/Vault.sol]\n---\n## Description\nIt leaks.\n{rest}"
        )
    }

    #[test]
    fn the_last_result_is_on_the_path() {
        let files = finding("Drain", "## Proof of Concept\n@test/A.t$0.sol\n");
        let titles = |files: &str| {
            ask(files, |at| Poc.lenses(at)).into_iter().map(|lens| lens.title).collect::<Vec<_>>()
        };
        assert_eq!(titles(&files), ["Run PoC"]);
        let failed = files + &stored_run("test/A.t.sol", PocOutcome::ExecutedFail, "![x](y)");
        assert_eq!(titles(&failed), ["Run PoC (failed: ![x](y))"]);
        assert!(
            hover(&failed).contains(r"`executed_fail`: failed on 2026-06-15: !\[x\](y)"),
            "{}",
            hover(&failed)
        );
        assert!(!action_titles(&failed).iter().any(|title| title.contains("verified")));
    }

    #[test]
    fn a_created_poc_is_referred_to() {
        for (title, rest) in [
            ("Dr$0ain", ""),
            ("Drain", "## Proof of Concept$0\n## Recommendation\n"),
            ("Drain", "## Proof of Concept\nNone yet.$0\n"),
        ] {
            let after = after_action(&finding(title, rest), "Create PoC");
            let ws = after.workspace();
            let (file, finding) = ws.findings().next().unwrap();
            let name = &findings_poc::pocs(&ws, file, finding)[0].name;
            assert_eq!(name, "grimoire/pocs/drain.t.sol");
            assert!(
                ws.file(name)
                    .unwrap()
                    .text
                    .contains("import {Vault} from \"../../src/Vault.sol\";")
            );
            assert_eq!(file.text().contains("None yet."), rest.contains("None yet."));
        }
    }

    #[test]
    fn the_auditor_can_vouch_for_an_inline_poc() {
        let after = after_action(
            &finding("Drain", "## Proof of Concept$0\n```\ndrain();\n```\n"),
            "Record that I verified",
        );
        let ws = after.workspace();
        let (file, finding) = ws.findings().next().unwrap();
        assert_eq!(
            findings_poc::last_run(&ws, file, finding).outcome,
            PocOutcome::StaticallyVerifiedNotExecuted
        );
    }
}
