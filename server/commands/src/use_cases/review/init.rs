//! `findings review init`. It reads git, and never changes the checkout.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use findings_poc::{Framework, Project};
use findings_review::{Header, INDEX_FILE, IndexEntry, STATE_FILE, State};
use findings_syntax::{Shape, slug};
use findings_text::{paths, plural};
use findings_workspace::{Change, FindingFile, HistoryError, REVIEWS, Tree, Workspace, history};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::folder::{anchored_root, index_text, project_root};
use crate::arguments::{Spelt, Word};
use crate::audit::{Audit, Opening};
use crate::command::Command;
use crate::{Context, NeedsConsent, Outcome};

/// List a report's findings in a new folder among the project's tests
#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Init {
    /// The report, in Markdown
    #[arg(required = true)]
    report: PathBuf,
    /// The audited commit [default: `commit` in findings.toml, else the one that the report names, else HEAD]
    #[arg(long, value_name = "REV")]
    commit: Option<String>,
    /// Start even though the code that is checked out is not the audited commit's
    #[arg(long)]
    any_checkout: bool,
    /// What the folder's name starts with [default: the report's file name]
    #[arg(long)]
    name: Option<String>,
    /// foundry, hardhat or ape [default: by the project's configuration]
    #[arg(long)]
    framework: Option<Word<Framework>>,
    /// The folder of the project's tests, from the root [default: by the project's configuration]
    #[arg(long, value_name = "DIR")]
    test_dir: Option<String>,
}

#[derive(Serialize)]
struct Started {
    /// False if the review was there already, and is left as it is.
    created: bool,
    framework: Framework,
    poc_file: &'static str,
    commit: String,
    findings: Vec<IndexEntry>,
    warnings: Vec<String>,
    folder: String,
}

impl Command for Init {
    const NAME: &str = "review init";

    fn run(self, ctx: &Context) -> Result<Outcome> {
        let path = ctx.named(&self.report);
        let audit = Audit::open(
            ctx,
            std::slice::from_ref(&self.report),
            Opening { root: Some(root_of_code(ctx, &path)), ..Opening::default() },
        )?;
        let ws = audit.workspace();
        let report = ws.document(&path).with_context(|| {
            format!("{} is no report; name a Markdown file", self.report.display())
        })?;
        let started = start(ctx, &ws, report, &self)?;
        started.warnings.iter().for_each(|warning| ctx.warn(warning));
        if !started.created {
            ctx.note("The review exists already, and is left as it is.");
        } else if !ctx.wants_json() {
            let count = plural(started.findings.len(), "finding");
            ctx.note(format!(
                "Started the review: {count}, {}. Go on with `findings review next`.",
                started.framework
            ));
        }
        Ok(Outcome::of_data(&serde_json::to_value(&started)?).text(started.folder))
    }
}

/// The root of the code that `report` is about. A report often lies elsewhere, and then the working
/// directory says which code is meant.
fn root_of_code<'a>(ctx: &'a Context, report: &'a Path) -> &'a Path {
    let is_with_code = anchored_root(ctx, report)
        .is_some_and(|root| ctx.cwd.starts_with(root) || root.starts_with(&ctx.cwd));
    project_root(
        ctx,
        if is_with_code || anchored_root(ctx, &ctx.cwd).is_none() { report } else { &ctx.cwd },
    )
}

fn start(ctx: &Context, ws: &Workspace, report: &FindingFile, options: &Init) -> Result<Started> {
    let report_name = ws.name_of(&report.path);
    let has_findings =
        report.document.shape != Shape::Other && !report.document.findings.is_empty();
    ensure!(
        has_findings,
        "no finding was recognised in {report_name}; give each a heading with an id, such as `## [H-01] Title`"
    );
    let findings = findings_review::list_with_duplicates(ws, report);
    let mut warnings = Vec::new();
    let cited: Vec<&str> = findings
        .iter()
        .flat_map(IndexEntry::files)
        .filter(|name| ws.listing().contains(name))
        .collect();
    let (framework, tests) = test_folder(ws, &cited, options, &mut warnings)?;
    let repository = history::repository_of(ws, &tests);
    let commit = audited_commit(ws, repository, report, options, &mut warnings)?;
    warnings.extend(edited(ws, &cited).map(|name| {
        format!("{name} has changes that are not committed, and the PoCs will run against them")
    }));

    let stem = report.path.file_stem().unwrap_or_default().to_string_lossy();
    let short: String = commit.chars().filter(char::is_ascii_alphanumeric).take(8).collect();
    let stem = slug(options.name.as_deref().unwrap_or(&stem));
    let name = if stem.ends_with(&short) { stem } else { format!("{stem}-{short}") };
    let folder = ws.path_of(&format!("{tests}/{REVIEWS}/{name}"));
    let _lock = ctx.machine.lock(ws.root(), &folder)?;
    let created = !ctx.machine.exists(&folder.join(STATE_FILE));
    if created {
        ctx.keep_private(ws, &folder)?;
        let folders = findings.iter().map(|listed| folder.join("findings").join(&listed.id));
        let state = State::new_text(
            &Header { report: &report_name, commit: &commit, framework },
            &findings,
        );
        let change = folders.fold(Change::default(), Change::folder);
        let change = super::folder::replace(
            change,
            ws,
            folder.join(INDEX_FILE),
            &index_text(findings.iter())?,
        );
        ctx.save(ws.root(), &change.create(folder.join(STATE_FILE), state))?;
    }
    ctx.show(folder.join(STATE_FILE));
    Ok(Started {
        folder: ctx.display(&folder),
        created,
        framework,
        poc_file: findings_review::poc_file(framework),
        commit,
        findings,
        warnings,
    })
}

fn test_folder(
    ws: &Workspace,
    cited: &[&str],
    options: &Init,
    warnings: &mut Vec<String>,
) -> Result<(Framework, String)> {
    let stated = options.test_dir.as_ref().map(|folder| {
        paths::name_under(ws.root(), &ws.path_of(folder))
            .context("--test-dir lies outside the root; name a folder in the project")
    });
    let stated = stated.transpose()?;
    let frameworks = options
        .framework
        .as_ref()
        .map_or(&Framework::ALL[..], |word| std::slice::from_ref(&word.0));
    let project = Project::find(
        ws,
        frameworks,
        stated.as_deref().into_iter().chain(cited.iter().copied()).chain([""]),
    );
    let framework = project.as_ref().map_or(frameworks[0], |project| project.framework);
    if project.is_none() && stated.is_none() {
        warnings.push(format!("no project was found for the cited code, so {framework} and test/ are assumed; name the framework and the test folder to choose others"));
    }
    let tests = stated
        .or_else(|| project.map(|project| project.test_folder(ws)))
        .filter(|folder| !folder.is_empty());
    Ok((framework, tests.unwrap_or_else(|| "test".to_owned())))
}

/// Its full id, where git knows it.
fn audited_commit(
    ws: &Workspace,
    repository: &str,
    report: &FindingFile,
    options: &Init,
    warnings: &mut Vec<String>,
) -> Result<String> {
    let given = options.commit.clone().or_else(|| ws.settings().commit.clone());
    let Some(revision) = given.clone().or_else(|| findings_review::stated_commit(report)) else {
        let head = history::tree(ws, repository, "HEAD").map(|tree| tree.commit.clone());
        warnings.push(format!(
            "the report names no commit{}; name one, or pin the audit, to have it checked",
            if head.is_ok() { ", so HEAD is assumed" } else { "" }
        ));
        return Ok(head.unwrap_or_else(|_| "unknown".to_owned()));
    };
    let (commit, problem, is_certain) = match history::tree(ws, repository, &revision) {
        Ok(tree) => (tree.commit.clone(), other_checkout(ws, repository, &tree), true),
        // What a report names may be a commit of another copy of the repository.
        Err(why) => {
            let is_certain =
                given.is_some() && !matches!(why, HistoryError::NoGit | HistoryError::NoRepository);
            (revision, Some(format!("the audited commit cannot be checked: {why}")), is_certain)
        }
    };
    match problem {
        Some(problem) if is_certain && !options.any_checkout => {
            let (cause, remedy) =
                problem.split_once("; ").unwrap_or((&problem, "check that commit out"));
            let (cause, remedy) = (cause.to_owned(), remedy.to_owned());
            bail!(NeedsConsent {
                argument: "any_checkout",
                cause,
                remedy,
                consent: "Review this checkout"
            })
        }
        problem => warnings.extend(problem),
    }
    Ok(commit)
}

/// A later commit with the same contracts, such as the one that added the report, is as good.
pub(super) fn other_checkout(ws: &Workspace, repository: &str, audited: &Tree) -> Option<String> {
    let head = history::tree(ws, repository, "HEAD").ok()?;
    let is_code = |name: &str| findings_code::has_outline(name);
    let (changed, _) = audited
        .files
        .iter()
        .find(|(name, blob)| is_code(name) && head.files.get(*name) != Some(blob))?;
    let [audited, head] = [&audited.commit, &head.commit].map(|commit| &commit[..8]);
    Some(format!(
        "the report is about {audited}, but {head} is checked out, where {changed} differs; run `git switch --detach {audited}`"
    ))
}

/// The first of `names` whose text is not that of HEAD.
fn edited<'a>(ws: &Workspace, names: &[&'a str]) -> Option<&'a str> {
    names.iter().copied().find(|name| match (history::file_at(ws, "HEAD", name), ws.file(name)) {
        (Ok(Some(committed)), Ok(now)) => !committed.text.lines().eq(now.text.lines()),
        _ => false,
    })
}

impl Spelt for Framework {
    fn read(word: &str) -> Option<Self> {
        Self::parse(word)
    }

    fn expected() -> String {
        "foundry, hardhat or ape".into()
    }
}
