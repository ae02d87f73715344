//! The `delivery` feature.

use crate::Feature;

pub(crate) struct Delivery;

impl Feature for Delivery {}
