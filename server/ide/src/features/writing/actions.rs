//! Starts a finding from a template, names its file, and moves its PoC out.

use findings_poc::{extension, free_name, free_name_in, scaffold};
use findings_syntax::{Finding, Role, Template, file_stem};
use findings_text::{Edit, Span, paths};
use findings_workspace::{Change, FindingFile, Moving, Workspace};

use crate::{Action, At};

pub(super) fn actions(at: &At, file: &FindingFile, finding: &Finding) -> Vec<Action> {
    if at.text.trim_start_matches('\u{FEFF}').trim().is_empty() {
        return whole_templates(at.ws, file, finding);
    }
    [all_sections, rename, move_poc].iter().filter_map(|action| action(at, file, finding)).collect()
}

/// The file's own template; the others too, while no platform is chosen.
fn whole_templates(ws: &Workspace, file: &FindingFile, finding: &Finding) -> Vec<Action> {
    let others = ws.settings().templates().iter().filter(|_| ws.settings().platform.is_none());
    let mut templates: Vec<&Template> = vec![&finding.template];
    for template in others {
        if templates.iter().all(|offered| offered.label != template.label) {
            templates.push(template);
        }
    }
    let insert = |template: &Template| {
        let edit = Edit::replace(file.text().span(), template.skeleton("", None, None, &[], None));
        Action::quick_fix(
            format!("Insert the {} template", template.label),
            Change::editing(file, vec![edit]),
        )
    };
    templates.into_iter().map(insert).collect()
}

fn all_sections(_: &At, file: &FindingFile, finding: &Finding) -> Option<Action> {
    let template = &finding.template;
    if !finding.sections.is_empty() {
        return None;
    }
    let (_, rest) = template.sections.split_first()?;
    let marks = "#".repeat(template.level.into());
    let below: String =
        rest.iter().map(|section| format!("{marks} {}\n\n", section.heading)).collect();
    let change = Change::editing(file, vec![finding.add_section(0, &below)]);
    Some(Action::quick_fix(
        format!("Insert the sections of the {} template", template.label),
        change,
    ))
}

fn rename(at: &At, file: &FindingFile, finding: &Finding) -> Option<Action> {
    let title = finding.title.as_ref()?;
    let head = finding
        .frontmatter()
        .map_or_else(|| at.text.lines_span(at.text.lines_of(title.span)), |fields| fields.span);
    let (stem, wanted) = (file.path.file_stem()?.to_str()?, file_stem(&title.value));
    let is_numbered = stem.rsplit_once('-').is_some_and(|(start, number)| {
        number.parse::<u16>().is_ok() && wanted.starts_with(start) && stem.len() + 1 >= wanted.len()
    });
    if !head.touches(at.offset()) || stem == wanted || is_numbered {
        return None;
    }
    let to = at.ws.free_path(file.path.parent()?, &title.value, |_| false);
    let title = format!("Rename the file to `{}`", to.file_name()?.display());
    Some(Action::refactor(title, Moving::around(at.ws, Change::default().rename(&file.path, to))))
}

/// The code block at the cursor, or else the first of the section.
fn move_poc(at: &At, file: &FindingFile, finding: &Finding) -> Option<Action> {
    let section =
        finding.section_at(at.offset()).filter(|section| section.role == Some(Role::Poc))?;
    let fences = || finding.fences_in(section.span);
    let fence = fences().find(|fence| fence.span.meets(at.span)).or_else(|| fences().next())?;
    let code = finding.slice(fence.code);
    // In a quotation, each line of the code starts with a mark that is not part of it.
    let margin = finding
        .slice(Span::new(at.text.line_start(at.text.line_of(fence.span.start)), fence.span.start));
    if !fence.closed || margin.contains('>') || code.trim().is_empty() {
        return None;
    }
    let pasted = findings_poc::pasted(finding).into_iter().find(|it| it.span == fence.span);
    let assembled = pasted.map(|it| it.as_a_file(at.ws, finding));
    let (name, text) = match (assembled, extension(fence, code)?) {
        (Some(Ok(assembled)), _) => (assembled.name, assembled.text),
        // Without the test that it is part of, the file would not compile. A run asks which that is.
        (Some(Err(_)), _) => return None,
        (None, "sol") => {
            let name = free_name(at.ws, file, finding);
            let text = scaffold(at.ws, finding, &name, Some(code));
            (name, text)
        }
        (None, other) => {
            let beside = free_name(at.ws, file, finding);
            let stem = paths::file_name(&beside).split('.').next()?;
            (free_name_in(at.ws, paths::parent(&beside), stem, other), code.to_owned())
        }
    };
    let reference = Edit::replace(fence.span, format!("@{name}"));
    let change =
        Change::creating(at.ws.path_of(&name), text).edit(&file.path, file.text(), vec![reference]);
    Some(Action::refactor(format!("Move the PoC into `{name}`"), change))
}

#[cfg(test)]
mod tests {
    use findings_workspace::Snapshot;

    use crate::testing::{action_titles, after_action};

    fn text_of(snapshot: &Snapshot, name: &str) -> String {
        snapshot.workspace().file(name).unwrap().text.to_string()
    }

    #[test]
    fn an_empty_file_is_offered_whole_templates() {
        let files = "--- grimoire/findings/a.md\n$0";
        let text =
            text_of(&after_action(files, "Insert the Grimoire template"), "grimoire/findings/a.md");
        assert!(
            text.starts_with("---\ntitle: \nseverity: \n") && text.ends_with("## Recommendation\n"),
            "{text}"
        );
        assert_eq!(action_titles(files).iter().filter(|it| it.contains("Sherlock")).count(), 1);
    }

    #[test]
    fn a_finding_with_no_sections_gets_them_below_its_text() {
        let after =
            after_action("--- findings/a.md\n---\ntitle: A\n---\nA note.$0", "Insert the sections");
        assert!(
            text_of(&after, "findings/a.md")
                .contains("A note.\n\n## Description\n\n## Details\n\n")
        );
    }

    #[test]
    fn a_file_is_renamed_unless_it_has_the_name_or_a_numbered_one() {
        let renames = |name: &str| {
            let titles = action_titles(&format!(
                "--- findings/drain-it.md\n--- findings/{name}.md\n---\ntitle: Drain$0 it\n---"
            ));
            titles.into_iter().filter(|it| it.starts_with("Rename")).collect::<Vec<_>>()
        };
        assert_eq!(renames("draft"), ["Rename the file to `drain-it-2.md`"]);
        assert!(renames("drain-it").is_empty() && renames("drain-it-2").is_empty());
    }

    #[test]
    fn a_poc_moves_whole_and_leaves_its_path() {
        for (language, code, ending) in [
            ("js", "function test_it() public { drain(); }", ".sol"),
            ("python", "print('é')", ".py"),
        ] {
            let files = format!(
                "--- grimoire/findings/a.md\n---\ntitle: A\n---\n## Proof of$0 Concept\n\nRun:\n\n```{language}\n{code}\n```\n\nDone."
            );
            let after = after_action(&files, "Move the PoC");
            let text = text_of(&after, "grimoire/findings/a.md");
            let name = text
                .split_once("Run:\n\n@")
                .and_then(|(_, rest)| rest.strip_suffix("\n\nDone.\n"))
                .unwrap();
            assert!(name.ends_with(ending) && text_of(&after, name).contains(code), "{name}");
        }
    }
}
