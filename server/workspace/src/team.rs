//! Who wrote a finding, and who has approved it.
//!
//! An approval holds a digest of what the colleague read, so it needs no history and lapses when that
//! changes. What later becomes of the finding is not part of it: its id, its status, the remarks, and
//! the client's words.

use findings_syntax::{FieldInfo, FieldUse, Finding, Severity, file_stem, key, yaml};
use findings_text::{Edit, Span, one_line};
use sha2::{Digest, Sha256};

use crate::Workspace;

/// Stands between the name and the digest.
const SEPARATOR: &str = " @ ";
/// The public fields that change with no change to what the finding claims.
const UNREAD_FIELDS: [&str; 7] = [
    key::ID,
    key::STATUS,
    key::CLIENT_STATUS,
    key::FIXED_IN,
    key::RESPONSE,
    key::TITLE,
    key::SEVERITY,
];

pub struct Approval<'a> {
    pub name: &'a str,
    /// Its entry in `reviewed_by`.
    pub span: Span,
    pub standing: Standing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Holds,
    /// The text has changed since.
    Lapsed,
    /// It was typed by hand, so nothing says which text was read.
    Undated,
    ByTheAuthor,
}

/// The `author` field; else the name above a contest's submission.
pub fn author(finding: &Finding) -> Option<&str> {
    let byline = || {
        let first = finding.text.lines_in(finding.span).next()?.trim();
        let is_above_the_severity = finding.claim.as_ref().is_some_and(|claim| {
            finding.text.span_of(first).end < claim.span.start
                && claim.span.end < finding.anchor().start
        });
        (finding.template.byline && is_above_the_severity).then_some(first)
    };
    finding.field_text(key::AUTHOR).or_else(byline).filter(|name| !name.is_empty())
}

/// Whether the settings name several auditors, so that each finding needs a colleague's approval.
pub fn is_a_team(ws: &Workspace) -> bool {
    ws.settings().report.auditors.len() > 1
}

/// Whether two names are one person's, whatever their letter case and their accents.
pub fn is_same_person(a: &str, b: &str) -> bool {
    file_stem(a) == file_stem(b)
}

pub fn approvals(finding: &Finding) -> Vec<Approval<'_>> {
    let Some(field) = finding.field(key::REVIEWED_BY) else { return Vec::new() };
    let now = digest(finding);
    let each = field.value.scalars().map(|entry| {
        let (name, read) = entry.value.rsplit_once(SEPARATOR).unzip();
        let name = name.unwrap_or(&entry.value);
        let standing = match read {
            _ if author(finding).is_some_and(|it| is_same_person(it, name)) => {
                Standing::ByTheAuthor
            }
            None => Standing::Undated,
            Some(read) if read == now => Standing::Holds,
            Some(_) => Standing::Lapsed,
        };
        Approval { name, span: entry.outer, standing }
    });
    each.collect()
}

/// Those whose approval is of the text as it is.
pub fn approvers(finding: &Finding) -> Vec<&str> {
    let holding = approvals(finding).into_iter().filter(|it| it.standing == Standing::Holds);
    holding.map(|it| it.name).collect()
}

/// The edit by which `name` approves `finding` as it is now.
pub fn approve(finding: &Finding, name: &str) -> Edit {
    let entry = yaml::quote_item(&format!("{}{SEPARATOR}{}", one_line(name), digest(finding)));
    match approvals(finding).iter().find(|it| is_same_person(it.name, name)) {
        Some(earlier) => Edit::replace(earlier.span, entry),
        None => finding.push_item(key::REVIEWED_BY, &entry),
    }
}

impl Approval<'_> {
    /// Why it does not count, if it does not.
    pub fn fault(&self) -> Option<String> {
        let name = self.name;
        Some(match self.standing {
            Standing::Holds => return None,
            Standing::Lapsed => {
                format!("the text has changed since {name} approved it; ask for the approval again")
            }
            Standing::Undated => format!(
                "this does not say which text {name} read, so it is no approval; give it with `findings set` or the action on the title"
            ),
            Standing::ByTheAuthor => {
                format!("{name} is the author; expected a colleague's approval")
            }
        })
    }
}

/// White space does not count, so a text may be wrapped anew.
fn digest(finding: &Finding) -> String {
    let mut digest = Sha256::new();
    let mut add = |text: &str| text.split_whitespace().for_each(|word| digest.update(word));
    add(&finding.title_line());
    add(Severity::name_of(finding.severity()));
    for field in finding.fields.iter().flat_map(|it| &it.entries) {
        let name = field.key.value.as_str();
        let is_shown = FieldInfo::named(name)
            .is_some_and(|it| matches!(it.usage, FieldUse::Core | FieldUse::Public));
        if is_shown && !UNREAD_FIELDS.contains(&name) {
            field.value.scalars().for_each(|value| add(&value.value));
        }
    }
    let is_the_clients =
        |at: usize| finding.section_at(at).is_some_and(|it| it.is_reply() && !it.is_verification());
    let starts = finding.blocks.iter().map(|block| block.span);
    for span in starts.filter(|it| !finding.remarks.hides(it.start) && !is_the_clients(it.start)) {
        add(finding.slice(span));
    }
    hex::encode(&digest.finalize()[..6])
}

#[cfg(test)]
mod tests {
    use findings_text::Text;

    use super::*;
    use crate::testing::Fixture;

    const FINDING: &str = "---\ntitle: Theft\nseverity: High\nauthor: Ada\n---\n\n## Description\n\nIt pays twice.\n\n## Recommendation\n\nPay once.\n";

    fn with<T>(text: &str, ask: impl Fn(&Finding) -> T) -> T {
        let fixture = Fixture::new(&format!("--- findings/a.md\n{text}"));
        ask(fixture.workspace().findings().next().unwrap().1)
    }

    fn approved(text: &str, name: &str) -> String {
        with(text, |it| Edit::apply(&Text::new(it.text.as_str()), &[approve(it, name)]))
    }

    fn standings(text: &str) -> Vec<Standing> {
        with(text, |it| approvals(it).iter().map(|it| it.standing).collect())
    }

    #[test]
    fn an_approval_lapses_with_what_the_finding_claims_and_with_nothing_else() {
        let text = approved(FINDING, "Bo Chen");
        for (old, new, standing) in [
            ("pays twice", "pays\n  twice", Standing::Holds),
            ("twice.", "twice <!-- sure? -->.\n\n%% yes %%", Standing::Holds),
            ("author:", "id: F-01\nstatus: fixed\nfixed_in: abc1234\nauthor:", Standing::Holds),
            ("once.\n", "once.\n\n## Response\n\nFixed.\n", Standing::Holds),
            ("once.\n", "once.\n\n## Verification\n\nFixed.\n", Standing::Lapsed),
            ("twice", "thrice", Standing::Lapsed),
            ("High", "Low", Standing::Lapsed),
            ("Theft", "Loss", Standing::Lapsed),
            ("author:", "context: [A.sol]\nauthor:", Standing::Lapsed),
            ("Ada", "bo chen", Standing::ByTheAuthor),
        ] {
            assert_eq!(standings(&text.replace(old, new)), [standing], "{new}");
        }
    }

    #[test]
    fn each_colleague_has_one_entry_and_a_bare_name_is_no_approval() {
        let typed = FINDING.replace("Ada\n", "Ada\nreviewed_by: Bo\n");
        assert_eq!(standings(&typed), [Standing::Undated]);
        assert_eq!(standings(&approved(&approved(&typed, "Cy"), "bo")), [Standing::Holds; 2]);
        assert_eq!(standings(&approved("# Theft\n\nIt pays twice.\n", "Bo")), [Standing::Holds]);
    }
}
