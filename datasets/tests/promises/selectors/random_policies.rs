//! Neither the short cut nor a save and load ever changes a decision, and no input breaks a reader.

use super::agreement::PRIORITIES;
use super::tree_files::GROOT;
use super::{Agent, GOALS, compile, keys, policy, tree_toml};
use throng_datasets::{TextFile, read_tree};
use throng_layers::{Archive, Random};

fn pick<'a>(random: &mut Random, choices: &[&'a str]) -> &'a str {
    choices[random.below(choices.len() as u32) as usize]
}

fn condition(random: &mut Random) -> &'static str {
    pick(
        random,
        &[
            "alarm",
            "not day",
            "hunger > 1",
            "hunger != fatigue",
            "day or hunger == 2",
            "alarm and fatigue > 0",
        ],
    )
}

fn node(random: &mut Random, depth: u32) -> String {
    let composites = [
        "ReactiveFallback",
        "ReactiveFallback",
        "ReactiveSequence",
        "Sequence",
        "Fallback",
        "SequenceWithMemory",
        "Parallel",
    ];
    let decorators = [
        "Inverter",
        "ForceSuccess",
        "RunOnce",
        "KeepRunningUntilFailure",
        "Repeat num_cycles='2'",
        "Timeout msec='900'",
        "Delay delay_msec='200'",
    ];
    let (tag, children) = match random.below(5) + depth {
        ..=4 => (pick(random, &composites).to_owned(), 2 + random.below(2)),
        5 if random.below(2) == 0 => (pick(random, &decorators).to_owned(), 1),
        5 | 6 => (format!("ScriptCondition code='{}'", condition(random)), 0),
        _ => {
            (format!("{} goal='{}'", pick(random, &["Achieve", "Pursue"]), pick(random, &GOALS)), 0)
        }
    };
    let gate = pick(
        random,
        &[
            "_skipIf",
            "_successIf",
            "_failureIf",
            "_while",
            "_while",
            "name",
            "name",
            "name",
            "name",
            "name",
            "name",
            "name",
        ],
    );
    let inside: String = (0..children).map(|_| node(random, depth + 1)).collect();
    format!("<{tag} {gate}='{}'>{inside}</{}>", condition(random), tag.split(' ').next().unwrap())
}

fn machine(random: &mut Random) -> String {
    let transition = |random: &mut Random, extras: &[&str]| {
        format!(
            "{{ to = 's{}', when = '{}'{} }},",
            random.below(6),
            condition(random),
            pick(random, extras)
        )
    };
    let any = transition(random, &["", ", on = 'failed'"]);
    let states = (0..6).map(|index| {
        let parent = Some(random.below(6)).filter(|parent| *parent < index);
        let parent = parent.map_or(String::new(), |parent| format!("parent = 's{parent}',"));
        let extra = pick(random, &["", "", "", "entry = 'a',", "exit = 'b',"]);
        let out: String = (0..random.below(3))
            .map(|_| transition(random, &["", "", ", on = 'ended'", ", after = 0.5"]))
            .collect();
        format!(
            "{{ name = 's{index}', goal = '{}', {parent} {extra} transitions = [{out}] }},\n",
            GOALS[index as usize]
        )
    });
    format!("[policy.p.fsm]\nany = [{any}]\nstate = [{}]", states.collect::<String>())
}

fn agenda(random: &mut Random) -> String {
    let mut aims = String::new();
    let mut steps = String::new();
    for goal in &GOALS[..5] {
        let (want, gate) = (condition(random), pick(random, &["when", "while"]));
        aims += &format!("{{ want = '{want}', {gate} = '{}' }},", condition(random));
        let sets = pick(random, &["alarm = 1", "day = 0", "day = 1", "hunger = 2", "fatigue = 1"]);
        steps += &format!(
            "{{ goal = '{goal}', requires = '{}', sets = {{ {sets} }} }},",
            condition(random)
        );
    }
    format!("[policy.p.goap]\ncooldown = 0.5\naim = [{aims}]\nstep = [{steps}]")
}

fn utility(random: &mut Random) -> String {
    let curves = [
        "from = 0, to = 40",
        "from = 30, to = 1",
        "from = -3, to = 50, curve = 'logistic'",
        "from = 0, to = 25, curve = 'power'",
        "from = -3000, to = 40",
        "points = [[1, 0], [2, 1]]",
        "points = [[0, 0], [1, 0.1], [30, 0.1], [31, 1]]",
        "points = [[0, 1], [9, 0], [20, 0.7], [33, 0.2]]",
    ];
    let options = GOALS[..5].iter().map(|goal| {
        let count = random.below(3);
        let consideration = |_| {
            let key = pick(random, &["hunger", "fatigue"]);
            format!("{{ key = '{key}', {} }},", pick(random, &curves))
        };
        let considerations: String = (0..count).map(consideration).collect();
        let gate = format!("when = '{}',", condition(random));
        format!(
            "{{ goal = '{goal}', weight = {}, inertia = {}, {} consider = [{considerations}] }},",
            pick(random, &["0.1", "0.7", "1", "1", "3"]),
            pick(random, &["0", "0", "0.2", "1"]),
            pick(random, &["", &gate]),
        )
    });
    let options: String = options.collect();
    format!("[policy.p.utility]\n{}\noption = [{options}]", pick(random, &["", "cooldown = 0.5"]))
}

#[test]
fn an_agent_decides_the_same_whether_it_skips_never_skips_or_is_reloaded() {
    let events = [
        "",
        "",
        "",
        "done",
        "failed",
        "+3",
        "alarm=0",
        "alarm=1",
        "day=0",
        "day=1",
        "hunger=0",
        "hunger=2",
        "fatigue=0",
        "fatigue=2",
    ];
    let (mut busy, mut skipped) = (0, [0; 4]);
    for seed in 0..300 {
        let random = &mut Random::keyed(1, "policies", &[seed]);
        let policies = [
            ("bt", tree_toml(&node(random, 1))),
            ("fsm", machine(random)),
            ("goap", agenda(random)),
            ("utility", utility(random)),
        ];
        for ((name, text), skipped) in policies.into_iter().zip(&mut skipped) {
            let policy = policy(&text).unwrap();
            let (mut alone, mut reloaded) = (Agent::of(name, &policy), Agent::of(name, &policy));
            let mut thorough = Agent { in_full: true, ..Agent::of(name, &policy) };
            for _ in 0..80 {
                let any_value =
                    format!("{}={}", pick(random, &["hunger", "fatigue"]), random.below(45));
                let listed = pick(random, &events);
                let event = pick(random, &[listed, listed, &any_value]);
                reloaded.reload();
                let goals = alone.step(event);
                assert_eq!(goals, reloaded.step(event), "{text}");
                assert_eq!(goals, thorough.step(event), "{text}");
                assert_eq!(alone.selector.skipped(), reloaded.selector.skipped(), "{text}");
                assert_eq!(thorough.selector.skipped(), Some(0));
                *skipped += alone.selector.skipped().unwrap();
                busy += usize::from(!goals.is_empty());
            }
        }
    }
    assert!(busy > 300 * 80, "the policies must choose goals for this to show anything");
    assert!(skipped.iter().all(|&count| count > 1000), "each must skip: {skipped:?}");
}

#[test]
fn a_saved_watch_that_is_not_the_agents_own_is_dropped() {
    for name in ["bt", "fsm", "utility", "goap"] {
        for watch in (0..8).chain([u32::MAX]) {
            let mut agent = Agent::of(name, &policy(PRIORITIES).unwrap());
            agent.play("alarm=1 -> flee");
            let mut archive = Archive::default();
            agent.selector.save(&mut archive);
            archive.put(&format!("select.{name}.watch"), [watch]);
            agent.selector.reset(0, 0);
            agent.selector.load(&archive, &[0]).unwrap();
            agent.play("alarm=0 -> wander");
        }
    }
}

#[test]
fn a_saved_state_that_does_not_fit_is_refused() {
    for name in ["bt", "fsm", "utility", "goap"] {
        let mut agent = Agent::of(name, &policy(PRIORITIES).unwrap());
        agent.step("");
        let mut archive = Archive::default();
        agent.selector.save(&mut archive);
        let column = format!("select.{name}.state");
        let length = archive.list::<u32>(&column).unwrap().len();
        for state in [vec![999_u32; length], Vec::new()] {
            archive.put(&column, state);
            assert_eq!(agent.selector.load(&archive, &[0]), Err(Archive::damaged(&column)));
        }
    }
}

/// `text` with a few stretches cut, repeated or replaced.
fn damaged(text: &str, random: &mut Random) -> String {
    let pieces = [
        "",
        "",
        "-1",
        "0",
        "99999999999",
        "(",
        "!",
        "&",
        "<",
        ">",
        "\"",
        "{",
        "}",
        "@",
        "é",
        " and ",
        "/",
        "\n",
    ];
    let mut characters: Vec<char> = text.chars().collect();
    for _ in 0..=random.below(2) {
        let start = random.below(characters.len() as u32) as usize;
        let end = (start + random.below(4) as usize).min(characters.len());
        characters.splice(start..end, pick(random, &pieces).chars());
    }
    characters.into_iter().collect()
}

#[test]
fn damaged_policies_and_trees_either_run_or_are_refused_with_their_file() {
    let random = &mut Random::keyed(1, "damage", &[]);
    let (mut ran, mut refused) = (0, 0);
    for _ in 0..1500 {
        let tree = read_tree(&TextFile::new("b.toml", damaged(GROOT, random)), None);
        let mut problems =
            tree.and_then(|tree| tree.survey()).map_or_else(|p| vec![p], |survey| survey.problems);
        match policy(&damaged(PRIORITIES, random)) {
            Err(problem) => problems.push(problem),
            Ok(policy) => {
                problems.extend(policy.check(&keys(), &GOALS.map(String::from)));
                for name in
                    policy.selectors().into_iter().filter(|name| compile(name, &policy).is_ok())
                {
                    Agent::of(name, &policy).step("hunger=90");
                    ran += 1;
                }
            }
        }
        refused += problems.len();
        assert!(problems.iter().all(|problem| problem.origin.file == "b.toml"), "{problems:?}");
    }
    assert!(ran > 500 && refused > 500, "{ran} ran and {refused} were refused");
}
