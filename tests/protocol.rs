//! The `protocol` feature, through the real binary.
