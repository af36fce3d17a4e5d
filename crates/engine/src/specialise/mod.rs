//! Turns a query into a routine: calls are written out, records and lists become registers, and constants fold.
//!
//! A value here is a flat row of slots, laid out as [`tiltyard_lang::Type::size`] counts it. The unused end of a list
//! is always zero, so that equal lists have equal words and the solver can merge them.

mod anonymous;
mod bags;
mod builder;
mod calls;
mod choices;
mod control;
mod expressions;
mod faces;
mod filters;
mod fusion;
mod layout;
mod lists;
mod merge_sort;
mod pauses;
mod places;
mod pools;
mod resizing;
mod sorting;
mod teams;
mod template;
mod tracks;

use std::sync::Arc;

use tiltyard_lang::numbering::{Kept, numbered};
use tiltyard_lang::order::{self, Unseen};
use tiltyard_lang::suggest::grouped;
use tiltyard_lang::tree::Function;
use tiltyard_lang::{Diagnostic, Query, Span, Track, Type, Value};

use crate::optimise::{classes, opposed, optimise, overkill, telescope};
use crate::routine::{Exit, LogSite, Reason, Routine, Slot, Variable};
use bags::Bags;
use builder::Builder;
use faces::Faces;
use teams::Teams;
pub use template::{Inputs, Shared};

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
    /// To be made into a [`crate::game::Game`], which stops at each choice. For any other purpose the routine chooses by
    /// itself: see [`Options::rates`].
    Game,
}

/// The most ops that a query may come to with every call written out.
const CODE_LIMIT: usize = 1_000_000;
/// The same for one with inputs. Less of it folds away, and it is only ever interpreted.
const CODE_LIMIT_WITH_INPUTS: usize = 5 * CODE_LIMIT;

struct Lowering<'q> {
    query: &'q Query,
    purpose: Purpose,
    code: Builder,
    frame: calls::Frame<'q>,
    constants: layout::Constants,
    /// The slots of each of a template's open constants.
    open: Vec<Arc<[Slot]>>,
    logs: Vec<LogSite>,
    variables: Vec<Variable>,
    /// The register of each of the query's tracks, if it is kept in one.
    tracks: Vec<Option<Slot>>,
    chosen: Option<(usize, &'q Value)>,
    watches: Vec<tracks::Watch<'q>>,
    bags: Bags,
    pools: pools::Pools,
    teams: &'q mut Teams,
    faces: &'q mut Faces,
    has_bags: bool,
    /// How many copies of the present code the unrolled loops around it make.
    copies: usize,
    in_log: bool,
    rates: [bool; 2],
    pauses: pauses::Pauses<'q>,
    solving: Option<Solving<'q>>,
    /// The register of a goal that is kept in one.
    goal_so_far: Option<Slot>,
    /// The innermost `loop` or `while` around the present code.
    open_loop: Option<Span>,
}

impl Purpose {
    fn is_solved(self) -> bool {
        !matches!(self, Purpose::Log | Purpose::Run | Purpose::Game)
    }
}

/// What a routine is to be made of, besides its query and its purpose.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'q> {
    /// Whether the query is one of the pack's own functions, whose arguments become the routine's inputs. Only the
    /// interpreter can run such a routine.
    pub takes_inputs: bool,
    /// Makes this one of [`Routine::tracks`] hold the number of this one key, and have no keys itself.
    pub chosen: Option<(usize, &'q Value)>,
    /// For each side, whether it follows its ratings. Otherwise it takes an option at random, by a draw of the dice.
    pub rates: [bool; 2],
    /// Makes a game from which the solver's routine can be had too.
    pub solving: Option<Solving<'q>>,
    /// Leaves it as it is first written, to be looked at.
    pub is_unoptimised: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Solving<'q> {
    /// One of [`Routine::tracks`], and perhaps one of its keys.
    pub goal: Option<(usize, Option<&'q Value>)>,
    /// Whether the goal is kept in a register, as one that is set and not only added to must be.
    pub keeps_goal: bool,
    /// The track whose distribution is wanted.
    pub detail: Option<usize>,
}

pub fn specialise(query: &Query, purpose: Purpose) -> Result<Routine, Diagnostic> {
    specialise_with(query, purpose, Options::default())
}

pub fn specialise_with(query: &Query, purpose: Purpose, options: Options) -> Result<Routine, Diagnostic> {
    let hidden = order::hidden(&query.function)?;
    let function = &match purpose {
        Purpose::Solve | Purpose::Detail(_) => hidden.rewritten(&query.function, Unseen::Drawn),
        Purpose::Game => hidden.rewritten(&query.function, Unseen::Marked),
        Purpose::Log | Purpose::Run | Purpose::Witness => query.function.clone(),
    };
    let function = &match purpose {
        Purpose::Solve | Purpose::Detail(_) if function.arguments == 0 => numbered(function, Kept::InPiles),
        Purpose::Run if function.arguments == 0 => numbered(function, Kept::InVariables),
        _ => function.clone(),
    };
    let (mut teams, mut faces) = (Teams::default(), Faces::default());
    let mut routine = lowered(query, (function, None), purpose, options, &mut teams, &mut faces)?;
    let sorts_teams = teams.choose(&routine);
    let mut again = |faces: &mut Faces| lowered(query, (function, None), purpose, options, &mut teams, faces).ok();
    let by_faces = faces.has_chosen().then(|| again(&mut faces).filter(|routine| faces.confirm(routine))).flatten();
    if let Some(sorted) = sorts_teams.then(|| again(&mut Faces::default())).flatten() {
        routine = sorted;
    }
    routine.has_other_draws |= !hidden.is_empty();
    Ok(match by_faces {
        Some(by_faces) => Routine { plain: Some(routine.into()), ..by_faces },
        None => routine,
    })
}

/// `function` is the query's, rewritten for the purpose; or a template's, with its open constants.
fn lowered(
    query: &Query,
    (function, open): (&Function, Option<&template::Open>),
    purpose: Purpose,
    options: Options,
    teams: &mut Teams,
    faces: &mut Faces,
) -> Result<Routine, Diagnostic> {
    let Options { chosen, rates, solving, .. } = options;
    let room = if options.takes_inputs { CODE_LIMIT_WITH_INPUTS } else { CODE_LIMIT };
    let mut code = Builder::new(room);
    let inputs = function.locals[..function.arguments].to_vec();
    let given = inputs.iter().map(|input| (0..input.ty.size()).map(|_| code.input()).collect()).collect();
    // The solver's shortcuts rest on the values of constants, and a template is never solved.
    let is_for_odds = matches!(purpose, Purpose::Solve | Purpose::Detail(_)) && open.is_none();
    let (constants, open) = open.map(|open| open.laid_out(&mut code)).unwrap_or_default();
    let filled = 0..code.registers();
    let is_kept = |track: usize| !purpose.is_solved() || purpose == Purpose::Detail(track);
    let tracks = (0..function.tracks.len()).map(|track| is_kept(track).then(|| code.variable(Slot::ZERO))).collect();
    let goal_so_far = solving.filter(|solving| solving.keeps_goal).map(|_| code.variable(Slot::ZERO));
    let detail = if let Purpose::Detail(track) = purpose { Some(track) } else { solving.and_then(|it| it.detail) };
    let rounded = detail.map(|track| function.tracks[track]).filter(|&track| query.tracks[track].ty == Type::Float);
    let sorts = is_for_odds || solving.is_some();
    let bags = if sorts { Bags::of(function, rounded, rates, is_for_odds) } else { Bags::default() };
    (teams.anonymity.rounded, teams.anonymity.rates) = (rounded, rates.contains(&true));
    teams.start_afresh();
    let mut lowering = Lowering {
        query,
        purpose,
        code,
        frame: calls::Frame::new(function),
        constants,
        open,
        logs: Vec::new(),
        variables: Vec::new(),
        tracks,
        chosen,
        watches: Vec::new(),
        bags,
        pools: Default::default(),
        teams,
        faces,
        has_bags: false,
        copies: 1,
        in_log: false,
        rates,
        pauses: Default::default(),
        solving,
        goal_so_far,
        open_loop: None,
    };
    let [mut results, changed] = match options.takes_inputs {
        true => lowering.called_by_host(given),
        false => [lowering.value(&function.body), Vec::new()],
    };
    lowering.pause_at_end(Reason::AllOver, &results, &function.result);
    results.extend(lowering.tracks.iter().flatten().chain(&changed));
    lowering.code.end(Exit::Return(results));

    let too_large = |limit: &str| {
        let diagnostic = Diagnostic::error("these rules are too large once every call is written out");
        diagnostic
            .at(function.body.span, format!("the limit is {limit}"))
            .note("call big functions from fewer places, use smaller lists, or go through a large table with `for`")
    };
    let Lowering { code, constants, logs, variables, has_bags, pauses, pools, .. } = lowering;
    let (blocks, registers, sites) =
        code.finish().ok_or_else(|| too_large(&format!("{} operations", grouped(room as u64))))?;
    let mut tracks: Vec<Track> = function.tracks.iter().map(|&track| query.tracks[track].clone()).collect();
    chosen.into_iter().for_each(|(track, _)| tracks[track].key = None);
    let mut routine = Routine {
        blocks,
        registers,
        sites,
        logs,
        texts: constants.texts,
        variables,
        given: filled,
        inputs,
        pauses: pauses.all,
        result: query.function.result.clone(),
        has_other_draws: has_bags,
        plain: None,
        tracks,
        detail: if let Purpose::Detail(track) = purpose { Some(track) } else { None },
    };
    let is_by_faces = faces.has_chosen();
    if !is_by_faces {
        faces.choose(&routine);
    }
    let improve = |routine: &mut Routine| {
        classes::round(routine, &pools.entries);
        if is_for_odds {
            overkill::forget(routine, &teams.sorting);
        }
        optimise(routine, purpose.is_solved())?;
        if is_by_faces {
            telescope::collapse(routine);
            optimise(routine, true)?;
        }
        if is_for_odds { opposed::merge(routine) } else { Ok(()) }
    };
    match if options.is_unoptimised { Ok(()) } else { improve(&mut routine) } {
        // A host may give a list of thousands, all of it live in every block. The interpreter runs that as it stands.
        Err(limit) if !options.takes_inputs => Err(too_large(&limit.to_string())),
        _ => Ok(routine),
    }
}
