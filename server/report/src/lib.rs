//! Renders reports, and carries findings to and from other tools.

pub mod sarif;
