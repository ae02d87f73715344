//! What a Solidity file declares, and where.

mod outline;

pub use outline::{Declaration, Kind, Outline};
