//! Judges findings: platform criteria, the score, triage, duplicates and scorecards.
