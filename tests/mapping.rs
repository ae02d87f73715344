//! The `mapping` feature, through the real binary.
