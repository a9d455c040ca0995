//! What a game hears of.

use throng_layers::AgentId;
use throng_layers::goap::{Failure, News};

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
    /// It set out on an action. This and the next four come only after
    /// [`set_action_events`](crate::Simulation::set_action_events), for each member of a party.
    #[non_exhaustive]
    ActionStarted {
        /// Who.
        agent: AgentId,
        /// An index into the behaviour's actions.
        action: u8,
    },
    /// It is in place, and begins to perform or to perform again: time to play the animation.
    #[non_exhaustive]
    ActionPerforming {
        /// Who.
        agent: AgentId,
        /// An index into the behaviour's actions.
        action: u8,
    },
    /// Its action ended with its effects.
    #[non_exhaustive]
    ActionCompleted {
        /// Who.
        agent: AgentId,
        /// An index into the behaviour's actions.
        action: u8,
    },
    /// Its action ended without them.
    #[non_exhaustive]
    ActionFailed {
        /// Who.
        agent: AgentId,
        /// An index into the behaviour's actions.
        action: u8,
        /// Why.
        cause: Failure,
    },
    /// Its selector asked for other goals.
    #[non_exhaustive]
    GoalChanged {
        /// Who.
        agent: AgentId,
        /// The first of them, as an index into the behaviour's goals.
        goal: Option<u8>,
    },
    /// It left a place's line or queue, or found the line too long to join.
    #[non_exhaustive]
    QueueLeft {
        /// Who; of a party, its leader.
        agent: AgentId,
        /// The place's index.
        place: u32,
        /// It, and those whom it leads.
        people: u32,
        /// Since it joined.
        seconds: f32,
        /// Whether it got its turn.
        served: bool,
    },
    /// It completed an action at a place.
    #[non_exhaustive]
    PlaceUsed {
        /// Who; of a party, its leader.
        agent: AgentId,
        /// The place's index.
        place: u32,
        /// It, and those whom it leads.
        people: u32,
    },
    /// The users of a place that loads in batches all began.
    #[non_exhaustive]
    BatchStarted {
        /// The place's index.
        place: u32,
        /// The slots that are taken.
        people: u32,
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

impl Event {
    pub(crate) fn of((agent, news): (AgentId, News), dt: f32) -> Self {
        match news {
            News::ActionStarted(action) => Self::ActionStarted { agent, action },
            News::ActionPerforming(action) => Self::ActionPerforming { agent, action },
            News::ActionCompleted(action) => Self::ActionCompleted { agent, action },
            News::ActionFailed(action, cause) => Self::ActionFailed { agent, action, cause },
            News::GoalChanged(goal) => Self::GoalChanged { agent, goal },
            News::QueueLeft { place, people, ticks, served } => Self::QueueLeft {
                agent,
                place,
                people: people.into(),
                seconds: ticks as f32 * dt,
                served,
            },
            News::PlaceUsed { place, people } => {
                Self::PlaceUsed { agent, place, people: people.into() }
            }
            News::BatchStarted { place, people } => Self::BatchStarted { place, people },
        }
    }
}
