//! The author's own sentences in a finding, which is all that wording is judged on.

use findings_syntax::{BlockKind, Finding, Role};
use findings_text::phrases::Words;
use findings_text::{Span, ends_sentence};

pub struct Prose {
    pub title: Option<Sentence>,
    /// Without the tools, the references and what others said afterwards.
    pub sentences: Vec<Sentence>,
}

pub struct Sentence {
    pub span: Span,
    pub words: Words,
    /// That of its section.
    pub role: Option<Role>,
    /// It opens a numbered item, or a paragraph that starts with "Step 2".
    pub opens_step: bool,
}

impl Prose {
    pub fn of(finding: &Finding) -> Self {
        let mut sentences = Vec::new();
        for block in finding.blocks.iter().filter(|block| block.kind.is_prose()) {
            let section = finding.section_at(block.span.start);
            let role = section.and_then(|section| section.role);
            let is_not_the_authors =
                matches!(role, Some(Role::Tools | Role::References | Role::Discussion));
            if is_not_the_authors || section.is_some_and(|section| section.is_empty) {
                continue;
            }
            for span in split(finding.slice(block.span), block.span.start) {
                let mut sentence = Sentence::new(finding, span, role);
                let numbered = block.kind == BlockKind::Item { numbered: true };
                let after_step = sentence.words.as_str().strip_prefix("step ");
                sentence.opens_step = (numbered && span.start == block.span.start)
                    || after_step
                        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
                sentences.push(sentence);
            }
        }
        Self { sentences, ..Self::of_title(finding) }
    }

    /// The title alone, which is the only wording that can trigger a rule.
    pub fn of_title(finding: &Finding) -> Self {
        let title = finding.title.as_ref().map(|title| Sentence::new(finding, title.span, None));
        Self { title, sentences: Vec::new() }
    }
}

impl Sentence {
    fn new(finding: &Finding, span: Span, role: Option<Role>) -> Self {
        Self { span, words: Words::new(finding.slice(span), span.start), role, opens_step: false }
    }
}

/// The sentences of `text`, which starts at `offset`.
fn split(text: &str, offset: usize) -> impl Iterator<Item = Span> {
    let marks = text.match_indices(['.', '!', '?']).map(|(at, _)| at);
    let stops = marks.filter(|at| ends_sentence(text, *at)).map(|at| at + 1);
    let mut start = 0;
    stops.chain([text.len()]).filter_map(move |end| {
        let sentence = text[start..end].trim_start();
        start = end;
        (!sentence.is_empty()).then(|| Span::new(offset + end - sentence.len(), offset + end))
    })
}
