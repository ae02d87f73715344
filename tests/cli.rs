//! The `cli` feature, through the real binary.
