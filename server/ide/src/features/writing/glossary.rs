//! What the words of Grimoire's format mean: the types of flaw, and what makes a severity.

/// Grimoire's taxonomy, then classes that are common in smart contracts. Any other is accepted.
pub(super) const TYPES: &[(&str, &str)] = &[
    ("reentrancy", "An external call hands over control while the state is not yet up to date."),
    (
        "access-control",
        "Someone can do what only another should, because a check of the caller is absent or too weak.",
    ),
    (
        "dos",
        "Denial of service: a revert or an exhausted resource keeps others from using the system.",
    ),
    ("integer-overflow", "A number passes the limit of its type, upward or downward."),
    (
        "logic-error",
        "The code runs as written, but breaks a rule of the business or of its own state machine.",
    ),
    ("memory-corruption", "Memory is read or written out of its bounds, or after it was freed."),
    ("injection", "Input is run as code: SQL, a shell command or a script in a page."),
    ("information-disclosure", "A log, an error or a response gives away what should be secret."),
    (
        "race-condition",
        "The result depends on who acts first, as in front-running or a check that goes stale before its use.",
    ),
    (
        "cryptographic",
        "Randomness can be predicted, a primitive is broken or misused, or keys are badly kept.",
    ),
    ("configuration", "A default or a setting leaves the system open."),
    ("supply-chain", "The flaw comes in through a dependency."),
    ("accounting", "Recorded balances, shares or debts drift from what is really held or owed."),
    ("rounding", "Precision is lost, or a division rounds in the caller's favour."),
    (
        "oracle",
        "A price or another outside fact is stale, misread or can be moved by the attacker.",
    ),
    ("slippage", "A trade has no bound, or no deadline, on what the user gets."),
    ("signature-replay", "A signature is valid again, or on another chain or contract."),
    ("input-validation", "An argument or a returned value is used without being checked."),
    (
        "token-integration",
        "A token behaves in a way that the code does not expect, such as a fee or a rebase.",
    ),
    ("upgradeability", "A proxy's storage, initializer or upgrade path is unsafe."),
];

/// What raises and what lowers a severity.
pub(super) const FACTORS: &str = "\
| Factor | Raises it | Lowers it |
|---|---|---|
| Exploitability | Anyone can do it, easily | It takes a role, or an elaborate setup |
| Scope of the impact | All users, all funds | One user, a small part |
| Preconditions | None to speak of | A certain setting, moment or privilege |
| Reversibility | The harm is permanent | It can be undone, or passes |
| Likelihood | It arises in ordinary use | It takes an edge case, or inside knowledge |";

pub(super) fn meaning_of_type(word: &str) -> Option<&'static str> {
    TYPES.iter().find(|(known, _)| known.eq_ignore_ascii_case(word)).map(|(_, meaning)| *meaning)
}
