//! A run of text on a page.

use super::{Button, Destination};

/// Joins anything that turns into an [`Inline`]: `inline!["See ", code(path), "."]`.
#[macro_export]
macro_rules! inline {
    ($($part:expr),* $(,)?) => {
        $crate::page::Inline::join([$($crate::page::Inline::from($part)),*], "")
    };
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Inline(pub(super) Vec<Piece>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Piece {
    /// What it has between backticks is shown as code. Nothing else in it is markup.
    Text(String),
    Code(String),
    Strong(Inline),
    LineBreak,
    /// A link to the heading of the same page that has this text.
    ToHeading(&'static str),
    Link(Inline, Destination),
    Toned(Tone, Inline),
    Button(Button),
    /// What an editor shows, and what all else does.
    ByReader(Inline, Inline),
}

/// How an outcome is to be taken. An editor gives each a colour and a sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(const_into_str, serialize_all = "snake_case")]
pub enum Tone {
    Good,
    Doubtful,
    Bad,
    /// Beside the point, and shown faintly.
    Quiet,
}

impl Tone {
    pub(super) const fn name(self) -> &'static str {
        self.into_str()
    }

    pub(super) const fn sign(self) -> &'static str {
        match self {
            Self::Good => "✓\u{a0}",
            Self::Doubtful => "?\u{a0}",
            Self::Bad => "✗\u{a0}",
            Self::Quiet => "",
        }
    }
}

/// `text`, which in an editor leads to `destination` if there is one.
pub fn link(text: impl Into<Inline>, destination: impl Into<Option<Destination>>) -> Inline {
    match destination.into() {
        Some(destination) => Inline(vec![Piece::Link(text.into(), destination)]),
        None => text.into(),
    }
}

/// How to do by hand what an editor has a button for.
pub fn outside_editors(text: impl Into<Inline>) -> Inline {
    in_editors_or("", text)
}

/// One wording for a page in an editor, and another for the same page as a document.
pub fn in_editors_or(in_editors: impl Into<Inline>, elsewhere: impl Into<Inline>) -> Inline {
    Inline(vec![Piece::ByReader(in_editors.into(), elsewhere.into())])
}

pub fn toned(tone: Tone, text: impl Into<Inline>) -> Inline {
    Inline(vec![Piece::Toned(tone, text.into())])
}

pub fn code(text: impl ToString) -> Inline {
    Inline(vec![Piece::Code(text.to_string())])
}

pub fn strong(text: impl Into<Inline>) -> Inline {
    Inline(vec![Piece::Strong(text.into())])
}

/// `heading` as code, linked to that heading of the same page. It is a name of our own, in kebab-case.
pub fn link_to_heading(heading: &'static str) -> Inline {
    Inline(vec![Piece::ToHeading(heading)])
}

/// For a paragraph, or the value of a fact.
pub fn line_break() -> Inline {
    Inline(vec![Piece::LineBreak])
}

impl Inline {
    pub fn join(
        parts: impl IntoIterator<Item = impl Into<Self>>,
        separator: impl Into<Self>,
    ) -> Self {
        let (mut joined, separator) = (Self::default(), separator.into());
        for (index, part) in parts.into_iter().enumerate() {
            if index > 0 {
                joined.0.extend_from_slice(&separator.0);
            }
            joined.0.extend(part.into().0);
        }
        joined
    }

    /// `parts` with commas between them.
    pub fn listed(parts: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::join(parts, ", ")
    }
}

impl From<String> for Inline {
    fn from(text: String) -> Self {
        Self(if text.is_empty() { Vec::new() } else { vec![Piece::Text(text)] })
    }
}

impl From<&str> for Inline {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<&String> for Inline {
    fn from(text: &String) -> Self {
        text.clone().into()
    }
}

impl From<Button> for Inline {
    fn from(button: Button) -> Self {
        Self(vec![Piece::Button(button)])
    }
}

/// Nothing, for `None`.
impl<T: Into<Self>> From<Option<T>> for Inline {
    fn from(part: Option<T>) -> Self {
        part.map(Into::into).unwrap_or_default()
    }
}
