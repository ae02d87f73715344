//! A block of code, highlighted. Each line is an element, so that a long one wraps under its own
//! indentation instead of running off the paper.

use findings_code::solidity::{SOLIDITY, is_elementary_type};
use findings_code::{Language, TokenKind, language_tagged};
use findings_text::html::escape;
use findings_text::{WordList, dedented, word_list};

static LIKE_SOLIDITY: WordList = word_list!("like-solidity");
/// A deeper hanging indent would leave no room for the text.
const DEEPEST_INDENT: usize = 24;

/// A block with `info` after its fence. What is more there than a language is shown above it.
pub(super) fn fenced(info: &str, code: &str, is_for_word: bool) -> String {
    let (tag, rest) = info.split_once([' ', ',']).unwrap_or((info, ""));
    let language = tag.to_lowercase();
    let is_language = language_tagged(&language).is_some()
        || language == "diff"
        || (rest.is_empty() && !tag.contains(['/', '.', '(']));
    let caption = escape(if is_language { rest.trim() } else { info });
    if is_for_word {
        // pandoc knows no language of contracts, but it knows their kin.
        let kin = language_tagged(&language).filter(|it| it.has_outline()).map(|it| {
            match &it.basics().syntax {
                syntax if syntax.separator == "::" => "rust",
                syntax if syntax.line_comment == "#" => "python",
                syntax if syntax.has_semicolons => "javascript",
                _ => it.name(),
            }
        });
        let class = escape(kin.unwrap_or(&language));
        let caption =
            if caption.is_empty() { caption } else { format!("<p><code>{caption}</code></p>") };
        return format!(
            "{caption}<pre class=\"{class}\"><code>{}</code></pre>\n",
            escape(&dedented(code))
        );
    }
    let block = block(code, &language, None);
    if caption.is_empty() {
        block
    } else {
        format!("<figure><figcaption>{caption}</figcaption>{block}</figure>\n")
    }
}

/// With a `first` line, the lines are numbered.
pub(crate) fn block(code: &str, language: &str, first: Option<usize>) -> String {
    let code = dedented(&code.replace('\t', "    "));
    let looks_like_code =
        code.contains("function ") || code.lines().any(|line| line.ends_with(");"));
    let is_diff = language == "diff";
    let is_like_solidity =
        LIKE_SOLIDITY.contains(&language) || ((language.is_empty() || is_diff) && looks_like_code);
    let own = language_tagged(language).filter(|it| it.has_outline() || !is_like_solidity);
    let painted = own
        .or(is_like_solidity.then_some(SOLIDITY))
        .map_or_else(|| escape(&code), |it| painted(&code, it));

    let mut html =
        format!("<pre class=\"code{}\"><code>", if first.is_some() { " numbered" } else { "" });
    for (index, (line, painted)) in code.split('\n').zip(painted.split('\n')).enumerate() {
        let class = match line.trim_start().chars().next() {
            Some('+') if is_diff => " added",
            Some('-') if is_diff => " removed",
            _ if line.contains("@>") || line.contains("@audit") => " marked",
            _ => "",
        };
        let indent = (line.len() - line.trim_start_matches([' ', '+', '-', '@', '>']).len())
            .min(DEEPEST_INDENT);
        let number =
            first.map(|first| format!(" data-line=\"{}\"", first + index)).unwrap_or_default();
        html.push_str(&format!(
            "<span class=\"line{class}\" style=\"--indent:{indent}\"{number}>{painted}\n</span>"
        ));
    }
    html + "</code></pre>\n"
}

/// No element spans a line break.
fn painted(code: &str, language: &'static dyn Language) -> String {
    let (mut html, mut copied) = (String::new(), 0);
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
        html.push_str(&escape(&code[copied..token.span.start]));
        let lines =
            text.split('\n').map(|line| format!("<span class=\"{class}\">{}</span>", escape(line)));
        html.push_str(&lines.collect::<Vec<_>>().join("\n"));
        copied = token.span.end;
    }
    html + &escape(&code[copied..])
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
