// Starts and stops the language server, and keeps the list of findings current.

import * as vscode from "vscode";
import { DidChangeConfigurationNotification, LanguageClient, State, type StaticFeature } from "vscode-languageclient/node";

import { CODE_FILES } from "./code";
import { findBinary } from "./binary";
import { request, runCommand } from "./commands";
import { middleware } from "./mending";
import type { Pages } from "./pages";
import type { Argument, Listed, Listing } from "./protocol";

/** Says that this client shows the replies of commands, and how. */
const OWN_CLIENT: StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = { findings: { letterTriggers: true, optionalQuestions: true, pages: "html", saves: true } };
  },
  getState: () => ({ kind: "static" }),
  initialize: () => undefined,
  clear: () => undefined,
};

export class Server {
  private client: LanguageClient | undefined;
  /** Restarts take turns, since two clients would register the same commands. */
  private turn: Promise<void> = Promise.resolve();

  /** `onListing` gets `undefined` while the server is not running. */
  constructor(
    private readonly extension: vscode.Uri,
    private readonly log: vscode.LogOutputChannel,
    private readonly pages: Pages,
    private readonly onListing: (listing: Listing | undefined, openTags: Listed[], pocs: Listed[]) => void,
  ) {}

  /** The client, while the server is running. */
  get ready(): LanguageClient | undefined {
    return this.client?.isRunning() ? this.client : undefined;
  }

  restart(): Promise<void> {
    this.turn = this.turn.then(async () => {
      try {
        await this.stop();
        await this.start();
      } catch (error) {
        this.onListing(undefined, [], []);
        void explain(error);
      }
    });
    return this.turn;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    if (client?.isRunning()) {
      await client.dispose();
    }
  }

  /** Makes the server ask for the settings again. */
  async settingsChanged(): Promise<void> {
    if (this.client?.isRunning()) {
      await this.client.sendNotification(DidChangeConfigurationNotification.type, { settings: {} });
    }
  }

  private async start(): Promise<void> {
    const command = findBinary(this.extension);
    this.log.info(`Starting ${command}`);
    const client: LanguageClient = new LanguageClient(
      "findings",
      "Findings",
      { command, args: ["server"], options: { env: { ...process.env, FINDINGS_LOG: logLevel() } } },
      {
        documentSelector: [
          { scheme: "file", language: "markdown" },
          { scheme: "untitled", language: "markdown" },
        ],
        outputChannel: this.log,
        traceOutputChannel: traceChannel(this.log),
        initializationOptions: () => ({
          trusted: vscode.workspace.isTrusted,
          settings: vscode.workspace.getConfiguration().get<unknown>("findings"),
        }),
        middleware: { ...middleware(() => client), executeCommand: (name, args: unknown[]) => runCommand(client, this.pages, name, args[0]) },
      },
    );
    client.registerFeatures([OWN_CLIENT, CODE_FILES]);
    client.onNotification("findings/changed", () => this.refresh(client));
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Stopped && this.client === client) {
        this.onListing(undefined, [], []);
      }
    });
    this.client = client;
    await client.start();
    await this.refresh(client);
  }

  private async refresh(client: LanguageClient): Promise<void> {
    // With no folder and no finding open, there is nothing to list.
    const listing = request(client, "findings.list", {}).catch(() => ({ findings: [], platform: null }));
    const places = async (command: string, argument: Argument): Promise<Listed[]> =>
      (await request(client, command, { ...argument, quiet: true }).catch(() => undefined))?.locations?.items ?? [];
    const [tags, pocs] = [places("findings.tags", { open: true }), places("findings.pocs", {})];
    this.onListing((await listing) as Listing, await tags, await pocs);
  }
}

/**
 * The client library traces only into a channel whose level is Trace, and an extension cannot set
 * that level. So it gets a view of the log that has it whenever `findings.trace.server` is on.
 */
function traceChannel(log: vscode.LogOutputChannel): vscode.LogOutputChannel {
  if (vscode.workspace.getConfiguration("findings").get<string>("trace.server", "off") === "off") {
    return log;
  }
  return Object.create(log, {
    logLevel: { value: vscode.LogLevel.Trace },
    trace: { value: log.info.bind(log) },
  }) as vscode.LogOutputChannel;
}

function logLevel(): string {
  return vscode.workspace.getConfiguration("findings").get<string>("server.log", "error");
}

async function explain(error: unknown): Promise<void> {
  const message = error instanceof Error ? error.message : String(error);
  if ((await vscode.window.showErrorMessage(message, "Open Settings")) !== undefined) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "findings.server.path");
  }
}
