//! Stands between tower-lsp and the handlers, so that no message can stop the server.

use std::panic::AssertUnwindSafe;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Context, Poll};
use std::time::Instant;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, ready};
use serde_json::Value;
use tower_lsp::jsonrpc::{Error, Request, Response};
use tower_service::Service;

/// What the guard sees of the session that tower-lsp does not pass on.
#[derive(Default)]
pub struct Handshake {
    /// As the client sent them: tower-lsp's types lose some.
    capabilities: Mutex<Value>,
    shut_down: AtomicBool,
}

impl Handshake {
    pub fn client_capabilities(&self) -> Value {
        self.capabilities.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn was_shut_down(&self) -> bool {
        self.shut_down.load(Ordering::Relaxed)
    }
}

pub struct Guard<S> {
    inner: S,
    handshake: Arc<Handshake>,
}

impl<S> Guard<S> {
    pub fn new(inner: S, handshake: Arc<Handshake>) -> Self {
        Self { inner, handshake }
    }
}

impl<S> Service<Request> for Guard<S>
where
    S: Service<Request, Response = Option<Response>>,
    S::Future: Send + 'static,
    S::Error: Send + 'static,
{
    type Response = Option<Response>;
    type Error = S::Error;
    type Future = BoxFuture<'static, Result<Self::Response, Self::Error>>;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), Self::Error>> {
        self.inner.poll_ready(context)
    }

    fn call(&mut self, request: Request) -> Self::Future {
        let id = request.id().cloned();
        let params = request.params().unwrap_or(&Value::Null);
        let refusal = match request.method() {
            // tower-lsp would never answer it.
            method if method.starts_with("$/") && id.is_some() => Some(Error::method_not_found()),
            "initialize" => {
                *self.handshake.capabilities.lock().unwrap_or_else(PoisonError::into_inner) =
                    params["capabilities"].clone();
                None
            }
            "shutdown" => {
                self.handshake.shut_down.store(true, Ordering::Relaxed);
                None
            }
            _ => None,
        };
        if let Some(error) = refusal {
            return ready(Ok(id.map(|id| Response::from_error(id, error)))).boxed();
        }
        let (method, started) = (request.method().to_owned(), Instant::now());
        let answer = AssertUnwindSafe(self.inner.call(request)).catch_unwind();
        answer
            .map(move |answer| {
                log::debug!("{method} took {:.1?}", started.elapsed());
                answer.unwrap_or_else(|_| {
                    Ok(id.map(|id| Response::from_error(id, Error::internal_error())))
                })
            })
            .boxed()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Panicking;

    impl Service<Request> for Panicking {
        type Response = Option<Response>;
        type Error = ();
        type Future = BoxFuture<'static, Result<Self::Response, ()>>;

        fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), ()>> {
            Poll::Ready(Ok(()))
        }

        fn call(&mut self, _: Request) -> Self::Future {
            async { panic!("a bug") }.boxed()
        }
    }

    #[test]
    fn a_panic_becomes_an_error_for_a_request_and_nothing_for_a_notification() {
        let mut guard = Guard::new(Panicking, Arc::default());
        let answer = guard.call(Request::build("textDocument/hover").id(7).finish()).now_or_never();
        assert_eq!(answer, Some(Ok(Some(Response::from_error(7.into(), Error::internal_error())))));
        assert_eq!(
            guard.call(Request::build("textDocument/didOpen").finish()).now_or_never(),
            Some(Ok(None))
        );
    }
}
