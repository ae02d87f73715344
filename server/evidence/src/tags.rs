//! The code that each `@audit` note is about, and the findings that write it up.

use findings_code::{Note, notes_in};
use findings_syntax::{Finding, Severity};
use findings_text::{Lines, Span, capitalized};
use findings_workspace::{Citing, SourceFile, Workspace, quoting};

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
}

impl Tag<'_> {
    /// Whether it waits for a finding. One that clears code, explains it or plans work does not.
    pub fn is_open(&self) -> bool {
        self.written_up.is_empty() && !matches!(self.kind(), "ok" | "note" | "todo")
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
            _ if self.written_up.is_empty() => "note",
            _ => "written-up",
        }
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
            .map_or(own, |end| code.lines_of(next.start..end + 1));
        let function =
            file.outline().callables_in(lines).find(|function| function.lines.first == lines.first);
        let lines = function.map_or(lines, |function| function.lines);
        Tag { span, name, message, lines, written_up: Vec::new(), inside: Vec::new() }
    };
    let mut tags: Vec<Tag> = notes.into_iter().map(tag).collect();
    // A citation of a whole contract writes up none of the tags in it.
    let is_narrow = |citing: &Citing| file.outline().callables_in(citing.lines).count() <= 2;
    ws.citing(&file.name)
        .into_iter()
        .filter(is_narrow)
        .for_each(|citing| assign(&mut tags, citing, file));
    tags
}

/// The tag on that line of `file`.
pub fn tag_on<'a>(ws: &Workspace<'a>, file: &SourceFile, line: usize) -> Option<Tag<'a>> {
    let span = file.text.line_span(line);
    let may_be_a_comment = file.text.slice(span).contains(['/', '*', '@']);
    let tags = if may_be_a_comment { tags_in(ws, file) } else { Vec::new() };
    tags.into_iter().find(|tag| span.meets(tag.span))
}

/// Of the tags whose code is cited, the finding writes up those whose message it repeats; or else
/// those whose lines it cites, and little more.
fn assign<'a>(tags: &mut [Tag<'a>], citing: Citing<'a>, file: &SourceFile) {
    let reach = |tag: &Tag| Lines::new(file.text.line_of(tag.span.start), tag.lines.last);
    let met: Vec<&mut Tag> =
        tags.iter_mut().filter(|tag| citing.lines.overlaps(reach(tag))).collect();
    let echoes: Vec<f32> = met.iter().map(|tag| tag.echo_in(citing.finding)).collect();
    let loudest = echoes.iter().copied().fold(0.0, f32::max);
    let is_alone = met.len() == 1;
    for (tag, echo) in met.into_iter().zip(echoes) {
        let is_on_function = file.outline().callables_in(tag.lines).any(|it| it.lines == tag.lines);
        let is_tight = citing.lines.count() <= reach(tag).count() + 2
            && (!is_on_function || citing.lines.first <= tag.lines.first);
        let is_meant = if loudest >= ENOUGH_WORDS {
            echo >= loudest
        } else {
            is_tight || (is_alone && tag.message.is_empty())
        };
        if is_meant { &mut tag.written_up } else { &mut tag.inside }.push(citing);
    }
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
    fn a_tag_is_about_its_line_or_what_follows_and_is_open_until_that_is_cited() {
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
See A.sol:9.";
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
            ["audit [anyone may sweep] 3-6 open, inside", "audit [rounds down] 5 written-up"]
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
