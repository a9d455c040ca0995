//! All four selectors can express one policy, and then agree on every tick.

use super::{Agent, compile, policy};
use throng_layers::goal::{GoalStatus, Goals, SELECTORS, SelectBatch};
use throng_layers::keys::Facts;
use throng_layers::{Random, Tick, Workers};

/// Flee an alarm; eat above hunger 80 until below 20; work by day; otherwise wander.
pub(super) const PRIORITIES: &str = include_str!("priorities.toml");

#[test]
fn all_four_follow_the_priorities_whatever_happens() {
    let policy = policy(PRIORITIES).unwrap();
    let mut agents: Vec<Agent> =
        SELECTORS.iter().map(|(name, ..)| Agent::of(name, &policy)).collect();
    let mut random = Random::keyed(1, "priorities", &[]);
    let mut expected = "";
    for _ in 0..5000 {
        let hunger = [0, 19, 20, 50, 80, 81, 100][random.below(7) as usize];
        let (alarm, day) = (random.below(8) / 7, random.below(2));
        let news = ["", "", "done", "failed", "+40"][random.below(5) as usize];
        expected = match () {
            () if alarm == 1 => "flee",
            () if hunger > 80 || expected == "eat" && hunger >= 20 => "eat",
            () if day == 1 => "work",
            () => "wander",
        };
        for (agent, (name, ..)) in agents.iter_mut().zip(SELECTORS) {
            assert_eq!(
                agent.step(&format!("hunger={hunger} alarm={alarm} day={day} {news}")),
                expected,
                "{name}"
            );
        }
    }
}

#[test]
fn a_need_that_hovers_at_its_threshold_does_not_flip_the_goal() {
    for (name, ..) in SELECTORS {
        Agent::of(name, &policy(PRIORITIES).unwrap()).play(
            "hunger=80 -> wander; hunger=81 -> eat; hunger=80 -> eat; hunger=81 -> eat; hunger=20 -> eat;
             hunger=19 -> wander; hunger=20 -> wander; hunger=19 -> wander",
        );
    }
}

#[test]
fn an_agent_holds_a_few_bytes_and_marks_fit_the_outline() {
    for ((name, ..), (bytes, size)) in SELECTORS.iter().zip([(8, 9), (8, 18), (8, 7), (16, 19)]) {
        let mut agent = Agent::of(name, &policy(PRIORITIES).unwrap());
        agent.step("hunger=90");
        assert_eq!(
            (agent.selector.bytes_per_agent(), agent.selector.definition_size()),
            (bytes, Some(size)),
            "{name}"
        );
        let (outline, marks) =
            (agent.selector.outline(0), agent.selector.marks(0, 0, agent.facts()));
        assert_eq!(outline.nodes.len(), marks.len());
        let (innermost, _) =
            outline.nodes.iter().zip(marks).rfind(|(_, mark)| mark.active).unwrap();
        assert!(innermost.label.ends_with("eat"), "{name}: {innermost}");
    }
}

#[test]
fn a_crowd_split_over_threads_decides_only_for_those_due() {
    const AGENTS: usize = 9000;
    let agents: Vec<i32> = (0..AGENTS).flat_map(|slot| [slot as i32 % 101, 0, 0, 0]).collect();
    let due: Vec<u32> = (0..AGENTS as u32).filter(|slot| slot % 3 != 0).collect();
    for (name, ..) in SELECTORS {
        let mut selector = compile(name, &policy(PRIORITIES).unwrap()).unwrap();
        (0..AGENTS).for_each(|slot| selector.reset(slot, 0));
        let (status, goals) = (&mut [GoalStatus::Running; AGENTS], &mut vec![Goals::NONE; AGENTS]);
        let facts = Facts { agents: &agents, stride: 4, world: &[0, 0] };
        let batch = SelectBatch {
            due: &due,
            professions: &[0; AGENTS],
            facts,
            status,
            goals,
            __non_exhaustive: (),
        };
        selector.select(&Tick { workers: Workers::Pool, ..Tick::default() }, batch);
        for (slot, goals) in goals.iter().enumerate() {
            let expected = (slot % 3 != 0).then_some(if slot % 101 > 80 { 1 } else { 4 });
            assert_eq!(goals.iter().next(), expected, "{name}, slot {slot}");
        }
    }
}
