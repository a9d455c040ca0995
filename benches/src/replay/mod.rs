//! Recording a run for `--replay`, between ticks and so outside the clock.

mod changes;
mod feed;
mod file;
mod lookout;
mod minds;
mod sightings;
mod stage;
mod storeys;
mod traffic;

pub use feed::Feed;

use crate::host::memory;
use crate::outcome::Observer;
use crossbeam::channel::{Sender, bounded};
use file::PageFile;
use sightings::Sightings;
use std::collections::BTreeMap;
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
    /// By agent and start, the seconds from and to which someone was stuck.
    jams: BTreeMap<(u32, u64), [f64; 2]>,
    frames: Sender<Frame>,
    writer: JoinHandle<Recording>,
}

impl Recorder {
    /// Refuses now, and not after the run, a file that it could not write.
    pub(crate) fn create(path: &Path, simulation: &Simulation) -> Result<Self, Problem> {
        let file = PageFile::claim(path)?;
        let sightings = Sightings::new(simulation);
        let mut recording = Recording::new(sightings.stage(simulation));
        let (frames, backlog) = bounded(BACKLOG);
        let writer = std::thread::spawn(move || {
            memory::ignore_this_thread();
            backlog.iter().for_each(|frame| recording.push(&frame));
            recording
        });
        Ok(Self { file, sightings, jams: BTreeMap::new(), frames, writer })
    }

    /// Takes a frame if one is due.
    pub(crate) fn record(&mut self, simulation: &Simulation, observer: &Observer) {
        self.note_jams(simulation, observer);
        if let Some(frame) = self.sightings.take(simulation) {
            // The writer stops only by panicking, which `finish` passes on.
            self.frames.send(frame).ok();
        }
    }

    fn note_jams(&mut self, simulation: &Simulation, observer: &Observer) {
        self.jams
            .extend(observer.jams(simulation).map(|(id, span)| ((id, span[0].to_bits()), span)));
    }

    /// Writes the page. Returns what was thinned out of it, if anything was.
    pub(crate) fn finish(
        mut self,
        simulation: &Simulation,
        observer: &Observer,
    ) -> Result<Option<String>, Problem> {
        self.note_jams(simulation, observer);
        drop(self.frames);
        let mut recording =
            self.writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        self.jams.into_iter().for_each(|((id, _), span)| recording.note_jam(id, span));
        let page = recording.into_page();
        self.file.write(&page.html)?;
        Ok(page.thinned)
    }
}
