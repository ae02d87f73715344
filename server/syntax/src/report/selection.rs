//! A shape of lines, as a comment states it: `### with ids`, `bold list under "Low"`, `## "Summary"`.

use std::fmt;

use super::candidates::{Candidate, Form, Mark};

const FORMS: [(&str, Form); 6] = [
    ("summary", Form::Summary),
    ("bold", Form::Bold),
    ("line", Form::Line),
    ("list", Form::Item),
    ("sublist", Form::Inner),
    ("table", Form::Row),
];
/// So many words name a line.
const MOST_WORDS: usize = 10;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Selection {
    form: Form,
    reach: Reach,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Reach {
    /// The line with these words.
    One(String),
    WithIds,
    /// The lines right under one of these. An empty name stands for the top of the document.
    Under {
        parents: Vec<String>,
        is_numbered: bool,
        starts_bold: bool,
    },
}

impl Selection {
    pub fn one(line: &Candidate) -> Self {
        Self { form: line.shape.form, reach: Reach::One(key(line).to_owned()) }
    }

    /// The lines like `all[index]`: with an id, anywhere; else under its parent, or under its parent's sisters
    /// if those are severities.
    pub fn like(all: &[Candidate], index: usize) -> Self {
        let line = &all[index];
        if line.title.id.is_some() {
            return Self { form: line.shape.form, reach: Reach::WithIds };
        }
        let parents = match line.parent.map(|it| &all[it]) {
            Some(own) if own.shape.is_group => {
                let sisters =
                    all.iter().filter(|it| (it.shape, it.parent) == (own.shape, own.parent));
                let mut names = Vec::from_iter(sisters.map(|it| key(it).to_owned()));
                names.dedup();
                names
            }
            parent => vec![parent.map_or("", key).to_owned()],
        };
        let (is_numbered, starts_bold) = traits(line);
        Self { form: line.shape.form, reach: Reach::Under { parents, is_numbered, starts_bold } }
    }

    pub fn parse(written: &str) -> Option<Self> {
        let lead = Vec::from_iter(written.split('"').next()?.split_whitespace());
        let mut names = written.split('"').skip(1).step_by(2).map(plain_words);
        let (form, reach) = match lead[..] {
            [form] => (form, Reach::One(names.next()?)),
            [form, "with", "ids"] => (form, Reach::WithIds),
            [ref traits @ .., form, "under"]
                if traits.iter().all(|it| ["numbered", "bold"].contains(it)) =>
            {
                let (is_numbered, starts_bold) =
                    (traits.contains(&"numbered"), traits.contains(&"bold"));
                (form, Reach::Under { parents: names.collect(), is_numbered, starts_bold })
            }
            _ => return None,
        };
        let headings = (1..=6).map(Form::Heading);
        let mut forms = headings.chain(FORMS.map(|it| it.1));
        Some(Self { form: forms.find(|it| it.to_string() == form)?, reach })
    }

    /// The places in `all` of the lines that it selects.
    pub fn members<'s>(&'s self, all: &'s [Candidate]) -> impl Iterator<Item = usize> + 's {
        let is_named = |name: &String, line: Option<&Candidate>| name == line.map_or("", key);
        let selects = move |line: &Candidate| match &self.reach {
            Reach::One(name) => is_named(name, Some(line)),
            Reach::WithIds => line.title.id.is_some(),
            Reach::Under { parents, is_numbered, starts_bold } => {
                !(line.shape.is_field || line.shape.is_group || line.title.id.is_some())
                    && traits(line) == (*is_numbered, *starts_bold)
                    && parents.iter().any(|name| is_named(name, line.parent.map(|it| &all[it])))
            }
        };
        (0..all.len()).filter(move |it| all[*it].shape.form == self.form && selects(&all[*it]))
    }
}

/// Whether it is numbered, and whether it is an item that starts in bold.
fn traits(line: &Candidate) -> (bool, bool) {
    let is_numbered = matches!(line.shape.mark, Mark::Number | Mark::Dotted);
    (is_numbered, line.shape.starts_bold && line.shape.form != Form::Bold)
}

fn key<'c>(line: &'c Candidate) -> &'c str {
    let id = line.title.id.as_ref().map_or("", |id| &id.value);
    line.key.get_or_init(|| plain_words(&format!("{id} {}", line.name())))
}

/// No mark is kept, so that a report's own words cannot end the comment.
fn plain_words(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty());
    Vec::from_iter(words.take(MOST_WORDS)).join(" ")
}

impl fmt::Display for Form {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Heading(level) => out.write_str(&"#".repeat(usize::from(*level))),
            _ => out.write_str(FORMS.iter().find(|it| it.1 == *self).map_or("", |it| it.0)),
        }
    }
}

impl fmt::Display for Selection {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let form = self.form;
        match &self.reach {
            Reach::One(name) => write!(out, "{form} \"{name}\""),
            Reach::WithIds => write!(out, "{form} with ids"),
            Reach::Under { parents, is_numbered, starts_bold } => {
                let numbered = if *is_numbered { "numbered " } else { "" };
                let bold = if *starts_bold { "bold " } else { "" };
                write!(out, "{numbered}{bold}{form} under \"{}\"", parents.join("\", \""))
            }
        }
    }
}
