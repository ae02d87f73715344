//! `findings review record`

use std::path::PathBuf;

use anyhow::{Context as _, Result};
use findings_review::{Confidence, DocumentKind, ItemStatus, Judgement, STATE_FILE, Status};
use findings_syntax::Severity;
use schemars::JsonSchema;
use serde::Deserialize;

use super::folder::{OpenReview, ensure_saved};
use crate::arguments::{Spelt, Word, one_or_many};
use crate::command::Command;
use crate::{Context, Outcome};

/// Write a finding's outcome: its document and its RESULT
#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
#[command(
    after_help = "What is not passed is read from the finding's document, if you have written one."
)]
pub(crate) struct Record {
    /// The review's folder; or the finding's ISSUE.md, DISPUTE.md or DUPLICATE.md, which tells the id and the outcome
    #[arg(required = true)]
    folder: PathBuf,
    /// The finding's id
    id: Option<String>,
    /// confirmed, overstated, disputed or duplicate
    outcome: Option<Word<Status>>,
    /// The severity as you assess it [default: the auditor's]
    #[arg(long)]
    severity: Option<Word<Level>>,
    /// The auditor's severity [default: the report's]
    #[arg(long, value_name = "SEVERITY")]
    claimed: Option<Word<Level>>,
    /// From 0 to 3 each: the summary's clarity, the evidence, and the recommended fix
    #[arg(long, value_name = "N,N,N")]
    marks: Option<Word<Marks>>,
    /// How sure you are of the outcome: high, medium or low
    #[arg(long, value_name = "LEVEL")]
    confidence: Option<Word<Confidence>>,
    /// How sure you are of the severity [default: as --confidence]
    #[arg(long, value_name = "LEVEL")]
    severity_confidence: Option<Word<Confidence>>,
    /// The finding that this one duplicates
    #[arg(long, value_name = "ID")]
    of: Option<String>,
    /// One line for RESULT; it also opens a new document [default: the title]
    #[arg(long)]
    summary: Option<String>,
    /// Text to add under a heading of the document
    #[arg(long, value_name = "HEADING=TEXT")]
    #[serde(deserialize_with = "one_or_many")]
    section: Vec<Word<Section>>,
    /// Change an outcome that is recorded already. A document of another kind is renamed, not deleted
    #[arg(long)]
    replace: bool,
}

/// A severity on the review's own scale, which has no Gas.
#[derive(Clone)]
struct Level(Severity);

type Marks = [u8; 3];

/// A heading, and the text to go under it.
type Section = (String, String);

impl Command for Record {
    const NAME: &str = "review record";

    fn run(self, ctx: &Context) -> Result<Outcome> {
        let mut open = OpenReview::find(ctx, Some(&self.folder))?;
        let status = self.outcome.map(|word| word.0);
        let (id, status) = match self.id {
            Some(id) => (id, status),
            None => {
                let document = ctx.named(&self.folder);
                let kind = DocumentKind::of(&document).context("give the finding's id, or open an ISSUE.md, a DISPUTE.md or a DUPLICATE.md first")?;
                ensure_saved(ctx, &document)?;
                let item = open.review.item_of(&document).with_context(|| {
                    format!("{STATE_FILE} does not list this finding; add its row")
                })?;
                (item.listed.id.clone(), status.or(Some(kind.status())))
            }
        };
        let severity = |word: Option<Word<Level>>| word.map(|Word(Level(severity))| severity);
        let judgement = Judgement {
            status,
            claimed: severity(self.claimed),
            assessed: severity(self.severity),
            marks: self.marks.map(|word| word.0),
            validity_confidence: self.confidence.map(|word| word.0),
            severity_confidence: self.severity_confidence.map(|word| word.0),
            duplicate_of: self.of,
            summary: self.summary,
            sections: self.section.into_iter().map(|word| word.0).collect(),
            is_from_an_editor: !ctx.frontend.takes_flags(),
        };
        let item = open.record(ctx, &id, &judgement, self.replace)?;

        let ws = open.workspace();
        for file in item.missing() {
            let path = ws.path_of(&open.review.name_in(&item.listed.id, file));
            ctx.warn(format!("{} is still to be written", ctx.display(&path)));
        }
        let entry = item
            .entry()
            .with_context(|| format!("the result of {id} cannot be read back; check its RESULT"))?;
        let message = format!("Recorded {} as {}.", item.listed.id, entry.status.name());
        Ok(Outcome::of_data(&ItemStatus::new(&ws, &item)).text(entry.to_string()).message(message))
    }
}

impl Spelt for Status {
    fn read(word: &str) -> Option<Self> {
        Self::parse(word)
    }

    fn expected() -> String {
        "confirmed, overstated, disputed or duplicate".into()
    }
}

impl Spelt for Level {
    fn read(word: &str) -> Option<Self> {
        findings_review::severity(word).map(Self)
    }

    fn expected() -> String {
        "critical, high, medium, low or informational".into()
    }
}

impl Spelt for Confidence {
    fn read(word: &str) -> Option<Self> {
        Self::parse(word)
    }

    fn expected() -> String {
        "high, medium or low".into()
    }
}

impl Spelt for Marks {
    fn read(word: &str) -> Option<Self> {
        let mark = |text: &str| text.trim().parse().ok().filter(|mark| *mark <= 3);
        word.split(',').map(mark).collect::<Option<Vec<u8>>>()?.try_into().ok()
    }

    fn expected() -> String {
        "three marks from 0 to 3, such as 3,2,2".into()
    }
}

impl Spelt for Section {
    fn read(word: &str) -> Option<Self> {
        word.split_once('=').map(|(heading, text)| (heading.to_owned(), text.to_owned()))
    }

    fn expected() -> String {
        "a heading, `=` and the text".into()
    }
}
