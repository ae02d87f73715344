//! The ids of weakness registries and standards in a finding, and the entries that they mean.

use findings_syntax::{BlockKind, Finding};
use findings_text::Span;

const ENTRIES: &str = include_str!("../data/registries.tsv");
/// How an id may start, with its registry. The first that fits counts.
const FORMS: [(&str, Registry); 7] = [
    Registry::Swc.form(),
    Registry::Scwe.form(),
    Registry::Cwe.form(),
    Registry::Cve.form(),
    Registry::Eip.form(),
    Registry::TopTen.form(),
    ("ERC-", Registry::Eip),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Registry {
    Swc,
    Scwe,
    /// The OWASP Smart Contract Top 10, whose numbers are ranks and move between editions.
    TopTen,
    Cwe,
    Cve,
    /// ERCs too, which share the numbers.
    Eip,
}

/// An id as it is written, which need not exist or even be well formed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegistryId<'f> {
    pub registry: Registry,
    pub span: Span,
    /// What follows the registry's name and its hyphen: `107`, `2021-1234`, `01:2025`.
    pub number: &'f str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegistryEntry {
    pub id: &'static str,
    pub title: &'static str,
    /// The number of the CWE that the registry maps it to.
    pub cwe: Option<&'static str>,
    /// Its SCSVS control group.
    pub group: Option<&'static str>,
}

impl Registry {
    /// What its ids start with.
    pub const fn prefix(self) -> &'static str {
        match self {
            Self::Swc => "SWC-",
            Self::Scwe => "SCWE-",
            Self::TopTen => "SC",
            Self::Cwe => "CWE-",
            Self::Cve => "CVE-",
            Self::Eip => "EIP-",
        }
    }

    const fn form(self) -> (&'static str, Self) {
        (self.prefix(), self)
    }

    /// Its entries; none for a registry that is too large to hold.
    pub fn entries(self) -> impl Iterator<Item = RegistryEntry> {
        let is_own = move |line: &&str| {
            line.strip_prefix(self.prefix())
                .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        };
        ENTRIES.lines().filter(is_own).filter_map(|line| {
            let mut columns = line.split('\t');
            Some(RegistryEntry {
                id: columns.next()?,
                title: columns.next()?,
                cwe: columns.next(),
                group: columns.next(),
            })
        })
    }
}

impl<'f> RegistryId<'f> {
    /// The ids in the fields, the title and the prose of `finding`.
    pub fn all_in(finding: &'f Finding) -> Vec<Self> {
        let blocks = finding
            .blocks
            .iter()
            .filter(|block| !matches!(block.kind, BlockKind::Code | BlockKind::Comment))
            .map(|block| block.span);
        let spans = finding
            .fields
            .iter()
            .map(|fields| fields.body)
            .chain(finding.title.iter().map(|title| title.span))
            .chain(blocks);
        let mut all: Vec<Self> = spans
            .filter(|span| FORMS.iter().any(|(start, _)| finding.slice(*span).contains(start)))
            .flat_map(|span| finding.text.lines_in(span))
            .flat_map(|line| Self::on_line(finding, line))
            .collect();
        all.sort_by_key(|reference| reference.span);
        all.dedup();
        all
    }

    fn on_line(finding: &'f Finding, line: &'f str) -> impl Iterator<Item = Self> {
        let names_owasp = line.contains("OWASP") || line.contains("owasp:");
        // In an address an id is part of a file's name, and is spelt as that site likes.
        let pieces = line.split([' ', '(']).filter(|piece| !piece.contains("://"));
        let words = pieces.flat_map(|piece| {
            piece.split(|c: char| !(c.is_ascii_alphanumeric() || matches!(c, '-' | ':')))
        });
        words.filter(|word| word.starts_with(char::is_uppercase)).filter_map(move |word| {
            let (registry, rest) = FORMS
                .iter()
                .find_map(|(start, registry)| Some((*registry, word.strip_prefix(start)?)))?;
            let joiner = match registry {
                Registry::Cve => Some('-'),
                Registry::TopTen => Some(':'),
                _ => None,
            };
            let first = rest.split(['-', ':']).next()?;
            let second = joiner.and_then(|joiner| {
                rest[first.len()..].strip_prefix(joiner)?.split(['-', ':']).next()
            });
            let second = second.filter(|second| {
                second.starts_with(|c: char| c.is_ascii_digit() || registry == Registry::Cve)
            });
            let number = &rest[..first.len() + second.map_or(0, |second| second.len() + 1)];
            let is_placeholder =
                !first.is_empty() && first.bytes().all(|byte| matches!(byte, b'X' | b'x' | b'N'));
            let is_id = match registry {
                // Without its year, `SC01` may be the id of anything.
                Registry::TopTen => {
                    first.len() == 2
                        && first.bytes().all(|byte| byte.is_ascii_digit())
                        && (names_owasp || second.is_some_and(|year| year.len() == 4))
                }
                _ => is_placeholder || first.starts_with(|c: char| c.is_ascii_digit()),
            };
            is_id.then(|| Self {
                registry,
                span: finding.text.span_of(&word[..word.len() - rest.len() + number.len()]),
                number,
            })
        })
    }

    /// The entry that it means; for a rank with no year, that of each edition.
    pub fn entries(&self) -> Vec<RegistryEntry> {
        let is_it = |entry: &RegistryEntry| {
            let number = &entry.id[self.registry.prefix().len()..];
            number == self.number || number.split(':').next() == Some(self.number)
        };
        self.registry.entries().filter(is_it).collect()
    }

    /// Whether the number has the shape of its registry's. That does not mean that it exists.
    pub fn is_well_formed(&self) -> bool {
        let is_digits =
            |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        match self.registry {
            Registry::Swc | Registry::Scwe | Registry::TopTen => !self.entries().is_empty(),
            Registry::Cwe => is_digits(self.number) && !self.number.starts_with('0'),
            Registry::Cve => self.number.split_once('-').is_some_and(|(year, serial)| {
                year.len() == 4
                    && is_digits(year)
                    && (4..=19).contains(&serial.len())
                    && is_digits(serial)
            }),
            // A letter after the number makes a plural or a variant: `ERC-20s`, `ERC-721A`.
            Registry::Eip => {
                is_digits(self.number.trim_end_matches(char::is_alphabetic))
                    && !self.number.starts_with('0')
            }
        }
    }
}
