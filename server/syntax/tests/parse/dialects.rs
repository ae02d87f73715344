//! Single findings in each platform's template.

use findings_syntax::{BlockKind, Document, ParseOptions, Role, Severity, Shape, slug};
use findings_text::Text;

use crate::{document, finding};

#[test]
fn every_skeleton_reads_back_as_its_dialect() {
    for template in findings_platforms::templates().iter() {
        let text = template.skeleton(
            "`burn`: anyone",
            Some(Severity::High),
            Some("dos"),
            &["a/B.sol:3".into()],
            Some("Ada"),
        );
        let read = finding(&text);
        assert_eq!(
            (&read.template.name, document(&text).shape),
            (&template.name, Shape::Finding),
            "{text}"
        );
        assert_eq!(
            (read.title_text(), read.severity()),
            (Some("`burn`: anyone"), Some(Severity::High))
        );
        assert_eq!((read.field_text("type"), read.citations.len()), (Some("dos"), 1));
        assert!(
            read.sections.iter().all(|it| it.slot.is_some() && it.is_empty)
                && read.sections.is_sorted_by_key(|it| it.slot),
            "{text}"
        );
        assert_eq!(
            finding(&template.skeleton("T", None, None, &[], None)).template.sections,
            template.sections
        );
    }
}

#[test]
fn headings_have_their_roles_however_they_are_dressed() {
    let finding = finding(
        "# Theft\n\n### 1. 🔍 ROOT CAUSES:\nA\n\n**Impact**\nB\n\n**Proof of Concept (PoC):** C\n\n\
         #### Step one\nD\n\n## **Recomendation**\n_No response_\n",
    );
    let read: Vec<_> = finding.sections.iter().map(|it| (it.role.unwrap(), it.is_empty)).collect();
    assert_eq!(
        read,
        [
            (Role::RootCause, false),
            (Role::Impact, false),
            (Role::Poc, false),
            (Role::Recommendation, true)
        ]
    );
    assert_eq!(finding.slice(finding.sections[1].body), "B");
}

#[test]
fn the_title_loses_its_id_and_its_tag() {
    let cases = [
        ("[H-01] Theft", Some("H-01"), "Theft", Some(Severity::High)),
        ("Issue M-3: Theft", Some("M-3"), "Theft", Some(Severity::Medium)),
        ("[[L-02] Theft](https://example.com/2)", Some("L-02"), "Theft", Some(Severity::Low)),
        ("#41234 \\[SC-Insight] Theft", Some("41234"), "Theft", Some(Severity::Informational)),
        ("**[Critical] Theft**", None, "Theft", Some(Severity::Critical)),
        (
            "[H-01] See [a](https://example.com)",
            Some("H-01"),
            "See [a](https://example.com)",
            Some(Severity::High),
        ),
        ("Router_G5::swap reverts", None, "Router_G5::swap reverts", None),
        ("Pool_L-1 is open", None, "Pool_L-1 is open", None),
        ("Theft (Low)", None, "Theft", Some(Severity::Low)),
        ("ERC-20 fees are lost", None, "ERC-20 fees are lost", None),
        ("L2: downtime", None, "L2: downtime", None),
        ("S3 keys leak", None, "S3 keys leak", None),
        ("High fees: a loss", None, "High fees: a loss", None),
    ];
    for (heading, id, title, severity) in cases {
        let read = finding(&format!("# {heading}\n"));
        assert_eq!(
            (read.id.as_ref().map(|it| &*it.value), read.title_text(), read.severity()),
            (id, Some(title), severity)
        );
    }
}

#[test]
fn the_severity_is_read_wherever_it_is_stated() {
    for stated in [
        "**Severity:** Low Risk",
        "Report severity: low",
        "## Severity\n\nLow",
        "- Severity: `Low`",
        "| Severity | Low |\n|-|-|",
    ] {
        assert_eq!(
            finding(&format!("# T\n\n{stated}\n")).severity(),
            Some(Severity::Low),
            "{stated}"
        );
    }
    assert_eq!(finding("# T\n\nSeverity: Hihg\n").claim.as_ref().unwrap().written, "Hihg");
    assert_eq!(finding("# T\n\nSeverity: depends on the token\n").claim, None);
}

#[test]
fn the_place_and_the_platform_settle_the_dialect() {
    let dialect = |text: &str, platform, expect_grimoire| {
        let options = ParseOptions {
            templates: &findings_platforms::templates(),
            platform,
            expect_grimoire,
            expect_findings: false,
        };
        Document::parse(Text::new(text), &options).findings[0].template.name.clone()
    };
    let plain = "# Theft\n## Description\nA\n## Recommendation\nB\n";
    let entry = "someone\n\nmedium\n\n# Theft\n\n## Summary\nA\n## Vulnerability Detail\nB\n";
    assert_eq!(dialect(plain, None, false), "generic");
    assert_eq!(dialect(plain, None, true), "grimoire");
    assert_eq!(dialect(&plain[8..], None, false), "grimoire");
    assert_eq!(dialect(plain, Some("cantina-bounty"), false), "cantina");
    assert_eq!(dialect(entry, None, true), "sherlock-legacy");
    assert_eq!(dialect(entry, Some("grimoire"), true), "sherlock-legacy");
    assert_eq!(dialect("---\ntitle: T\nseverity: Low\n---\n", Some("sherlock"), false), "grimoire");
}

#[test]
fn other_markdown_is_no_finding() {
    let others = [
        "# Vault\n## Overview\nA\n## Description\nB\n## Install\nC\n## Tests\nD\n",
        "---\nname: Deposit\ndescription: The flow\n---\n## Overview\nA\n## Security Notes\nB\n",
        "---\nname: Item\nabout: The form\ntitle: ''\n---\n## Summary\n## Vulnerability Detail\n## Impact\n## Code Snippet\n",
        "# Rules\n## Severity\nHigh, Medium or Low.\n## Impact\nA\n",
        "---\ntitle: Blog\ntype: post\n---\nHello\n",
        "# Changelog\n## 1.1\n### Fixes\n- A\n## 1.0\n### Summary\n- B\n",
        "# Contest\n## Known issues\nA\n## Scope\nB\n### Q: Is a high impact needed?\nC\n",
    ];
    for text in others {
        assert_eq!(document(text).shape, Shape::Other, "{text}");
    }
}

#[test]
fn blocks_have_their_kinds_and_no_markers() {
    let finding = finding(
        "# T\n\nOne\ntwo\n\n1. Item\n\n   More\n   ```JS\n   x\n   ```\n- Dot\n\n> Quote\n\n| a | b |\n|:--|--:|\n|   |   |\n|\n## H\n<!-- c -->\n",
    );
    let blocks: Vec<_> =
        finding.blocks.iter().map(|it| (it.kind, finding.slice(it.span))).collect();
    let wanted = [
        (BlockKind::Paragraph, "One\ntwo"),
        (BlockKind::Item { numbered: true }, "Item"),
        (BlockKind::Nested, "More"),
        (BlockKind::Code, "```JS\n   x\n   ```"),
        (BlockKind::Item { numbered: false }, "Dot"),
        (BlockKind::Nested, "Quote"),
        (BlockKind::Table, "| a | b |\n|:--|--:|\n|   |   |\n|"),
        (BlockKind::Heading { level: 2 }, "## H"),
        (BlockKind::Comment, "<!-- c -->"),
    ];
    assert_eq!(blocks, wanted);
    assert_eq!(
        (finding.slice(finding.fences[0].code), &*finding.fences[0].language),
        ("   x\n", "js")
    );
}

#[test]
fn a_slug_is_a_safe_file_name() {
    assert_eq!(slug("../Café's `Vault.burn()`"), "cafes-vault-burn");
    assert_eq!(slug("重入"), "finding");
    assert_eq!(slug(&"eleven-long ".repeat(9)).len(), 54);
}

#[test]
fn a_sherlock_bounty_is_not_held_to_the_contests_scale() {
    let accepts_critical = |platform| {
        findings_platforms::templates()
            .for_platform(platform)
            .severity_name(Severity::Critical)
            .is_some()
    };
    assert!(accepts_critical("sherlock-bounty") && !accepts_critical("sherlock"));
}

#[test]
fn a_broken_table_gives_no_overlapping_blocks() {
    let finding = finding("# T\n|-|\n---\n|-|\u{a0}x\n");
    assert!(
        finding.blocks.windows(2).all(|pair| pair[0].span.end <= pair[1].span.start),
        "{:?}",
        finding.blocks
    );
}
