//! Shows cited code, under the names of the contract and the functions that hold it.

use findings_code::Declaration;
use findings_text::markdown::{code, fence};
use findings_text::{Lines, dedented, plural, shortened};
use findings_workspace::{Located, Pin, Resolution, SourceFile, short_commit};

const MOST_LINES: usize = 40;
/// Generated code may be one line of megabytes.
const LONGEST_LINE: usize = 200;
const MOST_NAMES: usize = 6;

pub(super) fn describe(resolution: &Resolution) -> Option<String> {
    match resolution {
        Resolution::Found(located) => Some(quotation(located)),
        Resolution::Ambiguous(names) => Some(format!(
            "This may mean {}.",
            listed(names.iter().map(|name| code(name)).collect(), " or ")
        )),
        _ => None,
    }
}

/// The cited lines, put in order and cut to those that exist.
pub(super) fn nearest_lines(located: &Located) -> Option<Lines> {
    let (cited, count) = (located.lines?, located.file.text.line_count().max(1));
    Some(Lines::new(
        cited.first.min(cited.last).clamp(1, count),
        cited.first.max(cited.last).clamp(1, count),
    ))
}

fn quotation(located: &Located) -> String {
    let file = &*located.file;
    let cited = nearest_lines(located);
    let lines = cited.unwrap_or(Lines::new(1, file.text.line_count()));
    let mut heading = code(&Located { lines: cited, ..located.clone() }.label());
    if let Pin::Read { commit } = &located.pin {
        heading.push_str(&format!(" at {}", short_commit(commit)));
    }
    if let Some(holders) = holders(file, lines) {
        heading.push_str(&format!(" · {holders}"));
    }
    if cited != located.lines {
        heading.push_str("\n\nThe range is not valid as written; these are the nearest lines.");
    }
    let shown = Lines::new(lines.first, lines.last.min(lines.first + MOST_LINES - 1));
    let more = match lines.last - shown.last {
        0 => String::new(),
        rest => format!("\n\n{}", plural(rest, "more line")),
    };
    format!("{heading}\n\n{}{more}", fence(file.fence_tag(), &excerpt(file, shown)))
}

/// "`withdraw` in contract `Vault`"
fn holders(file: &SourceFile, lines: Lines) -> Option<String> {
    let outline = file.outline();
    let contracts: Vec<&Declaration> =
        outline.contracts().filter(|it| it.lines.overlaps(lines)).collect();
    let names =
        |declarations: Vec<String>| (!declarations.is_empty()).then(|| listed(declarations, ", "));
    let functions = names(outline.callables_in(lines).map(|it| code(&it.name.value)).collect());
    let contracts = names(
        contracts.iter().map(|it| format!("{} {}", it.kind.name(), code(&it.name.value))).collect(),
    );
    match (functions, contracts) {
        (Some(functions), Some(contracts)) => Some(format!("{functions} in {contracts}")),
        (functions, contracts) => functions.or(contracts),
    }
}

fn listed(mut names: Vec<String>, separator: &str) -> String {
    if names.len() > MOST_NAMES {
        let rest = names.split_off(MOST_NAMES - 1).len();
        names.push(format!("{rest} more"));
    }
    names.join(separator)
}

/// `lines` of `file` as a hover shows them: at the margin, and with very long lines cut.
fn excerpt(file: &SourceFile, lines: Lines) -> String {
    let code = dedented(file.text.slice(file.text.lines_span(lines)));
    code.split('\n').map(|line| shortened(line, LONGEST_LINE)).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use crate::testing::hover;

    const CODE: &str = "--- src/Vault.sol\ncontract Vault {\n    function f() external {\n        g();\n    }\n}\n";

    #[test]
    fn cited_lines_are_shown_under_their_function() {
        let shown =
            hover(&format!("{CODE}--- findings/a.md\n---\ncontext:\n  - Vault.so$0l:3-4\n---"));
        assert_eq!(
            shown,
            "`src/Vault.sol:3-4` · `f` in contract `Vault`\n\n```solidity\n    g();\n}\n```"
        );
    }

    #[test]
    fn a_pin_shows_the_code_of_its_commit() {
        let shown = hover(&format!(
            "{CODE}--- src/Vault.sol @abc1234\nold();\n--- findings/a.md\n---\ncommit: abc1234\n---\nVault.so$0l:1"
        ));
        assert!(
            shown.starts_with("`src/Vault.sol:1` at abc1234\n\n```solidity\nold();\n```"),
            "{shown}"
        );
    }

    #[test]
    fn a_long_file_in_any_language_is_cut_short() {
        let shown = hover(&format!(
            "--- poc.py\n{}--- findings/a.md\n## PoC\n@poc.p$0y",
            "run()\n".repeat(43)
        ));
        assert!(
            shown.starts_with("`poc.py`\n\n```python\nrun()\n")
                && shown.contains("```\n\n3 more lines"),
            "{shown}"
        );
    }

    #[test]
    fn an_empty_file_and_a_wrong_range_are_shown_too() {
        assert!(hover("--- A.sol\n--- findings/a.md\nA.so$0l").starts_with("`A.sol`"));
        assert!(
            hover(&format!("{CODE}--- findings/a.md\nVault.so$0l:99"))
                .contains("not valid as written")
        );
    }
}
