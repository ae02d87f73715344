//! The `writing` feature.

use crate::Feature;

pub(crate) struct Writing;

impl Feature for Writing {}
