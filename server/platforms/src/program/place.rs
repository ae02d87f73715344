//! What an asset is, however it is written: code, a deployed contract or a site.

use findings_code::FileRole;
use findings_text::paths::is_within;
use findings_text::{WordList, paths, word_list};

static FORGES: WordList = word_list!("forges");
static TESTNETS: WordList = word_list!("testnets");

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AssetPlace {
    /// A file or a folder. The repository is `host/owner/name` or `host/owner`, in lower case.
    Code {
        repository: Option<String>,
        path: String,
    },
    /// The explorer is the host that shows it, and so tells its chain.
    Address {
        address: String,
        explorer: Option<String>,
    },
    Site {
        host: String,
        path: String,
    },
}

/// How surely a listed asset covers a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    No,
    Maybe,
    Yes,
}

impl AssetPlace {
    pub fn parse(text: &str) -> Self {
        let text = text.trim();
        let rest = match text.split_once("://") {
            Some((_, rest)) => rest,
            None if is_address(text) => return Self::address(text),
            None if starts_with_host(text) => text,
            None => return Self::path(text),
        };
        let (host, tail) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
        let host = host.rsplit('@').next().unwrap_or(host).to_ascii_lowercase();
        let host = host.trim_start_matches("www.").to_owned();
        let path = tail.split(['?', '#']).next().unwrap_or_default().trim_matches('/');
        if FORGES.contains(&host.as_str()) {
            return Self::hosted(&host, path);
        }
        match tail.split(['/', '?', '#', '=', '&', '.']).find(|part| is_address(part)) {
            Some(address) => {
                Self::Address { address: address.to_ascii_lowercase(), explorer: Some(host) }
            }
            None => Self::Site { host, path: path.to_owned() },
        }
    }

    /// A path from the root, without any lines or symbol after it.
    pub fn path(text: &str) -> Self {
        let path = text.split([':', '#']).next().unwrap_or_default().replace('\\', "/");
        let parts: Vec<_> = path.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        Self::Code { repository: None, path: parts.join("/") }
    }

    pub fn address(text: &str) -> Self {
        Self::Address { address: text.trim().to_ascii_lowercase(), explorer: None }
    }

    fn hosted(host: &str, path: &str) -> Self {
        let parts: Vec<_> = path.split('/').filter(|part| *part != "-").collect();
        let (name, rest) = parts.split_at(parts.len().min(2));
        let repository = paths::join(host, &name.join("/")).to_ascii_lowercase();
        // A release or a commit stands for the whole repository.
        let path = match rest {
            ["blob" | "tree" | "src", _revision, path @ ..] => path.join("/"),
            _ => String::new(),
        };
        Self::Code { repository: Some(repository.trim_end_matches(".git").to_owned()), path }
    }

    /// Whether this place, a listed one, covers `target`.
    pub fn covers(&self, target: &Self) -> Fit {
        match (self, target) {
            (Self::Code { repository: listed, path: folder }, Self::Code { repository, path }) => {
                let by_path = path_fit(folder, path, listed.is_some());
                match (listed, repository) {
                    (Some(listed), Some(own)) if is_within(listed, own) => by_path,
                    // Auditors often work in a fork.
                    (Some(listed), Some(own))
                        if paths::file_name(listed) == paths::file_name(own) =>
                    {
                        by_path.min(Fit::Maybe)
                    }
                    (Some(_), Some(_)) => Fit::No,
                    (Some(_), None) if folder.is_empty() => Fit::Maybe,
                    _ => by_path,
                }
            }
            (
                Self::Address { address: listed, explorer: chain },
                Self::Address { address, explorer },
            ) if listed == address => {
                if chain.is_none() || explorer.is_none() || chain == explorer {
                    Fit::Yes
                } else {
                    Fit::Maybe
                }
            }
            (Self::Site { host: listed, path: folder }, Self::Site { host, path }) => {
                let is_host = listed == host
                    || listed.strip_prefix('*').is_some_and(|domain| host.ends_with(domain));
                if is_host && is_within(folder, path) { Fit::Yes } else { Fit::No }
            }
            _ => Fit::No,
        }
    }

    pub fn is_kind_of(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
    }

    /// The account on a forge, or the domain, that holds it.
    pub fn owner(&self) -> Option<String> {
        match self {
            Self::Code { repository, .. } => {
                Some(repository.as_ref()?.split('/').take(2).collect::<Vec<_>>().join("/"))
            }
            Self::Address { .. } => None,
            Self::Site { host, .. } => Some(
                host.rmatch_indices('.')
                    .nth(1)
                    .map_or(&**host, |(at, _)| &host[at + 1..])
                    .to_owned(),
            ),
        }
    }

    /// Whether it is a test, a mock or a testnet's.
    pub fn is_for_testing(&self) -> bool {
        match self {
            Self::Code { path, .. } => FileRole::of(path).is_for_testing(),
            Self::Address { explorer: Some(host), .. } | Self::Site { host, .. } => {
                host.split(['.', '-']).any(|label| TESTNETS.contains(&label))
            }
            Self::Address { .. } => false,
        }
    }
}

fn path_fit(folder: &str, path: &str, is_hosted: bool) -> Fit {
    if is_within(folder, path) || paths::ends_with(folder, path) && !path.is_empty() {
        return Fit::Yes;
    }
    let is_bare_name = !path.contains('/') && !paths::file_name(folder).contains('.');
    // A branch's name may hold a `/`, and the root may be a folder inside the repository. Either
    // puts more in front of the listed path than the finding's has.
    let mut tails = folder.match_indices('/').map(|(at, _)| &folder[at + 1..]);
    let is_in_tail = is_hosted && tails.any(|tail| is_within(tail, path));
    if is_bare_name || is_in_tail || is_within(path, folder) { Fit::Maybe } else { Fit::No }
}

/// Whether `word` is an account on some chain: hexadecimal, or a long run of letters and digits.
fn is_address(word: &str) -> bool {
    match word.strip_prefix("0x") {
        Some(digits) => digits.len() >= 40 && digits.bytes().all(|byte| byte.is_ascii_hexdigit()),
        None => {
            word.len() >= 32
                && word
                    .bytes()
                    .all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'))
                && word.bytes().any(|byte| byte.is_ascii_digit())
                && word.matches(['_', '-']).count() < 4
        }
    }
}

/// Whether text with no scheme is a URL all the same. A file name looks much like a host, so only
/// endings that no source file has will do.
fn starts_with_host(text: &str) -> bool {
    static HOST_ENDINGS: WordList = word_list!("host-endings");
    let first = text.split('/').next().unwrap_or_default();
    first.rsplit_once('.').is_some_and(|(_, ending)| HOST_ENDINGS.contains(&ending))
}

#[cfg(test)]
mod tests {
    use super::*;

    const ADDRESS: &str = "0x00112233445566778899aAbBcCdDeEfF00112233";

    #[test]
    fn a_listed_place_covers_what_lies_in_it() {
        let on = |host: &str| format!("https://{host}/address/{ADDRESS}#code");
        let cases = [
            ("src", "src/a/Vault.sol:12", Fit::Yes),
            ("src/Vault.sol", "Vault.sol", Fit::Yes),
            ("src", "Vault.sol", Fit::Maybe),
            ("src/Vault.sol", "src/VaultLens.sol", Fit::No),
            ("src/Vault.sol", "lib/x/src/Vault.sol", Fit::No),
            (
                "https://github.com/Acme/core/tree/main/src",
                "https://github.com/acme/core/blob/abc1234/src/A.sol#L1",
                Fit::Yes,
            ),
            (
                "https://github.com/acme/core/tree/main/src",
                "https://github.com/acme/core/blob/main/script/A.sol",
                Fit::No,
            ),
            ("https://github.com/acme/core/tree/release/v2/src", "src/A.sol", Fit::Maybe),
            (
                "https://github.com/acme/core",
                "https://github.com/acme/core-v2/blob/main/A.sol",
                Fit::No,
            ),
            (
                "https://github.com/acme/core",
                "https://github.com/me/core/blob/main/A.sol",
                Fit::Maybe,
            ),
            ("https://github.com/acme/core", "src/A.sol", Fit::Maybe),
            ("https://github.com/acme", "github.com/acme/core", Fit::Yes),
            (&on("etherscan.io"), &ADDRESS.to_lowercase(), Fit::Yes),
            (&on("etherscan.io"), &on("arbiscan.io"), Fit::Maybe),
            ("https://www.acme.fi", "acme.fi/stake?x=1", Fit::Yes),
            ("https://acme.fi", "https://blog.acme.fi", Fit::No),
            ("https://*.acme.fi", "https://blog.acme.fi", Fit::Yes),
            ("https://acme.fi", "https://acme.fi.example.com", Fit::No),
        ];
        for (listed, target, fit) in cases {
            assert_eq!(
                AssetPlace::parse(listed).covers(&AssetPlace::parse(target)),
                fit,
                "{listed} and {target}"
            );
        }
    }
}
