//! From what a finding cites to the code: hover, go to definition, links and completion.

mod complete;
mod hover;
mod paths;

use findings_syntax::{Citation, Finding, Origin};
use findings_text::Span;
use findings_workspace::{Located, PathMatch, Resolution, Target, Workspace, history};

use crate::{At, Completion, Feature, Hint, Hover, Link};

pub(crate) struct Citations;

impl Feature for Citations {
    fn hover(&self, at: &At) -> Option<Hover> {
        let (span, resolution) = cited_at(at)?;
        Some(Hover { span, markdown: hover::describe(&resolution)? })
    }

    fn completions(&self, at: &At) -> Vec<Completion> {
        at.passage().and_then(|(_, finding)| complete::completions(at, finding)).unwrap_or_default()
    }

    fn definition(&self, at: &At) -> Vec<Target> {
        match cited_at(at) {
            Some((_, Resolution::Found(located))) => target(at.ws, &located).into_iter().collect(),
            Some((_, Resolution::Ambiguous(names))) => {
                let lines =
                    at.passage().and_then(|(_, finding)| finding.citation_at(at.offset())?.lines);
                let files = names.iter().filter_map(|name| at.ws.file(name).ok());
                files
                    .map(|file| {
                        Target::source(
                            &file,
                            lines.map(|it| it.value).filter(|it| it.first <= it.last),
                        )
                    })
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    fn links(&self, at: &At) -> Vec<Link> {
        let link = |(span, resolution): (Span, Resolution)| {
            let located = resolution.located()?;
            let target = target(at.ws, &located)?;
            Some(Link::new(
                span,
                &target.path,
                located.lines.map(|_| target.text.line_of(target.span.start)),
            ))
        };
        at.passages()
            .flat_map(|(_, finding)| cited(at.ws, finding, finding.span))
            .filter_map(link)
            .collect()
    }

    fn hints(&self, at: &At) -> Vec<Hint> {
        let shown = at.passages().filter(|(_, finding)| finding.span.meets(at.span));
        let hint = |(citation, located): (&Citation, Located)| {
            let closers =
                at.text[citation.span.end..].bytes().take_while(|it| b"`\"'>".contains(it)).count();
            let is_in_link = at.text[..citation.span.start].ends_with("](");
            let offset = citation.span.end
                + closers
                + usize::from(is_in_link && at.text[citation.span.end..].starts_with(')'));
            (citation.origin != Origin::Fence && citation.span.meets(at.span)).then_some(Hint {
                offset,
                label: covered(&located)?,
                is_link: false,
            })
        };
        shown.flat_map(|(_, finding)| at.ws.cited_lines(finding)).filter_map(hint).collect()
    }
}

/// The functions that the cited lines lie in; or else the contract.
fn covered(located: &Located) -> Option<String> {
    let (outline, lines) = (located.file.outline(), located.valid_lines()?);
    let names: Vec<&str> = outline.callables_in(lines).map(|it| it.name.value.as_str()).collect();
    Some(match names.as_slice() {
        [] => outline.enclosing(lines.first)?.name.value.clone(),
        [only] => format!("{only}()"),
        [first, second] => format!("{first}(), {second}()"),
        [first, rest @ ..] => format!("{first}() and {} more", rest.len()),
    })
}

fn cited_at(at: &At) -> Option<(Span, Resolution)> {
    cited(at.ws, at.passage()?.1, Span::at(at.offset())).next()
}

/// The citations, PoC paths and wiki links that meet `within`, each with what it refers to.
fn cited<'a>(
    ws: &'a Workspace,
    finding: &'a Finding,
    within: Span,
) -> impl Iterator<Item = (Span, Resolution)> + 'a {
    let citations = finding.citations.iter().filter(move |it| it.span.meets(within));
    // The `@` counts as part of its path.
    let pocs = finding
        .poc_paths
        .iter()
        .filter(move |it| it.span.meets(Span::new(within.start, within.end + 1)));
    let notes = finding.wiki_links.iter().filter(move |it| it.span.meets(within));
    citations
        .map(|it| (it.span, ws.resolve(finding, it)))
        .chain(pocs.map(|it| (it.span, own_file(ws, ws.find_path(&it.value)))))
        .chain(notes.map(|it| (it.span, own_file(ws, ws.find_note(&it.value)))))
}

/// A file that the auditor wrote. It is in no audited commit, so no pin applies to it.
fn own_file(ws: &Workspace, found: PathMatch) -> Resolution {
    match found {
        PathMatch::One(name) => match ws.file(&name) {
            Ok(file) => Resolution::Found(Located::new(file, None, None)),
            Err(why) => Resolution::Opaque { name, why },
        },
        PathMatch::Several(names) => Resolution::Ambiguous(names),
        _ => Resolution::Unknown,
    }
}

/// Where the cited code is now. A range that is partly wrong still leads to its part of the file.
fn target(ws: &Workspace, located: &Located) -> Option<Target> {
    let place = history::place_now(
        ws,
        &Located { lines: hover::nearest_lines(located), ..located.clone() },
    )?;
    Some(Target::source(&place.file, place.lines))
}

#[cfg(test)]
mod tests {
    use crate::testing::ask;
    use crate::{At, definition, links};

    const CODE: &str = "--- src/Vault.sol\ncontract Vault {\n    function f() external {\n        g();\n    }\n}\n\
                        --- test/A.t.sol\ncontract A {}\n--- grimoire/tomes/notes.md\n# Notes\n--- findings/a.md\n";

    fn places(files: &str) -> Vec<String> {
        ask(files, |at| {
            definition(at)
                .iter()
                .map(|it| format!("{}:{}", at.ws.name_of(&it.path), it.text.lines_of(it.span)))
                .collect()
        })
    }

    #[test]
    fn every_kind_of_citation_leads_to_its_lines() {
        for (text, place) in [
            ("---\ncontext: [src/Vau$0lt.sol:2-3]\n---", "src/Vault.sol:2-3"),
            ("See Vault.sol#L9-L$04.", "src/Vault.sol:4-5"),
            ("See `Vault::f$0`.", "src/Vault.sol:2-4"),
            ("https://git$0hub.com/o/r/blob/main/src/Vault.sol#L3", "src/Vault.sol:3"),
            ("## PoC\n$0@test/A.t.sol", "test/A.t.sol:1"),
            ("[[tomes/no$0tes]]", "grimoire/tomes/notes.md:1"),
        ] {
            assert_eq!(places(&format!("{CODE}{text}")), [place], "{text}");
        }
    }

    #[test]
    fn pinned_lines_are_followed_to_the_working_copy() {
        let files = "--- A.sol @abc1234\none\ntwo\n--- A.sol\nnew\none\ntwo\n--- findings/a.md\n---\ncommit: abc1234\ncontext: [A.sol:2$0]\n---";
        assert_eq!(places(files), ["A.sol:3"]);
    }

    #[test]
    fn an_ambiguous_path_offers_each_file() {
        assert_eq!(
            places("--- v1/A.sol\n1\n2\n--- v2/A.sol\n1\n2\n--- findings/a.md\nA.so$0l:2"),
            ["v1/A.sol:2", "v2/A.sol:2"]
        );
    }

    #[test]
    fn only_what_exists_is_a_link() {
        let found = ask(&format!("{CODE}$0Vault.sol:3, Gone.sol:1, [[tomes/notes]]"), |at| {
            let all = links(&At::file(at.ws, at.path).unwrap());
            all.iter()
                .map(|link| (at.text.slice(link.span).to_owned(), link.line))
                .collect::<Vec<_>>()
        });
        assert_eq!(found, [("Vault.sol:3".into(), Some(3)), ("tomes/notes".into(), None)]);
    }

    #[test]
    fn a_hint_names_the_function_that_lines_cover() {
        let hints = ask(
            &format!("{CODE}$0See `Vault.sol:3`, [x](Vault.sol#L1), Vault.sol:99 and Vault.sol.$0"),
            |at| {
                crate::hints(at)
                    .into_iter()
                    .map(|it| (at.text[..it.offset].to_owned(), it.label))
                    .collect::<Vec<_>>()
            },
        );
        assert_eq!(
            hints,
            [
                ("See `Vault.sol:3`".into(), "f()".into()),
                ("See `Vault.sol:3`, [x](Vault.sol#L1)".into(), "Vault".into())
            ]
        );
    }
}
