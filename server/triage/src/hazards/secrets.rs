//! Finds private keys and the keys of RPC providers.

use findings_text::phrases::{first_sign, places_of};
use findings_text::{Span, WordList, word_list};

use super::{Hit, is_under, urls};

static PUBLISHED_KEYS: WordList = word_list!("published-keys");
static KEY_SIGNS: WordList = word_list!("key-signs");
static PROVIDERS: WordList = word_list!("providers");
/// How far before a value its name is looked for.
const REACH: usize = 48;

pub(super) fn private_keys(text: &str) -> Vec<Hit> {
    let mut hits = Vec::new();
    for span in runs(text, 64, |byte| byte.is_ascii_alphanumeric()) {
        let word = &text[span.range()];
        let digits = word.strip_prefix("0x").unwrap_or(word).to_ascii_lowercase();
        let is_key_shaped =
            digits.len() == 64 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
        if !is_key_shaped || !looks_random(&digits) || !is_called_a_key(before(text, span.start)) {
            continue;
        }
        let is_harmless = PUBLISHED_KEYS.iter().any(|start| digits.starts_with(start));
        let what = if is_harmless {
            "holds the private key of a well-known test account"
        } else {
            "holds a private key"
        };
        hits.push(Hit { is_harmless, ..Hit::new(span, what) });
    }
    hits.extend(pem_blocks(text).chain(seed_phrases(text)));
    hits
}

pub(super) fn rpc_keys(text: &str) -> Vec<Hit> {
    let keys = urls(text).filter_map(|(span, host)| {
        let is_provider = is_under(&host, &PROVIDERS);
        let is_page =
            ["www.", "docs.", "dashboard.", "blog."].iter().any(|start| host.starts_with(start));
        let url = &text[span.range()];
        let path = url.match_indices(['/', '?']).nth(2)?.0;
        let mut tokens =
            runs(&url[path..], 20, is_in_token).map(|token| token.shifted(path.cast_signed()));
        let key = tokens.find(|token| {
            let name = url[..token.start].to_ascii_lowercase();
            let is_named = ["apikey=", "api_key=", "api-key="]
                .iter()
                .any(|parameter| name.ends_with(parameter));
            (is_named || is_provider && !is_page) && is_key(&url[token.range()], &name)
        })?;
        Some(Hit::new(key.shifted(span.start.cast_signed()), format!("holds a key for {host}")))
    });
    let assigned = runs(text, 20, is_in_token).filter(|span| {
        let name = before(text, span.start)
            .trim_end_matches(['"', '\'', ' '])
            .strip_suffix(['=', ':'])
            .unwrap_or_default();
        let name =
            name.trim_end().rsplit([' ', '\n']).next().unwrap_or_default().to_ascii_lowercase();
        let is_providers =
            ["alchemy", "infura", "quicknode", "rpc"].iter().any(|word| name.contains(word));
        is_providers
            && name.ends_with("key")
            && !name.contains('/')
            && is_key(&text[span.range()], "")
    });
    keys.chain(assigned.map(|span| Hit::new(span, "holds an RPC provider's key"))).collect()
}

fn is_in_token(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')
}

/// Whether `token`, which follows `lead`, is a real key and no variable, placeholder or address.
fn is_key(token: &str, lead: &str) -> bool {
    let is_placeholder =
        first_sign(&token.to_ascii_lowercase(), &["your", "api_key", "api-key", "xxxx", "0x"])
            .is_some();
    let is_mixed = token.contains(|c: char| c.is_ascii_digit())
        || (token.contains(char::is_uppercase) && token.contains(char::is_lowercase));
    !lead.ends_with(['$', '{']) && !is_placeholder && is_mixed && looks_random(token)
}

/// Made-up values repeat a few characters.
fn looks_random(token: &str) -> bool {
    token.bytes().collect::<std::collections::BTreeSet<_>>().len() >= 10
}

fn is_called_a_key(lead: &str) -> bool {
    let statement =
        lead.rsplit(';').next().filter(|rest| !rest.contains("KEY-----")).unwrap_or_default();
    let squeezed = statement
        .replace(|c: char| c.is_whitespace() || matches!(c, '_' | '-'), "")
        .to_ascii_lowercase();
    let name = squeezed.trim_end_matches(['"', '\'', '=', ':']);
    !squeezed.contains("hash")
        && (KEY_SIGNS.iter().any(|sign| squeezed.contains(sign)) || name.ends_with("pk"))
}

fn before(text: &str, at: usize) -> &str {
    &text[text.ceil_char_boundary(at.saturating_sub(REACH))..at]
}

/// The runs of at least `shortest` bytes that are all `inside`, which takes only ASCII.
fn runs(text: &str, shortest: usize, inside: impl Fn(u8) -> bool) -> impl Iterator<Item = Span> {
    let (bytes, mut start) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        // Looking from the far end of where a run could lie passes over most bytes.
        while let Some(gap) =
            bytes.get(start..start + shortest)?.iter().rposition(|it| !inside(*it))
        {
            start += gap + 1;
        }
        let run =
            Span::new(start, start + bytes[start..].iter().take_while(|it| inside(**it)).count());
        start = run.end;
        Some(run)
    })
}

fn pem_blocks(text: &str) -> impl Iterator<Item = Hit> {
    const MARK: &str = "PRIVATE KEY-----";
    places_of(text, MARK)
        .filter(|at| {
            before(text, *at).rsplit("-----").next().is_some_and(|label| label.starts_with("BEGIN"))
        })
        .filter_map(|at| {
            let start = at + MARK.len();
            let body = text[start..].split("-----").next()?;
            let key = body.trim();
            let start = start + body.len() - body.trim_start().len();
            let is_base64 = key.len() >= 40
                && key.chars().all(|c| c.is_ascii_alphanumeric() || "+/=\r\n\\ ".contains(c));
            is_base64.then(|| Hit::new(Span::new(start, start + key.len()), "holds a private key"))
        })
}

/// Twelve or more short words in quotes, called a mnemonic.
fn seed_phrases(text: &str) -> impl Iterator<Item = Hit> {
    runs(text, 47, |byte| byte.is_ascii_lowercase() || byte == b' ').filter_map(|span| {
        let lead = before(text, span.start);
        let words = || text[span.range()].split(' ');
        let is_phrase = lead.ends_with(['"', '\''])
            && matches!(words().count(), 12 | 15 | 18 | 21 | 24)
            && words().all(|word| (3..=8).contains(&word.len()))
            && ["mnemonic", "phrase"].iter().any(|name| lead.to_ascii_lowercase().contains(name));
        let is_harmless = words().next() == words().nth(1);
        let what = if is_harmless {
            "holds the seed phrase of well-known test accounts"
        } else {
            "holds a seed phrase"
        };
        is_phrase.then(|| Hit { is_harmless, ..Hit::new(span, what) })
    })
}
