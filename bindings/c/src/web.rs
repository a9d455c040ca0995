//! What the web page needs beyond the C functions. It is not in the header, and is promised to nobody.

use crate::boundary::{Failure, call};
use crate::control::THRONG_NOBODY;
use crate::measure::throng_measure;
use crate::pointers::{output, text, throng_buffer};
use crate::setup::{Setup, change, throng_setup};
use crate::simulation::{throng_simulation, with};
use serde_json::json;
use std::cell::RefCell;
use std::ffi::{CString, c_char, c_void};
use std::time::Duration;
use throng_benches::{Axis, Feed};
use throng_datasets::{LoadOptions, MemoryFiles};
use throng_layers::Instant;
use throng_sim::{Registry, Vec2, Viewer};

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// Milliseconds since some fixed moment.
    safe fn now() -> f64;
    fn progress(stage: *const c_char, share: f64);
    /// A panic cannot be caught here, so the page hears its message before the trap.
    fn panicked(message: *const c_char);
}

thread_local!(static FEED: RefCell<Option<Feed>> = const { RefCell::new(None) });

#[unsafe(no_mangle)]
pub(crate) extern "C" fn page_start() {
    Instant::supply(|| Duration::from_secs_f64(now() / 1e3));
    std::panic::set_hook(Box::new(|panic| {
        let message = CString::new(panic.to_string()).unwrap_or_default();
        // SAFETY: the page reads the string before it returns.
        unsafe { panicked(message.as_ptr()) };
    }));
}

/// Zeroed room for an argument, aligned for any of them, until `page_release`.
#[unsafe(no_mangle)]
pub(crate) extern "C" fn page_reserve(length: usize) -> *mut u64 {
    Box::into_raw(vec![0_u64; length / 8 + 1].into_boxed_slice()).cast()
}

#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn page_release(room: *mut u64, length: usize) {
    // SAFETY: the page gives back what `page_reserve` gave it.
    drop(unsafe { Box::from_raw(std::ptr::slice_from_raw_parts_mut(room, length / 8 + 1)) });
}

/// JSON: the built-ins, the layers and their choices.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn page_catalogue(out: *mut throng_buffer) -> i32 {
    call(|| {
        let (registry, files) = (Registry::default(), MemoryFiles::of_built_ins());
        let axes = [Axis::Selector, Axis::Planner, Axis::Navigation, Axis::Avoidance, Axis::Lod];
        let scenarios = throng_datasets::built_ins().map(|(name, summary)| {
            let file = Some(format!("{name}.toml")).filter(|path| files.get(path).is_some());
            json!({ "name": name, "summary": summary, "file": file })
        });
        let catalogue = json!({
            "scenarios": scenarios.collect::<Vec<_>>(),
            "axes": axes.map(|axis| json!({ "name": axis.name(), "choices": axis.choices(&registry) })),
            "layers": crate::inspect::layers().collect::<Vec<_>>(),
        });
        // SAFETY: the page keeps the header's rules.
        unsafe { output(out, "out") }?.write(throng_buffer::new(catalogue.to_string()));
        Ok(())
    })
}

/// Adds copies of the built-in files, so that they can be edited.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn page_add_built_ins(setup: *mut throng_setup) -> i32 {
    // SAFETY: the page keeps the header's rules.
    unsafe {
        change(setup, |setup| {
            setup.files = MemoryFiles::of_built_ins();
            Ok(())
        })
    }
}

/// JSON: the path and text of each TOML or XML file that a scenario opens, as far as it loads.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn page_sources(
    setup: *const throng_setup,
    scenario: *const c_char,
    out: *mut throng_buffer,
) -> i32 {
    // SAFETY: the page keeps the header's rules.
    call(|| unsafe {
        let (files, scenario) = (Setup::copy_of(setup)?.files, text(scenario, "scenario")?);
        let (_, opened) = files.mount(|| throng_datasets::load(scenario, &LoadOptions::default()));
        let is_text =
            |path: &&String| [".toml", ".xml"].iter().any(|it| path.to_lowercase().ends_with(it));
        let source = |path: &String| {
            let file = throng_datasets::TextFile::decode(path, files.get(path)?.to_vec()).ok()?;
            Some(json!({ "path": path, "text": file.text() }))
        };
        let sources: Vec<_> = opened.iter().filter(is_text).filter_map(source).collect();
        output(out, "out")?.write(throng_buffer::new(json!(sources).to_string()));
        Ok(())
    })
}

/// `throng_measure`, which tells the page its progress.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn page_measure(
    setup: *const throng_setup,
    scenario: *const c_char,
    options: *const c_char,
    method: *const c_char,
    results: *mut throng_buffer,
) -> i32 {
    unsafe extern "C" fn tell(_: *mut c_void, stage: *const c_char, share: f64) {
        // SAFETY: the page reads the string before it returns.
        unsafe { progress(stage, share) };
    }
    // SAFETY: the page keeps the header's rules.
    unsafe {
        throng_measure(setup, scenario, options, method, Some(tell), std::ptr::null_mut(), results)
    }
}

/// Starts to feed the viewer from this simulation, and gives its stage.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn page_stage(
    simulation: *const throng_simulation,
    out: *mut throng_buffer,
) -> i32 {
    // SAFETY: the page keeps the header's rules.
    unsafe {
        with(simulation, |game| {
            let feed = Feed::new(&game.crowd);
            output(out, "out")?.write(throng_buffer::new(feed.stage(&game.crowd)));
            FEED.set(Some(feed));
            Ok(())
        })
    }
}

/// The viewer's next picture.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn page_frame(
    simulation: *const throng_simulation,
    picked: u32,
    out: *mut throng_buffer,
) -> i32 {
    // SAFETY: the page keeps the header's rules.
    unsafe {
        with(simulation, |game| {
            let picked = Some(picked).filter(|&id| id != THRONG_NOBODY);
            let frame =
                FEED.with_borrow_mut(|feed| Some(feed.as_mut()?.frame(&game.crowd, picked)));
            let cells = frame.ok_or_else(|| Failure::refused("there is no stage yet"))?;
            let bytes: Vec<u8> = cells.into_iter().flat_map(i32::to_le_bytes).collect();
            output(out, "out")?.write(throng_buffer::new(bytes));
            Ok(())
        })
    }
}

/// Puts the one viewer at a point of the picture.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn page_move_viewer(
    simulation: *mut throng_simulation,
    x: f32,
    y: f32,
) -> i32 {
    // SAFETY: the page keeps the header's rules.
    unsafe { with(simulation, |game| Ok(game.crowd.set_viewers(&[Viewer::at(Vec2::new(x, y))])?)) }
}
