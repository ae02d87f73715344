//! The text that Mocha prints for Hardhat 2, and that Hardhat 3 imitates for all its runners.
//!
//! A list of tests is followed by the totals, and those by the failures. Tests may print anything
//! into the list, so the totals decide and the list only lends the names.

use findings_text::plural;

use super::{Test, TestStatus, forge, is_script_error};

pub(super) fn tests(stdout: &str) -> Vec<Test> {
    let lines: Vec<&str> = stdout.lines().map(str::trim).collect();
    let Some(last) = lines.iter().rposition(|line| total(line).is_some()) else {
        return Vec::new();
    };
    let first = lines[..last].iter().rposition(|line| total(line).is_none()).map_or(0, |at| at + 1);
    let (list, failures) = (&lines[..first], failures(&lines[last + 1..]));
    let mut tests = Vec::new();
    for (count, status) in lines[first..=last].iter().filter_map(|line| total(line)) {
        let mut named = match status {
            TestStatus::Failed => failures.clone(),
            TestStatus::Passed => listed(list, &["✔ ", "✓ ", "√ "], status),
            _ => listed(list, &["- "], status),
        };
        if named.len() != count {
            named = vec![Test::new(&plural(count, "test"), status, None)];
        }
        tests.extend(named.into_iter().take(count));
    }
    tests
}

/// `3 passing (2s)`
fn total(line: &str) -> Option<(usize, TestStatus)> {
    let (count, word) = line.split(" (").next()?.split_once(' ')?;
    let status = match word {
        "passing" => TestStatus::Passed,
        "failing" => TestStatus::Failed,
        "pending" | "skipped" | "todo" | "cancelled" => TestStatus::Skipped,
        _ => return None,
    };
    Some((count.parse().ok()?, status))
}

fn listed(list: &[&str], marks: &[&str], status: TestStatus) -> Vec<Test> {
    let names =
        list.iter().filter_map(|line| marks.iter().find_map(|mark| line.strip_prefix(mark)));
    let without_time = |name: &'_ str| {
        name.rsplit_once(" (")
            .filter(|(_, time)| time.ends_with("ms)"))
            .map_or(name.len(), |(rest, _)| rest.len())
    };
    names.map(|name| Test::new(&name[..without_time(name)], status, None)).collect()
}

/// Each is `1) Suite`, more lines of its title up to one that ends with a colon, and the error. A
/// Solidity test has the one title line `1) Contract#test()`.
fn failures(lines: &[&str]) -> Vec<Test> {
    let mut lines = lines.iter().copied().filter(|line| !line.is_empty());
    let mut tests = Vec::new();
    loop {
        let number = format!("{}) ", tests.len() + 1);
        let Some(head) = lines.find_map(|line| line.strip_prefix(&number)) else { return tests };
        let name = match head.split_once('#').filter(|_| head.ends_with(')')) {
            Some((_, test)) => test,
            None => [head]
                .into_iter()
                .chain(&mut lines)
                .find_map(|line| line.strip_suffix(':'))
                .unwrap_or(head),
        };
        let reason = lines.next().map(|line| line.strip_prefix("Error: ").unwrap_or(line));
        let is_hook = name.starts_with("\"before ") && name.contains("\" hook");
        let is_broken = is_hook
            || reason.is_some_and(is_script_error)
            || forge::is_broken(name, reason.unwrap_or_default());
        tests.push(Test::new(
            name,
            if is_broken { TestStatus::Broken } else { TestStatus::Failed },
            reason,
        ));
    }
}

/// The reporter indents its list, and what the tests print into it starts at the margin.
pub(super) fn logs(stdout: &str) -> Vec<String> {
    let list = stdout.lines().skip_while(|line| !line.starts_with("  "));
    let printed = list
        .take_while(|line| total(line.trim()).is_none())
        .filter(|line| line.starts_with(|it| it != ' '));
    printed.map(str::to_owned).collect()
}
