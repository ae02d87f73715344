//! What stands around the findings of a made-up report, and may look like them.

use findings_syntax::Severity;

use super::Writer;
use super::findings::Written;
use super::words::{CONTRACTS, FUNCTIONS};

const CHECKS: &str = "Reentrancy|Access control|Integer overflow|Front-running|Oracle manipulation|Denial of service|Signature replay|\
    Upgrade safety|Event emission|Input validation|Flash loan attacks|Timestamp dependence";
const VIRTUES: &str = "Uses SafeERC20 for all transfers|Clear separation of roles|Follows checks-effects-interactions|Good test coverage|\
    Custom errors throughout|No delegatecall to user input|Well documented|Ownership is transferred in two steps|Proper use of events";
const ADVICE: &str = "Add more tests|Use a multisig for the owner|Set up monitoring|Run a bug bounty|Add a timelock|Improve the documentation|\
    Commission a second audit|Deploy to a testnet first|Write invariant tests|Prepare an incident plan";
const STAGES: &str = "Before deployment|Short term|Long term|Immediate actions|Next release|Priority 1|Phase 2|Nice to have";
const METHODS: &str = "Manual review|Static analysis|Fuzzing|Threat modelling|Reading the specification|Unit tests|Formal verification|Reporting";
const SCALE: [Severity; 5] =
    [Severity::Critical, Severity::High, Severity::Medium, Severity::Low, Severity::Informational];

impl Writer<'_> {
    pub(super) fn opening(&mut self, findings: &[Written]) {
        let name = self.pick("Security Audit Report|Smart Contract Audit|Security Review|Code review|Audit|Assessment|notes|v2");
        let contract = self.pick(CONTRACTS);
        self.heading(1, format!("{contract} {name}"));
        if self.chance(50) {
            self.block("**Date:** 2025-03-01\n**Auditor:** A firm\n**Commit:** `4f2a9c1`");
        }
        let mut parts = Vec::from_iter((0..9).filter(|_| self.chance(35)));
        self.rng.shuffle(&mut parts);
        for part in parts {
            match part {
                0 => self.prose("Introduction|Executive Summary|Overview|About|Disclaimer|Background"),
                1 => self.points("Scope|Files in scope|Contracts|System overview|Architecture", CONTRACTS),
                2 => self.points("Methodology|Approach|How we work|Tools used", METHODS),
                3 => self.legend(),
                4 => self.counts(findings),
                5 => self.index(findings, "Summary of Findings|Findings Overview|Table of Contents|Summary|Issue list|At a glance"),
                6 => self.points("Roles|Entry points|Privileged functions|Trust assumptions|Threat model", FUNCTIONS),
                7 => self.points("Checklist|What we looked for|Areas of focus", CHECKS),
                _ => self.prose("Protocol Summary|Audit details|Review period|Limitations"),
            }
        }
    }

    pub(super) fn closing(&mut self, findings: &[Written]) {
        let mut parts = Vec::from_iter((0..7).filter(|_| self.chance(25)));
        self.rng.shuffle(&mut parts);
        for part in parts {
            match part {
                0 => self.points("Passed checks|Checks performed|Attack vectors tested|Verified as safe|Vulnerability checklist", CHECKS),
                1 => self.points("Strengths|Positive observations|What is done well|Security features|Good practices", VIRTUES),
                2 => self.points("Recommendations|General recommendations|Next steps|Future work", ADVICE),
                3 => self.index(findings, "Action items|Remediation plan|Status of the fixes|Priorities|Risk matrix"),
                4 => self.rejected(),
                5 => self.plan(),
                _ => self.points("Test results|Gas report|Appendix|Invariants|Function analysis", FUNCTIONS),
            }
        }
        if self.chance(60) {
            self.prose("Conclusion|Closing remarks|Disclaimer|Final thoughts|Overall assessment");
        }
    }

    fn prose(&mut self, names: &'static str) {
        let name = self.pick(names);
        self.chapter(name);
        self.paragraph(4);
    }

    fn some_of(&mut self, all: &'static str) -> Vec<String> {
        let mut all = Vec::from_iter(all.split('|').map(str::to_owned));
        self.rng.shuffle(&mut all);
        all.truncate(self.rng.usize(2..7));
        all
    }

    fn points(&mut self, names: &'static str, points: &'static str) {
        let (name, points) = (self.pick(names), self.some_of(points));
        self.chapter(name);
        self.listing(&points);
    }

    /// In any of the forms that titles take.
    fn listing(&mut self, points: &[String]) {
        let (form, tick) = (self.rng.u8(..10), self.pick("||||✅ "));
        if form == 0 {
            let header =
                [self.pick("Name|Item|Category|Description"), self.pick("Status|Result|Notes")];
            let result = self.pick("Pass|OK|✅|Reviewed");
            return self
                .table(&header, points.iter().map(|it| vec![it.clone(), result.to_owned()]));
        }
        for (number, point) in (1..).zip(points) {
            let text = self.sentences(2);
            match form {
                1 | 2 => self.heading(self.level + 1, format!("{tick}{point}")),
                3 => self.heading(self.level + 1, format!("{number}. {point}")),
                4 => self.block(format!("**{tick}{point}**")),
                5 => self.line(format!("{number}. **{point}**: {text}")),
                6 => self.line(format!("- {tick}**{point}** - {text}")),
                7 => self.line(format!("{number}. {point}")),
                _ => self.line(format!("- {tick}{point}")),
            }
            if form <= 4 {
                self.block(text);
            }
        }
        self.gap();
    }

    fn legend(&mut self) {
        let name = self
            .pick("Severity Classification|Risk levels|How we rate|Severity definitions|Legend");
        self.chapter(name);
        let form = self.rng.u8(..3);
        if form == 0 {
            self.table_header(&["Severity", "Description"]);
        }
        for name in SCALE.map(Severity::name) {
            let meaning = self.pick("Funds can be lost at once.|The system misbehaves in rare cases.|A matter of style.|It should be fixed before launch.");
            match form {
                0 => self.line(format!("| {name} | {meaning} |")),
                1 => self.line(format!("- **{name}**: {meaning}")),
                _ => {
                    self.heading(self.level + 1, name);
                    self.block(meaning);
                }
            }
        }
        self.gap();
    }

    fn counts(&mut self, findings: &[Written]) {
        let name = self.pick("Summary|Results in brief|Issues found|Findings count");
        self.chapter(name);
        let count = |severity| findings.iter().filter(|it| it.severity == severity).count();
        let rows = Severity::ALL.map(|it| vec![it.name().to_owned(), count(it).to_string()]);
        if self.chance(60) {
            self.table(&["Severity", "Count"], rows);
        } else {
            rows.iter().for_each(|row| self.line(format!("- {}: {}", row[0], row[1])));
        }
    }

    /// The findings again, by their titles alone.
    fn index(&mut self, findings: &[Written], names: &'static str) {
        let name = self.pick(names);
        self.chapter(name);
        let (form, is_rated) = (self.rng.u8(..5), self.made.titles.iter().all(|it| it.1.is_some()));
        if form == 0 {
            let row = |(number, it): (usize, &Written)| {
                vec![number.to_string(), it.words.clone(), "2".to_owned()]
            };
            return self.table(&["Number", "Details", "Instances"], (1..).zip(findings).map(row));
        }
        if form < 3 && is_rated {
            let row = |(number, it): (usize, &Written)| {
                let key = if it.key.is_empty() { number.to_string() } else { it.key.clone() };
                vec![key, it.words.clone(), it.severity.name().to_owned(), "Open".to_owned()]
            };
            return self
                .table(&["ID", "Title", "Severity", "Status"], (1..).zip(findings).map(row));
        }
        for (number, Written { key, words, .. }) in (1..).zip(findings) {
            self.line(match form {
                3 => format!("- [{key} {words}](#finding-{number})"),
                _ => format!("{number}. Fix {key} {words}"),
            });
        }
        self.gap();
    }

    fn rejected(&mut self) {
        let name = self.pick("False positives|Dismissed findings|Rejected candidates|Out of scope");
        self.chapter(name);
        let titles = Vec::from_iter(
            (0..self.rng.usize(1..4)).map(|_| format!("Possible {}", (self.title)(&mut self.rng))),
        );
        self.listing(&titles);
    }

    fn plan(&mut self) {
        let name = self.pick("Roadmap|Recommendations|Deployment checklist|Action plan");
        self.chapter(name);
        for stage in self.some_of(STAGES).iter().take(3) {
            self.heading(self.level + 1, stage);
            let marker = self.pick("-|1.|- [ ]");
            self.some_of(ADVICE).iter().for_each(|it| self.line(format!("{marker} {it}")));
        }
    }
}
