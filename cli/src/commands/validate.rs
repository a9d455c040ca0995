use crate::failure::{Ending, Verdict};
use crate::terminal;
use std::io::Write;
use std::path::{Path, PathBuf};
use throng_benches::validate::{ValidateOptions, Validation, parts, validate};
use throng_layers::{Origin, Problem};
use throng_sim::{Config, Registry};

const EXAMPLES: &str = "\
Examples:
  throng validate
  throng validate --avoidance orca --only doors,counterflow --out orca

Exits 1 if any figure is outside its range.";

/// Check a movement model against measured pedestrians
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Validate {
    /// The avoidance choice to check
    #[arg(long, default_value_t = Config::default().avoidance)]
    avoidance: String,
    /// The navigation choice that leads it
    #[arg(long, default_value_t = Config::default().navigation)]
    navigation: String,
    /// Run only these parts: corridors, doors, rimea, counterflow, circle, crossing, stairs,
    /// narrow, traffic
    #[arg(long, value_name = "PARTS", value_delimiter = ',')]
    only: Vec<String>,
    /// Seeds to take each figure over
    #[arg(long, default_value_t = ValidateOptions::default().seeds)]
    seeds: u32,
    /// The first seed
    #[arg(long, default_value_t = Config::default().seed)]
    seed: u64,
    /// Where to write the plots and validation.json [default: throng-results/validate/AVOIDANCE]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print JSON instead of a table
    #[arg(long)]
    json: bool,
}

impl Validate {
    pub(crate) fn run(self, out: &mut dyn Write) -> Ending {
        let registry = Registry::default();
        let name = &registry.avoidances.find(&self.avoidance)?.name;
        let folder = self.out.unwrap_or_else(|| Path::new("throng-results/validate").join(name));
        let mut options = ValidateOptions::default();
        (options.seeds, options.parts, options.config.seed) = (self.seeds, self.only, self.seed);
        (options.config.avoidance, options.config.navigation) = (self.avoidance, self.navigation);
        options.check(&registry)?;
        // Before the work, so that a folder that cannot be made costs no wait.
        std::fs::create_dir_all(&folder).map_err(|error| unwritable(&folder, &error))?;

        let bar = terminal::progress(parts().count() as u64);
        let validation = validate(&options, &registry, &mut |part| {
            bar.set_position(parts().take_while(|&known| known != part).count() as u64);
            bar.set_message(part.to_owned());
        });
        bar.finish_and_clear();
        let validation: Validation = validation?;

        let json = serde_json::to_string_pretty(&validation).map_err(std::io::Error::from)? + "\n";
        let mut files = validation.plots();
        files.push(("validation.json", json.clone()));
        let written = files.iter().try_for_each(|(name, text)| {
            let path = folder.join(name);
            std::fs::write(&path, text).map_err(|error| unwritable(&path, &error))
        });
        if self.json { write!(out, "{json}") } else { write!(out, "{validation}") }?;
        written?;
        let names: Vec<&str> = files.iter().map(|(name, _)| *name).collect();
        terminal::say(format!("Wrote {} in {}", names.join(", "), folder.display()));
        Ok(Verdict::passed_if(validation.passed()))
    }
}

fn unwritable(path: &Path, error: &std::io::Error) -> Problem {
    Problem::new(format!("cannot write here: {error}"))
        .at(&Origin::new(path.display().to_string(), 0))
}
