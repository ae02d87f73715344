//! The `review` feature, through the real binary.
