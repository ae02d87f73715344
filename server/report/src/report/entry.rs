//! One finding, as the report shows it.

use findings_map::{Map, parse_confidence};
use findings_syntax::{Finding, Role, Status, key};
use findings_text::{one_line, paths};
use findings_workspace::{Filed, Workspace, outgoing};

use super::texts::Texts;
use super::{Entry, Excerpt, Location, Section};
use crate::Caveat;
use crate::record::{Audience, CitedPlace, Part, Record};
use findings_poc::PocOutcome;

/// A finding's title is a third-level heading, and its sections are fourth-level ones.
const SECTION_LEVEL: usize = 4;
const MOST_EXCERPTS: usize = 3;
const LONGEST_EXCERPT: usize = 40;

/// `audited` has the code that `map` is of.
pub(super) fn of(
    (map, audited): (&Map, &Workspace),
    filed @ (file, finding): Filed,
    (number, anchor): (usize, String),
    texts: &mut Texts,
) -> Entry {
    let ws = texts.ws;
    let mut record = Record::sent(ws, filed, Audience::Outsider, &texts.peers);
    let written = record.field(key::CONFIDENCE);
    let confidence = written.as_deref().and_then(parse_confidence);
    let is_unsure =
        confidence.is_some_and(|it| it < ws.settings().report.confidence_threshold.into());
    let fix_withheld = is_unsure && withhold_fix(&mut record.parts);

    let mut notes = std::mem::take(&mut record.notes);
    notes.extend(fix_withheld.then(|| {
        "is shown without its fix, as its `confidence` is below the threshold".to_owned()
    }));
    let status = Status::of(finding);
    if status.or(Status::of_client(finding)).is_none()
        && finding.field(key::ANSWERS_TAKEN).is_none()
        && record.parts.iter().any(is_reply)
    {
        notes.push("has a reply but no `status`, so it is shown as open".to_owned());
    }
    let (runs, of_runs) = super::fixes::runs(ws, (file, finding));
    notes.extend(of_runs.into_iter().filter(|_| {
        ws.settings().report.fields.as_ref().is_none_or(|all| all.iter().any(|it| it == "poc"))
    }));
    if status == Some(Status::Fixed)
        && runs.iter().any(|it| it.version == "fixed" && it.outcome == PocOutcome::ExecutedPass)
    {
        notes.push("is marked as fixed, but its PoC still passes with the fix".to_owned());
    }
    for (key, heading) in [(key::RESPONSE, "Response"), (key::VERIFICATION, "Verification")] {
        let lines = finding.field(key).into_iter().flat_map(|field| field.value.scalars());
        let body = crate::markdown::blocks(lines.map(|it| outgoing::markdown(ws, &it.value)));
        // What we found of the fix follows what the client said of it.
        let is_verification = |part: &Part| {
            finding.replies().any(|it| it.is_verification() && it.heading.value == part.heading)
        };
        let at = record
            .parts
            .iter()
            .position(is_verification)
            .filter(|_| key == key::RESPONSE)
            .unwrap_or(record.parts.len());
        record
            .parts
            .splice(at..at, (!body.is_empty()).then(|| Part::new(heading, Role::Discussion, body)));
    }
    let mut bodies = Vec::from_iter(record.parts.iter_mut().map(|part| &mut part.body));
    let body = crate::markdown::make_self_contained(&mut bodies, &anchor);
    record.parts.retain(|part| !part.body.is_empty() || !part.heading.is_empty());
    record.parts.extend((!body.is_empty()).then(|| Part {
        heading: String::new(),
        role: None,
        body,
    }));
    let sections = record.parts.iter().map(|part| Section {
        title: part.heading.clone(),
        role: part.role,
        text: texts.inert(SECTION_LEVEL, &part.body, &file.path, &mut notes),
    });
    let sections = sections.collect();
    texts.notes.extend(notes.into_iter().map(|note| Caveat::on(file, finding, note)));
    let label = record.id.clone().unwrap_or_else(|| number.to_string());
    let (placement, excerpts) = (map.place(audited, finding), excerpts(ws, &record, finding));
    let cited = record.places.len() + record.unlisted;
    let entry = Entry {
        number,
        anchor,
        label,
        severity: record.severity,
        status: file.status_of(finding),
        client_status: Status::of_client(finding),
        kind: record.kind.as_deref().map(one_line),
        module: placement.module_id.as_deref().map(one_line),
        modules: map
            .modules_touched_by(audited, finding)
            .into_iter()
            .chain(placement.module_id.as_deref().map(one_line))
            .collect(),
        labels: placement.labels.iter().map(ToString::to_string).collect(),
        confidence: confidence.map(|it| it.floor().to_string()).or(written),
        broken_invariant: record.field(key::BROKEN_INVARIANT),
        locations: record.places.iter().map(location).collect(),
        facts: Vec::new(),
        more_places: if excerpts.is_empty() { 0 } else { cited - excerpts.len() },
        excerpts,
        sections,
        fix_withheld,
        fixes: super::fixes::links(ws, finding),
        runs,
        id: record.id,
        title: record.title,
    };
    Entry { facts: super::shape::facts(ws, &entry, finding), ..entry }
}

/// Whether it reads like the client's answer: "Fixed in commit…", "Acknowledged, because…".
fn is_reply(part: &Part) -> bool {
    let mut opening = part.body.split([' ', ',', '\n']).take(4);
    part.role == Some(Role::Discussion) && opening.any(|word| Status::parse(word).is_some())
}

/// Takes out the recommendation, with the sections of no role that follow it.
fn withhold_fix(parts: &mut Vec<Part>) -> bool {
    let (before, mut is_fix) = (parts.len(), false);
    parts.retain(|part| {
        is_fix = part.role.map_or(is_fix, |role| role == Role::Recommendation);
        !is_fix
    });
    parts.len() < before
}

fn location(place: &CitedPlace) -> Location {
    let path = one_line(&place.label());
    let name = if place.file.is_some() { paths::file_name(&path) } else { &path };
    let url = place.url.as_deref().filter(|url| crate::html::is_web_address(url));
    Location { name: name.to_owned(), url: url.map(crate::markdown::destination), path }
}

fn excerpts(ws: &Workspace, record: &Record, finding: &Finding) -> Vec<Excerpt> {
    let is_quotation = |at: usize| {
        !matches!(finding.role_at(at), Some(Role::Poc | Role::Recommendation | Role::Discussion))
    };
    let mut code = finding.fences.iter().filter(|it| !matches!(&*it.language, "math" | "mermaid"));
    if code.any(|fence| is_quotation(fence.span.start)) {
        return Vec::new();
    }
    let excerpts = record.places.iter().filter_map(|place| {
        let located = place.located.as_ref().filter(|it| it.certain)?;
        let lines = located.valid_lines().filter(|lines| lines.count() <= LONGEST_EXCERPT)?;
        let text = &outgoing::code(ws, &located.file).text;
        let first_line =
            (lines.first..=lines.last).find(|line| !text.line(*line).trim().is_empty())?;
        let code =
            (first_line..=lines.last).map(|line| text.line(line)).collect::<Vec<_>>().join("\n");
        Some(Excerpt {
            location: location(place),
            language: located.file.fence_tag().to_owned(),
            first_line,
            code,
        })
    });
    excerpts.take(MOST_EXCERPTS).collect()
}
