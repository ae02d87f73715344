//! The `poc` feature.

use crate::Feature;

pub(crate) struct Poc;

impl Feature for Poc {}
