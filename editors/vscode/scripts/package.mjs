// Builds findings.vsix with the server inside: `npm run package [-- BINARY]`.
// With no BINARY it makes a release build of the server first.

import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";

import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const name = process.platform === "win32" ? "findings.exe" : "findings";
const given = process.argv[2];
if (given === undefined) {
  execFileSync("cargo", ["build", "--release", "--locked"], { stdio: "inherit" });
}
fs.mkdirSync("server", { recursive: true });
fs.copyFileSync(given ?? path.join(process.env.CARGO_TARGET_DIR ?? "../../target", "release", name), path.join("server", name));
fs.copyFileSync("../../LICENSE", "LICENSE");

await build({ entryPoints: ["src/extension.ts"], outfile: "dist/extension.js", bundle: true, minify: true, platform: "node", external: ["vscode"] });
await createVSIX({
  packagePath: "findings.vsix",
  target: `${process.platform}-${process.arch}`,
  dependencies: false,
  allowMissingRepository: true,
});
