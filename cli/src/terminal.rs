//! Everything written to standard error: errors, warnings, notes and progress.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::fmt::Display;
use std::fs::File;
use std::io::{BufRead, BufReader, IsTerminal, Read, Write, stderr};
use throng_layers::{Origin, Problem};

/// A longer line, such as a whole floor plan, is not worth quoting.
const LONGEST_QUOTE: usize = 200;
/// Bytes searched for the line to quote, so that a huge file does not delay its own refusal.
const DEEPEST_QUOTE: u64 = 16 << 20;

/// Writes one line. A closed standard error must not stop the work.
pub(crate) fn say(line: impl Display) {
    let _ = writeln!(stderr(), "{line}");
}

pub(crate) fn note(message: impl Display) {
    say(format_args!("note: {message}"));
}

pub(crate) fn warn(message: impl Display) {
    say(renderer().render(&[annotate_snippets::Group::with_title(
        Level::WARNING.primary_title(message.to_string()),
    )]));
}

/// Shows a problem, with the line that it is about when that can be read.
pub(crate) fn error(problem: &Problem) {
    let title = Level::ERROR.primary_title(problem.to_string());
    let Some(line) = quote(&problem.origin) else {
        return say(renderer().render(&[annotate_snippets::Group::with_title(title)]));
    };
    let indent = line.len() - line.trim_start().len();
    let snippet = Snippet::source(&line)
        .line_start(problem.origin.line as usize)
        .annotation(AnnotationKind::Primary.span(indent..line.len()));
    say(renderer().render(&[title.element(snippet)]));
}

/// A bar of `steps` steps, which is drawn only on a terminal.
pub(crate) fn progress(steps: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:24} {percent:>3}% {eta:>4} left  {wide_msg}");
    ProgressBar::new(steps).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// For work of unknown length. It has no thread of its own, which would run during timed ticks.
pub(crate) fn spinner() -> ProgressBar {
    let style = ProgressStyle::with_template("{elapsed:>4}  {wide_msg}");
    ProgressBar::new_spinner()
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()))
}

/// A bar that shows a share from 0 to 1, and is wiped when dropped.
pub(crate) struct Share(ProgressBar);

impl Share {
    const STEPS: u64 = 10_000;

    pub(crate) fn new() -> Self {
        Self(progress(Self::STEPS).with_finish(ProgressFinish::AndClear))
    }

    pub(crate) fn show(&self, share: f64, message: String) {
        self.0.set_position((share * Self::STEPS as f64) as u64);
        self.0.set_message(message);
    }

    /// Writes a line above the bar.
    pub(crate) fn say(&self, line: String) {
        self.0.suspend(|| say(line));
    }
}

fn quote(origin: &Origin) -> Option<String> {
    let index = origin.line.checked_sub(1)?;
    // Opening a pipe for a second time could block.
    std::fs::metadata(&origin.file).ok().filter(std::fs::Metadata::is_file)?;
    let file = BufReader::new(File::open(&origin.file).ok()?.take(DEEPEST_QUOTE));
    let line = file.lines().map_while(Result::ok).nth(index as usize)?;
    let line = line.trim_start_matches('\u{feff}').trim_end();
    (!line.is_empty() && line.len() <= LONGEST_QUOTE).then(|| line.to_owned())
}

/// Colour only on a terminal, and never against <https://no-color.org>.
fn renderer() -> Renderer {
    let refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    if stderr().is_terminal() && !refused { Renderer::styled() } else { Renderer::plain() }
}
