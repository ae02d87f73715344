//! Which hidden files are the audit's own. No other is read, because secrets are kept in them.
//!
//! The settings may be the audited repository's. So a folder that they name is opened only for the
//! kinds of file that findings are made of, and `.git` never is.

use findings_code::FileRole;
use findings_text::paths;

use super::Settings;

/// Where we keep results that can be made again.
pub const STATE_FOLDER: &str = ".findings";
/// Where PoCs are built and run. The copies of the code in it are no part of the audit.
pub const SCRATCH_FOLDER: &str = ".findings/scratch";
/// Where audit skills for coding agents write their findings.
const AGENTS_FOLDER: &str = ".audit";

impl Settings {
    /// Whether the file of that name may be read.
    pub(crate) fn may_read(&self, name: &str) -> bool {
        if !paths::is_hidden(name) || self.names_as_data(name) {
            return true;
        }
        let is_of_a_finding = paths::is_markdown(name)
            || FileRole::of(name) == FileRole::Test
            || paths::passes_through(name, &["pocs"]);
        !paths::file_name(name).starts_with('.')
            && self.may_enter(paths::parent(name))
            && (is_of_a_finding || paths::under(STATE_FOLDER, name).is_some())
    }

    /// Whether files in the folder of that name may be the audit's own.
    pub(crate) fn may_enter(&self, folder: &str) -> bool {
        let is_closed = |folder: &str| match paths::file_name(folder) {
            STATE_FOLDER | AGENTS_FOLDER => false,
            last if last.eq_ignore_ascii_case(".git") => true,
            _ => !self.leads_to_findings(folder),
        };
        let is_scratch = paths::folders_above(folder)
            .chain([folder])
            .any(|it| paths::ends_with(it, SCRATCH_FOLDER));
        !is_scratch && !paths::hidden_parts(folder).any(is_closed)
    }

    /// Whether `folder`, `include` or `report.folder` spells out a path into the folder of that name.
    pub(crate) fn leads_to_findings(&self, folder: &str) -> bool {
        let named = self.folder.iter().chain(&self.include).chain(&self.report.folder);
        named.map(|it| it.trim_start_matches("./")).any(|it| paths::is_within(folder, it))
    }

    /// A program or criteria file is parsed and never quoted, so it may lie anywhere under the root.
    fn names_as_data(&self, name: &str) -> bool {
        let mut named = self.program.iter().chain(self.score.platforms.values());
        [".yaml", ".yml"].iter().any(|extension| name.ends_with(extension))
            && named.any(|it| it.trim_start_matches("./") == name)
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Fixture;

    #[test]
    fn the_settings_open_a_hidden_folder_only_for_findings() {
        let fixture = Fixture::new(
            "--- findings.toml\nfolder = '.mine/findings'\ninclude = ['.git/*.md', '**/*.md']\nprogram = '.config/p.yaml'",
        );
        let may_read = |name| fixture.workspace().settings().may_read(name);
        for name in [
            ".mine/findings/a.md",
            ".mine/pocs/a.py",
            "app/.audit/a.md",
            ".config/p.yaml",
            "node_modules/.pnpm/A.sol",
        ] {
            assert!(may_read(name), "{name}");
        }
        for name in [
            ".env",
            ".mine/key",
            ".mine/Keys.sol",
            ".mine/.a.md",
            ".mine/.ssh/a.md",
            ".git/a.md",
            ".other/a.md",
            ".config/q.yaml",
        ] {
            assert!(!may_read(name), "{name}");
        }
    }
}
