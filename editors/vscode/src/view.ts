// The Findings view: every finding, grouped by severity, with the number of its problems.

import * as vscode from "vscode";

import { opening } from "./commands";
import type { Row } from "./protocol";

interface Group {
  severity: string;
  rows: Row[];
}

const COLOURS: Partial<Record<string, string>> = {
  Critical: "charts.purple",
  High: "charts.red",
  Medium: "charts.yellow",
  Low: "charts.blue",
};

export class FindingsView implements vscode.TreeDataProvider<Group | Row>, vscode.Disposable {
  private groups: Group[] = [];
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView("findings.view", { treeDataProvider: this });

  /** `rows` come sorted by severity. */
  show(rows: Row[]): void {
    const severityOf = (row: Row): string => row.severity ?? "Unrated";
    const groups = [...new Set(rows.map(severityOf))].map((severity) => ({ severity, rows: rows.filter((row) => severityOf(row) === severity) }));
    if (JSON.stringify(groups) !== JSON.stringify(this.groups)) {
      const failing = rows.filter((row) => row.errors > 0).length;
      this.view.badge = { value: failing, tooltip: `${plural(failing, "finding")} with errors` };
      this.groups = groups;
      this.changed.fire(undefined);
    }
  }

  getChildren(parent?: Group | Row): (Group | Row)[] {
    if (parent === undefined) {
      return this.groups;
    }
    return "rows" in parent ? parent.rows : [];
  }

  getTreeItem(node: Group | Row): vscode.TreeItem {
    return "rows" in node ? groupItem(node) : findingItem(node);
  }

  dispose(): void {
    this.view.dispose();
    this.changed.dispose();
  }
}

function groupItem({ severity, rows }: Group): vscode.TreeItem {
  return Object.assign(new vscode.TreeItem(`${severity} (${rows.length})`, vscode.TreeItemCollapsibleState.Expanded), {
    id: severity,
    description: problems(rows),
    iconPath: new vscode.ThemeIcon("circle-filled", new vscode.ThemeColor(COLOURS[severity] ?? "descriptionForeground")),
  });
}

function findingItem(row: Row): vscode.TreeItem {
  const title = [row.id, row.title?.replaceAll("`", "") ?? row.name].filter((part) => part !== null).join(" ");
  return Object.assign(new vscode.TreeItem(title), {
    description: problems([row]),
    tooltip: [title, row.name, problems([row])].join("\n").trim(),
    iconPath: icon(row),
    command: { command: "vscode.open", title: "Open", arguments: opening(row.location) },
  });
}

function icon({ errors, warnings }: Row): vscode.ThemeIcon {
  if (errors > 0) {
    return new vscode.ThemeIcon("error", new vscode.ThemeColor("problemsErrorIcon.foreground"));
  }
  if (warnings > 0) {
    return new vscode.ThemeIcon("warning", new vscode.ThemeColor("problemsWarningIcon.foreground"));
  }
  return new vscode.ThemeIcon("check");
}

/** `1 error, 2 warnings`; empty if there are none. */
export function problems(rows: Row[]): string {
  const total = (key: "errors" | "warnings"): number => rows.reduce((sum, row) => sum + row[key], 0);
  const counts: [number, string][] = [[total("errors"), "error"], [total("warnings"), "warning"]];
  return counts.filter(([count]) => count > 0).map(([count, noun]) => plural(count, noun)).join(", ");
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
