//! Which battle is being looked at, and who is in it.

use maud::{Markup, html};
use tiltyard::tools::PackTools;
use tiltyard::tools::model::{Argument, Parameter, Program, Type, Value, Wording};
use tiltyard::{Call, Pack};
use tiltyard_lab::{Lineup, Showing};

use super::spelling::in_tilt;
use crate::address::Address;
use crate::problem::{Problem, Result};
use crate::widgets::{choices, select, text_field};

pub struct Sides {
    pub battle: String,
    battles: Vec<String>,
    pub all: Vec<Side>,
}

pub struct Side {
    pub parameter: Parameter,
    /// As the battle takes it.
    pub argument: String,
    /// The rows or the enum's values that it may be, each as an argument and by name.
    pub choices: Vec<(String, String)>,
}

fn choices_for(program: &Program, ty: &Type) -> Vec<(String, String)> {
    match ty {
        Type::Enum(of) => choices(of.names().map(|name| (name, name))),
        Type::Bool => choices([(true, true), (false, false)]),
        _ => {
            let tables = program.all_tables().iter().filter(|table| table.can_fill(ty));
            let rows = tables.flat_map(|table| (0..table.rows.len()).map(move |at| (table, at)));
            choices(rows.map(|(table, at)| (program.row_argument(table, at), table.label(at))))
        }
    }
}

impl Side {
    pub fn name(&self) -> &str {
        self.choices.iter().find(|(argument, _)| *argument == self.argument).map_or(&self.argument, |(_, name)| name)
    }

    fn value(&self, pack: &Pack) -> Option<Value> {
        pack.program().fixed_value(None, &self.argument.as_str().into(), &self.parameter.ty).ok()
    }

    fn takes_rows(&self) -> bool {
        !self.choices.is_empty() && matches!(self.parameter.ty, Type::Record(_) | Type::List(_))
    }
}

impl Sides {
    pub fn of(pack: &Pack, address: &Address) -> Result<Sides> {
        let (program, given) = (pack.program(), address.all("arg"));
        let battles: Vec<String> = pack.battles().into_iter().map(|battle| battle.name).collect();
        if battles.is_empty() {
            let advice = "Add one to its rules, as in `battle fight() { return win }`.";
            return Err(Problem::new("This pack has no battle", advice));
        }
        let (battle, parameters) = program.parameters(address.get("battle"))?;
        let side = |(at, parameter): (usize, &Parameter)| {
            let choices = choices_for(program, &parameter.ty);
            let alike_before = parameters[..at].iter().filter(|other| other.ty == parameter.ty).count();
            let ten = Value::Int(10).widened(&parameter.ty);
            let low = parameter.bounds.as_ref().filter(|it| !it.contains(&ten)).map(|it| program.literal(&it.low));
            let usual = match (choices.get(alike_before).or(choices.first()), &parameter.ty) {
                (Some((argument, _)), _) => argument.as_str(),
                (_, Type::Int | Type::Float) => low.as_deref().unwrap_or("10"),
                (_, ty) if ty.inside().is_some() => "none",
                _ => "",
            };
            let argument = match given.get(at).map_or(usual, |given| given.trim()) {
                typed if choices.is_empty() && !typed.is_empty() => in_tilt(program, typed, &parameter.ty),
                chosen => chosen.into(),
            };
            Side { argument, parameter: parameter.clone(), choices }
        };
        Ok(Sides { all: parameters.iter().enumerate().map(side).collect(), battle, battles })
    }

    pub fn arguments(&self) -> Vec<String> {
        self.all.iter().map(|side| side.argument.clone()).collect()
    }

    /// As a claim would call it. A side that has no value yet stands there by its name.
    pub fn in_tilt(&self, pack: &Pack) -> String {
        let literal = |side: &Side| match side.value(pack) {
            Some(value) => pack.program().literal(&value),
            None => side.parameter.name.to_string(),
        };
        format!("{}({})", self.battle, self.all.iter().map(literal).collect::<Vec<_>>().join(", "))
    }

    pub fn call(&self, pack: &Pack) -> Result<Call> {
        match self.all.iter().find(|side| side.argument.is_empty()) {
            Some(Side { parameter: Parameter { name, ty, .. }, .. }) => Err(Problem::new(
                format!("`{name}` needs a value"),
                match ty {
                    Type::List(_) => format!("Type {} into its field, as in `[A, B]`.", ty.described()),
                    _ => format!("Type {} into its field, as you would in a sheet or in Tilt.", ty.described()),
                },
            )),
            None => Ok(pack.battle(Some(&self.battle), &self.arguments())?),
        }
    }

    /// Those that have one.
    pub fn values(&self, pack: &Pack) -> Vec<Value> {
        self.all.iter().filter_map(|side| side.value(pack)).collect()
    }

    /// The places of the two that a table's rows take in a matrix, or of as many as there are.
    pub fn seats(&self) -> Vec<usize> {
        (0..self.all.len()).filter(|&at| self.all[at].takes_rows()).take(2).collect()
    }

    pub fn can_change_seats(&self) -> bool {
        matches!(self.seats()[..], [a, b] if self.all[a].parameter.ty == self.all[b].parameter.ty)
    }

    /// With a table's rows taking turns in these places.
    pub fn lineup(&self, open: &[usize], metric: Option<&str>) -> Lineup {
        let mut arguments: Vec<Argument> = self.all.iter().map(|side| Argument::written(&side.argument)).collect();
        open.iter().for_each(|&at| arguments[at] = "_".into());
        Lineup { battle: Some(self.battle.clone()), arguments, metric: metric.map(String::from), ..Lineup::default() }
    }

    /// As the address asks for it, against the one opponent or against them all.
    pub fn question(&self, address: &Address) -> Lineup {
        let opponent = self.seats().into_iter().skip(1).filter(|_| address.get("against").is_some());
        self.lineup(&opponent.collect::<Vec<_>>(), address.get("metric"))
    }

    /// The names of those for whom it is a win and a loss, if the battle is between two of a kind.
    pub fn rivals(&self) -> Option<[&str; 2]> {
        let [first, second, others @ ..] = &self.all[..] else { return None };
        // Beside a third, such as a boss, the two may well be allies.
        if others.iter().any(|other| matches!(other.parameter.ty, Type::Record(_) | Type::List(_))) {
            return None;
        }
        (first.takes_rows() && first.parameter.ty == second.parameter.ty && first.name() != second.name())
            .then(|| [first.name(), second.name()])
    }

    /// An error of this battle, with the dice that lead to it.
    pub fn blame(&self, pack: &Pack, error: tiltyard::Error) -> Problem {
        let wording = Wording::Battle { name: Some(self.battle.clone()), arguments: self.arguments() };
        let showing = Showing { wording, settings: pack.settings().to_vec(), players: None, until: None, dice: None };
        tiltyard_lab::Error { cause: Box::new(error), showing: Some(Box::new(showing)) }.into()
    }

    /// The fields of all but those in the `hidden` places.
    pub fn fields(&self, hidden: &[usize]) -> Markup {
        html! {
            @if self.battles.len() > 1 {
                div data-clears="arg" {
                    (select("battle", "Battle", &self.battle, &choices(self.battles.iter().map(|name| (name, name)))))
                }
            }
            @for (at, Side { parameter: Parameter { name, ty, .. }, argument, choices }) in self.all.iter().enumerate() {
                @if hidden.contains(&at) {
                    input type="hidden" name="arg" value=(argument);
                } @else if choices.is_empty() {
                    (text_field("arg", &format!("{name}: {ty}"), Some(argument), ""))
                } @else {
                    (select("arg", &format!("{name}: {ty}"), argument, choices))
                }
            }
        }
    }

    /// The fields that [`Sides::question`] reads.
    pub fn question_fields(&self, address: &Address) -> Markup {
        let (against, opponent) = (address.get("against"), self.seats().get(1).copied());
        html! {
            (self.fields(opponent.filter(|_| against.is_some()).as_slice()))
            @if opponent.is_some() {
                (select("against", "Against", against.map_or("", |_| "all"), &choices([("", "this one"), ("all", "everyone")])))
            }
            (text_field("metric", "Measure", address.get("metric"), "win"))
        }
    }
}
