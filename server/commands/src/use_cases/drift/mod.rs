//! `findings drift`: the fix review. It shows what changed, and leaves it to the reader to say
//! whether that is a fix.

mod page;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context as _, Result, bail, ensure};
use findings_poc::{PocOutcome, Proved, Version};
use findings_text::plural;
use findings_workspace::{
    Anchoring, Change, Commit, DriftRow, Filed, FindingDrift, FixReview, Reanchored, Unexplained,
    Workspace, history, short_commit,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::poc::proving::{Control, run_against};
use super::poc::running::{Subject, Trial, ensure_trust};
use crate::arguments::one_or_many;
use crate::audit::{Audit, Opening, Reach};
use crate::command::Command;
use crate::{Context, Outcome, Question};

const UNPINNED: &str =
    "no commit is pinned; pin the audited one, which sets `commit` in findings.toml";

/// The fix review: what the client changed in each finding's code, and beside it
#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Drift {
    /// Findings, reports or folders [default: the whole root]
    #[serde(deserialize_with = "one_or_many")]
    paths: Vec<PathBuf>,
    /// The commit to compare from [default: the pin]
    #[arg(long, value_name = "REV")]
    from: Option<String>,
    /// The commit to compare with [default: `fix-commit` in findings.toml, else the working copy]
    #[arg(long, value_name = "REV")]
    to: Option<String>,
    /// Run each finding's PoC on both commits. This runs the audited code
    #[arg(long)]
    run_pocs: bool,
    /// Give only the changes that touch no finding's code, each with its diff
    #[arg(long, conflicts_with_all = ["run_pocs", "apply"])]
    unexplained: bool,
    /// Rewrite the cited lines, and pin each finding to --to or HEAD
    #[arg(long)]
    apply: bool,
    /// With --apply, also move the findings whose cited code changed
    #[arg(long, requires = "apply")]
    accept_changed: bool,
    /// `from` or `to`, for an editor to ask for that commit
    #[arg(skip)]
    choose: Option<String>,
    /// Compare with the working copy, whatever the settings say
    #[arg(skip)]
    working_copy: bool,
}

#[derive(Serialize)]
struct Row<'a> {
    path: String,
    line: usize,
    text: &'a str,
    status: &'static str,
    file: Option<&'a str>,
    start_line: Option<usize>,
    end_line: Option<usize>,
    /// The commit that was compared from.
    commit: Option<&'a str>,
    /// False if at most comments and layout differ.
    code_changed: bool,
    changed_function: Option<String>,
    diff: Option<String>,
    /// Those that changed the cited lines or their function.
    commits: &'a [Commit],
    #[serde(skip_serializing_if = "Option::is_none")]
    poc: Option<Proved>,
}

/// One finding, with what became of its code.
struct Reviewed<'a> {
    filed: Filed<'a>,
    drift: FindingDrift<'a>,
    review: FixReview,
    /// `None` if it has no PoC.
    poc: Option<Proved>,
}

struct Comparison<'a>(Vec<Reviewed<'a>>);

impl Command for Drift {
    const NAME: &str = "drift";

    fn run(mut self, ctx: &Context) -> Result<Outcome> {
        if self.run_pocs {
            ensure_trust(ctx)?;
        }
        let audit = Audit::open(ctx, &self.paths, Opening::reaching(Reach::WholeRoot))?;
        let ws = audit.workspace();
        self.settle_commits(ctx, &ws)?;
        let mut comparison = self.compare(&audit)?;
        if comparison.rows().next().is_none() && comparison.has_unpinned() && ctx.frontend.can_ask()
        {
            self.from = Some(ctx.ask(
                "from",
                self.from,
                Question::text("No commit is pinned. Which commit was audited?"),
            )?);
            comparison = self.compare(&audit)?;
        }
        let gaps = comparison.gaps();
        if let (None, Some(cause)) = (comparison.rows().next(), gaps.first()) {
            bail!("{cause}");
        }
        gaps.iter().for_each(|cause| ctx.warn(format!("some citations are left out: {cause}")));

        if self.unexplained {
            let changes = self.unexplained(&ws).context(UNPINNED)?;
            return Ok(Outcome::of_data(&changes).page(page::of_unexplained(&ws, &self, &changes)));
        }
        if self.run_pocs {
            self.run_pocs(ctx, &ws, &mut comparison)?;
        }
        let outcome = if ctx.wants_json() {
            let rows = comparison.0.iter().flat_map(|entry| {
                (0..entry.drift.rows.len()).map(|at| row(ctx, &ws, entry, at, self.run_pocs))
            });
            Outcome::of_data(&rows.collect::<Vec<_>>())
        } else {
            // A review of some findings is no review of the whole change.
            let changes = self.paths.is_empty().then(|| self.unexplained(&ws)).flatten();
            Outcome::of_page(page::of(ctx, &ws, &self, &comparison, &changes.unwrap_or_default()))
        };
        Ok(match self.apply.then(|| self.reanchor(ctx, &ws, &audit.passages())) {
            Some(Err(error)) => outcome.failed(error),
            _ => outcome,
        })
    }
}

impl Drift {
    fn settle_commits(&mut self, ctx: &Context, ws: &Workspace) -> Result<()> {
        if self.choose.as_deref() == Some("from") {
            self.from = Some(ctx.ask(
                "from",
                self.from.take(),
                Question::text("Which commit was audited?"),
            )?);
        }
        let question = Question::text(
            "Which commit, branch or tag has the fixes? Leave it empty for the working copy",
        );
        let to = match self.choose.as_deref() {
            Some("to") => Some(ctx.ask("to", self.to.take(), question.or(""))?),
            _ if self.working_copy => None,
            _ => self.to.take().or(ws.settings().fix_commit.clone()),
        };
        self.to = to.filter(|revision| !revision.is_empty());
        Ok(())
    }

    fn compare<'a>(&self, audit: &'a Audit) -> Result<Comparison<'a>> {
        let (ws, from, to) = (audit.workspace(), self.from.as_deref(), self.to.as_deref());
        for revision in from.into_iter().chain(to) {
            history::find_commit(&ws, revision)?;
        }
        let entry = |ws: &Workspace, &filed: &Filed<'a>| {
            let mut drift = history::drift(ws, filed.1, from, to);
            let review = history::fix_review(ws, &drift.rows, to).unwrap_or_else(|why| {
                drift.unreadable.push(why);
                FixReview::default()
            });
            let audited = self.audited(ws, filed).and_then(|it| Version::at(ws, Some(&it)));
            let poc = Proved::of(ws, filed, audited.as_ref(), Version::at(ws, to).as_ref());
            Reviewed { filed, drift, review, poc }
        };
        Ok(Comparison(ws.par_map(&audit.passages(), entry)))
    }

    fn audited(&self, ws: &Workspace, (_, finding): Filed) -> Option<String> {
        self.from.clone().or_else(|| history::audited_commit_of(ws, finding))
    }

    /// `None` if no commit is that of the whole audit.
    fn unexplained(&self, ws: &Workspace) -> Option<Vec<Unexplained>> {
        let from =
            history::find_commit(ws, self.from.as_ref().or(ws.settings().commit.as_ref())?).ok()?;
        let drifts = Vec::from_iter(
            ws.findings().map(|(_, it)| history::drift(ws, it, Some(&from), self.to.as_deref())),
        );
        let cited = Vec::from_iter(drifts.iter().flat_map(|it| &it.rows).map(|row| &row.before));
        Some(history::unexplained(ws, &from, self.to.as_deref(), &cited))
    }

    fn run_pocs(&self, ctx: &Context, ws: &Workspace, comparison: &mut Comparison) -> Result<()> {
        let limit = Duration::from_secs(ws.settings().poc.timeout.get().into());
        let fixed = self.to.as_ref().map(|it| history::find_commit(ws, it)).transpose()?;
        let (mut commits, mut count) = (Vec::from_iter(fixed.clone()), 0);
        for entry in comparison.0.iter_mut().filter(|it| it.poc.is_some()) {
            let Some(audited) = self.audited(ws, entry.filed) else { continue };
            let (audited, subjects) = (
                history::find_commit(ws, &audited)?,
                Subject::of_finding(ws, entry.filed).unwrap_or_default(),
            );
            let [trial, changed] = [Some(&*audited), fixed.as_deref()].map(|commit| Trial {
                commit,
                fix: None,
                limit,
            });
            let mut each = Vec::new();
            for subject in &subjects {
                let before = subject.run(ctx, ws, trial)?.run;
                let after =
                    run_against(ctx, ws, subject, Control { trial, run: &before }, changed)?.run;
                subject.keep(ctx, ws, &after, false);
                for run in [&before, &after]
                    .into_iter()
                    .filter(|it| it.verdict.outcome == PocOutcome::NotRunnable)
                {
                    let at = run.commit.as_deref().map_or("the working copy", short_commit);
                    let (place, why) = (
                        ctx.place_of(entry.filed),
                        run.verdict.reason.as_deref().unwrap_or_default(),
                    );
                    ctx.warn(format!("{place}: the PoC could not be run on {at}: {why}"));
                }
                each.push(Proved::of_runs(&subject.poc, &before.verdict, &after.verdict));
            }
            entry.poc = Proved::worst(each.into_iter());
            commits.push(audited);
            count += 1;
        }
        super::poc::warn_of_dependencies(ctx, ws, commits.iter().map(String::as_str));
        ctx.note(format!("Ran the PoCs of {} on both versions.", plural(count, "finding")));
        Ok(())
    }

    fn reanchor(&self, ctx: &Context, ws: &Workspace, findings: &[Filed]) -> Result<()> {
        let anchoring = Anchoring {
            from: self.from.as_deref(),
            to: self.to.as_deref(),
            accept_changed: self.accept_changed,
        };
        let (mut targets, mut is_any_held, mut unwritten) = (Vec::new(), false, 0);
        for of_one_file in findings.chunk_by(|a, b| a.0.path == b.0.path) {
            let (mut all_edits, mut moved_to) = (Vec::new(), Vec::new());
            for &filed in of_one_file {
                match history::reanchor(ws, filed.1, anchoring) {
                    Reanchored::Moved { edits, .. } if edits.is_empty() => {}
                    Reanchored::Moved { edits, commit } => {
                        all_edits.extend(edits);
                        moved_to.push(
                            commit.as_deref().map_or("the working copy", short_commit).to_owned(),
                        );
                    }
                    Reanchored::Held(why) => {
                        is_any_held = true;
                        ctx.note(format!("{} is left as it is: {why}", ctx.place_of(filed)));
                    }
                }
            }
            match ctx.apply(ws.root(), &Change::editing(of_one_file[0].0, all_edits)) {
                Ok(()) => targets.extend(moved_to),
                Err(error) => {
                    unwritten += 1;
                    ctx.warn(format!("{error:#}"));
                }
            }
        }
        let count = plural(targets.len(), "finding");
        ctx.note(match Vec::from_iter(BTreeSet::from_iter(targets)).join(" and ") {
            targets if targets.is_empty() => {
                "No finding was re-anchored. Pinned lines follow commits, not uncommitted edits."
                    .to_owned()
            }
            targets => format!("Re-anchored {count} to {targets}."),
        });
        if is_any_held && !self.accept_changed && ctx.frontend.takes_flags() {
            ctx.note(
                "Once you have reviewed the changed code, --accept-changed moves its findings too.",
            );
        }
        ensure!(unwritten == 0, "{} could not be written", plural(unwritten, "file"));
        Ok(())
    }
}

impl<'a> Comparison<'a> {
    fn rows(&self) -> impl Iterator<Item = &DriftRow<'a>> {
        self.0.iter().flat_map(|it| &it.drift.rows)
    }

    fn has_unpinned(&self) -> bool {
        self.0.iter().any(|it| it.drift.unpinned > 0)
    }

    /// Why citations are left out, each cause once.
    fn gaps(&self) -> Vec<String> {
        let unreadable = self.0.iter().flat_map(|it| &it.drift.unreadable);
        let causes: BTreeSet<String> = unreadable.map(ToString::to_string).collect();
        causes.into_iter().chain(self.has_unpinned().then(|| UNPINNED.to_owned())).collect()
    }
}

fn row<'a>(
    ctx: &Context,
    ws: &Workspace,
    entry: &'a Reviewed,
    at: usize,
    with_poc: bool,
) -> Row<'a> {
    let ((file, finding), found) = (entry.filed, &entry.drift.rows[at]);
    let lines = found.place().and_then(|place| place.lines);
    Row {
        path: ctx.display(&file.path),
        line: finding.line(),
        text: finding.slice(found.citation.span),
        status: found.after.drift.status(),
        file: found.place().map(|place| place.file.name.as_str()),
        start_line: lines.map(|lines| lines.first),
        end_line: lines.map(|lines| lines.last),
        commit: found.before.pin.commit(),
        code_changed: !found.after.drift.is_same_code(),
        changed_function: found.changed_function(),
        diff: (found.after.drift > findings_workspace::Drift::Moved).then(|| found.diff(ws)),
        commits: entry.review.commits.get(at).map_or(&[], Vec::as_slice),
        poc: with_poc.then(|| entry.poc.clone().unwrap_or(Proved::UNKNOWN)),
    }
}
