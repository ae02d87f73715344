//! Reads one citation: a path, a link, a qualified name or bare lines.
//!
//! Each reader takes the `whole` text, to which spans refer, and a slice of it to read from.

mod bare;
mod beside;
mod link;
mod place;
mod scan;

pub(crate) use beside::connect;
use findings_text::{Span, Spanned, WordList, word_list};
pub(crate) use scan::{in_code, in_prose, poc_paths, wiki_links};

use crate::{Citation, Origin, Tie};

static CONTRACT_EXTENSIONS: WordList = word_list!("contract-extensions");
static OTHER_EXTENSIONS: WordList = word_list!("other-extensions");
static DOMAINS: WordList = word_list!("domains");

impl Citation {
    /// Reads an entry of `context`. Whatever is no link and no qualified name is taken as a path,
    /// so only a blank entry gives `None`.
    pub fn parse(text: &str) -> Option<Self> {
        Self::entry(text, text)
    }

    pub(crate) fn entry(whole: &str, entry: &str) -> Option<Self> {
        let entry = entry.trim().trim_matches('`').trim();
        let in_markdown = entry.strip_suffix(')').and_then(|it| it.rsplit_once("]("));
        let entry = in_markdown.map_or(entry, |(_, url)| url);
        if entry.is_empty() {
            return None;
        }
        let is_member = |name: &Citation| {
            let rest = &whole[name.span.end..Span::within(whole, entry).end];
            let is_long = name.symbol.as_ref().is_some_and(|symbol| symbol.value.len() > 4);
            rest.starts_with('(') || (rest.is_empty() && (is_long || entry.contains("::")))
        };
        let citation = link::read(whole, entry)
            .or_else(|| link::elsewhere(whole, entry))
            .or_else(|| qualified_name(whole, entry, true).filter(is_member))
            .unwrap_or_else(|| any_path(whole, entry));
        Some(Self { origin: Origin::Context, ..citation })
    }

    /// Its path, if that is of a file in a language that contracts are written in.
    pub fn contract_file(&self) -> Option<&str> {
        Some(self.path.as_ref()?.value.as_str()).filter(|path| is_contract_file(path))
    }

    fn at(whole: &str, written: &str) -> Self {
        Self {
            span: Span::within(whole, written),
            origin: Origin::Prose,
            path: None,
            lines: None,
            contract: None,
            symbol: None,
            link: None,
            tie: Tie::None,
            beside: Vec::new(),
        }
    }

    fn of_path(whole: &str, written: &str) -> Self {
        let path = Spanned::new(clean_path(written), Span::within(whole, written));
        Self { path: Some(path), ..Self::at(whole, written) }
    }
}

/// Whether `path` has the ending of a language that contracts are written in, read by us or not.
pub fn is_contract_file(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, ending)| CONTRACT_EXTENSIONS.contains(&ending))
}

fn any_path(whole: &str, entry: &str) -> Citation {
    // The colon of a drive letter parts nothing.
    let is_drive = |at: usize| at == 1 && entry[at + 1..].starts_with(['\\', '/']);
    let split = entry.match_indices([':', '#']).find(|&(at, _)| at > 0 && !is_drive(at));
    let Some((at, _)) = split else {
        let noted = entry.strip_suffix(')').and_then(|it| it.split_once(" ("));
        return Citation::of_path(whole, noted.map_or(entry, |(path, _)| path));
    };
    let mut citation = Citation::of_path(whole, entry[..at].trim_end());
    let tail = &entry[at..];
    if place::read(whole, tail, true, &mut citation) || tail.len() == 1 {
        citation
    } else {
        Citation::of_path(whole, entry)
    }
}

/// A path in running text, where only what is surely a file counts. `word` is a run of the
/// characters that a citation can hold.
fn strict_path(whole: &str, word: &str, in_code: bool) -> Option<Citation> {
    let name = word.split([':', '#']).next()?.trim_end_matches(['.', '-', '_', '\\']);
    // `Vault.sol.withdraw` names a function.
    let name = name.find(".sol.").map_or(name, |at| &name[..at + 4]);
    let (stem, extension) = name.rsplit_once('.')?;
    let is_contract = CONTRACT_EXTENSIONS.contains(&extension);
    let file = stem.rsplit(['/', '\\']).next()?;
    let first = name.split('/').next()?;
    let is_address = first.rsplit_once('.').is_some_and(|(_, end)| DOMAINS.contains(&end));
    if !(is_contract || OTHER_EXTENSIONS.contains(&extension))
        || !file.starts_with(|c: char| c.is_alphanumeric() || c == '_')
        || is_address
        // What is left of a link that was pasted over.
        || name.contains("/blob/")
        // `A.sol/B.sol` is a choice between two files, or a build artifact.
        || stem.contains(".sol/")
    {
        return None;
    }
    let mut citation = Citation::of_path(whole, name);
    if !in_code && let Some(path) = &mut citation.path {
        path.value = clean_path(&name.replace("\\_", "_"));
    }
    let has_place = place::read(whole, &word[name.len()..], false, &mut citation);
    let in_folder = name.contains('/');
    (is_contract || citation.lines.is_some() || (in_folder && (in_code || has_place)))
        .then_some(citation)
}

/// `Vault::withdraw`, `Vault.withdraw()`, and `Vault.withdraw` if `in_code`.
fn qualified_name(whole: &str, text: &str, in_code: bool) -> Option<Citation> {
    let contract = identifier(text)?;
    let rest = &text[contract.len()..];
    let separator = ["::", ".", "#", ":"].into_iter().find(|it| rest.starts_with(it))?;
    let symbol = identifier(&rest[separator.len()..])?;
    let after = &rest[separator.len() + symbol.len()..];
    let is_call = after.starts_with('(');
    let goes_on =
        ["::", ".", "/"].iter().any(|it| after.strip_prefix(it).and_then(identifier).is_some());
    let is_name = if separator == "::" {
        contract.contains(|c: char| c.is_ascii_uppercase())
    } else {
        // A name in capitals, such as `USDC`, is a constant that holds an address.
        let is_type = contract.starts_with(|c: char| c.is_ascii_uppercase())
            && contract.contains(|c: char| c.is_ascii_lowercase() || c.is_ascii_digit());
        let is_ending = [&CONTRACT_EXTENSIONS, &OTHER_EXTENSIONS, &DOMAINS]
            .iter()
            .any(|it| it.contains(&symbol));
        is_type && (is_call || (in_code && !is_ending && separator != ":"))
    };
    let is_line =
        symbol.strip_prefix('L').is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()));
    (is_name && !goes_on && !is_line).then(|| Citation {
        contract: Some(Spanned::new(contract, Span::within(whole, contract))),
        symbol: Some(Spanned::new(symbol, Span::within(whole, symbol))),
        ..Citation::at(whole, &text[..text.len() - after.len()])
    })
}

/// The identifier that `text` starts with.
fn identifier(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_' || c == '$');
    let name = &text[..text.len() - rest.len()];
    name.starts_with(|c: char| !c.is_ascii_digit()).then_some(name)
}

fn clean_path(written: &str) -> String {
    let decoded = percent_encoding::percent_decode_str(written).decode_utf8();
    decoded.as_deref().unwrap_or(written).replace('\\', "/").trim_start_matches("./").to_owned()
}
