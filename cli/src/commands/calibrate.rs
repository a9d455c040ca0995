use crate::arguments::{Pin, parse_minutes};
use crate::failure::{Ending, Verdict};
use crate::terminal;
use crate::words::{figure, row};
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;
use throng_benches::{DeviceProfile, Harness};

const EXAMPLES: &str = "\
Examples:
  throng calibrate --name 'Pixel 7' --pin 7 --soak 10 --out pixel     On the phone
  throng budget town --ms 2 --device pixel/device.toml                Then on the host";

/// Time this machine, and write a device profile of it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Calibrate {
    /// The device's name in reports [default: the processor's]
    #[arg(long)]
    name: Option<String>,
    /// Keep the core busy for this long, to see whether heat slows it
    #[arg(long, value_name = "MINUTES", value_parser = parse_minutes)]
    soak: Option<Duration>,
    /// The folder to write into [default: a new one under throng-results]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    pin: Pin,
}

impl Calibrate {
    pub(crate) fn run(self, out: &mut dyn Write) -> Ending {
        self.pin.apply()?;
        let bar = terminal::Share::new();
        let (name, soak) = (self.name.as_deref(), self.soak.unwrap_or_default());
        let mut progress = |share| bar.show(share, "soaking".to_owned());
        let done = Harness::default().calibrate(name, soak, self.out.as_deref(), &mut progress)?;
        drop(bar);
        done.warnings.iter().for_each(terminal::warn);

        let (timed, profile) = (&done.calibration, &done.profile);
        writeln!(out, "{} scores {} (measured).", profile.name, profile.score)?;
        row(out, "machine", &timed.machine)?;
        let seen = timed.as_seen_ms.map(|ms| format!("; {ms:.3} ms as seen in a typical run"));
        row(
            out,
            "workload",
            format!("{:.3} ms at best{}", timed.workload_ms, seen.unwrap_or_default()),
        )?;
        if let Some(sustained) = profile.sustained_score {
            let slower = 100.0 * (profile.score / sustained - 1.0);
            row(out, "soaked", format!("scores {sustained}: {slower:.0}% slower than its best"))?;
            let curve = timed.soak.iter().step_by(5).chain(timed.soak.last());
            let curve: Vec<String> = curve.map(|&[_, ms]| figure(ms)).collect();
            row(out, "", format!("{} ms, from start to end", curve.join(", ")))?;
        }
        writeln!(out, "Profile: {}", done.folder.join(DeviceProfile::FILE_NAME).display())?;
        Ok(Verdict::Done)
    }
}
