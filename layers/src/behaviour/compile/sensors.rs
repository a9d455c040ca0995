//! Compiling needs, key sensors and target sensors.

use super::names::{Names, each, not_negative, positive, within};
use crate::Problem;
use crate::behaviour::extend::make;
use crate::behaviour::logic::{LONGEST_QUEUE, Latch, Need, Sensor, SensorKind, Target, TargetKind};
use crate::behaviour::rule::{Comparison, Condition};
use crate::behaviour::spec::{Cadence, Finding, NeedSpec, Reading, Scope, SensorSpec, TargetSpec};

impl Names<'_> {
    pub(crate) fn needs(&self) -> Result<Vec<Need>, Problem> {
        let compile = |need: &NeedSpec| {
            let key = self.agent_key(&need.key)?;
            let range = self.ranges[usize::from(key)];
            need.urgent.map(|value| within(&need.key, [value; 2], range)).transpose()?;
            positive("rate", need.rate.abs())?;
            let past = if need.rate < 0.0 { Comparison::AtMost } else { Comparison::AtLeast };
            Ok(Need { key, urgent: need.urgent.map(|value| Condition::new(key, past, value)) })
        };
        each(&self.behaviour.needs, |need| &need.origin, compile)
    }

    pub(crate) fn sensors(&self) -> Result<(Vec<Latch>, [Vec<Sensor>; 2]), Problem> {
        let (mut latches, mut sensors) = (Vec::new(), [Vec::new(), Vec::new()]);
        let compile = |spec: &SensorSpec| {
            let key = self.key(&spec.key)?;
            let global = usize::from(key) >= self.keys.agent.len();
            let reads = match &spec.reads {
                Reading::Latch { on, off } => {
                    let latch = Latch { key, on: self.conditions(on)?, off: self.conditions(off)? };
                    self.check_latch(spec, &latch, global)?;
                    latches.push(latch);
                    return Ok(());
                }
                Reading::Random => SensorKind::Random,
                Reading::Clock { start_hour, day_seconds } => SensorKind::Clock {
                    start_hour: not_negative("start_hour", *start_hour)?.into(),
                    day_seconds: positive("day_seconds", *day_seconds)?.into(),
                },
                Reading::Distance(target) => SensorKind::Distance(self.target(target)?),
                Reading::Custom(custom) => SensorKind::Custom(make(
                    self.extensions.map(|e| (&e.key_sensors, &e.closures.key_sensors)),
                    custom,
                    &self.keys,
                )?),
            };
            let interval = self.interval(spec.cadence)?;
            sensors[usize::from(global)].push(Sensor { key, interval, reads });
            Ok(())
        };
        each(&self.behaviour.sensors, |sensor| &sensor.origin, compile)?;
        Ok((latches, sensors))
    }

    fn check_latch(&self, spec: &SensorSpec, latch: &Latch, global: bool) -> Result<(), Problem> {
        let mut read =
            latch.on.conditions().chain(latch.off.conditions()).flat_map(Condition::keys);
        let fault = if !self.is_flag(&spec.key) {
            "must be a flag"
        } else if spec.cadence != Cadence::Always {
            "follows its conditions at once, so it takes no `every`"
        } else if global && read.any(|key| usize::from(key) < self.keys.agent.len()) {
            "is the world's, so it cannot read an agent's key"
        } else {
            return Ok(());
        };
        Err(Problem::new(format!("the latch `{}` {fault}", spec.key)))
    }

    pub(crate) fn targets(&self) -> Result<Vec<Target>, Problem> {
        let mut memories = 0..;
        let compile = |spec: &TargetSpec| {
            let remembered = spec.scope == Scope::Agent && spec.cadence != Cadence::Always;
            Ok(Target {
                scope: spec.scope,
                interval: self.interval(spec.cadence)?,
                memory: if remembered { memories.next() } else { None },
                used: self.uses(&spec.name, true),
                within: positive("within", spec.within)?,
                around_home: spec.around_home,
                longest_line: spec.longest_line.unwrap_or(u32::MAX),
                finds: self.kind(spec)?,
            })
        };
        each(&self.behaviour.targets, |target| &target.origin, compile)
    }

    /// Whether an action or a sensor names the target, or with `at_one_remove` one that flees it.
    fn uses(&self, target: &str, at_one_remove: bool) -> bool {
        let flees =
            |it: &TargetSpec| matches!(&it.finds, Finding::AwayFrom(name) if name == target);
        let measures =
            |it: &SensorSpec| matches!(&it.reads, Reading::Distance(name) if name == target);
        self.behaviour.actions.iter().any(|action| action.target.as_deref() == Some(target))
            || self.behaviour.sensors.iter().any(measures)
            || at_one_remove
                && self.behaviour.targets.iter().any(|it| flees(it) && self.uses(&it.name, false))
    }

    fn kind(&self, spec: &TargetSpec) -> Result<TargetKind, Problem> {
        if spec.scope == Scope::World
            && matches!(
                spec.finds,
                Finding::Home | Finding::AwayFrom(_) | Finding::Exit(_) | Finding::Item(_)
            )
        {
            return Err(Problem::new(format!("`{}` needs an agent to find it for", spec.name)));
        }
        Ok(match &spec.finds {
            Finding::Point => TargetKind::Point,
            Finding::Home => TargetKind::Home,
            Finding::Item(kind) => TargetKind::Item(self.item_kind(kind)?),
            Finding::Exit(kind) => TargetKind::Exit(kind.clone()),
            Finding::Place { queue, .. } if *queue > LONGEST_QUEUE => {
                return Err(Problem::new(format!("`queue` must be from 0 to {LONGEST_QUEUE}")));
            }
            Finding::Place { kind, queue } => {
                TargetKind::Place { kind: kind.clone(), queue: *queue }
            }
            Finding::Agent { professions, with } => TargetKind::Agent {
                professions: (professions.iter().map(|name| self.behaviour.profession(name)))
                    .collect::<Result<_, _>>()?,
                with: self.conditions(with)?,
            },
            Finding::AwayFrom(name) => {
                let other = self.target(name)?;
                if let Finding::AwayFrom(_) = self.behaviour.targets[usize::from(other)].finds {
                    return Err(Problem::new(format!("`{name}` is itself an `away_from` target")));
                }
                TargetKind::AwayFrom(other)
            }
            Finding::Custom(custom) => TargetKind::Custom(make(
                self.extensions.map(|e| (&e.target_sensors, &e.closures.target_sensors)),
                custom,
                &self.keys,
            )?),
        })
    }
}
