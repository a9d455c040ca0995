//! Why one agent does what it does.

use super::deciding::Deciding;
use crate::charges;
use crate::components::{self, Requested};
use crate::sets::Surroundings;
use crate::{AgentId, MoveStatus, Problem, Simulation};
use serde::Serialize;
use std::fmt::{self, Display, Formatter};
use throng_layers::goal::Mark;
use throng_layers::goap::{ConditionReport, KeyValue, Phase, Reasoning};
use throng_layers::keys::Facts;

/// One agent, from its keys down to its feet.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// Who.
    pub agent: AgentId,
    /// Simulated seconds.
    pub time: f64,
    /// Metres, in the map's own coordinates.
    pub position: [f64; 2],
    /// How its walk is going, in words.
    pub movement: String,
    /// The selector's active path, outermost first.
    pub selector_path: Vec<String>,
    /// How each node of the selector's outline stands; see [`Simulation::outlines`].
    pub selector_marks: Vec<Mark>,
    /// Its keys, goals and plan; `None` with no profession.
    pub mind: Option<Reasoning>,
}

impl Simulation {
    /// Why `agent` does what it does, now.
    pub fn explain(&self, agent: AgentId) -> Result<Explanation, Problem> {
        let (slot, view, origin) =
            (self.slot(agent)?, self.agent(agent)?, self.map().plan().origin);
        let on_map = |at: crate::Vec2| [origin[0] + f64::from(at.x), origin[1] + f64::from(at.y)];
        let [x, y] = on_map(view.destination.unwrap_or(view.position));
        let to = format!("({x:.1}, {y:.1})");
        let movement = match view.status {
            MoveStatus::Routing => format!("waiting for a route to {to}"),
            MoveStatus::UnderWay => format!("walking to {to} at {:.2} m/s", view.velocity.length()),
            MoveStatus::AtSignal => format!("waiting at a signal on the way to {to}"),
            MoveStatus::AtLink => format!("waiting for a lift or other link on the way to {to}"),
            MoveStatus::OnLink => format!("riding a lift or other link on the way to {to}"),
            MoveStatus::Arrived => format!("arrived at {to}"),
            MoveStatus::NoRoute => {
                format!("standing: no route leads to {to} over open lanes that it may walk on")
            }
            _ => "standing, with nowhere to go".to_owned(),
        };
        let movement = match view.leader {
            _ if view.is_moved => "moved by the game".to_owned(),
            _ if view.is_ordered => format!("ordered by the game: {movement}"),
            Some(leader) if leader != agent => format!(
                "following agent {}, who decides for its party, and is {movement}",
                leader.0
            ),
            _ => movement,
        };
        let (own_slot, slot) =
            (slot, charges::guide(&self.world.fetch(), &self.world.fetch(), slot));
        let (time, position) = (self.time(), on_map(view.position));
        let (selector_path, selector_marks, mind) = Default::default();
        let mut explanation =
            Explanation { agent, time, position, movement, selector_path, selector_marks, mind };
        if let Some(Deciding { minds, selector, .. }) = self.world.try_fetch().as_deref()
            && let Some(profession) = minds.doing(slot).profession
        {
            let goals = components::get::<Requested>(&self.world, slot);
            let around: Surroundings<'_> = self.world.system_data();
            let (scene, own) =
                (around.scene(), minds.own_keys(&around.scene(), slot).collect::<Vec<_>>());
            // With no stride, every slot reads this agent's keys as they are now.
            let facts = Facts { agents: &own, stride: 0, ..minds.facts() };
            explanation.selector_path = selector.explain(slot, profession, facts);
            explanation.selector_marks = selector.marks(slot, profession, facts);
            explanation.mind = minds.explain(&scene, slot, goals);
            if own_slot != slot
                && let Some((mind, own)) = explanation.mind.as_mut().zip(minds.explain(
                    &scene,
                    own_slot,
                    Default::default(),
                ))
            {
                (mind.profession, mind.keys) = (own.profession, own.keys);
            }
        }
        Ok(explanation)
    }
}

fn listed(conditions: &[ConditionReport]) -> String {
    let worded = |it: &ConditionReport| {
        format!("{} ({})", it.condition, if it.met { "met" } else { "unmet" })
    };
    let list: Vec<_> = conditions.iter().map(worded).collect();
    if list.is_empty() { String::new() } else { format!("; needs {}", list.join(", ")) }
}

impl Explanation {
    fn write_mind(&self, mind: &Reasoning, f: &mut Formatter<'_>) -> fmt::Result {
        for (label, world) in [("keys    ", false), ("world   ", true)] {
            let worded = |key: &KeyValue| {
                let urgent = if key.urgent == Some(true) { " (urgent)" } else { "" };
                format!("{} = {}{urgent}", key.name, key.value)
            };
            let keys: Vec<_> =
                mind.keys.iter().filter(|it| it.world == world).map(worded).collect();
            if !keys.is_empty() {
                writeln!(f, "  {label} {}", keys.join(", "))?;
            }
        }
        for (step, index) in self.selector_path.iter().zip(0..) {
            writeln!(f, "  {:8} {step}", if index == 0 { "selector" } else { "" })?;
        }
        for goal in &mind.requested {
            writeln!(f, "  goal     {}{}", goal.name, listed(&goal.conditions))?;
            goal.blocked.iter().try_for_each(|why| writeln!(f, "           {why}"))?;
        }
        let total: f32 = mind.plan.iter().map(|step| step.cost + step.walking_cost).sum();
        match mind.goal.as_ref().filter(|_| !mind.plan.is_empty()) {
            Some(goal) => writeln!(f, "  plan     for {goal}, at a cost of {total}")?,
            None => writeln!(f, "  plan     none")?,
        }
        for (step, number) in mind.plan.iter().zip(1..) {
            write!(f, "           {number}. {}: cost {}", step.action, step.cost)?;
            if let Some(target) = &step.target {
                write!(f, " + {} to walk to {target}", step.walking_cost)?;
            }
            writeln!(f, "{}", listed(&step.conditions))?;
        }
        let phase = match mind.phase {
            Phase::Queueing => "queueing",
            Phase::Performing => "performing",
            _ => "on the way",
        };
        mind.action.iter().try_for_each(|action| writeln!(f, "  action   {action}, {phase}"))?;
        mind.waiting.iter().try_for_each(|why| writeln!(f, "  waiting  {why}"))
    }
}

impl Display for Explanation {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let who = self.mind.as_ref().map_or("no profession", |mind| &mind.profession);
        let ([x, y], id) = (self.position, self.agent.0);
        writeln!(f, "Agent {id} ({who}) at {:.1} s, at ({x:.1}, {y:.1})", self.time)?;
        self.mind.iter().try_for_each(|mind| self.write_mind(mind, f))?;
        write!(f, "  movement {}", self.movement)
    }
}
