//! The `grimoire` feature, through the real binary.
