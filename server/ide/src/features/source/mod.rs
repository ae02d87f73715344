//! The `source` feature.

use crate::Feature;

pub(crate) struct Source;

impl Feature for Source {}
