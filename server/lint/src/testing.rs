//! Tests a rule with text: files, with carets under all that it should report.

use findings_workspace::Snapshot;
use findings_workspace::testing::Fixture;

use crate::{Diagnostic, Rule, Safety, check, check_source, fix_all};

/// Checks that `rule` reports what the carets of `files` mark and nothing else, with LF and with
/// CRLF, and that fixes settle. The words after the carets must occur in the message.
#[track_caller]
pub(crate) fn case(rule: &Rule, files: &str) -> Case {
    let [case, _] = ["\n", "\r\n"].map(|newline| {
        let case =
            Case { rule: rule.id, fixture: Fixture::with_newline(&with_header(files), newline) };
        case.assert_marks();
        assert_fixes_settle(&case.fixture.snapshot);
        case
    });
    case
}

/// Text with no `--- path` line is one finding.
pub(crate) fn with_header(files: &str) -> String {
    let files = files.trim_start_matches('\n');
    if files.starts_with("--- ") {
        files.to_owned()
    } else {
        format!("--- findings/example.md\n{files}")
    }
}

pub(crate) struct Case {
    rule: &'static str,
    pub fixture: Fixture,
}

impl Case {
    pub(crate) fn unchecked(rule: &Rule, files: &str) -> Self {
        Self { rule: rule.id, fixture: Fixture::new(files) }
    }

    /// The rule's diagnostics, each with the name of its file.
    pub(crate) fn diagnostics(&self) -> Vec<(String, Diagnostic)> {
        let ws = self.fixture.workspace();
        let all = ws.documents().flat_map(|file| {
            check(&ws, file).into_iter().map(|found| (ws.name_of(&file.path), found))
        });
        let mut all: Vec<_> = all.collect();
        for file in ws.sources().iter() {
            all.extend(check_source(&ws, file).into_iter().map(|found| (file.name.clone(), found)));
        }
        all.sort_by(|a, b| a.0.cmp(&b.0));
        assert!(all.iter().all(|(_, found)| found.rule != "internal-error"), "{all:#?}");
        all.into_iter().filter(|(_, found)| found.rule == self.rule).collect()
    }

    /// Checks the file after the first fix of the first diagnostic: it must hold `expected`.
    #[track_caller]
    pub(crate) fn fixed(self, expected: &str) -> Self {
        let (name, diagnostic) = self.diagnostics().into_iter().next().expect("no diagnostic");
        let (path, mut snapshot) = (self.fixture.path(&name), self.fixture.snapshot.clone());
        snapshot.simulate(
            &diagnostic
                .fixes
                .first()
                .expect("no fix")
                .change(self.fixture.workspace().document(&path).unwrap()),
        );
        let text = snapshot.workspace().file(&name).unwrap().text.clone();
        assert!(text.contains(expected), "expected {expected:?} in:\n{}", text.as_str());
        self
    }

    #[track_caller]
    fn assert_marks(&self) {
        let ws = self.fixture.workspace();
        let show = |name: &str, span: findings_text::Span| {
            let text = ws.file(name).unwrap().text.clone();
            // Carets mark one line, and cannot mark an empty span.
            let line = text.line_around(span.start);
            let end =
                span.end.min(line.end).max(text.ceil_char_boundary(span.start + 1).min(line.end));
            format!(
                "{name}:{:?} {:?}",
                text.line_column(span.start),
                &text[span.start.min(end)..end]
            )
        };
        let mut marks: Vec<_> = self.fixture.marks.iter().collect();
        marks.sort_by_key(|mark| (&mark.name, mark.span.start));
        let found = self.diagnostics();
        let expected: Vec<_> = marks.iter().map(|mark| show(&mark.name, mark.span)).collect();
        let actual: Vec<_> = found.iter().map(|(name, found)| show(name, found.span)).collect();
        assert_eq!(
            actual,
            expected,
            "{:#?}",
            found.iter().map(|(_, found)| &found.message).collect::<Vec<_>>()
        );
        for (mark, (_, found)) in marks.iter().zip(&found) {
            assert!(
                found.message.contains(&mark.note),
                "expected {:?} in {:?}",
                mark.note,
                found.message
            );
        }
    }
}

#[track_caller]
fn assert_fixes_settle(snapshot: &Snapshot) {
    let ws = snapshot.workspace();
    for file in ws.documents() {
        let Some(fixed) = fix_all(&ws, file, Safety::AllowUnsafe) else { continue };
        let mut after = snapshot.clone();
        after.set_text(&file.path, fixed.text.clone());
        let ws = after.workspace();
        let again = fix_all(&ws, ws.document(&file.path).unwrap(), Safety::AllowUnsafe);
        assert!(again.is_none(), "fixes do not settle:\n{}", fixed.text.as_str());
    }
}
