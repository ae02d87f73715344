//! Gate 4: does the program list the chosen impact? The impact then fixes the severity.

use std::collections::BTreeSet;

use findings_platforms::program::{AssetPlace, Category, Fit, Impact};
use findings_syntax::{Reply, Severity, key};
use findings_text::Edit;
use findings_text::phrases::Words;

use crate::selection::{self, Selected, head};
use crate::{Case, GateResult, Question, Remark, Todo, Weight, excerpt};

const MOST_CHOICES: usize = 32;

/// An impact that the report selects, and the listed one that it is.
pub(crate) struct Choice<'a> {
    selected: Selected,
    listed: Option<&'a Impact>,
}

impl<'a> Case<'a> {
    pub(super) fn impact(&self) -> Vec<Remark> {
        if self.choices().is_empty() {
            let todo = Todo::new(
                Weight::Blocking,
                key::PROGRAM_IMPACT,
                "set `program_impact:` to the listed impact that the report shows",
            );
            return vec![
                Remark::new(
                    GateResult::Uncertain,
                    self.finding.anchor(),
                    "the report selects no impact",
                )
                .needing(todo),
            ];
        }
        let judge = |choice: &Choice| match choice.listed {
            Some(impact) => self.listed_impact(&choice.selected, impact),
            None => self.unlisted_impact(&choice.selected),
        };
        let mut remarks: Vec<_> = self.choices().iter().map(judge).collect();
        // One impact in scope is enough, and the rest are then only to be mended.
        let best = remarks.iter().map(|remark| remark.result).min().unwrap_or(GateResult::Pass);
        for remark in remarks.iter_mut().filter(|remark| remark.result > best) {
            let change = format!("replace or remove an impact: {}", remark.text);
            (remark.result, remark.todo) =
                (best, Some(Todo::new(Weight::Material, key::PROGRAM_IMPACT, change)));
        }
        remarks
    }

    /// The listed impacts that the report selects.
    pub(crate) fn impacts(&self) -> impl Iterator<Item = &'a Impact> {
        self.choices().iter().filter_map(|choice| choice.listed)
    }

    /// The category and the severity of each of them that has a severity.
    pub(crate) fn ratings(&self) -> impl Iterator<Item = (Category, Severity)> {
        self.impacts().filter_map(|impact| Some((self.category_of(Some(impact)), impact.severity?)))
    }

    /// The most severe of them.
    pub(crate) fn gravest_impact(&self) -> Option<&'a Impact> {
        self.impacts().min_by_key(|impact| impact.severity)
    }

    /// The change that makes the claimed severity that of the impact, if it is not.
    pub fn severity_todo(&self) -> Option<Todo> {
        let impact = self.gravest_impact()?;
        let severity =
            impact.severity.filter(|severity| Some(*severity) != self.finding.severity())?;
        let claim = self.finding.claim.as_ref();
        let is_word = |written: &str| Severity::parse(written).is_some();
        let fix = match claim
            .filter(|claim| self.finding.span.covers(claim.span) && is_word(&claim.written))
        {
            Some(claim) => Edit::replace(claim.span, severity.name()),
            None => self.finding.set_field(key::SEVERITY, severity.name()),
        };
        let instead = claim.map(|claim| format!(", not {}", claim.written)).unwrap_or_default();
        let change = format!(
            "claim {severity}{instead}: that is the program's severity for \"{}\"",
            excerpt(&impact.name)
        );
        Some(Todo::new(Weight::Material, "severity", change).made_by(fix))
    }

    /// The categories that the report touches. There is at least one.
    pub(crate) fn categories(&self) -> BTreeSet<Category> {
        let of_impacts: BTreeSet<_> = self.impacts().filter_map(|impact| impact.category).collect();
        let mut categories = of_impacts.clone();
        for target in self.targets().iter().filter(|target| target.fit == Fit::Yes) {
            // One repository is often listed in several categories, and the impact tells which is meant.
            if !target.assets.iter().any(|asset| of_impacts.contains(&asset.category)) {
                categories.extend(target.assets.first().map(|asset| asset.category));
            }
        }
        if categories.is_empty() {
            let is_site = self.target().is_some_and(|target| {
                matches!(target.places.first(), Some(AssetPlace::Site { .. }))
            });
            let of_code = self
                .program
                .assets
                .iter()
                .map(|asset| asset.category)
                .filter(|own| *own != Category::WebApp)
                .min();
            categories.insert(if is_site { Category::WebApp } else { of_code.unwrap_or_default() });
        }
        categories
    }

    /// The category that the program's terms for `impact` are read in.
    pub(crate) fn category_of(&self, impact: Option<&Impact>) -> Category {
        impact
            .and_then(|impact| impact.category)
            .or_else(|| self.categories().pop_first())
            .unwrap_or_default()
    }

    fn choices(&self) -> &[Choice<'a>] {
        self.choices.get_or_init(|| {
            let choose = |selected: Selected| {
                let listed = selected.listed(self.program);
                let listed = listed
                    .iter()
                    .find(|impact| self.suits_asset(impact))
                    .or(listed.first())
                    .copied();
                Choice { selected, listed }
            };
            selection::impacts(self.finding).into_iter().take(MOST_CHOICES).map(choose).collect()
        })
    }

    /// Whether `impact` is of the category of an asset in the report. With no listed asset, any is.
    pub fn suits_asset(&self, impact: &Impact) -> bool {
        let listed = self.targets().iter().filter(|target| target.fit == Fit::Yes);
        let mut assets = listed.flat_map(|target| &target.assets).peekable();
        assets.peek().is_none() || assets.any(|asset| impact.is_for(asset.category))
    }

    fn listed_impact(&self, selected: &Selected, impact: &Impact) -> Remark {
        let (name, category) = (excerpt(&impact.name), self.category_of(Some(impact)));
        let severity = impact.severity.map_or("", Severity::name);
        let text = format!("\"{name}\" is listed as {severity} for {category} assets");
        let mut remark = Remark::new(GateResult::Pass, selected.span, text)
            .citing(self.program.source_of_impact(impact));
        if !self.suits_asset(impact) {
            let question = format!(
                "Does the attack cross from the selected asset into a {category} asset of the program?"
            );
            let change = format!(
                "choose an impact of the asset's category, or add the {category} asset to `asset:`"
            );
            remark.result = GateResult::Uncertain;
            remark.text.push_str(", and the selected asset is not one");
            let remark = remark.needing(Todo::new(Weight::Blocking, key::PROGRAM_IMPACT, change));
            return remark.decided_by(
                Question::new(self.finding, "crosses_categories", question)
                    .about(&category.to_string()),
                Reply::No,
            );
        }
        if !selected.value.split_whitespace().eq(impact.name.split_whitespace()) {
            let todo = Todo::new(
                Weight::Material,
                key::PROGRAM_IMPACT,
                format!("write the impact as the program does: \"{}\"", impact.line()),
            );
            remark = remark.needing(todo.made_by(selected.replaced_by(&impact.line())));
        }
        remark
    }

    fn unlisted_impact(&self, selected: &Selected) -> Remark {
        let text = format!("\"{}\" is not among the program's impacts", excerpt(&selected.value));
        let source = self.program.impacts.first().map_or_else(
            || self.program.source(None, false),
            |any| self.program.source_of_impact(any),
        );
        let near = self.near_impacts(&selected.value);
        let Some(first) = near.first() else {
            return Remark::new(GateResult::Fail, selected.span, text).citing(source);
        };
        let names: Vec<_> =
            near.iter().take(3).map(|impact| format!("\"{}\"", impact.line())).collect();
        let mut todo = Todo::new(
            Weight::Blocking,
            key::PROGRAM_IMPACT,
            format!("if the report shows it, select {}", names.join(" or ")),
        );
        if near.len() == 1 {
            todo = todo.made_by(selected.replaced_by(&first.line()));
        }
        Remark::new(GateResult::Uncertain, selected.span, format!("{text}, though one is close"))
            .citing(source)
            .needing(todo)
    }

    /// The listed impacts that `written` may be a slip for, or that the program has reworded it as.
    fn near_impacts(&self, written: &str) -> Vec<&'a Impact> {
        const ALIKE: f64 = 0.85;
        let plain = |text: &str| Words::new(head(text), 0).as_str().to_owned();
        let own = plain(written);
        // A standard impact is no slip, however little sets it apart from another.
        let is_standard = self
            .program
            .standard_impacts()
            .iter()
            .flatten()
            .any(|impact| plain(&impact.name) == own);
        let is_near = |impact: &&Impact| {
            let listed = plain(&impact.name);
            let has_every_word = || {
                own.contains(' ')
                    && own.split(' ').all(|word| listed.split(' ').any(|other| other == word))
            };
            let is_misspelt = || {
                own.len() <= 2 * listed.len()
                    && strsim::normalized_levenshtein(&own, &listed) >= ALIKE
            };
            let is_extended = |short: &str, long: &str| {
                !short.is_empty() && format!("{long} ").starts_with(&format!("{short} "))
            };
            is_extended(&own, &listed)
                || is_extended(&listed, &own)
                || (!is_standard && (has_every_word() || is_misspelt()))
        };
        self.program
            .impacts
            .iter()
            .filter(is_near)
            .filter(|impact| self.suits_asset(impact))
            .collect()
    }
}
