//! Planners: from goals, keys and targets to actions.

mod backward;
mod optimal;
mod scripted;

use super::rule::{Condition, Operator};
use crate::goal::Goals;
use crate::{Origin, Problem};
use glam::Vec2;

/// Planners count cost in whole numbers; this many make one unit of a behaviour's.
pub const COST_UNIT: u32 = 100;

/// What one profession can want and do. Keys are numbered with the agent's first, then the world's.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Repertoire {
    /// Each key's lowest and highest value.
    pub ranges: Vec<[i32; 2]>,
    /// Every action, at this profession's cost. One that it cannot do has no effects.
    pub operators: Vec<Operator>,
    /// Each action's target.
    pub targets: Vec<Option<u8>>,
    /// Every goal; `None` for one that it may not pursue.
    pub goals: Vec<Option<Aim>>,
}

/// A goal, as one profession pursues it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Aim {
    /// It is reached when all hold.
    pub conditions: Vec<Condition>,
    /// Added to its plan's cost.
    pub cost: u32,
    /// The actions that bear on it, ascending.
    pub actions: Vec<u8>,
    /// The fixed list for the `scripted` planner.
    pub script: Vec<u8>,
    /// Where it was written.
    pub origin: Origin,
    /// A mask of the targets that its actions go to.
    pub(super) targets: u32,
    /// The keys that it and its actions read.
    pub(super) keys: Vec<u16>,
}

impl Repertoire {
    /// The goals among `goals` that this profession may pursue.
    pub fn aims(&self, goals: Goals) -> impl Iterator<Item = (u8, &Aim)> {
        goals.iter().filter_map(|goal| Some((goal, self.goals.get(usize::from(goal))?.as_ref()?)))
    }
}

/// One agent's request. The answer may depend on nothing else, and on no key or target that does
/// not bear on its goals.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Query {
    /// An index into the repertoires.
    pub profession: u8,
    /// The requested goals that are not met.
    pub goals: Goals,
    /// Each key's value.
    pub values: Vec<i32>,
    /// Site 0 is the agent and site `1 + t` is target `t`, if one was found.
    pub(super) sites: Vec<Option<Vec2>>,
    pub(super) cost_per_metre: f32,
    /// Where the last plan was cut short, if the agent has carried it out to there.
    pub(super) bookmark: Bookmark,
}

impl Query {
    /// The site of an action's `target` and the cost of walking there from site `from`. Site 0 is
    /// the agent, and an action with no target stays at `from`. `None` if no target was found.
    #[inline]
    pub fn travel(&self, from: u8, target: Option<u8>) -> Option<(u8, u32)> {
        let Some(to) = target.map(|target| target + 1) else { return Some((from, 0)) };
        let metres = self.sites[usize::from(from)]?.distance(self.sites[usize::from(to)]?);
        // Rounding up keeps the triangle inequality, on which leaving out idle actions relies.
        let units = libm::ceilf(metres * self.cost_per_metre).min(1e5) as u32;
        Some((to, units * COST_UNIT))
    }

    /// Whether `condition` holds now.
    #[inline]
    pub fn meets(&self, condition: &Condition) -> bool {
        condition.holds(|key| self.values[usize::from(key)])
    }
}

/// Actions towards one goal, in the order of doing them. A longer plan is cut short, and the agent
/// plans again when it runs out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plan {
    pub(super) goal: u8,
    /// Ended by 255.
    pub(super) steps: [u8; Self::LONGEST],
}

impl Plan {
    pub(super) const LONGEST: usize = 11;
    /// No plan.
    pub const NONE: Self = Self { goal: u8::MAX, steps: [u8::MAX; Self::LONGEST] };

    /// A plan for `goal`.
    pub fn new(goal: u8, actions: impl IntoIterator<Item = u8>) -> Self {
        let mut plan = Self { goal, ..Self::NONE };
        plan.steps.iter_mut().zip(actions).for_each(|(step, action)| *step = action);
        plan
    }

    /// The actions.
    pub fn actions(&self) -> impl Iterator<Item = u8> + use<> {
        self.steps.into_iter().take_while(|&action| action != u8::MAX)
    }

    pub(super) fn first(&self) -> Option<u8> {
        self.actions().next()
    }

    pub(super) fn drop_first(&mut self) {
        *self = Self::new(self.goal, self.actions().skip(1));
    }
}

/// The place in a goal's script at which a plan was cut short. The default is the top of any.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Bookmark {
    pub(super) goal: u8,
    /// Little-endian, so that it needs no alignment and fits in a mind's padding.
    step: [u8; 2],
}

impl Bookmark {
    pub(super) const TOP: Self = Self { goal: 0, step: [0; 2] };

    pub(super) fn new(goal: u8, step: u16) -> Self {
        Self { goal, step: step.to_le_bytes() }
    }

    pub(super) fn step(self) -> u16 {
        u16::from_le_bytes(self.step)
    }

    pub(super) fn to_bits(self) -> u32 {
        u32::from(self.goal) << 16 | u32::from(self.step())
    }

    pub(super) fn from_bits(bits: u32) -> Self {
        Self::new((bits >> 16) as u8, bits as u16)
    }
}

/// What a planner makes of a [`Query`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// [`Plan::NONE`] if it found none.
    pub plan: Plan,
    /// The work done, which is charged to the tick's budget.
    pub expansions: u32,
    /// Whether a search stopped at the `search_limit`, and so may have missed a plan.
    pub gave_up: bool,
    pub(super) bookmark: Bookmark,
}

impl Default for Answer {
    fn default() -> Self {
        Self { plan: Plan::NONE, expansions: 0, gave_up: false, bookmark: Bookmark::TOP }
    }
}

/// A planning strategy. Each thread has one of its own.
pub trait Planner: Send + Sync {
    /// Answers each query. `repertoires` are those that it was compiled from.
    fn plan(&mut self, repertoires: &[Repertoire], queries: &[Query], answers: &mut [Answer]);

    /// Whether its plans are followed to the end. If not, it is asked again after each action.
    fn plans_whole(&self) -> bool {
        true
    }

    /// Parts that its author had to write beyond goals and actions, such as the steps of scripts.
    fn extra_definition_size(&self) -> usize {
        0
    }
}

/// What a planner is compiled from.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PlannerSetup<'a> {
    /// One for each profession.
    pub repertoires: &'a [Repertoire],
    /// Expansions after which one search gives up.
    pub search_limit: u32,
}

/// Compiles a planner.
pub type PlannerFactory = fn(&PlannerSetup<'_>) -> Result<Box<dyn Planner>, Problem>;

/// The built-in planners as name, summary and factory. The first is the default.
pub const PLANNERS: &[(&str, &str, PlannerFactory)] = &[
    ("backward", "the next action, from a graph of conditions and effects", backward::compile),
    ("astar", "the cheapest whole plan, with effect amounts", optimal::compile),
    ("scripted", "a fixed list of actions for each goal, with no search", scripted::compile),
];
