//! Linear programs.

pub use microlp::{ComparisonOp, OptimizationDirection, Problem, Solution};

pub fn solve(problem: &Problem) -> Option<Solution> {
    let solved = problem.solve().ok();
    #[cfg(not(target_family = "wasm"))]
    let solved = solved?.into_solution().ok();
    solved
}
