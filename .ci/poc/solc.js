#!/usr/bin/env node
// @ts-check
// Stands in for the native solc, which forge and Ape would otherwise download.
const { readFileSync } = require("node:fs");
const solc = require("solc");

const flags = new Set(process.argv.slice(2));
if (flags.has("--version")) {
  console.log(`solc, the solidity compiler commandline interface\nVersion: ${solc.version()}`);
} else if (flags.has("--standard-json")) {
  process.stdout.write(solc.compile(readFileSync(0, "utf8")));
} else {
  console.error("only --version and --standard-json are supported");
  process.exitCode = 2;
}
