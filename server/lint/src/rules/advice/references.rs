//! What a finding points to outside the code: its references, and Grimoire's notes.

use findings_syntax::{Block, BlockKind, Finding, Role};
use findings_text::{Edit, Span, nearest, paths};
use findings_workspace::PathMatch;

use super::advised_sections;
use crate::{Check, Context, Level, Rule, Sink};

pub(super) const UNNUMBERED_REFERENCE: Rule = Rule {
    id: "unnumbered-reference",
    level: Level::Hint,
    summary: "An entry of References has no number.",
    why: "The text can cite a numbered source as `[1]`.",
    bad: "---\nseverity: High\n---\n\n## References\n\nSWC-107: Reentrancy",
    good: "---\nseverity: High\n---\n\n## References\n\n[1] SWC-107: Reentrancy",
    check: Check::Finding(unnumbered_reference),
};

pub(super) const DEAD_WIKI_LINK: Rule = Rule {
    id: "dead-wiki-link",
    level: Level::Info,
    summary: "A link such as `[[cartography/deposit]]` names no note under `grimoire/`.",
    why: "The reader is promised context that is not there. A link with no folder is left to `dead-reference`.",
    bad: "--- grimoire/cartography/deposit.md\n# Deposit\n--- findings/drain.md\nSee [[cartography/deposits]].",
    good: "--- grimoire/cartography/deposit.md\n# Deposit\n--- findings/drain.md\nSee [[cartography/deposit]].",
    check: Check::Finding(dead_wiki_link),
};

fn unnumbered_reference(_: &Context, finding: &Finding, out: &mut Sink) {
    let blocks = advised_sections(finding, Role::References)
        .flat_map(|section| finding.blocks_in(section.body));
    let entries: Vec<Span> = blocks.flat_map(|block| entries(finding, block)).collect();
    let mut last = entries
        .iter()
        .filter_map(|entry| number(finding.slice(*entry)))
        .max()
        .map_or(0, usize::from);
    for entry in entries {
        let text = finding.slice(entry);
        let is_remark = text.ends_with(':')
            || ["none", "n/a"].contains(&text.trim_end_matches('.').to_lowercase().as_str());
        if number(text).is_none() && !is_remark && !super::leftovers::is_placeholder(text) {
            last += 1;
            // The text may already cite that number, and mean another source.
            out.report(
                entry,
                format!("this reference has no number; expected `[{last}]` before it"),
            )
            .unsafe_fix(
                format!("Number it `[{last}]`"),
                Edit::insert(entry.start, format!("[{last}] ")),
            );
        }
    }
}

/// The first line of each entry in `block`. Entries often follow each other with no blank line, so
/// a line starts a new one if it has a number, or if it and the line above both hold a link.
fn entries(finding: &Finding, block: &Block) -> Vec<Span> {
    if !matches!(block.kind, BlockKind::Paragraph | BlockKind::Item { numbered: false }) {
        return Vec::new();
    }
    let (text, lines) = (&finding.text, finding.text.lines_of(block.span));
    let has_link = |line| text.line(line).contains("://");
    let starts = |&line: &usize| {
        line == lines.first
            || number(text.line(line).trim()).is_some()
            || (has_link(line) && has_link(line - 1))
    };
    let span = |line| {
        text.trim(Span::new(text.line_start(line).max(block.span.start), text.line_span(line).end))
    };
    (lines.first..=lines.last).filter(starts).map(span).collect()
}

/// The 1 of `[1]`, `\[1\]` and `[^1]`.
fn number(entry: &str) -> Option<u16> {
    let (inside, _) = entry.trim_start_matches(['\\', '*']).strip_prefix('[')?.split_once(']')?;
    inside.trim_matches(['\\', '^', '[']).parse().ok()
}

fn dead_wiki_link(ctx: &Context, finding: &Finding, out: &mut Sink) {
    for link in &finding.wiki_links {
        let Some((folder, rest)) = link.value.split_once('/') else { continue };
        // Outside Grimoire's format, `[[a/b]]` may be a matrix or another tool's link.
        let is_grimoires =
            finding.template.frontmatter || matches!(folder, "cartography" | "tomes");
        let written = &link.value;
        if !is_grimoires || ctx.find_note(written) != PathMatch::None {
            continue;
        }
        let notes = ctx
            .listing()
            .files
            .iter()
            .filter_map(|name| name.strip_prefix("grimoire/")?.strip_suffix(".md"));
        let nearest_name = nearest(rest, notes.filter_map(|note| paths::under(folder, note)));
        match nearest_name.map(|name| paths::join(folder, name)) {
            Some(meant) => out
                .report(link.span, format!("there is no note `{written}`; did you mean `{meant}`?"))
                .unsafe_fix(format!("Change to `{meant}`"), Edit::replace(link.span, meant)),
            None => out.report(link.span, format!("there is no note `{written}`; expected a Markdown file of that name under `grimoire/`")),
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::advice::with_fields;
    use crate::testing::case;

    #[test]
    fn a_new_number_follows_the_highest() {
        let text = "## References\n\n[1] A, https://a.org\n[2] B, https://b.org\nhttps://c.org\n^^^^^^^^^^^^^ `[3]`\n\n- The docs\n  ^^^^^^^^ `[4]`";
        case(&UNNUMBERED_REFERENCE, &with_fields(text)).fixed("\n[3] https://c.org\n");
    }

    #[test]
    fn wrapped_lines_and_numbered_lists_are_numbered() {
        case(
            &UNNUMBERED_REFERENCE,
            &with_fields(
                "## References\n\nSee:\n\n[1] A long name,\nhttps://a.org\n\n1. B\n\n- [3] C",
            ),
        );
    }

    #[test]
    fn a_link_starts_from_the_grimoire_folder() {
        let text = "[[tomes/oracles|feeds]], [[write-poc]] and [[tomes/oracle]]\n                                             ^^^^^^^^^^^^ did you mean";
        case(
            &DEAD_WIKI_LINK,
            &format!("--- grimoire/tomes/oracles.md\n--- findings/a.md\n{}", with_fields(text)),
        )
        .fixed("and [[tomes/oracles]]");
    }
}
