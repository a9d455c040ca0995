//! A results folder: held by one process at a time, and added to one whole line at a time.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use throng_layers::{Origin, Problem};
use throng_reports::results::{FILE_NAME, Record, Results, ResultsError};

/// Where results go when no folder is named.
const DEFAULT_ROOT: &str = "throng-results";
/// The operating system drops the lock on this file however the process ends.
const LOCK_NAME: &str = ".lock";
/// What a report writes. Without results beside them, such files are someone else's.
const REPORT_FILES: [&str; 4] = ["report.html", "summary.md", "results.csv", "plots"];

#[derive(Debug)]
pub(crate) struct Folder {
    path: PathBuf,
    results: Results,
    _lock: File,
}

impl Folder {
    /// Makes the folder if need be, locks it, and reads what it holds.
    pub(crate) fn open(path: &Path) -> Result<Self, Problem> {
        let unusable = |error| at(path, format!("cannot be used as a results folder: {error}"));
        std::fs::create_dir_all(path).map_err(unusable)?;
        let lock = File::create(path.join(LOCK_NAME)).map_err(unusable)?;
        match lock.try_lock() {
            Ok(()) => {}
            Err(TryLockError::Error(error)) => return Err(unusable(error)),
            Err(TryLockError::WouldBlock) => {
                let cause = "in use by another process; wait for it, or give another --out folder";
                return Err(at(path, cause));
            }
        }
        let results = if path.join(FILE_NAME).exists() {
            Results::read(path).map_err(problem)?
        } else if let Some(name) = REPORT_FILES.iter().find(|name| path.join(name).exists()) {
            let cause = format!("its {name} would be overwritten; give another --out folder");
            return Err(at(path, cause));
        } else {
            Results::default()
        };
        Ok(Self { path: path.to_owned(), results, _lock: lock })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn results(&self) -> &Results {
        &self.results
    }

    /// Whether it holds no whole record.
    pub(crate) fn is_unused(&self) -> bool {
        let mut records = self.results.clone();
        records.notes.clear();
        records == Results::default()
    }

    pub(crate) fn refuse(&self, cause: impl Into<String>) -> Problem {
        at(&self.path, cause)
    }

    /// Makes the file end in a whole line, as it may not after a kill, a full disk or an edit.
    pub(crate) fn mend(&mut self) -> Result<(), Problem> {
        let Ok(bytes) = std::fs::read(self.path.join(FILE_NAME)) else { return Ok(()) };
        if bytes.is_empty() || bytes.ends_with(b"\n") {
            return Ok(());
        }
        self.results.notes.clear();
        self.rewrite(self.results.clone())
    }

    /// Returns once the record is on the disk, so that no write competes with the next trial.
    pub(crate) fn append(&mut self, record: Record) -> Result<(), Problem> {
        let (line, path) = (record.to_line().map_err(problem)?, self.path.join(FILE_NAME));
        let write = || {
            let mut file = OpenOptions::new().create(true).append(true).open(&path)?;
            file.write_all(line.as_bytes())?;
            file.sync_data()
        };
        write().map_err(|error| unwritten(&path, &error))?;
        self.results.push(record);
        Ok(())
    }

    /// Replaces all of the results at once.
    pub(crate) fn rewrite(&mut self, results: Results) -> Result<(), Problem> {
        self.replace(FILE_NAME, &results.to_jsonl().map_err(problem)?)?;
        self.results = results;
        Ok(())
    }

    /// Writes a file so that it is either whole or as it was.
    pub(crate) fn replace(&self, name: &str, text: &str) -> Result<(), Problem> {
        let (path, draft) = (self.path.join(name), self.path.join(format!(".{name}.new")));
        let write = || {
            let mut file = File::create(&draft)?;
            file.write_all(text.as_bytes())?;
            file.sync_data()?;
            std::fs::rename(&draft, &path)
        };
        write().map_err(|error| unwritten(&path, &error))
    }
}

/// The first of `throng-results/NAME`, `NAME-2` and so on that is new, or that `resumes` accepts.
pub(crate) fn default_path(name: &str, resumes: impl Fn(&Path) -> bool) -> PathBuf {
    const LONGEST_NAME: usize = 60;
    let safe = |c: char| if c.is_alphanumeric() { c } else { '-' };
    let name: String = name.to_lowercase().chars().take(LONGEST_NAME).map(safe).collect();
    let first = Path::new(DEFAULT_ROOT).join(if name.is_empty() { "sweep" } else { &name });
    let later = (2_u64..).map(|number| PathBuf::from(format!("{}-{number}", first.display())));
    let mut paths = std::iter::once(first.clone()).chain(later);
    paths.find(|path| !path.exists() || resumes(path)).unwrap_or_default()
}

fn at(path: &Path, cause: impl Into<String>) -> Problem {
    Problem::new(cause).at(&Origin::new(path.to_string_lossy(), 0))
}

fn unwritten(path: &Path, error: &io::Error) -> Problem {
    let remedy = "what was measured is kept, and the same command resumes";
    at(path, format!("cannot be written: {error}; {remedy}"))
}

/// A results error in the form that every other input error has.
pub(crate) fn problem(error: ResultsError) -> Problem {
    let file = error.file.unwrap_or_default();
    let line = error.line.unwrap_or(0) as u32;
    Problem::new(error.message).at(&Origin::new(file.to_string_lossy(), line))
}
