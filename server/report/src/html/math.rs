//! LaTeX to MathML, which browsers typeset with no script, and from which Word's formulas are made.

use std::sync::LazyLock;

use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};
use regex::Regex;

/// The converter recurses, and no formula that a person reads goes beyond these.
const LONGEST: usize = 2000;
const DEEPEST: i32 = 16;
const MOST_COMMANDS: usize = 150;

static REFERENCE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\\(eq)?ref\b"));
static LABEL: LazyLock<Regex> = LazyLock::new(|| pattern(r"\\label\s*\{[^{}]*\}"));
static TAG: LazyLock<Regex> = LazyLock::new(|| pattern(r"\\tag\*?\s*\{([^{}]*)\}"));
static TEXT_COLOUR: LazyLock<Regex> = LazyLock::new(|| pattern(r"\\textcolor\s*\{([^{}]*)\}\s*\{"));
static COLOUR: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\\(text)?color\s*(\[\w+\])?\s*\{[^{}]*\}"));

/// The error says why it cannot be done.
pub(crate) fn typeset(formula: &str, is_block: bool) -> Result<String, String> {
    let depths = formula.chars().scan(0, |depth, it| {
        *depth += i32::from(it == '{') - i32::from(it == '}');
        Some(*depth)
    });
    if formula.len() > LONGEST
        || depths.max() > Some(DEEPEST)
        || formula.matches('\\').count() > MOST_COMMANDS
    {
        return Err("it is too long".to_owned());
    }
    // An auditor's `%` is a percentage, and starts no comment.
    let mut formula = formula.trim().trim_matches('`').replace("\\%", "%").replace('%', "\\%");
    if REFERENCE.is_match(&formula) {
        return Err(
            "it refers to a label; give that formula a \\tag{1}, and write (1) here".to_owned()
        );
    }
    formula = LABEL.replace_all(&formula, "").replace("\\textunderscore", "\\_");
    if !formula.contains("\\begin") {
        formula = TAG.replace_all(&formula, "\\qquad\\text{($1)}").into_owned();
        if formula.contains("\\\\") {
            formula = format!("\\begin{{aligned}}{formula}\\end{{aligned}}");
        }
    }
    let config =
        MathCoreConfig { annotation: true, xml_namespace: true, ..MathCoreConfig::default() };
    let converter = LatexToMathML::new(config).map_err(|error| error.0.to_string())?;
    let display = if is_block { MathDisplay::Block } else { MathDisplay::Inline };
    let convert = |formula: &str| converter.convert_with_local_state(formula, display);
    // A formula is better shown without a colour that the converter cannot give it there, than as typed.
    convert(&TEXT_COLOUR.replace_all(&formula, "{\\color{$1}"))
        .or_else(|_| convert(&COLOUR.replace_all(&formula, "")))
        .map(|it| it.mathml)
        .map_err(|error| error.to_string())
}

fn pattern(written: &str) -> Regex {
    Regex::new(written).expect("a valid pattern")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_formula_can_hold_no_markup() {
        let mathml = typeset("5% < \\text{</math><script>}", false).unwrap();
        assert!(mathml.contains(">%<") && !mathml.contains("<script"), "{mathml}");
    }

    #[test]
    fn colours_tags_and_labels_are_typeset_and_a_reference_is_refused() {
        for (formula, shown) in [
            (r"\textcolor{Orange}{x} + 1", "color:"),
            (r"\textunderscore x = 1", ">_<"),
            (r"\text{\color{Cyan}9 coins}", "coins"),
            (r"\textcolor{NoSuch}{x}", ">x<"),
            (r"p = s \tag{1}", "(1)"),
            (r"f = p \label{fee}", ">p<"),
        ] {
            let mathml = typeset(formula, true).unwrap();
            assert!(mathml.split("<annotation").next().unwrap().contains(shown), "{mathml}");
        }
        assert!(typeset(r"\eqref{fee}", false).unwrap_err().contains("label"));
    }

    #[test]
    fn a_formula_cannot_exhaust_the_stack() {
        let formula = format!("{}x{}", "{".repeat(LONGEST / 2 - 1), "}".repeat(LONGEST / 2 - 1));
        assert!(typeset(&formula, true).is_err());
        assert!(typeset(&format!("{}x", "\\sqrt".repeat(LONGEST / 5 - 1)), true).is_err());
    }
}
