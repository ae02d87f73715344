//! Writes made-up reports in random layouts, and says where their titles are. The second reader is trained on
//! these, and a property test reads them.

mod chapters;
mod findings;
mod words;

use fastrand::Rng;
use findings_syntax::Severity;

use self::findings::{Layout, Written};
pub use self::words::invented_title;

pub struct Made {
    pub text: String,
    /// Where each title's line starts, and the severity that the report gives it.
    pub titles: Vec<(usize, Option<Severity>)>,
}

/// `title` gives the words of a finding's title.
pub fn report(seed: u64, title: &dyn Fn(&mut Rng) -> String) -> Made {
    let mut writer = Writer {
        rng: Rng::with_seed(seed),
        made: Made { text: String::new(), titles: Vec::new() },
        title,
        level: 2,
        chapter: None,
    };
    let layout = Layout::random(&mut writer);
    let findings = Written::random(&mut writer, &layout);
    // A warden's list of findings has nothing around it.
    let is_bare = writer.chance(20);
    if !is_bare {
        writer.level = if writer.chance(15) { 1 } else { 2 };
        writer.chapter = writer.chance(25).then_some(0);
        writer.opening(&findings);
    }
    writer.findings(&layout, &findings, is_bare);
    if !is_bare {
        writer.closing(&findings);
    }
    writer.made
}

struct Writer<'a> {
    rng: Rng,
    made: Made,
    title: &'a dyn Fn(&mut Rng) -> String,
    /// The level of a chapter's heading.
    level: usize,
    /// The number of the last chapter, if they are numbered.
    chapter: Option<usize>,
}

impl Writer<'_> {
    fn chance(&mut self, percent: u8) -> bool {
        self.rng.u8(..100) < percent
    }

    /// One of the choices between the bars of `all`.
    fn pick(&mut self, all: &'static str) -> &'static str {
        words::pick(&mut self.rng, all)
    }

    fn weighed<T: Copy>(&mut self, all: &[(T, u32)]) -> T {
        let mut left = self.rng.u32(..all.iter().map(|it| it.1).sum::<u32>());
        all.iter().find(|it| left.checked_sub(it.1).inspect(|it| left = *it).is_none()).unwrap().0
    }

    fn line(&mut self, line: impl AsRef<str>) {
        self.made.text.extend([line.as_ref(), "\n"]);
    }

    /// Ends a block.
    fn gap(&mut self) {
        if !self.made.text.ends_with("\n\n") && !self.made.text.is_empty() {
            self.made.text.push('\n');
        }
    }

    fn block(&mut self, text: impl AsRef<str>) {
        self.gap();
        self.line(text);
        self.gap();
    }

    fn heading(&mut self, level: usize, words: impl AsRef<str>) {
        self.block(format!("{} {}", "#".repeat(level.min(6)), words.as_ref()));
    }

    fn chapter(&mut self, words: &str) {
        self.chapter = self.chapter.map(|it| it + 1);
        let number = self.chapter.map(|it| format!("{it}. ")).unwrap_or_default();
        self.heading(self.level, format!("{number}{words}"));
    }

    fn sentences(&mut self, most: usize) -> String {
        let count = self.rng.usize(1..=most);
        Vec::from_iter((0..count).map(|_| words::sentence(&mut self.rng))).join(" ")
    }

    fn paragraph(&mut self, most: usize) {
        let text = self.sentences(most);
        self.block(text);
    }

    fn table(&mut self, header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) {
        self.table_header(header);
        rows.into_iter().for_each(|row| self.line(format!("| {} |", row.join(" | "))));
        self.gap();
    }

    fn table_header(&mut self, header: &[&str]) {
        self.gap();
        self.line(format!("| {} |\n|{}", header.join(" | "), "---|".repeat(header.len())));
    }
}
