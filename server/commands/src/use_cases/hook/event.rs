//! What each agent sends to a hook, and what it takes back. The event's name tells the agents apart.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};

/// The keys under which a tool's input names its file.
const PATH_KEYS: [&str; 3] = ["file_path", "filePath", "path"];
/// The keys under which it holds a patch.
const PATCH_KEYS: [&str; 4] = ["command", "patch", "patchText", "input"];
/// What stands before a file's name in a patch: in Codex's form, and in a unified diff.
const PATCH_HEADERS: [&str; 5] =
    ["*** Add File: ", "*** Update File: ", "*** Move to: ", "+++ b/", "+++ "];

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Event {
    hook_event_name: String,
    session_id: Option<String>,
    /// Cursor has this instead.
    conversation_id: Option<String>,
    cwd: Option<PathBuf>,
    /// Cursor has these instead of `cwd`.
    workspace_roots: Vec<PathBuf>,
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
    AfterWriting,
    EndOfTurn,
    /// There is nothing to check, or no way to answer.
    Other,
}

impl Event {
    pub fn moment(&self) -> Moment {
        let only_read =
            self.tool_name.as_ref().is_some_and(|it| it.to_lowercase().starts_with("read"));
        // A turn is prolonged only once, so that an error which cannot be mended makes no loop.
        let may_prolong = self.stop_hook_active != Some(true)
            && self.loop_count.is_none_or(|count| count == 0)
            && self.status.as_ref().is_none_or(|status| status == "completed");
        match self.hook_event_name.as_str() {
            "PostToolUse" | "AfterTool" if !only_read => Moment::AfterWriting,
            "Stop" | "SubagentStop" | "AfterAgent" | "stop" if may_prolong => Moment::EndOfTurn,
            _ => Moment::Other,
        }
    }

    /// What tells this run of the agent from others. It is empty if the event does not say.
    pub fn session(&self) -> &str {
        self.session_id.as_ref().or(self.conversation_id.as_ref()).map_or("", String::as_str)
    }

    /// Where the agent works. It is empty if the event does not say.
    pub fn folder(&self) -> &Path {
        self.cwd.as_ref().or(self.workspace_roots.first()).map_or(Path::new(""), PathBuf::as_path)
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
        match self.hook_event_name.as_str() {
            "Stop" | "SubagentStop" => json!({ "decision": "block", "reason": text }),
            "AfterAgent" => json!({ "decision": "deny", "reason": text }),
            "stop" => json!({ "followup_message": text }),
            name => {
                json!({ "hookSpecificOutput": { "hookEventName": name, "additionalContext": text } })
            }
        }
    }
}
