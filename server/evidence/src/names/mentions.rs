//! Picks out the names of code in a finding's sentences.

use findings_code::{Language, TokenKind};
use findings_syntax::{Citation, Finding, Origin};
use findings_text::{Span, name_parts, split_words, starts_word};
use findings_workspace::{Resolution, Workspace};

use crate::sentence::describes_code;

/// No identifier is longer, and the bound keeps comparisons cheap.
const LONGEST: usize = 80;

#[derive(Clone, Copy)]
pub(crate) struct Mention<'f> {
    pub span: Span,
    /// Brackets follow it, or the text calls it a function.
    pub is_call: bool,
    /// It follows a dot, so it may belong to anything.
    pub is_member: bool,
    /// It is part of a formula or a phrase, where authors make names up.
    pub is_in_phrase: bool,
    /// The citation whose contract it is.
    pub owns: Option<&'f Citation>,
    /// The citation whose symbol it is.
    pub of: Option<&'f Citation>,
}

impl Mention<'_> {
    /// Whether it is one word of the title outside backticks, and the title goes on after it.
    pub fn is_plain_word(&self, finding: &Finding) -> bool {
        name_parts(finding.slice(self.span)).eq([finding.slice(self.span)])
            && finding.anchor().covers(self.span)
            && finding.code_span_at(self.span.start).is_none()
            && finding.text[self.span.end..].starts_with(' ')
    }
}

/// The names in backticks, the calls, and the symbols of citations, where code is described.
pub(crate) fn mentions<'f>(
    ws: &Workspace,
    finding: &'f Finding,
    language: &'static dyn Language,
) -> Vec<Mention<'f>> {
    let mut all = Vec::new();
    let ends_with_contract = |before: &str| {
        let start =
            before.rfind(|it| !starts_word(it)).map_or(0, |at| before.ceil_char_boundary(at + 1));
        before[start..].starts_with(char::is_uppercase)
            && !ws.contracts_named(&before[start..]).is_empty()
    };
    let plain = |span: Span| Mention {
        span,
        is_call: finding.text.as_bytes().get(span.end) == Some(&b'(')
            || is_called_a_function(finding, span),
        is_member: finding.text[..span.start]
            .strip_suffix('.')
            .is_some_and(|it| !it.ends_with("self") && !ends_with_contract(it)),
        is_in_phrase: false,
        owns: None,
        of: None,
    };
    for citation in finding.citations.iter().filter(|citation| citation.origin != Origin::Fence) {
        all.extend(
            citation
                .contract
                .iter()
                .map(|contract| Mention { owns: Some(citation), ..plain(contract.span) }),
        );
        all.extend(citation.symbol.iter().map(|symbol| Mention {
            of: Some(citation),
            is_member: false,
            ..plain(symbol.span)
        }));
    }
    let mut loose = Vec::new();
    for span in &finding.code_spans {
        let code = finding.slice(*span);
        let tokens: Vec<_> = language.tokens(code).collect();
        let is_sentence = tokens
            .windows(3)
            .any(|run| run.iter().all(|token| token.kind == TokenKind::Identifier));
        let is_path = !code.contains(' ') && code.contains(['/', '\\', '-', '@']);
        let is_in_phrase = code.split('(').next().is_some_and(|head| head.trim().contains(' '));
        let names = tokens
            .iter()
            .filter(|token| token.kind == TokenKind::Identifier && !is_sentence && !is_path);
        let arguments = code.find('(').unwrap_or(code.len());
        loose.extend(names.map(|token| Mention {
            is_in_phrase: is_in_phrase || token.span.start > arguments,
            ..plain(token.span.shifted(span.start.cast_signed()))
        }));
    }
    for span in finding.prose_in(finding.span).chain(finding.title.as_ref().map(|title| title.span))
    {
        let words = split_words(finding.slice(span)).map(|word| finding.text.span_of(word));
        let is_whole_call = |word: &Span| {
            finding.slice(Span::new(word.end, word.end + 2)) == "()"
                && finding.slice(Span::new(word.start.saturating_sub(1), word.start)) != "\\"
        };
        loose.extend(words.filter(is_whole_call).map(plain));
    }
    // The text of a link to elsewhere names what lies there.
    let is_citation =
        |span: Span| finding.citation_at(span.start).is_some_and(|it| it.span.covers(span));
    let is_ours = |url: Span| {
        let citation = finding.citation_at(url.start);
        citation.is_some_and(|it| !matches!(ws.resolve(finding, it), Resolution::External))
    };
    let leads_elsewhere = |span: Span| {
        finding
            .link_at(span.start)
            .is_some_and(|link| link.url.span.covers(span) || !is_ours(link.url.span))
    };
    all.extend(
        loose
            .into_iter()
            .filter(|mention| !is_citation(mention.span) && !leads_elsewhere(mention.span)),
    );
    all.retain(|mention| {
        mention.span.len() <= LONGEST && describes_code(finding, mention.span.start)
    });
    all.sort_by_key(|mention| mention.span);
    all.dedup_by_key(|mention| mention.span);
    all
}

/// "the `sweep` function", "function `sweep`"
fn is_called_a_function(finding: &Finding, name: Span) -> bool {
    let (before, after) = (&finding.text[..name.start], &finding.text[name.end..]);
    let is_alone = before.ends_with('`') && after.starts_with('`');
    is_alone && (before.ends_with("function `") || after.starts_with("` function "))
}
