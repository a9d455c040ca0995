//! One module for each promise that the layers make.

mod avoidance_determinism;
mod avoidance_neighbours;
mod avoidance_walls;
mod crowd;
