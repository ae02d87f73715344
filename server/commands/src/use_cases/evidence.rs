//! `findings evidence`: the receipt of what was held against the code.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use findings_evidence::{Kind, NOT_CHECKED, ReceiptRow, Status, Totals, receipt};
use findings_text::page::{Destination, Inline, Item, Tone, code, line_break, link, toned};
use findings_text::{Page, inline, one_line, shortened};
use findings_workspace::functions::Functions;
use findings_workspace::{Filed, Place, Workspace, declarations_meant};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::lookup::facts::LineRow;
use crate::arguments::one_or_many;
use crate::audit::{Audit, NO_FINDINGS, Opening};
use crate::command::Command;
use crate::{Context, Outcome};

/// The most of a reference's text that the page shows, in bytes.
const LONGEST_SHOWN: usize = 100;

/// List every reference to the code as verified, wrong or unchecked, and put the code beside each claim
#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Evidence {
    /// Findings, reports or folders [default: the whole root]
    #[serde(deserialize_with = "one_or_many")]
    paths: Vec<PathBuf>,
}

#[derive(Serialize)]
struct Row<'a> {
    path: String,
    line: usize,
    column: usize,
    kind: Kind,
    text: &'a str,
    status: Status,
    reason: String,
    file: Option<String>,
    start_line: Option<usize>,
    end_line: Option<usize>,
    shown: Vec<LineRow>,
    #[serde(skip)]
    is_open: bool,
    /// Each of `shown`, with its link.
    #[serde(skip)]
    beside: Vec<Inline>,
    /// The reference, and the code that it was held against.
    #[serde(skip)]
    ends: (Destination, Option<Destination>),
    /// That code as it would be cited.
    #[serde(skip)]
    label: Option<String>,
}

impl Command for Evidence {
    const NAME: &str = "evidence";

    fn run(self, ctx: &Context) -> Result<Outcome> {
        let audits = Audit::open_all(ctx, &self.paths, Opening::default())?;
        let mut passages: Vec<(Filed, Vec<Row>)> = Vec::new();
        for audit in &audits {
            audit.warn(ctx);
            passages.extend(
                audit.workspace().par_map(&audit.passages(), |ws, &it| (it, rows(ctx, ws, it))),
            );
        }
        if passages.is_empty() && ctx.is_for_reading() {
            ctx.note(NO_FINDINGS);
        }
        Ok(if ctx.wants_json() {
            Outcome::of_data(&passages.iter().flat_map(|(_, rows)| rows).collect::<Vec<_>>())
        } else {
            Outcome::of_page(page(ctx, &passages))
        })
    }
}

fn rows<'a>(ctx: &Context, ws: &Workspace, (file, passage): Filed<'a>) -> Vec<Row<'a>> {
    let path = ctx.display(&file.path);
    let row = |entry: ReceiptRow| {
        let (text, (line, column)) =
            (passage.slice(entry.span), passage.text.line_column(entry.span.start));
        let declared = || {
            let is_known = entry.kind == Kind::Name && entry.status == Status::Verified;
            match &is_known.then(|| declarations_meant(ws, passage, text))?[..] {
                [only] => {
                    Some(Place { file: only.file.clone(), lines: Some(only.declaration().lines) })
                }
                _ => None,
            }
        };
        let place = entry.place.clone().or_else(declared);
        let lines = place.as_ref().and_then(|place| place.lines);
        let in_code = |place: &Place| {
            // A place at the pin is followed to where it is now.
            let cited = passage
                .citation_at(entry.span.start)
                .and_then(|it| ws.resolve(passage, it).located());
            let is_current = ws.file(&place.file.name).is_ok_and(|now| now.text == place.file.text);
            if is_current { Some(place.destination()) } else { ws.destination(&cited?) }
        };
        let shown = entry.shown.unwrap_or_default();
        let functions = Functions { ws, commit: shown.commit.as_deref() };
        let for_reading = if ctx.wants_json() { Vec::new() } else { shown.in_reading_order() };
        let beside = for_reading.into_iter().map(|it| functions.linked(it, ""));
        Row {
            shown: shown.lines.iter().map(LineRow::of).collect(),
            beside: beside.collect(),
            is_open: entry.is_open,
            ends: (Destination::new(&file.path, line), place.as_ref().and_then(in_code)),
            label: place.as_ref().map(Place::label),
            path: path.clone(),
            line,
            column,
            kind: entry.kind,
            text,
            status: entry.status,
            reason: entry.reason.into_owned(),
            file: place.map(|place| place.file.name.clone()),
            start_line: lines.map(|lines| lines.first),
            end_line: lines.map(|lines| lines.last),
        }
    };
    receipt(ws, file, passage).with_code().into_iter().map(row).collect()
}

fn page(ctx: &Context, passages: &[(Filed, Vec<Row>)]) -> Page {
    let totals = |rows: &[Row]| {
        rows.iter().filter(|row| !row.is_open).map(|row| Totals::from(row.status)).sum::<Totals>()
    };
    let mut page = Page::marked("Evidence");
    page.heading(1, "Evidence");
    for (filed @ (_, passage), rows) in passages {
        page.heading(2, passage.rated_heading());
        if rows.is_empty() {
            page.paragraph(inline![ctx.link_to(*filed), ": it refers to no code."]);
            continue;
        }
        page.paragraph(inline![ctx.link_to(*filed), format!(": {}. {NOT_CHECKED}", totals(rows))]);
        list(&mut page, rows);
        claims(&mut page, rows);
    }
    if passages.len() > 1 {
        page.rule();
        let all: Totals = passages.iter().map(|(_, rows)| totals(rows)).sum();
        page.paragraph(format!("In all: {all}."));
    }
    page
}

/// The gravest first. The names that were found are too many for a line each.
fn list(page: &mut Page, rows: &[Row]) {
    let (known, mut others): (Vec<&Row>, Vec<&Row>) = rows
        .iter()
        .filter(|row| !row.is_open)
        .partition(|row| row.kind == Kind::Name && row.status == Status::Verified);
    others.sort_by_key(|row| (row.status != Status::Wrong, row.status == Status::Verified));
    let fact = |row: &Row| {
        let text = code(shortened(&one_line(row.text), LONGEST_SHOWN));
        let place =
            row.label.as_deref().filter(|it| row.status == Status::Verified && *it != row.text);
        let said = inline![
            link(format!("{}:{}", row.line, row.column), row.ends.0.clone()),
            format!(" {} ", row.kind.name()),
            link(text, row.ends.1.clone().filter(|_| place.is_none())),
            place.map(|it| inline![" → ", link(code(it), row.ends.1.clone())]),
            line_break(),
            &row.reason
        ];
        (status(row.status), said)
    };
    let names: BTreeMap<&str, _> = known.iter().map(|row| (row.text, row.ends.1.clone())).collect();
    let names = (!names.is_empty()).then(|| {
        (
            status(Status::Verified),
            inline![
                "the names ",
                Inline::listed(names.into_iter().map(|(name, to)| link(code(name), to)))
            ],
        )
    });
    page.facts(others.into_iter().map(fact).chain(names));
}

/// The code that bears on each claim, for its author to judge by.
fn claims(page: &mut Page, rows: &[Row]) {
    let claim = |row: &Row| {
        let place = link(format!("{}:{}", row.line, row.column), row.ends.0.clone());
        let said = inline![place, " ", shortened(&one_line(row.text), LONGEST_SHOWN)];
        let reason = row.beside.is_empty().then(|| Inline::from(&row.reason));
        row.beside.iter().cloned().chain(reason).fold(Item::new(said), Item::detail)
    };
    let listed = rows.iter().filter(|row| row.is_open || !row.beside.is_empty());
    page.titled_list(
        "Claims for you to judge, with the code that bears on each",
        listed.map(claim),
    );
}

fn status(status: Status) -> Inline {
    let tone = match status {
        Status::Verified => Tone::Good,
        Status::Wrong => Tone::Bad,
        Status::Unchecked => Tone::Doubtful,
    };
    toned(tone, status.name())
}
