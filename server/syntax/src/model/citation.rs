//! A place in the code, as a finding names it.

use findings_text::{Lines, Span, Spanned};

/// A path, a repository link, a qualified name, or bare lines such as `line 42`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Citation {
    /// The citation alone: no quotes, backticks, brackets or link text.
    pub span: Span,
    pub origin: Origin,
    /// The value has forward slashes, no leading `./` and no percent-encoding; the span is the
    /// path as written. In a link it is the part after the revision.
    pub path: Option<Spanned>,
    pub lines: Option<CitedLines>,
    /// `Vault` in `Vault::withdraw` and `Vault.withdraw()`.
    pub contract: Option<Spanned>,
    /// `withdraw` in those, and in `src/Vault.sol:withdraw`.
    pub symbol: Option<Spanned>,
    pub link: Option<RepoLink>,
    /// What the text says of the file of bare lines.
    pub tie: Tie,
    /// The names or the code that the text puts at this place: `withdraw` in "`withdraw` (line 42)".
    pub beside: Vec<Span>,
}

impl Citation {
    /// The commit that its own link names.
    pub fn commit(&self) -> Option<&str> {
        self.link.as_ref()?.commit()
    }

    /// Whether it gives lines and names no file.
    pub fn is_bare(&self) -> bool {
        self.path.is_none() && self.symbol.is_none()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tie {
    /// The text around it must tell the file, if it does not name one itself.
    None,
    /// It is in the file of the citation at that span, as in "`Vault.sol`, line 42".
    To(Span),
    /// It is a later item of the list that the citation at that span starts: `57` in `Vault.sol:42, 57`.
    After(Span),
    /// It is said to be in something that is no file, as in "line 3 of the output".
    Elsewhere,
}

/// Where in the finding a citation stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// An entry of the `context` field.
    Context,
    /// The title or the text, in backticks or not.
    Prose,
    /// Inside a code fence, such as a comment that says where a snippet is from.
    Fence,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CitedLines {
    /// As written, so perhaps backwards or zero. A number too large to hold is `usize::MAX`.
    pub value: Lines,
    /// What follows the `:` or the `#`: `12-20`, `L12-L20`, `L12C5-L20C9`.
    pub span: Span,
    pub style: LineStyle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineStyle {
    /// `12-20`
    Plain,
    /// `L12-L20`
    Anchor,
    /// `12:20`, as at Bitbucket
    Colon,
    /// `~12`, which claims no more than to be near
    Approximate,
    /// The numbers in the margin of a code block. The span is the first of them.
    Gutter,
}

impl LineStyle {
    /// `lines`, written to replace a [`CitedLines::span`] of this style.
    pub fn write(self, lines: Lines) -> String {
        match self {
            Self::Plain | Self::Approximate => lines.to_string(),
            Self::Gutter => lines.first.to_string(),
            Self::Colon => lines.to_string().replace('-', ":"),
            Self::Anchor if lines.first == lines.last => format!("L{}", lines.first),
            Self::Anchor => format!("L{}-L{}", lines.first, lines.last),
        }
    }
}

/// The part of a link to a hosted file that comes before its path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RepoLink {
    /// `github.com`
    pub host: String,
    /// `owner/name`
    pub repository: String,
    /// One path segment: a commit, a tag or a branch. If a branch's name holds a `/`, the rest of
    /// it is at the start of the citation's path.
    pub revision: Spanned,
}

impl RepoLink {
    /// The revision, if it is a commit id.
    pub fn commit(&self) -> Option<&str> {
        let revision = self.revision.value.as_str();
        let is_id =
            (7..=64).contains(&revision.len()) && revision.bytes().all(|b| b.is_ascii_hexdigit());
        is_id.then_some(revision)
    }
}
