//! The commands on a selection of code, on `@audit` tags, and for the fix review.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use findings_ide::At;
use findings_ide::features::drift::Review;
use findings_ide::features::source;
use findings_workspace::SourceFile;

use super::{Call, Command, Question, Reply};

pub(super) const COMMANDS: &[Command] = &[
    Command { name: "findings.newFromSelection", run: new_from_selection },
    Command { name: source::NEW_FROM_TAG, run: new_from_tag },
    Command { name: source::ADD_TO_FINDING, run: add_to_finding },
    Command { name: source::PERMALINK, run: permalink },
    Command { name: source::CITING, run: citing },
    Command { name: "findings.tags", run: tags },
    Command { name: "findings.drift", run: drift },
];

fn new_from_selection(call: &Call) -> Result<Reply> {
    let (at, file) = in_source(call)?;
    let lines = source::selected_lines(&at);
    let title = call.ask(
        "title",
        Question::text("Title of the finding: where, how, and with what impact")
            .or(source::working_title(&file, lines)),
    )?;
    Ok(Reply::Change(source::finding_from_selection(call.ws, &file, lines, &title)))
}

fn new_from_tag(call: &Call) -> Result<Reply> {
    let (at, file) = in_source(call)?;
    let tag = source::tag_at(&at).context("put the cursor on the line of an @audit tag first")?;
    Ok(Reply::Change(source::finding_from_tag(call.ws, &file, &tag)))
}

fn add_to_finding(call: &Call) -> Result<Reply> {
    let (at, file) = in_source(call)?;
    let named: Vec<_> = call
        .ws
        .findings()
        .map(|(file, finding)| {
            (format!("{}:{}", call.ws.name_of(&file.path), finding.line()), (file, finding))
        })
        .collect();
    let question = Question::pick(
        "Add these lines to",
        named.iter().map(|(name, (_, finding))| (name.clone(), source::heading(finding))),
    );
    let chosen = match named.as_slice() {
        [] => bail!("there is no finding yet; make a new one from the selection"),
        [(only, _)] => call.ask("finding", question.or(only))?,
        _ => call.ask("finding", question)?,
    };
    let (_, target) = named
        .iter()
        .find(|(name, _)| *name == chosen)
        .with_context(|| format!("there is no finding at {chosen}; name one as `path:line`"))?;
    Ok(Reply::Change(source::add_to_finding(call.ws, &file, source::selected_lines(&at), *target)?))
}

/// Of the selected code or, in a finding, of the citation at the cursor.
fn permalink(call: &Call) -> Result<Reply> {
    let at = call.at()?;
    let text = match &at.source {
        Some(file) => source::permalink(call.ws, file, Some(source::selected_lines(&at)))?,
        None => {
            let located = at.finding().and_then(|(_, finding)| {
                call.ws.resolve(finding, finding.citation_at(at.offset())?).located()
            });
            call.ws.permalink(
                &located.context("select some code, or put the cursor on a citation, first")?,
            )?
        }
    };
    Ok(Reply::Copy { message: format!("Copied {text}"), text })
}

fn citing(call: &Call) -> Result<Reply> {
    let items = source::findings_at(&in_source(call)?.0, call.arguments["starting"] == true);
    Ok(Reply::Locations { title: "Findings that cite these lines".to_owned(), items })
}

fn tags(call: &Call) -> Result<Reply> {
    Ok(match source::tags(call.ws) {
        items if items.is_empty() => {
            Reply::Message("The Solidity files have no @audit tags.".to_owned())
        }
        items => Reply::Locations { title: "@audit tags".to_owned(), items },
    })
}

fn drift(call: &Call) -> Result<Reply> {
    let findings: Vec<_> = call.ws.findings().collect();
    let mut review = Review::new(call.ws, &findings, call.text("from"), call.text("to"));
    if review.rows().next().is_none() && review.unpinned() > 0 {
        let from =
            call.ask("from", Question::text("No commit is pinned. Which commit was audited?"))?;
        review = Review::new(call.ws, &findings, Some(&from), call.text("to"));
    }
    if let (None, Some(cause)) = (review.rows().next(), review.unreadable().first()) {
        bail!("{cause}");
    }
    Ok(Reply::Page { title: "Drift".to_owned(), markdown: review.markdown(call.ws) })
}

fn in_source<'a>(call: &'a Call) -> Result<(At<'a>, Arc<SourceFile>)> {
    let at = call.at()?;
    let file = at.source.clone().context("select some lines of the audited code first")?;
    Ok((at, file))
}
