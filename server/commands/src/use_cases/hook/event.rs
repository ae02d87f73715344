//! What each agent sends to a hook, and what it takes back. The event's name tells the agents apart.

use std::path::{Path, PathBuf};

use findings_text::paths;
use serde::Deserialize;
use serde_json::{Value, json};

/// The keys under which a tool's input names its file.
const PATH_KEYS: [&str; 3] = ["file_path", "filePath", "path"];
/// The keys under which it holds a patch.
const PATCH_KEYS: [&str; 4] = ["command", "patch", "patchText", "input"];
/// What stands before a file's name in a patch: in Codex's form, and in a unified diff.
const PATCH_HEADERS: [&str; 5] =
    ["*** Add File: ", "*** Update File: ", "*** Move to: ", "+++ b/", "+++ "];
const ESCAPED_BY_GEMINI: &str = "Where this shows &lt; or &gt;, the file has the plain sign.";
/// How the names of the agents' tools that only read begin.
const READING_TOOLS: [&str; 4] = ["read", "grep", "glob", "list"];

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Event {
    hook_event_name: String,
    session_id: Option<String>,
    /// Cursor has this instead.
    conversation_id: Option<String>,
    /// Claude Code has the first of these two and not the second, which is Codex's.
    transcript_path: Value,
    turn_id: Value,
    cwd: Option<PathBuf>,
    /// Cursor has these instead of `cwd`.
    workspace_roots: Vec<String>,
    tool_name: Option<String>,
    tool_input: Value,
    /// The turn has been prolonged by a hook already.
    stop_hook_active: Option<bool>,
    /// How often Cursor has prolonged the turn.
    loop_count: Option<u64>,
    /// How Cursor's turn ended.
    status: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Moment {
    StartOfTurn,
    AfterTool,
    EndOfTurn,
    /// There is nothing to check, or no way to answer.
    Other,
}

impl Event {
    pub fn moment(&self) -> Moment {
        let tool = self.tool_name.as_deref().unwrap_or_default().to_lowercase();
        let only_read = READING_TOOLS.iter().any(|it| tool.starts_with(it));
        match self.hook_event_name.as_str() {
            "UserPromptSubmit" | "BeforeAgent" | "beforeSubmitPrompt" => Moment::StartOfTurn,
            "PostToolUse" | "AfterTool" | "postToolUse" if !only_read => Moment::AfterTool,
            "Stop" | "SubagentStop" | "AfterAgent" | "stop" => Moment::EndOfTurn,
            _ => Moment::Other,
        }
    }

    /// A turn is prolonged only once, so that a problem which cannot be mended makes no loop.
    pub fn may_prolong(&self) -> bool {
        self.stop_hook_active != Some(true)
            && self.status.as_ref().is_none_or(|status| status == "completed")
    }

    /// Cursor may count over a whole conversation, so this is asked only where no turn was followed.
    pub fn is_first_end(&self) -> bool {
        self.loop_count.is_none_or(|count| count == 0)
    }

    /// What tells this run of the agent from others. It is empty if the event does not say.
    pub fn session(&self) -> &str {
        self.session_id.as_ref().or(self.conversation_id.as_ref()).map_or("", String::as_str)
    }

    /// Where the agent works, and its other roots. If the event does not say, there is one empty path.
    pub fn folders(&self) -> Vec<PathBuf> {
        let roots = self.workspace_roots.iter().map(|it| native(it).into());
        let mut all = Vec::from_iter(self.cwd.clone().into_iter().chain(roots));
        all.retain(|it| !it.as_os_str().is_empty());
        all.resize(all.len().max(1), PathBuf::new());
        all
    }

    /// Whether the tool was given a command in which the name of the file at `path` stands.
    pub fn commands_name(&self, path: &Path) -> bool {
        let command = self.tool_input["command"].to_string();
        let mut words = command.split(|it: char| it.is_whitespace() || "\"'\\<>;|&".contains(it));
        words.any(|word| path.file_name().is_some_and(|name| name == paths::file_name(word)))
    }

    /// The files that the tool call wrote.
    pub fn written(&self) -> Vec<&str> {
        let input = &self.tool_input;
        let named = PATH_KEYS.iter().filter_map(|key| input[key].as_str());
        let values = PATCH_KEYS.iter().map(|key| &input[key]).chain([input]);
        // A command may be a list of words, of which one is the patch.
        let patches =
            values.flat_map(|it| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice));
        let patched = patches.filter_map(Value::as_str).flat_map(str::lines).filter_map(|line| {
            let name = PATCH_HEADERS.iter().find_map(|header| line.strip_prefix(header))?;
            name.split('\t').next().map(str::trim)
        });
        named.chain(patched).collect()
    }

    /// What brings `text` to the model. Codex refuses an answer with any other key.
    pub fn answer(&self, text: &str) -> Value {
        let is_claude = !self.transcript_path.is_null() && self.turn_id.is_null();
        let context = |name: &str, text: &str| json!({ "hookSpecificOutput": { "hookEventName": name, "additionalContext": text } });
        match self.hook_event_name.as_str() {
            // Claude Code would show a block to its user as the hook's failure.
            "Stop" | "SubagentStop" if !is_claude => json!({ "decision": "block", "reason": text }),
            "AfterAgent" => json!({ "decision": "deny", "reason": text }),
            "stop" => json!({ "followup_message": text }),
            "postToolUse" => json!({ "additional_context": text }),
            name @ "AfterTool" if text.contains(['<', '>']) => {
                context(name, &format!("{text}\n{ESCAPED_BY_GEMINI}"))
            }
            name => context(name, text),
        }
    }
}

/// Cursor writes `C:\audit` as `/c:/audit`.
fn native(root: &str) -> &str {
    match root.as_bytes() {
        [b'/', drive, b':', ..] if drive.is_ascii_alphabetic() => &root[1..],
        _ => root,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_slash_before_a_drive_is_dropped() {
        assert_eq!(["/c:/audit", "/code/audit"].map(super::native), ["c:/audit", "/code/audit"]);
    }
}
