//! Which source files are under audit.

use crate::{Workspace, paths};

const NOISE_FOLDERS: [&str; 8] =
    ["lib", "node_modules", "test", "tests", "mocks", "interfaces", "script", "broadcast"];

impl Workspace<'_> {
    /// Whether the file of that name is under audit.
    pub fn is_in_scope(&self, name: &str) -> bool {
        self.settings().in_scope(name).unwrap_or_else(|| !is_noise(name))
    }
}

/// Whether `name` is a dependency, a test, a mock, an interface or a script.
pub fn is_noise(name: &str) -> bool {
    let file_name = paths::file_name(name);
    paths::parent(name).split('/').any(|folder| NOISE_FOLDERS.contains(&folder))
        || file_name.ends_with(".t.sol")
        || file_name.contains("Test")
        || file_name.contains("Mock")
}
