//! What a planner is asked, and what it answers.

use crate::Problem;
use crate::behaviour::plan::{Bookmark, Plan};
use crate::behaviour::repertoire::{COST_UNIT, Repertoire};
use crate::behaviour::rule::Condition;
use crate::goal::Goals;
use glam::Vec2;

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
    pub(crate) sites: Vec<Option<Vec2>>,
    pub(crate) cost_per_metre: f32,
    /// Where the last plan was cut short, if the agent has carried it out to there.
    pub(crate) bookmark: Bookmark,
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
    pub(crate) bookmark: Bookmark,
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
