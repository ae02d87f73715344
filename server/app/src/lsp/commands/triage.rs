//! The `triage` commands of the editor.

use super::Command;

pub(super) const COMMANDS: &[Command] = &[];
