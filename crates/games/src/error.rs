//! Why nothing happened. An action that ends in any of these has changed nothing.

use std::fmt;

#[derive(Clone, Debug)]
pub enum Error {
    /// The move is against the rules, or names something that is not there.
    Refused { title: String, advice: String },
    /// The file cannot be used.
    Save { title: String, advice: String },
    /// The pack has a mistake, or lacks something that the game needs.
    Rules(Box<tiltyard::Error>),
}

pub type Result<T> = std::result::Result<T, Error>;

pub(crate) fn refuse<T>(title: impl Into<String>, advice: impl Into<String>) -> Result<T> {
    Err(Error::Refused { title: title.into(), advice: advice.into() })
}

impl Error {
    pub(crate) fn damaged(why: impl fmt::Display) -> Error {
        Error::Save {
            title: "the save is damaged".into(),
            advice: format!("{why}; go back to a copy of it, or start again"),
        }
    }
}

impl From<tiltyard::Error> for Error {
    fn from(error: tiltyard::Error) -> Error {
        Error::Rules(Box::new(error))
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Error {
        use rusqlite::ErrorCode::*;
        let (title, advice) = match error.sqlite_error_code() {
            Some(DatabaseBusy | DatabaseLocked) => {
                ("the save is in use", "another program has held it for a minute; try again")
            }
            Some(ReadOnly | PermissionDenied | CannotOpen) => {
                ("the save cannot be changed", "it or its folder is read-only")
            }
            Some(DiskFull | SystemIoFailure) => {
                ("the save cannot be written", "the disk may be full; nothing was changed")
            }
            _ => return Error::damaged(error),
        };
        Error::Save { title: title.into(), advice: advice.into() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Error::Refused { title, advice } | Error::Save { title, advice } => write!(f, "{title}: {advice}"),
            Error::Rules(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Error {}
