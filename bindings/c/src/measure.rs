//! Measuring the device from inside the game's own process.

use crate::boundary::{Outcome, call, call_back};
use crate::options::{self, Options};
use crate::pointers::{output, text, throng_buffer};
use crate::setup::{Setup, throng_setup};
use serde::Deserialize;
use std::ffi::{CString, c_char, c_void};

/// Hears what is being measured, and the share of the steps that is over, from 0 to 1.
pub(crate) type throng_progress_callback =
    Option<unsafe extern "C" fn(user: *mut c_void, stage: *const c_char, share: f64)>;

/// What to measure, and how. docs/engines.md lists the keys.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Method {
    budgets_ms: Option<Vec<f64>>,
    soak_seconds: f64,
    device_name: Option<String>,
    cache: Option<String>,
    replays: Option<u32>,
    warm_up: Option<f64>,
    seconds: Option<f64>,
}

#[cfg(feature = "measure")]
fn measure(
    setup: &Setup,
    scenario: &str,
    (options, method): (Options, Method),
    tell: &mut dyn FnMut(&str, f64),
) -> Outcome<String> {
    use throng_benches::{DeviceQuestion, Harness, Window, parse_cache, parse_replays};
    let mut question = DeviceQuestion::new(scenario);
    question.budgets_ms = method.budgets_ms.unwrap_or(question.budgets_ms);
    (question.soak_s, question.name) = (method.soak_seconds, method.device_name);
    let crowd = &mut question.crowd;
    (crowd.config, crowd.parameters) = (options.config(), options.overrides().collect());
    crowd.window = Window::new(method.warm_up, method.seconds);
    crowd.cache = method.cache.map_or(Ok(crowd.cache), |name| parse_cache(&name))?;
    crowd.replays = method.replays.map(|most| parse_replays(&most.to_string())).transpose()?;
    let harness = Harness::new(setup.registry(&options)?);
    Ok(setup.mount(|| harness.measure_device(&question, tell))?)
}

#[cfg(not(feature = "measure"))]
fn measure(
    _: &Setup,
    _: &str,
    _: (Options, Method),
    _: &mut dyn FnMut(&str, f64),
) -> Outcome<String> {
    Err(crate::boundary::Failure::not_built("measure"))
}

/// Finds the largest crowds that fit on this device, as `throng budget` does. It blocks for minutes.
/// `results` gets the contents of a results file: save them, and give the file to `throng report`.
///
/// `options` is as for `throng_open`, but the search sets `agents`. `method` is a JSON object:
/// budgets_ms, soak_seconds, device_name, cache, replays, warm_up and seconds. `setup`, `options`,
/// `method` and `progress` may be NULL.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_measure(
    setup: *const throng_setup,
    scenario: *const c_char,
    options: *const c_char,
    method: *const c_char,
    progress: throng_progress_callback,
    user: *mut c_void,
    results: *mut throng_buffer,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    call(|| unsafe {
        let (results, setup) = (output(results, "results")?, Setup::copy_of(setup)?);
        let asked = (options::parse(options, "options")?, options::parse(method, "method")?);
        let mut tell = |stage: &str, share| {
            let stage = CString::new(stage).unwrap_or_default();
            progress.inspect(|progress| call_back(|| progress(user, stage.as_ptr(), share)));
        };
        results.write(throng_buffer::new(measure(
            &setup,
            text(scenario, "scenario")?,
            asked,
            &mut tell,
        )?));
        Ok(())
    })
}
