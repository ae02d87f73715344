//! Finds the source of a short quote in which one operator stands for another.

use std::ops::Range;
use std::sync::Arc;

use findings_syntax::Finding;
use findings_workspace::{Code, Located, Usage, Workspace};

use super::lines::QuotedLine;
use crate::Subject;

/// The most files that a quote is looked for in, beside the cited ones.
const MOST_FILES: usize = 24;

/// The place where the audited code has `line` but for one operator. None if it also has it as it is.
pub(super) fn with_other_operator(
    ws: &Workspace,
    finding: &Finding,
    line: &QuotedLine,
    subject: &Subject,
) -> Option<(Located, Arc<Code>, Range<usize>)> {
    let names = Vec::from_iter(line.names(finding));
    let (ids, files) = (&line.ids[..], files_with(ws, subject, &names));
    if names.len() < 2
        || files.iter().any(|(_, code)| code.find(ids, 0..code.ids.len()).next().is_some())
    {
        return None;
    }
    let signs = Vec::from_iter(
        (1..ids.len().saturating_sub(1))
            .filter(|&at| is_operator(finding.slice(line.tokens[at].span))),
    );
    files.into_iter().filter(|(it, _)| ws.role_of(&it.file.name).is_production()).find_map(
        |(located, code)| {
            let tokens = signs.iter().find_map(|&sign| {
                let mut starts = code.find(&ids[..sign], 0..code.ids.len()).map(|it| it.start);
                let start = starts.find(|start| {
                    code.ids.get(start + sign + 1..start + ids.len()) == Some(&ids[sign + 1..])
                        && is_operator(code.text_of(start + sign))
                })?;
                Some(start..start + ids.len())
            })?;
            Some((located, code, tokens))
        },
    )
}

/// The files that the finding cites, and those that have every one of `names`.
pub(super) fn files_with(
    ws: &Workspace,
    subject: &Subject,
    names: &[&str],
) -> Vec<(Located, Arc<Code>)> {
    let revision = subject.commit.as_deref();
    let vocabulary = ws.vocabulary(subject.language, revision);
    let holders = vocabulary.files.iter();
    let holders =
        holders.filter(|words| names.iter().all(|name| words.usage(name) > Some(Usage::Remark)));
    let holders =
        holders.take(MOST_FILES).map(|words| Located::new(words.file.clone(), None, revision));
    let all = subject.files.iter().cloned().chain(holders);
    all.filter_map(|located| ws.code_of(&located).map(|code| (located, code))).collect()
}

pub(super) fn is_operator(text: &str) -> bool {
    text.bytes().all(|byte| b"+-*/%<>=!&|^".contains(&byte))
}
