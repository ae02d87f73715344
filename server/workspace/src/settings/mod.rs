//! `findings.toml`, over the editor's settings. The file may come from the audited repository, so
//! no setting names a program to run or a file outside the root.

mod dupes;
mod hidden;
mod load;
mod map;
mod poc;
mod report;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use findings_platforms::{Platform, ScoreSettings};
use findings_syntax::{Document, Role, Severity, Template, Templates};
use findings_text::paths;
use globset::GlobSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::dupes::*;
pub use self::hidden::{SCRATCH_FOLDER, STATE_FOLDER};
pub use self::load::{Layers, SettingsProblem, glob_of};
pub use self::map::*;
pub use self::poc::*;
pub use self::report::*;

pub const FILE_NAME: &str = "findings.toml";

/// The settings of one audit, from `findings.toml` at its root.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "kebab-case")]
pub struct Settings {
    /// Where the findings will be submitted. Unset, each finding's own template decides.
    pub platform: Option<String>,
    /// The audited commit. Cited lines mean its lines, unless a finding or a link pins another.
    pub commit: Option<String>,
    /// The commit that holds the client's fixes. `findings drift` reviews it, and replies cite its lines.
    pub fix_commit: Option<String>,
    /// The URL of the audited repository, for permalinks and for telling its links from others'. Git remotes count too.
    pub repository: Option<String>,
    /// The bounty program file that findings are triaged against.
    pub program: Option<String>,
    /// The folder for new findings; all Markdown in it is findings. The default is `grimoire/findings`.
    pub folder: Option<String>,
    /// Globs of further Markdown files that are findings, whatever they hold.
    pub include: Vec<String>,
    /// Globs of files and folders that hold no findings.
    pub exclude: Vec<String>,
    /// Globs of the source files and folders under audit. One that starts with `!` takes files out.
    pub scope: Vec<String>,
    /// The level of a rule, by its id.
    pub rules: BTreeMap<String, RuleLevel>,
    /// The team's own templates for findings.
    #[serde(rename = "templates")]
    pub own_templates: Vec<Template>,
    /// A house's own words for severities, each with the severity that it means: `Severe = "High"`.
    pub severity_words: BTreeMap<String, Severity>,
    /// A house's own labels for sections, each with its role: `"What to do" = "recommendation"`.
    pub section_labels: BTreeMap<String, Role>,
    /// How findings are scored.
    pub score: ScoreSettings,
    /// How duplicates are found.
    pub dupes: DupesSettings,
    /// How the audited system is mapped.
    pub map: MapSettings,
    /// What the report holds, and how it looks.
    pub report: ReportSettings,
    /// How a PoC is run.
    pub poc: PocSettings,
    #[serde(skip)]
    compiled: Compiled,
}

#[derive(Clone, Default)]
struct Compiled {
    include: GlobSet,
    exclude: GlobSet,
    in_scope: GlobSet,
    out_of_scope: GlobSet,
    templates: std::sync::OnceLock<Arc<Templates>>,
}

/// How loudly a rule speaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum RuleLevel {
    Error,
    #[serde(alias = "warn")]
    Warning,
    Info,
    Hint,
    Off,
}

impl Settings {
    /// The team's templates and the built-in ones.
    pub fn templates(&self) -> &Templates {
        self.compiled.templates.get_or_init(|| {
            let (builtin, own) = (findings_platforms::templates(), &self.own_templates);
            if own.is_empty() && self.severity_words.is_empty() && self.section_labels.is_empty() {
                return builtin;
            }
            Arc::new(
                builtin
                    .with_custom(own.clone())
                    .with_words(&self.severity_words, &self.section_labels),
            )
        })
    }

    /// Every name that `platform` may take.
    pub fn platforms(&self) -> Vec<String> {
        let of_templates = self
            .own_templates
            .iter()
            .flat_map(|template| template.platforms.iter().chain([&template.name]));
        let mut names = Vec::from_iter(Platform::all().iter().map(|it| it.name.to_owned()));
        for name in of_templates.chain(self.score.platforms.keys()).cloned() {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    /// Whether `rule` is switched off, here or by a comment of `document` that reaches `offset`.
    pub fn silences(&self, document: &Document, rule: &str, offset: usize) -> bool {
        self.rules.get(rule) == Some(&RuleLevel::Off) || document.ignores(rule, offset)
    }

    pub(crate) fn includes(&self, name: &str) -> bool {
        self.compiled.include.is_match(name)
    }

    pub fn excludes(&self, name: &str) -> bool {
        self.compiled.exclude.is_match(name)
    }

    /// Whether `scope` spells out a path into the folder of that name.
    pub(crate) fn leads_to_scope(&self, folder: &str) -> bool {
        self.scope.iter().any(|it| paths::is_within(folder, it.trim_start_matches("./")))
    }

    /// What `scope` says of the file of that name, if anything.
    pub(crate) fn in_scope(&self, name: &str) -> Option<bool> {
        let Compiled { in_scope, out_of_scope, .. } = &self.compiled;
        if out_of_scope.is_match(name) {
            Some(false)
        } else {
            (!in_scope.is_empty()).then(|| in_scope.is_match(name))
        }
    }
}

impl fmt::Debug for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Settings").field("platform", &self.platform).finish_non_exhaustive()
    }
}
