//! A faulty behaviour file is refused with its line and the cause, and never with a panic.

use super::MARKET;
use throng_datasets::{TextFile, read_behaviour};
use throng_layers::Random;
use throng_sim::{Behaviour, Problem};

fn read(text: &str) -> Result<Behaviour, Problem> {
    read_behaviour(&TextFile::decode("market.toml", text.as_bytes().to_vec())?)
}

#[test]
fn the_frozen_sample_reads_alike_with_a_bom_and_crlf() {
    let plain = read(MARKET).unwrap();
    assert_eq!(plain.check(), []);
    assert_eq!(read(&format!("\u{feff}{}", MARKET.replace('\n', "\r\n"))).unwrap(), plain);
    assert_eq!(read(&MARKET.replace("luck", "행운")).unwrap().check(), []);
}

#[test]
fn each_fault_is_named_near_its_line() {
    let faults = [
        ("format = 1", "format = 2", "this is format 2"),
        ("\"luck > greeted\"", "\"luck > greted\"", "did you mean `greeted`?"),
        ("\"luck > greeted\"", "\"luck => 2\"", "in the condition `luck => 2`"),
        ("target = \"well\"", "target = \"wel\"", "did you mean `well`?"),
        ("depletes", "depleets", "`depletes`"),
        ("patience = 60", "patience = 0", "`patience` is 0"),
        ("cost = 6", "cost = -6", "`cost` is -6"),
        ("cost = 6", "cost = nan", "cost"),
        ("search_limit = 500", "search_limit = 0", "`search_limit` must be"),
        ("\"not done\"", "\"done += 1\"", "`done` is a flag"),
        ("start = [0, 50]", "start = [0, 500]", "holds 0 to 100, not 500"),
        ("range = [1, 6]", "range = [1, 6.5]", "whole numbers"),
        ("name = \"hear_news\"", "name = \"greet\" ", "`hear_news`"),
        ("queue = 8", "queue = 99", "`queue` must be"),
        ("point = \"home\"", "point = \"home\", place = \"x\"", "exactly one of"),
        ("rates = { thirst", "rates = { thirts", "did you mean `thirst`?"),
    ];
    for (right, wrong, cause) in faults {
        let problem = read(&MARKET.replacen(right, wrong, 1)).expect_err(wrong);
        assert!(problem.message.contains(cause), "{problem}");
        let line = MARKET[..MARKET.find(right).unwrap()].lines().count() as u32;
        let used_later = cause == "`hear_news`";
        assert!(used_later || problem.origin.line.abs_diff(line) <= 8, "{problem}, not {line}");
    }
}

#[test]
fn check_finds_a_goal_that_no_action_reaches() {
    let thirsty = MARKET.replace("actions = [\"draw_water\", ", "actions = [");
    let [problem] = &read(&thirsty).unwrap().check()[..] else { panic!("one goal is cut off") };
    assert!(problem.message.contains("cannot reach the goal `drink`: it needs `thirst < 10`"));
    assert_eq!(MARKET.lines().nth(problem.origin.line as usize - 1), Some("[[goal]]"));
}

#[test]
fn no_altered_number_or_lost_line_causes_a_panic() {
    let odd = ["0", "-1", "2147483647", "-2147483648", "1e30", "0.0001", "true", "[]"];
    let mut accepted = 0;
    for seed in 0..200 {
        let mut random = Random::keyed(seed, "damage", &[]);
        let mut lines: Vec<String> = MARKET.lines().map(str::to_owned).collect();
        let line = &mut lines[random.below(MARKET.lines().count() as u32) as usize];
        match line.rfind(|c: char| c.is_ascii_digit()) {
            Some(at) => line.replace_range(at..=at, odd[random.below(8) as usize]),
            None => line.clear(),
        }
        accepted += usize::from(read(&lines.join("\n")).is_ok_and(|it| it.check().is_empty()));
    }
    assert!((1..200).contains(&accepted));
}
