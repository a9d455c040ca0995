//! The `[policy.NAME]` tables of a behaviour file. Names in them are checked when they are compiled.

mod generated;
mod tables;

pub(crate) use generated::generated_behaviour;

use crate::{TextFile, tree_xml};
use serde::Deserialize;
use std::collections::BTreeMap;
use tables::{
    AgendaTable, ConsiderationTable, CurveName, MachineTable, PolicyTables, TransitionTable,
    TreeTable, UtilityTable,
};
use throng_layers::goal::{
    Agenda, AgendaStep, Aim, Consideration, Curve, Machine, Policy, State, Transition, Tree,
    Utility, UtilityOption,
};
use throng_layers::{Origin, Problem};
use toml::Spanned;

/// Every policy in a behaviour file, by name. The file's other tables are left to their own reader.
pub fn read_policies(file: &TextFile) -> Result<BTreeMap<String, Policy>, Problem> {
    read_policies_with(file, &[])
}

pub(crate) fn read_policies_with(
    file: &TextFile,
    overrides: &[(String, String)],
) -> Result<BTreeMap<String, Policy>, Problem> {
    #[derive(Deserialize)]
    struct Policies {
        #[serde(default)]
        policy: BTreeMap<Spanned<String>, PolicyTables>,
    }
    let reader = Reader { file };
    let policies =
        file.toml_with::<Policies>(overrides)?.policy.into_iter().map(|(name, tables)| {
            let (origin, name) = reader.open(name);
            let policy = Policy {
                bt: tables.bt.map(|table| reader.tree(table)).transpose()?,
                fsm: tables.fsm.map(|table| reader.machine(table)),
                utility: tables.utility.map(|table| reader.utility(table)).transpose()?,
                goap: tables.goap.map(|table| reader.agenda(table)),
                origin,
                __non_exhaustive: (),
            };
            Ok((name, policy))
        });
    policies.collect()
}

struct Reader<'a> {
    file: &'a TextFile,
}

impl Reader<'_> {
    fn open<T>(&self, table: Spanned<T>) -> (Origin, T) {
        (self.file.origin(table.span().start), table.into_inner())
    }

    fn tree(&self, table: Spanned<TreeTable>) -> Result<Tree, Problem> {
        let (origin, TreeTable { file, xml, tree: main }) = self.open(table);
        match (file, xml) {
            (Some(path), None) => {
                let (origin, path) = self.open(path);
                let file =
                    self.file.beside(&path).map_err(|problem| match problem.origin.line {
                        0 => Problem::new(problem.to_string()).at(&origin),
                        _ => problem,
                    })?;
                tree_xml::read(&file, main.as_deref())
            }
            (None, Some(xml)) => {
                // TOML drops a line end that comes straight after the opening quotes.
                let quoted = self.file.text().get(xml.span()).unwrap_or_default();
                let dropped = quoted.starts_with("'''\n") || quoted.starts_with("\"\"\"\n");
                let line = self.file.origin(xml.span().start).line + u32::from(dropped);
                tree_xml::read_inline(self.file, xml.get_ref(), line, main.as_deref())
            }
            _ => Err(Problem::new("a `bt` table needs either `file` or `xml`").at(&origin)),
        }
    }

    fn transitions(&self, tables: Vec<Spanned<TransitionTable>>) -> Vec<Transition> {
        let transition = |table| {
            let (origin, TransitionTable { to, when, on, after }) = self.open(table);
            Transition { to, when, on, after, origin, __non_exhaustive: () }
        };
        tables.into_iter().map(transition).collect()
    }

    fn machine(&self, table: Spanned<MachineTable>) -> Machine {
        let (origin, table) = self.open(table);
        let states = table.state.into_iter().map(|state| {
            let (origin, state) = self.open(state);
            State {
                name: state.name,
                parent: state.parent,
                initial: state.initial,
                goals: state.goal.0,
                entry: state.entry,
                exit: state.exit,
                transitions: self.transitions(state.transitions),
                origin,
                __non_exhaustive: (),
            }
        });
        let any = self.transitions(table.any);
        Machine {
            initial: table.initial,
            any,
            states: states.collect(),
            origin,
            __non_exhaustive: (),
        }
    }

    fn utility(&self, table: Spanned<UtilityTable>) -> Result<Utility, Problem> {
        let (origin, table) = self.open(table);
        let options = table.option.into_iter().map(|option| {
            let (origin, option) = self.open(option);
            let considerations = option.consider.into_iter().map(|input| {
                let (origin, input) = self.open(input);
                let curve = curve(&input).map_err(|cause| Problem::new(cause).at(&origin))?;
                let mut consideration = Consideration::new(input.key, curve);
                consideration.origin = origin;
                Ok(consideration)
            });
            Ok(UtilityOption {
                goals: option.goal.0,
                weight: option.weight.unwrap_or(1.0),
                inertia: option.inertia,
                when: option.when,
                considerations: considerations.collect::<Result<_, Problem>>()?,
                origin,
                __non_exhaustive: (),
            })
        });
        let options = options.collect::<Result<_, Problem>>()?;
        Ok(Utility { cooldown: table.cooldown, options, origin, __non_exhaustive: () })
    }

    fn agenda(&self, table: Spanned<AgendaTable>) -> Agenda {
        let (origin, table) = self.open(table);
        let aims = table.aim.into_iter().map(|aim| {
            let (origin, aim) = self.open(aim);
            Aim { want: aim.want, when: aim.when, during: aim.during, origin, __non_exhaustive: () }
        });
        let steps = table.step.into_iter().map(|step| {
            let (origin, step) = self.open(step);
            AgendaStep {
                goal: step.goal,
                requires: step.requires,
                sets: step.sets.into_iter().map(|(key, value)| (key, value.0)).collect(),
                cost: step.cost.unwrap_or(1.0),
                origin,
                __non_exhaustive: (),
            }
        });
        let (flags, cooldown) = (table.flags, table.cooldown);
        Agenda {
            flags,
            cooldown,
            aims: aims.collect(),
            steps: steps.collect(),
            origin,
            __non_exhaustive: (),
        }
    }
}

fn curve(table: &ConsiderationTable) -> Result<Curve, &'static str> {
    use CurveName::{Linear, Logistic, Power};
    let ConsiderationTable { curve, exponent, steepness, .. } = *table;
    let shaped = curve.is_some() || exponent.is_some() || steepness.is_some();
    let (from, to) = match (&table.points, table.from, table.to) {
        (Some(points), None, None) if !shaped => {
            let pairs = points.iter().map(|point| <[f32; 2]>::try_from(&point[..]));
            let pairs = pairs.collect::<Result<_, _>>();
            return pairs.map(Curve::Points).map_err(|_| "each of `points` is [value, response]");
        }
        (None, Some(from), Some(to)) => (from, to),
        _ => return Err("a curve needs either `from` and `to`, or `points` alone"),
    };
    match (curve, exponent, steepness) {
        (None | Some(Linear), None, None) => Ok(Curve::Power { from, to, exponent: 1.0 }),
        (Some(Power), _, None) | (None, Some(_), None) => {
            Ok(Curve::Power { from, to, exponent: exponent.unwrap_or(2.0) })
        }
        (Some(Logistic), None, _) | (None, None, Some(_)) => {
            Ok(Curve::Logistic { from, to, steepness: steepness.unwrap_or(10.0) })
        }
        _ => Err("`exponent` belongs to a power curve, and `steepness` to a logistic one"),
    }
}
