//! Writes random, well-typed programs that use the whole language.

mod choices;
mod expressions;

use fastrand::Rng;

#[derive(Clone, Copy, PartialEq)]
pub enum Flavour {
    /// Huge numbers, endless loops and `uniform`: many battles fail or are unfinished.
    Wild,
    /// Few and small draws, and loops that end, so that every path can be listed.
    Tame,
}

#[derive(Clone, Copy, PartialEq)]
enum Ty {
    Int,
    Float,
    Bool,
    Element,
    Text,
    Unit,
    Few,
    Many,
    Floats,
    Team,
    Grid,
    Stats,
    Dice,
    Outcome,
}

use Ty::*;

const TYPES: [Ty; 16] =
    [Int, Int, Int, Int, Float, Bool, Element, Text, Unit, Few, Many, Floats, Team, Grid, Stats, Dice];

const PRELUDE: &str = r#"
enum Element { fire, water, leaf }
record Unit { name: text = "Imp", hp: int, top: int = hp + 1, luck: float = 25%, element: Element = fire, marks: [int; ..2] = [] }
table units: Unit = [Unit(hp: 3, name: "Ant"), Unit(name: "Imp", hp: 5, element: leaf, marks: [1]), Unit(name: "Orc", hp: 2, luck: 0.5)]
fn kept(d: Dice) -> Dice { return d }
fn throw(d: Dice) -> int { return roll(d + 1) }
fn total(xs: [int]) -> int {
  var sum = 0
  for x in xs { sum += mod(x, 7) }
  return sum
}
"#;

impl Ty {
    fn name(self) -> &'static str {
        match self {
            Int => "int",
            Float => "float",
            Bool => "bool",
            Element => "Element",
            Text => "text",
            Unit => "Unit",
            Few => "[int; ..4]",
            Many => "[int; ..11]",
            Floats => "[float; 3]",
            Team => "[Unit; ..4]",
            Grid => "[[int; ..4]; 2]",
            Stats => "[int; Element]",
            Dice => "Dice",
            Outcome => "Outcome",
        }
    }

    fn item(self) -> Option<Ty> {
        match self {
            Few | Many => Some(Int),
            Floats => Some(Float),
            Team => Some(Unit),
            Grid => Some(Few),
            _ => None,
        }
    }
}

struct Writer {
    rng: Rng,
    flavour: Flavour,
    /// Each with its type, and whether it can be changed.
    variables: Vec<(String, Ty, bool)>,
    functions: Vec<(Vec<(Ty, bool)>, Ty)>,
    names: usize,
    result: Ty,
    loops: usize,
    /// Inside a log, where nothing may draw or change.
    is_quiet: bool,
    draws_left: usize,
    /// Whether about half of its draws are players' choices instead.
    has_choices: bool,
}

pub fn program(seed: u64, flavour: Flavour) -> String {
    written(seed, flavour, false)
}

/// A program that has choices, and no shuffles.
pub fn game(seed: u64, flavour: Flavour) -> String {
    written(seed, flavour, true)
}

fn written(seed: u64, flavour: Flavour, has_choices: bool) -> String {
    let draws_left = if flavour == Flavour::Tame { 6 } else { usize::MAX };
    let mut writer = Writer {
        rng: Rng::with_seed(seed),
        flavour,
        variables: Vec::new(),
        functions: Vec::new(),
        names: 0,
        result: Int,
        loops: 0,
        is_quiet: false,
        draws_left,
        has_choices,
    };
    let mut source = PRELUDE.to_owned();
    for number in 0..writer.rng.usize(0..4) {
        let parameters: Vec<(Ty, bool)> =
            (0..writer.rng.usize(0..4)).map(|_| (writer.any(&TYPES), writer.rng.u8(0..3) == 0)).collect();
        let result = writer.any(&TYPES);
        let declared: Vec<String> = parameters
            .iter()
            .map(|&(ty, changeable)| {
                format!("{}{}: {}", if changeable { "var " } else { "" }, writer.declare(ty, changeable), ty.name())
            })
            .collect();
        source +=
            &format!("fn f{number}({}) -> {} {{\n{}}}\n", declared.join(", "), result.name(), writer.body(result, 3));
        writer.functions.push((parameters, result));
    }
    writer.draws_left = writer.draws_left.max(4);
    let first: String = [Int, Int, Unit, Few, Team].map(|ty| writer.variable(ty, true)).concat();
    source + &format!("battle fight() {{\n{first}{}}}\n", writer.body(Outcome, 7))
}

impl Writer {
    fn any<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn is_wild(&mut self, one_in: u32) -> bool {
        self.flavour == Flavour::Wild && self.rng.u32(..one_in) == 0
    }

    fn declare(&mut self, ty: Ty, changeable: bool) -> String {
        self.names += 1;
        self.variables.push((format!("v{}", self.names), ty, changeable));
        format!("v{}", self.names)
    }

    fn variable(&mut self, ty: Ty, changeable: bool) -> String {
        let value = self.expr(ty, 2);
        format!(
            "{} {}: {} = {value}\n",
            if changeable { "var" } else { "let" },
            self.declare(ty, changeable),
            ty.name()
        )
    }

    fn body(&mut self, result: Ty, statements: usize) -> String {
        self.result = result;
        let mut text: String = (0..self.rng.usize(1..=statements)).map(|_| self.statement(2)).collect();
        if result == Outcome {
            text += &format!("track last = {}\n", self.expr(Int, 2));
        }
        text += &format!("return {}\n", self.expr(result, 2));
        self.variables.clear();
        text
    }

    fn block(&mut self, depth: usize) -> String {
        let visible = self.variables.len();
        let text: String = (0..self.rng.usize(1..=3)).map(|_| self.statement(depth)).collect();
        self.variables.truncate(visible);
        format!("{{\n{text}}}")
    }

    fn looped(&mut self, head: String, variable: Option<(Ty, bool)>, depth: usize) -> String {
        let name = variable.map(|(ty, changeable)| self.declare(ty, changeable));
        self.loops += 1;
        let body = self.block(depth);
        self.loops -= 1;
        name.iter().for_each(|_| _ = self.variables.pop());
        format!("{} {body}", head.replace('@', &name.unwrap_or_default()))
    }

    fn statement(&mut self, depth: usize) -> String {
        let (ty, inner) = (self.any(&TYPES), depth.saturating_sub(1));
        let text = match self.rng.usize(..if depth == 0 { 11 } else { 18 }) {
            0 | 1 => {
                let changeable = self.rng.bool();
                return self.variable(ty, changeable);
            }
            2 | 3 => self.place(ty, true).map(|place| format!("{place} = {}", self.expr(ty, 2))),
            4 | 5 => self
                .place(Int, true)
                .map(|place| format!("{place} {} {}", self.any(&["+=", "-=", "-=", "*="]), self.expr(Int, 2))),
            6 => {
                let (name, ty) = self.any(&[
                    ("whole", Int),
                    ("last", Int),
                    ("part", Float),
                    ("by_name[$x]", Int),
                    ("by_kind[$e]", Float),
                    ("by_turn[$i]", Int),
                ]);
                let name = self.filled(name, 0);
                Some(format!("track {name} {} {}", self.any(&["+=", "+=", "=", "-="]), self.expr(ty, 1)))
            }
            7 => {
                self.is_quiet = true;
                let value = self.expr(ty, 1).replace('\n', " ");
                self.is_quiet = false;
                Some(format!("log note \"it is {{ {value} }}\""))
            }
            8 => self.list_change(),
            9 => self.call(ty, 1).map(|call| format!("let _ = {call}")),
            10 if self.loops > 0 => {
                Some(format!("if {} {{ {} }}", self.expr(Bool, 1), self.any(&["break", "continue"])))
            }
            10 => Some(format!(
                "if {} and {} {{ return {} }}",
                self.expr(Bool, 1),
                self.expr(Bool, 1),
                self.expr(self.result, 1)
            )),
            11 | 12 => Some(format!("if {} {}", self.expr(Bool, 2), self.block(inner))),
            13 => Some(format!(
                "if {} {} else if {} {} else {}",
                self.expr(Bool, 2),
                self.block(inner),
                self.expr(Bool, 1),
                self.block(inner),
                self.block(inner)
            )),
            14 => {
                let high = if self.is_wild(4) {
                    "12".into()
                } else {
                    format!("{}({}, 3)", self.any(&["min", "mod"]), self.expr(Int, 1))
                };
                let head = format!("for @ in {}{}{high}", self.rng.u8(0..2), self.any(&["..", "..<"]));
                Some(self.looped(head, Some((Int, false)), inner))
            }
            15 => {
                let list = self.any(&[Few, Team, Floats, Grid]);
                let variable = self
                    .variables
                    .iter()
                    .position(|(_, ty, changeable)| *ty == list && *changeable)
                    .filter(|_| self.rng.bool());
                let head = match variable {
                    Some(at) => format!("for var @ in {}", self.variables[at].0),
                    None => format!("for @ in {}", self.typed(list, 1)),
                };
                // The list stays readable, but only its items can be changed.
                variable.into_iter().for_each(|at| self.variables[at].2 = false);
                let text = self.looped(head, list.item().map(|item| (item, variable.is_some())), inner);
                variable.into_iter().for_each(|at| self.variables[at].2 = true);
                Some(text)
            }
            16 if self.is_wild(2) => {
                let outer = std::mem::take(&mut self.loops);
                let head = format!("while {}", self.expr(Bool, 2));
                self.loops = outer;
                Some(self.looped(head, None, inner))
            }
            16 => {
                let (start, count) = (self.expr(Int, 1), self.declare(Int, false));
                let body = self.looped(String::new(), None, inner);
                Some(format!("var {count} = mod({start}, 3)\nwhile {count} > 0 {{\n{count} -= 1\nif true {body}\n}}"))
            }
            _ => Some(format!(
                "match {} {{\nfire | leaf => {}\nwater => {}\n}}",
                self.expr(Element, 1),
                self.block(inner),
                self.block(inner)
            )),
        };
        text.map_or(String::new(), |text| text + "\n")
    }

    fn list_change(&mut self) -> Option<String> {
        let list = self.any(&[Few, Few, Many, Team]);
        let (place, item) = (self.place(list, true)?, self.expr(list.item()?, 1));
        let has_room = format!("{place}.len() < {}", if list == Many { 11 } else { 4 });
        let (guard, change) = match self.rng.u8(..8) {
            0 | 1 => (has_room, format!("{place}.push({item})")),
            2 => (has_room, format!("{place}.insert({}, {item})", self.index())),
            3 => (has_room, format!("{place} += [{item}]")),
            4 => (
                format!("{place}.len() > 2"),
                format!(
                    "track last += {}",
                    if list == Team { format!("{place}.pop().hp") } else { format!("{place}.pop()") }
                ),
            ),
            5 if self.draws_left > 0 => {
                self.draws_left -= 1;
                (format!("{place}.len() > 2"), format!("let _ = {place}.take_random()"))
            }
            6 => ("true".into(), format!("{place}.clear()\n{place} = {}", self.expr(list, 1))),
            _ => (format!("{place}.len() > 1"), format!("let _ = {place}.remove({})", self.index())),
        };
        Some(if self.rng.u8(..10) == 0 { change } else { format!("if {guard} {{ {change} }}") })
    }

    fn index(&mut self) -> String {
        match self.rng.u8(..40) {
            0 => self.expr(Int, 0),
            1..20 => format!("mod({}, 2)", self.expr(Int, 0)),
            _ => self.rng.u8(..2).to_string(),
        }
    }

    /// A variable of this type, or a part of one.
    fn place(&mut self, ty: Ty, changeable: bool) -> Option<String> {
        let mut places = Vec::new();
        for (name, own, _) in self.variables.iter().filter(|(_, _, can_change)| *can_change || !changeable) {
            let (unit, own) =
                if *own == Team && ty != Team { (format!("{name}[@]"), Unit) } else { (name.clone(), *own) };
            places.extend(match (own, ty) {
                _ if own == ty => Some(unit),
                (Unit, Int) => Some(format!("{unit}.hp")),
                (Unit, Float) => Some(format!("{unit}.luck")),
                (Unit, Element) => Some(format!("{unit}.element")),
                (Unit, Text) => Some(format!("{unit}.name")),
                (Grid, Int) => Some(format!("{name}[@][@]")),
                (Stats, Int) => Some(format!("{name}[[water, leaf][@]]")),
                _ => (own.item() == Some(ty)).then(|| format!("{name}[@]")),
            });
        }
        let mut place = self.rng.choice(places)?;
        while place.contains('@') {
            // An index is kept shallow, or indices inside indices would never end.
            let hidden = self.variables.clone();
            self.variables.retain(|(_, ty, _)| *ty == Int);
            place = place.replacen('@', &self.index(), 1);
            self.variables = hidden;
        }
        Some(place)
    }

    fn call(&mut self, ty: Ty, depth: usize) -> Option<String> {
        let fitting = (0..self.functions.len()).filter(|&number| self.functions[number].1 == ty && !self.is_quiet);
        let number = self.rng.choice(fitting.collect::<Vec<_>>())?;
        let (mut arguments, mut roots) = (Vec::new(), Vec::new());
        for (ty, changeable) in self.functions[number].0.clone() {
            let argument = if changeable { self.place(ty, true)? } else { self.expr(ty, depth) };
            if changeable {
                // Two items of one list are allowed, unless the checker can see that they are the same.
                let (root, is_computed) = (argument.split(['.', '[']).next()?.to_owned(), argument.contains("[mod("));
                if roots.iter().any(|(other, was_computed)| *other == root && !(is_computed && *was_computed))
                    || argument.contains("][")
                {
                    return None;
                }
                roots.push((root, is_computed));
            }
            arguments.push(argument);
        }
        Some(format!("f{number}({})", arguments.join(", ")))
    }
}
