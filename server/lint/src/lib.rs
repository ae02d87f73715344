//! The rules, their fixes and their suppression. The editor and the command line both call
//! [`check`], so they cannot disagree.

mod diagnostic;
mod engine;
mod faults;
mod fixing;
mod kept;
mod rule;
pub mod rules;
mod suppression;
#[cfg(test)]
mod testing;

pub use diagnostic::{Diagnostic, Fix, Level, Related};
pub use engine::{check, check_from, check_root, check_some, check_source};
pub use fixing::{Fixed, Safety, fix_all};
pub use kept::{FileDiagnostics, diagnostics_of, first_diagnostics_of};
pub use rule::{Check, Context, MOST_READ_FOR_ADVICE, Rule, Sink};

pub use rules::advice::leftovers::{leftovers, placeholders};
pub use rules::provenance::shipped_finding;
pub use rules::team::open_remarks;
