//! The `duplicates` feature, through the real binary.
