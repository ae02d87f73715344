// OpenCode's plugin for `findings`: after each tool, the model hears what is wrong in the findings that it changed.

import { execFile } from "node:child_process";

/** @param {{ directory: string }} project */
export const Findings = async ({ directory }) => {
  /**
   * @param {Record<string, unknown>} event
   * @returns {Promise<string | undefined>}
   */
  const hook = (event) =>
    new Promise((resolve) => {
      const run = execFile("findings", ["hook"], { cwd: directory }, (error, answer) => {
        resolve(error === null && answer !== "" ? JSON.parse(answer).hookSpecificOutput.additionalContext : undefined);
      });
      run.stdin?.on("error", () => undefined).end(JSON.stringify({ cwd: directory, ...event }));
    });
  return {
    /** @param {{ sessionID: string }} input */
    async "chat.message"({ sessionID }) {
      await hook({ hook_event_name: "UserPromptSubmit", session_id: sessionID });
    },
    /**
     * @param {{ tool: string, sessionID: string, args?: unknown }} input
     * @param {{ output?: string, content?: unknown[] }} result An MCP server's tool has `content`.
     */
    async "tool.execute.after"({ tool, sessionID, args }, result) {
      const text = await hook({ hook_event_name: "PostToolUse", session_id: sessionID, tool_name: tool, tool_input: args });
      if (text !== undefined) {
        result.output = `${result.output ?? ""}\n\n${text}`;
        result.content?.push({ type: "text", text });
      }
    },
  };
};
