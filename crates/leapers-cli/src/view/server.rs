//! HTTP on the loopback interface. Every path begins with a random token, and no request names a file.
//!
//! A body with binary data is a *packet*: the length of a JSON header in four little-endian bytes, the header, and the data.

use std::convert::Infallible;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode, header};
use hyper_util::rt::TokioIo;
use leapers_formats::picture::{ColorGrid, Palette};
use leapers_judge::PROBLEMS;
use serde::Deserialize;
use serde_json::{Value, json};

use super::actions::Action;
use super::document::Document;
use super::session::Session;
use super::{export, frame, input, replay, results};
use crate::error::{Error, Result};

const MAX_UPLOAD_BYTES: usize = 256 << 20;
const MAX_REQUEST_BYTES: usize = 64 << 10;
const CONTENT_SECURITY_POLICY: &str =
    "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; form-action 'none'";
const TEXT: &str = "text/plain; charset=utf-8";

macro_rules! embed_assets {
    ($($content_type:literal: $($name:literal)*;)*) => {
        &[$($(($name, $content_type, include_str!(concat!("../../page/", $name))),)*)*]
    };
}

/// The name, content type and content of each file of the page.
const ASSETS: &[(&str, &str, &str)] = embed_assets! {
    "text/html; charset=utf-8": "index.html";
    "text/css": "style.css";
    "text/javascript": "api.js" "controls.js" "dom.js" "files.js" "input.js" "main.js" "narration.js" "renderer.js"
        "replay.js" "store.js" "summary.js" "viewport.js";
};

pub struct Server {
    listener: TcpListener,
    site: Site,
}

struct Site {
    session: Session,
    port: u16,
    token: String,
}

#[derive(Deserialize)]
struct EditRequest {
    action: Action,
    gesture: Option<String>,
}

type Reply = Response<Full<Bytes>>;

impl Server {
    /// Port 0 is any free one.
    pub fn bind(port: u16, document: Document) -> Result<Self> {
        let make_error =
            |cause| Error::Usage(format!("cannot listen on port {port}: {cause}; give another --port, or none"));
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(make_error)?;
        let mut token = [0; 16];
        getrandom::fill(&mut token).map_err(|cause| Error::Usage(format!("cannot create a token: {cause}")))?;
        let (port, token) =
            (listener.local_addr().map_err(make_error)?.port(), format!("{:032x}", u128::from_le_bytes(token)));
        Ok(Self { listener, site: Site { session: Session::new(document), port, token } })
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.site.port, self.site.token)
    }

    /// Serves until a signal ends the process.
    pub fn run<T>(self) -> Result<T> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        runtime
            .and_then(|runtime| runtime.block_on(self.accept_connections()))
            .map_err(|cause| Error::Usage(format!("cannot serve the page: {cause}")))
    }

    async fn accept_connections<T>(self) -> io::Result<T> {
        self.listener.set_nonblocking(true)?;
        let (listener, site) = (tokio::net::TcpListener::from_std(self.listener)?, Arc::new(self.site));
        loop {
            // An error here, such as too many open files, is temporary.
            let Ok((stream, _)) = listener.accept().await else {
                tokio::time::sleep(Duration::from_millis(100)).await;
                continue;
            };
            let (site, _) = (site.clone(), stream.set_nodelay(true));
            let service = service_fn(move |request| {
                let site = site.clone();
                async { Ok::<_, Infallible>(site.handle_request(request).await) }
            });
            tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service));
        }
    }
}

impl Site {
    async fn handle_request(self: Arc<Self>, request: Request<Incoming>) -> Reply {
        // A web site that points its own name at 127.0.0.1 sends that name.
        let host = request.headers().get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        let is_local = matches!(name, "127.0.0.1" | "localhost") && port.parse() == Ok(self.port);
        let route = request.uri().path().strip_prefix('/').and_then(|path| path.split_once('/'));
        let Some((_, route)) = route.filter(|(token, _)| is_local && *token == self.token) else {
            return create_reply(StatusCode::FORBIDDEN, TEXT, "Open the whole URL that leapers view printed.");
        };
        let route = if route.is_empty() { "index.html" } else { route }.to_owned();
        if request.method() != Method::POST {
            return match ASSETS.iter().find(|asset| asset.0 == route) {
                Some(&(_, content_type, content)) => create_reply(StatusCode::OK, content_type, content),
                None => create_reply(StatusCode::NOT_FOUND, TEXT, "not found"),
            };
        }
        let limit = if route == "open" { MAX_UPLOAD_BYTES } else { MAX_REQUEST_BYTES };
        let body = match request.body().size_hint().lower() <= limit as u64 {
            true => Limited::new(request.into_body(), limit).collect().await.ok(),
            false => None,
        };
        let Some(body) = body.map(|body| body.to_bytes()) else {
            return create_reply(
                StatusCode::PAYLOAD_TOO_LARGE,
                TEXT,
                format!("the request is past the limit of {limit} bytes"),
            );
        };
        match tokio::task::spawn_blocking(move || self.call_route(&route, &body)).await {
            Ok(Ok(bytes)) => create_reply(StatusCode::OK, "application/octet-stream", bytes),
            Ok(Err(error)) if error.is_cancellation() => create_reply(StatusCode::NO_CONTENT, TEXT, ""),
            Ok(Err(error)) => create_reply(StatusCode::BAD_REQUEST, TEXT, error.to_string()),
            Err(error) => create_reply(StatusCode::INTERNAL_SERVER_ERROR, TEXT, error.to_string()),
        }
    }

    /// Returns a packet.
    fn call_route(&self, route: &str, body: &[u8]) -> Result<Vec<u8>> {
        let (session, snapshot) = (&self.session, self.session.take_snapshot());
        let (document, mut data) = (&snapshot.document, Vec::new());
        let header = match route {
            "setup" => {
                json!({ "state": session.describe_state(), "palette": describe_palette(), "problems": list_problems() })
            }
            "edit" => {
                let (EditRequest { action, gesture }, _) = parse_packet(body)?;
                session.apply_action(action, gesture)?;
                session.describe_state()
            }
            "open" => {
                let (upload, files) = parse_packet(body)?;
                let (opened, notice) = input::open_upload(document, &upload, files)?;
                session.edit_document(None, true, |document| {
                    *document = opened;
                    Ok(true)
                })?;
                json!({ "state": session.describe_state(), "notice": notice })
            }
            "frame" => {
                let (request, mut header);
                (request, _) = parse_packet(body)?;
                (header, data) = frame::render_frame(
                    document,
                    &*session.get_layer(&snapshot)?,
                    &*session.get_path(&snapshot)?,
                    request,
                )?;
                header["revision"] = json!(snapshot.revision);
                header
            }
            "square" => frame::describe_square(
                document,
                &*session.get_layer(&snapshot)?,
                parse_packet::<(i64, i64)>(body)?.0.into(),
            )?,
            "count" => {
                json!({ "revision": snapshot.revision, "count": results::count_paths(document, &session.create_search(&snapshot)?)? })
            }
            "replay" => {
                replay::build_replay(document, &session.create_search(&snapshot)?, &*session.get_layer(&snapshot)?)?
            }
            name if export::list_savable_files(document).contains(&name) => {
                data = match (name, &document.georeference) {
                    (export::LAYER_FILE, Some(georeference)) => {
                        session.get_layer(&snapshot)?.encode_geotiff(georeference)?
                    }
                    (export::PATH_FILE, Some(georeference)) => {
                        session.get_path(&snapshot)?.encode_geojson(georeference)?
                    }
                    _ if name == export::get_file_names(document)[0] => export::write_board(document)?,
                    _ => export::write_costs(document)?,
                };
                Value::Null
            }
            _ => return Err(Error::Usage("unknown request".into())),
        };
        let header = header.to_string();
        Ok([&(header.len() as u32).to_le_bytes(), header.as_bytes(), &data].concat())
    }
}

fn parse_packet<'a, T: Deserialize<'a>>(body: &'a [u8]) -> Result<(T, &'a [u8])> {
    let parts =
        body.split_first_chunk().and_then(|(length, rest)| rest.split_at_checked(u32::from_le_bytes(*length) as usize));
    let (header, data) = parts.ok_or_else(|| Error::Usage("the request is truncated".into()))?;
    Ok((serde_json::from_slice(header).map_err(|cause| Error::Usage(format!("invalid request: {cause}")))?, data))
}

fn describe_palette() -> Value {
    let roles = json!({
        "unreached": ColorGrid::UNREACHED,
        "wall": ColorGrid::WALL,
        "water": ColorGrid::WATER,
        "open": ColorGrid::OPEN,
        "frontier": frame::FRONTIER,
    });
    let palettes = [Palette::Distances, Palette::Labels, Palette::Relief]
        .map(|palette| (format!("{palette:?}"), palette.to_rgb_bytes()));
    json!({ "rgb": Value::from_iter(palettes), "gradientLength": ColorGrid::GRADIENT_LENGTH, "roles": roles })
}

fn list_problems() -> Vec<&'static str> {
    PROBLEMS.iter().map(|problem| problem.name).collect()
}

fn create_reply(status: StatusCode, content_type: &'static str, body: impl Into<Bytes>) -> Reply {
    let headers = [
        (header::CONTENT_TYPE, content_type),
        (header::CONTENT_SECURITY_POLICY, CONTENT_SECURITY_POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    let mut reply = Response::new(Full::new(body.into()));
    *reply.status_mut() = status;
    reply.headers_mut().extend(headers.map(|(name, value)| (name, header::HeaderValue::from_static(value))));
    reply
}
