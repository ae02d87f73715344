// The Findings view: every finding, grouped, searched and filtered as the user likes.

import * as vscode from "vscode";

import { capitalized, isSame } from "./commands";
import type { Row } from "./protocol";

interface Group {
  name: string;
  rows: Row[];
}

interface Choices {
  grouping: keyof typeof GROUPINGS;
  /** A finding must have one of these statuses, if there are any. */
  statuses: string[];
  onlyProblems: boolean;
  search: string;
}

const GROUPINGS = {
  Severity: (row: Row): string => row.severity ?? "Unrated",
  File: (row: Row): string => row.name,
  Status: (row: Row): string => capitalized(row.status),
};

/** A row's counts are a decoration of an address in this scheme, which a long title cannot push aside. */
const SCHEME = "findings-row";
const COLLATOR = new Intl.Collator("en", { numeric: true });
/** Puts `9.md` before `10.md`. */
const byNumber = (a: string, b: string): number => COLLATOR.compare(a, b);
/** Those that have a colour of their own. */
export const SEVERITIES = ["Critical", "High", "Medium", "Low"];
const UNFILTERED = { statuses: [], onlyProblems: false, search: "" };

export class FindingsView implements vscode.TreeDataProvider<Group | Row>, vscode.Disposable {
  private rows: Row[] = [];
  private groups: Group[] = [];
  private choices: Choices;
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView("findings.view", { treeDataProvider: this, showCollapseAll: true });
  private readonly subscriptions = vscode.Disposable.from(
    this.view,
    this.changed,
    this.view.onDidChangeVisibility(() => void this.follow()),
    vscode.window.onDidChangeTextEditorSelection(() => void this.follow()),
    vscode.window.onDidChangeActiveTextEditor(() => void this.follow()),
    vscode.window.registerFileDecorationProvider({ provideFileDecoration: decoration }),
    vscode.commands.registerCommand("findings.view.search", () => { this.search(); }),
    vscode.commands.registerCommand("findings.view.filter", () => this.filter()),
    vscode.commands.registerCommand("findings.view.group", () => this.group()),
    vscode.commands.registerCommand("findings.view.clear", () => { this.choose(UNFILTERED); }),
  );

  constructor(private readonly stored: vscode.Memento) {
    this.choices = { grouping: stored.get("grouping", "Severity"), ...UNFILTERED };
  }

  /** `rows` come sorted by severity. */
  show(rows: Row[]): void {
    if (JSON.stringify(rows) !== JSON.stringify(this.rows)) {
      this.rows = rows;
      const failing = rows.filter((row) => row.errors > 0 && !row.draft).length;
      this.view.badge = { value: failing, tooltip: `${plural(failing, "finding")} with errors` };
      this.choose({});
    }
  }

  has(uri: vscode.Uri): boolean {
    return this.rows.some((row) => isSame(row.location.uri, uri));
  }

  getChildren(parent?: Group | Row): (Group | Row)[] {
    if (parent === undefined) {
      // A file that is one finding needs no group around it.
      return this.groups.flatMap((group): (Group | Row)[] => (this.isBare(group) ? group.rows : [group]));
    }
    return "rows" in parent ? parent.rows : [];
  }

  getParent(node: Group | Row): Group | undefined {
    return "rows" in node ? undefined : this.groups.find((group) => group.rows.includes(node) && !this.isBare(group));
  }

  getTreeItem(node: Group | Row): vscode.TreeItem {
    return "rows" in node ? groupItem(node) : findingItem(node, this.choices.grouping);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private isBare(group: Group): boolean {
    return this.choices.grouping === "File" && group.rows.length === 1;
  }

  private choose(choices: Partial<Choices>): void {
    const { grouping, statuses, onlyProblems, search } = Object.assign(this.choices, choices);
    const words = search.toLowerCase().split(/\s+/);
    const shown = this.rows.filter(
      (row) =>
        (statuses.length === 0 || statuses.includes(row.status)) &&
        (!onlyProblems || problems([row]) !== "") &&
        words.every((word) => `${row.id ?? ""} ${row.name} ${row.title ?? ""}`.toLowerCase().includes(word)),
    );
    const names = [...new Set(shown.map(GROUPINGS[grouping]))];
    if (grouping !== "Severity") {
      names.sort(byNumber);
    }
    if (grouping !== "Status") {
      shown.sort((a, b) => byNumber(a.name, b.name) || a.location.range.start.line - b.location.range.start.line);
    }
    const groups = new Map(names.map((name) => [name, [] as Row[]]));
    shown.forEach((row) => groups.get(GROUPINGS[grouping](row))?.push(row));
    this.groups = [...groups].map(([name, rows]) => ({ name, rows }));
    const filters = [search === "" ? [] : `"${search}"`, onlyProblems ? "with problems" : [], statuses].flat();
    this.view.message = filters.length === 0 ? undefined : `${shown.length} of ${this.rows.length}: ${filters.join(", ")}`;
    void vscode.commands.executeCommand("setContext", "findings.isFiltered", filters.length > 0);
    this.changed.fire(undefined);
    void this.follow();
  }

  private search(): void {
    const box = Object.assign(vscode.window.createInputBox(), { value: this.choices.search, placeholder: "Words of the id, the file's name or the title" });
    box.onDidChangeValue((search) => { this.choose({ search: search.trim() }); });
    box.onDidAccept(() => { box.hide(); });
    box.onDidHide(() => { box.dispose(); });
    box.show();
  }

  private async filter(): Promise<void> {
    const { statuses, onlyProblems } = this.choices;
    const withProblems = { label: "Has problems", status: "", picked: onlyProblems };
    const byStatus = [...new Set([...this.rows.map((row) => row.status), ...statuses])].map((status) => ({ label: capitalized(status), status, picked: statuses.includes(status) }));
    const picked = await vscode.window.showQuickPick([withProblems, ...byStatus], { canPickMany: true, placeHolder: "Show only" });
    if (picked !== undefined) {
      this.choose({ onlyProblems: picked.includes(withProblems), statuses: picked.map((it) => it.status).filter((it) => it !== "") });
    }
  }

  private async group(): Promise<void> {
    const grouping = (await vscode.window.showQuickPick(Object.keys(GROUPINGS), { placeHolder: "Group by" })) as Choices["grouping"] | undefined;
    if (grouping !== undefined) {
      this.choose({ grouping });
      await this.stored.update("grouping", grouping);
    }
  }

  /** Selects the finding that the cursor is in. */
  private async follow(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    if (editor === undefined || !this.view.visible) {
      return;
    }
    const line = (row: Row): number => row.location.range.start.line;
    const inFile = this.groups.flatMap((group) => group.rows).filter((row) => isSame(row.location.uri, editor.document.uri));
    const current = inFile.sort((a, b) => line(b) - line(a)).find((row) => line(row) <= editor.selection.active.line) ?? inFile.at(-1);
    if (current !== undefined && this.view.selection[0] !== current) {
      // It fails if the rows have changed meanwhile, and is then called again.
      await this.view.reveal(current).then(undefined, () => undefined);
    }
  }
}

/** The theme's colour for a severity. */
export function colourOf(severity: string | null): vscode.ThemeColor {
  return new vscode.ThemeColor(`findings.${SEVERITIES.includes(severity ?? "") ? String(severity).toLowerCase() : "other"}`);
}

function groupItem({ name, rows }: Group): vscode.TreeItem {
  return Object.assign(new vscode.TreeItem(`${name} (${rows.length})`, vscode.TreeItemCollapsibleState.Expanded), {
    id: name,
    description: problems(rows),
    iconPath: new vscode.ThemeIcon("circle-filled", colourOf(name)),
  });
}

function findingItem(row: Row, grouping: Choices["grouping"]): vscode.TreeItem {
  const file = row.name.replace(/^.*\/|\.md$/g, "");
  // A long name only repeats the title, so it goes last.
  const handle = row.id ?? (file.length <= 12 || row.title === null ? file : null);
  const title = [handle, row.title?.replaceAll("`", "")].filter((part) => typeof part === "string").join("  ");
  const state = row.draft ? "being written" : problems([row]) || "no problems";
  return Object.assign(new vscode.TreeItem(title), {
    id: `${row.location.uri}#${row.location.range.start.line}`,
    description: [grouping !== "Status" && row.status !== "open" ? row.status : [], handle === file ? [] : file].flat().join(" · "),
    tooltip: `${title}\n${row.name}\n${row.severity ?? "Unrated"}, ${row.status}, ${state}`,
    iconPath: icon(row, grouping),
    resourceUri: vscode.Uri.from({ scheme: SCHEME, path: row.draft ? "/0/0" : `/${row.errors}/${row.warnings}` }),
    contextValue: "finding",
    command: { command: "findings.open", title: "Open", arguments: [row.location] },
  });
}

function icon({ errors, warnings, draft, severity }: Row, grouping: Choices["grouping"]): vscode.ThemeIcon {
  if (draft) {
    return new vscode.ThemeIcon("edit");
  }
  if (grouping !== "Severity") {
    return new vscode.ThemeIcon("circle-filled", colourOf(severity));
  }
  if (errors > 0) {
    return new vscode.ThemeIcon("error", new vscode.ThemeColor("problemsErrorIcon.foreground"));
  }
  return warnings > 0 ? new vscode.ThemeIcon("warning", new vscode.ThemeColor("problemsWarningIcon.foreground")) : new vscode.ThemeIcon("check", colourOf(null));
}

function decoration({ scheme, path }: vscode.Uri): vscode.FileDecoration | undefined {
  const [errors = 0, warnings = 0] = path.split("/").slice(1).map(Number);
  if (scheme !== SCHEME || errors + warnings === 0) {
    return undefined;
  }
  return new vscode.FileDecoration(errors + warnings > 9 ? "9+" : String(errors + warnings), undefined, new vscode.ThemeColor(errors > 0 ? "list.errorForeground" : "list.warningForeground"));
}

/** `1 error, 2 warnings`; empty if there are none. What is being written does not count. */
export function problems(rows: Row[]): string {
  const total = (key: "errors" | "warnings"): number => rows.reduce((sum, row) => sum + (row.draft ? 0 : row[key]), 0);
  const counts: [number, string][] = [[total("errors"), "error"], [total("warnings"), "warning"]];
  return counts.filter(([count]) => count > 0).map(([count, noun]) => plural(count, noun)).join(", ");
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
