//! The `triage` rules.

use crate::Rule;

pub(super) const RULES: &[Rule] = &[];
