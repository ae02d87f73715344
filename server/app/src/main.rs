//! A language server and command line for security findings written in Markdown.
fn main() {}
