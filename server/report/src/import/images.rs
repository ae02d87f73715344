//! Carries the images that an imported finding shows, from beside its source to beside its new file.

use std::path::Path;

use findings_text::{Edit, Span, paths};
use findings_workspace::{Step, Workspace};
use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, Tag};

use super::{Import, ImportSource};
use crate::markdown;

const FOLDER: &str = "images";

/// `text`, which is to be the file at `path`, pointing at copies of its images.
pub(super) fn carry(
    ws: &Workspace,
    source: &ImportSource,
    path: &Path,
    text: &str,
    import: &mut Import,
) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let mut numbers = 1..;
    let mut copy = |address: &str| {
        let name = percent_decode_str(address).decode_utf8_lossy();
        // A report may be anyone's, and must not pull the reader's other files into the audit.
        if paths::is_hidden(name.trim_start_matches("./").trim_start_matches("../")) {
            return Err("is hidden".to_owned());
        }
        let from = paths::normalize(&source.path.with_file_name(&*name));
        let contents = (source.read_image)(&from).map_err(|error| error.to_string())?;
        let kind =
            crate::images::kind(&contents).ok_or("is not a PNG, JPEG, GIF, WebP or SVG file")?;
        let kind = kind.trim_end_matches("+xml");
        let names = numbers.by_ref().map(|number| format!("{FOLDER}/{stem}-{number}.{kind}"));
        let mut free =
            names.filter(|name| ws.entry(&ws.name_of(&path.with_file_name(name))).is_none());
        let name = free.next().unwrap_or_default();
        import.images.push(Step::Write {
            path: path.with_file_name(&name),
            contents,
            is_forced: false,
        });
        Ok(paths::url_encoded(&name))
    };
    let (mut edits, mut notes) = (Vec::new(), Vec::new());
    for span in local_images(text) {
        match copy(&text[span.range()]) {
            Ok(address) => edits.push(Edit::replace(span, address)),
            Err(why) => notes.push(format!(
                "{} shows {}, which {why}; copy it yourself",
                ws.name_of(path),
                &text[span.range()]
            )),
        }
    }
    import.notes.append(&mut notes);
    markdown::edited(text, &edits)
}

/// The address of each image in `text` that is a file's path.
fn local_images(text: &str) -> Vec<Span> {
    let addresses = markdown::events(text).flat_map(|(event, range)| {
        let written = &text[range];
        match event {
            Event::Start(Tag::Image { dest_url, .. }) => Vec::from_iter(
                written.rfind(&*dest_url).map(|at| &written[at..at + dest_url.len()]),
            ),
            Event::Html(_) | Event::InlineHtml(_) => {
                let tags = written.split("<img").skip(1);
                tags.filter_map(|tag| tag.split_once("src=")?.1.split(['"', '\'']).nth(1)).collect()
            }
            _ => Vec::new(),
        }
    });
    let is_local = |address: &&str| {
        !address.is_empty() && !address.contains(':') && !address.starts_with("//")
    };
    addresses.filter(is_local).map(|address| Span::within(text, address)).collect()
}
