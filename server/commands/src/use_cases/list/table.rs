//! The findings as one table: what `score`, `dupes` and `evidence` say of each, in any order.

use std::cmp::Reverse;

use anyhow::Result;
use findings_dupes::Pool;
use findings_syntax::{Severity, Status, split_id};
use findings_text::page::{Button, Inline, Tone, line_break, link, toned};
use findings_text::{CommandId, Page, inline, listed, plural};
use findings_workspace::Workspace;
use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{List, Row};

const COLUMNS: [&str; 14] = [
    "id",
    "title",
    "severity",
    "type",
    "status",
    "author",
    "reviewed_by",
    "duplicate_group",
    "score",
    "readiness",
    "wrong_references",
    "dismissed_because",
    "path",
    "line",
];

/// What takes a reading of the code and of the other findings.
#[derive(Serialize)]
pub(super) struct Judged {
    /// From 1, the largest group first.
    duplicate_group: Option<usize>,
    score: u32,
    readiness: String,
    wrong_references: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub(super) enum Order {
    #[default]
    Severity,
    Id,
    Title,
    Status,
    Author,
    Path,
    Group,
    #[value(alias = "score")]
    #[serde(alias = "score")]
    Readiness,
    Wrong,
}

impl Order {
    pub const fn needs_judging(self) -> bool {
        matches!(self, Self::Group | Self::Readiness | Self::Wrong)
    }

    /// Rows that are level stay in the order of their severities. Those with no value come last.
    pub fn sort(self, rows: &mut [Row]) {
        rows.sort_by_cached_key(|row| (Severity::rank(row.severity), row.path.clone(), row.line));
        let by_words = |words: Option<&str>| (words.is_none(), words.map(str::to_lowercase));
        let judged = |row: &Row, of: fn(&Judged) -> Option<usize>| row.judged.as_ref().and_then(of);
        match self {
            Self::Severity => {}
            Self::Id => rows.sort_by_cached_key(|row| {
                let (series, number) = row.id.map(split_id).unzip();
                (by_words(series), number.and_then(|it| it.parse::<u64>().ok()))
            }),
            Self::Title => rows.sort_by_cached_key(|row| by_words(row.title)),
            Self::Status => {
                rows.sort_by_key(|row| Status::ALL.iter().position(|it| it.name() == row.status))
            }
            Self::Author => rows.sort_by_cached_key(|row| by_words(row.author)),
            Self::Path => rows.sort_by_cached_key(|row| (row.path.clone(), row.line)),
            Self::Group => {
                rows.sort_by_key(|row| judged(row, |it| it.duplicate_group).unwrap_or(usize::MAX))
            }
            Self::Readiness => {
                rows.sort_by_key(|row| Reverse(row.judged.as_ref().map(|it| it.score)))
            }
            Self::Wrong => {
                rows.sort_by_key(|row| Reverse(judged(row, |it| Some(it.wrong_references))))
            }
        }
    }
}

/// Fills in `rows`, which are of one root. Its groups are numbered after those of the `earlier` rows.
pub(super) fn judge(ws: &Workspace, rows: &mut [Row], earlier: &[Row]) -> Result<()> {
    let findings = Vec::from_iter(rows.iter().map(|row| row.filed));
    let scored = findings_score::pages::score_all(ws, &findings)?;
    let taken = earlier.iter().filter_map(|it| it.judged.as_ref()?.duplicate_group).max();
    let mut groups = vec![None; rows.len()];
    for (group, number) in
        Pool::of(ws, &findings).survey(ws).groups.iter().zip(taken.unwrap_or(0) + 1..)
    {
        group.members().for_each(|member| groups[member] = Some(number));
    }
    let scores =
        FxHashMap::from_iter(scored.iter().map(|it| (std::ptr::from_ref(it.finding), &it.score)));
    for (row, duplicate_group) in rows.iter_mut().zip(groups) {
        let (file, finding) = row.filed;
        row.judged = scores.get(&std::ptr::from_ref(finding)).map(|score| Judged {
            duplicate_group,
            score: score.points,
            readiness: score.verdict.to_string(),
            wrong_references: findings_evidence::receipt(ws, file, finding).totals().wrong,
        });
    }
    Ok(())
}

pub(super) fn csv(rows: &[Row]) -> Result<String> {
    let cells = |row: &Row| {
        let (judged, text) = (row.judged.as_ref(), |it: Option<&str>| it.map(str::to_owned));
        let cells = [
            text(row.id),
            text(row.title),
            text(row.severity.map(Severity::name)),
            text(row.kind),
            text(Some(row.status)),
            text(row.author),
            Some(listed(&row.reviewed_by)),
            judged.and_then(|it| it.duplicate_group).map(|it| it.to_string()),
            judged.map(|it| it.score.to_string()),
            judged.map(|it| it.readiness.clone()),
            judged.map(|it| it.wrong_references.to_string()),
            row.dismissed_because.clone(),
            Some(row.path.clone()),
            Some(row.line.to_string()),
        ];
        cells.map(Option::unwrap_or_default).into()
    };
    Ok(findings_report::export::sheet(&COLUMNS, rows.iter().map(cells))?)
}

/// What a listing says of `row` below its place, if there is anything.
pub(super) fn details(row: &Row) -> Option<Inline> {
    let status = match &row.dismissed_because {
        Some(reason) => Some(format!("{}: {reason}", row.status)),
        None => (row.status != Status::Open.name()).then(|| row.status.to_owned()),
    };
    let approved =
        (!row.reviewed_by.is_empty()).then(|| format!("approved by {}", listed(&row.reviewed_by)));
    let judged = row.judged.iter().flat_map(|it| {
        [
            it.duplicate_group.map(|number| format!("group {number}")),
            Some(format!("{} ({})", it.readiness, it.score)),
            (it.wrong_references > 0).then(|| plural(it.wrong_references, "wrong reference")),
        ]
    });
    let all = [row.author.map(|name| format!("by {name}")), approved].into_iter().chain(judged);
    let all = Vec::from_iter(all.chain([status]).flatten());
    (!all.is_empty()).then(|| inline![line_break(), toned(Tone::Quiet, all.join("; "))])
}

/// For an editor, where buttons stand for the options.
pub(super) fn page(asked: &List, rows: &[Row]) -> Page {
    use clap::ValueEnum;
    let name = |order: Order| order.to_possible_value().map(|it| it.get_name().to_owned());
    let again = |label: &str, command| {
        let paths = Vec::from_iter(asked.paths.iter().map(|it| it.display().to_string()));
        let button = Button::new(label, command)
            .with("sort", asked.sort.and_then(name))
            .with("paths", paths);
        asked.filter.arguments().into_iter().fold(button, |it, (name, words)| it.with(name, words))
    };
    let choice = |label: &str| again(label, CommandId::Table);
    let row_of = |buttons: Vec<Button>| Inline::join(buttons, " ");
    let only = |filter: &str, words: Vec<&str>| {
        let each = words.into_iter().map(|word| choice(word).with(filter, word));
        row_of([choice("all").with(filter, Vec::<&str>::new())].into_iter().chain(each).collect())
    };
    let orders = Order::value_variants().iter().filter_map(|it| name(*it));
    let mut page = Page::new("Table of findings");
    page.heading(1, plural(rows.len(), "finding"));
    page.facts([
        ("Sort by", row_of(orders.map(|it| choice(&it).with("sort", it.as_str())).collect())),
        ("Severity", only("severity", Severity::ALL.map(Severity::name).into())),
        ("Status", only("status", Status::ALL.map(Status::name).into())),
    ]);
    page.buttons([again("Copy as CSV", CommandId::CopyTable)]);
    let cells = |row: &Row| -> [Inline; 7] {
        let ((file, finding), judged) = (row.filed, row.judged.as_ref());
        let place = format!("{}:{}", file.path.display(), row.line);
        let restore = Button::new("Restore", CommandId::SetStatus)
            .with("file", place)
            .with("value", Status::Open.name());
        let undo = (row.status == Status::Dismissed.name()).then(|| inline![" ", restore]);
        let reason = row.dismissed_because.as_ref().map(|it| format!(": {it}"));
        [
            Severity::name_of(row.severity).into(),
            link(finding.heading(), file.destination(finding)),
            inline![row.status, reason, undo],
            row.author.unwrap_or_default().into(),
            inline![judged.and_then(|it| it.duplicate_group).map(|it| it.to_string())],
            inline![judged.map(|it| format!("{} ({})", it.readiness, it.score))],
            inline![judged.map(|it| it.wrong_references.to_string())],
        ]
    };
    page.table(
        ["Severity", "Finding", "Status", "Author", "Group", "Readiness", "Wrong"],
        rows.iter().map(cells),
    );
    page
}
