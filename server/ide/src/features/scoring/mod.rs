//! The `scoring` feature.

use crate::Feature;

pub(crate) struct Scoring;

impl Feature for Scoring {}
