//! Reads the client's messages and passes on only what tower-lsp can take, since it stops at the
//! first frame that it cannot decode.

use std::io::{self, BufRead, Read};

use serde::Deserialize;
use serde_json::{Value, json};
use tokio::io::{AsyncWriteExt, DuplexStream};
use tokio::runtime::Handle;
use tokio::sync::oneshot;
use tower_lsp::jsonrpc::{Id, Request, Response};

use super::guard::REFUSE;
use crate::json_rpc::{INVALID_REQUEST, MAX_MESSAGE, PARSE_ERROR, mended};

const MAX_HEADER_LINE: u64 = 8 << 10;

/// The cleaned stream, and a signal that it has ended: at `exit`, at the end of stdin, or at a
/// header after which the next message cannot be found.
pub fn pump_stdin(runtime: Handle) -> (DuplexStream, oneshot::Receiver<()>) {
    let (reader, mut writer) = tokio::io::duplex(1 << 20);
    let (ended, receiver) = oneshot::channel::<()>();
    std::thread::spawn(move || {
        let _ended = ended;
        let mut stdin = io::stdin().lock();
        loop {
            let body = match next_body(&mut stdin) {
                Ok(Some(body)) => body,
                Ok(None) => return,
                Err(error) => {
                    return anstream::eprintln!(
                        "findings: cannot go on reading from the client: {error}"
                    );
                }
            };
            let frame = format!("Content-Length: {}\r\n\r\n{body}", body.len());
            if runtime.block_on(writer.write_all(frame.as_bytes())).is_err() {
                return;
            }
        }
    });
    (reader, receiver)
}

fn next_body(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let Some(length) = read_headers(input)? else { return Ok(None) };
    let mut bytes = Vec::with_capacity(length.min(MAX_MESSAGE) as usize);
    if length > MAX_MESSAGE {
        return Err(io::Error::other(format!(
            "limit-exceeded: a message of {length} bytes is over the limit of {} MiB",
            MAX_MESSAGE >> 20
        )));
    } else if input.take(length).read_to_end(&mut bytes)? < length as usize {
        return Ok(None);
    }
    let text = mended(bytes);
    Ok(match serde_json::from_str::<Value>(&text) {
        Ok(message) if message["method"] == "exit" => None,
        Ok(message) => Some(replacement(message).unwrap_or(text)),
        Err(error) => Some(refusal(&Value::Null, PARSE_ERROR, &error.to_string())),
    })
}

/// The length of the body; `None` at the end of the input.
fn read_headers(input: &mut impl BufRead) -> io::Result<Option<u64>> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        if input.take(MAX_HEADER_LINE).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        let line = String::from_utf8_lossy(&line).trim().to_ascii_lowercase();
        // After a length that was too short, the rest of that body runs into the next header.
        if let Some((_, value)) = line.rsplit_once("content-length:") {
            length = Some(
                value
                    .trim()
                    .parse()
                    .map_err(|_| io::Error::other("a Content-Length is not a number"))?,
            );
        } else if line.is_empty() && length.is_some() {
            return Ok(length);
        }
    }
}

/// What to pass on instead of `message`, if it cannot go as it is.
fn replacement(mut message: Value) -> Option<String> {
    let is_request = message["method"].is_string();
    // The parameters are taken out for the check, since they may hold a whole document.
    let params = message.as_object_mut().and_then(|fields| fields.remove("params"));
    let is_valid = match is_request {
        true => Request::deserialize(&message).is_ok(),
        false => message.is_object() && params.is_none() && Response::deserialize(&message).is_ok(),
    };
    if !is_valid {
        let id = message.get("id").filter(|id| is_request && Id::deserialize(*id).is_ok());
        let why = "this is not a JSON-RPC request or response";
        return Some(refusal(id.unwrap_or(&Value::Null), INVALID_REQUEST, why));
    }
    // tower-lsp refuses parameters where it expects none, and some clients send them.
    params
        .filter(|params| params.is_null() || message["method"] == "shutdown")
        .map(|_| message.to_string())
}

/// The refusal travels as a request to the guard, so that its answer takes its turn on stdout.
fn refusal(id: &Value, code: i32, message: &str) -> String {
    json!({ "jsonrpc": "2.0", "id": id, "method": REFUSE, "params": { "code": code, "message": message } }).to_string()
}
