//! What each command costs on ten times the input.

use std::fs::{self, File};

use fastrand::Rng;
use serde_json::json;

use crate::commands::measure;
use crate::support::{Audit, FINDING, generated, git};

pub const FIRST: &str = "grimoire/findings/finding-0.md";
const REVIEW: &str = "test/audit_review/report";

pub fn all() {
    println!("\n| Input | Command | Time at first | Time grows by | Memory grows by |");
    println!("|---|---|---|---|---|");
    many_findings();
    many_sources();
    moved_code();
    long_report();
    many_files_to_import();
    awkward_shapes();
}

fn many_findings() {
    let commands = [
        "check",
        "check --fix",
        "list",
        "list --citing src/Vault0.sol:7",
        "evidence",
        "score",
        "score --write",
        "dupes",
        "export --to json",
        "export --to sarif",
        "report",
        "report --final",
        "report --renumber",
        "report --assign-ids --output out/report.html",
        "report --output out/report.docx",
        &format!("check {FIRST}"),
        &format!("set {FIRST} reviewed_by Ada"),
        "poc --last .",
        "lookup Vault0.depositVault0",
        "new Dust --severity low",
        &format!("cite src/Vault0.sol:6-8 --finding {FIRST}"),
        &format!("set {FIRST} status fixed"),
        &format!("dismiss {FIRST}"),
        &format!("answer signal {FIRST} poc weak"),
        &format!("triage {FIRST} --program harbor.yaml"),
        "pin HEAD",
        "platform sherlock",
        "template",
        "hook",
    ];
    tenfold("300 findings", &commands, |times| {
        let program = Audit::repository().join("fixtures/stored-format-1/programs/harbor.yaml");
        generated::audit(300 * times, 120).with("harbor.yaml", fs::read(program).unwrap())
    });
}

fn many_sources() {
    let commands = [
        "check",
        "map",
        "bundle",
        "scope",
        "scope --reviewed src --auditor a",
        "tags",
        "lookup Vault0.depositVault0",
        "permalink src/Vault0.sol:7",
    ];
    tenfold("120 source files", &commands, |times| {
        let audit = generated::audit(300, 120 * times);
        edit_sources(&audit, 120 * times, |text| text + "// @audit-low no event\n");
        audit
    });
    tenfold("The same, not yet set up", &["init"], |times| {
        let audit = generated::audit(300, 120 * times);
        fs::remove_file(audit.path("findings.toml")).unwrap();
        audit
    });
    tenfold("The same, all reviewed", &["scope"], |times| {
        let audit = generated::audit(300, 120 * times);
        // Marks that are committed together with the code would not count.
        commit(&audit);
        audit.json(&["scope", "--reviewed", "src", "--auditor", "a"]);
        audit
    });
}

fn moved_code() {
    let commands = ["check", "drift", "drift --unexplained", "drift --apply"];
    tenfold("300 findings in 120 files that moved", &commands, |times| {
        let audit = generated::audit(300 * times, 120 * times);
        commit(&audit);
        let audited = git(&audit, &["rev-parse", "HEAD"]);
        edit_sources(&audit, 120 * times, |text| format!("// A licence.\n{text}"));
        audit.with("findings.toml", format!("commit = \"{audited}\"\n"))
    });
}

fn long_report() {
    let with_report = |times: usize| {
        let report = generated::report(&mut Rng::with_seed(2), 120, 100 * times);
        generated::audit(0, 120).with("report.md", report).with("foundry.toml", "")
    };
    let commands = [
        "check",
        "evidence",
        "score",
        "dupes",
        "report",
        "import report.md",
        "review init report.md",
    ];
    tenfold("A report of 100 findings", &commands, with_report);
    let commands = ["next", "status", "scorecard"].map(|step| format!("review {step} {REVIEW}"));
    let record = format!("review record {REVIEW} M-01 disputed --confidence high --replace");
    let commands = commands.iter().chain([&record]).map(String::as_str);
    let commands = Vec::from_iter(commands.chain(["check test"]));
    tenfold("Its review, half done", &commands, |times| {
        let audit = with_report(times);
        commit(&audit);
        let made = audit.run(&["review", "init", "report.md"]).stdout;
        fs::rename(audit.path(made.trim()), audit.path(REVIEW)).unwrap();
        for id in (1..=50 * times).map(|number| format!("M-{number:02}")) {
            audit.json(&["review", "record", REVIEW, &id, "disputed", "--confidence", "high"]);
        }
        audit
    });
    tenfold("The same report, imported", &["import report.md --update"], |times| {
        let audit = with_report(times);
        audit.json(&["import", "report.md"]);
        audit
    });
}

fn many_files_to_import() {
    tenfold("300 files of findings", &["import incoming/*"], |times| {
        let mut rng = Rng::with_seed(3);
        (0..300 * times).fold(generated::audit(0, 120), |audit, number| {
            audit.with(&format!("incoming/{number}.md"), generated::finding(&mut rng, 120))
        })
    });
    tenfold("3,000 JSON findings", &["merge answers.json"], |times| {
        let finding = |number: usize| json!({ "title": format!("Flaw {}", number / 2), "confidence": number % 100 });
        let findings = Vec::from_iter((0..3000 * times).map(finding));
        Audit::new().with("answers.json", json!({ "findings": findings }).to_string())
    });
}

fn awkward_shapes() {
    tenfold("One family of 200 duplicates", &["dupes"], |times| {
        (0..200 * times).fold(Audit::vault(), |audit, number| {
            let text = FINDING.replace("Any depositor", &format!("Depositor{number}"));
            audit.with(&generated::finding_name(number), text)
        })
    });
    tenfold("A chain of 20 bases", &["map", "bundle"], |times| {
        let contracts = (1..=20 * times).map(|it| {
            let base = it - 1;
            format!("contract C{it} is C{base} {{ function f{it}() public {{ f{base}(); }} }}\n")
        });
        let chain: String = contracts.collect();
        Audit::new()
            .with("src/C.sol", format!("contract C0 {{ function f0() public {{}} }}\n{chain}"))
    });
}

/// Prints what each of `commands` costs on `audit(10)` beside `audit(1)`. Git puts back what a run has
/// changed.
fn tenfold(input: &str, commands: &[&str], audit: impl Fn(usize) -> Audit) {
    let audits = [audit(1), audit(10)];
    for audit in &audits {
        // Only `hook` reads its input.
        audit.write("event", json!({ "hook_event_name": "Stop" }).to_string());
        commit(audit);
    }
    for words in commands {
        let [small, large] = audits.each_ref().map(|audit| {
            measure(|| {
                git(audit, &["reset", "--hard", "--quiet"]);
                git(audit, &["clean", "-dx", "--force", "--quiet"]);
                let mut command = audit.command(&[]);
                for word in words.split(' ') {
                    match word.strip_suffix("/*").map(|it| fs::read_dir(audit.path(it)).unwrap()) {
                        Some(files) => command.args(files.map(|file| file.unwrap().path())),
                        None => command.arg(word),
                    };
                }
                command.stdin(File::open(audit.path("event")).unwrap());
                command
            })
        });
        println!(
            "| {input} | `{words}` | {:.0} ms | {:.1} | {:.1} |",
            small.time,
            large.time / small.time,
            large.peak_memory / small.peak_memory
        );
    }
}

pub fn commit(audit: &Audit) {
    if !audit.path(".git").exists() {
        git(audit, &["init", "--quiet"]);
        git(audit, &["remote", "add", "origin", "git@github.com:acme/vault.git"]);
    }
    git(audit, &["add", "--all", "--force"]);
    git(audit, &["commit", "--quiet", "--message", "Add the input"]);
}

fn edit_sources(audit: &Audit, count: usize, edit: impl Fn(String) -> String) {
    for name in (0..count).map(|number| format!("src/{}.sol", generated::contract_name(number))) {
        audit.write(&name, edit(audit.read(&name)));
    }
}
