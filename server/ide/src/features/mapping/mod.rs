//! The `mapping` feature.

use crate::Feature;

pub(crate) struct Mapping;

impl Feature for Mapping {}
