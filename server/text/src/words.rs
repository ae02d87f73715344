//! Small questions about words, and small ways of writing them.

/// The runs of `text` that could be an identifier.
pub fn split_words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    let is_part = |character: char| character.is_ascii() && starts_word(character);
    text.split(move |character| !is_part(character))
        .filter(|word| word.starts_with(|first: char| !first.is_ascii_digit()))
}

/// Whether `word` is among [`split_words`] of `text`.
pub fn has_identifier(text: &str, word: &str) -> bool {
    memchr::memmem::find_iter(text.as_bytes(), word).any(|at| {
        let around = text.floor_char_boundary(at.saturating_sub(1))
            ..text.ceil_char_boundary(at + word.len() + 1);
        split_words(&text[around]).any(|it| it == word)
    })
}

/// The words of a name: `_getERC20Rewards` is `get`, `ERC20` and `Rewards`.
pub fn name_parts(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|it: char| !it.is_alphanumeric());
        let is_boundary = |&(at, letter): &(usize, char)| {
            let follows_a_capital = rest[..at].ends_with(|it: char| it.is_ascii_uppercase());
            let starts_a_word = || rest[at + 1..].starts_with(|it: char| it.is_ascii_lowercase());
            !letter.is_alphanumeric()
                || (letter.is_ascii_uppercase() && (!follows_a_capital || starts_a_word()))
        };
        let end = rest.char_indices().skip(1).find(is_boundary).map_or(rest.len(), |it| it.0);
        let word;
        (word, rest) = rest.split_at(end);
        (!word.is_empty()).then_some(word)
    })
}

/// The parts of a name as a heuristic matches them: `getIERC20Rewards` is `get`, `I`, `ERC20` and `Reward`.
pub fn name_words(name: &str) -> impl Iterator<Item = &str> {
    let apart = name_parts(name).map(|it| it.split_at(usize::from(it.starts_with("IERC"))));
    let words = apart.flat_map(<[&str; 2]>::from).filter(|it| !it.is_empty());
    words.map(|word| match word.strip_suffix('s') {
        Some(stem) if stem.len() > 2 && !stem.ends_with(['s', 'u']) => stem,
        _ => word,
    })
}

/// Whether one of the [`name_words`] of `name` is among `wanted`, which are singular.
pub fn has_name_word(name: &str, wanted: &[&str]) -> bool {
    name_words(name).any(|word| wanted.iter().any(|wanted| wanted.eq_ignore_ascii_case(word)))
}

/// Where each capital letter stands that has a small one on both sides, as in `setFee`.
pub fn humps(text: &str) -> impl DoubleEndedIterator<Item = usize> {
    let is_hump = |it: &[u8]| {
        it[0].is_ascii_lowercase() && it[1].is_ascii_uppercase() && it[2].is_ascii_lowercase()
    };
    text.as_bytes().windows(3).enumerate().filter_map(move |(at, it)| is_hump(it).then_some(at + 1))
}

/// Whether the mark at `at` ends a sentence of `text`. That of `e.g.` or of `a ? b : c` does not.
pub fn ends_sentence(text: &str, at: usize) -> bool {
    let (before, Some(after)) = (&text[..at], text[at..].strip_prefix(['.', '!', '?'])) else {
        return false;
    };
    let is_short_form = ["e.g", "i.e", " vs"].iter().any(|form| before.ends_with(form));
    let is_operator = before.ends_with(' ') && !text[at..].starts_with('.');
    after.starts_with(char::is_whitespace) && !is_short_form && !is_operator
}

/// Whether an identifier or a number can start with `character`.
#[inline]
pub fn starts_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

/// The candidate that `word` is most likely a slip for, if one is close enough.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let allowed = (word.len() / 3).max(1);
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= allowed)
        .map(|candidate| (strsim::osa_distance(&word, &candidate.to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .min()
        .map(|(_, candidate)| candidate)
}

/// `text` on one line, with no control character.
pub fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// `text` if it has at most `longest` bytes; else its start and an ellipsis.
pub fn shortened(text: &str, longest: usize) -> String {
    if text.len() <= longest {
        return text.to_owned();
    }
    format!("{}…", &text[..text.floor_char_boundary(longest)])
}

/// `code` without the indentation that all its lines share, and with no spaces at their ends.
pub fn dedented(code: &str) -> String {
    let lines = || code.lines().map(str::trim_end);
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let shared = lines().filter(|line| !line.is_empty()).map(indent).min().unwrap_or(0);
    lines().map(|line| line.get(shared..).unwrap_or_default()).collect::<Vec<_>>().join("\n")
}

/// `1 error`, `2 errors`, `2 fixes`, `2 risky boundaries`.
pub fn plural(count: usize, noun: &str) -> String {
    let stem_before_y = noun.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o']));
    match stem_before_y {
        _ if count == 1 => format!("1 {noun}"),
        Some(stem) => format!("{count} {stem}ies"),
        None if noun.ends_with('x') => format!("{count} {noun}es"),
        None => format!("{count} {noun}s"),
    }
}

/// `clause` with a capital first letter.
pub fn capitalized(clause: &str) -> String {
    let mut letters = clause.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// `items` with commas between them.
pub fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_split_at_case_and_underscores() {
        let split = |name| name_words(name).collect::<Vec<_>>().join(" ");
        assert_eq!(split("_getERC20Rewards"), "get ERC20 Reward");
        assert_eq!(split("MAX_LTV_status"), "MAX LTV status");
        assert_eq!(split("IERC4626"), "I ERC4626");
        assert!(!has_name_word("mistake", &["stake"]));
    }

    #[test]
    fn nouns_take_their_plurals() {
        let said = [(1, "fix"), (2, "fix"), (0, "boundary"), (3, "key")].map(|(n, w)| plural(n, w));
        assert_eq!(said, ["1 fix", "2 fixes", "0 boundaries", "3 keys"]);
    }

    #[test]
    fn blank_lines_do_not_count_towards_the_shared_indentation() {
        assert_eq!(dedented("\t\ta {  \r\n \n\t\t\tb"), "a {\n\n\tb");
    }
}
