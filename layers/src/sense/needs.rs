//! Needs drift with time. Nobody visits an agent for that until one crosses a threshold, so its
//! needs are brought up to date when they are wanted.

use super::span::{Span, own_time, reaching};
use crate::behaviour::logic::{CompiledProfession, Logic};
use crate::keys::Key;
use crate::mind::knowledge::Scene;
use crate::mind::minds::Minds;
use crate::{AgentId, Tick};

impl Logic {
    fn drifted(&self, key: usize, value: i32, gain: i64) -> i32 {
        let [low, high] = self.ranges[key].map(i64::from);
        (i64::from(value) + gain).clamp(low, high) as i32
    }

    #[inline]
    pub(super) fn drift(&self, profession: &CompiledProfession, span: &Span, row: &mut [i32]) {
        for (need, &rate) in self.needs.iter().zip(&profession.rates) {
            let key = usize::from(need.key);
            row[key] = self.drifted(key, row[key], span.gain(rate));
        }
    }
}

impl Minds {
    /// The sensing that an agent has missed by the tick `now`.
    fn missed(&self, agent: AgentId, slot: usize, now: u32) -> Option<Span> {
        let at = self.sense_at[slot];
        (1..=now).contains(&at).then(|| Span::new(agent, at, now, self.known.logic.sense_period))
    }

    /// The keys of the agent in `slot`, as they stand between two ticks.
    pub fn own_keys(&self, scene: &Scene<'_>, slot: usize) -> impl Iterator<Item = i32> + use<'_> {
        let (known, now) = (&self.known, scene.tick.index.saturating_sub(1));
        let span = self.missed(scene.ids[slot], slot, now);
        known.boards.row(slot).iter().enumerate().map(move |(key, &value)| {
            let need = known.logic.needs.iter().position(|need| usize::from(need.key) == key);
            let gain = span
                .as_ref()
                .zip(need)
                .map(|(span, it)| span.gain(known.profession(slot).rates[it]));
            gain.map_or(value, |gain| known.logic.drifted(key, value, gain))
        })
    }

    /// Brings an agent's needs up to the tick `now`, for a use between its visits. If its sensors are
    /// overdue too, both are left to the visit.
    pub(crate) fn catch_up(&mut self, agent: AgentId, slot: usize, now: u32) {
        if let Some(span) =
            self.missed(agent, slot, now).filter(|_| self.next_look(agent, slot) > now)
        {
            let (logic, boards) = (&self.known.logic, &mut self.known.boards);
            let profession = &logic.professions[usize::from(self.known.professions[slot])];
            logic.drift(profession, &span, &mut boards.agents[slot * boards.stride..]);
            self.sense_at[slot] = span.next;
        }
    }

    /// The tick at which one of an agent's needs next crosses a threshold, or perhaps a period sooner.
    pub(crate) fn next_crossing(&self, agent: AgentId, slot: usize) -> u32 {
        let (logic, at, row) =
            (&self.known.logic, self.sense_at[slot], self.known.boards.row(slot));
        let from = own_time(agent, at) as i64 as f64;
        let needs = logic.needs.iter().zip(&self.known.profession(slot).rates);
        let times = needs.filter_map(|(need, &rate)| {
            let (value, [low, high]) =
                (row[usize::from(need.key)], logic.ranges[usize::from(need.key)]);
            let next = logic.thresholds.next(Key::Agent(need.key), value, rate > 0.0)?;
            let points = (rate.abs() * from) as i64 + i64::from(next.abs_diff(value));
            (rate != 0.0 && (low..=high).contains(&next)).then(|| points as f64 / rate.abs())
        });
        times
            .reduce(f64::min)
            .map_or(Tick::NEVER, |time| reaching(at, logic.sense_period, (time - from) as u64))
    }
}
