// Which files hold code. Without an extension for its language a file is plain text, so it is known by its name.

import * as vscode from "vscode";
import type { StaticFeature } from "vscode-languageclient/node";

/** Those that the server reads. It names them when it starts. */
let extensions: string[] = [];

/** Has the client send the files that the server says are code. */
export const CODE_FILES: StaticFeature = {
  preInitialize({ experimental }, selector) {
    extensions = (experimental as { findings: { codeExtensions: string[] } }).findings.codeExtensions;
    selector?.push({ scheme: "file", pattern: `**/*.{${extensions.join(",")}}` });
  },
  fillClientCapabilities: () => undefined,
  getState: () => ({ kind: "static" }),
  initialize: () => undefined,
  clear: () => undefined,
};

export function isCode(document: vscode.TextDocument): boolean {
  return document.uri.scheme === "file" && extensions.some((it) => document.uri.path.endsWith(`.${it}`));
}

/** The menus offer the commands for code only in an audit, since every project has files of these kinds. */
export function offerCodeCommands(isAudit: boolean): void {
  void vscode.commands.executeCommand("setContext", "findings.code", (isAudit ? extensions : ["sol"]).map((it) => `.${it}`));
}
