//! The `poc` module.
