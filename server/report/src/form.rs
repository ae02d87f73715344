//! Writes a record in a dialect. A part that the template has no section for keeps its own
//! heading and goes beside its nearest kin, so no text is dropped.

use findings_syntax::{Role, Template, TemplateSection, key, yaml};
use serde_json::Value;

use crate::markdown;
use crate::record::{Part, Record, UNCLASSIFIED};

/// The parts of one record, in the order of one template.
pub(crate) struct Form<'a> {
    template: &'a Template,
    slots: Vec<Slot<'a>>,
}

struct Slot<'a> {
    section: &'a TemplateSection,
    /// What stands directly under its heading.
    own: Vec<&'a Part>,
    /// What follows, each under its own heading.
    guests: Vec<&'a Part>,
    /// Its text goes into a field of its own.
    is_taken: bool,
}

impl<'a> Form<'a> {
    pub fn fill(template: &'a Template, parts: &'a [Part]) -> Self {
        let slots = template.sections.iter().map(|section| Slot {
            section,
            own: Vec::new(),
            guests: Vec::new(),
            is_taken: false,
        });
        let mut form = Self { template, slots: slots.collect() };
        let homes = form.homes(parts);
        let mut last = 0;
        for (part, home) in parts.iter().zip(homes) {
            last = home.or_else(|| form.host(part.role?)).unwrap_or(last);
            if let Some(slot) = form.slots.get_mut(last) {
                let is_own = home.is_some()
                    || part.heading.is_empty()
                    || part.heading == slot.section.heading;
                if is_own { &mut slot.own } else { &mut slot.guests }.push(part);
            }
        }
        form
    }

    /// The slot whose heading each part takes, if any.
    fn homes(&self, parts: &[Part]) -> Vec<Option<usize>> {
        let is_lead = |role| matches!(role, Role::Summary | Role::Description | Role::Details);
        let sections = &self.template.sections;
        let mut homes = vec![None; parts.len()];
        let mut settle = |fits: &dyn Fn(&Part, &TemplateSection) -> bool| {
            for (slot, section) in sections.iter().enumerate() {
                let free =
                    (0..parts.len()).find(|&at| homes[at].is_none() && fits(&parts[at], section));
                if let Some(at) = free
                    && !homes.contains(&Some(slot))
                {
                    homes[at] = Some(slot);
                }
            }
        };
        let is_named = |part: &Part, section: &TemplateSection| {
            part.heading.eq_ignore_ascii_case(&section.heading)
        };
        let is_kin = |part: &Part, section: &TemplateSection| part.role == Some(section.role);
        let leads = parts.iter().filter(|part| part.role.is_some_and(is_lead)).count();
        // Of two accounts the first is the short one, whatever each dialect calls them. A lone
        // account never fills an optional section and leaves the required one empty.
        let by_order =
            |section: &TemplateSection| is_lead(section.role) && (leads > 1 || !section.required);
        settle(&|part, section| !by_order(section) && is_named(part, section));
        settle(&|part, section| !by_order(section) && is_kin(part, section));
        settle(&|part, section| part.role.is_some_and(is_lead) && is_lead(section.role));
        settle(&|part, section| {
            section.required && section.role.describes() && part.role.is_some_and(Role::describes)
        });
        homes
    }

    fn host(&self, role: Role) -> Option<usize> {
        use Role::*;
        let kin: &[Role] = match role {
            Summary => &[],
            Description | Details | RootCause | Location => {
                &[RootCause, Details, Description, Summary]
            }
            Preconditions | AttackPath => &[AttackPath, Details, Description, Summary],
            Impact | Likelihood => &[Impact, Details, Description, Summary],
            Poc => &[Impact, Details, Description],
            Recommendation => &[Impact],
            Tools | References | Discussion => &[References],
        };
        let find = |role: &Role| self.slots.iter().rposition(|slot| slot.section.role == *role);
        let fallback = if role == Summary { Some(0) } else { self.slots.len().checked_sub(1) };
        find(&role).or_else(|| kin.iter().find_map(find)).or(fallback)
    }

    /// The sections that the template requires and that nothing fills.
    pub fn missing(&self) -> impl Iterator<Item = &'a str> {
        let empty = self.slots.iter().filter(|slot| slot.section.required && slot.own.is_empty());
        empty.map(|slot| slot.section.heading.as_str())
    }

    /// Takes out what stands under the section of that role, and gives it without that heading.
    pub fn take(&mut self, role: Role) -> Option<String> {
        let slot = self.slots.iter_mut().find(|it| it.section.role == role)?;
        let (level, own) = (usize::from(self.template.level), std::mem::take(&mut slot.own));
        let guests =
            slot.guests.extract_if(.., |it| it.role == Some(role)).map(|it| it.written(level));
        slot.is_taken = true;
        Some(markdown::blocks(own.iter().map(|it| markdown::under(level, &it.body)).chain(guests)))
    }

    /// As [`Form::text`], but each of `parts` stays where its author put it.
    fn text_in_order(&self, parts: &[Part]) -> String {
        let (level, sections) = (usize::from(self.template.level), &self.template.sections);
        let homes = self.homes(parts);
        let heading = |slot: usize| markdown::heading(level, &sections[slot].heading);
        let is_lacking = |slot: &usize| sections[*slot].required && !homes.contains(&Some(*slot));
        let mut lacking = (0..sections.len()).filter(is_lacking).peekable();
        // Text with no heading opens the first section, unless another part stands between them.
        let leads_first =
            parts.first().is_some_and(|it| it.heading.is_empty()) && homes.get(1) == Some(&Some(0));
        let mut pieces =
            Vec::from_iter(lacking.next_if_eq(&0).or(leads_first.then_some(0)).map(heading));
        for (part, home) in parts.iter().zip(&homes) {
            let Some(slot) = *home else {
                pieces.push(part.written(level));
                continue;
            };
            pieces.extend(std::iter::from_fn(|| lacking.next_if(|it| *it < slot)).map(heading));
            pieces.extend((slot > 0 || !leads_first).then(|| heading(slot)));
            pieces.extend(under_own_slot(part, &sections[slot], level));
        }
        markdown::blocks(pieces.into_iter().chain(lacking.map(heading)))
    }

    pub fn text(&self) -> String {
        let of_slot = |slot: &Slot| {
            let heading = markdown::heading(self.template.level.into(), &slot.section.heading);
            markdown::blocks(
                slot.is_shown().then_some(heading).into_iter().chain([self.under(slot)]),
            )
        };
        markdown::blocks(self.slots.iter().map(of_slot))
    }

    /// Each heading of the template that has any text, with that text.
    pub fn sections(&self) -> impl Iterator<Item = (&'a str, String)> {
        let all = self.slots.iter().map(|slot| (slot.section.heading.as_str(), self.under(slot)));
        all.filter(|(_, text)| !text.is_empty())
    }

    fn under(&self, slot: &Slot) -> String {
        let level = usize::from(self.template.level);
        // A platform's form has a fixed set of fields, and other sections go inside them.
        let mut is_inside = !self.template.telltales.is_empty() && slot.is_shown();
        let own = slot.own.iter().flat_map(|part| under_own_slot(part, slot.section, level));
        let guests = slot.guests.iter().map(|part| {
            use Role::{Discussion, Poc, Recommendation, References, Tools};
            is_inside &=
                !matches!(part.role, Some(Poc | Recommendation | References | Tools | Discussion));
            part.written(level + usize::from(is_inside))
        });
        markdown::blocks(own.chain(guests))
    }
}

impl Slot<'_> {
    fn is_shown(&self) -> bool {
        let is_filled = self.own.iter().any(|it| !it.body.is_empty() || it.heading_says_more());
        (self.section.required && !self.is_taken) || is_filled
    }
}

/// The text of `part` below the heading of `section`, with its own heading if that says more.
fn under_own_slot(
    part: &Part,
    section: &TemplateSection,
    level: usize,
) -> impl Iterator<Item = String> + use<> {
    let is_kept = part.heading_says_more() && part.heading != section.heading;
    is_kept
        .then(|| format!("**{}**", part.heading))
        .into_iter()
        .chain([markdown::under(level, &part.body)])
}

/// A whole file with frontmatter, as Grimoire keeps it.
pub(crate) fn with_frontmatter(template: &Template, record: &Record) -> String {
    let severity = record.severity.map(|it| it.name().to_owned()).or(record.field(key::SEVERITY));
    let context: Value = record.places.iter().map(|place| place.text.as_str()).collect();
    let mut text = String::from("---\n");
    write_field(&mut text, "title", &record.title.as_str().into(), 0);
    write_field(&mut text, "severity", &severity.into(), 0);
    write_field(&mut text, "type", &record.kind.as_deref().unwrap_or(UNCLASSIFIED).into(), 0);
    write_field(&mut text, "context", &context, 0);
    if let Some(id) = &record.id {
        write_field(&mut text, "id", &id.as_str().into(), 0);
    }
    for (key, value) in record.fields.iter().filter(|(key, _)| *key != "severity") {
        write_field(&mut text, key, value, 0);
    }
    let form = Form::fill(template, &record.parts);
    let body = if record.keeps_order { form.text_in_order(&record.parts) } else { form.text() };
    format!("{text}---\n\n{body}\n")
}

fn write_field(out: &mut String, key: &str, value: &Value, depth: usize) {
    let margin = "  ".repeat(depth);
    out.push_str(&format!("{margin}{}:", yaml::quote(key)));
    match value {
        Value::Null => out.push('\n'),
        Value::Array(items) => {
            out.push('\n');
            out.extend(items.iter().map(|item| format!("{margin}  - {}\n", scalar(item))));
        }
        Value::Object(fields) => {
            out.push('\n');
            fields.iter().for_each(|(key, value)| write_field(out, key, value, depth + 1));
        }
        other => out.push_str(&format!(" {}\n", scalar(other))),
    }
}

/// JSON is YAML, so what is not text is written as JSON.
fn scalar(value: &Value) -> String {
    match value.as_str() {
        Some(text)
            if text == "true" || text.parse::<u16>().is_ok_and(|it| it.to_string() == text) =>
        {
            text.to_owned()
        }
        Some(text) => yaml::quote(text),
        None => value.to_string(),
    }
}
