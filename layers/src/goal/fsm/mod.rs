//! `fsm`: nested states, any-state transitions, and goals pursued on entry and exit.
//!
//! State 0 is the whole machine, and the any-state transitions are its own. Transitions are tested
//! from the outermost state in, and a decision follows them until none fires.

mod build;
mod describe;

use super::compiler::Compiler;
use super::condition::{Jump, Program, View, Watches, count_comparisons};
use super::crowd::{Decision, Logic, Situation};
use super::{Ending, GoalStatus, Goals, Machine, Mark, Outline, Policy};

#[derive(Clone, Debug)]
struct Arrow {
    to: usize,
    when: Jump,
    on: Option<Ending>,
    /// Steps; 0 for none.
    after: u32,
}

#[derive(Clone, Debug, Default)]
struct Node {
    /// From state 0 to this one.
    path: Vec<usize>,
    /// The innermost state that entering this one leads to.
    leaf: usize,
    /// Its own and those of the states around it.
    goals: Goals,
    entry: Option<Goals>,
    exit: Option<Goals>,
    arrows: Vec<Arrow>,
    /// The word that holds the tick of its entry, if a transition needs that.
    timer: Option<usize>,
    watch: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    Unborn,
    Settled,
    Entering,
    Exiting,
}

/// Where an agent is, and where it is bound while an entry or exit goal holds it up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Position {
    at: usize,
    bound: usize,
    phase: Phase,
}

impl Position {
    fn unpack(word: u32) -> Self {
        let phases = [Phase::Unborn, Phase::Settled, Phase::Entering, Phase::Exiting];
        let (at, bound) = (word as usize & 0xfff, word as usize >> 12 & 0xfff);
        Self { at, bound, phase: phases[word as usize >> 24 & 3] }
    }

    fn pack(self) -> u32 {
        (self.at | self.bound << 12 | (self.phase as usize) << 24) as u32
    }
}

pub(super) struct Compiled {
    nodes: Vec<Node>,
    program: Program,
    watches: Watches,
    words: usize,
    outline: Outline,
}

impl Compiled {
    /// Whether `outer` is `inner` or lies around it.
    fn holds(&self, outer: usize, inner: usize) -> bool {
        self.nodes[inner].path.get(self.nodes[outer].path.len() - 1) == Some(&outer)
    }

    fn surrounds(&self, outer: usize, inner: usize) -> bool {
        outer != inner && self.holds(outer, inner)
    }

    fn parent(&self, state: usize) -> usize {
        self.nodes[state].path.iter().copied().nth_back(1).unwrap_or(0)
    }

    /// Whether a transition of `owner` only points at where the agent is already, inside `owner`.
    /// When it fires, the owner's later transitions are passed over and the agent stays.
    fn stays(&self, owner: usize, to: usize, leaf: usize) -> bool {
        self.surrounds(owner, to) && self.holds(to, leaf)
    }

    fn fires(&self, node: &Node, arrow: &Arrow, state: &[u32], situation: &Situation<'_>) -> bool {
        let ended = match arrow.on {
            None => true,
            Some(Ending::Completed) => situation.status == GoalStatus::Completed,
            Some(Ending::Failed) => situation.status == GoalStatus::Failed,
            Some(Ending::Ended) => situation.status != GoalStatus::Running,
        };
        ended
            && node.timer.is_none_or(|word| situation.now.wrapping_sub(state[word]) >= arrow.after)
            && self.program.holds(arrow.when, &situation.view)
    }

    fn next(&self, position: Position, state: &[u32], situation: &Situation<'_>) -> Option<usize> {
        self.nodes[position.at].path.iter().find_map(|&owner| {
            let node = &self.nodes[owner];
            let arrow = node.arrows.iter().find(|a| self.fires(node, a, state, situation))?;
            (!self.stays(owner, arrow.to, position.bound)).then_some(arrow.to)
        })
    }

    /// Leaves states from `at` outwards until one surrounds `to`, then enters.
    fn leave(&self, mut at: usize, to: usize, state: &mut [u32], now: u32) -> Position {
        while at != 0 && !self.surrounds(at, to) {
            if self.nodes[at].exit.is_some() {
                return Position { at, bound: to, phase: Phase::Exiting };
            }
            at = self.parent(at);
        }
        self.enter(at, self.nodes[to].leaf, state, now)
    }

    /// Enters the states inside `from`, down to `leaf`.
    fn enter(&self, from: usize, leaf: usize, state: &mut [u32], now: u32) -> Position {
        for &at in self.nodes[leaf].path.iter().skip(self.nodes[from].path.len()) {
            if let Some(word) = self.nodes[at].timer {
                state[word] = now;
            }
            if self.nodes[at].entry.is_some() {
                return Position { at, bound: leaf, phase: Phase::Entering };
            }
        }
        Position { at: leaf, bound: leaf, phase: Phase::Settled }
    }
}

impl Logic for Compiled {
    const NAME: &'static str = "fsm";
    type Source = Machine;

    fn source(policy: &Policy) -> Option<&Machine> {
        policy.fsm.as_ref()
    }

    fn compile(machine: &Machine, compiler: &mut Compiler<'_>) -> Option<Self> {
        build::build(machine, compiler)
    }

    fn size(machine: &Machine) -> usize {
        let transitions = machine.states.iter().flat_map(|s| &s.transitions).chain(&machine.any);
        let parts = transitions.map(|t| 1 + t.when.as_deref().map_or(0, count_comparisons));
        machine.states.len() + parts.sum::<usize>()
    }

    fn words(&self) -> usize {
        self.words
    }

    fn watches(&self) -> &Watches {
        &self.watches
    }

    #[inline(never)]
    fn decide(&self, state: &mut [u32], situation: &Situation<'_>) -> Decision {
        let start = Position::unpack(state[0]);
        let (now, ended) = (situation.now, situation.status != GoalStatus::Running);
        let mut position = match start.phase {
            Phase::Unborn => self.enter(0, self.nodes[0].leaf, state, now),
            Phase::Entering if ended => self.enter(start.at, start.bound, state, now),
            Phase::Exiting if ended => self.leave(self.parent(start.at), start.bound, state, now),
            _ => start,
        };
        let quiet = Situation { status: GoalStatus::Running, ..*situation };
        let mut situation = if start.phase == Phase::Settled { situation } else { &quiet };
        // Transitions that hold in a ring would never settle, so there is a limit.
        for _ in 0..self.nodes.len() {
            let free = position.phase != Phase::Exiting;
            let Some(to) = free.then(|| self.next(position, state, situation)).flatten() else {
                break;
            };
            let before = position;
            position = self.leave(before.at, to, state, now);
            situation = &quiet;
            if position == before {
                break;
            }
        }
        state[0] = position.pack();
        let node = &self.nodes[position.at];
        match position.phase {
            Phase::Entering => Decision { goals: node.entry.unwrap_or_default(), watch: 0 },
            Phase::Exiting => Decision { goals: node.exit.unwrap_or_default(), watch: 0 },
            _ => Decision { goals: node.goals, watch: node.watch },
        }
    }

    fn rests_under(&self, state: &[u32], watch: u32) -> bool {
        let Position { at, phase, .. } = Position::unpack(state[0]);
        phase == Phase::Settled && self.nodes[at].watch == watch
    }

    fn outline(&self) -> &Outline {
        &self.outline
    }

    fn marks(&self, state: &[u32], _: &View<'_>) -> Vec<Mark> {
        let at = Position::unpack(state[0]).at;
        let mark = |node| Mark { active: self.holds(node, at), ..Mark::default() };
        (0..self.nodes.len()).map(mark).collect()
    }

    fn explain(&self, state: &[u32], _: &View<'_>) -> Vec<String> {
        let Position { at, bound, phase } = Position::unpack(state[0]);
        let shown = &self.outline.nodes;
        let note = match phase {
            Phase::Unborn => Some("no decision yet".to_owned()),
            Phase::Entering => Some("pursuing its entry goal".to_owned()),
            Phase::Exiting => {
                Some(format!("pursuing its exit goal, bound for {}", shown[bound].label))
            }
            Phase::Settled => None,
        };
        self.nodes[at].path[1..].iter().map(|&node| shown[node].to_string()).chain(note).collect()
    }

    /// The state, the state it is bound for, the phase, then the entry ticks of the timed states.
    fn save(&self, state: &[u32], saved: &mut Vec<u32>) {
        let Position { at, bound, phase } = Position::unpack(state[0]);
        saved.extend([at as u32, bound as u32, phase as u32]);
        saved.extend(&state[1..self.words]);
    }

    fn load(&self, saved: &[u32], state: &mut [u32]) -> Option<()> {
        let (&[at, bound, phase], timers) = saved.split_first_chunk()?;
        let fits = (at.max(bound) as usize) < self.nodes.len() && phase < 4;
        (fits && timers.len() + 1 == self.words).then(|| {
            state[0] = at | bound << 12 | phase << 24;
            state[1..self.words].copy_from_slice(timers);
        })
    }
}
