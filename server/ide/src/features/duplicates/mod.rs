//! The `duplicates` feature.

use crate::Feature;

pub(crate) struct Duplicates;

impl Feature for Duplicates {}
