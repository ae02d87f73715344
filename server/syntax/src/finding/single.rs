//! Reads a document as one finding: its title, its dialect, and whether it looks like one at all.

use std::sync::Arc;

use findings_text::{Span, Text, WordList, word_list};

use super::heading::{Heading, LABEL};
use super::title::{Title, claim};
use super::{Frame, severity};
use crate::markdown::{Markup, heading_text, undress};
use crate::{
    Block, BlockKind, Claim, FieldInfo, Fields, Finding, Holder, ParseOptions, Severity, Template,
    Templates, fields, key,
};

static PUBLISHING: WordList = word_list!("publishing-keys");

/// The finding, and whether the text alone says that it is one. `headings` are all of the text's.
pub(crate) fn read(
    text: &Text,
    markup: &Markup,
    headings: &[Heading],
    frontmatter: Option<fields::Read>,
    options: &ParseOptions,
) -> (Finding, bool) {
    let templates = options.templates;
    let fields = frontmatter.as_ref().map(|read| &read.fields);
    let byline = byline(text, &markup.blocks);
    // Under a title in the frontmatter, only a first-level heading at the very top repeats it.
    let is_titled = fields.is_some_and(|it| it.get(key::TITLE).is_some());
    let repeats =
        markup.blocks.first().is_some_and(|it| it.kind == BlockKind::Heading { level: 1 });
    let title = title(text, &markup.blocks, templates, byline.is_some());
    let (title, body) = title.filter(|_| !is_titled || repeats).unzip();
    let body = body.or(fields.map(|it| it.span.end)).unwrap_or(0);
    let below = Span::new(body, text.len());
    let headings = Heading::within(headings, below);
    let keys = Heading::keys(headings);

    let by_headings = templates.recognise(&keys, false);
    // A lone word above the title is a misspelt severity only where the headings ask for one.
    let byline = byline
        .filter(|it| it.severity.is_some() || by_headings.as_ref().is_some_and(|it| it.byline));
    let by_shape = match &byline {
        Some(_) => {
            by_headings.filter(|it| it.byline).or_else(|| templates.closest_with_byline(&keys))
        }
        None => by_headings,
    };
    let strict = templates.recognise(&keys, true);
    let has_title = title.is_some();
    let is_declared = fields.is_some_and(|it| declares_finding(it, strict.is_some()));
    // Pandoc, Obsidian and web sites keep a title or a severity there too.
    let is_grimoires = |fields: &Fields| {
        let has = |key| fields.get(key).is_some();
        options.expect_grimoire
            || !has_title
            || has(key::CONTEXT)
            || has(key::TYPE)
            || (has(key::TITLE) && has(key::SEVERITY))
    };
    let is_strict = match fields {
        Some(fields) if is_declared => is_grimoires(fields) || (is_titled && strict.is_some()),
        _ if by_shape.is_some() => false,
        Some(fields) => {
            let keys = || fields.entries.iter().map(|it| it.key.value.to_lowercase());
            let is_foreign = keys().any(|key| PUBLISHING.has(&key))
                || (keys().count() > 1 && keys().all(|key| FieldInfo::named(&key).is_none()));
            options.expect_grimoire
                || (options.platform.is_none()
                    && (is_titled || is_grimoires(fields))
                    && !is_foreign)
        }
        None if options.platform.is_some() => false,
        None => {
            options.expect_grimoire || markup.blocks.is_empty() || (strict.is_some() && !has_title)
        }
    };
    let chosen = options.platform.map(|platform| templates.closest_for(platform, &keys));
    let has_shape = is_declared || by_shape.is_some();
    let template: Arc<Template> = match chosen {
        _ if is_strict => chosen
            .filter(|it| it.frontmatter)
            .or(strict)
            .unwrap_or_else(|| templates.for_platform("grimoire")),
        // A platform's entry is never asked for frontmatter.
        Some(chosen) if !(chosen.frontmatter && by_shape.is_some()) => chosen,
        _ => by_shape.unwrap_or_else(|| templates.generic()),
    };

    let title = title.unwrap_or_default();
    let stated = || severity::stated(text, markup.blocks_in(below), templates);
    let claim =
        byline.or_else(|| title.tag.clone()).or_else(stated).or_else(|| title.id_claim(text));
    // Where the template wants the severity in the frontmatter, no other counts.
    let claim = if template.frontmatter && frontmatter.is_some() { None } else { claim };
    let frame = Frame {
        span: text.span(),
        body,
        template,
        in_report: false,
        title,
        claim,
        overruled: None,
        frontmatter,
    };
    let finding = frame.build(text, markup, headings);
    // A contest's repository holds the empty form, as a GitHub issue template.
    let is_form = finding.field("name").is_some() && finding.field("about").is_some();
    let is_finding = !is_form && (has_shape || reads_as_finding(&finding, headings));
    (finding, is_finding)
}

/// Whether the top of the text says that it is one finding, whatever headings follow.
pub(crate) fn is_declared(
    text: &Text,
    markup: &Markup,
    frontmatter: Option<&fields::Read>,
) -> bool {
    frontmatter.is_some_and(|read| declares_finding(&read.fields, false))
        || byline(text, &markup.blocks).is_some_and(|claim| claim.severity.is_some())
}

/// Whether the frontmatter is a finding's, and not a web page's or a note's.
fn declares_finding(fields: &Fields, has_sections: bool) -> bool {
    let given = FieldInfo::core_keys().filter(|key| fields.get(key).is_some()).count();
    let rated = fields.get(key::SEVERITY).is_some();
    (given >= 2 && (rated || fields.get(key::CONTEXT).is_some()))
        || (given >= 1 && has_sections)
        || (rated && fields.entries.len() == 1)
}

/// With no template's shape, a finding still tells of a flaw and its remedy, and of little else.
fn reads_as_finding(finding: &Finding, headings: &[Heading]) -> bool {
    let (tells, answers) =
        (headings.iter().any(Heading::tells), headings.iter().any(Heading::answers));
    let known = finding.sections.iter().filter(|section| section.role.is_some()).count();
    let is_rated = finding.severity().is_some() && finding.title.is_some();
    let is_marked = finding.fields.as_ref().is_some_and(|it| it.holder == Holder::Comment);
    is_marked
        || (is_rated && (tells || answers))
        || (tells && answers && 2 * known > finding.sections.len())
}

/// The severity on a line of its own above the title, perhaps under the author's name.
fn byline(text: &Text, blocks: &[Block]) -> Option<Claim> {
    let above =
        blocks.iter().take(3).position(|it| matches!(it.kind, BlockKind::Heading { .. }))?;
    let paragraphs =
        blocks[..above].iter().map(|it| (it.kind == BlockKind::Paragraph).then_some(it.span));
    let span = paragraphs.reduce(|a, b| Some(a?.join(b?)))??;
    let lines: Vec<&str> =
        text.lines_in(span).map(str::trim).filter(|it| !it.is_empty()).take(3).collect();
    let (&[word] | &[_, word]) = lines.as_slice() else { return None };
    match Severity::parse(word) {
        Some(severity) => Some(claim(text, word, severity)),
        None if lines.len() == 2 && word.len() < 20 && word.chars().all(char::is_alphabetic) => {
            Some(Claim { written: word.to_owned(), span: text.span_of(word), severity: None })
        }
        None => None,
    }
}

/// The title, and where the text below it starts.
fn title(
    text: &Text,
    blocks: &[Block],
    templates: &Templates,
    has_byline: bool,
) -> Option<(Title, usize)> {
    let is_label = |words: &str| undress(words).eq_ignore_ascii_case("title");
    let read = |words: &str, end: usize| Some((Title::read(text, words, false, templates), end));
    for (index, block) in blocks.iter().enumerate() {
        let written = text.slice(block.span);
        let (words, level) = match block.kind {
            BlockKind::Heading { level } => (heading_text(written), level),
            BlockKind::Paragraph if index == 0 => (text.lines_in(block.span).next()?, LABEL),
            _ => continue,
        };
        let below = blocks.get(index + 1).filter(|next| next.kind == BlockKind::Paragraph);
        if let Some(below) = below
            && is_label(words)
            && !has_byline
        {
            return read(text.lines_in(below.span).next()?, below.span.end);
        }
        let labelled = words.split_once(':').filter(|(label, _)| is_label(label));
        // Only the first level is sure to be a title when its words suggest a section.
        let is_section = || {
            let name = undress(words);
            templates.role_named(name).is_some()
                || name.eq_ignore_ascii_case("severity")
                || (level > 1
                    && index + 1 < blocks.len()
                    && templates.role_of(name).is_some()
                    && is_sibling(blocks, index, level))
        };
        let is_bold = words.len() > 4
            && words.starts_with("**")
            && words.ends_with("**")
            && words.len() == written.len();
        match labelled {
            Some((_, rest)) if words.len() == written.len() || level < LABEL => {
                return read(rest.trim_start_matches(['*', ' ']), block.span.end);
            }
            _ if level == LABEL && !is_bold => continue,
            _ if level == LABEL
                && blocks.iter().any(|it| it.kind == BlockKind::Heading { level: 1 }) =>
            {
                continue;
            }
            _ if is_section() && !has_byline => return None,
            _ => return read(words, block.span.end),
        }
    }
    None
}

/// Whether a later heading has the same level.
fn is_sibling(blocks: &[Block], index: usize, level: u8) -> bool {
    blocks[index + 1..].iter().any(|block| block.kind == BlockKind::Heading { level })
}
