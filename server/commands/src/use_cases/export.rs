//! `findings export`

use std::path::PathBuf;

use anyhow::{Context as _, Result, bail, ensure};
use findings_report::Caveat;
use findings_report::export::{BODY, Input, export, is_below_medium, targets};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::arguments::{Filter, one_or_many};
use crate::audit::{Audit, Opening, Reach};
use crate::command::Command;
use crate::{Context, Format, Outcome, Question};
use findings_evidence::receipt;
use findings_lint::Level;
use findings_text::page::{Button, Destination};
use findings_text::{CommandId, Page, listed, plural};
use findings_workspace::{Filed, Workspace};

/// Print findings for a platform's form, or for another tool
#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Export {
    /// Findings, reports or folders [default: the whole root]
    #[serde(deserialize_with = "one_or_many")]
    paths: Vec<PathBuf>,
    /// A platform such as sherlock, a template of your own, github, grimoire, json, sarif, csv or weaudit
    #[arg(long, required = true, value_name = "TARGET")]
    to: Option<String>,
    /// For weaudit, the name that the file will be saved under, without .weaudit [default: the first auditor's]
    #[arg(long, value_name = "NAME")]
    author: Option<String>,
    /// Print only what goes into one input of the platform's form: title, severity, links, body, poc, or a section such as root-cause
    #[arg(long, value_name = "NAME")]
    field: Option<String>,
    /// Take the findings below Medium, as one numbered QA report
    #[arg(long)]
    qa: bool,
    #[command(flatten)]
    #[serde(flatten)]
    filter: Filter,
}

impl Command for Export {
    const NAME: &str = "export";
    const FORMATS: &[Format] = &[Format::Text];

    fn run(self, ctx: &Context) -> Result<Outcome> {
        let mut audit = Audit::open(ctx, &self.paths, Opening::reaching(Reach::WholeRoot))?;
        audit.add_dismissed(self.filter.asks_for_dismissed());
        audit.name_withheld(ctx, &self.filter);
        let (ws, mut findings) = (audit.workspace(), audit.findings_to_hand_on(&self.filter));
        ensure!(
            !findings.is_empty(),
            "there is no finding to export; name a finding, a report or a folder of them"
        );
        findings.retain(|finding| {
            self.filter.admits(finding) && (!self.qa || is_below_medium(finding))
        });
        let (_, first) = findings
            .first()
            .context("no finding passes the filters; `findings list` shows what there is")?;

        let (own, mut targets) = (ws.platform(first), targets(&ws));
        // The audit's own platform is the likely answer, unless the finding only lives in Grimoire.
        targets.sort_by_key(|(name, _)| (name == "grimoire", name != own));
        let target = ctx.ask(
            "to",
            self.to,
            Question::pick("Copy the finding for", targets.clone()).or(own),
        )?;
        let exported = export(&ws, &findings, &target, self.author.as_deref(), self.qa)?;
        warn_of(ctx, &exported.notes);
        warn_of(
            ctx,
            &findings.iter().filter_map(|&filed| first_error(&ws, filed)).collect::<Vec<_>>(),
        );

        let label =
            targets.iter().find(|(name, _)| *name == target).map_or(&target, |(_, label)| label);
        let wrong = findings.iter().map(|(file, it)| receipt(&ws, file, it).totals().wrong).sum();
        let input =
            self.field.as_ref().map(|name| only_input(&exported.forms, name)).transpose()?;
        let what = input.map(|it| format!("\"{}\" ", it.label)).unwrap_or_default();
        let message = match wrong {
            0 => format!("Copied {what}for {label}."),
            _ => format!("Copied {what}for {label}, with {}.", plural(wrong, "wrong reference")),
        };
        let mut page = Page::new(format!("{label}'s form"));
        let mut offer = None;
        if let ([inputs], [(file, finding)]) = (&exported.forms[..], &findings[..]) {
            let button = |label, command| {
                let place = file.destination(finding).to_string();
                Button::new(label, command).with("paths", place).with("to", target.as_str())
            };
            offer = input.is_none().then(|| button("Copy box by box", CommandId::Form));
            for Input { name, label, text, is_in_body } in inputs {
                page.heading(if *is_in_body { 3 } else { 2 }, label);
                page.buttons([button("Copy", CommandId::Export).with("field", name.as_str())]);
                if name != BODY || !inputs.iter().any(|it| it.is_in_body) {
                    page.code_block("markdown", text);
                }
            }
        } else {
            page.code_block("markdown", &exported.text);
        }
        let text = input.map_or(exported.text.clone(), |it| it.text.clone());
        Ok(Outcome { offer, ..Outcome::of_text(text).page(page).message(message) })
    }
}

fn only_input<'a>(forms: &'a [Vec<Input>], name: &str) -> Result<&'a Input> {
    let [inputs] = forms else {
        bail!(
            "--field takes one submission to a platform, and this is {}; name one finding and a platform",
            forms.len()
        );
    };
    let names = listed(inputs.iter().map(|it| &it.name));
    inputs
        .iter()
        .find(|it| it.name == name)
        .with_context(|| format!("nothing goes into `{name}`; choose from {names}"))
}

/// The export's own notes cover the references to the code.
fn first_error(ws: &Workspace, (file, finding): Filed) -> Option<Caveat> {
    let errors = |ws: &Workspace| {
        ws.document(&file.path)
            .map(|it| findings_lint::check_from(ws, it, Level::Error))
            .unwrap_or_default()
    };
    let (checked, faults) =
        (ws.memo(file.path.clone(), errors), receipt(ws, file, finding).refutations());
    let error = checked.iter().find(|it| {
        (!finding.in_report || finding.span.covers(it.span))
            && faults.iter().all(|fault| fault.span != it.span)
    })?;
    Some(Caveat {
        about: Some((file.path.to_path_buf(), file.text().line_of(error.span.start))),
        message: format!("has an error: {}", error.message),
    })
}

/// What holds for many findings is said once.
pub(super) fn warn_of(ctx: &Context, notes: &[Caveat]) {
    const MOST_REPEATS: usize = 3;
    let mut counts = rustc_hash::FxHashMap::<&str, usize>::default();
    notes.iter().for_each(|note| *counts.entry(&note.message).or_default() += 1);
    for Caveat { about, message } in notes {
        let Some((path, line)) = about else {
            ctx.warn(message);
            continue;
        };
        let (place, to) = (format!("{}:{line}", ctx.display(path)), Destination::new(path, *line));
        match counts.get(message.as_str()) {
            Some(..=MOST_REPEATS) => ctx.warn_at(to, format!("{place} {message}")),
            Some(count) => {
                ctx.warn_at(to, format!("{place}, like {} others, {message}", count - 1));
                counts.remove(message.as_str());
            }
            None => {}
        }
    }
}
