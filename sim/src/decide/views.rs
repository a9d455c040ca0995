//! What a game or a harness can read of the agents' minds.

use super::deciding::{Deciding, no_behaviour};
use crate::charges::{self, Charges};
use crate::components::{Id, Requested, Slice, Status};
use crate::sets::Surroundings;
use crate::tiers::Tiers;
use crate::{AgentId, MoveStatus, Problem, Simulation};
use specs::WorldExt;
use throng_layers::goal::Outline;
use throng_layers::goap::Phase;
use throng_layers::party::Parties;

/// What one agent is up to. Numbers index the behaviour's professions, goals and actions. A follower
/// has its leader's goal and action.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MindView {
    /// Who.
    pub id: AgentId,
    /// `None` for an agent that follows no behaviour.
    pub profession: Option<u8>,
    /// The goal that its selector requests; of several, the one that it has a plan for.
    pub goal: Option<u8>,
    /// The running action.
    pub action: Option<u8>,
    /// How far that has got.
    pub phase: Phase,
    /// The index in the map of the place where it holds a slot, or waits for one.
    pub place: Option<u32>,
    /// Whether it stands in a place's queue. On the way there it does not.
    pub queued: bool,
    /// Whether some need is urgent.
    pub need_unmet: bool,
    /// The tick since which it has had no action, unless that is because its goals are met.
    #[doc(hidden)]
    pub idle_since: Option<u32>,
}

/// What deciding costs in memory, and cost its author to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DecisionSizes {
    /// Goals in the behaviour.
    pub goals: usize,
    /// The selector's own state.
    pub selector_bytes_per_agent: usize,
    /// The state of `sense`, `plan` and `act`, the blackboard included.
    pub planner_bytes_per_agent: usize,
    /// Nodes, states, transitions and comparisons in the policies, if the selector counts them.
    pub selector_definition_size: Option<usize>,
    /// Goals, actions, conditions and effects, and the steps of scripts if the planner uses them.
    pub planner_definition_size: usize,
}

impl Simulation {
    /// Every agent's mind, in the order of [`Self::agents`].
    pub fn minds(&self) -> impl Iterator<Item = MindView> {
        let (deciding, tiers) = (self.world.try_fetch::<Deciding>(), self.world.fetch::<Tiers>());
        let (ids, goals) =
            (self.world.read_storage::<Id>(), self.world.read_storage::<Requested>());
        let moves = self.world.read_storage::<Status>();
        let (parties, charges) = (self.world.fetch::<Parties>(), self.world.fetch::<Charges>());
        (0..tiers.roster.slots()).filter(move |&slot| tiers.roster.is_live(slot)).map(move |slot| {
            let of = |slot| deciding.as_ref().map(|it| it.minds.doing(slot)).unwrap_or_default();
            let (own, guide) = (of(slot), charges::guide(&parties, &charges, slot));
            let (doing, goals) =
                (if guide == slot { own } else { of(guide) }, goals.slice()[guide]);
            let standing = deciding.as_ref().is_some_and(|it| it.minds.is_in_line(guide))
                || matches!(moves.slice()[guide], MoveStatus::Arrived | MoveStatus::Idle);
            MindView {
                id: ids.slice()[slot],
                profession: own.profession,
                goal: goals.iter().find(|&goal| Some(goal) == doing.goal).or(goals.iter().next()),
                action: doing.action,
                phase: doing.phase,
                place: doing.place,
                queued: doing.phase == Phase::Queueing && standing,
                need_unmet: own.need_unmet,
                idle_since: deciding.as_ref().and_then(|it| it.minds.idle_since(guide)),
            }
        })
    }

    /// One of an agent's keys, or with `None` one of the world's.
    pub fn key(&self, agent: Option<AgentId>, key: &str) -> Result<i32, Problem> {
        let slot = agent.map(|agent| self.slot(agent)).transpose()?;
        let deciding =
            self.world.try_fetch::<Deciding>().ok_or_else(|| no_behaviour("key", key))?;
        deciding.minds.key(&self.world.system_data::<Surroundings<'_>>().scene(), slot, key)
    }

    /// Slots and queue places that the places record as taken, by an agent that is gone, is doing
    /// something else, or holds another already.
    #[doc(hidden)]
    pub fn leaked_claims(&self) -> u64 {
        let Some(deciding) = self.world.try_fetch::<Deciding>() else { return 0 };
        let tiers = self.world.fetch::<Tiers>();
        let mut counted = vec![false; tiers.roster.slots()];
        let leaked = deciding.minds.claims().filter(|&(place, slot)| {
            let slot = slot as usize;
            !tiers.roster.is_live(slot)
                || deciding.minds.doing(slot).place != Some(place)
                || std::mem::replace(&mut counted[slot], true)
        });
        leaked.count() as u64
    }

    /// `None` when the scenario has no behaviour.
    #[doc(hidden)]
    pub fn decision_sizes(&self) -> Option<DecisionSizes> {
        let Deciding { minds, selector, plans, .. } = &*self.world.try_fetch::<Deciding>()?;
        Some(DecisionSizes {
            goals: minds.behaviour().goals.len(),
            selector_bytes_per_agent: selector.bytes_per_agent(),
            planner_bytes_per_agent: minds.bytes_per_agent(),
            selector_definition_size: selector.definition_size(),
            planner_definition_size: minds.definition_size() + plans.definition_size(),
        })
    }

    /// A profession's selector and its GOAP graph, which the marks of an explanation index.
    pub fn outlines(&self, profession: u8) -> Option<(Outline, Outline)> {
        let Deciding { minds, selector, .. } = &*self.world.try_fetch::<Deciding>()?;
        (usize::from(profession) < minds.behaviour().professions.len())
            .then(|| (selector.outline(profession), minds.outline(profession)))
    }
}
