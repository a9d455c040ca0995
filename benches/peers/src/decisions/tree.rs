//! A reactive fallback over four guarded goals and wandering: 15 nodes, 10,000 agents.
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

pub(super) fn contest() -> Contest {
    let sides = || {
        vec![
            side("throng bt", || ours(GoalStatus::Running)),
            side("bonsai-bt", || bonsai(nested())).floor(10.0),
            side("bonsai-bt, guards inside 5 leaves", || bonsai(flat())),
            side("throng bt, every tick in full", || ours(GoalStatus::Completed)),
        ]
    };
    let summary = "a reactive tree of 15 nodes, 10,000 agents; time per agent-tick";
    Contest { name: "tree".into(), summary: summary.into(), sides: Box::new(sides) }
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

fn xml() -> String {
    let branches = GUARDS.iter().zip(GOALS).map(|(guard, goal)| {
        let test = |&(key, level): &(usize, i32)| {
            format!("<ScriptCondition code='{} > {level}'/>", KEYS[key])
        };
        let tests: String = guard.iter().map(test).collect();
        format!("<ReactiveSequence>{tests}<Pursue goal='{goal}'/></ReactiveSequence>")
    });
    let tree = format!(
        "<ReactiveFallback>{}<Pursue goal='wander'/></ReactiveFallback>",
        branches.collect::<String>()
    );
    format!("<root BTCPP_format='4'><BehaviorTree ID='main'>{tree}</BehaviorTree></root>")
}

/// News of an ended goal makes the selector walk the tree even when no condition has changed.
/// The bytes include the simulation's own list of due agents and their statuses: 5 each.
fn ours(news: GoalStatus) -> Ticker {
    let tree = read_tree(&TextFile::new("tree", xml()), None).expect("the tree is valid");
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
    assert_eq!(selector.outline(0).nodes.len(), 15);
    let due: Vec<u32> = (0..AGENTS as u32).collect();
    let mut status = vec![news; AGENTS];
    Box::new(move |index, keys, goals| {
        if news != GoalStatus::Running {
            status.fill(news);
        }
        let facts = Facts { agents: keys.as_flattened(), stride: KEYS.len(), world: &[] };
        let batch = SelectBatch {
            due: &due,
            professions: &[0; AGENTS],
            facts,
            status: &mut status,
            goals,
            __non_exhaustive: (),
        };
        selector.select(&Tick { index, dt: DT, ..Tick::default() }, batch);
    })
}

#[derive(Clone, Copy)]
enum Leaf {
    Above(u8, i32),
    Pursue(u8),
    PursueIfGuarded(u8),
}

/// The same 15 nodes.
fn nested() -> Behavior<Leaf> {
    let branches = (0..).zip(GUARDS).map(|(goal, guard)| {
        let tests = guard.iter().map(|&(key, level)| Action(Leaf::Above(key as u8, level)));
        Sequence(tests.chain([Action(Leaf::Pursue(goal))]).collect()).memory(false)
    });
    Select(branches.chain([Action(Leaf::Pursue(WANDER))]).collect()).memory(false)
}

/// bonsai-bt copies each nested composite on every tick. Moving the guards into code avoids that,
/// at the price of a tree that no longer shows them.
fn flat() -> Behavior<Leaf> {
    let leaves = (0..WANDER).map(Leaf::PursueIfGuarded).chain([Leaf::Pursue(WANDER)]);
    Select(leaves.map(Action).collect()).memory(false)
}

fn bonsai(behaviour: Behavior<Leaf>) -> Ticker {
    let mut trees: Vec<_> = (0..AGENTS).map(|_| BT::new(behaviour.clone(), ())).collect();
    Box::new(move |_, keys, goals| {
        let event: Event = UpdateArgs { dt: DT.into() }.into();
        for ((tree, keys), goals) in trees.iter_mut().zip(keys).zip(goals) {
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
