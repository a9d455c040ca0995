//! Every agent's tier, and what each tier gets.

use crate::scenario::{Scenario, Viewer};
use throng_layers::lod::{Lod, LodSettings, Periods, Roster, Shifts, TierPeriods, Viewpoint};
use throng_layers::{Tick, Tier};

/// Ticks between an agent's turns in each layer.
#[derive(Clone, Copy)]
pub(crate) struct Turns {
    pub(crate) lod: Periods,
    pub(crate) sense: Periods,
    pub(crate) select: Periods,
    pub(crate) plan: Periods,
    pub(crate) act: Periods,
    pub(crate) navigate: Periods,
    pub(crate) movement: Periods,
}

pub(crate) struct Tiers {
    pub(crate) roster: Roster,
    pub(crate) viewers: Vec<Viewer>,
    pub(crate) viewpoints: Vec<Viewpoint>,
    pub(crate) settings: LodSettings,
    pub(crate) rule: Box<dyn Lod>,
    pub(crate) turns: Turns,
    /// The crowd that the scenario names.
    planned: usize,
}

impl Tiers {
    pub(crate) fn new(scenario: &Scenario, rule: Box<dyn Lod>, tick: &Tick) -> Self {
        let ticks =
            |seconds| if rule.is_active() { Periods::of(seconds, tick) } else { Periods([1; 4]) };
        let TierPeriods { lod, sense, select, plan, act, navigate, movement, .. } =
            scenario.lod.periods;
        let [lod, sense, select, plan, act, navigate, movement] =
            [lod, sense, select, plan, act, navigate, movement].map(ticks);
        let [low, high] = scenario.map.bounds();
        let lone = [Viewer::at(low.midpoint(high))];
        Self {
            roster: Roster::default(),
            viewers: if scenario.viewers.is_empty() { &lone } else { &scenario.viewers[..] }
                .to_vec(),
            viewpoints: Vec::new(),
            settings: scenario.lod.clone(),
            rule,
            planned: scenario.agents(),
            turns: Turns { lod, sense, select, plan, act, navigate, movement },
        }
    }

    pub(crate) fn agents(&self) -> usize {
        self.roster.counts().iter().sum()
    }

    pub(crate) fn shifts(&self) -> Shifts<'_> {
        Shifts::new(&self.roster, self.planned, self.turns.movement.0[Tier::Off as usize])
    }

    /// By tier: whether it moves on every tick, with avoidance.
    pub(crate) fn awake(&self) -> [bool; 4] {
        self.turns.movement.0.map(|period| period == 1)
    }

    pub(crate) fn is_awake(&self, tier: Tier) -> bool {
        self.awake()[tier as usize]
    }

    pub(crate) fn sleepers(&self) -> usize {
        Tier::ALL
            .into_iter()
            .filter(|&tier| !self.is_awake(tier))
            .map(|tier| self.roster.counts()[tier as usize])
            .sum()
    }

    pub(crate) fn live_slots(&self) -> impl Iterator<Item = usize> {
        (0..self.roster.slots()).filter(|&slot| self.roster.is_live(slot))
    }
}
