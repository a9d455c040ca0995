//! Saving and loading the crowd's minds.

use super::knowledge::{Found, Knowledge};
use super::lines::Waiter;
use super::minds::Minds;
use super::places::NOBODY;
use super::state::{Claim, Mind, NONE, Phase, Request, Setback};
use crate::behaviour::logic::{LONGEST_QUEUE, TargetKind};
use crate::behaviour::plan::{Bookmark, Plan};
use crate::goal::Goals;
use crate::{AgentId, Archive, Problem};

/// Ticks are below this in any snapshot that can be resumed, so sums of them cannot overflow.
const LATEST: u32 = u32::MAX / 4 * 3;

/// In place of a seat, for one who makes for a line or is in it.
const BOUND: u16 = u16::MAX;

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
numbers!(save_minds, load_minds, Mind: draws u16, clock u32, wake u32, shunned u32, home_level i8,
    action u8, failures u8);

fn save_found(archive: &mut Archive, name: &str, list: &[Option<Found>]) {
    let words = |found: &Option<Found>| match found {
        Some(it) => [1, it.point.x.to_bits(), it.point.y.to_bits(), it.level as u32, it.subject],
        None => [0; 5],
    };
    archive.put(name, list.iter().flat_map(words));
    archive.put(&format!("{name}_of"), list.iter().map(|it| it.map_or(0, |found| found.agent.0)));
}

/// The id that went with each of `slots`. Format 1 kept none, and meant whoever is there now.
fn load_ids(
    archive: &Archive,
    name: &str,
    slots: impl ExactSizeIterator<Item = u32>,
    ids: &[AgentId],
) -> Result<Vec<AgentId>, Problem> {
    let name = format!("{name}_of");
    Ok(match archive.has(&name) {
        true => archive.get(&name, slots.len())?.iter().copied().map(AgentId).collect(),
        false => slots.map(|slot| ids.get(slot as usize).copied().unwrap_or_default()).collect(),
    })
}

fn load_found(
    archive: &Archive,
    name: &str,
    list: &mut [Option<Found>],
    ids: &[AgentId],
) -> Result<(), Problem> {
    let rows: &[[u32; 5]] = archive.get::<u32>(name, 5 * list.len())?.as_chunks().0;
    let agents = load_ids(archive, name, rows.iter().map(|row| row[4]), ids)?;
    for ((found, &[some, x, y, level, subject]), agent) in list.iter_mut().zip(rows).zip(agents) {
        let point = [x, y].map(f32::from_bits).into();
        *found = (some == 1).then_some(Found { point, level: level as i8, subject, agent });
    }
    require(name, list.iter().flatten().all(|found| found.point.is_finite()))
}

/// What a claim is on, and which part of it.
fn words(claim: Claim) -> (u32, u16) {
    match claim {
        Claim::Nothing => (NOBODY, 0),
        Claim::Seat { place, seat: part } | Claim::Spot { place, spot: part } => (place, part),
        Claim::Quarry { slot, id } => (slot, id),
        Claim::Bound { place } | Claim::InLine { place } => (place, BOUND),
        Claim::Item { id } => (id, 0),
    }
}

fn require(name: &str, sound: bool) -> Result<(), Problem> {
    if sound { Ok(()) } else { Err(Archive::damaged(name)) }
}

impl Minds {
    /// Writes every mind, and what they share.
    pub fn save(&self, archive: &mut Archive) {
        let Knowledge { boards, minds, professions, places, neighbours, landmarks, .. } =
            &self.known;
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
        archive.put("goap.walking", minds.iter().map(|mind| u8::from(mind.walking)));
        archive.put("goap.profession", professions.iter().map(|&it| u32::from(it)));
        archive.put("goap.subject", minds.iter().map(|mind| words(mind.claim).0));
        archive.put("goap.holding", minds.iter().map(|mind| u32::from(words(mind.claim).1)));
        archive.put("goap.sense_at", self.sense_at.iter().copied());
        archive.put("goap.planned_for", self.requests.iter().map(|it| it.goals.to_bits()));
        archive.put("goap.plan_at", self.requests.iter().map(|request| request.at));
        archive.put("goap.ready", places.seats.iter().map(|seat| seat.ready));
        archive.put(
            "goap.queues",
            (0..places.len())
                .filter(|it| !places.lines.contains_key(it))
                .flat_map(|place| places.queue(place)),
        );
        archive.put("goap.neighbours", neighbours.entries.iter().map(|(_, (_, slot))| *slot));
        archive.put("goap.neighbours_of", neighbours.entries.iter().map(|(_, (id, _))| id.0));
        archive.put_points("goap.neighbours_at", neighbours.entries.iter().map(|entry| entry.0));
        save_found(archive, "goap.memories", &self.memories);
        save_found(archive, "goap.landmarks", landmarks);
        self.known.items.save(archive);
        self.known.save_lines(archive);
        archive.put(
            "goap.finishing",
            self.finishing.iter().flat_map(|(&slot, &completed)| [slot, completed.into()]),
        );
    }

    /// Reads back what `save` wrote for the slots that hold `ids`, into minds that hold nobody yet.
    pub fn load(&mut self, archive: &Archive, ids: &[AgentId]) -> Result<(), Problem> {
        let slots = ids.len();
        self.grow(slots);
        self.known.load_boards(archive)?;
        self.known.load_minds(archive)?;
        self.known.items.load(archive)?;
        self.known.load_claims(archive)?;
        self.known.load_lines(archive)?;
        let finishing = archive.list::<u32>("goap.finishing").unwrap_or_default().as_chunks().0;
        self.finishing.extend(finishing.iter().map(|&[slot, completed]| (slot, completed == 1)));
        self.load_targets(archive, ids)?;
        let goals = archive.get::<u64>("goap.planned_for", slots)?;
        let plan_at = archive.get::<u32>("goap.plan_at", slots)?;
        let sense_at = archive.get::<u32>("goap.sense_at", slots)?;
        for slot in (0..slots).filter(|&slot| self.known.professions[slot] != NONE) {
            self.requests[slot] =
                Request { goals: Goals::from_bits(goals[slot]), at: plan_at[slot] };
            self.sense_at[slot] = sense_at[slot];
        }
        Ok(())
    }

    fn load_targets(&mut self, archive: &Archive, ids: &[AgentId]) -> Result<(), Problem> {
        let count = archive.list::<u32>("goap.neighbours")?.len();
        let others =
            archive.checked("goap.neighbours", count, |it: u32| (it as usize) < ids.len())?;
        let agents = load_ids(archive, "goap.neighbours", others.iter().copied(), ids)?;
        let points = archive.points("goap.neighbours_at", count)?;
        self.known
            .neighbours
            .fill(points.into_iter().zip(agents.into_iter().zip(others.iter().copied())));
        load_found(archive, "goap.memories", &mut self.memories, ids)?;
        load_found(archive, "goap.landmarks", &mut self.known.landmarks, ids)?;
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
    fn exists(&self, kind: &TargetKind, subject: u32) -> bool {
        match kind {
            TargetKind::Place { .. } | TargetKind::Exit(_) => subject < self.places.len(),
            TargetKind::Agent { .. } => (subject as usize) < self.minds.len(),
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
        let walking = below("goap.walking", 256)?;
        let professions = archive.checked("goap.profession", slots, |it: u32| it <= NONE.into())?;
        // Format 1 kept apart the tick until which a custom action had asked to wait.
        let resumes =
            archive.has("goap.resume").then(|| archive.get("goap.resume", slots)).transpose()?;
        let phases = below("goap.phase", Phase::ALL.len())?;
        let setbacks = below("goap.setback", Setback::ALL.len())?;
        let lengths = below("goap.plan_length", Plan::LONGEST + 1)?;
        let total = lengths.iter().map(|&length| usize::from(length)).sum();
        let mut steps =
            archive.checked("goap.plan", total, |it: u8| logic.actions.len() > it.into())?;
        for (slot, mind) in self.minds.iter_mut().enumerate() {
            let own;
            (own, steps) = steps.split_at(lengths[slot].into());
            mind.plan = Plan::new(goals[slot], own.iter().copied());
            (mind.home, mind.fresh) = (homes[slot], fresh[slot] == 1);
            let profession = professions[slot] as u8;
            (self.professions[slot], mind.walking) = (profession, walking[slot] != 0);
            mind.phase = Phase::ALL[usize::from(phases[slot])];
            mind.setback = Setback::ALL[usize::from(setbacks[slot])];
            let fits = |number: u8, count: usize| number == NONE || usize::from(number) < count;
            require("goap.profession", fits(profession, logic.professions.len()))?;
            require("goap.goal", fits(mind.plan.goal, logic.sequels.len()))?;
            require("goap.action", fits(mind.action, logic.actions.len()) && mind.clock < LATEST)?;
            let custom =
                logic.actions.get(usize::from(mind.action)).is_some_and(|it| it.code.is_some());
            if let Some(resumes) = resumes.filter(|_| custom && mind.phase == Phase::Performing) {
                mind.wake = resumes[slot];
            }
            require("goap.phase", (mind.action == NONE) == (mind.phase == Phase::Idle))?;
            require("goap.plan", profession != NONE || (own.is_empty() && mind.action == NONE))?;
        }
        Ok(())
    }

    /// Each line's state and waiters, and the seats that parties hold beyond their first.
    fn save_lines(&self, archive: &mut Archive) {
        let lines = || self.places.lines.values();
        let waiters = || lines().flat_map(|line| &line.waiters);
        archive
            .put("lines.states", lines().flat_map(|it| [it.is_running.into(), it.last_admitted]));
        archive.put("lines.waiters", waiters().flat_map(|it| [it.slot, it.people, it.since]));
        archive.put("lines.at", waiters().map(|it| it.at));
        let held = self.places.seats.iter().zip(0..).filter(|(seat, _)| seat.holder != NOBODY);
        let is_further = |slot: u32, at: u32| matches!(self.minds[slot as usize].claim, Claim::Seat { place, seat } if self.places.seats_of(place).start + usize::from(seat) != at as usize);
        archive.put(
            "lines.seats",
            held.filter(|(seat, at)| is_further(seat.holder, *at))
                .flat_map(|(seat, at)| [at, seat.holder]),
        );
    }

    fn load_lines(&mut self, archive: &Archive) -> Result<(), Problem> {
        if !archive.has("lines.states") {
            return require("lines.states", self.places.lines.is_empty());
        }
        let states =
            archive.checked("lines.states", 2 * self.places.lines.len(), |it: u32| it < LATEST)?;
        for (line, &[is_running, last_admitted]) in
            self.places.lines.values_mut().zip(states.as_chunks().0)
        {
            (line.is_running, line.last_admitted) = (is_running == 1, last_admitted);
        }
        let claim = |slot: u32| self.minds.get(slot as usize).map(|mind| mind.claim);
        let waiters = archive.list::<u32>("lines.waiters")?.as_chunks().0;
        let places =
            archive.checked("lines.at", waiters.len(), |at: f32| (0.0..1e6).contains(&at))?;
        for (&[slot, people, since], &at) in waiters.iter().zip(places) {
            let line = if let Some(Claim::InLine { place }) = claim(slot) {
                self.places.lines.get_mut(&place)
            } else {
                None
            };
            let line = line
                .filter(|line| (1..=255).contains(&people) && line.find(slot as usize).is_none());
            line.ok_or_else(|| Archive::damaged("lines.waiters"))?.waiters.push_back(Waiter {
                slot,
                people,
                since,
                at,
            });
        }
        require(
            "lines.waiters",
            self.minds.iter().filter(|it| matches!(it.claim, Claim::InLine { .. })).count()
                == waiters.len(),
        )?;
        for &[at, slot] in archive.list::<u32>("lines.seats")?.as_chunks().0 {
            let Some(Claim::Seat { place, seat }) = claim(slot) else {
                return Err(Archive::damaged("lines.seats"));
            };
            let (mut further, at) =
                (self.places.seats_of(place).skip(usize::from(seat) + 1), at as usize);
            require(
                "lines.seats",
                further.any(|it| it == at) && self.places.seats[at].holder == NOBODY,
            )?;
            self.places.seats[at].holder = slot;
        }
        Ok(())
    }

    /// Claims are not stored: they follow from what each agent is doing.
    fn load_claims(&mut self, archive: &Archive) -> Result<(), Problem> {
        let ready = archive.get::<u32>("goap.ready", self.places.seats.len())?;
        self.places.seats.iter_mut().zip(ready).for_each(|(seat, &ready)| seat.ready = ready);
        let subjects = archive.get::<u32>("goap.subject", self.minds.len())?;
        let parts = archive.get::<u32>("goap.holding", self.minds.len())?;
        let mut waiting = Vec::new();
        for (slot, (&subject, &part)) in subjects.iter().zip(parts).enumerate() {
            let (mind, part) = (&self.minds[slot], part as u16);
            let kind = self.target_of(mind).map(|target| &target.finds);
            require("goap.subject", kind.is_none_or(|kind| self.exists(kind, subject)))?;
            let has_line = self.places.lines.contains_key(&subject);
            self.minds[slot].claim = match (kind, mind.phase) {
                (Some(TargetKind::Place { .. }), Phase::Queueing) if has_line => {
                    Claim::InLine { place: subject }
                }
                (Some(TargetKind::Place { .. }), Phase::Walking) if has_line && part == BOUND => {
                    Claim::Bound { place: subject }
                }
                (Some(TargetKind::Place { .. }), Phase::Queueing)
                    if part < LONGEST_QUEUE.into() =>
                {
                    waiting.push(slot as u32);
                    Claim::Spot { place: subject, spot: part }
                }
                (_, Phase::Queueing) => return Err(Archive::damaged("goap.phase")),
                (Some(TargetKind::Place { .. }), _) => {
                    require("goap.holding", self.places.seats_of(subject).len() > part.into())?;
                    let holder = &mut self.places.seat(subject, part).holder;
                    require("goap.holding", std::mem::replace(holder, slot as u32) == NOBODY)?;
                    Claim::Seat { place: subject, seat: part }
                }
                (Some(TargetKind::Exit(_)), _) => Claim::Bound { place: subject },
                (Some(TargetKind::Item(_)), _) => {
                    self.items.set_holder(subject, slot as u32);
                    Claim::Item { id: subject }
                }
                (Some(TargetKind::Agent { .. }), _) => Claim::Quarry { slot: subject, id: part },
                _ => Claim::Nothing,
            };
        }
        let queues = archive.list::<u32>("goap.queues")?;
        let mut sorted = queues.to_vec();
        sorted.sort_unstable();
        require("goap.queues", sorted == waiting)?;
        for &slot in queues {
            let (place, spot) = words(self.minds[slot as usize].claim);
            self.places.join(place, slot, spot);
        }
        Ok(())
    }
}
