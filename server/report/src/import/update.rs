//! `findings import --update`: takes the client's answers into the findings that they are about.
//!
//! It sets a status and a fix, and adds to the Response and the Verification. None of the auditor's text
//! is changed or removed; whatever else differs is only named.

use std::collections::BTreeMap;
use std::path::Path;

use findings_syntax::{Finding, Section, Severity, Status, id_key, is_commit, key, yaml};
use findings_text::{Edit, markdown::plain, one_line, plural, shortened};
use findings_workspace::{Change, Filed, Workspace, revision_in};
use rustc_hash::{FxHashMap, FxHashSet};

use super::answers::{self, Answer};
use super::{ImportError, Source};
use crate::markdown;

#[derive(Default)]
pub struct Update<'a> {
    pub change: Change,
    /// Each finding that changes, with what changes in it.
    pub findings: Vec<(Filed<'a>, Vec<Difference>)>,
    /// What was not taken, and why.
    pub notes: Vec<String>,
}

#[derive(serde::Serialize)]
pub struct Difference {
    /// `status`, `fixed_in`, `response` or `verification`.
    pub field: &'static str,
    /// The value that is replaced. Text is only ever added.
    pub old: Option<String>,
    pub new: String,
}

/// `ws` must hold all the findings of its root.
pub fn update<'a>(ws: &Workspace<'a>, source: &Source) -> Result<Update<'a>, ImportError> {
    let answers = answers::read(ws, source)?;
    if answers.is_empty() {
        return Err(ImportError::Empty);
    }
    let own = Known::of(ws.findings().filter(|(file, _)| *file.path != *source.path).collect());
    let (mut update, mut edits, mut seen) =
        (Update::default(), BTreeMap::<&Path, (Filed, Vec<Edit>)>::new(), FxHashSet::default());
    for answer in &answers {
        let place = format!("{}:{}", ws.name_of(source.path), answer.line);
        let found = match own.answered_by(answer) {
            Ok(at) if !seen.insert(at) => {
                Err("answers a finding that an earlier one answered; join the two".to_owned())
            }
            found => found.map(|at| own.findings[at]),
        };
        let Ok(filed @ (file, finding)) =
            found.inspect_err(|why| update.notes.push(format!("{place} is not taken: it {why}")))
        else {
            continue;
        };
        let mut taking = Taking { finding, edits: Vec::new(), differences: Vec::new() };
        taking.take(answer);
        update
            .notes
            .extend(left_alone(finding, answer).into_iter().map(|note| format!("{place} {note}")));
        if !taking.differences.is_empty() {
            edits.entry(&file.path).or_insert((filed, Vec::new())).1.extend(taking.edits);
            update.findings.push((filed, taking.differences));
        }
    }
    if seen.is_empty() {
        return Err(ImportError::Refused("answers none of this audit's findings; they are matched by id, so send a draft only after `report --assign-ids`".to_owned()));
    }
    for ((file, _), edits) in edits.into_values() {
        update.change = update.change.edit(&file.path, file.text(), edits);
    }
    Ok(update)
}

/// The audit's findings, with the places of those that have each id and each title.
#[derive(Default)]
struct Known<'a> {
    findings: Vec<Filed<'a>>,
    by_id: FxHashMap<String, Vec<usize>>,
    by_title: FxHashMap<String, Vec<usize>>,
}

impl<'a> Known<'a> {
    fn of(findings: Vec<Filed<'a>>) -> Self {
        let mut known = Self::default();
        for (at, (_, finding)) in findings.iter().enumerate() {
            if let Some(id) = &finding.id {
                known.by_id.entry(id_key(&id.value)).or_default().push(at);
            }
            known.by_title.entry(words(&finding.title_line())).or_default().push(at);
        }
        Self { findings, ..known }
    }

    /// By its id; or by its title, where the finding has no id. The error follows "it".
    fn answered_by(&self, answer: &Answer) -> Result<usize, String> {
        let id =
            answer.id.as_deref().map(|it| it.trim_matches(['[', ']', ' '])).unwrap_or_default();
        let titled = self.by_title.get(&words(&answer.title)).filter(|_| !answer.title.is_empty());
        let titled = titled.map_or(&[][..], Vec::as_slice);
        let has_title = |at: &usize| titled.binary_search(at).is_ok();
        let mut found = self.by_id.get(&id_key(id)).cloned().unwrap_or_default();
        if found.is_empty() {
            found.extend(
                titled.iter().filter(|at| id.is_empty() || self.findings[**at].1.id.is_none()),
            );
        } else if found.len() > 1 {
            found.retain(has_title);
        } else if let Some(other) = titled.first().filter(|_| !has_title(&found[0])) {
            return Err(format!(
                "has the id {id} but the title of {}; correct one of them",
                self.findings[*other].1.heading()
            ));
        }
        match found.as_slice() {
            [only] => Ok(*only),
            _ => Err(format!(
                "is about `{}`, which is no one finding here; correct its id",
                if id.is_empty() { &answer.title } else { id }
            )),
        }
    }
}

struct Taking<'a> {
    finding: &'a Finding,
    edits: Vec<Edit>,
    differences: Vec<Difference>,
}

impl Taking<'_> {
    fn take(&mut self, answer: &Answer) {
        let (old, mut response) =
            (Status::of(self.finding).unwrap_or_default(), answer.response.clone());
        // A status that says more than its word, or that is none, is an answer too.
        response.splice(..0, answer.status.clone().filter(|it| Status::parse(it).is_none()));
        let response = self.add_text("response", "Response", &response, |it| !it.is_verification());
        let verification = self.add_text(
            "verification",
            "Verification",
            &answer.verification,
            Section::is_verification,
        );

        // The draft said "Open" when it went out, so that is no news.
        let stated = answer
            .status
            .as_deref()
            .and_then(Status::opening)
            .filter(|it| *it != Status::Open && *it != old);
        let replied = || {
            verification.iter().chain(&response).find_map(|it| Status::opening(without_label(it)))
        };
        let mut fields = Vec::new();
        if let Some(new) = stated.or_else(replied).filter(|new| *new != old) {
            fields.push((key::STATUS, new.name().to_owned()));
            self.differences.push(Difference {
                field: key::STATUS,
                old: Some(old.name().to_owned()),
                new: new.name().to_owned(),
            });
        }
        let said = response
            .iter()
            .filter(|it| Status::opening(without_label(it)).is_some_and(Status::has_fix));
        let named = said.flat_map(|it| {
            it.lines().next().unwrap_or_default().split([' ', ',', '`', '(', ')', '[', ']'])
        });
        let named = named
            .map(|it| it.trim_end_matches('.'))
            .filter(|it| is_commit(revision_in(it)) || it.contains("/pull/"));
        let given = answer
            .fixed_in
            .iter()
            .flat_map(|it| it.split([' ', ',', ';', '\n', '`']))
            .filter(|it| !it.is_empty());
        let mut fixes = self.finding.fixed_in();
        let known = fixes.len();
        for fix in given.chain(named.filter(|_| answer.fixed_in.is_none())) {
            let is_same = |own: &&str| {
                revision_in(own).starts_with(revision_in(fix))
                    || revision_in(fix).starts_with(revision_in(own))
            };
            fixes.extend((!fixes.iter().any(is_same)).then_some(fix));
        }
        if fixes.len() > known {
            fields.push((key::FIXED_IN, yaml::quote(&fixes.join(" "))));
            self.differences.push(Difference {
                field: key::FIXED_IN,
                old: None,
                new: fixes[known..].join(" "),
            });
        }
        self.edits.extend(self.finding.set_fields(&fields));
    }

    /// Adds those of `texts` that the finding lacks to its last section that `is_for` them, or to a new
    /// one. It returns them.
    fn add_text(
        &mut self,
        field: &'static str,
        heading: &str,
        texts: &[String],
        is_for: fn(&Section) -> bool,
    ) -> Vec<String> {
        let finding = self.finding;
        let replies =
            finding.sections_of(findings_syntax::Role::Discussion).map(|it| finding.slice(it.span));
        let known = words(
            &Vec::from_iter(
                replies.chain(
                    [key::RESPONSE, key::VERIFICATION]
                        .map(|it| finding.field_text(it).unwrap_or_default()),
                ),
            )
            .join("\n\n"),
        );
        let is_new = |paragraph: &&str| !known.contains(&words(paragraph));
        // The blank lines in a block of code part no paragraphs.
        let fresh = |text: &String| match text.contains("```") {
            true => Vec::from_iter([text.as_str()].into_iter().filter(is_new)).join("\n\n"),
            false => Vec::from_iter(text.split("\n\n").filter(is_new)).join("\n\n"),
        };
        let new = Vec::from_iter(texts.iter().map(fresh).filter(|it| !it.trim().is_empty()));
        if new.is_empty() {
            return new;
        }
        // The client's text must start no section, and set no field.
        let body = markdown::blocks(
            new.iter().map(|it| markdown::under(6, &it.replace("<!--", "&lt;!--"))),
        );
        self.edits.push(match finding.replies().filter(|it| is_for(it)).last() {
            Some(section) => Edit::insert(
                section.body.end.max(finding.text.line_around(section.heading.span.end).end),
                format!("\n\n{body}"),
            ),
            None => finding.append_section(heading, &body),
        });
        self.differences.push(Difference { field, old: None, new: body });
        new
    }
}

/// What the client changed that is the auditor's to decide. Each follows the answer's place.
fn left_alone(finding: &Finding, answer: &Answer) -> Vec<String> {
    let severity = answer
        .severity
        .as_deref()
        .and_then(Severity::parse)
        .filter(|it| Some(*it) != finding.severity());
    let severity =
        severity.map(|it| format!("rates the finding {it}; its severity is left as it is"));
    let is_retitled =
        !answer.title.is_empty() && words(&answer.title) != words(&finding.title_line());
    let title = is_retitled.then(|| {
        format!(
            "calls the finding \"{}\"; its title is left as it is",
            shortened(&answer.title, 80)
        )
    });
    let known = words(finding.slice(finding.span));
    // An excerpt's caption is a place, and we wrote it.
    let others = Vec::from_iter(
        answer
            .rest
            .iter()
            .filter(|it| plain(it).trim().contains(' ') && !known.contains(&words(it))),
    );
    let text = others.first().map(|first| {
        format!("has {} that the finding lacks, starting \"{}\"; that is not taken, as it stands under no Response", plural(others.len(), "paragraph"), shortened(first, 80))
    });
    [severity, title, text].into_iter().flatten().collect()
}

/// `text` as a draft leaves it: a report adds links, and a spreadsheet changes spaces.
fn words(text: &str) -> String {
    let shown = markdown::events(text).filter_map(|(event, _)| match event {
        pulldown_cmark::Event::Text(text) | pulldown_cmark::Event::Code(text) => {
            Some(text.into_string())
        }
        pulldown_cmark::Event::SoftBreak | pulldown_cmark::Event::End(_) => Some(" ".to_owned()),
        _ => None,
    });
    let shown = String::from_iter(shown).to_lowercase();
    let kept =
        shown.split_whitespace().filter(|word| !word.contains("://") || !word.contains("/blob/"));
    format!(
        " {} ",
        one_line(&Vec::from_iter(kept).join(" ").replace(|it: char| !it.is_alphanumeric(), " "))
    )
}

/// Without a label such as `**Acme:**`.
fn without_label(text: &str) -> &str {
    findings_syntax::Label::bold(text).map_or(text, |label| label.value)
}
