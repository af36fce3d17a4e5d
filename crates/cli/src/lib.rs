//! The `tiltyard` program: arguments in, tables out.
//!
//! This library is internal to Tiltyard and may change in any release.

mod arguments;
mod commands;
mod failure;
mod files;
mod games;
mod interrupt;
mod lsp;
mod progress;
mod show;
mod vocabulary;

use std::ffi::OsString;
use std::io::{ErrorKind, Seek, Write};

use arguments::{Arguments, Command};
use clap::Parser;
use commands::Done;
use failure::Failure;
use tiltyard::tools::model::{limits, stack};

/// Gives the exit status. The first word is the program's name. It takes the process for its own, signals and all.
pub fn main(words: Vec<OsString>) -> u8 {
    tiltyard::allow_machine_code(true);
    // The first thread has only what the system gives it, which on Windows is 1 MB.
    stack::to_run(limits::DEPTH, || run(words))
}

fn run(words: Vec<OsString>) -> u8 {
    let done = match Arguments::parse_from(words.into_iter().map(arguments::unflagged)).command {
        None => Ok(commands::welcome::run()),
        Some(Command::Play(play)) => commands::play::run(&play),
        Some(Command::Replay(replay)) => commands::replay::run(&replay),
        Some(Command::Routine(routine)) => commands::routine::run(&routine),
        Some(Command::Odds(odds)) => commands::odds::run(&odds),
        Some(Command::Eval(eval)) => commands::eval::run(&eval),
        Some(Command::Check(check)) => commands::check::run(&check),
        Some(Command::Matrix(matrix)) => commands::matrix::run(&matrix),
        Some(Command::Sweep(sweep)) => commands::sweep::run(&sweep),
        Some(Command::Best(best)) => commands::best::run(&best),
        Some(Command::Choices(choices)) => commands::choices::run(&choices),
        Some(Command::Weights(weights)) => commands::weights::run(&weights),
        Some(Command::Tune(tune)) => commands::tune::run(&tune),
        Some(Command::Diff(diff)) => commands::diff::run(&diff),
        Some(Command::Report(report)) => commands::report::run(&report),
        Some(Command::Castle(castle)) => games::castle::run(&castle),
        Some(Command::Trainer(trainer)) => games::trainer::run(&trainer),
        Some(Command::Wild(wild)) => games::wild::run(&wild),
        Some(Command::Serve(serve)) => commands::serve::run(&serve),
        Some(Command::Format(format)) => commands::format::run(&format),
        Some(Command::Lsp(_)) => lsp::run(),
        Some(Command::New(new)) => commands::new::run(&new),
    };
    let status = done.and_then(print).inspect(|_| {
        if interrupt::has_come() {
            show::message(&format!("\n{}: this is only what was known at Ctrl-C.", show::bold("stopped")));
        }
    });
    let status = status.unwrap_or_else(|failure| {
        show::message(&failure.text);
        2
    });
    interrupt::end_if_come();
    status
}

fn print(done: Done) -> Result<u8, Failure> {
    let write = || {
        // Data goes out untouched, since taking the colours out of it could change a name.
        if let Some(mut data) = done.data {
            std::io::stdout().write_all(done.mark.as_bytes())?;
            data.rewind()?;
            std::io::copy(&mut data, &mut std::io::stdout().lock())?;
        }
        let mut out = anstream::stdout().lock();
        out.write_all(done.text.as_bytes()).and_then(|()| out.flush())
    };
    match write() {
        // A reader such as `head` has had all that it wanted.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Failure::new("cannot write the result", error)),
        _ => Ok(u8::from(!done.passed)),
    }
}
