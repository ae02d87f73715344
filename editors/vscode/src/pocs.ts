// Shows each PoC in the Testing view, and beside it the proof of its fix. The results are the server's,
// so a run from a lens or from the command line shows here too.

import * as vscode from "vscode";
import { ExecuteCommandRequest, type LanguageClient } from "vscode-languageclient/node";

import { answered, isCancellation, sentence } from "./commands";
import type { LastResult, Listed, Reply } from "./protocol";

const RUN = new vscode.TestTag("run");
const PROOF = new vscode.TestTag("proof");

export class PocTests implements vscode.Disposable {
  private readonly controller = vscode.tests.createTestController("findings", "PoCs");
  /** What the server last said of each test, and what the view shows of it. */
  private readonly known = new Map<string, LastResult>();
  private readonly shown = new Map<string, string>();
  /** The status of each test that was just run from the view. That run has its output, so it stays in front. */
  private readonly justRun = new Map<string, number>();
  private running = 0;

  constructor(private readonly client: () => LanguageClient | undefined) {
    const profile = (label: string, command: string, tag: vscode.TestTag): vscode.TestRunProfile =>
      this.controller.createRunProfile(label, vscode.TestRunProfileKind.Run, (request, token) => this.run(command, tag, request, token), tag === RUN, tag);
    profile("Run the PoC", "findings.runPoc", RUN);
    profile("Prove the fix", "findings.proveFix", PROOF);
    profile("Prove the fix, and run the project's tests", "findings.proveFixWithTests", PROOF);
  }

  show(pocs: Listed[]): void {
    this.known.clear();
    for (const poc of pocs) {
      this.add(poc, RUN, poc.result?.run);
      this.add(poc, PROOF, poc.result?.proof);
    }
    for (const [id] of [...this.controller.items].filter(([it]) => !this.known.has(it))) {
      this.controller.items.delete(id);
      this.shown.delete(id);
    }
    this.showResults();
  }

  dispose(): void {
    this.controller.dispose();
  }

  /** A test is known by its file and its PoC, so that it keeps its results when its finding gets an id or another title. */
  private add({ label, detail, location: { uri, range } }: Listed, tag: vscode.TestTag, result: LastResult | null | undefined): void {
    if (result === null || result === undefined) {
      return;
    }
    let id = `${uri} ${detail ?? ""} ${tag.id}`;
    while (this.known.has(id)) {
      id += "'";
    }
    this.known.set(id, result);
    const test = this.controller.items.get(id) ?? this.controller.createTestItem(id, label, vscode.Uri.parse(uri));
    this.controller.items.add(
      Object.assign(test, {
        label: `${tag === PROOF ? "The fix of: " : ""}${label.replaceAll("`", "")}`,
        description: detail ?? "",
        tags: [tag],
        range: new vscode.Range(range.start.line, range.start.character, range.start.line, range.start.character),
      }),
    );
  }

  private showResults(): void {
    let run: vscode.TestRun | undefined;
    for (const [id, result] of this.running === 0 ? this.known : []) {
      const test = this.controller.items.get(id);
      if (test === undefined || this.shown.get(id) === JSON.stringify(result)) {
        continue;
      }
      this.shown.set(id, JSON.stringify(result));
      const isShown = this.justRun.get(id) === result.status;
      this.justRun.delete(id);
      if (result.status === null) {
        this.controller.invalidateTestResults(test);
      } else if (!isShown) {
        run ??= this.controller.createTestRun(new vscode.TestRunRequest(undefined, undefined, undefined, false, true), "Last results", false);
        report(run, test, result);
      }
    }
    run?.end();
  }

  private async run(command: string, tag: vscode.TestTag, request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<void> {
    const run = this.controller.createTestRun(request);
    const asked = request.include ?? [...this.controller.items].map(([, test]) => test);
    const tests = asked.filter((test) => test.tags.some(({ id }) => id === tag.id) && request.exclude?.includes(test) !== true);
    this.running += 1;
    tests.forEach((test) => { run.enqueued(test); });
    for (const test of tests) {
      run.started(test);
      const reply = await this.send(command, test, token);
      if (reply === undefined) {
        // The last result still holds, and is shown again.
        run.skipped(test);
        this.shown.delete(test.id);
        this.justRun.delete(test.id);
      } else {
        const status = reply.status ?? 2;
        this.justRun.set(test.id, status);
        report(run, test, { status, message: reply.output ?? reply.error ?? "" });
      }
    }
    run.end();
    this.running -= 1;
    this.showResults();
  }

  /** `undefined` if the user cancels. */
  private async send(command: string, test: vscode.TestItem, token: vscode.CancellationToken): Promise<Reply | undefined> {
    const [client, isCancelled] = [this.client(), (): boolean => token.isCancellationRequested];
    if (client === undefined || isCancelled()) {
      return undefined;
    }
    const argument = { uri: test.uri?.toString(), range: test.range && client.code2ProtocolConverter.asRange(test.range), format: "text" };
    try {
      return await answered(argument, async () => (await client.sendRequest(ExecuteCommandRequest.type, { command, arguments: [argument] }, token)) as Reply);
    } catch (error) {
      return isCancelled() || isCancellation(error) ? undefined : { error: sentence(error) };
    }
  }
}

function report(run: vscode.TestRun, test: vscode.TestItem, { status, message }: LastResult): void {
  run.appendOutput(`${message}\n`.replaceAll("\n", "\r\n"), undefined, test);
  if (status === 0) {
    run.passed(test);
  } else if (status === 1) {
    run.failed(test, new vscode.TestMessage(message));
  } else {
    run.errored(test, new vscode.TestMessage(message));
  }
}
