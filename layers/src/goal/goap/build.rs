//! From an agenda's text to variables, the steps that bear on each aim, watches and an outline.

use super::{Compiled, Step, Target, Test};
use crate::goal::compiler::Compiler;
use crate::goal::condition::{Condition, Jump, Operand, Program, Watches};
use crate::goal::{Agenda, AgendaStep, Aim, Outline, Role};
use crate::keys::Key;
use crate::{Origin, Problem};
use std::collections::BTreeSet;

const MOST_PARTS: usize = 512;
/// Seconds before an aim that had no plan is tried again.
const BACK_OFF: f64 = 1.0;

/// A condition that a plan can change.
struct Changeable {
    test: Test,
    real: Condition,
    reads: BTreeSet<usize>,
}

struct Builder<'a, 'b> {
    agenda: &'a Agenda,
    compiler: &'a mut Compiler<'b>,
    program: Program,
    watches: Watches,
    /// The flags come first.
    variables: Vec<Option<Key>>,
    steps: Vec<Step>,
    requirements: Vec<Changeable>,
    outline: Outline,
}

/// The number of the variable for a key or a flag, which is added if it is new.
fn variable(
    agenda: &Agenda,
    variables: &mut Vec<Option<Key>>,
    compiler: &Compiler<'_>,
    name: &str,
) -> Result<usize, Problem> {
    if let Some(flag) = agenda.flags.iter().position(|flag| flag == name) {
        return Ok(flag);
    }
    let key = Some(compiler.key(name).map_err(|no_key| {
        let no_flag = Problem::unknown("flag", name, agenda.flags.iter().map(String::as_str));
        if no_flag.message.ends_with('?') { no_flag } else { no_key }
    })?);
    if !variables.contains(&key) {
        variables.push(key);
    }
    Ok(variables.iter().position(|held| *held == key).unwrap_or_default())
}

pub(super) fn build(agenda: &Agenda, compiler: &mut Compiler<'_>) -> Option<Compiled> {
    let origin = &agenda.origin;
    let counts = [
        ("aims", agenda.aims.len()),
        ("steps", agenda.steps.len()),
        ("flags", agenda.flags.len().max(1)),
    ];
    counts
        .iter()
        .all(|&(what, count)| compiler.count(what, count, MOST_PARTS, origin))
        .then_some(())?;
    for flag in &agenda.flags {
        if compiler.key(flag).is_ok() {
            compiler.refuse(format!("the flag `{flag}` has the name of a key"), origin);
        }
    }
    let cooldown = agenda.cooldown.map(|seconds| compiler.duration("cooldown", seconds, origin));
    let back_off = compiler.steps(BACK_OFF);
    let mut builder = Builder {
        agenda,
        compiler,
        program: Program::default(),
        watches: Watches::default(),
        variables: vec![None; agenda.flags.len()],
        steps: Vec::new(),
        requirements: Vec::new(),
        outline: nodes(agenda),
    };
    agenda.steps.iter().for_each(|step| builder.step(step));
    builder.link_steps();
    let mut unrivalled = Jump::TRUE;
    let aims = agenda.aims.iter().enumerate();
    let aims = aims.map(|(index, aim)| builder.aim(index, aim, &mut unrivalled)).collect();
    let Builder { program, watches, variables, steps, outline, .. } = builder;
    let watches = watches.finish();
    Some(Compiled { aims, steps, variables, cooldown, back_off, program, watches, outline })
}

fn nodes(agenda: &Agenda) -> Outline {
    let line =
        |word: &str, text: &Option<String>| text.as_ref().map(|text| format!("{word}: {text}"));
    let mut outline = Outline::default();
    outline.add(Role::Control, "most urgent aim", Vec::new());
    for aim in &agenda.aims {
        let details = line("when", &aim.when).into_iter().chain(line("while", &aim.during));
        let node = outline.add(Role::Condition, format!("want {}", aim.want), details.collect());
        outline.link(0, node, node.to_string());
    }
    for step in &agenda.steps {
        let sets = step.sets.iter().map(|(key, value)| format!("sets {key} = {value}"));
        let details = line("requires", &step.requires).into_iter().chain(sets);
        outline.add(Role::Goal, &step.goal, details.collect());
    }
    outline
}

impl Builder<'_, '_> {
    fn changeable(&mut self, text: Option<&str>, origin: &Origin) -> Changeable {
        let (agenda, variables) = (self.agenda, &mut self.variables);
        let planned = self.compiler.condition_with(text, origin, |compiler, name| {
            Ok(Operand::Key(Key::Agent(variable(agenda, variables, compiler, name)? as u16)))
        });
        let real = self.compiler.condition_with(text, origin, |compiler, name| {
            let index = variable(agenda, variables, compiler, name)?;
            Ok(variables[index].map_or(Operand::Number(0.0), Operand::Key))
        });
        let mut reads = BTreeSet::new();
        planned.keys(&mut |(Key::Agent(index) | Key::World(index))| {
            reads.insert(usize::from(index));
        });
        let test = Test { real: self.program.add(&real), planned: self.program.add(&planned) };
        Changeable { test, real, reads }
    }

    fn step(&mut self, step: &AgendaStep) {
        let origin = &step.origin;
        let requirement = self.changeable(step.requires.as_deref(), origin);
        let sets = step.sets.iter().filter_map(|(name, value)| {
            let found = variable(self.agenda, &mut self.variables, self.compiler, name);
            Some((self.compiler.keep(found, origin)?, *value))
        });
        let sets = sets.collect();
        if step.sets.is_empty() {
            self.compiler
                .refuse("a step needs `sets`: what its goal is expected to change", origin);
        }
        let goals = self.compiler.goals([&step.goal], origin);
        let cost = self.compiler.positive("cost", step.cost, origin);
        self.steps.push(Step { goals, requires: requirement.test, sets, cost });
        self.requirements.push(requirement);
    }

    /// The steps that set any of `variables`.
    fn providers(&self, variables: &BTreeSet<usize>) -> Vec<usize> {
        let sets = |step: &Step| step.sets.iter().any(|(variable, _)| variables.contains(variable));
        (0..self.steps.len()).filter(|&step| sets(&self.steps[step])).collect()
    }

    fn link_steps(&mut self) {
        let first = 1 + self.agenda.aims.len();
        for (step, requirement) in self.requirements.iter().enumerate() {
            for provider in self.providers(&requirement.reads).into_iter().filter(|&p| p != step) {
                self.outline.link(first + step, first + provider, "");
            }
        }
    }

    /// `unrivalled` holds while no earlier aim applies, and is extended to cover this one.
    fn aim(&mut self, index: usize, aim: &Aim, unrivalled: &mut Jump) -> Target {
        let want = self.changeable(Some(&aim.want), &aim.origin);
        let when = self.compiler.condition(aim.when.as_deref(), &aim.origin);
        let during = self.compiler.condition(aim.during.as_deref(), &aim.origin);
        let mut useful = self.providers(&want.reads);
        if useful.is_empty() {
            let message = format!("no step sets anything in the aim `{}`", aim.want);
            self.compiler.dead.push(Problem::new(message).at(&aim.origin));
        }
        let first = 1 + self.agenda.aims.len();
        useful.iter().for_each(|step| self.outline.link(1 + index, first + step, ""));
        let mut wanted = want.reads;
        let mut known = 0;
        while known < useful.len() {
            known = useful.len();
            wanted.extend(useful.iter().flat_map(|&step| &self.requirements[step].reads));
            useful = self.providers(&wanted);
        }

        let watches = &mut self.watches;
        let unmet = watches.branch(&want.real, Jump::FALSE, *unrivalled);
        let kept = watches.branch(&during, unmet, Jump::FALSE);
        let steps = useful.into_iter().map(|step| {
            let under_way = watches.branch(&self.requirements[step].real, kept, Jump::FALSE);
            (step, watches.add(under_way))
        });
        let steps = steps.collect();
        let (when_at, during_at) = (self.program.add(&when), self.program.add(&during));
        let applies = Condition::All(vec![when, during, Condition::Not(Box::new(want.real))]);
        *unrivalled = watches.branch(&applies, Jump::FALSE, *unrivalled);
        Target { want: want.test, when: when_at, during: during_at, steps }
    }
}
