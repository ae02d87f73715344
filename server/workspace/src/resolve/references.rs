//! How one finding refers to another: by its id, by a link to its file, or as `[[name]]`.
//!
//! The same forms also name notes, skills and the findings of other audits. So a reference that leads
//! nowhere counts only if it can hardly mean anything but a finding of this audit.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use findings_syntax::{Finding, Link, MERGED_FROM, key, slug};
use findings_text::{Edit, Span, WordList, paths, split_words, word_list};
use percent_encoding::percent_decode_str;
use rustc_hash::{FxHashMap, FxHashSet};

use super::ids::{FindingAt, numbered};
use crate::{FileKind, Filed, FindingFile, PathMatch, Workspace};

static OTHER_AUDITS: WordList = word_list!("other-audits");
static AUDITS: WordList = word_list!("audits");
static OURS: WordList = word_list!("ours");
static SKILLS: WordList = word_list!("skills");

pub struct Reference<'a> {
    pub form: ReferenceForm,
    /// The id, the path in the link, or the name in the brackets.
    pub span: Span,
    /// With its brackets and its label.
    pub whole: Span,
    /// `None` if there is no such finding.
    pub target: Option<Filed<'a>>,
}

pub struct IdMention<'a> {
    pub span: Span,
    /// The findings that have that id.
    pub meant: Vec<Filed<'a>>,
    /// Its line speaks of another audit, so it may not mean any of them.
    pub is_foreign: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReferenceForm {
    Id,
    Link,
    Wiki,
}

/// Where a text stands, which decides what an id or a name in it means.
#[derive(Clone, Copy)]
pub struct Standpoint<'p> {
    pub path: &'p Path,
    pub in_report: bool,
}

impl<'p> From<Filed<'p>> for Standpoint<'p> {
    fn from((file, finding): Filed<'p>) -> Self {
        Self { path: &file.path, in_report: finding.in_report }
    }
}

/// The findings that answer to each name. It takes longer to make than [`Ids`], and few texts need it.
#[derive(Default)]
struct Names {
    /// By the slugs of their files' names and their titles.
    by_name: FxHashMap<String, Vec<FindingAt>>,
    folders: FxHashSet<PathBuf>,
}

impl<'a> Workspace<'a> {
    /// Those in the text of a finding, in order.
    pub fn references(&self, filed @ (_, finding): Filed) -> Vec<Reference<'a>> {
        let mut found = self.references_to_files(filed);
        let is_taken = |span: &Span| {
            found.iter().any(|it| it.whole.covers(*span))
                || finding.link_at(span.start).is_some()
                || finding.code_span_at(span.start).is_some_and(|code| code != *span)
        };
        let ids = finding.prose_in(finding.span).flat_map(|prose| ids_in(finding, prose));
        let ids = Vec::from_iter(ids.filter(|span| !is_taken(span)));
        found.extend(ids.into_iter().filter_map(|span| self.by_id(filed, span)));
        found.sort_by_key(|it| it.span);
        found
    }

    /// Each id in the Markdown `file` that is like those of this audit, wherever it stands outside code
    /// blocks and addresses: in titles, remarks and fields too.
    pub fn id_mentions(&self, file: &FindingFile) -> Vec<IdMention<'a>> {
        let whole = self.passage(&file.path, file.text().clone());
        let all = &*whole.document.findings[0];
        let in_report = file.document.findings.iter().any(|it| it.in_report);
        let from = Standpoint { path: &file.path, in_report };
        let is_in_a_field = |span: Span, keys: &[&str]| {
            let own = file.document.finding_at(span.start);
            keys.iter().filter_map(|key| own?.field(key)).any(|it| it.span.covers(span))
        };
        let mention = |span: Span| {
            let (id, line) = (all.slice(span), all.text.line_around(span.start));
            let link = all.link_at(span.start);
            let names_a_file = || {
                let is_named = |it: &Filed| stem_key(&it.0.path) == name_key(id);
                all.text[span.end..].starts_with(".md")
                    || (all.text[..span.start].ends_with("[[")
                        && self.with_name(id, &file.path).iter().any(is_named))
            };
            let is_none = all.fence_at(span.start).is_some()
                || link.is_some_and(|it| it.url.span.covers(span))
                || is_in_a_field(span, &[key::SOURCE_ID, key::FORMER_ID, key::IMPORTED])
                || !self.has_series_of(id, from)
                || names_a_file();
            let is_foreign = all.slice(line).starts_with(MERGED_FROM)
                || speaks_of_another_audit(file.kind, all, line);
            (!is_none).then(|| IdMention { span, meant: self.with_id(id, from), is_foreign })
        };
        ids_in(all, all.text.span()).filter_map(mention).collect()
    }

    /// The edit that makes `reference`, which stands in the text of `from`, mean `target`. `None` if no
    /// name would.
    pub fn repoint(&self, from: Standpoint, reference: &Reference, target: Filed) -> Option<Edit> {
        let is_target = |all: Vec<Filed>| matches!(all[..], [only] if is_same(only, target));
        let id = target.1.id.as_ref().map(|id| id.value.clone());
        if reference.form == ReferenceForm::Link {
            let address = self.link_between(from.path, &target.0.path);
            return (!target.1.in_report).then(|| Edit::replace(reference.span, address));
        }
        if let Some(id) = id
            .as_ref()
            .filter(|id| reference.form == ReferenceForm::Id && is_target(self.with_id(id, from)))
        {
            return Some(Edit::replace(reference.span, id));
        }
        let path = self.name_of(&target.0.path.with_extension(""));
        let mut names = Vec::from_iter(
            paths::endings(&path).filter(|_| !target.1.in_report).map(str::to_owned),
        );
        names.reverse();
        let mut names = names.into_iter().chain(id).chain(target.1.title_text().map(slug));
        let name = names.find(|name| is_target(self.with_name(name, from.path)))?;
        Some(match reference.form {
            ReferenceForm::Id => Edit::replace(reference.whole, format!("[[{name}]]")),
            _ => Edit::replace(reference.span, name),
        })
    }

    /// The findings that `[[name]]` may mean in the file at `from`.
    pub(super) fn with_name(&self, name: &str, from: &Path) -> Vec<Filed<'a>> {
        let mut all = self.filed(self.names().by_name.get(&name_key(name)));
        if all.is_empty() {
            all = self.findings_with_id(name);
        }
        let folder = paths::parent(name);
        all.retain(|it| {
            folder.is_empty() || it.0.path.parent().is_some_and(|it| it.ends_with(folder))
        });
        let is_beside = |it: &Filed| it.0.path.parent() == from.parent();
        if all.iter().any(is_beside) {
            all.retain(is_beside);
        }
        all
    }

    /// The file that `[[name]]` means in the file at `from`, where that is an image or a note. Obsidian
    /// finds a file by its name, wherever it lies.
    pub fn embedded_file(&self, from: &Path, name: &str) -> Option<String> {
        let named = |name: &str| {
            let beside = self.name_of(&paths::normalize(&from.with_file_name(name)));
            let found =
                Vec::from_iter(self.listing().ending_with(name).filter(|it| !paths::is_hidden(it)));
            match found.as_slice() {
                _ if self.listing().contains(&beside) => Some(beside),
                [only] => Some((*only).to_owned()),
                _ => None,
            }
        };
        named(&format!("{name}.md")).or_else(|| named(name))
    }

    /// The address by which the file at `from` links to the one at `to`.
    pub fn link_between(&self, from: &Path, to: &Path) -> String {
        paths::url_encoded(&paths::relative(paths::parent(&self.name_of(from)), &self.name_of(to)))
    }

    fn references_to_files(&self, filed @ (_, finding): Filed) -> Vec<Reference<'a>> {
        let links = finding.links.iter().filter_map(|link| self.by_link(filed, link));
        links
            .chain(finding.wiki_links.iter().filter_map(|it| self.by_name(filed, it.span)))
            .collect()
    }

    fn by_id(&self, (file, finding): Filed, span: Span) -> Option<Reference<'a>> {
        let id = finding.slice(span);
        // The ids in a review are those of the report under review.
        if file.kind == FileKind::Review || !self.has_series_of(id, (file, finding).into()) {
            return None;
        }
        let line = finding.text.line_around(span.start);
        let may_be_another_audits = || {
            let is_sign = |word| {
                OTHER_AUDITS.has(word) && (file.kind != FileKind::ReportText || !AUDITS.has(word))
            };
            split_words(finding.slice(line)).any(is_sign) || finding.slice(line).contains("://")
        };
        let target = match self.with_id(id, (file, finding).into())[..] {
            _ if finding.slice(line).starts_with(MERGED_FROM)
                || speaks_of_another_audit(file.kind, finding, line) =>
            {
                return None;
            }
            // A published report names the submissions that it left out.
            [] if finding.in_report || finding.is_imported() || may_be_another_audits() => {
                return None;
            }
            [] => None,
            [only] if !is_same(only, (file, finding)) => Some(only),
            _ => return None,
        };
        let (before, after) = (&finding.text[..span.start], &finding.text[span.end..]);
        let is_enclosed = [('`', '`'), ('[', ']')]
            .iter()
            .any(|(open, close)| before.ends_with(*open) && after.starts_with(*close));
        let whole = if is_enclosed { Span::new(span.start - 1, span.end + 1) } else { span };
        Some(Reference { form: ReferenceForm::Id, span, whole, target })
    }

    fn by_link(&self, (file, finding): Filed, link: &Link) -> Option<Reference<'a>> {
        let written = link.url.value.split('#').next()?;
        if !paths::is_markdown(written) || written.contains(':') {
            return None;
        }
        let decoded = percent_decode_str(written).decode_utf8_lossy();
        let beside = paths::normalize(&file.path.with_file_name(&*decoded));
        let places = [beside, self.path_of(decoded.trim_start_matches('/'))];
        let target = match places.iter().find(|it| self.entry(&self.name_of(it)).is_some()) {
            Some(path) if self.is_dismissed(path) => None,
            Some(path) => {
                Some(self.document(path)?.findings().next().filter(|it| !it.1.in_report)?)
            }
            None => {
                let folders = &self.names().folders;
                let is_among_findings = places[0].parent().is_some_and(|it| folders.contains(it));
                let is_likely = is_among_findings && !finding.in_report && self.is_indexed();
                is_likely.then_some(None)?
            }
        };
        let span = Span::new(link.url.span.start, link.url.span.start + written.len());
        Some(Reference { form: ReferenceForm::Link, span, whole: link.span, target })
    }

    /// The note that `[[written]]` names: one under `grimoire/`, or else the file at that very path.
    pub fn find_note(&self, written: &str) -> PathMatch {
        match self.find_path(&format!("grimoire/{}.md", written.trim_end_matches(".md"))) {
            PathMatch::None => self.find_path(written),
            found => found,
        }
    }

    fn by_name(&self, (file, finding): Filed, span: Span) -> Option<Reference<'a>> {
        let name = finding.slice(span);
        let start = finding.text[..span.start].rfind("[[")?;
        let whole = Span::new(start, span.end + finding.text[span.end..].find("]]")? + 2);
        let all = self.with_name(name, &file.path);
        if all.len() > 1 {
            return None;
        }
        let is_dead = || {
            let note = format!("{}.md", name.trim_end_matches(".md"));
            let is_note = |it: &str| !self.is_dismissed(&self.path_of(it));
            let is_name = name
                .trim_end_matches(".md")
                .chars()
                .all(|it| it.is_alphanumeric() || "-_ ".contains(it));
            let is_indexing = finding.text[..start]
                .ends_with(|it: char| it.is_alphanumeric() || "]!".contains(it));
            finding.template.frontmatter
                && self.is_indexed()
                && is_name
                && !is_indexing
                && name.contains(char::is_alphabetic)
                && !SKILLS.has(name.split('-').next().unwrap_or(name))
                && !self.listing().ending_with(&note).any(is_note)
        };
        let target = all.first().copied();
        (target.is_some() || is_dead()).then_some(Reference {
            form: ReferenceForm::Wiki,
            span,
            whole,
            target,
        })
    }

    fn names(&self) -> Arc<Names> {
        self.memo((), |ws| {
            let mut names = Names::default();
            for (at, finding) in numbered(ws.documents()) {
                let mut own = Vec::from_iter(finding.title_text().map(slug));
                if !finding.in_report {
                    own.push(stem_key(&at.0));
                    names.folders.extend(at.0.parent().map(Path::to_owned));
                }
                own.dedup();
                for name in own {
                    names.by_name.entry(name).or_default().push(at.clone());
                }
            }
            names
        })
    }
}

pub(super) fn is_same(a: Filed, b: Filed) -> bool {
    a.0.path == b.0.path && a.1.span == b.1.span
}

/// Whether `line` names an audit that is not "this" or "ours", or links to a page that is no code.
fn speaks_of_another_audit(kind: FileKind, finding: &Finding, line: Span) -> bool {
    let is_page = |link: &Link| {
        link.url.value.contains("://")
            && link.url.span.select(&finding.citations, |it| it.span).is_empty()
    };
    let is_prose = |word: &&str| {
        let at = finding.text.span_of(word).start;
        finding.code_span_at(at).is_none() && finding.link_at(at).is_none()
    };
    let words = Vec::from_iter(
        finding
            .slice(line)
            .split(|it: char| !it.is_alphanumeric())
            .filter(|it| !it.is_empty())
            .filter(is_prose),
    );
    let is_others = |at: usize| {
        let mut before = words[at.saturating_sub(2)..at].iter();
        // In the report's own texts, "the audit" is this one.
        AUDITS.has(words[at])
            && match kind {
                FileKind::ReportText => before.any(|it| OTHER_AUDITS.has(it) && !AUDITS.has(it)),
                _ => !before.any(|it| OURS.has(it)),
            }
    };
    line.select(&finding.links, |it| it.span).iter().any(is_page) || (0..words.len()).any(is_others)
}

/// The words that have the shape of `H-01` or `TRST-M-4`.
fn ids_in(finding: &Finding, prose: Span) -> impl Iterator<Item = Span> {
    let words = finding.slice(prose).split(|it: char| !it.is_alphanumeric() && !"-_#".contains(it));
    let is_id = |word: &&str| {
        word.starts_with(|it: char| it.is_ascii_uppercase())
            && word.rsplit_once('-').is_some_and(|(_, number)| number.parse::<u16>().is_ok())
    };
    words.filter(is_id).map(|word| finding.text.span_of(word))
}

fn name_key(name: &str) -> String {
    slug(paths::file_name(name).trim_end_matches(".md"))
}

fn stem_key(path: &Path) -> String {
    slug(&path.file_stem().unwrap_or_default().to_string_lossy())
}
