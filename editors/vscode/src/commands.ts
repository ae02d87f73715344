// Runs one of the server's commands, answers its questions, and shows its reply.

import * as vscode from "vscode";
import { ExecuteCommandRequest, type LanguageClient, type Location } from "vscode-languageclient/node";

import type { Pages } from "./pages";
import type { Locations, Question, Reply } from "./protocol";

/** `given` comes from a code action or a lens. From a menu it is something else, and the cursor counts. */
export async function runCommand(client: LanguageClient, pages: Pages, command: string, given: unknown): Promise<unknown> {
  const isOwn = typeof given === "object" && given !== null && Object.getPrototypeOf(given) === Object.prototype;
  const argument: Record<string, unknown> = { ...cursor(client), ...(isOwn ? given : {}) };
  try {
    for (;;) {
      const reply = (await client.sendRequest(ExecuteCommandRequest.type, { command, arguments: [argument] })) as Reply | null;
      if (reply?.ask === undefined) {
        await show(reply ?? {}, pages);
        return reply;
      }
      const answer = await ask(reply.ask);
      if (answer === undefined || answer.trim() === "") {
        return undefined;
      }
      argument[reply.ask.argument] = answer;
    }
  } catch (error) {
    const message = error instanceof Error ? error.message : String(error);
    void vscode.window.showErrorMessage(plain(message.charAt(0).toUpperCase() + message.slice(1)));
    return undefined;
  }
}

/** The arguments of `vscode.open` that show the start of `location`. */
export function opening({ uri, range: { start } }: Location): [vscode.Uri, vscode.TextDocumentShowOptions] {
  return [vscode.Uri.parse(uri), { selection: new vscode.Range(start.line, start.character, start.line, start.character) }];
}

function cursor(client: LanguageClient): Record<string, unknown> {
  const editor = vscode.window.activeTextEditor;
  const convert = client.code2ProtocolConverter;
  return editor === undefined ? {} : { uri: convert.asUri(editor.document.uri), range: convert.asRange(editor.selection) };
}

async function ask({ prompt, choices }: Question): Promise<string | undefined> {
  if (choices.length === 0) {
    return vscode.window.showInputBox({ prompt: plain(prompt), ignoreFocusOut: true });
  }
  return (await vscode.window.showQuickPick(choices, { placeHolder: prompt }))?.value;
}

async function show({ copy, message, page, locations }: Reply, pages: Pages): Promise<void> {
  if (copy !== undefined) {
    await vscode.env.clipboard.writeText(copy);
  }
  if (message !== undefined) {
    void vscode.window.showInformationMessage(plain(message));
  }
  if (page !== undefined) {
    await pages.show(page);
  }
  if (locations !== undefined) {
    await pickLocation(locations);
  }
}

async function pickLocation({ title, items }: Locations): Promise<void> {
  if (items.length === 0) {
    void vscode.window.showInformationMessage(`${plain(title)}: there are none.`);
    return;
  }
  const choices = items.map(({ label, detail, location }) => ({ label, description: detail ?? "", location }));
  const chosen = choices.length === 1 ? choices[0] : await vscode.window.showQuickPick(choices, { title, matchOnDescription: true });
  if (chosen !== undefined) {
    await vscode.commands.executeCommand("vscode.open", ...opening(chosen.location));
  }
}

/** A notification turns `[text](command:…)` into a link, and a message may quote the audited code. */
function plain(message: string): string {
  return message.replaceAll("](", "] (");
}
