// A bar beside each cited line of the code, in the colour of its gravest finding, and a tint on the reviewed lines.

import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";

import { isCode } from "./code";
import type { CitedLines, LineRun } from "./protocol";
import { SEVERITIES, colourOf } from "./view";

export class Marks implements vscode.Disposable {
  private readonly kinds = new Map([...SEVERITIES, null].map((severity) => [severity, bar(colourOf(severity))]));
  private readonly reviewed = vscode.window.createTextEditorDecorationType({ isWholeLine: true, backgroundColor: new vscode.ThemeColor("findings.reviewed") });

  async refresh(client: LanguageClient | undefined): Promise<void> {
    for (const editor of vscode.window.visibleTextEditors.filter(({ document }) => isCode(document))) {
      const textDocument = client?.code2ProtocolConverter.asTextDocumentIdentifier(editor.document);
      const runs = (await client?.sendRequest<CitedLines[]>("findings/citedLines", { textDocument }).catch(() => [])) ?? [];
      for (const [severity, kind] of this.kinds) {
        const own = runs.filter((run) => (SEVERITIES.includes(run.severity ?? "") ? run.severity : null) === severity);
        editor.setDecorations(kind, own.map(rangeOf));
      }
      const read = (await client?.sendRequest<LineRun[]>("findings/reviewedLines", { textDocument }).catch(() => [])) ?? [];
      editor.setDecorations(this.reviewed, read.map(rangeOf));
    }
  }

  dispose(): void {
    [...this.kinds.values(), this.reviewed].forEach((kind) => { kind.dispose(); });
  }
}

function rangeOf({ first, last }: LineRun): vscode.Range {
  return new vscode.Range(first, 0, last, 0);
}

function bar(colour: vscode.ThemeColor): vscode.TextEditorDecorationType {
  return vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    borderColor: colour,
    borderStyle: "solid",
    borderWidth: "0 0 0 3px",
    overviewRulerColor: colour,
    overviewRulerLane: vscode.OverviewRulerLane.Left,
  });
}
