//! From tables to a [`Behaviour`]. Names are looked up here too, while their lines are known.

use super::tables::{
    ActionTable, Anchor, BehaviourTable, Ends, Every, GoalTable, KeyTable, NeedTable, Point,
    ProfessionTable, SensorTable, Spread, Statements, TargetTable,
};
use crate::TextFile;
use std::collections::BTreeMap;
use throng_layers::goal::Policy;
use throng_layers::goap::{
    ActionSpec, Behaviour, Cadence, Change, Custom, Finding, GoalSpec, KeySpec, KeyType, NeedSpec,
    Planning, Profession, Reading, Scope, SensorSpec, TargetSpec, Term, Test,
};
use throng_layers::{Origin, Problem};
use toml::Spanned;

const NEED_RANGE: Ends = Ends([0.0, 100.0]);
const DAY_SECONDS: f32 = 86_400.0;
const QUEUE: u8 = 3;
/// Of each kind of table. The behaviour's own limits are lower; this one keeps refusal quick.
const MOST_TABLES: usize = 1024;
const MOST_POLICIES_MB: usize = 64;

struct Reader<'a> {
    file: &'a TextFile,
    table: &'a BehaviourTable,
    policies: BTreeMap<String, Policy>,
}

pub(super) fn behaviour(
    file: &TextFile,
    overrides: &[(String, String)],
) -> Result<Behaviour, Problem> {
    let table: &BehaviourTable = &file.toml_with(overrides)?;
    let policies = crate::selector::read_policies_with(file, overrides)?;
    refuse_too_many_copies(table, &policies).map_err(|problem| problem.at(&file.whole()))?;
    let reader = Reader { file, table, policies };
    let (need_keys, needs): (Vec<_>, _) = reader.each(&table.need, need)?.into_iter().unzip();
    let (mut planning, mut origin) = (Planning::default(), file.whole());
    if let Some(written) = &table.planning {
        origin = file.origin(written.span().start);
        let written = written.get_ref();
        planning.replan_every = written.replan_every;
        planning.cost_per_metre = written.cost_per_metre.unwrap_or(planning.cost_per_metre);
        planning.search_limit = written.search_limit.unwrap_or(planning.search_limit);
        planning.cache = written.cache.unwrap_or(planning.cache);
    }
    planning.check().map_err(|problem| problem.at(&origin))?;
    let stem = std::path::Path::new(file.name()).file_stem().unwrap_or_default();
    Ok(Behaviour {
        name: table.name.clone().unwrap_or_else(|| stem.to_string_lossy().into_owned()),
        origin: file.whole(),
        planning,
        keys: [need_keys, reader.each(&table.key, key)?].concat(),
        needs,
        sensors: reader.each(&table.sensor, |it, origin| reader.sensor(it, origin))?,
        targets: reader.each(&table.target, |it, origin| reader.target(it, origin))?,
        goals: reader.each(&table.goal, |it, origin| reader.goal(it, origin))?,
        actions: reader.each(&table.action, |it, origin| reader.action(it, origin))?,
        professions: reader.each(&table.profession, |it, origin| reader.profession(it, origin))?,
        __non_exhaustive: (),
    })
}

/// Each profession holds a copy of its policy, so a small file could fill the memory.
fn refuse_too_many_copies(
    table: &BehaviourTable,
    policies: &BTreeMap<String, Policy>,
) -> Result<(), Problem> {
    // Its debug text is about as long as it is large.
    let sizes: BTreeMap<_, _> =
        policies.iter().map(|(name, it)| (name, format!("{it:?}").len())).collect();
    let used = table.profession.iter().map(Spanned::get_ref).filter_map(|profession| {
        sizes.get(profession.policy.as_ref().map_or(&profession.name, Spanned::get_ref))
    });
    if used.sum::<usize>() > MOST_POLICIES_MB << 20 {
        return Err(Problem::new(format!(
            "the policies, counted once for each profession, are over the limit of {MOST_POLICIES_MB} MB"
        )));
    }
    Ok(())
}

impl Spread {
    fn ends(self) -> [f64; 2] {
        match self {
            Self::Flag(set) => [u8::from(set).into(); 2],
            Self::One(value) => [value; 2],
            Self::Between(ends) => ends,
        }
    }

    fn seconds(self) -> Result<[f32; 2], Problem> {
        match self {
            Self::Flag(_) => {
                Err(Problem::new("`seconds` is a number or a range, not true or false"))
            }
            _ => Ok(self.ends().map(|seconds| seconds as f32)),
        }
    }
}

fn whole(name: &str, ends: [f64; 2]) -> Result<[i32; 2], Problem> {
    match ends.into_iter().find(|&value| f64::from(value as i32) != value) {
        Some(value) => Err(Problem::new(format!(
            "`{name}` is {value}; keys hold whole numbers from {} to {}",
            i32::MIN,
            i32::MAX
        ))),
        None => Ok(ends.map(|value| value as i32)),
    }
}

fn key(table: &KeyTable, origin: Origin) -> Result<KeySpec, Problem> {
    let range = table.range.map(|range| whole("range", range.0)).transpose()?;
    let holds = range.map_or(KeyType::Flag, |[low, high]| KeyType::Integer(low, high));
    let [low, high] = holds.range();
    let start = table.start.map(|start| whole("start", start.ends())).transpose()?;
    let start = start.unwrap_or([0.max(low).min(high); 2]);
    Ok(KeySpec {
        name: table.name.clone(),
        origin,
        scope: table.scope,
        holds,
        start,
        __non_exhaustive: (),
    })
}

fn need(table: &NeedTable, origin: Origin) -> Result<(KeySpec, NeedSpec), Problem> {
    let (name, range) = (table.name.clone(), table.range.or(Some(NEED_RANGE)));
    let key =
        key(&KeyTable { name, scope: Scope::Agent, range, start: table.start }, origin.clone())?;
    let urgent = table.urgent.map(|value| whole("urgent", [value; 2])).transpose()?;
    let urgent = urgent.map(|[value, _]| value);
    Ok((
        key,
        NeedSpec {
            key: table.name.clone(),
            origin,
            rate: table.rate,
            urgent,
            __non_exhaustive: (),
        },
    ))
}

fn cadence(every: Option<&Every>) -> Result<Cadence, Problem> {
    match every {
        None => Ok(Cadence::Always),
        Some(Every::Seconds(seconds)) => Ok(Cadence::Every(*seconds)),
        Some(Every::Word(word)) if word.eq_ignore_ascii_case("always") => Ok(Cadence::Always),
        Some(Every::Word(word)) if word.eq_ignore_ascii_case("once") => Ok(Cadence::Once),
        Some(Every::Word(word)) => Err(Problem::unknown("interval", word, ["always", "once"])),
    }
}

fn custom(
    kind: Option<&String>,
    values: &BTreeMap<String, f64>,
) -> Result<Option<Custom>, Problem> {
    only_with("parameters", !values.is_empty(), "custom", kind.is_some())?;
    Ok(kind.map(|kind| Custom {
        kind: kind.clone(),
        parameters: values.clone(),
        __non_exhaustive: (),
    }))
}

fn only_with(extra: &str, written: bool, main: &str, present: bool) -> Result<(), Problem> {
    if written && !present {
        return Err(Problem::new(format!("`{extra}` has no meaning without `{main}`")));
    }
    Ok(())
}

/// The one of `choices` that is written.
fn one_of<T, const N: usize>(names: &str, choices: [Option<T>; N]) -> Result<T, Problem> {
    let mut written = choices.into_iter().flatten();
    let only = written.next().filter(|_| written.next().is_none());
    only.ok_or_else(|| Problem::new(format!("write exactly one of {names}")))
}

fn known<'a>(
    what: &str,
    name: &str,
    names: impl Iterator<Item = &'a String> + Clone,
) -> Result<String, Problem> {
    let found = names.clone().find(|known| *known == name).cloned();
    found.ok_or_else(|| Problem::unknown(what, name, names.map(|known| &**known)))
}

impl Reader<'_> {
    fn each<T, U>(
        &self,
        list: &[Spanned<T>],
        convert: impl Fn(&T, Origin) -> Result<U, Problem>,
    ) -> Result<Vec<U>, Problem> {
        if let Some(extra) = list.get(MOST_TABLES) {
            let cause = format!("a behaviour's lists hold at most {MOST_TABLES} entries");
            return Err(self.file.problem(extra.span().start, cause));
        }
        list.iter().map(|item| self.one(item, &convert)).collect()
    }

    fn one<T, U>(
        &self,
        item: &Spanned<T>,
        convert: impl Fn(&T, Origin) -> Result<U, Problem>,
    ) -> Result<U, Problem> {
        let origin = self.file.origin(item.span().start);
        convert(item.get_ref(), origin.clone()).map_err(|problem| problem.at(&origin))
    }

    fn key_name(&self, name: &str) -> Result<String, Problem> {
        let needs = self.table.need.iter().map(|need| &need.get_ref().name);
        known("key", name, needs.chain(self.table.key.iter().map(|key| &key.get_ref().name)))
    }

    fn target_name(&self, name: Option<&Spanned<String>>) -> Result<Option<String>, Problem> {
        let names = self.table.target.iter().map(|target| &target.get_ref().name);
        name.map(|name| self.one(name, |name, _| known("target", name, names.clone()))).transpose()
    }

    fn action_names(&self, list: &Statements) -> Result<Vec<String>, Problem> {
        let names = self.table.action.iter().map(|action| &action.get_ref().name);
        self.each(list, |name, _| known("action", name, names.clone()))
    }

    fn tests(&self, list: &Statements) -> Result<Vec<Test>, Problem> {
        let each = self.each(list, |text, _| {
            let tests = Test::parse_all(text)?;
            for test in tests.iter().flat_map(Test::alternatives) {
                self.key_name(&test.key)?;
                if let Term::Key(other) = &test.term {
                    self.key_name(other)?;
                }
            }
            Ok(tests)
        });
        Ok(each?.concat())
    }

    fn changes(&self, list: &Statements) -> Result<Vec<Change>, Problem> {
        self.each(list, |text, _| {
            let change: Change = text.parse()?;
            self.key_name(&change.key).map(|_| change)
        })
    }

    fn sensor(&self, table: &SensorTable, origin: Origin) -> Result<SensorSpec, Problem> {
        only_with("off", !table.off.is_empty(), "on", table.on.is_some())?;
        let (on, off) = (table.on.as_ref().map(|on| self.tests(on)), self.tests(&table.off)?);
        let choices = [
            table.clock.as_ref().map(|clock| Reading::Clock {
                start_hour: clock.start_hour,
                day_seconds: clock.day_seconds.unwrap_or(DAY_SECONDS),
            }),
            on.transpose()?.map(|on| Reading::Latch { on, off }),
            self.target_name(table.distance_to.as_ref())?.map(Reading::Distance),
            table.random.then_some(Reading::Random),
            custom(table.custom.as_ref(), &table.parameters)?.map(Reading::Custom),
        ];
        Ok(SensorSpec {
            key: self.one(&table.key, |name, _| self.key_name(name))?,
            origin,
            cadence: cadence(table.every.as_ref())?,
            reads: one_of("`clock`, `on`, `distance_to`, `random` and `custom`", choices)?,
            __non_exhaustive: (),
        })
    }

    fn target(&self, table: &TargetTable, origin: Origin) -> Result<TargetSpec, Problem> {
        only_with("queue", table.queue.is_some(), "place", table.place.is_some())?;
        only_with("longest_line", table.longest_line.is_some(), "place", table.place.is_some())?;
        only_with("with", !table.with.is_empty(), "agent", table.agent.is_some())?;
        let (with, queue) = (self.tests(&table.with)?, table.queue.unwrap_or(QUEUE));
        let choices = [
            table.point.map(|point| match point {
                Point::Random => Finding::Point,
                Point::Home => Finding::Home,
            }),
            table.place.clone().map(|kind| Finding::Place { kind, queue }),
            table.exit.clone().map(Finding::Exit),
            table.item.clone().map(Finding::Item),
            table.agent.clone().map(|professions| Finding::Agent { professions, with }),
            self.target_name(table.away_from.as_ref())?.map(Finding::AwayFrom),
            custom(table.custom.as_ref(), &table.parameters)?.map(Finding::Custom),
        ];
        Ok(TargetSpec {
            name: table.name.clone(),
            origin,
            scope: table.scope,
            cadence: cadence(table.every.as_ref())?,
            finds: one_of(
                "`point`, `place`, `exit`, `item`, `agent`, `away_from` and `custom`",
                choices,
            )?,
            within: table.within.unwrap_or(TargetSpec::default().within),
            around_home: table.of == Some(Anchor::Home),
            longest_line: table.longest_line,
            __non_exhaustive: (),
        })
    }

    fn goal(&self, table: &GoalTable, origin: Origin) -> Result<GoalSpec, Problem> {
        Ok(GoalSpec {
            name: table.name.clone(),
            origin,
            conditions: self.tests(&table.conditions)?,
            cost: table.cost,
            then: self.changes(&table.then)?,
            script: self.action_names(&table.script)?,
            __non_exhaustive: (),
        })
    }

    fn action(&self, table: &ActionTable, origin: Origin) -> Result<ActionSpec, Problem> {
        let usual = ActionSpec::default();
        Ok(ActionSpec {
            name: table.name.clone(),
            origin,
            conditions: self.tests(&table.conditions)?,
            effects: self.changes(&table.effects)?,
            target_effects: self.changes(&table.target_effects)?,
            cost: table.cost.unwrap_or(usual.cost),
            target: self.target_name(table.target.as_ref())?,
            range: table.range.unwrap_or(usual.range),
            mode: table.moves,
            seconds: table.seconds.map_or(Ok(usual.seconds), Spread::seconds)?,
            until: self.tests(&table.until)?,
            patience: table.patience.unwrap_or(usual.patience),
            depletes: table.depletes,
            fate: table.fate,
            drops: table.drops.clone(),
            ended_by_game: table.ended_by_game,
            custom: custom(table.custom.as_ref(), &table.parameters)?,
            __non_exhaustive: (),
        })
    }

    fn profession(&self, table: &ProfessionTable, origin: Origin) -> Result<Profession, Problem> {
        let policy = |name: &String, _| known("policy", name, self.policies.keys());
        let named = table.policy.as_ref().map(|name| self.one(name, policy)).transpose()?;
        let goals = self.table.goal.iter().map(|goal| &goal.get_ref().name);
        let seconds = table.seconds.iter().map(|(name, it)| Ok((name.clone(), it.seconds()?)));
        let start = table.start.iter().map(|(key, it)| Ok((key.clone(), whole(key, it.ends())?)));
        Ok(Profession {
            name: table.name.clone(),
            origin,
            speed: table.speed,
            avoid: table.avoid.clone(),
            goals: self.each(&table.goals, |name, _| known("goal", name, goals.clone()))?,
            actions: self.action_names(&table.actions)?,
            rates: table.rates.clone(),
            costs: table.costs.clone(),
            seconds: seconds.collect::<Result<_, Problem>>()?,
            start: start.collect::<Result<_, Problem>>()?,
            policy: self
                .policies
                .get(named.as_ref().unwrap_or(&table.name))
                .cloned()
                .unwrap_or_default(),
            __non_exhaustive: (),
        })
    }
}
