//! Judges findings as a platform would: its criteria, the score, triage under a bounty program,
//! duplicates, the result of a PoC, and the scorecard of someone else's report.
//!
//! It decides only what can be decided mechanically. Where a call needs judgement, it names the
//! question and reads the auditor's answer from the finding.

pub mod criteria;
pub mod dupes;
pub mod poc;
pub mod program;
pub mod review;
pub mod score;
pub mod status;
pub mod triage;
