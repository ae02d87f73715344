//! `findings check`

mod output;

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use findings_evidence::Totals;
use findings_lint::{Level, MOST_READ_FOR_ADVICE, Rule, Safety, rules};
use findings_report::sarif::{self, Checked};
use findings_text::{Edit, paths, plural};
use findings_workspace::Change;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::arguments::one_or_many;
use crate::audit::{Audit, Opening, Reach};
use crate::command::Command;
use crate::{Context, Format, NoteLevel, Outcome, Printed, loading};

/// Report what is wrong in findings, and fix what can be fixed
#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Check {
    /// Findings, reports or folders [default: the whole root]
    #[serde(deserialize_with = "one_or_many")]
    paths: Vec<PathBuf>,
    /// Make the fixes that preserve what a finding claims
    #[arg(long)]
    fix: bool,
    /// With --fix, also make those that change a severity, a path, cited lines or quoted code
    #[arg(long)]
    unsafe_fixes: bool,
    /// Exit with 1 on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// Judge the findings for this platform
    #[arg(long)]
    platform: Option<String>,
}

impl Command for Check {
    const NAME: &str = "check";
    const FORMATS: &[Format] =
        &[Format::Text, Format::Short, Format::Json, Format::Sarif, Format::Github];

    fn run(self, ctx: &Context) -> Result<Outcome> {
        let opening =
            Opening { platform: self.platform.as_deref(), ..Opening::reaching(Reach::WholeRoot) };
        let mut audits = Audit::open_all(ctx, &self.paths, opening)?;
        let mut unwritten = 0;
        if self.fix {
            let safety = if self.unsafe_fixes { Safety::AllowUnsafe } else { Safety::SafeOnly };
            unwritten = audits.iter_mut().map(|audit| fix(ctx, audit, safety)).sum();
        }
        let mut files: Vec<Checked> = audits.iter().flat_map(|audit| check(ctx, audit)).collect();
        files.sort_by(|a, b| a.path.cmp(&b.path));

        let format = ctx.format.unwrap_or(Format::Text);
        // An agent must not take an empty list for a clean audit when nothing was checked.
        if matches!(format, Format::Text | Format::Short) || ctx.is_for_an_agent {
            let findings = audits.iter().map(|it| it.findings().len()).sum();
            ctx.note(output::summary(ctx, &files, findings, audits.iter().map(totals).sum()));
        }
        if matches!(format, Format::Sarif | Format::Github) {
            files.iter_mut().for_each(|file| file.path = from_top_of_repository(ctx, &file.path));
        }
        let mut outcome = match format {
            Format::Json => Outcome::of_data(&output::json(&files)),
            Format::Short => Outcome::of_text(output::short(&files)),
            Format::Sarif => Outcome::of_text(format!("{:#}", sarif::of_diagnostics(&files))),
            Format::Github => Outcome::of_text(output::github(&files)),
            _ => {
                let drawn = |it: &Audit| it.workspace().par_map(&files, |_, it| output::text(it));
                let text = audits.first().map(drawn).unwrap_or_default().concat();
                Outcome { text: Some(Printed::Coloured(text)), ..Outcome::default() }
            }
        };
        if self.fix && !ctx.has_changed_anything() {
            outcome = outcome.message("There is nothing here that a safe fix mends.");
        }
        if unwritten > 0 {
            return Ok(outcome.failed(anyhow!(
                "the fixes to {} could not be written",
                plural(unwritten, "file")
            )));
        }
        let failing = if self.deny_warnings { Level::Warning } else { Level::Error };
        let mut diagnostics = files.iter().flat_map(|file| &file.diagnostics);
        Ok(outcome.with_errors_if(diagnostics.any(|diagnostic| diagnostic.level >= failing)))
    }
}

/// GitHub places an annotation or a SARIF result by its path in the repository, wherever the workflow ran.
fn from_top_of_repository(ctx: &Context, shown: &str) -> String {
    let top = loading::repository_of(ctx.machine, &ctx.cwd);
    top.and_then(|top| paths::name_under(top, &ctx.cwd.join(shown)))
        .unwrap_or_else(|| shown.to_owned())
}

fn check(ctx: &Context, audit: &Audit) -> Vec<Checked> {
    let files = audit.files();
    let unread = audit.workspace().unread();
    let is_too_slow = |rule: &Rule| {
        unread > MOST_READ_FOR_ADVICE.max(files.len())
            && matches!(rule.check, findings_lint::Check::AcrossAll(_))
            && rule.level_in(audit.snapshot.settings()).is_some_and(|it| it < Level::Warning)
    };
    if rules::all().any(is_too_slow) {
        ctx.note(format!("Duplicates were not looked for among the other {unread} files; `findings dupes` does that."));
    }
    let progress = ctx.frontend.progress("Checking", Some(files.len()));
    let mut checked = audit.workspace().par_map(&files, |ws, file| {
        progress.advance();
        Checked {
            path: ctx.display(&file.path),
            text: file.text().clone(),
            diagnostics: findings_lint::check_some(ws, file, &|rule| !is_too_slow(rule)),
        }
    });
    let settings = &audit.settings_file;
    checked.push(Checked {
        path: ctx.display(&settings.path),
        text: settings.text.clone(),
        diagnostics: settings.diagnostics(&audit.workspace()),
    });
    checked
}

fn totals(audit: &Audit) -> Totals {
    audit.workspace().par_map(&audit.files(), |ws, file| Totals::of(ws, file)).into_iter().sum()
}

/// Returns the number of files that could not be written. Each of those is left as it was.
fn fix(ctx: &Context, audit: &mut Audit, safety: Safety) -> usize {
    let changes = audit.workspace().par_map(&audit.files(), |ws, file| {
        let fixed = findings_lint::fix_all(ws, file, safety)?;
        Some((fixed.count, Change::editing(file, vec![Edit::between(file.text(), &fixed.text)])))
    });
    let (mut fixes, mut written, mut unwritten) = (0, 0, 0);
    for (count, change) in changes.into_iter().flatten() {
        match ctx.apply(audit.root(), &change) {
            Ok(()) => {
                audit.snapshot.simulate(&change);
                fixes += count;
                written += 1;
            }
            Err(error) => {
                ctx.tell(NoteLevel::Error, format!("{error:#}"));
                unwritten += 1;
            }
        }
    }
    if written > 0 {
        ctx.note(format!("Made {} in {}.", plural(fixes, "fix"), plural(written, "file")));
    }
    unwritten
}
