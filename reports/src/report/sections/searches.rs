//! The answers of budget searches, which are all that a game or a web page measures on a device.

use super::caveats::{awake_share, caches_in_words};
use crate::analysis::Axis;
use crate::numbers::{bytes, count, listed, percent, plain, tally};
use crate::plots::palette::choice;
use crate::plots::{Bar, Bars, Heading, Plot};
use crate::report::document::{Cell, Section, TableOf};
use crate::results::{Basis, BudgetAnswer, Cache};

const MOST_PLOTS: usize = 6;

fn device(answer: &BudgetAnswer) -> &str {
    answer.device.as_ref().unwrap_or(&answer.machine.cpu)
}

fn basis(answer: &BudgetAnswer) -> &'static str {
    match answer.basis {
        Basis::Measured if answer.machine.os == "browser" => "measured in a browser",
        Basis::Measured => "measured",
        _ => "projected",
    }
}

fn stack(answer: &BudgetAnswer) -> String {
    let axes = Axis::STACK.iter().filter(|axis| ![Axis::Simd, Axis::Cache].contains(axis));
    axes.map(|axis| axis.label(&answer.combination)).collect::<Vec<_>>().join(" · ")
}

fn setting(answer: &BudgetAnswer) -> String {
    format!("{}, {}", answer.combination.scenario, stack(answer))
}

fn crowd(answer: &BudgetAnswer) -> String {
    format!("{}{}", if answer.capped { "at least " } else { "" }, count(answer.agents))
}

pub(super) fn add(section: &mut Section, answers: &[BudgetAnswer]) {
    let mut sets: Vec<Vec<&BudgetAnswer>> = Vec::new();
    let key =
        |it: &BudgetAnswer| (device(it).to_owned(), basis(it), setting(it), it.combination.cache);
    for answer in answers {
        match sets.iter_mut().find(|set| key(set[0]) == key(answer)) {
            Some(set) => set.push(answer),
            None => sets.push(vec![answer]),
        }
    }
    sets.iter_mut().for_each(|set| set.sort_by(|a, b| a.budget_ms.total_cmp(&b.budget_ms)));
    for set in &sets {
        section.finding("Largest crowd on a device", &sentences(set), &setting(set[0]));
    }
    sets.iter().take(MOST_PLOTS).for_each(|set| section.plot(plot(set)));

    let rows = sets.concat();
    let table = TableOf::new("Budget searches", &rows)
        .column("Device", |answer| Cell::text(device(answer)).noted(basis(answer).to_owned()))
        .column("Scenario", |answer| Cell::text(&answer.combination.scenario).noted(stack(answer)))
        .column("Caches", |answer| Cell::text(answer.combination.cache.name()))
        .column("Budget|ms", |answer| Cell::number(Some(answer.budget_ms), plain))
        .column("Agents", |answer| {
            let show =
                |agents: f64| format!("{}{}", if answer.capped { "≥ " } else { "" }, tally(agents));
            let range = format!("{} to {}", count(answer.agents_low), count(answer.agents_high));
            Cell::number(Some(answer.agents as f64), show).noted(range)
        })
        .column("Awake|of agents", |answer| Cell::number(Some(answer.awake_share), percent))
        .column("Memory|peak", |answer| Cell::number(answer.memory_bytes.map(|b| b as f64), bytes))
        .column("Limiting layer", |answer| Cell::text(&answer.limiting_layer))
        .column("Warnings", |answer| Cell::text(answer.warnings.join(" ")).alarm_if(true));
    section.table(table.in_summary(true).done());
}

/// `set` is the answers for one device and stack, by rising budget.
fn sentences(set: &[&BudgetAnswer]) -> String {
    let (first, last) = (set[0], set[set.len() - 1]);
    let holds = set.iter().map(|it| format!("{} in {} ms", crowd(it), plain(it.budget_ms)));
    let mut text = format!(
        "On {}, {}, the agents that fit a p99 tick are {}, {}.",
        device(first),
        basis(first),
        listed(holds),
        caches_in_words(first.combination.cache == Cache::Cold),
    );
    if let Some(present) = last.agents_present.filter(|&present| present < last.agents) {
        text +=
            &format!(" Of the {}, {} were present at once.", count(last.agents), count(present));
    }
    if last.combination.lod != "off" {
        text += &format!(" At {} agents, {}.", count(last.agents), awake_share(last.awake_share));
    }
    if set.iter().any(|answer| !answer.warnings.is_empty()) {
        text += " Read the warnings in the table before you quote these.";
    }
    text
}

fn plot(set: &[&BudgetAnswer]) -> Plot {
    let bar = |answer: &&BudgetAnswer| Bar {
        name: format!("{} ms", plain(answer.budget_ms)),
        parts: vec![(answer.agents as f64, choice(0))],
        interval: Some([answer.agents_low, answer.agents_high].map(|agents| agents as f64)),
        figure: format!("{} agents", crowd(answer)),
    };
    let first = set[0];
    let heading = Heading::new(
        &format!("budget {}", device(first)),
        format!("The largest crowd on {}, {}", device(first), basis(first)),
        format!("{}, {} caches", setting(first), first.combination.cache.name()),
    );
    Bars { heading, legend: Vec::new(), bars: set.iter().map(bar).collect() }.draw()
}
