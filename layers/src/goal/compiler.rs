//! What compiling any policy needs: names looked up, numbers checked, and every fault kept.

use super::Goals;
use super::condition::{Condition, Operand, parse};
use crate::keys::{Key, KeyNames};
use crate::{Origin, Problem};

/// Condition text in one policy, counting each use of a subtree again.
const MOST_CONDITION_BYTES: usize = 1 << 20;
const MOST_PROBLEMS: usize = 100;

/// A faulty part is noted and replaced by something harmless, so one pass finds them all.
pub(super) struct Compiler<'a> {
    /// Keys and goals; `None` accepts any name, for a tree read without its behaviour.
    names: Option<(&'a KeyNames, &'a [String])>,
    /// Seconds in a step.
    dt: f32,
    condition_bytes: usize,
    /// Faults that stop it from running.
    pub(super) problems: Vec<Problem>,
    /// Parts that can never take effect.
    pub(super) dead: Vec<Problem>,
    /// Every goal that is named.
    pub(super) requested: Vec<u8>,
}

impl<'a> Compiler<'a> {
    pub(super) fn new(names: Option<(&'a KeyNames, &'a [String])>, dt: f32) -> Self {
        let (problems, dead, requested) = Default::default();
        Self { names, dt, condition_bytes: 0, problems, dead, requested }
    }

    pub(super) fn keep<T>(&mut self, result: Result<T, Problem>, origin: &Origin) -> Option<T> {
        let problem = match result {
            Ok(value) => return Some(value),
            Err(problem) => problem.at(origin),
        };
        if self.problems.len() < MOST_PROBLEMS && !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
        None
    }

    pub(super) fn refuse(&mut self, message: impl Into<String>, origin: &Origin) {
        self.keep::<()>(Err(Problem::new(message)), origin);
    }

    pub(super) fn key(&self, name: &str) -> Result<Key, Problem> {
        self.names.map_or(Ok(Key::World(0)), |(keys, _)| keys.find(name))
    }

    /// `None` is the condition that always holds.
    pub(super) fn condition(&mut self, text: Option<&str>, origin: &Origin) -> Condition {
        self.condition_with(text, origin, |compiler, name| compiler.key(name).map(Operand::Key))
    }

    pub(super) fn condition_with(
        &mut self,
        text: Option<&str>,
        origin: &Origin,
        mut resolve: impl FnMut(&Self, &str) -> Result<Operand, Problem>,
    ) -> Condition {
        let Some(text) = text else { return Condition::Constant(true) };
        self.condition_bytes += text.len();
        let parsed = if self.condition_bytes > MOST_CONDITION_BYTES {
            Err(Problem::new(format!(
                "the conditions are over {MOST_CONDITION_BYTES} bytes in all"
            )))
        } else {
            parse(text, &mut |name| resolve(self, name))
        };
        self.keep(parsed, origin).unwrap_or(Condition::Constant(true))
    }

    pub(super) fn goals(
        &mut self,
        names: impl IntoIterator<Item = impl AsRef<str>>,
        origin: &Origin,
    ) -> Goals {
        let mut goals = Goals::NONE;
        for (count, name) in names.into_iter().enumerate() {
            if count == Goals::MOST {
                self.refuse(format!("over {count} goals are requested at once"), origin);
                break;
            }
            let Some((_, known)) = self.names else { continue };
            let found = known.iter().position(|goal| goal == name.as_ref()).ok_or_else(|| {
                Problem::unknown("goal", name.as_ref(), known.iter().map(String::as_str))
            });
            if let Some(goal) = self.keep(found, origin) {
                goals.insert(goal as u8);
                self.requested.push(goal as u8);
            }
        }
        goals
    }

    pub(super) fn positive(&mut self, what: &str, value: f32, origin: &Origin) -> f32 {
        if value.is_finite() && value > 0.0 {
            return value;
        }
        self.refuse(format!("`{what}` must be a number above zero, not {value}"), origin);
        1.0
    }

    /// The fewest steps that last `seconds`.
    pub(super) fn steps(&self, seconds: f64) -> u32 {
        // A step of 1/30 s is not exact in binary, and 1 s must not come to 31 of them.
        (seconds / f64::from(self.dt) * (1.0 - 1e-6)).ceil() as u32
    }

    /// [`Self::steps`] for a time that must be above zero.
    pub(super) fn duration(&mut self, what: &str, seconds: f32, origin: &Origin) -> u32 {
        let seconds = self.positive(what, seconds, origin);
        self.steps(f64::from(seconds))
    }

    /// Whether there are from 1 to `most` of something.
    pub(super) fn count(&mut self, what: &str, count: usize, most: usize, origin: &Origin) -> bool {
        let fits = (1..=most).contains(&count);
        if !fits {
            self.refuse(format!("there must be from 1 to {most} {what}, not {count}"), origin);
        }
        fits
    }
}
