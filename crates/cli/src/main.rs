//! The `tiltyard` program: arguments in, tables out.

mod arguments;
mod commands;
mod failure;
mod show;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use arguments::{Arguments, Command};
use clap::Parser;
use commands::Done;
use failure::Failure;

fn main() -> ExitCode {
    let done = match Arguments::parse_from(arguments::words()).command {
        None => Ok(commands::welcome::run()),
        Some(Command::Play(play)) => commands::play::run(&play),
        Some(Command::Replay(replay)) => commands::replay::run(&replay),
        Some(Command::Odds(odds)) => commands::odds::run(&odds),
        Some(Command::Eval(eval)) => commands::eval::run(&eval),
        Some(Command::Check(check)) => commands::check::run(&check),
        Some(Command::New(new)) => commands::new::run(&new),
    };
    match done.and_then(print) {
        Ok(status) => status,
        Err(failure) => {
            show::message(&failure.text);
            ExitCode::from(2)
        }
    }
}

fn print(done: Done) -> Result<ExitCode, Failure> {
    let mut out = anstream::stdout().lock();
    match out.write_all(done.text.as_bytes()).and_then(|()| out.flush()) {
        // A reader such as `head` has had all that it wanted.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Failure::new("cannot write the result", error)),
        _ => Ok(ExitCode::from(u8::from(!done.passed))),
    }
}
