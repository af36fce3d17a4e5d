//! The native half of the `tiltyard` Python package. `python/tiltyard` is the half that users see.

mod battle;
mod cluster;
mod errors;
mod function;
mod lab;
mod pack;
mod play;
mod values;
mod vocabulary;
mod work;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{battle::Battle, cluster::Worker, function::Function, pack::Pack, work::Chart};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
