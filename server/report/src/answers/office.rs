//! The archive of XML files that a workbook or a Word file is. It comes from the client, so nothing in it is
//! unpacked past a limit.

use std::io::{self, Cursor, Read, Write};

use roxmltree::{Document, Node};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::AnswersError;

/// The most that its XML files may take together, in bytes.
pub(super) const MOST_UNPACKED: u64 = 64 << 20;

pub(crate) struct Archive<'b>(ZipArchive<Cursor<&'b [u8]>>);

impl<'b> Archive<'b> {
    pub fn open(bytes: &'b [u8]) -> Result<Self, AnswersError> {
        let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        let mut room = MOST_UNPACKED;
        for at in 0..archive.len() {
            let part = archive.by_index(at).map_err(damaged)?;
            if part.name().is_ok_and(|name| !name.contains("/media/") || name.ends_with(".xml")) {
                // The sizes that an archive states may be false.
                let size = io::copy(&mut part.take(room + 1), &mut io::sink()).map_err(damaged)?;
                room = room.checked_sub(size).ok_or(AnswersError::TooLarge)?;
            }
        }
        Ok(Self(archive))
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.index_for_name(name).is_some()
    }

    /// The file of that name; one that is absent reads as an empty document.
    pub fn xml(&mut self, name: &str) -> Result<String, AnswersError> {
        let Ok(part) = self.0.by_name(name) else { return Ok("<absent/>".to_owned()) };
        io::read_to_string(part.take(MOST_UNPACKED)).map_err(damaged)
    }

    /// The file of that name, if there is one.
    pub fn bytes(&mut self, name: &str) -> Result<Option<Vec<u8>>, AnswersError> {
        let Ok(part) = self.0.by_name(name) else { return Ok(None) };
        let mut bytes = Vec::new();
        part.take(MOST_UNPACKED).read_to_end(&mut bytes).map_err(damaged)?;
        Ok(Some(bytes))
    }

    /// The id, the type and the target of each relationship of the file `name`.
    pub fn relationships(&mut self, name: &str) -> Result<Vec<[String; 3]>, AnswersError> {
        let (folder, file) = name.rsplit_once('/').unwrap_or_default();
        let xml = self.xml(&format!("{folder}/_rels/{file}.rels"))?;
        let of_one = |node: Node| ["Id", "Type", "Target"].map(|it| attribute(node, it).to_owned());
        Ok(named(parse(&xml)?.root(), "Relationship").map(of_one).collect())
    }

    /// The same archive, with `contents` in place of the file of that name.
    pub fn replacing(&mut self, name: &str, contents: &str) -> zip::result::ZipResult<Vec<u8>> {
        let (mut copy, replaced) =
            (ZipWriter::new(Cursor::new(Vec::new())), self.0.index_for_name(name));
        for at in (0..self.0.len()).filter(|at| Some(*at) != replaced) {
            copy.raw_copy_file(self.0.by_index_raw(at)?)?;
        }
        copy.start_file(name, SimpleFileOptions::default())?;
        copy.write_all(contents.as_bytes())?;
        Ok(copy.finish()?.into_inner())
    }
}

pub(crate) fn parse(xml: &str) -> Result<Document<'_>, AnswersError> {
    Document::parse(xml).map_err(damaged)
}

/// The elements of that name in `node`, at any depth and in any namespace.
pub(crate) fn named<'a, 'x>(
    node: Node<'a, 'x>,
    name: &'static str,
) -> impl Iterator<Item = Node<'a, 'x>> {
    node.descendants().filter(move |it| it.tag_name().name() == name)
}

/// Empty if it has none of that name.
pub(crate) fn attribute<'a>(node: Node<'a, '_>, name: &str) -> &'a str {
    node.attributes().find(|it| it.name() == name).map_or("", |it| it.value())
}

pub(crate) fn damaged(why: impl std::fmt::Display) -> AnswersError {
    AnswersError::Malformed(
        "workbook or Word file",
        format!("{why}; open it and save it again, or save it as CSV or Markdown"),
    )
}
