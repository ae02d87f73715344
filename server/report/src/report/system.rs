//! The audited system, as the report shows it: the scope and the modules.

use findings_code::solidity::is_solidity;
use std::collections::BTreeSet;
use std::sync::Arc;

use findings_map::Map;
use findings_text::{one_line, paths};
use findings_workspace::{Checkout, Size, Workspace, history, report_texts};

use super::texts::Texts;
use super::{Entry, File, Module, Scope};
use crate::Caveat;

/// The code that the report signs for: that of the pin, else that of `HEAD`. `None` for the working copy.
pub(super) fn checkout(ws: &Workspace, notes: &mut Vec<Caveat>) -> Option<Arc<Checkout>> {
    let names = |ws: &Workspace| {
        BTreeSet::from_iter(ws.scope_files().files.iter().map(|it| it.name.clone()))
    };
    let Some(pin) = &ws.settings().commit else {
        let checkout = history::checkout(ws, "HEAD").ok()?;
        let committed = names(&checkout.snapshot.workspace());
        let new = names(ws)
            .into_iter()
            .find(|it| !committed.contains(it))
            .filter(|_| !committed.is_empty());
        notes.extend(new.map(|name| {
            Caveat::general(format!(
                "the scope is that of HEAD, which lacks {name}; if that was audited, commit it"
            ))
        }));
        return (!committed.is_empty()).then_some(checkout);
    };
    let warn = |why: &_| {
        notes.push(Caveat::general(format!(
            "the scope is that of the working copy, as the audited commit cannot be read: {why}"
        )))
    };
    history::checkout(ws, pin).inspect_err(warn).ok()
}

/// `audited` has the code of `checkout`, if there is one.
pub(super) fn scope(
    audited: &Workspace,
    checkout: Option<&Checkout>,
    map: &Map,
    texts: &mut Texts,
) -> Scope {
    let (text, ws) = (texts.read(report_texts::SCOPE), texts.ws);
    let (settings, scope) = (ws.settings(), audited.scope_files());
    let caveats = checkout.into_iter().flat_map(|it| it.caveats(&scope)).chain(scope.caveats());
    texts.notes.extend(caveats.map(Caveat::general));
    let sources = scope.files;
    let mut folder = sources.first().map_or("", |it| paths::parent(&it.name));
    while !sources.iter().all(|it| paths::under(folder, &it.name).is_some()) {
        folder = paths::parent(folder);
    }
    let mut doubt = None;
    let files = sources.iter().map(|file| {
        let located = history::pinned(audited, file, None, settings.commit.as_deref());
        let link = located.and_then(|located| history::permalink(audited, &located).ok());
        doubt = doubt.take().or(link.as_ref().and_then(|link| link.doubt.clone()));
        let Size { sloc, nsloc } = Size::of(file);
        File {
            path: paths::under(folder, &file.name).unwrap_or(&file.name).to_owned(),
            url: link.map(|link| link.url),
            contracts: file
                .outline()
                .contracts()
                .map(|it| it.name.value.clone())
                .filter(|_| is_solidity(&file.name))
                .collect(),
            language: file.fence_tag().to_owned(),
            lines: sloc,
            nsloc,
        }
    });
    let files = files.collect();
    texts.notes.extend(
        doubt.map(|doubt| Caveat::general(format!("a link in the scope may be dead: {doubt}"))),
    );
    let labels =
        map.modules.iter().flat_map(|module| &module.labels_present).map(ToString::to_string);
    let inside = paths::join(folder, "_");
    let repository = history::repository_of(ws, &inside);
    let commit = history::tree(ws, repository, settings.commit.as_deref().unwrap_or("HEAD")).ok();
    let commit = commit.filter(|_| checkout.is_some() || sources.is_empty());
    Scope {
        text,
        mode: settings.report.mode.as_deref().map(one_line),
        repository: history::web_address(ws, repository)
            .map(|it| crate::markdown::destination(&it)),
        is_working_copy: commit.is_none() && settings.commit.is_some(),
        commit: commit.map(|tree| tree.commit.clone()).or(settings.commit.clone()),
        fix_commit: settings
            .fix_commit
            .as_ref()
            .map(|it| history::find_commit(ws, it).unwrap_or_else(|_| one_line(it))),
        folder: if folder.is_empty() { String::new() } else { format!("{folder}/") },
        files,
        labels: labels.collect::<BTreeSet<_>>().into_iter().collect(),
    }
}

/// Those of the map, and then any other that a finding names as its own.
pub(super) fn modules(map: &Map, entries: &[Entry]) -> Vec<Module> {
    let mapped = map.modules.iter().map(|module| Module {
        id: module.module_id.clone(),
        core_contracts: module.core_contracts.clone(),
        contracts: module.contracts.clone(),
        labels: module.labels_present.iter().map(ToString::to_string).collect(),
        text: None,
    });
    let mut named = BTreeSet::from_iter(entries.iter().filter_map(|entry| entry.module.as_ref()));
    named.retain(|id| map.module(id).is_none());
    let named = named.into_iter().map(|id| Module { id: id.clone(), ..Module::default() });
    mapped.chain(named).collect()
}
