//! A goal selector from outside Throng, entered in a sweep beside the built-in ones.
//!
//! `cargo run --release -p throng-benches --example own_selector`

use throng_benches::{Axis, Harness, Sweep, SweepOptions, Window};
use throng_layers::goal::{GoalStatus, Goals, SelectBatch, Selector, SelectorSetup};
use throng_layers::keys::{Facts, Key};
use throng_layers::{Archive, Problem, Tick};
use throng_sim::Registry;

/// Serves the highest need over 80, and sees it through before it looks at another.
///
/// It is written for the `policy` scenario, where `goal_1` answers `need_1`, and so on.
struct Neediest {
    needs: Vec<(Key, Goals)>,
    wander: Goals,
    /// For each agent, an index into `needs`, or `NO_NEED`.
    serving: Vec<u8>,
}

const NO_NEED: u8 = u8::MAX;

fn compile(setup: &SelectorSetup<'_>) -> Result<Box<dyn Selector>, Problem> {
    let (mut needs, mut wander) = (Vec::new(), Goals::NONE);
    for (goal, name) in (0..).zip(setup.goals) {
        match name.strip_prefix("goal_") {
            Some(number) => {
                needs.push((setup.keys.find(&format!("need_{number}"))?, Goals::one(goal)))
            }
            None => wander = Goals::one(goal),
        }
    }
    Ok(Box::new(Neediest { needs, wander, serving: Vec::new() }))
}

impl Selector for Neediest {
    fn reset(&mut self, slot: usize, _profession: u8) {
        self.serving.resize(self.serving.len().max(slot + 1), NO_NEED);
        self.serving[slot] = NO_NEED;
    }

    fn select(&mut self, tick: &Tick, batch: SelectBatch<'_>) {
        let Self { needs, wander, serving } = self;
        // `each` splits the columns between threads, if the run has more than one.
        let columns = (&mut serving[..], batch.status, batch.goals);
        tick.each(batch.due, columns, |chunk, (serving, status, goals)| {
            for (slot, index) in chunk.indices() {
                let level = |need: &(Key, Goals)| batch.facts.get(slot, need.0);
                if needs.get(usize::from(serving[index])).is_none_or(|need| level(need) < 20) {
                    let urgent = needs.iter().map(level).zip(0..).filter(|&(level, _)| level > 80);
                    serving[index] = urgent.max().map_or(NO_NEED, |(_, need)| need);
                }
                goals[index] =
                    needs.get(usize::from(serving[index])).map_or(*wander, |need| need.1);
                status[index] = GoalStatus::Running;
            }
        });
    }

    fn explain(&self, slot: usize, _profession: u8, _facts: Facts<'_>) -> Vec<String> {
        vec![match self.serving[slot] {
            NO_NEED => "no need is over 80".to_owned(),
            need => format!("serving need_{}", need + 1),
        }]
    }

    fn bytes_per_agent(&self) -> usize {
        1
    }

    fn save(&self, archive: &mut Archive) {
        archive.put("neediest.serving", self.serving.iter().copied());
    }

    fn load(&mut self, archive: &Archive, _professions: &[u8]) -> Result<(), Problem> {
        self.serving = archive.get("neediest.serving", self.serving.len())?.to_vec();
        Ok(())
    }
}

fn main() -> Result<(), Problem> {
    let mut registry = Registry::default();
    registry.selectors.add("neediest", "the highest need first, in plain Rust", compile);
    let harness = Harness::new(registry);

    let mut sweep = Sweep::new("own-selector");
    sweep.set_axis(Axis::Scenario, ["policy"]);
    sweep.set_axis(Axis::Agents, [1000]);
    sweep.set_axis(Axis::Selector, ["bt", "fsm", "utility", "goap", "neediest"]);
    sweep.set_window(Window::new(Some(10.0), Some(10.0)));

    let swept = harness.sweep(&harness.plan(&sweep)?, &SweepOptions::default(), &mut |_| {})?;
    swept.report.findings.iter().for_each(|finding| println!("{finding}"));
    println!("{}", swept.report.page.display());
    Ok(())
}
