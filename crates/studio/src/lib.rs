//! The studio: the lab and the four games, in a browser.
//!
//! The lab's pages are those of `tiltyard-pages`. A view is all in its address, so the server keeps next to nothing.
//!
//! This crate is internal to Tiltyard and may change in any release.

mod assets;
mod games;
mod guard;
mod layout;
mod notices;
mod page;
mod server;
mod stream;
mod watch;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, RwLock};

use address::Address;
use axum::serve::ListenerExt;
use tiltyard_pages::{address, art, job, lab, locked, problem, viewer, widgets};
use tokio::sync::Semaphore;
use watch::Watched;

/// Tried in turn when no port is named, so that a bookmark usually still works the next day.
const USUAL_PORTS: std::ops::Range<u16> = 7117..7137;
/// How many jobs may run at once. The others wait.
const JOBS: usize = 3;

pub struct Studio {
    path: PathBuf,
    /// The folder of the games' saves.
    saves: PathBuf,
    watched: Mutex<Watched>,
    notices: Mutex<notices::Notices>,
    wild: Mutex<Option<games::wild::Running>>,
    turns: Semaphore,
    /// Held during an action, which may be writing files, so that a signal to stop waits for it.
    acting: RwLock<()>,
}

/// Listens on this computer alone.
pub fn listen(port: Option<u16>) -> io::Result<TcpListener> {
    let bind = |port: u16| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    port.map_or_else(|| USUAL_PORTS.into_iter().find_map(|port| bind(port).ok()).map_or_else(|| bind(0), Ok), bind)
}

/// The address of the first page, with these trial changes and players.
pub fn first_page(port: u16, settings: &[String], players: Option<&tiltyard::Players>) -> String {
    format!(
        "http://127.0.0.1:{port}{}",
        Address::of(lab::PAGES[0].path, "").with_all("set", settings).with_players(players)
    )
}

impl Studio {
    /// A pack with a mistake in it opens too, and shows the mistake.
    pub fn open(pack: &Path, saves: &Path) -> Result<Studio, tiltyard::Error> {
        Ok(Studio {
            path: pack.into(),
            saves: saves.into(),
            watched: Mutex::new(Watched::new(pack)?),
            notices: Mutex::default(),
            wild: Mutex::default(),
            turns: Semaphore::new(JOBS),
            acting: RwLock::default(),
        })
    }

    /// Goes on until Ctrl-C, or until it is told to stop or its terminal is closed.
    pub fn serve(self, listener: TcpListener) -> io::Result<()> {
        let studio = Arc::new(self);
        let routes = server::routes(studio.clone(), listener.local_addr()?.port());
        listener.set_nonblocking(true)?;
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        let runtime = runtime
            .enable_all()
            .max_blocking_threads(JOBS + 8)
            .thread_stack_size(tiltyard::tools::model::limits::STACK)
            .build()?;
        let served = runtime.block_on(async {
            // A job's small messages would otherwise wait for one another.
            let listener = tokio::net::TcpListener::from_std(listener)?.tap_io(|stream| _ = stream.set_nodelay(true));
            tokio::select! {
                served = axum::serve(listener, routes) => served,
                stopped = stop_signal() => stopped,
            }
        });
        runtime.shutdown_background();
        let _no_more_actions = studio.acting.write();
        served.and(games::wild::save_running(&studio).map_err(io::Error::other))
    }
}

#[cfg(unix)]
async fn stop_signal() -> io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};
    let outlives_its_terminal = ignores_hangups();
    let (mut terminated, mut hung_up) = (signal(SignalKind::terminate())?, signal(SignalKind::hangup())?);
    tokio::select! {
        interrupted = tokio::signal::ctrl_c() => interrupted,
        _ = terminated.recv() => Ok(()),
        _ = hung_up.recv(), if !outlives_its_terminal => Ok(()),
    }
}

/// Whether it was started with `nohup`, which leaves SIGHUP ignored. That is the lowest bit of the mask, where Linux shows it.
#[cfg(unix)]
fn ignores_hangups() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    mask.is_some_and(|mask| mask & 1 == 1)
}

#[cfg(windows)]
async fn stop_signal() -> io::Result<()> {
    let mut closed = tokio::signal::windows::ctrl_close()?;
    tokio::select! {
        interrupted = tokio::signal::ctrl_c() => interrupted,
        _ = closed.recv() => Ok(()),
    }
}
