//! An audit of any size, made from a seed: contracts, and findings that cite and quote them.

use fastrand::Rng;

use super::Audit;

const NOUNS: [&str; 12] = [
    "Vault", "Pool", "Router", "Oracle", "Gauge", "Escrow", "Market", "Bridge", "Locker", "Minter",
    "Auction", "Ledger",
];
const VERBS: [&str; 12] = [
    "deposit", "withdraw", "claim", "settle", "borrow", "repay", "harvest", "rebase", "vote",
    "redeem", "sweep", "accrue",
];
const WORDS: &str = "attacker balance before because caller cannot collateral deadline debt does epoch every fee funds \
    interest lender liquidity lock loses never oracle owner position price queue rate reserve reverts reward rounds \
    share slippage stake stale supply the then token transfer twice update user when which window with yield";
/// The lines of each function, and those above the first.
const FUNCTION_LINES: usize = 8;
const HEADER_LINES: usize = 5;

pub fn contract_name(contract: usize) -> String {
    format!("{}{}", NOUNS[contract % NOUNS.len()], contract / NOUNS.len())
}

/// About 4 KB, with one function for each verb.
pub fn contract(contract: usize) -> String {
    let functions: String = (0..VERBS.len()).map(|verb| function(contract, verb) + "\n").collect();
    format!(
        "pragma solidity ^0.8.28;\ncontract {} {{\n    mapping(address => uint256) public balances;\n    uint256 public totalSupply;\n\n{functions}}}\n",
        contract_name(contract)
    )
}

fn function_name(contract: usize, verb: usize) -> String {
    format!("{}{}", VERBS[verb], contract_name(contract))
}

fn function(contract: usize, verb: usize) -> String {
    format!(
        "    function {}(address account, uint256 amount) external returns (uint256 shares) {{
        require(amount > {verb}, \"too small\");
        shares = (amount * totalSupply) / (balances[account] + {contract});
        balances[account] += shares;
        totalSupply += shares;
        payable(account).transfer(amount);
    }}\n",
        function_name(contract, verb)
    )
}

/// The title and the sections, about 3 KB, of a finding about one of the first `contracts`.
fn parts(rng: &mut Rng, contracts: usize, marks: &str) -> (String, String, String) {
    let (contract, verb) = (rng.usize(..contracts), rng.usize(..VERBS.len()));
    let (name, function_name) = (contract_name(contract), function_name(contract, verb));
    let first = HEADER_LINES + 1 + verb * FUNCTION_LINES;
    let citation = format!("src/{name}.sol:{first}-{}", first + FUNCTION_LINES - 2);
    let words: Vec<&str> = WORDS.split(' ').collect();
    let mut prose = |count: usize| {
        (0..count).map(|_| words[rng.usize(..words.len())]).collect::<Vec<_>>().join(" ")
    };
    let title = format!("Loss of funds via {} in {name}.{function_name}()", prose(3));
    let body = format!(
        "{marks} Description\n\nIn `{function_name}()` at {citation}, {}.\n\nIt changes `totalSupply` when {}.\n\n\
         ```solidity\n{}```\n\n{marks} Details\n\n1. First {}.\n2. Then {}.\n3. Last {}.\n\n{marks} Recommendation\n\nCheck {}.\n",
        prose(110),
        prose(90),
        function(contract, verb),
        prose(40),
        prose(40),
        prose(40),
        prose(25),
    );
    (title, citation, body)
}

pub fn finding(rng: &mut Rng, contracts: usize) -> String {
    let (title, citation, body) = parts(rng, contracts, "##");
    let severity = ["High", "Medium", "Low"][rng.usize(..3)];
    format!(
        "---\ntitle: {title}\nseverity: {severity}\ntype: logic-error\ncontext:\n  - {citation}\n---\n\n{body}"
    )
}

pub fn report(rng: &mut Rng, contracts: usize, findings: usize) -> String {
    let entries = (1..=findings).map(|number| {
        let (title, _, body) = parts(rng, contracts, "###");
        format!("## [M-{number:02}] {title}\n\n{body}\n")
    });
    format!("# Findings\n\n{}", entries.collect::<String>())
}

pub fn finding_name(number: usize) -> String {
    format!("grimoire/findings/finding-{number}.md")
}

pub fn audit(findings: usize, contracts: usize) -> Audit {
    let (audit, mut rng) = (Audit::new().with("findings.toml", ""), Rng::with_seed(1));
    (0..contracts).for_each(|number| {
        audit.write(&format!("src/{}.sol", contract_name(number)), contract(number))
    });
    (0..findings)
        .for_each(|number| audit.write(&finding_name(number), finding(&mut rng, contracts)));
    audit
}
