//! YAML as people type it.

use findings_syntax::{Problem, Severity, Shape};

use crate::{document, edited, finding};

const CLEAN: &str = "---\ntitle: Theft in withdraw\nseverity: High\ntype: reentrancy\ncontext:\n  - src/A.sol:3-9\n---\n\n## Description\n\nText.\n\n## Recommendation\n\nLock it.\n";

#[test]
fn ordinary_files_read_like_clean_ones() {
    let variants = [
        CLEAN.to_owned(),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "  \n"),
        format!("\u{FEFF}{}", CLEAN.trim_end()),
        CLEAN.replace("Text.", "Te\0xt.\n\n```\n## Details\n```"),
        CLEAN.replace("High", "'high' # after triage").replace("type:", "# a note\n\"type\":"),
        CLEAN.replace("Theft in withdraw", ">-\n  Theft in\n  withdraw"),
        CLEAN.replace("Theft in withdraw", "Theft in\n  withdraw"),
        CLEAN.replace("\n  - src/A.sol:3-9", " [src/A.sol:3-9] # one"),
        CLEAN.replace("\n  - src/A.sol:3-9", " [\n  \"src/A.sol:3-9\",\n]"),
        CLEAN.replace("\n  - src/A.sol:3-9", " src/A.sol#L3-L9"),
        CLEAN.replace("  - src/A", "- .\\src\\A"),
        CLEAN.replace("src/A.sol:3-9", "\"src\\\\A.sol:3-9\""),
    ];
    for text in variants {
        let finding = finding(&text);
        assert_eq!(finding.complaints, [], "{text}");
        assert_eq!(finding.title_text(), Some("Theft in withdraw"), "{text}");
        assert_eq!(
            (finding.severity(), finding.field_text("type")),
            (Some(Severity::High), Some("reentrancy"))
        );
        let cited = &finding.citations[0];
        assert_eq!(cited.path.as_ref().unwrap().value, "src/A.sol", "{text}");
        assert_eq!(cited.lines.unwrap().value.to_string(), "3-9");
        let slots: Vec<_> = finding.sections.iter().map(|it| (it.slot, it.is_empty)).collect();
        assert_eq!(slots, [(Some(0), false), (Some(3), false)], "{text}");
        assert_eq!(document(&text).shape, Shape::Finding);
    }
}

#[test]
fn a_title_that_yaml_misreads_is_kept_and_quoted() {
    let invalid = [
        "`burn` is open",
        "[H-01] Theft",
        "[draft]",
        "Vault: theft",
        "\"free\" mint",
        "@dev lies",
        "*all* funds",
        "- dash",
        "> 1 ether",
    ];
    let cut = ["Fix for #12 fails", "#12 fails", "!ok is unchecked", "&x is stale"];
    let cases = invalid.map(|it| (it, Problem::InvalidYaml)).into_iter();
    for (title, problem) in cases.chain(cut.map(|it| (it, Problem::TruncatedValue))) {
        let text = CLEAN.replace("Theft in withdraw", title);
        let broken = finding(&text);
        let [complaint] = &broken.complaints[..] else {
            panic!("{title}: {:?}", broken.complaints)
        };
        assert_eq!((complaint.problem, broken.slice(complaint.span)), (problem, title));
        assert_eq!((broken.title_text(), broken.severity()), (Some(title), Some(Severity::High)));
        let mended = finding(&edited(&text, |_| complaint.repair.clone().unwrap().1));
        assert_eq!((mended.title_text(), &mended.complaints[..]), (Some(title), &[][..]));
    }
}

#[test]
fn other_slips_are_repaired_and_hide_nothing() {
    let slips = [
        ("A.sol:3", "A.sol: 3"),
        ("A.sol:3", "A.sol #3"),
        ("  - src", "\t- src"),
        ("  - src", "  - @oz"),
        ("severity: ", "severity:"),
        ("severity", " severity"),
        ("title: ", "title: \""),
        ("src/A.sol:3-9", "\"src\\A.sol:3-9\""),
        ("9\n---\n", "9\n"),
    ];
    for (right, wrong) in slips {
        let text = CLEAN.replace(right, wrong) + "\n---\n";
        let broken = finding(&text);
        let [complaint] = &broken.complaints[..] else {
            panic!("{wrong}: {:?}", broken.complaints)
        };
        assert_eq!(
            (broken.severity(), broken.citations.len(), broken.sections.len()),
            (Some(Severity::High), 1, 2),
            "{wrong}"
        );
        let mended = finding(&edited(&text, |_| complaint.repair.clone().unwrap().1));
        assert_eq!(mended.complaints, [], "{wrong}");
        assert_eq!(mended.citations[0].lines.unwrap().value.to_string(), "3-9");
    }
}

#[test]
fn a_repeated_key_is_reported_where_it_repeats() {
    let finding = finding(&CLEAN.replace("type:", "severity: Low\ntype:"));
    assert_eq!(finding.complaints[0].problem, Problem::DuplicateField);
    assert_eq!(finding.text.line_of(finding.complaints[0].span.start), 4);
}

#[test]
fn a_suppression_covers_its_line_or_what_follows() {
    let text = CLEAN
        .replace("type:", "# findings-ignore: a, b\ntype:")
        .replace("Text.", "Text. <!-- findings-ignore: c -->\n\n`<!-- findings-ignore: no -->`")
        .replace("Lock", "<!-- findings-ignore: d -- agreed -->\n- Lock");
    let document = document(&text);
    let found =
        document.suppressions.iter().map(|it| (it.rules.len(), document.text.slice(it.covers)));
    let wanted =
        [(2, "type: reentrancy"), (1, "Text. <!-- findings-ignore: c -->"), (1, "- Lock it.")];
    assert_eq!(found.collect::<Vec<_>>(), wanted);
}
