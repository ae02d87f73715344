//! Gathers the files under audit and all that they import.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use findings_workspace::functions::{LinkedFile, LinkedFiles};
use findings_workspace::{CountedLines, SourceFile, Workspace};

use crate::{MissingImport, Skipped};

#[derive(Default)]
pub struct Files {
    /// Those that were asked for come first, by name.
    pub linked: LinkedFiles,
    /// For each of those, whether it could be read well enough to be mapped.
    in_scope: Vec<bool>,
    counted: Vec<OnceLock<CountedLines>>,
    pub skipped: Vec<Skipped>,
    pub partly_read: Vec<Skipped>,
}

impl Files {
    pub fn gather(ws: &Workspace, names: &[String]) -> Self {
        let (mut files, mut readable) = (Self::default(), Vec::new());
        let names = Vec::from_iter(BTreeSet::from_iter(names));
        let read = ws.par_map(&names, |ws, name| {
            ws.file(name).inspect(|source| _ = (source.facts(), ws.words(name, None)))
        });
        for (name, read) in names.into_iter().zip(read) {
            let fault = |reason: String| Skipped { file: name.clone(), reason };
            match read {
                Ok(source) => {
                    let outline = source.outline();
                    let has_contract = outline.contracts().next().is_some();
                    let in_scope =
                        !outline.has_errors || (has_contract && outline.first_error.is_some());
                    let list = if in_scope { &mut files.partly_read } else { &mut files.skipped };
                    list.extend(outline.has_errors.then(|| fault(why_broken(&source))));
                    files.in_scope.push(in_scope);
                    readable.push(name.clone());
                }
                Err(error) => files.skipped.push(fault(error.to_string())),
            }
        }
        files.linked = LinkedFiles::gather(ws, &readable, None);
        files.counted.resize_with(files.linked.all.len(), OnceLock::new);
        files
    }

    pub fn is_in_scope(&self, place: usize) -> bool {
        self.in_scope.get(place) == Some(&true)
    }

    pub fn all_in_scope(&self) -> impl Iterator<Item = &LinkedFile> {
        self.linked.all.iter().zip(&self.in_scope).filter_map(|(file, is_in)| is_in.then_some(file))
    }

    pub fn counted(&self, place: usize) -> &CountedLines {
        self.counted[place].get_or_init(|| CountedLines::of(&self.linked.all[place].source))
    }

    /// The map says only what the source shows, so an import of a merely likely file is missing too.
    pub fn missing_imports(&self) -> Vec<MissingImport> {
        let of_file = |LinkedFile { source, imports, .. }: &LinkedFile| {
            let absent = source.imports().iter().zip(imports).filter(|(_, found)| found.is_none());
            Vec::from_iter(absent.map(|(import, _)| MissingImport {
                file: source.name.clone(),
                line: source.text.line_of(import.path.span.start),
                path: import.path.value.clone(),
            }))
        };
        self.all_in_scope().flat_map(of_file).collect()
    }
}

fn why_broken(source: &SourceFile) -> String {
    match source.outline().first_error.map(|at| source.text.line_of(at)) {
        Some(line) => {
            format!("does not parse as Solidity, at or after line {line}; correct its syntax")
        }
        None => "takes too long to parse; split it".to_owned(),
    }
}
