//! `findings scope`

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context as _, Result, anyhow, ensure};
use findings_text::page::{Destination, Inline, Tone, code, link, strong, toned};
use findings_text::{Lines, Page, inline, listed, plural, shortened};
use findings_workspace::{ReadLines, Size, SourceFile, Workspace, history, marks, short_commit};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::arguments::one_or_many;
use crate::audit::{Audit, Opening, Reach};
use crate::command::Command;
use crate::position::Position;
use crate::{Context, Outcome};

/// List the files under audit with their sizes, and mark what you have reviewed
#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Scope {
    /// Instead, mark a file, some of its lines or a folder's files in scope as reviewed
    #[arg(long, value_name = "PATH[:LINES]", num_args = 1.., group = "marks")]
    #[serde(deserialize_with = "one_or_many")]
    reviewed: Vec<PathBuf>,
    /// Instead, take your marks back
    #[arg(long, value_name = "PATH[:LINES]", num_args = 1.., group = "marks")]
    #[serde(deserialize_with = "one_or_many")]
    unreviewed: Vec<PathBuf>,
    /// Whose marks they are [default: git's user.name, else your login]
    #[arg(long, value_name = "NAME", requires = "marks")]
    auditor: Option<String>,
    /// Measure this commit [default: the pin, else the working copy], or mark its lines [default: the working copy's]
    #[arg(long, value_name = "REV")]
    at: Option<String>,
    /// Mark all of each file, whatever lines are given
    #[arg(skip)]
    whole: bool,
}

struct Row {
    file: Arc<SourceFile>,
    size: Size,
    progress: ReadLines,
}

impl Command for Scope {
    const NAME: &str = "scope";

    fn run(self, ctx: &Context) -> Result<Outcome> {
        let given = [&self.reviewed, &self.unreviewed].into_iter().flatten();
        // A path may name a file that only another commit has.
        let position = |given: &PathBuf| match Position::of_code(ctx, given) {
            Err(_) if given.components().count() > 1 => Ok(Position::of(ctx, given)),
            position => position,
        };
        let given = given.map(position).collect::<Result<Vec<_>>>()?;
        let opening = Opening::reaching(Reach::Nothing);
        if let Some(first) = given.first() {
            let audit = match ctx.machine.is_folder(&first.path) {
                true => Audit::open(ctx, std::slice::from_ref(&first.path), opening)?,
                false => Audit::open_around(ctx, first, opening)?,
            };
            return self.mark(ctx, &audit.workspace(), &given);
        }
        let audit = Audit::open(ctx, &[], opening)?;
        let now = audit.workspace();
        let revision = self.at.as_ref().or(now.settings().commit.as_ref());
        let checkout = revision.map(|it| history::checkout(&now, it)).transpose()?;
        let then = checkout.as_ref().map(|it| it.snapshot.workspace());
        let ws = then.as_ref().unwrap_or(&now);
        // A checkout is kept while the code stays, and the marks may have changed since.
        let marks = marks::marks_for(&now, ws);
        marks.problems.iter().for_each(|it| ctx.warn(it));
        let row = |_: &Workspace, file: &Arc<SourceFile>| Row {
            file: file.clone(),
            size: Size::of(file),
            progress: marks.progress(file),
        };
        let scope = ws.scope_files();
        let rows = ws.par_map(&scope.files, row);
        let caveats = checkout.iter().flat_map(|it| it.caveats(&scope)).chain(scope.caveats());
        caveats.for_each(|it| ctx.warn(it));

        let data = Vec::from_iter(rows.iter().map(|Row { file, size, progress }| {
            json!({ "file": file.name, "language": file.fence_tag(), "sloc": size.sloc, "nsloc": size.nsloc, "reviewed": progress.share() })
        }));
        let commit = revision.map(|it| history::find_commit(&now, it)).transpose()?;
        let (mut page, account) =
            (page(&now, &rows, commit.as_deref(), !marks.is_empty()), scope.account());
        if !ctx.is_for_reading() && !account.is_empty() {
            ctx.note(format!("Left out: {}.", account.join("; ")));
        }
        page.titled_list("Left out", account);
        Ok(Outcome::of_data(&data).page(page))
    }
}

impl Scope {
    /// The file at the commit that was named; or, with none, one that was audited and has been deleted.
    fn other_version(
        &self,
        ws: &Workspace,
        position: &Position,
    ) -> Result<Option<Arc<SourceFile>>> {
        let (name, at) = (ws.name_of(&position.path), self.at.as_deref());
        at.map(|revision| history::find_commit(ws, revision)).transpose()?;
        let was_audited = || {
            history::version_of(ws, &name, ws.settings().commit.as_deref().or(Some("HEAD")))
                .is_some()
        };
        let is_there = history::version_of(ws, &name, at).is_some();
        ensure!(
            at.is_none() || is_there || was_audited(),
            "{} has no file {name}",
            at.unwrap_or_default()
        );
        let is_other = if is_there { at.is_some() } else { was_audited() };
        Ok(is_other.then(|| history::version_to_mark(ws, &name, at)))
    }

    fn mark(&self, ctx: &Context, ws: &Workspace, given: &[Position]) -> Result<Outcome> {
        let mut places: Vec<(Arc<SourceFile>, Option<Lines>)> = Vec::new();
        for position in given {
            if ctx.machine.is_folder(&position.path) {
                let before = places.len();
                let inside = ws
                    .scope_files()
                    .files
                    .into_iter()
                    .filter(|it| it.path.starts_with(&position.path));
                places.extend(inside.map(|file| {
                    (history::version_to_mark(ws, &file.name, self.at.as_deref()), None)
                }));
                ensure!(
                    places.len() > before,
                    "no file in {} is in scope; name a file",
                    ctx.display(&position.path)
                );
            } else if let Some(file) = self.other_version(ws, position)? {
                places.push((file, position.lines()));
            } else {
                places.push((position.code(ws)?.0, position.lines().filter(|_| !self.whole)));
            }
        }
        let auditor = self.auditor.clone().or_else(|| ctx.machine.user_name(ws.root()));
        let auditor = auditor.context(
            "cannot tell whose marks these are; set git's user.name, or pass --auditor NAME",
        )?;
        let is_read = self.unreviewed.is_empty();
        let change = marks::marking(ws, &auditor, &places, is_read).map_err(|why| anyhow!(why))?;
        ctx.save(ws.root(), &change)?;
        let what = match places.as_slice() {
            [(file, Some(lines))] => format!("{}:{lines}", file.name),
            [(file, None)] => file.name.clone(),
            several => plural(several.len(), "place"),
        };
        let said =
            format!("Marked {what} as {}reviewed by {auditor}.", if is_read { "" } else { "not " });
        let files = Vec::from_iter(places.iter().map(|it| &it.0.name));
        Ok(Outcome::of_data(&json!({ "auditor": auditor, "files": files, "reviewed": is_read }))
            .text(&said)
            .message(said))
    }
}

fn page(now: &Workspace, rows: &[Row], commit: Option<&str>, has_marks: bool) -> Page {
    let mut page = Page::new("Scope");
    page.heading(1, "Scope");
    if rows.is_empty() {
        page.paragraph(inline![
            "No code is in scope. Name it with ",
            code("scope"),
            " in findings.toml."
        ]);
        return page;
    }
    let version =
        commit.map_or("in the working copy".into(), |it| inline!["at ", code(short_commit(it))]);
    page.paragraph(inline![
        format!("{} ", plural(rows.len(), "file")),
        version,
        format!(", by {}.", now.scope_of(&rows[0].file.name).by)
    ]);
    let sum = |of: fn(&Row) -> usize| rows.iter().map(of).sum::<usize>();
    let total = [
        strong("Total"),
        "".into(),
        strong(sum(|it| it.size.sloc).to_string()),
        strong(sum(|it| it.size.nsloc).to_string()),
    ];
    let sizes = |Row { file, size, .. }: &Row| -> [Inline; 4] {
        let place = now.entry(&file.name).map(|_| Destination::new(&file.path, 1));
        [
            link(code(&file.name), place),
            file.fence_tag().into(),
            size.sloc.to_string().into(),
            size.nsloc.to_string().into(),
        ]
    };
    if has_marks {
        let row = |row: &Row| {
            let ([a, b, c, d], ReadLines { read, unread, auditors }) = (sizes(row), &row.progress);
            let runs = if read.is_empty() && !unread.is_empty() {
                "all".to_owned()
            } else {
                listed(row.progress.unread_runs())
            };
            [
                a,
                b,
                c,
                d,
                share(read.len(), unread.len()),
                listed(auditors).into(),
                shortened(&runs, 40).into(),
            ]
        };
        let [a, b, c, d] = total;
        let all = share(sum(|it| it.progress.read.len()), sum(|it| it.progress.unread.len()));
        let rows = rows.iter().map(row).chain([[a, b, c, d, all, "".into(), "".into()]]);
        page.table(
            ["File", "Language", "SLOC", "nSLOC", "Reviewed", "By", "Lines that nobody has read"],
            rows,
        );
    } else {
        page.table(["File", "Language", "SLOC", "nSLOC"], rows.iter().map(sizes).chain([total]));
    }
    let meaning = "SLOC counts the lines that are neither blank, nor only a comment, nor part of a test. nSLOC also counts each function's signature as one line.";
    page.paragraph(toned(Tone::Quiet, meaning));
    page
}

/// It is rounded down, so that 100% leaves no line out.
fn share(read: usize, unread: usize) -> Inline {
    let tone = match (read, unread) {
        (_, 0) => Tone::Good,
        (0, _) => Tone::Bad,
        _ => Tone::Doubtful,
    };
    toned(tone, format!("{}%", (100 * read).checked_div(read + unread).unwrap_or(100)))
}
