//! `results.jsonl`: one record a line, each carrying the format's version.

use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{BudgetAnswer, Calibration, Device, Picture, Sweep, Trial, check};

/// The version of the format that this build writes, and the newest that it reads.
pub const FORMAT: u64 = 1;
/// The results file's name inside a results folder.
pub const FILE_NAME: &str = "results.jsonl";
const MOST_BYTES: u64 = 512 << 20;
const MOST_LINE_BYTES: usize = 8 << 20;

/// One line of a results file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Record {
    /// The sweep, once per file or shard.
    Sweep(Sweep),
    /// One run.
    Trial(Trial),
    /// A map and its crowd, once per scenario.
    Picture(Picture),
    /// A machine's speed.
    Calibration(Calibration),
    /// A device to project onto.
    Device(Device),
    /// The answer of a budget search.
    Budget(BudgetAnswer),
}

#[derive(Serialize)]
struct Line<'a> {
    format: u64,
    #[serde(flatten)]
    record: &'a Record,
}

impl Record {
    /// The record as a line, newline included. One that could not be read back, because it holds
    /// a NaN for instance, is refused.
    pub fn to_line(&self) -> Result<String, ResultsError> {
        let line = serde_json::to_string(&Line { format: FORMAT, record: self })
            .map_err(|error| ResultsError::new(error.to_string()))?;
        Self::from_line(line.as_bytes()).map_err(ResultsError::new)?;
        Ok(line + "\n")
    }

    fn from_line(line: &[u8]) -> Result<Self, String> {
        if line.len() > MOST_LINE_BYTES {
            return Err(format!(
                "the line is longer than the limit of {} MB",
                MOST_LINE_BYTES >> 20
            ));
        }
        let mut value: Value = serde_json::from_slice(line).map_err(|error| {
            let cause = error.to_string().replace(" at line 1 column ", " at column ");
            format!("not a results record, which is one JSON object a line: {cause}")
        })?;
        check::numbers(&mut value, "")?;
        match value.get("format").and_then(Value::as_u64) {
            Some(1..=FORMAT) => {}
            Some(newer @ 1..) => {
                return Err(format!(
                    "written in format {newer} by a newer Throng; this one reads up to format \
                     {FORMAT}, so update it"
                ));
            }
            _ => return Err("not a results record: it has no `format` version".to_owned()),
        }
        let record = Self::deserialize(&value).map_err(|error| check::explain(&error, &value))?;
        check::record(&record)?;
        Ok(record)
    }
}

/// Why results could not be read, merged or written.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ResultsError {
    /// The file at fault, if one is.
    pub file: Option<PathBuf>,
    /// The line at fault, from 1.
    pub line: Option<usize>,
    /// The cause.
    pub message: String,
}

impl ResultsError {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { file: None, line: None, message: message.into() }
    }

    pub(crate) fn in_file(file: &Path, message: impl Into<String>) -> Self {
        Self { file: Some(file.to_owned()), ..Self::new(message) }
    }
}

impl fmt::Display for ResultsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{}:{line}: ", file.display())?,
            (Some(file), None) => write!(f, "{}: ", file.display())?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for ResultsError {}

/// The length of the whole lines at the start of a results file. A sweep that resumes cuts the file
/// to this length before it reads or appends, which drops a line torn by a kill or a full disk.
pub fn intact_length(bytes: &[u8]) -> usize {
    let end = line_end(bytes);
    bytes.iter().rposition(|&byte| byte == end).map_or(0, |last| last + 1)
}

/// A line feed, unless an editor has left only carriage returns.
fn line_end(bytes: &[u8]) -> u8 {
    if bytes.contains(&b'\n') { b'\n' } else { b'\r' }
}

/// Everything in one or more results files.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Results {
    /// The sweeps, one entry for each shard.
    pub sweeps: Vec<Sweep>,
    /// The runs, in the order read.
    pub trials: Vec<Trial>,
    /// Maps with their crowds.
    pub pictures: Vec<Picture>,
    /// Machines' speeds.
    pub calibrations: Vec<Calibration>,
    /// Devices to project onto.
    pub devices: Vec<Device>,
    /// Answers of budget searches.
    pub budgets: Vec<BudgetAnswer>,
    /// What reading and merging left out, such as a torn last line.
    pub notes: Vec<String>,
}

impl Results {
    /// Reads a results folder, or a results file itself.
    pub fn read(path: &Path) -> Result<Self, ResultsError> {
        let file = if path.is_dir() { path.join(FILE_NAME) } else { path.to_owned() };
        let refuse = |message: String| ResultsError::in_file(&file, message);
        let unreadable = |error: std::io::Error| {
            refuse(format!("cannot be read: {error}; give the --out folder of a `throng sweep`"))
        };
        let too_large = || refuse(format!("larger than the limit of {} MB", MOST_BYTES >> 20));
        let opened = std::fs::File::open(&file).map_err(unreadable)?;
        if opened.metadata().map_err(unreadable)?.len() > MOST_BYTES {
            return Err(too_large());
        }
        let mut bytes = Vec::new();
        if opened.take(MOST_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64
            > MOST_BYTES
        {
            return Err(too_large());
        }
        let mut results = Self::parse(&bytes)
            .map_err(|error| ResultsError { file: Some(file.clone()), ..error })?;
        for note in &mut results.notes {
            *note = format!("{}: {note}", file.display());
        }
        Ok(results)
    }

    /// Reads the contents of a results file. A last line that was cut short is left out, with a note.
    pub fn parse(bytes: &[u8]) -> Result<Self, ResultsError> {
        if bytes.starts_with(&[0xff, 0xfe]) || bytes.starts_with(&[0xfe, 0xff]) {
            return Err(ResultsError::new("saved as UTF-16; save it as UTF-8"));
        }
        let mut results = Self::default();
        let end = line_end(bytes);
        for (index, whole) in bytes.split_inclusive(|&byte| byte == end).enumerate() {
            // Files joined with `cat` can have a byte-order mark on any line.
            let line = whole.strip_prefix("\u{feff}".as_bytes()).unwrap_or(whole).trim_ascii();
            match Record::from_line(line) {
                Ok(record) => results.push(record),
                Err(_) if line.is_empty() => {}
                Err(_) if !whole.ends_with(&[end]) && is_torn(line) => results.notes.push(format!(
                    "line {} was cut short and is left out; run the sweep again to finish it",
                    index + 1
                )),
                Err(cause) => {
                    return Err(ResultsError { line: Some(index + 1), ..ResultsError::new(cause) });
                }
            }
        }
        Ok(results)
    }

    /// Adds a record to its list.
    pub fn push(&mut self, record: Record) {
        match record {
            Record::Sweep(sweep) => self.sweeps.push(sweep),
            Record::Trial(trial) => self.trials.push(trial),
            Record::Picture(picture) => self.pictures.push(picture),
            Record::Calibration(calibration) => self.calibrations.push(calibration),
            Record::Device(device) => self.devices.push(device),
            Record::Budget(answer) => self.budgets.push(answer),
        }
    }

    /// The contents of a results file that holds all of this.
    pub fn to_jsonl(&self) -> Result<String, ResultsError> {
        (self.sweeps.iter().cloned().map(Record::Sweep))
            .chain(self.calibrations.iter().cloned().map(Record::Calibration))
            .chain(self.devices.iter().cloned().map(Record::Device))
            .chain(self.pictures.iter().cloned().map(Record::Picture))
            .chain(self.trials.iter().cloned().map(Record::Trial))
            .chain(self.budgets.iter().cloned().map(Record::Budget))
            .map(|record| record.to_line())
            .collect()
    }
}

/// Whether a line is the start of a record. After a power cut, its end may be zeros.
fn is_torn(line: &[u8]) -> bool {
    let written = &line[..line.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
    let opening = br#"{"format":"#;
    written.iter().zip(opening).all(|(a, b)| a == b)
        && written.len() <= MOST_LINE_BYTES
        && serde_json::from_slice::<Value>(written).is_err_and(|error| error.is_eof())
}
