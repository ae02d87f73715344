//! The `scoring` feature, through the real binary.
