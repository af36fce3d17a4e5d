//! The `tiltyard` program: arguments in, tables out.

mod arguments;
mod commands;
mod failure;
mod files;
mod games;
mod interrupt;
mod progress;
mod show;
mod vocabulary;

use std::io::{ErrorKind, Seek, Write};
use std::process::ExitCode;

use arguments::{Arguments, Command};
use clap::Parser;
use commands::Done;
use failure::Failure;
use tiltyard::tools::model::{limits, stack};

/// A small battle is solved in tens of microseconds, a quarter of which the system's allocator would take.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    // The first thread has only what the system gives it, which on Windows is 1 MB.
    stack::to_run(limits::DEPTH, run)
}

fn run() -> ExitCode {
    let done = match Arguments::parse_from(arguments::words()).command {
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
        Some(Command::New(new)) => commands::new::run(&new),
    };
    let status = done.and_then(print).inspect(|_| {
        if interrupt::has_come() {
            show::message(&format!("\n{}: this is only what was known at Ctrl-C.", show::bold("stopped")));
        }
    });
    let status = status.unwrap_or_else(|failure| {
        show::message(&failure.text);
        ExitCode::from(2)
    });
    interrupt::end_if_come();
    status
}

fn print(done: Done) -> Result<ExitCode, Failure> {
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
        _ => Ok(ExitCode::from(u8::from(!done.passed))),
    }
}
