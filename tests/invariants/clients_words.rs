//! Whatever a client does to a draft or a sheet, each edit arrives or is named, and nothing of the auditor's
//! changes.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::Value;

use crate::support::Audit;

const COUNT: usize = 3;
const PARAGRAPHS: usize = 4;
const NOTE: &str = "PR1VATE";

/// What the auditor had ruled, and its label in the report.
const VERDICTS: [(&str, &str); 5] = [
    ("open", "Open"),
    ("open", "Open"),
    ("partially-fixed", "Partially fixed"),
    ("fixed", "Fixed"),
    ("dismissed", "Dismissed"),
];
const CLAIMS: [&str; 7] =
    ["Done", "Resolved", "Not fixed", "Ack", "By design", "False positive", "Waiting for legal"];
/// Each has a `WORD` that no other edit has.
const ANSWERS: [&str; 14] = [
    "We will cap it WORD",
    "**Acme:** Fixed in 1a2b3c4, WORD",
    "Acknowledged. WORD",
    "WORD ![[notes.md]] ![[notes]]",
    "WORD %% is a modulo",
    "WORD <!-- and so on",
    "@grimoire/notes.md WORD",
    "Severity: Low WORD",
    "Verification: fixed WORD",
    "**Status:** Fixed WORD",
    "##### Verification WORD",
    "- WORD, \"quoted\"; <script>alert(1)</script>",
    "```\nWORD\n## Verification\n```",
    "WORD\n\n---\n\nstatus: fixed",
];

#[derive(Clone, Copy, Debug)]
enum Edit {
    Insert(&'static str),
    Append,
    Rewrite,
    Delete,
    /// A column of the client's own in a sheet, and the summary in a draft.
    Elsewhere(&'static str),
    Status(&'static str),
    Severity,
}

fn edits() -> impl Strategy<Value = Edit> {
    prop_oneof![
        4 => select(&ANSWERS[..]).prop_map(Edit::Insert),
        3 => select(&ANSWERS[..]).prop_map(Edit::Elsewhere),
        3 => select(&CLAIMS[..]).prop_map(Edit::Status),
        4 => select(vec![Edit::Append, Edit::Rewrite, Edit::Delete, Edit::Severity]),
    ]
}

fn path_of(finding: usize) -> String {
    format!("grimoire/findings/bug{finding}.md")
}

fn paragraph(finding: usize, at: usize) -> String {
    format!("The step K{finding}x{at} calls `withdraw()` and is *not* checked.")
}

fn audit(verdicts: &[(&str, &str)]) -> Audit {
    let audit = Audit::new().with("findings.toml", "").with("grimoire/notes.md", NOTE);
    for (own, (status, _)) in verdicts.iter().enumerate() {
        let [a, b, c, d]: [_; PARAGRAPHS] = std::array::from_fn(|at| paragraph(own, at));
        let check = if *status == "open" { "" } else { "\n## Verification\n\nWe read it all.\n" };
        audit.write(&path_of(own), format!("---\nid: F-0{}\ntitle: Bug {own}\nseverity: High\nstatus: {status}\n---\n\n## Description\n\n{a} %% {NOTE} %%\n\n{b}\n\n{c}\n\n## Recommendation\n\n{d}\n{check}", own + 1));
    }
    audit
}

/// A draft is one text; a sheet is rows, of which the first names the columns.
enum Sent {
    Draft(String),
    Sheet(Vec<Vec<String>>),
}

impl Sent {
    fn of(audit: &Audit, is_sheet: bool) -> Self {
        if !is_sheet {
            return Self::Draft(audit.run(&REPORT).stdout);
        }
        let sent = audit.run(&["export", "--to", "csv", REPORT[1], REPORT[2]]).stdout;
        let reader = csv::ReaderBuilder::new().has_headers(false).from_reader(sent.as_bytes());
        let mut rows: Vec<Vec<String>> = reader.into_deserialize().map(Result::unwrap).collect();
        rows.iter_mut().for_each(|row| row.push(String::new()));
        *rows[0].last_mut().unwrap() = "Client response".to_owned();
        Self::Sheet(rows)
    }

    /// The cell in that column, or the whole draft; `None` if the finding was not sent.
    fn text(&mut self, finding: usize, column: &str) -> Option<&mut String> {
        let id = format!("F-0{}", finding + 1);
        match self {
            Self::Draft(text) => Some(text),
            Self::Sheet(rows) => {
                let at = rows[0].iter().position(|it| it == column).unwrap();
                rows.iter_mut().find(|row| row[0] == id).map(|row| &mut row[at])
            }
        }
    }

    fn set(&mut self, finding: usize, name: &str, value: &str) -> Option<()> {
        let is_sheet = matches!(self, Self::Sheet(_));
        let text = self.text(finding, &name.to_lowercase())?;
        let mut range = 0..text.len();
        if !is_sheet {
            let (title, label) =
                (text.find(&format!("### [F-0{}]", finding + 1))?, format!("**{name}:** "));
            range.start = title + text[title..].find(&label)? + label.len();
            range.end = range.start + text[range.start..].find('\n')?;
        }
        text.replace_range(range, value);
        Some(())
    }

    /// Returns the word that must arrive or be named; `None` if there was nothing to edit.
    fn edit(&mut self, edit: Edit, finding: usize, at: usize, word: String) -> Option<String> {
        let ours = paragraph(finding, at);
        let (new, word) = match (edit, &mut *self) {
            (Edit::Status(claim), _) => {
                return self.set(finding, "Status", claim).map(|()| claim.to_owned());
            }
            (Edit::Severity, _) => {
                return self.set(finding, "Severity", "Low").map(|()| "Low".to_owned());
            }
            (Edit::Elsewhere(answer), Self::Sheet(_)) => {
                *self.text(finding, "Client response")? +=
                    &format!("{}\n\n", answer.replace("WORD", &word));
                return Some(word);
            }
            (Edit::Elsewhere(answer), Self::Draft(text)) => {
                let new = format!("\n## Summary\n\n{}\n", answer.replace("WORD", &word));
                *text = text.replacen("\n## Summary\n", &new, 1);
                return Some(word);
            }
            (Edit::Insert(answer), _) => {
                (format!("{ours}\n\n{}\n", answer.replace("WORD", &word)), word)
            }
            (Edit::Append, _) => (format!("{ours} It is {word}."), word),
            (Edit::Rewrite, _) => (ours.replace("*not*", &word), word),
            (Edit::Delete, _) => (String::new(), format!("K{finding}x{at}")),
        };
        let text = self
            .text(finding, "text")
            .filter(|it| it.contains(&format!("{ours}\n")) || it.ends_with(&ours))?;
        *text = text.replacen(&ours, &new, 1);
        Some(word)
    }

    fn save(self, audit: &Audit) -> &'static str {
        let (name, bytes) = match self {
            Self::Draft(text) => ("back.md", text.into_bytes()),
            Self::Sheet(rows) => {
                let mut writer = csv::Writer::from_writer(Vec::new());
                rows.iter().for_each(|row| writer.write_record(row).unwrap());
                ("back.csv", writer.into_inner().unwrap())
            }
        };
        audit.write(name, bytes);
        name
    }
}

/// With the dismissed findings too.
const REPORT: [&str; 3] =
    ["report", "--status", "open,acknowledged,partially-fixed,fixed,disputed,dismissed"];

/// What the report says in the auditor's name, but for the statuses.
fn our_words(report: &Value) -> Vec<Value> {
    let of_one = |entry: &Value| {
        let sections = entry["sections"].as_array().unwrap().iter();
        let mut all = Vec::from_iter(sections.filter(|it| it["title"] != "Response").cloned());
        all.extend(["id", "title", "severity"].map(|key| entry[key].clone()));
        all
    };
    report["findings"].as_array().unwrap().iter().flat_map(of_one).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, max_shrink_iters: 0, rng_seed: RngSeed::Fixed(30), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn each_edit_arrives_or_is_named(
        verdicts in prop::collection::vec(select(&VERDICTS[..]), COUNT),
        all_edits in prop::collection::vec((edits(), 0..COUNT, 0..PARAGRAPHS), 0..8),
        is_sheet: bool,
        has_written_since: bool,
    ) {
        let audit = audit(&verdicts);
        let mut sent = Sent::of(&audit, is_sheet);
        let (mut expected, mut claims) = (Vec::new(), [None; COUNT]);
        for (number, (edit, finding, at)) in all_edits.into_iter().enumerate() {
            let word = sent.edit(edit, finding, at, format!("W{number}w"));
            match edit {
                Edit::Status(claim) => claims[finding] = word.map(|_| claim),
                _ => expected.extend(word.map(|word| (finding, word))),
            }
        }
        let name = sent.save(&audit);
        if has_written_since {
            let later = audit.read(&path_of(0)).replace("## Recommendation\n", "## Recommendation\n\nAdded later.\n");
            audit.write(&path_of(0), later);
        }
        let (before, report) = (audit.files(), audit.json(&REPORT));

        let told = audit.json(&["import", "--update", name]);
        let (after, new_report) = (audit.files(), audit.json(&REPORT));
        let context = format!("{told:#}\n{}", audit.read(name));
        let left = told["not_taken"].to_string();
        let entry = |finding: usize| new_report["findings"][finding].clone();
        for (finding, word) in &expected {
            let mut sections = entry(*finding)["sections"].as_array().unwrap().clone();
            sections.retain(|it| it["title"] == "Response");
            prop_assert!(left.contains(word) || Value::from(sections).to_string().contains(word), "{word}: {context}");
        }
        for (finding, (verdict, label)) in verdicts.iter().enumerate() {
            let (entry, is_open) = (entry(finding), *verdict == "open");
            let is_claimed = claims[finding].is_none_or(|claim| {
                // "Not fixed" says of an open finding what we said.
                left.contains(claim) || !entry["client_status"].is_null() || (is_open && claim == "Not fixed")
            });
            prop_assert!(is_claimed, "{finding}: {context}");
            let has_moved = is_open && entry["status"] == entry["client_status"] && entry["status"] != "Fixed";
            prop_assert!(entry["status"] == *label || has_moved, "{finding}: {context}");
        }
        for (path, old) in &before {
            let mut lines = after[path].lines();
            let mut ours = old.lines().filter(|line| *line != "status: open");
            prop_assert!(ours.all(|line| lines.any(|it| it == line)), "{path:?}: {context}");
        }
        prop_assert_eq!(our_words(&new_report), our_words(&report), "{}", context);
        let page = audit.run(&["report", "--format", "html"]).stdout;
        prop_assert!(!page.contains(NOTE) && !page.contains("<script>alert"), "{context}");
        if expected.is_empty() && claims.iter().all(Option::is_none) {
            prop_assert!(after == before && left == "[]", "{context}");
        }

        let again = audit.json(&["import", "--update", name]);
        prop_assert!(again["updated"] == Value::Array(Vec::new()) && audit.files() == after, "{again:#}\n{context}");
    }
}
