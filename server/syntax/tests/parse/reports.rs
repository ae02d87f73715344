//! Files with many findings, in the layouts of platforms, firms and scanners.

use findings_syntax::{Role, Shape};

use crate::document;

/// Each finding as `id|title|severity`.
fn listed(text: &str) -> Vec<String> {
    let document = document(text);
    assert_eq!(document.shape, Shape::Report, "{text}");
    let rows = document.findings.iter().map(|it| {
        let id = it.id.as_ref().map_or("", |id| &id.value);
        format!(
            "{id}|{}|{}",
            it.title_text().unwrap_or_default(),
            it.severity().map_or("", |it| it.name())
        )
    });
    rows.collect()
}

fn counts(summary: &str) -> String {
    let document = document(&format!("{summary}\n\n# [H-01] A\nHigh: 7\n# [L-01] B\nb\n"));
    let counts = document.stated_counts.iter().map(|it| {
        assert_eq!(document.text.slice(it.count.span), it.count.value.to_string());
        format!("{}={}", it.severity.map_or("Total", |it| it.name()), it.count.value)
    });
    counts.collect::<Vec<_>>().join(" ")
}

#[test]
fn ids_begin_findings_in_any_dress() {
    let layouts = [
        "# Review\n## [H-01] Theft\na\n## [L-01] Dust\nb\n# Disclaimer\nc",
        "## [[H-01] Theft](https://example.com/1)\na\n## [[L-01] Dust](https://example.com/2)\nb",
        "## <a id='H-01'></a>H-01. Theft\n## Summary\na\n## My notes\nb\n## Impact\nc\n## <a id='L-01'></a>L-01. Dust\nd",
        "# Issue H-01: Theft\n## [H-7] As first sent\na\n# [M-2] Also mine\n## Discussion\nb\n# Issue L-01: Dust\nc",
        "### 🔴 \\[H-01\\] Theft\na\n### 🟢 **L-01** - Dust\nb",
        "# High Risk\n## H-01. Theft\n## Summary all is lost\n## A long heading of my own\n## Impact high\n# Low Risk\n## L-01. Dust\nb\n## Thanks\nc",
        "# Issue H-01: [Medium] Theft\na\n# Issue L-01: Dust\nb",
        "### [H\u{2011}01] Theft\na\n### [L&#x2011;01] Dust\nb",
        "## (H - 01) Theft\na\n## L-01) Dust\nb",
        "### Total High findings: 1\n#### Caveat\nc\n# High Risk\n## Table of contents\nd\n## [H-01] Theft\na\n# QA Report\n## [L-01] Dust\nb",
        "##\u{A0}Issue\u{A0}H-01\u{A0}Theft\na\n## Issue L-01 Dust\nb",
        "### 5.1 [H-01] Theft\na\n### 5.2 [L-01] Dust\nb",
        "**[H-01] Theft**\n\na\n\n**[L-01] Dust**\nb",
        "# Summary\n## [H-01] Theft\n## [L-01] Dust\n# Findings\n## [H-01] Theft\na\n## [L-01] Dust\nb",
        "- [[H-01] Theft](#a)\n- ## [L-01] Dust\n\n# [H-01] Theft\n```\n# [H-02] Code\n```\n# [L-01] Dust\nb",
    ];
    for text in layouts {
        assert_eq!(listed(text), ["H-01|Theft|High", "L-01|Dust|Low"], "{text}");
    }
}

#[test]
fn groups_and_severity_lines_rate_findings_with_no_id() {
    let layouts = [
        "# Findings\n## High Risk\n### Theft\n**Impact:** a\n#### Steps\nb\n## Medium Risk\nNone.\n## Low Risk\n### Dust\nc\n## Appendix\n### Tools\nd",
        "## High Risk\n### Theft\nA sentence.\n---\nb\n## Low Risk\n### Dust\nc",
        "## Theft\nImpact: High\nConfidence: Medium\n - [ ] ID-0\n\n## Dust\nImpact: Low\nConfidence: High\n - [ ] ID-1",
        "# Results\n## Theft - HIGH\na\n## Dust | Low\nb",
        "# Results\n## Theft\n**Severity: High** **Difficulty: Low**\n## Dust\n- SWC ID: 1\n- Severity: Low",
        "## 3.1 High Severity Issues (1)\n### Theft\na\n## 3.2 Minor\n### Dust\nb",
        "# Review\n## Theft\n**Severity:** High\n\na\n## Dust\n\n| Severity | Low |\n|-|-|\n\n## About us\nb",
        "# Review\n## Theft\n### Severity\nHigh\n### Description\na\n## Dust\n### Severity: Low\nb",
        "# Vault\n## [High] Theft\na\n# Pool\n## Dust (Low)\nb",
        "# Severity levels\n## High\nFunds go.\n## Low\nLittle does.\n# Results\n## Theft\nRisk: High\n## Dust\nRisk: Low",
        "# High\n## Theft\n## Description\na\n## Recommendation\nb\n# Low\n## Dust\n## Description\nc",
    ];
    for text in layouts {
        assert_eq!(listed(text), ["|Theft|High", "|Dust|Low"], "{text}");
    }
}

#[test]
fn numbered_and_unrated_findings_are_found_by_their_sections() {
    let sections = "**Description**\na\n\n**Recommendation**\nb\n";
    assert_eq!(
        listed(&format!("# Scan\n## Issue 1\n{sections}## Issue 2\n{sections}")),
        ["1|Issue 1|", "2|Issue 2|"]
    );
    assert_eq!(
        listed(&format!("# Audit\n## Theft\n{sections}## Dust\n{sections}## Thanks\nc")),
        ["|Theft|", "|Dust|"]
    );
    let numbered = "## High Risk\n### 3.1.1 Theft\na\n### 3.1.2 1 wei is lost\nb";
    assert_eq!(listed(numbered), ["3.1.1|Theft|High", "3.1.2|1 wei is lost|High"]);
}

#[test]
fn the_group_has_the_last_word_unless_it_is_mixed() {
    let text = "# Medium Risk\n## [H-01] A\nSeverity: High\n# Low Risk and Non-Critical Issues\n## [01] B\nb\n## [N-01] C\nc\n## [C-01] D\nd";
    assert_eq!(listed(text), ["H-01|A|Medium", "01|B|Low", "N-01|C|Informational", "C-01|D|Low"]);
    assert_eq!(document(text).findings[0].overruled.as_ref().unwrap().written, "High");
    let judged = "# [M-01] A\n## Impact\nSeverity: High\n# [M-02] B\nSeverity: Low\n";
    assert_eq!(listed(judged), ["M-01|A|Medium", "M-02|B|Low"]);
}

#[test]
fn a_finding_ends_where_the_report_goes_on() {
    let document = document("# Findings\n## [H-01] A\n### Impact\na\n\n# Method\nb\n");
    assert_eq!(document.text.slice(document.findings[0].span), "## [H-01] A\n### Impact\na\n\n");
    assert_eq!((document.shape, document.findings[0].line()), (Shape::Report, 2));
}

#[test]
fn credits_above_the_sections_do_not_swallow_them() {
    let document = document("# Issue H-1: A\n## Found by\nx\n### Summary\na\n# Issue H-2: B\nb");
    assert_eq!(document.findings[0].sections_of(Role::Summary).count(), 1);
}

#[test]
fn one_finding_with_parts_is_no_report() {
    let singles = [
        "someone\n\nHigh\n\n# Theft\n## Summary\n### [H-1] First\na\n### [H-2] Second\nb",
        "# [H-01] Theft\n## Description\na\n### Issue 1\nb\n### Issue 2\nc\n## Recommendation\nd",
        "# Theft\n## Description\na\n### Issue 1\nb\n### Issue 2\nc\n## Severity\n### High\nd\n## Recommendation\ne",
        "# #41234 [SC-Low] Dust\n## #41234 [SC-Low] Dust\nSeverity: Low\n## Description\na",
    ];
    for text in singles {
        assert_eq!(document(text).shape, Shape::Finding, "{text}");
    }
}

#[test]
fn lists_that_are_not_findings_are_no_report() {
    let others = [
        "# Contest\n## Known issues\n### [M-01] Rounding\na\n### [M-02] Pausing\nb\n## Scope\nc",
        "# Changes\n## [APP-12] Faster start\na\n## [APP-13] Dark theme\nb",
        "# Plan\n## High priority\n### Rewrite the docs\na\n## Low priority\n### New logo\nb",
        "# Tokens\n## ERC-20 tokens\na\n## ERC-721 tokens\nb\n## Gas\n### Deposits\nc\n### Withdrawals\nd",
    ];
    for text in others {
        assert_eq!(document(text).shape, Shape::Other, "{text}");
    }
}

#[test]
fn stated_counts_are_read_from_lists_tables_and_headings() {
    assert_eq!(counts("- High: 1\n- **Low**: 2\n\nTotal findings: 3"), "High=1 Low=2 Total=3");
    assert_eq!(
        counts("|Severity|Fixed|Count|\n|-|-|-|\n|High|0|1|\n|**Total**|0|**1**|"),
        "High=1 Total=1"
    );
    assert_eq!(counts("|High|Low|Total|\n|-|-|-|\n|1|2|3|"), "High=1 Low=2 Total=3");
    assert_eq!(counts("# High Risk Findings (4)"), "High=4");
    assert_eq!(
        counts(
            "|Severity|Points|\n|-|-|\n|High|10|\n\n|File|Count|\n|-|-|\n|Total|90|\n\n# 3 High Risk"
        ),
        ""
    );
}

#[test]
fn a_fence_left_open_stays_inside_its_finding() {
    let text =
        "## High Risk\n### A\n```solidity\na\n\n## Low Risk\n### B\n```solidity\nb\n```\n### C\nc";
    assert_eq!(listed(text), ["|A|High", "|B|Low", "|C|Low"]);
    let open: Vec<usize> = document(text).findings.iter().map(|it| it.complaints.len()).collect();
    assert_eq!(open, [1, 0, 0]);
    let quoting = "# [H-01] A\n```markdown\nEarlier:\n# [M-09] Old\n```\n# [L-01] B\nb";
    assert_eq!(listed(quoting), ["H-01|A|High", "L-01|B|Low"]);
}

#[test]
fn one_author_numbering_a_title_hides_no_other_finding() {
    let text = "## Low Risk\n### A\na\n### [L-7] B\nb\n### C\nc";
    assert_eq!(listed(text), ["|A|Low", "L-7|B|Low", "|C|Low"]);
}

#[test]
fn each_group_has_its_own_habits() {
    let text = "## Low Risk\n### X-L-1 A\na\n## Informational\n### B\nb\n### Gas savings\nc";
    assert_eq!(listed(text), ["X-L-1|A|Low", "|B|Informational", "|Gas savings|Informational"]);
}

#[test]
fn short_ids_are_ids_in_a_report() {
    let text = "## H1: A\na\n## [L1] B\nb\n## [Low 2] C\nc\n## (XYZ-04) D - MEDIUM\nd";
    assert_eq!(listed(text), ["H1|A|High", "L1|B|Low", "Low 2|C|Low", "XYZ-04|D|Medium"]);
}
