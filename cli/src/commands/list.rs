use crate::failure::{Ending, Verdict};
use std::io::Write;
use throng_benches::{Axis, BUILT_IN_SWEEPS, DeviceProfile, Sweep};
use throng_layers::Problem;
use throng_sim::Registry;

const EXAMPLES: &str = "\
Examples:
  throng list
  throng list --json";

/// List the built-in scenarios, layer choices, sweeps and devices
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct List {
    /// Print the lists as JSON
    #[arg(long)]
    json: bool,
}

/// A key for JSON, a heading for people, and names with their summaries.
type Section = (&'static str, String, Vec<(String, String)>);

impl List {
    pub(crate) fn run(self, out: &mut dyn Write) -> Ending {
        let sections = sections()?;
        if self.json {
            let entry = |(name, summary)| serde_json::json!({ "name": name, "summary": summary });
            let lists = sections.into_iter().map(|(key, _, entries)| {
                (key.to_owned(), entries.into_iter().map(entry).collect())
            });
            super::print_json(out, &serde_json::Value::Object(lists.collect()))?;
            return Ok(Verdict::Done);
        }
        for (index, (_, heading, entries)) in sections.iter().enumerate() {
            writeln!(out, "{}{heading}", if index == 0 { "" } else { "\n" })?;
            for (name, summary) in entries {
                writeln!(out, "  {name:<15} {summary}")?;
            }
        }
        Ok(Verdict::Done)
    }
}

fn sections() -> Result<Vec<Section>, Problem> {
    let owned = |(name, summary): (&str, &str)| (name.to_owned(), summary.to_owned());
    let scenarios = throng_datasets::built_ins().map(owned).collect();
    let mut sections = vec![("scenarios", "Scenarios".to_owned(), scenarios)];
    let registry = Registry::default();
    for axis in [Axis::Selector, Axis::Planner, Axis::Navigation, Axis::Avoidance, Axis::Lod] {
        let heading = format!("--{} (the first is the default)", axis.name());
        sections.push((
            axis.name(),
            heading,
            axis.choices(&registry).into_iter().map(owned).collect(),
        ));
    }
    let sweeps =
        BUILT_IN_SWEEPS.iter().map(|name| Sweep::find(name).map(|s| (s.name, s.description)));
    let heading = "Sweeps (the first is the default)".to_owned();
    sections.push(("sweeps", heading, sweeps.collect::<Result<_, _>>()?));
    let devices = DeviceProfile::built_in().into_iter().map(|device| {
        (device.short_name(), format!("{}, single-core score {}", device.class, device.score))
    });
    sections.push(("devices", "Devices to project onto".to_owned(), devices.collect()));
    Ok(sections)
}
