//! Parts a line of a code block from the line numbers and the pointers that authors put before it.

use findings_text::starts_word;

pub struct MarginedLine<'a> {
    /// The digits of its number, if that is set off as a line number is: `42:`, `42 |`, `L42`.
    pub number: Option<&'a str>,
    /// What follows the margin.
    pub code: &'a str,
}

impl<'a> MarginedLine<'a> {
    pub fn of(line: &'a str) -> Self {
        let (mut number, mut code) = (None, line.trim_start());
        for _ in 0..4 {
            if let Some((digits, rest)) = after_number(code) {
                let mark = &code[..code.len() - rest.len()];
                let is_set_off = mark.contains([':', '|', '│', 'L'])
                    || rest.starts_with("  ")
                    || rest.starts_with('\t');
                let is_line_number = is_set_off && !mark.ends_with('.');
                number = number.or(is_line_number.then_some(digits));
                code = rest.trim_start();
            } else if let Some(rest) = after_pointer(code) {
                code = rest.trim_start();
            } else {
                break;
            }
        }
        Self { number, code }
    }

    /// Its code without a comment; nothing if it is part of one.
    pub fn code_alone(&self) -> &'a str {
        let is_comment = self.code.starts_with('*') || self.code.starts_with("/*");
        let end = if is_comment { 0 } else { self.code.find("//").unwrap_or(self.code.len()) };
        self.code[..end].trim_end()
    }
}

/// The digits of `12:`, `12 |`, `#L12` or `12.`, and what follows; not `1e18`, `0x12` or `12)`.
fn after_number(text: &str) -> Option<(&str, &str)> {
    let number = text.trim_start_matches(['#', 'L']);
    let rest = number.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = &number[..number.len() - rest.len()];
    let is_value = rest.starts_with(starts_word)
        || rest.starts_with([',', ')', ';'])
        || rest
            .strip_prefix('.')
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let after_mark =
        rest.trim_start().strip_prefix([':', '|', '│']).or_else(|| rest.strip_prefix('.'));
    (!digits.is_empty() && !is_value).then_some((digits, after_mark.unwrap_or(rest)))
}

/// `@>`, `>>`, `-->`, `@audit>`, `@1>` and arrows that are not ASCII; not `>=`.
fn after_pointer(text: &str) -> Option<&str> {
    let named = text
        .strip_prefix('@')
        .map(|rest| rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric()))
        .filter(|rest| rest.starts_with(['>', '-', '=']));
    let rest = named.unwrap_or(text).trim_start_matches(|c: char| {
        "@>=-&!".contains(c) || !(c.is_ascii() || c.is_alphanumeric() || c == '…')
    });
    // What follows the last `>` is code, as in `@>!paused`.
    let mark = &text[..text.len() - rest.len()];
    let end = mark
        .rfind(|c: char| matches!(c, '>' | '@') || !c.is_ascii())
        .map(|at| mark.ceil_char_boundary(at + 1))?;
    (mark != ">=" && !(mark == "@" && rest.starts_with(starts_word))).then(|| &text[end..])
}
