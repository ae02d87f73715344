//! The text to paste into a platform's form or a GitHub issue.

use findings_platforms::{Platform, SubmissionForm};
use findings_syntax::{Role, Template, key, slug};
use findings_text::{Edit, Span, one_line};
use findings_workspace::{Filed, Workspace};
use pulldown_cmark::{Event, LinkType, Tag, TagEnd};

use crate::form::Form;
use crate::markdown;
use crate::record::{Part, Record};

pub(super) struct Submission {
    /// All of it as one text.
    pub text: String,
    pub inputs: Vec<Input>,
}

/// What goes into one input of a form.
#[derive(Debug, serde::Serialize)]
pub struct Input {
    /// `title`, `severity`, `links`, `body`, `poc`, the key of a finding's field, or a section's heading as a slug.
    pub name: String,
    pub label: String,
    pub text: String,
    /// It is one section of the body, for a form that has a box for each.
    pub is_in_body: bool,
}

pub const BODY: &str = "body";

impl Input {
    pub(super) fn new(name: &str, label: &str, text: String) -> Self {
        Self { name: name.to_owned(), label: label.to_owned(), text, is_in_body: false }
    }
}

pub(super) fn form_of(template: &Template) -> SubmissionForm {
    Platform::named(&template.name).map(Platform::form).cloned().unwrap_or_default()
}

/// The parts of `record`, and its places if its text does not name them.
pub(super) fn parts_with_places(record: &Record) -> Vec<Part> {
    let mut parts = record.parts.clone();
    if !record.text_has_places {
        let after = parts.iter().rposition(|part| part.role.is_some_and(Role::describes));
        parts.insert(
            after.map_or(parts.len(), |at| at + 1),
            Part::new("Affected code", Role::Location, places(record)),
        );
    }
    parts
}

fn places(record: &Record) -> String {
    markdown::blocks(record.places.iter().map(|place| place.markdown()))
}

/// What the form lacks is added to the record's notes.
pub(super) fn write(
    ws: &Workspace,
    chosen: Filed,
    template: &Template,
    target: &str,
    record: &mut Record,
) -> Submission {
    let (asks, list) = (form_of(template), places(record));
    let parts = if asks.links.is_none() { parts_with_places(record) } else { record.parts.clone() };
    let mut form = Form::fill(template, &parts);

    let id = record.id.as_ref().filter(|_| asks.tracks).map(|id| format!("[{id}] "));
    let (title, severity) = (id.unwrap_or_default() + &record.title, severity(template, record));
    let mut pieces = vec![markdown::heading(1, &title)];
    let mut inputs = vec![Input::new("title", "Title", title)];
    inputs.extend(severity.map(|it| Input::new(key::SEVERITY, "Severity", it)));
    inputs.extend(
        asks.fields
            .iter()
            .filter_map(|it| Some(Input::new(&it.key, &it.label, record.field(&it.key)?))),
    );
    pieces.extend(inputs[1..].iter().map(|it| format!("**{}:** {}", it.label, it.text)));
    let mut facts = vec![("Broken invariant", record.field(key::BROKEN_INVARIANT))];
    if asks.tracks {
        facts.extend([
            ("Type", record.kind.as_deref().map(one_line)),
            ("Status", record.field(key::STATUS)),
        ]);
    }
    let facts = markdown::blocks(
        facts.into_iter().filter_map(|(label, value)| Some(format!("**{label}:** {}", value?))),
    );
    pieces.push(facts.clone());
    if let Some(heading) = asks.links.as_ref().filter(|_| !list.is_empty()) {
        pieces.extend([markdown::heading(template.level.into(), heading), list.clone()]);
        inputs.push(Input::new("links", heading, list));
    }
    pieces.push(form.text());

    let label = if target == "github" { "An issue" } else { &template.label };
    let missing = form.missing().map(|heading| format!("\"{heading}\""));
    let lacks: Vec<String> = missing
        .chain(lacks(&asks, record))
        .chain(missing_poc(ws, template, target, chosen))
        .collect();
    record.notes.extend(leftovers(&form.text()));
    if !lacks.is_empty() {
        record.notes.push(format!("lacks what {label} asks for: {}", lacks.join(", ")));
    }
    if asks.gathers_lows && super::is_below_medium(&chosen) {
        record.notes.push(format!(
            "is below Medium, and {label} takes all of those together as one submission; export them as a QA report"
        ));
    }
    let poc = asks.poc_apart.then(|| form.take(Role::Poc)).flatten().filter(|it| !it.is_empty());
    let quiet = |text: String| if target == "github" { without_mentions(&text) } else { text };
    let sections = form.sections().filter(|_| target != "github");
    let sections = Vec::from_iter(sections.map(|(heading, text)| Input {
        is_in_body: true,
        ..Input::new(&slug(heading), heading, text)
    }));
    inputs.push(Input::new(BODY, "Body", quiet(markdown::blocks([facts, form.text()]))));
    inputs.extend(sections.into_iter().filter(|it| poc.is_none() || it.name != "poc"));
    inputs.extend(poc.map(|it| Input::new("poc", "Proof of Concept", it)));
    Submission { text: quiet(markdown::blocks(pieces) + "\n"), inputs }
}

/// A severity above the scale comes down to its top. One below it is never raised.
fn severity(template: &Template, record: &mut Record) -> Option<String> {
    let Some(own) = record.severity else { return record.field(key::SEVERITY) };
    if let Some(name) = template.severity_name(own) {
        return Some(name.to_owned());
    }
    let label = &template.label;
    let lower = template.severities.iter().find(|step| step.severity > own).map(|step| &step.name);
    let outcome = lower
        .map_or("so it may be rejected".to_owned(), |name| format!("so it goes out as {name}"));
    record.notes.push(format!("is {own}, which {label} does not have, {outcome}"));
    Some(lower.map_or(own.name(), String::as_str).to_owned())
}

fn lacks(asks: &SubmissionForm, record: &Record) -> Vec<String> {
    let mut lacks = Vec::new();
    if record.severity.is_none() {
        lacks.push("a severity".to_owned());
    }
    if let Some(limit) = asks.longest_title.filter(|limit| record.title.chars().count() > *limit) {
        lacks.push(format!("a title of at most {limit} characters"));
    }
    let is_linked = record.places.iter().any(|place| place.url.is_some() && place.lines.is_some());
    if asks.links.is_some() && !is_linked {
        lacks.push("a link to the lines of the root cause".to_owned());
    }
    let unset =
        asks.fields.iter().filter(|field| field.required && record.field(&field.key).is_none());
    lacks.extend(unset.map(|field| format!("the field `{}`", field.key)));

    lacks
}

/// The PoC that `target` requires and the finding lacks. A required section is named as such.
fn missing_poc(
    ws: &Workspace,
    template: &Template,
    target: &str,
    (file, finding): Filed,
) -> Option<String> {
    let is_section = template.sections.iter().any(|it| it.role == Role::Poc && it.required);
    let criteria = ws.criteria_of(target).ok()?;
    let wanted = if criteria.poc.written_suffices { "a PoC" } else { "a PoC in code" };
    (!is_section && findings_score::lacks_poc(ws, &criteria, file, finding))
        .then(|| wanted.to_owned())
}

/// On GitHub, `@audit` in a sentence notifies the account of that name.
fn without_mentions(text: &str) -> String {
    let (mut edits, mut in_code) = (Vec::new(), false);
    for (event, range) in markdown::events(text) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => in_code = true,
            Event::End(TagEnd::CodeBlock) => in_code = false,
            Event::Text(_) if !in_code => {
                for at in text[range.clone()].match_indices('@').map(|(at, _)| range.start + at) {
                    let name = text[at + 1..range.end]
                        .bytes()
                        .take_while(|it| it.is_ascii_alphanumeric() || b"-/".contains(it));
                    let span = Span::new(at, at + 1 + name.count());
                    if span.len() > 1 && text[..at].ends_with([' ', '\n', '(', '*']) {
                        edits.push(Edit::replace(span, format!("`{}`", &text[span.range()])));
                    }
                }
            }
            _ => {}
        }
    }
    markdown::edited(text, &edits)
}

/// What made sense in the audit's folder, and makes none on a platform.
pub(super) fn leftovers(text: &str) -> Vec<String> {
    let is_local = |url: &str| !url.is_empty() && !url.starts_with('#') && !url.contains(':');
    let note = |(event, _)| match event {
        Event::Start(Tag::Link { dest_url, link_type, .. })
            if link_type != LinkType::Email && is_local(&dest_url) =>
        {
            Some(format!("links to {dest_url}, which its reader cannot open"))
        }
        Event::Start(Tag::Image { dest_url, .. }) if is_local(&dest_url) => Some(format!(
            "shows the image {dest_url}, which its reader does not have; upload it in the form"
        )),
        _ => None,
    };
    markdown::events(text).filter_map(note).collect()
}
