//! A platform's form keeps every line break, and a file that is wrapped in an editor means none of them.

use std::ops::{Range, RangeInclusive};

const WRAPPED_WIDTHS: RangeInclusive<usize> = 50..=125;

/// The length of the line tells the two apart. A link hides that length, so beside one the sentence does.
pub(super) fn is_wrapped(markdown: &str, line_break: Range<usize>) -> bool {
    let line = markdown[..line_break.start].rsplit('\n').next().unwrap_or_default();
    let next = markdown[line_break.end..].trim_start_matches(['\\', ' ', '>']);
    let starts_reference =
        next.strip_prefix('[').is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()));
    let addresses: usize = line.split("](").skip(1).filter_map(|rest| rest.find(')')).sum();
    let has_link = |text: &str| text.contains("](") || text.contains("://");
    let link_follows = next.starts_with("http")
        || (next.starts_with('[') && has_link(next.lines().next().unwrap_or(next)));
    let is_sentence = line.split_whitespace().count() > 2
        && line.ends_with(|it: char| it.is_lowercase() || it == ',');
    let goes_on = match link_follows {
        true => is_sentence,
        false => has_link(line) && (is_sentence || next.starts_with(char::is_lowercase)),
    };
    !starts_reference
        && (goes_on || WRAPPED_WIDTHS.contains(&line.chars().count().saturating_sub(addresses)))
}

#[cfg(test)]
mod tests {
    use crate::html::blocks;

    #[test]
    fn a_sentence_runs_on_around_a_link_and_a_list_of_links_does_not() {
        let link = "[it](https://a.example/a/long/way/down)";
        for (text, breaks) in [
            (format!("See {link}\nand more."), 0),
            (format!("The flaw is in\n{link}, which the\nVault calls."), 0),
            (format!("{link}\n{link}\nNext"), 2),
        ] {
            assert_eq!(blocks(&text, &Default::default()).matches("<br").count(), breaks, "{text}");
        }
    }
}
