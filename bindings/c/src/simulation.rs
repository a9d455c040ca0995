//! Opening, stepping, saving and closing a simulation.

use crate::boundary::{Failure, Outcome, Status, call, hold};
use crate::options::{self, Options};
use crate::pointers::{array, given, output, text, throng_buffer};
use crate::setup::{Setup, throng_setup};
use crate::space::{Space, throng_vec3};
use std::ffi::c_char;
use std::ptr;
use std::sync::Mutex;
use throng_sim::{AgentId, Simulation, Snapshot, Vec2};

/// A crowd, and the layers that drive it.
pub(crate) struct throng_simulation(Mutex<Game>);

/// A simulation, as an engine sees it.
pub(crate) struct Game {
    pub(crate) crowd: Simulation,
    pub(crate) space: Space,
}

impl Game {
    /// An agent that is present.
    pub(crate) fn agent(&self, id: u32) -> Outcome<AgentId> {
        let view = self.crowd.agent(AgentId(id));
        view.map(|view| view.id).map_err(|problem| Failure(Status::StaleId, problem.to_string()))
    }

    pub(crate) fn ground(&self, point: throng_vec3) -> Outcome<(Vec2, i8)> {
        self.space.ground(self.crowd.map(), point)
    }

    pub(crate) fn on_ground(&self, point: Vec2, level: i8) -> throng_vec3 {
        self.space.engine_ground(self.crowd.map(), point, level)
    }

    pub(crate) fn flat_point(&self, point: throng_vec3) -> Vec2 {
        self.space.flat_point(self.crowd.map(), point)
    }
}

/// Runs the body of a function that takes a simulation.
pub(crate) unsafe fn with(
    simulation: *const throng_simulation,
    body: impl FnOnce(&mut Game) -> Outcome,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    call(|| body(&mut *hold(&unsafe { given(simulation, "simulation") }?.0)?))
}

/// Runs the body of a function that starts a simulation. `out` is null unless it succeeds.
pub(crate) unsafe fn start(
    setup: *const throng_setup,
    options: *const c_char,
    out: *mut *mut throng_simulation,
    body: impl FnOnce(&Setup, &Options) -> Outcome<Simulation>,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    let out = unsafe { output(out, "out") }.map(|out| out.write(ptr::null_mut()));
    call(|| {
        // SAFETY: as above.
        let (out, setup, options): (_, _, Options) =
            unsafe { (out?, Setup::copy_of(setup)?, options::parse(options, "options")?) };
        let game = Game { space: options.space()?, crowd: body(&setup, &options)? };
        *out = Box::into_raw(Box::new(throng_simulation(Mutex::new(game))));
        Ok(())
    })
}

/// Starts a built-in, a scenario file or a map file at time zero. `options` is a JSON object, or
/// NULL: agents, seed, selector, planner, navigation, avoidance, lod, threads, simd, vehicles, set,
/// axes, scale and origin.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_open(
    scenario: *const c_char,
    options: *const c_char,
    out: *mut *mut throng_simulation,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe { throng_open_with(ptr::null(), scenario, options, out) }
}

/// As `throng_open`, with the files and callbacks of `setup`, which may be NULL.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_open_with(
    setup: *const throng_setup,
    scenario: *const c_char,
    options: *const c_char,
    out: *mut *mut throng_simulation,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        start(setup, options, out, |setup, options| {
            let scenario = setup.scenario(text(scenario, "scenario")?, options)?;
            Ok(Simulation::with_registry(&scenario, &options.config(), &setup.registry(options)?)?)
        })
    }
}

/// Goes on from a snapshot, made by `throng_save` or `throng run --save`. `setup` must have the
/// callbacks that it uses, or may be NULL. `options` may be NULL, or give threads, simd, axes, scale
/// and origin, which a snapshot does not settle.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_load(
    setup: *const throng_setup,
    bytes: *const u8,
    length: usize,
    options: *const c_char,
    out: *mut *mut throng_simulation,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        start(setup, options, out, |setup, options| {
            options.check_for_snapshot()?;
            let (mut snapshot, config) =
                (Snapshot::from_bytes(array(bytes, length, "bytes")?)?, options.config());
            snapshot.run_on(config.threads, config.simd);
            Ok(snapshot.resume(&setup.registry(options)?)?)
        })
    }
}

/// Captures everything, the scenario and its map included, as the bytes of a snapshot file.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_save(
    simulation: *const throng_simulation,
    out: *mut throng_buffer,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        with(simulation, |game| {
            output(out, "out")?.write(throng_buffer::new(game.crowd.snapshot().to_bytes()));
            Ok(())
        })
    }
}

/// Releases a simulation, which may be NULL. From a callback it does nothing but set the last error.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_close(simulation: *mut throng_simulation) {
    call(|| {
        if !simulation.is_null() {
            // SAFETY: the caller keeps the header's rules, and we are not inside one of its ticks.
            drop(unsafe { Box::from_raw(simulation) });
        }
        Ok(())
    });
}

/// Takes one fixed step.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_tick(simulation: *mut throng_simulation) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        with(simulation, |game| {
            game.crowd.tick();
            Ok(())
        })
    }
}

/// Takes as many fixed steps as fit in a frame's real `seconds`, at most four, and carries the
/// remainder over. `steps` gets how many, and may be NULL.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_advance(
    simulation: *mut throng_simulation,
    seconds: f32,
    steps: *mut u32,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        with(simulation, |game| {
            let taken = game.crowd.advance(seconds);
            if let Ok(steps) = output(steps, "steps") {
                steps.write(taken);
            }
            Ok(())
        })
    }
}

/// A digest of the whole state. One seed gives one hash, in any language and on any processor.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_state_hash(
    simulation: *const throng_simulation,
    out: *mut u64,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        with(simulation, |game| {
            output(out, "out")?.write(game.crowd.state_hash());
            Ok(())
        })
    }
}
