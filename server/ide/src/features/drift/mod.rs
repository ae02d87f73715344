//! The `drift` feature.

use crate::Feature;

pub(crate) struct Drift;

impl Feature for Drift {}
