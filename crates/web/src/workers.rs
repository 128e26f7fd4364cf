//! Works out replies on threads of their own, and sends a long one in pieces.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use pressbox_archive::{Audience, Latest};
use pressbox_turns::{BUSY, Lanes, Turn};
use serde_json::json;
use tokio::runtime::Handle;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};
use tokio_stream::wrappers::ReceiverStream;

use super::html;
use super::params::Params;
use super::routes::{HTML, JSON, Route};
use crate::error::{Error, Result};

/// A reply longer than this is sent in pieces as it is made.
const PIECE: usize = 256 << 10;
const MOST_DOWNLOADS: usize = 8;
/// How long a piece may wait for its reader.
const LONGEST_WAIT: Duration = Duration::from_secs(30);

pub(super) struct Workers {
    archive: Latest,
    audience: Audience,
    lanes: Lanes,
    /// Apart from the queries, so that slow readers hold up nothing but other long replies.
    downloads: Arc<Semaphore>,
}

impl Workers {
    pub(crate) fn new(archive: Latest, audience: Audience) -> Workers {
        Workers {
            archive,
            audience,
            lanes: Lanes::default(),
            downloads: Arc::new(Semaphore::new(MOST_DOWNLOADS)),
        }
    }
}

/// A long reply that has begun.
struct Download {
    pieces: mpsc::Sender<io::Result<Vec<u8>>>,
    _place: OwnedSemaphorePermit,
}

/// Where a reply is written.
struct ReplyWriter<'w> {
    held: Vec<u8>,
    turn: &'w Turn<Result<Body>>,
    downloads: &'w Arc<Semaphore>,
    download: Option<Download>,
}

impl ReplyWriter<'_> {
    fn begin_download(&self) -> io::Result<Download> {
        let place = self.downloads.clone().try_acquire_owned();
        let _place = place.map_err(|_| io::Error::other(BUSY))?;
        let (pieces, receiver) = mpsc::channel(2);
        (self.turn).reply(Ok(Body::from_stream(ReceiverStream::new(receiver))));
        Ok(Download { pieces, _place })
    }

    fn send_held(&mut self) -> io::Result<()> {
        let download = match &self.download {
            Some(download) => download,
            None => self.download.insert(self.begin_download()?),
        };
        let piece = std::mem::take(&mut self.held);
        Handle::current()
            .block_on(download.pieces.send_timeout(Ok(piece), LONGEST_WAIT))
            .map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    fn finish(self, outcome: Result<()>) {
        let last = outcome.map(|()| self.held);
        match self.download {
            None => self.turn.reply(last.map(Body::from)),
            // An error breaks the connection, so that a reply which is cut short cannot pass for whole.
            Some(Download { pieces, .. }) => {
                let last = last.map_err(|fault| io::Error::other(fault.to_string()));
                Handle::current().spawn(async move { pieces.send(last).await.ok() });
            }
        }
    }
}

impl Write for ReplyWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.held.len() > PIECE {
            self.send_held()?;
        }
        self.held.extend(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(super) async fn reply(
    workers: Arc<Workers>,
    route: &'static Route,
    params: Params,
) -> Response {
    let (question, shared) = (params.text("q").to_string(), workers.clone());
    let body = workers.lanes.run(move |turn| {
        let mut out = ReplyWriter {
            held: Vec::new(),
            turn,
            downloads: &shared.downloads,
            download: None,
        };
        let write = |snapshot: &_| (route.write)(&turn.engine(snapshot), &params, &mut out);
        let outcome = shared.archive.read(write);
        out.finish(outcome.map_err(|error| error.fit_for(shared.audience)));
    });
    match body
        .await
        .unwrap_or_else(|| Err(io::Error::other(BUSY).into()))
    {
        Ok(body) => ([(header::CONTENT_TYPE, route.kind)], body).into_response(),
        Err(fault) => failure(route, &question, &fault),
    }
}

fn failure(route: &Route, question: &str, fault: &Error) -> Response {
    let (kind, body) = match fault {
        _ if route.kind != JSON => {
            let mended = match fault {
                Error::Search(pressbox_search::Error::Syntax(mistake)) => mistake.mendings(),
                _ => Vec::new(),
            };
            let body =
                maud::html! { (html::problem(&fault.to_string())) (html::next_steps(&mended)) };
            let title = fault.status().canonical_reason().unwrap_or_default();
            (HTML, html::titled_page(title, question, body))
        }
        Error::Search(pressbox_search::Error::Syntax(mistake)) => {
            (JSON, mistake.json().to_string())
        }
        _ => (JSON, json!({"error": fault.to_string()}).to_string()),
    };
    (fault.status(), [(header::CONTENT_TYPE, kind)], body).into_response()
}
