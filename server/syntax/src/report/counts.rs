//! Reads the numbers of findings that a report states outside its findings.

use findings_text::{Span, Spanned, Text, WordList, word_list};

use super::group::SeverityGroup;
use super::phrase::names_findings;
use crate::markdown::{Markup, heading_text, undress};
use crate::{BlockKind, Severity, StatedCount, Templates};

static COUNT_COLUMNS: WordList = word_list!("count-columns");

/// `findings` are the spans of the report's findings, in order.
pub(crate) fn read(
    text: &Text,
    markup: &Markup,
    findings: &[Span],
    templates: &Templates,
) -> Vec<StatedCount> {
    let starts = std::iter::once(0).chain(findings.iter().map(|span| span.end));
    let ends = findings.iter().map(|span| span.start).chain([text.len()]);
    let mut counts = Vec::new();
    for block in starts.zip(ends).flat_map(|(start, end)| markup.blocks_in(Span::new(start, end))) {
        match block.kind {
            BlockKind::Table => counts.extend(in_table(text, block.span, templates)),
            BlockKind::Heading { .. } => {
                counts.extend(in_line(text, heading_text(text.slice(block.span)), templates))
            }
            kind if kind.is_prose() => counts.extend(
                text.lines_in(block.span).filter_map(|line| in_line(text, line, templates)),
            ),
            _ => {}
        }
    }
    counts
}

/// "High: 2", "High Risk Findings (2)" or "Total findings: 9".
fn in_line(text: &Text, line: &str, templates: &Templates) -> Option<StatedCount> {
    let line = line.trim().trim_end_matches(['.', ')', '*']);
    let (label, count) = line.rsplit_once([':', '(', '：'])?;
    counted(text, label, count, false, templates)
}

fn in_table(text: &Text, table: Span, templates: &Templates) -> Vec<StatedCount> {
    let rows: Vec<Vec<&str>> = text
        .lines_in(table)
        .take(16)
        .map(|row| row.trim().trim_matches('|').split('|').collect())
        .collect();
    let [header, _, body @ ..] = rows.as_slice() else { return Vec::new() };
    let counts_findings = |title: &&str| {
        let title = title.trim().to_ascii_lowercase();
        title.is_empty() || COUNT_COLUMNS.iter().any(|word| title.contains(word))
    };
    let total =
        header.iter().skip(1).position(|title| undress(title.trim()).eq_ignore_ascii_case("total"));
    let column = total.or_else(|| header.iter().skip(1).position(counts_findings));
    let counts: Vec<StatedCount> = match (body, column) {
        ([row], _)
            if header
                .iter()
                .filter(|title| SeverityGroup::read(text, title, templates).is_some())
                .count()
                > 1 =>
        {
            header
                .iter()
                .zip(row)
                .filter_map(|(label, count)| counted(text, label, count, true, templates))
                .collect()
        }
        (_, Some(column)) => body
            .iter()
            .filter_map(|row| counted(text, row.first()?, row.get(column + 1)?, true, templates))
            .collect(),
        _ => Vec::new(),
    };
    // A total with no count by severity beside it may be of lines or files.
    if counts.iter().any(|count| count.severity.is_some()) { counts } else { Vec::new() }
}

fn counted(
    text: &Text,
    label: &str,
    count: &str,
    in_table: bool,
    templates: &Templates,
) -> Option<StatedCount> {
    let digits = undress(count.trim());
    let count = Spanned::new(digits.parse::<usize>().ok()?, text.span_of(digits));
    if let Some(group) = SeverityGroup::read(text, label, templates) {
        return (!group.is_mixed).then_some(StatedCount { severity: group.claim.severity, count });
    }
    let label = undress(label.trim()).to_ascii_lowercase();
    let of_what = label.strip_prefix("total")?.trim_end_matches(" found").trim();
    let is_total = if of_what.is_empty() {
        in_table
    } else {
        !of_what.contains(' ') && names_findings(of_what)
    };
    is_total.then_some(StatedCount { severity: None, count })
}

/// What a report's counts say in all.
pub(super) struct StatedCounts<'a>(pub &'a [StatedCount]);

impl StatedCounts<'_> {
    /// How many findings the report says that it has, and the place of its first count.
    pub fn total(&self) -> Option<(usize, Span)> {
        let stated = self
            .0
            .iter()
            .find(|it| it.severity.is_none())
            .map(|it| (it.count.value, it.count.span));
        let each = Severity::ALL.into_iter().filter_map(|severity| self.of(Some(severity)).next());
        stated.or_else(|| Some((each.fold(0, usize::saturating_add), self.0.first()?.count.span)))
    }

    /// Whether findings of these severities are as many as it states. It may leave severities out, count
    /// one in parts, and say a number twice.
    pub fn agrees_with(&self, severities: &[Option<Severity>]) -> bool {
        let held = |severity| severities.iter().filter(|it| **it == severity).count();
        let is_stated = |severity, count: usize| {
            self.of(severity).any(|it| it == count)
                || self.of(severity).fold(0, usize::saturating_add) == count
        };
        let mut counted = Severity::ALL
            .into_iter()
            .map(Some)
            .filter(|it| self.of(*it).next().is_some())
            .peekable();
        let has_parts = counted.peek().is_some();
        self.0.is_empty()
            || self.total().is_some_and(|(total, _)| total == severities.len())
            || self.of(None).any(|total| total == severities.len())
            || (has_parts && counted.all(|severity| is_stated(severity, held(severity))))
    }

    /// How many more findings of some severity it states than there are.
    pub fn lacks(&self, severities: &[Option<Severity>]) -> usize {
        let lack = |severity| {
            let held = severities.iter().filter(|it| **it == severity).count();
            self.of(severity).next().unwrap_or(0).saturating_sub(held)
        };
        Severity::ALL.into_iter().map(Some).map(lack).fold(0, usize::saturating_add)
    }

    fn of(&self, severity: Option<Severity>) -> impl Iterator<Item = usize> {
        self.0.iter().filter(move |it| it.severity == severity).map(|it| it.count.value)
    }
}
