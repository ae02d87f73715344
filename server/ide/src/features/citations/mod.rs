//! The `citations` feature.

use crate::Feature;

pub(crate) struct Citations;

impl Feature for Citations {}
