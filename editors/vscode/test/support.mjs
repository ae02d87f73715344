// Runs tests in a real VS Code. Each test leaves a picture in test/screenshots.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { after, afterEach, before, describe, it } from "node:test";

import { Workbench } from "../scripts/workbench.mjs";

export function suite(name, options, tests) {
  describe(name, () => {
    let code;
    before(async () => {
      code = await Workbench.start(options);
    });
    afterEach((test) => code.page.screenshot({ path: `test/screenshots/${test.name.replace(/\W+/g, "-")}.png` }));
    after(() => code?.stop());
    tests((title, body) => it(title, () => body(code, code.page.keyboard)));
  });
}

export function write(folder, name, text) {
  fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
  fs.writeFileSync(path.join(folder, name), text, { mode: 0o755 });
}

/** Waits for the first code action whose title matches, and takes it. */
export async function takeAction(code, title) {
  await code.see(".lightBulbWidget, .codicon-gutter-lightbulb-auto-fix, .codicon-gutter-lightbulb");
  await code.page.keyboard.press("Control+.");
  const row = await code.see(".action-widget .monaco-list-row", title);
  // The menu ignores the mouse until it has moved.
  await row.hover({ force: true });
  await row.click({ force: true, position: { x: 40, y: 8 } });
}

export const read = (code, name) => fs.readFileSync(path.join(code.audit, name), "utf8");
export const exists = (code, name) => fs.existsSync(path.join(code.audit, name));

export async function until(code, condition) {
  for (let tries = 0; !condition(); tries += 1) {
    assert.ok(tries < 300, `never came true: ${condition}`);
    await code.page.waitForTimeout(100);
  }
}
