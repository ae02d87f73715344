use super::*;
use crate::testing::case;

const FOLDER: &str = "--- test/audit_review/acme";

#[test]
fn a_result_is_wrong_where_its_field_is() {
    case(
        &values::INVALID_VALUE,
        &format!(
            "{FOLDER}/STATE.md
## Processed Findings
H-01|Confirmed|High|Hihg|4|High|High|a | b
                    ^^^^ found `Hihg`
H-02|Confirmed|High
^^^^^^^^^^^^^^^^^^^ expected 8 fields
H-03|Disputed|High|Invalid|0/5|High|—|a|VALIDATION: fixed header
H-04|IN_PROGRESS|||||||dispatched
"
        ),
    );
}

#[test]
fn the_assessed_severity_is_told_from_the_claimed() {
    case(
        &values::INVALID_VALUE,
        &format!(
            "{FOLDER}/findings/H-01/ISSUE.md
**Severity:** High → Assessed: Medum
                               ^^^^^ one of Critical
**Status:** Disputed
            ^^^^^^^^ expected Confirmed
```
**Validity Confidence:** printed by a test
```
| Summary Clarity | 4 | |
                    ^ from 0 to 3
| Fix Recommendation | 2/3 | |
"
        ),
    )
    .fixed("High → Assessed: Medium\n");
}

#[test]
fn a_duplicate_names_a_finding_of_the_review() {
    case(
        &values::INVALID_VALUE,
        &format!(
            "{FOLDER}/STATE.md
## Processed Findings
H-01|IN_PROGRESS|||||||dispatched
{FOLDER}/findings/M-02/DUPLICATE.md
**Duplicate Of:** H-1 - Drain
                  ^^^^^^^^^^^ did you mean `H-01`
"
        ),
    );
}

#[test]
fn a_result_on_disk_outdates_the_state_and_the_document() {
    case(
        &results::OUTDATED,
        &format!(
            "{FOLDER}/STATE.md
**Total Findings:** 1
**Processed:** 0
               ^ expected 1
## Processed Findings
H-01|IN_PROGRESS|||||||dispatched
^^^^ has a newer result, Confirmed
{FOLDER}/findings/H-01/RESULT
H-01|Confirmed|High|High|4|High|High|a
{FOLDER}/findings/H-01/ISSUE.md
# Drain
^^^^^^^ the assessed severity High
**Severity:** High → Assessed: Low
"
        ),
    );
}

#[test]
fn what_is_missing_is_added_in_its_place() {
    case(
        &layout::RULE,
        &format!(
            "{FOLDER}/findings/H-02/DUPLICATE.md
# Duplicate: Drain
^^^^^^^^^^^^^^^^^^ `Status` is missing
**Source:** acme, Finding H-02
**Claimed Severity:** High
**Duplicate Of:** H-01 - Drain
**Finding Score:** 0/5
## Reasoning
   ^^^^^^^^^ is empty
"
        ),
    )
    .fixed("High\n**Status:**\n**Duplicate Of:**");
}
