//! The `triage` feature, through the real binary.
