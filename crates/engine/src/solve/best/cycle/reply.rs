//! Bounds what one side can gain against a fixed mix of the other, also where it can wait for ever.
//!
//! An *end component* is a set of nodes in which the side can stay for ever, at no cost, and get from any to any other. So
//! they are all worth the same: the best way out of any of them, or 0 for staying. Once each is merged into one node,
//! nothing can stall for free, and [`super::newton`] can prove the bound.

use super::graph::{Cell, Graph};
use super::newton::{Ending, Newton};
use crate::solve::basics::{Meter, Solved, Stop};
use crate::solve::best::rule::Rule;

pub fn best_reply(
    newton: &mut Newton,
    graph: &Graph,
    side: usize,
    mixes: &[f64],
    base: f64,
    meter: &mut Meter,
) -> Solved<Vec<f64>> {
    let alone = left_alone(graph, side, mixes);
    meter.work(20 * alone.work())?;
    let (merged, classes) = merged(&alone, side, meter)?;
    let mut values = vec![base; merged.nodes.len()];
    let has_stakes = merged.cells.iter().any(|cell| cell.out == 0.0 && !cell.is_idle());
    // Where waiting has a price, it must not start from picks that wait.
    let leaving = has_stakes.then(|| leaving(&merged).ok_or(Stop::Runaway(None))).transpose()?;
    for graph in leaving.iter().chain([&merged]) {
        newton.turn_to(graph);
        let ending = newton.bound(graph, side, base, &mut values, meter)?;
        match ending {
            Ending::Proved if has_stakes || !is_above(&values, merged.ceiling(side)) => {}
            Ending::Stalled if has_stakes => return Err(Stop::Runaway(None)),
            Ending::Lost if has_stakes => return Err(Stop::TooFine),
            _ => {
                values.iter_mut().filter(|_| ending != Ending::Proved).for_each(|value| *value += base);
                bound_under_ceiling(newton, &merged, side, &mut values, meter)?;
            }
        }
    }
    Ok(classes.into_iter().map(|class| values[class]).collect())
}

/// Worths that differ by less than this share are the same.
const NEAR: f64 = 1e-12;

pub fn is_above(values: &[f64], ceiling: f64) -> bool {
    values.iter().any(|value| *value > ceiling + NEAR * ceiling.max(1.0))
}

/// A side that is sure to win may be free to dawdle for so many laps that their rounding swamps the bound. So each node
/// that seems to be at the ceiling is given just that, which is a bound whether it is there or not.
fn bound_under_ceiling(
    newton: &mut Newton,
    graph: &Graph,
    side: usize,
    values: &mut [f64],
    meter: &mut Meter,
) -> Solved<()> {
    let (ceiling, mut rest) = (graph.ceiling(side), Graph::default());
    for (node, value) in graph.nodes.iter().zip(&*values) {
        if *value < ceiling - NEAR * ceiling.max(1.0) {
            rest.add_node(node.rule);
            for cell in &graph.cells[node.cells.clone()] {
                rest.add_cell(cell.clone(), graph.edges_of(cell).iter().copied());
            }
        } else {
            rest.add_node(Rule::DRAW);
            rest.add_cell(Cell { most: [ceiling; 2], out: 1.0, ..Cell::default() }, std::iter::empty());
        }
    }
    rest.find_cuts();
    newton.turn_to(&rest);
    values.fill(0.0);
    let is_proved = newton.bound(&rest, side, 0.0, values, meter)? == Ending::Proved;
    values.iter_mut().for_each(|value| *value = if is_proved { value.min(ceiling) } else { ceiling });
    Ok(())
}

fn rule_of(side: usize, options: usize) -> Rule {
    Rule { sizes: [0, 1].map(|it| if it == side { options } else { 1 }), ..Rule::DRAW }
}

/// The same nodes, with a cell for each of the side's options, in which the other's mix and all slips are draws.
fn left_alone(graph: &Graph, side: usize, mixes: &[f64]) -> Graph {
    let (mut alone, mut mix, mut weights) = (Graph::default(), Vec::new(), Vec::new());
    for node in &graph.nodes {
        let (rule, cells) = (&node.rule, &graph.cells[node.cells.clone()]);
        let options = if rule.thinks(side) { rule.sizes[side] } else { 1 };
        alone.add_node(rule_of(side, options));
        mixes[node.mix.clone()].clone_into(&mut mix);
        weights.resize(cells.len(), 0.0);
        for own in 0..options {
            rule.take(side, own, &mut mix);
            rule.spread(&mix, &mut weights);
            let taken = || cells.iter().zip(&weights).filter(|(_, weight)| **weight > 0.0);
            let (mut sum, rounding) =
                (Cell::default(), if weights.contains(&1.0) && taken().count() == 1 { 0.0 } else { rule.rounding() });
            for (cell, weight) in taken() {
                sum.most = [0, 1].map(|it| sum.most[it] + weight * (cell.most[it] + rounding * cell.most[it].abs()));
                (sum.out, sum.rounding) = (sum.out + weight * cell.out, sum.rounding.max(cell.rounding + rounding));
            }
            let edges =
                taken().flat_map(|(cell, weight)| graph.edges_of(cell).iter().map(move |&(to, it)| (to, weight * it)));
            alone.add_cell(sum, edges);
            // More edges make more rounding.
            alone
                .cells
                .last_mut()
                .into_iter()
                .for_each(|cell| cell.rounding += cell.edges.len() as f64 * rounding.min(f64::EPSILON));
        }
    }
    alone
}

/// The graph with each end component as one node, and each node's place in it.
fn merged(graph: &Graph, side: usize, meter: &mut Meter) -> Solved<(Graph, Vec<usize>)> {
    let cells_of = |at: usize| graph.nodes[at].cells.clone();
    let targets = |cell: usize| graph.edges_of(&graph.cells[cell]).iter().map(|&(to, _)| to as usize);
    let mut stays: Vec<bool> = graph.cells.iter().map(Cell::is_idle).collect();
    let classes = loop {
        meter.work(30 * graph.work())?;
        let links = (0..graph.nodes.len()).flat_map(|at| cells_of(at).map(move |cell| (at, cell)));
        let staying =
            links.clone().filter(|(_, cell)| stays[*cell]).flat_map(|(at, cell)| targets(cell).map(move |to| (at, to)));
        let classes = components(graph.nodes.len(), staying.collect());
        let strays = links.filter(|&(at, cell)| stays[cell] && targets(cell).any(|to| classes[to] != classes[at]));
        let strays: Vec<_> = strays.collect();
        if strays.is_empty() {
            break classes;
        }
        strays.into_iter().for_each(|(_, cell)| stays[cell] = false);
    };
    let count = classes.iter().max().map_or(0, |last| last + 1);
    let mut options: Vec<_> = (0..classes.len()).flat_map(|at| cells_of(at).map(move |cell| (at, cell))).collect();
    let links = options.iter().flat_map(|&(at, cell)| targets(cell).map(move |to| (at, to)));
    let mut ranks = vec![0; count];
    let order = postorder(count, links.map(|(at, to)| (classes[at], classes[to])).collect(), (0..count).rev()).0;
    order.into_iter().enumerate().for_each(|(rank, class)| ranks[class] = rank);
    let places: Vec<usize> = classes.into_iter().map(|class| ranks[class]).collect();

    let mut merged = Graph::default();
    options.sort_by_key(|&(at, _)| places[at]);
    for options in options.chunk_by(|a, b| places[a.0] == places[b.0]) {
        let ways_on = || options.iter().map(|&(_, cell)| cell).filter(|cell| !stays[*cell]);
        let can_stay = ways_on().count() < options.len();
        merged.add_node(rule_of(side, ways_on().count() + usize::from(can_stay)));
        for cell in ways_on().map(|cell| &graph.cells[cell]) {
            merged.add_cell(
                cell.clone(),
                graph.edges_of(cell).iter().map(|&(to, chance)| (places[to as usize] as u32, chance)),
            );
        }
        if can_stay {
            merged.add_cell(Cell { out: 1.0, rounding: f64::EPSILON, ..Cell::default() }, std::iter::empty());
        }
    }
    merged.find_cuts();
    Ok((merged, places))
}

/// The graph with one cell at each node, such that it is sure to be left. `None` if there is no such thing.
fn leaving(graph: &Graph) -> Option<Graph> {
    let mut leaving = graph.clone();
    let is_drawn = |at: usize, hits: &[bool]| {
        let (node, own) = (&mut leaving.nodes[at], hits.iter().position(|hit| *hit));
        own.inspect(|own| (node.rule, node.cells) = (Rule::DRAW, node.cells.start + own..node.cells.start + own + 1))
            .is_some()
    };
    let (drawn, _) = graph.attractor(|cell| graph.cells[cell].out > 0.0, is_drawn);
    (!drawn.contains(&false)).then_some(leaving)
}

/// The order in which depth-first searches from these roots leave the nodes, and for each node the count of searches
/// before its own.
fn postorder(
    count: usize,
    mut links: Vec<(usize, usize)>,
    roots: impl Iterator<Item = usize>,
) -> (Vec<usize>, Vec<usize>) {
    links.sort_unstable();
    let first_link = |node: usize| links.partition_point(|(from, _)| *from < node);
    let (mut order, mut searches, mut path, mut search) =
        (Vec::with_capacity(count), vec![usize::MAX; count], Vec::new(), 0);
    for root in roots {
        if searches[root] != usize::MAX {
            continue;
        }
        searches[root] = search;
        path.push((root, first_link(root)));
        while let Some((node, next)) = path.pop() {
            let Some(&(_, to)) = links.get(next).filter(|(from, _)| *from == node) else {
                order.push(node);
                continue;
            };
            path.push((node, next + 1));
            if searches[to] == usize::MAX {
                searches[to] = search;
                path.push((to, first_link(to)));
            }
        }
        search += 1;
    }
    (order, searches)
}

/// Each node's strongly connected component, by Kosaraju's two searches.
fn components(count: usize, links: Vec<(usize, usize)>) -> Vec<usize> {
    let back = links.iter().map(|&(from, to)| (to, from)).collect();
    postorder(count, back, postorder(count, links, 0..count).0.into_iter().rev()).1
}
