//! The `drift` feature, through the real binary.
