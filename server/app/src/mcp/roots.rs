//! Which audit a call is about. A client may start the server anywhere, and name its folders only when asked.

use std::path::{Path, PathBuf};
use std::time::Duration;

use findings_commands::loading;
use findings_text::paths;
use rmcp::{Peer, RoleServer};
use serde_json::{Map, Value};
use url::Url;

use crate::host::Computer;

/// A client that declares roots may still never answer.
const LONGEST_WAIT: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub struct Place {
    pub root: PathBuf,
    /// Where relative paths start: the root, or the agent's folder if that lies above it.
    pub cwd: PathBuf,
}

/// The client's folders; none if it has no such thing.
#[expect(deprecated, reason = "the clients of today have no other way to say where they work")]
pub async fn of_client(client: &Peer<RoleServer>) -> Vec<PathBuf> {
    if client.peer_info().is_none_or(|it| it.capabilities.roots.is_none()) {
        return Vec::new();
    }
    let Ok(Ok(answer)) = tokio::time::timeout(LONGEST_WAIT, client.list_roots()).await else {
        return Vec::new();
    };
    let path = |uri: &str| Url::parse(uri).ok()?.to_file_path().ok().filter(|it| it.is_dir());
    answer.roots.iter().filter_map(|it| path(&it.uri)).map(|it| paths::normalize(&it)).collect()
}

/// The audit that holds a path among the `arguments`; else the first one; else where one would begin.
pub fn choose(cwd: &Path, mut folders: Vec<PathBuf>, arguments: &Map<String, Value>) -> Place {
    let around = |folder: &Path| loading::find_root(&Computer, folder, &[]).to_owned();
    if folders.is_empty() || folders.iter().any(|it| cwd.starts_with(it)) {
        folders.insert(0, cwd.to_owned());
        folders.dedup();
    }
    let usual = Place { root: around(&folders[0]), cwd: around(&folders[0]) };
    if folders.len() == 1 && loading::is_marked(&Computer, &usual.root) {
        return usual;
    }
    let in_folder = |folder: &PathBuf| {
        let roots = loading::audits_at(&Computer, folder).into_iter();
        Vec::from_iter(roots.map(|it| {
            let root = it.snapshot.root().to_owned();
            Place { cwd: if root.starts_with(folder) { folder } else { &root }.clone(), root }
        }))
    };
    let all = Vec::from_iter(folders.iter().flat_map(in_folder));
    let values = arguments
        .values()
        .flat_map(|it| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice));
    let named = Vec::from_iter(values.filter_map(Value::as_str));
    let is_named = |place: &&Place| {
        let leads_in = |word: &&str| {
            (place.cwd != place.root || Path::new(word).is_absolute())
                && place.cwd.join(word).starts_with(&place.root)
        };
        named.iter().any(leads_in)
    };
    all.iter().find(is_named).or(all.first()).cloned().unwrap_or(usual)
}
