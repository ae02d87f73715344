//! What a finding's text shows, before any of it is rated. Nothing here measures length, and a
//! sentence that is repeated counts once.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use findings_platforms::criteria::{Prose, Sentence};
use findings_poc::{Strength, identifiers, is_test};
use findings_syntax::{Finding, Origin, Role};
use findings_text::phrases::{Found, Phrases, PhrasesBuilder, Term};
use findings_text::{Span, WordList, word_list};
use findings_workspace::{FindingFile, Resolution, Workspace};
use rustc_hash::FxHashSet;

/// A list of `signals.yaml`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Wording {
    Fault,
    Action,
    Move,
    Actor,
    Harm,
    Effect,
    Amiss,
    Stake,
    Party,
    Hedge,
    Guess,
    Vague,
    Unrealistic,
    Fix,
    Common,
}

static VOCABULARY: LazyLock<(Phrases, BTreeMap<Wording, Term>)> = LazyLock::new(|| {
    const TESTED: &str = "the built-in wording is tested";
    let lists: BTreeMap<Wording, String> =
        serde_yaml::from_str(include_str!("../data/signals.yaml")).expect(TESTED);
    let mut builder = PhrasesBuilder::default();
    let terms =
        lists.iter().map(|(wording, list)| (*wording, builder.term(list).expect(TESTED))).collect();
    (builder.build().expect(TESTED), terms)
});

pub(crate) struct Reading<'a> {
    pub title: Option<Statement<'a>>,
    pub statements: Vec<Statement<'a>>,
    /// The names of code that the explanation speaks of.
    pub names: usize,
    /// How many of those stand in code that the finding quotes, or cites and we can read.
    pub names_in_code: usize,
    pub quotes_code: bool,
    pub cited: Cited,
    pub poc: Strength,
    /// Why the PoC failed, if its last run did.
    pub poc_failure: Option<String>,
}

/// A sentence, and what it has in it.
pub(crate) struct Statement<'a> {
    pub sentence: &'a Sentence,
    names: Vec<&'a str>,
    found: Found,
}

/// What the workspace knows of the places that a finding cites.
#[derive(Default)]
pub(crate) struct Cited {
    /// The files that were found.
    pub files: Vec<String>,
    /// The code is at hand, and none of the places is in it.
    pub is_absent: bool,
}

impl<'a> Reading<'a> {
    pub fn of(ws: &Workspace, file: &FindingFile, finding: &'a Finding, prose: &'a Prose) -> Self {
        let mut seen = FxHashSet::default();
        // Authors often repeat the summary as the impact, and it is a statement of the impact there.
        let is_new = |sentence: &&'a Sentence| {
            seen.insert((sentence.words.as_str(), sentence.role == Some(Role::Impact)))
        };
        let read = |sentence| Statement::of(finding, sentence);
        let statements: Vec<_> = prose.sentences.iter().filter(is_new).map(read).collect();
        let title = prose.title.as_ref().map(read);

        let explanation = statements.iter().filter(|statement| statement.explains()).chain(&title);
        let names: FxHashSet<String> = explanation
            .flat_map(|statement| &statement.names)
            .map(|name| name.to_ascii_lowercase())
            .collect();
        let mut unseen = names.clone();
        let mut tick_off = |code: &str| {
            for word in identifiers(code) {
                unseen.remove(&word.to_ascii_lowercase());
            }
        };
        let mut quotes_code = false;
        for (_, code) in finding
            .code_blocks()
            .filter(|(role, code)| Role::makes_the_case(*role) && !is_test(*role, code))
        {
            quotes_code = true;
            tick_off(code);
        }
        let cited = Cited::of(ws, finding, tick_off);
        let poc = crate::poc::strength(ws, file, finding, &statements);
        Self {
            title,
            statements,
            names: names.len(),
            names_in_code: names.len() - unseen.len(),
            quotes_code,
            cited,
            poc,
            poc_failure: (poc == Strength::Failing)
                .then(|| findings_poc::last_run(ws, file, finding).reason)
                .flatten(),
        }
    }

    /// The statements of the sections of that role.
    pub fn of_role(&self, role: Role) -> impl Iterator<Item = &Statement<'a>> + Clone {
        self.statements.iter().filter(move |statement| statement.sentence.role == Some(role))
    }

    /// Every statement but those of the fix.
    pub fn claims(&self) -> impl Iterator<Item = &Statement<'a>> + Clone {
        self.statements
            .iter()
            .filter(|statement| statement.sentence.role != Some(Role::Recommendation))
    }

    /// The statements of the Impact section or, in a finding that has none, all the claims.
    pub fn impact(&self) -> impl Iterator<Item = &Statement<'a>> {
        let has_section = self.of_role(Role::Impact).next().is_some();
        self.claims()
            .filter(move |statement| !has_section || statement.sentence.role == Some(Role::Impact))
    }

    /// Whether a sentence names code and says what is wrong with it.
    pub fn states_fault(&self) -> bool {
        let mut explanation =
            self.statements.iter().filter(|statement| statement.explains()).chain(&self.title);
        explanation.any(|statement| statement.names_code() && statement.has(Wording::Fault))
    }
}

impl<'a> Statement<'a> {
    fn of(finding: &'a Finding, sentence: &'a Sentence) -> Self {
        let found = VOCABULARY.0.find(&sentence.words);
        Self { sentence, names: names_in(finding, sentence), found }
    }

    pub fn find(&self, wording: Wording) -> Option<Span> {
        self.found.term(VOCABULARY.1[&wording])
    }

    pub fn has(&self, wording: Wording) -> bool {
        self.find(wording).is_some()
    }

    pub fn names_code(&self) -> bool {
        !self.names.is_empty()
    }

    pub fn states_harm(&self) -> bool {
        let is_impact = self.sentence.role == Some(Role::Impact);
        (self.is_concrete() || self.has(Wording::Party))
            && (self.has(Wording::Harm) || (is_impact && self.has(Wording::Effect)))
    }

    /// Whether it is about something in the protocol, as filler is not.
    pub fn is_concrete(&self) -> bool {
        self.names_code() || self.has(Wording::Stake) || self.has(Wording::Actor)
    }

    fn explains(&self) -> bool {
        use Role::{AttackPath, Description, Details, Location, RootCause, Summary};
        matches!(
            self.sentence.role,
            None | Some(Summary | Description | Details | RootCause | AttackPath | Location)
        )
    }
}

impl Cited {
    /// Hands the text of each cited range of lines to `read`.
    fn of(ws: &Workspace, finding: &Finding, mut read: impl FnMut(&str)) -> Self {
        // Citing a whole contract must not tie every name to the code.
        const MOST_LINES: usize = 100;
        const MOST_CITATIONS: usize = 32;
        let places = finding.citations.iter().filter(|citation| {
            citation.path.is_some()
                && citation.origin != Origin::Fence
                && Role::makes_the_case(finding.role_at(citation.span.start))
        });
        let (mut files, mut has_absent) = (Vec::new(), false);
        for citation in places.take(MOST_CITATIONS) {
            match ws.resolve(finding, citation) {
                Resolution::Found(place) if place.certain && place.lines != place.valid_lines() => {
                    has_absent = true
                }
                Resolution::Found(place) => {
                    if let Some(lines) =
                        place.valid_lines().filter(|lines| lines.count() <= MOST_LINES)
                    {
                        read(place.file.text.slice(place.file.text.lines_span(lines)));
                    }
                    files.push(place.file.name.clone());
                }
                Resolution::Missing { certain, .. } => has_absent |= certain,
                _ => {}
            }
        }

        Self { is_absent: has_absent && files.is_empty() && ws.listing().has_source(), files }
    }
}

/// The words of `sentence` that are code: in backticks, called, or spelt as no English word is.
fn names_in<'a>(finding: &'a Finding, sentence: &Sentence) -> Vec<&'a str> {
    static NOT_CODE: WordList = word_list!("not-code");
    let mut names = Vec::new();
    let mut end = 0;
    for (_, span) in sentence.words.iter() {
        if span.start < end {
            continue;
        }
        // Words break at underscores, and names do not.
        let start =
            span.start - usize::from(finding.slice(Span::new(0, span.start)).ends_with('_'));
        let rest = finding.slice(Span::new(start, sentence.span.end));
        let name = &rest
            [..rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len())];
        end = start + name.len();
        let is_code = Span::latest(&finding.code_spans, span.start, |it| *it)
            .is_some_and(|code| code.covers(span))
            || rest[name.len()..].starts_with('(')
            || name.trim_matches('_').contains('_')
            || name
                .as_bytes()
                .windows(2)
                .any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
        if is_code
            && name.len() > 1
            && !NOT_CODE.contains(&name)
            && !name.starts_with(|c: char| c.is_ascii_digit())
        {
            names.push(name);
        }
    }
    names
}
