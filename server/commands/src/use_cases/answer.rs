//! `findings answer`: records in a finding what only its author can decide.

use std::path::PathBuf;

use anyhow::{Context as _, Result};
use findings_score::{Flag, Rating, Signal};
use findings_syntax::{Answer, Reply, key, yaml};
use findings_workspace::Change;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::audit::Audit;
use crate::command::Command;
use crate::{Context, Format, Outcome, Question};

/// Say whether one of the platform's invalidators applies
#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct AnswerRule {
    /// The finding; in a report, as FILE:LINE
    #[arg(required = true)]
    file: PathBuf,
    /// The invalidator's id, such as AI-21
    rule: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    ruling: Ruling,
}

/// Say whether one of the score's red flags applies
#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct AnswerFlag {
    /// The finding; in a report, as FILE:LINE
    #[arg(required = true)]
    file: PathBuf,
    /// unrealistic_preconditions, symptom, common_pattern or speculative_impact
    flag: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    ruling: Ruling,
}

#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
struct Ruling {
    /// It applies [default: it does not]
    #[arg(long)]
    applies: bool,
    /// Why, in a few words
    #[arg(long)]
    reason: Option<String>,
}

/// Rate one of the score's quality signals yourself
#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct AnswerSignal {
    /// The finding; in a report, as FILE:LINE
    #[arg(required = true)]
    file: PathBuf,
    /// The signal's key, such as poc or root_cause
    signal: Option<String>,
    /// strong, weak or missing
    rating: Option<String>,
}

/// Answer an open question of triage
#[derive(Default, clap::Args, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct AnswerTriage {
    /// The finding; in a report, as FILE:LINE
    #[arg(required = true)]
    file: PathBuf,
    /// The question's id, as `findings triage` shows it
    question: Option<String>,
    /// yes or no
    answer: Option<String>,
    /// Why, in a few words
    #[arg(long)]
    reason: Option<String>,
    /// The program file [default: `program` in findings.toml]
    #[arg(long, value_name = "FILE")]
    program: Option<PathBuf>,
}

impl Command for AnswerRule {
    const NAME: &str = "answer rule";
    const FORMATS: &[Format] = Format::OF_A_LINE;

    fn run(self, ctx: &Context) -> Result<Outcome> {
        let audit = Audit::open_one(ctx, &self.file)?;
        let criteria = audit.workspace().criteria(audit.finding(ctx)?.1)?;
        let choices = criteria
            .invalidators
            .iter()
            .map(|rule| (&rule.id, format!("{} ({})", rule.name, rule.id)));
        let prompt = if self.ruling.applies {
            "Which invalidator applies?"
        } else {
            "Which invalidator does not apply?"
        };
        let id = ctx.ask("rule", self.rule, Question::pick(prompt, choices))?;
        let rule = criteria.id_in(&id).and_then(|id| criteria.invalidator(id));
        let rule = rule.with_context(|| format!("{} has no invalidator `{id}`", criteria.label))?;
        let ruling = self.ruling.written(ctx, &rule.name)?;
        record(ctx, &audit, key::INVALIDATORS, &criteria.key_of(rule), &ruling)
    }
}

impl Command for AnswerFlag {
    const NAME: &str = "answer flag";
    const FORMATS: &[Format] = Format::OF_A_LINE;

    fn run(self, ctx: &Context) -> Result<Outcome> {
        let audit = Audit::open_one(ctx, &self.file)?;
        let choices = Flag::ALL.map(|flag| (flag.key(), flag.label()));
        let flag = ctx.ask_choice("flag", self.flag, Question::pick("Which red flag?", choices))?;
        let label = Flag::ALL.into_iter().find(|it| it.key() == flag).map_or("", Flag::label);
        record(ctx, &audit, key::RED_FLAGS, &flag, &self.ruling.written(ctx, label)?)
    }
}

impl Command for AnswerSignal {
    const NAME: &str = "answer signal";
    const FORMATS: &[Format] = Format::OF_A_LINE;

    fn run(self, ctx: &Context) -> Result<Outcome> {
        let audit = Audit::open_one(ctx, &self.file)?;
        let choices = Signal::ALL.map(|signal| (signal.key(), signal.label()));
        let signal = ctx.ask_choice(
            "signal",
            self.signal,
            Question::pick("Which signal do you rate?", choices),
        )?;
        let rating =
            ctx.ask("rating", self.rating, Question::pick_word("Your rating", Rating::ALL))?;
        let rating =
            Rating::parse(&rating).context("the rating must be strong, weak or missing")?;
        record(ctx, &audit, key::SIGNALS, &signal, rating.name())
    }
}

impl Command for AnswerTriage {
    const NAME: &str = "answer triage";
    const FORMATS: &[Format] = Format::OF_A_LINE;

    fn run(self, ctx: &Context) -> Result<Outcome> {
        let audit = Audit::open_one(ctx, &self.file)?;
        let triage = super::triage::of(ctx, &audit, self.program.as_deref())?;
        let open = &triage.open_questions;
        if open.is_empty() && self.question.is_none() {
            ctx.note("No question of the triage is open.");
            return Ok(Outcome::default());
        }
        let choices = open.iter().map(|open| (&open.id, &open.question));
        let only = open
            .first()
            .filter(|_| open.len() == 1 && self.answer.is_none())
            .map(|open| open.id.clone());
        let id = ctx.ask(
            "question",
            self.question.or(only),
            Question::pick("Which question?", choices),
        )?;
        let question = open.iter().chain(&triage.answers).find(|it| it.id == id);
        let question = question.with_context(|| {
            format!("`{id}` is not a question of the triage; run the triage again")
        })?;
        let word = ctx.ask(
            "answer",
            self.answer,
            Question::pick_word(&question.question, [Reply::Yes, Reply::No]),
        )?;
        let Answer { reply, .. } = Answer::parse(&word)
            .with_context(|| format!("`{word}` is no answer; expected `yes` or `no`"))?;
        let reason = ctx.ask(
            "reason",
            self.reason,
            Question::text("Why? A few words for the record, or none").or(""),
        )?;
        record(ctx, &audit, question.field, &id, &question.written(reply, &reason))
    }
}

impl Ruling {
    /// That `rule` applies, or why it does not. Where nobody can be asked, the reason is left out,
    /// and the rule `invalid-answer` hints that it should be added.
    fn written(self, ctx: &Context, rule: &str) -> Result<String> {
        let (reply, reason) = if self.applies {
            (Reply::Yes, self.reason.unwrap_or_default())
        } else {
            let question = Question::text(format!("\"{rule}\" does not apply, because")).or("");
            (Reply::No, ctx.ask("reason", self.reason, question)?)
        };
        Ok(Answer { reply, reason: reason.trim() }.as_ruling())
    }
}

fn record(
    ctx: &Context,
    audit: &Audit,
    field: &str,
    question: &str,
    answer: &str,
) -> Result<Outcome> {
    let filed @ (file, finding) = audit.finding(ctx)?;
    let edit = finding.set_entry(field, question, &yaml::quote(answer));
    ctx.apply(audit.root(), &Change::editing(file, vec![edit]))?;
    ctx.note(format!(
        "Recorded `{question}: {answer}` under `{field}` in {}.",
        ctx.place_of(filed)
    ));
    let path = ctx.display(&file.path);
    Ok(Outcome::of_data(
        &json!({ "path": path, "line": finding.line(), "field": field, "question": question, "answer": answer }),
    ))
}
