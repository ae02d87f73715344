//! Images as `data:` URLs, so that a report is one file that fetches nothing.

use std::io::{self, Write};

use base64::Engine;

/// The most that the images of one report may take together, in bytes.
pub(crate) const MOST_IN_A_REPORT: usize = 128 << 20;
/// How deep the elements of an SVG may be nested.
const DEEPEST: usize = 128;

/// The bytes decide the kind, so that no other file can pass for an image by its name.
pub(crate) fn kind(bytes: &[u8]) -> Option<&'static str> {
    let is_svg = || {
        let start = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
        start.starts_with(b"<") && start.windows(4).take(2000).any(|it| it == b"<svg")
    };
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Some("png"),
        [0xFF, 0xD8, 0xFF, ..] => Some("jpeg"),
        [b'G', b'I', b'F', b'8', ..] => Some("gif"),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some("webp"),
        _ => is_svg().then_some("svg+xml"),
    }
}

/// An SVG loses its scripts and its links to other files. The error follows "which".
pub(crate) fn data_url(bytes: &[u8]) -> Result<String, String> {
    let kind = kind(bytes).ok_or("is not a PNG, JPEG, GIF, WebP or SVG file; convert it")?;
    if kind != "svg+xml" {
        return Ok(encoded(kind, bytes));
    }
    let mut filter = svg_hush::Filter::new();
    let mut inert = Unindented {
        text: Vec::new(),
        indentation: None,
        room: 4 * bytes.len() + 1024,
        fault: None,
    };
    filter.set_data_url_filter(svg_hush::data_url_filter::allow_standard_images);
    filter.filter(bytes, &mut inert).map_err(|why| match inert.fault.take() {
        Some(fault) => format!("{fault}; convert it to PNG"),
        None => format!("cannot be read as SVG ({why}); convert it to PNG"),
    })?;
    Ok(encoded(kind, &inert.text))
}

/// Takes the filter's output without the two spaces that it puts before a line for each level, with
/// which an image would grow as the square of its depth.
struct Unindented {
    text: Vec<u8>,
    /// The levels since the line began, if it has had nothing else.
    indentation: Option<usize>,
    room: usize,
    fault: Option<String>,
}

impl Write for Unindented {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // The filter writes each level by itself, and an author's text in one piece.
        match (bytes, &mut self.indentation) {
            (b"  ", Some(levels)) => *levels += 1,
            _ => {
                self.indentation = (bytes == b"\n").then_some(0);
                self.text.extend(bytes);
            }
        }
        if self.indentation > Some(DEEPEST) {
            self.fault = Some(format!("is nested past the limit of {DEEPEST} levels"));
        } else if self.text.len() > self.room {
            self.fault = Some("grows to over four times its size when it is read".to_owned());
        }
        self.fault.as_deref().map_or(Ok(bytes.len()), |fault| Err(io::Error::other(fault)))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Whether an SVG has HTML in it, which [`data_url`] takes out.
pub(crate) fn holds_html(bytes: &[u8]) -> bool {
    kind(bytes) == Some("svg+xml") && bytes.windows(14).any(|it| it == b"<foreignObject")
}

pub(crate) fn encoded(kind: &str, bytes: &[u8]) -> String {
    format!("data:image/{kind};base64,{}", base64::engine::general_purpose::STANDARD.encode(bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_svg_keeps_about_its_size_or_is_refused() {
        let nested = |depth: usize| {
            let inner = ["<g>".repeat(depth), "<g/>".repeat(500), "</g>".repeat(depth)].concat();
            format!("<svg xmlns=\"http://www.w3.org/2000/svg\">{inner}</svg>")
        };
        assert!(data_url(nested(100).as_bytes()).unwrap().len() < 2 * nested(100).len());
        assert!(data_url(nested(5000).as_bytes()).unwrap_err().contains("128 levels"));
    }
}
