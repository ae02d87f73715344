//! The `delivery` rules.

use crate::Rule;

pub(super) const RULES: &[Rule] = &[];
