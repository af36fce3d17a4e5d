//! Best play's plain twin where no position comes round again: expectiminimax over every path, in exact fractions.

use std::cell::RefCell;
use std::collections::BTreeMap;

use num_traits::{One, Zero};
use tiltyard_lang::draws::DiceSource;
use tiltyard_lang::evaluate::{Evaluator, Offered, Reported};
use tiltyard_lang::{Player, Query};

use crate::enumerate::{ByWeights, Fraction, fraction};
use crate::matrix_game::{Mix, ways_to_play, worth_of_table};
use crate::played::final_tracks;

/// What comes next, once the draws and the picks have gone a certain way.
pub enum Node {
    /// What the first side has gained.
    End(Fraction),
    /// Each outcome's chance, and what follows if that is not 0.
    Draw(Vec<(Fraction, Option<Node>)>),
    Choice(Asked, Vec<Node>),
}

pub struct Asked {
    pub side: usize,
    pub favourite: Option<usize>,
    /// Whether the second side picks next, and does not see this pick.
    pub is_held: bool,
    /// The log so far, and the options.
    seen: String,
}

enum Next {
    Draw(Vec<Fraction>),
    Choice(Asked, usize),
}

impl Node {
    /// With a goal, the players play for that track. `None` if it has an error, or more nodes than there is room for.
    pub fn of(query: &Query, goal: Option<usize>, way: &mut Vec<usize>, room: &mut usize) -> Option<Node> {
        *room = room.checked_sub(1)?;
        let (taken, next, reported) = (RefCell::new(way.clone().into_iter()), RefCell::new(None), RefCell::new(vec![]));
        // Past the end of the way it goes on anyhow, and only the first thing that it met there counts.
        let go = |met: &dyn Fn() -> Next, anyhow: usize| {
            taken.borrow_mut().next().unwrap_or_else(|| {
                next.borrow_mut().get_or_insert_with(met);
                anyhow
            })
        };
        let mut dice = ByWeights(|weights: Vec<Fraction>| {
            go(&|| Next::Draw(weights.clone()), weights.iter().position(|weight| !weight.is_zero()).unwrap())
        });
        let mut chooser = |_: &str, offered: &Offered, _: &mut dyn DiceSource| {
            let Offered { side, ref options, favourite, is_at_once } = *offered;
            let seen = || {
                let reported = reported.borrow();
                let logged =
                    reported.iter().filter_map(|it| if let Reported::Log(_, it) = it { Some(it) } else { None });
                format!("{:?} {options:?}", Vec::from_iter(logged))
            };
            go(
                &|| {
                    Next::Choice(
                        Asked { side, favourite, is_held: is_at_once && side == 0, seen: seen() },
                        options.len(),
                    )
                },
                0,
            )
        };
        let mut listener = |report| reported.borrow_mut().push(report);
        let mut tree = Evaluator::new(u64::MAX, Some(&mut dice));
        tree.chooser = Some(&mut chooser);
        tree.listener = Some(&mut listener);
        tree.reads_log = true;
        let outcome = tree.run(&query.function, Vec::new()).ok()?.word();
        let mut after = |step: usize| {
            way.push(step);
            let node = Node::of(query, goal, way, room);
            way.pop();
            node
        };
        Some(match next.take() {
            None => Node::End(fraction(match goal {
                Some(track) => final_tracks(query, &reported.borrow())?[track].number()?,
                None => [1.0, -1.0, 0.0][outcome as usize],
            })),
            Some(Next::Draw(weights)) => {
                let total: Fraction = weights.iter().sum();
                let each = weights.into_iter().enumerate().map(|(at, weight)| match weight.is_zero() {
                    true => Some((weight, None)),
                    false => Some((weight / &total, Some(after(at)?))),
                });
                Node::Draw(each.collect::<Option<_>>()?)
            }
            Some(Next::Choice(asked, count)) => Node::Choice(asked, (0..count).map(after).collect::<Option<_>>()?),
        })
    }

    /// What the first side gains, if all is in the open. With `is_turned`, it wants the least.
    pub fn edge(&self, players: [Player; 2], is_turned: bool) -> Fraction {
        let edges = |nodes: &[Node]| Vec::from_iter(nodes.iter().map(|node| node.edge(players, is_turned)));
        let ways = |asked: &Asked, nodes: &[Node]| ways_to_play(players[asked.side], nodes.len(), asked.favourite);
        match self {
            Node::End(gain) => {
                if is_turned {
                    -gain
                } else {
                    gain.clone()
                }
            }
            Node::Draw(outcomes) => outcomes
                .iter()
                .filter_map(|(chance, node)| Some(chance * node.as_ref()?.edge(players, is_turned)))
                .sum(),
            Node::Choice(asked, rows) if asked.is_held => {
                let (theirs, columns) = rows[0].choice();
                let cells: Vec<_> = rows.iter().map(|row| edges(row.choice().1)).collect();
                worth_of_table(&cells, [&ways(asked, rows), &ways(theirs, columns)])
            }
            Node::Choice(asked, options) => worth_in_turn(asked.side, edges(options), &ways(asked, options)),
        }
    }

    fn choice(&self) -> (&Asked, &[Node]) {
        let Node::Choice(asked, options) = self else { panic!("nobody chooses here") };
        (asked, options)
    }

    /// The same for players who take turns and know only the log. They may be at any of these nodes, with these chances.
    pub fn edge_by_what_is_seen(mut open: Vec<(Fraction, &Node)>, players: [Player; 2]) -> Fraction {
        let (mut ended, mut alike) = (Fraction::zero(), BTreeMap::<_, Vec<_>>::new());
        while let Some((chance, node)) = open.pop() {
            match node {
                Node::End(gain) => ended += chance * gain,
                Node::Draw(outcomes) => {
                    open.extend(outcomes.iter().filter_map(|(next, node)| Some((&chance * next, node.as_ref()?))));
                }
                Node::Choice(asked, options) => {
                    alike.entry((&asked.seen, asked.side)).or_default().push((chance, options))
                }
            }
        }
        let each = alike.into_iter().map(|((_, side), nodes)| {
            let after = |at: usize| nodes.iter().map(|(chance, options)| (chance.clone(), &options[at])).collect();
            let count = nodes[0].1.len();
            let edges = (0..count).map(|at| Node::edge_by_what_is_seen(after(at), players)).collect();
            worth_in_turn(side, edges, &ways_to_play(players[side], count, None))
        });
        ended + each.sum::<Fraction>()
    }
}

fn worth_in_turn(side: usize, edges: Vec<Fraction>, ways: &[Mix]) -> Fraction {
    let nobody = [vec![Fraction::one()]];
    match side {
        0 => worth_of_table(&Vec::from_iter(edges.into_iter().map(|edge| vec![edge])), [ways, &nobody]),
        _ => worth_of_table(&[edges], [&nobody, ways]),
    }
}
