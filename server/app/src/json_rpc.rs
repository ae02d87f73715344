//! What both servers do with a message that is not quite JSON.

use std::borrow::Cow;

pub const MAX_MESSAGE: u64 = 64 << 20;

/// `bytes` as text, with U+FFFD for what is not Unicode. JavaScript sends half an emoji when it cuts a text.
pub fn mended(bytes: Vec<u8>) -> String {
    let text = String::from_utf8(bytes)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
    match mend_surrogates(&text) {
        Cow::Owned(mended) => mended,
        Cow::Borrowed(_) => text,
    }
}

/// Replaces each `\uD83D` that lacks its other half with `\uFFFD`, which is as long in UTF-16.
fn mend_surrogates(text: &str) -> Cow<'_, str> {
    let unit = |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix(r"\u")?, 16).ok();
    let mut mended = Cow::Borrowed(text);
    if !text.contains(r"\u") {
        return mended;
    }
    let mut next = 0;
    for (at, _) in text.match_indices('\\') {
        if at >= next {
            next = match (unit(at), unit(at + 6)) {
                (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => at + 12,
                (Some(0xD800..=0xDFFF), _) => {
                    mended.to_mut().replace_range(at..at + 6, r"\uFFFD");
                    at + 6
                }
                _ => at + 2,
            };
        }
    }
    mended
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lone_surrogates_are_replaced() {
        assert_eq!(
            mend_surrogates(r"\ud83d \ud83d\ude00 \ude00 \\ud83d"),
            r"\uFFFD \ud83d\ude00 \uFFFD \\ud83d"
        );
    }
}
