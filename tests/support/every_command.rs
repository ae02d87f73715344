//! One use of each command. `parity` fails until a new command has one here.

use serde_json::{Value, json};

use super::{Audit, git};

const THEFT: &str = "grimoire/findings/theft-of-all-deposits-via-reentrancy-in-vault-withdraw.md";
const FEES: &str = "grimoire/findings/anyone-can-redirect-the-fees.md";
const TREASURY: &str = "grimoire/findings/anyone-can-steal-the-fees-via-unprotected-settreasury.md";
const REVIEW: &str = "grimoire/pocs/audit_review/report-abc1234";
const PROGRAM: &str = "programs/harbor.yaml";

/// A name in the server, the words that do the same on the command line, and the server's arguments.
pub type Case = (&'static str, String, Value);

#[rustfmt::skip]
pub fn cases() -> Vec<Case> {
    vec![
        ("init", "init other --platform sherlock".into(), json!({"folder": "other", "platform": "sherlock"})),
        ("initAgent", "init --agent codex".into(), json!({"agent": "codex"})),
        ("template", "template cantina".into(), json!({"platform": "cantina"})),
        ("lookup", "lookup Vault.withdraw".into(), json!({"code": "Vault.withdraw"})),
        ("switchPlatform", "platform cantina".into(), json!({"platform": "cantina"})),
        ("pin", "pin HEAD".into(), json!({"commit": "HEAD"})),
        ("setSeverity", format!("set {FEES} severity medium"), json!({"file": FEES, "value": "medium"})),
        ("setStatus", format!("set {FEES} status fixed"), json!({"file": FEES, "value": "fixed"})),
        ("setImpact", format!("set {FEES} program_impact Theft"), json!({"file": FEES, "value": "Theft"})),
        ("approve", format!("set {FEES} reviewed_by Bo"), json!({"file": FEES, "value": "Bo"})),
        ("settleReading", "set incoming/second.md:3 reading no-finding".into(), json!({"file": "incoming/second.md:3", "value": "no-finding"})),
        ("dismiss", format!("dismiss {FEES} {THEFT} --reason Known"), json!({"file": [FEES, THEFT], "reason": "Known"})),
        ("keepDuplicate", format!("dupes --keep {FEES} --other {TREASURY} --decision dismiss"), json!({"keep": FEES, "other": TREASURY, "decision": "dismiss"})),
        ("takeOutOfGroup", format!("dupes --take-out {FEES} --other {THEFT}"), json!({"take_out": FEES, "other": THEFT})),
        ("compare", format!("dupes --compare {FEES} --other {TREASURY}"), json!({"compare": FEES, "other": TREASURY})),
        ("new", "new Dust --severity low --type rounding".into(), json!({"title": "Dust", "severity": "low", "type": "rounding"})),
        ("newFromSelection", "new Dust --severity low --from src/Vault.sol:25-27".into(), json!({"title": "Dust", "severity": "low", "from": "src/Vault.sol:25-27"})),
        ("newFromTag", "new --tag src/Tagged.sol:2".into(), json!({"tag": "src/Tagged.sol:2"})),
        ("addToFinding", format!("cite src/Vault.sol:25-27 --finding {FEES}"), json!({"code": "src/Vault.sol:25-27", "finding": FEES})),
        ("check", "check".into(), json!({})),
        ("fixAll", "check --fix grimoire/findings/untidy.md".into(), json!({"paths": "grimoire/findings/untidy.md"})),
        ("evidence", format!("evidence {FEES}"), json!({"paths": FEES})),
        ("list", "list --problems".into(), json!({})),
        ("listDocument", "list incoming/second.md".into(), json!({"paths": ["incoming/second.md"]})),
        ("table", "list --sort readiness --status open".into(), json!({"sort": "readiness", "status": "open", "table": false})),
        ("copyTable", "list --severity high".into(), json!({"severity": "high", "csv": false})),
        ("citing", "list --citing src/FeeCollector.sol:29".into(), json!({"citing": "src/FeeCollector.sol:29"})),
        ("drift", "drift --from HEAD".into(), json!({"from": "HEAD"})),
        ("scope", "scope".into(), json!({})),
        ("markReviewed", "scope --reviewed src/Vault.sol:25-27 --auditor a".into(), json!({"reviewed": "src/Vault.sol:25-27", "auditor": "a"})),
        ("markFileReviewed", "scope --reviewed src/Vault.sol --auditor a".into(), json!({"reviewed": "src/Vault.sol:25", "auditor": "a"})),
        ("markUnreviewed", "scope --unreviewed src/Vault.sol:25 --auditor a".into(), json!({"unreviewed": "src/Vault.sol:25", "auditor": "a"})),
        ("markFileUnreviewed", "scope --unreviewed src/Vault.sol --auditor a".into(), json!({"unreviewed": "src/Vault.sol:25", "auditor": "a"})),
        ("tags", "tags".into(), json!({})),
        ("permalink", "permalink src/Vault.sol:25".into(), json!({"citation": "src/Vault.sol:25"})),
        ("score", "score --platform sherlock --write".into(), json!({"platform": "sherlock", "write": true})),
        ("dismissInvalidator", format!("answer rule {FEES} AI-21 --reason Named"), json!({"file": FEES, "rule": "AI-21", "reason": "Named"})),
        ("answerFlag", format!("answer flag {FEES} symptom --applies --reason Yes"), json!({"file": FEES, "flag": "symptom", "applies": true, "reason": "Yes"})),
        ("rateSignal", format!("answer signal {FEES} poc weak"), json!({"file": FEES, "signal": "poc", "rating": "weak"})),
        ("answerTriage", format!("answer triage {FEES} exploit_holds yes --reason Run --program {PROGRAM}"), json!({"file": FEES, "question": "exploit_holds", "answer": "yes", "reason": "Run", "program": PROGRAM})),
        ("dupes", "dupes".into(), json!({})),
        ("settleDuplicate", format!("dupes --settle {FEES} --other {TREASURY} --decision merge"), json!({"settle": FEES, "other": TREASURY, "decision": "merge"})),
        ("triage", format!("triage {THEFT} --program {PROGRAM}"), json!({"file": THEFT, "program": PROGRAM})),
        ("map", "map".into(), json!({})),
        ("leads", "map --leads --contract Vault".into(), json!({"contract": "Vault"})),
        ("addModule", format!("map --place {FEES}"), json!({"place": FEES})),
        ("bundle", "bundle --print --contract Vault".into(), json!({"contract": "Vault"})),
        ("writeBundles", "bundle".into(), json!({})),
        ("merge", "merge incoming/agent.json".into(), json!({"files": ["incoming/agent.json"]})),
        ("report", "report".into(), json!({})),
        ("assignIds", "report --assign-ids".into(), json!({})),
        ("saveReport", "report --assign-ids --output out/report.md".into(), json!({"assign_ids": true, "output": "out/report.md"})),
        ("saveFinalReport", "report --final --output out/report.md".into(), json!({"output": "out/report.md"})),
        ("previewRenumbering", "report --renumber --dry-run".into(), json!({})),
        ("renumber", "report --renumber".into(), json!({})),
        ("export", format!("export {THEFT} --to cantina"), json!({"paths": THEFT, "to": "cantina"})),
        ("form", format!("export {THEFT} --to cantina"), json!({"paths": THEFT, "to": "cantina"})),
        ("qaReport", "export --qa --to code4rena".into(), json!({"to": "code4rena"})),
        ("import", "import incoming/second.md".into(), json!({"files": "incoming/second.md"})),
        ("runPoc", format!("poc --create {FEES}"), json!({"file": FEES, "create": true})),
        ("proveFix", "poc --with-fix grimoire/findings/untidy.md".into(), json!({"file": "grimoire/findings/untidy.md"})),
        ("proveFixWithTests", "poc --with-fix --with-tests grimoire/findings/untidy.md".into(), json!({"file": "grimoire/findings/untidy.md"})),
        ("showFix", "poc --show-fix grimoire/findings/untidy.md".into(), json!({"file": "grimoire/findings/untidy.md"})),
        ("pocs", "poc --last .".into(), json!({})),
        ("runPocsOnFix", format!("drift --run-pocs --from HEAD {FEES}"), json!({"from": "HEAD", "paths": FEES})),
        ("previewAnswers", "import --update --dry-run incoming/answers.csv".into(), json!({"files": "incoming/answers.csv"})),
        ("takeAnswers", "import --update incoming/answers.csv".into(), json!({"files": "incoming/answers.csv"})),
        ("reviewInit", "review init incoming/second.md".into(), json!({"report": "incoming/second.md"})),
        ("reviewNext", format!("review next {REVIEW}"), json!({"folder": REVIEW})),
        ("reviewRecord", format!("review record {REVIEW} H-01 disputed --confidence high --replace"), json!({"folder": REVIEW, "id": "H-01", "outcome": "disputed", "confidence": "high"})),
        ("reviewStatus", format!("review status {REVIEW}"), json!({"folder": REVIEW})),
        ("reviewScorecard", format!("review scorecard {REVIEW}"), json!({"folder": REVIEW})),
        ("rule", "rule stale-snippet".into(), json!({"id": "stale-snippet"})),
        ("schema", "schema fields".into(), json!({"subject": "fields"})),
    ]
}

/// An audit in which each of the [`cases`] has work to do.
pub fn audit() -> Audit {
    let agent =
        json!({"findings": [{"title": "Dust", "root_cause_key": "dust", "confidence": 80}]});
    let audit = Audit::fixture("stored-format-1")
        .with("src/Tagged.sol", "contract Tagged {\n    // @audit-low no event\n    uint256 fee;\n}\n")
        .with("incoming/agent.json", agent.to_string())
        .with("incoming/second.md", "# Audit\n\n## [H-01] Shares are minted twice\n\nText.\n\n## [M-01] Fees round down\n\nText.\n")
        .with("grimoire/findings/untidy.md", "---\ntitle: Untidy\nseverity: high\n---\n\n## Recommendation\n\n```diff\n- uint256 fee;\n+ uint128 fee;\n```\n")
        .with("incoming/answers.csv", "title,status\nUntidy,Fixed\n");
    audit.write(
        "findings.toml",
        format!("platform = \"sherlock\"\n{}", audit.read("findings.toml")),
    );
    audit
}

/// The same, with its code in a repository.
pub fn committed() -> Audit {
    let audit = audit();
    git(&audit, &["init", "--quiet"]);
    git(&audit, &["remote", "add", "origin", "git@github.com:acme/vault.git"]);
    git(&audit, &["add", "src"]);
    git(&audit, &["commit", "--quiet", "--message", "Add the code"]);
    audit
}
