//! What a file is for, as far as its name and its folders tell.

use findings_text::{name_parts, paths};

use crate::language_of;

const IN_ANY_LANGUAGE: [(&str, FileRole); 4] = [
    ("test", FileRole::Test),
    ("tests", FileRole::Test),
    ("mock", FileRole::Mock),
    ("mocks", FileRole::Mock),
];
/// The folders of a project of contracts, and of the scripts and settings around them.
pub(crate) const BESIDE_CONTRACTS: &[(&str, FileRole)] = &[
    ("script", FileRole::Script),
    ("broadcast", FileRole::Script),
    ("interfaces", FileRole::Interface),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
    /// The role of the file whose path from the root is `name`. No name tells a dependency from the
    /// project's own code, so where there is a workspace, ask that.
    pub fn of(name: &str) -> Self {
        let (file_name, language) = (paths::file_name(name), language_of(name));
        let is_named = |words: &[&str]| {
            name_parts(file_name).any(|it| words.contains(&it.trim_end_matches(char::is_numeric)))
        };
        let mut folders =
            IN_ANY_LANGUAGE.iter().chain(language.map_or(BESIDE_CONTRACTS, |it| it.folders()));
        let by_folder = folders.find(|it| paths::passes_through(name, &[it.0])).map(|it| it.1);

        if let Some(role) = language.and_then(|it| it.role_of(name)) {
            role
        } else if let Some(role) = by_folder.filter(|it| it.is_for_testing()) {
            role
        } else if is_named(&["Mock", "Mocks", "Mocked"]) {
            Self::Mock
        } else if is_named(&["Test", "Tests", "Tester", "Testing", "Testnet"]) {
            Self::Test
        } else {
            by_folder.unwrap_or(Self::Production)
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
            ("src/lib/Fees.sol", Production),
            ("script/Deploy.sol", Script),
            ("txscript/script/engine.go", Production),
            ("src/interfaces/pool.rs", Production),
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
