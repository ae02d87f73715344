//! Checks a PoC against what Immunefi asks of its category. It is read, and never run.

use super::hazards::{self, Kind};
use super::proof::{Proof, first_of};
use super::{Case, Check, CheckResult, Todo, Weight};
use crate::program::{Category, Source};

const ENTRY_POINTS: [&str; 14] = [
    "function test",
    "function run(",
    "function main",
    "it(",
    "it.only(",
    "test(",
    "def test",
    "def main",
    "__main__",
    "#[test",
    "::test]",
    "fn main",
    "func test",
    "func main",
];
const FORKS: [&str; 10] = [
    "createfork",
    "createselectfork",
    "--fork-url",
    "forking",
    "hardhat_reset",
    "anvil -f",
    "anvil --fork",
    "mainnet-fork",
    "eth_rpc_url",
    "--fork ",
];
const PINS: [&str; 7] = [
    "--fork-block-number",
    "fork_block",
    "forkblock",
    "blocknumber:",
    "blocknumber =",
    "rollfork(",
    "at block ",
];
const COMMANDS: [&str; 24] = [
    "forge test",
    "forge t ",
    "forge script",
    "hardhat test",
    "hardhat run",
    "npm test",
    "npm run",
    "yarn ",
    "pnpm ",
    "npx ",
    "pytest",
    "python ",
    "python3 ",
    "brownie ",
    "ape test",
    "cargo test",
    "cargo run",
    "cargo nextest",
    "go test",
    "go run",
    "anchor test",
    "move test",
    "docker ",
    "bash ./",
];
const OUTPUTS: [&str; 9] =
    ["assert", "expect", "console", "emit log", "print", "logs:", "[pass]", "require.", "t.log"];
const LOCAL_NETWORKS: [&str; 10] = [
    "local",
    "127.0.0.1",
    "devnet",
    "docker",
    "cluster",
    "simulat",
    "go test",
    "cargo test",
    "func test",
    "#[test",
];
const SCRIPT_LANGUAGES: [&str; 9] =
    ["sh", "bash", "shell", "python", "py", "http", "html", "go", "rust"];

impl Case<'_> {
    /// Whether a PoC is required, and who says so. With no impact chosen, the claim stands in.
    pub(super) fn needs_poc(&self) -> Option<(bool, Source)> {
        let claimed = self
            .finding
            .severity()
            .filter(|_| self.gravest_impact().is_none())
            .map(|severity| (self.category_of(None), severity));
        let chosen = self
            .impacts()
            .filter_map(|impact| Some((self.category_of(Some(impact)), impact.severity?)));
        let answers = chosen
            .chain(claimed)
            .map(|(category, severity)| self.program.needs_poc(category, severity));
        answers.max_by_key(|(is_required, _)| *is_required)
    }

    /// What the PoC must show in each category of the report.
    pub(super) fn poc_checks(&self) -> Vec<Check> {
        let proof = Proof::of(self.ws, self.file, self.finding);
        let is_required = self.needs_poc().is_some_and(|(is_required, _)| is_required);
        let is_hosted = proof.links().any(is_attachment);
        if proof.code().next().is_none()
            && !is_hosted
            && proof.links().next().is_none()
            && (!is_required || is_bare(&proof))
        {
            return vec![absent(is_required)];
        }
        let list = List {
            text: proof.text(),
            weight: if is_required { Weight::Material } else { Weight::Editorial },
            is_hosted,
            proof,
        };
        let mut checks: Vec<Check> = Vec::new();
        for category in self.categories() {
            let own = match category {
                Category::SmartContract => list.for_contracts(),
                Category::BlockchainDlt => list.for_blockchains(self.names_version()),
                Category::WebApp => list.for_web(),
            };
            let is_new = |check: &Check| checks.iter().all(|other| other.item != check.item);
            checks.extend(own.into_iter().filter(is_new).collect::<Vec<_>>());
        }
        checks
    }

    pub(super) fn safety_checks(&self) -> Vec<Check> {
        let kinds = [
            ("no_live_target", Kind::LiveTarget),
            ("no_destructive_payload", Kind::DestructivePayload),
            ("no_private_key", Kind::PrivateKey),
            ("no_rpc_key", Kind::RpcKey),
        ];
        let check = |(item, kind)| {
            let mut hazards =
                hazards::find(self.ws, self.file, self.finding, kind, Some(self.program));
            hazards.retain(|hazard| !hazard.is_harmless);
            let Some(first) = hazards.first() else {
                return Check::new(item, CheckResult::Pass, "none seen");
            };
            let check = Check::new(item, CheckResult::Fail, first.what.as_str());
            let todos = hazards.into_iter().map(|hazard| {
                let change = format!(
                    "on line {}, {}; {}",
                    self.finding.text.line_of(hazard.span.start),
                    hazard.what,
                    hazard.remedy
                );
                Todo { fix: hazard.redaction, ..Todo::new(Weight::Material, "poc", change) }
            });
            Check { todos: todos.collect(), ..check }
        };
        kinds.map(check).into()
    }

    fn names_version(&self) -> bool {
        let is_pinned = |citation: &findings_syntax::Citation| {
            citation.link.as_ref().is_some_and(|link| link.commit().is_some())
        };
        let text = self.finding.slice(self.finding.span).to_ascii_lowercase();
        let is_version = |word: &str| {
            word.strip_prefix('v').is_some_and(|rest| {
                rest.starts_with(|c: char| c.is_ascii_digit()) && rest.contains('.')
            })
        };
        self.ws.pin_of(self.finding).is_some()
            || self.finding.citations.iter().any(is_pinned)
            || text.split([' ', '`', '(', '/', '\n']).any(is_version)
    }
}

fn absent(is_required: bool) -> Check {
    if !is_required {
        return Check::new(
            "poc",
            CheckResult::NotApplicable,
            "none is given, and none is required",
        );
    }
    let todo = Todo::new(
        Weight::Blocking,
        "poc",
        "add a Proof of Concept: the program requires one at this severity",
    );
    Check::new("poc", CheckResult::Fail, "none is given").needing(todo)
}

/// Whether the section is absent, or holds no more than an excuse or a reference to a missing file.
fn is_bare(proof: &Proof) -> bool {
    const FEWEST_WORDS: usize = 12;
    proof.text().split_whitespace().nth(FEWEST_WORDS).is_none()
}

fn is_attachment(url: &str) -> bool {
    ["gist.github.com", "drive.google.com", ".zip"].iter().any(|sign| url.contains(sign))
}

struct List<'a> {
    proof: Proof<'a>,
    text: String,
    weight: Weight,
    /// Some of the PoC is behind a link, which is never followed.
    is_hosted: bool,
}

impl List<'_> {
    fn for_contracts(&self) -> Vec<Check> {
        let text = &self.text;
        let by_option = text.lines().any(|line| {
            line.contains("forge t") && (line.contains("--rpc-url") || line.contains(" -f "))
        });
        let fork = first_of(text, &FORKS).or(by_option.then_some("--rpc-url"));
        let pin = first_of(text, &PINS)
            .or_else(|| forks_at_a_block(text).then_some("a block in the call that forks"));
        let block = match fork {
            Some(_) => self.item("pinned_block", pin, "pin the fork to a block, with `--fork-block-number` or as the second argument of `createSelectFork`"),
            None if self.is_hosted => self.item("pinned_block", None, "pin the fork to a block"),
            None => Check::new("pinned_block", CheckResult::Fail, "there is no fork to pin"),
        };
        vec![
            self.runnable(false),
            self.item("fork", fork, "run the PoC on a local fork of the deployed state, pinned to a block; mocks alone do not count"),
            block,
            self.run_command(),
            self.output(),
        ]
    }

    fn for_blockchains(&self, names_version: bool) -> Vec<Check> {
        vec![
            self.runnable(true),
            self.item(
                "local_network",
                first_of(&self.text, &LOCAL_NETWORKS),
                "say which local network, simulator or test runs the PoC",
            ),
            self.item(
                "version",
                names_version.then_some("a commit or a version"),
                "name the commit or the version of the client",
            ),
            self.run_command(),
            self.output(),
        ]
    }

    fn for_web(&self) -> Vec<Check> {
        let shown = self
            .proof
            .code()
            .next()
            .map(|_| "a request or code")
            .or_else(|| self.proof.links().next().map(|_| "a link or an image"));
        vec![self.item(
            "demonstration",
            shown,
            "add the HTTP request, the code, a screenshot or a video that shows the effect",
        )]
    }

    fn runnable(&self, takes_scripts: bool) -> Check {
        let entry = self.proof.code().find_map(|(language, code)| {
            let is_script = takes_scripts && SCRIPT_LANGUAGES.contains(&language);
            first_of(&code.to_ascii_lowercase(), &ENTRY_POINTS).or(is_script.then_some("a script"))
        });
        self.item("runnable_code", entry, "add the whole exploit as a test or a script; steps, pseudocode and quoted source do not count")
    }

    fn run_command(&self) -> Check {
        let at_line_start = || {
            self.proof.code().any(|(_, code)| {
                code.lines().any(|line| {
                    ["make ", "./", "node ", "curl "]
                        .iter()
                        .any(|start| line.trim_start_matches(['$', ' ']).starts_with(start))
                })
            })
        };
        let command = first_of(&self.text, &COMMANDS)
            .or_else(|| at_line_start().then_some("a shell command"));
        self.item("run_command", command, "give the exact command that runs the PoC")
    }

    fn output(&self) -> Check {
        let mut check = self.item(
            "shows_effect",
            first_of(&self.text, &OUTPUTS),
            "assert or log the state before and after the attack",
        );
        check.todos.iter_mut().for_each(|todo| todo.weight = Weight::Editorial);
        check
    }

    fn item(&self, item: &'static str, sign: Option<&str>, change: &str) -> Check {
        match sign {
            Some(sign) if sign.starts_with("a ") => {
                Check::new(item, CheckResult::Pass, format!("it has {sign}"))
            }
            Some(sign) => Check::new(item, CheckResult::Pass, format!("it has `{}`", sign.trim())),
            None if self.is_hosted => {
                let weight = if self.proof.code().next().is_some() {
                    Weight::Editorial
                } else {
                    self.weight
                };
                let todo = Todo::new(
                    weight,
                    "poc",
                    "put the linked PoC into the report: what is behind a link is not checked",
                );
                Check::new(
                    item,
                    CheckResult::Unknown,
                    "not seen, but part of the PoC is behind a link",
                )
                .needing(todo)
            }
            None => Check::new(item, CheckResult::Fail, "not seen").needing(Todo::new(
                self.weight,
                "poc",
                change,
            )),
        }
    }
}

/// Whether a call that makes a fork has a second argument.
fn forks_at_a_block(text: &str) -> bool {
    const LONGEST_CALL: usize = 400;
    text.match_indices("fork(").any(|(at, call)| {
        let mut depth = 0_usize;
        let arguments = text[at + call.len()..].chars().take(LONGEST_CALL);
        let end = arguments.into_iter().find(|c| match c {
            '(' => {
                depth += 1;
                false
            }
            ')' if depth > 0 => {
                depth -= 1;
                false
            }
            _ => depth == 0 && matches!(c, ',' | ')'),
        });
        end == Some(',')
    })
}
