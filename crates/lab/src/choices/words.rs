//! A battle's choices as people read them: in the terminal, the report and the studio alike.

use tiltyard::Side;
use tiltyard_lang::suggest::listed;

use super::{Choices, Estimate, Judgement, Mistake, Picture, SIDES, Skill, Used};
use crate::chart::{Chart, Lines, Plot, Regions, Series, Tone, shortened};
use crate::{Figure, Sureness, Unit, digits};

/// A table. Its first row is the headings, and all but its first `names` columns and its last are figures.
pub struct Section {
    pub heading: String,
    pub names: usize,
    pub rows: Vec<Vec<String>>,
    pub note: String,
}

const MOST_OPTIONS: usize = 40;
const LONGEST_VALUE: usize = 200;
const MISLED: &str = "A worse player beats the search here, so it is far from best play. The rating may mislead it.";

impl Estimate {
    fn shown(&self, scale: f64) -> String {
        match self.error {
            Some(error) => format!("~{}", digits::amount(scale * self.mean, Some(scale * error), false)),
            None if self.mean == 0.0 => "0".into(),
            None if scale * self.mean < 0.005 => "<0.01".into(),
            None => format!("{:.2}", scale * self.mean),
        }
    }
}

impl Judgement {
    pub fn words(self) -> &'static str {
        if self == Judgement::AlwaysBest { "always best" } else { "never worth taking" }
    }
}

impl Choices {
    fn for_side(&self, text: &str, side: Side) -> String {
        if self.has_two_sides { format!("{text}, for the {} side", side.name()) } else { text.into() }
    }

    fn gain(&self) -> String {
        self.goal.as_ref().map_or("edge".into(), |goal| format!("`{goal}`"))
    }

    pub fn sides(&self) -> impl Iterator<Item = Side> {
        SIDES.into_iter().filter(|side| self.skill.iter().any(|it| it.side == *side))
    }

    pub fn skill_of(&self, side: Side) -> Vec<&Skill> {
        self.skill.iter().filter(|it| it.side == side).collect()
    }

    pub fn skill_table(&self, side: Side) -> Section {
        let all = self.skill_of(side);
        type Column = fn(&Skill) -> &Figure;
        let mut columns: Vec<(&str, Column)> = vec![
            ("wins", |it| &it.win),
            ("loses", |it| &it.loss),
            ("draws", |it| &it.draw),
            ("stalemates", |it| &it.stalemate),
        ];
        columns.retain(|(name, of)| ["wins", "loses"].contains(name) || all.iter().any(|it| of(it).value > 0.0));
        columns.push((self.goal.as_deref().unwrap_or("edge"), |it| &it.edge));
        let rows = all.iter().map(|it| {
            let figures = columns.iter().map(|(_, of)| of(it).with_interval());
            [it.player.clone()].into_iter().chain(figures).chain([String::new()]).collect()
        });
        let headings =
            ["player"].into_iter().chain(columns.iter().map(|(name, _)| *name)).chain([""]).map(String::from);
        let against = all.first().filter(|_| self.has_two_sides).map(|it| format!(" against {}", it.against));
        let note = match &self.goal {
            Some(_) if side == Side::Second => "The goal is turned round, as this side sees it.",
            Some(_) => "",
            None => "The edge is wins less losses, in points.",
        };
        let is_misled = self.reason.is_some() && all.iter().any(|it| it.edge.minus(&all[0].edge).side_of(0.0) > 0);
        Section {
            heading: self.for_side("How much skill matters", side) + &against.unwrap_or_default(),
            names: 1,
            rows: [headings.collect()].into_iter().chain(rows).collect(),
            note: [note, if is_misled { MISLED } else { "" }].join(" ").trim().into(),
        }
    }

    /// For each player, from 0 to 1: its chance to win, or how far it gets from the least of the goal to the most.
    pub fn bars(&self, side: Side) -> Vec<f64> {
        let edges = || self.skill_of(side).into_iter().map(|it| it.edge.value);
        let (least, most) = (edges().fold(0.0, f64::min), edges().fold(f64::MIN, f64::max));
        let share =
            |it: &Skill| if self.goal.is_some() { (it.edge.value - least) / (most - least) } else { it.win.value };
        self.skill_of(side).into_iter().map(share).collect()
    }

    pub fn options_table(&self, side: Side) -> Section {
        let all: Vec<&Used> = self.options.iter().filter(|it| it.side == side).collect();
        let has_bans = all.iter().any(|it| it.ban_cost.is_some());
        let row = |it: &&Used| {
            let share = match it.taken.mean / it.offered.mean {
                share if share.is_nan() => "-".into(),
                0.0 => "0%".into(),
                share => digits::pick(if share > 1.0 - 1e-12 { 1.0 } else { share }),
            };
            let cost = it.ban_cost.as_ref().map(|cost| cost.signed().trim_start_matches('+').to_owned());
            let verdict = it.verdict.map_or("", Judgement::words);
            let share = if it.taken.error.is_some() { format!("~{share}") } else { share };
            let figures = [it.offered.shown(1.0), it.taken.shown(1.0), share, cost.unwrap_or_default()];
            [it.choice.clone(), it.option.clone()].into_iter().chain(figures).chain([verdict.into()]).collect()
        };
        let headings = ["choice", "option", "offered", "taken", "share", if has_bans { "ban costs" } else { "" }, ""];
        let mut note = String::from("Offered and taken are times in a battle.");
        if self.skill_of(side).first().is_some_and(|it| it.stalemate.value > 0.0) {
            note += " Once it is stalled for good, they are not counted.";
        }
        if has_bans {
            let unit = if self.goal.is_some() { "" } else { ", in points" };
            note += &format!(" A ban costs so much {}{unit}, though the side makes the best of it.", self.gain());
        }
        if all.len() > MOST_OPTIONS {
            note += &format!(" The JSON has {} more options.", all.len() - MOST_OPTIONS);
        }
        let player = self.skill_of(side).first().map_or("", |it| &it.player);
        Section {
            heading: self
                .for_side(&format!("What {} takes", if player == "best" { "best play" } else { player }), side),
            names: 2,
            rows: [headings.map(String::from).into()]
                .into_iter()
                .chain(all.iter().take(MOST_OPTIONS).map(row))
                .collect(),
            note,
        }
    }

    /// What it gets wrong, and where.
    pub fn mistake_lines(&self, mistake: &Mistake) -> [String; 2] {
        let Mistake { choice, rated, better, loss, state, .. } = mistake;
        let loss = match &self.goal {
            Some(_) => format!("{} of {}", loss.shown(1.0), self.gain()),
            None => format!("{} points of edge", loss.shown(100.0)),
        };
        let who = if self.has_two_sides { format!("The {} side", mistake.side.name()) } else { "It".into() };
        let better = better.as_ref().map_or("a mix".into(), |better| format!("`{better}`"));
        let foreseen = if mistake.is_foreseen { " to a side that foresees it" } else { "" };
        let state = state.iter().map(|(name, value)| format!("{name} {}", shortened(value, LONGEST_VALUE)));
        let what =
            format!("{who} takes `{rated}` for `{choice}` where {better} is better, and loses {loss}{foreseen}.");
        [what, Vec::from_iter(state).join(", ")]
    }

    pub fn about_ratings(&self) -> &[String] {
        &self.about_ratings
    }

    /// How sure it is, and what it leaves out.
    pub fn last_lines(&self) -> Vec<String> {
        let reason = self.reason.iter().map(|why| format!("It was not solved, because {why}."));
        [self.sureness.describe("figures", self.seed)].into_iter().chain(reason).chain(self.left_out.clone()).collect()
    }

    pub fn picture_heading(&self, picture: &Picture) -> String {
        let at = if picture.at.is_empty() { String::new() } else { format!(", at {}", picture.at.join(", ")) };
        self.for_side(&format!("The best option for `{}`{at}", picture.choice), picture.side)
    }

    /// The curves of skill, and then the pictures.
    pub fn charts(&self) -> Vec<Chart> {
        let pictures = self.pictures.iter().map(|picture| Chart {
            title: self.picture_heading(picture).replace('`', ""),
            note: picture.doubt("A pale cell").unwrap_or_default().replace('`', ""),
            plot: Plot::Regions(Regions(picture.clone())),
        });
        self.sides().map(|side| self.curve(side)).chain(pictures).collect()
    }

    fn curve(&self, side: Side) -> Chart {
        let all = self.skill_of(side);
        let figure = |it: &Skill| if self.goal.is_some() { it.edge.clone() } else { it.win.clone() };
        let points = all.iter().filter_map(|it| Some((it.sloppiness?, figure(it)))).collect();
        let rated =
            all.iter().filter(|it| it.sloppiness.is_none()).flat_map(|it| [0.0, 1.0].map(|at| (at, figure(it))));
        let series = vec![
            Series { name: "sloppy".into(), tone: Tone::For, points },
            Series { name: "rated".into(), tone: Tone::Neither, points: rated.collect() },
        ];
        let note = Sureness::of(series[0].points.iter().map(|(_, figure)| figure)).describe("points", self.seed);
        let (across, up) = ("how often a random option is taken".into(), self.goal.clone().unwrap_or("wins".into()));
        let lines =
            Lines { across, across_unit: Unit::Share, up, series, marks: Vec::new(), notches: Default::default() };
        Chart {
            title: format!("{} in {}", self.skill_table(side).heading, self.battle),
            note,
            plot: Plot::Lines(lines),
        }
    }
}

impl Picture {
    /// Whether a cell's option is the best in all its positions.
    pub fn is_sure(share: f64) -> bool {
        share > 1.0 - 1e-9
    }

    /// What it means that a cell is not sure, if any is not. `mark` says how such a one is shown.
    pub fn doubt(&self, mark: &str) -> Option<String> {
        let has_any = self.share.iter().flatten().flatten().any(|share| *share > 0.0 && !Picture::is_sure(*share));
        let why = match &self.others[..] {
            [] => String::new(),
            others => format!(" The pick may also depend on {}.", listed(others.iter().map(String::as_str))),
        };
        let what = if self.others.is_empty() && self.across.step == 1 && self.up.step == 1 {
            "the option that has the largest share of a mix"
        } else {
            "the option that is best in the most positions there, however likely they are"
        };
        has_any.then(|| format!("{mark} has {what}.{why}"))
    }

    /// A capital letter for each option, from its own name if it can be. Any past the 26th share a `*`.
    pub fn letters(&self) -> Vec<char> {
        let own = |name: &str| Vec::from_iter(name.to_ascii_uppercase().chars().filter(char::is_ascii_alphabetic));
        let names: Vec<Vec<char>> = self.options.iter().map(|name| own(name)).collect();
        let mut letters = Vec::new();
        for (at, name) in names.iter().enumerate() {
            // Another option's first letter would be taken for that one.
            let misleads =
                |letter: &char| (0..names.len()).any(|other| other != at && names[other].first() == Some(letter));
            let mut all = name.iter().copied().filter(|letter| !misleads(letter)).chain('A'..='Z');
            letters.push(all.find(|letter| !letters.contains(letter)).unwrap_or('*'));
        }
        letters
    }
}
