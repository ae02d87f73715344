//! Packs the body with the look of a reference document.
//!
//! A firm's may be an old report. So only its styles, page, headers and footers are taken, with what those
//! refer to, and never its text, its comments or its properties.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use findings_text::html::escape;
use findings_text::paths;
use findings_workspace::settings::Paper;
use roxmltree::Node;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::body::Body;
use super::inline::Attached;
use crate::answers::AnswersError;
use crate::answers::office::{Archive, attribute, damaged, named, parse};
use crate::report::Report;

const DOCUMENT: &str = "word/document.xml";
const STYLES: &str = include_str!("../../templates/word/styles.xml");
const RELATION: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const OFFICE: &str = "application/vnd.openxmlformats-officedocument";
const MAIN: &str = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
/// The kinds of part that are taken as they are.
const TAKEN: [&str; 4] = ["header", "footer", "theme", "fontTable"];
const MARGINS: usize = 2400;

#[derive(Default)]
pub(super) struct Reference {
    /// In twentieths of a point.
    pub text_width: usize,
    section: String,
    styles: String,
    numbering: Option<String>,
    has_even_pages: bool,
    /// Each file by its name, with its content type.
    parts: BTreeMap<String, (String, Vec<u8>)>,
    /// Those of the document, as XML.
    relationships: String,
}

impl Reference {
    pub fn own(report: &Report) -> Self {
        let (width, height) = match report.paper {
            Paper::A4 => (11906, 16838),
            Paper::Letter => (12240, 15840),
        };
        let section = include_str!("../../templates/word/section.xml")
            .replace("{width}", &width.to_string())
            .replace("{height}", &height.to_string());
        let text_width = width - MARGINS;
        let mut own = Self { text_width, section, styles: STYLES.to_owned(), ..Self::default() };
        let footer = include_str!("../../templates/word/footer.xml")
            .replace("{project}", &escape(&report.project));
        own.add(
            "footer",
            "footer",
            "footer1.xml",
            format!("{OFFICE}.wordprocessingml.footer+xml"),
            footer,
        );
        own
    }

    pub fn read(bytes: &[u8]) -> Result<Self, AnswersError> {
        let mut archive = Archive::open(bytes)?;
        if !archive.has(DOCUMENT) {
            return Err(damaged("it has no document"));
        }
        let (xml, types) = (archive.xml(DOCUMENT)?, archive.xml("[Content_Types].xml")?);
        let (document, types) = (parse(&xml)?, parse(&types)?);
        let section = named(document.root(), "sectPr")
            .filter(|it| it.parent().is_some_and(|it| it.has_tag_name("body")))
            .last();
        let measure = |element, name, usual: usize| {
            let found = section.and_then(|it| named(it, element).next());
            found.and_then(|it| attribute(it, name).parse().ok()).unwrap_or(usual)
        };
        let margins =
            measure("pgMar", "left", 1440).saturating_add(measure("pgMar", "right", 1440));
        let mut reference = Self {
            text_width: measure("pgSz", "w", 12240).saturating_sub(margins).clamp(2000, 30_000),
            section: section.map_or("<w:sectPr/>", |it| &xml[it.range()]).to_owned(),
            styles: STYLES.to_owned(),
            has_even_pages: named(
                parse(&archive.xml("word/settings.xml")?)?.root(),
                "evenAndOddHeaders",
            )
            .next()
            .is_some(),
            ..Self::default()
        };
        for [id, kind, target] in archive.relationships(DOCUMENT)? {
            let name = beside(DOCUMENT, &target);
            match paths::file_name(&kind) {
                "styles" => reference.styles = with_our_styles(&archive.xml(&name)?)?,
                "numbering" => reference.numbering = Some(archive.xml(&name)?),
                "header" | "footer" if !reference.section.contains(&format!("\"{id}\"")) => {}
                kind if TAKEN.contains(&kind) => {
                    reference.relationships += &relationship(&id, kind, &target, "");
                    reference.take(&mut archive, types.root(), name)?;
                }
                _ => {}
            }
        }
        Ok(reference)
    }

    /// Takes the file `name` with the pictures and the fonts that it refers to.
    fn take(
        &mut self,
        archive: &mut Archive,
        types: Node,
        name: String,
    ) -> Result<(), AnswersError> {
        let targets = archive.relationships(&name)?.into_iter().map(|it| beside(&name, &it[2]));
        let list = format!("{}/_rels/{}.rels", paths::parent(&name), paths::file_name(&name));
        for name in Vec::from_iter(targets).into_iter().chain([list, name]) {
            let extension = name.rsplit('.').next().unwrap_or_default();
            let stated = named(types, "Override")
                .find(|it| attribute(*it, "PartName").strip_prefix('/') == Some(&name));
            let stated = stated.or(named(types, "Default")
                .find(|it| attribute(*it, "Extension").eq_ignore_ascii_case(extension)));
            if let Some((stated, bytes)) = stated.zip(archive.bytes(&name)?) {
                self.parts.insert(name, (attribute(stated, "ContentType").to_owned(), bytes));
            }
        }
        Ok(())
    }

    /// Adds a file of the folder `word`, to which the document has a relationship of that `kind`.
    fn add(
        &mut self,
        id: &str,
        kind: &str,
        target: &str,
        content_type: String,
        contents: impl Into<Vec<u8>>,
    ) {
        self.relationships += &relationship(id, kind, target, "");
        self.parts.insert(format!("word/{target}"), (content_type, contents.into()));
    }

    pub fn packed(mut self, report: &Report, body: Body) -> ZipResult<Vec<u8>> {
        let Body { xml, numbering, attached } = body;
        for (at, attached) in attached.into_iter().enumerate() {
            let id = Attached::id(at);
            match attached {
                Attached::Link(address) => {
                    self.relationships += &relationship(
                        &id,
                        "hyperlink",
                        &address.replace(' ', "%20"),
                        r#" TargetMode="External""#,
                    );
                }
                Attached::Picture(kind, bytes) => self.add(
                    &id,
                    "image",
                    &format!("media/{id}.{kind}"),
                    format!("image/{kind}"),
                    bytes,
                ),
                Attached::Chart(xml) => {
                    self.add(
                        &id,
                        "chart",
                        &format!("charts/chart{at}.xml"),
                        format!("{OFFICE}.drawingml.chart+xml"),
                        xml,
                    );
                }
            }
        }
        let even = if self.has_even_pages { "<w:evenAndOddHeaders/>" } else { "" };
        let own = [
            ("styles", std::mem::take(&mut self.styles)),
            ("numbering", with_our_lists(self.numbering.as_deref(), &numbering)),
            ("settings", include_str!("../../templates/word/settings.xml").replace("{even}", even)),
        ];
        for (kind, xml) in own {
            self.add(
                &format!("findings-{kind}"),
                kind,
                &format!("{kind}.xml"),
                format!("{OFFICE}.wordprocessingml.{kind}+xml"),
                xml,
            );
        }
        let text = &xml[..xml.rfind("<w:sectPr").unwrap_or(xml.len())];
        let document = format!("{text}{}</w:body></w:document>", self.section);
        let title = escape(&format!("Security Review — {}", report.project));
        let core = format!(
            r#"<coreProperties xmlns="http://schemas.openxmlformats.org/package/2006/metadata/core-properties" xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>{title}</dc:title></coreProperties>"#
        );
        let custom = r#"<Properties xmlns="http://schemas.openxmlformats.org/officeDocument/2006/custom-properties" xmlns:vt="http://schemas.openxmlformats.org/officeDocument/2006/docPropsVTypes"></Properties>"#;
        let top = [
            relationship("document", "officeDocument", DOCUMENT, ""),
            relationship("custom", "custom-properties", "docProps/custom.xml", ""),
            r#"<Relationship Id="core" Type="http://schemas.openxmlformats.org/package/2006/relationships/metadata/core-properties" Target="docProps/core.xml"/>"#.to_owned(),
        ];
        let list = |all: &str| {
            format!(
                r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{all}</Relationships>"#
            )
        };
        let of_a_list = "application/vnd.openxmlformats-package.relationships+xml";
        for (name, content_type, xml) in [
            (DOCUMENT, format!("{OFFICE}.wordprocessingml.document.main+xml"), document),
            (
                "docProps/core.xml",
                "application/vnd.openxmlformats-package.core-properties+xml".to_owned(),
                core,
            ),
            ("docProps/custom.xml", format!("{OFFICE}.custom-properties+xml"), custom.to_owned()),
            ("_rels/.rels", of_a_list.to_owned(), list(&top.concat())),
            ("word/_rels/document.xml.rels", of_a_list.to_owned(), list(&self.relationships)),
        ] {
            self.parts.insert(name.to_owned(), (content_type, xml.into()));
        }
        zipped(&self.parts, of_a_list)
    }
}

fn zipped(parts: &BTreeMap<String, (String, Vec<u8>)>, of_a_list: &str) -> ZipResult<Vec<u8>> {
    let stated =
        parts.iter().filter(|it| !it.0.ends_with(".rels")).map(|(name, (content_type, _))| {
            format!(
                r#"<Override PartName="/{}" ContentType="{}"/>"#,
                escape(name),
                escape(content_type)
            )
        });
    let types = format!(
        r#"<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"><Default Extension="rels" ContentType="{of_a_list}"/><Default Extension="xml" ContentType="application/xml"/>{}</Types>"#,
        String::from_iter(stated)
    );
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let all = parts.iter().map(|(name, (_, bytes))| (name.as_str(), bytes.as_slice()));
    for (name, bytes) in [("[Content_Types].xml", types.as_bytes())].into_iter().chain(all) {
        let options = match name.contains("/media/") {
            true => SimpleFileOptions::default().compression_method(CompressionMethod::Stored),
            false => SimpleFileOptions::default().compression_level(Some(2)),
        };
        archive.start_file(name, options)?;
        archive.write_all(bytes)?;
    }
    Ok(archive.finish()?.into_inner())
}

fn relationship(id: &str, kind: &str, target: &str, more: &str) -> String {
    format!(
        r#"<Relationship Id="{}" Type="{RELATION}/{kind}" Target="{}"{more}/>"#,
        escape(id),
        escape(target)
    )
}

/// The name of the file that `target` means in the file `from`.
fn beside(from: &str, target: &str) -> String {
    target.strip_prefix('/').map_or_else(|| paths::join(paths::parent(from), target), str::to_owned)
}

/// A firm's styles, and those of ours that it lacks. A style is known by its name, since Word translates
/// the ids; where only the id differs, ours is the firm's under our id.
fn with_our_styles(theirs: &str) -> Result<String, AnswersError> {
    let (parsed, ours) = (parse(theirs)?, parse(STYLES)?);
    let name =
        |style: Node| named(style, "name").next().map(|it| attribute(it, "val").to_lowercase());
    let lacking = named(ours.root(), "style").filter_map(|own| {
        let (id, mut all) = (attribute(own, "styleId"), named(parsed.root(), "style"));
        if named(parsed.root(), "style").any(|it| attribute(it, "styleId") == id) {
            return None;
        }
        Some(match all.find(|it| name(*it) == name(own)) {
            Some(same) => format!(
                r#"<w:style w:type="{}" w:styleId="{id}"><w:name w:val="{} (findings)"/><w:basedOn w:val="{}"/></w:style>"#,
                attribute(own, "type"),
                name(own)?,
                escape(attribute(same, "styleId"))
            ),
            None => STYLES[own.range()].replace(r#" w:default="1""#, ""),
        })
    });
    let end = theirs.rfind("</").ok_or_else(|| damaged("it has no styles"))?;
    Ok([&theirs[..end], &String::from_iter(lacking), &theirs[end..]].concat())
}

/// A firm's styles may use lists of its own. All kinds of list stand before the first list.
fn with_our_lists(theirs: Option<&str>, [kinds, lists]: &[String; 2]) -> String {
    let own = || format!(r#"<w:numbering xmlns:w="{MAIN}">{kinds}{lists}</w:numbering>"#);
    let with_theirs = |theirs: &str| {
        let at = named(parse(theirs).ok()?.root(), "num").next()?.range().start;
        Some([&theirs[..at], kinds, lists, &theirs[at..]].concat())
    };
    theirs.and_then(with_theirs).unwrap_or_else(own)
}
