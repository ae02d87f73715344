//! The Mermaid blocks of a report. Mermaid's own program draws them, and they are shown only as pictures.

use std::collections::{BTreeMap, BTreeSet};

use crate::{images, markdown};

/// More would not fit a page, and the time to lay a graph out grows fast.
const LONGEST: usize = 8 << 10;

/// The data URL of each diagram, by its source.
pub type Drawn = BTreeMap<String, String>;

/// Gives the SVG of a diagram's source; else why not.
pub type Draw<'a> = &'a dyn Fn(&str) -> Result<String, String>;

/// The diagrams of `text` that could be drawn; and the others, each with the reason.
pub fn draw_all(text: &str, draw: Draw) -> (Drawn, Vec<(String, String)>) {
    let fences = markdown::fences(text).into_iter().filter(|(info, _)| is_mermaid(info));
    let (mut drawn, mut left) = (Drawn::new(), Vec::new());
    for source in BTreeSet::from_iter(fences.map(|(_, source)| source)) {
        match picture(&source, draw) {
            Ok(url) => drop(drawn.insert(source, url)),
            Err(why) => left.push((source, why)),
        }
    }
    (drawn, left)
}

fn picture(source: &str, draw: Draw) -> Result<String, String> {
    if source.len() > LONGEST {
        return Err(format!("it is longer than the limit of {} KiB; split it", LONGEST >> 10));
    }
    let svg = draw(source)?;
    // HTML is taken out of every picture. A `switch` has the same words as plain text.
    if svg.matches("<foreignObject").count() > svg.matches("<switch").count() {
        return Err("its labels need HTML; add it as an image".to_owned());
    }
    // Mermaid has a picture fill whatever width there is.
    let width = svg.split_once("viewBox=\"").and_then(|(_, sides)| sides.split(' ').nth(2));
    let sized =
        svg.replacen("width=\"100%\"", &format!("width=\"{}\"", width.unwrap_or("100%")), 1);
    images::data_url(sized.as_bytes()).map_err(|why| why.to_string())
}

/// `info` is what follows a fence's backticks, as in `mermaid title="Flow"` or `{.mermaid}`.
pub(crate) fn is_mermaid(info: &str) -> bool {
    findings_text::split_words(info).next().is_some_and(|it| it.eq_ignore_ascii_case("mermaid"))
}
