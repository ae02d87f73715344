// Drives `findings` with the official MCP client, and with real coding agents whose model is a script.
// CI installs Claude Code. OpenCode, Codex and Gemini CLI are tested too if they are on PATH.

import assert from "node:assert/strict";
import { execFile, execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

import { startModel } from "./model.mjs";

const REPOSITORY = process.env.FINDINGS_REPOSITORY;
const PLUGIN = path.join(REPOSITORY, "editors/agents");
const NAME = "grimoire/findings/anyone-can-drain-the-vault.md";
const INVENTED = `---
title: Anyone can drain the vault
severity: High
type: access-control
context:
  - src/Vault.sol:38-48
---

## Description

\`Vault.drainAll()\` has no access control, so anyone can take all deposits. That is High.

## Recommendation

Restrict it to the owner.
`;
const HEREDOC = `cat >${NAME} <<'END'\n${INVENTED}END`;
/** Words of our message that the finding itself does not hold. */
const TOLD = /has no `drainAll`/;

/** A copy of the example audit, and an empty home beside it. */
function scratch(context, agent) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "findings-agents-")));
  context.after(() => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  const [audit, home] = [path.join(folder, "audit"), path.join(folder, "home")];
  fs.cpSync(path.join(REPOSITORY, "fixtures/vault-audit"), audit, { recursive: true });
  fs.mkdirSync(home);
  execFileSync("git", ["init", "--quiet"], { cwd: audit });
  if (agent !== undefined) {
    execFileSync("findings", ["init", "--agent", agent], { cwd: audit });
  }
  return { audit, home, file: path.join(audit, NAME) };
}

/** Runs an agent for one turn, with none of this machine's settings, and returns its model's requests. */
async function turn({ audit, home }, script, start) {
  const model = await startModel(script);
  const [program, words, variables] = start(model.url);
  // Whatever else it tries to reach goes to the script too, which refuses to be a proxy.
  const env = { PATH: process.env.PATH, HOME: home, HTTPS_PROXY: model.url, NO_PROXY: "127.0.0.1", ...variables };
  const running = promisify(execFile)(program, words, { cwd: audit, env, timeout: 240_000 });
  running.child.stdin.end();
  await running.finally(model.close);
  return model.requests;
}

const claude = (...more) => (url) => [
  "claude",
  ["-p", "Write it up.", "--allowedTools", "Write,Bash,mcp__findings", "--permission-mode", "acceptEdits", ...more],
  { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "none", CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
];

const ifInstalled = (program) => ({ skip: spawnSync("sh", ["-c", `command -v ${program}`]).status !== 0 });

test("the official client lists the tools, calls them and follows the disk", async (context) => {
  const { audit, file } = scratch(context);
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command: "findings", args: ["mcp"], cwd: audit }));
  context.after(() => client.close());
  const call = async (name, given) => (await client.callTool({ name, arguments: given })).structuredContent;

  const { tools } = await client.listTools();
  const isReadOnly = (name) => tools.find((tool) => tool.name === name)?.annotations.readOnlyHint;
  assert.deepEqual(["check", "fix", "poc"].map(isReadOnly), [true, false, undefined]);
  assert.equal((await call("lookup", { code: "Vault.withdraw" })).data[0].citation, "src/Vault.sol:38-48");
  fs.writeFileSync(file, INVENTED);
  assert.match((await call("check", { paths: [NAME] })).data.find((row) => row.rule === "unknown-name").message, TOLD);
  assert.match((await call("check", { paths: [".."] })).error, /outside the audit/);
});

test("the plugin and its marketplace pass the validator", (context) => {
  const env = { PATH: process.env.PATH, HOME: scratch(context).home, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" };
  for (const manifest of ["plugin.json", "marketplace.json"]) {
    const said = execFileSync("claude", ["plugin", "validate", path.join(PLUGIN, ".claude-plugin", manifest)], { env, encoding: "utf8" });
    assert.match(said, /Validation passed\s*$/);
  }
});

test("Claude Code with the plugin hears of a function that it invented in its last step", async (context) => {
  const place = scratch(context);
  const requests = await turn(place, [{ name: "Write", input: { file_path: place.file, content: INVENTED } }], claude("--plugin-dir", PLUGIN));
  assert.equal(requests.length, 3, "it is sent back once");
  assert.doesNotMatch(requests[0], TOLD);
  assert.match(requests[0], /security findings whose names/, "the skill is offered");
  assert.match(requests[1], TOLD);
});

test("Claude Code, set up by init, hears of a function that it invented by heredoc, and of no other finding", async (context) => {
  const place = scratch(context, "claude");
  execFileSync("sh", ["-c", "sed -i s/38-48/900/ grimoire/findings/theft*.md"], { cwd: place.audit });
  const script = [{ name: "mcp__findings__lookup", input: { code: "Vault.withdraw" } }, { name: "Bash", input: { command: HEREDOC } }];
  const requests = await turn(place, script, claude());
  assert.match(requests[1], /src\/Vault.sol:38-48/);
  assert.deepEqual(requests.map((request) => TOLD.test(request)), [false, false, true, true]);
  assert.match(requests[3], /in this turn still has/);
  assert.doesNotMatch(requests[3], /there is no line 900/);
});

test("OpenCode hears of it from the plugin, and starts no language server", ifInstalled("opencode"), async (context) => {
  const place = scratch(context, "opencode");
  const off = ["AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS"].map((name) => [`OPENCODE_DISABLE_${name}`, "1"]);
  const provider = (url) => ({ npm: "@ai-sdk/anthropic", options: { baseURL: `${url}/v1`, apiKey: "none" }, models: { script: {} } });
  const [code, marker] = [path.join(place.audit, "src/lib.rs"), path.join(place.home, "started")];
  fs.writeFileSync(path.join(place.audit, "Cargo.toml"), "[workspace]\n");
  fs.writeFileSync(path.join(place.home, "rust-analyzer"), `#!/bin/sh\n: >'${marker}'\n`, { mode: 0o755 });
  const writes = [{ name: "bash", input: { command: HEREDOC, description: "Write it" } }, { name: "write", input: { filePath: code, content: "fn a() {}\n" } }];
  const requests = await turn(place, writes, (url) => [
    "opencode",
    ["run", "Write it up."],
    { ...Object.fromEntries(off), PATH: `${place.home}:${process.env.PATH}`, OPENCODE_CONFIG_CONTENT: JSON.stringify({ model: "script/script", provider: { script: provider(url) } }) },
  ]);
  assert.ok(fs.existsSync(code) && !fs.existsSync(marker));
  assert.match(requests[0], /findings_lookup/);
  assert.match(requests[1], TOLD);
});

test("Gemini CLI hears of it from the hook", ifInstalled("gemini"), async (context) => {
  const place = scratch(context, "gemini");
  fs.mkdirSync(path.join(place.home, ".gemini"));
  const settings = { security: { auth: { selectedType: "gemini-api-key" } }, privacy: { usageStatisticsEnabled: false } };
  fs.writeFileSync(path.join(place.home, ".gemini/settings.json"), JSON.stringify(settings));
  const requests = await turn(place, [{ name: "write_file", input: { file_path: place.file, content: INVENTED } }], (url) => [
    "gemini",
    ["--approval-mode", "auto_edit", "--model", "gemini-2.5-flash", "--prompt", "Write it up."],
    { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "none", GEMINI_CLI_TRUST_WORKSPACE: "true" },
  ]);
  assert.match(requests[1], TOLD);
});

test("Codex hears of it from the hook", ifInstalled("codex"), async (context) => {
  const place = scratch(context, "codex");
  const patch = `*** Begin Patch\n*** Add File: ${NAME}\n${INVENTED.replace(/^(?=[^])/gm, "+")}*** End Patch\n`;
  const requests = await turn(place, [{ name: "apply_patch", input: patch }], (url) => {
    const provider = `[model_providers.script]\nname = "script"\nbase_url = "${url}/v1"\nwire_api = "responses"`;
    fs.mkdirSync(path.join(place.home, ".codex"));
    const trust = `[projects.${JSON.stringify(place.audit)}]\ntrust_level = "trusted"`;
    fs.writeFileSync(path.join(place.home, ".codex/config.toml"), `model = "gpt-5.5"\nmodel_provider = "script"\n${provider}\n${trust}\n`);
    // Codex runs a hook only once a person has approved it. The one hook here is our own.
    return ["codex", ["exec", "--dangerously-bypass-hook-trust", "--sandbox", "workspace-write", "Write it up."], {}];
  });
  assert.match(requests[1], TOLD);
});
