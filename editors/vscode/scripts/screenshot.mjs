// Retakes the README's picture: `npm run package && npm run screenshot`.

import { Workbench } from "./workbench.mjs";

const code = await Workbench.start({ trusted: true });
try {
  await code.page.setViewportSize({ width: 1360, height: 900 });
  await (await code.see(".statusbar-item", "4 findings")).click();
  await (await code.see(".monaco-list-row", /^First depositor/)).click();
  await code.see(".squiggly-warning");
  await code.command("View: Focus Problems");
  await code.see(".markers-panel .monaco-list-row", "missing-poc-file");
  await code.command("View: Focus First Editor Group");
  await code.goTo(13, 40);
  await code.command("Show or Focus Hover");
  // Left where it clicked, the pointer would raise the tab's tooltip.
  await code.page.mouse.move(200, 500);
  await code.see(".monaco-hover", /function\sdeposit/);
  await code.page.waitForTimeout(1000);
  await code.page.screenshot({ path: "../../docs/screenshot.png" });
} finally {
  await code.stop();
}
