//! A policy as its author wrote it: names and condition text, not yet checked or compiled.

use crate::Origin;
use serde::{Deserialize, Serialize};

/// One profession's policy, written once for each selector that it supports.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Policy {
    /// For `bt`.
    pub bt: Option<Tree>,
    /// For `fsm`.
    pub fsm: Option<Machine>,
    /// For `utility`.
    pub utility: Option<Utility>,
    /// For `goap`.
    pub goap: Option<Agenda>,
    /// Where it is written.
    pub origin: Origin,
    #[doc(hidden)]
    #[serde(skip)]
    pub __non_exhaustive: (),
}

/// Behaviour trees in the vocabulary of BehaviorTree.CPP 4.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tree {
    /// The `ID` of the tree to run.
    pub main: String,
    /// In document order. Those at depth 0 are `BehaviorTree` elements, each with an `ID`.
    pub nodes: Vec<TreeNode>,
    /// Where it is written.
    pub origin: Origin,
    #[doc(hidden)]
    #[serde(skip)]
    pub __non_exhaustive: (),
}

/// One element of a [`Tree`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TreeNode {
    /// Such as `Sequence` or `Achieve`.
    pub kind: String,
    /// Ports, pre-conditions and the optional `name`.
    pub attributes: Vec<(String, String)>,
    /// One more than its parent's.
    pub depth: u16,
    /// Where it is written.
    pub origin: Origin,
    #[doc(hidden)]
    #[serde(skip)]
    pub __non_exhaustive: (),
}

impl TreeNode {
    /// A node made in code.
    pub fn new(depth: u16, kind: &str, attributes: &[(&str, &str)]) -> Self {
        let attributes = attributes.iter().map(|&(name, value)| (name.into(), value.into()));
        Self { kind: kind.into(), attributes: attributes.collect(), depth, ..Self::default() }
    }

    /// The value of an attribute.
    #[doc(hidden)]
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(held, _)| held == name).map(|(_, value)| &**value)
    }
}

/// A hierarchical state machine.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    /// The state to start in; by default the first that has no parent.
    pub initial: Option<String>,
    /// Transitions from any state, tested before all others.
    pub any: Vec<Transition>,
    /// The states.
    pub states: Vec<State>,
    /// Where it is written.
    pub origin: Origin,
    #[doc(hidden)]
    #[serde(skip)]
    pub __non_exhaustive: (),
}

/// One state of a [`Machine`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct State {
    /// Unique in its machine.
    pub name: String,
    /// The state that contains it.
    pub parent: Option<String>,
    /// The state inside it to start in; by default the first.
    pub initial: Option<String>,
    /// Requested while in it, along with those of the states around it.
    pub goals: Vec<String>,
    /// A goal pursued on the way in, until it ends or a transition fires.
    pub entry: Option<String>,
    /// A goal pursued on the way out, until it ends.
    pub exit: Option<String>,
    /// Tested in order, after those of the states around it.
    pub transitions: Vec<Transition>,
    /// Where it is written.
    pub origin: Origin,
    #[doc(hidden)]
    #[serde(skip)]
    pub __non_exhaustive: (),
}

/// A change of state. It fires when all that it names holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Transition {
    /// The state to go to.
    pub to: String,
    /// A condition.
    pub when: Option<String>,
    /// How the requested goals must just have ended.
    pub on: Option<Ending>,
    /// Seconds that must have passed since its state was entered.
    pub after: Option<f32>,
    /// Where it is written.
    pub origin: Origin,
    #[doc(hidden)]
    #[serde(skip)]
    pub __non_exhaustive: (),
}

/// How a request for goals ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Ending {
    /// A goal was reached.
    Completed,
    /// None could be.
    Failed,
    /// Either.
    Ended,
}

/// Options that compete by score.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Utility {
    /// Seconds for which an option is set aside when its goals fail; `None` keeps it in play.
    pub cooldown: Option<f32>,
    /// The options. Of equal scores, the current one wins, then the heavier, then the earlier.
    pub options: Vec<UtilityOption>,
    /// Where it is written.
    pub origin: Origin,
    #[doc(hidden)]
    #[serde(skip)]
    pub __non_exhaustive: (),
}

/// Scores `weight` times the product of its responses.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct UtilityOption {
    /// Requested while it wins.
    pub goals: Vec<String>,
    /// Its highest score.
    pub weight: f32,
    /// From 0 to 1. Added, up to 1, to a product above zero while this is the current option.
    pub inertia: f32,
    /// A condition without which it scores zero.
    pub when: Option<String>,
    /// Each gives a response from 0 to 1.
    pub considerations: Vec<Consideration>,
    /// Where it is written.
    pub origin: Origin,
    #[doc(hidden)]
    #[serde(skip)]
    pub __non_exhaustive: (),
}

/// A key seen through a response curve.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Consideration {
    /// The input.
    pub key: String,
    /// The response.
    pub curve: Curve,
    /// Where it is written.
    pub origin: Origin,
}

impl Consideration {
    /// `key` seen through `curve`.
    pub fn new(key: impl Into<String>, curve: Curve) -> Self {
        Self { key: key.into(), curve, origin: Origin::default() }
    }
}

/// A response from 0 to 1, level beyond its ends. It falls if `from` is above `to`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Curve {
    /// A power of the way from one value to another: a straight line when `exponent` is 1.
    Power {
        /// The value that gives 0.
        from: f32,
        /// The value that gives 1.
        to: f32,
        /// Above zero.
        exponent: f32,
    },
    /// An S between two values.
    Logistic {
        /// The value that gives 0.
        from: f32,
        /// The value that gives 1.
        to: f32,
        /// Above zero; 10 is a clear S.
        steepness: f32,
    },
    /// Straight lines through `[value, response]` points, in rising order of value.
    Points(Vec<[f32; 2]>),
}

/// What the upper planner wants, and the goals that it can chain to get there.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Agenda {
    /// Facts that only plans can make true, for aims that never end, such as being amused.
    pub flags: Vec<String>,
    /// Seconds for which an aim is set aside when its goal fails; `None` keeps asking.
    pub cooldown: Option<f32>,
    /// Most urgent first.
    pub aims: Vec<Aim>,
    /// The planner's actions.
    pub steps: Vec<AgendaStep>,
    /// Where it is written.
    pub origin: Origin,
    #[doc(hidden)]
    #[serde(skip)]
    pub __non_exhaustive: (),
}

/// A state of the world to plan for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Aim {
    /// The condition to reach. The aim is dropped once it holds.
    pub want: String,
    /// A condition for taking the aim up.
    pub when: Option<String>,
    /// A condition for taking it up and for keeping it.
    pub during: Option<String>,
    /// Where it is written.
    pub origin: Origin,
    #[doc(hidden)]
    #[serde(skip)]
    pub __non_exhaustive: (),
}

/// A goal, seen by the upper planner as an action.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AgendaStep {
    /// Requested while this step is first in the plan.
    pub goal: String,
    /// Its precondition.
    pub requires: Option<String>,
    /// The values that keys and flags are expected to have afterwards.
    pub sets: Vec<(String, i32)>,
    /// Above zero.
    pub cost: f32,
    /// Where it is written.
    pub origin: Origin,
    #[doc(hidden)]
    #[serde(skip)]
    pub __non_exhaustive: (),
}
