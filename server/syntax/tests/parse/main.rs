//! The parser, through its public interface.

#![allow(clippy::unwrap_used, reason = "a test may stop at a fault")]

mod citations;
mod dialects;
mod editing;
mod frontmatter;
#[path = "../layouts/mod.rs"]
mod layouts;
mod limits;
mod reports;
mod rewriting;
mod second_reading;
mod shapes;

use std::sync::Arc;

use findings_syntax::{Document, Finding, ParseOptions};
use findings_text::{Edit, Text};

fn with_options<T>(run: impl FnOnce(&ParseOptions) -> T) -> T {
    run(&ParseOptions {
        templates: &findings_platforms::templates(),
        platform: None,
        expect_grimoire: false,
        expect_findings: false,
    })
}

fn document(text: &str) -> Document {
    with_options(|options| Document::parse(Text::new(text), options))
}

fn finding(text: &str) -> Arc<Finding> {
    let findings = document(text).findings;
    assert_eq!(findings.len(), 1, "{text}");
    findings[0].clone()
}

fn edited(text: &str, edit: impl FnOnce(&Finding) -> Edit) -> String {
    let finding = finding(text);
    Edit::apply(&finding.text, [&edit(&finding)])
}
