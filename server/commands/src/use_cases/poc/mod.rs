//! `findings poc`: runs a finding's PoC, starts one, or says how it last went.

mod listing;
mod output;
pub(super) mod proving;
pub(super) mod running;

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};
use findings_poc::fix::{FixVerdict, Judgement};
use findings_poc::{LastRun, NEW_FILE, PocOutcome, Unplaced, Verdict, last_run, pocs, runnable};
use findings_syntax::{key, yaml};
use findings_text::Span;
use findings_workspace::{Change, FileKind, FindingFile, Workspace, history};
use schemars::JsonSchema;
use serde::Deserialize;

use self::output::{Proof, Row};
use self::proving::Control;
use self::running::{Subject, Tests, Trial, ensure_trust};
use super::review::project_root;
use crate::audit::{Audit, Opening, Reach};
use crate::command::Command;
use crate::position::Position;
use crate::{Context, Outcome, Question};

/// Run a finding's PoC, and prove its fix with it. This runs the audited code
#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
#[command(
    after_help = "Exit status: 0 it passed, and any fix stopped it; 1 it failed, or the fix did not stop it or broke other tests; 2 it could not be run."
)]
pub(crate) struct Poc {
    /// A finding, a report or a folder of findings, or a review's ISSUE.md or DISPUTE.md
    #[arg(required = true)]
    file: PathBuf,
    /// Seconds to allow each PoC [default: `timeout` under `[poc]`, else 600]
    #[arg(long, value_name = "SECONDS", group = "mode")]
    timeout: Option<NonZeroU32>,
    /// Run it again on a copy that has the recommendation's diff, where it should fail
    #[arg(long, conflicts_with_all = ["last", "create", "statically_verified", "show_fix"])]
    with_fix: bool,
    /// Also run the project's own tests before and after, and name those that the fix breaks
    #[arg(long, requires = "with_fix")]
    with_tests: bool,
    /// Run it on a copy of this commit [default: the working copy]
    #[arg(long, value_name = "REV", conflicts_with_all = ["last", "create", "statically_verified"])]
    at: Option<String>,
    /// The test file that a PoC in the text goes into, or `new`; it is recorded in the finding
    #[arg(long, value_name = "FILE")]
    into: Option<String>,
    /// Run nothing, and show how the recommendation's diff applies to the code
    #[arg(long, group = "mode")]
    show_fix: bool,
    /// Run nothing, and show the last result
    #[arg(long, group = "mode")]
    last: bool,
    /// Run nothing, and start a Foundry test that imports the cited contracts
    #[arg(long, group = "mode")]
    create: bool,
    /// Run nothing, and record in the finding that you verified its PoC by reading it
    #[arg(long, group = "mode")]
    statically_verified: bool,
}

impl Command for Poc {
    const NAME: &str = "poc";

    fn run(self, ctx: &Context) -> Result<Outcome> {
        let must_run = !(self.last || self.create || self.statically_verified || self.show_fix);
        if must_run {
            ensure_trust(ctx)?;
        }
        let position = Position::of_findings(ctx, &self.file)?;
        ensure!(self.with_fix || !self.with_tests, "`with_tests` tries a fix; give `with_fix` too");
        // The PoCs of the other findings are none of the project's tests.
        let usual =
            if self.with_tests { Opening::reaching(Reach::WholeRoot) } else { Opening::default() };
        let opening = Opening { root: Some(project_root(ctx, &position.path)), ..usual };
        let mut audit = Audit::open(ctx, std::slice::from_ref(&self.file), opening)?;
        let commit =
            self.at.as_ref().map(|it| history::find_commit(&audit.workspace(), it)).transpose()?;
        if self.show_fix {
            return proving::show_fixes(
                ctx,
                &audit.workspace(),
                &audit.findings(),
                commit.as_deref(),
            );
        }
        let change = match self.create || self.statically_verified {
            true => self.change(ctx, &audit)?,
            false => self.record_host(ctx, &audit, must_run)?,
        };
        audit.snapshot.simulate(&change);
        let rows = if must_run {
            self.run_all(ctx, &audit, &position, commit)?
        } else {
            last_runs(ctx, &audit)
        };
        ensure!(
            !rows.is_empty(),
            "no finding in {} has a PoC file or a test in its text; write its `@path` under Proof of Concept",
            ctx.display(&position.path)
        );
        let mut outcome = Outcome::of_data(&rows).page(output::page(&rows));
        outcome.message = output::message(&rows);
        Ok(if must_run {
            ending(outcome, &rows)
        } else {
            Outcome { places: Some(listing::of(&audit)), ..outcome }
        })
    }
}

/// A PoC or a fix that failed counts before one that could not be tried.
fn ending(outcome: Outcome, rows: &[Row]) -> Outcome {
    let is_bad = rows.iter().any(Row::is_bad_news);
    match rows.iter().find_map(Row::why_untried) {
        Some(why) if !is_bad => outcome.failed(anyhow!(why)),
        _ => outcome.with_errors_if(is_bad),
    }
}

impl Poc {
    fn change(&self, ctx: &Context, audit: &Audit) -> Result<Change> {
        let (ws, (file, finding)) = (audit.workspace(), audit.finding(ctx)?);
        let change = match pocs(&ws, file, finding).first() {
            _ if self.statically_verified => {
                Change::editing(file, vec![findings_poc::mark_verified(finding)])
            }
            Some(poc) => bail!("the finding has a PoC already, {}; edit that", poc.name),
            None if !findings_poc::can_scaffold(&ws, finding) => bail!(
                "only a Foundry test can be started, and the finding is about no Solidity; write the test yourself, and give its `@path` under Proof of Concept"
            ),
            None => findings_poc::create(&ws, file, finding),
        };
        ctx.apply_privately(&ws, &change)?;
        change.open.iter().for_each(|path| ctx.note(format!("Created {}", ctx.display(path))));
        Ok(change)
    }

    /// Writes `--into` into the finding. An editor asks for it, if the PoC needs it.
    fn record_host(&self, ctx: &Context, audit: &Audit, must_run: bool) -> Result<Change> {
        let (ws, findings) = (audit.workspace(), audit.findings());
        let unplaced = |&(file, finding): &findings_workspace::Filed| {
            let mut pasted = runnable(&ws, file, finding).into_iter().filter_map(|it| it.pasted);
            pasted.find(|it| {
                matches!(
                    it.assemble(&ws, finding, None),
                    Err(Unplaced::Unsaid | Unplaced::Absent(_))
                )
            })
        };
        let asked = match findings.as_slice() {
            [only] if must_run && self.into.is_none() && ctx.frontend.can_ask() => unplaced(only),
            _ => None,
        };
        if self.into.is_none() && asked.is_none() {
            return Ok(Change::default());
        }
        let files = asked
            .iter()
            .flat_map(|it| findings_poc::candidates(&ws, it))
            .map(|it| (it.clone(), it));
        let choices =
            files.chain([(NEW_FILE.to_owned(), "None: it needs a file of its own".to_owned())]);
        let given = ctx.ask(
            "into",
            self.into.clone(),
            Question::pick("Which test does the PoC go into?", choices),
        )?;
        let name = match ws.find_path(&given) {
            _ if given == NEW_FILE => given,
            findings_workspace::PathMatch::One(name) => name,
            _ => bail!(
                "{given} is no one file of the audit; give the test's path from the root, or `{NEW_FILE}`"
            ),
        };
        let (file, finding) = audit.finding(ctx)?;
        let change =
            Change::editing(file, vec![finding.set_field(key::POC_INTO, &yaml::quote(&name))]);
        ctx.apply_privately(&ws, &change)?;
        Ok(change)
    }

    fn run_all(
        &self,
        ctx: &Context,
        audit: &Audit,
        position: &Position,
        commit: Option<String>,
    ) -> Result<Vec<Row>> {
        let ws = audit.workspace();
        let limit =
            Duration::from_secs(self.timeout.unwrap_or(ws.settings().poc.timeout).get().into());
        let (findings, documents) = (audit.findings(), review_documents(audit));
        // Among many, one with no PoC, or with no diff to prove, is nothing to remark on.
        let is_alone = findings.len() + documents.len() == 1;
        let has_fix = |it: &findings_workspace::Filed| {
            is_alone || !self.with_fix || !findings_poc::fix::diffs(it.1).is_empty()
        };
        let of_findings = findings.into_iter().filter(has_fix).map(|it| {
            (it.0, it.1.line(), Subject::of_finding(&ws, it), !it.1.poc_paths.is_empty())
        });
        let of_reviews =
            documents.into_iter().map(|file| (file, 1, Subject::of_review(&ws, &file.path), false));

        let mut rows = Vec::new();
        for (file, line, subjects, names_a_file) in of_findings.chain(of_reviews) {
            let path = ctx.display(&file.path);
            match subjects {
                Err(why) if is_alone || names_a_file => {
                    rows.push(Row::new(path, line, Verdict::not_runnable(why)))
                }
                Err(_) => {}
                Ok(subjects) => {
                    for subject in pointed_at(subjects, position.span(file.text())) {
                        let of_fix = subject.filed.filter(|_| self.with_fix);
                        let commit =
                            commit.clone().or_else(|| findings_poc::base_of_fix(&ws, of_fix?.1));
                        let trial = Trial { commit: commit.as_deref(), fix: None, limit };
                        rows.push(self.run_one(ctx, &ws, &subject, trial, (path.clone(), line))?);
                    }
                }
            }
        }
        warn_of_dependencies(ctx, &ws, rows.iter().filter_map(|row| row.commit.as_deref()));
        Ok(rows)
    }

    /// The row for `subject`, whose finding has that path and line.
    fn run_one(
        &self,
        ctx: &Context,
        ws: &Workspace,
        subject: &Subject,
        trial: Trial,
        (path, line): (String, usize),
    ) -> Result<Row> {
        let finding = subject.filed.map(|it| it.1);
        let audited = finding.and_then(|it| history::audited_id_of(ws, it));
        let is_audited = trial.commit.is_some() && trial.commit == audited.as_deref();
        let attempt = subject.run(ctx, ws, trial)?;
        let mut proof = None;
        // A failure on another commit says something of that commit only if the audited one passes.
        let has_failed = attempt.run.verdict.outcome == PocOutcome::ExecutedFail;
        if has_failed
            && !self.with_fix
            && trial.commit.is_some()
            && audited.is_some()
            && !is_audited
        {
            let before =
                subject.run(ctx, ws, Trial { commit: audited.as_deref(), ..trial })?.run.verdict;
            let judged = Judgement::of(&before, &attempt.run.verdict, &subject.poc.controls);
            proof = Some(Proof::new(attempt.run.verdict.outcome, judged));
        }
        if self.with_fix {
            let of_each = ws
                .findings()
                .filter(|_| self.with_tests)
                .flat_map(|(file, finding)| pocs(ws, file, finding));
            let without = Vec::from_iter(of_each.filter(|it| it.test.is_none()).map(|it| it.name));
            let tests = self.with_tests.then_some(Tests::OfTheProject { without: &without });
            proof = Some(proving::prove(
                ctx,
                ws,
                subject,
                Control { trial, run: &attempt.run },
                tests,
            )?);
        }
        let is_stopped = finding.filter(|_| !self.with_fix && !is_audited).is_some_and(|it| {
            let is_proven = |proof: &Proof| proof.judged.verdict == FixVerdict::StopsTheExploit;
            LastRun::from(Arc::new(attempt.run.clone())).of(it, &subject.poc).is_stopped
                && proof.as_ref().is_none_or(is_proven)
        });
        let mut row = Row::attempted(path, line, subject.poc.label(), attempt);
        (row.proof, row.is_stopped, row.commit) =
            (proof, is_stopped, trial.commit.map(str::to_owned));
        Ok(row)
    }
}

/// A copy of a commit is given the working copy's dependencies.
pub(super) fn warn_of_dependencies<'c>(
    ctx: &Context,
    ws: &Workspace,
    commits: impl Iterator<Item = &'c str>,
) {
    for commit in std::collections::BTreeSet::from_iter(commits) {
        for folder in findings_poc::outdated_dependencies(ws, commit) {
            let commit = findings_workspace::short_commit(commit);
            ctx.warn(format!("{commit} has another version of {folder}, but the PoC ran with the one that is installed"));
        }
    }
}

/// The PoCs whose `@path` or block is at `place`; if none is, all of them.
fn pointed_at(mut subjects: Vec<Subject>, place: Option<Span>) -> Vec<Subject> {
    let is_there = |subject: &Subject| place.is_some_and(|place| subject.poc.span.meets(place));
    if subjects.iter().any(is_there) {
        subjects.retain(is_there);
    }
    subjects
}

fn review_documents(audit: &Audit) -> Vec<&FindingFile> {
    audit.files().into_iter().filter(|file| file.kind == FileKind::Review).collect()
}

fn last_runs(ctx: &Context, audit: &Audit) -> Vec<Row> {
    let ws = audit.workspace();
    let of_findings = audit.findings().into_iter().map(|(file, finding)| {
        let first = runnable(&ws, file, finding).into_iter().next();
        Row::last(
            ctx.display(&file.path),
            finding.line(),
            first.as_ref(),
            last_run(&ws, file, finding),
        )
    });
    let of_reviews = review_documents(audit).into_iter().filter_map(|file| {
        let subject = Subject::of_review(&ws, &file.path).ok()?.pop()?;
        Some(Row::last(ctx.display(&file.path), 1, Some(&subject.poc), subject.last_run(&ws)))
    });
    of_findings.chain(of_reviews).collect()
}
