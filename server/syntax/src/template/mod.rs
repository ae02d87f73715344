//! The templates that findings are judged by, and the meaning of their headings.

mod detect;
mod headings;
mod severities;
mod skeleton;

use std::sync::Arc;

use headings::HeadingWords;
pub(crate) use headings::key;
pub(crate) use severities::SeverityWord;
use severities::SeverityWords;
pub use skeleton::{file_stem, slug};

pub(crate) use self::skeleton::SEVERITY_LABEL;
use crate::{Role, Severity, Template};

/// The built-in templates, after those of the team.
#[derive(Debug, PartialEq)]
pub struct Templates {
    all: Vec<Keyed>,
    generic: Arc<Template>,
    vocabulary: HeadingWords,
    severities: SeverityWords,
}

/// A template, with its headings reduced for comparison.
#[derive(Debug, PartialEq)]
struct Keyed {
    template: Arc<Template>,
    sections: Vec<String>,
    telltales: Vec<String>,
}

impl Templates {
    /// One of `templates` must be called `generic`: it serves a finding that fits no other.
    pub fn new(templates: Vec<Template>) -> Self {
        Self::keyed(
            templates.into_iter().map(Arc::new).collect(),
            HeadingWords::builtin(),
            SeverityWords::builtin(),
        )
    }

    /// These templates and a team's own, which replace those of the same name.
    #[must_use]
    pub fn with_custom(&self, custom: Vec<Template>) -> Self {
        let kept = self.iter().filter(|own| custom.iter().all(|team| team.name != own.name));
        let kept: Vec<_> = kept.cloned().collect();
        let labelled = custom.into_iter().map(|mut template| {
            if template.label.is_empty() {
                template.label.clone_from(&template.name);
            }
            Arc::new(template)
        });
        Self::keyed(
            labelled.chain(kept).collect(),
            self.vocabulary.clone(),
            self.severities.clone(),
        )
    }

    /// These templates, knowing a house's own words for severities and for sections.
    #[must_use]
    pub fn with_words<'w>(
        mut self,
        severities: impl IntoIterator<Item = (&'w String, &'w Severity)>,
        sections: impl IntoIterator<Item = (&'w String, &'w Role)>,
    ) -> Self {
        for (word, &severity) in severities {
            self.severities.learn(word, SeverityWord { severity, is_weak: false });
        }
        sections.into_iter().for_each(|(label, role)| self.vocabulary.learn(label, *role));
        self
    }

    fn keyed(
        templates: Vec<Arc<Template>>,
        mut vocabulary: HeadingWords,
        mut severities: SeverityWords,
    ) -> Self {
        for step in templates.iter().flat_map(|template| &template.severities) {
            if severities.read(&step.name).is_none() {
                severities
                    .learn(&step.name, SeverityWord { severity: step.severity, is_weak: false });
            }
        }
        for section in templates.iter().flat_map(|template| &template.sections).rev() {
            vocabulary.learn(&section.heading, section.role);
        }
        let generic = templates.iter().find(|template| template.name == "generic");
        let generic = generic.expect("a template is only ever replaced by its namesake").clone();
        let keyed = |template: Arc<Template>| Keyed {
            sections: template.sections.iter().map(|section| key(&section.heading)).collect(),
            telltales: template.telltales.iter().map(|heading| key(heading)).collect(),
            template,
        };
        Self { all: templates.into_iter().map(keyed).collect(), generic, vocabulary, severities }
    }

    /// The template of that dialect.
    pub fn get(&self, name: &str) -> Option<&Arc<Template>> {
        self.iter().find(|template| template.name == name)
    }

    /// The template that a new finding for `platform` starts from.
    pub fn for_platform(&self, platform: &str) -> Arc<Template> {
        self.iter().find(|template| template.serves(platform)).unwrap_or(&self.generic).clone()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Template>> {
        self.all.iter().map(|keyed| &keyed.template)
    }

    /// Whether `heading` is a section of any template.
    pub(crate) fn has_section(&self, heading: &str) -> bool {
        let key = key(heading);
        self.all.iter().any(|keyed| keyed.sections.contains(&key))
    }

    pub(crate) fn generic(&self) -> Arc<Template> {
        self.generic.clone()
    }

    /// What `word` means as a severity, in anyone's report.
    pub(crate) fn severity_word(&self, word: &str) -> Option<SeverityWord> {
        self.severities.read(word)
    }

    /// The role of a heading that is a known name and nothing more.
    pub fn role_named(&self, heading: &str) -> Option<Role> {
        self.vocabulary.named(heading)
    }

    /// The role of a heading, going by its words if it is no known name.
    pub fn role_of(&self, heading: &str) -> Option<Role> {
        self.vocabulary.named(heading).or_else(|| self.vocabulary.suggested(heading))
    }
}

impl Template {
    /// Whether its severities are the usual ones, and not a platform's own.
    pub fn has_common_scale(&self) -> bool {
        self.frontmatter || self.severities.is_empty()
    }

    /// The words of its scale with their meanings, highest first; the common scale if it has none.
    pub fn scale(&self) -> impl Iterator<Item = (&str, Severity)> {
        let common = if self.severities.is_empty() { &Severity::ALL[..] } else { &[] }.iter();
        let own = self.severities.iter().map(|step| (step.name.as_str(), step.severity));
        own.chain(common.map(|severity| (severity.name(), *severity)))
    }

    /// This template's own word for `severity`, if it accepts it.
    pub fn severity_name(&self, severity: Severity) -> Option<&str> {
        self.scale().find(|(_, meant)| *meant == severity).map(|(name, _)| name)
    }

    /// Reads a word of this template's scale, or of any platform's.
    pub(crate) fn read_severity(&self, word: &str) -> Option<Severity> {
        let own = self.severities.iter().find(|step| step.name.eq_ignore_ascii_case(word));
        own.map(|step| step.severity).or_else(|| Severity::parse(word))
    }

    fn serves(&self, platform: &str) -> bool {
        self.name == platform || self.platforms.iter().any(|served| served == platform)
    }
}

impl Role {
    /// Whether a section of that role, or of none, argues for the finding. A fix does not.
    pub const fn makes_the_case(role: Option<Self>) -> bool {
        !matches!(role, Some(Self::Recommendation | Self::References | Self::Discussion))
    }

    /// Whether a section of this role says what the flaw is.
    pub const fn describes(self) -> bool {
        matches!(self, Self::Summary | Self::Description | Self::Details | Self::RootCause)
    }
}
