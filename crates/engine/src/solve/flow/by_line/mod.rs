//! The quick traversal of a grid. Gets the grid's reachable cells, and gives the visits to them a whole *line* at a
//! time: the cells that differ only in one variable, the inner one. Solvers for grids know this as line relaxation.
//!
//! Only the lines are put in order, not the states. A transition from a run of cells to another line is then one loop
//! over neighbouring numbers. Lines that lead back to one another form a component, which is passed in [`lockstep`] if
//! its inner variable only ever moves one way, and by [`sweep`]ing if not.
//!
//! Take two fighters with 600 HP, `a` and `b`, where `a` is the inner variable. There are 600 lines, one for each `b`.
//! "With probability 1/4, `b` loses 8" is one loop, which adds a quarter of the visits at each cell of the line
//! `b = 600` to the cell with the same `a` on the line `b = 592`.
//!
//! It gives up on a stalemate and on a cycle that drains slowly, which [`super::by_state`] deals with.

mod components;
mod lanes;
mod lines;
mod lockstep;
mod pass;
mod store;
mod sweep;
mod sweep_order;
mod sweeper;
mod traverse;
mod way_out;

pub use lines::OrderedLines;
