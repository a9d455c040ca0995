//! The overrides that a scene takes, under the names that they have in a scenario file.

use crate::{LoadOptions, TextFile};
use serde::Deserialize;
use std::ops::RangeInclusive;
use throng_layers::Origin;
use throng_layers::avoidance::LookSettings;
use throng_sim::{Budgets, LodSettings, MOST_AGENTS, Problem, Scenario};

const TABLES: [&str; 4] = ["lod", "budgets", "force", "orca"];

#[derive(Deserialize)]
struct Tables {
    lod: Option<LodSettings>,
    budgets: Option<Budgets>,
    force: Option<LookSettings>,
    orca: Option<LookSettings>,
}

pub(super) struct Settings<'a> {
    name: &'static str,
    options: &'a LoadOptions,
    /// The keys asked for so far; any other is a mistake.
    known: Vec<&'static str>,
}

impl<'a> Settings<'a> {
    pub(super) fn new(name: &'static str, options: &'a LoadOptions) -> Self {
        Self { name, options, known: Vec::new() }
    }

    pub(super) fn agents(&self, usual: u32) -> Result<u32, Problem> {
        match self.options.agents.unwrap_or(usual) {
            agents if (1..=MOST_AGENTS).contains(&(agents as usize)) => Ok(agents),
            agents => {
                Err(self
                    .problem(format!("`agents` is {agents}; it must be from 1 to {MOST_AGENTS}")))
            }
        }
    }

    pub(super) fn number(
        &mut self,
        key: &'static str,
        usual: f32,
        range: RangeInclusive<f32>,
    ) -> Result<f32, Problem> {
        Ok(self.given(key, range)?.unwrap_or(usual))
    }

    /// Applies the overrides that every scene takes, and refuses any that is left.
    pub(super) fn finish(mut self, mut scenario: Scenario) -> Result<Scenario, Problem> {
        scenario.name = self.name.into();
        scenario.seconds = self.number("seconds", scenario.seconds, 0.001..=f32::MAX)?;
        scenario.dt = self.number("dt", scenario.dt, 0.001..=0.1)?;
        for group in &mut scenario.groups {
            group.radius = self.number("group.radius", group.radius, 0.05..=2.0)?;
            group.standing_radius = self.given("group.standing_radius", 0.05..=2.0)?;
            if let Some(speed) = self.given("group.speed", 0.01..=15.0)? {
                (group.speed.mean, group.speed.sd) = (speed, 0.0);
            }
        }
        let is_known = |key: &str| self.known.iter().any(|known| known.eq_ignore_ascii_case(key));
        let in_a_table = |key: &str| {
            let first = key.split('.').next().unwrap_or_default().trim();
            TABLES.iter().any(|table| table.eq_ignore_ascii_case(first))
        };
        let rest = self.options.overrides.iter().filter(|(key, _)| !is_known(key));
        let (tabled, unknown): (Vec<_>, Vec<_>) = rest.cloned().partition(|it| in_a_table(&it.0));
        if let Some((key, _)) = unknown.first() {
            let known = self.known.iter().copied().chain(TABLES);
            return Err(self.problem(Problem::unknown("parameter", key, known).message));
        }
        let tables: Tables = TextFile::new(self.name, "").toml_with(&tabled)?;
        scenario.lod = tables.lod.unwrap_or(scenario.lod);
        scenario.budgets = tables.budgets.unwrap_or(scenario.budgets);
        scenario.avoidance.force = tables.force.unwrap_or_default();
        scenario.avoidance.orca = tables.orca.unwrap_or_default();
        scenario.check().map(|()| scenario)
    }

    fn given(
        &mut self,
        key: &'static str,
        range: RangeInclusive<f32>,
    ) -> Result<Option<f32>, Problem> {
        self.known.push(key);
        let mut overrides = self.options.overrides.iter();
        let Some((_, text)) = overrides.rfind(|(name, _)| name.eq_ignore_ascii_case(key)) else {
            return Ok(None);
        };
        let value = text.trim().parse().ok().filter(|value| range.contains(value));
        let (low, high) = range.into_inner();
        let allowed = if high == f32::MAX {
            format!("at least {low}")
        } else {
            format!("from {low} to {high}")
        };
        value.map(Some).ok_or_else(|| {
            self.problem(format!("`{key}` is {text}; it must be a number {allowed}"))
        })
    }

    fn problem(&self, message: String) -> Problem {
        Problem::new(message).at(&Origin::new(self.name, 0))
    }
}
