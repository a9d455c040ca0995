//! `astar` finds a plan exactly when exhaustive search does, and at the same cost.

use std::collections::{BTreeSet, HashSet};
use throng_layers::Random;
use throng_layers::goap::astar::{Domain, Search};
use throng_layers::goap::{Comparison, Condition, Effect, Operand, Operation, Operator};

struct Puzzle {
    ranges: Vec<[i32; 2]>,
    operators: Vec<Operator>,
    goal: Vec<Condition>,
    start: Vec<i32>,
}

fn value(random: &mut Random, [low, high]: [i32; 2]) -> i32 {
    low + random.below((high - low + 1) as u32) as i32
}

fn conditions(random: &mut Random, ranges: &[[i32; 2]], count: u32) -> Vec<Condition> {
    use Comparison::{Above, AtLeast, AtMost, Below, Equal, Unequal};
    let condition = |_| {
        let [key, other] = [0; 2].map(|_| random.below(ranges.len() as u32) as u16);
        let operand = match random.below(5) {
            0 => Operand::Key(other),
            _ => Operand::Number(value(random, ranges[usize::from(key)])),
        };
        let comparison = [Above, AtLeast, AtMost, Below, Equal, Unequal][random.below(6) as usize];
        Condition { key, comparison, operand }
    };
    (0..count).map(condition).collect()
}

impl Puzzle {
    fn new(seed: u64) -> Self {
        let random = &mut Random::keyed(seed, "puzzle", &[]);
        let kinds = [[0, 1], [0, 1], [0, 6], [-3, 4], [2, 3], [5, 5]];
        let ranges: Vec<_> = (0..5).map(|_| kinds[random.below(6) as usize]).collect();
        let operator = |_| {
            let (needs, changes) = (random.below(3), 1 + random.below(3));
            let effect = |_| {
                let key = random.below(5) as u16;
                let operation = match random.below(2) {
                    0 => Operation::Set(value(random, ranges[usize::from(key)])),
                    _ => Operation::Add(value(random, [-3, 3])),
                };
                Effect { key, operation }
            };
            let effects = (0..changes).map(effect).collect();
            let conditions = conditions(random, &ranges, needs);
            Operator { conditions, effects, cost: random.below(10) }
        };
        let operators = (0..10).map(operator).collect();
        let goal = conditions(random, &ranges, 1 + seed as u32 % 3);
        let start = ranges.iter().map(|&range| value(random, range)).collect();
        Self { ranges, operators, goal, start }
    }

    fn after(&self, state: &[i32], operator: &Operator) -> Option<Vec<i32>> {
        let mut next = state.to_vec();
        for effect in &operator.effects {
            let (held, [low, high]) =
                (&mut next[usize::from(effect.key)], self.ranges[usize::from(effect.key)]);
            *held = match effect.operation {
                Operation::Set(value) => value,
                Operation::Add(amount) => (*held + amount).clamp(low, high),
                _ => unreachable!(),
            };
        }
        all_hold(&operator.conditions, state).then_some(next)
    }

    /// Dijkstra over whole states, with no estimate, packing or pruning.
    fn cheapest(&self) -> Option<u32> {
        let (mut open, mut done) = (BTreeSet::from([(0, self.start.clone())]), HashSet::new());
        while let Some((cost, state)) = open.pop_first() {
            if all_hold(&self.goal, &state) {
                return Some(cost);
            }
            if done.insert(state.clone()) {
                let next = |it: &Operator| Some((cost + it.cost, self.after(&state, it)?));
                open.extend(self.operators.iter().filter_map(next));
            }
        }
        None
    }
}

fn all_hold(conditions: &[Condition], state: &[i32]) -> bool {
    conditions.iter().all(|condition| {
        let right = match condition.operand {
            Operand::Number(number) => number,
            Operand::Key(key) => state[usize::from(key)],
            _ => unreachable!(),
        };
        let order = state[usize::from(condition.key)].cmp(&right);
        match condition.comparison {
            Comparison::Below => order.is_lt(),
            Comparison::AtMost => order.is_le(),
            Comparison::Equal => order.is_eq(),
            Comparison::Unequal => order.is_ne(),
            Comparison::AtLeast => order.is_ge(),
            Comparison::Above => order.is_gt(),
        }
    })
}

#[test]
fn costs_equal_exhaustive_search_on_random_numeric_domains() {
    let (mut search, mut deep, mut hopeless) = (Search::new(50_000), 0, 0);
    for seed in 0..2000 {
        let puzzle = Puzzle::new(seed);
        let domain = Domain::new(&puzzle.ranges, &puzzle.operators, &puzzle.goal).unwrap();
        let cost = search.run(&domain, &puzzle.start);
        assert_eq!(cost, puzzle.cheapest(), "seed {seed}");
        let steps = search.steps().iter().map(|&step| &puzzle.operators[usize::from(step)]);
        let end = steps.clone().try_fold(puzzle.start.clone(), |at, step| puzzle.after(&at, step));
        assert_eq!(all_hold(&puzzle.goal, &end.unwrap()), cost.is_some(), "seed {seed}");
        assert_eq!(steps.map(|step| step.cost).sum::<u32>(), cost.unwrap_or(0));
        deep += usize::from(search.steps().len() >= 3);
        hopeless += usize::from(cost.is_none());
    }
    assert!(deep > 50 && hopeless > 50, "{deep} deep and {hopeless} hopeless");
}

#[test]
fn states_of_many_words_are_searched_and_wider_ones_refused() {
    let chain = |keys: u16| {
        let reached = |key| Condition::new(key, Comparison::AtLeast, 7);
        let operator = |key: u16| Operator {
            conditions: key.checked_sub(1).map(reached).into_iter().collect(),
            effects: vec![Effect { key, operation: Operation::Set(7) }],
            cost: 1,
        };
        let (ranges, operators) =
            (vec![[i32::MIN, i32::MAX]; keys.into()], (0..keys).map(operator));
        let domain = Domain::new(&ranges, &operators.collect::<Vec<_>>(), &[reached(keys - 1)])?;
        Ok::<_, throng_layers::Problem>(Search::new(100).run(&domain, &vec![-1; keys.into()]))
    };
    assert_eq!([4, 16].map(|keys| chain(keys).unwrap()), [Some(4), Some(16)]);
    assert!(chain(17).unwrap_err().message.contains("512 bits"));
}
