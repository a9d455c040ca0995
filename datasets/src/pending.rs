//! Stands in for the behaviour reader until it exists.

use crate::TextFile;
use throng_layers::Problem;
pub(crate) use throng_layers::goal::Policy as Behaviour;

pub(crate) fn read(_: &TextFile) -> Result<Behaviour, Problem> {
    Err(Problem::new("behaviours cannot be read yet"))
}

pub(crate) fn describe(file: &TextFile) -> Result<String, Problem> {
    read(file).map(|_| String::new())
}

pub(crate) fn generated_behaviour(_: usize) -> Result<TextFile, Problem> {
    Err(Problem::new("behaviours cannot be generated yet"))
}
