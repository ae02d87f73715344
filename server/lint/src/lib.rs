//! The rules, their fixes and their suppression.
