//! The `names` feature.

use crate::Feature;

pub(crate) struct Names;

impl Feature for Names {}
