//! The time, the cost of a tick, names and explanations.

use crate::boundary::{Failure, Outcome};
use crate::pointers::{copy_out, output, throng_buffer};
use crate::simulation::{throng_simulation, with};
use throng_sim::{LAYERS, Simulation};

/// Where a simulation has got to.
#[repr(C)]
pub(crate) struct throng_summary {
    /// Simulated seconds since the start.
    pub(crate) time: f64,
    /// Steps taken.
    pub(crate) ticks: u32,
    /// Agents present.
    pub(crate) agents: u32,
    /// Seconds in a step.
    pub(crate) dt: f32,
    /// How far real time is into the next step, from 0 to 1. Draw an agent at its position plus its
    /// velocity times `step_fraction * dt`.
    pub(crate) step_fraction: f32,
    /// The most vehicles that can be on the map at once.
    pub(crate) most_vehicles: u32,
    /// Whether everyone has left, and nobody is still to come.
    pub(crate) finished: bool,
}

/// The lists that indices refer to.
#[repr(u32)]
#[derive(Clone, Copy)]
pub(crate) enum NameList {
    Layers = 0,
    Professions = 1,
    Goals = 2,
    Actions = 3,
}

/// The crowd's layers, and then the vehicles'.
pub(crate) fn layers() -> impl Iterator<Item = &'static str> {
    LAYERS.into_iter().chain(["traffic"])
}

fn names(crowd: &Simulation, list: u32) -> Outcome<Vec<String>> {
    use NameList::{Actions, Goals, Layers, Professions};
    let found = [Layers, Professions, Goals, Actions].into_iter().find(|&it| it as u32 == list);
    let behaviour = crowd.scenario().behaviour.iter();
    Ok(
        match found.ok_or_else(|| Failure::refused(format!("there is no list of names {list}")))? {
            Layers => layers().map(String::from).collect(),
            Professions => {
                behaviour.flat_map(|it| &it.professions).map(|it| it.name.clone()).collect()
            }
            Goals => behaviour.flat_map(|it| it.goal_names()).collect(),
            Actions => behaviour.flat_map(|it| &it.actions).map(|it| it.name.clone()).collect(),
        },
    )
}

/// Reads the time and the size of the crowd.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_read_summary(
    simulation: *const throng_simulation,
    out: *mut throng_summary,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        with(simulation, |game| {
            let crowd = &game.crowd;
            output(out, "out")?.write(throng_summary {
                time: crowd.time(),
                ticks: crowd.ticks(),
                agents: crowd.len() as u32,
                dt: crowd.scenario().dt,
                step_fraction: crowd.step_fraction(),
                most_vehicles: crowd.scenario().traffic.count as u32,
                finished: crowd.finished(),
            });
            Ok(())
        })
    }
}

/// Copies the milliseconds that each layer took in the last tick, with traffic as the last layer. They
/// add up to the whole tick.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_read_layer_times(
    simulation: *const throng_simulation,
    milliseconds: *mut f64,
    capacity: usize,
    count: *mut usize,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        with(simulation, |game| {
            let times = game.crowd.layer_times().into_iter().chain([game.crowd.traffic_time()]);
            let times = times.map(|time| time.as_secs_f64() * 1e3);
            copy_out(times, (milliseconds, "milliseconds"), capacity, count)
        })
    }
}

/// A list of names, one after another in the order of their indices, each followed by a zero byte.
/// `list` is a `throng_name_list`.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_names(
    simulation: *const throng_simulation,
    list: u32,
    out: *mut throng_buffer,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        with(simulation, |game| {
            let names =
                names(&game.crowd, list)?.into_iter().map(|name| name.replace('\0', "\\0") + "\0");
            output(out, "out")?.write(throng_buffer::new(names.collect::<String>()));
            Ok(())
        })
    }
}

/// Why an agent does what it does, as `throng explain` prints it, with or without `--json`. Its
/// points are in the map's own coordinates.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_explain(
    simulation: *const throng_simulation,
    agent: u32,
    as_json: bool,
    out: *mut throng_buffer,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        with(simulation, |game| {
            let explanation = game.crowd.explain(game.agent(agent)?)?;
            let text = match as_json {
                true => serde_json::to_string(&explanation).expect("an explanation is plain data"),
                false => explanation.to_string(),
            };
            output(out, "out")?.write(throng_buffer::new(text));
            Ok(())
        })
    }
}
