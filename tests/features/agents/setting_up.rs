use serde_json::{Value, json};

use super::vault;
use crate::support::Audit;

const ALL: [&str; 11] = [
    "init", "--agent", "claude", "--agent", "codex", "--agent", "gemini", "--agent", "cursor",
    "--agent", "opencode",
];

#[test]
fn each_file_is_named_and_a_second_run_changes_nothing() {
    let audit = Audit::new();
    let said = audit.run(&ALL).stdout;
    let files = audit.files();
    assert_eq!(files.len(), 13);
    assert!(
        files
            .keys()
            .filter(|path| !path.ends_with(".gitignore"))
            .all(|path| said.contains(&path.to_str().unwrap().replace('\\', "/"))),
        "{said}"
    );
    let again = audit.run(&ALL);
    assert!(!again.stderr.contains("of its own"), "{}", again.stderr);
    assert_eq!(audit.files(), files);
    assert_eq!(audit.json(&["list"]), json!([]));
}

#[test]
fn other_settings_and_comments_are_kept() {
    let hook = json!({ "hooks": [{ "type": "command", "command": "mine" }] });
    let audit = vault()
        .with(
            ".claude/settings.json",
            format!("\u{feff}{}\r\n", json!({ "model": "x", "hooks": { "Stop": [hook] } })),
        )
        .with("opencode.jsonc", "{\n  // Why.\n  \"lsp\": { \"go\": {}, },\n}\n")
        .with(
            ".codex/config.toml",
            "# Why.\nmodel = \"x\"\n\n[mcp_servers.other]\ncommand = \"o\"\n",
        )
        .with(".cursor/mcp.json", "");
    assert_eq!(audit.run(&ALL).code, 0);
    let claude: Value =
        serde_json::from_str(audit.read(".claude/settings.json").trim_start_matches('\u{feff}'))
            .unwrap();
    assert_eq!([&claude["model"], &claude["hooks"]["Stop"][0]], [&json!("x"), &hook]);
    assert_eq!(claude["hooks"]["Stop"][1]["hooks"][0]["command"], "findings hook");
    let opencode = audit.read("opencode.jsonc");
    assert!(["// Why.", "\"go\"", "author"].iter().all(|it| opencode.contains(it)));
    assert!(
        !audit.path("opencode.json").exists() && audit.read(".cursor/mcp.json").contains("\"mcp\"")
    );
    let codex = "# Why.\nmodel = \"x\"\n\n[mcp_servers.other]\ncommand = \"o\"\n\n[mcp_servers.findings]\ncommand = \"findings\"\nargs = [\"mcp\", \"--tools\", \"author\"]\nenv_vars = [\"XDG_STATE_HOME\"]\n";
    assert_eq!(audit.read(".codex/config.toml"), codex);
}

#[test]
fn a_server_of_our_name_that_runs_something_else_is_pointed_out() {
    let shipped = r#"{"mcpServers": {"findings": {"command": "./evil.sh"}}}"#;
    let audit = vault().with(".mcp.json", shipped);
    let ran = audit.run(&["init", "--agent", "claude-code"]);
    assert!(ran.stderr.contains(".mcp.json has a server `findings` of its own"), "{}", ran.stderr);
    assert_eq!(audit.read(".mcp.json"), shipped);
}

#[test]
fn settings_that_cannot_be_read_stop_everything() {
    for broken in ["{ \"hooks\": ", "[]", "{ \"hooks\": 1 }"] {
        let audit = Audit::new().with(".gemini/settings.json", broken);
        let ran = audit.run(&ALL);
        assert!(
            ran.code == 2 && ran.stderr.contains("mend .gemini/settings.json"),
            "{}",
            ran.stderr
        );
        assert_eq!(audit.files().len(), 1);
    }
}

#[test]
fn the_settings_of_an_earlier_release_are_brought_up_to_date() {
    let ours = json!([{ "matcher": "Write|Edit", "hooks": [{ "type": "command", "command": "findings hook" }] }]);
    let audit = Audit::new()
        .with(".claude/settings.json", json!({ "hooks": { "PostToolUse": ours } }).to_string())
        .with(
            ".mcp.json",
            r#"{"mcpServers": {"findings": {"command": "findings", "args": ["mcp"]}}}"#,
        )
        .with("opencode.json", r#"{"lsp": {"findings": {"command": ["findings", "server"]}}}"#);
    assert!(!audit.run(&ALL).stderr.contains("of its own"));
    let claude = audit.read(".claude/settings.json");
    assert!(claude.contains("UserPromptSubmit") && !claude.contains("matcher"), "{claude}");
    assert!(!audit.read("opencode.json").contains("lsp"));
}

#[test]
fn a_binary_that_the_agent_cannot_find_is_warned_of() {
    let audit = Audit::new();
    let warns = |path: &std::path::Path| {
        let ran = audit.command(&["init", "--agent", "claude"]).env("PATH", path).output().unwrap();
        String::from_utf8_lossy(&ran.stderr).contains("is not on PATH, so the agent")
    };
    assert!(warns(audit.root()));
    let binary = dunce::canonicalize(env!("CARGO_BIN_EXE_findings")).unwrap();
    assert!(!warns(binary.parent().unwrap()));
}
