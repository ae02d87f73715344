//! Long jobs: their progress in the editor, and their cancellation.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering};

use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tower_lsp::lsp_types::{self as lsp, NumberOrString, WorkDoneProgress, notification, request};

use super::state::State;

/// Shown until it is dropped.
pub struct ProgressBar {
    state: Arc<State>,
    token: i32,
    reports: UnboundedSender<String>,
}

impl ProgressBar {
    /// With a `cancelled` flag, the user is offered to set it.
    pub fn begin(state: &Arc<State>, title: &str, cancelled: Option<Arc<AtomicBool>>) -> Self {
        static NEXT: AtomicI32 = AtomicI32::new(1);
        let number = NEXT.fetch_add(1, Ordering::Relaxed);
        let begin = lsp::WorkDoneProgressBegin {
            title: title.to_owned(),
            cancellable: Some(cancelled.is_some()),
            ..Default::default()
        };
        cancelled.into_iter().for_each(|flag| drop(state.jobs.0.insert(number, flag)));
        let (reports, mut messages) = unbounded_channel();
        let (client, token) = (state.client.clone(), NumberOrString::Number(number));
        // The job never waits for the client, which may take its time to accept the token.
        let show = async move {
            let create = lsp::WorkDoneProgressCreateParams { token: token.clone() };
            client.send_request::<request::WorkDoneProgressCreate>(create).await.ok()?;
            let send = |step| {
                let value = lsp::ProgressParamsValue::WorkDone(step);
                client.send_notification::<notification::Progress>(lsp::ProgressParams {
                    token: token.clone(),
                    value,
                })
            };
            send(WorkDoneProgress::Begin(begin)).await;
            while let Some(message) = messages.recv().await {
                send(WorkDoneProgress::Report(lsp::WorkDoneProgressReport {
                    message: Some(message),
                    ..Default::default()
                }))
                .await;
            }
            send(WorkDoneProgress::End(lsp::WorkDoneProgressEnd::default())).await;
            Some(())
        };
        if state.traits().shows_progress {
            state.runtime.spawn(show);
        }
        Self { state: state.clone(), token: number, reports }
    }
}

impl findings_commands::Progress for ProgressBar {
    /// Steps pass too quickly to be worth a message each.
    fn advance(&self) {}

    fn tick(&self, seconds: u64) {
        // Nobody listens if the client shows no progress.
        let _ = self.reports.send(format!("{seconds} s"));
    }
}

impl Drop for ProgressBar {
    fn drop(&mut self) {
        self.state.jobs.0.remove(&self.token);
    }
}
