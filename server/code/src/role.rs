//! What a file is for, as far as its name and its folders tell.

use findings_text::paths;

use crate::language_of;
use crate::solidity::SOLIDITY;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileRole {
    /// Code that is deployed, and so is what an audit is usually about.
    Production,
    Test,
    /// A stand-in that only tests use.
    Mock,
    Interface,
    Script,
    Dependency,
}

impl FileRole {
    /// The role of the file whose path from the root is `name`.
    pub fn of(name: &str) -> Self {
        let file_name = paths::file_name(name);
        let is_in = |folders: &[&str]| paths::passes_through(name, folders);
        let is_named = |words: &[&str]| words.iter().any(|word| has_word(file_name, word));
        let by_custom = language_of(name).and_then(|it| it.role_of(name));
        // Elsewhere a `lib` is the project's own.
        let keeps_packages = language_of(name).is_none_or(|it| it == SOLIDITY || !it.has_outline());

        if let Some(role) = by_custom {
            role
        } else if is_in(&["test", "tests"]) {
            Self::Test
        } else if is_in(&["mock", "mocks"]) || is_named(&["Mock", "Mocks", "Mocked"]) {
            Self::Mock
        } else if is_named(&["Test", "Tests", "Tester", "Testing", "Testnet"]) {
            Self::Test
        } else if is_in(&["node_modules"]) || (keeps_packages && is_in(&["lib"])) {
            Self::Dependency
        } else if is_in(&["script", "broadcast"]) {
            Self::Script
        } else if is_in(&["interfaces"]) {
            Self::Interface
        } else {
            Self::Production
        }
    }

    pub const fn is_production(self) -> bool {
        matches!(self, Self::Production)
    }

    /// Whether it is a test or a mock.
    pub const fn is_for_testing(self) -> bool {
        matches!(self, Self::Test | Self::Mock)
    }
}

/// Whether `word` is a whole part of a name in camel case: `Test` is in `VaultTest.sol`, and not in
/// `Testament.sol`.
fn has_word(file_name: &str, word: &str) -> bool {
    let mut rests = file_name.match_indices(word).map(|(at, _)| &file_name[at + word.len()..]);
    rests.any(|rest| !rest.starts_with(char::is_lowercase))
}

#[cfg(test)]
mod tests {
    use super::FileRole::*;
    use super::*;

    #[test]
    fn only_a_whole_word_makes_a_file_a_test() {
        for (name, role) in [
            ("src/Testament.sol", Production),
            ("src/Mockingbird.sol", Production),
            ("contest/Vault.sol", Production),
            ("src/Vault.t.sol", Test),
            ("src/TestVault.sol", Test),
            ("src/ERC20Mock.sol", Mock),
            ("contracts/mock/Token.sol", Mock),
            ("lib/oz/test/A.sol", Test),
            ("lib/oz/A.sol", Dependency),
            ("lib/pool/src/math.rs", Production),
            ("src/pool_tests.rs", Test),
            ("x/pool/keeper_test.go", Test),
            ("x/pool/latest.go", Production),
            ("sources/pool_tests.move", Test),
        ] {
            assert_eq!(FileRole::of(name), role, "{name}");
        }
    }
}
