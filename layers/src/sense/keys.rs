//! The game reading and setting keys, between ticks.

use crate::Problem;
use crate::behaviour::rule::{Effect, Operation};
use crate::keys::Key;
use crate::mind::knowledge::{Knowledge, Scene};
use crate::mind::minds::Minds;

impl Minds {
    /// The key called `name`: one of the agent in `slot`, or with `None` one of the world's.
    pub fn find_key(&self, slot: Option<usize>, name: &str) -> Result<Key, Problem> {
        match (self.keys().find(name)?, slot) {
            (Key::Agent(_), None) => {
                Err(Problem::new(format!("`{name}` is each agent's own key, not the world's")))
            }
            (Key::Agent(_), Some(slot)) if self.mind(slot).is_none() => {
                Err(Problem::new(format!("that agent has no profession, and so no `{name}`")))
            }
            (key, _) => Ok(key),
        }
    }

    /// The value of a key of the agent in `slot`, or of the world.
    pub fn key(&self, scene: &Scene<'_>, slot: Option<usize>, name: &str) -> Result<i32, Problem> {
        Ok(match self.find_key(slot, name)? {
            Key::World(index) => self.known.boards.world[usize::from(index)],
            Key::Agent(index) => {
                self.own_keys(scene, slot.unwrap_or_default()).nth(index.into()).unwrap_or_default()
            }
        })
    }

    /// Sets a key of the agent in `slot`, or of the world. The value is held to the key's range.
    pub fn set_key(
        &mut self,
        scene: &Scene<'_>,
        slot: Option<usize>,
        name: &str,
        value: i32,
    ) -> Result<(), Problem> {
        let (key, slot) = (self.find_key(slot, name)?, slot.unwrap_or_default());
        if let Key::Agent(_) = key {
            self.catch_up(scene.ids[slot], slot, scene.tick.index.saturating_sub(1));
            self.stirred.push(slot as u32);
        }
        let Knowledge { logic, boards, .. } = &mut self.known;
        match key {
            Key::World(index) => boards.set_world(logic, logic.stride() as u16 + index, value),
            Key::Agent(key) => {
                boards.apply(logic, slot, &[Effect { key, operation: Operation::Set(value) }])
            }
        }
        Ok(())
    }
}
