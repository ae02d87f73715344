//! Reads the maps and lists of YAML by their indentation, so that every value has an exact range
//! and one broken key never hides another. serde_yaml then has the last word on each key alone.

use findings_text::{Edit, Span, Spanned, Text};
use rustc_hash::FxHashSet;

use crate::{Complaint, Field, Problem, Value, yaml};

/// A line that holds more than a comment, or what is left of one after a list's dash.
#[derive(Clone, Copy)]
struct FieldLine<'a> {
    indent: usize,
    content: &'a str,
}

pub(super) struct FieldReader<'a> {
    pub text: &'a Text,
    pub complaints: Vec<Complaint>,
}

impl<'a> FieldReader<'a> {
    pub fn fields(&mut self, body: Span) -> Vec<Field> {
        let mut lines = Vec::new();
        for line in self.text.lines_in(body) {
            let content = line.trim_start_matches([' ', '\t']).trim_end();
            if !content.is_empty() && !content.starts_with('#') {
                let indent = self.indent(&line[..Span::within(line, content).start]);
                lines.push(FieldLine { indent, content });
            }
        }
        self.map(&lines, 0)
    }

    fn indent(&mut self, margin: &str) -> usize {
        if !margin.contains('\t') {
            return margin.len();
        }
        let (span, spaces) = (self.text.span_of(margin), margin.replace('\t', "  "));
        let width = spaces.len();
        let repair = ("Indent with spaces", Edit::replace(span, spaces));
        self.complain(
            Problem::InvalidYaml,
            span,
            "indented with a tab; YAML expects spaces",
            Some(repair),
        );
        width
    }

    fn map(&mut self, mut lines: &[FieldLine<'a>], depth: usize) -> Vec<Field> {
        let mut fields = Vec::new();
        let mut seen = FxHashSet::default();
        let margin = lines.first().map_or(0, |line| line.indent);
        while let [line, rest @ ..] = lines {
            let before = self.complaints.len();
            let pair = split_key(line.content).or_else(|| self.unspaced_key(line.content));
            let inline = pair.map_or(line.content, |(_, inline)| inline);
            let below;
            (below, lines) = rest.split_at(extent(line.indent, inline, rest));
            let last = below.last().unwrap_or(line);
            let span = self.text.span_of(line.content).join(self.text.span_of(last.content));
            let Some((key, _)) = pair else {
                let at = self.text.span_of(line.content);
                self.complain(
                    Problem::InvalidYaml,
                    at,
                    "this line has no key; expected `key: value`",
                    None,
                );
                continue;
            };
            let key: Spanned = self.text.spanned(key);
            if line.indent > margin {
                let excess = Span::new(span.start.saturating_sub(line.indent - margin), span.start);
                let repair = self.text.slice(excess).bytes().all(|b| b == b' ');
                let repair = repair.then(|| ("Remove the indentation", Edit::delete(excess)));
                let message =
                    format!("`{}` is indented; expected it in line with the other keys", key.value);
                self.complain(Problem::InvalidYaml, key.span, message, repair);
            }
            let name = if depth == 0 { key.value.as_str() } else { "" };
            let value = self.value(name, inline, below, depth);
            if depth == 0 && self.complaints.len() == before {
                self.confirm(span, line.indent);
            }
            if !seen.insert(key.value.clone()) {
                let message =
                    format!("`{}` is given a second time; expected each field once", key.value);
                self.complain(Problem::DuplicateField, key.span, message, None);
            }
            fields.push(Field { key, span, value });
        }
        fields
    }

    /// `name` is the top-level key that the value belongs to, which says what its author meant.
    fn value(
        &mut self,
        name: &str,
        inline: &'a str,
        below: &[FieldLine<'a>],
        depth: usize,
    ) -> Value {
        let is_comment = inline.starts_with("# ")
            || inline == "#"
            || (inline.starts_with('#') && name != "title");
        let first = match below.first() {
            _ if !inline.is_empty() && !is_comment => inline,
            None => return Value::Empty,
            Some(line) if depth >= yaml::MAX_DEPTH => {
                return self.too_deep(self.text.span_of(line.content));
            }
            Some(line) if item(line.content).is_some() => return self.list(name, below, depth + 1),
            Some(line) if name != "title" && split_key(line.content).is_some() => {
                return Value::Map(self.map(below, depth + 1));
            }
            Some(line) => line.content,
        };
        let last = below.last().map_or(first, |line| line.content);
        self.leaf(name, self.text.slice(self.text.span_of(first).join(self.text.span_of(last))))
    }

    fn list(&mut self, name: &str, mut lines: &[FieldLine<'a>], depth: usize) -> Value {
        let mut items = Vec::new();
        while let [line, rest @ ..] = lines {
            // An entry of `context` is one line, however carelessly the next is indented.
            let belongs = |next: &&FieldLine| {
                next.indent > line.indent && !(name == "context" && item(next.content).is_some())
            };
            let below;
            (below, lines) = rest.split_at(rest.iter().take_while(belongs).count());
            let content = item(line.content).unwrap_or(line.content);
            let nests = item(content).is_some() || split_key(content).is_some();
            items.push(if nests && !(name == "context" && below.is_empty()) {
                let indent = line.indent + line.content.len() - content.len();
                let nested = [&[FieldLine { indent, content }], below].concat();
                self.value("", &content[..0], &nested, depth)
            } else {
                self.value(name, content, below, depth)
            });
        }
        Value::List(items)
    }

    /// `severity:High`
    fn unspaced_key(&mut self, content: &'a str) -> Option<(&'a str, &'a str)> {
        let (key, value) = content
            .split_once(':')
            .filter(|(key, value)| is_word(key) && !value.starts_with("//"))?;
        let at = self.text.span_of(value).start;
        let span = Span::new(self.text.span_of(key).start, at);
        let repair = ("Add a space after the colon", Edit::insert(at, " "));
        self.complain(
            Problem::InvalidYaml,
            span,
            format!("expected a space after `{key}:`"),
            Some(repair),
        );
        Some((key, value))
    }

    fn confirm(&mut self, field: Span, indent: usize) {
        let piece = " ".repeat(indent) + self.text.slice(field);
        // A tab has had its own complaint.
        if !piece.contains("\n\t")
            && let Err(error) = yaml::from_str::<serde::de::IgnoredAny>(&piece)
        {
            let lines = self.text.lines_of(field);
            let line = self.text.line_span((lines.first + error.line - 1).min(lines.last));
            self.complain(
                Problem::InvalidYaml,
                self.text.trim(line),
                format!("invalid YAML: {}", error.cause),
                None,
            );
        }
    }

    pub fn too_deep(&mut self, span: Span) -> Value {
        let message = format!(
            "the YAML is nested past the limit of {} levels, and was not read",
            yaml::MAX_DEPTH
        );
        self.complain(Problem::LimitExceeded, span, message, None);
        Value::Empty
    }

    pub fn complain(
        &mut self,
        problem: Problem,
        span: Span,
        message: impl Into<String>,
        repair: Option<(&str, Edit)>,
    ) {
        let repair = repair.map(|(title, edit)| (title.to_owned(), edit));
        self.complaints.push(Complaint { problem, span, message: message.into(), repair });
    }
}

/// How many of the following lines belong to a key at `indent` whose own line holds `inline`.
fn extent(indent: usize, inline: &str, following: &[FieldLine]) -> usize {
    let is_open = inline.is_empty() || inline.starts_with('#');
    let is_flow = inline.starts_with(['[', '{']) && !inline.contains([']', '}']);
    let is_quoted = inline.starts_with(['"', '\'']) && !inline.ends_with(['"', '\'']);
    let takes_keys = is_open || is_flow || is_quoted || inline.starts_with(['|', '>', '&', '!']);
    let belongs = |line: &&FieldLine| {
        if line.indent > indent {
            takes_keys
                || !split_key(line.content)
                    .is_some_and(|(key, _)| is_word(key) && key.starts_with(char::is_lowercase))
        } else {
            (is_open && line.indent == indent && item(line.content).is_some())
                || (is_flow && split_key(line.content).is_none())
        }
    };
    following.iter().take_while(belongs).count()
}

/// The key without its quotes, and what follows its colon.
fn split_key(content: &str) -> Option<(&str, &str)> {
    let from = match content.chars().next()? {
        quote @ ('"' | '\'') => content[1..].find(quote)? + 2,
        '[' | '{' | '`' => return None,
        _ if item(content).is_some() => return None,
        _ => 0,
    };
    let ends_key = |at: &usize| matches!(content.as_bytes().get(at + 1), None | Some(b' ' | b'\t'));
    let colon = content[from..].match_indices(':').map(|(at, _)| from + at).find(ends_key)?;
    let key = content[..colon].trim_end();
    let is_key = if from > 0 {
        key.len() == from
    } else {
        !key.is_empty()
            && !key.contains(" #")
            && !key.split_once(':').is_some_and(|(word, _)| is_word(word))
    };
    is_key.then(|| {
        (if from > 0 { &key[1..from - 1] } else { key }, content[colon + 1..].trim_start())
    })
}

/// What follows the dash of a list item.
fn item(content: &str) -> Option<&str> {
    content
        .strip_prefix('-')
        .filter(|rest| rest.is_empty() || rest.starts_with([' ', '\t']))
        .map(str::trim_start)
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_' || b == b'-')
}

pub(super) fn could_be_yaml(line: &str) -> bool {
    line.starts_with([' ', '\t', ']', '}'])
        || item(line).is_some()
        || line.split_once(':').is_some_and(|(key, _)| is_word(key))
}
