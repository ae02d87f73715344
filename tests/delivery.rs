//! The `delivery` feature, through the real binary.
