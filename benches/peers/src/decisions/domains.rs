//! Planning problems over flags, in a form that every planner can be given.

#[derive(Clone)]
pub(super) struct Step {
    pub(super) name: &'static str,
    pub(super) cost: u32,
    /// Flags that must be set.
    pub(super) needs: &'static [&'static str],
    pub(super) sets: &'static [(&'static str, bool)],
}

pub(super) struct Task {
    pub(super) name: &'static str,
    /// Each flag and its first value.
    pub(super) flags: Vec<(&'static str, bool)>,
    pub(super) steps: Vec<Step>,
    /// The flag to set.
    pub(super) goal: &'static str,
    /// The cost and the length of the best plan.
    pub(super) best: (u32, usize),
}

pub(super) fn apple() -> Task {
    let steps = vec![
        Step { name: "pick_up", cost: 1, needs: &[], sets: &[("apple", true)] },
        Step { name: "eat", cost: 1, needs: &["apple"], sets: &[("apple", false), ("fed", true)] },
    ];
    Task {
        name: "apple",
        flags: vec![("apple", false), ("fed", false)],
        steps,
        goal: "fed",
        best: (2, 2),
    }
}

/// Tools pay for themselves, and the last four steps lead nowhere.
pub(super) fn crafting() -> Task {
    let step = |name, cost, needs, sets| Step { name, cost, needs, sets };
    let steps = vec![
        step("get_axe", 2, &[], &[("axe", true)]),
        step("get_pick", 2, &[], &[("pick", true)]),
        step("chop", 2, &["axe"], &[("wood", true)]),
        step("mine", 2, &["pick"], &[("ore", true)]),
        step("gather_wood", 8, &[], &[("wood", true)]),
        step("gather_ore", 8, &[], &[("ore", true)]),
        step("smelt", 3, &["wood", "ore"], &[("ore", false), ("iron", true)]),
        step("forge", 3, &["iron", "anvil"], &[("iron", false), ("sword", true)]),
        step("sing", 1, &[], &[("sung", true)]),
        step("dance", 1, &[], &[("danced", true)]),
        step("wash", 1, &[], &[("clean", true)]),
        step("nap", 1, &[], &[("rested", true)]),
    ];
    let flags = vec![
        ("anvil", true),
        ("axe", false),
        ("pick", false),
        ("wood", false),
        ("ore", false),
        ("iron", false),
        ("sword", false),
        ("sung", false),
        ("danced", false),
        ("clean", false),
        ("rested", false),
    ];
    Task { name: "crafting", flags, steps, goal: "sword", best: (14, 6) }
}

impl Task {
    pub(super) fn flag(&self, name: &str) -> usize {
        self.flags.iter().position(|(flag, _)| *flag == name).expect("the flag is declared")
    }

    /// The task with these steps alone, and only the flags that they touch.
    pub(super) fn keeping(&self, steps: impl Iterator<Item = usize>) -> Self {
        let steps: Vec<Step> = steps.map(|step| self.steps[step].clone()).collect();
        let touches = |step: &Step, flag| {
            step.needs.contains(&flag) || step.sets.iter().any(|&(set, _)| set == flag)
        };
        let mut flags = self.flags.clone();
        flags.retain(|&(flag, _)| steps.iter().any(|step| touches(step, flag)));
        Self { flags, steps, ..*self }
    }

    /// Carries a plan out, and panics unless it is a best one.
    pub(super) fn check(&self, plan: &[String]) {
        let mut flags: Vec<bool> = self.flags.iter().map(|(_, value)| *value).collect();
        let mut cost = 0;
        for name in plan {
            let step = self.steps.iter().find(|step| step.name == name).expect("the step exists");
            assert!(step.needs.iter().all(|flag| flags[self.flag(flag)]), "{plan:?} cannot {name}");
            step.sets.iter().for_each(|&(flag, value)| flags[self.flag(flag)] = value);
            cost += step.cost;
        }
        assert!(flags[self.flag(self.goal)], "{plan:?} misses the goal");
        assert_eq!((cost, plan.len()), self.best, "{plan:?} is not a best plan");
    }
}
