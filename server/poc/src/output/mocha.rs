//! The text that Mocha prints for Hardhat, and that Hardhat 3 imitates for its other runners.
//!
//! A list of tests is followed by the totals, and those by the failures. Tests may print anything
//! into the list, so the totals decide and the list only lends the names. Hardhat 3 ends with the totals
//! of all its runners, though Mocha has printed its own.

use super::{Test, TestStatus, forge, is_script_error};
use crate::Plan;

const MOCHA: &str = "Running Mocha tests";
const NODE: &str = "Running node:test tests";
/// What a test is called if the list does not tell.
const UNNAMED: &str = "a test";

pub(super) fn tests(plan: &Plan, stdout: &str) -> Vec<Test> {
    let mut lines: Vec<&str> = stdout.lines().collect();
    let mut tests = Vec::new();
    if let Some(start) = lines.iter().position(|line| *line == MOCHA) {
        let is_hardhats =
            |line: &&str| *line == NODE || (total(line).is_some() && !line.starts_with(' '));
        let length = lines[start..].iter().position(is_hardhats).unwrap_or(lines.len() - start);
        tests = of_one_report(plan, &Vec::from_iter(lines.drain(start..start + length)));
    }
    tests.extend(of_one_report(plan, &lines));
    tests
}

/// Whether the runner ran every test of the file, whichever were asked for.
pub(super) fn ignores_the_filter(stdout: &str) -> bool {
    stdout.lines().any(|line| line == NODE)
}

fn of_one_report(plan: &Plan, lines: &[&str]) -> Vec<Test> {
    let Some(last) = lines.iter().rposition(|line| total(line).is_some()) else {
        return Vec::new();
    };
    let first = lines[..last].iter().rposition(|line| total(line).is_none()).map_or(0, |at| at + 1);
    let list = &Vec::from_iter(
        lines[..first].iter().filter(|it| it.starts_with("  ")).map(|it| it.trim()),
    );
    let mut tests = Vec::new();
    for (count, status) in lines[first..=last].iter().filter_map(|line| total(line)) {
        let mut named = match status {
            TestStatus::Failed => failures(plan, list, &lines[last + 1..]),
            TestStatus::Passed => listed(list, &["✔ ", "✓ ", "√ "], status),
            _ => listed(list, &["- "], status),
        };
        // node:test leaves the suites that failed, and the tests that ran out of time, out of its count.
        let is_whole =
            named.len() == count || (status == TestStatus::Failed && named.len() > count);
        if !is_whole {
            // A failure with no reason may be of any kind.
            let status = if status == TestStatus::Failed { TestStatus::Broken } else { status };
            named = vec![Test::new(UNNAMED, status, None); count];
        }
        tests.extend(named);
    }
    if !tests.iter().any(|test| matches!(test.status, TestStatus::Failed | TestStatus::Broken)) {
        tests.extend(failures(plan, list, &lines[last + 1..]));
    }
    tests
}

/// `3 passing (2s)`; or Hardhat 3's `3 passing (1 solidity, 2 mocha)`, of which Mocha's are left out.
fn total(line: &str) -> Option<(usize, TestStatus)> {
    let (counted, details) = line.trim().split_once(" (").unwrap_or((line.trim(), ""));
    let (count, word) = counted.split_once(' ')?;
    let status = match word {
        "passing" => TestStatus::Passed,
        "failing" => TestStatus::Failed,
        "pending" | "skipped" | "todo" | "cancelled" => TestStatus::Skipped,
        _ => return None,
    };
    let mut runners = details.trim_end_matches(')').split(", ");
    let mochas = runners.find_map(|it| it.strip_suffix(" mocha")?.parse().ok()).unwrap_or(0);
    Some((usize::from(count.parse::<u16>().ok()?).saturating_sub(mochas), status))
}

fn listed(list: &[&str], marks: &[&str], status: TestStatus) -> Vec<Test> {
    let names =
        list.iter().filter_map(|line| marks.iter().find_map(|mark| line.strip_prefix(mark)));
    let without_time = |name: &'_ str| {
        name.rsplit_once(" (")
            .filter(|(_, time)| time.ends_with("ms)") || time.starts_with("runs: "))
            .map_or(name.len(), |(rest, _)| rest.len())
    };
    names.map(|name| Test::new(&name[..without_time(name)], status, None)).collect()
}

/// They are numbered in a row, from where an earlier runner left off.
fn failures(plan: &Plan, list: &[&str], lines: &[&str]) -> Vec<Test> {
    let number_of = |line: &str| line.split_once(") ")?.0.parse::<usize>().ok();
    let mut blocks: Vec<(usize, Vec<&str>)> = Vec::new();
    for line in lines.iter().map(|line| line.trim()).filter(|line| !line.is_empty()) {
        match (number_of(line), blocks.last_mut()) {
            (Some(number), None) => blocks.push((number, vec![line])),
            (Some(number), Some((last, _))) if number > *last => blocks.push((number, vec![line])),
            (_, Some((_, block))) => block.push(line),
            (None, None) => {}
        }
    }
    // node:test lists a suite whose hook failed under the same number as its tests.
    let is_suite = |number| list.iter().filter(|line| number_of(line) == Some(number)).count() > 1;
    blocks.iter().map(|(number, block)| failure(plan, block, is_suite(*number))).collect()
}

/// It is `1) Suite`, more lines of its title up to one that ends with a colon, and the error. A
/// Solidity test has the one title line `1) Contract#test()`.
fn failure(plan: &Plan, block: &[&str], is_suite: bool) -> Test {
    let head = block[0].split_once(") ").map_or("", |(_, head)| head);
    let mut lines = block[1..].iter().copied();
    let name = match head.split_once('#').filter(|_| head.ends_with(')')) {
        Some((_, test)) => test,
        None => [head]
            .into_iter()
            .chain(&mut lines)
            .find_map(|line| line.strip_suffix(':'))
            .unwrap_or(head),
    };
    let reason = lines.next().map(|line| line.strip_prefix("Error: ").unwrap_or(line));
    let is_hook = name.starts_with('"') && name.contains("\" hook");
    let is_broken = is_suite
        || is_hook
        || lines.any(|frame| is_outside_a_test(plan, frame))
        || reason.is_some_and(is_script_error)
        || forge::is_broken(name, reason.unwrap_or_default());
    Test::new(name, if is_broken { TestStatus::Broken } else { TestStatus::Failed }, reason)
}

/// Whether that line of a stack lies in a suite's own code or in a hook. node:test reports a hook's
/// error as that of the test.
fn is_outside_a_test(plan: &Plan, frame: &str) -> bool {
    let place = || {
        let (_, place) = frame.split_once("TestContext.")?.1.rsplit_once('(')?;
        let (place, column) = place.trim_end_matches(')').rsplit_once(':')?;
        let (path, line) = place.rsplit_once(':')?;
        let line = line.parse().ok().filter(|it| (1..=plan.text.line_count()).contains(it))?;
        let offset = plan.text.line_start(line) + column.parse::<usize>().ok()?;
        plan.is_file(path).then(|| &plan.text[..plan.text.floor_char_boundary(offset)])
    };
    let is_in_a_hook = |before: &str| {
        let mut calls = before
            .rsplit('(')
            .filter_map(|it| crate::identifiers(it).last().filter(|word| it.ends_with(word)));
        let opener = calls.find(|word| matches!(*word, "it" | "test" | "beforeEach" | "afterEach"));
        opener.is_some_and(|word| word.ends_with("Each"))
    };
    frame.contains("SuiteContext.") || place().is_some_and(is_in_a_hook)
}

/// The reporter indents its list, and what the tests print into it starts at the margin.
pub(super) fn logs(stdout: &str) -> Vec<String> {
    let lines = Vec::from_iter(stdout.lines());
    let runner = lines.iter().position(|line| [MOCHA, NODE].contains(line)).map(|at| at + 1);
    let start = runner.or(lines.iter().position(|line| line.starts_with("  ")));
    let list =
        lines[start.unwrap_or(lines.len())..].iter().take_while(|line| total(line).is_none());
    list.filter(|line| line.starts_with(|it| it != ' ')).map(|line| (*line).to_owned()).collect()
}
