//! The name of a contract, in the code or in a finding.

use findings_code::solidity::tokens;
use findings_code::{DeclarationKind, TokenKind};
use findings_map::{Map, View};
use findings_text::{CommandId, Span};

use crate::{Action, At, Hover, Invocation};

pub(super) fn hover(at: &At) -> Option<Hover> {
    let span = name_at(at)?;
    let name = at.text.slice(span);
    // Asked first, so that the map is not made for a hover on anything else.
    if !at.ws.is_indexed() || at.ws.contracts_named(name).is_empty() {
        return None;
    }
    let map = Map::of(at.ws);
    let mut named: Vec<_> = map.contracts.iter().filter(|contract| contract.name == name).collect();
    if let Some(source) = at.source.as_ref() {
        let imports =
            |file: &str| map.edges.iter().any(|edge| edge.from == source.name && edge.to == file);
        if source.outline().contracts().any(|declared| declared.name.value == name) {
            named.retain(|contract| contract.file == source.name);
        } else if named.len() > 1 {
            named.retain(|contract| imports(&contract.file));
        }
    }
    let [contract] = named[..] else { return None };
    Some(Hover { span, markdown: View::new(&map).card(contract).markdown() })
}

pub(super) fn actions(at: &At) -> Option<Vec<Action>> {
    let source = at.source.as_ref().filter(|source| at.ws.is_in_scope(&source.name))?;
    let mut contracts =
        source.outline().contracts().filter(|found| found.kind != DeclarationKind::Interface);
    let name = &contracts.find(|found| found.header.touches(at.offset()))?.name;
    let action = |title: String, command| {
        let contract = format!("{}:{}", source.name, name.value);
        Action::refactor(title, Invocation::new(command, name.span).with("contract", contract))
    };
    Some(vec![
        action(format!("Show the map of {}", name.value), CommandId::Map),
        action(format!("List where to look in {}", name.value), CommandId::Leads),
        action(format!("Show the review bundle of {}", name.value), CommandId::Bundle),
    ])
}

/// The identifier at the cursor; in a finding, only where it is written as code.
fn name_at(at: &At) -> Option<Span> {
    let within = match at.finding() {
        Some((_, finding)) => {
            let cited = finding
                .citations
                .iter()
                .filter_map(|citation| Some(citation.contract.as_ref()?.span));
            cited
                .chain(finding.code_spans.iter().copied())
                .find(|span| span.touches(at.offset()))?
        }
        None => at.source.as_ref().map(|source| source.text.span())?,
    };
    let spans = tokens(at.text.slice(within))
        .map(|token| (token.kind, token.span.shifted(within.start.cast_signed())));
    let mut before = spans.take_while(|(_, span)| span.start <= at.offset());
    let (_, name) =
        before.find(|(kind, span)| *kind == TokenKind::Identifier && span.touches(at.offset()))?;
    // A file's name is the citation's to explain.
    (!at.text[name.end..].starts_with(".sol")).then_some(name)
}

#[cfg(test)]
mod tests {
    use crate::testing::{action_titles, hover};

    const CODE: &str = "\
--- src/Feed.sol
contract Feed { function latestAnswer() external view returns (int) {} }
--- src/Desk.sol
import './Feed.sol';
contract Desk {
    Feed feed;
    function borrow() external { feed.latestAnswer(); }
    function repay() external {}
}
";

    #[test]
    fn a_contract_shows_its_labels_module_neighbours_and_checklist() {
        let in_code = hover(&CODE.replace("contract Desk", "contract De$0sk"));
        let in_finding =
            hover(&format!("{CODE}--- findings/a.md\n# Title\nIn `De$0sk` the debt is lost."));
        for expected in [
            "Lending (58)",
            "module `desk`",
            r"calls `Feed` \[risky: Lending-Oracle\]",
            "Invariants:",
            "Checklist:",
        ] {
            assert!(
                in_code.contains(expected) && in_finding.contains(expected),
                "{expected} in {in_code}"
            );
        }
    }

    #[test]
    fn prose_and_comments_are_not_names() {
        assert!(!hover(&format!("{CODE}// De$0sk")).contains("Checklist"));
        assert!(
            !hover(&format!("{CODE}--- findings/a.md\n# Title\nThe De$0sk is open."))
                .contains("Checklist")
        );
    }

    #[test]
    fn the_leads_and_the_bundle_are_offered_on_the_header() {
        let offered = |files: String| {
            action_titles(&files).iter().filter(|title| title.ends_with(" Desk")).count()
        };
        assert_eq!(offered(CODE.replace("contract Desk", "con$0tract Desk")), 3);
        assert_eq!(offered(CODE.replace("Feed feed", "Feed fe$0ed")), 0);
    }
}
