//! What stands between a draft and a report that can be signed.

use std::collections::BTreeSet;
use std::path::Path;

use findings_lint::{Diagnostic, Level};
use findings_poc::PocOutcome;
use findings_syntax::{Finding, MERGED_FROM, Status, id_key};
use findings_text::phrases::Words;
use findings_text::{Span, Text, WordList, ends_sentence, listed, markdown, shortened, word_list};
use findings_workspace::{
    FileKind, Filed, FindingFile, UNREAD_FINDINGS, Unexplained, Workspace, history, provenance,
    settings, short_commit, team,
};
use rustc_hash::FxHashMap;

static DENIALS: WordList = word_list!("denials");

/// The warnings that would make the report say something false.
const MISLEADING: [&str; 4] =
    ["unknown-status", "count-mismatch", "dead-reference", "id-severity-mismatch"];

/// The items of the checklist, in its order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Hurdle {
    Error,
    Unfinished,
    Contradiction,
    UnverifiedFix,
    UnreadChange,
    Id,
    NotOurs,
    Unapproved,
}

pub struct Obstacle {
    pub hurdle: Hurdle,
    pub path: Box<Path>,
    pub line: usize,
    pub message: String,
    /// The change that nobody has read, and the commit that has it.
    pub change: Option<(Unexplained, String)>,
}

impl Hurdle {
    pub const ALL: [Self; 8] = [
        Self::Error,
        Self::Unfinished,
        Self::Contradiction,
        Self::UnverifiedFix,
        Self::UnreadChange,
        Self::Id,
        Self::NotOurs,
        Self::Unapproved,
    ];

    pub const fn title(self) -> &'static str {
        match self {
            Self::Error => "Errors and wrong references",
            Self::Unfinished => "Open remarks and TODOs",
            Self::Contradiction => "Statuses against their Verification or PoC",
            Self::UnverifiedFix => "Fixes with no Verification",
            Self::UnreadChange => "Changes that nobody has read",
            Self::Id => "Missing or clashing ids",
            Self::NotOurs => "Findings that came with the code",
            Self::Unapproved => "Findings that no colleague has approved",
        }
    }
}

impl Obstacle {
    fn at(hurdle: Hurdle, file: &FindingFile, span: Span, message: impl Into<String>) -> Self {
        Self::on_line(hurdle, &file.path, file.text().line_of(span.start), message)
    }

    fn on_line(hurdle: Hurdle, path: &Path, line: usize, message: impl Into<String>) -> Self {
        Self { hurdle, path: path.into(), line, message: message.into(), change: None }
    }
}

/// All that keeps the report of `findings` from being final, by hurdle and then by place.
pub fn obstacles(ws: &Workspace, findings: &[Filed]) -> Vec<Obstacle> {
    let passages = super::with_own_texts(ws, findings);
    let by_file = Vec::from_iter(passages.chunk_by(|a, b| a.0.path == b.0.path));
    let in_files = ws.par_map(&by_file, |ws, passages| in_text(ws, passages));
    let of_findings = ws.par_map(findings, |ws, filed| of_finding(ws, *filed));
    let mut all = Vec::from_iter(in_files.into_iter().chain(of_findings).flatten());
    all.extend(of_ids(ws, findings).chain(unread_changes(ws, findings)).chain(left_out(ws)));
    all.sort_by(|a, b| (a.hurdle, &a.path, a.line).cmp(&(b.hurdle, &b.path, b.line)));
    all
}

/// Those among what is `found` in the settings, which have that `text`: errors, and findings that are not read.
pub fn in_settings(ws: &Workspace, text: &Text, found: Vec<Diagnostic>) -> Vec<Obstacle> {
    let path = ws.path_of(settings::FILE_NAME);
    let serious = found.into_iter().filter(|it| is_serious(it) || it.rule == UNREAD_FINDINGS);
    serious
        .map(|it| Obstacle::on_line(Hurdle::Error, &path, text.line_of(it.span.start), it.message))
        .collect()
}

/// What is wrong or unfinished in `passages`, which are of one file.
fn in_text(ws: &Workspace, passages: &[Filed]) -> Vec<Obstacle> {
    let file = passages[0].0;
    let is_reported =
        |span: Span| passages.iter().any(|it| !it.1.in_report || it.1.span.covers(span));
    let wrong =
        passages.iter().flat_map(|(_, it)| findings_evidence::receipt(ws, file, it).refutations());
    let mut faults = Vec::from_iter(wrong.map(|it| (it.span, it.message, it.problem.rule())));
    for found in
        findings_lint::diagnostics_of(ws, &file.path).diagnostics.iter().filter(|it| is_serious(it))
    {
        let is_new = faults.iter().all(|it| it.2 != found.rule || !it.0.meets(found.span));
        faults.extend(
            (is_new && is_reported(found.span))
                .then(|| (found.span, found.message.clone(), found.rule)),
        );
    }
    faults.extend(
        ws.doubts_in(&file.path).iter().map(|it| (it.span, it.message.clone(), UNREAD_FINDINGS)),
    );
    let faults = faults.into_iter().map(|(span, message, rule)| {
        Obstacle::at(Hurdle::Error, file, span, format!("{message} [{rule}]"))
    });
    let unfinished = passages.iter().flat_map(|it| unfinished(ws, *it));
    faults
        .chain(
            unfinished.map(|(span, message)| Obstacle::at(Hurdle::Unfinished, file, span, message)),
        )
        .collect()
}

pub(super) fn is_serious(found: &Diagnostic) -> bool {
    found.level == Level::Error
        || (found.level == Level::Warning && MISLEADING.contains(&found.rule))
}

/// A rule that is switched off for all files still counts here. A comment that excuses one place does not.
fn unfinished(ws: &Workspace, (file, finding): Filed) -> Vec<(Span, String)> {
    let remarks = findings_lint::open_remarks(ws, finding).into_iter();
    let remarks = remarks.filter(|it| !file.document.ignores(it.rule, it.span.start));
    let todos = findings_lint::leftovers(finding).into_iter();
    let todos = todos.filter(|it| !file.document.ignores("leftover-placeholder", it.start));
    let lines = finding.prose_in(finding.span).flat_map(|it| finding.text.lines_in(it));
    let merged = lines.filter(|it| it.starts_with(MERGED_FROM)).map(|it| finding.text.span_of(it));
    remarks
        .map(|it| (it.span, it.message))
        .chain(
            todos
                .map(|it| (it, format!("`{}` is still there; finish the text", finding.slice(it)))),
        )
        .chain(merged.map(|it| {
            (it, "a merge left this line; read the text through, and take it out".to_owned())
        }))
        .collect()
}

fn of_finding(ws: &Workspace, filed @ (file, finding): Filed) -> Vec<Obstacle> {
    let status = file.status_of(finding);
    let is_shipped = provenance::came_with_the_code(ws, &ws.name_of(&file.path));
    let each = [
        (Hurdle::Contradiction, against_verification(finding, status)),
        (Hurdle::Contradiction, against_poc(ws, filed, status)),
        (Hurdle::UnverifiedFix, unverified(finding, status)),
        (Hurdle::NotOurs, is_shipped.then(|| format!("it {}", findings_lint::shipped_finding(ws)))),
        (Hurdle::Unapproved, unapproved(ws, finding)),
    ];
    let obstacle = |(hurdle, message): (_, Option<String>)| {
        Some(Obstacle::at(hurdle, file, finding.anchor(), message?))
    };
    each.into_iter().filter_map(obstacle).collect()
}

/// The last Verification is the auditor's last word. It is read by how it opens, and else by a denial in it.
fn against_verification(finding: &Finding, status: Status) -> Option<String> {
    let said = markdown::plain(finding.verifications().last()?);
    let first = (0..said.len()).find(|at| said.is_char_boundary(*at) && ends_sentence(&said, *at));
    let first = &said[..first.unwrap_or(said.len())];
    let denies = |text: &str| Words::new(text, 0).has_any(&DENIALS);
    let contradicts = match Status::opening(&said) {
        Some(Status::Fixed) if denies(first) => status == Status::Fixed,
        Some(found) => found != status && (found.has_fix() || status.has_fix()),
        None => status == Status::Fixed && denies(&said),
    };
    contradicts.then(|| {
        let (status, said) = (status.name(), shortened(&findings_text::one_line(&said), 100));
        format!("its status is `{status}`, but its Verification says \"{said}\"; change the status, or open the Verification with what you found")
    })
}

fn against_poc(ws: &Workspace, filed: Filed, status: Status) -> Option<String> {
    let is_explained = !filed.1.verifications().is_empty();
    let (runs, _) = super::fixes::runs(ws, filed);
    let contradiction = |run: &super::PocRun| match (run.version, run.outcome) {
        ("audited", PocOutcome::ExecutedFail) => Some("fails on the audited code"),
        ("fixed", PocOutcome::ExecutedPass) if status == Status::Fixed => {
            Some("still passes with the fix")
        }
        ("fixed", PocOutcome::ExecutedFail) if !status.has_fix() && !is_explained => {
            Some("is stopped by the client's changes")
        }
        _ => None,
    };
    let what = runs.iter().find_map(contradiction).filter(|_| status != Status::Dismissed)?;
    Some(format!("its status is `{}`, but its PoC {what}", status.name()))
}

fn unverified(finding: &Finding, status: Status) -> Option<String> {
    let is_claimed =
        Status::of_client(finding).is_some_and(Status::has_fix) || !finding.fixed_in().is_empty();
    let fix = match status {
        _ if !finding.verifications().is_empty() => return None,
        _ if status.has_fix() => format!("its status is `{}`", status.name()),
        _ if is_claimed && status != Status::Dismissed => "the client reports a fix".to_owned(),
        _ => return None,
    };
    Some(format!("{fix}, but it has no Verification; say there what you found"))
}

fn unapproved(ws: &Workspace, finding: &Finding) -> Option<String> {
    if !team::is_a_team(ws) || !team::approvers(finding).is_empty() {
        return None;
    }
    let fault = team::approvals(finding).iter().find_map(team::Approval::fault);
    Some(fault.unwrap_or("no colleague has approved it".to_owned()))
}

fn of_ids<'a>(ws: &'a Workspace, findings: &'a [Filed]) -> impl Iterator<Item = Obstacle> + 'a {
    let mut holders = FxHashMap::<_, Vec<&Filed>>::default();
    for filed in findings {
        if let Some(id) = &filed.1.id {
            holders.entry(id_key(&id.value)).or_default().push(filed);
        }
    }
    findings.iter().filter_map(move |filed @ (file, finding)| {
        let Some(id) = &finding.id else {
            return Some(Obstacle::at(Hurdle::Id, file, finding.anchor(), "it has no id"));
        };
        let others = holders[&id_key(&id.value)].iter().filter(|it| !std::ptr::eq(**it, filed));
        let others =
            listed(others.take(3).map(|it| format!("{}:{}", ws.name_of(&it.0.path), it.1.line())));
        let message = format!("`{}` is also the id of {others}", id.value);
        (!others.is_empty()).then(|| Obstacle::at(Hurdle::Id, file, id.span, message))
    })
}

/// A Verification vouches for the changes in its finding's code. Every other change needs a mark.
fn unread_changes(ws: &Workspace, findings: &[Filed]) -> Vec<Obstacle> {
    let in_settings = |message: String| {
        vec![Obstacle::on_line(Hurdle::UnreadChange, &ws.path_of(settings::FILE_NAME), 1, message)]
    };
    let fixes = match &ws.settings().fix_commit {
        Some(all) => BTreeSet::from([all.clone()]),
        None => findings.iter().filter_map(|it| history::fix_commit_of(ws, it.1)).collect(),
    };
    let (mut all, mut seen) = (Vec::new(), BTreeSet::new());
    for fix in fixes {
        let Some(pin) = &ws.settings().commit else {
            return in_settings("no commit is pinned, so the fixes cannot be compared with the audited code; set `commit`".to_owned());
        };
        let (from, to) = match [pin, &fix].map(|it| history::find_commit(ws, it)) {
            [Ok(from), Ok(to)] => (from, to),
            [Err(why), _] | [_, Err(why)] => return in_settings(why.to_string()),
        };
        let verified = ws.findings().filter(|it| !it.1.verifications().is_empty());
        let drifts =
            Vec::from_iter(verified.map(|it| history::drift(ws, it.1, Some(&from), Some(&to))));
        let cited = Vec::from_iter(drifts.iter().flat_map(|it| &it.rows).map(|row| &row.before));
        for change in history::unexplained(ws, &from, Some(&to), &cited) {
            if change.read || !seen.insert((change.file.clone(), change.diff.clone())) {
                continue;
            }
            let Unexplained { file, name, status, added, removed, lines, .. } = &change;
            let message = format!(
                "{} was {status} in {} (+{added} −{removed}; lines {} there), and nobody has marked that as read",
                name.as_ref().map_or("the file".to_owned(), |it| format!("`{it}`")),
                short_commit(&to),
                listed(lines)
            );
            let obstacle = Obstacle::on_line(
                Hurdle::UnreadChange,
                &ws.path_of(file),
                change.line.unwrap_or(1),
                message,
            );
            all.push(Obstacle { change: Some((change, to.clone())), ..obstacle });
        }
    }
    all
}

/// Files that look like findings, and are in no report.
fn left_out(ws: &Workspace) -> Vec<Obstacle> {
    let unreadable = ws
        .documents()
        .filter(|it| it.kind == FileKind::Findings && it.document.findings.is_empty());
    let obstacle = |file: &std::sync::Arc<FindingFile>| {
        let why = file.unreadable.as_ref().map(|error| format!("it {error}"));
        let why = why.or(file.document.complaints.first().map(|it| it.message.clone()))?;
        Some(Obstacle::on_line(
            Hurdle::Error,
            &file.path,
            1,
            format!("it is left out of the report: {why}"),
        ))
    };
    unreadable.filter_map(obstacle).collect()
}
