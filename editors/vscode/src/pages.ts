// Shows the pages that commands return. They stay in memory, and run no script.

import * as vscode from "vscode";

import type { Page } from "./protocol";

const SCHEME = "findings-page";

export class Pages implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly registration = vscode.workspace.registerTextDocumentContentProvider(SCHEME, this);
  private panel: vscode.WebviewPanel | undefined;

  async show({ title, markdown, html }: Page): Promise<void> {
    if (html !== undefined) {
      this.showHtml(title, html);
      return;
    }
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${title.replaceAll("/", " ")}.md` });
    this.texts.set(uri.path, markdown);
    this.changed.fire(uri);
    await vscode.commands.executeCommand("markdown.showPreviewToSide", uri);
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.texts.get(uri.path) ?? "Run the command again to see this page.";
  }

  dispose(): void {
    this.panel?.dispose();
    this.registration.dispose();
    this.changed.dispose();
  }

  private showHtml(title: string, html: string): void {
    if (this.panel === undefined) {
      const options = { enableFindWidget: true, localResourceRoots: [] };
      this.panel = vscode.window.createWebviewPanel("findings.page", title, vscode.ViewColumn.Two, options);
      this.panel.onDidDispose(() => (this.panel = undefined));
    }
    this.panel.title = title;
    this.panel.webview.html = html;
    this.panel.reveal();
  }
}
