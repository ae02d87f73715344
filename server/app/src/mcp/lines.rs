//! Messages as lines on stdin and stdout. rmcp's own transport drops a line that it cannot read, and the
//! client would then wait for an answer until its time ran out.

use std::io::{self, BufRead, Read, Write};

use rmcp::RoleServer;
use rmcp::service::{RxJsonRpcMessage, TxJsonRpcMessage};
use rmcp::transport::Transport;
use serde::Serialize;
use serde_json::{Value, json};
use tokio::sync::mpsc::{self, UnboundedReceiver};

use crate::json_rpc::{MAX_MESSAGE, mended};

const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;

pub struct Lines(UnboundedReceiver<RxJsonRpcMessage<RoleServer>>);

impl Lines {
    pub fn of_stdin() -> Self {
        let (sender, receiver) = mpsc::unbounded_channel();
        std::thread::spawn(move || -> io::Result<()> {
            let mut stdin = io::stdin().lock();
            loop {
                let mut line = Vec::new();
                match (&mut stdin).take(MAX_MESSAGE).read_until(b'\n', &mut line)? as u64 {
                    0 => return Ok(()),
                    MAX_MESSAGE => {
                        stdin.skip_until(b'\n')?;
                        let why = format!("a message may have {} MiB", MAX_MESSAGE >> 20);
                        refuse(&Value::Null, INVALID_REQUEST, &why)?;
                    }
                    _ => read(&mended(line))?.into_iter().for_each(|it| drop(sender.send(it))),
                }
            }
        });
        Self(receiver)
    }
}

impl Transport<RoleServer> for Lines {
    type Error = io::Error;

    fn send(
        &mut self,
        message: TxJsonRpcMessage<RoleServer>,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        std::future::ready(write(&message))
    }

    async fn receive(&mut self) -> Option<RxJsonRpcMessage<RoleServer>> {
        self.0.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// `None` for a line that is no message. If it may be a request, it has been answered.
fn read(line: &str) -> io::Result<Option<RxJsonRpcMessage<RoleServer>>> {
    let line = line.trim_start_matches('\u{feff}').trim();
    let value: Value = match serde_json::from_str(line) {
        Ok(value) => value,
        Err(_) if line.is_empty() => return Ok(None),
        Err(why) => return refuse(&Value::Null, PARSE_ERROR, &why.to_string()).map(|()| None),
    };
    let is_response = value.get("result").or(value.get("error")).is_some();
    let wants_answer = !value.is_object() || (value.get("id").is_some() && !is_response);
    let message = serde_json::from_str::<RxJsonRpcMessage<RoleServer>>(line).ok();
    if wants_answer && !matches!(message, Some(rmcp::model::JsonRpcMessage::Request(_))) {
        let why = "this is not a request of MCP; check its method and its parameters";
        return refuse(&value["id"], INVALID_REQUEST, why).map(|()| None);
    }
    Ok(message)
}

fn refuse(id: &Value, code: i32, message: &str) -> io::Result<()> {
    write(&json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": message } }))
}

fn write(message: &impl Serialize) -> io::Result<()> {
    let line = serde_json::to_string(message)? + "\n";
    let mut stdout = io::stdout().lock();
    stdout.write_all(line.as_bytes()).and_then(|()| stdout.flush())
}
