//! One module for each promise that the command makes.

mod bad_input;
mod changing_world;
mod diagrams;
mod earlier_outputs;
mod fixed_interface;
mod hard_ways;
mod living_crowds;
mod long_sweeps;
mod manual_samples;
mod measured_people;
mod outcomes;
mod replay_files;
mod small_machines;
mod station_floors;
mod throng;
mod traffic;
