//! Reads a diff as auditors write one: with no headers, with `...` for what is left out, and with
//! its marks at any indentation.

/// One line of a diff.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Line {
    pub mark: Sign,
    /// Without the mark.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sign {
    Kept,
    Removed,
    Added,
    /// Some lines are left out here.
    Gap,
}

/// Lines that belong to one place in the code.
#[derive(Clone, Debug, Default)]
pub(super) struct Hunk {
    /// The path that a header or a comment above it names.
    pub file: Option<String>,
    pub lines: Vec<Line>,
}

const GIT_HEADERS: [&str; 6] =
    ["diff --git", "index ", "new file mode", "old mode", "new mode", "\\ No newline"];
const ELLIPSES: [&str; 3] = ["...", "…", ". . ."];
/// What auditors put before a line to point at it.
const POINTERS: [&str; 4] = ["@>>", "@>", ">>", "=>"];
/// The first words of what only a contract can declare.
const MEMBER_WORDS: [&str; 8] =
    ["function", "modifier", "event", "error", "struct", "enum", "using", "receive"];
const VISIBILITIES: [&str; 5] = ["public", "private", "internal", "constant", "immutable"];

/// The hunks of `diff` that change code. `is_code` tells whether a line is in the source as it stands,
/// as an expression that goes on with `- fee` may be.
pub(super) fn hunks(diff: &str, is_code: &dyn Fn(&str) -> bool) -> Vec<Hunk> {
    let (mut hunks, mut in_comment) = (vec![Hunk::default()], false);
    for written in diff.lines() {
        let written = written.replace('\u{a0}', " ");
        let (trimmed, last) = (written.trim(), hunks.len() - 1);
        let file = hunks[last].file.clone();
        if let Some(path) = named_file(trimmed) {
            hunks.push(Hunk { file: Some(path.to_owned()), lines: Vec::new() });
        } else if trimmed.starts_with("@@") {
            hunks.push(Hunk { file, lines: Vec::new() });
        } else if !GIT_HEADERS.iter().any(|header| written.starts_with(header)) {
            let Some(line) = line(&written, is_code, &mut in_comment) else { continue };
            if let Some(start) = start_of_next_function(&hunks[last].lines, &line) {
                let lines = hunks[last].lines.split_off(start);
                hunks.push(Hunk { file, lines });
            }
            hunks.last_mut().into_iter().for_each(|hunk| hunk.lines.push(line.clone()));
        }
    }
    hunks.retain(|hunk| hunk.lines.iter().any(Line::is_change));
    hunks
}

impl Line {
    pub fn is_change(&self) -> bool {
        matches!(self.mark, Sign::Added | Sign::Removed)
    }

    /// Whether it stands for a line of the code before the change.
    pub fn is_old(&self) -> bool {
        matches!(self.mark, Sign::Kept | Sign::Removed)
    }

    /// The name of the function or the modifier that it starts to declare.
    pub fn declares(&self) -> Option<&str> {
        let mut words =
            self.text.split(|it: char| it.is_whitespace() || it == '(').filter(|it| !it.is_empty());
        match words.next()? {
            "function" | "modifier" => words.next(),
            special @ ("constructor" | "receive" | "fallback") => Some(special),
            _ => None,
        }
    }

    /// Whether it starts something that only a contract can declare.
    pub fn is_member(&self) -> bool {
        let mut words = self
            .text
            .split(|it: char| !it.is_alphanumeric() && it != '_')
            .filter(|it| !it.is_empty());
        words.clone().next().is_some_and(|word| MEMBER_WORDS.contains(&word))
            || words.any(|word| VISIBILITIES.contains(&word))
    }

    /// What stands before its first `...`, if it has one.
    pub fn before_ellipsis(&self) -> Option<&str> {
        let code = self.text.split("//").next()?;
        let at = ELLIPSES.iter().filter_map(|it| code.find(it)).min()?;
        // A message may end in dots.
        code[..at].matches('"').count().is_multiple_of(2).then(|| &code[..at])
    }
}

/// `None` for a blank line and for a comment, which change nothing and place nothing.
fn line(written: &str, is_code: &dyn Fn(&str) -> bool, in_comment: &mut bool) -> Option<Line> {
    let trimmed = written.trim();
    // As in `--- SKIP ---`.
    if trimmed.starts_with("--") && trimmed.ends_with("--") {
        return Some(Line { mark: Sign::Gap, text: String::new() });
    }
    let is_continuation = || written.starts_with([' ', '\t']) && is_code(trimmed);
    let (mark, rest) = match trimmed.chars().next()? {
        sign @ ('+' | '-') if !is_continuation() && !is_step(trimmed) => {
            let mark = if sign == '+' { Sign::Added } else { Sign::Removed };
            (mark, without_marks(trimmed, sign))
        }
        _ => (Sign::Kept, written),
    };
    let rest = POINTERS.iter().find_map(|it| rest.trim_start().strip_prefix(it)).unwrap_or(rest);
    let rest = without_line_number(rest);
    let code = rest.trim();
    let is_comment = *in_comment
        || ["//", "* @", "*/"].iter().any(|start| code.starts_with(start))
        || (code.starts_with("/*") && code.find("*/").is_none_or(|end| end + 2 == code.len()));
    *in_comment = (*in_comment || code.starts_with("/*")) && !code.contains("*/");
    let has_ellipsis = ELLIPSES.iter().any(|it| code.contains(it));
    let is_filler =
        !code.contains([';', '{', '}', ')', ',', '=']) && has_ellipsis && !code.contains('(');
    if is_filler || (is_comment && has_ellipsis) || matches!(code, ".." | "." | "(...)" | "[..]") {
        return Some(Line { mark: Sign::Gap, text: String::new() });
    }
    (!is_comment && !code.is_empty()).then(|| Line { mark, text: rest.trim_end().to_owned() })
}

/// `++i;` is a statement, and not two marks.
fn is_step(line: &str) -> bool {
    let operand = line.strip_prefix("++").or(line.strip_prefix("--"));
    operand.is_some_and(|rest| rest.starts_with(char::is_alphabetic) && !rest.contains([' ', '(']))
}

/// Some write `++` or `+++` for one mark.
fn without_marks(line: &str, sign: char) -> &str {
    if is_step(&line[1..]) { &line[1..] } else { line.trim_start_matches(sign) }
}

/// Without a gutter such as `120:`, or `120` and a wide space.
fn without_line_number(line: &str) -> &str {
    let rest = line.trim_start().trim_start_matches(|it: char| it.is_ascii_digit());
    let has_digits = rest.len() < line.trim_start().len();
    let code = rest.strip_prefix([':', '|']).or(rest.strip_prefix("   "));
    code.filter(|_| has_digits).unwrap_or(line)
}

/// The path in `--- a/src/Vault.sol`, `File: src/Vault.sol` or `// src/Vault.sol`.
fn named_file(line: &str) -> Option<&str> {
    let rest = line.trim_start_matches(['-', '+', '/', '#', '*', ' ']);
    let rest = ["File:", "file:", "File ", "In "]
        .iter()
        .find_map(|it| rest.strip_prefix(it))
        .unwrap_or(rest);
    let path = rest.trim().split(['\t', ':', '#']).next()?.trim_matches('`');
    let path = path.strip_prefix("a/").or(path.strip_prefix("b/")).unwrap_or(path);
    (findings_code::has_outline(path) && !path.contains([' ', '"', '\''])).then_some(path)
}

/// Where to cut `lines` if `next` starts another function, which may be anywhere in the code.
fn start_of_next_function(lines: &[Line], next: &Line) -> Option<usize> {
    if !next.is_old() || next.declares().is_none() {
        return None;
    }
    // The new signature may stand above the old one.
    let is_new = |line: &&Line| next.mark == Sign::Removed && line.mark == Sign::Added;
    let start = lines.len() - lines.iter().rev().take_while(is_new).count();
    lines[..start].iter().any(Line::is_old).then_some(start)
}
