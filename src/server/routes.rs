//! The addresses that the server answers, and the events that it sends.

use super::assets::asset;
use super::host::Host;
use super::{guard, requests};
use axum::extract::{DefaultBodyLimit, Path, RawPathParams, Request, State};
use axum::http::StatusCode;
use axum::middleware::{self, Next};
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::Value;
use std::convert::Infallible;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use subtle::ConstantTimeEq;
use tokio::sync::{Semaphore, watch};
use tokio_stream::StreamExt;
use tokio_stream::wrappers::WatchStream;

const BODY_BYTES: usize = 2_500_000;
const UPLOAD_BYTES: usize = 40_000_000;
/// The players hear of a change a moment after the DM, and of a burst of them only once.
const PLAYERS_DELAY: Duration = Duration::from_millis(60);
const RETRY: Duration = Duration::from_secs(1);

pub struct Shared {
    host: Mutex<Host>,
    secret: String,
    /// The fight's version, and the players' whole view.
    version: watch::Sender<Arc<str>>,
    players: watch::Sender<Arc<str>>,
    /// Long work goes one piece at a time, which leaves a core for the fight.
    long_work: Arc<Semaphore>,
}

impl Shared {
    pub fn new(mut host: Host, secret: String) -> Self {
        let version = watch::Sender::new(Value::from(host.version()).to_string().into());
        let players = watch::Sender::new(host.players_view().to_string().into());
        Self {
            host: Mutex::new(host),
            secret,
            version,
            players,
            long_work: Semaphore::new(1).into(),
        }
    }

    pub fn host(&self) -> MutexGuard<'_, Host> {
        self.host.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn with_host<T>(&self, work: impl FnOnce(&mut Host) -> T) -> T {
        let mut host = self.host();
        let done = work(&mut host);
        publish(&self.version, &host.version().into());
        done
    }
}

/// Sends nothing if nothing has changed, so that a hidden creature's doings make no traffic.
fn publish(channel: &watch::Sender<Arc<str>>, value: &Value) {
    let text: Arc<str> = value.to_string().into();
    channel.send_if_modified(|old| std::mem::replace(old, text.clone()) != text);
}

pub async fn tell_players(shared: Arc<Shared>) {
    let mut changes = shared.version.subscribe();
    while changes.changed().await.is_ok() {
        tokio::time::sleep(PLAYERS_DELAY).await;
        changes.mark_unchanged();
        let shared = shared.clone();
        let tell = move || {
            let view = shared.host().players_view();
            publish(&shared.players, &view);
        };
        let _ = tokio::task::spawn_blocking(tell).await;
    }
}

pub fn router(shared: &Arc<Shared>) -> Router {
    type Named = Path<(String, String)>;
    let private = Router::new()
        .route("/dm/{secret}/", get(async || asset("dm.html", true)))
        .route(
            "/dm/{secret}/events",
            get(async |State(it): State<Arc<Shared>>| events(&it.version)),
        )
        .route("/dm/{secret}/{file}", get(async |Path((_, file)): Named| asset(&file, true)))
        .route("/dm/{secret}/ask/{name}", post(ask).layer(DefaultBodyLimit::max(BODY_BYTES)))
        .route("/dm/{secret}/upload/{name}", post(ask).layer(DefaultBodyLimit::max(UPLOAD_BYTES)))
        .route_layer(middleware::from_fn_with_state(shared.clone(), need_secret));
    Router::new()
        .route("/", get(async || asset("players.html", false)))
        .route("/events", get(async |State(it): State<Arc<Shared>>| events(&it.players)))
        .route("/{file}", get(async |Path(file): Path<String>| asset(&file, false)))
        .merge(private)
        .layer(middleware::from_fn(guard::guard))
        .with_state(shared.clone())
}

async fn need_secret(
    State(shared): State<Arc<Shared>>,
    parameters: RawPathParams,
    request: Request,
    next: Next,
) -> Response {
    let given = parameters.iter().next().map_or("", |(_, secret)| secret);
    match given.as_bytes().ct_eq(shared.secret.as_bytes()).into() {
        true => next.run(request).await,
        false => (StatusCode::FORBIDDEN, "This is not the DM's address.").into_response(),
    }
}

fn events(channel: &watch::Sender<Arc<str>>) -> Response {
    let event = |text: Arc<str>| Ok::<_, Infallible>(Event::default().retry(RETRY).data(text));
    let stream = WatchStream::new(channel.subscribe()).map(event);
    Sse::new(stream).keep_alive(KeepAlive::default()).into_response()
}

async fn ask(
    State(shared): State<Arc<Shared>>,
    Path((_, name)): Path<(String, String)>,
    Json(body): Json<Value>,
) -> Response {
    let permit = match requests::is_long(&name) {
        true => shared.long_work.clone().acquire_owned().await.ok(),
        false => None,
    };
    let answer = move || (requests::answer(&shared, &name, body), permit).0;
    match tokio::task::spawn_blocking(answer).await {
        Ok(Ok(answer)) => Json(answer).into_response(),
        Ok(Err(cause)) => (StatusCode::BAD_REQUEST, cause).into_response(),
        Err(_) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
    }
}
