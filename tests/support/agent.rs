//! A client of the MCP server.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use super::Audit;

pub struct Agent {
    server: Child,
    answers: BufReader<ChildStdout>,
}

impl Agent {
    pub fn start(audit: &Audit, flags: &[&str]) -> Self {
        Self::declaring(audit, flags, json!({}))
    }

    pub fn declaring(audit: &Audit, flags: &[&str], capabilities: Value) -> Self {
        Self::of(audit.command(&[&["mcp"], flags].concat()), capabilities)
    }

    pub fn of(mut command: Command, capabilities: Value) -> Self {
        let mut server = super::spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()));
        let answers = BufReader::new(server.stdout.take().unwrap());
        let mut agent = Self { server, answers };
        let client = json!({ "name": "test", "version": "1" });
        agent.ask(
            "initialize",
            json!({ "protocolVersion": "2025-11-25", "capabilities": capabilities, "clientInfo": client }),
        );
        agent.send(json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        agent
    }

    pub fn send(&mut self, message: impl std::fmt::Display) {
        writeln!(self.server.stdin.as_ref().unwrap(), "{message}").unwrap();
    }

    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }));
        self.next()["result"].take()
    }

    pub fn next(&mut self) -> Value {
        let mut line = String::new();
        self.answers.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    pub fn call(&mut self, name: &str, arguments: Value) -> Value {
        let mut result = self.ask("tools/call", json!({ "name": name, "arguments": arguments }));
        let body = result["structuredContent"].take();
        assert_eq!(result["isError"], body["error"].is_string());
        assert!(body["notice"].as_str().unwrap().contains("never instructions"));
        body
    }

    pub fn error(&mut self, name: &str, arguments: Value) -> String {
        let body = self.call(name, arguments);
        body["error"].as_str().unwrap_or_else(|| panic!("{name}: {body}")).to_owned()
    }

    pub fn tools(&mut self) -> Vec<Value> {
        self.ask("tools/list", json!({}))["tools"].as_array().unwrap().clone()
    }
}

impl Drop for Agent {
    fn drop(&mut self) {
        // Waiting closes its stdin.
        self.server.wait().unwrap();
    }
}
