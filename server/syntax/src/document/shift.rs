//! Moves what was parsed to where an edit above it has put it.

use findings_text::{Span, Spanned};

use crate::finding::title::Title;
use crate::report::SeverityGroup;
use crate::{
    Block, Citation, CitedLines, Claim, Complaint, Fence, Field, Fields, Finding, Link, Remarks,
    RepoLink, Scalar, Section, Tie, Value,
};

pub(crate) trait Shift {
    fn shift(&mut self, by: isize);
}

impl Shift for Span {
    fn shift(&mut self, by: isize) {
        *self = self.shifted(by);
    }
}

impl<T: Shift> Shift for Option<T> {
    fn shift(&mut self, by: isize) {
        self.iter_mut().for_each(|item| item.shift(by));
    }
}

impl<T: Shift> Shift for Vec<T> {
    fn shift(&mut self, by: isize) {
        self.iter_mut().for_each(|item| item.shift(by));
    }
}

/// Each field is named, moved or not, so that a field added later cannot be forgotten.
macro_rules! shift_fields {
    ($($kind:ident { $($moved:ident),*; $($kept:ident),* })*) => {$(
        impl Shift for $kind {
            fn shift(&mut self, by: isize) {
                let Self { $($moved,)* $($kept: _,)* } = self;
                $($moved.shift(by);)*
            }
        }
    )*};
}

shift_fields! {
    Finding {
        span, id, title, claim, overruled, fields, preamble, sections, blocks, fences, remarks, code_spans,
        links, citations, poc_paths, wiki_links, complaints;
        text, template, in_report, report_file, has_parse_error
    }
    Title { id, number, tag, words; is_tag_last }
    SeverityGroup { claim; is_mixed, is_explicit, is_weak }
    Spanned { span; value }
    Claim { span; written, severity }
    Section { heading, span, body; level, role, slot, is_empty }
    Block { span; kind }
    Fence { span, code; language, closed }
    Link { span, url; is_definition }
    Remarks { closed, unclosed; }
    Citation { span, path, lines, contract, symbol, link, tie, beside; origin }
    CitedLines { span; value, style }
    RepoLink { revision; host, repository }
    Fields { span, body, entries; holder }
    Field { key, span, value; }
    Scalar { span, outer; value }
}

impl Shift for Value {
    fn shift(&mut self, by: isize) {
        match self {
            Self::Empty => {}
            Self::Scalar(scalar) => scalar.shift(by),
            Self::List(items) => items.shift(by),
            Self::Map(entries) => entries.shift(by),
        }
    }
}

impl Shift for Complaint {
    fn shift(&mut self, by: isize) {
        self.span.shift(by);
        self.repair.iter_mut().for_each(|(_, edit)| edit.span.shift(by));
    }
}

impl Shift for Tie {
    fn shift(&mut self, by: isize) {
        if let Self::To(span) | Self::After(span) = self {
            span.shift(by);
        }
    }
}
