//! What a finding's references to other findings and Obsidian's embeds become, away from the audit's folder.

use std::path::Path;
use std::sync::Arc;

use findings_syntax::{BracketedKind, Finding, slug};
use findings_text::{Edit, Span, Spanned, Text, markdown as write, paths};
use findings_workspace::{Filed, Reference, ReferenceForm, Workspace, outgoing};
use rustc_hash::FxHashMap;

use super::read::{Audience, RecordReader};
use crate::markdown;

/// The findings that are sent together, each by its file and its place in it.
#[derive(Default)]
pub(crate) struct Peers(FxHashMap<(Arc<Path>, Span), Peer>);

#[derive(Clone)]
pub(crate) struct Peer {
    /// What the reader knows it by, as Markdown.
    pub name: String,
    pub anchor: Option<String>,
}

impl Peers {
    pub fn add(&mut self, (file, finding): Filed, peer: Peer) {
        self.0.insert((file.path.clone(), finding.span), peer);
    }
}

pub(super) fn rewrites(
    reading: &RecordReader,
    filed: Filed,
    peers: &Peers,
    notes: &mut Vec<String>,
) -> Vec<Edit> {
    let RecordReader { ws, finding, .. } = *reading;
    let references = ws.references(filed);
    let mut edits = Vec::new();
    for reference in &references {
        let written = finding.slice(reference.span);
        let peer =
            reference.target.and_then(|(file, it)| peers.0.get(&(file.path.clone(), it.span)));
        match (reference.target, peer) {
            (None, _) => {
                notes.push(format!("refers to `{written}`, which is no finding of this audit"))
            }
            (Some(_), None) => {
                notes.push(format!("refers to `{written}`, which is not sent with it"))
            }
            _ => {}
        }
        if reference.target.is_none() {
            continue;
        }
        match finding.link_at(reference.span.start).filter(|it| it.is_definition) {
            Some(definition) => {
                edits.push(Edit::delete(definition.span));
                let uses = uses_of(finding, definition.span).into_iter();
                edits.extend(uses.filter_map(|whole| {
                    rewritten(finding, &Reference { whole, ..*reference }, peer)
                }));
            }
            None => edits.extend(rewritten(finding, reference, peer)),
        }
    }
    let is_other = |link: &&Spanned| references.iter().all(|it| it.span != link.span);
    for link in finding.wiki_links.iter().filter(is_other) {
        let (before, after) = (&finding.text[..link.span.start], &finding.text[link.span.end..]);
        let Some((start, end)) = before.rfind("[[").zip(after.find("]]")) else { continue };
        if before[..start].ends_with('!') {
            let whole = Span::new(start - 1, link.span.end + end + 2);
            let shown = embedded(ws, &filed.0.path, &link.value, &after[..end]);
            notes.extend(shown.is_none().then(|| {
                format!("embeds {}, which is no one image or note here", finding.slice(whole))
            }));
            edits.extend(shown.map(|it| Edit::replace(whole, it)));
        } else if link.value.contains('/') {
            notes.push(format!("refers to [[{}]], which its reader will not have", link.value));
        }
    }
    edits
}

/// The `text` of the file at `path`, which is no finding, with its references and its embeds rewritten.
pub(crate) fn linked(
    ws: &Workspace,
    path: &Path,
    text: Text,
    peers: &Peers,
    notes: &mut Vec<String>,
) -> String {
    let file = ws.passage(path, text);
    let edits = file.passages().flat_map(|it| {
        rewrites(&RecordReader::new(ws, it.1, Audience::Outsider), it, peers, notes)
    });
    Edit::apply(file.text(), &Vec::from_iter(edits))
}

/// The words between the first brackets of the link at `link`.
pub(super) fn label_of(finding: &Finding, link: Span) -> &str {
    let written = finding.slice(link);
    let words = written.rsplit_once("](").or(written.rsplit_once("][")).or(written.split_once(']'));
    words.map_or("", |it| &it.0[1..])
}

/// The links that the `definition` serves.
fn uses_of(finding: &Finding, definition: Span) -> Vec<Span> {
    let all = finding.bracketed();
    let label = all.iter().find(|it| definition.covers(it.span)).map(|it| &it.label);
    let uses =
        all.iter().filter(|it| Some(&it.label) == label && it.kind != BracketedKind::Definition);
    uses.map(|it| it.whole).collect()
}

fn rewritten(
    finding: &Finding,
    &Reference { form, span, mut whole, .. }: &Reference,
    peer: Option<&Peer>,
) -> Option<Edit> {
    let own_words = match form {
        ReferenceForm::Id => None,
        ReferenceForm::Link => Some(label_of(finding, whole)),
        ReferenceForm::Wiki => {
            finding.slice(whole).trim_end_matches(']').split_once('|').map(|it| it.1)
        }
    };
    if form != ReferenceForm::Id && finding.code_span_at(span.start).is_some() {
        return None;
    }
    // An embedded finding is linked, since the report has it already.
    whole.start -=
        usize::from(form == ReferenceForm::Wiki && finding.text[..whole.start].ends_with('!'));
    let text = match (peer, own_words) {
        (Some(Peer { name, anchor: Some(anchor) }), _) => {
            format!("[{}](#{anchor})", own_words.unwrap_or(name))
        }
        (Some(Peer { name, .. }), Some(words)) => format!("{words} ({name})"),
        (Some(Peer { name, .. }), None) => name.clone(),
        (None, _) if form == ReferenceForm::Id => return None,
        (None, words) => words.unwrap_or(finding.slice(span)).to_owned(),
    };
    let is_escaped = finding.text[..whole.start].ends_with(['!', '\\', ']']);
    Some(Edit::replace(whole, if is_escaped { format!(" {text}") } else { text }))
}

/// An image as plain Markdown, or the text of a note. `rest` is a `#heading` and a `|caption`, or a size.
fn embedded(ws: &Workspace, from: &Path, name: &str, rest: &str) -> Option<String> {
    let file = &ws.embedded_file(from, name)?;
    let is_image = ["png", "jpg", "jpeg", "gif", "webp", "svg"]
        .iter()
        .any(|it| file.to_lowercase().ends_with(&format!(".{it}")));
    // In a table, the bar is escaped.
    let rest = rest.replace("\\|", "|");
    let (heading, caption) = rest.split_once('|').unwrap_or((&rest, ""));
    if is_image {
        let caption =
            caption.split('|').find(|it| !it.chars().all(|c| c.is_ascii_digit() || c == 'x'));
        return Some(format!(
            "![{}]({})",
            write::inline(caption.unwrap_or_default()),
            ws.link_between(from, &ws.path_of(file))
        ));
    }
    let note = ws.file(file).ok().filter(|_| paths::is_markdown(file))?;
    let text = outgoing::markdown(ws, &note.text).replace("\r\n", "\n");
    let body = text
        .strip_prefix("---\n")
        .and_then(|it| it.split_once("\n---\n"))
        .map_or(&*text, |it| it.1);
    let part = match heading.strip_prefix('#') {
        Some(wanted) => {
            &body[markdown::sections(body)
                .find(|it| slug(&body[it.0.range()]) == slug(wanted))?
                .1
                .range()]
        }
        None => body,
    };
    Some(format!("\n\n{}\n\n", markdown::under(0, markdown::trimmed(part))))
}
