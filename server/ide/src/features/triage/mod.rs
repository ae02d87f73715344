//! The `triage` feature.

use crate::Feature;

pub(crate) struct Triage;

impl Feature for Triage {}
