//! Keeps a fence that one finding leaves open from swallowing the findings after it.

use findings_text::Text;

use super::group::SeverityGroup;
use crate::finding::title::Title;
use crate::markdown::heading_text;
use crate::{Fence, Templates};

/// Where to cut the report so that each finding is parsed alone; nowhere if its fences are sound.
/// `model` is the line of its first finding's heading.
pub(super) fn cuts(
    text: &Text,
    fences: &[Fence],
    model: &str,
    templates: &Templates,
) -> Vec<usize> {
    let level = |line: &str| line.len() - line.trim_start_matches('#').len();
    let title = |line: &str| Title::read(text, heading_text(line), true, templates);
    // With no id, `# words` is as likely a comment in a script.
    let needs_id = level(model) == 1 || title(model).id.is_some();
    let is_peer = |line: &str| {
        level(model) > 0
            && level(line) == level(model)
            && line[level(line)..].starts_with(' ')
            && (!needs_id || title(line).id.is_some())
    };
    let has_swallowed = |fence: &Fence| {
        let lines = || text.lines_in(fence.code);
        let opens_another = |line: &str| {
            line.strip_prefix("```").is_some_and(|it| it.starts_with(char::is_alphabetic))
        };
        let is_rated = |line: &str| title(line).id_severity().is_some();
        let is_quotation = matches!(&*fence.language, "md" | "markdown")
            || text.slice(fence.span).starts_with("````");
        let is_broken = || !fence.closed || (!is_quotation && lines().any(opens_another));
        // A heading that is quoted on purpose opens its fence. One that follows code was swallowed.
        lines()
            .skip(1)
            .filter(|line| is_peer(line))
            .any(|line| is_broken() || (!is_quotation && is_rated(line)))
    };
    if !fences.iter().any(has_swallowed) {
        return Vec::new();
    }
    let heads_group = |line: &str| {
        (1..=level(model)).contains(&level(line))
            && SeverityGroup::read(text, line, templates)
                .is_some_and(|it| it.is_explicit || (level(line) > 1 && !it.is_weak))
    };
    let lines = text.lines_in(text.span()).filter(|line| is_peer(line) || heads_group(line));
    lines.map(|line| text.span_of(line).start).collect()
}
