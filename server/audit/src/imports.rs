//! Finds the file that an import means, as Foundry and Hardhat would, without running either.

use std::sync::Arc;

use findings_workspace::{SourceFile, Workspace, paths};
use rustc_hash::FxHashMap;

const FOUNDRY: &str = "foundry.toml";
const REMAPPINGS: &str = "remappings.txt";

pub struct Importer<'w, 'a> {
    ws: &'w Workspace<'a>,
    /// By the folder that configures them.
    remappings: FxHashMap<String, Vec<Remapping>>,
}

/// `context:prefix=target`
struct Remapping {
    context: String,
    prefix: String,
    target: String,
}

impl<'w, 'a> Importer<'w, 'a> {
    pub fn new(ws: &'w Workspace<'a>) -> Self {
        Self { ws, remappings: FxHashMap::default() }
    }

    /// The file that `path` means in the file called `importer`.
    pub fn find(&mut self, importer: &str, path: &str) -> Option<Arc<SourceFile>> {
        let ws = self.ws;
        let open = |folder: &str, path: &str| ws.file(&paths::join(folder, path)).ok();
        if path.starts_with("./") || path.starts_with("../") {
            return open(paths::parent(importer), path);
        }
        let (package, rest) = path.split_once('/').unwrap_or(("", path));
        let mut folders = std::iter::successors(Some(paths::parent(importer)), |folder| {
            (!folder.is_empty()).then(|| paths::parent(folder))
        });
        folders.find_map(|folder| {
            let remappings = self.remappings.entry(folder.to_owned());
            let remappings = remappings.or_insert_with(|| read_remappings(ws, folder));
            let from = paths::under(folder, importer)?;
            let remapped = remap(remappings, from, path).and_then(|path| open(folder, &path));
            let is_project = folder.is_empty()
                || !remappings.is_empty()
                || ws.listing().project_of(importer) == Some(folder);
            remapped.or_else(|| open(folder, &format!("node_modules/{path}"))).or_else(|| {
                // Foundry maps each package in `lib` to its sources without being told.
                let in_package =
                    ["src/", "contracts/", ""].map(|code| format!("lib/{package}/{code}{rest}"));
                let guesses = [path].into_iter().chain(in_package.iter().map(String::as_str));
                guesses.filter(|_| is_project).find_map(|guess| open(folder, guess))
            })
        })
    }
}

/// Reads each file that may hold remappings, so that `ws` notes it.
pub fn watch_remappings(ws: &Workspace) {
    for name in [FOUNDRY, REMAPPINGS].iter().flat_map(|name| ws.listing().ending_with(name)) {
        drop(ws.file(name));
    }
}

/// As with the compiler, the longest context wins, then the longest prefix.
fn remap(remappings: &[Remapping], importer: &str, path: &str) -> Option<String> {
    let fits =
        |rule: &&Remapping| importer.starts_with(&rule.context) && path.starts_with(&rule.prefix);
    let rule = remappings.iter().filter(fits).max_by_key(|r| (r.context.len(), r.prefix.len()))?;
    // Foundry adds the slash that a target lacks.
    let slash = if rule.prefix.ends_with('/') { "/" } else { "" };
    Some(format!("{}{slash}{}", rule.target, &path[rule.prefix.len()..]))
}

fn read_remappings(ws: &Workspace, folder: &str) -> Vec<Remapping> {
    let read = |name| ws.file(&paths::join(folder, name)).ok();
    let foundry = read(FOUNDRY).and_then(|file| file.text.parse::<toml::Table>().ok());
    let configured =
        foundry.as_ref().and_then(|table| table.get("profile")?.get("default")?.get("remappings"));
    let configured = configured.and_then(toml::Value::as_array).into_iter().flatten();
    let listed = read(REMAPPINGS);
    let lines = listed.iter().flat_map(|file| file.text.split(['\n', '\r']));
    configured.filter_map(toml::Value::as_str).chain(lines).filter_map(Remapping::parse).collect()
}

impl Remapping {
    fn parse(line: &str) -> Option<Self> {
        let (from, target) = line.split_once('=')?;
        let (context, prefix) = from.split_once(':').unwrap_or(("", from));
        let [context, prefix, target] =
            [context, prefix, target].map(|part| part.trim().to_owned());
        Some(Self { context, prefix, target })
    }
}
