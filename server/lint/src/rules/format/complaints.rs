//! Gives each complaint of the parser a rule, so that it has a page, a level and a suppression.

use findings_syntax::Problem;

use crate::{Check, Context, Level, Rule, Sink};

pub(super) const UNCLOSED_FRONTMATTER: Rule = Rule {
    id: "unclosed-frontmatter",
    level: Level::Error,
    summary: "The frontmatter has no closing `---` line.",
    why: "Other tools take the whole finding for YAML, or the fields for text.",
    bad: "---\nseverity: High\n\n## Description",
    good: "---\nseverity: High\n---\n\n## Description",
    check: Check::Document(|ctx, out| relay(ctx, Problem::UnclosedFrontmatter, out)),
};

pub(super) const INVALID_YAML: Rule = Rule {
    id: "invalid-yaml",
    level: Level::Error,
    summary: "A field is not valid YAML.",
    why: "A title that starts with a backtick or `[`, or holds `: `, needs quotes. Without them \
          other tools read none of the fields.",
    bad: "---\ntitle: `withdraw()` pays twice\n---",
    good: "---\ntitle: \"`withdraw()` pays twice\"\n---",
    check: Check::Document(|ctx, out| relay(ctx, Problem::InvalidYaml, out)),
};

pub(super) const DUPLICATE_FIELD: Rule = Rule {
    id: "duplicate-field",
    level: Level::Error,
    summary: "A field is given twice.",
    why: "Some tools take the first value, some the last, and some refuse the file.",
    bad: "---\nseverity: High\nseverity: Low\n---",
    good: "---\nseverity: High\n---",
    check: Check::Document(|ctx, out| relay(ctx, Problem::DuplicateField, out)),
};

pub(super) const TRUNCATED_VALUE: Rule = Rule {
    id: "truncated-value",
    level: Level::Warning,
    summary: "YAML drops part of a value, such as all that follows ` #`.",
    why: "Nothing fails, and the report prints half a title.",
    bad: "---\ntitle: Pool #2 can be drained\n---",
    good: "---\ntitle: \"Pool #2 can be drained\"\n---",
    check: Check::Document(|ctx, out| relay(ctx, Problem::TruncatedValue, out)),
};

pub(super) const UNCLOSED_FENCE: Rule = Rule {
    id: "unclosed-fence",
    level: Level::Warning,
    summary: "A code block is never closed.",
    why: "All the text below it, headings included, is shown as code.",
    bad: "```solidity\nshares = 0;\n\n## Recommendation",
    good: "```solidity\nshares = 0;\n```\n\n## Recommendation",
    check: Check::Document(|ctx, out| relay(ctx, Problem::UnclosedFence, out)),
};

fn relay(ctx: &Context, problem: Problem, out: &mut Sink) {
    let document = &ctx.file.document;
    let of_findings = document.findings.iter().flat_map(|finding| &finding.complaints);
    for complaint in
        document.complaints.iter().chain(of_findings).filter(|it| it.problem == problem)
    {
        let diagnostic = out.report(complaint.span, &complaint.message);
        match complaint.repair.clone() {
            // Where the code ends is a guess, and it decides what the finding quotes.
            Some((title, edit)) if problem == Problem::UnclosedFence => {
                diagnostic.unsafe_fix(title, edit)
            }
            Some((title, edit)) => diagnostic.fix(title, edit),
            None => diagnostic,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::case;

    #[test]
    fn frontmatter_is_closed_after_its_last_field() {
        case(
            &UNCLOSED_FRONTMATTER,
            "---\n^^^ never closed\nseverity: High\n\n## Description\n\nText.",
        )
        .fixed("severity: High\n---\n\n## Description");
    }

    #[test]
    fn a_title_that_yaml_cannot_read_is_quoted() {
        for title in ["`f()` pays twice", "[H-1] Pays twice", "Vault: pays twice"] {
            let carets = "^".repeat(title.len());
            case(
                &INVALID_YAML,
                &format!("---\ntitle: {title}\n       {carets}\nseverity: High\n---"),
            )
            .fixed(&format!("title: \"{title}\"\nseverity"));
        }
        case(&INVALID_YAML, "---\ntitle: Vault::f pays `twice` [sic] # a note\n---");
    }

    #[test]
    fn the_second_of_two_fields_is_the_one_reported() {
        case(
            &DUPLICATE_FIELD,
            "---\ntype: dos\nnotes:\n  type: x\ntype: dos\n^^^^ second time\n---",
        );
    }

    #[test]
    fn a_comment_after_a_severity_cuts_nothing_short() {
        case(&TRUNCATED_VALUE, "---\ntitle: Issue#2 again\nseverity: High # was Medium\n---");
    }

    #[test]
    fn a_fence_is_closed_above_the_heading_that_it_swallowed() {
        case(&UNCLOSED_FENCE, "~~~\n```\n~~~\n\n```js\n^^^^^ never closed\nf();\n\n## Impact")
            .fixed("f();\n```\n\n## Impact");
    }
}
