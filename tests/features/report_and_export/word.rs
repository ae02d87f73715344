//! The Word file.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};
use std::process::Command;

use crate::support::{Audit, FINDING, Output};

const MORE: &str = "## Details\n\nThe loss is $\\frac{a}{b}$, see https://example.com/?a=1&b=<2>.\n\n1. One\n   - Inner\n2. Two\n\n| Id | Sum |\n|-|-:|\n| `a` | 1,000 |\n\n## Recommendation";

fn audit() -> Audit {
    let audit = Audit::fixture("vault-audit");
    audit.with(
        "grimoire/findings/more.md",
        FINDING.replace("## Recommendation", MORE).replace("5-9", "38-48"),
    )
}

fn parts(audit: &Audit, name: &str) -> BTreeMap<String, Vec<u8>> {
    let mut archive =
        zip::ZipArchive::new(Cursor::new(std::fs::read(audit.path(name)).unwrap())).unwrap();
    let part = |at| {
        let (mut file, mut bytes) = (archive.by_index(at).unwrap(), Vec::new());
        file.read_to_end(&mut bytes).unwrap();
        (file.name().unwrap().to_string(), bytes)
    };
    let count = zip::ZipArchive::new(std::fs::File::open(audit.path(name)).unwrap()).unwrap().len();
    (0..count).map(part).collect()
}

fn text(parts: &BTreeMap<String, Vec<u8>>, name: &str) -> String {
    String::from_utf8(parts[name].clone()).unwrap()
}

/// Word refuses a file in which any of these fails.
fn check_whole(parts: &BTreeMap<String, Vec<u8>>) {
    for name in parts.keys().filter(|it| it.ends_with(".xml") || it.ends_with(".rels")) {
        roxmltree::Document::parse(&text(parts, name)).expect(name);
    }
    let [document, listed, styles, types] = [
        "word/document.xml",
        "word/_rels/document.xml.rels",
        "word/styles.xml",
        "[Content_Types].xml",
    ]
    .map(|it| text(parts, it));
    let values = |text: &str, before: &str| {
        Vec::from_iter(
            text.split(before).skip(1).map(|it| it.split('"').next().unwrap().to_owned()),
        )
    };
    for (uses, holder, definition) in [
        ("r:id=\"", &listed, "Id"),
        ("r:embed=\"", &listed, "Id"),
        ("w:anchor=\"", &document, "w:name"),
        ("Style w:val=\"", &styles, "w:styleId"),
    ] {
        for value in values(&document, uses) {
            assert!(holder.contains(&format!("{definition}=\"{value}\"")), "{uses}{value}");
        }
    }
    for target in values(&listed, "Target=\"").iter().filter(|it| !it.contains("://")) {
        assert!(
            parts.contains_key(&format!("word/{target}")) && types.contains(target.as_str()),
            "{target}"
        );
    }
}

#[test]
fn it_needs_no_other_program_and_has_real_parts() {
    let audit = audit();
    for _ in 0..2 {
        assert_eq!(
            Output::of(audit.command(&["report", "-o", "r.docx"]).env("PATH", ""), "").code,
            0
        );
    }
    let parts = parts(&audit, "r.docx");
    check_whole(&parts);
    let document = text(&parts, "word/document.xml");
    for part in [
        "\"Title\"",
        "PAGEREF",
        "<c:chart ",
        "<m:f>",
        "<w:tblHeader",
        "w:fill=\"CB3327\"",
        "\"Hyperlink\"",
        "<w:numPr>",
        "<a:blip ",
    ] {
        assert!(document.contains(part), "{part}");
    }
    assert!(!document.contains('█'));
}

#[test]
fn a_firms_reference_gives_its_look_and_nothing_of_the_report_that_it_once_was() {
    let audit = audit();
    audit.run(&["report", "-o", "old.docx"]);
    let mut old = parts(&audit, "old.docx");
    let mut change = |name: &str, from: &str, to: &str| {
        old.insert(name.to_owned(), text(&old, name).replace(from, to).into())
    };
    change("word/styles.xml", "Arial", "Lato");
    change("word/styles.xml", "w:styleId=\"Heading1\"", "w:styleId=\"berschrift1\"");
    change("word/styles.xml", "CodeLink", "Unused");
    change("word/footer1.xml", "Security Review", "Our firm");
    change("word/document.xml", "Theft", "Secret");
    change("docProps/core.xml", "Review", "Secret");
    old.insert("word/media/secret.png".to_owned(), b"Secret".into());
    let mut packed = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in old {
        packed.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        packed.write_all(&bytes).unwrap();
    }
    let reference = packed.finish().unwrap().into_inner();
    audit.write("firm/reference.docx", &reference);
    assert_eq!(audit.run(&["report", "--template", "firm", "-o", "new.docx"]).code, 0);
    let new = parts(&audit, "new.docx");
    check_whole(&new);
    assert!(
        text(&new, "word/styles.xml").contains("Lato")
            && text(&new, "word/footer1.xml").contains("Our firm")
    );
    assert!(new.values().all(|it| !String::from_utf8_lossy(it).contains("Secret")));

    audit.write("edited.docx", reference);
    assert_eq!(audit.run(&["report", "-o", "edited.docx"]).code, 2);
    audit.write("firm/reference.docx", "no archive");
    assert!(
        audit
            .run(&["report", "--template", "firm", "-o", "new.docx"])
            .stderr
            .contains("reference.docx cannot be read")
    );
}

#[test]
#[ignore = "needs LibreOffice and pdftotext"]
fn its_contents_give_the_page_of_each_part() {
    let audit = audit();
    audit.run(&["report", "-o", "r.docx"]);
    let convert = "soffice -env:UserInstallation=file://$PWD/.office --convert-to pdf r.docx >&2 && pdftotext -layout r.pdf -";
    let printed =
        Output::of(Command::new("sh").args(["-c", convert]).current_dir(audit.root()), "").stdout;
    let pages = Vec::from_iter(printed.split('\u{C}'));
    assert!(pages[0].contains("Security Review") && !pages[0].contains("Contents"), "{printed}");
    for title in ["Summary", "Findings List", "Disclaimer"] {
        let entry = pages[1].lines().find(|it| it.trim().starts_with(title)).unwrap();
        let number: usize = entry.rsplit(['.', ' ']).next().unwrap().parse().expect(entry);
        assert!(pages[number - 1].lines().any(|it| it.trim() == title), "{entry}");
    }
}
