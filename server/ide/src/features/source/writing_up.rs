//! Turns lines of the working copy into a finding, a citation or a link, at the pinned commit.

use std::sync::Arc;

use findings_evidence::Tag;
use findings_syntax::{Citation, Finding, key, yaml};
use findings_text::{Edit, Lines, Text, capitalized};
use findings_workspace::{
    Change, Draft, FindingFile, Located, NoPermalink, Permalink, SourceFile, Workspace,
};

use super::snippets::{add_evidence, snippet};
use crate::At;

/// The lines of the selection.
pub fn selected_lines(at: &At) -> Lines {
    let lines = at.text.lines_of(at.span);
    let last = at.text.line_count().max(1);
    Lines::new(lines.first.min(last), lines.last.min(last))
}

/// A title to start from, which names the place.
pub fn working_title(file: &SourceFile, lines: Lines) -> String {
    let outline = file.outline();
    let place =
        outline.enclosing(lines.first).map(|declaration| outline.qualified_name(declaration));
    format!("Issue in {}", place.as_deref().unwrap_or(&file.name))
}

/// The message of `tag` as a title.
pub fn title_from_tag(ws: &Workspace, file: &SourceFile, tag: &Tag) -> String {
    let message = tag.message.trim_end_matches('.');
    let first_word = message.split(' ').next().unwrap_or_default();
    match message {
        "" => working_title(file, tag.lines),
        // A name keeps its case.
        _ if first_word.bytes().all(|byte| byte.is_ascii_lowercase())
            && ws.declarations_named(first_word).is_empty() =>
        {
            capitalized(message)
        }
        _ => message.to_owned(),
    }
}

/// Cites `lines` in `finding`: in its context and, where no reader sees that, in its text. Lines that
/// it cites already change nothing.
pub fn add_to_finding(
    ws: &Workspace,
    file: &Arc<SourceFile>,
    lines: Lines,
    (target, finding): (&FindingFile, &Finding),
) -> Result<Change, NoPermalink> {
    let located = at_pin(ws, file, Some(lines), ws.pin_of(finding).as_deref())?;
    let is_cited = |(_, cited): (&Citation, Located)| cited.label() == located.label();
    if ws.cited_lines(finding).any(is_cited) {
        return Ok(Change::default().opening(target.path.to_path_buf()));
    }
    let has_context = finding.frontmatter().is_some() || finding.field(key::CONTEXT).is_some();
    let mut edits = Vec::from_iter(
        has_context.then(|| finding.push_item(key::CONTEXT, &yaml::quote(&located.label()))),
    );
    let shown = match edits.pop_if(|_| finding.frontmatter().is_some()) {
        Some(entry) => entry,
        None => add_evidence(finding, &evidence(ws, finding, &located)),
    };
    let end = shown.text.trim_end().len();
    Ok(Change::typing(target, shown, end, edits))
}

/// A link to `lines` of the working copy's `file`, at the audited commit.
pub fn permalink(
    ws: &Workspace,
    file: &Arc<SourceFile>,
    lines: Option<Lines>,
) -> Result<Permalink, NoPermalink> {
    ws.permalink(&at_pin(ws, file, lines, ws.settings().commit.as_deref())?)
}

/// `lines` of the working copy's `file`, as they are at `pin`.
pub fn at_pin(
    ws: &Workspace,
    file: &Arc<SourceFile>,
    lines: Option<Lines>,
    pin: Option<&str>,
) -> Result<Located, NoPermalink> {
    ws.pinned(file, lines, pin)
        .ok_or_else(|| NoPermalink::NotInCommit(pin.unwrap_or_default().to_owned()))
}

/// A new finding that cites and quotes `lines` of `file`.
pub fn finding_on(
    ws: &Workspace,
    file: &Arc<SourceFile>,
    lines: Lines,
    mut draft: Draft,
) -> Change {
    let now = Located::new(file.clone(), Some(lines), None);
    // Where the audit's pin lacks the code, or there is none, the finding gets a pin of its own: the
    // lines of the working copy move with every note. If no commit has code that is newer than the
    // pin, no line number would be true, and only the file is cited.
    let pin = ws.settings().commit.as_deref();
    let at_audit = || ws.pinned(file, Some(lines), pin).map(|located| (None, located));
    let at_head = || ws.committed(&now).ok().map(|(head, located)| (Some(head), located));
    let at_fix = || {
        let fix = ws.find_commit(ws.settings().fix_commit.as_ref()?).ok()?;
        ws.pinned(file, Some(lines), Some(&fix)).map(|located| (Some(fix), located))
    };
    let cited = if pin.is_some() {
        at_audit().or_else(at_fix).or_else(at_head)
    } else {
        at_head().or_else(at_audit)
    };
    let context = cited.as_ref().map_or_else(|| file.name.clone(), |(_, located)| located.label());
    let (own_pin, located) = cited.unwrap_or((None, now));
    draft.context.insert(0, context);
    let (path, mut text) = ws.new_finding(&draft);
    let snapshot = ws.fork();
    if let Some(parsed) = snapshot.admit(&path, Ok(Text::new(text.as_str())), true)
        && let Some((_, finding)) = parsed.findings().next()
    {
        let pin = own_pin.map(|commit| finding.set_field(key::COMMIT, &yaml::quote(&commit)));
        text = Edit::apply(
            parsed.text(),
            pin.iter().chain([&add_evidence(finding, &evidence(ws, finding, &located))]),
        );
    }
    Change::creating(path, text)
}

/// The snippet; under its link where no frontmatter shows the reader its place.
fn evidence(ws: &Workspace, finding: &Finding, located: &Located) -> String {
    let place = finding.frontmatter().is_none().then(|| {
        let sure = ws.permalink(located).ok().filter(|link| link.doubt.is_none());
        sure.map_or_else(|| findings_text::markdown::code(&located.label()), |link| link.url)
    });
    place.into_iter().chain(snippet(ws, located)).collect::<Vec<_>>().join("\n\n")
}
