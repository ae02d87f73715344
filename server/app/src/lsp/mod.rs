//! The language server.
//!
//! A handler applies an edit or takes a snapshot before its first `await`, which keeps messages in
//! order. All that is slow runs on other threads: checking in `publisher`, loading in `indexer`,
//! and each request on a blocking thread. Stdout carries only the protocol.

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

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use tower_lsp::{LspService, Server};

use self::guard::{Guard, Handshake};
use self::handlers::Backend;
use self::state::State;

/// Enough that slow requests leave room for `$/cancelRequest`.
const REQUESTS_AT_ONCE: usize = 64;
/// How long answers and child processes get to finish once the client has gone.
const GRACE: Duration = Duration::from_secs(2);

/// Serves until the client says `exit` or goes away. `root` overrides the root of every file.
/// It returns the exit code.
pub fn serve(root: Option<PathBuf>) -> Result<u8> {
    logging::start();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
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
    let (input, pump) = frames::pump_stdin(runtime.handle().clone());
    runtime.block_on(async {
        let server =
            Server::new(input, tokio::io::stdout(), socket).concurrency_level(REQUESTS_AT_ONCE);
        let client_gone = async {
            let _ = pump.await;
            state.jobs.cancel_all();
            tokio::time::sleep(GRACE).await;
        };
        tokio::select! {
            () = server.serve(Guard::new(service, handshake.clone())) => {}
            () = client_gone => {}
        }
    });
    state.jobs.cancel_all();
    runtime.shutdown_timeout(if state.jobs.is_empty() { Duration::ZERO } else { GRACE });
    // The protocol asks for 1 when the client leaves without `shutdown`.
    Ok(u8::from(!handshake.was_shut_down()))
}
