// Runs one of the server's commands, answers its questions, and shows its reply.

import { existsSync } from "node:fs";

import * as vscode from "vscode";
import { ExecuteCommandRequest, LSPErrorCodes, ResponseError, type LanguageClient, type Location } from "vscode-languageclient/node";

import type { Pages } from "./pages";
import type { Argument, Locations, Question, Reply, Row } from "./protocol";

export async function request(client: LanguageClient, command: string, argument: Argument): Promise<Reply> {
  return ((await client.sendRequest(ExecuteCommandRequest.type, { command, arguments: [argument] })) ?? {}) as Reply;
}

/** `given` comes from an action, a lens, a page or a row of the view. From a menu it is something else, and the cursor counts. */
export async function runCommand(client: LanguageClient, pages: Pages, command: string, given: unknown): Promise<unknown> {
  const isOwn = typeof given === "object" && given !== null && Object.getPrototypeOf(given) === Object.prototype;
  const own = (isOwn ? given : {}) as Argument & Partial<Row>;
  const argument: Argument = { ...cursor(client), ...(own.location ?? own) };
  try {
    const reply = await answered(argument, () => request(client, command, argument));
    await settle(reply ?? {});
    if (reply?.page !== undefined) {
      pages.show({ command, argument }, reply.page);
    }
    await show(reply ?? {});
    return reply;
  } catch (error) {
    void notify(plain(sentence(error)), isCancellation(error) ? 0 : 2);
    return undefined;
  }
}

/** Sends a command until it has no more questions, and adds each answer to `argument`. `undefined` if the user cancels. */
export async function answered(argument: Argument, send: () => Promise<Reply>): Promise<Reply | undefined> {
  for (;;) {
    const reply = await send();
    if (reply.ask === undefined) {
      return reply;
    }
    const answer = await ask(reply.ask);
    if (answer === undefined) {
      return undefined;
    }
    argument[reply.ask.argument] = answer;
    // The dialog has asked whether to replace it.
    if (reply.ask.file === "save" && existsSync(String(answer))) {
      argument.force = true;
    }
  }
}

export function sentence(error: unknown): string {
  return capitalized(error instanceof Error ? error.message : String(error));
}

export function isCancellation(error: unknown): boolean {
  return error instanceof ResponseError && error.code === LSPErrorCodes.RequestCancelled;
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Shows the start of `location`. */
export async function open({ uri, range: { start } }: Location, options: vscode.TextDocumentShowOptions = {}): Promise<void> {
  const selection = new vscode.Range(start.line, start.character, start.line, start.character);
  await vscode.window.showTextDocument(vscode.Uri.parse(uri), { selection, ...options });
}

/** While a page has the focus, the text beside it counts. */
function cursor(client: LanguageClient): Argument {
  const editor = vscode.window.activeTextEditor ?? vscode.window.visibleTextEditors[0];
  const convert = client.code2ProtocolConverter;
  return editor === undefined ? {} : { uri: convert.asUri(editor.document.uri), range: convert.asRange(editor.selection) };
}

async function ask({ prompt, choices, optional, file }: Question): Promise<string | true | undefined> {
  if (choices[0]?.value === true) {
    return (await vscode.window.showWarningMessage(plain(prompt), { modal: true }, choices[0].label)) === undefined ? undefined : true;
  }
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri;
  if (file === "open") {
    return (await vscode.window.showOpenDialog({ title: prompt, defaultUri: folder }))?.[0]?.fsPath;
  }
  if (file === "save") {
    return (await vscode.window.showSaveDialog({ title: prompt, defaultUri: folder && vscode.Uri.joinPath(folder, "report.pdf") }))?.fsPath;
  }
  if (choices.length === 0) {
    const validateInput = (text: string): string | undefined => (optional || text.trim() !== "" ? undefined : `${plain(prompt)}. Type it, or press Escape.`);
    return vscode.window.showInputBox({ prompt: plain(prompt), ignoreFocusOut: true, validateInput });
  }
  return (await vscode.window.showQuickPick(choices, { placeHolder: prompt, ignoreFocusOut: true, matchOnDetail: true }))?.value;
}

/** Puts what a command changed on disk, before anything says that it is done, and closes what it dismissed. */
async function settle({ save, close }: Reply): Promise<void> {
  const isAmong = (all: string[] | undefined, uri: vscode.Uri): boolean => all?.some((it) => isSame(it, uri)) ?? false;
  for (const document of vscode.workspace.textDocuments.filter(({ uri, isDirty }) => isDirty && isAmong(save, uri))) {
    if (!(await document.save()) && document.isDirty) {
      throw new Error(`${vscode.workspace.asRelativePath(document.uri)} was changed, but could not be saved; save it yourself`);
    }
  }
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs.filter((tab) => !(tab.isActive && group.isActive)));
  await vscode.window.tabGroups.close(tabs.filter(({ input, isDirty }) => input instanceof vscode.TabInputText && !isDirty && isAmong(close, input.uri)), true);
}

async function show({ copy, message, done, warnings = [], offer, locations, beside, opened, snippet, status }: Reply): Promise<void> {
  const buttons = offer === undefined ? [] : [offer.label];
  const follow = (pressed: string | undefined): unknown => offer !== undefined && pressed === offer.label && vscode.commands.executeCommand(offer.command, offer.argument);
  if (copy !== undefined) {
    await vscode.env.clipboard.writeText(copy);
  }
  if (done !== undefined && warnings.length > 0) {
    // These must be read before the text is pasted.
    const detail = warnings.map((warning) => `• ${warning}`).join("\n\n");
    const items = [...buttons.map((title) => ({ title })), { title: "OK", isCloseAffordance: true }];
    void vscode.window.showWarningMessage(`${done} Before you submit it:`, { modal: true, detail }, ...items).then((item) => follow(item?.title));
  } else {
    if (message !== undefined || offer !== undefined) {
      void notify(plain(message ?? "Done."), status, ...buttons).then(follow);
    }
    // Only a notification that has a button is shown whole.
    if (warnings.length > 0) {
      void notify(plain(warnings.join(" ")), 1, "OK");
    }
  }
  if (locations !== undefined) {
    await pickLocation(locations);
  }
  for (const [at, location] of (beside ?? []).entries()) {
    await open(location, { viewColumn: at === 0 ? vscode.ViewColumn.One : vscode.ViewColumn.Two, preview: true });
  }
  if (snippet !== undefined && typeof opened === "string") {
    await fillIn(vscode.Uri.parse(opened), snippet);
  }
}

/** Good news, bad news and no answer each have their own look. */
function notify(message: string, status = 0, ...buttons: string[]): Thenable<string | undefined> {
  if (status === 0) {
    return vscode.window.showInformationMessage(message, ...buttons);
  }
  return status === 1 ? vscode.window.showWarningMessage(message, ...buttons) : vscode.window.showErrorMessage(message, ...buttons);
}

export function isSame(spelt: string, uri: vscode.Uri): boolean {
  return vscode.Uri.parse(spelt).toString() === uri.toString();
}

async function fillIn(uri: vscode.Uri, snippet: string): Promise<void> {
  const editor = await vscode.window.showTextDocument(uri, { preview: false });
  const all = new vscode.Range(0, 0, editor.document.lineCount, 0);
  if (!editor.document.isDirty) {
    await editor.insertSnippet(new vscode.SnippetString(snippet), all, { undoStopBefore: true, undoStopAfter: true, keepWhitespace: true });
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
    await open(chosen.location);
  }
}

/** A notification turns `[text](command:…)` into a link, and a message may quote the audited code. */
function plain(message: string): string {
  return message.replaceAll("](", "] (");
}
