//! The flags that `budget` and `advise` share, and the words for them.

use crate::arguments::{Layers, Overrides, Pin};
use throng_benches::{Axis, BudgetQuestion, DeviceProfile, Window, parse_cache, parse_replays};
use throng_layers::Problem;
use throng_reports::results::{Cache, Stretch};

#[derive(clap::Args)]
pub(super) struct Question {
    /// A built-in's name, a scenario file or a map file
    scenario: String,
    /// Milliseconds that a tick may take
    #[arg(long, default_value_t = 2.0)]
    ms: f64,
    /// Project onto a device: a built-in's name, a profile file, or FILE#NAME
    #[arg(long, value_name = "NAME")]
    device: Option<String>,
    /// `cold` clears the caches before a tick, as the rest of a game's frame does; `warm` does not
    #[arg(long, value_name = "STATE", value_parser = parse_cache, default_value = "cold")]
    cache: Cache,
    /// Simulated seconds before timing begins [default: until the busiest stretch]
    #[arg(long, value_name = "SECONDS")]
    warm_up: Option<f64>,
    /// Simulated seconds to time [default: 10]
    #[arg(long)]
    seconds: Option<f64>,
    /// The most replays of those seconds [default: until the times settle]
    #[arg(long, value_name = "N", value_parser = parse_replays)]
    replays: Option<u32>,
    #[command(flatten)]
    pin: Pin,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    layers: Layers,
}

impl Question {
    pub(super) fn named_layers(&self) -> Vec<Axis> {
        self.layers.named()
    }

    /// Also pins this process, if that was asked.
    pub(super) fn asked(self) -> Result<BudgetQuestion, Problem> {
        self.pin.apply()?;
        let mut question = BudgetQuestion::new(self.scenario, self.ms);
        question.config = self.layers.config();
        question.parameters = self.overrides.parameters()?;
        question.device = self.device.as_deref().map(one_device).transpose()?;
        question.window = Window::new(self.warm_up, self.seconds);
        (question.cache, question.replays) = (self.cache, self.replays);
        Ok(question)
    }
}

fn one_device(source: &str) -> Result<DeviceProfile, Problem> {
    <[DeviceProfile; 1]>::try_from(DeviceProfile::find(source)?).map(|[one]| one).map_err(|all| {
        let names: Vec<String> = all.iter().map(DeviceProfile::short_name).collect();
        let names = names.join(", ");
        Problem::new(format!("`{source}` holds several devices ({names}); name one, as FILE#NAME"))
    })
}

pub(super) fn place(device: Option<&str>) -> String {
    device.map_or("this machine (measured)".into(), |name| format!("{name} (projected)"))
}

pub(super) fn stretch(stretch: &Stretch, cache: Cache) -> String {
    let [from, to] = [stretch.from_s, stretch.to_s].map(|seconds| (10.0 * seconds).round() / 10.0);
    format!("{from} to {to} s, {}; caches {}", stretch.reason, cache.name())
}
