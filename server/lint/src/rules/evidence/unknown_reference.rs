//! Registry ids that do not exist, or that have the wrong title.

use findings_evidence::{Registry, RegistryEntry, RegistryId};
use findings_syntax::Finding;
use findings_text::{Edit, Span, WordList, split_words, word_list};

use crate::{Check, Context, Level, Rule, Sink};

pub(super) const RULE: Rule = Rule {
    id: "unknown-reference",
    level: Level::Warning,
    summary: "An SWC, SCWE or OWASP id does not exist or has another entry's title, or a CWE, CVE or EIP id is malformed.",
    why: "A wrong id sends the reader to another weakness, and is a common mark of text that nobody checked.",
    bad: "This is SWC-101: Reentrancy.",
    good: "This is SWC-107: Reentrancy.",
    check: Check::Finding(check),
};

static FILLERS: WordList = word_list!("fillers");
/// No title is longer, in bytes.
const LONGEST_TITLE: usize = 110;

fn check(_: &Context, finding: &Finding, out: &mut Sink) {
    for reference in RegistryId::all_in(finding) {
        let id = finding.slice(reference.span);
        let own = reference.entries();
        let meant = entry_of_title(finding, &reference, &own);
        let mut message = match (own.last(), meant) {
            _ if !reference.is_well_formed() && !is_newer_edition(&reference) => {
                format!("`{id}` {}", complaint(reference.registry))
            }
            (Some(own), Some(_)) => format!("{} is \"{}\"", own.id, own.title),
            _ => continue,
        };
        message.extend(meant.map(|meant| format!("; \"{}\" is {}", meant.title, meant.id)));
        let diagnostic = out.report(reference.span, message);
        if let Some(meant) = meant {
            diagnostic.unsafe_fix(
                format!("Change to {}", meant.id),
                Edit::replace(reference.span, meant.id),
            );
        }
    }
}

fn complaint(registry: Registry) -> &'static str {
    match registry {
        Registry::Swc => "does not exist: the ids run from SWC-100 to SWC-136",
        Registry::Scwe => "is not among SCWE-001 to SCWE-156, the ids as of March 2026",
        Registry::TopTen => {
            "does not exist: the ids run from SC01 to SC10, in the editions of 2023, 2025 and 2026"
        }
        Registry::Cwe => "is malformed: expected a number with no leading zero, as in CWE-841",
        Registry::Cve => {
            "is malformed: expected a year and at least four digits, as in CVE-2018-10299"
        }
        Registry::Eip => "is malformed: expected a number with no leading zero, as in EIP-712",
    }
}

fn is_newer_edition(reference: &RegistryId) -> bool {
    let edition =
        reference.number.split_once(':').filter(|_| reference.registry == Registry::TopTen);
    edition.is_some_and(|(rank, year)| {
        ("01"..="10").contains(&rank) && ("2027"..="2039").contains(&year)
    })
}

/// The other entry whose title stands beside the id, if none of its `own` does.
fn entry_of_title(
    finding: &Finding,
    reference: &RegistryId,
    own: &[RegistryEntry],
) -> Option<RegistryEntry> {
    let written = terms(title_beside(finding, reference.span)?);
    let year = reference.number.split_once(':').map_or("", |(_, year)| year);
    let is_its = |entry: &RegistryEntry| {
        let title = terms(entry.title);
        written == title || (written.len() > 1 && title.starts_with(&written))
    };
    if written.is_empty() || own.iter().any(is_its) {
        return None;
    }
    // Titles overlap, so beside a word of its own title only another's whole title counts.
    let has_own_word =
        own.iter().any(|entry| terms(entry.title).iter().any(|term| written.contains(term)));
    let others =
        reference.registry.entries().filter(|entry| entry.id.ends_with(year) && is_its(entry));
    others.filter(|entry| !has_own_word || terms(entry.title) == written).last()
}

/// The title in `SWC-107: Title`, `SWC-107 - Title`, `SWC-107 (Title)` or `Title (SWC-107)`.
fn title_beside(finding: &Finding, id: Span) -> Option<&str> {
    let line = finding.text.line_around(id.start);
    let before =
        finding.slice(Span::new(id.start.saturating_sub(LONGEST_TITLE).max(line.start), id.start));
    let after = finding
        .slice(Span::new(id.end, (id.end + 2 * LONGEST_TITLE).min(line.end)))
        .trim_start_matches(['*', '`']);
    let after = after
        .strip_prefix("](")
        .and_then(|rest| rest.split_once(')'))
        .map_or(after, |(_, rest)| rest);
    let is_stop = |c: char| ",;:()[]|\"`".contains(c);
    if after.starts_with(')')
        && let Some(before) = before.trim_end_matches(['[', '`']).strip_suffix('(')
    {
        return before.rsplit(is_stop).next()?.rsplit(". ").next();
    }
    let title = after.trim_start_matches([' ', ':', '-', '–', '—', '(', '*', '"', ']']);
    let is_set_off =
        after[..after.len() - title.len()].trim() != "" || title.starts_with(char::is_uppercase);
    [". ", " - ", " — ", " – "]
        .iter()
        .try_fold(title.split(is_stop).next().filter(|_| is_set_off)?, |title, stop| {
            title.split(stop).next()
        })
}

/// The words of a title that tell it from others, in the singular.
fn terms(title: &str) -> Vec<String> {
    let singular = |word: &str| {
        word.strip_suffix("ies")
            .map_or_else(|| word.trim_end_matches('s').to_owned(), |stem| format!("{stem}y"))
    };
    let lower = title.to_lowercase().replace("re-entran", "reentran");
    let words = split_words(&lower).filter(|word| !FILLERS.contains(word)).map(singular);
    words.filter(|word| !FILLERS.contains(&word.as_str())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::case;

    #[test]
    fn an_id_must_exist_or_be_well_formed() {
        case(
            &RULE,
            "
# Ids
SWC-137, SCWE-46, SC11:2025, SC01:2024.
^^^^^^^ SWC-100 to SWC-136
         ^^^^^^^ SCWE-001
                  ^^^^^^^^^ SC01 to SC10
                             ^^^^^^^^^ editions
CWE-020, CVE-21-1234, CVE-2021-12, EIP-XXXX.
^^^^^^^ malformed
         ^^^^^^^^^^^ malformed
                      ^^^^^^^^^^^ malformed
                                   ^^^^^^^^ malformed
SWC-136, SCWE-156, SC10:2023, SC01:2027, SC11, CWE-99999, CVE-2021-1234.
ERC-20s, ERC-721A, EIP-712-compliant, EIP-compliant, https://example.com/SWC-1.
",
        );
    }

    #[test]
    fn a_title_must_not_be_that_of_another_entry() {
        case(
            &RULE,
            "
# Titles
- [SWC-101: Reentrancy](https://example.com)
   ^^^^^^^ SWC-101 is \"Integer Overflow and Underflow\"; \"Reentrancy\" is SWC-107
- Signature Malleability (SCWE-055)
                          ^^^^^^^^ is SCWE-054
- OWASP SC01:2025 - Reentrancy Attacks
        ^^^^^^^^^ is SC05:2025
- SWC-107 (re-entrancy), SWC-101: Integer Overflow, OWASP SC01 Reentrancy
- SWC-104: the return value is dropped. SWC-114 enables reentrancy.
",
        )
        .fixed("[SWC-107: Reentrancy]");
    }
}
