//! The `review` feature.

use crate::Feature;

pub(crate) struct Review;

impl Feature for Review {}
