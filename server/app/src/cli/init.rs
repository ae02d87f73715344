//! `findings init`. It only ever adds: a second run changes nothing.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use findings_workspace::Settings;
use findings_workspace::settings::{self, Layers};

use super::Status;
use crate::disk;
use crate::git::Git;
use crate::shell::Shell;

#[derive(clap::Args)]
pub struct Args {
    /// The audit's folder [default: --root, or the working directory]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// Where the findings will be submitted
    #[arg(long)]
    platform: Option<String>,
}

pub fn run(args: Args, shell: &Shell) -> Result<Status> {
    let (chosen, problems) =
        Settings::load(Layers { platform: args.platform.as_deref(), ..Layers::default() });
    if let Some(problem) = problems.first() {
        bail!("{}", problem.message);
    }
    let root = args
        .folder
        .map(|folder| shell.absolute(&folder))
        .or(shell.root.clone())
        .unwrap_or(shell.cwd.clone());
    let file = root.join(settings::FILE_NAME);
    if file.symlink_metadata().is_ok() {
        shell.note(format!("{} exists already, and is left as it is.", shell.display(&file)));
        return Ok(Status::Clean);
    }
    for folder in ["grimoire/findings", "grimoire/pocs"].map(|name| root.join(name)) {
        disk::ensure_no_link_leads_out(&root, &folder)?;
        std::fs::create_dir_all(&folder)
            .with_context(|| format!("cannot make {}", shell.display(&folder)))?;
    }
    let head = Git::at(&root).and_then(|git| git.commit("HEAD")).ok();
    disk::create_new(&file, starter(chosen.platform.as_deref(), head.as_deref()))?;
    shell.print(format!(
        "Made {}, grimoire/findings and grimoire/pocs.\nNext: findings new \"<title>\"",
        shell.display(&file)
    ))?;
    if head.is_some() {
        shell.note("This folder is in a git repository. If it has a remote, add grimoire/ to .git/info/exclude so that no finding is pushed.");
    }
    Ok(Status::Clean)
}

fn starter(platform: Option<&str>, head: Option<&str>) -> String {
    let platform = platform
        .map_or("# platform = \"sherlock\"".to_owned(), |name| format!("platform = \"{name}\""));
    let commit = head.unwrap_or("0123abc");
    format!(
        "\
# Where the findings will be submitted. Unset, each finding's own template decides.
{platform}

# The audited commit. With it, cited lines stay right when the code moves.
# commit = \"{commit}\"

# The files under audit. Unset, scope.txt or the contest's README decides.
# scope = [\"src\", \"!src/mocks\"]

# The level of a rule: error, warning, info, hint or off. `findings rule` lists them.
[rules]
# file-name = \"off\"
"
    )
}
