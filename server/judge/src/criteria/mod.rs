//! What each platform's judges accept, as data, and which of their rules a finding runs into.
//!
//! Code asks what the criteria require, and never which platform is active. A platform's file is
//! read when it is first asked for.

mod answers;
mod file;
mod load;
mod model;
pub mod phrases;
mod prose;
mod raise;
mod topics;

use std::sync::{Arc, OnceLock};

use findings_syntax::Finding;
use findings_workspace::Workspace;

pub use self::answers::{Answer, INVALIDATORS_FIELD, Recorded, Ruling, answers};
pub use self::load::standard_impacts;
pub use self::model::*;
pub use self::prose::{Prose, Sentence};
pub use self::raise::{Observed, Raised, State};
pub use self::topics::Fact;

macro_rules! platforms {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../data/platforms/", $name, ".yaml")))),*]
    };
}

const PLATFORMS: [(&str, &str); 10] = platforms!(
    "generic",
    "code4rena",
    "sherlock",
    "cantina",
    "codehawks",
    "hackenproof",
    "immunefi",
    "sherlock-bounty",
    "cantina-bounty",
    "hackenproof-bounty"
);

/// Why the criteria of a platform that the user added cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "cannot use the criteria in `{file}`: {cause}; correct the file, or `score.platforms` in findings.toml"
)]
pub struct CriteriaError {
    pub file: String,
    pub cause: String,
}

/// The criteria that `finding` is judged by.
pub fn active(ws: &Workspace, finding: &Finding) -> Result<Arc<Criteria>, CriteriaError> {
    of_platform(ws, ws.platform(finding))
}

/// The criteria of the platform `name`. One that has only a template is judged as `generic`.
pub fn of_platform(ws: &Workspace, name: &str) -> Result<Arc<Criteria>, CriteriaError> {
    let Some(file) = ws.settings().score.platforms.get(name) else {
        return Ok(Criteria::builtin(name).unwrap_or_else(|| builtin_at(0)));
    };
    let read = |ws: &Workspace| {
        let text = ws.file(file).map_err(|why| why.to_string());
        let criteria = text.and_then(|found| load::criteria(name, &found.text));
        criteria.map(Arc::new).map_err(|cause| CriteriaError { file: file.clone(), cause })
    };
    (*ws.memo((name.to_owned(), file.clone()), read)).clone()
}

/// The entries of `score.rules-off` that are meant for one of the `active` platforms, yet name no
/// rule and no topic.
pub fn unknown_rules_off<'a, 'c>(
    ws: &Workspace<'a>,
    active: impl Iterator<Item = &'c Criteria> + Clone,
) -> Vec<&'a str> {
    let is_unknown = |name: &&str| {
        let mut meant = active.clone().filter(|criteria| criteria.id_in(name).is_some()).peekable();
        meant.peek().is_some()
            && !topics::BUILTIN.topics.contains_key(*name)
            && !meant
                .any(|criteria| criteria.invalidators.iter().any(|rule| criteria.names(name, rule)))
    };
    ws.settings().score.rules_off.iter().map(String::as_str).filter(is_unknown).collect()
}

impl Criteria {
    /// The criteria that are built in under that name.
    pub fn builtin(name: &str) -> Option<Arc<Self>> {
        PLATFORMS.iter().position(|(known, _)| *known == name).map(builtin_at)
    }
}

fn builtin_at(index: usize) -> Arc<Criteria> {
    static LOADED: [OnceLock<Arc<Criteria>>; PLATFORMS.len()] = [const { OnceLock::new() }; _];
    let (name, text) = PLATFORMS[index];
    let load = || Arc::new(load::criteria(name, text).expect("built-in criteria are tested"));
    LOADED[index].get_or_init(load).clone()
}

#[cfg(test)]
mod tests;
