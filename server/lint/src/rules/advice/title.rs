//! The two fields that a finding is listed by: its title and its type.

use findings_syntax::{Finding, key, slug};
use findings_text::{Edit, Spanned, humps};

use super::takes_advice;
use super::wording::{Topic, Topics};
use crate::{Check, Context, Level, Rule, Sink};

pub(super) const VAGUE_TITLE: Rule = Rule {
    id: "vague-title",
    level: Level::Info,
    summary: "The title does not seem to say where the flaw is, how it works, or what it costs.",
    why: "Many readers see only the list of titles. This goes by the words alone, so one missing part is only a hint.",
    bad: "---\ntitle: Missing check\n---",
    good: "---\ntitle: Anyone can steal the fees via unprotected setTreasury()\n---",
    check: Check::Finding(vague_title),
};

pub(super) const LONG_TITLE: Rule = Rule {
    id: "long-title",
    level: Level::Hint,
    summary: "The title is longer than 120 characters.",
    why: "It is cut off in lists and tables. The detail belongs in the Description.",
    bad: "---\ntitle: Anyone who holds a share can steal all deposits by calling withdraw() again and again from a contract \
          while the vault is still paying\n---",
    good: "---\ntitle: Theft of all deposits via reentrancy in withdraw()\n---",
    check: Check::Finding(long_title),
};

pub(super) const TYPE_NAME: Rule = Rule {
    id: "type-name",
    level: Level::Info,
    summary: "The `type` is not kebab-case.",
    why: "Findings are searched and compared by type, and two spellings are two types.",
    bad: "---\ntype: Access Control\n---",
    good: "---\ntype: access-control\n---",
    check: Check::Finding(type_name),
};

const LONGEST_TITLE: usize = 120;
/// A title of this many words has room for a mechanism in words that no list holds.
const FULL_SENTENCE: usize = 10;

fn vague_title(_: &Context, finding: &Finding, out: &mut Sink) {
    let Some(title) = advised_title(finding) else { return };
    let topics = Topics::of(finding, title.span);
    let words = || title.value.split_whitespace();
    // In other scripts, the lists of words know nothing.
    if title.value.chars().filter(|it| it.is_alphabetic() && !it.is_ascii()).count() * 4
        > title.value.chars().count()
    {
        return;
    }
    let parts = [
        (topics.find(Topic::Place).is_some() || words().any(is_code), "where the flaw is"),
        (
            topics.find(Topic::Mechanism).is_some() || words().count() >= FULL_SENTENCE,
            "how it works",
        ),
        (
            topics.find(Topic::Harm).is_some() || !super::description::claims_harm(finding),
            "its impact",
        ),
    ];
    let lacking: Vec<&str> =
        parts.iter().filter(|(is_said, _)| !is_said).map(|(_, part)| *part).collect();
    if !lacking.is_empty() {
        let message = format!(
            "the title does not seem to say {}; expected where, how and impact",
            lacking.join(" or ")
        );
        out.report(title.span, message).at_most(if lacking.len() == 1 {
            Level::Hint
        } else {
            Level::Info
        });
    }
}

/// `withdraw()`, `Vault.sol`, `setFee`, `/user`
fn is_code(word: &str) -> bool {
    humps(word).next().is_some()
        || word.trim_end_matches('.').contains(['`', '.', '_', '/', '#'])
        || word.contains("()")
        || word.contains("::")
}

fn long_title(_: &Context, finding: &Finding, out: &mut Sink) {
    let Some(title) = advised_title(finding) else { return };
    let length = title.value.chars().count();
    if length > LONGEST_TITLE {
        out.report(
            title.span,
            format!("the title has {length} characters; expected {LONGEST_TITLE} at most"),
        );
    }
}

fn advised_title(finding: &Finding) -> Option<&Spanned> {
    finding.title.as_ref().filter(|_| takes_advice(finding))
}

fn type_name(_: &Context, finding: &Finding, out: &mut Sink) {
    if !takes_advice(finding) {
        return;
    }
    let Some(kind) = finding.field(key::TYPE).and_then(|field| field.value.scalar()) else {
        return;
    };
    let written = kind.value.trim();
    if written.is_ascii()
        && written.contains(|it: char| it.is_ascii_uppercase() || " _/,".contains(it))
    {
        let mut spaced = written.to_owned();
        humps(written).rev().for_each(|at| spaced.insert(at, ' '));
        let kebab = spaced
            .split(|it: char| !it.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty())
            .map(slug)
            .collect::<Vec<_>>()
            .join("-");
        if !kebab.is_empty() && !super::leftovers::is_placeholder(written) {
            out.report(
                kind.span,
                format!("the type `{written}` is not kebab-case; expected `{kebab}`"),
            )
            .fix(format!("Change to `{kebab}`"), Edit::replace(kind.span, kebab));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::case;

    fn marked(key: &str, value: &str, note: &str) -> String {
        format!(
            "---\n{key}: {value}\n{}  {} {note}\n---",
            " ".repeat(key.len()),
            "^".repeat(value.chars().count())
        )
    }

    #[test]
    fn a_vague_title_is_told_what_it_lacks() {
        for (title, lacks) in [
            ("Missing validation", "where the flaw is or its impact;"),
            ("Loss of funds", "where the flaw is or how it works;"),
            ("Problem in Pool.sol", "how it works or its impact;"),
            ("Overflow in accrue()", "say its impact;"),
            ("Theft of fees via a replayed signature", "say where the flaw is;"),
        ] {
            case(&VAGUE_TITLE, &marked("title", title, lacks));
        }
    }

    #[test]
    fn a_title_with_all_three_parts_passes() {
        for title in [
            "Frozen rewards in the payout loop via an unbounded list of stakers",
            "Session hijacking enabled by a predictable token in POST /login",
            "Stale oracle price lets borrowers escape liquidation",
            "提款函数中的重入导致资金被盗",
        ] {
            case(&VAGUE_TITLE, &format!("---\ntitle: {title}\n---"));
        }
        case(&VAGUE_TITLE, "---\ntitle: Missing event in setFee()\nseverity: Informational\n---");
        case(&VAGUE_TITLE, "auditor\n\nHigh\n\n# Bug\n\n### Summary\n\nA.");
    }

    #[test]
    fn a_title_is_measured_in_characters() {
        case(&LONG_TITLE, &format!("---\ntitle: {}\n---", "é".repeat(120)));
        case(&LONG_TITLE, &marked("title", &"é".repeat(121), "has 121"));
    }

    #[test]
    fn a_type_is_respelt_in_kebab_case() {
        for (written, kebab) in
            [("DoS", "dos"), ("AccessControl", "access-control"), ("logic_error", "logic-error")]
        {
            case(&TYPE_NAME, &marked("type", written, kebab)).fixed(&format!("type: {kebab}\n"));
        }
        case(&TYPE_NAME, "---\ntype: erc4626-rounding\n---");
        case(&TYPE_NAME, "---\ntype: TODO\n---");
    }
}
