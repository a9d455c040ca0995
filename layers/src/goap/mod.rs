//! Goal-oriented action planning: the `plan` layer, and the behaviours that it plans with.
//!
//! A [`Behaviour`] is plain data, which a simulation compiles and runs with a [`Planner`] of your
//! choice. [`Extensions`] adds kinds of sensor and action.

#[doc(hidden)]
pub mod astar;

mod cache;
mod explain;
mod planner;
mod queue;
mod sample;
mod worker;

pub use crate::behaviour::extend::{
    Action, Extensions, Factory, KeySensor, Progress, TargetSensor, View,
};
pub use crate::behaviour::plan::Plan;
pub use crate::behaviour::repertoire::{Aim, COST_UNIT, Repertoire};
pub use crate::behaviour::rule::{Comparison, Condition, Effect, Operand, Operation, Operator};
pub use crate::behaviour::spec::{
    ActionSpec, Behaviour, Cadence, Custom, Fate, Finding, GoalSpec, KeySpec, KeyType, MoveMode,
    NeedSpec, Planning, Profession, Reading, Scope, SensorSpec, TargetSpec,
};
pub use crate::behaviour::statement::{Change, Term, Test};
pub use crate::mind::journal::Failure;
pub use crate::mind::state::Phase;
#[doc(hidden)]
pub use crate::mind::{items::Item, journal::News, sites::Service, sites::Site};
pub use explain::{ConditionReport, GoalReport, KeyValue, Reasoning, StepReport};
pub use planner::{Answer, Planner, PlannerFactory, PlannerSetup, Query};

#[doc(hidden)]
pub use {cache::Cache as PlanCache, planner::PLANNERS, queue::PlanQueue, sample::PlanSample};
