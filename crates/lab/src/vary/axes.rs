//! Several things that are varied together, and the pack and the question at each *point*: one value of each.

use std::sync::Arc;

use tiltyard::Pack;
use tiltyard::tools::PackTools;
use tiltyard_lang::suggest::{self, counted};
use tiltyard_lang::{Argument, Parameter, Program, Value};

use super::{Varied, Vary, Wanted};
use crate::family::Family;
use crate::lineup::{Breadth, Place, Question, written};
use crate::seating::{Seating, is_seat};
use crate::{DialValue, Error, Lineup, Result};

#[derive(Clone)]
pub(crate) struct Axes {
    pub pack: Pack,
    /// None has a range without a step.
    pub all: Arc<[Varied]>,
    /// If any is an argument: the matchups, which have the user's own value for it, or else its first.
    pub seating: Option<Seating>,
    /// Whether the pack and the arguments as they were given make a battle.
    pub has_base: bool,
}

/// Steps through a range of floats that has none of its own.
const USUAL_STEPS: f64 = 20.0;

/// An index for each size. The first changes fastest.
pub(crate) fn point_numbered(mut number: usize, sizes: &[usize]) -> Vec<usize> {
    let mut point = vec![0; sizes.len()];
    for (index, size) in point.iter_mut().zip(sizes) {
        (*index, number) = (number % size, number / size);
    }
    point
}

/// The place of the argument that a request is for. A table's name stands for the one that its rows can take.
fn place_of(program: &Program, request: &Vary, parameters: &[Parameter], given: &[Argument]) -> Option<usize> {
    let Some(table) = table_of(program, request) else {
        return parameters.iter().position(|it| it.name == request.name);
    };
    let fitting = (0..parameters.len()).filter(|at| table.can_fill(&parameters[*at].ty));
    fitting.max_by_key(|at| given.get(*at).is_some_and(is_seat))
}

fn table_of<'p>(program: &'p Program, request: &Vary) -> Option<&'p tiltyard_lang::Table> {
    let is_alone = request.is_by && matches!(request.values, Wanted::Usual);
    program.all_tables().iter().find(|table| is_alone && table.names.table == request.name)
}

/// The battle that has an argument for each of these, with its parameters.
fn battle_with(program: &Program, lineup: &Lineup, requests: &[&Vary]) -> Result<(String, Vec<Parameter>)> {
    let others = program.battles().into_iter().map(|battle| battle.name);
    let names: Vec<String> = match &lineup.battle {
        Some(name) => vec![name.clone()],
        None => program.first_battles().into_iter().map(String::from).chain(others).collect(),
    };
    let all = names.iter().map(|name| program.parameters(Some(name))).collect::<std::result::Result<Vec<_>, _>>()?;
    let lacks = |parameters: &[Parameter], request: &Vary| place_of(program, request, parameters, &[]).is_none();
    if let Some(found) = all.iter().find(|(_, own)| requests.iter().all(|request| !lacks(own, request))) {
        return Ok(found.clone());
    }
    let odd = requests.iter().find(|request| all.iter().all(|(_, own)| lacks(own, request)));
    let Some(request) = odd.or(requests.first()) else { return Ok(program.parameters(None)?) };
    let error = |title: String, advice: String| {
        Error::in_given(program.vocabulary(), (request.term(), &request.text), title, advice)
    };
    let tables = program.all_tables().iter().filter(|_| request.is_by).map(|table| table.names.table.as_str());
    let names = all.iter().flat_map(|(_, own)| own).map(|parameter| parameter.name.as_str()).chain(tables);
    Err(match suggest::nearest(&request.name, names) {
        _ if odd.is_none() => {
            error("no one battle has all the arguments that are varied".into(), "vary those of one".into())
        }
        _ if table_of(program, request).is_some() => {
            let advice =
                format!("to put its rows in a cell or a param, name that, as in `Knight.weapon={}`", request.name);
            error(format!("the battle has no argument that takes a row of `{}`", request.name), advice)
        }
        Some(meant) => error(format!("there is no `{}` to vary", request.name), format!("did you mean `{meant}`?")),
        None => return program.dials(request.term(), &request.name).map(|_| Default::default()).map_err(Error::from),
    })
}

/// A param comes before an argument of the same name.
fn is_argument(program: &Program, request: &Vary) -> bool {
    let is_word = request.name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    let is_no_dial = || table_of(program, request).is_some() || program.dials(request.term(), &request.name).is_err();
    request.is_argument || is_word && is_no_dial()
}

/// The places of the varied arguments that the user has left out: the last, as many as are missing.
fn left_out(lineup: &Lineup, parameters: &[Parameter], is_varied: impl Fn(usize) -> bool) -> Vec<usize> {
    let missing = parameters.len().saturating_sub(lineup.arguments.len());
    (0..parameters.len()).rev().filter(|at| is_varied(*at)).take(missing).collect()
}

fn all_but(parameters: &[Parameter], places: &[usize]) -> Vec<Parameter> {
    parameters.iter().enumerate().filter(|(at, _)| !places.contains(at)).map(|(_, it)| it.clone()).collect()
}

impl Lineup {
    /// Those of its battle, but for any that are varied and left out. There are none if it has no battle.
    pub fn parameters_given(&self, program: &Program, requests: &[Vary]) -> Vec<Parameter> {
        let varied: Vec<&Vary> = requests.iter().filter(|request| is_argument(program, request)).collect();
        let parameters = battle_with(program, self, &varied).map(|(_, all)| all).unwrap_or_default();
        let is_varied = |at| varied.iter().any(|it| place_of(program, it, &parameters, &self.arguments) == Some(at));
        all_but(&parameters, &left_out(self, &parameters, is_varied))
    }
}

impl Axes {
    pub fn new(pack: &Pack, lineup: &Lineup, requests: &[Vary]) -> Result<Axes> {
        let program = pack.program();
        let is_argument = |request: &Vary| is_argument(program, request);
        let of_arguments: Vec<&Vary> = requests.iter().filter(|request| is_argument(request)).collect();
        let battle = (!of_arguments.is_empty()).then(|| battle_with(program, lineup, &of_arguments)).transpose()?;
        let parameters = battle.as_ref().map_or(&[][..], |(_, parameters)| parameters);
        let each = requests.iter().map(|request| {
            let place = place_of(program, request, parameters, &lineup.arguments).filter(|_| is_argument(request));
            let parameter = place.map(|place| (place, &parameters[place]));
            let of_rows = parameter.filter(|_| table_of(program, request).is_some()).map(|(_, parameter)| Vary {
                name: parameter.name.clone(),
                values: Wanted::List(vec![request.name.as_str().into()]),
                ..request.clone()
            });
            let vary = Varied::read(program, of_rows.as_ref().unwrap_or(request), parameter)?;
            Ok(Varied { values: vary.values.in_steps(USUAL_STEPS), ..vary })
        });
        let mut axes = Axes { pack: pack.clone(), all: Varied::each_once(each)?.into(), seating: None, has_base: true };
        if let Some((battle, parameters)) = battle {
            let arguments = axes.arguments(lineup, &battle, &parameters)?;
            let varied = axes.all.iter().filter_map(|vary| vary.argument).collect();
            let seating = Lineup { battle: Some(battle), arguments, ..lineup.clone() }.grid(pack)?;
            axes.seating = Some(Seating { varied, ..seating.within_limit() });
        }
        Ok(axes)
    }

    /// One for each parameter. One that is varied may have been left out, or given as `_`.
    fn arguments(&mut self, lineup: &Lineup, battle: &str, parameters: &[Parameter]) -> Result<Vec<Argument>> {
        let (program, varied) = (self.pack.program(), |at: usize| self.all.iter().find(|it| it.argument == Some(at)));
        let left_out = left_out(lineup, parameters, |at| varied(at).is_some());
        let others = all_but(parameters, &left_out);
        let places: Vec<Place> = lineup.places(program, &others, Breadth::Grid);
        if places.len() != others.len() {
            let names = others.iter().map(|parameter| format!("{}: {}", parameter.name, parameter.ty));
            let title = format!("besides what is varied, `{battle}` takes {}", counted(others.len(), "argument"));
            return Err(Error::plain(
                title,
                format!("give a value for each of {}", names.collect::<Vec<_>>().join(", ")),
            ));
        }
        let (mut given, mut has_base) = (written(program, &others, &places, Breadth::Grid).into_iter(), true);
        let arguments = (0..parameters.len()).filter_map(|at| {
            let own = if left_out.contains(&at) { None } else { given.next() };
            let Some(vary) = varied(at).filter(|_| own.as_ref().is_none_or(is_seat)) else { return own };
            has_base = false;
            Some(program.following_argument(&vary.values.get(0)))
        });
        let arguments = arguments.collect();
        self.has_base = has_base;
        Ok(arguments)
    }

    pub fn sizes(&self) -> Vec<usize> {
        self.all.iter().map(|vary| vary.values.len()).collect()
    }

    pub fn names(&self) -> Vec<String> {
        self.all.iter().map(|vary| vary.name.clone()).collect()
    }

    pub fn values(&self, point: &[usize]) -> Vec<Value> {
        self.all.iter().zip(point).map(|(vary, index)| vary.values.get(*index)).collect()
    }

    pub fn settings(&self, point: &[usize]) -> Vec<DialValue> {
        self.all.iter().zip(self.values(point)).map(|(vary, value)| vary.setting(value)).collect()
    }

    pub fn pack_at(&self, values: &[Value]) -> Result<Pack> {
        let turned: Vec<_> = self.all.iter().zip(values).flat_map(|(vary, value)| vary.turned(value)).collect();
        Ok(if turned.is_empty() { self.pack.clone() } else { self.pack.with_dials(&turned)? })
    }

    /// The pack with these values, and the question with them.
    pub fn case<'q>(&self, question: &Question<'q>, values: &[Value]) -> Result<(Pack, Question<'q>)> {
        let mut question = question.clone();
        for (vary, value) in self.all.iter().zip(values) {
            if let Some((seating, at)) = question.seating.as_mut().zip(vary.argument) {
                seating.arguments[at] = self.pack.program().following_argument(value);
            }
        }
        Ok((self.pack_at(values)?, question))
    }

    pub fn family(&self, question: &Question) -> Arc<Family> {
        let (axes, seating) = (self.clone(), question.seating.clone());
        Family::of_cases((&self.pack, question), self.sizes(), move |point| {
            let (pack, question) =
                axes.case(&Question { seating: seating.clone(), metric: None }, &axes.values(point)).ok()?;
            Some((pack, question.seating))
        })
    }
}
