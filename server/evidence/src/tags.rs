//! The code that each `@audit` note is about, and the findings that write it up.

use findings_code::{Note, notes_in};
use findings_syntax::{Finding, Severity, key};
use findings_text::{Lines, Span, capitalized};
use findings_workspace::{Citing, SourceFile, Workspace, history, quoting};
use sha2::{Digest, Sha256};

/// The most tokens of one statement that a tag is taken to be about.
const LONGEST_STATEMENT: usize = 120;
/// The share of a message's words that a finding must have, to be about it.
const ENOUGH_WORDS: f32 = 0.6;

#[derive(Clone)]
pub struct Tag<'a> {
    /// From the `@` to the end of the message, which may go on over several lines.
    pub span: Span,
    /// Without the `@`, in lower case: `audit`, `audit-high`.
    pub name: String,
    pub message: String,
    /// The code that it is about: its own line, or the statement or the function below it.
    pub lines: Lines,
    /// The citations of that code, in findings that are about this tag.
    pub written_up: Vec<Citing<'a>>,
    /// The citations of that code, in findings that seem to be about something else.
    pub inside: Vec<Citing<'a>>,
    /// It was written up, and that finding was dismissed.
    pub is_dismissed: bool,
}

impl Tag<'_> {
    /// Whether it waits for a finding. One that clears code, explains it or plans work does not.
    pub fn is_open(&self) -> bool {
        self.written_up.is_empty()
            && !self.is_dismissed
            && !matches!(self.kind(), "ok" | "note" | "todo")
    }

    pub fn severity(&self) -> Option<Severity> {
        Severity::parse(self.kind())
    }

    /// Its message as a title.
    pub fn title(&self, ws: &Workspace, file: &SourceFile) -> String {
        let message = self.message.trim_end_matches('.');
        let first_word = message.split(' ').next().unwrap_or_default();
        match message {
            "" => quoting::working_title(file, self.lines),
            // A name keeps its case.
            _ if first_word.bytes().all(|byte| byte.is_ascii_lowercase())
                && ws.declarations_named(first_word).is_empty() =>
            {
                capitalized(message)
            }
            _ => message.to_owned(),
        }
    }

    /// `open`, `written-up`, `cleared` or `note`.
    pub fn status(&self) -> &'static str {
        match self.kind() {
            "ok" => "cleared",
            _ if self.is_open() => "open",
            _ if self.written_up.is_empty() && self.is_dismissed => "cleared",
            _ if self.written_up.is_empty() => "note",
            _ => "written-up",
        }
    }

    /// What a finding that is made from it records. It stays when the tag moves, and tells nothing of a
    /// private note. A tag with no message is known by its code.
    pub fn digest(&self, file: &SourceFile) -> String {
        let code = file.text.slice(file.text.lines_span(self.lines));
        let words = if self.message.is_empty() { code } else { &self.message };
        hex::encode(&Sha256::digest(String::from_iter(words.split_whitespace()))[..4])
    }

    /// Its own line, and the code that it is about.
    fn reach(&self, file: &SourceFile) -> Lines {
        let own = file.text.line_of(self.span.start);
        Lines::new(own.min(self.lines.first), own.max(self.lines.last))
    }

    /// `gas` in `audit-gas_opt`.
    fn kind(&self) -> &str {
        self.name.split(['-', '_']).nth(1).unwrap_or_default()
    }

    /// How much of its message `finding` repeats, from 0 to 1.
    fn echo_in(&self, finding: &Finding) -> f32 {
        let prose = finding.prose_in(finding.span).map(|span| finding.slice(span));
        let said = finding
            .title_text()
            .into_iter()
            .chain(prose)
            .collect::<Vec<_>>()
            .join(" ")
            .to_lowercase();
        let message = self.message.to_lowercase();
        let words: Vec<&str> =
            message.split(|it: char| !it.is_alphanumeric()).filter(|word| word.len() > 2).collect();
        words.iter().filter(|word| said.contains(*word)).count() as f32 / words.len().max(1) as f32
    }
}

/// The tags in the comments of `file`, which is in the working copy.
pub fn tags_in<'a>(ws: &Workspace<'a>, file: &SourceFile) -> Vec<Tag<'a>> {
    let (text, notes) = (&file.text, notes_in(&file.text, file.language_or_default()));
    let Some(code) = (!notes.is_empty()).then(|| ws.code(&file.name, None)).flatten() else {
        return Vec::new();
    };
    let tag = |Note { span, name, message }: Note| {
        let own = Lines::one(text.line_of(span.start));
        let next = code.tokens_on(own);
        let statement = (next.start..code.ids.len())
            .take(LONGEST_STATEMENT)
            .find(|token| matches!(code.text_of(*token), ";" | "{" | "}"));
        let lines = statement
            .filter(|end| next.is_empty() && *end > next.start)
            .map(|end| code.lines_of(next.start..end + 1));
        // Below the last line of code, it is about that line.
        let is_last = next.is_empty() && next.start == code.ids.len() && next.start > 0;
        let lines =
            lines.or(is_last.then(|| code.lines_of(next.start - 1..next.start))).unwrap_or(own);
        let function =
            file.outline().callables_in(lines).find(|function| function.lines.first == lines.first);
        let lines = function.map_or(lines, |function| function.lines);
        Tag {
            span,
            name,
            message,
            lines,
            written_up: Vec::new(),
            inside: Vec::new(),
            is_dismissed: false,
        }
    };
    let mut tags: Vec<Tag> = notes.into_iter().map(tag).collect();
    for citing in ws.citing(&file.name) {
        for (at, is_meant) in cited_tags(&tags, citing.finding, citing.lines, file) {
            if is_meant { &mut tags[at].written_up } else { &mut tags[at].inside }.push(citing);
        }
    }
    for (_, finding) in ws.dismissed().iter().flat_map(|it| it.findings()) {
        let places = ws.cited_lines(finding).filter_map(|(_, it)| history::place_now(ws, &it));
        for lines in places.filter(|it| it.file.name == file.name).filter_map(|it| it.lines) {
            for (at, is_meant) in cited_tags(&tags, finding, lines, file) {
                tags[at].is_dismissed |= is_meant;
            }
        }
    }
    tags
}

/// The tag on that line of `file`.
pub fn tag_on<'a>(ws: &Workspace<'a>, file: &SourceFile, line: usize) -> Option<Tag<'a>> {
    let span = file.text.line_span(line);
    let may_be_a_comment = file.text.slice(span).contains(['/', '*', '@']);
    let tags = if may_be_a_comment { tags_in(ws, file) } else { Vec::new() };
    tags.into_iter().find(|tag| span.meets(tag.span))
}

/// The places of the `tags` whose code `finding` cites at `lines`, each with whether it writes that tag up.
/// It does if it was made from the tag, or repeats its words. Nearness alone never closes a lead.
fn cited_tags(
    tags: &[Tag],
    finding: &Finding,
    lines: Lines,
    file: &SourceFile,
) -> Vec<(usize, bool)> {
    let met = Vec::from_iter((0..tags.len()).filter(|at| lines.overlaps(tags[*at].reach(file))));
    let origin = finding.field_text(key::FROM_TAG);
    // A citation of a whole contract is about none of the tags in it.
    let is_narrow = !met.is_empty() && file.outline().callables_in(lines).count() <= 2;
    let echoes = Vec::from_iter(
        met.iter().map(|at| if is_narrow { tags[*at].echo_in(finding) } else { 0.0 }),
    );
    // What was made from one tag has its words, and so some of its neighbour's.
    let enough =
        if origin.is_some() { 1.0 } else { echoes.iter().copied().fold(ENOUGH_WORDS, f32::max) };
    let each = met.into_iter().zip(echoes).map(|(at, echo)| {
        (at, echo >= enough || origin.is_some_and(|it| it == tags[at].digest(file)))
    });
    each.filter(|(_, is_meant)| *is_meant || is_narrow).collect()
}

#[cfg(test)]
mod tests {
    use findings_workspace::testing::Fixture;

    use super::*;

    fn said(files: &str) -> Vec<String> {
        let fixture = Fixture::new(files);
        let ws = fixture.workspace();
        let tell = |tag: &Tag| {
            let inside = if tag.inside.is_empty() { "" } else { ", inside" };
            format!("{} [{}] {} {}{inside}", tag.name, tag.message, tag.lines, tag.status())
        };
        tags_in(&ws, &ws.file("A.sol").unwrap()).iter().map(tell).collect()
    }

    #[test]
    fn a_tag_is_about_its_line_or_what_follows_and_is_open_until_it_is_written_up() {
        let files = "--- A.sol
contract A { // bob@audit.io, @auditor
    /* @audit-high: no access control */
    function sweep() external {
        send(\"@audit\"); // @audit-ok - checked
    }
    function join() external {
        // @audit rounds down
        mint(
            1);
        // @audit
        burn();
    }
}
--- findings/a.md
A.sol:9 rounds down.";
        assert_eq!(
            said(files),
            [
                "audit-high [no access control] 3-5 open",
                "audit-ok [checked] 4 cleared",
                "audit [rounds down] 8-9 written-up",
                "audit [] 11 open"
            ]
        );
    }

    #[test]
    fn writing_up_one_of_two_tags_leaves_the_other_open() {
        let code = "--- A.sol\ncontract A {\n    // @audit anyone may sweep\n    function sweep() external {\n        a();\n        b(); // @audit rounds down\n    }\n}\n--- findings/a.md\n";
        assert_eq!(
            said(&format!("{code}# Anyone may sweep\nA.sol:3-6")),
            ["audit [anyone may sweep] 3-6 written-up", "audit [rounds down] 5 open, inside"]
        );
        assert_eq!(
            said(&format!("{code}# Dust is lost\nA.sol:5")),
            ["audit [anyone may sweep] 3-6 open, inside", "audit [rounds down] 5 open, inside"]
        );
        let dismissed = code.replace("findings/a", "findings/dismissed/a");
        assert_eq!(
            said(&format!("{dismissed}# It rounds down\nA.sol:5")),
            ["audit [anyone may sweep] 3-6 open", "audit [rounds down] 5 cleared"]
        );
    }

    #[test]
    fn a_tag_is_read_whole() {
        let files = "--- A.sol
contract A {
    // @Audit the fee is taken twice
    // when the pool is empty
    // Takes the fee.
    uint a;
    uint b; // @audit-gas_opt pack it
    // the next one
    uint c; // @audit-info no event
    uint d; // @audit-todo read this
}";
        assert_eq!(
            said(files),
            [
                "audit [the fee is taken twice when the pool is empty] 5 open",
                "audit-gas_opt [pack it] 6 open",
                "audit-info [no event] 8 open",
                "audit-todo [read this] 9 note"
            ]
        );
    }
}
