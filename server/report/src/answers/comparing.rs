//! Tells the client's words from ours, by holding a chapter against what was sent.

use findings_syntax::{Label, Status};
use findings_text::diff;
use findings_text::shortened;
use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use super::NotTaken;
use super::passage::{Chapter, Kind, Passage, asks_for_a_response, hashing, short};
use super::stamp::Sent;

#[derive(Default)]
pub(super) struct Compared {
    /// The cells that differ, and the passages that were added.
    pub answers: Vec<Passage>,
    /// What was done to our own words, each with the reason why it is not taken.
    pub refused: Vec<(Passage, String)>,
    /// That of the file, if it has a record.
    pub round: Option<usize>,
    /// It is a file of ours that has lost its record, so what differs may be our own older words.
    pub is_unrecorded: bool,
}

impl Compared {
    /// All of it as not taken, where it is about no finding.
    pub fn all_refused<'a>(self, why: &str) -> impl Iterator<Item = NotTaken<'a>> {
        let all = self.answers.into_iter().map(move |it| (it, why.to_owned())).chain(self.refused);
        all.map(|(passage, reason)| NotTaken {
            line: passage.line,
            about: None,
            text: passage.whole(),
            reason,
        })
    }
}

/// `today` gives the chapter as we would send it now. It stands in for a record that is missing, and has the
/// words of what the client removed.
pub(super) fn compare<'t>(chapter: &Chapter, today: &dyn Fn() -> Option<&'t Chapter>) -> Compared {
    let of_today = || today().map(|own| Sent::of(&own.passages, 0)).unwrap_or_default();
    let stand_in = chapter.sent.is_none().then(of_today).unwrap_or_default();
    let sent = chapter.sent.as_ref().unwrap_or(&stand_in);
    let (cells, texts): (Vec<_>, Vec<_>) =
        chapter.passages.iter().partition(|it| it.column().is_some());
    let is_our_prose =
        |it: &&Passage| !matches!(it.kind, Kind::Heading(_)) && sent.texts.contains(&it.digest());
    let has_our_text = texts.iter().any(is_our_prose);
    let compared = Compared {
        round: chapter.sent.as_ref().map(|it| it.round),
        is_unrecorded: chapter.sent.is_none() && has_our_text,
        ..Compared::default()
    };
    let mut comparison = Comparison { chapter, today, compared };
    comparison.cells(&cells, &sent.cells);
    // A client's own document, or a sheet without the column of our text, has removed nothing.
    let has_texts = chapter.columns.as_ref().is_none_or(|all| all.iter().any(|it| it == "text"));
    let is_ours = has_texts && (chapter.sent.is_some() || has_our_text);
    comparison.texts(&texts, if is_ours { &sent.texts } else { &[] });
    comparison.compared
}

struct Comparison<'c, 't> {
    chapter: &'c Chapter,
    today: &'c dyn Fn() -> Option<&'t Chapter>,
    compared: Compared,
}

impl Comparison<'_, '_> {
    fn cells(&mut self, cells: &[&Passage], sent: &[u32]) {
        self.compared
            .answers
            .extend(cells.iter().filter(|it| !sent.contains(&it.digest())).map(|&it| it.clone()));
        let is_gone = |digest: &&u32| {
            self.chapter.sent.is_some() && cells.iter().all(|it| it.digest() != **digest)
        };
        let is_emptied = |old: &Passage| {
            let has_column = |all: &Vec<String>| all.iter().any(|it| Some(&**it) == old.column());
            self.chapter.columns.as_ref().is_none_or(has_column)
                && cells.iter().all(|it| it.kind != old.kind)
        };
        let emptied = Vec::from_iter(
            sent.iter().filter(is_gone).filter_map(|it| self.ours(*it)).filter(is_emptied),
        );
        emptied.into_iter().for_each(|old| self.removed(Some(old)));
    }

    fn texts(&mut self, texts: &[&Passage], sent: &[u32]) {
        let digests = Vec::from_iter(texts.iter().map(|it| it.digest()));
        let steps = diff::steps(sent, &digests);
        let steps = Vec::from_iter(steps.iter().filter(|it| it.tag() != diff::DiffTag::Equal));
        // What was only moved is gone in one step and new in another.
        let mut surplus = FxHashMap::<u32, isize>::default();
        digests.iter().for_each(|it| *surplus.entry(*it).or_default() += 1);
        sent.iter().for_each(|it| *surplus.entry(*it).or_default() -= 1);
        let mut differs = |digest: u32, sign: isize| {
            let count = surplus.entry(digest).or_default();
            let differs = count.signum() == sign;
            *count -= sign * isize::from(differs);
            differs
        };
        for step in steps {
            let gone = Vec::from_iter(
                sent[step.old_range()].iter().copied().filter(|it| differs(*it, -1)),
            );
            let new = Vec::from_iter(
                step.new_range().filter(|at| differs(digests[*at], 1)).map(|at| texts[at]),
            );
            self.replaced(gone, &new);
        }
    }

    /// The passages `new` stand where those with the digests `gone` stood.
    fn replaced(&mut self, mut gone: Vec<u32>, new: &[&Passage]) {
        let new = Vec::from_iter(
            new.iter().map(|it| addition(it, &mut gone).unwrap_or_else(|| (*it).clone())),
        );
        // Beside an edit, only its form can tell an answer from our own words rewritten.
        let is_certain = gone.is_empty() && !self.compared.is_unrecorded;
        let (mut gone, mut is_under_response) = (gone.into_iter(), false);
        for passage in new {
            if let Kind::Heading(_) = passage.kind {
                is_under_response = asks_for_a_response(&passage.text);
                if is_under_response && passage.text.split_whitespace().count() <= 2 {
                    continue;
                }
            }
            if passage.kind == Kind::Picture {
                self.compared.refused.push((passage, "only text is taken".to_owned()));
            } else if is_certain || is_under_response || is_plainly_an_answer(&passage) {
                self.compared.answers.push(passage);
            } else {
                let reason = match gone.next().map(|digest| self.ours(digest)) {
                    Some(Some(old)) => format!(
                        "it rewrites your words \"{}\"",
                        shortened(&findings_text::one_line(&old.text), 200)
                    ),
                    Some(None) => "it rewrites your words".to_owned(),
                    None => "it may be your own words, rewritten".to_owned(),
                };
                self.compared.refused.push((passage, reason));
            }
        }
        // Without a record, what is missing may have been written since.
        for digest in gone.filter(|_| self.chapter.sent.is_some()).collect::<Vec<_>>() {
            self.removed(self.ours(digest));
        }
    }

    fn removed(&mut self, old: Option<Passage>) {
        let line = self.chapter.passages.first().and_then(|it| it.line);
        let old = old.unwrap_or_else(|| {
            Passage::new(Kind::Paragraph, "(a passage that you have changed since)", None)
        });
        self.compared
            .refused
            .push((Passage { line, ..old }, "the client removed these words of yours".to_owned()));
    }

    /// Our passage with that digest, if we would still send it.
    fn ours(&self, digest: u32) -> Option<Passage> {
        (self.today)()?.passages.iter().find(|it| it.digest() == digest).cloned()
    }
}

/// What `passage` adds after a sentence or a line, if up to there it is one of those `gone`. That one is
/// then gone no more.
fn addition(passage: &Passage, gone: &mut Vec<u32>) -> Option<Passage> {
    let (mut hasher, mut length) = (Sha256::new(), 0);
    for piece in passage.text.split_inclusive(char::is_whitespace) {
        (hasher, length) = (hashing(hasher, piece), length + piece.len());
        let is_a_break = piece.ends_with('\n') || piece.trim_end().ends_with(['.', '!', '?']);
        if is_a_break
            && passage.kind != Kind::Code
            && let Some(at) = gone.iter().position(|it| *it == short(hasher.clone()))
        {
            gone.remove(at);
            let rest = passage.text[length..].trim();
            return Some(Passage::new(Kind::Inserted, rest, passage.line));
        }
    }
    None
}

/// A comment, a tracked insertion, a status, or words under a label such as `Client response:`.
fn is_plainly_an_answer(passage: &Passage) -> bool {
    let Label { name, value } = Label::parse(&passage.text);
    let is_labelled =
        !value.is_empty() && (asks_for_a_response(name) || Status::claimed(value).is_some());
    matches!(passage.kind, Kind::Comment(_) | Kind::Inserted)
        || is_labelled
        || Status::parse(&passage.text).is_some()
}
