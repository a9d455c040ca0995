//! Everything written to standard error: errors, warnings, notes and progress.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use indicatif::{ProgressBar, ProgressStyle};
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
