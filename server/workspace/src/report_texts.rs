//! The files that hold the auditor's own words for the report. None is a finding, whatever it looks like.

use std::path::Path;

use findings_text::paths;

use crate::Workspace;

pub const SUMMARY: &str = "summary.md";
pub const SCOPE: &str = "scope.md";
pub const CONCLUSIONS: &str = "conclusions.md";
pub const RISKS: &str = "risks.md";
pub const DISCLAIMER: &str = "disclaimer.md";
pub const SEVERITIES: &str = "severities.md";
const BUILT_IN: [&str; 6] = [SUMMARY, SEVERITIES, SCOPE, CONCLUSIONS, RISKS, DISCLAIMER];

/// The name from the root of one of those files.
pub fn name(ws: &Workspace, file: &str) -> String {
    ws.name_of(&ws.report_folder().join(file))
}

/// The file that an entry of `report.sections` would name, from the report's folder.
pub fn file_of(ws: &Workspace, entry: &str) -> String {
    let file = with_extension(entry);
    let folder = name(ws, "");
    paths::endings(&folder).find_map(|it| paths::under(it, &file)).unwrap_or(&file).to_owned()
}

pub fn is_one(ws: &Workspace, path: &Path) -> bool {
    let entries = ws.settings().report.sections.iter().flatten().map(String::as_str);
    let has_its_name = |entry: &&str| path.ends_with(paths::file_name(&with_extension(entry)));
    let mut candidates = BUILT_IN.into_iter().chain(entries).filter(has_its_name);
    candidates.any(|entry| ws.path_of(&name(ws, &file_of(ws, entry))) == path)
}

fn with_extension(entry: &str) -> String {
    if paths::is_markdown(entry) { entry.to_owned() } else { format!("{entry}.md") }
}
