//! The diagnostics that an editor spares a finding which was just begun.

use findings_lint::Diagnostic;
use findings_syntax::Finding;

/// Whether `diagnostic` only says that something is lacking which the author of an unfinished
/// `finding` has not come to yet.
pub fn is_premature(finding: &Finding, diagnostic: &Diagnostic) -> bool {
    let (at, written) = (diagnostic.span.start, finding.written_up_to());
    let is_blank_field = finding.fields.iter().flat_map(|fields| &fields.entries).any(|field| {
        field.key.span.touches(at) && field.value.scalars().all(|it| it.value.trim().is_empty())
    });
    let is_on_heading = finding.sections.iter().any(|section| section.heading.span.touches(at));
    let is_ahead = written.is_none_or(|end| {
        end < at || finding.section_at(at).is_some_and(|it| it.span.touches(end))
    });
    // A new finding has all its headings, so one that is missing was deleted.
    let has_lost_a_heading = diagnostic.rule == "missing-section" && written.is_some();
    let is_about_the_whole = diagnostic.span == finding.anchor()
        && diagnostic.rule.starts_with("missing-")
        && !has_lost_a_heading;
    (is_blank_field && written.is_none()) || (is_on_heading && is_ahead) || is_about_the_whole
}

#[cfg(test)]
mod tests {
    use findings_workspace::blanks::with_tab_stops;
    use findings_workspace::testing::Fixture;
    use findings_workspace::{Change, Draft};

    use super::*;

    /// The snippet of a new finding on `platform`, and the rules that an editor shows for it.
    fn begun(platform: &str) -> (String, Vec<&'static str>) {
        let fixture = Fixture::new(&format!("--- findings.toml\nplatform = \"{platform}\""));
        let title = "Anyone can take $5 of fees through `Vault.sweep`".replace('`', "");
        let (path, text) = fixture.workspace().new_finding(&Draft { title, ..Draft::default() });
        let mut snapshot = fixture.workspace().fork();
        snapshot.simulate(&Change::creating(path, text));
        let ws = snapshot.workspace();
        let (file, finding) = ws.findings().next().unwrap();
        assert!(finding.is_unfinished() && finding.written_up_to().is_none(), "{platform}");
        let shown =
            findings_lint::check(&ws, file).into_iter().filter(|it| !is_premature(finding, it));
        (with_tab_stops(finding), shown.map(|it| it.rule).collect())
    }

    #[test]
    fn a_new_finding_has_a_stop_in_each_blank_and_no_diagnostic() {
        for platform in ["grimoire", "sherlock", "code4rena", "cantina", "codehawks", "immunefi"] {
            let (snippet, shown) = begun(platform);
            assert!(snippet.contains("\\$5") && !snippet.contains("High"), "{platform}: {snippet}");
            assert_eq!(shown, [""; 0], "{platform}");
        }
        assert!(begun("sherlock").0.contains("**Severity:** $1\n\n### Summary\n\n$2\n"));
        assert!(begun("grimoire").0.contains("type: $2\ncontext:\n  - $3\n---"));
    }
}
