//! The documents that are open in the editor.
//!
//! No guard of the map leaves this module: one held across an `await` would hang the server.

use std::path::{Path, PathBuf};

use dashmap::DashMap;
use findings_text::Text;
use ropey::Rope;
use tower_lsp::lsp_types::{TextDocumentContentChangeEvent, Url};

use super::convert::PositionUnit;
use super::uri;

#[derive(Default)]
pub struct Documents(DashMap<PathBuf, Open>);

struct Open {
    /// As the client spells it.
    uri: Url,
    rope: Rope,
}

impl Documents {
    pub fn open(&self, path: &Path, uri: Url, text: &str) {
        self.0.insert(path.to_owned(), Open { uri, rope: Rope::from_str(text) });
    }

    /// The text after `changes`; `None` if the document is not open.
    pub fn change(
        &self,
        path: &Path,
        changes: &[TextDocumentContentChangeEvent],
        encoding: PositionUnit,
    ) -> Option<Text> {
        let rope = &mut self.0.get_mut(path)?.rope;
        for change in changes {
            match change.range {
                Some(range) => {
                    let (start, end) = (
                        encoding.char_index(rope, range.start),
                        encoding.char_index(rope, range.end),
                    );
                    rope.remove(start.min(end)..start.max(end));
                    rope.insert(start.min(end), &change.text);
                }
                None => *rope = Rope::from_str(&change.text),
            }
        }
        Some(Text::new(String::from(&*rope)))
    }

    pub fn close(&self, path: &Path) {
        self.0.remove(path);
    }

    /// The client's own spelling where it has the file open.
    pub fn uri(&self, path: &Path) -> Option<Url> {
        self.0.get(path).map(|open| open.uri.clone()).or_else(|| uri::from_path(path))
    }
}
