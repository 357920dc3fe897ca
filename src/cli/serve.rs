//! `serve`: the table in a browser.

use super::arguments::Serve;
use super::output::{Finished, Output};
use super::play;
use crate::disk;
use crate::server::{self, Host, Preferences, Server};
use serde_json::json;

pub fn run(out: &Output, serve: &Serve) -> Finished {
    let fail = |error| out.fail(error);
    let secret = disk::secret(&server::new_secret().map_err(fail)?, serve.new_secret);
    let server = Server::bind(serve.port, serve.lan, secret).map_err(fail)?;
    let (table, inputs) = (&serve.table, &serve.table.start.inputs);
    let manner = play::manner(&table.manner, true);
    let mut fight = match (&serve.rules, &serve.resume) {
        (Some(rules), _) => Some(play::start(out, rules, table, manner)?),
        (None, Some(file)) => Some(play::reopen(out, file.as_deref(), manner)?),
        (None, None) => None,
    };
    fight.iter_mut().for_each(|fight| fight.table.trace = table.manner.trace);
    let keeping = match play::keeping(table) {
        disk::Keeping::At(_) if fight.is_some() => disk::Keeping::Usual("fight".to_owned()),
        keeping => keeping,
    };
    let preferences = Preferences { manner, trace: table.manner.trace, seed: inputs.seed, keeping };
    let mut host =
        Host::new(fight, preferences, disk::read_bestiaries(&inputs.bestiary).map_err(fail)?);
    let lan = serve.lan.then(server::lan_address).flatten();
    let players =
        format!("http://{}:{}/", lan.unwrap_or(std::net::Ipv4Addr::LOCALHOST), server.port);
    if out.json {
        out.data(&json!({"dm": server.dm_address(), "players": players}))?;
    } else {
        out.lines([format!("DM:      {}", server.dm_address()), format!("Players: {players}")])?;
        out.lines(lan.and_then(|_| server::qr_code(&players)))?;
        out.note(match (serve.lan, lan) {
            (true, None) => {
                "This machine is on no network, so only it can show the players' screen."
            }
            (true, Some(_)) => "Keep the DM's address to yourself. Ctrl-C stops.",
            (false, _) => {
                "With --lan, phones on your network can show the players' screen. Ctrl-C stops."
            }
        });
    }
    if !serve.no_open && open::that_detached(server.dm_address()).is_err() {
        out.note("No browser could be opened. Go to the DM's address yourself.");
    }
    host.players_address = players;
    server.run(host).map_err(fail)
}
