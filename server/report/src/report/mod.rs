//! `findings report`: what a firm sends to its client.
//!
//! It states what can be counted, and quotes the auditor for everything else. It draws no
//! conclusion of its own.

mod entry;
mod fixes;
mod gate;
mod ids;
mod inert;
mod model;
mod pdf;
mod render;
mod renumber;
mod shape;
mod system;
mod texts;
mod typed;

use std::path::Path;
use std::sync::Arc;

use findings_lint::{Diagnostic, Level};
use findings_map::Map;
use findings_platforms::criteria::Criteria;
use findings_syntax::{Severity, slug};
use findings_text::{markdown, one_line};
use findings_workspace::{FileKind, Filed, ReadError, Workspace, provenance, report_texts};
use rustc_hash::FxHashSet;

pub use self::fixes::back_to_audited;
pub use self::gate::{Hurdle, Obstacle, in_settings, obstacles};
pub use self::ids::assign_ids;
pub use self::model::*;
pub use self::pdf::pages;
pub use self::render::{Look, RenderError};
pub use self::renumber::{Renumbering, Rewritten, renumber};
pub use self::shape::UnknownPart;
use self::texts::Texts;
use crate::Caveat;
use crate::record::{Peer, Peers};

/// Reads an image under the root.
pub type ReadImage<'a> = &'a dyn Fn(&Path) -> Result<Vec<u8>, ReadError>;

/// The report of `findings`, and what its author should know before sending it.
pub fn build(
    ws: &Workspace,
    findings: &[Filed],
    left_out: usize,
    read_image: ReadImage,
) -> Result<(Report, Vec<Caveat>), UnknownPart> {
    let settings = &ws.settings().report;
    let mut texts = Texts {
        ws,
        read_image,
        peers: Peers::default(),
        notes: unfinished(ws, findings),
        embedded: Default::default(),
    };
    texts.notes.extend(shape::doubts(ws, findings));
    let checkout = system::checkout(ws, &mut texts.notes);
    let audited = checkout.as_ref().map(|it| it.snapshot.workspace());
    let audited = audited.as_ref().unwrap_or(ws);
    let map = Map::of(audited);
    let entries = entries((&map, audited), findings, &mut texts);

    let scale = Severity::ALL.into_iter().map(Some).chain([None]);
    let tallies = scale
        .map(|severity| Tally::of(severity, entries.iter().filter(|it| it.severity == severity)));
    // "No Critical findings" is news, but not if a filter hid them.
    let is_news =
        |tally: &Tally| left_out == 0 && tally.severity.is_some_and(|it| it <= Severity::Low);
    let mut modules = system::modules(&map, &entries);
    let line = |text: &Option<String>| text.as_deref().map(one_line);
    let folder = ws.root().file_name().unwrap_or_default().to_string_lossy();
    let report = Report {
        project: line(&settings.project).unwrap_or_else(|| one_line(&folder)),
        client: line(&settings.client),
        firm: line(&settings.firm),
        auditors: settings.auditors.iter().map(|name| one_line(name)).collect(),
        date: line(&settings.date).unwrap_or_else(|| ws.today().strftime("%-d %B %Y").to_string()),
        version: line(&settings.version),
        paper: settings.paper,
        parts: shape::parts(&mut texts)?,
        summary: texts.read(report_texts::SUMMARY),
        definitions: texts
            .read(report_texts::SEVERITIES)
            .unwrap_or_else(|| definitions(ws, &entries)),
        summary_defines: settings.sections.is_none(),
        severities: tallies.filter(|tally| tally.count > 0 || is_news(tally)).collect(),
        total: Tally::of(None, entries.iter()),
        left_out,
        scope: system::scope(audited, checkout.as_deref(), &map, &mut texts),
        conclusions: texts.conclusions(&mut modules),
        modules,
        drawing: (!map.contracts.is_empty()).then(|| {
            findings_map::View::new(&map).with_only(audited, findings.to_vec()).drawing().svg
        }),
        diagrams: Default::default(),
        findings: entries,
        risks: texts.read(report_texts::RISKS),
        disclaimer: texts.read(report_texts::DISCLAIMER),
        confidence_threshold: settings.confidence_threshold,
    };
    Ok((report, texts.finish()))
}

/// A table of the severities of the audit's platform, and of any other that a finding has.
fn definitions(ws: &Workspace, entries: &[Entry]) -> String {
    let [own, usual] = [ws.settings().platform.as_deref().unwrap_or("generic"), "generic"]
        .map(|it| ws.criteria_of(it).ok());
    let meaning = |criteria: &Option<Arc<Criteria>>, severity| {
        Some(criteria.as_ref()?.accepted().find(|it| it.severity == severity)?.definition.clone())
    };
    let row = |severity: Severity| {
        let is_used = entries.iter().any(|it| it.severity == Some(severity));
        let text =
            meaning(&own, severity).or_else(|| meaning(&usual, severity).filter(|_| is_used))?;
        (is_used || severity != Severity::Gas)
            .then(|| format!("\n| **{severity}** | {} |", markdown::inline(&text)))
    };
    format!(
        "| Severity | Meaning |\n|---|---|{}",
        String::from_iter(Severity::ALL.into_iter().filter_map(row))
    )
}

fn entries(system: (&Map, &Workspace), findings: &[Filed], texts: &mut Texts) -> Vec<Entry> {
    let findings = ids::in_report_order(findings);
    let (mut taken, mut places) = (FxHashSet::default(), Vec::new());
    for (filed @ (_, finding), number) in findings.iter().copied().zip(1_usize..) {
        let id = finding.id.as_ref().map(|id| one_line(&id.value));
        let mut anchor = format!("finding-{}", slug(id.as_ref().unwrap_or(&number.to_string())));
        if !taken.insert(anchor.clone()) {
            anchor = format!("{anchor}--{number}");
        }
        let name = markdown::inline(&id.unwrap_or_else(|| finding.title_line()));
        let is_shown = shape::shows(texts.ws, shape::FINDINGS);
        texts.peers.add(filed, Peer { name, anchor: is_shown.then(|| anchor.clone()) });
        places.push((number, anchor));
    }
    findings
        .into_iter()
        .zip(places)
        .map(|(filed, place)| entry::of(system, filed, place, texts))
        .collect()
}

/// `findings`, and after them the auditor's own texts, which are checked as they are.
fn with_own_texts<'a>(ws: &Workspace<'a>, findings: &[Filed<'a>]) -> Vec<Filed<'a>> {
    let texts = ws.documents().filter(|it| it.kind == FileKind::ReportText);
    findings.iter().copied().chain(texts.flat_map(|it| it.findings())).collect()
}

/// The findings that still have errors or wrong references, or that nobody may have reviewed.
fn unfinished(ws: &Workspace, findings: &[Filed]) -> Vec<Caveat> {
    let passages = with_own_texts(ws, findings);
    let by_file: Vec<&[Filed]> = passages.chunk_by(|a, b| a.0.path == b.0.path).collect();
    let notes = ws.par_map(&by_file, |ws, findings| {
        let mut serious = findings_lint::check(ws, findings[0].0);
        serious.retain(|it: &Diagnostic| gate::is_serious(it) || it.rule == "shared-id");
        let notes = findings.iter().filter_map(|(file, finding)| {
            let mut own = serious.iter().filter(|it| finding.span.covers(it.span));
            let (Some(first), more) = (own.next(), own.count()) else {
                let objection = findings_evidence::receipt(ws, file, finding).objection()?;
                return Some(Caveat::on(file, finding, format!("still {objection}")));
            };
            let kind = if first.level == Level::Error { "an error" } else { "a fault" };
            let more = if more > 0 {
                format!(", and {more} more; run `findings check`")
            } else {
                String::new()
            };
            Some(Caveat::on(
                file,
                finding,
                format!("still has {kind}: {} [{}]{more}", first.message, first.rule),
            ))
        });
        notes.collect::<Vec<_>>()
    });
    let is_scanned =
        |(file, _): &&Filed| ws.name_of(&file.path).split('/').any(|it| it == "sigil-findings");
    let shipped =
        findings.iter().filter(|it| provenance::came_with_the_code(ws, &ws.name_of(&it.0.path)));
    let shipped = shipped
        .map(|(file, finding)| Caveat::on(file, finding, findings_lint::shipped_finding(ws)));
    let scanned = findings.iter().filter(is_scanned).count();
    let scanned = (scanned > 0).then(|| Caveat::general(format!("the report holds {scanned} from sigil-findings; name the findings folder to leave them out")));
    shipped.chain(notes.into_iter().flatten()).chain(scanned).collect()
}
