//! Reads a draft in Word as it would be with all tracked changes accepted, and with its comments.

use std::fmt::Write;

use roxmltree::Node;
use rustc_hash::FxHashMap;

use super::office::{Archive, attribute, named, parse};
use super::passage::{Chapter, Kind, Passage, Unit};
use super::{AnswersError, draft, stamp};

pub(super) const DOCUMENT: &str = "word/document.xml";
const PROPERTIES: &str = "docProps/custom.xml";
const STAMP: &str = "findings-sent-";
/// Word keeps no more characters of a property.
const LONGEST_PROPERTY: usize = 250;

pub(super) fn chapters(archive: &mut Archive) -> Result<Vec<Chapter>, AnswersError> {
    let names =
        [DOCUMENT, "word/styles.xml", "word/comments.xml", "word/footnotes.xml", PROPERTIES];
    let xml = names.into_iter().map(|name| archive.xml(name)).collect::<Result<Vec<_>, _>>()?;
    let parsed = xml.iter().map(|it| parse(it)).collect::<Result<Vec<_>, _>>()?;
    let [document, styles, comments, footnotes, properties] =
        std::array::from_fn(|at| parsed[at].root());
    let by_id = |root, name| named(root, name).map(|it| (attribute(it, "id"), it)).collect();
    let style = |it| {
        (attribute(it, "styleId"), named(it, "name").next().map_or("", |it| attribute(it, "val")))
    };
    let reader = WordReader {
        styles: named(styles, "style").map(style).collect(),
        comments: by_id(comments, "comment"),
        footnotes: by_id(footnotes, "footnote"),
        links: archive
            .relationships(DOCUMENT)?
            .into_iter()
            .map(|[id, _, target]| (id, target))
            .collect(),
    };
    let mut chapters = draft::chapters(reader.blocks(document));
    let part = |it: Node| {
        let number: usize = attribute(it, "name").strip_prefix(STAMP)?.parse().ok()?;
        Some((number, it.first_element_child()?.text()?.replace('+', " ")))
    };
    let parts =
        std::collections::BTreeMap::from_iter(named(properties, "property").filter_map(part));
    stamp::hand_out(&String::from_iter(parts.into_values()), &mut chapters)?;
    Ok(chapters)
}

/// The file with `stamp` among its properties; `None` if it has no place for them.
pub(super) fn with_stamp(archive: &mut Archive, stamp: &str) -> Option<Vec<u8>> {
    let old = archive.xml(PROPERTIES).ok().filter(|_| archive.has(PROPERTIES))?;
    let taken = named(parse(&old).ok()?.root(), "property").count();
    let old = old.trim_end();
    let mut new = old
        .strip_suffix("</Properties>")
        .map_or_else(|| Some(format!("{}>", old.strip_suffix("/>")?)), |it| Some(it.to_owned()))?;
    for (number, part) in stamp.replace(' ', "+").as_bytes().chunks(LONGEST_PROPERTY).enumerate() {
        let (id, part) = (taken + number + 2, str::from_utf8(part).ok()?);
        write!(new, r#"<property fmtid="{{D5CDD505-2E9C-101B-9397-08002B2CF9AE}}" pid="{id}" name="{STAMP}{number}"><vt:lpwstr>{part}</vt:lpwstr></property>"#).ok()?;
    }
    archive.replacing(PROPERTIES, &(new + "</Properties>")).ok()
}

struct WordReader<'a, 'x> {
    /// Names by id. Only a style's name is the same in every language.
    styles: FxHashMap<&'a str, &'a str>,
    comments: FxHashMap<&'a str, Node<'a, 'x>>,
    footnotes: FxHashMap<&'a str, Node<'a, 'x>>,
    links: FxHashMap<String, String>,
}

impl WordReader<'_, '_> {
    fn blocks(&self, document: Node) -> Vec<Unit> {
        let mut blocks = Vec::new();
        let is_outermost =
            |node: &Node| node.ancestors().skip(1).all(|it| !is(it, "tr") && !is(it, "p"));
        for node in
            document.descendants().filter(|it| is(*it, "p") || is(*it, "tr")).filter(is_outermost)
        {
            if is(node, "tr") {
                let cells = node
                    .children()
                    .filter(|it| is(*it, "tc"))
                    .map(|cell| self.words(cell))
                    .collect();
                blocks.push(Unit::Row {
                    cells,
                    is_first: !node.prev_siblings().skip(1).any(|it| is(it, "tr")),
                });
            } else {
                blocks.push(Unit::Passage(self.paragraph(node)));
            }
            blocks.extend(node.descendants().filter_map(|it| self.beside(it)).map(Unit::Passage));
        }
        blocks
    }

    fn paragraph(&self, node: Node) -> Passage {
        let mut passage = self.words(node);
        let style =
            named(node, "pStyle").next().and_then(|it| self.styles.get(attribute(it, "val")));
        let style = style.map(|name| name.to_lowercase()).unwrap_or_default();
        let is_tracked = |text: Node| text.ancestors().any(|it| is(it, "ins"));
        passage.kind = match style.strip_prefix("heading ").and_then(|level| level.parse().ok()) {
            Some(level) => Kind::Heading(level),
            None if style == "source code" => Kind::Code,
            None if named(node, "t").all(is_tracked) => Kind::Inserted,
            None => Kind::Paragraph,
        };
        passage.marker.extend(named(node, "numPr").next().map(|_| "- "));
        passage
    }

    /// What `node` sets beside the text, if anything: a comment, a footnote or a picture.
    fn beside(&self, node: Node) -> Option<Passage> {
        let id = attribute(node, "id");
        match node.tag_name().name() {
            _ if is_deleted(node) => None,
            "commentReference" => {
                let comment = self.comments.get(id)?;
                Some(Passage {
                    kind: Kind::Comment(attribute(*comment, "author").to_owned()),
                    ..self.words(*comment)
                })
            }
            "footnoteReference" => Some(self.words(*self.footnotes.get(id)?)),
            "blip" => Some(Passage::new(Kind::Picture, "(a picture)", None)),
            _ => None,
        }
    }

    fn words(&self, node: Node) -> Passage {
        let mut passage = Passage::default();
        for part in node.descendants().filter(|it| it.is_element() && !is_deleted(*it)) {
            // A formula's letters are left out, as each program writes them in its own way.
            let is_in_a_run = part
                .parent()
                .is_some_and(|run| is(run, "r") && !run.ancestors().any(|it| is(it, "oMath")));
            match part.tag_name().name() {
                "t" if is_in_a_run => passage.text += part.text().unwrap_or_default(),
                "tab" if is_in_a_run => passage.text.push('\t'),
                "noBreakHyphen" => passage.text.push('-'),
                "br" | "cr" | "p" => passage.text.push('\n'),
                "hyperlink" => passage.links.extend(self.links.get(attribute(part, "id")).cloned()),
                "instrText" => {
                    let address = part
                        .text()
                        .and_then(|it| it.split_once("HYPERLINK \"")?.1.split('"').next());
                    passage.links.extend(address.map(str::to_owned));
                }
                _ => {}
            }
        }
        Passage { text: passage.text.trim_matches('\n').to_owned(), ..passage }
    }
}

fn is(node: Node, name: &str) -> bool {
    node.tag_name().name() == name
}

/// Word also keeps a second copy of some things, for programs that cannot show the first.
fn is_deleted(node: Node) -> bool {
    node.ancestors().any(|it| ["del", "moveFrom", "Fallback"].contains(&it.tag_name().name()))
}
