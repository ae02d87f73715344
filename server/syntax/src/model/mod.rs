//! What the parsers produce. Every dialect yields these same types.

mod citation;
mod complaint;
mod document;
mod fields;
mod finding;
mod markdown;
mod severity;
mod template;

pub use citation::{Citation, CitedLines, LineStyle, Origin, RepoLink, Tie};
pub use complaint::{Complaint, Problem};
pub use document::{
    Decision, Document, Doubt, SetAside, Shape, StatedCount, Suppression, Undecidable,
};
pub use fields::{Field, Fields, Holder, Scalar, Value};
pub use finding::{Finding, Role, Section};
pub use markdown::{Block, BlockKind, Fence, Link};
pub use severity::{Claim, Severity};
pub use template::{ScaleStep, Template, TemplateSection};
