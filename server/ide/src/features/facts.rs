//! What the code does, where a finding speaks of it: a function's facts at its name, and beside each claim
//! the lines that bear on it.

use findings_evidence::{NamedFunction, Shown, functions_at, receipt};
use findings_text::page::{code, strong};
use findings_text::{Page, Span, inline};
use findings_workspace::functions::{Detail, Functions, Summary};
use findings_workspace::{Filed, Target, short_commit};

use crate::{At, Feature, Hint, Hover};

/// The most functions of one name that a hover describes.
const MOST_DESCRIBED: usize = 2;

pub(crate) struct Facts;

impl Feature for Facts {
    fn hover(&self, at: &At) -> Option<Hover> {
        let (_, finding) = at.passage()?;
        let of_function = functions_at(at.ws, finding, at.offset(), |functions, span, meant| {
            Hover { span, markdown: described(functions, meant).hover() }
        });
        of_function.filter(|hover| !hover.markdown.is_empty()).or_else(|| {
            let (span, shown) = claim_at(at)?;
            Some(Hover { span, markdown: listed(at, &shown) })
        })
    }

    fn definition(&self, at: &At) -> Vec<Target> {
        let Some((_, shown)) = claim_at(at) else { return Vec::new() };
        let places =
            shown.lines.iter().filter_map(|it| it.place_now(at.ws, shown.commit.as_deref()));
        places.map(|place| Target::source(&place.file, place.lines)).collect()
    }

    fn hints(&self, at: &At) -> Vec<Hint> {
        let in_view = at.passages().filter(|(_, finding)| finding.span.meets(at.span));
        let all = in_view.flat_map(|filed| claims(at, filed));
        let hint = |(span, shown): (Span, Shown)| Hint {
            offset: span.end,
            label: shown.summary.replace('`', ""),
            is_link: true,
        };
        all.filter(|(span, shown)| shown.is_outright && span.meets(at.span)).map(hint).collect()
    }
}

fn claims(at: &At, (file, finding): Filed) -> impl Iterator<Item = (Span, Shown)> + use<> {
    let rows = receipt(at.ws, file, finding).with_code().into_iter();
    rows.filter_map(|row| Some((row.span, *row.shown?)))
        .filter(|(_, shown)| !shown.lines.is_empty())
}

/// The claim at the cursor, unless that is on a name or a citation, which lead to their own code.
fn claim_at(at: &At) -> Option<(Span, Shown)> {
    let filed @ (_, finding) = at.passage()?;
    let is_inside = |span: Span| span.start <= at.offset() && at.offset() < span.end;
    if finding.code_spans.iter().copied().any(is_inside)
        || finding.citations.iter().any(|it| is_inside(it.span))
    {
        return None;
    }
    claims(at, filed).find(|(span, shown)| shown.is_outright && span.touches(at.offset()))
}

fn listed(at: &At, shown: &Shown) -> String {
    let (functions, mut page) =
        (Functions { ws: at.ws, commit: shown.commit.as_deref() }, Page::new(""));
    page.titled_list(
        "The code that bears on this",
        shown.in_reading_order().into_iter().map(|it| functions.linked(it, "")),
    );
    page.hover()
}

fn described(functions: Functions, meant: &[NamedFunction]) -> Page {
    let mut page = Page::new("");
    for NamedFunction { function, heir } in meant.iter().take(MOST_DESCRIBED) {
        let Some(summary) = Summary::of(functions, function, heir.as_ref()) else { continue };
        let version = functions.commit.map(|commit| format!(" at {}", short_commit(commit)));
        page.paragraph(inline![strong(code(function.qualified_name())), version]);
        summary.write(&mut page, functions, Detail::Brief);
    }
    page
}

#[cfg(test)]
mod tests {
    use crate::testing::{ask, hover};

    const CODE: &str = "--- src/Vault.sol
contract Vault {
    uint256 fee;
    modifier onlyKeeper() { require(msg.sender == keeper); _; }
    function setFee(uint256 to) public onlyKeeper {
        require(to <= 2000, \"cap\");
        fee = to;
    }
    function reset() external { setFee(0); }
}
--- findings/a.md
# The fee is not capped

## Description

";

    #[test]
    fn a_functions_name_shows_its_guards_callers_and_writes_as_links() {
        for name in ["`set$0Fee()`", "`Vault.set$0Fee`", "The set$0Fee function"] {
            let shown = hover(&format!("{CODE}{name} is odd."));
            let links = Vec::from_iter(shown.split("/src/Vault.sol#L").skip(1).map(|it| &it[..1]));
            assert_eq!(links, ["3", "5", "8", "6"], "{shown}");
            assert!(
                shown.contains(", through `onlyKeeper`: `require(msg.sender == keeper);`"),
                "{shown}"
            );
        }
        assert_eq!(hover(&format!("{CODE}They re$0set it.")), "");
    }

    #[test]
    fn a_claim_has_a_hint_that_opens_its_lines() {
        let files = format!("{CODE}`setFee()` does not che$0ck the cap. It is short.");
        let hints = ask(&files, |at| {
            let all = crate::hints(&crate::At::file(at.ws, at.path).unwrap());
            Vec::from_iter(
                all.into_iter().map(|it| (at.text[..it.offset].ends_with("cap."), it.label)),
            )
        });
        assert!(hints.contains(&(true, "4 lines in setFee".into())), "{hints:?}");
        let lines = ask(&files, |at| {
            Vec::from_iter(crate::definition(at).iter().map(|it| it.text.line_of(it.span.start)))
        });
        assert_eq!(lines[0], 5);
        assert!(hover(&files).contains("`require(to <= 2000, \"cap\");`"));
    }
}
