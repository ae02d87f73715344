// The VS Code client of `findings`. It stays thin: it starts the server and shows what that says.

import * as vscode from "vscode";
import type { DocumentLink, Location } from "vscode-languageclient/node";

import { offerCodeCommands } from "./code";
import { open, request } from "./commands";
import { Marks } from "./marks";
import { FOLLOW_LINK, colourSolidity, followLink, openWalkthrough, suggestWhileTyping } from "./mending";
import { Pages } from "./pages";
import { PocTests } from "./pocs";
import type { Listing } from "./protocol";
import { Server } from "./server";
import { StatusItem } from "./status";
import { TagsView } from "./tags";
import { FindingsView } from "./view";

let server: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("Findings", { log: true });
  const pages = new Pages(vscode.Uri.joinPath(context.extensionUri, "media"), ({ command, argument }) => running.ready && request(running.ready, command, argument));
  const [view, tags, status, marks] = [new FindingsView(context.workspaceState), new TagsView(), new StatusItem(), new Marks()];
  const tests = new PocTests(() => running.ready);
  const running: Server = new Server(context.extensionUri, log, pages, (listing, openTags, pocs) => {
    view.show(listing?.findings ?? []);
    tags.show(openTags);
    tests.show(pocs);
    status.show(listing);
    tellProgress(`${context.extension.id}#start`, listing);
    pages.refresh();
    void marks.refresh(running.ready);
  });
  server = running;
  vscode.workspace.textDocuments.forEach((document) => void colourSolidity(document));
  context.subscriptions.push(
    log,
    pages,
    view,
    tags,
    status,
    marks,
    tests,
    vscode.commands.registerCommand("findings.restart", () => running.restart()),
    vscode.commands.registerCommand("findings.showLog", () => {
      log.show();
    }),
    vscode.commands.registerCommand("findings.walkthrough", () => openWalkthrough(`${context.extension.id}#start`)),
    vscode.commands.registerCommand("findings.open", (location: Location) => open(location, { viewColumn: vscode.ViewColumn.One })),
    vscode.commands.registerCommand(FOLLOW_LINK, (link: DocumentLink) => followLink(running.ready, link)),
    vscode.window.onDidChangeVisibleTextEditors(() => marks.refresh(running.ready)),
    vscode.workspace.onDidOpenTextDocument(colourSolidity),
    vscode.workspace.onDidChangeTextDocument((event) => running.ready && view.has(event.document.uri) && suggestWhileTyping(running.ready, event)),
    vscode.workspace.onDidGrantWorkspaceTrust(() => running.restart()),
    vscode.workspace.onDidChangeConfiguration(async (event) => {
      if (event.affectsConfiguration("findings.server") || event.affectsConfiguration("findings.trace")) {
        await running.restart();
      } else if (event.affectsConfiguration("findings")) {
        await running.settingsChanged();
      }
    }),
  );
  await running.restart();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}

/** The welcome view and the walkthrough show the steps that are left. */
function tellProgress(tour: string, listing: Listing | undefined): void {
  const facts = { isSetUp: listing?.isSetUp, hasPlatform: listing?.platform, hasPin: listing?.commit, hasFindings: listing?.findings.length };
  offerCodeCommands(Boolean(facts.isSetUp) || Boolean(facts.hasFindings));
  for (const [fact, holds] of Object.entries(facts)) {
    void vscode.commands.executeCommand("setContext", `findings.${fact}`, Boolean(holds));
  }
  // VS Code keeps one progress for all repositories.
  const steps = { setUp: facts.isSetUp, pin: facts.hasPin, write: facts.hasFindings, submit: facts.hasFindings };
  for (const [step, isDone] of Object.entries(listing === undefined ? {} : steps)) {
    if (!isDone) {
      vscode.commands.executeCommand("welcome.markStepIncomplete", `${tour}#${step}`).then(undefined, () => undefined);
    }
  }
}
