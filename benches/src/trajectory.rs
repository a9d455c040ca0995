//! Writing every position on every tick, in the text format that PedPy loads.

use crate::host::memory;
use crate::meter::exact;
use atomic_write_file::AtomicWriteFile;
use crossbeam::channel::{Receiver, Sender, bounded};
use glam::{DVec2, Vec2};
use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use throng_layers::{Origin, Problem};
use throng_sim::Simulation;

/// Frames that may wait for the disk. Past that the simulation waits, between ticks.
const BACKLOG: usize = 8;
const OPENING: &str = "# framerate: ";

struct Frame {
    index: u32,
    rows: Vec<(u32, Vec2, f32)>,
}

#[derive(Clone, Copy)]
pub(crate) enum Movers {
    People,
    Vehicles,
}

pub(crate) struct Trajectory {
    movers: Movers,
    path: PathBuf,
    frames: Sender<Frame>,
    writer: JoinHandle<io::Result<()>>,
    /// Takes an earlier trajectory's place once the run has ended. A pipe or a device has none.
    draft: Option<AtomicWriteFile>,
}

impl Trajectory {
    pub(crate) fn create(
        path: &Path,
        movers: Movers,
        simulation: &Simulation,
    ) -> Result<Self, Problem> {
        if holds_something_else(path) {
            return Err(at(path, "this is not a trajectory file, so it is left as it is".into()));
        }
        let (file, draft) = open(path).map_err(|error| unwritten(path, &error))?;
        let (frames, backlog) = bounded(BACKLOG);
        let (dt, origin) = (simulation.scenario().dt, DVec2::from(simulation.map().plan().origin));
        let writer = std::thread::spawn(move || {
            memory::ignore_this_thread();
            write(file, dt, origin, &backlog)
        });
        Ok(Self { movers, path: path.to_owned(), frames, writer, draft })
    }

    /// Returns false if the writer has stopped; [`Self::finish`] says why.
    pub(crate) fn record(&self, simulation: &Simulation) -> bool {
        let rows = match self.movers {
            Movers::People => {
                simulation.agents().map(|it| (it.id.0, it.position, it.height)).collect()
            }
            Movers::Vehicles => simulation
                .vehicles()
                .map(|it| (it.id, it.position, simulation.map().height(it.position, it.level)))
                .collect(),
        };
        self.frames.send(Frame { index: simulation.ticks(), rows }).is_ok()
    }

    pub(crate) fn finish(self) -> Result<(), Problem> {
        drop(self.frames);
        let written = self.writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        let kept = written.and_then(|()| self.draft.map_or(Ok(()), AtomicWriteFile::commit));
        kept.map_err(|error| unwritten(&self.path, &error))
    }
}

/// The file to write to, and the draft that it is, if it is one.
fn open(path: &Path) -> io::Result<(File, Option<AtomicWriteFile>)> {
    if path.exists() {
        // Opened even if it is to be replaced, so that a read-only file is refused.
        let file = File::options().append(true).open(path)?;
        if !path.is_file() {
            return Ok((file, None));
        }
    }
    let draft = AtomicWriteFile::open(path.canonicalize().unwrap_or_else(|_| path.to_owned()))?;
    Ok((draft.as_file().try_clone()?, Some(draft)))
}

fn write(file: File, dt: f32, origin: DVec2, backlog: &Receiver<Frame>) -> io::Result<()> {
    let mut file = BufWriter::with_capacity(1 << 16, file);

    let rate = (1e4 / exact(dt)).round() / 1e4;
    writeln!(file, "{OPENING}{rate} fps\n# id frame x/m y/m z/m")?;
    for Frame { index, mut rows } in backlog {
        rows.sort_unstable_by_key(|&(id, ..)| id);
        for (id, position, height) in rows {
            let DVec2 { x, y } = origin + position.as_dvec2();
            // The shortest form, so that a flat map has `0`.
            let z = (height * 1000.0).round() / 1000.0 + 0.0;
            writeln!(file, "{id} {index} {x:.3} {y:.3} {z}")?;
        }
    }
    file.flush()
}

/// An earlier trajectory may be replaced. Anything else is likely a slip of the hand.
fn holds_something_else(path: &Path) -> bool {
    let mut start = Vec::new();
    path.is_file()
        && File::open(path)
            .and_then(|file| file.take(OPENING.len() as u64).read_to_end(&mut start))
            .is_ok()
        && !OPENING.as_bytes().starts_with(&start)
}

fn unwritten(path: &Path, error: &io::Error) -> Problem {
    at(path, format!("cannot be written: {error}"))
}

fn at(path: &Path, cause: String) -> Problem {
    Problem::new(cause).at(&Origin::new(path.to_string_lossy(), 0))
}
