//! Reads one YAML value as people type it. What YAML rejects or cuts short is kept as typed,
//! beside a complaint and the edit that makes YAML read it the same way.

use findings_text::{Edit, Span};

use super::flow;
use super::reader::FieldReader;
use crate::{Problem, Scalar, Value, yaml};

impl FieldReader<'_> {
    /// `written` is not empty, and runs to the end of the value's last line. `name` is its key.
    pub(super) fn leaf(&mut self, name: &str, written: &str) -> Value {
        let first = written.chars().next().unwrap_or_default();
        match first {
            '"' | '\'' => self.quoted(written),
            '[' | '{' => self.bracketed(name, written),
            '|' | '>' if is_block_header(written) => self.block(written),
            '!' | '&' => {
                let word = written.split_whitespace().next().unwrap_or(written);
                let kind = if first == '!' { "a tag" } else { "an anchor" };
                let message = format!(
                    "YAML takes `{word:.40}` as {kind} and drops it; expected the value in quotes"
                );
                self.requote(Problem::TruncatedValue, written, message)
            }
            '`' | '@' | '%' | '*' | ',' | ']' | '}' | '|' | '>' => self.bad_start(written),
            '-' | '?' if written[1..].starts_with(' ') => self.bad_start(written),
            _ => self.plain(name, written),
        }
    }

    fn plain(&mut self, name: &str, written: &str) -> Value {
        let typed = before_comment(written);
        let cut = hash(typed, |_| true).filter(|_| !typed.contains('\n') || name == "title");
        let kept = cut.map_or(typed, |at| typed[..at].trim_end());
        if name == "context"
            && let Some((path, lines)) = kept.split_once(": ")
            && lines.trim_start().trim_start_matches('L').starts_with(|c: char| c.is_ascii_digit())
        {
            let gap = Span::new(
                self.text.span_of(path).end + 1,
                self.text.span_of(lines.trim_start()).start,
            );
            let message = "a space after the colon makes this a YAML map; expected `path:lines`";
            self.complain(
                Problem::InvalidYaml,
                self.text.span_of(kept),
                message,
                Some(("Remove the space", Edit::delete(gap))),
            );
        } else if kept.contains(": ") || kept.contains(":\t") || kept.ends_with(':') {
            let message = "YAML takes the colon in this value as the end of a key; expected the value in quotes";
            return self.requote(Problem::InvalidYaml, written, message.into());
        } else if let Some(at) = cut {
            let lost = &typed[at..];
            let message = format!("YAML takes `{lost:.40}` as a comment and drops it");
            if !matches!(name, "severity" | "type" | "context") {
                return self.requote(
                    Problem::TruncatedValue,
                    written,
                    message + "; expected the value in quotes",
                );
            }
            // These values are one word, so the rest is a comment or, after a path, its lines.
            let span = self.text.span_of(lost);
            let is_lines = name == "context"
                && lost[1..].trim_start_matches('L').starts_with(|c: char| c.is_ascii_digit());
            let repair = if is_lines {
                (
                    "Join the lines to the path",
                    Edit::delete(Span::new(self.text.span_of(kept).end, span.start)),
                )
            } else {
                ("Add a space after `#`", Edit::insert(span.start + 1, " "))
            };
            self.complain(Problem::TruncatedValue, span, message, Some(repair));
        }
        if matches!(kept, "~" | "null" | "") { Value::Empty } else { self.as_typed(kept) }
    }

    fn quoted(&mut self, written: &str) -> Value {
        let Some(length) = flow::quoted_length(written) else {
            let message = "the quote that opens this value is never closed";
            let span = self.text.span_of(written);
            let edit = Edit::replace(span, yaml::double_quote(&fold(&written[1..])));
            self.complain(Problem::InvalidYaml, span, message, Some(("Close the quote", edit)));
            return self.as_typed(&written[1..]);
        };
        let (outer, after) = written.split_at(length);
        if !flow::is_spent(after) {
            let message = "text follows the closing quote; expected the whole value in quotes";
            return self.requote(Problem::InvalidYaml, written, message.into());
        }
        let scalar = flow::unquote(self.text, outer).unwrap_or_else(|as_typed| {
            let message =
                "a backslash in double quotes starts an escape, and this is none; expected `\\\\`";
            let repair = (
                "Escape the backslashes",
                Edit::replace(as_typed.outer, yaml::double_quote(&as_typed.value)),
            );
            self.complain(Problem::InvalidYaml, as_typed.outer, message, Some(repair));
            as_typed
        });
        Value::Scalar(scalar)
    }

    fn bracketed(&mut self, name: &str, written: &str) -> Value {
        if written.bytes().take_while(|b| b"[{ ".contains(b)).filter(|&b| b != b' ').count()
            > yaml::MAX_DEPTH
        {
            return self.too_deep(self.text.span_of(written));
        }
        match flow::read(self.text, written) {
            Some(value) if name != "title" => value,
            None if name == "context" && !written.contains("](") => {
                let message =
                    "this list is not valid YAML; expected `[a, b]`, or one `- entry` a line";
                self.complain(Problem::InvalidYaml, self.text.span_of(written), message, None);
                let entries = before_comment(written)
                    .split(',')
                    .map(|it| it.trim_matches(|c: char| c.is_whitespace() || "[]\"'".contains(c)));
                Value::List(
                    entries.filter(|it| !it.is_empty()).map(|it| self.as_typed(it)).collect(),
                )
            }
            _ => self.bad_start(written),
        }
    }

    fn block(&mut self, written: &str) -> Value {
        let outer = self.text.span_of(written);
        let span = self
            .text
            .trim(Span::new(self.text.next_line_start(outer.start).min(outer.end), outer.end));
        let value =
            yaml::from_str::<String>(written).unwrap_or_else(|_| fold(self.text.slice(span)));
        Value::Scalar(Scalar { value: value.trim_end().to_owned(), span, outer })
    }

    fn bad_start(&mut self, written: &str) -> Value {
        let first = match &written[..1] {
            "`" => "a backtick".to_owned(),
            other => format!("`{other}`"),
        };
        let message = format!("a YAML value cannot start with {first}; expected it in quotes");
        self.requote(Problem::InvalidYaml, written, message)
    }

    fn requote(&mut self, problem: Problem, written: &str, message: String) -> Value {
        let typed = before_comment(written);
        let span = self.text.span_of(typed);
        let edit = Edit::replace(span, yaml::double_quote(&fold(typed)));
        self.complain(problem, span, message, Some(("Quote the value", edit)));
        self.as_typed(typed)
    }

    fn as_typed(&self, typed: &str) -> Value {
        let span = self.text.span_of(typed);
        Value::Scalar(Scalar { value: fold(typed), span, outer: span })
    }
}

/// The lines of a value joined by spaces, as YAML joins them.
pub(super) fn fold(written: &str) -> String {
    let lines = written.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
    lines.collect::<Vec<_>>().join(" ")
}

/// `written` without what is surely a comment: one with a space after its `#`, on the last line.
fn before_comment(written: &str) -> &str {
    let is_comment = |rest: &str| rest.is_empty() || rest.starts_with([' ', '\t']);
    let last_line = written.rfind('\n').map_or(0, |at| at + 1);
    hash(&written[last_line..], is_comment)
        .map_or(written, |at| written[..last_line + at].trim_end())
}

/// The first `#` that YAML takes as starting a comment, and whose following text passes `test`.
fn hash(written: &str, test: impl Fn(&str) -> bool) -> Option<usize> {
    let starts_comment = |&at: &usize| at == 0 || written[..at].ends_with([' ', '\t']);
    written
        .match_indices('#')
        .map(|(at, _)| at)
        .filter(starts_comment)
        .find(|at| test(&written[at + 1..]))
}

fn is_block_header(written: &str) -> bool {
    let header = written.split(['\n', '\r']).next().unwrap_or(written);
    flow::is_spent(
        header[1..].trim_start_matches(|c: char| c == '+' || c == '-' || c.is_ascii_digit()),
    )
}
