//! Writes a new finding, and names its file.

use findings_text::one_line;

use crate::{Role, Severity, Template, yaml};

/// With `.md`, a file name of 60 characters.
const MAX_SLUG: usize = 57;

/// Where a template has no field or line of its own for the severity.
pub(crate) const SEVERITY_LABEL: &str = "**Severity:**";

impl Template {
    /// A new finding with the sections of the template, empty. Few have references, so that one is left out.
    pub fn skeleton(
        &self,
        title: &str,
        severity: Option<Severity>,
        kind: Option<&str>,
        context: &[String],
        author: Option<&str>,
    ) -> String {
        let title = one_line(title);
        let severity = severity.map(|it| self.severity_name(it).unwrap_or(it.name()));
        let field = |key: &str, value: Option<&str>| match value.filter(|it| !it.is_empty()) {
            Some(value) => format!("{key}: {}\n", yaml::quote(value)),
            None if self.frontmatter => format!("{key}: \n"),
            None => String::new(),
        };
        let mut fields = field("type", kind);
        if self.frontmatter || !context.is_empty() {
            fields.push_str("context:\n");
            fields.extend(context.iter().map(|entry| format!("  - {}\n", yaml::quote(entry))));
        }
        fields.extend(author.map(|name| field("author", Some(name))));

        let mut text = match severity {
            _ if self.frontmatter => {
                let (title, severity) = (field("title", Some(&title)), field("severity", severity));
                format!("---\n{title}{severity}{fields}---\n")
            }
            Some(severity) => format!("# {title}\n\n{SEVERITY_LABEL} {severity}\n"),
            None => format!("# {title}\n\n{SEVERITY_LABEL} \n"),
        };
        let marks = self.heading_marks();
        let sections = self.sections.iter().filter(|it| it.required || it.role != Role::References);
        text.extend(sections.map(|it| format!("\n{marks} {}\n", it.heading)));
        if !self.frontmatter && !fields.is_empty() {
            text.push_str(&format!("\n<!-- findings\n{fields}-->\n"));
        }
        text
    }

    pub(crate) fn heading_marks(&self) -> String {
        "#".repeat(self.level.clamp(1, 6).into())
    }
}

/// `title` as kebab-case ASCII, cut at a word, and never empty.
pub fn slug(title: &str) -> String {
    hyphenated(title, fold)
}

/// A file name for `title`, without `.md`: its [`slug`], with the letters of other scripts kept.
pub fn file_stem(title: &str) -> String {
    hyphenated(title, |c| fold(c).map(|it| if it == ' ' && c.is_alphanumeric() { c } else { it }))
}

fn hyphenated(title: &str, spell: impl Fn(char) -> Option<char>) -> String {
    let folded: String = title.to_lowercase().chars().filter_map(spell).collect();
    let mut slug = String::new();
    for word in folded.split_whitespace() {
        if slug.is_empty() {
            slug.extend(word.chars().take(MAX_SLUG));
        } else if slug.chars().count() + 1 + word.chars().count() <= MAX_SLUG {
            slug.extend(["-", word]);
        } else {
            break;
        }
    }
    if slug.is_empty() { "finding".to_owned() } else { slug }
}

/// The letter without its accent, a space for what parts words, and nothing for an apostrophe.
fn fold(c: char) -> Option<char> {
    Some(match c {
        'a'..='z' | '0'..='9' => c,
        '\'' | '’' | '\u{300}'..='\u{36F}' => return None,
        'à'..='å' => 'a',
        'ç' => 'c',
        'è'..='ë' => 'e',
        'ì'..='ï' => 'i',
        'ñ' => 'n',
        'ò'..='ö' | 'ø' => 'o',
        'ù'..='ü' => 'u',
        'ý' | 'ÿ' => 'y',
        _ => ' ',
    })
}
