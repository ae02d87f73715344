//! The findings of a made-up report: the form of their titles, their grouping and their fields.

use findings_syntax::Severity::{self, Critical, Gas, High, Informational, Low, Medium};

use super::Writer;
use super::words::{self, CONTRACTS};

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Heading,
    Bold,
    Numbered,
    Bullet,
    Row,
    Plain,
    Summary,
}

/// Where a finding's severity is given.
#[derive(Clone, Copy, PartialEq)]
enum Rating {
    Id,
    Group,
    Tag,
    Label,
    Nowhere,
}

#[derive(Clone, Copy, PartialEq)]
enum Fields {
    Headings,
    Bold,
    BoldLines,
    Items,
    Plain,
    None,
}

pub struct Layout {
    form: Form,
    /// The form of the findings below Medium, which are often only listed.
    minor_form: Form,
    rating: Rating,
    is_grouped: bool,
    is_by_contract: bool,
    /// With `S` for the severity's letter, `W` for its word, `N` for the number and `0N` for two digits.
    key: &'static str,
    /// With `K` for the key, `T` for the words and `W` for the severity.
    title: &'static str,
    group: &'static str,
    is_upper: bool,
    fields: Fields,
    labels: Vec<&'static str>,
    starts_bold: bool,
}

pub struct Written {
    pub key: String,
    pub words: String,
    pub severity: Severity,
}

impl Layout {
    pub fn random(w: &mut Writer) -> Self {
        use Form::*;
        let form = w.weighed(&[
            (Heading, 62),
            (Bold, 11),
            (Numbered, 9),
            (Bullet, 8),
            (Row, 5),
            (Plain, 4),
            (Summary, 1),
        ]);
        let rating = w.weighed(&[
            (Rating::Id, 30),
            (Rating::Group, 30),
            (Rating::Tag, 15),
            (Rating::Label, 20),
            (Rating::Nowhere, 5),
        ]);
        let is_grouped = rating == Rating::Group || (rating != Rating::Nowhere && w.chance(45));
        let key = match (rating, form) {
            (Rating::Id, _) => w.pick("S-0N|S-0N|S-N|S0N|W-N|W-0N|ACM-S-N|S.N"),
            (_, Numbered) => "",
            (_, Plain) => w.pick("F-0N|VLT-00N|Issue N|Finding N|N"),
            (_, Bullet) => w.pick("|||F-N"),
            _ => w.pick("||||N|N|N|4.N|F-0N|VLT-00N|SEC-N|Issue N|Finding #N|S-0N"),
        };
        let key = if rating == Rating::Nowhere && key.starts_with("S-") { "N" } else { key };
        let plain = match key {
            "" => "T",
            "N" | "4.N" => w.pick("K. T|K. T|K) T|K - T"),
            _ if key.contains(' ') => w.pick("K: T|K - T|K — T"),
            _ => w.pick("[K] T|[K] T|K: T|K — T|K - T|K. T|[K] - T|K T|🔴 K: T"),
        };
        let title = match (rating, key) {
            (Rating::Tag, "") => {
                w.pick("[W] T|T (W)|W: T|W — T|T [W]|T - W|🟠 W: T|(W) T|T (W, logic)")
            }
            (Rating::Tag, "N" | "4.N") => w.pick("K. [W] T|K. T (W)|K. W: T|K. T — W"),
            (Rating::Tag, _) => w.pick("K: T (W)|K [W] T|K — W — T|K: T [W]|K: T (W — Fixed)"),
            _ => plain,
        };
        let fields = match form {
            Row => Fields::None,
            Numbered | Bullet => w.weighed(&[(Fields::Items, 4), (Fields::None, 6)]),
            Heading => w.weighed(&[
                (Fields::Headings, 25),
                (Fields::Bold, 25),
                (Fields::BoldLines, 15),
                (Fields::Items, 10),
                (Fields::Plain, 5),
                (Fields::None, 20),
            ]),
            _ => w.weighed(&[
                (Fields::Headings, 8),
                (Fields::Bold, 25),
                (Fields::BoldLines, 12),
                (Fields::Items, 15),
                (Fields::Plain, 10),
                (Fields::None, 30),
            ]),
        };
        let labels = [
            (45, "Location|File|Context|Lines|Affected code|Where|Component"),
            (80, "Description|Description|Issue|Problem|Details|Summary|What happens|Beschreibung"),
            (55, "Impact|Impact|Risk|Why it matters|Consequence"),
            (30, "Proof of Concept|Attack scenario|Exploit|Steps to reproduce|Example"),
            (
                85,
                "Recommendation|Recommendation|Fix|Mitigation|Remediation|Suggested change|Resolution|Empfehlung",
            ),
            (25, "Status|Update|Team response"),
        ];
        Self {
            form,
            minor_form: if is_grouped && w.chance(18) { w.weighed(&[(Row, 4), (Bullet, 4), (Numbered, 2), (Bold, 2)]) } else { form },
            rating,
            is_grouped,
            is_by_contract: !is_grouped && w.chance(25),
            key,
            title,
            group: w.pick("W|W|W Risk|W Severity|W Issues|W Severity Findings|W Findings|W Risk Findings (C)|🔴 W|W severity issues|W Priority Issues|W (C found)|W-Risk Issues"),
            is_upper: w.chance(25),
            fields,
            labels: labels.into_iter().filter_map(|(chance, names)| Some(w.pick(names)).filter(|_| w.chance(chance))).collect(),
            starts_bold: w.chance(60),
        }
    }

    pub fn word(&self, severity: Severity) -> String {
        if self.is_upper { severity.name().to_uppercase() } else { severity.name().to_owned() }
    }
}

impl Written {
    pub fn random(w: &mut Writer, layout: &Layout) -> Vec<Self> {
        let mut all = Vec::<Self>::new();
        while all.len() < 2 {
            all.clear();
            for (severity, chance, most) in [
                (Critical, 30, 2),
                (High, 65, 3),
                (Medium, 80, 4),
                (Low, 85, 6),
                (Informational, 55, 6),
                (Gas, 12, 4),
            ] {
                let count = if w.chance(chance) { w.rng.usize(1..=most) } else { 0 };
                for own in 1..=count {
                    let number =
                        if layout.key.contains(['S', 'W']) && !layout.key.starts_with("SEC") {
                            own
                        } else {
                            all.len() + 1
                        };
                    let key = match layout.key.split_once('N') {
                        None => String::new(),
                        Some((lead, _)) => {
                            let stem = lead.trim_end_matches('0');
                            let named = match stem {
                                "SEC-" | "Issue " => stem.to_owned(),
                                _ => stem
                                    .replace('S', &severity.name()[..1])
                                    .replace('W', &layout.word(severity)),
                            };
                            format!("{named}{number:0width$}", width = lead.len() - stem.len() + 1)
                        }
                    };
                    let words = std::iter::repeat_with(|| (w.title)(&mut w.rng))
                        .find(|new| all.iter().all(|it| it.words != *new));
                    all.push(Self { key, words: words.unwrap(), severity });
                }
            }
        }
        all
    }
}

impl Writer<'_> {
    pub(super) fn findings(&mut self, layout: &Layout, all: &[Written], is_bare: bool) {
        let has_chapter =
            !is_bare && (self.chance(70) || !layout.is_grouped && layout.form != Form::Heading);
        if has_chapter {
            let name = self.pick("Findings|Findings|Detailed Findings|Issues|Issues Found|Vulnerabilities|Results|Security Findings|Analysis|Details|Audit Results|Observations|What we found");
            // A chapter may be named after a part of the code.
            let is_named_for_code = layout.rating != Rating::Nowhere && self.chance(20);
            let part = format!(
                "{} {}",
                self.pick("Pending|Invalid|Previous|Rejected|Core|Shared"),
                self.pick(words::THINGS)
            );
            self.chapter(if is_named_for_code { &part } else { name });
        }
        let level =
            if is_bare { self.rng.usize(1..=3) } else { self.level + usize::from(has_chapter) };
        if !layout.is_grouped {
            let each = if layout.is_by_contract { all.len().div_ceil(3) } else { all.len() };
            for (run, contract) in
                all.chunks(each).zip(CONTRACTS.split('|').skip(self.rng.usize(..8)))
            {
                if layout.is_by_contract {
                    self.heading(
                        level,
                        format!("{contract}{}", if layout.is_upper { ".sol" } else { "" }),
                    );
                }
                self.run(layout, layout.form, run, level + usize::from(layout.is_by_contract));
            }
            return;
        }
        let is_bold = layout.form != Form::Heading && self.chance(20);
        let is_flat = layout.rating == Rating::Id && self.chance(10);
        let tells_none = self.chance(25);
        for severity in [Critical, High, Medium, Low, Informational, Gas] {
            let run =
                all.chunk_by(|a, b| a.severity == b.severity).find(|it| it[0].severity == severity);
            if run.is_none() && (!tells_none || severity == Gas) {
                continue;
            }
            let count = run.map_or(0, <[_]>::len).to_string();
            let name = layout.group.replace('C', &count).replace('W', &layout.word(severity));
            if is_bold {
                self.block(format!("**{name}**"))
            } else {
                self.heading(level, name)
            }
            let form = if severity < Medium { layout.minor_form } else { layout.form };
            match run {
                Some(run) => self.run(layout, form, run, level + usize::from(!is_flat)),
                None => {
                    let none = self.pick("None.|No issues found.|None found|*No findings.*");
                    self.block(none);
                }
            }
        }
    }

    fn run(&mut self, layout: &Layout, form: Form, run: &[Written], level: usize) {
        let has_cell = matches!(layout.rating, Rating::Label | Rating::Tag);
        if form == Form::Row {
            let columns = [
                ("ID", !layout.key.is_empty()),
                (self.pick("Title|Issue|Finding|Description"), true),
                ("Severity", has_cell),
                (self.pick("Recommendation|Notes|Location"), true),
            ];
            self.table_header(&Vec::from_iter(columns.iter().filter(|it| it.1).map(|it| it.0)));
        }
        let is_ruled = self.chance(25);
        for (number, finding) in (1..).zip(run) {
            let word = layout.word(finding.severity);
            let title = layout.title.replace('K', "\0").replace('T', "\u{1}").replace('W', &word);
            let title = title.replace('\0', &finding.key).replace('\u{1}', &finding.words);
            let is_item = matches!(form, Form::Numbered | Form::Bullet);
            if !is_item && form != Form::Row {
                self.gap();
            }
            let rated = (layout.rating != Rating::Nowhere).then_some(finding.severity);
            self.made.titles.push((self.made.text.len(), rated));
            match form {
                Form::Heading => self.heading(level, title),
                Form::Bold => self.block(format!("**{title}**")),
                Form::Plain => self.block(title),
                Form::Summary => self.block(format!("<details><summary>{title}</summary>")),
                Form::Row => {
                    let note = self.sentences(1);
                    let cells = [
                        (finding.key.as_str(), !layout.key.is_empty()),
                        (&finding.words, true),
                        (&word, has_cell),
                        (&note, true),
                    ];
                    self.line(format!(
                        "| {} |",
                        Vec::from_iter(cells.iter().filter(|it| it.1).map(|it| it.0)).join(" | ")
                    ));
                }
                Form::Numbered | Form::Bullet => {
                    let marker =
                        if form == Form::Bullet { "-".to_owned() } else { format!("{number}.") };
                    self.item(layout, &marker, &title, &word);
                }
            }
            if !is_item && form != Form::Row {
                self.body(layout, &word, level);
                match form {
                    Form::Summary => self.block("</details>"),
                    _ if is_ruled => self.block("---"),
                    _ => {}
                }
            }
        }
        self.gap();
    }

    fn item(&mut self, layout: &Layout, marker: &str, title: &str, severity: &str) {
        let (text, margin) = (self.sentences(2), " ".repeat(marker.len() + 1));
        let has_fields = layout.fields == Fields::Items;
        self.line(match (layout.starts_bold, has_fields) {
            (true, true) => format!("{marker} **{title}**"),
            (true, false) if layout.is_upper => format!("{marker} **{title}**\n{margin}{text}"),
            (true, false) => format!("{marker} **{title}**: {text}"),
            (false, false) if layout.rating != Rating::Tag && layout.labels.len() > 2 => {
                format!("{marker} {title}. {text}")
            }
            (false, _) => format!("{marker} {title}"),
        });
        if layout.rating == Rating::Label {
            self.line(format!("{margin}- **Severity:** {severity}"));
        }
        for label in layout.labels.iter().filter(|_| has_fields) {
            let text = self.sentences(1);
            self.line(format!("{margin}- {label}: {text}"));
        }
    }

    fn body(&mut self, layout: &Layout, severity: &str, level: usize) {
        if layout.rating == Rating::Label {
            match layout.fields {
                Fields::Items => self.line(format!("- **Severity**: {severity}")),
                Fields::Plain => self.block(format!("Severity: {severity}")),
                Fields::Headings if layout.starts_bold => {
                    self.table(&["Severity", "Status"], [vec![severity.to_owned(), "Open".into()]])
                }
                _ => self.block(format!("**Severity:** {severity}")),
            }
        }
        if layout.fields == Fields::None || layout.labels.is_empty() {
            return self.account();
        }
        // Some authors put a finding's sections at its own level, or above it.
        let level = if layout.labels.len() == 5 { level.min(2) } else { level + 1 };
        for (place, label) in layout.labels.iter().enumerate() {
            let is_place =
                place == 0 && !"Description Issue Problem Details Summary".contains(label);
            let text = if is_place { words::place(&mut self.rng) } else { self.sentences(3) };
            match layout.fields {
                _ if place > 1 && self.chance(10) => continue,
                Fields::Headings => self.heading(level, label),
                Fields::BoldLines => self.block(format!("**{label}**")),
                Fields::Items => self.line(format!("- **{label}**: {text}")),
                Fields::Plain => self.block(format!("{label}: {text}")),
                _ => self.block(format!("**{label}:** {text}")),
            }
            match layout.fields {
                Fields::Headings | Fields::BoldLines if is_place => self.block(text),
                Fields::Headings | Fields::BoldLines => self.account(),
                Fields::Bold if !is_place && self.chance(30) => self.account(),
                _ => {}
            }
        }
        self.gap();
    }

    /// Prose, perhaps with code, steps or a place.
    fn account(&mut self) {
        self.paragraph(3);
        match self.rng.u8(..12) {
            0..4 => {
                let code = words::code(&mut self.rng);
                self.block(code);
            }
            4 | 5 => {
                let is_numbered = self.chance(60);
                for step in 1..=self.rng.usize(2..5) {
                    let text = self.sentences(1);
                    self.line(if is_numbered {
                        format!("{step}. {text}")
                    } else {
                        format!("* {text}")
                    });
                }
                self.gap();
            }
            6 => {
                let place = words::place(&mut self.rng);
                self.block(format!("See {place}."));
            }
            _ => {}
        }
    }
}
