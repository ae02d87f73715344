//! What pandoc needs to make a Word file of a report.

use base64::{Engine, engine::general_purpose::STANDARD};
use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use findings_text::html::escape;
use findings_workspace::settings::Paper;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{Look, RenderError, Report};
use crate::images;

/// The name of a firm's reference document, which gives the styles, the header and the footer.
pub(super) const REFERENCE: &str = "reference.docx";

/// The parts of our own. pandoc supplies the rest.
const OWN_REFERENCE: [(&str, &str); 5] = [
    ("[Content_Types].xml", include_str!("../../templates/word/types.xml")),
    ("word/_rels/document.xml.rels", include_str!("../../templates/word/relations.xml")),
    ("word/document.xml", include_str!("../../templates/word/document.xml")),
    ("word/footer1.xml", include_str!("../../templates/word/footer.xml")),
    ("word/styles.xml", include_str!("../../templates/word/styles.xml")),
];

/// Turns an SVG into a PNG, and gives its width in the SVG's own pixels.
pub type Paint<'a> = &'a dyn Fn(&[u8]) -> Option<(Vec<u8>, u32)>;

pub struct WordSource {
    /// It has no script, and holds its images.
    pub html: String,
    pub reference: Vec<u8>,
}

impl Report {
    /// It is the Markdown report, so a firm's `report.md` shapes it too.
    pub fn word(&self, look: &Look, paint: Paint) -> Result<WordSource, RenderError> {
        let markdown = self.render(look, "report.md", &BTreeMap::new(), true)?;
        let html = with_bitmaps(&crate::html::for_word(&markdown, &self.diagrams), paint);
        let reference = look.0.get(REFERENCE).cloned().map_or_else(|| self.own_reference(), Ok)?;
        Ok(WordSource { html, reference })
    }

    fn own_reference(&self) -> std::io::Result<Vec<u8>> {
        let size = match self.paper {
            Paper::A4 => r#"w:w="11906" w:h="16838""#,
            Paper::Letter => r#"w:w="12240" w:h="15840""#,
        };
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, xml) in OWN_REFERENCE {
            archive.start_file(name, SimpleFileOptions::default())?;
            archive.write_all(
                xml.replace("{size}", size).replace("{project}", &escape(&self.project)).as_bytes(),
            )?;
        }
        Ok(archive.finish()?.into_inner())
    }
}

/// Many readers of Word files show nothing for an SVG.
fn with_bitmaps(html: &str, paint: Paint) -> String {
    const START: &str = "<img src=\"data:image/svg+xml;base64,";
    let painted = |rest: &str| {
        let (data, rest) = rest.split_once('"')?;
        let (png, width) = paint(&STANDARD.decode(data).ok()?)?;
        Some(format!("<img src=\"{}\" width=\"{width}\"{rest}", images::encoded("png", &png)))
    };
    let mut pieces = html.split(START);
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces
        .fold(first, |html, rest| html + &painted(rest).unwrap_or_else(|| format!("{START}{rest}")))
}
