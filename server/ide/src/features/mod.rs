//! Every feature. Those that the server also asks directly are public.

mod citations;
mod drift;
mod duplicates;
pub mod evidence;
mod facts;
mod mapping;
mod names;
mod poc;
mod reading;
mod references;
mod review;
mod scoring;
pub mod source;
mod status;
mod team;
mod triage;
pub mod writing;

use crate::Feature;

/// In the order in which their answers are shown.
pub(crate) const ALL: &[&dyn Feature] = &[
    &reading::Reading,
    &writing::Writing,
    &references::References,
    &citations::Citations,
    &names::Names,
    &facts::Facts,
    &drift::Drift,
    &source::CodeSide,
    &evidence::Evidence,
    &scoring::Scoring,
    &triage::Triage,
    &duplicates::Duplicates,
    &mapping::Mapping,
    &poc::Poc,
    &review::Review,
    &status::StatusAndCopy,
    &team::Team,
];
