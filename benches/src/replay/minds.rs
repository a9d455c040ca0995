//! What agents know and intend, for the inspector and the node viewer.

use crate::diagrams::diagram;
use std::collections::BTreeMap;
use throng_layers::goal::Mark;
use throng_layers::goap::{KeySpec, KeyType, Phase, Scope, StepReport};
use throng_reports::replay::{Key, Mind, NodeMark, Profession, Stage, Step};
use throng_sim::{Behaviour, MindView, Simulation};

/// How far an action has got, in the order of [`phase`].
const PHASES: [&str; 4] = ["starting", "on the way", "queueing", "performing"];

pub(super) fn phase(mind: &MindView) -> u8 {
    match mind.phase {
        Phase::Queueing if mind.queued => 2,
        Phase::Walking | Phase::Queueing => 1,
        Phase::Performing => 3,
        _ => 0,
    }
}

/// Adds the behaviour's names and diagrams. Its professions become kinds, after the groups.
pub(super) fn introduce(simulation: &Simulation, stage: &mut Stage) {
    let Some(behaviour) = &simulation.scenario().behaviour else { return };
    let draw = |(selector, planner)| Profession {
        selector: diagram(selector_title(&simulation.config().selector), &selector),
        planner: diagram("GOAP graph", &planner),
    };
    stage.professions = (0..=u8::MAX).map_while(|it| simulation.outlines(it)).map(draw).collect();
    let planned = simulation.config().selector == "goap";
    stage.selector_numbers = if planned { "costs" } else { "scores" }.to_owned();
    stage.kinds.extend(behaviour.professions.iter().map(|profession| profession.name.clone()));
    stage.goals = behaviour.goal_names();
    stage.actions = behaviour.actions.iter().map(|action| action.name.clone()).collect();
    stage.phases = PHASES.map(String::from).to_vec();
    stage.keys = behaviour.keys.iter().map(|spec| key(behaviour, spec)).collect();
}

fn selector_title(selector: &str) -> &str {
    match selector {
        "bt" => "Behaviour tree",
        "fsm" => "State machine",
        "utility" => "Utility scores",
        "goap" => "Goal planner",
        other => other,
    }
}

fn key(behaviour: &Behaviour, spec: &KeySpec) -> Key {
    let need = behaviour.needs.iter().find(|need| need.key == spec.name);
    let [low, high] = spec.holds.range();
    Key {
        name: spec.name.clone(),
        range: (spec.holds != KeyType::Flag).then_some([low, high]),
        world: spec.scope == Scope::World,
        need: need.is_some(),
        urgent: need.and_then(|need| {
            need.urgent.map(|from| if need.rate < 0.0 { [low, from] } else { [from, high] })
        }),
    }
}

/// Turns the names in an explanation into the stage's indices.
#[derive(Default)]
pub(super) struct MindReader {
    keys: BTreeMap<String, usize>,
    goals: BTreeMap<String, u16>,
    actions: BTreeMap<String, u16>,
}

impl MindReader {
    pub(super) fn new(simulation: &Simulation) -> Self {
        let Some(behaviour) = &simulation.scenario().behaviour else { return Self::default() };
        Self {
            goals: behaviour.goal_names().into_iter().zip(0..).collect(),
            keys: behaviour.keys.iter().map(|key| key.name.clone()).zip(0..).collect(),
            actions: behaviour.actions.iter().map(|action| action.name.clone()).zip(0..).collect(),
        }
    }

    /// What `throng explain` would say now. `None` for an agent with no profession.
    pub(super) fn read(&self, simulation: &Simulation, agent: &MindView) -> Option<Mind> {
        let profession = agent.profession?;
        let explanation = simulation.explain(agent.id).ok()?;
        let reasoning = explanation.mind?;
        let mut keys = vec![0; self.keys.len()];
        for key in &reasoning.keys {
            keys[self.keys[&key.name]] = key.value;
        }
        let step = |step: &StepReport| Step {
            action: self.actions[&step.action],
            cost: step.cost + step.walking_cost,
        };
        let stalled = reasoning.plan.is_empty();
        let planned_for = reasoning.goal.as_ref().filter(|_| !stalled).map(|it| self.goals[it]);
        let blocked = reasoning.requested.into_iter().find_map(|goal| goal.blocked);
        Some(Mind {
            profession,
            keys,
            selector: marks(&explanation.selector_marks),
            planner: marks(&reasoning.marks),
            plan: reasoning.plan.iter().map(step).collect(),
            former_goal: planned_for.filter(|&goal| Some(goal) != agent.goal.map(u16::from)),
            waiting: blocked.filter(|_| stalled).or(reasoning.waiting).unwrap_or_default(),
        })
    }
}

fn marks(marks: &[Mark]) -> Vec<NodeMark> {
    marks.iter().map(|&Mark { active, met, score, .. }| NodeMark { active, met, score }).collect()
}
