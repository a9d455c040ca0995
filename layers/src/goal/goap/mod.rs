//! `goap`: an upper planner whose actions are goals.
//!
//! It takes the most urgent aim that applies and has a plan, and requests the plan's first goal. It
//! plans again when the aim changes, that goal ends, or its precondition stops holding.

mod build;
mod search;

use super::compiler::Compiler;
use super::condition::{Jump, Program, View, Watches, count_comparisons};
use super::cooldown::{self, Cooldown};
use super::crowd::{Decision, Logic, Situation};
use super::{Agenda, GoalStatus, Goals, Mark, Outline, Policy};
use crate::keys::Key;

/// A condition compiled twice: over the agent's keys, and over a plan's variables.
#[derive(Clone, Copy, Debug)]
struct Test {
    real: Jump,
    planned: Jump,
}

struct Target {
    want: Test,
    when: Jump,
    during: Jump,
    /// The steps that can bear on it, each with the watch for taking it towards this aim.
    steps: Vec<(usize, u32)>,
}

struct Step {
    goals: Goals,
    requires: Test,
    /// Variables and their new values.
    sets: Vec<(usize, i32)>,
    cost: f32,
}

/// An agent's state is its aim plus 1 with its step above bit 16, then the cooldown.
/// In the outline, the aims follow the root and the steps follow the aims.
pub(super) struct Compiled {
    aims: Vec<Target>,
    steps: Vec<Step>,
    /// Where each of a plan's variables starts from; a flag starts at 0.
    variables: Vec<Option<Key>>,
    /// Steps of time for which an aim whose goal failed is set aside.
    cooldown: Option<u32>,
    /// The same for an aim with no plan.
    back_off: u32,
    program: Program,
    watches: Watches,
    outline: Outline,
}

/// The aim and the step under way.
fn unpack(word: u32) -> Option<(usize, usize)> {
    (word as usize & 0xffff).checked_sub(1).map(|aim| (aim, word as usize >> 16))
}

fn pack(current: Option<(usize, usize)>) -> u32 {
    current.map_or(0, |(aim, step)| ((aim + 1) | step << 16) as u32)
}

impl Compiled {
    fn applies(&self, aim: &Target, current: bool, view: &View<'_>) -> bool {
        let holds = |at| self.program.holds(at, view);
        (current || holds(aim.when)) && holds(aim.during) && !holds(aim.want.real)
    }

    /// The aim to go for now, and the first step of its plan.
    fn choose(
        &self,
        current: Option<(usize, usize)>,
        aside: &mut Cooldown<&mut [u32]>,
        situation: &Situation<'_>,
    ) -> Option<(usize, usize)> {
        let view = &situation.view;
        for (index, aim) in self.aims.iter().enumerate() {
            let step = current.filter(|(held, _)| *held == index).map(|(_, step)| step);
            if !self.applies(aim, step.is_some(), view) || aside.holds(index) {
                continue;
            }
            let under_way = step.filter(|&step| {
                situation.status == GoalStatus::Running
                    && self.program.holds(self.steps[step].requires.real, view)
            });
            match under_way
                .or_else(|| search::plan(self, aim, view, |steps| steps.last()).flatten())
            {
                Some(step) => return Some((index, step)),
                None => aside.set_aside(index, situation.now, self.back_off),
            }
        }
        None
    }

    /// What follows a step in the plan for an aim, as things stand.
    fn steps_after(&self, (aim, step): (usize, usize), view: &View<'_>) -> Vec<usize> {
        let backwards =
            search::plan(self, &self.aims[aim], view, |steps| steps.collect::<Vec<_>>());
        backwards.into_iter().flatten().rev().skip_while(|&next| next != step).skip(1).collect()
    }
}

impl Logic for Compiled {
    const NAME: &'static str = "goap";
    type Source = Agenda;

    fn source(policy: &Policy) -> Option<&Agenda> {
        policy.goap.as_ref()
    }

    fn compile(agenda: &Agenda, compiler: &mut Compiler<'_>) -> Option<Self> {
        build::build(agenda, compiler)
    }

    fn size(agenda: &Agenda) -> usize {
        let count = |text: &Option<String>| text.as_deref().map_or(0, count_comparisons);
        let aims = agenda.aims.iter();
        let aims = aims
            .map(|aim| 1 + count_comparisons(&aim.want) + count(&aim.when) + count(&aim.during));
        aims.chain(agenda.steps.iter().map(|step| 1 + count(&step.requires) + step.sets.len()))
            .sum()
    }

    fn words(&self) -> usize {
        1 + cooldown::words(self.aims.len())
    }

    fn watches(&self) -> &Watches {
        &self.watches
    }

    #[inline(never)]
    fn decide(&self, state: &mut [u32], situation: &Situation<'_>) -> Decision {
        let (held, rest) = state[..self.words()].split_at_mut(1);
        let mut aside = Cooldown(rest);
        aside.expire(situation.now);
        let current = unpack(held[0]);
        if let (GoalStatus::Failed, Some(steps), Some((aim, _))) =
            (situation.status, self.cooldown, current)
        {
            aside.set_aside(aim, situation.now, steps);
        }
        let chosen = self.choose(current, &mut aside, situation);
        held[0] = pack(chosen);
        chosen.map_or_else(Decision::default, |(aim, step)| {
            let watch = self.aims[aim].steps.iter().find(|(held, _)| *held == step && !aside.any());
            Decision { goals: self.steps[step].goals, watch: watch.map_or(0, |(_, watch)| *watch) }
        })
    }

    fn rests_under(&self, state: &[u32], watch: u32) -> bool {
        !Cooldown(&state[1..self.words()]).any()
            && unpack(state[0])
                .is_some_and(|(aim, step)| self.aims[aim].steps.contains(&(step, watch)))
    }

    fn outline(&self) -> &Outline {
        &self.outline
    }

    fn marks(&self, state: &[u32], view: &View<'_>) -> Vec<Mark> {
        let current = unpack(state[0]);
        let root = Mark { active: current.is_some(), ..Mark::default() };
        let aims = self.aims.iter().enumerate().map(|(index, aim)| {
            let active = current.is_some_and(|(held, _)| held == index);
            Mark { active, met: Some(self.applies(aim, active, view)), score: None }
        });
        let later = current.map_or_else(Vec::new, |current| self.steps_after(current, view));
        let steps = self.steps.iter().enumerate().map(|(index, step)| Mark {
            active: current.is_some_and(|(_, held)| held == index) || later.contains(&index),
            met: (step.requires.real != Jump::TRUE)
                .then(|| self.program.holds(step.requires.real, view)),
            score: Some(step.cost),
        });
        std::iter::once(root).chain(aims).chain(steps).collect()
    }

    fn explain(&self, state: &[u32], view: &View<'_>) -> Vec<String> {
        let aim_label = |aim: usize| &self.outline.nodes[1 + aim].label;
        let step_line = |step: usize, when: &str| {
            let label = &self.outline.nodes[1 + self.aims.len() + step].label;
            format!("{when} {label} (cost {})", self.steps[step].cost)
        };
        let aside = Cooldown(&state[1..self.words()]);
        let waiting = (0..self.aims.len()).filter(|&aim| aside.holds(aim));
        let mut lines: Vec<String> = waiting
            .map(|aim| format!("{} (set aside: it failed or has no plan)", aim_label(aim)))
            .collect();
        match unpack(state[0]) {
            Some((aim, step)) => {
                lines.extend([aim_label(aim).clone(), step_line(step, "now")]);
                let later = self.steps_after((aim, step), view).into_iter();
                lines.extend(later.map(|step| step_line(step, "then")));
            }
            None => lines.push("no aim applies".to_owned()),
        }
        lines
    }

    /// The aim plus 1, the step, then the cooldown.
    fn save(&self, state: &[u32], saved: &mut Vec<u32>) {
        saved.extend([state[0] & 0xffff, state[0] >> 16]);
        saved.extend(&state[1..self.words()]);
    }

    fn load(&self, saved: &[u32], state: &mut [u32]) -> Option<()> {
        let (&[aim, step], aside) = saved.split_first_chunk()?;
        let fits = aim as usize <= self.aims.len() && (step as usize) < self.steps.len();
        (fits && aside.len() + 1 == self.words()).then(|| {
            state[0] = aim | step << 16;
            state[1..self.words()].copy_from_slice(aside);
        })
    }
}
