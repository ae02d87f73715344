// Shows each page in a webview of its own, and keeps it current. Only our own script runs there, and
// all that it can say is which of the page's targets was clicked.

import { randomBytes } from "node:crypto";

import * as vscode from "vscode";

import { open, sentence } from "./commands";
import type { Argument, Page, Reply } from "./protocol";

const VIEW_TYPE = "findings.page";
const KEPT_VERSIONS = 4;

/** What makes a page. It is all that is stored over a reload, so no text of a finding is. */
export interface Source {
  command: string;
  argument: Argument;
}

/** `undefined` while the server is not running. */
type Rerun = (source: Source) => Promise<Reply> | undefined;

export class Pages implements vscode.WebviewPanelSerializer, vscode.Disposable {
  /** By command. */
  private readonly panels = new Map<string, Panel>();
  private readonly registration = vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, this);

  constructor(
    private readonly media: vscode.Uri,
    private readonly rerun: Rerun,
  ) {}

  show(source: Source, page: Page): void {
    const column = [...this.panels.values()][0]?.view.viewColumn ?? vscode.ViewColumn.Two;
    // A page gets the focus only once it has loaded, and would then close whatever the user has opened meanwhile.
    const beside = { viewColumn: column, preserveFocus: true };
    const panel = this.panels.get(source.command) ?? this.adopt(vscode.window.createWebviewPanel(VIEW_TYPE, page.title, beside, { enableFindWidget: true }), source);
    panel.source = source;
    panel.show(page);
    panel.view.reveal(undefined, true);
  }

  refresh(): void {
    this.panels.forEach((panel) => void panel.refresh());
  }

  deserializeWebviewPanel(view: vscode.WebviewPanel, state: { source?: Source | null } | undefined): Promise<void> {
    if (state?.source && !this.panels.has(state.source.command)) {
      void this.adopt(view, state.source).refresh();
    } else {
      view.dispose();
    }
    return Promise.resolve();
  }

  dispose(): void {
    this.registration.dispose();
  }

  private adopt(view: vscode.WebviewPanel, source: Source): Panel {
    const panel = new Panel(view, source, this.media, this.rerun);
    this.panels.set(source.command, panel);
    view.onDidDispose(() => this.panels.delete(source.command));
    return panel;
  }
}

class Panel {
  private page: Page | undefined;
  private version = 0;
  /** Those of the last few versions, since a click may be on its way when the page changes. */
  private readonly targets = new Map<number, Page["targets"]>();
  /** The buttons whose commands are under way. */
  private readonly pressed = new Set<string>();
  private isStale = false;
  private isRefreshing = false;

  constructor(
    readonly view: vscode.WebviewPanel,
    public source: Source,
    media: vscode.Uri,
    private readonly rerun: Rerun,
  ) {
    view.iconPath = vscode.Uri.joinPath(media, "icon.png");
    view.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [media] };
    view.webview.html = shell(view.webview, media);
    view.webview.onDidReceiveMessage(({ target, version }: { target?: number; version?: number }) => {
      if (target === undefined) {
        this.post();
      } else {
        void this.follow(this.targets.get(version ?? 0)?.[target]);
      }
    });
    view.onDidChangeViewState(() => this.isStale && void this.refresh());
  }

  show(page: Page): void {
    if (JSON.stringify(page) !== JSON.stringify(this.page)) {
      this.page = page;
      this.version += 1;
      this.targets.set(this.version, page.targets).delete(this.version - KEPT_VERSIONS);
      this.view.title = page.title;
    }
    this.post();
  }

  /** A hidden page waits until it is seen, and one run at a time is enough. */
  async refresh(): Promise<void> {
    this.isStale = this.page?.live !== false;
    if (this.isRefreshing) {
      return;
    }
    this.isRefreshing = true;
    while (this.isStale && this.view.visible) {
      this.isStale = false;
      const { source } = this;
      try {
        const reply = await this.rerun({ ...source, argument: { ...source.argument, quiet: true } });
        if (reply?.page !== undefined && source === this.source) {
          this.show(reply.page);
        } else if (reply !== undefined && source === this.source) {
          this.post(reply.message ?? "Run the command again.");
        }
      } catch (error) {
        this.post(sentence(error));
      }
    }
    this.isRefreshing = false;
  }

  /** With a `problem`, the page is marked as out of date. */
  private post(problem?: string): void {
    const source = this.page?.live === false ? null : this.source;
    const message = { source, version: this.version, problem, html: this.page?.html, ...this.page?.view };
    // The panel may have been closed meanwhile.
    Promise.resolve().then(() => this.view.webview.postMessage(message)).catch(() => undefined);
  }

  private async follow(target: Page["targets"][number] | undefined): Promise<void> {
    const isFirst = this.view.viewColumn === vscode.ViewColumn.One;
    if (target !== undefined && "location" in target) {
      await open(target.location, { viewColumn: isFirst ? vscode.ViewColumn.Two : vscode.ViewColumn.One });
    } else if (target !== undefined && !this.pressed.has(JSON.stringify(target))) {
      this.pressed.add(JSON.stringify(target));
      // A file that the command opens goes to the group with the focus, where it would cover this page.
      await vscode.commands.executeCommand(`workbench.action.focus${isFirst ? "Second" : "First"}EditorGroup`);
      await vscode.commands.executeCommand(target.command, { uri: this.source.argument.uri, ...target.argument });
      this.pressed.delete(JSON.stringify(target));
    }
  }
}

/** Styles may be inline because the report and the drawing bring their own. They can load nothing. */
function shell(webview: vscode.Webview, media: vscode.Uri): string {
  const nonce = randomBytes(16).toString("hex");
  const address = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(media, name)).toString();
  const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src ${webview.cspSource} 'unsafe-inline'; script-src 'nonce-${nonce}'`;
  return `<!doctype html>
<html lang="en">
<head><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${policy}"><link rel="stylesheet" href="${address("page.css")}"></head>
<body><p id="problem" role="alert" hidden></p><div id="page"></div><div id="document"></div><script nonce="${nonce}" src="${address("page.js")}"></script></body>
</html>`;
}
