//! Looking names up, and refusing values that make no sense.

use crate::behaviour::extend::Extensions;
use crate::behaviour::requirement::Requirement;
use crate::behaviour::rule::{Condition, Effect, Operand, Operation};
use crate::behaviour::spec::{Behaviour, Cadence, KeyType, Planning, Scope};
use crate::behaviour::statement::{Change, Term, Test, is_key_name};
use crate::keys::{Key, KeyNames};
use crate::{Origin, Problem, Tick};
use std::collections::BTreeSet;

const MOST_KEYS: usize = 1024;
/// A request's targets are a mask in a `u32`.
const MOST_TARGETS: usize = 32;
/// Goals, actions and professions are numbered in a byte, where 255 is none.
pub(super) const MOST_NUMBERED: usize = 255;
const MOST_STATEMENTS: usize = 64;
const MOST_EXPANSIONS: u32 = 100_000;
/// For seconds, metres, rates and costs: far above real use, and safe to add up.
const LARGEST: f32 = 100_000.0;

pub(crate) struct Names<'a> {
    pub(crate) behaviour: &'a Behaviour,
    pub(crate) tick: Tick,
    pub(crate) extensions: Option<&'a Extensions>,
    pub(crate) keys: KeyNames,
    pub(crate) ranges: Vec<[i32; 2]>,
}

impl<'a> Names<'a> {
    pub(crate) fn new(
        behaviour: &'a Behaviour,
        tick: Tick,
        extensions: Option<&'a Extensions>,
    ) -> Result<Self, Problem> {
        let Behaviour { keys, needs, sensors, targets, goals, actions, professions, .. } =
            behaviour;
        distinct("key", MOST_KEYS, keys.iter().map(|it| (&it.name, &it.origin)))?;
        distinct("need", MOST_KEYS, needs.iter().map(|it| (&it.key, &it.origin)))?;
        distinct("sensor", MOST_KEYS, sensors.iter().map(|it| (&it.key, &it.origin)))?;
        distinct("target", MOST_TARGETS, targets.iter().map(|it| (&it.name, &it.origin)))?;
        distinct("goal", MOST_NUMBERED, goals.iter().map(|it| (&it.name, &it.origin)))?;
        distinct("action", MOST_NUMBERED, actions.iter().map(|it| (&it.name, &it.origin)))?;
        distinct("profession", MOST_NUMBERED, professions.iter().map(|it| (&it.name, &it.origin)))?;
        behaviour.planning.check()?;
        for key in keys {
            if !is_key_name(&key.name) {
                let rule = "use letters, digits and `_`, with no digit first";
                let cause = format!("`{}` cannot name a key; {rule}", key.name);
                return Err(Problem::new(cause).at(&key.origin));
            }
            within(&key.name, key.start, key.holds.range()).map_err(|p| p.at(&key.origin))?;
        }
        let of = |scope| keys.iter().filter(move |key| key.scope == scope);
        let ranges = of(Scope::Agent).chain(of(Scope::World)).map(|k| k.holds.range()).collect();
        Ok(Self { behaviour, tick, extensions, keys: behaviour.key_names(), ranges })
    }

    pub(crate) fn key(&self, name: &str) -> Result<u16, Problem> {
        Ok(match self.keys.find(name)? {
            Key::Agent(index) => index,
            Key::World(index) => self.keys.agent.len() as u16 + index,
        })
    }

    pub(crate) fn agent_key(&self, name: &str) -> Result<u16, Problem> {
        match self.keys.find(name)? {
            Key::Agent(index) => Ok(index),
            Key::World(_) => {
                Err(Problem::new(format!("`{name}` is the world's key; an agent's is needed here")))
            }
        }
    }

    pub(crate) fn is_flag(&self, name: &str) -> bool {
        self.behaviour.keys.iter().any(|key| key.name == name && key.holds == KeyType::Flag)
    }

    pub(crate) fn target(&self, name: &str) -> Result<u8, Problem> {
        number("target", name, self.behaviour.targets.iter().map(|target| &target.name))
    }

    pub(crate) fn item_kind(&self, name: &str) -> Result<u8, Problem> {
        let kinds = self.behaviour.item_kinds();
        match kinds.len() > MOST_NUMBERED || name.trim().is_empty() {
            true => Err(Problem::new(format!(
                "a behaviour holds at most {MOST_NUMBERED} kinds of item, each with a name"
            ))),
            false => number("kind of item", name, kinds.iter()),
        }
    }

    pub(crate) fn action(&self, name: &str) -> Result<u8, Problem> {
        number("action", name, self.behaviour.actions.iter().map(|action| &action.name))
    }

    pub(crate) fn conditions(&self, tests: &[Test]) -> Result<Requirement, Problem> {
        let condition = |test: &Test| {
            let operand = match &test.term {
                Term::Number(number) => Operand::Number(*number),
                Term::Key(name) => Operand::Key(self.key(name)?),
            };
            Ok(Condition { key: self.key(&test.key)?, comparison: test.comparison, operand })
        };
        let clause =
            |test: &Test| few(&test.alternatives())?.iter().copied().map(condition).collect();
        Requirement::new(few(tests)?.iter().map(clause).collect::<Result<_, Problem>>()?)
    }

    pub(crate) fn effects(&self, changes: &[Change]) -> Result<Vec<Effect>, Problem> {
        let effect = |Change { key: name, operation }: &Change| {
            let key = self.key(name)?;
            match *operation {
                Operation::Set(value) => within(name, [value; 2], self.ranges[usize::from(key)])?,
                Operation::Add(_) if self.is_flag(name) => {
                    let remedy = format!("write `{name}` or `not {name}`, or give it a `range`");
                    return Err(Problem::new(format!("`{name}` is a flag; {remedy}")));
                }
                Operation::Add(_) => {}
            }
            Ok(Effect { key, operation: *operation })
        };
        few(changes)?.iter().map(effect).collect()
    }

    pub(crate) fn interval(&self, cadence: Cadence) -> Result<u32, Problem> {
        Ok(match cadence {
            Cadence::Always => 1,
            Cadence::Once => Tick::NEVER,
            Cadence::Every(seconds) => self.tick.steps(positive("every", seconds)?),
        })
    }

    /// Seconds that may be zero, as ticks.
    pub(crate) fn ticks(&self, name: &str, seconds: f32) -> Result<u32, Problem> {
        Ok((not_negative(name, seconds)? / self.tick.dt).round() as u32)
    }
}

impl Planning {
    /// Refuses settings that make no sense.
    #[doc(hidden)]
    pub fn check(&self) -> Result<(), Problem> {
        self.replan_every.map(|seconds| positive("replan_every", seconds)).transpose()?;
        not_negative("cost_per_metre", self.cost_per_metre)?;
        if !(1..=MOST_EXPANSIONS).contains(&self.search_limit) {
            return Err(Problem::new(format!(
                "`search_limit` must be from 1 to {MOST_EXPANSIONS}"
            )));
        }
        Ok(())
    }
}

/// Compiles each of `items`, placing any problem where that item was written.
pub(crate) fn each<'a, T, U>(
    items: &'a [T],
    origin: impl Fn(&T) -> &Origin,
    mut compile: impl FnMut(&'a T) -> Result<U, Problem>,
) -> Result<Vec<U>, Problem> {
    items.iter().map(|item| compile(item).map_err(|problem| problem.at(origin(item)))).collect()
}

pub(crate) fn number<'a>(
    what: &str,
    name: &str,
    known: impl Iterator<Item = &'a String> + Clone,
) -> Result<u8, Problem> {
    let index = known.clone().position(|known| known == name).map(|index| index as u8);
    index.ok_or_else(|| Problem::unknown(what, name, known.map(|known| &**known)))
}

pub(crate) fn not_negative(name: &str, value: f32) -> Result<f32, Problem> {
    let refusal = || Problem::new(format!("`{name}` is {value}; it must be from 0 to {LARGEST}"));
    (0.0..=LARGEST).contains(&value).then_some(value).ok_or_else(refusal)
}

pub(crate) fn positive(name: &str, value: f32) -> Result<f32, Problem> {
    let refusal =
        || Problem::new(format!("`{name}` is {value}; it must be above 0, and at most {LARGEST}"));
    (value > 0.0 && value <= LARGEST).then_some(value).ok_or_else(refusal)
}

pub(crate) fn within(key: &str, values: [i32; 2], [low, high]: [i32; 2]) -> Result<(), Problem> {
    let [from, to] = values;
    if low > high || from > to {
        return Err(Problem::new(format!("a range for `{key}` must have its lower end first")));
    }
    match values.iter().find(|value| !(low..=high).contains(value)) {
        Some(value) => Err(Problem::new(format!("`{key}` holds {low} to {high}, not {value}"))),
        None => Ok(()),
    }
}

fn few<T>(list: &[T]) -> Result<&[T], Problem> {
    let refusal = || Problem::new(format!("a list holds at most {MOST_STATEMENTS} statements"));
    (list.len() <= MOST_STATEMENTS).then_some(list).ok_or_else(refusal)
}

fn distinct<'a>(
    what: &str,
    most: usize,
    names: impl Iterator<Item = (&'a String, &'a Origin)>,
) -> Result<(), Problem> {
    let mut seen = BTreeSet::new();
    for (name, origin) in names {
        let cause = if name.trim().is_empty() {
            format!("this {what} has no name")
        } else if !seen.insert(name) {
            format!("the {what} `{name}` is defined twice")
        } else if seen.len() > most {
            format!("a behaviour holds at most {most} {what}s")
        } else {
            continue;
        };
        return Err(Problem::new(cause).at(origin));
    }
    Ok(())
}
