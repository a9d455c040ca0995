//! Recording a run for `--replay`, between ticks and so outside the clock.

mod file;
mod minds;
mod sightings;
mod stage;

use crate::host::memory;
use crossbeam::channel::{Sender, bounded};
use file::PageFile;
use sightings::Sightings;
use std::path::Path;
use std::thread::JoinHandle;
use throng_layers::Problem;
use throng_reports::replay::{Frame, Recording};
use throng_sim::Simulation;

/// Frames that may wait for the writer. Past that the simulation waits, between ticks.
const BACKLOG: usize = 8;

pub(crate) struct Recorder {
    file: PageFile,
    sightings: Sightings,
    frames: Sender<Frame>,
    writer: JoinHandle<Recording>,
}

impl Recorder {
    /// Refuses now, and not after the run, a file that it could not write.
    pub(crate) fn create(path: &Path, simulation: &Simulation) -> Result<Self, Problem> {
        let file = PageFile::claim(path)?;
        let sightings = Sightings::new(simulation);
        let mut recording = Recording::new(stage::of(simulation, sightings.frame_seconds()));
        let (frames, backlog) = bounded(BACKLOG);
        let writer = std::thread::spawn(move || {
            memory::ignore_this_thread();
            backlog.iter().for_each(|frame| recording.push(&frame));
            recording
        });
        Ok(Self { file, sightings, frames, writer })
    }

    /// Takes a frame if one is due.
    pub(crate) fn record(&mut self, simulation: &Simulation) {
        if let Some(frame) = self.sightings.take(simulation) {
            // The writer stops only by panicking, which `finish` passes on.
            self.frames.send(frame).ok();
        }
    }

    /// Writes the page. Returns what was thinned out of it, if anything was.
    pub(crate) fn finish(self) -> Result<Option<String>, Problem> {
        drop(self.frames);
        let recording = self.writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        let page = recording.into_page();
        self.file.write(&page.html)?;
        Ok(page.thinned)
    }
}
