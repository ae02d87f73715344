//! The words of an identifier, by which signals are matched: `getERC20Rewards` is `get`, `ERC20`
//! and `Reward`.

use findings_text::name_parts;

/// The words of `name`, each without a plural `s`.
pub fn words(name: &str) -> impl Iterator<Item = &str> {
    parts(name).map(|word| match word.strip_suffix('s') {
        Some(stem) if stem.len() > 2 && !stem.ends_with(['s', 'u']) => stem,
        _ => word,
    })
}

/// Whether a word of `name` is among `wanted`, which are in lower case and singular.
pub fn has_word(name: &str, wanted: &[&str]) -> bool {
    words(name).any(|word| wanted.iter().any(|wanted| wanted.eq_ignore_ascii_case(word)))
}

/// `LendingPoolV2` as `lending-pool-v2`.
pub fn kebab_case(name: &str) -> String {
    parts(name).collect::<Vec<_>>().join("-").to_ascii_lowercase()
}

/// The `I` of an interface stands alone, so that `IERC20` has the word `ERC20`.
fn parts(name: &str) -> impl Iterator<Item = &str> {
    let apart = name_parts(name).map(|it| it.split_at(usize::from(it.starts_with("IERC"))));
    apart.flat_map(<[&str; 2]>::from).filter(|it| !it.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_split_at_case_and_underscores() {
        let split = |name| words(name).collect::<Vec<_>>().join(" ");
        assert_eq!(split("_getERC20Rewards"), "get ERC20 Reward");
        assert_eq!(split("MAX_LTV_status"), "MAX LTV status");
        assert_eq!(split("IERC4626"), "I ERC4626");
        assert_eq!(kebab_case("NFTPositionsV2"), "nft-positions-v2");
        assert!(!has_word("mistake", &["stake"]));
    }
}
