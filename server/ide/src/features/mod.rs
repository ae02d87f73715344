//! Every feature. What the commands of the editor share with one is public.

mod citations;
pub mod drift;
pub mod duplicates;
pub mod evidence;
mod mapping;
pub mod names;
pub mod poc;
mod references;
pub mod review;
pub mod scoring;
pub mod source;
mod status;
mod triage;
pub mod writing;

use crate::Feature;

/// In the order in which their answers are shown.
pub(crate) const ALL: &[&dyn Feature] = &[
    &writing::Writing,
    &references::References,
    &citations::Citations,
    &names::Names,
    &drift::Drift,
    &source::Source,
    &evidence::Evidence,
    &scoring::Scoring,
    &triage::Triage,
    &duplicates::Duplicates,
    &mapping::Mapping,
    &poc::Poc,
    &review::Review,
    &status::StatusAndCopy,
];
