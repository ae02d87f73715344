//! `SCORECARD.md`, in the toolkit's layout.

use findings_text::page::{Inline, line_break, strong};
use findings_text::{Page, inline};

use crate::entry::or_blank;
use crate::scorecard::{Scored, Unscored, share};
use crate::{Category, Scorecard, Status, score_text};

const CATEGORIES: [(Category, &str); 5] = [
    (Category::Accurate, "Confirmed (severity accurate)"),
    (Category::Overstated, "Confirmed (severity overstated)"),
    (Category::Understated, "Confirmed (severity understated)"),
    (Category::Disputed, "Disputed"),
    (Category::Duplicate, "Duplicate"),
];

const TITLE: &str = "Audit Review Scorecard";
const WEIGHING: &str = "A finding weighs what the higher of its two severities does";

impl Scorecard {
    pub fn page(&self) -> Page {
        let mut page = Page::new("Scorecard");
        page.heading(1, format!("{TITLE}: {}", self.report));
        page.paragraph(self.header());
        self.categories(&mut page);
        page.heading(2, "Scored Findings Summary");
        page.table(
            [
                "ID",
                "Title",
                "Auditor Severity",
                "Status",
                "Assessed Severity",
                "Finding Score",
                "Validity Confidence",
                "Severity Confidence",
            ],
            self.findings.iter().map(summary_row),
        );
        unscored(&mut page, "Self-Identified Invalid Findings", &self.self_identified_invalid);
        unscored(&mut page, "Not Yet Reviewed", &self.unreviewed);
        self.calculation(&mut page);
        page
    }

    fn header(&self) -> Inline {
        let (scored, invalid) = (self.findings.len(), self.self_identified_invalid.len());
        let (unreviewed, basis) = match (self.unreviewed.len(), self.score) {
            (0, Some(_)) => (String::new(), "scored findings only"),
            (0, None) => (String::new(), "no scored finding has any weight"),
            (count, _) => {
                (format!(", {count} not yet reviewed"), "provisional: the review is not finished")
            }
        };
        let counts = format!(
            " {} ({scored} scored, {invalid} self-identified invalid{unreviewed})",
            self.total
        );
        let lines = [
            inline![strong("Commit:"), " ", &self.commit],
            inline![strong("Total Findings:"), counts],
            inline![
                strong(format!("Audit Quality Score: {} / 100", self.score_text())),
                format!(" ({basis})")
            ],
        ];
        Inline::join(lines, line_break())
    }

    fn categories(&self, page: &mut Page) {
        let rows = CATEGORIES.into_iter().filter_map(|(category, label)| {
            let count = self.findings.iter().filter(|found| found.category == category).count();
            let percentage = 100.0 * count as f64 / self.findings.len().max(1) as f64;
            // The toolkit has no such row, so it is added only where it is needed.
            let is_shown = count > 0 || category != Category::Understated;
            is_shown.then(|| [label.to_owned(), count.to_string(), format!("{percentage:.1}%")])
        });
        let invalid = self.self_identified_invalid.len().to_string();
        let invalid = ["Self-identified invalid (correct)".to_owned(), invalid, "—".to_owned()];
        page.table(["Category", "Count", "Percentage"], rows.chain([invalid]));
    }

    fn calculation(&self, page: &mut Page) {
        page.heading(2, "Score Calculation");
        page.paragraph(format!(
            "{WEIGHING}: Critical 8, High 4, Medium 2, Low 1, Informational 0. It contributes its share of 100, times its score out of 5."
        ));
        let rows = self.findings.iter().map(|found| {
            let cells = [
                found.id.clone(),
                found.weight.to_string(),
                format!("{:.2}", share(found.weight, self.total_weight)),
                format!("{}/5", score_text(found.entry.score)),
                format!("{:.2}", found.contribution),
            ];
            cells.map(Inline::from)
        });
        let total = [
            strong("Total"),
            self.total_weight.to_string().into(),
            "".into(),
            "".into(),
            strong(self.score_text()),
        ];
        page.table(
            ["ID", "Severity Weight", "Share of 100", "Finding Score", "Contribution"],
            rows.chain([total]),
        );
    }
}

fn summary_row(Scored { id, title, entry, category, .. }: &Scored) -> [String; 8] {
    let status = match category {
        Category::Understated => "Confirmed (understated)",
        Category::Overstated => Status::Overstated.name(),
        _ => entry.status.name(),
    };
    [
        id.clone(),
        title.clone(),
        or_blank(entry.claimed),
        status.to_owned(),
        or_blank(entry.assessed),
        format!("{}/5", score_text(entry.score)),
        or_blank(entry.validity_confidence),
        or_blank(entry.severity_confidence),
    ]
}

fn unscored(page: &mut Page, heading: &str, findings: &[Unscored]) {
    if findings.is_empty() {
        return;
    }
    let row = |it: &Unscored| {
        [
            it.id.clone(),
            it.title.clone(),
            or_blank(it.claimed),
            or_blank(it.status.map(Status::name)),
        ]
    };
    page.heading(2, heading);
    page.table(["ID", "Title", "Auditor Severity", "Status"], findings.iter().map(row));
}
