//! Gathers the files under audit and all that they import.

use std::collections::BTreeSet;
use std::sync::Arc;

use findings_code::Import;
use findings_workspace::{SourceFile, Workspace};
use rustc_hash::FxHashMap;

use crate::{MissingImport, Skipped};

pub struct MappedFile {
    pub source: Arc<SourceFile>,
    pub in_scope: bool,
    /// The file that each import leads to.
    pub imports: Vec<Option<usize>>,
}

#[derive(Default)]
pub struct Files {
    /// Those in scope come first, by name.
    pub all: Vec<MappedFile>,
    pub skipped: Vec<Skipped>,
    pub partly_read: Vec<Skipped>,
    pub missing: Vec<MissingImport>,
}

impl Files {
    pub fn gather(ws: &Workspace, names: &[String]) -> Self {
        let mut files = Self::default();
        let names = Vec::from_iter(BTreeSet::from_iter(names));
        let read =
            ws.par_map(&names, |ws, name| ws.file(name).inspect(|source| _ = source.outline()));
        for (name, read) in names.into_iter().zip(read) {
            let fault = |reason: String| Skipped { file: name.clone(), reason };
            match read {
                Ok(source) => {
                    let outline = source.outline();
                    let has_contract = outline.declarations.iter().any(|it| it.kind.is_contract());
                    let in_scope =
                        !outline.has_errors || (has_contract && outline.first_error.is_some());
                    let list = if in_scope { &mut files.partly_read } else { &mut files.skipped };
                    list.extend(outline.has_errors.then(|| fault(why_broken(&source))));
                    files.all.push(MappedFile { source, in_scope, imports: Vec::new() });
                }
                Err(error) => files.skipped.push(fault(error.to_string())),
            }
        }
        files.follow_imports(ws);
        files
    }

    fn follow_imports(&mut self, ws: &Workspace) {
        let mut places: FxHashMap<String, usize> =
            self.all.iter().enumerate().map(|(at, file)| (file.source.name.clone(), at)).collect();
        let mut next = 0;
        while let Some(file) = self.all.get(next) {
            let (source, in_scope) = (file.source.clone(), file.in_scope);
            for Import { path, .. } in source.imports().iter() {
                // The map says only what the source shows, so a likely file counts as missing.
                let certain =
                    ws.imported(&source.name, &path.value).filter(|found| found.is_certain);
                let target = certain.and_then(|found| ws.file(&found.name).ok()).map(|source| {
                    *places.entry(source.name.clone()).or_insert_with(|| {
                        self.all.push(MappedFile { source, in_scope: false, imports: Vec::new() });
                        self.all.len() - 1
                    })
                });
                if target.is_none() && in_scope {
                    self.missing.push(MissingImport {
                        file: source.name.clone(),
                        line: source.text.line_of(path.span.start),
                        path: path.value.clone(),
                    });
                }
                self.all[next].imports.push(target);
            }
            next += 1;
        }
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
