//! Whatever is merged, dismissed or renamed, the report shows each reference leading where it led.

use std::collections::BTreeMap;
use std::fs;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::said;
use crate::support::Audit;

const COUNT: usize = 5;
/// The ways to refer to another finding. It has that `ID`, `NAME` and `PATH`.
const TO_FINDINGS: [&str; 7] = [
    "ID",
    "[[NAME]]",
    "[[NAME|that one]]",
    "[that one](PATH)",
    "[that one][r]\n\n[r]: PATH",
    "[that one](PATH#description)",
    "[[ID]]",
];
/// What each finding has of its `OWN`, under the same label as every other.
const TO_ITS_OWN: [&str; 5] = [
    "![shot](shot.png)",
    "![[shot.png]]",
    "[^1]\n\n[^1]: Note OWN",
    "[the docs]\n\n[the docs]: https://example.com/OWN",
    "[1]",
];

#[derive(Clone, Copy, Debug)]
enum Act {
    Merge,
    Dismiss,
    Rename,
    MoveAway,
}

/// Each lies in a folder of its own, beside its image.
fn path_of(finding: usize) -> String {
    format!("grimoire/findings/d{finding}/bug{finding}.md")
}

/// Each reference stands after a key such as `K2x5`, alone in a paragraph or a cell.
fn references(own: usize, up: &str, targets: &[usize]) -> String {
    let spelt = |form: &str, target: usize| {
        form.replace("ID", &format!("F-0{}", target + 1))
            .replace("NAME", &format!("bug{target}"))
            .replace("PATH", &format!("{up}/d{target}/bug{target}.md"))
    };
    let mut targets = targets.iter().map(|step| (own + step) % COUNT);
    let mut forms = Vec::from_iter(TO_FINDINGS.map(|it| spelt(it, targets.next().unwrap())));
    let table = spelt("| a |\n|---|\n| KEYt [[NAME\\|it]] |", targets.next().unwrap());
    if own < COUNT {
        forms.extend(TO_ITS_OWN.map(|it| it.replace("OWN", &own.to_string())));
    }
    let keyed = forms.iter().enumerate().map(|(at, form)| format!("KEY{at} {form}\n\n"));
    (String::from_iter(keyed) + &table).replace("KEY", &format!("K{own}x"))
}

fn audit(targets: &[Vec<usize>]) -> Audit {
    let summary = references(COUNT, "../findings", &targets[COUNT]);
    let audit = Audit::new().with("findings.toml", "").with("grimoire/report/summary.md", summary);
    for (own, targets) in targets.iter().enumerate().take(COUNT) {
        let (id, text) = (own + 1, references(own, "..", targets));
        audit.write(&path_of(own), format!("---\nid: F-0{id}\ntitle: Bug {own}\nseverity: High\n---\n\n## Description\n\n{text}\n\n## References\n\n[1] Source {own}\n"));
        audit.write(&format!("grimoire/findings/d{own}/shot.png"), format!("GIF89a{own}"));
    }
    audit
}

fn between<'t>(text: &'t str, start: &str, end: &str) -> Option<&'t str> {
    text.split_once(start)?.1.split(end).next()
}

/// For each key in the report: the finding that holds it, and what the reference after it leads to.
fn meanings(audit: &Audit) -> BTreeMap<String, (String, String)> {
    let report = audit.run(&["report", "--format", "html"]).stdout;
    let mut all = BTreeMap::new();
    for part in report.split("<article") {
        let holder = format!("#{}", between(part, "id=\"", "\"").unwrap());
        let keyed = part.lines().filter_map(|line| line.split_once(">K")?.1.split_once(' '));
        for (key, shown) in keyed.filter(|(key, _)| key.contains('x')) {
            let note = between(shown, "<sup>", "</a>").and_then(|it| it.rsplit('>').next());
            let meaning = match note {
                Some(number) => between(part, &format!("<p><sup>{number}</sup>"), "<"),
                None if shown.starts_with('[') && shown[1..].starts_with(char::is_numeric) => {
                    between(part, &format!("{} Source", shown.trim_end_matches("</p>")), "<")
                }
                None => between(shown, "href=\"", "\"").or(between(shown, "src=\"", "\"")),
            };
            // One that names its own finding needs no link.
            let is_itself = shown.starts_with("F-0") && holder.ends_with(&shown[1..4]);
            let meaning = meaning.or(is_itself.then_some(&holder)).unwrap_or(shown).trim();
            all.insert(key.to_owned(), (holder.clone(), meaning.to_owned()));
        }
    }
    all
}

fn rename(audit: &Audit, from: &str, to: &str) {
    let mut client = audit.serve();
    let files = json!([{ "oldUri": client.uri(from), "newUri": client.uri(to) }]);
    let texts = audit.files().into_keys().map(|it| it.to_str().unwrap().replace('\\', "/"));
    let texts = Vec::from_iter(texts.filter(|name| name.ends_with(".md")));
    texts.iter().for_each(|name| client.open(name));
    let edit = client.request("workspace/willRenameFiles", json!({ "files": files }));
    if !edit.is_null() {
        client.apply(&edit);
    }
    texts.iter().for_each(|name| audit.write(name, client.text(name)));
    fs::create_dir_all(audit.path(to).parent().unwrap()).unwrap();
    fs::rename(audit.path(from), audit.path(to)).unwrap();
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, max_shrink_iters: 0, rng_seed: RngSeed::Fixed(28), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn each_reference_means_what_it_meant(
        targets in prop::collection::vec(prop::collection::vec(1..COUNT, TO_FINDINGS.len() + 1), COUNT + 1),
        acts in prop::collection::vec(
            (prop::sample::select(vec![Act::Merge, Act::Dismiss, Act::Rename, Act::MoveAway]), 0..COUNT, 1..COUNT),
            4,
        ),
    ) {
        let audit = audit(&targets);
        let mut expected = meanings(&audit);
        prop_assert_eq!(expected.len(), (COUNT + 1) * (TO_FINDINGS.len() + 1) + COUNT * TO_ITS_OWN.len());
        prop_assert!(expected.values().all(|it| !it.1.contains('<')), "{expected:#?}");
        let mut live = Vec::from_iter((0..COUNT).map(|it| (format!("#finding-f-0{}", it + 1), path_of(it))));
        for (turn, (act, first, step)) in acts.into_iter().enumerate() {
            let (at, others) = (first % live.len(), live.len() - 1);
            let (this, that) = (live[at].clone(), live[(at + 1 + step % others.max(1)) % live.len()].clone());
            match act {
                Act::Merge | Act::Dismiss => {
                    let decision = format!("{act:?}").to_lowercase();
                    said(&audit, &format!("dupes --settle {} --other {} --decision {decision}", this.1, that.1));
                    live.remove(at);
                    expected.retain(|_, it| decision == "merge" || it.0 != this.0);
                    for anchor in expected.values_mut().flat_map(|it| [&mut it.0, &mut it.1]).filter(|it| **it == this.0) {
                        anchor.clone_from(&that.0);
                    }
                }
                Act::Rename | Act::MoveAway => {
                    live[at].1 = match act {
                        Act::Rename => format!("{}/new{turn}.md", this.1.rsplit_once('/').unwrap().0),
                        // It takes the name of another finding.
                        _ => format!("grimoire/findings/far/{turn}/{}", that.1.rsplit_once('/').unwrap().1),
                    };
                    rename(&audit, &this.1, &live[at].1);
                }
            }
            let now = meanings(&audit);
            let changed = expected.iter().filter(|(key, it)| now.get(*key) != Some(it));
            let changed = Vec::from_iter(changed.map(|(key, was)| (key, was, now.get(key))));
            prop_assert!(changed.is_empty(), "{act:?} {this:?} {that:?}: {changed:?}\n{:#?}", audit.files());
        }
    }
}
