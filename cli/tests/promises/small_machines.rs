//! Short of memory or of cores, a command says so at once, and the machine keeps its name.
#![cfg(target_os = "linux")]

use crate::throng::{BINARY, Desk};
use serde_json::Value;
use std::process::{Command, Output};

/// Runs `throng` as the last words of a line of shell.
fn under(desk: &Desk, shell: &str, words: &str) -> Output {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("{shell} \"$0\" {words}"), BINARY]);
    command.current_dir(desk.path("")).output().unwrap()
}

const TWO_GB: &str = "ulimit -v 2000000; exec";

#[test]
fn a_crowd_too_large_for_memory_is_refused_with_both_figures() {
    let desk = Desk::new();
    desk.write("huge.toml", "format = 1\nmap.town = {}\ngroup = [{ count = 5000000 }]");
    for words in [
        "run town --agents 5000000",
        "run town --set group.count=5000000",
        "explain huge.toml --agent 0",
    ] {
        let ran = under(&desk, TWO_GB, words);
        let told = String::from_utf8(ran.stderr).unwrap();
        assert_eq!(ran.status.code(), Some(2), "{told}");
        assert!(told.contains("5,000,000 needs about") && told.contains(" only "), "{told}");
    }
}

#[test]
fn a_sweep_records_a_crowd_that_is_too_large_and_goes_on() {
    let desk = Desk::new();
    under(
        &desk,
        TWO_GB,
        "sweep --scenario town --agents 5000000,20 --seeds 2 --replays 1 --out swept",
    );
    let results = desk.read("swept/results.jsonl");
    let trials = |with: &str| results.lines().filter(|line| line.contains(with)).count();
    assert!(trials("of memory") >= 2 && trials("state_hash") >= 2, "{results}");
}

#[test]
fn cores_left_out_of_the_mask_are_counted_and_can_be_pinned_to() {
    let desk = Desk::new();
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let allowed = status.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:")).unwrap();
    let ends: Vec<&str> = allowed.trim().split([',', '-']).collect();
    let (first, last) = (ends[0], ends[ends.len() - 1]);
    let masked = |flags: &str| -> Value {
        let words = format!("run door.toml --seconds 1 --json {flags}");
        let ran = under(&desk, &format!("exec taskset -c {first}"), &words);
        serde_json::from_slice(&ran.stdout).unwrap_or_else(|_| panic!("{ran:?}"))
    };
    let free = desk.json(&format!("run door.toml --seconds 1 --pin {last}"));
    let pinned = masked(&format!("--pin {last}"));
    assert!(free["provenance"]["machine"].is_object());
    assert_eq!(pinned["provenance"]["machine"], free["provenance"]["machine"]);
    assert!(!pinned["warnings"].to_string().contains("moved"));
    assert_eq!(masked("--threads all")["combination"]["threads"], 1);
    desk.refuses("run door.toml --pin 99999", &["there is no core 99999"]);
}
