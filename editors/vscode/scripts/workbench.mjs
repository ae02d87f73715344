// A real VS Code (code-server in Chromium) with findings.vsix installed, on a copy of the example
// audit. CODE_SERVER names the folder that conda-forge's code-server is installed in.

import { execFileSync, spawn } from "node:child_process";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import * as readline from "node:readline";

import { chromium } from "playwright-core";

const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.tips.enabled": false,
  "workbench.enableExperiments": false,
  "workbench.colorTheme": "Default Dark Modern",
  "chat.disableAIFeatures": true,
  "telemetry.telemetryLevel": "off",
  "update.mode": "none",
  "files.autoSave": "off",
  "editor.minimap.enabled": false,
  "editor.hover.above": false,
  "workbench.hover.delay": 60_000,
  "editor.occurrencesHighlight": "off",
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "extensions.ignoreRecommendations": true,
  "security.workspace.trust.startupPrompt": "never",
  "security.workspace.trust.banner": "never",
};

const BROWSER_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

const ROW = ".quick-input-list .monaco-list-row";

export class Workbench {
  /**
   * @param {{ trusted: boolean, prepare?: (audit: string, extensions: string) => void }} options
   *   `prepare` may add to the audit, and put further extensions in their folder.
   */
  static async start({ trusted, prepare }) {
    const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "findings-vscode-"));
    const [audit, extensions] = [path.join(scratch, "vault-audit"), path.join(scratch, "extensions")];
    fs.cpSync("../../fixtures/vault-audit", audit, { recursive: true });
    fs.mkdirSync(path.join(scratch, "data/User"), { recursive: true });
    fs.writeFileSync(path.join(scratch, "data/User/settings.json"), JSON.stringify(SETTINGS));
    prepare?.(audit, extensions);

    const home = process.env.CODE_SERVER;
    if (home === undefined) {
      throw new Error("Set CODE_SERVER to the folder of code-server; `.ci/run vscode` installs it in .tools/code-server.");
    }
    // Its launcher would take whichever `node` is on PATH.
    const node = path.join(home, "bin/node");
    const common = [path.join(home, "share/code-server/out/node/entry.js"), "--disable-telemetry", "--disable-update-check"];
    common.push("--config", path.join(scratch, "config.yaml"), "--user-data-dir", path.join(scratch, "data"), "--extensions-dir", extensions);
    const env = { ...process.env, XDG_DATA_HOME: scratch, XDG_CONFIG_HOME: scratch, XDG_STATE_HOME: scratch, EXTENSIONS_GALLERY: "{}" };
    execFileSync(node, [...common, "--install-extension", path.resolve("findings.vsix")], { env });
    const serving = ["--auth", "none", "--bind-addr", "127.0.0.1:0", "--disable-proxy", ...(trusted ? ["--disable-workspace-trust"] : [])];
    const server = spawn(node, [...common, ...serving], { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
    const stopServer = () => server.pid !== undefined && server.exitCode === null && process.kill(-server.pid, "SIGKILL");
    process.once("exit", stopServer);

    const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
    const [url, browser] = await Promise.all([addressOf(server.stdout), chromium.launch({ executablePath, args: BROWSER_FLAGS })]);
    const page = await browser.newPage({ viewport: { width: 1360, height: 780 }, permissions: ["clipboard-read", "clipboard-write"] });
    page.setDefaultTimeout(Number(process.env.PATIENCE ?? 90_000));
    await page.goto(`${url}?folder=${audit}`);
    return new Workbench(page, audit, async () => {
      await browser.close();
      process.off("exit", stopServer);
      stopServer();
      fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
    });
  }

  /**
   * @param {import("playwright-core").Page} page
   * @param {string} audit
   * @param {() => Promise<void>} stop
   */
  constructor(page, audit, stop) {
    this.page = page;
    this.audit = audit;
    this.stop = stop;
  }

  /**
   * The first visible match, once there is one.
   * @param {string} selector
   * @param {string | RegExp} [hasText]
   */
  shown(selector, hasText) {
    return this.page.locator(selector, { hasText }).filter({ visible: true }).first();
  }

  /**
   * Waits for the first visible match.
   * @param {string} selector
   * @param {string | RegExp} [hasText]
   */
  async see(selector, hasText) {
    const found = this.shown(selector, hasText);
    await found.waitFor();
    return found;
  }

  /**
   * Types into the quick input, and takes the row that holds `row`.
   * @param {string} text
   * @param {string | RegExp} row
   */
  async quickOpen(text, row) {
    await this.page.keyboard.press("F1");
    await this.shown(".quick-input-box input").fill(text);
    await this.shown(ROW, row).click();
  }

  /** @param {string | RegExp} row */
  async pick(row) {
    await (await this.see(ROW, row)).click();
  }

  /** The inside of the page that is showing. */
  shownPage() {
    return this.page.locator("iframe.webview.ready").filter({ visible: true }).last().contentFrame().frameLocator("#active-frame");
  }

  /**
   * Takes the keyboard back from a page, which would swallow F1. A click on a tab focuses its text a moment later, and
   * would then close the quick input, so this waits for the focus and clicks only where it is elsewhere.
   */
  async focusText() {
    const focused = this.shown(".editor-instance .monaco-editor.focused");
    if (!(await focused.isVisible())) {
      await this.page.locator(".tab.active").first().click();
      await focused.waitFor();
    }
    await this.page.mouse.move(20, 600);
  }

  /** @param {string} title */
  async command(title) {
    await this.quickOpen(`>${title}`, title);
  }

  /** @param {string} name A file's name, without its folder. */
  async open(name) {
    await this.quickOpen(name, name);
    await this.see(".tab.active", name);
  }

  /**
   * @param {number} line
   * @param {number} column
   */
  async goTo(line, column) {
    await this.quickOpen(`:${line}:${column}`, `line ${line}`);
    await this.see(".statusbar-item", `Ln ${line},`);
  }
}

/** @param {NodeJS.ReadableStream} output */
async function addressOf(output) {
  for await (const line of readline.createInterface(output)) {
    const address = /listening on (http:\S+)/.exec(line)?.[1];
    if (address !== undefined) {
      output.resume();
      return address;
    }
  }
  throw new Error("code-server ended before it listened.");
}
