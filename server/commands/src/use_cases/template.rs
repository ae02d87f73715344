//! `findings template`: what a platform wants, before a finding is written for it.

use anyhow::Result;
use findings_platforms::Platform;
use findings_platforms::criteria::{Criteria, Invalidator, Level};
use findings_syntax::Template as Dialect;
use findings_text::Page;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::audit::{Audit, Opening, Reach};
use crate::command::Command;
use crate::{Context, Outcome};

/// Show a platform's template and the criteria that its judges apply
#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Template {
    /// Such as sherlock [default: the audit's]
    platform: Option<String>,
    /// Give an agent each rule's wording and the listed impacts too
    #[arg(skip)]
    full: bool,
}

impl Command for Template {
    const NAME: &str = "template";

    fn run(self, ctx: &Context) -> Result<Outcome> {
        let opening =
            Opening { platform: self.platform.as_deref(), ..Opening::reaching(Reach::Nothing) };
        let audit = Audit::open(ctx, &[], opening)?;
        let ws = audit.workspace();
        let name = ws.settings().platform.as_deref().unwrap_or("grimoire");
        let (dialect, criteria) =
            (ws.settings().templates().for_platform(name), ws.criteria_of(name)?);
        let skeleton = dialect.skeleton("TITLE", None, None, &[], None);
        let longest_title = Platform::named(name).and_then(|it| it.form().longest_title);
        let level = |it: &Level| json!({ "name": it.name, "definition": it.definition });
        let is_short = ctx.is_for_an_agent && !self.full;
        let rule = |it: &Invalidator| match is_short {
            true => json!(format!("{} ({})", it.name, it.id)),
            false => json!({ "id": it.id, "name": it.name, "rule": it.describe() }),
        };
        let impacts = criteria.impacts.iter().filter(|_| !is_short);
        if is_short && !(criteria.invalidators.is_empty() && criteria.impacts.is_empty()) {
            ctx.note("With `full` you get each rule's wording, and the listed impacts.");
        }
        let data = json!({
            "platform": name,
            "folder": ctx.display(&ws.findings_folder()),
            "skeleton": skeleton,
            "longest_title": longest_title,
            "sections": dialect.sections,
            "standard": criteria.standard,
            "severities": criteria.accepted().map(level).collect::<Value>(),
            "severity_notes": criteria.notes,
            "impacts": impacts.map(|it| json!({ "name": it.name, "severity": it.severity, "category": it.category })).collect::<Value>(),
            "poc": criteria.poc.rule,
            "invalidators": criteria.invalidators.iter().map(rule).collect::<Value>(),
            "source": criteria.source.to_string(),
        });
        Ok(Outcome::of_data(&data).page(page(&dialect, &skeleton, &criteria)))
    }
}

fn page(dialect: &Dialect, skeleton: &str, criteria: &Criteria) -> Page {
    let mut page = Page::new("Template");
    page.heading(2, format!("{}'s template", dialect.label));
    page.facts(dialect.sections.iter().map(|it| {
        (&it.heading, format!("{}{}", it.purpose, if it.required { "" } else { " (optional)" }))
    }));
    page.code_block("markdown", skeleton);
    page.heading(2, format!("{} criteria", criteria.label));
    page.facts(criteria.accepted().map(|it| (&it.name, &it.definition)));
    let rules = [&criteria.notes, &criteria.standard, &criteria.poc.rule];
    rules.into_iter().filter(|it| !it.is_empty()).for_each(|it| page.paragraph(it));
    let impacts = criteria.impacts.iter();
    page.titled_list(
        "Impacts",
        impacts.map(|it| format!("{}: {} ({})", it.severity, it.name, it.category)),
    );
    let rejections = criteria.invalidators.iter();
    page.titled_list(
        "What is rejected or lowered",
        rejections.map(|it| format!("{} ({}): {}", it.name, it.id, it.describe())),
    );
    page.paragraph(format!("Source: {}.", criteria.source));
    page
}
