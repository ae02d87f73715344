//! `findings review`: grades someone else's report, one finding at a time.

mod folder;
mod init;
mod record;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use findings_review::{Item, ItemStatus, ReviewStatus, SCORECARD_FILE, STATE_FILE, briefing};
use findings_text::{Page, plural};
use findings_workspace::Change;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use self::folder::OpenReview;
pub(super) use self::folder::project_root;
pub(super) use self::init::Init;
pub(super) use self::record::Record;
use crate::arguments::one_or_many;
use crate::command::Command;
use crate::seal::sealed;
use crate::{Context, Format, Outcome};

/// How many findings are in progress at once, unless the user says otherwise.
const SLOTS: usize = 3;

/// Hand out findings that touch different files, and mark them as in progress
#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Next {
    /// The review's folder, or a file in it [default: the only review]
    folder: Option<PathBuf>,
    /// How many may be in progress at once [default: 3]
    #[arg(long)]
    slots: Option<NonZeroUsize>,
    /// Hand out nothing, and put this unfinished finding back
    #[arg(long, value_name = "ID", conflicts_with = "slots")]
    #[serde(deserialize_with = "one_or_many")]
    release: Vec<String>,
}

/// Bring STATE.md up to date with the results, and name what is missing
#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Status {
    /// The review's folder, or a file in it [default: the only review]
    folder: Option<PathBuf>,
}

/// Write SCORECARD.md, with the report's score out of 100
#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Scorecard {
    /// The review's folder, or a file in it [default: the only review]
    folder: Option<PathBuf>,
    /// Replace the file even if it was edited, or findings did not write it
    #[arg(long)]
    force: bool,
}

impl Command for Next {
    const NAME: &str = "review next";

    fn run(self, ctx: &Context) -> Result<Outcome> {
        let mut open = OpenReview::find(ctx, self.folder.as_deref())?;
        self.release
            .iter()
            .try_for_each(|id| open.review.release(id))
            .map_err(|why| anyhow!(why))?;
        let slots =
            if self.release.is_empty() { self.slots.map_or(SLOTS, NonZeroUsize::get) } else { 0 };
        let taken = open.hand_out(ctx, slots)?;
        open.other_checkout().iter().for_each(|problem| ctx.warn(problem));

        let (ws, review) = (open.workspace(), &open.review);
        let is_earlier = |item: &&Item| {
            item.is_pending() && taken.iter().all(|new| new.listed.id != item.listed.id)
        };
        let earlier: Vec<&str> =
            review.items.iter().filter(is_earlier).map(|item| item.listed.id.as_str()).collect();
        let findings: Vec<_> = taken.iter().map(|item| ItemStatus::new(&ws, item)).collect();
        let outcome = Outcome::of_data(&json!({ "findings": findings, "in_progress": earlier }));
        if ctx.wants_json() {
            return Ok(outcome);
        }
        if taken.is_empty() && !earlier.is_empty() && self.release.is_empty() {
            ctx.note(format!(
                "Nothing can be handed out beside {}. Record one, or put it back with --release.",
                earlier.join(", ")
            ));
        }
        let counts = ReviewStatus::new(&ws, review).counts();
        ctx.note(&counts);
        if taken.is_empty() {
            return Ok(outcome.message(format!("Nothing can be handed out: {counts}.")));
        }
        let mut page = Page::new("Findings to review");
        for item in &taken {
            let (heading, mut details) = briefing(review, item);
            details.push(format!(
                "folder: {}",
                ctx.display(&ws.path_of(&review.name_in(&item.listed.id, "")))
            ));
            page.heading(2, heading);
            page.list(details);
        }
        Ok(outcome.page(page))
    }
}

impl Command for Status {
    const NAME: &str = "review status";

    fn run(self, ctx: &Context) -> Result<Outcome> {
        let open = OpenReview::find(ctx, self.folder.as_deref())?;
        if open.save(ctx)? {
            ctx.note(format!("Brought {STATE_FILE} up to date."));
        }
        let status = ReviewStatus::new(&open.workspace(), &open.review);
        Ok(Outcome::of_data(&status)
            .page(status.page(open.review.report_name()))
            .with_errors_if(!status.problems.is_empty()))
    }
}

impl Command for Scorecard {
    const NAME: &str = "review scorecard";

    fn run(self, ctx: &Context) -> Result<Outcome> {
        let open = OpenReview::find(ctx, self.folder.as_deref())?;
        let (scorecard, path) =
            (findings_review::Scorecard::new(&open.review), open.path(SCORECARD_FILE));
        let page = scorecard.page();
        ctx.save(
            open.workspace().root(),
            &Change::default().write(
                path.clone(),
                sealed(page.markdown(), Format::Markdown),
                self.force,
            ),
        )?;
        ctx.show(path.clone());

        open.review.problems().iter().for_each(|problem| ctx.warn(problem));
        if !scorecard.unreviewed.is_empty() {
            ctx.warn(format!(
                "the score is provisional: it leaves out {} with no result",
                plural(scorecard.unreviewed.len(), "finding")
            ));
        }
        if !open.review.knows_report {
            ctx.warn(format!("the report is not under the root, so a finding that its auditor marked invalid is known only while it is in the table of {STATE_FILE}"));
        }
        let outcome = Outcome::of_data(&scorecard);
        Ok(match ctx.format {
            None | Some(Format::Text) => outcome.text(format!(
                "Audit Quality Score: {} / 100\n{}",
                scorecard.score_text(),
                ctx.display(&path)
            )),
            _ => outcome.page(page),
        })
    }
}
