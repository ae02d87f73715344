//! What colleagues still have to say to each other about a finding.

use findings_syntax::{Finding, Remarks, Role, file_stem};
use findings_text::{Edit, Span, Text, WordList, one_line, shortened, word_list};
use findings_workspace::{Workspace, team};

use crate::{Check, Diagnostic, Fix, Level, Rule, Sink};

static ANNOTATIONS: WordList = word_list!("annotations");

pub(super) const RULES: &[Rule] = &[OPEN_REMARK, LAPSED_APPROVAL];

pub(super) const OPEN_REMARK: Rule = Rule {
    id: "open-remark",
    level: Level::Info,
    summary: "A remark, or a line that is addressed to a colleague, has not been resolved.",
    why: "It is a question about the finding that nobody has answered, and the final report waits for it. To resolve it is to delete it. A `<!-- comment -->` or a `%% remark %%` never reaches the client, but a line such as `@ada is this right?` would.",
    bad: "## Impact\n\nEvery deposit is lost. <!-- really every one? -->",
    good: "## Impact\n\nEvery deposit is lost.",
    check: Check::Finding(|ctx, finding, out| {
        out.diagnostics.extend(open_remarks(ctx, finding));
    }),
};

const LAPSED_APPROVAL: Rule = Rule {
    id: "lapsed-approval",
    level: Level::Info,
    summary: "An entry of `reviewed_by` is no approval of the text as it is.",
    why: "The colleague approved other words, and the final report does not count it.",
    bad: "---\ntitle: Fees can be claimed twice\nreviewed_by: Bo @ 1a2b3c4d5e6f\n---",
    good: "---\ntitle: Fees can be claimed twice\n---",
    check: Check::Finding(|_, finding, out| {
        for approval in team::approvals(finding) {
            approval.fault().map(|fault| out.report(approval.span, fault));
        }
    }),
};

/// What `open-remark` reports, whatever its level in the settings.
pub fn open_remarks(ws: &Workspace, finding: &Finding) -> Vec<Diagnostic> {
    let (text, mut out) = (&finding.text, Sink::new(&OPEN_REMARK));
    let hidden = finding.remarks.said(text).map(|span| (span, ""));
    let shown = addressed(ws, finding).map(|span| (span, ", which the client would read"));
    for (span, danger) in hidden.chain(shown) {
        let words = shortened(&one_line(Remarks::words(text, span)), 80);
        out.report(span, format!("open remark{danger}: {words}")).offer(Fix {
            is_for_one: true,
            ..Fix::new("Resolve this remark", vec![Edit::delete(with_its_space(text, span))])
        });
    }
    out.diagnostics
}

/// From each `@name` of one of the team to the end of its line. Any other `@word` may be NatSpec, a
/// package or a marker, and counts only where it opens a paragraph of the author's own.
fn addressed<'a>(ws: &'a Workspace, finding: &'a Finding) -> impl Iterator<Item = Span> + 'a {
    let text = &finding.text;
    let is_of_the_team = move |handle: &str| {
        let approvers = team::approvals(finding).into_iter().map(|it| it.name);
        let auditors = ws.settings().report.auditors.iter().map(String::as_str);
        let handle = file_stem(handle);
        let mut names = auditors.chain(team::author(finding)).chain(approvers).map(file_stem);
        names.any(|name| {
            name.split('-').chain([&*name, &name.replace('-', "")]).any(|it| it == handle)
        })
    };
    let in_block = move |block: Span| {
        let mut signs = text.slice(block).match_indices('@').map(move |(at, _)| block.start + at);
        signs.find_map(move |at| {
            let rest = Span::new(at, text.line_around(at).end.min(block.end));
            let (handle, said) = text.slice(rest)[1..].split_once(' ')?;
            let handle = handle.trim_end_matches([':', ',']);
            let is_a_name = handle.starts_with(char::is_alphabetic)
                && handle.chars().all(|it| it.is_alphanumeric() || "-_".contains(it))
                && !text[..at].ends_with(|it: char| it.is_alphanumeric() || "/[".contains(it))
                && finding.code_span_at(at).is_none();
            let opens_a_paragraph = || {
                at == block.start
                    && said.split(' ').count() > 1
                    && !ANNOTATIONS.has(handle.split(['-', '_']).next().unwrap_or(handle))
            };
            let is_a_reply = finding
                .section_at(at)
                .is_some_and(|it| it.role == Some(Role::Discussion) && !it.is_verification());
            (is_a_name && !is_a_reply && (is_of_the_team(handle) || opens_a_paragraph()))
                .then(|| text.trim(rest))
        })
    };
    finding.prose_in(finding.span).filter_map(in_block)
}

/// `span` with the space before it or, if it has lines of its own, with those and a blank one.
fn with_its_space(text: &Text, span: Span) -> Span {
    let lines = text.line_around(span.start).join(text.line_around(span.end));
    if text.trim(lines) != span {
        let before = text[lines.start..span.start].trim_end();
        let after = text[span.end..lines.end].trim_start();
        return match before.trim_start() {
            "" => Span::new(span.start, lines.end - after.len()),
            _ if text[span.end..].starts_with(char::is_alphanumeric) => span,
            _ => Span::new(lines.start + before.len(), span.end),
        };
    }
    let (first, last) = (text.line_of(span.start), text.line_of(span.end));
    let is_blank = |line: usize| text.line(line).trim().is_empty();
    let is_set_apart = first > 1 && is_blank(first - 1) && is_blank(last + 1);
    let start = if is_set_apart { text.line_start(first - 1) } else { lines.start };
    Span::new(start, text.next_line_start(lines.end))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::case;

    #[test]
    fn a_remark_is_resolved_without_a_trace() {
        case(
            &OPEN_REMARK,
            "# T\n\nIt pays <!-- sure? -->. More.\n        ^^^^^^^^^^^^^^ remark: sure?",
        )
        .fixed("It pays. More.");
        case(&OPEN_REMARK, "# T\n\nOne.\n\n%% Bo: why? %%\n^^^^^^^^^^^^^^\n\nTwo.")
            .fixed("One.\n\nTwo.");
    }

    #[test]
    fn a_word_to_a_colleague_is_a_remark_that_the_client_would_read() {
        case(&OPEN_REMARK, "# T\n\nOne.\n\n@bo I doubt this\n^^^^^^^^^^^^^^^^ would read\n\nTwo.")
            .fixed("One.\n\nTwo.");
        case(&OPEN_REMARK, "---\nauthor: Ada Byron\n---\nIt pays. @ada, why?\n         ^^^^^^^^^^");
    }

    #[test]
    fn our_own_comments_and_other_uses_of_the_sign_are_none() {
        let text = "# T\n\n<!-- findings-ignore: long-title -->\n@notice Pays the fee\n\n@audit-high no check here\n\n\
                    @test/A.t.sol shows it\n\nAs @samczsun wrote, `@bo x` and a@b c.\n\n## Discussion\n\n@judge please look\n\n\
                    <!-- findings\ntype: dos\n-->";
        case(&OPEN_REMARK, text);
    }
}
