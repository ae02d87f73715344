//! The `score` module.
