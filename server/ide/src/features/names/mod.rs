//! The names of code and the registry ids in a finding's text.

mod complete;
mod registry;

use findings_syntax::Finding;
use findings_text::{Span, dedented, markdown, split_words};
use findings_workspace::{Symbol, Target, declarations_meant};

use crate::{At, Completion, Feature, Hover};

/// The most declarations of one name that a hover shows.
const MOST_SHOWN: usize = 3;

pub(crate) struct Names;

impl Feature for Names {
    fn hover(&self, at: &At) -> Option<Hover> {
        let (_, finding) = at.passage()?;
        registry::hover(at, finding).or_else(|| {
            let (span, symbols) = symbols_at(at, finding)?;
            let mut parts: Vec<String> = symbols.iter().take(MOST_SHOWN).map(describe).collect();
            parts.extend(
                (symbols.len() > MOST_SHOWN)
                    .then(|| format!("And {} more.", symbols.len() - MOST_SHOWN)),
            );
            Some(Hover { span, markdown: parts.join("\n\n") })
        })
    }

    fn completions(&self, at: &At) -> Vec<Completion> {
        let Some((_, finding)) = at.passage() else { return Vec::new() };
        registry::completions(at).or_else(|| complete::completions(at, finding)).unwrap_or_default()
    }

    fn definition(&self, at: &At) -> Vec<Target> {
        let symbols = at.passage().and_then(|(_, finding)| symbols_at(at, finding));
        let target = |symbol: &Symbol| Target {
            path: symbol.file.path.clone(),
            text: symbol.file.text.clone(),
            span: symbol.declaration().name.span,
        };
        symbols.iter().flat_map(|(_, symbols)| symbols).map(target).collect()
    }
}

/// The name in backticks at the cursor, and its declarations.
fn symbols_at(at: &At, finding: &Finding) -> Option<(Span, Vec<Symbol>)> {
    if finding.citation_at(at.offset()).is_some() {
        return None;
    }
    let code = finding.code_spans.iter().find(|span| span.touches(at.offset()))?;
    let name = split_words(finding.slice(*code))
        .find(|word| finding.text.span_of(word).touches(at.offset()))?;
    let symbols = declarations_meant(at.ws, finding, name);
    (!symbols.is_empty()).then(|| (finding.text.span_of(name), symbols))
}

/// Its place, and its signature under its comment.
fn describe(symbol: &Symbol) -> String {
    let (declaration, text) = (symbol.declaration(), &symbol.file.text);
    const MOST_COMMENTED: usize = 12;
    let first = declaration.lines.first;
    let top = symbol.file.with_comment(declaration).first.max(first.saturating_sub(MOST_COMMENTED));
    let shown = if declaration.kind.is_contract() || declaration.kind.is_callable() {
        declaration.header
    } else {
        declaration.span
    };
    let start = text.line_start(top);
    let start = if top < first || text.trim(Span::new(start, shown.start)).is_empty() {
        start
    } else {
        shown.start
    };
    let code = dedented(text.slice(Span::new(start, shown.end)));
    let name = markdown::code(&symbol.file.outline().qualified_name(declaration));
    format!(
        "{name} in {}\n\n{}",
        markdown::code(&format!("{}:{}", symbol.file.name, declaration.lines)),
        markdown::fence(symbol.file.fence_tag(), &code)
    )
}

#[cfg(test)]
mod tests {
    use crate::testing::{ask, completed_line, completion_labels, hover};

    const CODE: &str = "--- src/Vault.sol
contract Vault is Base {
    /// Pays out.
    function withdraw(uint256 shares) external { burn(); }
}
--- src/Base.sol
contract Base { uint256 withdrawalFee; function pause() external {} }
--- src/Queue.sol
contract Queue { function withdraw() external {} }
--- test/A.t.sol
contract A { function withdrawTest() external {} }
--- findings/a.md
# Shares are lost
";

    #[test]
    fn a_name_shows_its_declaration_in_the_cited_file() {
        let files = format!("{CODE}In src/Vault.sol:3, `with$0draw()` burns.");
        assert_eq!(
            hover(&files).split("\n\n---").next().unwrap(),
            "`Vault.withdraw` in `src/Vault.sol:3`\n\n```solidity\n/// Pays out.\nfunction withdraw(uint256 shares) external\n```"
        );
        assert_eq!(ask(&format!("{CODE}`with$0draw()` burns."), crate::definition).len(), 2);
        assert_eq!(hover(&format!("{CODE}They with$0draw.")), "");
    }

    #[test]
    fn names_complete_only_inside_backticks() {
        assert_eq!(
            completion_labels(&format!("{CODE}See src/Vault.sol:3 and `withd$0")),
            ["withdraw", "withdrawalFee"]
        );
        assert_eq!(
            completed_line(&format!("{CODE}Call `Vault.pa$0x()`."), "pause"),
            "Call `Vault.pause()`."
        );
        assert_eq!(completion_labels(&format!("{CODE}`Queue::$0`")), ["withdraw"]);
        assert!(completion_labels(&format!("{CODE}`a` withd$0")).is_empty());
        assert!(completion_labels(&format!("{CODE}```\n`withd$0\n```")).is_empty());
    }

    #[test]
    fn an_id_shows_its_entry_and_completes() {
        assert!(hover(&format!("{CODE}See SWC-1$007.")).starts_with("**SWC-107: Reentrancy**"));
        assert!(
            hover(&format!("{CODE}OWASP SC0$01.")).contains("SC01:2025: Improper Access Control")
        );
        assert_eq!(
            completed_line(&format!("{CODE}See SWC-$0"), "SWC-107: Reentrancy"),
            "See SWC-107: Reentrancy"
        );
    }
}
