//! Which function a claim is about: the one named in it, above it or in the title, or the one that the
//! finding cites.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use findings_code::solidity::is_solidity;
use findings_syntax::Finding;
use findings_text::Span;
use findings_workspace::functions::Functions;
use findings_workspace::{Located, Symbol, Vocabulary, Workspace};

use rustc_hash::FxHashMap;

use super::named::{NamedFunction, is_function};
use crate::sentence::sentences;
use crate::{Subject, quotations};

/// How likely a function is to be the one, by where it is named.
const IN_THE_SENTENCE: f32 = 1.0;
const JUST_ABOVE: f32 = 0.8;
const IN_THE_TITLE: f32 = 0.8;
const CITED: f32 = 0.65;
const ELSEWHERE: f32 = 0.45;
/// What is left of that for a plain English word, and when the sentence names another function.
const AS_A_PLAIN_WORD: f32 = 0.7;
/// The same for one of several that a name may mean.
const ONE_OF_SEVERAL: f32 = 0.8;
const BESIDE_ANOTHER: f32 = 0.7;
/// Lines that take in more functions than this cite a contract.
const MOST_CITED: usize = 3;
const MOST_CANDIDATES: usize = 8;

pub(super) struct ClaimReader<'a> {
    pub ws: &'a Workspace<'a>,
    pub finding: &'a Finding,
    pub subject: &'a Subject,
    pub functions: Functions<'a>,
    pub vocabulary: OnceCell<Arc<Vocabulary>>,
    /// Those of each statement that has been weighed, since the claims of a finding share most.
    pub stems: RefCell<FxHashMap<String, Rc<Vec<String>>>>,
    sentences: OnceCell<Vec<Span>>,
    contracts: OnceCell<Vec<Symbol>>,
    mentions: OnceCell<Vec<FunctionMention>>,
}

/// A place where the finding names, cites or quotes a function.
struct FunctionMention {
    at: Span,
    meant: NamedFunction,
    is_named: bool,
    /// Less than 1 if it may mean something else.
    sureness: f32,
}

#[derive(Clone)]
pub(super) struct Candidate {
    pub meant: NamedFunction,
    pub likelihood: f32,
}

impl<'a> ClaimReader<'a> {
    pub fn new(ws: &'a Workspace<'a>, finding: &'a Finding, subject: &'a Subject) -> Self {
        Self {
            ws,
            finding,
            subject,
            functions: Functions { ws, commit: subject.commit.as_deref() },
            vocabulary: OnceCell::new(),
            stems: RefCell::default(),
            sentences: OnceCell::new(),
            contracts: OnceCell::new(),
            mentions: OnceCell::new(),
        }
    }

    pub fn sentences(&self) -> &[Span] {
        self.sentences.get_or_init(|| sentences(self.finding).collect())
    }

    /// Those of the files that the finding cites; if it cites none, those that it names.
    pub fn contracts(&self) -> &[Symbol] {
        self.contracts.get_or_init(|| {
            let files = self.subject.files.iter().filter(|it| self.is_audited_solidity(it));
            let cited = files.flat_map(|located| Symbol::contracts_in(&located.file));
            let mut all = Vec::from_iter(cited.filter_map(|it| self.in_version(it)));
            if all.is_empty() {
                all.extend(
                    self.sentences()
                        .iter()
                        .flat_map(|it| self.contracts_in(*it))
                        .take(MOST_CANDIDATES),
                );
            }
            all
        })
    }

    /// The functions that the text at `claim` may be about, the likeliest first.
    pub fn candidates(&self, claim: Span) -> Vec<Candidate> {
        let (all, title) = (self.mentions(), self.finding.anchor());
        let names_its_own =
            all.iter().any(|it| claim.covers(it.at) && it.sureness > AS_A_PLAIN_WORD);
        let above =
            all.iter().rfind(|it| it.at.end <= claim.start && it.sureness > AS_A_PLAIN_WORD);
        let line_above = above.map(|it| self.finding.text.line_around(it.at.start));
        let is_in_section =
            |at: Span| self.finding.section_at(at.start) == self.finding.section_at(claim.start);
        let mut found = Vec::<Candidate>::new();
        for mention in all {
            let is_above =
                line_above.is_some_and(|it| it.meets(mention.at)) && mention.at.end <= claim.start;
            let by_place = match mention.at {
                at if claim.covers(at) => IN_THE_SENTENCE,
                at if is_above && is_in_section(at) => JUST_ABOVE,
                at if title.covers(at) => IN_THE_TITLE,
                _ if !mention.is_named => CITED,
                _ => ELSEWHERE,
            };
            let is_rival = names_its_own && !claim.covers(mention.at);
            let likelihood =
                by_place * mention.sureness * if is_rival { BESIDE_ANOTHER } else { 1.0 };
            match found.iter_mut().find(|it| it.meant.function.is_same(&mention.meant.function)) {
                // Each further mention closes a little of the gap to certainty.
                Some(known) => {
                    let (less, more) =
                        (known.likelihood.min(likelihood), known.likelihood.max(likelihood));
                    known.likelihood = more + (1.0 - more) * less * 0.2;
                }
                None => found.push(Candidate { meant: mention.meant.clone(), likelihood }),
            }
        }
        found.sort_by(|a, b| b.likelihood.total_cmp(&a.likelihood));
        found.truncate(MOST_CANDIDATES);
        found
    }

    /// The functions that the text at `span` names as code.
    pub fn functions_named_in(&self, span: Span) -> Vec<NamedFunction> {
        let marked = self.named_in(span).into_iter().filter(|it| it.is_marked);
        marked.flat_map(|name| self.meant_by(&name)).collect()
    }

    /// The functions that `located` lies in.
    pub fn functions_at(&self, located: &Located) -> Vec<NamedFunction> {
        let Some(lines) = located.valid_lines().filter(|_| self.is_audited_solidity(located))
        else {
            return Vec::new();
        };
        let all = Symbol::all_in(&located.file);
        let there = all.filter(|it| it.declaration().lines.overlaps(lines) && is_function(it));
        let there = there.filter_map(|it| self.in_version(it));
        let found = Vec::from_iter(there.map(|function| NamedFunction { function, heir: None }));
        if found.len() > MOST_CITED { Vec::new() } else { found }
    }

    fn mentions(&self) -> &[FunctionMention] {
        self.mentions.get_or_init(|| {
            let (ws, finding, mut all) = (self.ws, self.finding, Vec::new());
            for name in self.sentences().iter().flat_map(|it| self.named_in(*it)) {
                let mut meant = self.meant_by(&name);
                let doubt = if matches!(meant.len(), 1 | 2) { 1.0 } else { ONE_OF_SEVERAL };
                if meant.is_empty() {
                    meant = self.functions_behind(&name);
                }
                let sureness = doubt * if name.is_marked { 1.0 } else { AS_A_PLAIN_WORD };
                let mention =
                    |meant| FunctionMention { at: name.span, meant, is_named: true, sureness };
                all.extend(meant.into_iter().map(mention));
            }
            let cited = ws.cited_lines(finding).map(|(citation, located)| (citation.span, located));
            let quoted = quotations(ws, finding).into_iter().map(|it| (it.fence, it.source));
            for (at, located) in cited.chain(quoted) {
                let mention = |meant| FunctionMention { at, meant, is_named: false, sureness: 1.0 };
                all.extend(self.functions_at(&located).into_iter().map(mention));
            }
            all.sort_by_key(|it| it.at);
            all
        })
    }

    /// A finding may cite files at several commits, and its claims are held against one.
    fn in_version(&self, symbol: Symbol) -> Option<Symbol> {
        symbol.at(self.ws, self.functions.commit)
    }

    fn is_audited_solidity(&self, located: &Located) -> bool {
        is_solidity(&located.file.name) && !self.ws.role_of(&located.file.name).is_for_testing()
    }
}
