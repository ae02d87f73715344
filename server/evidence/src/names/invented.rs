//! Judges a name that is like none in the code. Only a function, or the contract written before one,
//! is expected to exist, because authors rightly make up variables.

use findings_code::Language;
use findings_syntax::Role;
use findings_text::{WordList, split_words, word_list};
use findings_workspace::Usage;

use super::{Judge, Mention, UnknownName};
use crate::sentence::{Sentence, is_protocol, uses_in_prose};

static STORY_WORDS: WordList = word_list!("story-words");
/// Another project's name within this many words of a name makes the name that project's.
const NEAR: usize = 4;

/// How far the rest of the finding explains a name that the code lacks.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Excuse {
    None,
    /// It may be the finding's own or another project's.
    Doubt,
    Full,
}

impl Judge<'_> {
    pub(super) fn invented(&self, mention: &Mention, wording: &Sentence) -> Option<UnknownName> {
        let name = self.finding.slice(mention.span);
        let is_expected = match mention.owns {
            Some(_) => is_plausible_contract(name),
            None => is_plausible_function(name, mention, self.subject.language),
        };
        let excuse = if is_expected && !wording.sets_apart() {
            self.excuse(name, wording)
        } else {
            Excuse::Full
        };
        if excuse == Excuse::Full {
            return None;
        }
        let longer = self.vocabularies()[0].words.iter().filter(|(real, word)| {
            word.usage == Usage::Callable
                && word.is_audited
                && real.trim_start_matches('_').starts_with(name)
        });
        let nearest =
            longer.map(|(real, _)| real.to_string()).min_by_key(|real| (real.len(), real.clone()));
        let may_be_imported = self.subject.lacks_imports(self.ws);
        Some(UnknownName {
            nearest,
            may_be_imported,
            is_sure: excuse == Excuse::None
                && !may_be_imported
                && !self.vocabularies()[0].has_generated,
            ..UnknownName::default()
        })
    }

    pub(super) fn excuse(&self, name: &str, wording: &Sentence) -> Excuse {
        let is_ours = |word: &str| {
            self.vocabularies()[0].words.get(word).is_some_and(|it| it.usage > Usage::Remark)
        };
        let is_foreign = |word: &str| is_protocol(word) && !is_ours(word);
        let is_strangers = Sentence::of(wording.before.trim_end_matches(['`', ' ']))
            .possessor()
            .is_some_and(|owner| !is_ours(owner));
        // In "Zeta has `ZetaPool`".
        let has_other_projects_name = wording
            .has_unknown_name(|word| is_ours(word) || word == name || !name.starts_with(word));
        if is_strangers
            || has_other_projects_name
            || wording.has_near(NEAR, is_foreign)
            || self.is_introduced(name)
        {
            return Excuse::Full;
        }
        let declared =
            if self.is_known(name) { Excuse::None } else { self.declared_in_blocks(name) };
        let is_elsewhere = wording.names_a_protocol() || wording.has_unknown_name(is_ours);
        declared.max(if is_elsewhere { Excuse::Doubt } else { Excuse::None })
    }

    /// Whether some sentence of the finding presents `name` as new or as absent.
    fn is_introduced(&self, name: &str) -> bool {
        const MOST_SENTENCES: usize = 16;
        let mut uses = uses_in_prose(self.finding, name).take(MOST_SENTENCES);
        uses.any(|span| Sentence::around(self.finding, span).sets_apart())
    }

    /// What it means that the finding's own code blocks have `name`. An attacker's contract declares
    /// its own functions, but a proof that only calls `name`, or a fix that restates it, shares the
    /// finding's mistake.
    fn declared_in_blocks(&self, name: &str) -> Excuse {
        let finding = self.finding;
        let of_block = |fence: &findings_syntax::Fence| {
            let code = finding.slice(fence.code);
            let words: Vec<&str> =
                if code.contains(name) { split_words(code).collect() } else { Vec::new() };
            let declares = words.windows(2).any(|pair| {
                pair[1] == name && self.subject.language.declared_by(pair[0]).is_some()
            });
            match finding.role_at(fence.span.start) {
                _ if !words.contains(&name) => Excuse::None,
                Some(Role::Poc) if declares => Excuse::Full,
                Some(Role::Poc) => Excuse::None,
                Some(Role::Recommendation) => Excuse::Doubt,
                _ if Sentence::leading_to(finding, fence.span).presents_other_code()
                    || !declares =>
                {
                    Excuse::Full
                }
                _ => Excuse::Doubt,
            }
        };
        finding.fences.iter().map(of_block).max().unwrap_or(Excuse::None)
    }
}

/// One short word is as likely a step of an attack or a formula: `attack()`, `floor(x)`.
fn is_plausible_function(name: &str, mention: &Mention, language: &dyn Language) -> bool {
    let is_called = mention.is_call || mention.of.is_some();
    let is_specific =
        name.starts_with('_') || name.chars().skip(1).any(|c| c.is_ascii_uppercase() || c == '_');
    let is_type = name.starts_with(char::is_uppercase) && !language.capitalises_functions();
    let is_own = is_type || name.starts_with("test") || name.starts_with("Test");
    is_called && is_specific && !is_own && !mention.is_member && !mention.is_in_phrase
}

/// Not a standard, an interface, another project's contract or a part in the finding's story.
fn is_plausible_contract(name: &str) -> bool {
    let is_interface =
        name.strip_prefix('I').is_some_and(|rest| rest.starts_with(char::is_uppercase));
    let is_series = name.ends_with(|c: char| c.is_ascii_uppercase() || c.is_ascii_digit());
    let lower = name.to_ascii_lowercase();
    let is_in_story =
        STORY_WORDS.iter().any(|word| lower.starts_with(word) || lower.ends_with(word));
    !is_interface && !is_series && !is_in_story && !is_protocol(name) && !name.contains("ERC")
}
