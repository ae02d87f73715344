//! Runs a child process.
