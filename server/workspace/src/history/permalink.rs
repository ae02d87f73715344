//! Links to hosted code that stay right, because they name a commit. A link that may be dead is
//! refused, or comes with the reason to doubt it.

use findings_syntax::RepoLink;
use findings_text::paths;
use std::sync::Arc;

use super::address::{Address, Shape};
use super::{commit_of, pinned, repositories, repository_of, tree};
use crate::reads::Input;
use crate::{HistoryError, Located, Pin, Remote, Workspace, short_commit};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Permalink {
    pub url: String,
    pub doubt: Option<Doubt>,
}

/// Why a link may be dead.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Doubt {
    #[error("its commit was not checked, because {0}")]
    Unchecked(HistoryError),
    #[error("commit {} is on no branch that was fetched; push it, or pin the audited commit", short_commit(.0))]
    Unpushed(String),
    #[error("it has GitHub's shape, which {0} may not share; open one to see")]
    UnknownHost(String),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoPermalink {
    #[error(
        "the repository has no web address; set `repository` in findings.toml, or add a git remote"
    )]
    NoRemote,
    #[error(
        "the git remote's host `{0}` may be an SSH alias; set `repository` in findings.toml to the web address"
    )]
    Alias(String),
    #[error("links to {0} are not supported; cite the path and its lines")]
    UnsupportedHost(String),
    #[error("a permalink needs a commit, but {0}")]
    NoCommit(#[from] HistoryError),
    #[error("this code is not in commit {}; cite code that is, or pin a commit that has it", short_commit(.0))]
    NotInCommit(String),
}

/// A link to `located` at its pinned commit or, if it has none, at `HEAD`.
pub fn permalink(ws: &Workspace, located: &Located) -> Result<Permalink, NoPermalink> {
    let repository = repository_of(ws, &located.file.name);
    let address = address(ws, repository)?;
    let (commit, located) = committed(ws, located)?;
    let doubt = match address.shape() {
        Shape::Unsupported => return Err(NoPermalink::UnsupportedHost(address.host)),
        Shape::Unknown => Some(Doubt::UnknownHost(address.host.clone())),
        _ => None,
    };
    // Where the root lies in its repository does not depend on the commit.
    let tree = tree(ws, repository, &commit).or_else(|_| tree(ws, repository, "HEAD"));
    let prefix = tree.as_ref().map_or("", |tree| &tree.prefix);
    let path =
        format!("{prefix}{}", paths::under(repository, &located.file.name).unwrap_or_default());
    let url = address.link(&commit, &path, located.valid_lines());
    Ok(Permalink { url, doubt: doubt_about(ws, &commit, &located).or(doubt) })
}

/// A commit that has the code of `located`, and the code's place in it.
pub fn committed(ws: &Workspace, located: &Located) -> Result<(String, Located), NoPermalink> {
    match &located.pin {
        Pin::Read { commit } => Ok((commit.clone(), located.clone())),
        Pin::Unreadable { commit, why } => {
            let is_id = commit.len() >= 7 && commit.bytes().all(|byte| byte.is_ascii_hexdigit());
            // A whole clone that lacks a commit shows that its remote lacks it, as when a contest's
            // README names the commit of the repository that the code was copied from.
            let is_refuted =
                matches!(why, HistoryError::UnknownCommit(_)) && ws.settings().repository.is_none();
            if is_id && !is_refuted {
                Ok((commit.clone(), located.clone()))
            } else {
                Err(why.clone().into())
            }
        }
        Pin::None => {
            let head = commit_of(ws, &located.file.name, "HEAD")?;
            match pinned(ws, &located.file, located.valid_lines(), Some(&head)) {
                Some(pinned) => Ok((head, pinned)),
                None => Err(NoPermalink::NotInCommit(head)),
            }
        }
    }
}

/// Why the remote may lack what [`committed`] gave.
pub fn doubt_about(ws: &Workspace, commit: &str, located: &Located) -> Option<Doubt> {
    if let Pin::Unreadable { why, .. } = &located.pin {
        return Some(Doubt::Unchecked(why.clone()));
    }
    let repository = repository_of(ws, &located.file.name);
    let ask = |ws: &Workspace| {
        ws.note(Input::History);
        ws.snapshot.host.is_unpushed(&ws.path_of(repository), commit)
    };
    ws.memo((repository.to_owned(), commit.to_owned()), ask)
        .then(|| Doubt::Unpushed(commit.to_owned()))
}

/// The `host/owner/name` that links into `repository`, a folder's name, lead to.
pub fn web_address(ws: &Workspace, repository: &str) -> Option<String> {
    address(ws, repository).ok().map(|address| address.name())
}

/// The `host/owner/name` of each remote of `repository` that is on the web.
pub fn remotes(ws: &Workspace, repository: &str) -> Vec<String> {
    addresses(ws, repository).iter().filter(|it| it.is_on_web).map(Address::name).collect()
}

/// The folder of the repository that `link` leads to, if it is one of ours.
pub fn repository_of_link<'w>(ws: &'w Workspace, link: &RepoLink) -> Option<&'w str> {
    repositories(ws).rfind(|folder| addresses(ws, folder).iter().any(|own| own.is_linked_by(link)))
}

/// Whether a commit of ours may be written into `link`: it leads to one of our remotes, or we
/// know of none to tell it from.
pub fn may_pin(ws: &Workspace, link: &RepoLink) -> bool {
    repository_of_link(ws, link).is_some()
        || repositories(ws).all(|folder| addresses(ws, folder).is_empty())
}

fn address(ws: &Workspace, repository: &str) -> Result<Address, NoPermalink> {
    match addresses(ws, repository).first() {
        Some(address) if address.is_on_web => Ok(address.clone()),
        Some(address) => Err(NoPermalink::Alias(address.host.clone())),
        None => Err(NoPermalink::NoRemote),
    }
}

/// The one to link to comes first: that of the settings, unless it is another repository's.
fn addresses(ws: &Workspace, repository: &str) -> Arc<Vec<Address>> {
    ws.memo(repository.to_owned(), |ws| {
        let mut addresses = addresses_of_remotes(ws, repository);
        let Some(stated) = ws.settings().repository.as_deref().and_then(Address::stated) else {
            return addresses;
        };
        let is_meant = match ws.listing().repositories.as_slice() {
            _ if repository.is_empty() => true,
            [only] if only == repository && !addresses.is_empty() => {
                !addresses_of_remotes(ws, "").contains(&stated)
            }
            all => addresses.is_empty() && all.iter().any(|it| it == repository),
        };
        if is_meant {
            addresses.insert(0, stated);
        }
        addresses
    })
}

fn addresses_of_remotes(ws: &Workspace, repository: &str) -> Vec<Address> {
    ws.note(Input::History);
    let remotes = ws.snapshot.host.remotes(&ws.path_of(repository));
    // `insteadOf` may expand a short name, but it may as well send a web address to a mirror.
    let best = |remote: &Remote| {
        let both =
            [&remote.url, &remote.rewritten].into_iter().filter_map(|url| Address::parse(url));
        both.min_by_key(|address| !address.is_on_web)
    };
    remotes.iter().filter_map(best).collect()
}

/// The page of `commit` on the web, if the repository that has it is known to be there.
pub fn commit_address(ws: &Workspace, commit: &str) -> Option<String> {
    let repository = repositories(ws).find(|it| tree(ws, it, commit).is_ok()).unwrap_or("");
    let address = address(ws, repository).ok()?;
    let page = match address.shape() {
        Shape::Unsupported => return None,
        Shape::Bitbucket => "commits",
        Shape::GitHub | Shape::GitLab | Shape::Unknown => "commit",
    };
    Some(format!("https://{}/{page}/{commit}", address.name()))
}
