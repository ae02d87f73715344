//! Judges the names of code in a finding's sentences against the code.
//!
//! Most names that the code lacks are rightly there: authors make up variables, propose functions
//! and compare with other protocols. So a name is unknown only on further evidence.

mod invented;
mod member;
mod mentions;
mod misspelling;

use findings_code::solidity::SOLIDITY;
use std::cell::OnceCell;
use std::sync::{Arc, LazyLock};

use findings_code::Language;
use findings_syntax::{Finding, Role};
use findings_text::{Edit, Span, split_words};
use findings_workspace::{Absent, FileWords, Resolution, Usage, Vocabulary, Workspace};
use rustc_hash::FxHashSet;

pub(crate) use self::mentions::{Mention, mentions};
use self::misspelling::{Slip, closest};
use crate::names::misspelling::spelt_like;
use crate::sentence::{Sentence, prose_words};
use crate::{Certainty, Fault, Kind, Mistake, NO_SOURCE, NOT_INSTALLED, ReceiptRow, Subject};

/// The most absent names of one finding that are judged, since each is sought in all the code.
const MOST_JUDGED: usize = 200;

static WELL_KNOWN: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    include_str!("../../data/well_known.txt")
        .lines()
        .filter(|line| !line.starts_with('#'))
        .flat_map(str::split_whitespace)
        .collect()
});

enum NameVerdict {
    Known,
    Unknown(UnknownName),
    /// It is not in the code, and need not be.
    Unsure,
}

#[derive(Default)]
struct UnknownName {
    /// The contract or the file that the finding says it is in.
    owner: Option<String>,
    nearest: Option<String>,
    /// The contract that does declare it.
    declared_by: Option<String>,
    /// Whether it is nearly surely a mistake.
    is_sure: bool,
    /// Whether it could be declared in a dependency that is not installed.
    may_be_imported: bool,
}

/// An entry for each of `mentions` that the language does not define.
pub(crate) fn entries(
    ws: &Workspace,
    finding: &Finding,
    subject: &Subject,
    mentions: &[Mention],
) -> Vec<ReceiptRow> {
    let mentions = mentions
        .iter()
        .filter(|it| it.of.is_some() || !subject.language.is_builtin(finding.slice(it.span)));
    if !ws.listing().has_source() {
        return mentions.map(|it| ReceiptRow::unchecked(Kind::Name, it.span, NO_SOURCE)).collect();
    }
    let cited = subject.files.iter().filter_map(|it| ws.words(&it.file.name, it.pin.commit()));
    let mut judge = Judge {
        ws,
        finding,
        cited: cited.collect(),
        subject,
        vocabularies: OnceCell::new(),
        own_words: OnceCell::new(),
        judged: 0,
    };
    let entry = |mention: &Mention| match judge.verdict_in_any_language(mention) {
        NameVerdict::Known => ReceiptRow::verified(Kind::Name, mention.span, "the code has it"),
        NameVerdict::Unsure => ReceiptRow::unchecked(
            Kind::Name,
            mention.span,
            "the code lacks it; it may be proposed, made up for the argument or another project's",
        ),
        NameVerdict::Unknown(unknown) => {
            ReceiptRow::faulted(Kind::Name, mention.span, unknown.fault(finding, mention.span))
        }
    };
    mentions.map(entry).collect()
}

impl UnknownName {
    fn fault(self, finding: &Finding, span: Span) -> Fault {
        let written = finding.slice(span);
        let absence = match self.owner {
            Some(owner) => format!("`{owner}` has no `{written}`"),
            None => format!("the code has no `{written}`"),
        };
        let advice = match (&self.nearest, self.declared_by) {
            (Some(nearest), _) => format!("; did you mean `{nearest}`?"),
            (None, Some(contract)) => format!("; `{contract}` declares one"),
            (None, None) if self.may_be_imported => NOT_INSTALLED.to_owned(),
            (None, None) => String::new(),
        };
        let fault = Fault::new(
            Mistake::UnknownName,
            Certainty::likely_if(self.is_sure),
            span,
            absence + &advice,
        );
        match self.nearest {
            Some(nearest) => {
                fault.fix(format!("Change to `{nearest}`"), [Edit::replace(span, nearest)])
            }
            None => fault,
        }
    }
}

struct Judge<'a> {
    ws: &'a Workspace<'a>,
    finding: &'a Finding,
    /// These are asked first, so that most findings do not depend on the rest of the code.
    cited: Vec<Arc<FileWords>>,
    subject: &'a Subject,
    vocabularies: OnceCell<Vec<Arc<Vocabulary>>>,
    own_words: OnceCell<OwnWords<'a>>,
    judged: usize,
}

/// The words that the finding brings itself.
struct OwnWords<'a> {
    in_code: FxHashSet<&'a str>,
    proposed: FxHashSet<&'a str>,
    in_prose: FxHashSet<&'a str>,
}

impl<'a> Judge<'a> {
    /// The other languages are read only for a name that would be called wrong, or is spelt as theirs are.
    fn verdict_in_any_language(&mut self, mention: &Mention) -> NameVerdict {
        let (name, verdict) = (self.finding.slice(mention.span), self.verdict(mention));
        let is_worth_asking = match &verdict {
            NameVerdict::Known => false,
            NameVerdict::Unknown(unknown) => unknown.owner.is_none(),
            NameVerdict::Unsure => {
                name.trim_matches('_').contains('_') && name.contains(char::is_lowercase)
            }
        };
        if is_worth_asking && self.ws.has_word(name) { NameVerdict::Known } else { verdict }
    }

    fn verdict(&mut self, mention: &Mention) -> NameVerdict {
        let name = self.finding.slice(mention.span);
        if let Some(citation) = mention.of {
            match self.ws.resolve(self.finding, citation) {
                Resolution::Missing { what: Absent::Symbol(file), .. } => {
                    self.judged += 1;
                    return if self.judged > MOST_JUDGED {
                        NameVerdict::Unsure
                    } else {
                        self.absent_member(mention, citation, &file)
                    };
                }
                // The member of a contract that is not here may be called anything.
                Resolution::Unknown | Resolution::External
                    if citation.contract.as_ref().is_none_or(|contract| {
                        self.ws.contracts_named(&contract.value).is_empty()
                            && !self.is_own_type(&contract.value)
                    }) =>
                {
                    return if self.is_known(name) {
                        NameVerdict::Known
                    } else {
                        NameVerdict::Unsure
                    };
                }
                _ => {}
            }
        }
        if self.is_known(name) {
            return NameVerdict::Known;
        }
        self.judged += 1;
        let unknown = (self.judged <= MOST_JUDGED).then(|| self.absent_name(mention)).flatten();
        unknown.map_or(NameVerdict::Unsure, NameVerdict::Unknown)
    }

    fn is_known(&self, name: &str) -> bool {
        let among =
            |files: &[Arc<FileWords>]| files.iter().any(|words| words.usage(name).is_some());
        self.subject.languages.iter().any(|it| it.is_builtin(name))
            || among(&self.cited)
            || self.vocabularies().iter().any(|vocabulary| vocabulary.words.contains_key(name))
            || (self.subject.languages.contains(&SOLIDITY)
                && among(&self.ws.imported_dependencies().files))
    }

    /// Whether the code declares a type, a module or a file of that name, in a language where its members
    /// may lie anywhere.
    fn is_own_type(&self, name: &str) -> bool {
        let is_file =
            |language: &&dyn Language| {
                language.basics().extensions.iter().any(|it| {
                    self.ws.listing().ending_with(&format!("{name}.{it}")).next().is_some()
                })
            };
        self.subject.language != SOLIDITY
            && (self.subject.languages.iter().any(is_file)
                || !self.ws.declarations_named(name).is_empty())
    }

    /// Judges a name that is nowhere in the code.
    fn absent_name(&self, mention: &Mention) -> Option<UnknownName> {
        let name = self.finding.slice(mention.span);
        let (own, wording) = (self.own_words(), Sentence::around(self.finding, mention.span));
        let is_generated = self
            .cited
            .iter()
            .any(|it| it.file.language_or_default().generates_names(&it.file.text));
        if name.len() < 4
            || is_generated
            || WELL_KNOWN.contains(name)
            || self.subject.languages.iter().any(|it| it.is_well_known(name))
        {
            return None;
        }
        if own.in_code.contains(name) {
            return self.invented(mention, &wording);
        }
        let is_function = mention.is_call || mention.of.is_some();
        let (vocabulary, wanted) = (
            &self.vocabularies()[0],
            if is_function { Usage::Callable } else { Usage::Identifier },
        );
        let Some((likeness, nearest)) = closest(name, wanted, spelt_like(vocabulary, name)) else {
            return self.invented(mention, &wording);
        };
        let usage = vocabulary.words[nearest].usage;
        let is_capitalised = name.starts_with(char::is_uppercase);
        // A plain word may be English, and in a formula authors make names up.
        let is_name = is_function
            || (!mention.is_in_phrase
                && (name.contains('_')
                    || (name[1..].contains(char::is_uppercase)
                        && name.contains(char::is_lowercase))));
        // A reader who also meets the right name is not misled.
        let misleads = !own.in_prose.contains(nearest)
            && (usage == Usage::Callable || !own.in_code.contains(nearest));
        let is_sure = match likeness {
            Slip::Swapped if is_function || name.len() >= 6 - usize::from(is_capitalised) => true,
            _ if wording.names_a_protocol()
                || wording.sets_apart()
                || (own.proposed.contains(name) && wording.proposes()) =>
            {
                return None;
            }
            Slip::Styled
                if is_function
                    || (is_name
                        && usage == Usage::Contract
                        && name[1..] != nearest[1..]
                        && name.len() == nearest.len()) =>
            {
                false
            }
            Slip::Inflected if is_function && !mention.is_in_phrase => misleads,
            Slip::OneLetter if is_name => misleads,
            // A plain word with one letter changed is likely another English word, and no slip.
            Slip::OneLetter
                if name.len() >= 6 && name.len() != nearest.len() && !mention.is_in_phrase =>
            {
                false
            }
            Slip::TwoLetters if is_name => is_function && misleads,
            _ => return None,
        };
        Some(UnknownName { nearest: Some(nearest.to_owned()), is_sure, ..UnknownName::default() })
    }

    /// For each language, that of the code which the finding describes and then the working copy's.
    fn vocabularies(&self) -> &[Arc<Vocabulary>] {
        let Subject { languages, commit, .. } = self.subject;
        let of_one = |language: &&'static dyn Language| {
            [commit.as_deref(), None].map(|it| self.ws.vocabulary(*language, it))
        };
        self.vocabularies.get_or_init(|| languages.iter().flat_map(of_one).collect())
    }

    fn own_words(&self) -> &OwnWords<'a> {
        let finding = self.finding;
        let words = |span: Span| split_words(finding.slice(span));
        self.own_words.get_or_init(|| OwnWords {
            in_prose: prose_words(finding).chain(words(finding.anchor())).collect(),
            in_code: finding.fences.iter().flat_map(|fence| words(fence.code)).collect(),
            proposed: [Role::Recommendation, Role::Poc]
                .into_iter()
                .flat_map(|role| finding.sections_of(role))
                .flat_map(|section| words(section.body))
                .collect(),
        })
    }
}
