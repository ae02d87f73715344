//! `findings init`. It only ever adds: a second run changes nothing.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use findings_syntax::Shape;
use findings_workspace::Settings;
use findings_workspace::settings::{self, Layers};

use super::Status;
use crate::disk;
use crate::git::Git;
use crate::project::Project;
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
    let shipped = shipped_reports(shell, &root)?;
    disk::create_new(&file, starter(chosen.platform.as_deref(), head.as_deref(), &shipped))?;
    shell.print(format!(
        "Made {}, grimoire/findings and grimoire/pocs.\nNext: findings new \"<title>\"",
        shell.display(&file)
    ))?;
    for name in &shipped {
        shell.note(format!(
            "{name} came with the code, so it is under `exclude`; if it is yours, take it out."
        ));
    }
    if head.is_some() {
        shell.note("This folder is in a git repository. If it has a remote, add grimoire/ to .git/info/exclude so that no finding is pushed.");
    }
    Ok(Status::Clean)
}

/// The reports that are committed beside the code, outside any findings folder. They are most
/// likely earlier audits, whose findings must not end up in this one's report.
fn shipped_reports(shell: &Shell, root: &Path) -> Result<Vec<String>> {
    let project =
        Project::open(&Shell { cwd: shell.cwd.clone(), root: Some(root.to_owned()) }, &[], None)?;
    let ws = project.workspace();
    let reports = project.files().into_iter().filter(|file| file.document.shape == Shape::Report);
    let is_shipped = |name: &String| {
        !name.split('/').any(|folder| folder.ends_with("findings"))
            && matches!(ws.file_at("HEAD", name), Ok(Some(_)))
    };
    Ok(reports.map(|file| ws.name_of(&file.path)).filter(is_shipped).collect())
}

fn starter(platform: Option<&str>, head: Option<&str>, shipped: &[String]) -> String {
    let exclude =
        toml::Value::from(shipped.iter().map(|name| settings::glob_of(name)).collect::<Vec<_>>());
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

# Markdown that holds no findings of yours, such as earlier audits.
exclude = {exclude}

# The level of a rule: error, warning, info, hint or off. `findings rule` lists them.
[rules]
# file-name = \"off\"
"
    )
}
