//! The PoCs of a finding: its files, or else the tests in its text.

use std::sync::Arc;

use findings_syntax::{Finding, key};
use findings_text::{Span, paths};
use findings_workspace::{EntryKind, FindingFile, PathMatch, Workspace};

use crate::inputs::short_digest;
use crate::{Framework, Pasted, pasted};

const MOST_FILES: usize = 32;

/// A PoC file that exists, or a test in a finding's text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Poc {
    /// A pasted one is named by a digest of its code, so that no result outlives an edit.
    pub name: String,
    /// The one test to run; with none, all in the file.
    pub test: Option<String>,
    /// The tests that are no exploit, and must pass with the fix too.
    pub controls: Vec<String>,
    /// Where the finding refers to it.
    pub span: Span,
    pub pasted: Option<Arc<Pasted>>,
}

/// The files that `finding` gives as its PoC. If some are tests, the rest are taken for their
/// helpers and left out.
pub fn pocs(ws: &Workspace, file: &FindingFile, finding: &Finding) -> Vec<Poc> {
    let test = named_test(finding);
    let mut found: Vec<Poc> = Vec::new();
    for path in &finding.poc_paths {
        let name = match ws.find_path(&path.value) {
            PathMatch::One(name) => name,
            _ => ws.name_of(&paths::normalize(&file.path.with_file_name("").join(&path.value))),
        };
        if ws.entry(&name) == Some(EntryKind::File)
            && found.len() < MOST_FILES
            && found.iter().all(|poc| poc.name != name)
        {
            let controls = controls(finding);
            found.push(Poc { name, test: test.clone(), controls, span: path.span, pasted: None });
        }
    }
    if found.len() > 1 && found.iter().any(|poc| poc.holds_tests(ws)) {
        found.retain(|poc| poc.holds_tests(ws));
    }
    found
}

/// What a run of `finding` runs: its files, or else the tests in its text.
pub fn runnable(ws: &Workspace, file: &FindingFile, finding: &Finding) -> Vec<Poc> {
    if !finding.poc_paths.is_empty() {
        return pocs(ws, file, finding);
    }
    let (test, into) = (named_test(finding), finding.field_text(key::POC_INTO).unwrap_or_default());
    let has_test = |it: &Pasted| test.as_ref().is_none_or(|test| it.tests.contains(test));
    let poc = |it: Pasted| Poc {
        name: format!("pasted/{}.{}", short_digest(&(it.code() + into)), it.extension),
        test: test.clone(),
        controls: controls(finding),
        span: it.span,
        pasted: Some(Arc::new(it)),
    };
    pasted(finding).into_iter().filter(has_test).take(MOST_FILES).map(poc).collect()
}

pub(crate) fn controls(finding: &Finding) -> Vec<String> {
    let names = finding.field(key::POC_CONTROLS).into_iter().flat_map(|it| it.value.scalars());
    names.map(|name| name.value.trim_end_matches("()").to_owned()).collect()
}

fn named_test(finding: &Finding) -> Option<String> {
    finding.field_text(key::POC_TEST).map(|test| test.trim_end_matches("()").to_owned())
}

impl Poc {
    /// What to call it: its file's name, or its first test's.
    pub fn label(&self) -> &str {
        let first_test = self.pasted.as_ref().and_then(|it| it.tests.first());
        first_test.map_or(paths::file_name(&self.name), String::as_str)
    }

    /// The tests that count; `None` for all that the framework finds in its file. Inherited tests are
    /// the project's, and prove nothing.
    pub(crate) fn own_tests(&self, ws: &Workspace) -> Option<Vec<String>> {
        match (&self.test, &self.pasted) {
            (Some(test), _) => Some(vec![test.clone()]),
            (None, Some(pasted)) => Some(pasted.tests.clone()),
            (None, None) if self.name.ends_with(".sol") => {
                let file = ws.file(&self.name).ok()?;
                let inherits = file.outline().contracts().any(|it| !it.bases.is_empty());
                Some(crate::pasted::tests_in(&file.text)).filter(|own| inherits || !own.is_empty())
            }
            (None, None) => None,
        }
    }

    /// The frameworks that run a file of its kind, the likeliest first.
    pub fn frameworks(&self) -> &'static [Framework] {
        match self.name.rsplit('.').next() {
            Some("sol") => &[Framework::Foundry, Framework::Hardhat],
            Some("js" | "cjs" | "mjs" | "ts" | "cts" | "mts") => &[Framework::Hardhat],
            Some("py") => &[Framework::Ape],
            _ => &[],
        }
    }

    fn holds_tests(&self, ws: &Workspace) -> bool {
        let usual = ["function test", "function invariant", " it(", " test(", "def test"];
        let holds = |text: &str| match &self.test {
            Some(test) => text.contains(test.as_str()),
            None => usual.iter().any(|start| text.contains(start)),
        };
        !self.frameworks().is_empty() && ws.file(&self.name).is_ok_and(|file| holds(&file.text))
    }
}
