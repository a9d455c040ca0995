//! How a command ends, and the exit status that says so.

use crate::terminal;
use std::io;
use std::process::ExitCode;
use throng_layers::Problem;

/// What a command that ran to its end found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// Exit status 0.
    Done,
    /// A check, comparison or budget failed: exit status 1.
    Missed,
}

/// Why a command stopped early: exit status 2.
#[derive(Debug)]
pub(crate) enum Failure {
    /// Bad input, or a file that cannot be written.
    Input(Problem),
    /// Standard output refused a write.
    Output(io::Error),
}

/// What every command returns.
pub(crate) type Ending = Result<Verdict, Failure>;

impl Verdict {
    pub(crate) fn passed_if(passed: bool) -> Self {
        if passed { Self::Done } else { Self::Missed }
    }

    /// This verdict once it has been printed. A closed pipe must not turn a miss into a pass.
    pub(crate) fn after(self, printed: io::Result<()>) -> Ending {
        match printed {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(self),
        }
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self::Input(problem)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

pub(crate) fn exit_code(ending: Ending) -> ExitCode {
    let problem = match ending {
        Ok(Verdict::Done) => return ExitCode::SUCCESS,
        Ok(Verdict::Missed) => return ExitCode::from(1),
        // The reader has all it wanted, as with `throng list | head -1`.
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => {
            return ExitCode::SUCCESS;
        }
        Err(Failure::Output(error)) => Problem::new(format!("cannot write the output: {error}")),
        Err(Failure::Input(problem)) => problem,
    };
    terminal::error(&problem);
    ExitCode::from(2)
}

/// osmpbf, and protobuf under it, panic on some damaged files. The reader catches that and says
/// what is wrong, so the panic's own message would only be noise.
pub(crate) fn quieten_caught_panics() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let file = panic.location().map_or("", |place| place.file());
        if !["osmpbf-", "protobuf-"].iter().any(|library| file.contains(library)) {
            report(panic);
        }
    }));
}
