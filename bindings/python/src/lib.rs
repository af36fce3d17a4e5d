//! The native half of the `tiltyard` Python package. `python/tiltyard` is the half that users see.

mod battle;
mod cluster;
mod errors;
mod function;
mod lab;
mod machine_code;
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
    use crate::machine_code::allow_machine_code;

    /// Runs the `tiltyard` command, and gives its exit status.
    #[pyo3::pyfunction]
    fn command(py: pyo3::Python, words: Vec<std::ffi::OsString>) -> u8 {
        py.detach(|| tiltyard_cli::main(words))
    }

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
