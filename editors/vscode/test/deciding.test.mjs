// Decisions in a real VS Code, among a contest's duplicates and with findings open in hidden tabs.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";

import { exists, read, suite, takeAction, until, write } from "./support.mjs";

const BUGS = ["oracle price stale", "permit nonce replay", "queue length unbounded", "bridge message forged", "vesting cliff skipped", "auction bid sniped", "ballot weight doubled"];
const name = (bug, copy) => `grimoire/findings/${BUGS[bug].split(" ")[0]}-${copy}.md`;

const contest = {
  trusted: true,
  prepare(audit) {
    fs.rmSync(path.join(audit, "grimoire/findings"), { recursive: true });
    for (const [bug, words] of BUGS.entries()) {
      const call = words.replaceAll(" ", "_");
      write(audit, `src/C${bug}.sol`, `contract C${bug} {\n    function ${call}() external {}\n}\n`);
      for (const copy of [1, 2, 3, 4]) {
        const fields = `title: The ${words} in ${call}\nseverity: High\ntype: logic\ncontext: [src/C${bug}.sol:2]`;
        write(audit, name(bug, copy), `---\n${fields}\n---\n\n## Description\n\nIn \`${call}()\` the ${words}, so ${words}.\n\n## Recommendation\n\nMend the ${words}.\n`);
      }
    }
    write(audit, "report.pdf", "Mine");
  },
};

suite("among a contest's duplicates", contest, (test) => {
  const group = (code) => code.shownPage().locator("details", { hasText: "vesting cliff" }).first();
  const dirtyTabs = (code) => code.page.locator(".tab.dirty").count();

  test("the page keeps its folds and its place after Compare", async (code) => {
    await code.see(".statusbar-item", "28 findings");
    for (const file of ["vesting-2.md", "vesting-4.md", "oracle-1.md"]) {
      await code.open(file);
      await code.command("View: Keep Editor");
    }
    await code.command("Findings: Show Duplicates");
    for (const words of ["auction bid", "ballot weight", "bridge message", "vesting cliff"]) {
      await code.shownPage().locator("summary", { hasText: words }).click();
    }
    const compare = group(code).getByRole("button", { name: "Compare" }).last();
    await compare.scrollIntoViewIfNeeded();
    const before = await compare.boundingBox();
    await compare.click();
    await code.page.locator(".tab.active", { hasText: "vesting-" }).nth(1).waitFor();
    await (await code.see(".tab", "Duplicates")).click();
    await compare.waitFor();
    assert.ok(Math.abs((await compare.boundingBox()).y - before.y) < 3);
  });

  test("one that is taken out in a hidden tab is saved, and the group stays open", async (code) => {
    await group(code).getByRole("button", { name: "Take out" }).last().click();
    await code.see(".notification-list-item", "out of its group");
    assert.match(read(code, name(4, 4)), /distinct/);
    assert.equal(await dirtyTabs(code), 0);
    await group(code).getByRole("button", { name: "Dismiss the other 2" }).waitFor();
  });

  test("dismissing the rest is confirmed once, leaves no tab, and is undone", async (code) => {
    await group(code).getByRole("button", { name: "Dismiss the other 2" }).dblclick();
    const dialog = await code.see(".monaco-dialog-box", "This moves 2 files");
    assert.ok(exists(code, name(4, 2)));
    await code.page.screenshot({ path: "test/screenshots/confirm.png" });
    await dialog.getByRole("button", { name: "Go on" }).click();
    const message = await code.see(".notification-list-item", "moved 2 findings");
    assert.ok(!exists(code, name(4, 2)) && !exists(code, name(4, 3)));
    assert.equal(await code.page.locator(".tab", { hasText: "vesting-2" }).count(), 0);
    assert.equal(await code.page.locator(".monaco-dialog-box, .notification-list-item .codicon-error").count(), 0);
    await message.getByRole("button", { name: "Undo" }).click();
    await until(code, () => exists(code, name(4, 2)) && !read(code, name(4, 2)).includes("dismissed"));
  });

  test("a status is saved, unless the file has unsaved edits", async (code, keys) => {
    await code.focusText();
    await code.command("Notifications: Clear All Notifications");
    await code.open("oracle-1.md");
    await code.command("Findings: Set Status");
    await code.pick(/^Acknowledged/);
    await until(code, () => read(code, name(0, 1)).includes("status: acknowledged"));
    await keys.press("Control+End");
    await keys.type("<!-- why? -->", { delay: 30 });
    await code.command("Findings: Set Status");
    await code.pick(/^Disputed/);
    await code.see(".notification-list-item", "not on disk yet");
    assert.ok(!read(code, name(0, 1)).includes("why?"));
  });

  test("the checklist above the preview follows a remark", async (code, keys) => {
    await code.command("Notifications: Clear All Notifications");
    await code.command("Findings: Preview Report");
    await code.shownPage().getByText("open remark: why?").waitFor();
    await code.page.screenshot({ path: "test/screenshots/checklist.png" });
    await code.focusText();
    await keys.press("ArrowLeft");
    await takeAction(code, /Resolve this remark/);
    await code.shownPage().getByText("open remark: why?").waitFor({ state: "detached" });
    await keys.press("Control+s");
  });

  test("a report replaces a file once the dialog has asked, and its warnings are links", async (code, keys) => {
    write(code.audit, name(1, 1), read(code, name(1, 1)).replace("C1.sol:2", "C1.sol:99"));
    await code.command("Findings: Save Report");
    await code.see(".quick-input-list .monaco-list-row", "report.pdf");
    await keys.press("Enter");
    await code.see(".quick-input-title", /overwrite/);
    await keys.press("Enter");
    await until(code, () => read(code, "report.pdf").startsWith("%PDF"));
    await code.see(".tab.active", "Warnings");
    await code.shownPage().getByRole("link", { name: /permit-1/ }).first().click();
    await code.see(".tab.active", "permit-1.md");
  });

  test("the validation report of a dismissed finding says that it is gone", async (code, keys) => {
    await code.focusText();
    await code.command("Findings: Show Validation Report");
    await code.see(".tab.active", "Score");
    await code.command("Findings: Dismiss This Finding");
    await code.see(".quick-input-message", "Why");
    await keys.type("Known\n");
    await code.shownPage().getByText("permit-1.md is gone").waitFor();
  });
});
