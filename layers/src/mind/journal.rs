//! What minds have done since the game last heard.

use super::knowledge::Scene;
use super::minds::Minds;
use crate::AgentId;

/// Why an action ended without its effects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Failure {
    /// Another plan took its place, the game interrupted it, or its agent was taken out.
    Interrupted,
    /// Nothing that the agent may walk on leads to its target.
    NoRoute,
    /// It walked or queued for longer than its `patience`.
    OutOfPatience,
    /// A condition stopped holding, or its target went, was shut or moved away.
    Spoiled,
    /// Its own code or the game gave it up.
    Stopped,
    /// The line was too long to join.
    LineTooLong,
}

/// One thing that happened to an agent. Each is as the simulation's event of that name.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the events say")]
pub enum News {
    ActionStarted(u8),
    ActionPerforming(u8),
    ActionCompleted(u8),
    ActionFailed(u8, Failure),
    GoalChanged(Option<u8>),
    QueueLeft { place: u32, people: u8, ticks: u32, served: bool },
    PlaceUsed { place: u32, people: u8 },
    BatchStarted { place: u32, people: u32 },
}

#[derive(Debug, Default)]
pub(crate) struct Journal {
    pub(crate) entries: Vec<(AgentId, News)>,
    /// Whether anyone listens for actions and goals.
    has_actions: bool,
}

impl Minds {
    /// Starts or stops noting actions and goals.
    pub fn note_actions(&mut self, wanted: bool) {
        self.journal.has_actions = wanted;
    }

    /// Notes news of an action or a goal, for an agent and those whom it leads.
    #[inline]
    pub(crate) fn tell(&mut self, scene: &Scene<'_>, slot: usize, news: News) {
        if self.journal.has_actions {
            let all = std::iter::once(slot)
                .chain(scene.parties.followers(slot).iter().map(|&it| it as usize));
            self.journal.entries.extend(all.map(|slot| (scene.ids[slot], news)));
        }
    }

    /// Takes what has been noted, in order.
    pub fn take_news(&mut self) -> impl Iterator<Item = (AgentId, News)> {
        self.journal.entries.drain(..)
    }
}
