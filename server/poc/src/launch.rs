//! Which program carries out a plan, and what to type for the same.

use std::path::{Path, PathBuf};

use crate::{Framework, Plan};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shell {
    Posix,
    PowerShell,
}

impl Shell {
    pub const USUAL: Self = if cfg!(windows) { Self::PowerShell } else { Self::Posix };

    /// `word` as one argument.
    pub fn word(self, word: &str) -> String {
        let is_plain = word.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_./=:".contains(&it));
        if is_plain { word.to_owned() } else { self.quoted(word) }
    }

    fn quoted(self, word: &str) -> String {
        // PowerShell also ends a string at a curly quote, and reads each kind doubled as itself.
        let escaped = word.chars().map(|it| match (self, it) {
            (Self::Posix, '\'') => r"'\''".to_owned(),
            (Self::PowerShell, '\'' | '\u{2018}'..='\u{201B}') => format!("{it}{it}"),
            _ => it.to_string(),
        });
        format!("'{}'", escaped.collect::<String>())
    }

    fn line(
        self,
        folder: &str,
        environment: &[(&str, String)],
        program: &str,
        arguments: &[String],
    ) -> String {
        let set = |(name, value): &(&str, String)| match self {
            Self::Posix => format!("{name}={} ", self.word(value)),
            Self::PowerShell => format!("$env:{name}={}; ", self.quoted(value)),
        };
        let variables: String = environment.iter().map(set).collect();
        let arguments = Vec::from_iter(arguments.iter().map(|it| self.word(it))).join(" ");
        let then = if self == Self::Posix { " &&" } else { ";" };
        format!("cd {}{then} {variables}{program} {arguments}", self.word(folder))
    }
}

impl Plan {
    /// The project's own copy of the framework or the user's; else the remedy. Nothing is ever fetched.
    /// `at` finds the program at a path that lacks the system's extension.
    pub fn program(
        &self,
        on_path: impl Fn(&str) -> Option<PathBuf>,
        at: impl Fn(&Path) -> Option<PathBuf>,
    ) -> Result<PathBuf, &'static str> {
        let from_npm = |name: &str| {
            self.folder
                .ancestors()
                .find_map(|it| at(&it.join("node_modules").join(".bin").join(name)))
        };
        match self.framework {
            Framework::Foundry => on_path("forge")
                .or_else(|| from_npm("forge"))
                .ok_or("forge is not on PATH; install Foundry"),
            Framework::Hardhat => from_npm("hardhat")
                .ok_or("Hardhat is not in node_modules; install the project's dependencies"),
            Framework::Ape => ["bin", "Scripts"]
                .iter()
                .find_map(|it| at(&self.folder.join(".venv").join(it).join("ape")))
                .or_else(|| on_path("ape"))
                .ok_or("ape is not on PATH; install eth-ape, or activate its environment"),
        }
    }

    pub fn by_hand(&self, shell: Shell) -> String {
        let program = match self.framework {
            Framework::Foundry => "forge",
            Framework::Hardhat => "npx hardhat",
            Framework::Ape => "ape",
        };
        shell.line(&self.folder.to_string_lossy(), &self.environment, program, &self.arguments)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_shell_gets_its_own_quotes_and_variables() {
        let (environment, arguments) =
            ([("FOUNDRY_PROFILE", "ci".to_owned())], ["test".to_owned(), "it's $x".to_owned()]);
        assert_eq!(
            Shell::Posix.line("/my audit", &environment, "forge", &arguments),
            r"cd '/my audit' && FOUNDRY_PROFILE=ci forge test 'it'\''s $x'"
        );
        assert_eq!(
            Shell::PowerShell.line(r"C:\audit", &environment, "forge", &arguments),
            r"cd 'C:\audit'; $env:FOUNDRY_PROFILE='ci'; forge test 'it''s $x'"
        );
    }
}
