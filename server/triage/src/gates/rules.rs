//! Gate 3: does it keep the program's rules, and the platform's where the program is silent?

use findings_platforms::criteria::{
    Criteria, DecidedBy, Invalidator, Prose, Raised, State, answers,
};
use findings_platforms::program::{AssetPlace, Attribution, Clause, Fit, Vocabulary};
use findings_syntax::{Reply, key};
use findings_text::paths;
use findings_text::phrases::Found;

use super::resemblance::{Gist, Resemblance, decided_first};
use super::{NamedAsset, question_id};
use crate::hazards::{self, HazardKind};
use crate::{Case, GateResult, Question, Remark, excerpt};

/// The question that a live target in the PoC raises.
pub const TESTED_LIVE: &str = "tested_live";

impl Case<'_> {
    pub(super) fn program_rules(&self) -> Vec<Remark> {
        let prose = Prose::of(self.finding);
        let mut remarks = self.own_exclusions(&prose);
        remarks.extend(self.default_exclusions(&prose));
        remarks.extend(self.live_testing());
        if remarks.is_empty() {
            remarks.push(
                self.passing(
                    "its wording runs into no exclusion of the program's or of Immunefi's",
                ),
            );
        }
        remarks.extend(self.other_terms());
        remarks
    }

    fn own_exclusions(&self, prose: &Prose) -> Vec<Remark> {
        let categories = self.categories();
        let applies =
            |clause: &&Clause| clause.category.is_none_or(|own| categories.contains(&own));
        let clauses: Vec<_> = self.program.restrictions().filter(applies).collect();
        if clauses.is_empty() {
            return Vec::new();
        }
        let subject =
            self.target().map(|target| paths::file_name(&target.shown)).unwrap_or_default();
        let gist = Gist::of(self.finding, subject);
        let phrases = self
            .program
            .phrases
            .as_ref()
            .filter(|_| clauses.iter().any(|clause| clause.cue.is_some()));
        let sentences = prose.title.iter().chain(&prose.sentences);
        let found: Vec<Found> =
            sentences.filter_map(|sentence| Some(phrases?.find(&sentence.words))).collect();
        let sign = |clause: &Clause| match &clause.cue {
            Some(cue) => {
                let span = found
                    .iter()
                    .find_map(|found| found.cue(cue))?
                    .into_iter()
                    .reduce(|a, b| a.join(b))?;
                Some(Resemblance {
                    span,
                    words: format!("\"{}\"", excerpt(self.finding.slice(span))),
                })
            }
            None => gist.resembles_exclusion(clause.vocabulary()),
        };
        decided_first(clauses.into_iter().filter_map(|clause| self.exclusion(clause, sign(clause))))
    }

    fn exclusion(&self, clause: &Clause, sign: Option<Resemblance>) -> Option<Remark> {
        let whose = if clause.user_supplied {
            "the guidance that you supplied"
        } else {
            "the program's exclusion"
        };
        let quoted = excerpt(&clause.text);
        let id = question_id("excluded_by", clause.id.as_deref(), &clause.text);
        let question =
            Question::new(self.finding, id, format!("Does {whose} cover it: \"{clause}\"?"))
                .about(&clause.text);
        let (span, text) = match sign {
            Some(like) => {
                (like.span, format!("it says {}, so {whose} \"{quoted}\" may cover it", like.words))
            }
            None => (
                question.span.filter(|_| question.answer.is_some())?,
                format!("there is {whose} \"{quoted}\""),
            ),
        };
        let source = self.program.source(clause.source.as_deref(), clause.user_supplied);
        Some(
            Remark::new(GateResult::Uncertain, span, text)
                .citing(source)
                .decided_by(question, Reply::Yes),
        )
    }

    fn default_exclusions(&self, prose: &Prose) -> Vec<Remark> {
        let criteria = self.program.defaults();
        let mut raised = criteria.raised(self.finding, prose, &[], &self.ws.settings().score);
        raised.extend(
            self.in_test_file(&criteria)
                .filter(|own| raised.iter().all(|other| other.index != own.index)),
        );
        let remarks = raised.iter().filter_map(|raised| {
            let rule = &criteria.invalidators[raised.index];
            let is_ours = rule.confirmed && rule.decided_by != Some(DecidedBy::AnotherGate);
            is_ours.then(|| self.default_exclusion(&criteria, rule, raised))
        });
        remarks.collect()
    }

    fn default_exclusion(
        &self,
        criteria: &Criteria,
        rule: &Invalidator,
        raised: &Raised,
    ) -> Remark {
        let name = format!("Immunefi's default exclusion {} ({})", rule.id, rule.name);
        if let Some(why) = self.lifts(rule, raised) {
            return self.passing(format!("{name} gives way, as {why}"));
        }
        let (result, verb) = match raised.state {
            // Only a person can tell whether an exception holds.
            State::Triggered if raised.is_answered || rule.exceptions.is_empty() => {
                (GateResult::Fail, "applies")
            }
            State::Triggered | State::Suspected => (GateResult::Uncertain, "may apply"),
            State::Dismissed => (GateResult::Pass, "does not apply"),
        };
        let mut remark = Remark::new(result, raised.span, format!("{name} {verb}: {}", raised.why));
        let recorded = answers(criteria, self.finding)
            .find(|entry| entry.rule.is_some_and(|own| own.id == rule.id));
        if raised.is_answered || raised.state != State::Dismissed {
            let text =
                format!("Does {name} apply? {} {}", rule.when, rule.unless().unwrap_or_default());
            let entry = recorded.map(|entry| entry.field);
            remark = remark.asking(Question::under(
                key::INVALIDATORS,
                entry,
                criteria.key_of(rule),
                text.trim_end().into(),
            ));
        }
        remark.citing(Attribution::platform(&rule.source))
    }

    /// Why the program's own terms set a default aside, if they do.
    fn lifts(&self, rule: &Invalidator, raised: &Raised) -> Option<String> {
        if self.program.waived_defaults.iter().any(|id| id.eq_ignore_ascii_case(&rule.id)) {
            return Some("the program waives it".into());
        }
        if excludes_tests(rule) && self.lists_test_file() {
            return Some("the program lists the file".into());
        }
        let is_real = |target: &NamedAsset| {
            target.fit == Fit::Yes && !target.places.iter().any(AssetPlace::is_for_testing)
        };
        if excludes_tests(rule) && !raised.is_answered && self.target().is_some_and(is_real) {
            return Some("the affected asset is no test".into());
        }
        let words = Vocabulary::of(self.finding.slice(raised.span));
        let has_them = |name: &str| {
            !words.is_empty() && words.shared_words(&Vocabulary::of(name)).len() == words.len()
        };
        let impact = self.impacts().find(|impact| !raised.is_answered && has_them(&impact.name))?;
        Some(format!("the program pays for \"{}\"", impact.line()))
    }

    fn lists_test_file(&self) -> bool {
        let listed =
            self.target().filter(|target| target.fit == Fit::Yes).map(|target| &target.assets);
        listed.is_some_and(|assets| {
            assets.iter().flat_map(|asset| &asset.places).any(AssetPlace::is_for_testing)
        })
    }

    /// A listed folder or repository takes in its tests, which the default still excludes.
    fn in_test_file(&self, criteria: &Criteria) -> Option<Raised> {
        let is_test =
            |place: &AssetPlace| matches!(place, AssetPlace::Code { .. }) && place.is_for_testing();
        let target = self
            .target()
            .filter(|target| target.fit == Fit::Yes && target.places.iter().all(is_test))?;
        let index = criteria.invalidators.iter().position(excludes_tests)?;
        let why = format!("`{}` looks like a test or a mock", target.shown);
        Some(Raised {
            index,
            state: State::Suspected,
            span: target.span,
            why,
            fact: None,
            is_answered: false,
        })
    }

    fn live_testing(&self) -> Option<Remark> {
        let hazard = hazards::find(
            self.ws,
            self.file,
            self.finding,
            HazardKind::LiveTarget,
            Some(self.program),
        )
        .into_iter()
        .next()?;
        let question = "Was the PoC ever run against a public network or a production system? Immunefi bans that.";
        let remark = Remark::new(GateResult::Uncertain, hazard.span, hazard.what)
            .citing(Attribution::platform(&self.program.defaults().poc.source));
        Some(remark.decided_by(Question::new(self.finding, TESTED_LIVE, question), Reply::Yes))
    }

    fn other_terms(&self) -> Option<Remark> {
        let program = self.program;
        let count = program
            .restrictions()
            .chain(&program.poc_terms)
            .chain(&program.automation)
            .chain(&program.terms)
            .count();
        let question = "Does the report keep every exclusion and term in the program file, and any rule on automation tools?";
        let remark =
            self.passing(format!("the program's own clauses ({count}) are yours to read in full"));
        (count > 0).then(|| {
            remark.decided_by(Question::new(self.finding, "terms_kept", question), Reply::No)
        })
    }
}

fn excludes_tests(rule: &Invalidator) -> bool {
    rule.decided_by == Some(DecidedBy::FileRole)
}
