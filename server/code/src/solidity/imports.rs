//! Reads `import` directives, and finds their files as Foundry and Hardhat would, without running
//! either.

use findings_text::{Text, paths};

use super::SOLIDITY;
use crate::{Import, ImportTarget, Imported, Remapping, SourceTree, TokenKind};

/// It goes by tokens, so that no file is parsed for its imports alone, and a broken one has them too.
pub(super) fn read(text: &Text) -> Vec<Import> {
    let Some(last_keyword) = text.rfind("import") else { return Vec::new() };
    let mut code = SOLIDITY.code_tokens(text);
    let mut imports = Vec::new();
    while let Some(token) = code.next().filter(|token| token.span.start <= last_keyword) {
        if token.text(text) != "import" {
            continue;
        }
        let directive: Vec<_> = code.by_ref().take_while(|token| token.text(text) != ";").collect();
        let words: Vec<&str> = directive.iter().map(|token| token.text(text)).collect();
        if let Some(quoted) = directive.iter().find(|token| token.kind == TokenKind::String) {
            let path = text.spanned(quoted.text(text).trim_matches(['"', '\'']));
            imports.push(Import { path, names: imported_names(&words) });
        }
    }
    imports
}

/// `words` are those after `import`.
fn imported_names(words: &[&str]) -> Imported {
    match words {
        ["{", rest @ ..] => {
            let inside = rest.split(|word| *word == "}").next().unwrap_or_default();
            let pair = |item: &[&str]| Some(((*item.first()?).into(), (*item.last()?).into()));
            Imported::Names(inside.split(|word| *word == ",").filter_map(pair).collect())
        }
        [_, "as", alias, ..] => Imported::Namespace((*alias).into()),
        _ => Imported::Everything,
    }
}

/// The remappings of the importer's project hold for its packages too. Failing those, each folder
/// above the importer is tried as the project's, the nearest first.
pub(super) fn find(tree: &dyn SourceTree, importer: &str, path: &str) -> ImportTarget {
    let existing = |folder: &str, path: &str| tree.existing(&paths::join(folder, path));
    if path.starts_with("./") || path.starts_with("../") {
        return existing(paths::parent(importer), path)
            .map_or(ImportTarget::Absent, ImportTarget::Found);
    }
    let remapped_in = |folder: &str| {
        remap(&tree.remappings_in(folder), paths::under(folder, importer).unwrap_or(importer), path)
    };
    if let Some(project) = tree.project_of(importer)
        && let Some(name) = remapped_in(project).and_then(|(place, _)| existing(project, &place))
    {
        return ImportTarget::Found(name);
    }
    let mut if_not_found = ImportTarget::Unmapped;
    for folder in paths::folders_above(importer) {
        let (remapped, is_stated) = remapped_in(folder).unzip();
        if is_stated == Some(true) {
            if_not_found = ImportTarget::Absent;
        }
        let is_project = folder.is_empty()
            || !tree.remappings_in(folder).is_empty()
            || tree.project_of(importer) == Some(folder);
        let mut places = Vec::from_iter(remapped);
        places.push(format!("node_modules/{path}"));
        if is_project {
            places.extend(places_in_project(path));
        }
        if let Some(name) = places.iter().find_map(|place| existing(folder, place)) {
            return ImportTarget::Found(name);
        }
    }
    if_not_found
}

/// An import may start from the project's folder, or name a package in `lib` with no remapping.
fn places_in_project(path: &str) -> impl Iterator<Item = String> {
    let (package, rest) = path.split_once('/').unwrap_or(("", path));
    let in_package = ["src/", "contracts/", ""].map(|code| format!("lib/{package}/{code}{rest}"));
    std::iter::once(path.to_owned()).chain(in_package)
}

/// As with the compiler, the longest context wins, then the longest prefix. Returns the place, and
/// whether the project states it.
fn remap(remappings: &[Remapping], importer: &str, path: &str) -> Option<(String, bool)> {
    let fits =
        |rule: &&Remapping| importer.starts_with(&rule.context) && path.starts_with(&rule.prefix);
    let rule =
        remappings.iter().rev().filter(fits).max_by_key(|r| (r.context.len(), r.prefix.len()))?;
    // Foundry adds the slash that a target lacks.
    let slash = if rule.prefix.ends_with('/') { "/" } else { "" };
    Some((format!("{}{slash}{}", rule.target, &path[rule.prefix.len()..]), rule.is_stated))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_import_is_read() {
        let text = Text::new(
            "import 'a'; import 'b' as B; import * as C from \"c\";\n\
             import {D, E as F} from './d'; // import 'no';",
        );
        let (paths, names): (Vec<_>, Vec<_>) =
            read(&text).into_iter().map(|it| (text.slice(it.path.span), it.names)).unzip();
        assert_eq!(paths, ["a", "b", "c", "./d"]);
        let pairs = vec![("D".into(), "D".into()), ("E".into(), "F".into())];
        let namespace = |name: &str| Imported::Namespace(name.into());
        assert_eq!(
            names,
            [Imported::Everything, namespace("B"), namespace("C"), Imported::Names(pairs)]
        );
    }
}
