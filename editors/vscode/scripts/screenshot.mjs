// Retakes the pictures in the tutorial and the README: `npm run package && npm run screenshot`. It needs `forge`.

import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";

import { Workbench } from "./workbench.mjs";

/**
 * Runs the bundled binary with the editor's state folder, so that the editor sees a PoC's result.
 * @param {string} audit
 * @param {string[]} words
 */
function findings(audit, ...words) {
  execFileSync(path.resolve("server/findings"), words, { cwd: audit, env: { ...process.env, XDG_STATE_HOME: path.dirname(audit) } });
}

const DRAFT = /<!-- file: (\S+) -->\n````markdown\n([^]*?)````/;
const [, name = "", draft = ""] = DRAFT.exec(fs.readFileSync("../../docs/tutorial.md", "utf8")) ?? [];
const code = await Workbench.start({
  trusted: true,
  prepare(audit) {
    fs.rmSync(audit, { recursive: true });
    fs.cpSync("../../fixtures/escrow-poc/code", audit, { recursive: true });
    fs.writeFileSync(path.join(audit, "foundry.toml"), '[profile.default]\nsrc = "contracts"\n');
    for (const command of ["init", "add .", "-c user.name=Test -c user.email=test@example.com commit -m Code"]) {
      execFileSync("git", command.split(" "), { cwd: audit, stdio: "ignore" });
    }
    findings(audit, "init");
    fs.writeFileSync(path.join(audit, name), draft);
  },
});
try {
  await code.page.setViewportSize({ width: 1200, height: 860 });
  await code.see(".statusbar-item", "1 finding");
  await code.quickOpen(path.join(code.audit, name), path.basename(name));
  await code.command("View: Toggle Primary Side Bar Visibility");
  await code.command("View: Focus Problems");
  await code.see(".markers-panel .monaco-list-row", "misplaced-lines");
  await code.page.waitForTimeout(1000);
  await code.page.screenshot({ path: "../../docs/tutorial-check.png", clip: { x: 0, y: 35, width: 1200, height: 690 } });

  findings(code.audit, "check", "--fix", "--unsafe-fixes");
  findings(code.audit, "poc", "--with-fix", name);
  await code.command("View: Hide Panel");
  await code.page.setViewportSize({ width: 1280, height: 860 });
  await code.see(".codelens-decoration", /stops the exploit/);
  await code.focusText();
  await code.goTo(11, 28);
  await code.command("Show or Focus Hover");
  await code.see(".monaco-hover", "refund failed");
  await code.page.waitForTimeout(1000);
  await code.page.screenshot({ path: "../../docs/screenshot.png", clip: { x: 0, y: 35, width: 1280, height: 720 } });
} finally {
  await code.stop();
}
