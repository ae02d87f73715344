//! A formula in Word's own form, OMML, made from its MathML.

use findings_text::html::escape;
use roxmltree::{Document, Node};

use crate::html::math;

const NAMESPACE: &str = "http://schemas.openxmlformats.org/officeDocument/2006/math";
/// The operators that have limits, and stand before what they range over.
const LARGE_OPERATORS: &str = "∑∏∐∫∬∭∮⋃⋂⋁⋀";

/// `None` if it cannot be typeset.
pub(super) fn of(latex: &str, is_block: bool) -> Option<String> {
    let mathml = math::typeset(latex, is_block).ok()?;
    let inner = row(&elements(Document::parse(&mathml).ok()?.root_element()));
    Some(match is_block {
        true => format!(
            r#"<m:oMathPara xmlns:m="{NAMESPACE}"><m:oMath>{inner}</m:oMath></m:oMathPara>"#
        ),
        false => format!(r#"<m:oMath xmlns:m="{NAMESPACE}">{inner}</m:oMath>"#),
    })
}

fn elements<'a, 'x>(node: Node<'a, 'x>) -> Vec<Node<'a, 'x>> {
    node.children().filter(Node::is_element).collect()
}

fn tag(name: &str, inner: &str) -> String {
    format!("<m:{name}>{inner}</m:{name}>")
}

fn property(name: &str, value: &str) -> String {
    format!(r#"<m:{name} m:val="{}"/>"#, escape(value))
}

fn row(nodes: &[Node]) -> String {
    let (mut xml, mut rest) = (String::new(), nodes.iter());
    while let Some(node) = rest.next() {
        xml += &large_operator(*node, &mut rest).unwrap_or_else(|| one(*node));
    }
    xml
}

fn one(node: Node) -> String {
    let parts = elements(node);
    let part = |name: &str, at: usize| tag(name, &row(parts.get(at..=at).unwrap_or_default()));
    let text = node.text().unwrap_or_default();
    match node.tag_name().name() {
        "annotation" | "mphantom" | "none" | "mprescripts" => String::new(),
        // LibreOffice would take it for the sign of a subscript.
        "mi" | "mo" if text == "_" => run("<m:nor/>", text),
        "mi" if text.chars().count() == 1 && !node.has_attribute("mathvariant") => run("", text),
        "mn" | "mo" => run(&property("sty", "p"), text),
        "mi" | "mtext" => run("<m:nor/>", text),
        "mspace" => run(
            "<m:nor/>",
            if node.attribute("width").is_some_and(|it| it.starts_with(['1', '2'])) {
                "    "
            } else {
                " "
            },
        ),
        "mfrac" => {
            let has_no_bar = node
                .attribute("linethickness")
                .is_some_and(|it| it.trim_matches(['0', 'p', 't', 'x']).is_empty());
            let kind =
                if has_no_bar { tag("fPr", &property("type", "noBar")) } else { String::new() };
            tag("f", &[kind, part("num", 0), part("den", 1)].concat())
        }
        "msqrt" => tag(
            "rad",
            &[tag("radPr", &property("degHide", "1")), tag("deg", ""), tag("e", &row(&parts))]
                .concat(),
        ),
        "mroot" => tag("rad", &[part("deg", 1), part("e", 0)].concat()),
        "msub" => tag("sSub", &[part("e", 0), part("sub", 1)].concat()),
        "msup" => tag("sSup", &[part("e", 0), part("sup", 1)].concat()),
        "msubsup" => tag("sSubSup", &[part("e", 0), part("sub", 1), part("sup", 2)].concat()),
        "mover" if node.attribute("accent") == Some("true") => {
            let accent = parts.get(1).and_then(Node::text).unwrap_or_default();
            tag("acc", &[tag("accPr", &property("chr", combining(accent))), part("e", 0)].concat())
        }
        "mover" => tag("limUpp", &[part("e", 0), part("lim", 1)].concat()),
        "munder" => tag("limLow", &[part("e", 0), part("lim", 1)].concat()),
        "munderover" => {
            let lower = tag("limLow", &[part("e", 0), part("lim", 1)].concat());
            tag("limUpp", &[tag("e", &lower), part("lim", 2)].concat())
        }
        "mtable" => {
            let columns = parts.iter().map(|it| elements(*it).len()).max().unwrap_or(0);
            let cell = |row: &[Node], at: usize| {
                tag(
                    "e",
                    &row.get(at)
                        .map(|it| one(*it))
                        .filter(|it| !it.is_empty())
                        .unwrap_or_else(|| run("<m:nor/>", " ")),
                )
            };
            let line = |line: &Node| {
                tag("mr", &String::from_iter((0..columns).map(|at| cell(&elements(*line), at))))
            };
            tag("m", &String::from_iter(parts.iter().map(line)))
        }
        _ => bracketed(&parts).unwrap_or_else(|| row(&parts)),
    }
}

fn run(style: &str, text: &str) -> String {
    // MathML has characters that only say "times" or "applied to", and that no font draws.
    let text =
        text.replace(['\u{2061}', '\u{2062}', '\u{2063}', '\u{2064}', '\u{FE00}', '\u{FE01}'], "");
    if text.is_empty() {
        return text;
    }
    tag("r", &format!(r#"{}<m:t xml:space="preserve">{}</m:t>"#, tag("rPr", style), escape(&text)))
}

/// What `\left(` and `\right)` enclose.
fn bracketed(parts: &[Node]) -> Option<String> {
    let [first, inner @ .., last] = parts else { return None };
    let bracket = |node: &Node, all: &str| {
        let text = node.text().unwrap_or_default().trim_matches('\u{2063}').to_owned();
        let grows = node.has_tag_name("mo") && node.attribute("stretchy") != Some("false");
        (grows && all.contains(&text)).then_some(text)
    };
    let (open, close) = (bracket(first, "([{|‖⌊⌈⟨")?, bracket(last, ")]}|‖⌋⌉⟩")?);
    let brackets = tag("dPr", &[property("begChr", &open), property("endChr", &close)].concat());
    Some(tag("d", &[brackets, tag("e", &row(inner))].concat()))
}

/// A sum or an integral, which takes the next of the `rest` along.
fn large_operator(node: Node, rest: &mut std::slice::Iter<Node>) -> Option<String> {
    let parts = elements(node);
    let (lower, upper) = match node.tag_name().name() {
        "munder" | "msub" => (parts.get(1), None),
        "munderover" | "msubsup" => (parts.get(1), parts.get(2)),
        _ => return None,
    };
    let sign = parts.first()?.text().filter(|it| !it.is_empty() && LARGE_OPERATORS.contains(it))?;
    let hidden = if upper.is_none() { property("supHide", "1") } else { String::new() };
    let slot =
        |name: &str, node: Option<&Node>| tag(name, &node.map(|it| one(*it)).unwrap_or_default());
    let properties = tag("naryPr", &(property("chr", sign) + &hidden));
    let operand = rest.next().map(|it| large_operator(*it, rest).unwrap_or_else(|| one(*it)));
    Some(tag(
        "nary",
        &[
            properties,
            slot("sub", lower),
            slot("sup", upper),
            tag("e", &operand.unwrap_or_default()),
        ]
        .concat(),
    ))
}

fn combining(accent: &str) -> &str {
    match accent {
        "^" | "ˆ" => "\u{302}",
        "~" | "˜" => "\u{303}",
        "‾" | "¯" | "_" => "\u{305}",
        "˙" => "\u{307}",
        "→" => "\u{20D7}",
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_part_of_a_formula_keeps_its_place() {
        let xml =
            of(r"\sum_{i=1}^{n} \left( \frac{a_i}{\sqrt{b}} \right) < \text{fee}", true).unwrap();
        let parsed = Document::parse(&xml).unwrap();
        let path = |letter: &str| {
            let node =
                parsed.descendants().find(|it| it.is_text() && it.text() == Some(letter)).unwrap();
            Vec::from_iter(node.ancestors().skip(3).map(|it| it.tag_name().name())).join(" ")
        };
        assert!(path("n").starts_with("sup nary"), "{xml}");
        assert!(path("a").starts_with("e sSub num f e d e nary"), "{xml}");
        assert!(path("b").starts_with("e rad den f"), "{xml}");
        assert!([path("<"), path("fee")].iter().all(|it| it.starts_with("oMath")), "{xml}");
    }
}
