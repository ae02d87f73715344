//! What an author writes for nobody else: HTML comments, and Obsidian's `%%` remarks.

use findings_text::{Edit, Span};
use pulldown_cmark::{Event, Tag};

use super::{code_in, edited, events_without_math};

/// Both kinds. What looks like one inside code is none.
pub(crate) fn comments(text: &str) -> Vec<Span> {
    let mut comments = remarks(text);
    for (event, range) in events_without_math(text) {
        if matches!(event, Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_)) {
            let mut at = range.start;
            while let Some(start) = text[at..range.end].find("<!--").map(|found| at + found)
                && let Some(length) = text[start + 2..range.end].find("-->")
            {
                at = start + 2 + length + 3;
                comments.push(Span::new(start, at));
            }
        }
    }
    comments
}

/// One that is never closed runs to the end of `text` if it starts a line, and else to that of its paragraph.
pub(crate) fn remarks(text: &str) -> Vec<Span> {
    let (mut remarks, mut code) = (Vec::<Span>::new(), None);
    for (start, _) in text.match_indices("%%") {
        let code = code.get_or_insert_with(|| code_in(text));
        let (before, after) = (&text[..start], &text[start + 2..]);
        let is_opening = !before.ends_with(|it: char| it.is_ascii_digit())
            && !Span::any_holds(code, start)
            && remarks.last().is_none_or(|it| it.end <= start);
        if is_opening {
            let mut closers = after.match_indices("%%").map(|(at, _)| start + 2 + at);
            let closed = closers.find(|at| !Span::any_holds(code, *at)).map(|at| at + 2);
            let starts_line = before.is_empty() || before.ends_with('\n');
            let paragraph = after.find("\n\n").or(after.find("\n\r\n")).filter(|_| !starts_line);
            let end = closed.or(paragraph.map(|at| start + 2 + at)).unwrap_or(text.len());
            remarks.push(Span::new(start, end));
        }
    }
    remarks
}

pub(crate) fn without_comments(text: &str) -> String {
    // Where one kind opens inside the other, all of both goes.
    let comments = Span::merged(comments(text));
    edited(text, &Vec::from_iter(comments.into_iter().map(Edit::delete)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_go_but_quoted_ones_stay() {
        let text = "A <!-- ask -->b `<!-- c -->`\n\n<!-- one\n\ntwo -->\n\n```\n<!-- d -->\n```";
        assert_eq!(without_comments(text), "A b `<!-- c -->`\n\n\n\n```\n<!-- d -->\n```");
    }

    #[test]
    fn remarks_go_even_if_they_are_left_open() {
        let text =
            "A %%ask%%b `%%` 5%% c\n\n```mermaid\n%% d\n```\n%%\ne\n\n```\n%%\n```\n%% f %% g\n\nh";
        assert_eq!(without_comments(text), "A b `%%` 5%% c\n\n```mermaid\n%% d\n```\n f \n\nh");
    }
}
