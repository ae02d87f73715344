//! Runs the rules over one file. A rule that panics is reported, and the others go on.

use std::cell::OnceCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use findings_syntax::{Finding, Problem};
use findings_text::{Span, Text};
use findings_workspace::settings::{self, Settings, SettingsProblem};
use findings_workspace::{FileKind, FindingFile, SourceFile, Workspace};

use crate::rules::{self, meta, provenance};
use crate::{Check, Context, Diagnostic, Level, Rule, Sink, faults, suppression};

/// The diagnostics of `file`, in the order of the text.
pub fn check(ws: &Workspace, file: &FindingFile) -> Vec<Diagnostic> {
    check_some(ws, file, &|_| true)
}

/// Those of at least that `level`. A rule that cannot reach it is not run.
pub fn check_from(ws: &Workspace, file: &FindingFile, level: Level) -> Vec<Diagnostic> {
    let mut all = check_some(ws, file, &|rule| {
        rule.level_in(ws.settings()) >= Some(level) || matches!(rule.check, Check::Provenance(_))
    });
    all.retain(|it| it.level >= level);
    all
}

/// Those of the rules that are `wanted`, and perhaps of others that cost nothing more.
pub fn check_some(ws: &Workspace, file: &FindingFile, wanted: Wanted) -> Vec<Diagnostic> {
    let across = rules::all().filter(|it| wanted(it)).flat_map(|rule| check_across(ws, file, rule));
    in_order(check_alone(ws, file, wanted).into_iter().chain(across).collect())
}

type Wanted<'a> = &'a dyn Fn(&Rule) -> bool;

pub(crate) fn in_order(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    diagnostics.sort_by(|a, b| (a.span, b.level, a.rule).cmp(&(b.span, a.level, b.rule)));
    diagnostics.dedup();
    diagnostics.shrink_to_fit();
    diagnostics
}

/// Those of `rule`, if it is one that reads the other findings.
pub(crate) fn check_across(ws: &Workspace, file: &FindingFile, rule: &Rule) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    let (ctx, anchor) = (Context { ws, file }, file.text().line_span(1));
    match rule.check {
        _ if !rules::is_for(rule, file.kind) || !was_read(file) => {}
        Check::Across(check) | Check::AcrossAll(check) | Check::AfterAPause(check) => {
            run(ws.settings(), rule, anchor, &mut diagnostics, |out| check(&ctx, out));
            suppression::apply(&file.document, &mut diagnostics);
        }
        Check::Provenance(check) => {
            run(&Settings::default(), rule, anchor, &mut diagnostics, |out| check(&ctx, out));
        }
        _ => {}
    }
    diagnostics
}

/// Those of all the other rules.
pub(crate) fn check_alone(ws: &Workspace, file: &FindingFile, wanted: Wanted) -> Vec<Diagnostic> {
    let ctx = Context { ws, file };
    let mut diagnostics = Vec::new();
    if was_read(file) {
        diagnostics = match file.kind {
            FileKind::Findings | FileKind::ReportText => check_findings(&ctx, wanted),
            FileKind::Review | FileKind::Note => Vec::new(),
        };
        for rule in rules::all().filter(|it| wanted(it)) {
            let check = match (rule.check, file.kind) {
                (Check::Document(check), kind) if rules::is_for(rule, kind) => check,
                (Check::Review(check) | Check::ReviewedCode(check), FileKind::Review) => check,
                _ => continue,
            };
            run(ws.settings(), rule, file.text().line_span(1), &mut diagnostics, |out| {
                check(&ctx, out)
            });
        }
        check_evidence(&ctx, &mut diagnostics);
    }
    for (rule, check) in meta::ON_ANY_FILE {
        run(ws.settings(), rule, Span::at(0), &mut diagnostics, |out| check(&ctx, out));
    }
    suppression::apply(&file.document, &mut diagnostics);
    in_order(diagnostics)
}

/// The diagnostics of a source file.
pub fn check_source(ws: &Workspace, file: &Arc<SourceFile>) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for rule in rules::all() {
        if let Check::Source(check) = rule.check {
            run(ws.settings(), rule, Span::at(0), &mut diagnostics, |out| check(ws, file, out));
        }
    }
    diagnostics
}

/// The diagnostics of the root as a whole, which are shown on `findings.toml`. That file has `text`,
/// and its `problems` were found while it was read.
pub fn check_root(ws: &Workspace, text: &Text, problems: &[SettingsProblem]) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    let mut report = |rule: &Rule, span: Span, message: &str| {
        run(ws.settings(), rule, span, &mut diagnostics, |out| {
            out.report(span, message);
        });
    };
    for problem in problems {
        let Some(span) = problem.span else { continue };
        let rule = if problem.is_fatal { &meta::INVALID_SETTINGS } else { &meta::UNKNOWN_SETTING };
        report(rule, span, &problem.message);
    }
    let settings = ws.settings();
    let named = settings.program.iter().chain(settings.score.platforms.values());
    let named = named.filter_map(|name| Some((name.as_str(), ws.file(name).ok()?.text.caveat())));
    for (name, caveat) in named.chain([(settings::FILE_NAME, text.caveat())]) {
        if let Some(caveat) = caveat {
            report(&meta::LEGACY_ENCODING, Span::at(0), &format!("`{name}` {caveat}"));
        }
    }
    for sentence in ws.left_out() {
        report(&meta::UNREAD_FINDINGS, Span::at(0), &sentence);
    }
    run(
        &Settings::default(),
        &provenance::CAME_WITH_THE_CODE,
        Span::at(0),
        &mut diagnostics,
        |out| {
            if let Some(sentence) = provenance::shipped_settings(ws) {
                out.report(Span::at(0), sentence);
            }
        },
    );
    diagnostics
}

/// What was not read must not be told that its parts are missing.
fn was_read(file: &FindingFile) -> bool {
    file.unreadable.is_none()
        && file
            .document
            .complaints
            .iter()
            .all(|complaint| complaint.problem != Problem::LimitExceeded)
}

/// The diagnostics of one of a report's findings, when it started at `start`.
struct OfFinding {
    start: usize,
    diagnostics: Vec<Diagnostic>,
}

/// What is said of a report's findings is kept, so there all rules run.
fn check_findings(ctx: &Context, wanted: Wanted) -> Vec<Diagnostic> {
    let file = ctx.file;
    let findings = match file.document.findings.as_slice() {
        [only] => return check_finding(ctx, only, wanted),
        several => several,
    };
    let check_one = |ws: &Workspace, finding: &Arc<Finding>| OfFinding {
        start: finding.span.start,
        diagnostics: check_finding(&Context { ws, file }, finding, &|_| true),
    };
    let checked = ctx.memo_for_each(&file.path, findings, |it| it.fingerprint(), check_one);
    let mut diagnostics = Vec::new();
    for (finding, checked) in findings.iter().zip(checked) {
        let moved_by = finding.span.start.cast_signed() - checked.start.cast_signed();
        diagnostics.extend(checked.diagnostics.iter().map(|it| it.shifted(&file.path, moved_by)));
    }
    diagnostics
}

fn check_evidence(ctx: &Context, diagnostics: &mut Vec<Diagnostic>) {
    // The first rule gathers the faults, so that a panic is reported under a rule's name.
    let (gathered, anchor) = (OnceCell::new(), ctx.file.text().line_span(1));
    let mut found = Vec::new();
    for rule in rules::all().filter(|rule| matches!(rule.check, Check::Evidence)) {
        run(ctx.settings(), rule, anchor, &mut found, |out| {
            faults::report(ctx, gathered.get_or_init(|| faults::gather(ctx)), rule, out);
        });
    }
    let stands_in =
        |id| rules::all().any(|it| it.id == id && matches!(it.check, Check::ReviewedCode(_)));
    found.retain(|fault| {
        !diagnostics.iter().any(|it| it.span.covers(fault.span) && stands_in(it.rule))
    });
    diagnostics.append(&mut found);
}

fn check_finding(ctx: &Context, finding: &Finding, wanted: Wanted) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    if finding.complaints.iter().any(|complaint| complaint.problem == Problem::LimitExceeded) {
        return diagnostics;
    }
    for rule in rules::all().filter(|rule| rules::is_for(rule, ctx.file.kind) && wanted(rule)) {
        if let Check::Finding(check) = rule.check {
            run(ctx.settings(), rule, finding.anchor(), &mut diagnostics, |out| {
                check(ctx, finding, out)
            });
        }
    }
    diagnostics
}

fn run(
    settings: &Settings,
    rule: &Rule,
    anchor: Span,
    diagnostics: &mut Vec<Diagnostic>,
    check: impl FnOnce(&mut Sink),
) {
    let level = match settings.rules.get(rule.id).map(|it| Level::set_by(*it)) {
        Some(None) => return,
        stated => stated.flatten(),
    };
    let mut sink = Sink::new(rule);
    if catch_unwind(AssertUnwindSafe(|| check(&mut sink))).is_err() {
        let mut failure = Sink::new(&meta::INTERNAL_ERROR);
        failure.report(
            anchor,
            format!(
                "the rule `{}` failed here and was skipped; this is a bug in findings",
                rule.id
            ),
        );
        diagnostics.append(&mut failure.diagnostics);
        return;
    }
    let leveled = |diagnostic: Diagnostic| Diagnostic {
        level: level.unwrap_or(diagnostic.level),
        ..diagnostic
    };
    diagnostics.extend(sink.diagnostics.into_iter().map(leveled));
}

#[cfg(test)]
mod tests {
    use findings_workspace::testing::Fixture;

    use super::*;

    #[test]
    fn a_rule_that_panics_is_reported_in_place_of_what_it_said() {
        let fixture = Fixture::new("");
        let mut diagnostics = Vec::new();
        run(
            fixture.workspace().settings(),
            &meta::LIMIT_EXCEEDED,
            Span::at(3),
            &mut diagnostics,
            |out| {
                out.report(Span::at(0), "half a thought");
                panic!("a bug");
            },
        );
        let said: Vec<_> =
            diagnostics.iter().map(|diagnostic| (diagnostic.rule, diagnostic.span)).collect();
        assert_eq!(said, [("internal-error", Span::at(3))]);
    }
}
