//! What a finding that was just begun leaves to be filled in.

use findings_syntax::{Finding, Severity, Value, key};
use findings_text::Span;

use crate::Workspace;

/// A severity that a finding may claim.
pub struct Offered {
    pub severity: Severity,
    /// Its word on the template's scale.
    pub name: String,
    pub meaning: String,
    /// The platform whose definition that is.
    pub judge: Option<String>,
}

/// The severities of the template's scale that the finding's platform accepts.
pub fn offered_severities(ws: &Workspace, finding: &Finding) -> Vec<Offered> {
    let is_defined_here = finding.template.has_common_scale() && ws.settings().platform.is_none();
    let criteria = (!is_defined_here).then(|| ws.criteria(finding).ok()).flatten();
    let offer = |(name, severity): (&str, Severity)| {
        let meaning = match &criteria {
            Some(criteria) => {
                &criteria.accepted().find(|level| level.severity == severity)?.definition
            }
            None => severity.meaning(),
        };
        let judge = criteria.as_ref().map(|criteria| criteria.label.clone());
        Some(Offered { severity, name: name.to_owned(), meaning: meaning.to_owned(), judge })
    };
    finding.template.scale().filter_map(offer).collect()
}

/// The whole file of a new `finding` as an LSP snippet, with a tab stop in each blank. None offers
/// choices, since an editor types the first of those at once.
pub fn with_tab_stops(finding: &Finding) -> String {
    let text = &finding.text;
    let line_end = |offset: usize| text.line_around(offset).end;

    // Each is what goes in at an offset, with `$N` for its stop.
    let mut stops =
        Vec::from_iter(finding.blank_severity().map(|line| (line.end, "$N".to_owned())));
    let fields = finding.fields.iter().flat_map(|fields| &fields.entries);
    for field in fields.filter(|field| matches!(field.value, Value::Empty)) {
        let stop = if field.key.value == key::CONTEXT { "\n  - $N" } else { "$N" };
        stops.push((line_end(field.key.span.start), stop.to_owned()));
    }
    for section in &finding.sections {
        // In one that has the quoted code, the account goes above that.
        stops.push((line_end(section.heading.span.start), "\n\n$N".to_owned()));
    }
    stops.sort();

    let literal =
        |span: Span| text.slice(span).replace('\\', "\\\\").replace('$', "\\$").replace('}', "\\}");
    let (mut snippet, mut copied) = (String::new(), 0);
    for (number, (offset, stop)) in (1..).zip(stops) {
        snippet +=
            &(literal(Span::new(copied, offset)) + &stop.replacen('N', &format!("{number}"), 1));
        copied = offset;
    }
    snippet + &literal(Span::new(copied, text.len()))
}
