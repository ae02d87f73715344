//! From a finding to another that it refers to, and back.

use findings_text::markdown;
use findings_workspace::{Filed, Reference, Target};

use crate::{At, Completion, CompletionKind, Feature, Hover, Link};

pub(crate) struct References;

impl Feature for References {
    fn hover(&self, at: &At) -> Option<Hover> {
        let reference = reference_at(at)?;
        let (file, finding) = reference.target?;
        let (title, name) = (finding.rated_heading(), at.ws.name_of(&file.path));
        let markdown = format!("**{}**\n\n{}", markdown::inline(&title), markdown::code(&name));
        Some(Hover { span: reference.span, markdown })
    }

    fn completions(&self, at: &At) -> Vec<Completion> {
        let Some((own, finding)) = at.finding() else { return Vec::new() };
        let before = at.line_before();
        let after = |opening: &str| {
            let (_, typed) = before.rsplit_once(opening)?;
            (!typed.contains([']', ')', '|', ':'])).then_some(typed)
        };
        let word = before.rsplit(|it: char| !it.is_alphanumeric() && it != '-').next();
        let others =
            at.ws.findings().filter(|it| it.0.path != own.path || it.1.span != finding.span);
        let offer = |(file, other): Filed| {
            let id = other.id.as_ref().map(|id| id.value.clone());
            let stem = file.path.file_stem().filter(|_| !other.in_report);
            let (typed, name, closing) = if let Some(typed) = after("[[") {
                (typed, stem.map(|it| it.to_string_lossy().into_owned()).or(id)?, "]]")
            } else if let Some(typed) = after("](") {
                stem?;
                (typed, at.ws.link_between(&own.path, &file.path), ")")
            } else {
                let typed = word.filter(|it| it.contains('-'))?;
                (typed, id.filter(|id| id.starts_with(typed))?, "")
            };
            let closing = if at.text[at.offset()..].starts_with(closing) { "" } else { closing };
            let span = at.typed(typed);
            let completion = Completion::new(CompletionKind::File, span, &name)
                .inserting(format!("{name}{closing}"))
                .filtered_by(format!("{name} {}", other.heading()));
            Some(completion.detail(other.rated_heading()))
        };
        let is_prose =
            finding.block_at(at.offset().saturating_sub(1)).is_some_and(|it| it.kind.is_prose());
        let may_refer =
            is_prose && (before.contains('[') || word.is_some_and(|it| it.contains('-')));
        if may_refer { others.filter_map(offer).collect() } else { Vec::new() }
    }

    fn definition(&self, at: &At) -> Vec<Target> {
        let target = reference_at(at).and_then(|it| it.target);
        Vec::from_iter(target.map(|(file, finding)| Target::finding(file, finding)))
    }

    /// On a finding's title, those that refer to it.
    fn references(&self, at: &At) -> Vec<Target> {
        let Some((own, finding)) = at.finding().filter(|it| it.1.anchor().touches(at.offset()))
        else {
            return Vec::new();
        };
        let is_own = |it: &Reference| {
            it.target.is_some_and(|it| it.0.path == own.path && it.1.span == finding.span)
        };
        let referring = |filed @ (file, _): Filed| {
            let found = at.ws.references(filed).into_iter().filter(is_own);
            Vec::from_iter(found.map(|it| Target {
                path: file.path.to_path_buf(),
                text: file.text().clone(),
                span: it.span,
            }))
        };
        at.ws.findings().flat_map(referring).collect()
    }

    fn links(&self, at: &At) -> Vec<Link> {
        let link = |reference: Reference| {
            let (file, finding) = reference.target?;
            Some(Link::new(reference.span, &file.path, Some(finding.line())))
        };
        at.findings().flat_map(|it| at.ws.references(it)).filter_map(link).collect()
    }
}

fn reference_at<'a>(at: &At<'a>) -> Option<Reference<'a>> {
    at.ws.references(at.finding()?).into_iter().find(|it| it.whole.touches(at.offset()))
}

#[cfg(test)]
mod tests {
    use findings_workspace::testing::Fixture;

    use crate::testing::ask;

    const OTHER: &str = "--- findings/stale.md\n---\nid: F-01\ntitle: Stale price\n---\n--- findings/z.md\n---\ntitle: Z\n---\n";

    #[test]
    fn each_form_is_completed_and_followed() {
        for (typed, inserted) in [("[[st$0", "stale]]"), ("[it]($0)", "stale.md"), ("F-$0", "F-01")]
        {
            let offered = ask(&format!("{OTHER}See {typed}"), crate::completions);
            assert!(offered.iter().any(|it| it.edit.text == inserted), "{typed}");
        }
        for written in ["[[st$0ale]]", "[i$0t](stale.md)", "F-$001"] {
            let targets = ask(&format!("{OTHER}See {written}."), crate::definition);
            assert_eq!(targets[0].text.slice(targets[0].span), "Stale price");
        }
    }

    #[test]
    fn a_rename_is_followed_from_either_end() {
        let fixture = Fixture::new(&format!("{OTHER}[[stale|it]], [[F-01]], [it](stale.md#fix)"));
        let after = |from: &str, to: &str| {
            let mut snapshot = fixture.snapshot.clone();
            snapshot.simulate(&crate::renamed(
                &fixture.workspace(),
                &[(&fixture.path(from), &fixture.path(to))],
            ));
            snapshot.workspace().file("findings/z.md").unwrap().text.line(4).to_owned()
        };
        assert_eq!(
            after("findings/stale.md", "findings/h/old price.md"),
            "[[old price|it]], [[F-01]], [it](h/old%20price.md#fix)"
        );
        assert_eq!(
            after("findings/z.md", "findings/h/z.md"),
            "[[stale|it]], [[F-01]], [it](../stale.md#fix)"
        );
    }
}
