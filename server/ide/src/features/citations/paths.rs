//! Finds the files that a few typed letters may mean.

use std::cmp::Reverse;

use findings_code::{FileRole, has_outline};
use findings_text::paths;
use findings_workspace::Workspace;
use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Config, Matcher, Utf32Str};

/// The list is asked for again at each keystroke, so the rest is one letter away.
const MOST: usize = 100;

/// What the file is wanted for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Purpose {
    Context,
    Poc,
    Note,
}

/// The tier of each file of the listing, lowest first; `None` if it is never offered.
struct Tiers(Vec<Option<u8>>);

/// The names that match `typed`: by tier, then by how well they match.
pub(super) fn matching<'a>(ws: &Workspace<'a>, purpose: Purpose, typed: &str) -> Vec<&'a str> {
    let tiers = ws.memo(purpose, |ws| {
        Tiers(ws.listing().files.iter().map(|name| tier(ws, purpose, name)).collect())
    });
    let typed = typed.replace('\\', "/");
    let pattern = Pattern::new(
        typed.trim_start_matches("./"),
        CaseMatching::Ignore,
        Normalization::Smart,
        AtomKind::Fuzzy,
    );
    let (mut matcher, mut buffer) = (Matcher::new(Config::DEFAULT.match_paths()), Vec::new());
    let rank = |(name, tier): (&'a String, &Option<u8>)| {
        let (tier, score) =
            ((*tier)?, pattern.score(Utf32Str::new(name, &mut buffer), &mut matcher)?);
        Some((tier, Reverse(score), if typed.is_empty() { 0 } else { name.len() }, name.as_str()))
    };
    let mut ranked: Vec<_> = ws.listing().files.iter().zip(&tiers.0).filter_map(rank).collect();
    if ranked.len() > MOST {
        ranked.select_nth_unstable(MOST);
        ranked.truncate(MOST);
    }
    ranked.sort_unstable();
    ranked.into_iter().map(|(.., name)| name).collect()
}

fn tier(ws: &Workspace, purpose: Purpose, name: &str) -> Option<u8> {
    let is_in = |folders: &[&str]| paths::passes_through(name, folders);
    let is_code = !paths::file_name(name).starts_with('.')
        && !paths::is_markdown(name)
        && ![".json", ".toml", ".lock", ".txt", ".yml", ".yaml"]
            .iter()
            .any(|it| name.ends_with(it));
    let is_poc = is_in(&["pocs", "poc", "spells"]);
    match purpose {
        _ if is_in(&[".findings"])
            || (paths::is_markdown(name) && is_in(&["findings", "sigil-findings"])) =>
        {
            None
        }
        Purpose::Note => (name.starts_with("grimoire/") && name.ends_with(".md")).then_some(0),
        Purpose::Poc if is_poc => Some(0),
        Purpose::Poc if is_code && FileRole::of(name) == FileRole::Test => Some(1),
        _ if !is_code => Some(4),
        Purpose::Poc => Some(2),
        Purpose::Context if ws.is_in_scope(name) && !is_poc => Some(u8::from(!has_outline(name))),
        Purpose::Context => Some(2 + u8::from(is_poc || !FileRole::of(name).is_production())),
    }
}
