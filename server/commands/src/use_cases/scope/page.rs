//! The scope as a page: the files with their sizes, and who has read how much of each.

use findings_text::page::{Destination, Inline, Tone, code, link, strong, toned};
use findings_text::{Lines, Page, inline, listed, plural, shortened};
use findings_workspace::{Marks, Workspace, short_commit, team};

use super::Row;

const SIZES: &str = "SLOC counts the lines that are neither blank, nor only a comment, nor part of a test. nSLOC also counts each function's signature as one line.";

pub(super) fn of(now: &Workspace, rows: &[Row], commit: Option<&str>, marks: &Marks) -> Page {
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
    let total = [sum(|it| it.size.sloc), sum(|it| it.size.nsloc)].map(|it| strong(it.to_string()));
    let [sloc, nsloc] = total;
    if marks.is_empty() {
        let row = |row: &Row| {
            let [sloc, nsloc] = sizes(row);
            [name(now, row, 1), row.file.fence_tag().into(), sloc, nsloc]
        };
        let total = [strong("Total"), "".into(), sloc, nsloc];
        page.table(["File", "Language", "SLOC", "nSLOC"], rows.iter().map(row).chain([total]));
        page.paragraph(toned(Tone::Quiet, SIZES));
        return page;
    }
    let is_a_team = marks.auditors().len() > 1 || team::is_a_team(now);
    let row = |row: &Row| {
        let (all, [sloc, nsloc]) = (lines_of(row), sizes(row));
        let by = row.progress.by_auditor.iter().map(|(name, read)| (name.as_str(), read.len()));
        [name(now, row, 1), sloc, nsloc, share(row.progress.read.len(), all), each(by, all)]
    };
    let all = sum(lines_of);
    let read_by =
        |name| rows.iter().filter_map(|it| it.progress.by_auditor.get(name)).flatten().count();
    let by = each(marks.auditors().into_iter().map(|name| (name, read_by(name))), all);
    let total = [strong("Total"), sloc, nsloc, share(sum(|it| it.progress.read.len()), all), by];
    let all_rows = rows.iter().map(row).chain([total]);
    if is_a_team {
        page.table(["File", "SLOC", "nSLOC", "Reviewed", "By"], all_rows);
    } else {
        let reviewed = format!("Reviewed by {}", listed(marks.auditors()));
        page.table(
            ["File", "SLOC", "nSLOC", &reviewed],
            all_rows.map(|[a, b, c, d, _]| [a, b, c, d]),
        );
    }
    page.paragraph(toned(Tone::Quiet, SIZES));
    let edited = rows.iter().filter_map(|row| {
        let file = now.file(&row.file.name).ok().filter(|it| it.text != row.file.text)?;
        let own = marks.progress(&file);
        let (read, unread) = (own.read.len(), own.unread.len());
        let differs = (read, unread) != (row.progress.read.len(), row.progress.unread.len());
        let share = percentage(read, read + unread);
        differs.then(|| {
            inline![name(now, row, 1), format!(": {share} of the working copy is reviewed")]
        })
    });
    page.titled_list("The table measures that commit, and these have changed since", edited);

    let stretch = |row: &Row, runs: &[Lines]| {
        inline![name(now, row, runs[0].first), ": ", shortened(&listed(runs), 80)]
    };
    let begun =
        rows.iter().filter(|it| !it.progress.read.is_empty() && !it.progress.unread.is_empty());
    let unread = begun.map(|row| stretch(row, &row.progress.unread_runs()));
    page.titled_list("Lines that are still to be read", unread);
    if is_a_team {
        let alone = rows.iter().flat_map(|row| {
            let each = row.progress.read_alone().into_iter();
            each.map(|(auditor, runs)| inline![stretch(row, &runs), format!(" ({auditor})")])
        });
        page.titled_list("Lines that only one auditor has read", alone);
    }
    page
}

fn lines_of(row: &Row) -> usize {
    row.progress.read.len() + row.progress.unread.len()
}

fn sizes(row: &Row) -> [Inline; 2] {
    [row.size.sloc, row.size.nsloc].map(|it| it.to_string().into())
}

fn name(now: &Workspace, Row { file, .. }: &Row, line: usize) -> Inline {
    link(code(&file.name), now.entry(&file.name).map(|_| Destination::new(&file.path, line)))
}

fn each<'a>(read: impl Iterator<Item = (&'a str, usize)>, all: usize) -> Inline {
    listed(read.map(|(auditor, read)| format!("{auditor} {}", percentage(read, all)))).into()
}

fn share(read: usize, all: usize) -> Inline {
    match read {
        _ if read == all => toned(Tone::Good, percentage(read, all)),
        0 => toned(Tone::Bad, percentage(read, all)),
        _ => percentage(read, all).into(),
    }
}

/// It is rounded down, so that 100% leaves no line out.
fn percentage(read: usize, all: usize) -> String {
    format!("{}%", (100 * read).checked_div(all).unwrap_or(100))
}
