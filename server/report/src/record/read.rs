//! Reads a parsed finding into a record. Every word of it lands in a field or in a part.

use findings_syntax::{
    Field, FieldInfo, FieldUse, Finding, MERGED_FROM, Origin, Role, Section, Severity, Status,
    Value, key,
};
use findings_text::{Edit, Span, Spanned, WordList, one_line, split_words, word_list};
use findings_workspace::outgoing::{self, Outgoing};
use findings_workspace::{Filed, Workspace};
use rustc_hash::FxHashSet;

use super::{CitedPlace, Part, Peers, Record, UNCLASSIFIED, references, standalone};
use crate::markdown;

/// A finding that lists more in its text is about a pattern, and the text is the better list.
const MOST_GATHERED: usize = 12;
const DISCUSSION: &str = "Discussion";
static SEVERITY_LABELS: WordList = word_list!("severity-labels");

/// Who will read the record.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Audience {
    /// Its owner, so comments and all fields stay.
    Owner,
    /// Someone with the same files, so paths stay paths.
    Colleague,
    /// Someone without them, so the PoC is inlined and citations become permalinks.
    Outsider,
}

/// One finding on its way into a record.
pub(super) struct RecordReader<'a> {
    pub ws: &'a Workspace<'a>,
    pub finding: &'a Finding,
    audience: Audience,
    /// What stays home.
    private: Vec<Span>,
    /// What becomes of its references and its embeds.
    rewrites: Vec<Edit>,
}

impl<'a> RecordReader<'a> {
    pub fn new(ws: &'a Workspace<'a>, finding: &'a Finding, audience: Audience) -> Self {
        let private = match audience {
            Audience::Owner => Vec::new(),
            _ => outgoing::private_parts(ws, Outgoing::Finding(finding)),
        };
        Self { ws, finding, audience, private, rewrites: Vec::new() }
    }

    /// The value of a field, as the reader gets it.
    fn value(&self, text: &str) -> String {
        match self.audience {
            Audience::Owner => text.to_owned(),
            _ => outgoing::markdown(self.ws, text).trim_end_matches(' ').to_owned(),
        }
    }

    /// The words of a title or a heading, which are read without their remarks.
    fn words(&self, read: &Spanned) -> String {
        let has_remark = !read.span.select(&self.finding.remarks.closed, |it| *it).is_empty();
        let is_whole = has_remark && self.audience == Audience::Owner;
        one_line(if is_whole { self.finding.slice(read.span) } else { &read.value })
    }

    /// What the author should know of the text that stays home, and of text that was perhaps meant to.
    fn notes(&self) -> Vec<String> {
        let Self { finding, private, .. } = self;
        let is_ours = |remark: &&Span| {
            let words = finding.slice(**remark).trim_start_matches(['<', '!', '-']);
            words.trim_start().starts_with("findings")
        };
        let mut notes = Vec::new();
        // It may be a private note, or a payload that the author forgot to quote.
        if !finding.remarks.closed.iter().all(|it| is_ours(&it)) {
            notes.push("has HTML comments or `%%` remarks, which are left out; put one in backticks to show it".to_owned());
        }
        if private.iter().any(|it| !finding.remarks.hides(it.start)) {
            notes.push("quotes an @audit note of yours from the code, which is left out; reword it in the quotation to show it".to_owned());
        }
        notes.extend(finding.remarks.unclosed.iter().map(|mark| {
            let (mark, line) = (finding.slice(*mark), finding.text.line_of(mark.start));
            format!("has a `{mark}` on line {line} that its section does not close, so what follows is sent; close it if that is private")
        }));
        notes
    }
}

impl Record {
    /// For its owner. `name` stands in for a missing title.
    pub fn own(ws: &Workspace, finding: &Finding, name: &str) -> Self {
        Self::read(&RecordReader::new(ws, finding, Audience::Owner), name)
    }

    /// For someone else, who gets the `peers` with it.
    pub fn sent(
        ws: &Workspace,
        filed @ (file, finding): Filed,
        audience: Audience,
        peers: &Peers,
    ) -> Self {
        let mut reading = RecordReader::new(ws, finding, audience);
        let mut notes = reading.notes();
        if audience == Audience::Outsider {
            reading.rewrites = references::rewrites(&reading, filed, peers, &mut notes);
        }
        let mut record =
            Self::read(&reading, &file.path.file_stem().unwrap_or_default().to_string_lossy());
        record.notes.extend(notes);
        record.notes.extend(findings_lint::leftovers(finding).into_iter().map(|it| {
            format!(
                "still says \"{}\"; finish the text there",
                findings_text::shortened(
                    finding.text[it.start..].lines().next().unwrap_or_default(),
                    40
                )
            )
        }));
        if record
            .parts
            .iter()
            .flat_map(|it| it.body.lines())
            .any(|line| line.starts_with(MERGED_FROM))
        {
            record.notes.push(format!(
                "still says \"{MERGED_FROM}\"; read the merged text through, and take that line out"
            ));
        }
        let mut said = FxHashSet::default();
        record.notes.retain(|note| said.insert(note.clone()));
        record
    }

    fn read(
        reading @ &RecordReader { ws, finding, audience, .. }: &RecordReader,
        name: &str,
    ) -> Self {
        let fields = finding.fields.iter().flat_map(|fields| &fields.entries).filter(|field| {
            let key = field.key.value.as_str();
            let usage = FieldInfo::named(key).map(|field| field.usage);
            let has_own_member = usage == Some(FieldUse::Core) || key == key::ID;
            (audience == Audience::Owner || usage == Some(FieldUse::Public)) && !has_own_member
        });
        let context = finding.citations.iter().filter(|it| it.origin == Origin::Context);
        let mut record = Self {
            id: finding.id.as_ref().map(|id| one_line(&reading.value(&id.value))),
            title: finding.title.as_ref().map_or_else(|| one_line(name), |it| reading.words(it)),
            severity: finding.severity(),
            kind: finding
                .field_text(key::TYPE)
                .map(|it| reading.value(it))
                .filter(|it| it != UNCLASSIFIED),
            places: context.map(|citation| CitedPlace::cited(ws, finding, citation)).collect(),
            fields: fields.map(|it| entry(reading, it)).collect(),
            ..Self::default()
        };
        if let Some(status) = Status::of(finding) {
            record.set(key::STATUS, status.name());
        }
        if let Some(claim) = finding.claim.as_ref().filter(|claim| claim.severity.is_none()) {
            record.set(key::SEVERITY, &reading.value(&claim.written));
        }
        if let Some(confidence) =
            finding.confidence_in_title().filter(|_| finding.field(key::CONFIDENCE).is_none())
        {
            record.set(key::CONFIDENCE, confidence.trim_end_matches('%'));
        }
        if let Some(first) = finding.overruled.as_ref().filter(|_| audience == Audience::Owner) {
            record.set(key::CLAIMED_SEVERITY, &first.written);
        }
        if let Some(url) = title_link(finding)
            && audience == Audience::Owner
        {
            record.set("source", url);
        }
        record.read_parts(reading);
        if record.places.is_empty() {
            record.places = CitedPlace::gathered(ws, finding);
            record.unlisted = record.places.len().saturating_sub(MOST_GATHERED);
            record.places.truncate(MOST_GATHERED);
            record.text_has_places = true;
        }
        if audience == Audience::Outsider {
            standalone::link_places(ws, &mut record);
        }
        record
    }

    fn read_parts(&mut self, reading @ &RecordReader { ws, finding, .. }: &RecordReader) {
        let lead = [above_title(finding), finding.preamble];
        let lead = markdown::blocks(lead.map(|span| self.body(reading, span)));
        if !lead.is_empty() {
            self.parts.push(Part { heading: String::new(), role: None, body: lead });
        }
        for section in &finding.sections {
            if self.lift(reading, section) {
                continue;
            }
            let span = Span::new(section.body.start, section.span.end);
            let mut body = self.body(reading, span);
            let heading = reading.words(&section.heading);
            let is_prompt = |slot: usize| finding.template.sections[slot].purpose == body;
            if body.trim_matches(['_', '*']).eq_ignore_ascii_case("no response")
                || section.slot.is_some_and(is_prompt)
            {
                body.clear();
            }
            let part = Part { heading, role: section.role, body };
            let is_name = (part.role.is_some() && !part.heading_says_more())
                || is_severity_line(&part.heading, finding);
            let templates = ws.settings().templates();
            if part.role == Some(Role::Discussion) && templates.role_of(&part.heading).is_none() {
                self.add_reply(&part);
            } else if !part.body.is_empty() || !is_name {
                self.parts.push(part);
            }
        }
    }

    /// A reply is labelled with its author's name, which would mean nothing as a heading.
    fn add_reply(&mut self, reply: &Part) {
        let text = format!("**{}:** {}", reply.heading, reply.body);
        match self.parts.last_mut().filter(|last| last.heading == DISCUSSION) {
            Some(last) => last.body = markdown::blocks([&last.body, &text]),
            None => self.parts.push(Part::new(DISCUSSION, Role::Discussion, text)),
        }
    }

    /// Takes a section that only states a status, a type or places into the fields.
    fn lift(
        &mut self,
        reading @ &RecordReader { ws, finding, .. }: &RecordReader,
        section: &Section,
    ) -> bool {
        let body = finding.slice(section.body);
        let is_type = ["type", "assessed type"].contains(&&*section.heading.value.to_lowercase());
        if is_type && self.kind.is_none() && !body.is_empty() && !body.contains('\n') {
            self.kind = Some(reading.value(body));
            return true;
        }
        if section.role == Some(Role::Location) && self.places.is_empty() && !body.is_empty() {
            let cited = section.body.select(&finding.citations, |it| it.span);
            let shift = -section.body.start.cast_signed();
            let cuts: Vec<_> =
                cited.iter().map(|it| Edit::delete(it.span.shifted(shift))).collect();
            let is_list = !markdown::edited(body, &cuts).contains(char::is_alphanumeric);
            // A link's label may say more than its place does.
            let is_labelled = section.body.select(&finding.links, |it| it.span).iter().any(|it| {
                let label = references::label_of(finding, it.span);
                split_words(label).any(|word| !it.url.value.contains(word))
            });
            // A function's name would give way to its lines.
            let are_files = cited.iter().all(|it| it.path.is_some() && it.symbol.is_none());
            if is_list && !is_labelled && !cited.is_empty() && are_files {
                self.places = cited.iter().map(|it| CitedPlace::cited(ws, finding, it)).collect();
                return true;
            }
        }
        Status::stated(finding, section).is_some()
    }

    fn body(
        &mut self,
        reading @ &RecordReader { finding, audience: to, .. }: &RecordReader,
        span: Span,
    ) -> String {
        // Trimming must not turn indented code into prose.
        let margin = finding.text[..span.start].trim_end_matches([' ', '\t']);
        let is_indented = margin.ends_with('\n') && !span.is_empty();
        let span = Span::new(if is_indented { margin.len() } else { span.start }, span.end);

        let lifted = finding
            .fields
            .iter()
            .map(|fields| fields.span)
            .chain(severity_lines(finding, span, to));
        let mut edits: Vec<Edit> =
            lifted.chain(self.fact_lines(finding, span)).map(Edit::delete).collect();
        let mut pocs = Vec::new();
        if to == Audience::Outsider {
            edits.extend(reading.rewrites.iter().cloned());
            edits.extend(standalone::links(reading, span, &mut self.notes));
            pocs = standalone::pocs(reading, span, &mut edits, &mut self.notes);
        }
        // An edit around a remark would carry it along, as the label of a link does.
        edits.retain(|edit| {
            edit.text.is_empty() || edit.span.select(&reading.private, |it| *it).is_empty()
        });
        let private = reading.private.iter().filter(|it| it.end > span.start);
        edits.extend(private.map(|it| Edit::delete(Span::new(it.start.max(span.start), it.end))));
        // Of two cuts that overlap, one would be dropped.
        let cuts = Vec::from_iter(edits.extract_if(.., |it| it.text.is_empty()).map(|it| it.span));
        edits.extend(Span::merged(cuts).into_iter().map(Edit::delete));
        edits.retain(|edit| edit.span.start >= span.start && edit.span.start < span.end);
        for edit in &mut edits {
            edit.span =
                Span::new(edit.span.start - span.start, edit.span.end.min(span.end) - span.start);
        }
        let body =
            markdown::edited(finding.slice(span), &edits).replace("\r\n", "\n").replace('\r', "\n");
        markdown::blocks([markdown::under(0, markdown::trimmed(&body))].into_iter().chain(pocs))
    }

    /// The lines above the first section that only state the type or the status.
    fn fact_lines(&mut self, finding: &Finding, span: Span) -> Vec<Span> {
        let blocks = finding.prose_in(span).filter(|it| finding.preamble.covers(*it));
        let facts = blocks.flat_map(|block| finding.text.lines_in(block)).filter(|line| {
            let kind = line.strip_prefix("**Type:** ").filter(|_| self.kind.is_none());
            self.kind = self.kind.take().or(kind.map(str::to_owned));
            kind.is_some() || Status::labelled(line).is_some()
        });
        facts.map(|line| whole_line(finding, line)).collect()
    }
}

/// All but the frontmatter.
fn body_of(finding: &Finding) -> Span {
    Span::new(finding.frontmatter().map_or(finding.span.start, |it| it.span.end), finding.span.end)
}

/// With its list marker and its line ending.
fn whole_line(finding: &Finding, part: &str) -> Span {
    let line = finding.text.line_of(finding.text.span_of(part).start);
    Span::new(finding.text.line_start(line), finding.text.line_start(line + 1))
}

impl Part {
    /// Whether the heading is more than a section's name, as in "Impact: all deposits are lost".
    pub fn heading_says_more(&self) -> bool {
        self.heading.contains([':', '`', '(']) || self.heading.split(' ').count() > 4
    }
}

/// What stands between the frontmatter and the title, unless it is the author's and severity lines.
fn above_title(finding: &Finding) -> Span {
    let start = body_of(finding).start;
    let title = finding.text.line_start(finding.text.line_of(finding.anchor().start));
    let span = Span::new(start, title.max(start));
    let is_byline = finding.claim.as_ref().is_some_and(|claim| span.covers(claim.span));
    let is_label = finding.slice(span).trim_matches(|c: char| !c.is_alphanumeric()) == "Title";
    if is_byline || is_label { Span::at(start) } else { span }
}

/// The address that a report's heading links its title to.
fn title_link(finding: &Finding) -> Option<&str> {
    let title = finding.title.as_ref()?.span;
    let line = finding.text.line_around(title.end);
    finding.slice(Span::new(title.end, line.end)).strip_prefix("](")?.trim_end().strip_suffix(')')
}

/// The lines of `span` that only state a severity which a field holds.
fn severity_lines(finding: &Finding, span: Span, to: Audience) -> impl Iterator<Item = Span> {
    let claim = finding.claim.as_ref().filter(|claim| claim.severity.is_some());
    let overruled = finding.overruled.as_ref().filter(move |_| to == Audience::Owner);
    let lines = finding.prose_in(span).flat_map(|block| finding.text.lines_in(block));
    let lines = lines.filter(|line| is_severity_line(line, finding) && !line.contains('|'));
    lines.filter_map(move |line| {
        let (claim, own) = (claim?, finding.text.span_of(line));
        let value = line
            .split_once([':', '：'])
            .map(|(_, value)| value.trim_matches(|c: char| !c.is_alphanumeric()));
        let is_same = |word: &str| {
            Severity::parse(word) == claim.severity
                || claim.written.to_lowercase().starts_with(&word.to_lowercase())
        };
        let repeats = [claim].into_iter().chain(overruled).any(|it| own.covers(it.span))
            || value.is_some_and(|it| !it.is_empty() && is_same(it));
        repeats.then(|| whole_line(finding, line))
    })
}

fn is_severity_line(line: &str, finding: &Finding) -> bool {
    let mut words = line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let is_severity = |word: &str| {
        let mut stated =
            finding.claim.iter().chain(&finding.overruled).filter(|it| it.severity.is_some());
        Severity::parse(word).is_some()
            || stated.any(|it| it.written.trim_end_matches(['s', 'S']).eq_ignore_ascii_case(word))
    };
    let rated = words.clone().filter(|word| is_severity(word)).count();
    rated <= 1
        && words.all(|word| {
            SEVERITY_LABELS.has(word)
                || findings_syntax::is_severity_label(word)
                || is_severity(word)
        })
}

fn entry(reading: &RecordReader, field: &Field) -> (String, serde_json::Value) {
    (field.key.value.clone(), json(reading, &field.value))
}

fn json(reading: &RecordReader, value: &Value) -> serde_json::Value {
    match value {
        Value::Empty => serde_json::Value::Null,
        Value::Scalar(scalar) => reading.value(&scalar.value).into(),
        Value::List(items) => items.iter().map(|it| json(reading, it)).collect(),
        Value::Map(fields) => fields.iter().map(|it| entry(reading, it)).collect(),
    }
}
