//! Hostile text is refused with a reason, or read in time that grows only with its length.

use findings_syntax::{MAX_DOCUMENT, Problem};

use crate::document;

fn refusal(text: &str) -> Option<String> {
    let document = document(text);
    let own = document.findings.iter().flat_map(|finding| &finding.complaints);
    let refusal =
        document.complaints.iter().chain(own).find(|it| it.problem == Problem::LimitExceeded);
    refusal.map(|complaint| complaint.message.clone())
}

#[test]
fn what_passes_a_limit_is_refused_with_its_cause() {
    let stairs: String = (0..300).map(|depth| format!("{}- a\n", "  ".repeat(depth))).collect();
    let keys: String = (0..100).map(|depth| format!("{}a:\n", " ".repeat(depth))).collect();
    let cases = [
        ("a".repeat(MAX_DOCUMENT + 1), "8 MiB"),
        (">".repeat(5000) + " a", "nested"),
        ("- ".repeat(5000) + "a", "nested"),
        (stairs, "nested"),
        ("- a\n".repeat(300_000), "too many blocks"),
        (format!("---\ntitle: {}\n---\n", "a".repeat(70_000)), "64 KiB"),
        (format!("---\ncontext: {}\n---\n", "[".repeat(40_000)), "nested"),
        (format!("---\nm:\n  {}a\n---\n", "- ".repeat(20_000)), "nested"),
        (format!("---\n{keys}---\n"), "nested"),
    ];
    for (text, cause) in cases {
        assert!(refusal(&text).is_some_and(|message| message.contains(cause)), "{text:.40}");
    }
}

#[test]
fn aliases_are_never_expanded() {
    let text = format!(
        "---\nseverity: Low\na: &a [{}]\nb: [{}]\n---\n",
        "1,".repeat(4000),
        "*a,".repeat(4000)
    );
    let finding = &document(&text).findings[0];
    assert_eq!((finding.complaints.len(), finding.field_text("severity")), (2, Some("Low")));
}

/// Each of these would take minutes if any pass over it were quadratic.
#[test]
fn long_runs_of_anything_are_read() {
    let runs = [
        "*",
        "[",
        "[[",
        "`",
        "a ",
        "|",
        "<a ",
        "A.sol:1 ",
        "A::",
        "http://",
        "@a/b ",
        "**Impact:** a\n",
        "<!-- findings-ignore: a -->",
    ];
    for run in runs {
        let text = format!(
            "# T\n\n## PoC\n\na {}\n\n## Recommendation\n",
            run.repeat(100_000 / run.len())
        );
        let last = document(&text).findings[0].sections.last().unwrap().heading.value.clone();
        assert_eq!(last, "Recommendation", "{run}");
    }
}
