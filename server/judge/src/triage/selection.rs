//! The asset and the impacts that a report selects, as on Immunefi's form.
//!
//! They are fields of the finding. A report that Immunefi has published has them as the `Target:`
//! and `Impacts:` lines above its text instead.

use findings_syntax::{BlockKind, Edit, Finding, Span, yaml};

use crate::criteria::phrases::Words;
use crate::program::{Impact, Program};

pub const ASSET_FIELD: &str = "asset";
pub const IMPACT_FIELD: &str = "program_impact";

#[derive(Clone, Debug)]
pub struct Selected {
    pub value: String,
    /// With its quotes.
    pub span: Span,
    is_yaml: bool,
}

pub fn assets(finding: &Finding) -> Vec<Selected> {
    selected(finding, ASSET_FIELD, "target")
}

pub fn impacts(finding: &Finding) -> Vec<Selected> {
    selected(finding, IMPACT_FIELD, "impacts")
}

impl Selected {
    pub fn replaced_by(&self, value: &str) -> Edit {
        Edit::replace(self.span, if self.is_yaml { as_yaml(value) } else { value.to_owned() })
    }

    /// The impacts of `program` that it names, whatever the letter case and the punctuation. The
    /// examples and qualifications that end a long name may be left off.
    pub fn listed<'a>(&self, program: &'a Program) -> Vec<&'a Impact> {
        let wanted = Words::new(&self.value, 0);
        let named = |part: fn(&str) -> &str| -> Vec<_> {
            program
                .impacts
                .iter()
                .filter(|impact| Words::new(part(&impact.name), 0) == wanted)
                .collect()
        };
        Some(named(|name| name)).filter(|whole| !whole.is_empty()).unwrap_or_else(|| named(head))
    }
}

/// An impact's name without its examples and qualifications.
pub(super) fn head(name: &str) -> &str {
    name.split(['(', ',']).next().unwrap_or(name)
}

/// `value` as YAML that is also safe in a bracketed list, where a comma would end it.
pub fn as_yaml(value: &str) -> String {
    let quoted = yaml::quote(value);
    let is_bare = !quoted.starts_with('"');
    if is_bare && value.contains([',', '[', ']', '{', '}']) {
        serde_json::Value::from(value).to_string()
    } else {
        quoted
    }
}

fn selected(finding: &Finding, key: &str, label: &str) -> Vec<Selected> {
    let Some(field) = finding.field(key) else { return published(finding, label) };
    let scalars = field.value.scalars().filter(|scalar| !scalar.value.trim().is_empty());
    scalars
        .map(|scalar| Selected {
            value: scalar.value.trim().to_owned(),
            span: scalar.outer,
            is_yaml: true,
        })
        .collect()
}

/// What follows `label` in the header of a published report: on its line, or in the list below it.
fn published(finding: &Finding, label: &str) -> Vec<Selected> {
    let text_start = finding.sections.iter().find(|section| section.role.is_some());
    let header = finding.blocks_in(Span::new(
        finding.span.start,
        text_start.map_or(finding.span.end, |first| first.span.start),
    ));
    let after_label = |span: Span| {
        let (name, rest) = finding.slice(span).split_once(':')?;
        let rest = rest.trim_start_matches(['*', ' ']);
        name.trim_matches('*')
            .eq_ignore_ascii_case(label)
            .then(|| Span::new(span.end - rest.len(), span.end))
    };
    let Some((at, rest)) =
        header.iter().enumerate().find_map(|(at, block)| Some((at, after_label(block.span)?)))
    else {
        return Vec::new();
    };
    let below =
        header[at + 1..].iter().take_while(|block| matches!(block.kind, BlockKind::Item { .. }));
    let spans = if rest.is_empty() { below.map(|block| block.span).collect() } else { vec![rest] };
    let selected = spans.into_iter().map(|span| {
        let span = finding.text.trim(span);
        Selected { value: finding.slice(span).replace('\\', ""), span, is_yaml: false }
    });
    selected.collect()
}
