//! Turns the faults in the receipts of a file into diagnostics.

use findings_evidence::{Certainty, Fault, Mistake, ReceiptRow, Totals, receipt};
use findings_text::{paths, plural};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Context, Diagnostic, Fix, Level, Rule, Sink};

/// Fewer references than this may be off by the same number of lines by chance.
const FEWEST_SHIFTED: usize = 3;

/// The entries of the file that have a fault.
pub(crate) fn gather(ctx: &Context) -> Vec<ReceiptRow> {
    let receipts = ctx.file.passages().map(|(file, passage)| receipt(ctx, file, passage));
    receipts.flat_map(|receipt| receipt.faulted().collect::<Vec<_>>()).collect()
}

pub(crate) fn report(ctx: &Context, entries: &[ReceiptRow], rule: &Rule, out: &mut Sink) {
    let own = entries.iter().flat_map(|entry| entry.faults.iter().map(move |fault| (entry, fault)));
    let mut own: Vec<(&ReceiptRow, &Fault)> =
        own.filter(|(_, fault)| fault.problem.rule() == rule.id).collect();
    own.sort_by_key(|(_, fault)| fault.span);
    for shifted in take_shifted(&mut own) {
        report_shift(ctx, &shifted, out);
    }
    for (_, fault) in own {
        let diagnostic = out.report(fault.span, &fault.message).at_most(level(fault.certainty));
        for (title, edits) in &fault.fixes {
            diagnostic.offer(Fix::new(title, edits.clone()));
        }
        show_proof(diagnostic, fault);
    }
    if rule.id == Mistake::UncheckedCode.rule() {
        report_no_code(ctx, out);
    }
}

/// Takes out each group of references into one file that are all off by the same number of lines, if
/// they are at least half of those that are misplaced there.
fn take_shifted<'e>(
    all: &mut Vec<(&'e ReceiptRow, &'e Fault)>,
) -> Vec<Vec<(&'e ReceiptRow, &'e Fault)>> {
    let key = |(entry, fault): &(&'e ReceiptRow, &Fault)| {
        Some((entry.place.as_ref()?.file.name.as_str(), fault.offset?))
    };
    let mut groups: FxHashMap<(&str, isize), Vec<(&ReceiptRow, &Fault)>> = FxHashMap::default();
    let mut of_file: FxHashMap<&str, usize> = FxHashMap::default();
    for (key, pair) in all.iter().filter_map(|pair| Some((key(pair)?, *pair))) {
        groups.entry(key).or_default().push(pair);
        *of_file.entry(key.0).or_default() += 1;
    }
    groups.retain(|(file, _), group| {
        let places: FxHashSet<_> =
            group.iter().filter_map(|(entry, _)| entry.place.as_ref()?.lines).collect();
        places.len() >= FEWEST_SHIFTED && 2 * group.len() >= of_file[file]
    });
    all.retain(|pair| key(pair).is_none_or(|key| !groups.contains_key(&key)));
    groups.into_values().collect()
}

fn report_shift(ctx: &Context, group: &[(&ReceiptRow, &Fault)], out: &mut Sink) {
    let [(ReceiptRow { place: Some(place), .. }, first), others @ ..] = group else { return };
    let offset = first.offset.unwrap_or_default();
    let message = format!(
        "{} references to {} are all {} too {}, so they were probably taken at another commit; pin that one with `commit`, or move them",
        group.len(),
        paths::file_name(&place.file.name),
        plural(offset.unsigned_abs(), "line"),
        if offset > 0 { "early" } else { "late" },
    );
    let gravest = group.iter().map(|(_, fault)| fault.certainty).max().unwrap_or(first.certainty);
    let diagnostic = out.report(first.span, message).at_most(level(gravest));
    let fixes: Option<Vec<_>> = group.iter().map(|(_, fault)| fault.fixes.first()).collect();
    if let Some(fixes) = fixes {
        let edits = fixes.into_iter().flat_map(|(_, edits)| edits.clone()).collect();
        diagnostic.offer(Fix::new(format!("Move all {} to their code", group.len()), edits));
    }
    show_proof(diagnostic, first);
    for (_, fault) in others {
        diagnostic.related(&ctx.file.path, fault.span, &fault.message);
    }
}

/// With no source at all, one message stands for every reference of the file.
fn report_no_code(ctx: &Context, out: &mut Sink) {
    if !ctx.is_indexed() || ctx.listing().has_source() {
        return;
    }
    let totals = Totals::of(ctx, ctx.file);
    if let Some((_, first)) = ctx.file.passages().next().filter(|_| totals.unchecked > 0) {
        let count = plural(totals.unchecked, "reference");
        out.report(first.anchor(), format!("no source code was found under the root, which leaves {count} unchecked; open the audited code's folder, or name it as the root"));
    }
}

fn show_proof(diagnostic: &mut Diagnostic, fault: &Fault) {
    if let Some((place, note)) = &fault.proof
        && let Some(lines) = place.lines
    {
        let text = &place.file.text;
        diagnostic.related(&place.file.path, text.trim(text.lines_span(lines)), *note);
    }
}

const fn level(certainty: Certainty) -> Level {
    match certainty {
        Certainty::Hunch => Level::Hint,
        Certainty::Possible => Level::Info,
        Certainty::Likely => Level::Warning,
        Certainty::Certain => Level::Error,
    }
}
