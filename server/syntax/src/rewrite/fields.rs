//! Writes a finding's fields: in its frontmatter or, with none, in its `<!-- findings` comment.
//!
//! A value is given as YAML on one line, such as [`crate::yaml::quote`] makes.

use findings_text::{Edit, Span};

use crate::yaml::{self, in_flow};
use crate::{FIELDS, Field, FieldInfo, Finding, Value, key};

impl Finding {
    /// Gives `key` a value, in place of any that it has.
    pub fn set_field(&self, key: &str, yaml_value: &str) -> Edit {
        let tail = after_colon(yaml_value);
        match self.field(key) {
            Some(field) => self.replace_value(field, &tail),
            None => self.add_field(key, &tail),
        }
    }

    /// As [`Finding::set_field`] for each key. A finding with no fields yet gets one block for them all.
    pub fn set_fields(&self, values: &[(&str, String)]) -> Vec<Edit> {
        match values {
            [(first, value), rest @ ..] if self.fields.is_none() => {
                let rest: String = rest
                    .iter()
                    .map(|(key, value)| format!("\n{key}:{}", after_colon(value)))
                    .collect();
                vec![self.add_field(first, &(after_colon(value) + &rest))]
            }
            _ => values.iter().map(|(key, value)| self.set_field(key, value)).collect(),
        }
    }

    /// Takes out the lines of `key`, if it has any.
    pub fn remove_field(&self, key: &str) -> Option<Edit> {
        let span = self.field(key)?.span;
        let start = self.text.line_around(span.start).start;
        Some(Edit::delete(Span::new(start, self.text.next_line_start(span.end))))
    }

    /// Gives `subkey` a value in the map under `key`.
    pub fn set_entry(&self, key: &str, subkey: &str, yaml_value: &str) -> Edit {
        let entry = format!("{}:{}", yaml::quote(subkey), after_colon(yaml_value));
        let Some(field) = self.field(key) else {
            return self.add_field(key, &format!("\n  {entry}"));
        };
        let entries = field.value.entries();
        let existing = entries.iter().find(|entry| entry.key.value == subkey);
        match (self.flow_closer(field, '}'), existing) {
            (Some(_), Some(old)) => Edit::replace(
                old.span,
                format!("{}: {}", yaml::quote_item(subkey), in_flow(yaml_value)),
            ),
            (Some(closer), None) => self.extend_flow(
                closer,
                &format!("{}: {}", yaml::quote_item(subkey), in_flow(yaml_value)),
            ),
            (None, Some(old)) => self.replace_value(old, &after_colon(yaml_value)),
            (None, None) => match (&field.value, entries.first()) {
                (_, Some(first)) => self.add_below(field, first.span.start, &entry),
                (Value::Empty, _) => self.fill(field, &entry),
                // What stood there is no map, and is kept as a comment.
                _ => {
                    let old = self.slice(self.value_span(field)).trim().replace('\n', "\n  # ");
                    Edit::replace(
                        self.value_span(field),
                        format!(" # {old}\n{}  {entry}", self.margin(field.span.start)),
                    )
                }
            },
        }
    }

    /// Adds an item to the list under `key`. A lone value becomes the list's first item.
    pub fn push_item(&self, key: &str, yaml_value: &str) -> Edit {
        let item = format!("- {yaml_value}");
        let Some(field) = self.field(key) else {
            return self.add_field(key, &format!("\n  {item}"));
        };
        if let Some(closer) = self.flow_closer(field, ']') {
            return self.extend_flow(closer, &in_flow(yaml_value));
        }
        let value = self.text.trim(self.value_span(field));
        let margin = self.margin(field.span.start);
        match &field.value {
            Value::Empty => self.fill(field, &item),
            Value::List(_) if !self.slice(value).starts_with('[') => {
                let dash = self
                    .text
                    .lines_in(value)
                    .map(str::trim_start)
                    .find(|line| line.starts_with('-'));
                self.add_below(
                    field,
                    dash.map_or(value.start, |it| self.text.span_of(it).start),
                    &item,
                )
            }
            _ => {
                let old = self.slice(value).replace('\n', "\n  ");
                Edit::replace(
                    self.value_span(field),
                    format!("\n{margin}  - {old}\n{margin}  {item}"),
                )
            }
        }
    }

    /// `tail` is what follows the colon.
    fn add_field(&self, key: &str, tail: &str) -> Edit {
        let line = format!("{key}:{tail}\n");
        let Some(fields) = &self.fields else {
            if self.template.frontmatter && !self.in_report {
                let start = self.text.len() - self.text.trim_start_matches('\u{FEFF}').len();
                return Edit::insert(start, format!("---\n{line}---\n\n"));
            }
            // Inside a fence that is never closed, the comment would be code.
            let open = self.fences.last().filter(|fence| !fence.closed);
            let above = open.map(|fence| {
                self.text
                    .trim(Span::new(0, self.text.line_start(self.text.line_of(fence.span.start))))
                    .end
            });
            return self.append(
                above.unwrap_or_else(|| self.content_end()),
                &format!("<!-- findings\n{line}-->"),
            );
        };
        let above = fields.entries.iter().rfind(|field| rank(&field.key.value) <= rank(key));
        let is_last = fields.entries.last().is_none_or(|last| rank(&last.key.value) <= rank(key));
        let at = match above {
            _ if is_last && rank(key) >= FIELDS.len() => fields.body.end,
            Some(above) => self.text.next_line_start(above.span.end).min(fields.body.end),
            None => fields.body.start,
        };
        let margin = fields.entries.first().map_or("", |first| self.margin(first.span.start));
        let line: String = line.split_inclusive('\n').flat_map(|it| [margin, it]).collect();
        Edit::insert(
            at,
            if self.text[..at].ends_with(['\n', '\r']) { line } else { format!("\n{line}") },
        )
    }

    fn replace_value(&self, field: &Field, tail: &str) -> Edit {
        let whole = self.value_span(field);
        match &field.value {
            // A comment after the value stays.
            Value::Scalar(old) if tail.starts_with(' ') => {
                Edit::replace(Span::new(whole.start, old.outer.end), tail)
            }
            Value::Empty
                if tail.starts_with(' ') && self.slice(whole).trim_start().starts_with('#') =>
            {
                Edit::insert(whole.start, tail)
            }
            _ => Edit::replace(whole, tail),
        }
    }

    /// Puts the first line under a key that has no value.
    fn fill(&self, field: &Field, line: &str) -> Edit {
        let whole = self.value_span(field);
        let is_comment = self.slice(whole).trim_start().starts_with('#');
        let span = if is_comment { Span::at(whole.end) } else { whole };
        Edit::replace(span, format!("\n{}  {line}", self.margin(field.span.start)))
    }

    /// Adds a last line to `field`, indented like the line that holds `model`.
    fn add_below(&self, field: &Field, model: usize, line: &str) -> Edit {
        Edit::insert(field.span.end, format!("\n{}{line}", self.margin(model)))
    }

    /// Where the bracket that closes the field's value stands, if it is written in brackets.
    fn flow_closer(&self, field: &Field, closer: char) -> Option<usize> {
        let value = self.slice(self.value_span(field)).trim_start();
        let is_flow = value.starts_with(if closer == ']' { '[' } else { '{' })
            && field.value.scalar().is_none();
        let last = match &field.value {
            Value::Map(entries) => entries.last().map(|it| it.span.end),
            Value::List(items) => items
                .last()
                .map(|it| it.scalar().map(|it| it.outer.end))
                .unwrap_or(Some(self.text.span_of(value).start)),
            _ => None,
        };
        let found = match last {
            Some(end) => self.text[end..field.span.end].find(closer).map(|at| end + at),
            None => value.rfind(closer).map(|at| self.text.span_of(value).start + at),
        };
        found.filter(|_| is_flow)
    }

    fn extend_flow(&self, closer: usize, item: &str) -> Edit {
        let before = self.text[..closer].trim_end();
        let has_comment = before.rsplit('\n').next().is_some_and(|line| line.contains(" #"))
            && self.text[before.len()..closer].contains('\n');
        match before.chars().next_back() {
            _ if has_comment => {
                let code = before.rsplit_once(" #").map_or(before, |(code, _)| code.trim_end());
                Edit::insert(
                    closer,
                    format!("  {}{item}", if code.ends_with([',', '[', '{']) { "" } else { ", " }),
                )
            }
            Some('[' | '{') => Edit::insert(before.len(), item),
            Some(',') => Edit::insert(before.len(), format!(" {item}")),
            _ => Edit::insert(before.len(), format!(", {item}")),
        }
    }

    /// All that follows the key's colon.
    fn value_span(&self, field: &Field) -> Span {
        let colon = self.text[field.key.span.end..field.span.end].find(':');
        Span::new(colon.map_or(field.span.end, |at| field.key.span.end + at + 1), field.span.end)
    }

    /// The indentation of the line that holds `offset`.
    fn margin(&self, offset: usize) -> &str {
        let line = self.text.line(self.text.line_of(offset));
        &line[..line.len() - line.trim_start().len()]
    }
}

/// Where a new field goes. The author's line parts an approval from every other new field, so that git
/// merges a colleague's approval with the author's own changes.
fn rank(key: &str) -> usize {
    let rest = match key {
        key::AUTHOR => 1,
        key::REVIEWED_BY => 2,
        _ => 0,
    };
    FieldInfo::core_keys().position(|core| core == key).unwrap_or(FIELDS.len() + rest)
}

fn after_colon(yaml_value: &str) -> String {
    let is_spaced = yaml_value.is_empty() || yaml_value.starts_with('\n');
    format!("{}{yaml_value}", if is_spaced { "" } else { " " })
}
