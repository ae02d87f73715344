//! Made-up words for made-up reports.

use fastrand::Rng;

pub const CONTRACTS: &str = "Vault|Router|Staking|Oracle|Auction|Escrow|FeeSplitter|TokenSale|Governor|Bridge|LendingPool|Registry";
pub const FUNCTIONS: &str =
    "deposit|withdraw|claim|settle|setFee|liquidate|mint|redeem|swap|harvest|cancelOrder|vote";
pub const THINGS: &str = "fee|balance|price|reward|deadline|share|allowance|nonce|debt|queue|collateral|signature|owner|index";
const FLAWS: &str = "Missing check of|Unbounded|Stale|Wrong rounding of|No event for|Unchecked|Reentrancy through|Overflow of|\
    Anyone can change|Incorrect|Lack of validation for|Front-running of|Unused|Hardcoded|Precision loss in";
const VERBS: &str = "reads|updates|ignores|returns|sends|stores|checks|divides|overwrites|trusts";

pub fn pick(rng: &mut Rng, all: &'static str) -> &'static str {
    all.split('|').nth(rng.usize(..=all.matches('|').count())).unwrap()
}

pub fn invented_title(rng: &mut Rng) -> String {
    let (flaw, thing, function) = (pick(rng, FLAWS), pick(rng, THINGS), pick(rng, FUNCTIONS));
    match rng.u8(..4) {
        0 => format!("{flaw} {thing}"),
        1 => format!("{flaw} {thing} in `{function}()`"),
        2 => {
            format!("`{}.{function}` {} the {thing} twice", pick(rng, CONTRACTS), pick(rng, VERBS))
        }
        _ => format!("{flaw} {thing} lets a user take the {}", pick(rng, THINGS)),
    }
}

pub fn sentence(rng: &mut Rng) -> String {
    let (verb, thing, other) = (pick(rng, VERBS), pick(rng, THINGS), pick(rng, THINGS));
    match rng.u8(..3) {
        0 => format!(
            "The `{}` function {verb} the {thing} before it {} the {other}.",
            pick(rng, FUNCTIONS),
            pick(rng, VERBS)
        ),
        1 => format!(
            "The contract {verb} the {thing} of each user, so the {other} depends on the order of the calls."
        ),
        _ => format!("A caller {verb} the {thing} and then the {other}."),
    }
}

pub fn place(rng: &mut Rng) -> String {
    format!("`{}.sol:{}`", pick(rng, CONTRACTS), rng.usize(10..400))
}

pub fn code(rng: &mut Rng) -> String {
    format!("```solidity\n{}[user] = {}(amount);\n```", pick(rng, THINGS), pick(rng, FUNCTIONS))
}
