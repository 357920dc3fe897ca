//! Serves the pages, and carries their requests to the app.
#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "a front end may")]

mod address;
mod assets;
mod guard;
mod routes;

pub use address::{lan_address, qr_code};

use crate::app::App;
use crate::disk::{Disk, time};
use crate::source::{Code, Diagnostic};
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;

const USUAL_PORT: u16 = 4720;
/// Rules are checked by recursion, so each thread needs as much stack as a main one.
const STACK_BYTES: usize = 16 << 20;

pub struct Server {
    listener: TcpListener,
    pub port: u16,
    secret: String,
}

fn cannot(what: &str, error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(Code::Unreadable, format!("{what}: {error}"))
}

impl Server {
    /// With no port it takes the usual one, or any if that is busy.
    pub fn bind(port: Option<u16>, lan: bool, secret: String) -> Result<Self, Diagnostic> {
        let host = if lan { Ipv4Addr::UNSPECIFIED } else { Ipv4Addr::LOCALHOST };
        let on = |port: u16| TcpListener::bind(SocketAddr::from((host, port)));
        let bound =
            port.map_or_else(|| on(USUAL_PORT).or_else(|_| on(0)), on).and_then(|listener| {
                listener.set_nonblocking(true)?;
                Ok(Self { port: listener.local_addr()?.port(), listener, secret })
            });
        bound.map_err(|error| {
            cannot(&format!("Port {} cannot be used", port.unwrap_or(USUAL_PORT)), error)
                .help("Choose another with `--port`. `--port 0` finds a free one.")
        })
    }

    pub fn dm_address(&self) -> String {
        format!("http://127.0.0.1:{}/dm/{}/", self.port, self.secret)
    }

    /// Serves until Ctrl-C, and then closes the save.
    pub fn run(self, app: App<Disk>) -> Result<(), Diagnostic> {
        let failed = |error: std::io::Error| cannot("The server stopped", error);
        let mut runtime = tokio::runtime::Builder::new_multi_thread();
        let runtime =
            runtime.enable_all().thread_stack_size(STACK_BYTES).build().map_err(failed)?;
        let shared = Arc::new(routes::Shared::new(app, self.secret));
        let served = runtime.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            tokio::spawn(routes::tell_players(shared.clone()));
            let service =
                routes::router(&shared).into_make_service_with_connect_info::<guard::Door>();
            tokio::select! {
                served = axum::serve(listener, service) => served,
                stopped = tokio::signal::ctrl_c() => stopped,
            }
        });
        let closed = shared.app().close(Some(time()));
        runtime.shutdown_background();
        served.map_err(failed).and(closed)
    }
}

/// A hundred and twenty-eight bits from the system, in hexadecimal.
pub fn new_secret() -> Result<String, Diagnostic> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| cannot("No secret can be made", error))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}
