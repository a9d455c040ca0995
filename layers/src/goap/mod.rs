//! Goal-oriented action planning: the `sense`, `plan` and `act` layers.
//!
//! A [`Behaviour`] is plain data, which a simulation compiles and runs with a [`Planner`] of your
//! choice. [`Extensions`] adds kinds of sensor and action.

#[doc(hidden)]
pub mod astar;

mod act;
mod behaviour;
mod boards;
mod cache;
mod compile;
mod explain;
mod extend;
mod mind;
mod minds;
mod nearby;
mod observe;
mod places;
mod plan;
mod planner;
mod reach;
mod rule;
mod sample;
mod sense;
mod statement;
mod store;

pub use behaviour::{
    ActionSpec, Behaviour, Cadence, Custom, Fate, Finding, GoalSpec, KeySpec, KeyType, MoveMode,
    NeedSpec, Planning, Profession, Reading, Scope, SensorSpec, TargetSpec,
};
pub use explain::{ConditionReport, GoalReport, KeyValue, Reasoning, StepReport};
pub use extend::{Action, Extensions, Factory, KeySensor, Progress, TargetSensor, View};
pub use mind::Phase;
pub use planner::{
    Aim, Answer, COST_UNIT, Plan, Planner, PlannerFactory, PlannerSetup, Query, Repertoire,
};
pub use rule::{Comparison, Condition, Effect, Operand, Operation, Operator};
pub use statement::{Change, Term, Test};

#[doc(hidden)]
pub use {
    act::Orders, act::Outcome, cache::Cache as PlanCache, minds::Minds, minds::Scene,
    observe::Doing, planner::PLANNERS, sample::PlanSample,
};
