//! Messages on stdin and stdout. tower-lsp's own reader stops at the first frame that it cannot decode,
//! and its writer takes three threads to send one.

use std::io::{self, BufRead, Read, Write};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tower_lsp::jsonrpc::{Error, Id, Request, Response};

use crate::json_rpc::{MAX_MESSAGE, mended};

const MAX_HEADER_LINE: u64 = 8 << 10;

pub enum Incoming {
    Request(Request),
    Response(Response),
    /// The answer to a message that is neither.
    Refused(Response),
}

/// `None` at `exit` and at the end of the input. After an error the next message cannot be found.
pub fn receive(input: &mut impl BufRead) -> io::Result<Option<Incoming>> {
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
    Ok(match serde_json::from_str::<Value>(&mended(bytes)) {
        Ok(message) if message["method"] == "exit" => None,
        Ok(message) => Some(decoded(message)),
        Err(error) => Some(refused(Id::Null, Error::parse_error(), &error.to_string())),
    })
}

/// Blocks until the client has room for `message`. One that has gone misses nothing.
pub fn send(message: &impl Serialize) {
    let Ok(body) = serde_json::to_string(message) else { return };
    // Stdout is buffered by lines, so the last line ending makes the whole frame one write.
    let frame = format!("Content-Length: {}\r\n\r\n{body}\n", body.len() + 1);
    let mut stdout = io::stdout().lock();
    let _ = stdout.write_all(frame.as_bytes()).and_then(|()| stdout.flush());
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

fn decoded(mut message: Value) -> Incoming {
    let invalid =
        |id| refused(id, Error::invalid_request(), "this is not a JSON-RPC request or response");
    // The parameters may hold a whole document, so they are moved and not copied.
    let params = message.as_object_mut().and_then(|fields| fields.remove("params"));
    if !message["method"].is_string() {
        return match Response::deserialize(&message) {
            Ok(response) if message.is_object() && params.is_none() => Incoming::Response(response),
            _ => invalid(Id::Null),
        };
    }
    let Ok((method, id, _)) = Request::deserialize(&message).map(Request::into_parts) else {
        return invalid(Id::deserialize(&message["id"]).unwrap_or(Id::Null));
    };
    // tower-lsp refuses parameters where it expects none, and some clients send them.
    let params = params.filter(|params| !params.is_null() && method != "shutdown");
    let mut request = Request::build(method);
    if let Some(id) = id {
        request = request.id(id);
    }
    if let Some(params) = params {
        request = request.params(params);
    }
    Incoming::Request(request.finish())
}

fn refused(id: Id, error: Error, why: &str) -> Incoming {
    Incoming::Refused(Response::from_error(id, Error { message: why.to_owned().into(), ..error }))
}
