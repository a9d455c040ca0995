//! `astar` against three GOAP crates. Each builds its actions once, then plans from scratch each time.

use super::domains::Task;
use crate::contest::{Contest, Side};
use crate::replays::{Lap, time_step};
use std::cell::RefCell;
use std::hint::black_box;
use std::rc::Rc;
use throng_layers::goap::astar::{Domain, Search};

/// Batches of plans in a lap.
const BATCHES: usize = 10;
/// The least nanoseconds in a batch.
const BATCH: f64 = 1e6;

/// The equal race: the peers get only the actions and flags that our compiler keeps.
pub(super) fn pruned(task: Task, floor: Option<f64>) -> Contest {
    let theirs = task.keeping(domain(&task).operators());
    let terms =
        format!("every side searches only the {} that bear on the goal", theirs.steps.len());
    contest(format!("plan-{}", task.name), &terms, [task, theirs], floor)
}

/// Each library as it comes. None of the peers prunes.
pub(super) fn unpruned(task: Task, floor: f64) -> Contest {
    let terms = "NOT EQUAL: we leave out those that cannot help, and the peers search them all";
    let theirs = task.keeping(0..task.steps.len());
    contest(format!("plan-{}-unpruned", task.name), terms, [task, theirs], Some(floor))
}

fn contest(name: String, terms: &str, [task, theirs]: [Task; 2], floor: Option<f64>) -> Contest {
    let (steps, length) = (task.steps.len(), task.best.1);
    let summary =
        format!("a best plan of {length} from {steps} actions, no cache; {terms}; time per plan");
    let sides = move || {
        let peers = [with_rust_goap(&theirs), with_dogoap(&theirs), with_goap(&theirs)];
        let peers = peers.map(|peer| floor.into_iter().fold(peer, Side::floor));
        std::iter::once(ours(&task)).chain(peers).collect()
    };
    Contest { name, summary, sides: Box::new(sides) }
}

/// Times `plan`, whose answer has been checked. The clock is read once for each batch.
fn timed<R>(name: &str, task: &Task, answer: &[String], plan: impl FnMut() -> R + 'static) -> Side {
    task.check(answer);
    let figures = vec![("cost", f64::from(task.best.0)), ("steps", answer.len() as f64)];
    let plan = Rc::new(RefCell::new(plan));
    let batch = move |plans: usize| {
        let mut plan = plan.borrow_mut();
        time_step(plans, || (0..plans).for_each(|_| drop(black_box(plan()))))
    };
    let mut plans = 1;
    while batch(plans) * (plans as f64) < BATCH {
        plans *= 2;
    }
    Side::new(name, move |_| {
        let (batch, figures) = (batch.clone(), figures.clone());
        move || Lap {
            steps: (0..BATCHES).map(|_| batch(plans)).collect(),
            figures: figures.clone(),
        }
    })
}

fn domain(task: &Task) -> Domain {
    use throng_layers::goap::{Comparison, Condition, Effect, Operation, Operator};
    let set = |flag: &&str| Condition::new(task.flag(flag) as u16, Comparison::AtLeast, 1);
    let effect = |&(flag, value): &(&str, bool)| Effect {
        key: task.flag(flag) as u16,
        operation: Operation::Set(value.into()),
    };
    let operators = task.steps.iter().map(|step| Operator {
        conditions: step.needs.iter().map(set).collect(),
        effects: step.sets.iter().map(effect).collect(),
        cost: step.cost,
    });
    let ranges = vec![[0, 1]; task.flags.len()];
    Domain::new(&ranges, &operators.collect::<Vec<_>>(), &[set(&task.goal)]).expect("it is valid")
}

fn ours(task: &Task) -> Side {
    let domain = domain(task);
    let start: Vec<i32> = task.flags.iter().map(|&(_, value)| value.into()).collect();
    let mut search = Search::new(10_000);
    search.run(&domain, &start).expect("there is a plan");
    let answer: Vec<_> =
        search.steps().iter().map(|&step| task.steps[usize::from(step)].name.into()).collect();
    timed("throng astar", task, &answer, move || {
        (search.run(black_box(&domain), black_box(&start)), black_box(search.steps()).len())
    })
}

fn with_rust_goap(task: &Task) -> Side {
    use rust_goap::prelude::*;
    let start =
        task.flags.iter().fold(WorldState::new(), |state, &(flag, value)| state.set(flag, value));
    let goal = Goal::new().with(task.goal, Assert::eq(true));
    let actions = task.steps.iter().map(|step| {
        let mutations = step.sets.iter().map(|&(flag, value)| Mutation::set(flag, value)).collect();
        let action =
            Action::new(step.name).with_effect(Effect { mutations, cost: step.cost as usize });
        step.needs
            .iter()
            .fold(action, |action, &flag| action.with_precondition((flag, Assert::eq(true))))
    });
    let actions: Vec<_> = actions.collect();
    let plan = move || make_plan(black_box(&start), &actions, &goal).expect("there is a plan");
    let answer: Vec<_> = get_effects_from_plan(plan().0).map(|(name, ..)| name).collect();
    timed("rust_goap", task, &answer, plan)
}

fn with_dogoap(task: &Task) -> Side {
    use dogoap::prelude::*;
    let set = || Compare::Equals(Datum::Bool(true));
    let flags = task.flags.iter();
    let start = flags.fold(LocalState::new(), |state, &(flag, value)| {
        state.with_datum(flag, Datum::Bool(value))
    });
    let goal = Goal::new().with_req(task.goal, set());
    let actions = task.steps.iter().map(|step| {
        let mutators =
            step.sets.iter().map(|&(flag, value)| Mutator::Set(flag.into(), Datum::Bool(value)));
        let effect = Effect {
            mutators: mutators.collect(),
            cost: step.cost as usize,
            ..Effect::new(step.name)
        };
        let action = Action::new(step.name).with_effect(effect);
        step.needs.iter().fold(action, |action, flag| action.with_precondition(flag, set()))
    });
    let actions: Vec<_> = actions.collect();
    let plan = move || make_plan(black_box(&start), &actions, &goal).expect("there is a plan");
    let answer: Vec<_> =
        get_effects_from_plan(plan().0).into_iter().map(|effect| effect.action).collect();
    timed("dogoap", task, &answer, plan)
}

fn with_goap(task: &Task) -> Side {
    use goap::prelude::*;
    let start = task
        .flags
        .iter()
        .fold(State::new(), |state, &(flag, value)| state.set(flag, value))
        .build();
    let goal = Goal::new(task.goal).requires(task.goal, true).build();
    let actions = task.steps.iter().map(|step| {
        let action = Action::new(step.name).cost(step.cost.into());
        let action = step.needs.iter().fold(action, |action, flag| action.requires(flag, true));
        step.sets.iter().fold(action, |action, &(flag, value)| action.sets(flag, value)).build()
    });
    let actions: Vec<_> = actions.collect();
    // It takes the state by value.
    let plan = move || {
        Planner::new().plan(black_box(&start).clone(), &goal, &actions).expect("there is a plan")
    };
    let answer: Vec<_> = plan().actions.into_iter().map(|action| action.name).collect();
    timed("goap", task, &answer, plan)
}
