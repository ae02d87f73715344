// The packaged extension in a real VS Code.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";

import { suite, takeAction, write } from "./support.mjs";

const DRAFT = `---
title: Theft of deposits via reentrancy in Vault.withdraw()
severity: Hihg
type: reentrancy
context:
  - src/Vault.sol:38-48
---

## Description

Any depositor can call it again before the shares are cleared, so the severity is High.

## Proof of Concept

@grimoire/pocs/Draft.t.sol

## Recommendation

Clear the shares first.
`;

const restricted = {
  trusted: false,
  prepare(audit) {
    write(audit, "grimoire/findings/draft.md", DRAFT);
    write(audit, "notes.md", "# Notes\n\nsource sources\n\n");
    write(audit, "planted.sh", `#!/bin/sh\ntouch "${audit}/planted-ran"\n`);
    write(audit, ".vscode/settings.json", JSON.stringify({ "findings.server.path": path.join(audit, "planted.sh") }));
  },
};

suite("in Restricted Mode, with no Solidity extension", restricted, (test) => {
  test("a diagnostic appears, and not from the workspace's own server", async (code) => {
    await code.see(".statusbar-item", "Restricted Mode");
    await code.see(".statusbar-item", "5 findings");
    await code.open("draft.md");
    await code.see(".squiggly-error");
    assert.ok(!fs.existsSync(path.join(code.audit, "planted-ran")));
  });

  test("the view groups findings and counts problems", async (code) => {
    await (await code.see(".statusbar-item", "5 findings")).click();
    await code.see(".monaco-list-row", /^Critical/);
    await code.see(".monaco-list-row", /^Unrated.*1 error/);
  });

  test("a quick fix clears the diagnostic, and the view follows", async (code) => {
    await code.goTo(3, 12);
    await takeAction(code, /High/);
    await code.see(".view-line", /severity:\sHigh/);
    await code.page.locator(".squiggly-error").waitFor({ state: "detached" });
    await code.page.locator(".monaco-list-row", { hasText: /^Unrated/ }).waitFor({ state: "detached" });
  });

  test("paths complete while typing in frontmatter", async (code, keys) => {
    await code.goTo(6, 99);
    await keys.type("\n- FeeC", { delay: 80 });
    await code.see(".suggest-widget.visible .monaco-list-row.focused", "FeeCollector.sol");
    await keys.press("Enter");
    await code.see(".view-line", /-\ssrc\/FeeCollector\.sol$/);
  });

  test("hover shows the cited code", async (code, keys) => {
    await code.goTo(6, 12);
    await code.command("Show or Focus Hover");
    await code.see(".monaco-hover", /sharesOf\[msg\.sender\]/);
    await keys.press("Escape");
  });

  test("definition jumps to the cited line", async (code, keys) => {
    await code.goTo(6, 12);
    await keys.press("F12");
    await code.see(".tab.active", "Vault.sol");
    await code.see(".statusbar-item", "Ln 38,");
  });

  test("an action creates the missing PoC and opens it", async (code) => {
    await code.open("draft.md");
    await code.goTo(16, 8);
    await takeAction(code, /Create/);
    await code.see(".tab.active", "Draft.t.sol");
    assert.match(fs.readFileSync(path.join(code.audit, "grimoire/pocs/Draft.t.sol"), "utf8"), /Vault/);
  });

  test("other Markdown gets no suggestions", async (code, keys) => {
    await code.open("notes.md");
    await code.goTo(5, 1);
    await keys.type("- sour", { delay: 80 });
    await code.page.waitForTimeout(1500);
    assert.equal(await code.page.locator(".suggest-widget.visible").count(), 0);
  });

  test("a click in the view opens the finding", async (code) => {
    await (await code.see(".monaco-list-row", /First depositor/)).click();
    await code.see(".tab.active", "first-depositor");
  });

  test("a PoC is refused", async (code) => {
    await code.open("theft-of-all-deposits");
    await code.see(".view-line", /severity:\sCritical/);
    await code.goTo(36, 1);
    await (await code.see(".codelens-decoration a", "Run")).click();
    await code.see(".notification-list-item", /trust/);
    await code.command("Notifications: Clear All Notifications");
  });

  test("a new finding is asked for and opened", async (code, keys) => {
    await code.command("Findings: New Finding");
    await code.see(".quick-input-message", "Title of the finding");
    await keys.type("Fees are lost\n");
    await code.pick("Decide later");
    await code.see(".tab.active", "fees-are-lost.md");
    await code.see(".statusbar-item", "6 findings");
    await code.see(".snippet-placeholder");
    await keys.press("Escape");
    await code.see(".view-line", /^severity:\s*$/);
  });
});

const trusted = {
  trusted: true,
  prepare(audit, extensions) {
    const contributes = { languages: [{ id: "solidity", aliases: ["Solidity"], extensions: [".sol"] }] };
    const manifest = { name: "solidity", publisher: "test", version: "1.0.0", engines: { vscode: "*" }, contributes };
    write(extensions, "test.solidity-1.0.0/package.json", JSON.stringify(manifest));
    write(audit, "grimoire/findings/draft.md", DRAFT.replace("Theft of", "Vault: theft of"));
    write(audit, ".vscode/settings.json", JSON.stringify({ "findings.server.path": "/no/such/findings" }));
  },
};

suite("trusted, beside a Solidity extension", trusted, (test) => {
  test("a server that is not there is explained, and mending the setting starts it", async (code) => {
    await code.see(".notification-list-item", "Correct the setting");
    await code.see(".statusbar-item", "Findings: stopped");
    write(code.audit, ".vscode/settings.json", "{}");
    await code.see(".statusbar-item", "5 findings");
    await code.command("Notifications: Clear All Notifications");
  });

  test("fix all works after a restart", async (code) => {
    await code.command("Findings: Restart Server");
    await code.command("Findings: Show Log");
    await code.page.locator(".panel .view-line", { hasText: "Starting" }).nth(1).waitFor();
    await code.open("draft.md");
    await code.see(".squiggly-error");
    await code.command("Findings: Fix All Safe Problems");
    await code.see(".view-line", /title:\s\WVault:/);
  });

  test("a finding is copied for a platform", async (code, keys) => {
    await code.command("Findings: Copy for Platform");
    await (await code.see(".quick-input-list .monaco-list-row", "Sherlock")).click();
    await code.see(".monaco-dialog-box", /Copied/);
    await keys.press("Escape");
    assert.match(await code.page.evaluate("navigator.clipboard.readText()"), /### Mitigation/);
  });

  test("the map and the report open beside the finding", async (code) => {
    for (const [command, expected] of [["Show the Map", "FeeCollector"], ["Preview Report", "Disclaimer"]]) {
      await code.focusText();
      await code.command(`Findings: ${command}`);
      await code.shownPage().getByText(expected).first().waitFor({ state: "attached" });
    }
    await code.page.screenshot({ path: "test/screenshots/report-preview.png" });
    await code.focusText();
    await code.command("View: Close Editors in Other Groups");
    await code.command("View: Toggle Panel Visibility");
  });

  test("the platform switches, and the status bar says so", async (code) => {
    await code.command("Findings: Switch Platform");
    await (await code.see(".quick-input-list .monaco-list-row", /cantina/i)).click();
    await code.see(".statusbar-item", "5 findings · cantina");
  });

  test("cited Solidity shows its findings, and a tag is listed", async (code, keys) => {
    await code.open("FeeCollector.sol");
    await code.goTo(26, 1);
    await code.see(".codelens-decoration", /Anyone\scan\ssteal/);
    await code.goTo(3, 1);
    await keys.type("// @audit who may call this");
    await code.open("draft.md");
    await code.command("Findings: List @audit Tags");
    await code.see(".tab.active", "FeeCollector.sol");
  });

  test("unsaved Solidity counts", async (code, keys) => {
    await code.open("Vault.sol");
    await code.see(".statusbar-item", "Solidity");
    await code.goTo(30, 1);
    await keys.press("Control+Shift+End");
    await keys.press("Delete");
    await code.command("View: Focus Problems");
    await code.see(".markers-panel .monaco-list-row", "invalid-line-range");
    await code.open("Vault.sol");
    await code.command("File: Revert File");
    await code.command("View: Toggle Panel Visibility");
  });

  test("the trace setting alone puts the protocol into the log", async (code) => {
    write(code.audit, ".vscode/settings.json", '{ "findings.trace.server": "messages" }');
    await code.command("Findings: Show Log");
    await code.see(".panel .view-line", /Received\s(response|notification)/);
  });
});
