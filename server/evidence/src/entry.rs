//! One reference of a finding to the code, and what became of it when it was checked.

use std::borrow::Cow;

use findings_text::{Edit, Lines, Span};
use findings_workspace::{Located, Place, Workspace, history};
use serde::Serialize;

use crate::Shown;

#[derive(Clone, Debug)]
pub struct ReceiptRow {
    pub span: Span,
    pub kind: Kind,
    pub status: Status,
    /// A clause in lower case.
    pub reason: Cow<'static, str>,
    /// The code that it was held against, in the version that the finding describes.
    pub place: Option<Place>,
    pub faults: Vec<Fault>,
    /// The code that bears on a claim. Only [`crate::Receipt::with_code`] gives it.
    pub shown: Option<Box<Shown>>,
    /// It is a claim that was not held against the code, only put beside it.
    pub is_open: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::IntoStaticStr)]
#[strum(const_into_str, serialize_all = "snake_case")]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Citation,
    Name,
    Snippet,
    Claim,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::IntoStaticStr)]
#[strum(const_into_str, serialize_all = "snake_case")]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Verified,
    Wrong,
    Unchecked,
}

/// Something to tell the author about an entry.
#[derive(Clone, Debug)]
pub struct Fault {
    pub problem: Mistake,
    pub certainty: Certainty,
    pub span: Span,
    pub message: String,
    /// Each with its title, the best first. All change what the finding claims.
    pub fixes: Vec<(String, Vec<Edit>)>,
    /// The code in the working copy that shows the fault, and what to call it.
    pub proof: Option<(Place, &'static str)>,
    /// For misplaced lines, how many lines further down their subject is.
    pub offset: Option<isize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(const_into_str, serialize_all = "kebab-case")]
pub enum Mistake {
    MissingFile,
    InvalidLineRange,
    MisplacedLines,
    MislabelledLink,
    UnknownName,
    StaleSnippet,
    FalseClaim,
    RedundantFix,
    UncheckedCode,
}

/// From `Likely` up, a fault makes its entry wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    Hunch,
    Possible,
    Likely,
    Certain,
}

impl Mistake {
    /// The id of the rule that reports it.
    pub const fn rule(self) -> &'static str {
        self.into_str()
    }
}

impl Kind {
    pub const fn name(self) -> &'static str {
        self.into_str()
    }
}

impl Status {
    pub const fn name(self) -> &'static str {
        self.into_str()
    }
}

impl Certainty {
    pub(crate) const fn likely_if(is_likely: bool) -> Self {
        if is_likely { Self::Likely } else { Self::Possible }
    }
}

impl ReceiptRow {
    pub(crate) fn verified(kind: Kind, span: Span, reason: impl Into<Cow<'static, str>>) -> Self {
        Self { status: Status::Verified, ..Self::unchecked(kind, span, reason) }
    }

    pub(crate) fn unchecked(kind: Kind, span: Span, reason: impl Into<Cow<'static, str>>) -> Self {
        Self {
            span,
            kind,
            status: Status::Unchecked,
            reason: reason.into(),
            place: None,
            faults: Vec::new(),
            shown: None,
            is_open: false,
        }
    }

    /// A claim that is left to its author.
    pub(crate) fn open(span: Span, shown: Shown) -> Self {
        let row = Self::unchecked(Kind::Claim, span, shown.summary.clone());
        Self { shown: Some(Box::new(shown)), is_open: true, ..row }
    }

    pub(crate) fn faulted(kind: Kind, span: Span, fault: Fault) -> Self {
        Self::unchecked(kind, span, "").with([fault])
    }

    /// The gravest of `faults` gives it its status and its reason. A doubt is enough to take away
    /// "verified".
    pub(crate) fn with(mut self, faults: impl IntoIterator<Item = Fault>) -> Self {
        self.faults.extend(faults);
        if let Some(gravest) = self.faults.iter().rev().max_by_key(|fault| fault.certainty) {
            self.status = if gravest.refutes() { Status::Wrong } else { Status::Unchecked };
            self.reason = gravest.message.clone().into();
        }
        self
    }

    pub(crate) fn at(self, located: &Located) -> Self {
        Self { place: Some(Place { file: located.file.clone(), lines: located.lines }), ..self }
    }

    pub(crate) fn shift(&mut self, by: isize) {
        self.span = self.span.shifted(by);
        for fault in &mut self.faults {
            let edits = fault.fixes.iter_mut().flat_map(|(_, edits)| edits);
            for span in edits.map(|edit| &mut edit.span).chain([&mut fault.span]) {
                *span = span.shifted(by);
            }
        }
    }
}

impl Fault {
    pub(crate) fn new(
        problem: Mistake,
        certainty: Certainty,
        span: Span,
        message: impl Into<String>,
    ) -> Self {
        Self {
            problem,
            certainty,
            span,
            message: message.into(),
            fixes: Vec::new(),
            proof: None,
            offset: None,
        }
    }

    /// Whether it makes its entry wrong.
    pub fn refutes(&self) -> bool {
        self.certainty >= Certainty::Likely
    }

    pub(crate) fn fix(
        mut self,
        title: impl Into<String>,
        edits: impl IntoIterator<Item = Edit>,
    ) -> Self {
        self.fixes.push((title.into(), edits.into_iter().collect()));
        self
    }

    /// Points at `lines` of the file of `source`, where they are now.
    pub(crate) fn shown_by(
        self,
        ws: &Workspace,
        source: &Located,
        lines: Lines,
        note: &'static str,
    ) -> Self {
        let now = history::place_now(ws, &Located { lines: Some(lines), ..source.clone() });
        Self { proof: now.filter(|now| now.lines.is_some()).map(|now| (now, note)), ..self }
    }
}
