//! Runs a PoC with its project's framework, always in a copy, and keeps the result. This is the one
//! place where the audited repository's code runs, and only the user's own request may lead here.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result, bail, ensure};
use findings_poc::fix::Fixed;
use findings_poc::{
    Assembled, Inputs, LastRun, Layout, NEW_FILE, Needs, Plan, Poc, Project, Run, Shell, Unplaced,
    Verdict,
};
use findings_review::{DocumentKind, Review};
use findings_text::{Text, listed};
use findings_workspace::{Change, Filed, SourceFile, Workspace, history};

use crate::Context;
use crate::machine::{End, Job, MAX_OUTPUT, spellings};

/// A PoC, with the code that it is about.
pub(crate) struct Subject<'a> {
    pub poc: Poc,
    /// A review's PoC has none.
    pub filed: Option<Filed<'a>>,
    cited: Vec<String>,
}

/// What to run it on.
#[derive(Clone, Copy)]
pub(crate) struct Trial<'a> {
    /// A full id; with none, the working copy.
    pub commit: Option<&'a str>,
    pub fix: Option<&'a Fixed>,
    pub limit: Duration,
}

/// Which tests to run.
#[derive(Clone, Copy)]
pub(crate) enum Tests<'a> {
    OfThePoc,
    /// All those of its project, but for the files `without`.
    OfTheProject {
        without: &'a [String],
    },
}

pub(crate) struct Attempt {
    pub run: Run,
    /// The test file, from the root, if the PoC has one.
    pub file: Option<String>,
    /// What to type to run it by hand.
    pub command: Option<String>,
    /// All that the framework printed.
    pub output: String,
}

pub(crate) fn ensure_trust(ctx: &Context) -> Result<()> {
    ensure!(
        ctx.frontend.is_trusted(),
        "a PoC runs the audited repository's code; trust this workspace first"
    );
    Ok(())
}

impl<'a> Subject<'a> {
    /// The PoCs of a finding; else why it has none, and the remedy.
    pub fn of_finding(
        ws: &Workspace,
        filed @ (file, finding): Filed<'a>,
    ) -> Result<Vec<Self>, String> {
        let cited = findings_poc::cited_files(ws, finding);
        let pocs = findings_poc::runnable(ws, file, finding).into_iter();
        let all: Vec<_> =
            pocs.map(|poc| Self { poc, filed: Some(filed), cited: cited.clone() }).collect();
        match finding.poc_paths.first() {
            _ if !all.is_empty() => Ok(all),
            Some(path) => Err(format!("{} is not a file under the root; correct the path, or create the PoC", path.value)),
            None => Err("the finding names no PoC file, and has no test in its text; under Proof of Concept, write a file's `@path`, or a block with a `function test…` or an `it(…)`".to_owned()),
        }
    }

    /// The PoC that lies beside a review's document.
    pub fn of_review(ws: &Workspace, document: &Path) -> Result<Vec<Self>, String> {
        let review = DocumentKind::of(document).and_then(|_| Review::around(ws, document));
        let item = review.as_ref().and_then(|review| review.item_of(document));
        let item = item.ok_or("it is no finding of a review; name an ISSUE.md or a DISPUTE.md whose finding is in STATE.md")?;
        let poc =
            item.runnable().ok_or("no POC.sol, POC.ts or POC.py lies beside it; write one")?;
        Ok(vec![Self { poc, filed: None, cited: item.listed.cited() }])
    }

    pub fn last_run(&self, ws: &Workspace) -> LastRun {
        findings_poc::last_run_of(ws, &self.poc, || self.cited.clone())
    }

    /// Runs it, and keeps the result.
    pub fn run(&self, ctx: &Context, ws: &Workspace, trial: Trial) -> Result<Attempt> {
        let attempt = self.attempt(ctx, ws, trial, Tests::OfThePoc)?;
        self.keep(ctx, ws, &attempt.run, trial.fix.is_some());
        Ok(attempt)
    }

    /// Runs those `tests`. It fails only if the user cancels, or if no copy can be made or no process started.
    pub fn attempt(
        &self,
        ctx: &Context,
        ws: &Workspace,
        trial: Trial,
        tests: Tests,
    ) -> Result<Attempt> {
        let assembled = self.assemble(ctx, ws, trial.commit);
        let pasted = assembled.as_ref().ok().and_then(Option::as_ref);
        let name = pasted.map_or(&self.poc.name, |it| &it.name);
        // The framework reads the disk, so text that is not saved must not count as tested.
        let saved = ws.as_saved();
        let ws = &saved.workspace();
        let project = assembled
            .as_ref()
            .map_err(String::clone)
            .and_then(|_| Project::of(ws, &self.poc, name, &self.cited));
        let text = pasted
            .map(|it| Text::new(&*it.text))
            .or_else(|| Some(ws.file(name).ok()?.text.clone()));
        let test =
            Arc::new(SourceFile::new(ws.path_of(name), name.clone(), text.unwrap_or_default()));
        let needs = Needs::of(ws, project.as_ref().ok(), &test);

        let inputs = Inputs::take(ws, name, &needs, &self.cited);
        let run = Run {
            commit: trial.commit.map(str::to_owned),
            diff: trial.fix.map(Fixed::diff),
            inputs: match trial.commit {
                Some(commit) => inputs.on_commit(ws, &self.poc.name, commit),
                None => inputs.with(ws, trial.fix.into_iter().flat_map(|fix| fix.files.keys())),
            },
            ..Run::new(ws, &self.poc, Verdict::not_runnable(""))
        };
        let file = (pasted.is_some() || self.poc.pasted.is_none()).then(|| name.clone());
        let mut attempt = Attempt { run, file, command: None, output: String::new() };
        let plan_in = |project: &Project, base: &Path| match tests {
            Tests::OfThePoc => Plan::new(ws, project, &self.poc, pasted, base),
            Tests::OfTheProject { .. } => Ok(Plan::of_project(project, base)),
        };
        let (project, in_place) =
            match project.and_then(|it| plan_in(&it, ws.root()).map(|plan| (it, plan))) {
                Ok(both) => both,
                Err(why) => {
                    attempt.run.verdict = Verdict::not_runnable(why);
                    return Ok(attempt);
                }
            };

        let mut layout = Layout::new(ws, &project, &needs, &self.poc.name, trial.commit)?;
        let fixed = trial.fix.into_iter().flat_map(|fix| &fix.files);
        fixed.for_each(|(name, (_, new))| layout.put(name, new.text.clone()));
        match tests {
            Tests::OfThePoc => pasted.into_iter().for_each(|_| layout.put(name, test.text.clone())),
            Tests::OfTheProject { without } => {
                layout.entries.retain(|name, _| !without.contains(name))
            }
        }
        ctx.state_folder(ws.root())?;
        let scratch =
            ctx.machine.scratch(ws.root(), &scratch_name(ws, trial, tests), &needs.above)?;
        let mut plan = plan_in(&project, scratch.root()).map_err(anyhow::Error::msg)?;
        let is_as_saved = pasted.is_none() && trial.commit.is_none() && trial.fix.is_none();
        attempt.command = Some(if is_as_saved { &in_place } else { &plan }.by_hand(Shell::USUAL));
        plan.settle_in(ws, &project, &needs, scratch.root(), &mut layout);
        // forge runs git, which must not find the user's repository around the copy.
        plan.environment.push(("GIT_CEILING_DIRECTORIES", scratch.folder().display().to_string()));
        scratch.fill(&layout)?;

        let label =
            if let Tests::OfThePoc = tests { self.poc.label() } else { "the project's tests" };
        (attempt.run.verdict, attempt.output) = execute(ctx, &plan, label, trial.limit)?;
        pasted
            .filter(|_| matches!(tests, Tests::OfThePoc))
            .inspect(|it| self.point_at_finding(ctx, &plan, it, &mut attempt));
        attempt.run.verdict.reword(&scratch.root().display().to_string(), ".");
        Ok(attempt)
    }

    /// The file that a pasted PoC runs in; else why there is none, and the remedy.
    fn assemble(
        &self,
        ctx: &Context,
        ws: &Workspace,
        commit: Option<&str>,
    ) -> Result<Option<Assembled>, String> {
        const MOST_NAMED: usize = 3;
        let Some((pasted, (_, finding))) = self.poc.pasted.as_ref().zip(self.filed) else {
            return Ok(None);
        };
        pasted.assemble(ws, finding, commit).map(Some).map_err(|why| {
            let cause = match why {
                Unplaced::Unsaid => {
                    "the finding does not say which test its PoC goes into".to_owned()
                }
                Unplaced::Absent(name) => {
                    format!("`poc_into` names {name}, which is no such test file")
                }
            };
            let likeliest = findings_poc::candidates(ws, pasted).into_iter().take(MOST_NAMED);
            format!(
                "{cause}; {}, such as {}",
                ctx.by_flag_or("pass --into with one", "run it alone and pick one"),
                listed(likeliest.chain([NEW_FILE.to_owned()]))
            )
        })
    }

    /// Has what the framework said of the assembled file name the finding's lines instead.
    fn point_at_finding(
        &self,
        ctx: &Context,
        plan: &Plan,
        assembled: &Assembled,
        attempt: &mut Attempt,
    ) {
        let Some((file, _)) = self.filed else { return };
        let shown = ctx.display(&file.path);
        attempt.output = assembled.relocated(&attempt.output, &plan.file, &shown).0;
        if let Some(reason) = &mut attempt.run.verdict.reason {
            let (said, line) = assembled.relocated(reason, &plan.file, &shown);
            let start = file.text().line_of(self.poc.span.start);
            (*reason, attempt.run.error_line) =
                (said, line.map(|line| line.cast_signed() - start.cast_signed()));
        }
    }

    /// `is_fixed` says whether `run` stands for the one with the recommended fix.
    pub fn keep(&self, ctx: &Context, ws: &Workspace, run: &Run, is_fixed: bool) {
        let save = || {
            let (private_name, mut change) =
                (ctx.machine.private_name(ws.root())?, Change::default());
            let (saved, finding) = (ws.as_saved(), self.filed.map(|(_, finding)| finding));
            for (version, run) in
                findings_poc::results_of(&saved.workspace(), finding, &self.poc, run, is_fixed)
            {
                let path = ws.root().join(Run::file_name(&private_name, &self.poc, &version));
                // No other file can have that name, which only this user knows.
                change = change.write(path, serde_json::to_string_pretty(&run)?, true);
            }
            ctx.state_folder(ws.root())?;
            ctx.save(ws.root(), &change)
        };
        if let Err(error) = save() {
            ctx.warn(format!("the result is not kept: {error:#}"));
        }
    }
}

/// Each version has a folder of its own, so that going from one to the other compiles nothing again.
fn scratch_name(ws: &Workspace, trial: Trial, tests: Tests) -> String {
    let audited = ws.settings().commit.as_ref().and_then(|it| history::find_commit(ws, it).ok());
    let version = match trial.commit {
        _ if trial.fix.is_some() => "with-fix",
        Some(commit) if audited.as_deref() == Some(commit) => "audited",
        Some(_) => "at-commit",
        None => "working-copy",
    };
    format!("{version}{}", if let Tests::OfThePoc = tests { "" } else { "-tests" })
}

fn execute(ctx: &Context, plan: &Plan, name: &str, limit: Duration) -> Result<(Verdict, String)> {
    let program = match plan.program(
        |name| ctx.machine.find_program(name),
        |path| spellings(path).into_iter().find(|it| ctx.machine.is_file(it)),
    ) {
        Ok(program) => program,
        Err(why) => return Ok((Verdict::not_runnable(why), String::new())),
    };
    let arguments: Vec<OsString> =
        plan.arguments.iter().chain(&plan.own_arguments).map(OsString::from).collect();
    let environment: Vec<_> =
        plan.environment.iter().map(|(name, value)| (*name, value.into())).collect();
    let job = Job {
        program: &program,
        arguments: &arguments,
        folder: &plan.folder,
        environment: &environment,
        limit,
    };
    let (progress, mut seconds) = (ctx.frontend.progress(&format!("Running {name}"), None), 0);
    let mut keep_going = |elapsed: Duration| {
        if elapsed.as_secs() > seconds {
            seconds = elapsed.as_secs();
            progress.tick(seconds);
        }
        !ctx.frontend.is_cancelled()
    };
    let done = ctx
        .machine
        .run(&job, &mut keep_going)
        .with_context(|| format!("cannot run {}", program.display()))?;
    let verdict = match done.end {
        End::Exited(code) => Verdict::read(plan, code == Some(0), &done.stdout, &done.stderr),
        End::TimedOut => Verdict::not_runnable(format!(
            "it was stopped after {} s; raise `timeout` under `[poc]` in findings.toml",
            limit.as_secs()
        )),
        End::Flooded => Verdict::not_runnable(format!(
            "it printed more than {} MiB; make it log less",
            MAX_OUTPUT >> 20
        )),
        End::Cancelled => bail!("the run was cancelled, and the last result is left as it was"),
    };
    Ok((verdict, done.stdout + &done.stderr))
}
