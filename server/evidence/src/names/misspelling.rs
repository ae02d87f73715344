//! Tells a misspelt name from another name. `accure` is a slip for `accrue`; `setFee` is none for
//! `getFee`, nor `poolA` for `pool`.

use findings_workspace::{Usage, Vocabulary, letters};

/// How a name that is not in the code stands to one that is. The closest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Slip {
    /// Only capitals and underscores differ.
    Styled,
    /// Two letters are swapped, which makes no other word.
    Swapped,
    /// It is the name with an English ending, such as `-s` or `-ing`.
    Inflected,
    /// It is one of a series, such as `user1`, or the interface of the other.
    Related,
    OneLetter,
    TwoLetters,
}

/// The identifier that `written` is most like, if any is close. `wanted` is what it is used as.
pub(super) fn closest<'v>(
    written: &str,
    wanted: Usage,
    candidates: impl Iterator<Item = (&'v str, Usage, bool)>,
) -> Option<(Slip, &'v str)> {
    let folded = fold(written);
    let ranked = candidates
        .filter(|(real, usage, _)| {
            *usage > Usage::Remark && real.len().abs_diff(written.len()) <= 4
        })
        .filter_map(|(real, usage, is_audited)| {
            let likeness = likeness(written, &folded, real)?;
            Some((
                likeness,
                wanted > Usage::Identifier && usage != wanted,
                !is_audited,
                strsim::osa_distance(written, real),
                real,
            ))
        });
    ranked.min().map(|(likeness, .., real)| (likeness, real))
}

/// The words of `vocabulary` that have nearly the letters of `written`.
pub(super) fn spelt_like<'v>(
    vocabulary: &'v Vocabulary,
    written: &str,
) -> impl Iterator<Item = (&'v str, Usage, bool)> {
    let own = letters(written);
    let near =
        vocabulary.words.iter().filter(move |(_, word)| (word.letters ^ own).count_ones() <= 3);
    near.map(|(text, word)| (&**text, word.usage, word.is_audited))
}

fn likeness(written: &str, folded: &str, real: &str) -> Option<Slip> {
    let other = fold(real);
    if folded == other {
        // `addp_ath`
        let [ours, theirs] = [written, real].map(|it| it.trim_matches('_').to_ascii_lowercase());
        let is_swap = ours.len() == theirs.len() && strsim::osa_distance(&ours, &theirs) == 1;
        return Some(if is_swap { Slip::Swapped } else { Slip::Styled });
    }
    let start = folded.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
    let end = folded[start..]
        .bytes()
        .rev()
        .zip(other[start..].bytes().rev())
        .take_while(|(a, b)| a == b)
        .count();
    let (ours, theirs) = (&folded[start..folded.len() - end], &other[start..other.len() - end]);
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let is_capital = |name: &str, differing: &str, at: usize| {
        differing.is_empty() || (differing.len() == 1 && starts_part(name, at))
    };
    let is_lettered =
        end == 0 && is_capital(written, ours, start) && is_capital(real, theirs, start);
    let is_interface = start == 0
        && matches!((ours, theirs), ("i", "") | ("", "i"))
        && written.starts_with(char::is_uppercase);
    let ending = folded
        .strip_prefix(other.strip_suffix('e').unwrap_or(&other))
        .filter(|_| folded.len() > other.len());
    if ours.len() == 2 && ours.bytes().rev().eq(theirs.bytes()) && !is_digits(ours) {
        Some(Slip::Swapped)
    } else if matches!(ending, Some("s" | "es" | "ed" | "ing" | "er" | "ers" | "ee" | "ees")) {
        Some(Slip::Inflected)
    } else if (is_digits(ours) && is_digits(theirs) && start > 2)
        || (is_lettered && start > 2)
        || is_interface
    {
        Some(Slip::Related)
    } else if folded.len().abs_diff(other.len()) > 2 || (start == 0 && folded.len() < 12) {
        // Another first letter makes another word: `aToken`, `unstake`, `setFee`.
        None
    } else {
        match strsim::osa_distance(folded, &other) {
            // Another letter at the start of a part makes another word too: `tokenIn`, `_setFee`, `amountBOut`.
            1 if ours.len() == theirs.len() && (starts_part(written, start) || is_digits(ours)) => {
                None
            }
            1 if folded.len() >= 5 => Some(Slip::OneLetter),
            2 if folded.len() >= 10
                && start > 0
                && written.trim_matches('_').contains('_')
                    == real.trim_matches('_').contains('_')
                && letters_apart(ours, theirs) <= 2
                && !starts_part(written, start) =>
            {
                Some(Slip::TwoLetters)
            }
            _ => None,
        }
    }
}

fn fold(name: &str) -> String {
    name.chars()
        .filter(|character| *character != '_')
        .map(|character| character.to_ascii_lowercase())
        .collect()
}

/// Whether the letter at that place of the folded `name` starts a word of it, in camel case or in snake case.
fn starts_part(name: &str, at: usize) -> bool {
    let Some((place, letter)) = name.bytes().enumerate().filter(|it| it.1 != b'_').nth(at) else {
        return at == 0;
    };
    at == 0
        || (name.contains(char::is_lowercase)
            && (letter.is_ascii_uppercase() || name.as_bytes()[place - 1] == b'_'))
}

/// How many letters one has that the other lacks, whatever their order.
fn letters_apart(a: &str, b: &str) -> u32 {
    let mut counts = [0_i32; 256];
    a.bytes().for_each(|byte| counts[usize::from(byte)] += 1);
    b.bytes().for_each(|byte| counts[usize::from(byte)] -= 1);
    counts.iter().map(|count| count.unsigned_abs()).sum()
}

#[cfg(test)]
mod tests {
    use super::Slip::*;
    use super::*;

    #[test]
    fn a_slip_is_told_from_another_name() {
        for (written, real, expected) in [
            ("balanceof", "balanceOf", Some(Styled)),
            ("settle", "_settle", Some(Styled)),
            ("addp_ath", "add_path", Some(Swapped)),
            ("execute_dca", "executed", None),
            ("stlae", "stale", Some(Swapped)),
            ("previewMint", "previewMints", Some(OneLetter)),
            ("pendingReward", "pendingRewardFor", None),
            ("maxLoanedAmount", "maxLoanAmount", Some(TwoLetters)),
            ("Vaults", "Vault", Some(Inflected)),
            ("staking", "stake", Some(Inflected)),
            ("poolA", "pool", Some(Related)),
            ("RouterV3", "RouterV2", Some(Related)),
            ("IVault", "Vault", Some(Related)),
            ("amount0Min", "amountAMin", None),
            ("setFee", "getFee", None),
            ("pool_set_fee", "pool_get_fee", None),
            ("setPerformanceFee", "getPerformanceFee", None),
            ("unpauseDeposits", "pauseDeposits", None),
            ("minAmountOut", "maxAmountOut", None),
        ] {
            assert_eq!(likeness(written, &fold(written), real), expected, "{written}");
        }
    }
}
