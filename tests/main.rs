//! The real binary, as a command and over stdio. One test program, so that it is linked once.
//!
//! The measures are programs of their own: `accuracy` for what is right, and `bench` for what is fast.

#![allow(clippy::unwrap_used, reason = "a helper that fails should fail its test")]

mod features;
mod invariants;
mod support;
