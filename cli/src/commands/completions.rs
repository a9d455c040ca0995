use crate::failure::{Ending, Verdict};
use clap::CommandFactory;
use clap::builder::PossibleValuesParser;
use std::io::Write;
use throng_benches::{Axis, DeviceProfile};
use throng_sim::Registry;

const EXAMPLES: &str = "\
Examples:
  throng completions bash > ~/.local/share/bash-completion/completions/throng
  throng completions fish > ~/.config/fish/completions/throng.fish";

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Completions {
    /// The shell to write it for
    #[arg(ignore_case = true)]
    shell: clap_complete::Shell,
}

impl Completions {
    pub(crate) fn run(self, out: &mut dyn Write) -> Ending {
        // `generate` panics on a closed pipe, so it writes to memory.
        let mut script = Vec::new();
        let mut command = crate::Throng::command().mut_subcommands(|it| it.mut_args(with_choices));
        clap_complete::generate(self.shell, &mut command, "throng", &mut script);
        out.write_all(&script)?;
        Ok(Verdict::Done)
    }
}

/// The parser leaves names to the registry, whose refusals say more. The shell needs them listed.
fn with_choices(flag: clap::Arg) -> clap::Arg {
    let axes = [Axis::Selector, Axis::Planner, Axis::Navigation, Axis::Avoidance, Axis::Lod];
    let names: Vec<String> = match axes.iter().find(|axis| flag.get_long() == Some(axis.name())) {
        Some(axis) => axis.choices(&Registry::default()).iter().map(|it| it.0.to_owned()).collect(),
        None if flag.get_long() == Some("device") => {
            DeviceProfile::built_in().iter().map(DeviceProfile::short_name).collect()
        }
        None => return flag,
    };
    flag.value_parser(PossibleValuesParser::new(names.into_iter().map(|name| &*name.leak())))
}
