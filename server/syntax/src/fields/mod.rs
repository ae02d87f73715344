//! Finds a finding's frontmatter, or the comment that stands in for it, and reads its fields.

pub(crate) mod answer;
mod flow;
mod reader;
pub(crate) mod registry;
mod scalar;

use findings_text::{Edit, Span, Text};
use reader::FieldReader;

use crate::{Complaint, Fields, Holder, MAX_FRONTMATTER, Problem};

/// Fields, and what is wrong with them.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Read {
    pub fields: Fields,
    pub complaints: Vec<Complaint>,
}

/// The frontmatter that `span` starts with, closed or not.
pub(crate) fn frontmatter(text: &Text, span: Span) -> Option<Read> {
    let mut lines = text.lines_in(span).skip_while(|line| line.trim().is_empty());
    let opener = text.span_of(lines.next().filter(|line| line.trim_end() == "---")?);
    let start = text.next_line_start(opener.start);
    // Where the fields end if nothing closes them.
    let mut last_field = start;
    let (mut past_heading, mut past_blank, mut past_prose) = (false, false, false);
    for line in lines {
        let at = text.span_of(line);
        if matches!(line.trim_end(), "---" | "...") {
            let whole = Span::new(opener.start, text.next_line_start(at.start));
            return Some(read(text, Holder::Frontmatter, whole, Span::new(start, at.start)));
        }
        if line.trim().is_empty() {
            past_blank = true;
        } else if line.starts_with('#') {
            past_heading |= line.starts_with("##") || past_blank;
        } else if !reader::could_be_yaml(line) && (past_heading || past_blank) {
            // A later `---` is a rule in the text, unless this is only one stray line.
            if past_heading || past_prose {
                break;
            }
            past_prose = true;
        } else if !past_heading && !past_prose {
            last_field = text.next_line_start(at.start);
        }
    }
    let mut read = read(
        text,
        Holder::Frontmatter,
        Span::new(opener.start, last_field),
        Span::new(start, last_field),
    );
    let ends_line = text[..last_field].ends_with(['\n', '\r']);
    let closer = Edit::insert(last_field, if ends_line { "---\n" } else { "\n---\n" });
    let complaint = Complaint {
        problem: Problem::UnclosedFrontmatter,
        span: opener,
        message: "the frontmatter is never closed; expected a `---` line after its last field"
            .into(),
        repair: Some(("Close the frontmatter".into(), closer)),
    };
    read.complaints.insert(0, complaint);
    Some(read)
}

/// The fields of the HTML comment at `span`, if it is a `<!-- findings` comment.
pub(crate) fn comment(text: &Text, span: Span) -> Option<Read> {
    let opener = text.lines_in(span).next()?;
    if opener.strip_prefix("<!--")?.trim() != "findings" {
        return None;
    }
    let end = span.start + text.slice(span).find("-->")?;
    let body = Span::new(text.next_line_start(span.start), end);
    Some(read(text, Holder::Comment, Span::new(span.start, text.next_line_start(end)), body))
}

fn read(text: &Text, holder: Holder, span: Span, body: Span) -> Read {
    let mut reader = FieldReader { text, complaints: Vec::new() };
    let entries = if body.len() > MAX_FRONTMATTER {
        let (size, limit) = (body.len().div_ceil(1024), MAX_FRONTMATTER >> 10);
        let message =
            format!("the fields take {size} KiB, past the limit of {limit} KiB, and were not read");
        reader.complain(Problem::LimitExceeded, text.line_around(span.start), message, None);
        Vec::new()
    } else {
        reader.fields(body)
    };
    Read { fields: Fields { holder, span, body, entries }, complaints: reader.complaints }
}
