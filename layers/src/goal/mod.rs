//! Goal selection: which goals an agent should pursue now.

mod bt;
mod check;
mod compiler;
mod condition;
mod cooldown;
mod crowd;
mod fsm;
mod goap;
mod outline;
mod policy;
mod utility;

pub use outline::{Mark, Outline, OutlineEdge, OutlineNode, Role};
pub use policy::{
    Agenda, AgendaStep, Aim, Consideration, Curve, Ending, Machine, Policy, State, Transition,
    Tree, TreeNode, Utility, UtilityOption,
};

#[doc(hidden)]
pub use bt::{ForeignNode, Survey};

use crate::keys::{Facts, KeyNames, Thresholds};
use crate::{Archive, Problem, Tick};
use crowd::Crowd;

/// The goals that a selector requests at once, as indices into the behaviour's goals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Goals([u8; Self::MOST]);

impl Default for Goals {
    fn default() -> Self {
        Self::NONE
    }
}

impl Goals {
    /// How many goals can be requested together.
    pub const MOST: usize = 8;
    /// No request.
    pub const NONE: Self = Self([u8::MAX; Self::MOST]);

    /// A request for one goal. Index 255 is not a goal.
    #[inline]
    pub fn one(goal: u8) -> Self {
        let mut goals = Self::NONE;
        goals.0[0] = goal;
        goals
    }

    /// Adds a goal unless it is there already or the set is full.
    #[inline]
    pub fn insert(&mut self, goal: u8) {
        if let Some(free) = self.0.iter_mut().find(|held| **held == goal || **held == u8::MAX) {
            *free = goal;
        }
    }

    /// The goals in the order they were added.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = u8> {
        self.0.into_iter().take_while(|&goal| goal != u8::MAX)
    }

    /// The set as one number, for hashes and snapshots.
    #[doc(hidden)]
    pub fn to_bits(self) -> u64 {
        u64::from_le_bytes(self.0)
    }

    /// The reverse of [`Self::to_bits`].
    #[doc(hidden)]
    pub fn from_bits(bits: u64) -> Self {
        Self(bits.to_le_bytes())
    }
}

/// How the requested goals are going. `act` writes it; the selector reads it once and sets it back
/// to `Running`, so an ending is never missed or seen twice however the two are scheduled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum GoalStatus {
    /// Being planned or pursued.
    #[default]
    Running,
    /// A requested goal was reached, or all were met already.
    Completed,
    /// No plan reaches any of them.
    Failed,
}

/// What a selector is compiled from.
#[derive(Clone, Copy, Debug)]
pub struct SelectorSetup<'a> {
    /// The keys that conditions may read.
    pub keys: &'a KeyNames,
    /// Goal names; a goal's index here is its number in [`Goals`].
    pub goals: &'a [String],
    /// Each profession's name and policy; a profession's index here is its number.
    pub professions: &'a [(&'a str, &'a Policy)],
    /// Seconds in a step.
    pub dt: f32,
    #[doc(hidden)]
    pub __non_exhaustive: (),
}

/// One run of the `select` layer. Slices are indexed by slot.
#[derive(Debug)]
pub struct SelectBatch<'a> {
    /// The slots to decide for, ascending.
    pub due: &'a [u32],
    /// Each agent's profession.
    pub professions: &'a [u8],
    /// Key values.
    pub facts: Facts<'a>,
    /// News of the last request; see [`GoalStatus`].
    pub status: &'a mut [GoalStatus],
    /// The request: it holds the previous one on entry.
    pub goals: &'a mut [Goals],
    #[doc(hidden)]
    pub __non_exhaustive: (),
}

/// A goal-selection strategy, for a whole crowd.
pub trait Selector: Send + Sync {
    /// Gives `slot` a fresh state, growing storage if the slot is new.
    fn reset(&mut self, slot: usize, profession: u8);

    /// Decides for every due agent.
    fn select(&mut self, tick: &Tick, batch: SelectBatch<'_>);

    /// Decides as [`select`](Self::select) does, but skips nobody. A selector that skips decisions
    /// which would change nothing overrides this, and [`skipped`](Self::skipped).
    fn select_in_full(&mut self, tick: &Tick, batch: SelectBatch<'_>) {
        self.select(tick, batch);
    }

    /// How many decisions of the last batch it skipped. With `None`, results count them all as
    /// evaluations, and give no time for one.
    fn skipped(&self) -> Option<usize> {
        None
    }

    /// Whether deciding for `slot` would change nothing until it has news of its goals, or a key
    /// crosses a threshold that [`mark`](Self::mark) added. If not, it is due in each `select` period.
    #[doc(hidden)]
    fn rests(&self, _slot: usize, _facts: Facts<'_>) -> bool {
        false
    }

    /// Adds the values of keys at which an agent may stop resting.
    #[doc(hidden)]
    fn mark(&self, _thresholds: &mut Thresholds) {}

    /// The only goals that it will ever request, if it knows. No other's targets are looked for.
    #[doc(hidden)]
    fn requested(&self) -> Option<&[u8]> {
        None
    }

    /// The active path for one agent, outermost first: states, tree nodes or scores.
    fn explain(&self, slot: usize, profession: u8, facts: Facts<'_>) -> Vec<String>;

    /// Bytes of state that each agent holds.
    fn bytes_per_agent(&self) -> usize;

    /// The parts that its author had to write, over all distinct policies: nodes, states,
    /// transitions, options, curves, aims, steps and effects, and each comparison in a condition.
    fn definition_size(&self) -> Option<usize> {
        None
    }

    /// The structure of a profession's policy, for diagrams.
    fn outline(&self, _profession: u8) -> Outline {
        Outline::default()
    }

    /// How each node of the [`outline`](Self::outline) stands for one agent.
    fn marks(&self, _slot: usize, _profession: u8, _facts: Facts<'_>) -> Vec<Mark> {
        Vec::new()
    }

    /// Writes every agent's state.
    fn save(&self, archive: &mut Archive);

    /// Reads back what `save` wrote, after every slot was [`reset`](Self::reset).
    fn load(&mut self, archive: &Archive, professions: &[u8]) -> Result<(), Problem>;
}

/// Compiles a selector.
pub type SelectorFactory = fn(&SelectorSetup<'_>) -> Result<Box<dyn Selector>, Problem>;

/// The built-in selectors as name, summary and factory. The first is the default.
#[doc(hidden)]
pub const SELECTORS: &[(&str, &str, SelectorFactory)] = &[
    ("bt", "a behaviour tree, as in BehaviorTree.CPP", Crowd::<bt::Compiled>::compile),
    ("fsm", "a hierarchical state machine", Crowd::<fsm::Compiled>::compile),
    ("utility", "scores from response curves, with inertia", Crowd::<utility::Compiled>::compile),
    ("goap", "a planner whose actions are goals", Crowd::<goap::Compiled>::compile),
];
