//! A reactive fallback over four guarded goals and wandering, for 10,000 agents.
//!
//! Every side's goals are checked against plain `if`s, for every agent on every tick.

use super::heap;
use crate::contest::{Contest, Side};
use crate::replays::{Lap, time_step};
use bonsai_bt::{Action, BT, Behavior, Event, Select, Sequence, Status, UpdateArgs};
use throng_datasets::{TextFile, read_tree};
use throng_layers::goal::{GoalStatus, Goals, Policy, SELECTORS, SelectBatch, SelectorSetup};
use throng_layers::keys::{Facts, KeyNames};
use throng_layers::{Random, Tick};

const AGENTS: usize = 10_000;
const TICKS: u32 = 60;
const DT: f32 = 1.0 / 30.0;
const KEYS: [&str; 5] = ["danger", "hunger", "fatigue", "duty", "skill"];
const GOALS: [&str; 5] = ["flee", "eat", "rest", "work", "wander"];
/// For each guarded goal, the keys that must be above a level.
const GUARDS: [&[(usize, i32)]; 4] = [&[(0, 95)], &[(1, 80)], &[(2, 80)], &[(3, 40), (4, 20)]];
const WANDER: u8 = 4;

type Keys = [i32; KEYS.len()];
/// Ticks every agent once, and writes its goal.
type Ticker = Box<dyn FnMut(u32, &[Keys], &mut [Goals])>;

/// How the policy is written. Both libraries are quickest with the guards on the leaves.
#[derive(Clone, Copy)]
enum Shape {
    /// 15 nodes: a sequence for each goal, with a node for each comparison.
    Nested,
    /// 6 nodes. Ours are `_while` conditions; bonsai-bt's are code, which its tree does not show.
    Flat,
}

/// Whether a tick that would change nothing is left out.
#[derive(Clone, Copy, PartialEq)]
enum Ticks {
    Skipped,
    All,
}

fn contest(name: &str, terms: &str, sides: fn() -> Vec<Side>) -> Contest {
    let summary =
        format!("a reactive tree of 5 goals, 10,000 agents; {terms}; time per agent-tick");
    Contest { name: name.into(), summary, sides: Box::new(sides) }
}

pub(super) fn both_skip() -> Contest {
    let terms = "both skip ticks that would change nothing: we derive that test from the tree, and \
                 bonsai-bt's is Rust written for this tree";
    contest("tree", terms, || {
        vec![
            side("throng bt, guards on the leaves", || ours(Shape::Flat, Ticks::Skipped)),
            side("bonsai-bt, guards in the leaves", || bonsai(Shape::Flat, Ticks::Skipped)),
            side("throng bt, 15 nodes", || ours(Shape::Nested, Ticks::Skipped)),
            side("bonsai-bt, 15 nodes", || bonsai(Shape::Nested, Ticks::Skipped)),
        ]
    })
}

pub(super) fn neither_skips() -> Contest {
    contest("tree-full-walk", "both walk the tree on every tick", || {
        vec![
            side("throng bt, guards on the leaves", || ours(Shape::Flat, Ticks::All)),
            side("bonsai-bt, guards in the leaves", || bonsai(Shape::Flat, Ticks::All)),
            side("throng bt, 15 nodes", || ours(Shape::Nested, Ticks::All)),
            side("bonsai-bt, 15 nodes", || bonsai(Shape::Nested, Ticks::All)),
        ]
    })
}

pub(super) fn as_shipped() -> Contest {
    let terms = "NOT EQUAL: we skip ticks that would change nothing, and bonsai-bt alone does not";
    contest("tree-as-shipped", terms, || {
        vec![
            side("throng bt, 15 nodes", || ours(Shape::Nested, Ticks::Skipped)),
            side("bonsai-bt, guards in the leaves", || bonsai(Shape::Flat, Ticks::All)),
            side("bonsai-bt, 15 nodes", || bonsai(Shape::Nested, Ticks::All)).floor(10.0),
        ]
    })
}

fn guard_holds(goal: usize, keys: &Keys) -> bool {
    GUARDS[goal].iter().all(|&(key, level)| keys[key] > level)
}

fn side(name: &str, build: fn() -> Ticker) -> Side {
    let lap = move |seed| {
        let mut random = Random::keyed(seed, "tree keys", &[]);
        let mut keys: Vec<Keys> =
            (0..AGENTS).map(|_| KEYS.map(|_| random.below(101) as i32)).collect();
        let mut goals = vec![Goals::NONE; AGENTS];
        let (mut tick, bytes) = heap::held_by(|| {
            let mut tick = build();
            tick(0, &keys, &mut goals);
            tick
        });
        let (mut steps, mut switches) = (Vec::new(), 0);
        for index in 1..=TICKS {
            // Each key rises and wraps, so that an agent changes goal about once in two seconds.
            keys.as_flattened_mut()
                .iter_mut()
                .for_each(|key| *key = (*key + random.below(2) as i32) % 101);
            let before = goals.clone();
            steps.push(time_step(AGENTS, || tick(index, &keys, &mut goals)));
            for ((keys, goal), before) in keys.iter().zip(&goals).zip(&before) {
                let expected = (0..WANDER).find(|&goal| guard_holds(goal.into(), keys));
                assert_eq!(
                    *goal,
                    Goals::one(expected.unwrap_or(WANDER)),
                    "a tree chose the wrong goal"
                );
                switches += u32::from(goal != before);
            }
        }
        let ticks = AGENTS as f64 * f64::from(TICKS);
        let figures = vec![
            ("heap bytes per agent", (bytes as f64 / AGENTS as f64).round()),
            ("switches per tick", f64::from(switches) / ticks),
        ];
        Lap { steps, figures }
    };
    Side::new(name, move |seed| move || lap(seed))
}

fn xml(shape: Shape) -> String {
    let branches = GUARDS.iter().zip(GOALS).map(|(guard, goal)| {
        let tests = guard.iter().map(|&(key, level)| format!("{} > {level}", KEYS[key]));
        match shape {
            Shape::Nested => {
                let tests: String =
                    tests.map(|it| format!("<ScriptCondition code='{it}'/>")).collect();
                format!("<ReactiveSequence>{tests}<Pursue goal='{goal}'/></ReactiveSequence>")
            }
            Shape::Flat => {
                format!("<Pursue goal='{goal}' _while='{}'/>", Vec::from_iter(tests).join(" and "))
            }
        }
    });
    let tree = format!(
        "<ReactiveFallback>{}<Pursue goal='wander'/></ReactiveFallback>",
        branches.collect::<String>()
    );
    format!("<root BTCPP_format='4'><BehaviorTree ID='main'>{tree}</BehaviorTree></root>")
}

/// The bytes include the simulation's own list of due agents and their statuses: 5 each.
fn ours(shape: Shape, ticks: Ticks) -> Ticker {
    let tree = read_tree(&TextFile::new("tree", xml(shape)), None).expect("the tree is valid");
    let policy = Policy { bt: Some(tree), ..Policy::default() };
    let keys = KeyNames { agent: KEYS.map(String::from).into(), world: Vec::new() };
    let goals = GOALS.map(String::from);
    let setup = SelectorSetup {
        keys: &keys,
        goals: &goals,
        professions: &[("agent", &policy)],
        dt: DT,
        __non_exhaustive: (),
    };
    let (.., compile) = SELECTORS.iter().find(|(name, ..)| *name == "bt").expect("it is built in");
    let mut selector = compile(&setup).expect("the tree is valid");
    (0..AGENTS).rev().for_each(|slot| selector.reset(slot, 0));
    assert_eq!(selector.outline(0).nodes.len(), if let Shape::Nested = shape { 15 } else { 6 });
    let due: Vec<u32> = (0..AGENTS as u32).collect();
    let mut status = vec![GoalStatus::Running; AGENTS];
    Box::new(move |index, keys, goals| {
        let facts = Facts { agents: keys.as_flattened(), stride: KEYS.len(), world: &[] };
        let batch = SelectBatch {
            due: &due,
            professions: &[0; AGENTS],
            facts,
            status: &mut status,
            goals,
            __non_exhaustive: (),
        };
        let tick = Tick { index, dt: DT, ..Tick::default() };
        match ticks {
            Ticks::Skipped => selector.select(&tick, batch),
            Ticks::All => selector.select_in_full(&tick, batch),
        }
    })
}

#[derive(Clone, Copy)]
enum Leaf {
    Above(u8, i32),
    Pursue(u8),
    PursueIfGuarded(u8),
}

fn nested() -> Behavior<Leaf> {
    let branches = (0..).zip(GUARDS).map(|(goal, guard)| {
        let tests = guard.iter().map(|&(key, level)| Action(Leaf::Above(key as u8, level)));
        Sequence(tests.chain([Action(Leaf::Pursue(goal))]).collect()).memory(false)
    });
    Select(branches.chain([Action(Leaf::Pursue(WANDER))]).collect()).memory(false)
}

/// bonsai-bt copies each nested composite on every tick. Moving the guards into code avoids that.
fn flat() -> Behavior<Leaf> {
    let leaves = (0..WANDER).map(Leaf::PursueIfGuarded).chain([Leaf::Pursue(WANDER)]);
    Select(leaves.map(Action).collect()).memory(false)
}

/// What our compiler derives for each leaf: the goal's guard holds, and no earlier one does. As in
/// ours, every comparison is made, so that no branch depends on the goal.
fn stands(goals: Goals, keys: &Keys) -> bool {
    let holds = |guard: &[(usize, i32)]| {
        guard.iter().fold(true, |all, &(key, level)| all & (keys[key] > level))
    };
    let open = GUARDS.iter().rfold(1_u32, |open, guard| 2 * open + u32::from(holds(guard)));
    goals == Goals::one(open.trailing_zeros() as u8)
}

/// bonsai-bt leaves it to the game when to tick, and this tree has no memory or timer that would
/// miss a tick. So it can be given our skip.
fn bonsai(shape: Shape, ticks: Ticks) -> Ticker {
    let behaviour = match shape {
        Shape::Nested => nested(),
        Shape::Flat => flat(),
    };
    let mut trees: Vec<_> = (0..AGENTS).map(|_| BT::new(behaviour.clone(), ())).collect();
    Box::new(move |_, keys, goals| {
        let event: Event = UpdateArgs { dt: DT.into() }.into();
        for ((tree, keys), goals) in trees.iter_mut().zip(keys).zip(goals) {
            if ticks == Ticks::Skipped && stands(*goals, keys) {
                continue;
            }
            tree.tick(&event, &mut |args, ()| match *args.action {
                Leaf::Above(key, level) if keys[usize::from(key)] > level => {
                    (Status::Success, args.dt)
                }
                Leaf::Above(..) => (Status::Failure, args.dt),
                Leaf::PursueIfGuarded(goal) if !guard_holds(goal.into(), keys) => {
                    (Status::Failure, args.dt)
                }
                Leaf::Pursue(goal) | Leaf::PursueIfGuarded(goal) => {
                    *goals = Goals::one(goal);
                    bonsai_bt::RUNNING
                }
            });
        }
    })
}
