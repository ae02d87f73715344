//! The `poc` feature, through the real binary.
