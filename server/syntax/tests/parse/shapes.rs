//! Reports whose shape has to be inferred, as when the user names the file.

use findings_syntax::{Document, ParseOptions, Shape};
use findings_text::Text;

use crate::with_options;

const SECTIONS: &str = "\n**Description:** It is wrong.\n\n**Recommendation:** Mend it.\n\n";

/// `§` in `text` stands for a description and a recommendation.
pub(crate) fn named(text: &str) -> Document {
    let text = Text::new(text.replace('§', SECTIONS));
    with_options(|it| Document::parse(text, &ParseOptions { expect_findings: true, ..*it }))
}

/// Each finding as `id|title|first letter of its severity`, and `?` if the accounts do not balance.
fn read(text: &str) -> String {
    let document = named(text);
    let findings = document.findings.iter().filter(|_| document.shape == Shape::Report).map(|it| {
        let id = it.id.as_ref().map_or("", |id| &id.value);
        let severity = it.severity().map_or("", |it| &it.name()[..1]);
        format!("{id}|{}|{severity}", it.title_text().unwrap_or_default())
    });
    let doubts = with_options(|it| document.doubts(it.templates));
    findings
        .chain(doubts.iter().any(|it| it.is_sure).then(|| "?".into()))
        .collect::<Vec<_>>()
        .join(", ")
}

#[track_caller]
fn assert_read(cases: &[(&str, &str)]) {
    let misread = cases.iter().map(|(text, expected)| (text, expected, read(text)));
    let misread: Vec<_> = misread.filter(|(_, expected, found)| *expected != found).collect();
    assert!(misread.is_empty(), "{misread:#?}");
}

#[test]
fn titles_take_any_form() {
    assert_read(&[
        (
            "# Contest\n## High severity issues\n- **Theft**\n  It pays.\n## Low severity issues\n- **Dust**\n  a\n- **No pause**\n  b",
            "|Theft|H, |Dust|L, |No pause|L",
        ),
        (
            "# Audit\n## Issues\n### Minor\n- **Dust** - `Best practice` a\n- **No pause** - b\n### Major\n- None found\n### Critical\n- None found",
            "|Dust|L, |No pause|L",
        ),
        (
            "# Review\n## Findings\n[95] **1. Theft**\n§---\n[80] **2. Dust**\n§",
            "1|Theft|, 2|Dust|",
        ),
        (
            "# Review\n## Findings\n**Theft**\n\nSeverity: High\n§**Dust**\n\nSeverity: Low\n§",
            "|Theft|H, |Dust|L",
        ),
        (
            "# Review\n## Findings\n<details>\n<summary><b>[H-1] Theft</b></summary>\n§</details>\n\n<details><summary>[L-1] Dust</summary>\n§</details>",
            "H-1|Theft|H, L-1|Dust|L",
        ),
        (
            "# Review\n## Findings\n| # | Title | Severity | Advice |\n|-|-|-|-|\n| 1 | Theft | High | a |\n| 2 | Dust | Low | b |",
            "1|Theft|H, 2|Dust|L",
        ),
        (
            "[L-01] Dust\n\nSee A.sol.\n\n[L-02] No pause\n\nSee B.sol.\n\nN-01: Typo\n\nc",
            "L-01|Dust|L, L-02|No pause|L, N-01|Typo|I",
        ),
        ("**[L-01]** Dust\n\na\n\n**[L-02]** No pause\n\nb", "L-01|Dust|L, L-02|No pause|L"),
        (
            "1. Dust stays\n\nhttps://github.com/o/r/blob/main/A.sol#L1\n\n2. No pause\n\nSee B.sol.",
            "1|Dust stays|, 2|No pause|",
        ),
        (
            "**Low Risk**\n\n**Dust**\n\na\n\n**Non-Critical**\n\n**Typo**\n\nb\n\n**Long line**\n\nc",
            "|Dust|L, |Typo|I, |Long line|I",
        ),
        (
            "# Audit\n- High: 1\n- Gas: 2\n## High\n### Theft\n§## Gas Optimizations\n- Cache it\n- Pack it",
            "|Theft|H, ?",
        ),
        (
            "# Audit\n## High\n### Theft\n§## Informational\n- **Typo:** a\n- **Long line:** b",
            "|Theft|H, |Typo|I, |Long line|I",
        ),
    ]);
}

#[test]
fn a_run_of_headings_is_a_report() {
    assert_read(&[
        ("## 1. No event\na\n## 2. No pause\nb", "1|No event|, 2|No pause|"),
        ("## Gas Optimizations\n## Cache it\nA.sol\n## Pack it\nB.sol", "|Cache it|G, |Pack it|G"),
        (
            "# Dust stays\n# Impact\na\n# Recommendation\nb\n# No pause\n# Impact\nc\n# Recommendation\nd",
            "|Dust stays|, |No pause|",
        ),
        (
            "# Audit\n## F1: Theft\nSeverity: High\n## F2: Dust\nSeverity: Low\n## V2 migration\nc",
            "F1|Theft|H, F2|Dust|L",
        ),
        ("# Audit\n## Findings\n**Finding 1:** a\n\n**Finding 2:** b", "1|a|, 2|b|"),
        (
            "### Dust stays\nA.sol\n### Oracle usage issues\nB.sol\n### No pause\nc",
            "|Dust stays|, |Oracle usage issues|, |No pause|",
        ),
        (
            "# Till Gas Optimization Report\n## Summary\na\n## 1. Cache it\nA.sol\n## 2. Pack it\nB.sol",
            "1|Cache it|G, 2|Pack it|G",
        ),
        ("# QA Report\n## Dust stays\nA.sol\n## No pause\nB.sol", "|Dust stays|I, |No pause|I"),
        (
            "# Scan\n## Findings\n### 1. Theft - [100]\na\n### 2. Dust - [75]\nb\n## Findings Summary\nc",
            "1|Theft|, 2|Dust|",
        ),
        (
            "# Triage\n## Corpus\n### Finding 1: Theft\na\n### Finding 2: Dust\nb\n## Verdict\nc",
            "1|Theft|, 2|Dust|",
        ),
        (
            "# Review\n## Low\n### No event\na\n### No pause\nb\n## Informational\n### Pragma\nc",
            "|No event|L, |No pause|L, |Pragma|I",
        ),
        (
            "# Review\n## Scope\na\n## Findings\n### Vault.sol\n#### 1. Theft\n§### Pool.sol\n#### 2. Dust\nb",
            "1|Theft|, 2|Dust|",
        ),
    ]);
}

#[test]
fn a_sibling_of_findings_is_one() {
    assert_read(&[
        (
            "# Review\n### 3.1 Theft\n§### 3.2 No pause\n**Description**\na\n### 3.3 Dust\n§",
            "3.1|Theft|, 3.2|No pause|, 3.3|Dust|",
        ),
        (
            "# 3. Findings\n## 3.1. Theft\n### Severity: medium\na\n## 3.2. Owner may take all\n### Severity: owner privileges\nb\n# 4. Conclusion\nc",
            "3.1|Theft|M, 3.2|Owner may take all|",
        ),
        (
            "## Low Risk\n### Dust\n§## No pause\n§### Pragma\n§### Typo\n§",
            "|Dust|L, |No pause|L, |Pragma|L, |Typo|L",
        ),
        (
            "# Audit\n## VLT-01 Theft\nSeverity: High\n§### VLT-02 Dust\nSeverity: Low\n§## VLT-03 Typo\nSeverity: Note\n§",
            "VLT-01|Theft|H, VLT-02|Dust|L, VLT-03|Typo|I",
        ),
    ]);
}

#[test]
fn numbers_that_restart_are_no_ids() {
    assert_read(&[
        ("## High Risk\n### 1. Theft\n§## Low Risk\n### 1. Dust\n§", "|Theft|H, |Dust|L"),
        ("# Audit\n## Findings\n### [95] Theft\n§### [80] Dust\n§", "|Theft|, |Dust|"),
    ]);
}

#[test]
fn what_only_looks_like_a_finding_is_none() {
    assert_read(&[
        (
            "# Review\n## Issues\n### 3.1 No pause\n**Severity:** Minor\n\n## Appendix 2 - Severity\n### A.2.1 - Minor\na\n### A.2.2 - Critical\nb",
            "3.1|No pause|L",
        ),
        (
            "# Audit\n## High Risk\n### No check was found on the payee\n§",
            "|No check was found on the payee|H",
        ),
        ("# Audit\n## High Risk\n### None found\n## Low Risk\n### Dust\n§", "|Dust|L"),
        (
            "# Audit\n## Checks\n### Finding 1: Vault pays twice\na\n## Confirmed Findings\n### [H-1] Vault pays twice on exit\n§",
            "H-1|Vault pays twice on exit|H",
        ),
        (
            "# Audit\n## Findings\n### [H-1] Theft\n§### [L-1] Dust\n§## Re-verification of prior fixes\n### M-03 Caps\nHolds.",
            "H-1|Theft|H, L-1|Dust|L",
        ),
        (
            "# Audit\n## Findings\n### [H-1] Theft\n§### [L-1] Dust\n§## False positives\n### FP-1 Reentrancy\nGuarded.",
            "H-1|Theft|H, L-1|Dust|L",
        ),
        (
            "# Audit\n## Findings\n### [H-1] Theft\n§### [L-1] Dust\n§## General recommendations\n### R-1 More tests\na\n### R-2 Monitor\nb",
            "H-1|Theft|H, L-1|Dust|L",
        ),
        (
            "# Audit\n## Findings\n### [H-1] Vault pays twice\n§## Appendix\n### [H-1] Vault pays twice\nA log.",
            "H-1|Vault pays twice|H",
        ),
        (
            "# QA report\n## Low Risk\n| ID | Issue |\n|-|-|\n| L-1 | Dust |\n## Low Risk\n### [L-1] Dust\na\n### [L-2] Typo\nb",
            "L-1|Dust|L, L-2|Typo|L",
        ),
        (
            "# Audit\n## Findings\n### High\n#### Theft\n§## Remarks\n### Gas Optimization\n- Most calls are cheap\n- Consider batches",
            "|Theft|H",
        ),
        (
            "# Audit prompt\n## Critical code paths (high-value functions)\n1. **Exit** - A.sol\n2. **Vote** - B.sol",
            "",
        ),
        ("# Plan\n## Performance optimization\n- **Owner**: a\n- **Date due**: b", ""),
        ("# Guide\n## 1. Installation\na\n## 2. Usage\nb\n## 3. Limits\nc", ""),
        (
            "# Analysis\n## 1. Approach\nA.sol\n## 2. Architecture\nB.sol\n## 3. Admin powers\nC.sol",
            "",
        ),
        (
            "# Theft\n## Description\nA.sol\n## Attack path\n### 1. Deposit\na\n### 2. Withdraw\nb\n## Recommendation\nc",
            "",
        ),
        (
            "The vault pays twice in A.sol.\n\nThe steps:\n\n1. Deposit in A.sol\n2. Withdraw in A.sol",
            "",
        ),
    ]);
}

#[test]
fn a_title_loses_its_bold_marks_and_its_status() {
    assert_read(&[
        (
            "# Audit\n## Issues\n### 1. **[HIGH] Theft**\n§### 2. **[LOW] Dust**\n§",
            "1|Theft|H, 2|Dust|L",
        ),
        (
            "# Audit\n## Findings\n### F-1: Theft (HIGH)\n§### F-2: Dust (LOW — ACKNOWLEDGED)\n§",
            "F-1|Theft|H, F-2|Dust|L",
        ),
    ]);
}

#[test]
fn a_chapter_ends_the_finding_above_it_though_a_section_may_have_its_name() {
    for chapter in
        ["## 3. Attack Scenarios\nWe tried.", "## Recommendations\n### Before launch\nTest it."]
    {
        let report = named(&format!(
            "# Audit\n## Low Issues\n### Dust\n§### No pause\nIt has none.\n{chapter}"
        ));
        let last = report.findings.last().unwrap();
        assert_eq!(last.slice(last.span), "### No pause\nIt has none.\n");
    }
}

#[test]
fn a_report_may_find_nothing() {
    let clean = named("---\ntitle: Till review\nauthor: A\n---\n# Result\nNo issues were found.");
    assert!(clean.shape == Shape::Report && clean.findings.is_empty());
}

#[test]
fn frontmatter_of_another_tool_does_not_make_a_grimoire_finding() {
    let note = named(
        "---\ntags: [audit]\nseverity: high\n---\n# Theft\n## Description\na\n## Recommendation\nb",
    );
    assert_eq!(
        (note.findings[0].title_text(), note.findings[0].template.frontmatter),
        (Some("Theft"), false)
    );
}

#[test]
fn the_summary_table_rates_and_completes_the_findings() {
    assert_read(&[
        (
            "# Audit\n| No. | Name | Severity |\n|-|-|-|\n| 1 | No salt in the hash | Low |\n| 2 | Fees unchecked | Medium |\n\n### Issue 1: No salt in hash\n§### Issue 2: Unchecked fees\n§",
            "1|No salt in hash|L, 2|Unchecked fees|M",
        ),
        (
            "# Audit\n| ID | Title | Original | Final |\n|-|-|-|-|\n| FV-1 | Theft | High | Medium |\n| FV-2 | Dust | Low | Low |\n| FV-3 | Typo | Low | Info |\n| FV-4 | Reentry | High | False positive |\n\n### FV-1 Theft\n§### FV-2 Dust\n§",
            "FV-3|Typo|I, FV-1|Theft|M, FV-2|Dust|L",
        ),
        (
            "# Audit\n### 3.1 Theft\n| Severity | Status |\n|-|-|\n| <img src=\"major.png\"/> | a |\n§### 3.2 Dust\n| Severity | Status |\n|-|-|\n| ![minor](b.svg) | a |\n§",
            "3.1|Theft|H, 3.2|Dust|L",
        ),
    ]);
}

#[test]
fn severities_are_read_in_other_words_and_scripts() {
    assert_read(&[
        (
            "## Report\n### MAJOR\n#### 1. Theft\n§### WARNINGS\n#### 1. No pause\n§### COMMENTS\n#### 1. Typo\n§",
            "|Theft|H, |No pause|L, |Typo|I",
        ),
        ("# Audit\n## Low\n### Dust\n§## Warnings\n### Pragma\n§", "|Dust|L, |Pragma|I"),
        (
            "# 钱柜审计\n## 高危问题\n### 1. 提现可以重入\n**描述：** 先转账。\n## 低危问题\n### 2、没有事件\n**描述：** 没有。",
            "1|提现可以重入|H, 2|没有事件|L",
        ),
        ("### [H-1] 重入\na\n### 【M-1】没有上限\nb", "H-1|重入|H, M-1|没有上限|M"),
        (
            "# Аудит\n## Критические уязвимости\n### Кража\nа\n## Низкий риск\n### Пыль\nб",
            "|Кража|C, |Пыль|L",
        ),
        (
            "# 監査\n## 二重払い\n**深刻度:** 高\n## イベントなし\n**深刻度:** 低",
            "|二重払い|H, |イベントなし|L",
        ),
    ]);
}

#[test]
fn what_may_have_been_missed_is_said() {
    assert_read(&[
        (
            "# Audit\n- High: 2\n- Low: 1\n\n## [H-1] Theft\na\n## [L-1] Dust\nb",
            "H-1|Theft|H, L-1|Dust|L, ?",
        ),
        (
            "# Audit\n## High Risk\n### Theft\n§## Low Risk\nA.sol rounds down. B.sol has no pause.",
            "|Theft|H, ?",
        ),
        (
            "# Audit\n## [L-1] Dust\na\n\nL-2 No pause\n\n## [L-3] Typo\nb",
            "L-1|Dust|L, L-3|Typo|L, ?",
        ),
        ("Theft\n§Dust\n§", "?"),
        (
            "# Audit\n## Theft\nOur severity call is High\n§## Dust\nOur severity call is Low\n§",
            "|Theft|, |Dust|, ?",
        ),
    ]);
}

#[test]
fn a_comment_states_the_shape() {
    assert_read(&[
        (
            "<!-- findings-titles: ## -->\n# Notes\n## Theft\na\n## Dust\nb\n## Conclusion\nc",
            "|Theft|, |Dust|",
        ),
        ("<!-- findings-titles: list -->\n# Notes\n- Theft\n- Dust", "|Theft|, |Dust|"),
        ("<!-- findings-titles: one -->\n## 1. Deposit\na\n## 2. Withdraw\nb", ""),
        ("<!-- findings-titles: big -->\n# Notes\na", "?"),
    ]);
}

#[test]
fn the_rest_of_a_title_s_block_belongs_to_its_finding() {
    let report =
        named("## Low Risk\n- **Dust** - it is at A.sol:3.\n- **No pause**\n  See B.sol:4.");
    let cited: Vec<_> = report.findings.iter().map(|it| it.slice(it.citations[0].span)).collect();
    assert_eq!(cited, ["A.sol:3", "B.sol:4"]);
}
