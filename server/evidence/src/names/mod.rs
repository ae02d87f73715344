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
use findings_syntax::Finding;
use findings_text::{Edit, Span, split_words};
use findings_workspace::{Absent, FileWords, Resolution, Usage, Vocabulary, Workspace};
use rustc_hash::FxHashSet;

pub(crate) use self::mentions::{Mention, mentions};
use self::misspelling::{Slip, closest};
use crate::names::misspelling::spelt_like;
use crate::sentence::{Sentence, prose_words, uses_in_prose};
use crate::stance::{Mismatch, Offered, Stance};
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
    /// Only a comment or a string has it.
    OnlyRemarked,
    /// The code has it, but not as a member of what it is written with.
    Elsewhere,
}

struct UnknownName {
    /// The contract or the file that the finding says it is in.
    owner: Option<String>,
    nearest: Option<String>,
    /// The contract that does declare it.
    declared_by: Option<String>,
    certainty: Certainty,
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
        NameVerdict::OnlyRemarked => {
            ReceiptRow::unchecked(Kind::Name, mention.span, "only a comment or a string has it")
        }
        NameVerdict::Elsewhere => ReceiptRow::unchecked(
            Kind::Name,
            mention.span,
            "the code has that name, but it was not found among the members of that type",
        ),
        NameVerdict::Unknown(unknown) => {
            ReceiptRow::faulted(Kind::Name, mention.span, unknown.fault(finding, mention.span))
        }
    };
    mentions.map(entry).collect()
}

impl NameVerdict {
    fn by_usage(usage: Usage) -> Self {
        if usage == Usage::Remark { Self::OnlyRemarked } else { Self::Known }
    }
}

impl UnknownName {
    /// None if the author's `stance` leaves nothing to say of that `mismatch`.
    fn of(mismatch: Mismatch, stance: Stance, nearest: Option<&str>) -> Option<Self> {
        Some(Self {
            owner: None,
            nearest: nearest.map(str::to_owned),
            declared_by: None,
            certainty: mismatch.level(stance)?,
            may_be_imported: false,
        })
    }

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
        let fault = Fault::new(Mistake::UnknownName, self.certainty, span, absence + &advice);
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
    in_prose: FxHashSet<&'a str>,
}

impl<'a> Judge<'a> {
    /// The other languages are read only for a name that would be called wrong, or is spelt as theirs are.
    fn verdict_in_any_language(&mut self, mention: &Mention) -> NameVerdict {
        let (name, verdict) = (self.finding.slice(mention.span), self.verdict(mention));
        let is_worth_asking = match &verdict {
            NameVerdict::Known | NameVerdict::OnlyRemarked | NameVerdict::Elsewhere => false,
            NameVerdict::Unknown(unknown) => unknown.owner.is_none(),
            NameVerdict::Unsure => {
                name.trim_matches('_').contains('_') && name.contains(char::is_lowercase)
            }
        };
        let usage = is_worth_asking.then(|| self.ws.usage_in_any_language(name)).flatten();
        usage.map_or(verdict, NameVerdict::by_usage)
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
                    return self.usage(name).map_or(NameVerdict::Unsure, NameVerdict::by_usage);
                }
                Resolution::Unknown if citation.contract.is_some() && self.is_known(name) => {
                    return NameVerdict::Elsewhere;
                }
                _ => {}
            }
        }
        if let Some(usage) = self.usage(name) {
            return NameVerdict::by_usage(usage);
        }
        self.judged += 1;
        let unknown = (self.judged <= MOST_JUDGED).then(|| self.absent_name(mention)).flatten();
        unknown.map_or(NameVerdict::Unsure, NameVerdict::Unknown)
    }

    fn is_known(&self, name: &str) -> bool {
        self.usage(name).is_some()
    }

    /// The cited files are asked first, and the rest only if they have it in no code.
    fn usage(&self, name: &str) -> Option<Usage> {
        let among =
            |files: &[Arc<FileWords>]| files.iter().filter_map(|words| words.usage(name)).max();
        let is_builtin = self.subject.languages.iter().any(|it| it.is_builtin(name));
        let in_the_rest = || {
            let own =
                self.vocabularies().iter().filter_map(|it| Some(it.words.get(name)?.usage)).max();
            let has_solidity =
                own <= Some(Usage::Remark) && self.subject.languages.contains(&SOLIDITY);
            own.max(has_solidity.then(|| among(&self.ws.imported_dependencies().files)).flatten())
        };
        match among(&self.cited) {
            _ if is_builtin => Some(Usage::Identifier),
            cited @ (None | Some(Usage::Remark)) => cited.max(in_the_rest()),
            in_code => in_code,
        }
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
        let own = self.own_words();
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
            return self.invented(mention);
        }
        let is_function =
            mention.is_call || (mention.of.is_some() && name.contains(char::is_lowercase));
        let (vocabulary, wanted) = (
            &self.vocabularies()[0],
            if is_function { Usage::Callable } else { Usage::Identifier },
        );
        let candidates = spelt_like(vocabulary, name).filter(|&(.., is_audited)| is_audited);
        let Some((likeness, nearest)) = closest(name, wanted, candidates) else {
            return self.invented(mention);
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
        let mismatch = match likeness {
            Slip::Swapped if is_function || name.len() >= 6 - usize::from(is_capitalised) => {
                Mismatch::Typo
            }
            Slip::Styled if is_function => Mismatch::Unfound,
            Slip::Inflected if is_function && !mention.is_in_phrase => Mismatch::other_if(misleads),
            Slip::OneLetter if is_name => Mismatch::other_if(misleads),
            // A plain word with one letter changed is likely another English word, and no slip.
            Slip::OneLetter
                if name.len() >= 6 && name.len() != nearest.len() && !mention.is_in_phrase =>
            {
                Mismatch::Unfound
            }
            Slip::TwoLetters if is_name => Mismatch::other_if(is_function && misleads),
            _ => return None,
        };
        UnknownName::of(mismatch, self.stance_on(mention.span), Some(nearest))
    }

    /// A name that any sentence of the finding presents as new or as absent is so in all of them.
    fn stance_on(&self, span: Span) -> Stance {
        const MOST_SENTENCES: usize = 16;
        let on = |span| Stance::on(self.ws, self.finding, Offered::Name(span));
        let others = uses_in_prose(self.finding, self.finding.slice(span)).take(MOST_SENTENCES);
        let mut others = others.map(|it| Sentence::around(self.finding, it));
        if others.any(|it| it.introduces()) { Stance::SetsApart } else { on(span) }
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
        })
    }
}
