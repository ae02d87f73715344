//! What is being typed among a finding's fields. It reads the cursor's line, because half-typed
//! YAML has no place in the parse.

use findings_syntax::Finding;
use findings_text::Span;

use crate::At;

pub(crate) enum FieldCursor<'a> {
    /// The span is the key, or the start of one.
    Key(Span),
    Value(TypedValue<'a>),
}

/// A value, or one item of a list.
pub(crate) struct TypedValue<'a> {
    pub key: &'a str,
    /// Without its quotes, and on to the end of the word that the cursor is in.
    pub span: Span,
    pub is_quoted: bool,
    /// A space, if the cursor still touches the colon or the dash.
    pub gap: &'static str,
}

impl<'a> FieldCursor<'a> {
    pub fn at(at: &'a At, finding: &'a Finding) -> Option<Self> {
        let (offset, before) = (at.offset(), at.line_before());
        let fields = at.fields(finding)?;
        let line = at.line();
        if at.text.slice(line).starts_with("--") || before.starts_with('#') || before.contains(" #")
        {
            return None;
        }
        let after = at.text.slice(Span::new(offset, line.end));
        let word_end = |ends: &str| {
            offset
                + after
                    .find(|it: char| it.is_whitespace() || ends.contains(it))
                    .unwrap_or(after.len())
        };
        if before.chars().all(|it| it.is_alphanumeric() || it == '_') {
            return Some(Self::Key(Span::new(line.start, word_end(":"))));
        }
        let (key, rest) = if before.starts_with([' ', '\t', '-']) {
            let owner = fields.entries.iter().rfind(|field| field.span.start < line.start)?;
            let item = before.trim_start().strip_prefix('-');
            (owner.key.value.as_str(), item.unwrap_or(before))
        } else {
            let (key, rest) = before.split_once(':')?;
            (key.trim_end(), rest)
        };
        let opens_flow = |text: &str| text.trim_start().starts_with('[');
        let is_flow = opens_flow(rest)
            || finding.field(key).is_some_and(|it| {
                finding.slice(it.span).split_once(':').is_some_and(|(_, value)| opens_flow(value))
            });
        let item = if is_flow {
            rest.rsplit(',').next()?.trim_start().trim_start_matches('[')
        } else {
            rest
        }
        .trim_start();
        let typed = item.trim_start_matches(['"', '\'']);
        let is_closed = typed.contains(['"', '\'']) || (is_flow && typed.ends_with(']'));
        (!is_closed).then(|| {
            Self::Value(TypedValue {
                key,
                span: Span::new(offset - typed.len(), word_end("\"',]")),
                is_quoted: typed.len() < item.len(),
                gap: if !is_flow && !rest.starts_with([' ', '\t']) && typed.len() == rest.len() {
                    " "
                } else {
                    ""
                },
            })
        })
    }
}
