//! Turns lines of the working copy into a finding, a citation, a snippet or a link, at the pinned commit.

use std::sync::Arc;

use findings_syntax::{Citation, Finding, Role, key, yaml};
use findings_text::{Edit, Lines, Span, Text, dedented, markdown};

use crate::{
    Change, Draft, FindingFile, Located, NoPermalink, Permalink, SourceFile, Workspace, history,
    outgoing,
};

/// A title to start from, which names the place.
pub fn working_title(file: &SourceFile, lines: Lines) -> String {
    let outline = file.outline();
    let place =
        outline.enclosing(lines.first).map(|declaration| outline.qualified_name(declaration));
    format!("Issue in {}", place.as_deref().unwrap_or(&file.name))
}

/// Cites `lines` in `finding`: in its context and, where no reader sees that, in its text. Lines that
/// it cites already change nothing.
pub fn add_to_finding(
    ws: &Workspace,
    file: &Arc<SourceFile>,
    lines: Lines,
    (target, finding): (&FindingFile, &Finding),
) -> Result<Change, NoPermalink> {
    let located = at_pin(ws, file, Some(lines), history::pin_of(ws, finding).as_deref())?;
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
    history::permalink(ws, &at_pin(ws, file, lines, ws.settings().commit.as_deref())?)
}

/// `lines` of the working copy's `file`, as they are at `pin`.
pub fn at_pin(
    ws: &Workspace,
    file: &Arc<SourceFile>,
    lines: Option<Lines>,
    pin: Option<&str>,
) -> Result<Located, NoPermalink> {
    history::pinned(ws, file, lines, pin)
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
    let at_audit = || history::pinned(ws, file, Some(lines), pin).map(|located| (None, located));
    let at_head = || history::committed(ws, &now).ok().map(|(head, located)| (Some(head), located));
    let at_fix = || {
        let fix = history::find_commit(ws, ws.settings().fix_commit.as_ref()?).ok()?;
        history::pinned(ws, file, Some(lines), Some(&fix)).map(|located| (Some(fix), located))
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
        let fields = [(key::COMMIT, own_pin), (key::FROM_TAG, draft.tag)];
        let fields =
            fields.into_iter().filter_map(|(key, value)| Some((key, yaml::quote(&value?))));
        let mut edits = vec![add_evidence(finding, &evidence(ws, finding, &located))];
        edits.extend(finding.set_fields(&Vec::from_iter(fields)));
        text = Edit::apply(parsed.text(), &edits);
    }
    Change::creating(path, text)
}

/// The snippet; under its link where no frontmatter shows the reader its place.
fn evidence(ws: &Workspace, finding: &Finding, located: &Located) -> String {
    let place = finding.frontmatter().is_none().then(|| {
        let sure = history::permalink(ws, located).ok().filter(|link| link.doubt.is_none());
        sure.map_or_else(|| markdown::code(&located.label()), |link| link.url)
    });
    place.into_iter().chain(snippet(ws, located)).collect::<Vec<_>>().join("\n\n")
}

/// The cited lines in a fence.
pub fn snippet(ws: &Workspace, located: &Located) -> Option<String> {
    let code = outgoing::quotation(ws, &located.file, located.valid_lines()?);
    Some(markdown::fence(located.file.fence_tag(), &dedented(&code)))
}

/// Adds `blocks` to the section where `finding` shows the code.
pub fn add_evidence(finding: &Finding, blocks: &str) -> Edit {
    let roles = [Role::Location, Role::RootCause, Role::Details, Role::Description, Role::Summary];
    let section = roles
        .into_iter()
        .find_map(|role| finding.sections.iter().find(|section| section.role == Some(role)));
    let end = match section {
        Some(section) if section.body.is_empty() => section.heading.span.end,
        Some(section) => section.body.end,
        None => finding.text.trim(Span::new(finding.span.start, finding.preamble.end)).end,
    };
    below(finding, end, blocks)
}

/// Inserts `blocks` below the line that holds `offset`, with a blank line on each side.
pub fn below(finding: &Finding, offset: usize, blocks: &str) -> Edit {
    let (text, line) = (&finding.text, finding.text.line_of(offset));
    let gap = if text.line(line + 1).trim().is_empty() { "" } else { "\n" };
    Edit::insert(text.line_span(line).end, format!("\n\n{blocks}{gap}"))
}
