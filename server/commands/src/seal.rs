//! Tells a generated file that can be made again from one that somebody has written in.
//!
//! Each file that we generate holds a digest of itself, where its format has room for a comment. A file
//! with no digest, or with a wrong one, is the user's.

use memchr::memmem;
use sha2::{Digest, Sha256};

use crate::Format;

const LABEL: &str = "findings-sha256:";
const DIGITS: usize = 64;

/// `file`, which is in that `format`, with its digest in it.
pub(crate) fn sealed(file: impl Into<Vec<u8>>, format: Format) -> Vec<u8> {
    let (mut file, blank) = (file.into(), format!("{LABEL}{}", "0".repeat(DIGITS)));
    let last = |part: &str| memmem::rfind(&file, part.as_bytes());
    let (at, addition) = match format {
        Format::Json => (last("\n}"), format!(",\n  \"generated\": \"{blank}\"")),
        Format::Pdf => (last("startxref"), format!("%{blank}\n")),
        Format::Docx => (None, blank),
        _ => (None, format!("\n<!-- {blank} -->\n")),
    };
    // An archive ends with the length of its comment.
    if let (Format::Docx, Some(length @ [0, 0])) = (format, file.last_chunk_mut()) {
        *length = (addition.len() as u16).to_le_bytes();
    }
    let at = at.unwrap_or(file.len());
    file.splice(at..at, addition.into_bytes());
    if let Some((place, digest)) = digest(&file) {
        file[place..place + DIGITS].copy_from_slice(digest.as_bytes());
    }
    file
}

/// Whether nobody's work is lost if `new`, which is sealed, replaces `old`. One that has no digest may
/// still say just the same, but for its spaces and the rules of its tables.
pub fn can_replace(old: &[u8], new: &[u8]) -> bool {
    let said = |file: &[u8]| {
        let kept = file.iter().filter(|it| !it.is_ascii_whitespace() && **it != b'-');
        Vec::from_iter(kept.copied())
    };
    let unsealed = memmem::rfind(new, findings_text::SEAL_MARK.as_bytes()).map(|end| &new[..end]);
    old.is_empty() || is_untouched(old) || unsealed.is_some_and(|new| said(old) == said(new))
}

/// Whether we generated `file`, and nobody has changed it since.
pub(crate) fn is_untouched(file: &[u8]) -> bool {
    digest(file).is_some_and(|(place, digest)| file[place..].starts_with(digest.as_bytes()))
}

/// Where the digest stands, and what it should be. Line endings do not count, since git may change them.
fn digest(file: &[u8]) -> Option<(usize, String)> {
    let place = memmem::rfind(file, LABEL.as_bytes())? + LABEL.len();
    let mut digest = Sha256::new();
    for part in [&file[..place], file.get(place + DIGITS..)?] {
        part.split(|byte| *byte == b'\r').for_each(|piece| digest.update(piece));
    }
    Some((place, hex::encode(digest.finalize())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_change_but_one_of_line_endings_breaks_the_seal() {
        for (format, text) in [
            (Format::Markdown, "# Report\n"),
            (Format::Json, "{\n  \"project\": \"Report\"\n}\n"),
            (Format::Pdf, "%PDF Report\nstartxref\n9\n%%EOF\n"),
            (Format::Docx, "PK Report\0\0"),
        ] {
            let file = String::from_utf8(sealed(text, format)).unwrap();
            assert!(is_untouched(file.as_bytes()) && !is_untouched(text.as_bytes()), "{file}");
            assert!(is_untouched(file.replace('\n', "\r\n").as_bytes()), "{file}");
            for edited in [file.replace("Report", "Mine"), format!("{file}Mine")] {
                assert!(!is_untouched(edited.as_bytes()), "{edited}");
            }
        }
    }
}
