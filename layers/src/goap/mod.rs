//! Goal-oriented action planning: the `sense`, `plan` and `act` layers.

pub mod astar;

mod behaviour;
mod rule;
mod statement;

pub use behaviour::{
    ActionSpec, Behaviour, Cadence, Custom, Fate, Finding, GoalSpec, KeySpec, KeyType, MoveMode,
    NeedSpec, Planning, Profession, Reading, Scope, SensorSpec, TargetSpec,
};
pub use rule::{Comparison, Condition, Effect, Operand, Operation, Operator};
pub use statement::{Change, Term, Test};
