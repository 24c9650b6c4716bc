//! Serving the newest page of metrics, and the health check.

use std::{io, net::TcpListener};

use anyhow::{Result, bail};
use axum::{Router, http::header, routing::get};
use tokio::{runtime, signal, sync::watch::Receiver};

use super::metrics::CONTENT_TYPE;

/// Returns when the process is told to end. It fails if no more pages will come.
pub fn serve(listener: TcpListener, mut pages: Receiver<String>) -> Result<()> {
    let newest = pages.clone();
    let metrics =
        move || async move { ([(header::CONTENT_TYPE, CONTENT_TYPE)], newest.borrow().clone()) };
    let routes = Router::new().route("/metrics", get(metrics)).route("/healthz", get("ok\n"));
    listener.set_nonblocking(true)?;
    runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        tokio::select! {
            // The signals come first, so that they are heeded once anything has been served.
            biased;
            told = termination() => Ok(told?),
            told = signal::ctrl_c() => Ok(told?),
            served = axum::serve(listener, routes) => Ok(served?),
            _ = pages.wait_for(|_| false) => bail!("the rounds have stopped"),
        }
    })
}

/// A container's first process ignores any signal that it has no handler for.
#[cfg(unix)]
async fn termination() -> io::Result<()> {
    signal::unix::signal(signal::unix::SignalKind::terminate())?.recv().await;
    Ok(())
}

#[cfg(not(unix))]
async fn termination() -> io::Result<()> {
    std::future::pending().await
}
