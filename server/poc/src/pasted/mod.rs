//! A PoC that stands in a finding's text: a whole test file, or tests to add to one of the project's.

mod host;
mod script;
mod solidity;
#[cfg(test)]
mod tests;

use findings_syntax::{Fence, Finding};
use findings_text::Span;
use findings_workspace::Workspace;

pub use self::host::{NEW_FILE, candidates};
pub(crate) use self::solidity::tests_in;
use crate::is_test;
use crate::proof::proving_fences;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pasted {
    /// Its block.
    pub span: Span,
    /// `sol`, `js` or `ts`.
    pub extension: &'static str,
    /// The names of its own tests.
    pub tests: Vec<String>,
    block: PastedBlock,
    /// The other blocks of the PoC, which may declare what it uses.
    beside: Vec<PastedBlock>,
}

/// Code, and the line of the finding's file on which it starts.
#[derive(Clone, Debug, PartialEq, Eq)]
struct PastedBlock {
    line: usize,
    code: String,
}

/// A test file that holds a pasted PoC.
#[derive(Default)]
pub struct Assembled {
    pub name: String,
    pub text: String,
    /// The contract whose tests count, where the file has others.
    pub contract: Option<String>,
    /// For each line of the text, the finding's line that it came from.
    origins: Vec<Option<usize>>,
}

/// The PoC is a part of a test file, and nothing says of which.
#[derive(Debug)]
pub enum Unplaced {
    Unsaid,
    /// `poc_into` names this, which is no test file.
    Absent(String),
}

/// The blocks of `finding` that hold tests.
pub fn pasted(finding: &Finding) -> Vec<Pasted> {
    let blocks: Vec<(&Fence, PastedBlock)> =
        proving_fences(finding).map(|fence| (fence, PastedBlock::of(finding, fence))).collect();
    let tests_of = |fence: &Fence, block: &PastedBlock| match extension(fence, &block.code)? {
        "sol" => Some(("sol", solidity::tests_in(&block.code))),
        script @ ("js" | "ts") => Some((script, script::tests_in(&block.code))),
        _ => None,
    };
    let read: Vec<_> = blocks
        .iter()
        .filter_map(|(fence, block)| Some((*fence, block, tests_of(fence, block)?)))
        .collect();
    let helpers =
        read.iter().filter(|(.., (extension, tests))| *extension == "sol" && tests.is_empty());
    let beside: Vec<PastedBlock> = helpers.map(|(_, block, _)| (*block).clone()).collect();
    let with_tests = read.into_iter().filter(|(.., (_, tests))| !tests.is_empty());
    let of_block = |(fence, block, (extension, tests)): (&Fence, &PastedBlock, _)| Pasted {
        span: fence.span,
        extension,
        tests,
        block: block.clone(),
        beside: beside.clone(),
    };
    with_tests.map(of_block).collect()
}

/// The ending of a file for the `code` of `fence`. Solidity is often tagged as JavaScript, for its
/// colours, or not at all.
pub fn extension(fence: &Fence, code: &str) -> Option<&'static str> {
    let has_any = |signs: &[&str]| signs.iter().any(|sign| code.contains(sign));
    let is_script = has_any(&["await ", "async ("]);
    let is_solidity =
        has_any(&["pragma solidity", "uint256", "vm.", ") public", ") external"]) && !is_script;
    Some(match fence.language.as_str() {
        "solidity" | "sol" if !is_script => "sol",
        "py" | "python" => "py",
        "rs" | "rust" if !is_solidity => "rs",
        "go" if !is_solidity => "go",
        "sh" | "bash" if !is_solidity => "sh",
        _ if is_solidity => "sol",
        "ts" | "typescript" => "ts",
        "js" | "javascript" => "js",
        _ if is_script => "js",
        _ => return None,
    })
}

impl Pasted {
    /// The file to run, with the project's tests as they are at `revision`.
    pub fn assemble(
        &self,
        ws: &Workspace,
        finding: &Finding,
        revision: Option<&str>,
    ) -> Result<Assembled, Unplaced> {
        let host = host::Search { ws, finding, pasted: self, revision };
        match self.extension {
            "sol" => solidity::assemble(&host, solidity::Manner::Inserted),
            _ => script::assemble(&host),
        }
    }

    /// A new file that holds it, for the user to keep.
    pub fn as_a_file(&self, ws: &Workspace, finding: &Finding) -> Result<Assembled, Unplaced> {
        let host = host::Search { ws, finding, pasted: self, revision: None };
        let mut assembled = match self.extension {
            "sol" => solidity::assemble(&host, solidity::Manner::Inheriting),
            _ => script::assemble(&host),
        }?;
        assembled.name = host.free_name(
            findings_text::paths::parent(&assembled.name),
            assembled.name.rsplit('.').next(),
        );
        Ok(assembled)
    }

    /// All its code, for telling whether it has changed.
    pub(crate) fn code(&self) -> String {
        [&self.block].into_iter().chain(&self.beside).map(|block| block.code.as_str()).collect()
    }
}

impl PastedBlock {
    /// Of a diff that adds a test, only the added lines count. The others are left blank, so that each
    /// line keeps its number.
    fn of(finding: &Finding, fence: &Fence) -> Self {
        let margin = finding.text.line(finding.text.line_of(fence.span.start));
        let is_quoted = margin.trim_start().starts_with('>');
        let unquoted =
            |line| if is_quoted { str::trim_start_matches(line, ['>', ' ']) } else { line };
        let lines: Vec<&str> = finding.slice(fence.code).lines().map(unquoted).collect();
        let adds_test = |line: &&str| line.starts_with('+') && is_test(None, line);
        let is_diff = lines.iter().any(adds_test);
        let kept = lines.iter().map(|line| match line.strip_prefix('+') {
            Some(added) if is_diff && !added.starts_with("++") => added,
            _ if is_diff => "",
            _ => line.trim_start().strip_prefix("@>").unwrap_or(line),
        });
        let code = kept.map(|line| line.replace('\u{a0}', " ") + "\n").collect();
        Self { line: finding.text.line_of(fence.code.start), code }
    }

    /// The part at `span` of its code.
    fn part(&self, span: Span) -> Self {
        let above = self.code[..span.start].matches('\n').count();
        Self { line: self.line + above, code: self.code[span.range()].to_owned() }
    }
}

impl Assembled {
    /// The finding's line that `line` of this file came from.
    fn origin(&self, line: usize) -> Option<usize> {
        *self.origins.get(line.checked_sub(1)?)?
    }

    /// `text`, in which each `file:line` of the PoC's own code is now `finding:line`; and the first such
    /// line. `file` is this file as the framework names it.
    pub fn relocated(&self, text: &str, file: &str, finding: &str) -> (String, Option<usize>) {
        let Ok(place) = regex::Regex::new(&format!(r"[^\s(]*{}:(\d+)", regex::escape(file))) else {
            return (text.to_owned(), None);
        };
        let mut first = None;
        let said = place.replace_all(text, |found: &regex::Captures| {
            let line = found[1].parse().ok().and_then(|line| self.origin(line));
            first = first.or(line);
            line.map_or(found[0].to_owned(), |line| format!("{finding}:{line}"))
        });
        // The numbers beside the compiler's excerpts are not the finding's.
        let without_number = |line: &str| match line.split_once(" |") {
            Some((number, code)) if first.is_some() && number.trim().parse::<usize>().is_ok() => {
                format!("{:1$} |{code}", "", number.len())
            }
            _ => line.to_owned(),
        };
        (said.split_inclusive('\n').map(without_number).collect(), first)
    }

    /// Adds `text` as whole lines.
    fn push(&mut self, text: &str) {
        for line in text.lines() {
            self.text.extend([line, "\n"]);
            self.origins.push(None);
        }
    }

    fn push_block(&mut self, block: &PastedBlock) {
        let start = self.origins.len();
        self.push(&block.code);
        self.origins[start..]
            .iter_mut()
            .zip(block.line..)
            .for_each(|(origin, line)| *origin = Some(line));
    }
}
