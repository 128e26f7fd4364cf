//! The page and the JSON API. Read-only, and served from the binary alone.

mod charts;
mod html;
mod report;
mod results;

use std::collections::HashMap;
use std::net::{IpAddr, SocketAddr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use serde_json::json;
use tiny_http::{Header, Method, Request, Response};

use crate::answer::Page;
use crate::archive::{self, Progress};
use crate::engine::Engine;
use crate::error::{Fault, Result};
use crate::index::Snapshot;

const PAGE_SIZE: usize = 20;
const HTML: &str = "text/html; charset=utf-8";
const JSON: &str = "application/json";
/// Nothing inline and nothing from elsewhere, so a slip in escaping still cannot run a script.
const POLICY: &str = "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src 'self'; \
    form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

struct Reply {
    status: u16,
    kind: &'static str,
    body: Vec<u8>,
}

impl Reply {
    fn new(status: u16, kind: &'static str, body: impl Into<Vec<u8>>) -> Reply {
        Reply {
            status,
            kind,
            body: body.into(),
        }
    }
}

/// The parameters of a request.
struct Form(HashMap<String, String>);

impl Form {
    fn text(&self, name: &str) -> &str {
        self.0.get(name).map_or("", String::as_str)
    }

    fn number(&self, name: &str, usual: usize) -> Result<usize> {
        self.0.get(name).map_or(Ok(usual), |text| {
            text.parse()
                .map_err(|_| Fault::Usage(format!("{name} must be a whole number")))
        })
    }
}

pub(crate) struct Server {
    pub address: SocketAddr,
    http: tiny_http::Server,
    archive: PathBuf,
    snapshot: Mutex<Arc<Snapshot>>,
    allowed_hosts: Vec<String>,
}

impl Server {
    pub fn bind(
        archive: &Path,
        address: SocketAddr,
        allowed_hosts: Vec<String>,
        progress: &dyn Progress,
    ) -> Result<Server> {
        let snapshot = Mutex::new(Arc::new(archive::open(archive, progress)?));
        let listener = TcpListener::bind(address).map_err(|error| {
            Fault::Usage(format!(
                "cannot listen on {address}: {error}; try another --port"
            ))
        })?;
        // Connections inherit this. Without it, each reply on a kept connection waits 40 ms for an acknowledgement.
        #[cfg(unix)]
        std::net::TcpStream::from(std::os::fd::OwnedFd::from(listener.try_clone()?))
            .set_nodelay(true)?;
        let address = listener.local_addr()?;
        let http =
            tiny_http::Server::from_listener(listener, None).map_err(std::io::Error::other)?;
        Ok(Server {
            address,
            http,
            archive: archive.into(),
            snapshot,
            allowed_hosts,
        })
    }

    pub fn run(&self) {
        let threads = std::thread::available_parallelism().map_or(2, usize::from) * 2;
        std::thread::scope(|scope| {
            (0..threads).for_each(|_| {
                _ = scope.spawn(|| {
                    self.http
                        .incoming_requests()
                        .for_each(|request| self.respond(request))
                })
            })
        });
    }

    /// A page on another site can point its own name at this address, and only the Host header gives that away.
    fn is_own_host(&self, request: &Request) -> bool {
        let host = request
            .headers()
            .iter()
            .find(|header| header.field.equiv("Host"))
            .map_or("", |header| header.value.as_str());
        let name = host
            .rsplit_once(':')
            .filter(|(_, port)| port.parse::<u16>().is_ok())
            .map_or(host, |(name, _)| name);
        let by_address = name
            .trim_matches(['[', ']'])
            .parse::<IpAddr>()
            .is_ok_and(|ip| ip.is_loopback() || !self.address.ip().is_loopback());
        by_address
            || self
                .allowed_hosts
                .iter()
                .map(String::as_str)
                .chain(["localhost"])
                .any(|allowed| allowed.eq_ignore_ascii_case(name))
    }

    fn respond(&self, request: Request) {
        let (path, query) = request.url().split_once('?').unwrap_or((request.url(), ""));
        let form = Form(
            form_urlencoded::parse(query.as_bytes())
                .into_owned()
                .collect(),
        );
        let reply = match request.method() {
            _ if !self.is_own_host(&request) => Reply::new(
                403,
                "text/plain",
                "This host name is not allowed; see --allow-host.\n",
            ),
            Method::Get | Method::Head => archive::guarded(|| self.route(path, &form))
                .unwrap_or_else(|fault| failure(path, &form, &fault)),
            _ => Reply::new(405, "text/plain", "pressbox is read-only.\n"),
        };
        let headers = [
            ("Content-Type", reply.kind),
            ("Content-Security-Policy", POLICY),
            ("X-Content-Type-Options", "nosniff"),
            ("Referrer-Policy", "no-referrer"),
            ("Cache-Control", "no-cache"),
        ];
        let mut response = Response::from_data(reply.body)
            .with_status_code(reply.status)
            .with_chunked_threshold(usize::MAX);
        headers
            .iter()
            .filter_map(|(name, value)| Header::from_bytes(*name, *value).ok())
            .for_each(|header| response.add_header(header));
        // A reader who has gone away needs no reply.
        _ = request.respond(response);
    }

    /// The latest published state, so that new reports show without a restart.
    fn snapshot(&self) -> Result<Arc<Snapshot>> {
        let held = || self.snapshot.lock().unwrap_or_else(PoisonError::into_inner);
        let snapshot = held().clone();
        if !snapshot.is_outdated() {
            return Ok(snapshot);
        }
        *held() = Arc::new(archive::open(&self.archive, &())?);
        Ok(held().clone())
    }

    fn route(&self, path: &str, form: &Form) -> Result<Reply> {
        let snapshot = self.snapshot()?;
        let (engine, question) = (Engine::new(&snapshot), form.text("q"));
        let reply = match path {
            "/" if question.trim().is_empty() => {
                Reply::new(200, HTML, html::page("", &results::welcome(&engine)?))
            }
            "/" => {
                let page = Page {
                    skip: form
                        .number("page", 1)?
                        .saturating_sub(1)
                        .saturating_mul(PAGE_SIZE),
                    limit: PAGE_SIZE,
                };
                Reply::new(
                    200,
                    HTML,
                    html::page(
                        question,
                        &results::answer(&engine, &engine.ask(question, page)?, page)?,
                    ),
                )
            }
            "/api/search" => Reply::new(
                200,
                JSON,
                engine
                    .ask(question, Page::first(form.number("limit", PAGE_SIZE)?))?
                    .to_json()
                    + "\n",
            ),
            "/api/suggest" => {
                let (start, names) = engine.suggest(question);
                Reply::new(
                    200,
                    JSON,
                    json!(
                        names
                            .iter()
                            .map(|name| format!("{}{name}", &question[..start]))
                            .collect::<Vec<_>>()
                    )
                    .to_string(),
                )
            }
            "/answer.csv" => {
                let mut sheet = Vec::new();
                crate::cli::answer_csv(&engine.ask(question, Page::first(0))?, &mut sheet)?;
                Reply::new(200, "text/csv; charset=utf-8", sheet)
            }
            "/report" => match report::report(&engine, form) {
                Some(body) => Reply::new(200, HTML, html::page("", &body)),
                None => Reply::new(
                    404,
                    HTML,
                    html::page(
                        "",
                        &html::problem("The archive no longer holds that report."),
                    ),
                ),
            },
            "/page.css" => Reply::new(200, "text/css; charset=utf-8", include_str!("page.css")),
            "/page.js" => Reply::new(
                200,
                "text/javascript; charset=utf-8",
                include_str!("page.js"),
            ),
            "/favicon.ico" => Reply::new(204, "image/x-icon", ""),
            _ => Reply::new(
                404,
                HTML,
                html::page("", &html::problem("There is no such page.")),
            ),
        };
        snapshot.intact().map(|()| reply)
    }
}

fn failure(path: &str, form: &Form, fault: &Fault) -> Reply {
    let status = if matches!(fault, Fault::Syntax(_) | Fault::Usage(_)) {
        400
    } else {
        503
    };
    match path.starts_with("/api/") {
        true if let Fault::Syntax(mistake) = fault => {
            Reply::new(status, JSON, mistake.json().to_string())
        }
        true => Reply::new(
            status,
            JSON,
            json!({"error": fault.to_string()}).to_string(),
        ),
        false => Reply::new(
            status,
            HTML,
            html::page(form.text("q"), &html::problem(&fault.to_string())),
        ),
    }
}
