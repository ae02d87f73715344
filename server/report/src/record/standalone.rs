//! Makes a finding readable away from the audit's folder: its citations become permalinks, and its
//! PoC files become part of its text.

use std::sync::Arc;

use findings_syntax::{Citation, Link, Origin};
use findings_text::markdown::fence;
use findings_text::{Edit, Lines, Span, paths};
use findings_workspace::{
    Located, PathMatch, Permalink, ReadError, SourceFile, Workspace, history, outgoing,
};
use rustc_hash::FxHashSet;

use super::Record;
use super::read::RecordReader;

pub(super) fn link_places(ws: &Workspace, record: &mut Record) {
    for place in &mut record.places {
        let Some(located) = &place.located else { continue };
        let cited = place.url.as_deref().and_then(Citation::parse);
        if let Some(url) = permalink(ws, cited.as_ref(), located, &mut record.notes) {
            place.url = Some(url);
        }
    }
}

/// The edits that pin the links in `span` to the audited commit, and link its cited lines.
pub(super) fn links(
    &RecordReader { ws, finding, .. }: &RecordReader,
    span: Span,
    notes: &mut Vec<String>,
) -> Vec<Edit> {
    let mut edits = Vec::new();
    for citation in span.select(&finding.citations, |it| it.span) {
        let link = around(&finding.links, |link| link.span, citation.span);
        let is_address = |link: &&Link| {
            link.url.span.covers(citation.span) && !finding.slice(link.span).starts_with('!')
        };
        let relative = link.filter(is_address).filter(|_| citation.link.is_none());
        let is_wanted = citation.link.is_some()
            || relative.is_some()
            || (citation.lines.is_some() && citation.origin == Origin::Prose);
        if !is_wanted {
            continue;
        }
        let Some(located) = ws.resolve(finding, citation).located() else { continue };
        let Some(url) = permalink(ws, Some(citation), &located, notes) else {
            // The reader cannot follow the link, but can still be told the place.
            edits.extend(relative.filter(|link| !link.is_definition).map(|link| {
                let (label, place) =
                    (super::references::label_of(finding, link.span), located.label());
                Edit::replace(
                    link.span,
                    format!("{label} ({})", findings_text::markdown::code(&place)),
                )
            }));
            continue;
        };
        let code = around(&finding.code_spans, |span| *span, citation.span);
        let before = &finding.text[..citation.span.start];
        let has_one_tick = before.ends_with('`') && !before.ends_with("``");
        let whole = match (link, code) {
            _ if citation.link.is_some() => {
                edits.push(Edit::replace(citation.span, url));
                continue;
            }
            (Some(link), _) => {
                if link.url.span.covers(citation.span) {
                    edits.push(Edit::replace(link.url.span, url));
                }
                continue;
            }
            (None, Some(code)) if *code == citation.span && has_one_tick => {
                Span::new(code.start - 1, code.end + 1)
            }
            (None, Some(_)) => continue,
            (None, None) => citation.span,
        };
        // After these, a bracket would start an image or be escaped.
        if !finding.text[..whole.start].ends_with(['!', '\\', ']']) {
            edits.push(Edit::replace(whole, format!("[{}]({url})", finding.slice(whole))));
        }
    }
    edits
}

fn around<T>(sorted: &[T], span_of: impl Fn(&T) -> Span, inner: Span) -> Option<&T> {
    Span::latest(sorted, inner.start, &span_of).filter(|item| span_of(item).covers(inner))
}

/// `None` leaves the citation as it is.
fn permalink(
    ws: &Workspace,
    cited: Option<&Citation>,
    located: &Located,
    notes: &mut Vec<String>,
) -> Option<String> {
    let link = cited.and_then(|citation| citation.link.as_ref());
    if link.is_some_and(|link| link.commit().is_some()) || located.lines != located.valid_lines() {
        return None;
    }
    let Permalink { url, doubt } = history::permalink(ws, located)
        .map_err(|why| notes.push(format!("has citations that are not pinned links: {why}")))
        .ok()?;
    notes.extend(doubt.map(|doubt| format!("has a link that may be dead: {doubt}")));
    let Some(link) = link else { return Some(url) };
    // Another repository may well have a file of the same path, with other code in it.
    let is_ours = url.to_lowercase().contains(&format!(
        "//{}/{}/",
        link.host,
        link.repository.to_lowercase()
    ));
    if !is_ours {
        notes.push(format!(
                "links to a branch of {}, which is not the audited repository, so that link is not pinned",
                link.repository
            ),
        );
    }
    is_ours.then_some(url)
}

/// The code of each PoC file that `span` refers to. Each `@path` becomes a plain path.
pub(super) fn pocs(
    &RecordReader { ws, finding, .. }: &RecordReader,
    span: Span,
    edits: &mut Vec<Edit>,
    notes: &mut Vec<String>,
) -> Vec<String> {
    let (mut fences, mut inlined) = (Vec::new(), FxHashSet::default());
    for path in span.select(&finding.poc_paths, |it| it.span) {
        match poc(ws, &path.value) {
            Ok(file) if inlined.insert(file.name.clone()) => {
                let whole = Lines::new(1, file.text.line_count());
                fences.push(fence(file.fence_tag(), &outgoing::quotation(ws, &file, whole)));
            }
            Ok(_) => {}
            Err(why) => notes.push(format!("has no PoC inlined from {}, which {why}", path.value)),
        }
        if finding.text[..path.span.start].ends_with('@') {
            let tick = if around(&finding.code_spans, |span| *span, path.span).is_some() {
                ""
            } else {
                "`"
            };
            let written = format!("{tick}{}{tick}", finding.slice(path.span));
            edits.push(Edit::replace(Span::new(path.span.start - 1, path.span.end), written));
        }
    }
    fences
}

fn poc(ws: &Workspace, path: &str) -> Result<Arc<SourceFile>, String> {
    let name = match ws.find_path(path) {
        PathMatch::One(name) => name,
        PathMatch::Several(names) => {
            return Err(format!("may be {}; write the whole path", names.join(" or ")));
        }
        PathMatch::OutsideRoot => return Err(ReadError::OutsideRoot.to_string()),
        PathMatch::None | PathMatch::Unknown => return Err(ReadError::NotFound.to_string()),
    };
    // An imported finding could name any file as its PoC.
    if paths::is_hidden(&name) {
        return Err("is a hidden file and may hold secrets; give the PoC a visible name".to_owned());
    }
    ws.file(&name).map_err(|error| error.to_string())
}
