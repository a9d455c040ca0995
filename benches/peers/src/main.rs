//! Throng against other libraries. Run it with
//! `cargo run --release --manifest-path benches/peers/Cargo.toml`.

mod contest;
mod decisions;
mod movement;
mod remembered;
mod replays;
mod scaling;

use clap::Parser;
use contest::{Contest, Effort, FEWEST_REPLAYS};
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;
use throng_layers::Problem;

/// Times Throng and each peer in turn, and exits 1 if a ratio misses its floor or ceiling
#[derive(Parser)]
struct Arguments {
    /// Run only the contests whose name contains one of these
    names: Vec<String>,
    /// Seeds that each side runs; the intervals come from them
    #[arg(long, visible_alias = "rounds", default_value_t = 3, value_parser = clap::value_parser!(u64).range(2..=1000))]
    seeds: u64,
    /// Most replays of each lap; a contest ends sooner once its times have settled
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u16).range(FEWEST_REPLAYS as i64..=1000))]
    replays: u16,
}

fn contests() -> Vec<Contest> {
    let mut contests = Vec::new();
    contests.extend(movement::contests());
    contests.extend(scaling::contests());
    contests.extend(decisions::contests());
    contests
}

fn run(contests: Vec<Contest>, effort: Effort) -> io::Result<bool> {
    let out = &mut io::stdout().lock();
    writeln!(
        out,
        "A time is taken from each step's best replay; \"as seen\" is the middling replay, interruptions and all.\n\
         Each ratio is that side's time over the first side's, with a 95% interval from the seeds.\n"
    )?;
    contests.into_iter().try_fold(true, |met, contest| Ok(contest.run(effort, out)? && met))
}

fn main() -> ExitCode {
    let Arguments { names, seeds, replays } = Arguments::parse();
    let mut contests = contests();
    let selects = |name: &String, contest: &Contest| contest.name.contains(&name.to_lowercase());
    if let Some(name) = names.iter().find(|name| !contests.iter().any(|c| selects(name, c))) {
        eprintln!(
            "error: {}",
            Problem::unknown("contest", name, contests.iter().map(|c| &*c.name))
        );
        return ExitCode::from(2);
    }
    contests.retain(|contest| names.is_empty() || names.iter().any(|name| selects(name, contest)));
    if cfg!(debug_assertions) {
        eprintln!("warning: this is a debug build, so its ratios mean nothing; add --release");
    }
    match run(contests, Effort { seeds, most_replays: replays.into() }) {
        Ok(met) => ExitCode::from(u8::from(!met)),
        Err(error) if error.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: cannot write the output: {error}");
            ExitCode::from(2)
        }
    }
}
