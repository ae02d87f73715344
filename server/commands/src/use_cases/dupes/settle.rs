//! One decision about one finding, and another or the rest of its group.

use anyhow::{Context as _, Result, bail, ensure};
use findings_dupes::{Decision, group_of, label};
use findings_text::plural;
use findings_workspace::{Change, Filed, Workspace};
use serde_json::json;

use crate::{Context, Outcome, Question};

pub(super) struct One<'a> {
    pub ctx: &'a Context<'a>,
    pub ws: &'a Workspace<'a>,
    pub this: Filed<'a>,
    /// The labels that the user gave.
    pub others: &'a [String],
}

impl<'a> One<'a> {
    pub fn settle(&self, decision: Option<String>) -> Result<Outcome> {
        let that = self.other()?;
        let decision = self.decision(decision, "this", &label(self.ws, that))?;
        self.carry_out(&[self.this], that, decision)
    }

    pub fn keep(&self, decision: Option<String>) -> Result<Outcome> {
        let rest = self.rest()?;
        let decision = self.decision(decision, "the rest", &label(self.ws, self.this))?;
        self.carry_out(&rest, self.this, decision)
    }

    pub fn take_out(&self) -> Result<Outcome> {
        let change = findings_dupes::take_out(self.ws, self.this, &self.rest()?)?;
        self.made(
            &change,
            Decision::Distinct,
            format!("Took {} out of its group.", label(self.ws, self.this)),
        )
    }

    /// The one that was named. The members of this finding's group are offered first.
    pub fn other(&self) -> Result<Filed<'a>> {
        ensure!(self.others.len() <= 1, "this is about two findings; name one other");
        if let Some(name) = self.others.first() {
            return self.called(name);
        }
        let group = group_of(self.ws, self.this);
        let mut all: Vec<Filed> =
            self.ws.findings().filter(|it| !std::ptr::eq(it.1, self.this.1)).collect();
        all.sort_by_key(|it| {
            group.iter().position(|member| std::ptr::eq(member.1, it.1)).unwrap_or(usize::MAX)
        });
        let question = Question::pick(
            "Which is the other finding?",
            all.iter().map(|it| (label(self.ws, *it), it.1.heading())),
        );
        self.called(&self.ctx.ask(
            "other",
            None,
            question.detailed(all.iter().map(|it| label(self.ws, *it))),
        )?)
    }

    fn rest(&self) -> Result<Vec<Filed<'a>>> {
        let mut rest = match self.others {
            [] => group_of(self.ws, self.this),
            named => named.iter().map(|name| self.called(name)).collect::<Result<_>>()?,
        };
        let mut seen = vec![self.this.1];
        rest.retain(|(_, it)| {
            let is_new = seen.iter().all(|known| !std::ptr::eq(*known, *it));
            seen.push(it);
            is_new
        });
        ensure!(
            !rest.is_empty(),
            "{} is in no group of duplicates{}",
            label(self.ws, self.this),
            self.ctx.by_flag_or("; name the others with --other", " any more")
        );
        Ok(rest)
    }

    fn called(&self, name: &str) -> Result<Filed<'a>> {
        let is_it = |it: &Filed| !std::ptr::eq(it.1, self.this.1) && label(self.ws, *it) == name;
        match self.ws.findings().filter(is_it).collect::<Vec<_>>()[..] {
            [only] => Ok(only),
            [] => bail!(
                "there is no other finding {name}; give its path from the root, or ask for the actions again"
            ),
            _ => bail!("several findings are called {name}; give each an id of its own"),
        }
    }

    fn decision(&self, given: Option<String>, these: &str, that: &str) -> Result<Decision> {
        let order =
            [Decision::Merge, Decision::Dismiss, Decision::CrossReference, Decision::Distinct];
        let question = Question::pick(
            "What is to be done?",
            order.map(|it| (it.name(), it.label(these, that))),
        );
        let name = self.ctx.ask_choice("decision", given, question)?;
        order.into_iter().find(|it| it.name() == name).context("the decision was checked")
    }

    fn carry_out(&self, these: &[Filed], that: Filed, decision: Decision) -> Result<Outcome> {
        let change = findings_dupes::settle(self.ws, these, that, decision)?;
        let that = label(self.ws, that);
        let these = match these {
            [only] => label(self.ws, *only),
            several => plural(several.len(), "finding"),
        };
        let message = match decision {
            Decision::Merge => format!(
                "Merged {these} into {that}. Read it through, and check its severity. The originals are in `dismissed`."
            ),
            Decision::Dismiss => format!("Kept {that}, and moved {these} to `dismissed`."),
            Decision::CrossReference => format!("Cross-referenced {these} and {that}."),
            Decision::Distinct => format!("Marked {these} as distinct from {that}."),
        };
        self.made(&change, decision, message)
    }

    fn made(&self, change: &Change, decision: Decision, message: String) -> Result<Outcome> {
        self.ctx.apply(self.ws.root(), change)?;
        let done = self.ctx.describe(change);
        Ok(Outcome::of_data(&json!({ "decision": decision.name(), "done": done }))
            .text(done.join("\n"))
            .message(message))
    }
}
