//! The language server.
//!
//! A handler applies an edit or takes a snapshot before its first `await`. That part runs on the thread
//! that reads the messages, which keeps them in order. All that is slow runs on other threads:
//! checking in `publisher`, loading in `indexer`, and each request on a blocking thread.
//! Stdout carries only the protocol.

mod applying;
mod capabilities;
mod client_traits;
mod commands;
mod convert;
mod decorations;
mod diagnostics;
mod documents;
mod frames;
mod guard;
mod handlers;
mod indexer;
mod logging;
mod progress;
mod publisher;
mod requests;
mod roots;
mod state;
mod uri;
mod wakeup;

use std::io;
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use anyhow::Result;
use futures_util::future::{BoxFuture, ready};
use futures_util::{FutureExt, SinkExt, StreamExt};
use tokio::runtime::Runtime;
use tower_lsp::jsonrpc::Response;
use tower_lsp::{ClientSocket, LspService};
use tower_service::Service;

use self::frames::Incoming;
use self::guard::{Guard, Handshake};
use self::handlers::Backend;
use self::state::State;

/// Further ones wait for a thread.
const REQUESTS_AT_ONCE: usize = 64;
/// How long answers and child processes get to finish once the client has gone.
const GRACE: Duration = Duration::from_secs(2);

/// Serves until the client says `exit` or goes away. `root` overrides the root of every file.
/// It returns the exit code.
pub fn serve(root: Option<PathBuf>) -> Result<u8> {
    logging::start();
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(1)
        .max_blocking_threads(REQUESTS_AT_ONCE)
        .enable_time()
        .build()?;
    let handshake = Arc::new(Handshake::default());
    let backend = |client| {
        Backend(Arc::new(State::new(
            client,
            runtime.handle().clone(),
            handshake.clone(),
            root,
            indexer::spawn,
        )))
    };
    let (service, socket) = LspService::build(backend)
        .custom_method("window/workDoneProgress/cancel", Backend::cancel_progress)
        .custom_method("findings/citedLines", Backend::cited_lines)
        .custom_method("findings/reviewedLines", Backend::reviewed_lines)
        .finish();
    let state = service.inner().0.clone();
    let (answering, all_answered) = mpsc::channel();
    if let Err(error) =
        dispatch(&runtime, Guard::new(service, handshake.clone()), socket, answering)
    {
        anstream::eprintln!("findings: cannot go on reading from the client: {error}");
    }
    state.jobs.cancel_all();
    // Nothing is ever sent, so this ends when the last sender is gone.
    let _ = all_answered.recv_timeout(GRACE);
    state.jobs.cancel_all();
    runtime.shutdown_timeout(if state.jobs.is_empty() { Duration::ZERO } else { GRACE });
    // The protocol asks for 1 when the client leaves without `shutdown`.
    Ok(u8::from(!handshake.was_shut_down()))
}

/// Hands on the client's messages until they end. Each answer holds a clone of `answering` until it is sent.
///
/// This thread never writes, since a client may read nothing until it has written all.
fn dispatch(
    runtime: &Runtime,
    mut service: Guard<LspService<Backend>>,
    socket: ClientSocket,
    answering: mpsc::Sender<()>,
) -> io::Result<()> {
    let (_entered, mut stdin) = (runtime.enter(), io::stdin().lock());
    let (to_client, mut from_client) = socket.split();
    runtime.spawn(to_client.for_each(|request| async move { frames::send(&request) }));
    let answer_later = |answer: BoxFuture<'static, Option<Response>>| {
        let answering = answering.clone();
        runtime.spawn(async move {
            answer.await.inspect(frames::send);
            drop(answering);
        });
    };
    while let Some(message) = frames::receive(&mut stdin)? {
        match message {
            Incoming::Request(request) => {
                let mut answer = service.call(request).map(|it| it.ok().flatten()).boxed();
                match (&mut answer).now_or_never() {
                    Some(None) => {}
                    Some(response) => answer_later(ready(response).boxed()),
                    None => answer_later(answer),
                }
            }
            Incoming::Response(response) => drop(from_client.send(response).now_or_never()),
            Incoming::Refused(response) => answer_later(ready(Some(response)).boxed()),
        }
    }
    Ok(())
}
