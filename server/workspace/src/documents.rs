//! The findings of a root. One is read and parsed only when a question needs it, so that a question about
//! one file costs one file.

use std::path::Path;
use std::sync::atomic::Ordering;
use std::sync::{Arc, OnceLock};

use findings_text::Text;

use crate::reads::Input;
use crate::{FileKind, Filed, FindingFile, ReadError, Snapshot, Workspace};

/// A Markdown file that is, or may turn out to be, a document. All copies of a snapshot share it.
#[derive(Default)]
pub(crate) struct Slot {
    text: OnceLock<Result<Text, ReadError>>,
    file: OnceLock<Option<Arc<FindingFile>>>,
}

impl Slot {
    pub fn of(file: FindingFile) -> Self {
        Self { text: OnceLock::new(), file: Some(Arc::new(file)).into() }
    }

    /// Its document, if that has been parsed.
    pub fn parsed(&self) -> Option<&Arc<FindingFile>> {
        self.file.get()?.as_ref()
    }

    fn is_unread(&self) -> bool {
        self.file.get().is_none()
    }

    fn text(&self, snapshot: &Snapshot, path: &Path) -> &Result<Text, ReadError> {
        self.text.get_or_init(|| snapshot.host.read(path))
    }

    pub fn document(&self, snapshot: &Snapshot, path: &Path) -> Option<&Arc<FindingFile>> {
        let parse = || match self.text(snapshot, path).clone() {
            Err(ReadError::NotFound) => None,
            text => snapshot.admit(path, text, false).map(Arc::new),
        };
        self.file.get_or_init(parse).as_ref()
    }
}

impl<'a> Workspace<'a> {
    /// The finding, report or review file at `path`.
    pub fn document(&self, path: &Path) -> Option<&'a Arc<FindingFile>> {
        self.note(Input::file(path));
        self.snapshot.documents.get(path)?.document(self.snapshot, path)
    }

    /// Every finding, report and review file, by path.
    pub fn documents(&self) -> impl Iterator<Item = &'a Arc<FindingFile>> + use<'a> {
        self.documents_that_may(|_| true)
    }

    /// All the documents whose text `may_matter`, and any others that have been parsed already.
    pub fn documents_that_may<F: Fn(&str) -> bool + Sync>(
        &self,
        may_matter: F,
    ) -> impl Iterator<Item = &'a Arc<FindingFile>> + use<'a, F> {
        let snapshot = self.snapshot;
        let unread = Vec::from_iter(snapshot.documents.iter().filter(|it| it.1.is_unread()));
        self.par_map(&unread, |_, (path, slot)| {
            if slot.text(snapshot, path).as_deref().ok().is_none_or(&may_matter) {
                slot.document(snapshot, path);
            }
        });
        self.parsed_documents()
    }

    /// The documents whose paths are `wanted`.
    pub fn documents_at(&self, wanted: impl Fn(&Path) -> bool) -> Vec<&'a Arc<FindingFile>> {
        self.note(Input::Findings);
        let snapshot = self.snapshot;
        let slots = Vec::from_iter(snapshot.documents.iter().filter(|(path, _)| wanted(path)));
        let unread = Vec::from_iter(slots.iter().filter(|it| it.1.is_unread()));
        self.par_map(&unread, |_, (path, slot)| slot.document(snapshot, path).is_some());
        slots.iter().filter_map(|it| it.1.parsed()).collect()
    }

    /// Those that are known so far. It reads nothing, and so may lack some.
    pub fn parsed_documents(&self) -> impl Iterator<Item = &'a Arc<FindingFile>> + use<'a> {
        self.note(Input::Findings);
        self.snapshot.documents.values().filter_map(|slot| slot.parsed())
    }

    /// How many Markdown files nothing has asked for yet. It may choose how an answer is found, but never
    /// what a memo holds.
    pub fn unread(&self) -> usize {
        self.snapshot.documents.values().filter(|slot| slot.is_unread()).count()
    }

    /// Whether [`Workspace::unread`] is 0, at less cost once it is.
    pub(crate) fn is_all_read(&self) -> bool {
        let known = &self.snapshot.is_all_read;
        if !known.load(Ordering::Acquire) && self.unread() == 0 {
            known.store(true, Ordering::Release);
        }
        known.load(Ordering::Acquire)
    }

    /// Every live finding, with its file.
    pub fn findings(&self) -> impl Iterator<Item = Filed<'a>> + use<'a> {
        self.documents()
            .filter(|file| file.kind == FileKind::Findings)
            .flat_map(|file| file.findings())
    }
}
