//! One report that is ready, and what each departure from it leads to.

mod gates;
mod ledger;
mod readiness;

use findings_workspace::testing::Fixture;

use super::*;

const PROGRAM: &str = "platform: immunefi
url: https://example.com/program
retrieved: 2026-06-10
assets:
  - {path: src/Vault.sol, category: smart_contract}
impacts:
  - {name: Permanent freezing of funds, severity: Critical, category: smart_contract}
  - {name: Theft of unclaimed yield, severity: High, category: smart_contract}
primacy_of_impact: [Critical]
poc_required: [Critical]
known_issues:
  - {id: 7, title: Rounding favours the first depositor, source: 'https://example.com/known'}
";

const REPORT: &str = "---
title: A one-wei donation blocks every withdrawal from the vault
severity: Critical
context: [src/Vault.sol]
program_impact: Permanent freezing of funds
triage:
  exploit_holds: yes, reproduced on a fork
  impact_shown: yes
---
## Description
`withdraw` demands that the balance equal the books, which a donation breaks for good.
## Impact
Every deposit stays in the vault for ever.
## Proof of Concept
```solidity
function testFreeze() public {
    vm.createSelectFork(vm.envString(\"RPC\"), 19_000_000);
    vm.expectRevert();
}
```
Run `forge test --mt testFreeze`.
";

/// The program, the report and any further files, to be changed before they are triaged.
#[derive(Clone)]
struct Setup {
    program: String,
    report: String,
    files: String,
}

fn ready() -> Setup {
    let files = "--- src/Vault.sol\n--- src/Router.sol\n--- src/mocks/MockVault.sol\n--- lib/oz/src/Vault.sol\n";
    Setup { program: PROGRAM.into(), report: REPORT.into(), files: files.into() }
}

impl Setup {
    #[track_caller]
    fn report(mut self, old: &str, new: &str) -> Self {
        assert!(self.report.contains(old), "the report has no {old:?}");
        self.report = self.report.replacen(old, new, 1);
        self
    }

    #[track_caller]
    fn program(mut self, old: &str, new: &str) -> Self {
        assert!(self.program.contains(old), "the program has no {old:?}");
        self.program = self.program.replacen(old, new, 1);
        self
    }

    fn terms(self, yaml: &str) -> Self {
        self.program("assets:", &format!("{yaml}\nassets:"))
    }

    fn listing(self, asset: &str) -> Self {
        self.program("{path: src/Vault.sol, category: smart_contract}", asset)
    }

    fn field(self, yaml: &str) -> Self {
        self.report("triage:", &format!("{yaml}\ntriage:"))
    }

    fn answer(self, yaml: &str) -> Self {
        self.report("triage:", &format!("triage:\n  {yaml}"))
    }

    fn title(self, title: &str) -> Self {
        self.report("A one-wei donation blocks every withdrawal from the vault", title)
    }

    fn high(self) -> Self {
        self.report("Permanent freezing of funds", "Theft of unclaimed yield")
            .report("Critical", "High")
    }

    fn poc(self, text: &str) -> Self {
        let old = REPORT.split_once("## Proof of Concept\n").unwrap().1;
        self.report(old, text)
    }

    fn with(mut self, files: &str) -> Self {
        self.files.push_str(files);
        self
    }

    fn ask<T>(&self, question: impl FnOnce(&Case) -> T) -> T {
        let fixture =
            Fixture::new(&format!("{}\n--- findings/report.md\n{}", self.files, self.report));
        let (file, finding) = fixture.finding();
        question(&Case::new(
            &fixture.workspace(),
            file,
            finding,
            &Program::parse(&self.program).unwrap(),
        ))
    }

    fn triage(&self) -> Triage {
        self.ask(|case| case.triage())
    }

    /// `gates` has a letter for each gate: pass, uncertain or fail.
    #[track_caller]
    fn expect(&self, verdict: Verdict, gates: &str) -> Triage {
        let triage = self.triage();
        let letters: String =
            triage.gates.iter().map(|gate| gate.result.to_string().remove(0)).collect();
        assert_eq!((triage.verdict, letters.as_str()), (verdict, gates), "{triage:#?}");
        triage
    }
}

#[test]
fn a_complete_report_with_its_answers_is_ready() {
    let triage = ready().expect(Verdict::Ready, "ppppp");
    let names: Vec<_> = triage.gates.iter().map(|gate| gate.gate.to_string()).collect();
    assert_eq!(names, ["known_issue", "asset", "program_rules", "impact", "primacy_of_impact"]);
    assert_eq!(triage.submission_recommendation, Recommendation::Submit);
    assert_eq!(
        (triage.automated_triage_readiness, triage.human_merits),
        (Readiness::Pass, Merits::Supported)
    );
}

#[test]
fn it_is_not_ready_until_a_person_has_answered() {
    for unanswered in ["", "exploit_holds: no idea"] {
        let triage = ready()
            .report("exploit_holds: yes, reproduced on a fork", unanswered)
            .expect(Verdict::ReadyWithChanges, "ppppp");
        assert_eq!(triage.open_questions[0].id, "exploit_holds");
        assert_eq!(
            (triage.automated_triage_readiness, triage.human_merits),
            (Readiness::Pass, Merits::Uncertain)
        );
    }
}

#[test]
fn an_answer_lapses_when_its_question_is_about_something_else() {
    let unanswered = ready().report("  impact_shown: yes\n", "");
    let question = unanswered.expect(Verdict::ReadyWithChanges, "ppppp").open_questions.remove(0);
    let recorded =
        format!("impact_shown: {}", question.written(findings_syntax::Reply::Yes, "seen"));
    let answered = ready().report("impact_shown: yes", &recorded);
    answered.clone().expect(Verdict::Ready, "ppppp");
    let other = answered
        .program("Permanent freezing", "Direct theft")
        .report("Permanent freezing", "Direct theft");
    assert_eq!(
        other.expect(Verdict::ReadyWithChanges, "ppppp").open_questions[0].id,
        "impact_shown"
    );
}

#[test]
fn only_a_person_refutes_a_claim() {
    for claim in ["exploit_holds", "impact_shown"] {
        let triage = ready()
            .report(&format!("{claim}: yes"), &format!("{claim}: no"))
            .expect(Verdict::InvalidClaim, "ppppp");
        assert_eq!(
            (triage.submission_recommendation, triage.automated_triage_readiness),
            (Recommendation::DoNotSubmit, Readiness::Pass)
        );
    }
}

#[test]
fn an_old_copy_of_the_program_warns_and_decides_nothing() {
    let triage = ready().program("2026-06-10", "2026-05-01").expect(Verdict::Ready, "ppppp");
    assert!(triage.warnings[0].contains("45 days ago"));
    assert_eq!(triage.automated_triage_readiness, Readiness::Unknown);
}

#[test]
fn a_revision_makes_the_mechanical_changes_and_no_others() {
    let key = "0123456789abcdefghij";
    let setup = ready()
        .report("Critical", "Low")
        .report("Permanent freezing of funds", "permanent freezing of funds.")
        .report("vm.envString(\"RPC\")", &format!("\"https://mainnet.infura.io/v3/{key}\""))
        .report("Run `forge test --mt testFreeze`.", "");
    let revision = setup.ask(revise);
    let expected = setup
        .report
        .replace("Low", "Critical")
        .replace("permanent freezing of funds.", "Permanent freezing of funds")
        .replace(key, "REDACTED");
    assert_eq!(revision.text.replace("asset: src/Vault.sol\n", "").trim(), expected.trim());
    assert_eq!(revision.change_log.len(), 4);
    assert_eq!(revision.remaining_risks, ["give the exact command that runs the PoC"]);
    assert!(!serde_json::to_string(&setup.triage()).unwrap().contains(key));
}

#[test]
fn a_wrong_reference_keeps_it_from_being_ready() {
    let triage = ready()
        .report("## Impact", "See src/Vault.sol:900.\n\n## Impact")
        .expect(Verdict::ReadyWithChanges, "ppppp");
    assert!(
        triage.changes.iter().any(|it| it.field == "evidence" && it.change.contains("no line 900"))
    );
}
