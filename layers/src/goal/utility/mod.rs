//! `utility`: each option scores its weight times its responses, and the best one wins.
//!
//! A score never passes its weight, so options are tried heaviest first and the search stops early,
//! as in Dave Mark's infinite axis utility system.

mod curve;
mod watch;

use super::compiler::Compiler;
use super::condition::{Condition, Jump, Program, View, Watches, count_comparisons};
use super::cooldown::{self, Cooldown};
use super::crowd::{Decision, Logic, Situation};
use super::{GoalStatus, Goals, Mark, Outline, Policy, Role, Utility, UtilityOption};
use crate::keys::Key;
use curve::Response;
use watch::Rung;

const MOST_OPTIONS: usize = 1024;
const MOST_CONSIDERATIONS: usize = 4096;

struct Candidate {
    goals: Goals,
    weight: f32,
    inertia: f32,
    when: Jump,
    responses: Vec<(Key, Response)>,
    /// Its node in the outline. Those of its condition and its considerations follow.
    node: usize,
    gated: bool,
    /// Its watches, by rising level.
    ladder: Vec<Rung>,
}

impl Candidate {
    #[inline]
    fn responses(&self, view: &View<'_>) -> impl Iterator<Item = f32> {
        self.responses.iter().map(|(key, curve)| curve.to(view.get(*key)))
    }

    /// Its score, given its responses.
    #[inline]
    fn weigh(&self, responses: impl Iterator<Item = f32>, current: bool) -> f32 {
        let product: f32 = responses.product();
        let bonus = if current && product > 0.0 { self.inertia } else { 0.0 };
        self.weight * (product + bonus).min(1.0)
    }

    /// The watch of the highest level that all its responses reach.
    #[inline]
    fn watch(&self, view: &View<'_>) -> u32 {
        if let [only] = self.ladder[..] {
            return only.watch;
        }
        let least = self.responses(view).fold(1.0, f32::min);
        self.ladder.iter().rfind(|rung| rung.level <= least).map_or(0, |rung| rung.watch)
    }
}

/// An agent's state is its current option plus 1, then the cooldown if the policy has one.
pub(super) struct Compiled {
    candidates: Vec<Candidate>,
    heaviest_first: Vec<usize>,
    /// Steps.
    cooldown: Option<u32>,
    program: Program,
    watches: Watches,
    /// The watch for having no option.
    idle: u32,
    outline: Outline,
}

impl Compiled {
    /// Returns its `when`.
    fn add(&mut self, option: &UtilityOption, compiler: &mut Compiler<'_>) -> Condition {
        let UtilityOption { weight, inertia, origin, .. } = option;
        if !(0.0..=1.0).contains(inertia) {
            compiler.refuse(format!("`inertia` must be from 0 to 1, not {inertia}"), origin);
        }
        let inert = (*inertia > 0.0).then(|| format!("inertia {inertia}"));
        let details = std::iter::once(format!("weight {weight}")).chain(inert).collect();
        let label =
            if option.goals.is_empty() { "no goal".into() } else { option.goals.join(", ") };
        let node = self.outline.add(Role::Goal, label, details);
        self.outline.link(0, node, "");
        let curves =
            option.considerations.iter().map(|c| (&c.key, vec![curve::describe(&c.curve)]));
        for (label, details) in option.when.iter().map(|when| (when, Vec::new())).chain(curves) {
            let input = self.outline.add(Role::Condition, label, details);
            self.outline.link(node, input, "");
        }
        let responses = option.considerations.iter().filter_map(|input| {
            let key = compiler.keep(compiler.key(&input.key), &input.origin);
            key.zip(compiler.keep(Response::new(&input.curve), &input.origin))
        });
        let responses = responses.collect();
        let goals = compiler.goals(&option.goals, origin);
        let weight = compiler.positive("weight", *weight, origin);
        let gate = compiler.condition(option.when.as_deref(), origin);
        self.candidates.push(Candidate {
            goals,
            weight,
            inertia: *inertia,
            when: self.program.add(&gate),
            responses,
            node,
            gated: option.when.is_some(),
            ladder: Vec::new(),
        });
        gate
    }

    #[inline]
    fn score(&self, candidate: &Candidate, current: bool, view: &View<'_>) -> f32 {
        if !self.program.holds(candidate.when, view) {
            return 0.0;
        }
        candidate.weigh(candidate.responses(view), current)
    }
}

impl Logic for Compiled {
    const NAME: &'static str = "utility";
    type Source = Utility;

    fn source(policy: &Policy) -> Option<&Utility> {
        policy.utility.as_ref()
    }

    fn compile(utility: &Utility, compiler: &mut Compiler<'_>) -> Option<Self> {
        let Utility { options, origin, .. } = utility;
        compiler.count("options", options.len(), MOST_OPTIONS, origin).then_some(())?;
        let inputs = options.iter().map(|option| option.considerations.len()).sum::<usize>();
        compiler
            .count("considerations", inputs.max(1), MOST_CONSIDERATIONS, origin)
            .then_some(())?;
        let mut compiled = Self {
            candidates: Vec::new(),
            heaviest_first: (0..options.len()).collect(),
            cooldown: utility
                .cooldown
                .map(|seconds| compiler.duration("cooldown", seconds, origin)),
            program: Program::default(),
            watches: Watches::default(),
            idle: 0,
            outline: Outline::default(),
        };
        compiled.outline.add(Role::Control, "highest score", Vec::new());
        let gates: Vec<_> = options.iter().map(|option| compiled.add(option, compiler)).collect();
        (compiled.watches, compiled.idle) = watch::assign(&mut compiled.candidates, &gates);
        compiled.heaviest_first.sort_by(|&a, &b| options[b].weight.total_cmp(&options[a].weight));
        Some(compiled)
    }

    fn size(utility: &Utility) -> usize {
        let parts = |option: &UtilityOption| {
            1 + option.considerations.len() + option.when.as_deref().map_or(0, count_comparisons)
        };
        utility.options.iter().map(parts).sum()
    }

    fn words(&self) -> usize {
        1 + self.cooldown.map_or(0, |_| cooldown::words(self.candidates.len()))
    }

    fn watches(&self) -> &Watches {
        &self.watches
    }

    #[inline(never)]
    fn decide(&self, state: &mut [u32], situation: &Situation<'_>) -> Decision {
        let (held, rest) = state[..self.words()].split_at_mut(1);
        let mut aside = Cooldown(rest);
        aside.expire(situation.now);
        let mut current = (held[0] as usize).checked_sub(1);
        if let (GoalStatus::Failed, Some(steps), Some(failed)) =
            (situation.status, self.cooldown, current)
        {
            aside.set_aside(failed, situation.now, steps);
            current = None;
        }
        let view = &situation.view;
        let mut best = current.map_or(0.0, |index| self.score(&self.candidates[index], true, view));
        let mut winner = current.filter(|_| best > 0.0);
        for &index in &self.heaviest_first {
            let candidate = &self.candidates[index];
            if candidate.weight <= best {
                break;
            }
            // Without its inertia the current option cannot beat itself, so it needs no test here.
            let score = self.score(candidate, false, view);
            if score > best && !aside.holds(index) {
                (best, winner) = (score, Some(index));
            }
        }
        held[0] = winner.map_or(0, |index| index as u32 + 1);
        let winner = winner.map(|index| &self.candidates[index]);
        // An option that is set aside comes back with time, which no watch sees.
        let watch = if aside.any() { 0 } else { winner.map_or(self.idle, |it| it.watch(view)) };
        Decision { goals: winner.map_or(Goals::NONE, |it| it.goals), watch }
    }

    fn rests_under(&self, state: &[u32], watch: u32) -> bool {
        let own = |index: usize| self.candidates[index].ladder.iter().any(|it| it.watch == watch);
        !Cooldown(&state[1..self.words()]).any()
            && (state[0] as usize).checked_sub(1).map_or(watch == self.idle, own)
    }

    fn outline(&self) -> &Outline {
        &self.outline
    }

    fn marks(&self, state: &[u32], view: &View<'_>) -> Vec<Mark> {
        let aside = Cooldown(&state[1..self.words()]);
        let mut marks = vec![Mark { active: state[0] != 0, ..Mark::default() }];
        for (index, candidate) in self.candidates.iter().enumerate() {
            let active = state[0] as usize == index + 1;
            let score = if aside.holds(index) { 0.0 } else { self.score(candidate, active, view) };
            marks.push(Mark { active, met: None, score: Some(score) });
            let met = Some(self.program.holds(candidate.when, view));
            marks.extend(candidate.gated.then_some(Mark { met, ..Mark::default() }));
            let responses = candidate.responses(view);
            marks.extend(responses.map(|score| Mark { score: Some(score), ..Mark::default() }));
        }
        marks
    }

    fn explain(&self, state: &[u32], view: &View<'_>) -> Vec<String> {
        let (marks, aside) = (self.marks(state, view), Cooldown(&state[1..self.words()]));
        let mut lines: Vec<(Mark, String)> = Vec::new();
        for (index, candidate) in self.candidates.iter().enumerate() {
            let mark = marks[candidate.node];
            let note = match (mark.active, aside.holds(index)) {
                (true, _) => " (chosen)",
                (_, true) => " (set aside after failing)",
                _ => "",
            };
            let (label, score) =
                (&self.outline.nodes[candidate.node].label, mark.score.unwrap_or(0.0));
            lines.push((mark, format!("{label} {score:.2}{note}")));
        }
        lines.sort_by(|(a, _), (b, _)| b.score.unwrap_or(0.0).total_cmp(&a.score.unwrap_or(0.0)));
        lines.into_iter().map(|(_, line)| line).collect()
    }

    fn save(&self, state: &[u32], saved: &mut Vec<u32>) {
        saved.extend(&state[..self.words()]);
    }

    fn load(&self, saved: &[u32], state: &mut [u32]) -> Option<()> {
        let fits = saved.len() == self.words() && saved[0] as usize <= self.candidates.len();
        fits.then(|| state[..saved.len()].copy_from_slice(saved))
    }
}
