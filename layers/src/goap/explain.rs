//! Why an agent does what it does, as data.

use super::planner::Query;
use crate::behaviour::reach::Reach;
use crate::behaviour::repertoire::{Aim, COST_UNIT, Repertoire};
use crate::behaviour::rule::Condition;
use crate::goal::{Goals, Mark, Outline, Role};
use crate::mind::knowledge::Scene;
use crate::mind::minds::Minds;
use crate::mind::state::{Phase, Request, Setback};
use crate::sense::seeker::Seeker;
use serde::Serialize;

/// One agent's keys, goals and plan.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Reasoning {
    /// Its profession.
    pub profession: String,
    /// Its own keys, then the world's.
    pub keys: Vec<KeyValue>,
    /// The goals that its selector requests.
    pub requested: Vec<GoalReport>,
    /// The goal that its plan is for.
    pub goal: Option<String>,
    /// What is left of its plan, next action first.
    pub plan: Vec<StepReport>,
    /// The running action.
    pub action: Option<String>,
    /// How far that has got.
    pub phase: Phase,
    /// With no action, or in a queue: what it is waiting for.
    pub waiting: Option<String>,
    /// How each node of [`Minds::outline`] stands.
    pub marks: Vec<Mark>,
}

/// A key as it is now.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct KeyValue {
    /// Its name.
    pub name: String,
    /// Its value; a flag is 0 or 1.
    pub value: i32,
    /// Whether it is on the world's blackboard.
    pub world: bool,
    /// For a need, whether it is urgent.
    pub urgent: Option<bool>,
}

/// A condition as it is now.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ConditionReport {
    /// As it would be written.
    pub condition: String,
    /// Whether it holds.
    pub met: bool,
}

/// A requested goal.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GoalReport {
    /// Its name.
    pub name: String,
    /// What it takes.
    pub conditions: Vec<ConditionReport>,
    /// The condition that nothing can meet, if there is one, and why.
    pub blocked: Option<String>,
}

/// One action of a plan.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StepReport {
    /// Its name.
    pub action: String,
    /// Where it is done.
    pub target: Option<String>,
    /// Its own cost.
    pub cost: f32,
    /// The cost of walking to it from the step before.
    pub walking_cost: f32,
    /// What it takes.
    pub conditions: Vec<ConditionReport>,
}

fn unmet(conditions: &[ConditionReport]) -> usize {
    conditions.iter().filter(|condition| !condition.met).count()
}

fn units(cost: u32) -> f32 {
    cost as f32 / COST_UNIT as f32
}

/// A box of the outline.
enum Part<'a> {
    Goal(usize, u32),
    Action(usize),
    Condition(&'a Condition),
}

/// A profession's goals, the actions that bear on them, and their conditions, each once.
fn parts(repertoire: &Repertoire) -> Vec<Part<'_>> {
    let aims =
        || repertoire.goals.iter().enumerate().filter_map(|(i, aim)| Some((i, aim.as_ref()?)));
    let bears = |action: &usize| aims().any(|(_, aim)| aim.actions.contains(&(*action as u8)));
    let actions: Vec<usize> = (0..repertoire.operators.len()).filter(bears).collect();
    let mut conditions = Vec::new();
    let needed = actions.iter().flat_map(|&action| &repertoire.operators[action].conditions);
    for condition in aims().flat_map(|(_, aim)| &aim.conditions).chain(needed) {
        if !conditions.contains(&condition) {
            conditions.push(condition);
        }
    }
    let goals = aims().map(|(goal, aim)| Part::Goal(goal, aim.cost));
    let actions = actions.iter().copied().map(Part::Action);
    goals.chain(actions).chain(conditions.into_iter().map(Part::Condition)).collect()
}

impl Minds {
    /// A profession's GOAP graph: goals and actions need conditions, which actions provide.
    pub fn outline(&self, profession: u8) -> Outline {
        let (logic, mut outline) = (&self.known.logic, Outline::default());
        let Some(compiled) = logic.professions.get(usize::from(profession)) else { return outline };
        let (repertoire, parts) = (&compiled.repertoire, parts(&compiled.repertoire));
        for (from, part) in parts.iter().enumerate() {
            let needs: &[Condition] = match *part {
                Part::Goal(goal, _) => {
                    outline.add(
                        Role::Goal,
                        &logic.behaviour.goals[usize::from(repertoire.goal_of[goal])].name,
                        Vec::new(),
                    );
                    repertoire.goals[goal].as_ref().map_or(&[], |aim| &aim.conditions)
                }
                Part::Action(action) => {
                    let spec = &logic.behaviour.actions[usize::from(repertoire.action_of[action])];
                    let place = spec.target.iter().map(|target| format!("at {target}"));
                    let details = place.chain(spec.effects.iter().map(ToString::to_string));
                    outline.add(Role::Action, &spec.name, details.collect());
                    &repertoire.operators[action].conditions
                }
                Part::Condition(condition) => {
                    outline.add(Role::Condition, logic.wording(condition), Vec::new());
                    &[]
                }
            };
            for (to, other) in parts.iter().enumerate() {
                let linked = match (part, other) {
                    (Part::Condition(condition), Part::Action(action)) => {
                        repertoire.providers(condition).any(|provider| provider == *action)
                    }
                    (_, Part::Condition(condition)) => needs.contains(condition),
                    _ => false,
                };
                if linked {
                    outline.link(from, to, "");
                }
            }
        }
        outline
    }

    /// Explains the agent in `slot`, whose selector requests `goals`. `None` with no profession.
    pub fn explain(&self, scene: &Scene<'_>, slot: usize, goals: Goals) -> Option<Reasoning> {
        let (known, logic) = (&self.known, &self.known.logic);
        let mind = self.mind(slot)?;
        let mut query = logic.blank_query();
        let mut pursued = goals;
        pursued.insert(mind.plan.goal);
        known.pose(scene, &self.memories, (slot, pursued), &mut query);
        query.values.iter_mut().zip(self.own_keys(scene, slot)).for_each(|(held, now)| *held = now);
        let (behaviour, repertoire) = (&logic.behaviour, &known.profession(slot).repertoire);
        let key = |(&value, key): (&i32, u16)| KeyValue {
            name: logic.key_name(key).to_owned(),
            value,
            world: usize::from(key) >= logic.stride(),
            urgent: (logic.needs.iter().find(|need| need.key == key))
                .map(|need| need.urgent.is_some_and(|urgent| query.meets(&urgent))),
        };
        let seeker = Seeker::agent(known, scene, slot, &self.memories[slot * logic.memories..]);
        let report = |goal| self.goal_report(repertoire, (&query, &seeker), goal);
        let requested: Vec<_> = goals.iter().filter_map(report).collect();
        let blocked = requested.iter().all(|goal| goal.blocked.is_some());
        Some(Reasoning {
            profession: behaviour.professions[usize::from(known.professions[slot])].name.clone(),
            keys: query.values.iter().zip(0..).map(key).collect(),
            requested,
            goal: behaviour.goals.get(usize::from(mind.plan.goal)).map(|it| it.name.clone()),
            plan: self.steps(slot, &query),
            action: behaviour.actions.get(usize::from(mind.action)).map(|it| it.name.clone()),
            phase: mind.phase,
            waiting: self.waiting(slot, goals, blocked),
            marks: self.marks(slot, &query),
        })
    }

    fn conditions(&self, conditions: &[Condition], query: &Query) -> Vec<ConditionReport> {
        let report =
            |it| ConditionReport { condition: self.known.logic.wording(it), met: query.meets(it) };
        conditions.iter().map(report).collect()
    }

    fn goal_report(
        &self,
        repertoire: &Repertoire,
        (query, seeker): (&Query, &Seeker<'_>),
        goal: u8,
    ) -> Option<GoalReport> {
        let name = self.behaviour().goals.get(usize::from(goal))?.name.clone();
        let report = |(_, aim): (u8, &Aim)| GoalReport {
            name: name.clone(),
            conditions: self.conditions(&aim.conditions, query),
            blocked: self.obstacle(repertoire, (query, seeker), aim),
        };
        // Of the ways to meet an `or`, the one that is open and nearest to being met.
        let nearest = repertoire
            .ways_to(goal)
            .map(report)
            .min_by_key(|it| (it.blocked.is_some(), unmet(&it.conditions)));
        let blocked = Some("it is not among this profession's goals".to_owned());
        Some(nearest.unwrap_or(GoalReport { name, conditions: Vec::new(), blocked }))
    }

    /// The condition under `aim` that nothing can meet, and why.
    fn obstacle(
        &self,
        repertoire: &Repertoire,
        (query, seeker): (&Query, &Seeker<'_>),
        aim: &Aim,
    ) -> Option<String> {
        let holds = |condition: &Condition| query.meets(condition);
        let blame = |has_target: &dyn Fn(usize) -> bool| {
            Reach::new(&self.known.logic, repertoire, &holds, has_target).blame(&aim.conditions)
        };
        let found = |action: usize| query.travel(0, repertoire.targets[action]).is_some();
        blame(&found).map(|(part, _)| {
            let actions = aim.actions.iter().map(|&action| usize::from(action));
            let shortage = |action| Some((action, seeker.shortage(repertoire.targets[action]?)?));
            let mut full: Vec<_> = actions.filter(|&it| !found(it)).filter_map(shortage).collect();
            let given_room_for = |full: &[(usize, String)]| {
                blame(&|action| found(action) || full.iter().any(|it| it.0 == action))
            };
            if let Some((part, why)) = given_room_for(&full) {
                return format!("nothing can meet `{part}`: {why}");
            }
            // Room would be enough. Name only the places without which it would not.
            for index in (0..full.len()).rev() {
                let left_out = full.remove(index);
                if given_room_for(&full).is_some() {
                    full.insert(index, left_out);
                }
            }
            let name = |action: usize| {
                &self.behaviour().actions[usize::from(repertoire.action_of[action])].name
            };
            let causes =
                full.iter().map(|(it, why)| format!("`{}` must wait, as {why}", name(*it)));
            format!("nothing can meet `{part}` for now: {}", causes.collect::<Vec<_>>().join("; "))
        })
    }

    fn steps(&self, slot: usize, query: &Query) -> Vec<StepReport> {
        let (repertoire, mut site) = (&self.known.profession(slot).repertoire, 0);
        let step = |action: u8| {
            let action = usize::from(action);
            let (spec, operator) =
                (&self.behaviour().actions[action], &repertoire.operators[action]);
            let leg;
            (site, leg) = query.travel(site, repertoire.targets[action]).unwrap_or((site, 0));
            StepReport {
                action: spec.name.clone(),
                target: spec.target.clone(),
                cost: units(operator.cost),
                walking_cost: units(leg),
                conditions: (repertoire
                    .ways_of(action as u8)
                    .map(|way| self.conditions(&way.conditions, query)))
                .min_by_key(|conditions| unmet(conditions))
                .unwrap_or_default(),
            }
        };
        self.known.minds[slot].plan.actions().map(step).collect()
    }

    fn waiting(&self, slot: usize, goals: Goals, blocked: bool) -> Option<String> {
        let mind = &self.known.minds[slot];
        if let (Phase::Queueing, Some(place)) = (mind.phase, mind.claim.place()) {
            let ahead = self.known.places.queue(place).take_while(|&it| it as usize != slot);
            return Some(format!(
                "place {place} is full, with {} ahead in its queue",
                ahead.count()
            ));
        }
        let cause = match mind.setback {
            _ if mind.phase != Phase::Idle => return None,
            _ if goals == Goals::NONE => "its selector requests no goal",
            _ if self.requests[slot].at == Request::QUEUED => "it is in the planner's queue",
            _ if mind.fresh && mind.plan.first().is_some() => "its next action is about to start",
            Setback::None => "it is about to plan",
            Setback::AlreadyMet => "its goals are met already",
            Setback::NoPlan if blocked => "no plan reaches its goals, for the reason above",
            Setback::NoPlan => "the planner found no plan, or gave up its search, and will retry",
            Setback::NoTarget => "its action's target was taken, so it will plan again",
            Setback::NoRoute => "no route leads to its target, so it will try another",
            Setback::OutOfPatience => "it walked or queued for too long, so it will plan again",
            Setback::Spoiled => "its action stopped being valid, so it will plan again",
            Setback::LineTooLong => "the line was too long, so it will plan again",
            Setback::Stopped => "its action gave up, so it will plan again",
        };
        Some(cause.to_owned())
    }

    fn marks(&self, slot: usize, query: &Query) -> Vec<Mark> {
        let (plan, repertoire) =
            (self.known.minds[slot].plan, &self.known.profession(slot).repertoire);
        let planned =
            |action: usize| plan.actions().any(|step| step == repertoire.action_of[action]);
        let needs = |goal: usize| repertoire.goals.get(goal).into_iter().flatten();
        let all_met = |conditions: &[Condition]| Some(conditions.iter().all(|it| query.meets(it)));
        let mark = |part: Part<'_>| match part {
            Part::Goal(goal, cost) => Mark {
                active: repertoire.goal_of[goal] == plan.goal,
                met: needs(goal).next().and_then(|aim| all_met(&aim.conditions)),
                score: Some(units(cost)),
            },
            Part::Action(action) => Mark {
                active: planned(action),
                met: all_met(&repertoire.operators[action].conditions),
                score: Some(units(repertoire.operators[action].cost)),
            },
            Part::Condition(condition) => {
                let steps =
                    plan.actions().map(|it| &repertoire.operators[usize::from(it)].conditions);
                let mut lists = needs(plan.goal.into()).map(|aim| &aim.conditions).chain(steps);
                let active = lists.any(|list| list.contains(condition));
                Mark { active, met: Some(query.meets(condition)), score: None }
            }
        };
        parts(repertoire).into_iter().map(mark).collect()
    }
}
