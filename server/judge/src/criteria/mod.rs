//! The `criteria` module.
