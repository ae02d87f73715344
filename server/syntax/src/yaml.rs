//! The only way that untrusted text reaches serde_yaml, which an alias or deep nesting can make
//! take gigabytes or minutes.

use serde::de::DeserializeOwned;

const MAX_SIZE: usize = 2 << 20;
pub(crate) const MAX_DEPTH: usize = 32;

/// Why a text is not the YAML that was wanted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct Error {
    /// Counted from 1.
    pub line: usize,
    pub cause: String,
}

/// Reads one YAML document of limited size and depth, with no aliases.
pub fn from_str<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    let text = text.trim_start_matches('\u{FEFF}');
    if text.len() > MAX_SIZE {
        let cause = format!("the YAML is larger than the limit of {} MiB", MAX_SIZE >> 20);
        return Err(Error { line: 1, cause });
    }
    check_nesting(text)?;
    check_aliases(text)?;
    serde_yaml::from_str(text).map_err(|error| {
        let message = error.to_string();
        let cause = message.split(" at line ").next().unwrap_or_default().to_owned();
        Error { line: error.location().map_or(1, |place| place.line()), cause }
    })
}

/// `value` as a scalar on one line, quoted only if it has to be. It is safe after a key, after a
/// list's dash and inside an HTML comment, but not inside a flow list.
pub fn quote(value: &str) -> String {
    let is_plain = !value.contains(needs_escape)
        && !value.contains("-->")
        && value.starts_with(|c: char| c.is_alphanumeric() || "_./($".contains(c))
        && !["yes", "no", "on", "off"].iter().any(|word| value.eq_ignore_ascii_case(word))
        && matches!(from_str(value), Ok(serde_yaml::Value::String(read)) if read == value);
    if is_plain { value.to_owned() } else { double_quote(value) }
}

/// As [`quote`], but also safe inside a flow list.
pub fn quote_item(value: &str) -> String {
    in_flow(&quote(value))
}

/// `yaml`, a value on one line, as it must be written inside brackets, where a comma ends it.
pub(crate) fn in_flow(yaml: &str) -> String {
    let is_plain = !yaml.starts_with(['"', '\'', '[', '{']);
    if is_plain && yaml.contains([',', '[', ']', '{', '}']) {
        double_quote(yaml)
    } else {
        yaml.to_owned()
    }
}

pub(crate) fn double_quote(value: &str) -> String {
    let mut quoted = String::from('"');
    for c in value.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted.push_str("\\n"),
            '>' if quoted.ends_with("--") => quoted.push_str("\\x3E"),
            c if needs_escape(c) => quoted.push_str(&format!("\\u{:04X}", u32::from(c))),
            c => quoted.push(c),
        }
    }
    quoted + "\""
}

fn needs_escape(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}')
}

/// libyaml is quadratic in the depth of brackets. Brackets in strings are counted too, as telling
/// them apart takes a parser, so the bound is far above what a real file holds.
fn check_nesting(text: &str) -> Result<(), Error> {
    let mut depth = 0_usize;
    for (index, line) in text.lines().enumerate() {
        let dashes = line.split_whitespace().take_while(|word| matches!(*word, "-" | "?")).count();
        let mut deepest = dashes;
        for byte in line.bytes() {
            match byte {
                b'[' | b'{' => depth += 1,
                b']' | b'}' => depth = depth.saturating_sub(1),
                _ => {}
            }
            deepest = deepest.max(depth);
        }
        if deepest > 4 * MAX_DEPTH {
            return Err(Error { line: index + 1, cause: "the YAML is nested too deeply".into() });
        }
    }
    Ok(())
}

/// An alias needs an anchor. With every `*` turned into `@`, which can start no token, the text
/// stays valid exactly if each `*` was inside a string or a comment.
fn check_aliases(text: &str) -> Result<(), Error> {
    if !text.contains('&') || !text.contains('*') {
        return Ok(());
    }
    let stop = serde_yaml::from_str::<serde::de::IgnoredAny>(&text.replace('*', "@"))
        .err()
        .and_then(|error| error.location());
    match stop {
        Some(place) if text.as_bytes().get(place.index()) == Some(&b'*') => Err(Error {
            line: place.line(),
            cause: "YAML aliases are not read; write the value out, or quote the `*`".into(),
        }),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_yaml::Value;

    use super::*;

    #[test]
    fn aliases_are_refused_and_stars_in_text_are_not() {
        let error = from_str::<Value>("é: &a [1]\nb: [*a, *a]\n").unwrap_err();
        assert_eq!((error.line, error.cause.contains("aliases")), (2, true));
        assert!(from_str::<Value>("\u{FEFF}a: R&D *x\r\nb: '*y'\r\nc: |\r\n  *z\r\n").is_ok());
    }

    #[test]
    fn deep_nesting_is_refused() {
        for opener in ["[", "{a: ", "- "] {
            assert!(from_str::<Value>(&opener.repeat(40_000)).unwrap_err().cause.contains("deep"));
        }
    }

    #[test]
    fn only_what_needs_quotes_gets_them() {
        assert_eq!(quote("src/Vault.sol:3-9"), "src/Vault.sol:3-9");
        assert_eq!(quote("1234567"), "\"1234567\"");
        assert_eq!(quote("a --> b"), "\"a --\\x3E b\"");
    }

    proptest! {
        #[test]
        fn a_quoted_value_reads_back(value in "[a1 :#'\"\\\\`\\[&*!>\n\t\u{85}\u{2028}é.-]{0,8}") {
            let read: Value = from_str(&format!("key: {}", quote(&value))).unwrap();
            prop_assert_eq!(read["key"].as_str(), Some(value.as_str()));
        }
    }
}
