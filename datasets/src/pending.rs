//! Stands in for the generated policy until it exists.

use crate::TextFile;
use throng_layers::Problem;

pub(crate) fn generated_behaviour(_: usize) -> Result<TextFile, Problem> {
    Err(Problem::new("behaviours cannot be generated yet"))
}
