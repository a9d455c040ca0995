//! What a game hears of.

use throng_layers::AgentId;

/// Something that happened to an agent.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// It came in with a late group, or in place of one that respawned.
    #[non_exhaustive]
    Entered {
        /// Who.
        agent: AgentId,
    },
    /// It reached its exit, and is gone.
    #[non_exhaustive]
    Exited {
        /// Who.
        agent: AgentId,
    },
    /// It completed an action whose `fate` takes it out, and is gone.
    #[non_exhaustive]
    Despawned {
        /// Who.
        agent: AgentId,
    },
    /// It reached a goal.
    #[non_exhaustive]
    GoalCompleted {
        /// Who.
        agent: AgentId,
        /// An index into the behaviour's goals.
        goal: u8,
    },
    /// It got on a lift, escalator, ladder or jump.
    #[non_exhaustive]
    LinkStarted {
        /// Who.
        agent: AgentId,
        /// An index into the links of the map's plan.
        link: u32,
        /// Whether it goes from the second end to the first.
        backward: bool,
    },
    /// It got off.
    #[non_exhaustive]
    LinkEnded {
        /// Who.
        agent: AgentId,
        /// An index into the links of the map's plan.
        link: u32,
    },
    /// It reached a destination.
    #[non_exhaustive]
    TripEnded {
        /// Who.
        agent: AgentId,
        /// Since the order.
        seconds: f32,
    },
}
