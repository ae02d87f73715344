// An audit in a real VS Code: from a bare repository to a submission, and then among many findings.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";

import { exists, read, suite, takeAction, until, write } from "./support.mjs";

const MADE = "grimoire/findings/withdraw-pays-twice.md";
const THEFT = "grimoire/findings/theft-of-all-deposits-via-reentrancy-in-vault-withdraw.md";
const AGAIN = "grimoire/findings/again.md";

const bare = {
  trusted: true,
  prepare(audit) {
    ["findings.toml", "GRIMOIRE.md", "foundry.toml", "grimoire"].forEach((name) => fs.rmSync(path.join(audit, name), { recursive: true }));
    fs.mkdirSync(path.join(audit, "protocol"));
    fs.renameSync(path.join(audit, "src"), path.join(audit, "protocol/src"));
    write(audit, "protocol/foundry.toml", "[profile.default]\n");
    for (const command of ["init", "add protocol", "-c user.name=Test -c user.email=test@example.com commit -m Code"]) {
      execFileSync("git", command.split(" "), { cwd: audit, stdio: "ignore" });
    }
  },
};

suite("from a bare repository, whose project lies in a subfolder", bare, (test) => {
  test("opening the code starts the extension", async (code) => {
    await code.see(".statusbar-item", /Layout/);
    await code.open("Vault.sol");
    await code.see(".statusbar-item", "Solidity (basic)");
  });

  test("the welcome view leads to the tour, a platform and a pin", async (code) => {
    await (await code.see('.activitybar [aria-label^="Findings"]')).click();
    await (await code.see(".welcome-view a", "the tour")).click();
    await code.see(".getting-started-step", "Pin the audited commit");
    await (await code.see(".welcome-view .monaco-button", "Set Up")).click();
    await code.pick("Sherlock");
    await code.see(".getting-started-step:has(.codicon.complete)", "Pin the audited commit");
    assert.match(read(code, "findings.toml"), /commit = "[0-9a-f]{40}"/);
    await code.see(".tab.active", /Welcome|Walkthrough/);
  });

  test("the tour starts afresh where nothing is set up", async (code) => {
    const settings = read(code, "findings.toml");
    fs.rmSync(path.join(code.audit, "findings.toml"));
    await code.see(".getting-started-step:not(:has(.codicon.complete))", "Pin the audited commit");
    write(code.audit, "findings.toml", settings);
    await code.shown(".welcome-view .monaco-button", "Set Up").waitFor({ state: "hidden" });
  });

  test("a selection becomes a finding with a severity, tab stops and no errors", async (code, keys) => {
    await code.open("Vault.sol");
    await code.goTo(44, 1);
    await keys.press("Shift+ArrowDown");
    await keys.press("Shift+End");
    await code.command("Findings: New Finding from Selection");
    await code.see(".quick-input-message", "Title");
    await keys.type("Withdraw pays twice\n");
    await code.pick("High");
    await code.see(".snippet-placeholder");
    await code.see(".codelens-decoration", "Evidence");
    assert.equal(await code.page.locator(".squiggly-error, .squiggly-warning").count(), 0);
    await keys.type("It pays first. See [the trace](trace.md).");
    await keys.press("Tab");
    await keys.type("The shares are cleared late.");
    await keys.press("Escape");
    await keys.press("Control+s");
    await until(code, () => read(code, MADE).includes("### Root Cause\n\nThe shares are cleared late."));
    assert.ok(read(code, MADE).startsWith("# Withdraw pays twice"));
    const colour = async (word) => (await code.see(".view-line span span", word)).evaluate((it) => it.ownerDocument.defaultView.getComputedStyle(it).color);
    assert.notEqual(await colour(/^_send$/), await colour(/^sender|^\.sender/), "the fence is coloured");
  });

  test("a link follows code that has moved since it was shown", async (code, keys) => {
    const link = await code.see(".detected-link", "Vault.sol");
    write(code.audit, "protocol/src/Vault.sol", "// A remark.\n".repeat(10) + read(code, "protocol/src/Vault.sol"));
    await code.page.waitForTimeout(1500);
    await keys.down("Control");
    await link.click();
    await keys.up("Control");
    await code.see(".tab.active", "Vault.sol");
    await code.see(".statusbar-item", "Ln 54,");
  });

  test("Enter after a file's name and a colon starts a line", async (code, keys) => {
    await code.open("withdraw-pays-twice");
    await code.goTo(7, 99);
    await keys.type(" The bug is in Vault.sol:", { delay: 60 });
    await code.page.waitForTimeout(1000);
    await keys.type("\nSee above.");
    await keys.press("Control+s");
    await until(code, () => read(code, MADE).includes("Vault.sol:\nSee above."));
  });

  test("a copy shows each warning in full", async (code, keys) => {
    await code.command("Findings: Copy for Platform");
    await code.pick("Sherlock");
    await code.see(".monaco-dialog-box", /• .*trace\.md[^]*• |• [^]*• .*trace\.md/);
    await code.page.screenshot({ path: "test/screenshots/copy-warnings.png" });
    await keys.press("Escape");
    assert.match(await code.page.evaluate("navigator.clipboard.readText()"), /It pays first/);
  });
});

const PROGRAM = `platform: immunefi
url: https://example.com/program
retrieved: 2026-01-01
assets: [{path: src/Vault.sol, category: smart_contract}]
impacts: [{name: Theft of funds, severity: Critical, category: smart_contract}]
`;

const unmarked = {
  trusted: true,
  prepare(audit) {
    ["findings.toml", "GRIMOIRE.md", "foundry.toml"].forEach((name) => fs.rmSync(path.join(audit, name)));
    const theft = fs.readFileSync(path.join(audit, THEFT), "utf8");
    write(audit, AGAIN, `${theft.replace("title: Theft", "title: Loss").split("## Proof of Concept")[0]}## Recommendation\n\nAdd a lock as well.\n`);
    write(audit, "program.yaml", PROGRAM);
    write(audit, "src/relay.rs", "pub fn relay(message: &[u8]) {\n    run(message);\n}\n");
    fs.appendFileSync(path.join(audit, "src/Rewards.sol"), "// @audit the bonus ignores time\n");
  },
};

suite("among findings", unmarked, (test) => {
  test("opening only the code starts the extension", async (code) => {
    await code.see(".statusbar-item", /Layout/);
    await code.open("Vault.sol");
    await (await code.see(".statusbar-item", "5 findings")).click();
    await code.see(".monaco-list-row", "the bonus ignores time");
  });

  test("the view is searched, and sets a status from its menu", async (code, keys) => {
    await code.command("Findings: Search Findings");
    await (await code.see('.quick-input-box input[placeholder^="Words"]')).fill("inflation");
    await keys.press("Enter");
    await code.see(".message", "1 of 5");
    await (await code.see(".monaco-list-row", /First depositor/)).click({ button: "right" });
    const item = await code.see(".monaco-menu .action-item", "Set Status");
    await code.page.screenshot({ path: "test/screenshots/context-menu.png" });
    await item.click({ delay: 200 });
    await code.pick(/^Fixed/);
    await code.see(".monaco-list-row", /First depositor.*fixed/);
    await code.command("Findings: Clear the Search");
  });

  test("letters open the completions, and the view follows the open file", async (code, keys) => {
    await code.open("again.md");
    await code.see(".monaco-list-row.selected", "Loss of all");
    await code.goTo(4, 99);
    await keys.type("\nsta", { delay: 120 });
    await code.see(".suggest-widget.visible .monaco-list-row", "status");
    await keys.press("Escape");
    await code.command("File: Revert File");
  });

  test("a page stays when its link is followed, and comes back after a reload", async (code) => {
    await code.command("Findings: Show Duplicates");
    await code.shownPage().getByRole("link", { name: /^Theft of all/ }).click();
    await code.see(".tab.active", "theft-of-all");
    await code.shownPage().getByRole("button", { name: "Compare" }).waitFor();
    await code.focusText();
    await Promise.all([code.page.waitForEvent("load"), code.command("Developer: Reload Window")]);
    await code.shownPage().getByRole("button", { name: "Compare" }).waitFor();
  });

  test("a merge is saved whole, the page follows, and a button takes all of it back", async (code) => {
    const before = read(code, THEFT);
    await code.shownPage().getByRole("button", { name: "Merge the other into it" }).click();
    const message = await code.see(".notification-list-item", "Merged");
    assert.ok(read(code, THEFT).includes("Add a lock as well.") && !exists(code, AGAIN));
    assert.match(read(code, "grimoire/findings/dismissed/again.md"), /duplicate_of/);
    await message.getByRole("button", { name: "Undo" }).click();
    await code.see(".notification-list-item", "Undone");
    assert.ok(read(code, THEFT) === before && !read(code, AGAIN).includes("duplicate_of"));
    await code.shownPage().getByRole("button", { name: "Merge the other into it" }).waitFor();
  });

  test("a button answers a question, though no reason is given", async (code, keys) => {
    write(code.audit, "findings.toml", 'platform = "immunefi"\nprogram = "program.yaml"\n');
    await code.see(".statusbar-item", "immunefi");
    await code.focusText();
    await code.open("theft-of-all");
    await code.command("Findings: Triage Against");
    await code.shownPage().getByRole("button", { name: "Yes" }).first().click();
    await code.see(".quick-input-message", /reason|why/i);
    await keys.press("Enter");
    await until(code, () => /exploit_holds: "?yes/.test(read(code, THEFT)));
    await code.shownPage().getByRole("button", { name: "Change to no" }).waitFor();
    await code.shownPage().getByRole("button", { name: "Choose the impact" }).click();
    await code.pick("Theft of funds");
    await code.shownPage().getByText('Critical, for "Theft of funds"').waitFor();
  });

  test("a form's inputs are copied one by one", async (code) => {
    await code.focusText();
    await code.command("Findings: Fill In the Platform's Form");
    await code.pick(/^Code4rena/);
    await code.shownPage().getByRole("button", { name: "Copy" }).first().click();
    await (await code.see(".monaco-dialog-box", 'Copied "Title"')).getByRole("button", { name: "OK" }).click();
  });

  test("a selection is marked as reviewed, and the scope shows what is left", async (code, keys) => {
    await code.focusText();
    await code.open("Vault.sol");
    await code.goTo(25, 1);
    await keys.press("Shift+PageDown");
    await code.command("Findings: Mark Selection as Reviewed");
    await code.see(".notification-list-item", "as reviewed by");
    await code.command("Findings: Show the Scope");
    await code.shownPage().getByText("Lines that are still to be read").waitFor();
  });

  test("cited Rust shows its finding", async (code) => {
    write(code.audit, "grimoire/findings/relay.md", "---\ntitle: Anyone can relay\nseverity: Low\ncontext: [src/relay.rs:2]\n---\n");
    await code.see(".statusbar-item", "6 findings");
    await code.focusText();
    await code.open("relay.rs");
    await code.see(".codelens-decoration", /Anyone.can.relay/);
  });

  test("a contract in the map's picture leads to its code", async (code) => {
    await code.focusText();
    await code.command("Findings: Show the Map");
    await code.shownPage().locator("svg [data-node]", { hasText: "FeeCollector" }).first().click();
    await code.see(".tab.active", "FeeCollector.sol");
  });

  test("a claim's hint opens the code that bears on it", async (code) => {
    write(code.audit, "grimoire/findings/claim.md", "# Empty withdrawals\n\nThe shares are never checked in `withdraw()`.\n");
    await (await code.see(".monaco-list-row", "Empty withdrawals")).click();
    await (await code.see(".view-line span span", /in\swithdraw/)).hover();
    await code.see(".monaco-hover", /if\s\(shares\s==\s0\)\srevert/);
  });

  test("a function's name shows its guards and writes", async (code, keys) => {
    await keys.press("Escape");
    await code.page.mouse.move(20, 600);
    await code.goTo(3, 37);
    await code.command("Show or Focus Hover");
    await code.see(".monaco-hover", /Vault\.withdraw.*totalShares\s-=\sshares/s);
  });

  test("one click settles a doubt about a report", async (code, keys) => {
    await keys.press("Escape");
    write(code.audit, "grimoire/findings/theirs.md", "# Audit\n\n## High\n\n### [H-1] Paid twice\n\nA.\n\n### [H-2] Kept fees\n\nB.\n\n## Low\n\n| ID | Title |\n|-|-|\n| L-1 | No event |\n| L-2 | No cap |\n");
    await (await code.see(".monaco-list-row", "Paid twice")).click();
    await code.see(".codelens-decoration", /Read.as.2.findings/);
    await code.goTo(17, 10);
    await takeAction(code, /finding's title/);
    await code.see(".monaco-list-row", "No cap");
    await code.goTo(1, 1);
    await code.see(".codelens-decoration", /Read.as.4.findings/);
    await code.see(".view-line", /also\stable\swith\sids/);
  });
});

const escrow = {
  trusted: true,
  prepare(audit) {
    const fixture = path.resolve("../../fixtures/escrow-poc");
    const copy = (name) => fs.cpSync(path.join(fixture, name), audit, { recursive: true });
    const git = (...words) => execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...words], { cwd: audit, encoding: "utf8", stdio: "pipe" }).trim();
    fs.readdirSync(audit).filter((name) => !name.startsWith(".")).forEach((name) => fs.rmSync(path.join(audit, name), { recursive: true }));
    ["code", "hardhat", "hardhat-pasted"].forEach(copy);
    write(audit, "node_modules/.bin/hardhat", fs.readFileSync(path.join(fixture, "stand-in.sh")));
    ["init", "add contracts test", "commit -m Audited", "checkout -b fixes"].forEach((command) => git(...command.split(" ")));
    write(audit, "findings.toml", `commit = "${git("rev-parse", "HEAD")}"\nfix-commit = "fixes"\n`);
    copy("fixed");
    git("commit", "--all", "--message", "Refund only the buyer");
    git("checkout", "-");
  },
};

suite("proof and the fix review", escrow, (test) => {
  test("a lens proves the fix", async (code) => {
    await code.see(".statusbar-item", /Layout/);
    await code.see(".statusbar-item", "1 finding");
    await code.open("stolen-refund.md");
    await (await code.see(".codelens-decoration a", /^Prove.the.fix$/)).click();
    await code.see(".notification-list-item", "fix stops the exploit");
  });

  test("the Testing view shows that proof, and keeps it when the finding gets another id", async (code) => {
    await code.command("Testing: Focus on Test Explorer View");
    await code.see('.test-explorer .monaco-list-row[aria-label*="Passed"]', /The fix of: .*H-01/);
    const finding = "grimoire/findings/stolen-refund.md";
    write(code.audit, finding, fs.readFileSync(path.join(code.audit, finding), "utf8").replace("H-01", "H-02"));
    await code.see('.test-explorer .monaco-list-row[aria-label*="Passed"]', /The fix of: .*H-02/);
  });

  test("a failure, a compile error and a pass each look different, in the message, the lens and the view", async (code) => {
    const tool = "node_modules/.bin/hardhat";
    const working = fs.readFileSync(path.join(code.audit, tool), "utf8");
    const results = [
      [working.replace("if grep", "if ! grep"), "warning", /^Run.PoC.\(failed/, "Failed"],
      ["#!/bin/sh\nprintf 'ParserError: no\\n--> A.sol:1:1\\n'; exit 1\n", "error", /^Run.PoC.\(could.not/, "Errored"],
    ];
    for (const [script, icon, lens, state] of results) {
      write(code.audit, tool, script);
      await (await code.see(".codelens-decoration a", /^Run.PoC/)).click();
      await code.see(`.notification-list-item:has(.codicon-${icon})`, /gives the refund/);
      await code.see(".codelens-decoration a", lens);
      await code.see(`.test-explorer .monaco-list-row[aria-label*="${state}"]`, /^(?!.*The fix of).*refund/i);
    }
    write(code.audit, tool, working);
    await code.command("Test: Run All Tests");
    await code.see('.test-explorer .monaco-list-row[aria-label*="Passed"]', /^(?!.*The fix of).*refund/i);
    await code.see(".codelens-decoration a", /^Run.PoC.\(passed/);
  });

  test("a run that is cancelled is no error, and leaves the last result", async (code) => {
    write(code.audit, "node_modules/.bin/hardhat", "#!/bin/sh\nsleep 600\n");
    await code.command("Test: Run All Tests");
    await code.see(".test-explorer .monaco-list-row:has(.codicon-loading)", /refund/i);
    await code.command("Test: Cancel Test Run");
    await code.see(".test-explorer .monaco-list-row:has(.codicon-testing-passed-icon)", /^(?!.*The fix of).*refund/i);
  });

  test("the fix review sets a status", async (code) => {
    await code.command("Findings: Review the Fixes");
    await code.shownPage().getByText("Refund only the buyer").waitFor();
    await code.shownPage().getByRole("button", { name: "Mark as fixed" }).click();
    await code.see(".view-line", /status:\sfixed/);
  });
});

const answered = {
  trusted: true,
  prepare(audit) {
    const run = (program, words) => execFileSync(program, words.split(" "), { cwd: audit, stdio: "ignore" });
    const commit = "-c user.name=Test -c user.email=test@example.com commit -m Code";
    fs.cpSync("../../fixtures/returned", audit, { recursive: true });
    ["init", "add src", commit].forEach((words) => run("git", words));
    ["pin", "report --assign-ids"].forEach((words) => run(path.resolve("server/findings"), words));
    run("git", "checkout -b fixes");
    write(audit, "src/Vault.sol", fs.readFileSync(path.join(audit, "src/Vault.sol"), "utf8").replace("withdraw() external", "withdraw() external nonReentrant"));
    write(audit, "src/Sweeper.sol", "contract Sweeper {}\n");
    ["add src", commit, "checkout -"].forEach((words) => run("git", words));
  },
};

suite("the client's answers", answered, (test) => {
  const press = (code, name) => code.shownPage().getByRole("button", { name }).first().click();
  const shows = (code, words) => code.shownPage().getByText(words).first().waitFor();
  async function preview(code, name, words) {
    await code.focusText();
    await code.command("Findings: Take the Client's Answers");
    await code.pick(name);
    await shows(code, words);
  }
  async function takeAll(code) {
    await press(code, "Take all answers");
    await shows(code, "no new answer");
  }

  test("a Word file shows what would be taken and what would not", async (code) => {
    await (await code.see(".statusbar-item", "4 findings")).click();
    await (await code.see(".monaco-list-row", "Theft of all")).click();
    await code.see(".tab.active", "theft-of-all");
    await preview(code, "draft.docx", "some depositors lose part");
  });

  test("answers are taken one by one, and the page follows", async (code) => {
    await press(code, "Take this answer");
    await shows(code, "Would update 1 finding");
    await takeAll(code);
    await preview(code, "sheet.xlsx", "We mint dead shares");
    await takeAll(code);
  });

  test("the fix review asks for the commit, and shows the claim beside the diff", async (code) => {
    await code.focusText();
    await code.command("Findings: Review the Fixes");
    await shows(code, "with the working copy");
    await press(code, "Choose the fix commit");
    await code.see(".quick-input-message", "has the fixes");
    await code.page.keyboard.type("fixes\n");
    await shows(code, "nonReentrant");
    await shows(code, "We clear the shares first");
  });

  test("a change is marked as read", async (code) => {
    await press(code, "Mark as partially fixed");
    await code.see(".view-line", /status:\spartially-fixed/);
    await press(code, "Mark as read");
    await shows(code, "Mark as not read");
  });

  test("a second round leaves the verdict", async (code) => {
    for (const [name, words] of [["draft-2.docx", "with a lock as well"], ["sheet-2.xlsx", "the second vault"]]) {
      await preview(code, name, words);
      await takeAll(code);
    }
    await code.see(".view-line", /fixed_in:\s1a2b3c4\s5d6e7f8/);
    await code.see(".view-line", /status:\spartially-fixed/);
  });
});
