//! A block of code, highlighted. Each line is an element, so that a long one wraps under its own
//! indentation instead of running off the paper.

use findings_code::solidity::{SOLIDITY, is_elementary_type};
use findings_code::{Language, TokenKind, language_tagged};
use findings_text::html::escape;
use findings_text::{WordList, dedented, word_list};

static LIKE_SOLIDITY: WordList = word_list!("like-solidity");
/// A deeper hanging indent would leave no room for the text.
const DEEPEST_INDENT: usize = 24;

/// One line of a block.
pub(crate) struct Line {
    /// `added`, `removed` or `marked`.
    pub class: Option<&'static str>,
    /// How far a line that wraps is indented, in characters.
    pub indent: usize,
    /// Its text, in pieces, each with the class of its token.
    pub pieces: Vec<(Option<&'static str>, String)>,
}

/// The language in what follows a fence's backticks, and what more is there, to be shown above the block.
pub(crate) fn language_and_caption(info: &str) -> (String, &str) {
    let (tag, rest) = info.split_once([' ', ',']).unwrap_or((info, ""));
    let language = tag.to_lowercase();
    let is_language = language_tagged(&language).is_some()
        || language == "diff"
        || (rest.is_empty() && !tag.contains(['/', '.', '(']));
    (language, if is_language { rest.trim() } else { info })
}

pub(super) fn fenced(info: &str, code: &str) -> String {
    let (language, caption) = language_and_caption(info);
    let block = block(code, &language, None);
    if caption.is_empty() {
        block
    } else {
        format!("<figure><figcaption>{}</figcaption>{block}</figure>\n", escape(caption))
    }
}

/// With a `first` line, the lines are numbered.
pub(crate) fn block(code: &str, language: &str, first: Option<usize>) -> String {
    let mut html =
        format!("<pre class=\"code{}\"><code>", if first.is_some() { " numbered" } else { "" });
    for (index, Line { class, indent, pieces }) in lines(code, language).into_iter().enumerate() {
        let class = class.map(|it| format!(" {it}")).unwrap_or_default();
        let number =
            first.map(|first| format!(" data-line=\"{}\"", first + index)).unwrap_or_default();
        let painted = String::from_iter(pieces.iter().map(|(class, text)| match class {
            Some(class) => format!("<span class=\"{class}\">{}</span>", escape(text)),
            None => escape(text),
        }));
        html.push_str(&format!(
            "<span class=\"line{class}\" style=\"--indent:{indent}\"{number}>{painted}\n</span>"
        ));
    }
    html + "</code></pre>\n"
}

pub(crate) fn lines(code: &str, language: &str) -> Vec<Line> {
    let code = dedented(&code.replace('\t', "    "));
    let looks_like_code =
        code.contains("function ") || code.lines().any(|line| line.ends_with(");"));
    let is_diff = language == "diff";
    let is_like_solidity =
        LIKE_SOLIDITY.contains(&language) || ((language.is_empty() || is_diff) && looks_like_code);
    let own = language_tagged(language).filter(|it| it.has_outline() || !is_like_solidity);
    let pieces = own
        .or(is_like_solidity.then_some(SOLIDITY))
        .map_or_else(|| vec![(None, code.as_str())], |it| painted(&code, it));
    let line = |line: &str| Line {
        class: match line.trim_start().chars().next() {
            Some('+') if is_diff => Some("added"),
            Some('-') if is_diff => Some("removed"),
            _ => (line.contains("@>") || line.contains("@audit")).then_some("marked"),
        },
        indent: (line.len() - line.trim_start_matches([' ', '+', '-', '@', '>']).len())
            .min(DEEPEST_INDENT),
        pieces: Vec::new(),
    };
    let (mut lines, mut at) = (Vec::from_iter(code.split('\n').map(line)), 0);
    for (class, text) in pieces {
        for (index, part) in text.split('\n').enumerate() {
            at += usize::from(index > 0);
            lines[at].pieces.extend((!part.is_empty()).then(|| (class, part.to_owned())));
        }
    }
    lines
}

fn painted<'c>(
    code: &'c str,
    language: &'static dyn Language,
) -> Vec<(Option<&'static str>, &'c str)> {
    let (mut pieces, mut copied) = (Vec::new(), 0);
    for token in language.tokens(code) {
        let (text, after) = (token.text(code), &code[token.span.end..]);
        let class = match token.kind {
            TokenKind::Comment => "comment",
            TokenKind::String => "string",
            TokenKind::Number => "number",
            TokenKind::Keyword if is_elementary_type(text) => "type",
            TokenKind::Keyword => "keyword",
            TokenKind::Identifier if matches!(text, "require" | "revert" | "assert") => "keyword",
            TokenKind::Identifier if after.starts_with('(') => "call",
            TokenKind::Identifier if language.is_builtin(text) && after.starts_with('.') => "type",
            _ => continue,
        };
        pieces.extend([(None, &code[copied..token.span.start]), (Some(class), text)]);
        copied = token.span.end;
    }
    pieces.push((None, &code[copied..]));
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_are_painted_line_by_line_and_escaped() {
        let html = block("    /* a\n    </pre> */\n    return 1;\n", "solidity", Some(7));
        assert!(html.contains("\"8\"><span class=\"comment\">&lt;/pre&gt; */</span>\n"), "{html}");
        assert!(html.contains("\"9\"><span class=\"keyword\">return</span> "), "{html}");
    }

    #[test]
    fn changed_and_pointed_at_lines_stand_out() {
        let html = block("- a\n+ b\n@> c\nd", "diff", None);
        let classes: Vec<_> = html
            .split("<span class=\"")
            .skip(1)
            .filter_map(|rest| rest.split('"').next())
            .collect();
        assert_eq!(classes, ["line removed", "line added", "line marked", "line"]);
    }
}
