//! Turns a query into a routine: calls are written out, records and lists become registers, and constants fold.
//!
//! A value here is a flat row of slots, laid out as [`tiltyard_lang::Type::size`] counts it. The unused end of a list
//! is always zero, so that equal lists have equal words and the solver can merge them.

mod builder;
mod calls;
mod control;
mod expressions;
mod layout;
mod lists;
mod places;

use tiltyard_lang::suggest::grouped;
use tiltyard_lang::tree::TrackId;
use tiltyard_lang::{Diagnostic, Query};

use crate::optimise::optimise;
use crate::routine::{Exit, LogSite, Routine, Slot, Variable};
use builder::Builder;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// To be played with its log.
    Log,
    /// To be played or simulated with no log.
    Run,
    /// To be solved, with the means of its tracks.
    Solve,
    /// To be solved for the distribution of one of [`Routine::tracks`], whose word follows the result.
    Detail(usize),
}

/// The most ops that a query may come to with every call written out.
const CODE_LIMIT: usize = 1_000_000;

/// A track by one of these names numbers the rounds of the log.
const ROUND_TRACKS: [&str; 2] = ["rounds", "turns"];

struct Lowering<'q> {
    query: &'q Query,
    purpose: Purpose,
    code: Builder,
    frame: calls::Frame<'q>,
    constants: layout::Constants,
    logs: Vec<LogSite>,
    variables: Vec<Variable>,
    /// The register of each of the query's tracks, if it is kept in one.
    tracks: Vec<Option<Slot>>,
    /// How many copies of the present code the unrolled loops around it make.
    copies: usize,
    in_log: bool,
}

impl Purpose {
    fn is_solved(self) -> bool {
        matches!(self, Purpose::Solve | Purpose::Detail(_))
    }
}

pub fn specialise(query: &Query, purpose: Purpose) -> Result<Routine, Diagnostic> {
    let function = &query.function;
    let mut code = Builder::new(CODE_LIMIT);
    let is_kept = |track: usize| !purpose.is_solved() || purpose == Purpose::Detail(track);
    let tracks = (0..function.tracks.len()).map(|track| is_kept(track).then(|| code.variable(Slot::ZERO))).collect();
    let mut lowering = Lowering {
        query,
        purpose,
        code,
        frame: calls::Frame::new(function),
        constants: layout::Constants::default(),
        logs: Vec::new(),
        variables: Vec::new(),
        tracks,
        copies: 1,
        in_log: false,
    };
    let mut results = lowering.value(&function.body);
    results.extend(lowering.tracks.iter().flatten());
    lowering.code.end(Exit::Return(results));

    let too_large = |limit: &str| {
        let diagnostic = Diagnostic::error("these rules are too large once every call is written out");
        diagnostic
            .at(function.body.span, format!("the limit is {limit}"))
            .note("call big functions from fewer places, or use smaller lists")
    };
    let Lowering { code, constants, logs, variables, .. } = lowering;
    let (blocks, registers, sites) =
        code.finish().ok_or_else(|| too_large(&format!("{} operations", grouped(CODE_LIMIT as u64))))?;
    let tracks = function.tracks.iter().map(|&track| query.tracks[track].clone()).collect();
    let mut routine = Routine {
        blocks,
        registers,
        sites,
        logs,
        texts: constants.texts,
        variables,
        result: function.result.clone(),
        tracks,
    };
    optimise(&mut routine, purpose.is_solved()).map_err(|limit| too_large(&limit.to_string()))?;
    Ok(routine)
}

impl Lowering<'_> {
    /// A track's position among the query's own.
    fn own_track(&self, track: TrackId) -> usize {
        self.query.function.tracks.iter().position(|own| *own == track).expect("a function lists its callees' tracks")
    }

    /// The number of the round that is being played, or 0.
    fn round(&self) -> Slot {
        let tracks = || self.query.function.tracks.iter().map(|&track| &self.query.tracks[track]);
        let counts =
            |name: &&str| tracks().position(|track| track.name == *name && track.ty == tiltyard_lang::Type::Int);
        ROUND_TRACKS.iter().find_map(counts).and_then(|track| self.tracks[track]).unwrap_or(Slot::ZERO)
    }
}
