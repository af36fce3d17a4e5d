//! `tiltyard serve`

use std::io::{self, ErrorKind, Write};
use std::path::Path;

use tiltyard_studio::{Studio, first_page, listen};

use super::Done;
use crate::arguments::Serve;
use crate::failure::Failure;
use crate::show;

pub fn run(serve: &Serve) -> Result<Done, Failure> {
    let players = serve.who.players()?;
    let studio = Studio::open(&serve.pack, Path::new(""))?;
    if !serve.set.is_empty() {
        crate::vocabulary::load(&serve.pack)?.with_settings(&serve.set)?;
    }
    let failure = |error: io::Error| {
        let title = serve.port.map_or("cannot open the studio".into(), |port| format!("cannot listen on port {port}"));
        match error.kind() {
            ErrorKind::AddrInUse => Failure::new(title, "another program has it; name another, or leave --port out"),
            _ => Failure::new(title, error),
        }
    };
    let listener = listen(serve.port).map_err(failure)?;
    let address = first_page(listener.local_addr().map_err(failure)?.port(), &serve.set, players.as_ref());
    // Whoever reads the address may close the pipe, and still want the studio.
    match writeln!(io::stdout(), "The studio is at {address}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => return Err(super::unwritten(error)),
        _ => {}
    }
    show::message("Press Ctrl-C to stop it.");
    if !serve.no_open && open::that_detached(&address).is_err() {
        show::message("No browser could be started, so open that address yourself.");
    }
    studio.serve(listener).map_err(|error| Failure::new("the studio did not stop cleanly", error))?;
    Ok(Done::text(String::new()))
}
