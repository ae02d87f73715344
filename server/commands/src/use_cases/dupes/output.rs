//! The groups and the pairs, as a page and as JSON.

use findings_dupes::{Decision, Group, Match, Pool, Survey, label};
use findings_syntax::Severity;
use findings_text::page::{Button, Inline, Tone, line_break, link, outside_editors, strong, toned};
use findings_text::{CommandId, Page, inline};
use findings_workspace::{Filed, Workspace};
use serde_json::{Value, json};

use crate::Context;

/// With more groups, an editor shows each as one line until it is opened.
const MOST_OPEN_GROUPS: usize = 3;

pub(super) fn page(ctx: &Context, ws: &Workspace, pool: &Pool, survey: &Survey) -> Page {
    let shown = DupesPage { ctx, ws, pool };
    let mut page = Page::new("Duplicates");
    page.paragraph(tally(pool, survey));
    for (number, group) in (1..).zip(&survey.groups) {
        let heading = format!("Likely duplicates, group {number}");
        if survey.groups.len() <= MOST_OPEN_GROUPS {
            page.heading(2, heading);
            page.append(shown.group(group));
        } else {
            let (count, title) = (group.members().count(), pool.findings[group.keep].1.heading());
            let heading =
                inline![outside_editors(format!("{heading}: ")), format!("{count} × {title}")];
            page.fold(2, heading, shown.group(group));
        }
    }
    let mut similar = Page::default();
    survey.similar.iter().for_each(|found| shown.pair(&mut similar, found));
    if !survey.similar.is_empty() {
        page.fold(2, "Similar", similar);
    }
    page
}

struct DupesPage<'a> {
    ctx: &'a Context<'a>,
    ws: &'a Workspace<'a>,
    pool: &'a Pool<'a>,
}

impl DupesPage<'_> {
    fn group(&self, group: &Group) -> Page {
        /// Two of a member's buttons name all the others, so the page would grow with the square.
        const MOST_WITH_BUTTONS: usize = 150;
        let rest = |own: usize| group.members().filter(|it| *it != own).collect::<Vec<_>>();
        let all = match group.duplicates.len() {
            1 => "the other".to_owned(),
            count => format!("the other {count}"),
        };
        let accept = |label: String, decision: Decision| {
            self.button(label, CommandId::KeepDuplicate, "keep", group.keep, &rest(group.keep))
                .with("decision", decision.name())
        };
        let keeper = inline![
            self.entry(group.keep),
            accept(format!("Merge {all} into it"), Decision::Merge),
            accept(format!("Dismiss {all}"), Decision::Dismiss)
        ];
        let member = |found: &Match| {
            let own = found.other;
            let buttons = inline![
                self.button("Compare", CommandId::Compare, "compare", group.keep, &[own]),
                (group.duplicates.len() <= MOST_WITH_BUTTONS).then(|| inline![
                    (!findings_dupes::is_withdrawn(self.pool.findings[own].1)).then(|| self
                        .button(
                            "Keep this instead…",
                            CommandId::KeepDuplicate,
                            "keep",
                            own,
                            &rest(own)
                        )),
                    self.button("Take out", CommandId::TakeOutOfGroup, "take_out", own, &rest(own))
                ]),
            ];
            (
                "also".into(),
                inline![
                    self.entry(own),
                    buttons,
                    line_break(),
                    toned(Tone::Quiet, likeness_in(self.ctx, self.pool, group, found))
                ],
            )
        };
        let mut page = Page::default();
        page.facts([(strong("keep"), keeper)].into_iter().chain(group.links.iter().map(member)));
        page
    }

    fn pair(&self, page: &mut Page, found: &Match) {
        let decide = |label, decision: Decision| {
            self.button(label, CommandId::KeepDuplicate, "keep", found.with, &[found.other])
                .with("decision", decision.name())
        };
        let open = (!found.is_settled).then(|| {
            inline![
                decide("Cross-reference", Decision::CrossReference),
                decide("Merge into the first", Decision::Merge),
                decide("Not the same", Decision::Distinct)
            ]
        });
        let compare =
            self.button("Compare", CommandId::Compare, "compare", found.with, &[found.other]);
        page.facts([
            ("this", self.entry(found.with)),
            (
                "and",
                inline![
                    self.entry(found.other),
                    compare,
                    open,
                    line_break(),
                    toned(Tone::Quiet, likeness(found))
                ],
            ),
        ]);
    }

    /// It names every finding that it acts on, so that it settles what the page showed and no more.
    fn button(
        &self,
        words: impl Into<String>,
        command: CommandId,
        argument: &str,
        own: usize,
        others: &[usize],
    ) -> Button {
        let (file, finding) = self.pool.findings[own];
        let others: Vec<String> =
            others.iter().map(|&at| label(self.ws, self.pool.findings[at])).collect();
        Button::new(words, command)
            .with(argument, file.destination(finding).to_string())
            .with("other", others)
    }

    fn entry(&self, at: usize) -> Inline {
        entry(self.ctx, self.pool.findings[at])
    }
}

pub(super) fn entry(ctx: &Context, filed @ (file, finding): Filed) -> Inline {
    let severity = format!(" ({})", Severity::name_of(finding.severity()));
    inline![
        link(finding.heading(), file.destination(finding)),
        line_break(),
        findings_text::page::code(ctx.place_of(filed)),
        severity
    ]
}

/// Why a member is in `group`. `found` is one of the group's links.
pub(super) fn likeness_in(ctx: &Context, pool: &Pool, group: &Group, found: &Match) -> String {
    if found.with == group.keep {
        return likeness(found);
    }
    format!("through {}, {}", ctx.place_of(pool.findings[found.with]), likeness(found))
}

pub(super) fn likeness(found: &Match) -> String {
    format!("{:.0}% alike: {}", found.similarity * 100.0, found.reasons.join("; "))
}

pub(super) fn tally(pool: &Pool, survey: &Survey) -> String {
    let count = |count: usize, one: &str, many: &str| match count {
        0 => format!("no {many}"),
        1 => format!("1 {one}"),
        _ => format!("{count} {many}"),
    };
    format!(
        "Compared {}: {}, {}.",
        count(pool.findings.len(), "finding", "findings"),
        count(survey.groups.len(), "group of likely duplicates", "groups of likely duplicates"),
        count(survey.similar.len(), "similar pair", "similar pairs"),
    )
}

/// With `only`, `nearest` has that finding's row alone.
pub(super) fn json(ctx: &Context, pool: &Pool, survey: &Survey, only: Option<usize>) -> Value {
    let name = |at: usize| {
        let (file, finding) = pool.findings[at];
        json!({ "path": ctx.display(&file.path), "line": finding.line() })
    };
    let rounded = |similarity: f32| (f64::from(similarity) * 1000.0).round() / 1000.0;
    let pair = |found: &Match| {
        let similarity = rounded(found.similarity);
        json!({ "a": name(found.with), "b": name(found.other), "similarity": similarity, "reasons": found.reasons })
    };
    let nearest = |own: usize| {
        let (other, similarity) = pool.nearest(own)?;
        Some(json!({ "of": name(own), "is": name(other), "similarity": rounded(similarity) }))
    };
    let groups = survey.groups.iter();
    let asked = only.map_or(0..pool.findings.len(), |only| only..only + 1);
    json!({
        "groups": groups.clone().map(|group| group.members().map(name).collect::<Value>()).collect::<Value>(),
        "duplicates": groups.flat_map(|group| &group.duplicates).map(pair).collect::<Value>(),
        "similar": survey.similar.iter().map(pair).collect::<Value>(),
        "nearest": asked.filter_map(nearest).collect::<Value>(),
    })
}
