//! Behaviour files: keys, needs, sensors, targets, goals, actions and professions, in TOML.

mod convert;
mod recipe;
mod tables;

pub(crate) use recipe::generated_recipe;

use crate::TextFile;
use serde::Deserialize;
use throng_layers::Problem;
use throng_layers::goap::Behaviour;
use toml::Spanned;

const FORMAT: f64 = 1.0;
const MOST_PROBLEMS_LISTED: usize = 20;

/// Reads a behaviour file, and refuses one that would not compile.
pub fn read(file: &TextFile) -> Result<Behaviour, Problem> {
    read_with(file, &[])
}

pub(crate) fn read_with(
    file: &TextFile,
    overrides: &[(String, String)],
) -> Result<Behaviour, Problem> {
    #[derive(Deserialize)]
    struct Versioned {
        format: Option<Spanned<f64>>,
    }
    match file.toml::<Versioned>()?.format {
        Some(format) if *format.get_ref() == FORMAT => {}
        Some(format) => {
            let cause = format!("this is format {}; this version reads {FORMAT}", format.get_ref());
            return Err(file.problem(format.span().start, cause));
        }
        None => {
            return Err(Problem::new("a behaviour file begins with `format = 1`").at(&file.whole()));
        }
    }
    let behaviour = convert::behaviour(file, overrides)?;
    behaviour.validate()?;
    Ok(behaviour)
}

/// Says what a behaviour file holds, or everything that is wrong with it.
pub(crate) fn describe(file: &TextFile) -> Result<String, Problem> {
    let behaviour = read(file)?;
    let mut problems = behaviour.check().into_iter();
    if let Some(mut first) = problems.next() {
        first.message.extend(problems.take(MOST_PROBLEMS_LISTED).map(|more| format!("\n{more}")));
        return Err(first);
    }
    let Behaviour { name, keys, needs, sensors, targets, goals, actions, .. } = &behaviour;
    let lists: [(&str, Vec<&str>); 6] = [
        ("keys", keys.iter().map(|it| &*it.name).collect()),
        ("needs", needs.iter().map(|it| &*it.key).collect()),
        ("sensed keys", sensors.iter().map(|it| &*it.key).collect()),
        ("targets", targets.iter().map(|it| &*it.name).collect()),
        ("goals", goals.iter().map(|it| &*it.name).collect()),
        ("actions", actions.iter().map(|it| &*it.name).collect()),
    ];
    let mut lines = vec![format!("A behaviour, `{name}`.")];
    for (what, names) in lists.iter().filter(|(_, names)| !names.is_empty()) {
        lines.push(format!("  {what}: {}", names.join(", ")));
    }
    for profession in &behaviour.professions {
        let selectors = profession.policy.selectors().join(", ");
        let selectors = if selectors.is_empty() { "no built-in selector" } else { &selectors };
        lines.push(format!("  profession `{}`: a policy for {selectors}", profession.name));
    }
    Ok(lines.join("\n"))
}
