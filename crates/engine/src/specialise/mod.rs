//! Turns a query into a routine: calls are written out, records and lists become registers, and constants fold.
//!
//! A value here is a flat row of slots, laid out as [`tiltyard_lang::Type::size`] counts it. The unused end of a list
//! is always zero, so that equal lists have equal words and the solver can merge them.

mod bags;
mod builder;
mod calls;
mod control;
mod expressions;
mod layout;
mod lists;
mod places;
mod resizing;
mod sorting;
mod tracks;

use tiltyard_lang::suggest::grouped;
use tiltyard_lang::{Diagnostic, Query, Track, Type, Value};

use crate::optimise::optimise;
use crate::routine::{Exit, LogSite, Routine, Slot, Variable};
use bags::Bags;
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
    /// To be solved with every list in its true order, so that the dice that lead to an error can be played.
    Witness,
}

/// The most ops that a query may come to with every call written out.
const CODE_LIMIT: usize = 1_000_000;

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
    chosen: Option<(usize, &'q Value)>,
    bags: Bags,
    has_bags: bool,
    /// How many copies of the present code the unrolled loops around it make.
    copies: usize,
    in_log: bool,
}

impl Purpose {
    fn is_solved(self) -> bool {
        !matches!(self, Purpose::Log | Purpose::Run)
    }
}

pub fn specialise(query: &Query, purpose: Purpose) -> Result<Routine, Diagnostic> {
    specialise_for_key(query, purpose, None)
}

/// With `chosen`, that one of [`Routine::tracks`] holds the number of that one key, and has no keys itself.
pub fn specialise_for_key<'q>(
    query: &'q Query,
    purpose: Purpose,
    chosen: Option<(usize, &'q Value)>,
) -> Result<Routine, Diagnostic> {
    let function = &query.function;
    let mut code = Builder::new(CODE_LIMIT);
    let is_kept = |track: usize| !purpose.is_solved() || purpose == Purpose::Detail(track);
    let tracks = (0..function.tracks.len()).map(|track| is_kept(track).then(|| code.variable(Slot::ZERO))).collect();
    let bags = match purpose {
        Purpose::Solve => Bags::of(function, None),
        Purpose::Detail(track) => {
            Bags::of(function, Some(function.tracks[track]).filter(|&track| query.tracks[track].ty == Type::Float))
        }
        Purpose::Log | Purpose::Run | Purpose::Witness => Bags::default(),
    };
    let mut lowering = Lowering {
        query,
        purpose,
        code,
        frame: calls::Frame::new(function),
        constants: layout::Constants::default(),
        logs: Vec::new(),
        variables: Vec::new(),
        tracks,
        chosen,
        bags,
        has_bags: false,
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
    let Lowering { code, constants, logs, variables, has_bags, .. } = lowering;
    let (blocks, registers, sites) =
        code.finish().ok_or_else(|| too_large(&format!("{} operations", grouped(CODE_LIMIT as u64))))?;
    let mut tracks: Vec<Track> = function.tracks.iter().map(|&track| query.tracks[track].clone()).collect();
    chosen.into_iter().for_each(|(track, _)| tracks[track].key = None);
    let mut routine = Routine {
        blocks,
        registers,
        sites,
        logs,
        texts: constants.texts,
        variables,
        result: function.result.clone(),
        has_bags,
        tracks,
    };
    optimise(&mut routine, purpose.is_solved()).map_err(|limit| too_large(&limit.to_string()))?;
    Ok(routine)
}
