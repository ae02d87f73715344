//! Evidence and drift, through the real binary.

mod incremental;
