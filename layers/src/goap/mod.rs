//! Goal-oriented action planning: the `sense`, `plan` and `act` layers.
//!
//! A [`Behaviour`] is plain data. [`Minds`] compiles one and runs it for a crowd, with a
//! [`Planner`] of your choice.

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
mod sense;
mod statement;
mod store;

pub use act::{Orders, Outcome};
pub use behaviour::{
    ActionSpec, Behaviour, Cadence, Custom, Fate, Finding, GoalSpec, KeySpec, KeyType, MoveMode,
    NeedSpec, Planning, Profession, Reading, Scope, SensorSpec, TargetSpec,
};
pub use explain::{ConditionReport, GoalReport, KeyValue, Reasoning, StepReport};
pub use extend::{Action, Extensions, Factory, KeySensor, Progress, TargetSensor, View};
pub use mind::Phase;
pub use minds::{Minds, Scene};
pub use observe::Doing;
pub use planner::{
    Aim, Answer, COST_UNIT, PLANNERS, Plan, Planner, PlannerFactory, PlannerSetup, Query,
    Repertoire,
};
pub use rule::{Comparison, Condition, Effect, Operand, Operation, Operator};
pub use statement::{Change, Term, Test};
