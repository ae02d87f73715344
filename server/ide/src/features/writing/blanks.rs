//! What a finding that was just begun leaves to be filled in.

use findings_lint::Diagnostic;
use findings_syntax::{Finding, Severity, Value, key};
use findings_text::Span;
use findings_workspace::Workspace;

use super::glossary;
use super::hover::has_common_scale;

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
    let is_defined_here = has_common_scale(&finding.template) && ws.settings().platform.is_none();
    let criteria = (!is_defined_here).then(|| ws.criteria(finding).ok()).flatten();
    let offer = |(name, severity): (&str, Severity)| {
        let meaning = match &criteria {
            Some(criteria) => {
                &criteria.accepted().find(|level| level.severity == severity)?.definition
            }
            None => glossary::severity(severity),
        };
        let judge = criteria.as_ref().map(|criteria| criteria.label.clone());
        Some(Offered { severity, name: name.to_owned(), meaning: meaning.to_owned(), judge })
    };
    finding.template.scale().filter_map(offer).collect()
}

/// The whole file of a new `finding` as an LSP snippet, with a tab stop in each blank.
pub fn with_tab_stops(ws: &Workspace, finding: &Finding) -> String {
    let text = &finding.text;
    let line_end = |offset: usize| text.line_around(offset).end;
    let names: Vec<String> =
        offered_severities(ws, finding).into_iter().map(|it| it.name).collect();
    let is_choice = !names.is_empty() && !names.concat().contains([',', '|', '$', '\\', '}']);
    let severity = if is_choice { format!("${{N|{}|}}", names.join(",")) } else { "$N".to_owned() };

    // Each is what goes in at an offset, with `$N` for its stop.
    let mut stops =
        Vec::from_iter(finding.blank_severity().map(|line| (line.end, severity.clone())));
    let fields = finding.fields.iter().flat_map(|fields| &fields.entries);
    for field in fields.filter(|field| matches!(field.value, Value::Empty)) {
        let stop = match field.key.value.as_str() {
            key::SEVERITY => &severity,
            key::CONTEXT => "\n  - $N",
            _ => "$N",
        };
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

/// Whether `diagnostic` only says that something is lacking which the author of an unfinished
/// `finding` has not come to yet.
pub fn is_premature(finding: &Finding, diagnostic: &Diagnostic) -> bool {
    let (at, written) = (diagnostic.span.start, finding.written_up_to());
    let is_blank_field = finding.fields.iter().flat_map(|fields| &fields.entries).any(|field| {
        field.key.span.touches(at) && field.value.scalars().all(|it| it.value.trim().is_empty())
    });
    let is_on_heading = finding.sections.iter().any(|section| section.heading.span.touches(at));
    let is_ahead = written.is_none_or(|end| {
        end < at || finding.section_at(at).is_some_and(|it| it.span.touches(end))
    });
    let is_about_the_whole =
        diagnostic.span == finding.anchor() && diagnostic.rule.starts_with("missing-");
    (is_blank_field && written.is_none()) || (is_on_heading && is_ahead) || is_about_the_whole
}

#[cfg(test)]
mod tests {
    use findings_workspace::testing::Fixture;
    use findings_workspace::{Change, Draft};

    use super::*;

    /// The snippet of a new finding on `platform`, and the rules that an editor shows for it.
    fn begun(platform: &str) -> (String, Vec<&'static str>) {
        let fixture = Fixture::new(&format!("--- findings.toml\nplatform = \"{platform}\""));
        let title = "Anyone can take $5 of fees through `Vault.sweep`".replace('`', "");
        let (path, text) = fixture.workspace().new_finding(&Draft { title, ..Draft::default() });
        let mut snapshot = fixture.workspace().fork();
        snapshot.simulate(&Change::creating(path, text));
        let ws = snapshot.workspace();
        let (file, finding) = ws.findings().next().unwrap();
        assert!(finding.is_unfinished() && finding.written_up_to().is_none(), "{platform}");
        let shown =
            findings_lint::check(&ws, file).into_iter().filter(|it| !is_premature(finding, it));
        (with_tab_stops(&ws, finding), shown.map(|it| it.rule).collect())
    }

    #[test]
    fn a_new_finding_has_a_stop_in_each_blank_and_no_diagnostic() {
        for platform in ["grimoire", "sherlock", "code4rena", "cantina", "codehawks", "immunefi"] {
            let (snippet, shown) = begun(platform);
            assert!(snippet.contains("\\$5") && snippet.contains("${1|"), "{platform}: {snippet}");
            assert_eq!(shown, [""; 0], "{platform}");
        }
        assert!(
            begun("sherlock").0.contains("**Severity:** ${1|High,Medium|}\n\n### Summary\n\n$2\n")
        );
        assert!(begun("grimoire").0.contains("type: $2\ncontext:\n  - $3\n---"));
    }
}
