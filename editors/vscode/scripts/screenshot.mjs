// Retakes the README's picture: `npm run package && npm run screenshot`.

import { Workbench } from "./workbench.mjs";

const code = await Workbench.start({ trusted: true });
try {
  await (await code.see(".statusbar-item", "4 findings")).click();
  await (await code.see(".monaco-list-row", /^First depositor/)).click();
  await code.see(".squiggly-warning");
  await code.command("View: Focus Problems");
  await code.see(".markers-panel .monaco-list-row", "missing-poc-file");
  await code.command("View: Focus First Editor Group");
  await code.goTo(7, 12);
  await code.command("Show or Focus Hover");
  await code.see(".monaco-hover", /convertToShares/);
  await code.page.waitForTimeout(1000);
  await code.page.screenshot({ path: "../../docs/screenshot.png" });
} finally {
  await code.stop();
}
