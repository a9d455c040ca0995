//! What the readers and the built-ins promise, one module for each promise.

mod behaviours;
mod built_ins;
mod changing_files;
mod damaged_files;
mod drawn_lanes;
mod floor_plans;
mod input_limits;
mod large_inputs;
mod letter_case;
mod levels;
mod mall;
mod openstreetmap;
mod openstreetmap_tags;
mod real_maps;
mod roads;
mod samples;
mod scenario_files;
mod selector_contest;
mod selectors;
mod storeys;
mod town_grows;
