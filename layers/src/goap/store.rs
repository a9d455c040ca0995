//! Saving and loading the crowd's minds.

use super::compile::Quest;
use super::mind::{Mind, NONE, Phase, Request, Setback};
use super::minds::{Knowledge, Minds};
use super::places::{LONGEST_QUEUE, NOBODY};
use super::planner::{Bookmark, Plan};
use super::sense::Found;
use crate::goal::Goals;
use crate::{Archive, Problem};

/// Ticks are below this in any snapshot that can be resumed, so sums of them cannot overflow.
const LATEST: u32 = u32::MAX / 4 * 3;

/// Saves and loads fields that are plain numbers, each as a column of `u32` named `goap.<field>`.
macro_rules! numbers {
    ($save:ident, $load:ident, $type:ty: $($field:ident $scalar:ty),*) => {
        fn $save(items: &[$type], archive: &mut Archive) {
            $(archive.put(concat!("goap.", stringify!($field)), items.iter().map(|it| it.$field as u32));)*
        }

        fn $load(items: &mut [$type], archive: &Archive) -> Result<(), Problem> {
            $(let column = archive.get::<u32>(concat!("goap.", stringify!($field)), items.len())?;
            items.iter_mut().zip(column).for_each(|(it, &value)| it.$field = value as $scalar);)*
            Ok(())
        }
    };
}
numbers!(save_minds, load_minds, Mind: subject u32, holding u16, draws u16, clock u32, resume u32,
    shunned u32, lag u16, profession u8, home_level i8, action u8, failures u8);
numbers!(save_pulses, load_pulses, super::mind::Pulse: wake u32, visited u16);

fn save_found(archive: &mut Archive, name: &str, list: &[Option<Found>]) {
    let words = |found: &Option<Found>| match found {
        Some(it) => [1, it.point.x.to_bits(), it.point.y.to_bits(), it.level as u32, it.subject],
        None => [0; 5],
    };
    archive.put(name, list.iter().flat_map(words));
}

fn load_found(archive: &Archive, name: &str, list: &mut [Option<Found>]) -> Result<(), Problem> {
    let rows = archive.get::<u32>(name, 5 * list.len())?.as_chunks().0;
    for (found, &[some, x, y, level, subject]) in list.iter_mut().zip(rows) {
        let point = [x, y].map(f32::from_bits).into();
        *found = (some == 1).then_some(Found { point, level: level as i8, subject });
    }
    require(name, list.iter().flatten().all(|found| found.point.is_finite()))
}

fn require(name: &str, sound: bool) -> Result<(), Problem> {
    if sound { Ok(()) } else { Err(Archive::damaged(name)) }
}

impl Minds {
    /// Writes everything but the plan cache, which changes no result.
    pub fn save(&self, archive: &mut Archive) {
        let Knowledge { boards, minds, places, neighbours, landmarks, .. } = &self.known;
        archive.put("goap.keys", boards.agents.iter().copied());
        archive.put("goap.world_keys", boards.world.iter().copied());
        archive.put("goap.world_changed", [u8::from(boards.world_changed)]);
        save_minds(minds, archive);
        archive.put_points("goap.home", minds.iter().map(|mind| mind.home));
        archive.put("goap.goal", minds.iter().map(|mind| mind.plan.goal));
        archive.put("goap.plan_length", minds.iter().map(|it| it.plan.actions().count() as u8));
        archive.put("goap.plan", minds.iter().flat_map(|mind| mind.plan.actions()));
        archive.put("goap.bookmark", minds.iter().map(|mind| mind.bookmark.to_bits()));
        archive.put("goap.phase", minds.iter().map(|mind| mind.phase as u8));
        archive.put("goap.setback", minds.iter().map(|mind| mind.setback as u8));
        archive.put("goap.fresh", minds.iter().map(|mind| u8::from(mind.fresh)));
        save_pulses(&self.pulses, archive);
        archive.put("goap.walking", self.pulses.iter().map(|pulse| u8::from(pulse.walking)));
        archive.put("goap.recheck", self.pulses.iter().map(|pulse| u8::from(pulse.recheck)));
        archive.put("goap.sense_at", self.sense_at.iter().copied());
        archive.put("goap.planned_for", self.requests.iter().map(|it| it.goals.to_bits()));
        archive.put("goap.plan_at", self.requests.iter().map(|request| request.at));
        archive.put("goap.plan_queue", self.desk.queue.iter().copied());
        archive.put("goap.plan_debt", [self.desk.debt]);
        archive.put("goap.ready", places.seats.iter().map(|seat| seat.ready));
        archive.put("goap.queues", (0..places.len()).flat_map(|place| places.queue(place)));
        archive.put("goap.neighbours", neighbours.entries.iter().map(|entry| entry.1));
        archive.put_points("goap.neighbours_at", neighbours.entries.iter().map(|entry| entry.0));
        save_found(archive, "goap.memories", &self.memories);
        save_found(archive, "goap.landmarks", landmarks);
    }

    /// The plan cache, unless the behaviour turns it off.
    pub fn plan_cache(&mut self) -> Option<&mut super::PlanCache> {
        self.desk.cache.as_mut()
    }

    /// Reads back what `save` wrote for `slots` slots, into minds that hold nobody yet.
    pub fn load(&mut self, archive: &Archive, slots: usize) -> Result<(), Problem> {
        self.grow(slots);
        self.known.load_boards(archive)?;
        self.known.load_minds(archive)?;
        self.known.load_claims(archive)?;
        self.load_targets(archive)?;
        load_pulses(&mut self.pulses, archive)?;
        let walking = archive.get::<u8>("goap.walking", slots)?;
        let recheck = archive.get::<u8>("goap.recheck", slots)?;
        let goals = archive.get::<u64>("goap.planned_for", slots)?;
        let plan_at = archive.get::<u32>("goap.plan_at", slots)?;
        let sense_at = archive.get::<u32>("goap.sense_at", slots)?;
        for (slot, mind) in self.known.minds.iter().enumerate() {
            self.professions[slot] = mind.profession;
            if mind.profession != NONE {
                let pulse = &mut self.pulses[slot];
                (pulse.walking, pulse.recheck) = (walking[slot] != 0, recheck[slot] != 0);
                let goals = Goals::from_bits(goals[slot]);
                self.requests[slot] = Request { goals, at: plan_at[slot] };
                self.sense_at[slot] = sense_at[slot];
            }
        }
        if archive.has("goap.plan_debt") {
            self.desk.debt = archive.get("goap.plan_debt", 1)?[0];
        }
        let queue = archive.list::<u32>("goap.plan_queue")?;
        self.desk.queue.extend(queue);
        let mut sorted = queue.to_vec();
        sorted.sort_unstable();
        let queued =
            (0..slots as u32).filter(|&it| self.requests[it as usize].at == Request::QUEUED);
        require("goap.plan_queue", queued.eq(sorted))
    }

    fn load_targets(&mut self, archive: &Archive) -> Result<(), Problem> {
        let slots = self.professions.len();
        let count = archive.list::<u32>("goap.neighbours")?.len();
        let others = archive.checked("goap.neighbours", count, |it: u32| (it as usize) < slots)?;
        let points = archive.points("goap.neighbours_at", count)?;
        self.known.neighbours.fill(points.iter().copied().zip(others.iter().copied()));
        load_found(archive, "goap.memories", &mut self.memories)?;
        load_found(archive, "goap.landmarks", &mut self.known.landmarks)?;
        let Knowledge { logic, landmarks, .. } = &self.known;
        for (target, landmark) in logic.targets.iter().zip(landmarks) {
            let cells = self.memories.iter().skip(target.memory.unwrap_or(usize::MAX));
            let mut all = cells.step_by(logic.memories.max(1)).chain([landmark]).flatten();
            require("goap.memories", all.all(|it| self.known.exists(&target.finds, it.subject)))?;
        }
        Ok(())
    }
}

impl Knowledge {
    fn exists(&self, quest: &Quest, subject: u32) -> bool {
        match quest {
            Quest::Place { .. } => subject < self.places.len(),
            Quest::Agent { .. } => (subject as usize) < self.minds.len(),
            _ => true,
        }
    }

    fn load_boards(&mut self, archive: &Archive) -> Result<(), Problem> {
        let boards = &mut self.boards;
        boards.agents = archive.get("goap.keys", boards.agents.len())?.to_vec();
        boards.world = archive.get("goap.world_keys", boards.world.len())?.to_vec();
        boards.world_changed = archive.get::<u8>("goap.world_changed", 1)?[0] != 0;
        Ok(())
    }

    fn load_minds(&mut self, archive: &Archive) -> Result<(), Problem> {
        let (slots, logic) = (self.minds.len(), &self.logic);
        let below = |name, bound: usize| archive.checked(name, slots, |it: u8| bound > it.into());
        load_minds(&mut self.minds, archive)?;
        if archive.has("goap.bookmark") {
            for (mind, &bits) in self.minds.iter_mut().zip(archive.get("goap.bookmark", slots)?) {
                mind.bookmark = Bookmark::from_bits(bits);
            }
        }
        let homes = archive.points("goap.home", slots)?;
        let (goals, fresh) = (below("goap.goal", 256)?, below("goap.fresh", 2)?);
        let phases = below("goap.phase", Phase::ALL.len())?;
        let setbacks = below("goap.setback", Setback::ALL.len())?;
        let lengths = below("goap.plan_length", Plan::LONGEST + 1)?;
        let total = lengths.iter().map(|&length| usize::from(length)).sum();
        let mut steps =
            archive.checked("goap.plan", total, |it: u8| logic.deeds.len() > it.into())?;
        for (slot, mind) in self.minds.iter_mut().enumerate() {
            let own;
            (own, steps) = steps.split_at(lengths[slot].into());
            mind.plan = Plan::new(goals[slot], own.iter().copied());
            (mind.home, mind.fresh) = (homes[slot], fresh[slot] == 1);
            mind.phase = Phase::ALL[usize::from(phases[slot])];
            mind.setback = Setback::ALL[usize::from(setbacks[slot])];
            let fits = |number: u8, count: usize| number == NONE || usize::from(number) < count;
            require("goap.profession", fits(mind.profession, logic.trades.len()))?;
            require("goap.goal", fits(mind.plan.goal, logic.sequels.len()))?;
            require("goap.action", fits(mind.action, logic.deeds.len()) && mind.clock < LATEST)?;
            require("goap.phase", (mind.action == NONE) == (mind.phase == Phase::Idle))?;
            require(
                "goap.plan",
                mind.profession != NONE || (own.is_empty() && mind.action == NONE),
            )?;
        }
        Ok(())
    }

    /// Claims are not stored: they follow from what each agent is doing.
    fn load_claims(&mut self, archive: &Archive) -> Result<(), Problem> {
        let ready = archive.get::<u32>("goap.ready", self.places.seats.len())?;
        self.places.seats.iter_mut().zip(ready).for_each(|(seat, &ready)| seat.ready = ready);
        let mut waiting = Vec::new();
        for (mind, slot) in self.minds.iter().zip(0..) {
            let target = self.target_of(mind);
            require("goap.subject", target.is_none_or(|it| self.exists(&it.finds, mind.subject)))?;
            match (self.place_of(mind), mind.phase) {
                (Some(_), Phase::Queueing) if mind.holding < LONGEST_QUEUE.into() => {
                    waiting.push(slot)
                }
                (_, Phase::Queueing) => return Err(Archive::damaged("goap.phase")),
                (Some(place), _) => {
                    require(
                        "goap.holding",
                        self.places.seats_of(place).len() > mind.holding.into(),
                    )?;
                    let seat = self.places.seat(place, mind.holding);
                    require("goap.holding", std::mem::replace(&mut seat.holder, slot) == NOBODY)?;
                }
                (None, _) => {}
            }
        }
        let queues = archive.list::<u32>("goap.queues")?;
        let mut sorted = queues.to_vec();
        sorted.sort_unstable();
        require("goap.queues", sorted == waiting)?;
        for &slot in queues {
            let mind = &self.minds[slot as usize];
            self.places.join(mind.subject, slot, mind.holding);
        }
        Ok(())
    }
}
