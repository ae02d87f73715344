//! Completes the paths of `context`, PoC paths and wiki links, and the lines that follow a path.

use findings_code::has_outline;
use findings_syntax::{Citation, Finding, LineStyle, Role, yaml};
use findings_text::{Span, markdown};
use findings_workspace::Workspace;

use super::paths::{Purpose, matching};
use crate::features::writing::field_cursor::{FieldCursor, TypedValue};
use crate::{At, Completion, CompletionKind};

pub(super) fn completions(at: &At, finding: &Finding) -> Option<Vec<Completion>> {
    let offset = at.offset();
    if at.fields(finding).is_some() {
        let FieldCursor::Value(value @ TypedValue { key: "context", .. }) =
            FieldCursor::at(at, finding)?
        else {
            return None;
        };
        let typed = at.text.slice(Span::new(value.span.start, offset));
        return declarations(at.ws, finding, typed, value.span)
            .or_else(|| context_paths(at, &value, typed));
    }
    if finding.fences.iter().any(|fence| fence.code.touches(offset)) {
        return None;
    }
    let is_edge = |it: char| it.is_whitespace() || "`*\"'(),;<>[]|".contains(it);
    let before = at.line_before();
    let word = before.rsplit(is_edge).next()?;
    let lead = &before[..before.len() - word.len()];
    let rest = at.text[offset..].split(is_edge).next()?.trim_end_matches(['.', ':']);
    let span = Span::new(offset - word.len(), offset + rest.len());
    let in_poc = finding.role_at(offset) == Some(Role::Poc);
    match word.strip_prefix('@') {
        Some(typed) if in_poc => {
            Some(files(at.ws, Purpose::Poc, typed, Span::new(span.start + 1, span.end)))
        }
        _ if in_poc && lead.ends_with("@poc ") => Some(files(at.ws, Purpose::Poc, word, span)),
        _ if lead.ends_with("[[") && finding.template.frontmatter => {
            Some(files(at.ws, Purpose::Note, word, span))
        }
        // In a sentence a colon may well end the line, and Enter would take the first function.
        _ if word.ends_with(':') && !lead.ends_with('`') => None,
        _ => declarations(at.ws, finding, word, span),
    }
}

fn context_paths(at: &At, value: &TypedValue, typed: &str) -> Option<Vec<Completion>> {
    if typed.contains([':', '#']) {
        return None;
    }
    // The lines that follow the path stay.
    let written = at.text.slice(value.span);
    let span = Span::new(
        value.span.start,
        value.span.start + written.find([':', '#']).unwrap_or(written.len()),
    );
    let quoted = |completion: Completion| {
        let name = &completion.label;
        let text = if value.is_quoted || span != value.span {
            name.clone()
        } else {
            format!("{}{}", value.gap, yaml::quote_item(name))
        };
        completion.inserting(text)
    };
    Some(files(at.ws, Purpose::Context, typed, span).into_iter().map(quoted).collect())
}

fn files(ws: &Workspace, purpose: Purpose, typed: &str, span: Span) -> Vec<Completion> {
    let offer = |name: &str| {
        let label = if purpose == Purpose::Note {
            name.trim_start_matches("grimoire/").trim_end_matches(".md")
        } else {
            name
        };
        let completion = Completion::new(CompletionKind::File, span, label);
        // The editor's own matching would drop fuzzy matches, and undo their order.
        let completion = if typed.is_empty() { completion } else { completion.filtered_by(typed) };
        if purpose == Purpose::Context && !ws.is_in_scope(name) {
            completion.detail("out of scope")
        } else if purpose == Purpose::Context && has_outline(name) {
            completion.detail("then `:` lists its functions")
        } else {
            completion
        }
    };
    matching(ws, purpose, typed).into_iter().map(offer).collect()
}

/// After `Vault.sol:`, its contracts and functions, each standing for its lines. Under a pin those
/// are the lines of the pinned commit.
fn declarations(
    ws: &Workspace,
    finding: &Finding,
    typed: &str,
    word: Span,
) -> Option<Vec<Completion>> {
    let (path, name) = typed.rsplit_once([':', '#']).filter(|(path, _)| has_outline(path))?;
    if name.trim_start_matches('L').starts_with(|it: char| it.is_ascii_digit()) {
        return None;
    }
    let file = ws.resolve(finding, &Citation::parse(path)?).located()?.file;
    let style =
        if typed[path.len()..].starts_with('#') { LineStyle::Anchor } else { LineStyle::Plain };
    let span = Span::new(word.start + path.len() + 1, word.end);
    let outline = file.outline();
    let offered =
        outline.declarations.iter().filter(|it| it.kind.is_contract() || it.kind.is_callable());
    let completions = offered.map(|declaration| {
        let kind = if declaration.kind.is_contract() {
            CompletionKind::Contract
        } else {
            CompletionKind::Function
        };
        let holder =
            outline.owner_of(declaration).map(|owner| format!(" of {owner}")).unwrap_or_default();
        Completion::new(kind, span, &declaration.name.value)
            .inserting(style.write(declaration.lines))
            .detail(format!("lines {}{holder}", declaration.lines))
            .documentation(markdown::fence(file.fence_tag(), file.text.slice(declaration.header)))
    });
    Some(completions.collect())
}

#[cfg(test)]
mod tests {
    use crate::testing::{completed_line, completion_labels};

    const CODE: &str = "--- README.md\n--- api/test/Vault.t.sol\n--- app/[id]/page.ts\n--- grimoire/pocs/drain.py\n--- grimoire/tomes/fees.md\n\
                        --- src/core/Vault.sol\ncontract Vault {\n    uint256 x;\n    function withdraw() external {\n    }\n}\n";

    fn context(entries: &str) -> String {
        format!("{CODE}--- findings/a.md\n---\ntitle: T\ncontext:{entries}\n---\n")
    }

    #[test]
    fn paths_match_loosely_and_sources_in_scope_come_first() {
        assert_eq!(
            completion_labels(&context("\n  - vlt$0")),
            ["src/core/Vault.sol", "api/test/Vault.t.sol"]
        );
        let all = completion_labels(&context("\n  - $0"));
        assert_eq!(
            (all[0].as_str(), all.contains(&"findings/a.md".into())),
            ("src/core/Vault.sol", false)
        );
    }

    #[test]
    fn a_path_fits_into_any_kind_of_list() {
        for (typed, line) in [
            ("\n  -$0", "  - src/core/Vault.sol"),
            ("\n- src\\c$0x.sol:3-4 # here", "- src/core/Vault.sol:3-4 # here"),
            ("\n  - \"Vau$0\"", "  - \"src/core/Vault.sol\""),
            (" [a.sol, Vau$0]", "context: [a.sol, src/core/Vault.sol]"),
            (" [\n  a.sol,\n  Vau$0,\n]", "  src/core/Vault.sol,"),
            (" [$0", "context: [src/core/Vault.sol"),
        ] {
            assert_eq!(completed_line(&context(typed), "src/core/Vault.sol"), line);
        }
        assert_eq!(
            completed_line(&context(" [page$0]"), "app/[id]/page.ts"),
            "context: [\"app/[id]/page.ts\"]"
        );
    }

    #[test]
    fn a_function_stands_for_its_lines() {
        assert_eq!(completion_labels(&context("\n  - Vault.sol:$0")), ["Vault", "withdraw"]);
        assert_eq!(
            completed_line(&context("\n  - Vault.sol:wi$0"), "withdraw"),
            "  - Vault.sol:3-4"
        );
        assert_eq!(
            completed_line(&format!("{CODE}--- findings/a.md\nSee `Vault.sol#$0`."), "Vault"),
            "See `Vault.sol#L1-L5`."
        );
        assert!(completion_labels(&context("\n  - Vault.sol:1$0")).is_empty());
    }

    #[test]
    fn under_a_pin_the_lines_are_those_of_its_commit() {
        let old = "--- src/core/Vault.sol @abc1234\ncontract Vault {\n    function withdraw() external {}\n}\n";
        assert_eq!(
            completed_line(
                &format!("{old}{}", context("\n  - Vault.sol:$0\ncommit: abc1234")),
                "withdraw"
            ),
            "  - Vault.sol:2"
        );
    }

    #[test]
    fn poc_paths_and_notes_are_offered_in_their_places() {
        let body = |text: &str| format!("{}{text}", context(" [a]"));
        assert_eq!(
            completion_labels(&body("## Proof of Concept\n@$0"))[..2],
            ["grimoire/pocs/drain.py", "api/test/Vault.t.sol"]
        );
        assert_eq!(
            completed_line(&body("## Proof of Concept\n- `@poc dr$0`"), "grimoire/pocs/drain.py"),
            "- `@poc grimoire/pocs/drain.py`"
        );
        assert_eq!(completed_line(&body("See [[fe$0]]."), "tomes/fees"), "See [[tomes/fees]].");
        assert!(completion_labels(&body("## Description\n@$0")).is_empty());
    }

    #[test]
    fn a_colon_in_a_sentence_offers_nothing_until_a_letter_follows() {
        let offered = |text: &str| completion_labels(&format!("{CODE}--- findings/a.md\n{text}"));
        assert!(offered("The bug is in Vault.sol:$0").is_empty());
        assert_eq!(offered("The bug is in Vault.sol:w$0"), ["Vault", "withdraw"]);
        assert_eq!(offered("The bug is in `Vault.sol:$0`"), ["Vault", "withdraw"]);
    }
}
