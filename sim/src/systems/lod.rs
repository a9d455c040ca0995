//! The `lod` system: reviews tiers, then lists who is due for each layer.

use super::{Avoiding, Navigating};
use crate::components::{Position, Slice};
use crate::{Scenario, Viewer};
use specs::{ReadExpect, ReadStorage, System, WriteExpect};
use throng_layers::lod::{Lod, LodBatch, LodSettings, Periods, Roster, TierPeriods, Viewpoint};
use throng_layers::{Tick, Tier};

/// A reason to be due.
#[derive(Clone, Copy)]
pub(crate) enum Turn {
    Sense,
    Select,
    Plan,
    Act,
    /// An awake agent looks at its route.
    Navigate,
    /// Moves on every tick, with avoidance.
    Awake,
    /// Takes a coarse step.
    Far,
}

/// Those due for every turn that has these periods.
struct DueList {
    periods: Periods,
    slots: Vec<u32>,
    /// The roster's revision when it was listed.
    listed: Option<u64>,
}

pub(crate) struct Tiers {
    pub(crate) roster: Roster,
    pub(crate) viewers: Vec<Viewer>,
    pub(crate) viewpoints: Vec<Viewpoint>,
    pub(crate) settings: LodSettings,
    /// Slots that have come in since the last review.
    pub(crate) newcomers: Vec<u32>,
    rule: Box<dyn Lod>,
    review_periods: Periods,
    reviews: Vec<u32>,
    changes: Vec<(u32, Tier)>,
    awake: [bool; 4],
    lists: Vec<DueList>,
    /// The index into `lists` for each [`Turn`].
    list_of: [usize; 7],
}

impl Tiers {
    pub(crate) fn new(scenario: &Scenario, rule: Box<dyn Lod>, tick: &Tick) -> Self {
        let ticks =
            |seconds| if rule.is_active() { Periods::of(seconds, tick) } else { Periods([1; 4]) };
        let TierPeriods { lod, sense, select, plan, act, navigate, movement, .. } =
            scenario.lod.periods;
        let awake = ticks(movement).0.map(|period| period == 1);
        let only = |wanted: bool, Periods(periods): Periods| {
            Periods(
                [0, 1, 2, 3]
                    .map(|tier| if awake[tier] == wanted { periods[tier] } else { Periods::NEVER }),
            )
        };
        let [sense, select, plan, act, navigate, movement] =
            [sense, select, plan, act, navigate, movement].map(ticks);
        let turns = [
            sense,
            select,
            plan,
            act,
            only(true, navigate),
            only(true, movement),
            only(false, movement),
        ];
        let mut lists: Vec<DueList> = Vec::new();
        let list_of = turns.map(|periods| {
            lists.iter().position(|list| list.periods == periods).unwrap_or_else(|| {
                lists.push(DueList { periods, slots: Vec::new(), listed: None });
                lists.len() - 1
            })
        });
        let [low, high] = scenario.map.bounds();
        let lone = [Viewer::at(low.midpoint(high))];
        Self {
            roster: Roster::default(),
            viewers: if scenario.viewers.is_empty() { &lone } else { &scenario.viewers[..] }
                .to_vec(),
            viewpoints: Vec::new(),
            settings: scenario.lod.clone(),
            newcomers: Vec::new(),
            review_periods: ticks(lod),
            rule,
            reviews: Vec::new(),
            changes: Vec::new(),
            awake,
            lists,
            list_of,
        }
    }

    /// The slots due on this tick, ascending.
    pub(crate) fn due(&self, turn: Turn) -> &[u32] {
        &self.lists[self.list_of[turn as usize]].slots
    }

    /// The slots whose tier was reviewed on this tick.
    pub(crate) fn reviewed(&self) -> &[u32] {
        &self.reviews
    }

    pub(crate) fn agents(&self) -> usize {
        self.roster.counts().iter().sum()
    }

    pub(crate) fn is_awake(&self, tier: Tier) -> bool {
        self.awake[tier as usize]
    }

    /// A newcomer waits in the last tier for its review, which comes before anything else runs.
    pub(crate) fn admit(&mut self, slot: usize) {
        if self.rule.is_active() {
            self.roster.set(slot, Some(Tier::Off));
            self.newcomers.push(slot as u32);
        } else {
            self.roster.set(slot, Some(Tier::High));
        }
    }

    pub(crate) fn dismiss(&mut self, slot: usize) {
        self.roster.set(slot, None);
    }

    fn review(&mut self, tick: &Tick, positions: &[throng_layers::Vec2]) {
        self.roster.due(self.review_periods, tick.index, &mut self.reviews);
        if !self.newcomers.is_empty() {
            let roster = &self.roster;
            self.reviews
                .extend(self.newcomers.drain(..).filter(|&slot| roster.is_live(slot as usize)));
            self.reviews.sort_unstable();
            self.reviews.dedup();
        }
        self.changes.clear();
        self.changes.reserve(self.roster.slots());
        let Self { reviews, viewpoints, settings, roster, changes, .. } = self;
        self.rule.assign(
            tick,
            LodBatch {
                due: reviews,
                positions,
                viewpoints,
                settings,
                roster,
                changes,
                __non_exhaustive: (),
            },
        );
    }

    fn list_due(&mut self, tick: &Tick) {
        for list in &mut self.lists {
            let steady = list.periods.0.iter().all(|&period| period <= 1);
            if !steady || list.listed != Some(self.roster.revision()) {
                self.roster.due(list.periods, tick.index, &mut list.slots);
                list.listed = Some(self.roster.revision());
            }
        }
    }
}

pub(crate) struct AssignTiers;

impl<'a> System<'a> for AssignTiers {
    type SystemData = (
        ReadExpect<'a, Tick>,
        ReadStorage<'a, Position>,
        WriteExpect<'a, Tiers>,
        WriteExpect<'a, Navigating>,
        WriteExpect<'a, Avoiding>,
    );

    fn run(
        &mut self,
        (tick, positions, mut tiers, mut navigating, mut avoiding): Self::SystemData,
    ) {
        let tiers = &mut *tiers;
        tiers.viewpoints.clear();
        tiers.viewpoints.extend(tiers.viewers.iter().map(|viewer| viewer.viewpoint(tick.time())));
        if tiers.rule.is_active() {
            tiers.review(&tick, positions.slice());
            for &(slot, tier) in &tiers.changes {
                let slot = slot as usize;
                if tiers.awake[tiers.roster.tier(slot) as usize] != tiers.awake[tier as usize] {
                    navigating.navigator.rouse(&tick, slot);
                    avoiding.0.reset(slot);
                }
                tiers.roster.set(slot, Some(tier));
            }
        }
        tiers.list_due(&tick);
    }
}
