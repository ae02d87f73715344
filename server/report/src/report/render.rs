//! Puts a report through its templates.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use findings_text::{GENERATED_MARK, markdown};
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior, Value, context};

use super::{Report, ReportPart};
use crate::diagrams::Drawn;
use crate::{html, images, word};

const BUILT_IN: [(&str, &str); 7] = [
    ("report.html", include_str!("../../templates/report.html")),
    ("finding.html", include_str!("../../templates/finding.html")),
    ("report.css", include_str!("../../templates/report.css")),
    ("print.css", include_str!("../../templates/print.css")),
    ("report.md", include_str!("../../templates/report.md")),
    ("wording.txt", include_str!("../../templates/wording.txt")),
    // A firm's additions to the styles.
    ("style.css", ""),
];

/// It comes before any template's text, so no template can loosen it.
const POLICY: &str = "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
    <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; \
    img-src data:; font-src data:; base-uri 'none'; form-action 'none'\">\n\
    <meta http-equiv=\"x-dns-prefetch-control\" content=\"off\">\n\
    <meta name=\"referrer\" content=\"no-referrer\">\n";

/// A firm's own files, by name. Each replaces the built-in one, which stays as `builtin/NAME`.
#[derive(Default)]
pub struct Look(pub BTreeMap<String, Vec<u8>>);

#[derive(Debug, thiserror::Error)]
pub enum RenderError {
    #[error("cannot fill in the template")]
    Template(#[from] minijinja::Error),
    #[error(transparent)]
    Word(#[from] word::WordError),
}

impl Report {
    pub fn markdown(&self, look: &Look) -> Result<String, RenderError> {
        let text = self.render(look, "report.md", &BTreeMap::new(), false)?;
        Ok(format!("{GENERATED_MARK}\n\n{text}\n"))
    }

    /// `pages` has the page number of each anchor, for the table of contents on paper.
    pub fn html(
        &self,
        look: &Look,
        pages: &BTreeMap<String, usize>,
    ) -> Result<String, RenderError> {
        Ok(format!("{POLICY}{}\n", self.render(look, "report.html", pages, false)?))
    }

    pub fn word(&self, look: &Look, paint: word::Paint) -> Result<Vec<u8>, RenderError> {
        let markdown = self.render(look, "report.md", &BTreeMap::new(), true)?;
        Ok(word::write(self, &markdown, look.0.get(word::REFERENCE).map(Vec::as_slice), paint)?)
    }

    fn render(
        &self,
        look: &Look,
        name: &str,
        pages: &BTreeMap<String, usize>,
        word: bool,
    ) -> Result<String, RenderError> {
        let mut templates = Environment::new();
        templates.set_syntax(
            SyntaxConfig::builder()
                .trim_blocks(true)
                .lstrip_blocks(true)
                .keep_trailing_newline(true)
                .build()?,
        );
        templates.set_undefined_behavior(UndefinedBehavior::SemiStrict);
        for (name, text) in BUILT_IN {
            templates.add_template(name, text)?;
            templates.add_template_owned(format!("builtin/{name}"), text)?;
        }
        for (name, bytes) in look.0.iter().filter(|(name, _)| Look::is_template(name)) {
            templates
                .add_template_owned(name.clone(), String::from_utf8_lossy(bytes).into_owned())?;
        }
        add_filters(&mut templates, self.diagrams.clone());
        // A part that a firm's template has emptied shows only once it is filled in.
        let empty = Arc::new(Mutex::new(Vec::new()));
        let noted = empty.clone();
        templates.add_filter("part", move |text: &str, name: String| {
            noted
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .extend(text.trim().is_empty().then_some(name));
            Value::from_safe_string(text.to_owned())
        });
        let (template, report) = (templates.get_template(name)?, Value::from(Serde(self)));
        let fill = |parts: &[ReportPart]| {
            template.render(context! { parts => Serde(parts), pages => Serde(pages), logo => look.logo(), word, ..report.clone() })
        };
        let (mut text, mut parts) = (fill(&self.parts)?, self.parts.clone());
        parts.retain(|it| !empty.lock().unwrap_or_else(PoisonError::into_inner).contains(&it.name));
        if parts.len() < self.parts.len() {
            text = fill(&parts)?;
        }
        Ok(visible(text.trim()))
    }
}

impl Look {
    /// Whether a file of that name in a firm's folder is part of its look.
    pub fn takes(name: &str) -> bool {
        Self::is_template(name) || name.starts_with("logo.") || name == word::REFERENCE
    }

    fn is_template(name: &str) -> bool {
        [".html", ".css"].iter().any(|ending| name.ends_with(ending))
            || BUILT_IN.iter().any(|(own, _)| *own == name)
    }

    fn logo(&self) -> Option<String> {
        self.0.iter().filter(|(name, _)| name.starts_with("logo.")).find_map(|(name, bytes)| {
            match name.as_str() {
                "logo.svg" => Some(images::encoded("svg+xml", bytes)),
                _ => images::data_url(bytes).ok(),
            }
        })
    }
}

fn add_filters(templates: &mut Environment, drawn: Drawn) {
    let safe = Value::from_safe_string;
    templates.add_filter("html", move |text: &str| safe(html::blocks(text, &drawn)));
    templates.add_filter("html_title", move |text: &str| safe(html::title(text)));
    templates.add_filter("highlight", move |code: &str, language: &str, first: Option<usize>| {
        safe(html::code_block(code, language, first))
    });
    templates.add_filter("breakable", move |path: &str| {
        safe(findings_text::html::escape(path).replace('/', "/<wbr>"))
    });
    templates.add_filter("svg_url", |svg: &str| images::encoded("svg+xml", svg.as_bytes()));
    templates.add_filter("css_string", |text: &str| {
        let escaped = text.chars().map(|c| {
            if c.is_alphanumeric() { c.to_string() } else { format!("\\{:06X} ", u32::from(c)) }
        });
        format!("\"{}\"", escaped.collect::<String>())
    });
    templates.add_filter("touching", |findings: Vec<Value>, module: Value| {
        let touches = |finding: &Value| {
            let modules = finding.get_attr("modules").and_then(|it| it.try_iter());
            modules.is_ok_and(|mut all| all.any(|it| it == module))
        };
        Value::from_iter(findings.into_iter().filter(touches))
    });
    templates.add_filter("cell", |text: &str| markdown::inline(text));
    // Outside a table, a backslash before a `|` in code would show.
    templates.add_filter("line", |text: &str| markdown::inline(text).replace("\\|", "|"));
    templates.add_filter("code", |text: &str| markdown::code(text).replace('|', "\\|"));
    templates.add_filter("fence", |code: &str, language: &str| markdown::fence(language, code));
}

/// Spells out the characters that hide text or turn it round, as in a "Trojan Source" attack.
fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars().filter(|c| *c != '\r') {
        let turns = matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
        // XML cannot hold these two.
        if turns
            || matches!(c, '\u{FFFE}' | '\u{FFFF}')
            || (c.is_control() && !matches!(c, '\n' | '\t'))
        {
            shown.push_str(&format!("⟨U+{:04X}⟩", u32::from(c)));
        } else {
            shown.push(c);
        }
    }
    shown
}
