// Finds the server's binary. The audited repository must never get to choose it.

import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";

const NAME = process.platform === "win32" ? "findings.exe" : "findings";

/** The setting, else the bundled binary, else the one on PATH. Throws an error that says how to mend it. */
export function findBinary(extension: vscode.Uri): string {
  const setting = vscode.workspace.isTrusted ? vscode.workspace.getConfiguration("findings").get<string>("server.path", "") : "";
  if (setting !== "") {
    const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? os.homedir();
    const expanded = setting.replace(/^~(?=[\\/])/, os.homedir());
    const found = (path.basename(setting) === setting ? onPath(setting) : [path.resolve(folder, expanded)]).find(isExecutable);
    if (found === undefined) {
      throw new Error(`findings.server.path is "${setting}", which is not a program. Correct the setting, or clear it.`);
    }
    return found;
  }
  const found = [vscode.Uri.joinPath(extension, "server", NAME).fsPath, ...onPath(NAME)].find(isExecutable);
  if (found === undefined) {
    throw new Error("The findings server was not found. Put `findings` on PATH, or set findings.server.path.");
  }
  return found;
}

/** A relative entry of PATH would be looked up in the workspace, so it does not count. */
function onPath(name: string): string[] {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  return folders.filter((folder) => path.isAbsolute(folder)).map((folder) => path.join(folder, name));
}

function isExecutable(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}
