//! Makes sections of labels that are the items of a list, as in `- **Fix**: Check it first.`

use findings_syntax::{Label, LineKind, markdown_lines};
use findings_text::Text;
use findings_workspace::Workspace;

use super::written;
use crate::record::Record;

/// Only where the finding has no sections of its own, since there such a list is a part of one.
pub(super) fn make_sections(ws: &Workspace, record: &mut Record) {
    let [only] = &record.parts[..] else { return };
    let templates = ws.settings().templates();
    let (mut text, mut is_in_item, mut has_sections) = (String::new(), false, false);
    let body = Text::new(&*only.body);
    for line in markdown_lines(&body) {
        let label = match line.kind {
            LineKind::Item(words) if line.indent == 0 && words.contains([':', '：']) => {
                Some(Label::parse(words))
            }
            _ => None,
        };
        match label.filter(|it| templates.role_named(it.name).is_some()) {
            Some(Label { name, value }) => {
                text += &format!("\n## {name}\n\n{value}\n");
                (is_in_item, has_sections) = (true, true);
            }
            None => {
                let whole = body.slice(line.span);
                is_in_item &= line.text.is_empty() || line.indent > 0;
                text += whole.strip_prefix("  ").filter(|_| is_in_item).unwrap_or(whole);
                text.push('\n');
            }
        }
    }
    if has_sections
        && only.heading.is_empty()
        && let Ok(split) = written::with_text(ws, &record.title, &text)
    {
        record.parts = split.parts;
    }
}
