//! The `dialects` feature, through the real binary.
