//! What happened in the last tick.

use crate::agents::index;
use crate::control::THRONG_NOBODY;
use crate::pointers::copy_out;
use crate::simulation::{throng_simulation, with};
use throng_sim::{AgentId, Event, Failure};

/// What happened to an agent. Later versions may add kinds.
#[repr(u32)]
#[derive(Clone, Copy)]
pub(crate) enum EventKind {
    /// It came in with a late group, or in place of one that respawned.
    Entered = 0,
    /// It reached its exit, and is gone.
    Exited = 1,
    /// An action's `fate` took it out.
    Despawned = 2,
    /// It reached the goal `subject`.
    GoalCompleted = 3,
    /// It reached a destination, `seconds` after the order.
    TripEnded = 4,
    /// It got on the link `subject`, perhaps `backward`.
    LinkStarted = 5,
    /// It got off the link `subject`.
    LinkEnded = 6,
    /// It set out to do the action `subject`. This and the next four must be turned on.
    ActionStarted = 7,
    /// It began to perform the action `subject`: play the animation.
    ActionPerforming = 8,
    /// It completed the action `subject`.
    ActionCompleted = 9,
    /// The action `subject` ended for `cause`, with no effects.
    ActionFailed = 10,
    /// Its goal is now `subject`, or -1 for none.
    GoalChanged = 11,
    /// Its party of `people` reached the head of the queue at the place `subject`, after `seconds`.
    QueueServed = 12,
    /// Its party of `people` gave up the queue at the place `subject`, after `seconds`.
    QueueAbandoned = 13,
    /// Its party of `people` used the place `subject`.
    PlaceUsed = 14,
    /// The place `subject` started a batch of `people`. The agent is `THRONG_NOBODY`.
    BatchStarted = 15,
}

/// Why an action failed.
#[repr(u8)]
#[derive(Clone, Copy)]
pub(crate) enum Cause {
    /// The event is no failure, or this version has no name for the cause.
    None = 0,
    Interrupted = 1,
    NoRoute = 2,
    OutOfPatience = 3,
    /// Its conditions or its target no longer held.
    Spoiled = 4,
    /// The game, or the action's own code, stopped it.
    Stopped = 5,
    LineTooLong = 6,
}

/// Something that happened. Its kind says which of the other fields mean something.
#[repr(C)]
#[derive(Clone, Copy)]
pub(crate) struct throng_event {
    pub(crate) kind: EventKind,
    pub(crate) agent: u32,
    /// The index of a goal, an action, a link or a place; or -1.
    pub(crate) subject: i32,
    pub(crate) people: u32,
    pub(crate) seconds: f32,
    pub(crate) cause: Cause,
    pub(crate) backward: bool,
}

fn cause_of(failure: Failure) -> Cause {
    match failure {
        Failure::Interrupted => Cause::Interrupted,
        Failure::NoRoute => Cause::NoRoute,
        Failure::OutOfPatience => Cause::OutOfPatience,
        Failure::Spoiled => Cause::Spoiled,
        Failure::Stopped => Cause::Stopped,
        Failure::LineTooLong => Cause::LineTooLong,
        _ => Cause::None,
    }
}

fn event(event: &Event) -> Option<throng_event> {
    use EventKind as Kind;
    let of = |kind, AgentId(agent), subject: Option<u32>| {
        let (subject, cause) = (index(subject), Cause::None);
        throng_event { kind, agent, subject, people: 0, seconds: 0.0, cause, backward: false }
    };
    let about = |kind, agent, subject: u8| of(kind, agent, Some(subject.into()));
    Some(match *event {
        Event::Entered { agent, .. } => of(Kind::Entered, agent, None),
        Event::Exited { agent, .. } => of(Kind::Exited, agent, None),
        Event::Despawned { agent, .. } => of(Kind::Despawned, agent, None),
        Event::GoalCompleted { agent, goal, .. } => about(Kind::GoalCompleted, agent, goal),
        Event::TripEnded { agent, seconds, .. } => {
            throng_event { seconds, ..of(Kind::TripEnded, agent, None) }
        }
        Event::LinkStarted { agent, link, backward, .. } => {
            throng_event { backward, ..of(Kind::LinkStarted, agent, Some(link)) }
        }
        Event::LinkEnded { agent, link, .. } => of(Kind::LinkEnded, agent, Some(link)),
        Event::ActionStarted { agent, action, .. } => about(Kind::ActionStarted, agent, action),
        Event::ActionPerforming { agent, action, .. } => {
            about(Kind::ActionPerforming, agent, action)
        }
        Event::ActionCompleted { agent, action, .. } => about(Kind::ActionCompleted, agent, action),
        Event::ActionFailed { agent, action, cause, .. } => {
            throng_event { cause: cause_of(cause), ..about(Kind::ActionFailed, agent, action) }
        }
        Event::GoalChanged { agent, goal, .. } => of(Kind::GoalChanged, agent, goal.map(u32::from)),
        Event::QueueLeft { agent, place, people, seconds, served, .. } => {
            let kind = if served { Kind::QueueServed } else { Kind::QueueAbandoned };
            throng_event { people, seconds, ..of(kind, agent, Some(place)) }
        }
        Event::PlaceUsed { agent, place, people, .. } => {
            throng_event { people, ..of(Kind::PlaceUsed, agent, Some(place)) }
        }
        Event::BatchStarted { place, people, .. } => {
            throng_event { people, ..of(Kind::BatchStarted, AgentId(THRONG_NOBODY), Some(place)) }
        }
        _ => return None,
    })
}

/// Copies what happened in the last `throng_tick` or `throng_advance`. `count` gets how many events
/// there are, even if they do not fit.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_read_events(
    simulation: *const throng_simulation,
    events: *mut throng_event,
    capacity: usize,
    count: *mut usize,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        with(simulation, |game| {
            copy_out(
                game.crowd.events().iter().filter_map(event),
                (events, "events"),
                capacity,
                count,
            )
        })
    }
}

/// Turns on or off the events for actions and changes of goal. They are off in a new simulation.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn throng_set_action_events(
    simulation: *mut throng_simulation,
    on: bool,
) -> i32 {
    // SAFETY: the caller keeps the header's rules.
    unsafe {
        with(simulation, |game| {
            game.crowd.set_action_events(on);
            Ok(())
        })
    }
}
