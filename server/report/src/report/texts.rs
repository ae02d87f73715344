//! The auditor's own words for the report, and the images in them.

use std::cell::Cell;
use std::path::Path;

use findings_syntax::slug;
use findings_text::{Text, one_line, paths};
use findings_workspace::report_texts::{CONCLUSIONS, RISKS, SUMMARY, name};
use findings_workspace::{ReadError, Workspace, outgoing};
use percent_encoding::percent_decode_str;
use pulldown_cmark::Event;

use super::{Module, ReadImage, inert, shape, typed};
use crate::record::{self, Peers};
use crate::{Caveat, images, markdown};

/// A report without these is unfinished.
const EXPECTED: [&str; 3] = [SUMMARY, CONCLUSIONS, RISKS];

pub(super) struct Texts<'a> {
    pub ws: &'a Workspace<'a>,
    pub read_image: ReadImage<'a>,
    pub peers: Peers,
    pub notes: Vec<Caveat>,
    /// The bytes of the images so far.
    pub embedded: Cell<usize>,
}

impl Texts<'_> {
    pub fn read(&mut self, file: &str) -> Option<String> {
        self.titled(file).map(|it| it.1).filter(|text| !text.is_empty())
    }

    /// The title of a file, if it has one, and the rest.
    pub fn titled(&mut self, file: &str) -> Option<(Option<String>, String)> {
        let (title, text) = self.raw(file)?;
        Some((title, self.finished(2, &text, file, "").unwrap_or_default()))
    }

    /// Gives each module the text under the heading that names it, and returns the rest.
    pub fn conclusions(&mut self, modules: &mut [Module]) -> Option<String> {
        let (_, text) = self.raw(CONCLUSIONS)?;
        let (mut rest, mut copied) = (String::new(), 0);
        for (heading, body) in markdown::sections(&text) {
            let words = slug(&text[heading.range()]);
            let module = modules.iter_mut().find(|it| it.text.is_none() && slug(&it.id) == words);
            if let Some(module) = module
                && heading.start >= copied
            {
                module.text = self.finished(3, &text[body.range()], CONCLUSIONS, &words);
                rest.push_str(&text[copied..heading.start]);
                copied = body.end;
            }
        }
        self.finished(2, &(rest + &text[copied..]), CONCLUSIONS, "")
    }

    /// `text`, which is from the file at `path`, fit to stand under a heading of that level.
    pub fn inert(&self, level: usize, text: &str, path: &Path, notes: &mut Vec<String>) -> String {
        let (text, mut of_images) = (typed::as_meant(text, notes), Vec::new());
        let mut embed = |image: &str| {
            let shown = findings_text::shortened(image, 80);
            let mut note =
                |why: &str| of_images.push(format!("shows the image {shown}, which {why}"));
            let bytes = self.image(path, image).inspect_err(|why| note(&why.to_string())).ok()?;
            if self.embedded.get() + bytes.len() > images::MOST_IN_A_REPORT {
                note(&format!(
                    "would take the report's images past the limit of {} MiB; shrink them",
                    images::MOST_IN_A_REPORT >> 20
                ));
                return None;
            }
            self.embedded.update(|so_far| so_far + bytes.len());
            if images::holds_html(&bytes) {
                note(
                    "has HTML in it that is left out; see whether its words still show, or convert it to PNG",
                );
            }
            images::data_url(&bytes).inspect_err(|why| note(why)).ok()
        };
        let text = inert::inert(&text, &mut embed, notes);
        notes.extend(of_images);
        markdown::under(level, &text)
    }

    pub fn finish(mut self) -> Vec<Caveat> {
        let (ws, folder) = (self.ws, name(self.ws, ""));
        let others = ws
            .listing()
            .files
            .iter()
            .filter(|it| paths::parent(it) == folder && paths::is_markdown(it));
        let is_ours = |it: &str| {
            ws.file(it).is_ok_and(|it| it.text.starts_with(findings_text::GENERATED_MARK))
        };
        let unused = others.filter(|it| {
            !findings_workspace::report_texts::is_one(ws, &ws.path_of(it))
                && ws.document(&ws.path_of(it)).is_none()
                && !is_ours(it)
        });
        self.notes.extend(unused.map(|it| Caveat::general(format!("{it} is not in the report; to add it, name it in `sections` under [report] in findings.toml"))));
        let is_absent = |file: &&str| {
            shape::shows(ws, file.trim_end_matches(".md")) && ws.entry(&name(ws, file)).is_none()
        };
        let absent = Vec::from_iter(EXPECTED.into_iter().filter(is_absent));
        if !absent.is_empty() {
            let files = absent.join(", ");
            self.notes.push(Caveat::general(format!(
                "the report lacks your own words; write them in {folder}/: {files}"
            )));
        }
        self.notes
    }

    /// Its title, and the rest without its comments.
    fn raw(&mut self, file: &str) -> Option<(Option<String>, String)> {
        let name = name(self.ws, file);
        let source = self.ws.file(&name).inspect_err(|error| {
            let is_news = *error != ReadError::NotFound;
            self.notes.extend(is_news.then(|| Caveat::general(format!("{name} {error}"))));
        });
        let source = source.ok()?;
        let caveat = source.text.caveat();
        self.notes.extend(caveat.map(|caveat| Caveat::general(format!("{name} {caveat}"))));
        let mut notes = Vec::new();
        let public = outgoing::markdown(self.ws, &source.text).replace("\r\n", "\n");
        let text =
            record::linked(self.ws, &source.path, Text::new(public), &self.peers, &mut notes);
        let has_note = |(event, _): (Event, _)| matches!(event, Event::Text(words) if findings_lint::placeholders(&words).next().is_some());
        notes.extend(
            markdown::events(&text)
                .any(has_note)
                .then(|| "still has a TODO or a prompt; finish the text there".to_owned()),
        );
        self.notes.extend(notes.into_iter().map(|note| Caveat::general(format!("{name} {note}"))));
        let mut titles = markdown::headings(&text);
        titles.retain(|(level, _)| *level == 1);
        Some(match titles.as_slice() {
            [(_, only)] if text[..only.start].trim().is_empty() => {
                let title = text[only.range()].trim().trim_matches(['#', '=']);
                (Some(one_line(title)), text[only.end..].to_owned())
            }
            _ => (None, text),
        })
    }

    /// `piece` tells it from the other pieces of its file.
    fn finished(&mut self, level: usize, text: &str, file: &str, piece: &str) -> Option<String> {
        let (name, mut notes, mut text) =
            (name(self.ws, file), Vec::new(), markdown::trimmed(text).to_owned());
        let footnotes =
            markdown::make_self_contained(&mut [&mut text], &slug(&format!("{file} {piece}")));
        let text = self.inert(
            level,
            &markdown::blocks([text, footnotes]),
            &self.ws.path_of(&name),
            &mut notes,
        );
        self.notes.extend(notes.into_iter().map(|note| Caveat::general(format!("{name} {note}"))));
        (!text.is_empty()).then_some(text)
    }

    fn image(&self, from: &Path, image: &str) -> Result<Vec<u8>, ReadError> {
        let image = percent_decode_str(image).decode_utf8_lossy();
        let beside = paths::normalize(&from.with_file_name(&*image));
        let read = |path: &Path| {
            // A finding in a hidden folder may show the images of that folder, and of no other.
            let [name, own] = [path, from].map(|it| self.ws.name_of(it));
            let rest =
                paths::hidden_parts(&own).next().and_then(|folder| paths::under(folder, &name));
            if paths::is_hidden(rest.unwrap_or(&name)) {
                Err(ReadError::Hidden)
            } else {
                (self.read_image)(path)
            }
        };
        read(&beside).or_else(|error| read(&self.ws.path_of(&image)).map_err(|_| error))
    }
}
