//! Diagnostics for people and for programs.

use crate::Context;
use annotate_snippets::{AnnotationKind, Renderer, Snippet};
use findings_lint::{Diagnostic, Level, Safety};
use findings_report::sarif::Checked;
use findings_text::{Span, plural};
use serde::Serialize;

use crate::audit::NO_FINDINGS;
use crate::printable;
use findings_evidence::{NOT_CHECKED, Totals};

/// Each diagnostic under its source line, in colour.
pub fn text(file: &Checked) -> String {
    let renderer = Renderer::styled().term_width(120);
    file.diagnostics.iter().map(|diagnostic| render(&renderer, file, diagnostic) + "\n\n").collect()
}

fn render(renderer: &Renderer, file: &Checked, diagnostic: &Diagnostic) -> String {
    /// How much of a very long line is handed to the renderer, on each side of the fault.
    const REACH: usize = 2000;
    let number = file.text.line_of(diagnostic.span.start);
    let line = file.text.line_span(number);
    let start = diagnostic.span.start.min(line.end);
    let end = diagnostic.span.end.clamp(start, line.end.min(start + REACH));
    let part = |from: usize, to: usize| printable(file.text.slice(Span::new(from, to)));
    let (before, fault) =
        (part(line.start.max(start.saturating_sub(REACH)), start), part(start, end));
    let source = format!("{before}{fault}{}", part(end, line.end.min(end + REACH)));
    let level = match diagnostic.level {
        Level::Error => annotate_snippets::Level::ERROR,
        Level::Warning => annotate_snippets::Level::WARNING,
        Level::Info => annotate_snippets::Level::INFO,
        Level::Hint => annotate_snippets::Level::HELP.with_name("hint"),
    };
    let caret = AnnotationKind::Primary.span(before.len()..before.len() + fault.len());
    let snippet =
        Snippet::source(&source).line_start(number).path(printable(&file.path)).annotation(caret);
    let help = diagnostic
        .fixes
        .first()
        .map(|fix| annotate_snippets::Level::HELP.with_name("fix").message(printable(&fix.title)));
    renderer.render(&[level
        .primary_title(printable(&diagnostic.message))
        .id(diagnostic.rule)
        .element(snippet)
        .elements(help)])
}

#[derive(Serialize)]
pub struct Row<'a> {
    path: &'a str,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
    rule: &'a str,
    level: Level,
    message: &'a str,
}

pub fn json(files: &[Checked]) -> Vec<Row<'_>> {
    let rows = files.iter().flat_map(|file| {
        file.diagnostics.iter().map(|Diagnostic { rule, level, span, message, .. }| {
            let ((line, column), (end_line, end_column)) =
                (file.text.line_column(span.start), file.text.line_column(span.end));
            Row {
                path: &file.path,
                line,
                column,
                end_line,
                end_column,
                rule,
                level: *level,
                message,
            }
        })
    });
    rows.collect()
}

pub fn short(files: &[Checked]) -> String {
    let line = |Row { path, line, column, level, rule, message, .. }| {
        format!("{path}:{line}:{column}: {level}[{rule}]: {}\n", message.replace('\n', " "))
    };
    json(files).into_iter().map(line).collect()
}

/// Workflow commands. The escaping keeps a finding's text from starting a command of its own.
pub fn github(files: &[Checked]) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let line = |Row { path, line, column, end_line, end_column, rule, level, message }| {
        let command = if level >= Level::Warning { level.to_string() } else { "notice".to_owned() };
        let file = data(path).replace(':', "%3A").replace(',', "%2C");
        let columns = if line == end_line {
            format!(",col={column},endColumn={end_column}")
        } else {
            String::new()
        };
        format!(
            "::{command} file={file},line={line},endLine={end_line}{columns},title={rule}::{}\n",
            data(message)
        )
    };
    json(files).into_iter().map(line).collect()
}

pub fn summary(ctx: &Context, files: &[Checked], findings: usize, references: Totals) -> String {
    let all = || files.iter().flat_map(|file| &file.diagnostics);
    if findings == 0 && references.is_empty() && all().next().is_none() {
        return NO_FINDINGS.to_owned();
    }
    let at =
        |levels: &[Level]| all().filter(|diagnostic| levels.contains(&diagnostic.level)).count();
    let counts = [
        (at(&[Level::Error]), "error"),
        (at(&[Level::Warning]), "warning"),
        (at(&[Level::Info, Level::Hint]), "suggestion"),
    ];
    let counts: Vec<_> = counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, noun)| plural(*count, noun))
        .collect();
    let fixable = |safety| all().filter(|diagnostic| diagnostic.bulk_fix(safety).is_some()).count();
    let fixes = match (fixable(Safety::SafeOnly), fixable(Safety::AllowUnsafe)) {
        (_, 0) => String::new(),
        (_, all) if !ctx.frontend.takes_flags() => format!(" Quick fixes mend {all}."),
        (0, all) => format!(" `--fix --unsafe-fixes` mends {all}."),
        (safe, all) if safe == all => format!(" `--fix` mends {safe}."),
        (safe, all) => {
            format!(" `--fix` mends {safe}, and {} more with `--unsafe-fixes`.", all - safe)
        }
    };
    let found = if counts.is_empty() { "no problems".to_owned() } else { counts.join(", ") };
    let receipt = match references {
        _ if references.is_empty() => String::new(),
        Totals { unchecked: 0, .. } => {
            format!("\nReferences to the code: {references}. {NOT_CHECKED}")
        }
        _ => format!(
            "\nReferences to the code: {references}; `findings evidence` says why. {NOT_CHECKED}"
        ),
    };
    format!("Checked {}: {found}.{fixes}{receipt}", plural(findings, "finding"))
}
