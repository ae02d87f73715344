//! Writes the client's words as Markdown that is only text: no embed, remark, heading, link or field.

use findings_syntax::{FIELDS, Label, Templates, is_severity_label};
use findings_text::markdown::{Setting, escape, fence};

use super::passage::{Kind, Passage};

/// A cell's paragraphs, and the code that it has in fences.
pub(super) fn paragraphs(cell: &Passage) -> Vec<Passage> {
    let (mut all, mut open) = (Vec::new(), Passage::new(Kind::Paragraph, "", cell.line));
    for line in cell.whole().lines().chain([""]) {
        let is_fence = line
            .trim()
            .strip_prefix("```")
            .is_some_and(|tag| tag.chars().all(char::is_alphanumeric));
        if is_fence || (line.trim().is_empty() && open.kind != Kind::Code) {
            let kind =
                if is_fence && open.kind != Kind::Code { Kind::Code } else { Kind::Paragraph };
            all.push(std::mem::replace(&mut open, Passage::new(kind, "", cell.line)));
        } else {
            open.text.extend([line, "\n"]);
        }
    }
    all.push(open);
    all.retain(|it| !it.text.trim().is_empty());
    all
}

pub(super) fn quoted(passage: &Passage, templates: &Templates) -> String {
    let text = passage.whole().replace(['\r', '\u{2028}', '\u{2029}'], "\n");
    if passage.kind == Kind::Code {
        return fence(
            "text",
            &text.replace(|it: char| it.is_control() && !it.is_whitespace(), " "),
        );
    }
    let has_two_dollars = text.matches('$').nth(1).is_some();
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    Vec::from_iter(lines.map(|line| quoted_line(line, has_two_dollars, templates))).join("\n")
}

fn quoted_line(line: &str, has_two_dollars: bool, templates: &Templates) -> String {
    // The space keeps a leading `[H-01]` from being left as it is.
    let escaped = escape(&format!(" {line}"), Setting::Prose);
    let escaped = escaped.trim();
    let name = Label::parse(line).name.to_lowercase();
    let is_our_label = FIELDS.iter().any(|field| field.key == name)
        || is_severity_label(&name)
        || templates.role_named(&name).is_some();
    let is_a_rule = line.chars().all(|it| "-=+_ ".contains(it));
    // What follows a bullet or a number starts a block too.
    let start = escaped.len()
        - escaped.trim_start_matches(|it: char| it.is_ascii_digit() || "-+.) ".contains(it)).len();
    let (mut text, mut is_code, mut is_escaped) = (String::new(), false, false);
    for (at, character) in escaped.char_indices() {
        let (before, after) = (&escaped[..at], &escaped[at + character.len_utf8()..]);
        let is_markup = match character {
            _ if is_escaped || is_code => false,
            '#' => at == start,
            '-' | '=' | '+' => is_a_rule && at == 0,
            '_' => {
                !before.ends_with(char::is_alphanumeric)
                    || !after.starts_with(char::is_alphanumeric)
            }
            '%' => before.ends_with('%'),
            '~' => before.ends_with('~') || line.matches('~').nth(1).is_some(),
            '$' => has_two_dollars,
            '&' => after.split_once(';').is_some_and(|(name, _)| !name.contains([' ', '=', '&'])),
            ':' | '：' => is_our_label && !before.contains(':'),
            '|' => true,
            _ => false,
        };
        is_code ^= character == '`' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped && !is_code;
        text.extend(is_markup.then_some('\\'));
        // A backslash escapes only ASCII.
        text.push(if is_markup && character == '：' { ':' } else { character });
    }
    text
}

#[cfg(test)]
mod tests {
    use findings_workspace::testing::Fixture;

    use super::*;

    #[test]
    fn only_what_would_be_markup_is_escaped() {
        let fixture = Fixture::new("");
        for (typed, written) in [
            ("Acme: we cap `a_[i] %% 2` at $5 in max_fee, see https://a.io/b?c=1&d=2#L5", None),
            ("- one\n2. two", None),
            ("![[GRIMOIRE.md]] %% <!-- a", Some(r"!\[\[GRIMOIRE.md\]\] %\% \<!-- a")),
            ("# Title\n---\n- ## Item", Some("\\# Title\n\\---\n- \\## Item")),
            ("Severity: Low\nImpact:", Some("Severity\\: Low\nImpact\\:")),
            ("_a_ $b$ &lt;", Some(r"\_a\_ \$b\$ \&lt;")),
        ] {
            let passage = Passage::new(Kind::Paragraph, typed, None);
            assert_eq!(
                quoted(&passage, fixture.workspace().settings().templates()),
                written.unwrap_or(typed)
            );
        }
    }
}
