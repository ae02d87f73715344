// Makes up for habits of VS Code that would spoil what the server offers.

import { setTimeout } from "node:timers/promises";

import * as vscode from "vscode";
import { CompletionRequest, DocumentLinkResolveRequest, type DocumentLink, type LanguageClient, type Middleware } from "vscode-languageclient/node";

/** Our own grammar for Solidity. It has a name of its own, so that it never replaces a better one. */
const PLAIN_SOLIDITY = "findings-solidity";
export const FOLLOW_LINK = "findings.followLink";

async function lacksSolidity(): Promise<boolean> {
  return !(await vscode.languages.getLanguages()).includes("solidity");
}

export async function colourSolidity(document: vscode.TextDocument): Promise<void> {
  if (document.languageId === "plaintext" && document.uri.path.endsWith(".sol") && (await lacksSolidity())) {
    await vscode.languages.setTextDocumentLanguage(document, PLAIN_SOLIDITY);
  }
}

export function middleware(client: () => LanguageClient): Middleware {
  return {
    async provideHover(document, position, token, next) {
      const hover = await next(document, position, token);
      if (hover && (await lacksSolidity())) {
        for (const part of hover.contents.filter((it) => it instanceof vscode.MarkdownString)) {
          part.value = part.value.replace(/^(`{3,})solidity$/gm, `$1${PLAIN_SOLIDITY}`);
        }
      }
      return hover;
    },
    async provideCodeLenses(document, token, next) {
      const lenses = await next(document, token);
      const counts = new Map<string, number>();
      for (const lens of lenses ?? []) {
        const name = lens.command?.command ?? "";
        counts.set(name, (counts.get(name) ?? 0) + 1);
        if (lens.command?.arguments !== undefined) {
          lens.command = lasting(`${document.uri.toString()} ${name} ${String(counts.get(name))}`, lens.command);
        }
      }
      return lenses;
    },
    // VS Code keeps a link's target until the finding is edited, while the code may move at any time.
    async provideDocumentLinks(document, token, next) {
      const links = await next(document, token);
      for (const link of links?.filter((it) => it.target?.fragment) ?? []) {
        const query = JSON.stringify([client().code2ProtocolConverter.asDocumentLink(link)]);
        Object.assign(link, { target: vscode.Uri.from({ scheme: "command", path: FOLLOW_LINK, query: encodeURIComponent(query) }), tooltip: "Go to the cited lines" });
      }
      return links;
    },
  };
}

/** What each lens last stood for, with the name under which it is registered. */
const lensCommands = new Map<string, { name: string; now: vscode.Command }>();

/** VS Code forgets a lens's arguments as soon as it asks for new lenses, and a click on it then fails. So it gets a command that has none. */
function lasting(key: string, now: vscode.Command): vscode.Command {
  const known = lensCommands.get(key) ?? { name: `findings.lens${String(lensCommands.size)}`, now };
  if (!lensCommands.has(key)) {
    lensCommands.set(key, known);
    vscode.commands.registerCommand(known.name, () => vscode.commands.executeCommand(known.now.command, ...((known.now.arguments ?? []) as unknown[])));
  }
  known.now = now;
  return { title: now.title, command: known.name };
}

export async function followLink(client: LanguageClient | undefined, link: DocumentLink): Promise<void> {
  const uri = vscode.Uri.parse((await client?.sendRequest(DocumentLinkResolveRequest.type, link))?.target ?? link.target ?? "");
  const line = Number(uri.fragment.slice(1) || 1) - 1;
  await vscode.window.showTextDocument(uri.with({ fragment: "" }), { selection: new vscode.Range(line, 0, line, 0) });
}

/**
 * VS Code suggests nothing while one types in Markdown, and switching that on would change every
 * Markdown file. So the list is opened from here, and only where the server has something to offer.
 */
export async function suggestWhileTyping(client: LanguageClient, { document, contentChanges, reason }: vscode.TextDocumentChangeEvent): Promise<void> {
  const [change] = contentChanges;
  if (change === undefined || reason !== undefined || !/^\w$/.test(change.text) || vscode.window.activeTextEditor?.document !== document) {
    return;
  }
  const [position, version] = [change.range.start.translate(0, 1), document.version];
  const offered = await client.sendRequest(CompletionRequest.type, client.code2ProtocolConverter.asTextDocumentPositionParams(document, position)).catch(() => null);
  if (offered !== null && "items" in offered && offered.items.length > 0 && document.version === version) {
    await vscode.commands.executeCommand("editor.action.triggerSuggest", { auto: true });
  }
}

/** The first call in a window only makes VS Code read the extensions' walkthroughs, and opens its own. */
export async function openWalkthrough(id: string): Promise<void> {
  await vscode.commands.executeCommand("workbench.action.openWalkthrough", id);
  await setTimeout(500);
  await vscode.commands.executeCommand("workbench.action.openWalkthrough", id);
}
