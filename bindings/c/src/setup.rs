//! What a game supplies before it opens a scenario: files in memory, a level, and callbacks.

use crate::boundary::{Outcome, call, hold};
use crate::options::Options;
use crate::pointers::{array, given, output, text};
use std::ffi::c_char;
use std::sync::Mutex;
use throng_sim::{Registry, Scenario};

/// Files and callbacks to open simulations with. It may be released once they are open.
pub(crate) struct throng_setup(Mutex<Setup>);

#[derive(Clone, Default)]
pub(crate) struct Setup {
    #[cfg(feature = "files")]
    pub(crate) files: throng_datasets::MemoryFiles,
    pub(crate) kinds: crate::callbacks::Kinds,
}

impl Setup {
    /// A copy of the caller's setup; an empty one if that is null.
    pub(crate) unsafe fn copy_of(setup: *const throng_setup) -> Outcome<Self> {
        // SAFETY: the caller keeps the header's rules.
        unsafe { setup.as_ref() }.map_or(Ok(Self::default()), |it| Ok(hold(&it.0)?.clone()))
    }

    pub(crate) fn registry(&self, options: &Options) -> Outcome<Registry> {
        Ok(self.kinds.registry(options.space()?))
    }

    /// Runs `job`, in which readers find the files in memory.
    #[cfg(feature = "files")]
    pub(crate) fn mount<T>(&self, job: impl FnOnce() -> T) -> T {
        self.files.mount(job).0
    }

    #[cfg(feature = "files")]
    pub(crate) fn scenario(&self, name: &str, options: &Options) -> Outcome<Scenario> {
        let mut load = throng_datasets::LoadOptions::default();
        (load.agents, load.seed) = (options.agents, options.config().seed);
        load.overrides = options.overrides().collect();
        Ok(self.mount(|| throng_datasets::load(name, &load))?)
    }

    #[cfg(not(feature = "files"))]
    pub(crate) fn scenario(&self, _: &str, _: &Options) -> Outcome<Scenario> {
        Err(crate::boundary::Failure::not_built("files"))
    }

    #[cfg(feature = "files")]
    pub(crate) fn add_file(&mut self, path: &str, bytes: &[u8]) -> Outcome {
        self.files.insert(path, bytes);
        Ok(())
    }

    #[cfg(not(feature = "files"))]
    pub(crate) fn add_file(&mut self, _: &str, _: &[u8]) -> Outcome {
        Err(crate::boundary::Failure::not_built("files"))
    }
}

/// Runs the body of a function that changes a setup.
pub(crate) unsafe fn change(
    setup: *mut throng_setup,
    body: impl FnOnce(&mut Setup) -> Outcome,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    call(|| body(&mut *hold(&unsafe { given(setup, "setup") }?.0)?))
}

/// Makes an empty setup.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_setup_new(out: *mut *mut throng_setup) -> i32 {
    call(|| {
        // SAFETY: the caller keeps the header's rules.
        unsafe { output(out, "out") }?
            .write(Box::into_raw(Box::new(throng_setup(Mutex::default()))));
        Ok(())
    })
}

/// Releases a setup, which may be NULL.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_setup_free(setup: *mut throng_setup) {
    if !setup.is_null() {
        // SAFETY: the caller keeps the header's rules. Nothing that is running refers to a setup.
        drop(unsafe { Box::from_raw(setup) });
    }
}

/// Copies in a scenario, behaviour, tree or map file, or replaces the one with this path. It is
/// found before any file on disk. A path with no folder stands for that name in any folder.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_setup_add_file(
    setup: *mut throng_setup,
    path: *const c_char,
    bytes: *const u8,
    length: usize,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        change(setup, |setup| setup.add_file(text(path, "path")?, array(bytes, length, "bytes")?))
    }
}
