//! A run that fails or is stopped leaves its folder as it found it.

use crate::throng::Desk;
use std::process::Stdio;

fn names(desk: &Desk) -> Vec<String> {
    let entries = std::fs::read_dir(desk.path(".")).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
#[cfg(target_os = "linux")]
fn a_run_that_is_killed_keeps_the_earlier_files_and_leaves_no_others() {
    let desk = Desk::new();
    let outputs = "--trajectory t.txt --replay r.html --save s.snapshot";
    desk.done(&format!("run door.toml --seconds 1 {outputs}"));
    let before = (names(&desk), desk.read("t.txt"), desk.read("r.html"));

    let mut run = desk.command(&format!("run town --agents 300 --seconds 3000 {outputs}"));
    let mut run = run.stdout(Stdio::null()).spawn().unwrap();
    let folder = desk.path(".").canonicalize().unwrap();
    let is_writing = |id: u32| {
        let open = std::fs::read_dir(format!("/proc/{id}/fd")).unwrap().flatten();
        open.map(|file| file.path()).any(|file| {
            file.read_link().is_ok_and(|path| path.starts_with(&folder))
                && file.metadata().is_ok_and(|file| file.is_file() && file.len() > 1 << 18)
        })
    };
    while !is_writing(run.id()) {
        assert_eq!(run.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    run.kill().unwrap();
    run.wait().unwrap();
    assert!((names(&desk), desk.read("t.txt"), desk.read("r.html")) == before);
}

#[test]
#[cfg(target_os = "linux")]
fn a_folder_that_takes_no_files_is_found_before_the_scenario_is_read() {
    // Permissions do not hold for root, but nobody can make a file here.
    Desk::new().refuses("run missing.toml --save /proc/s.snapshot", &["cannot save there"]);
}

#[test]
#[cfg(unix)]
fn a_trajectory_may_go_down_a_pipe_or_through_a_link() {
    let desk = Desk::new();
    let piped = desk.done("run door.toml --seconds 1 --trajectory /dev/stdout").out;
    assert!(piped.starts_with("# framerate: 30 fps\n"));

    desk.write("real.txt", "");
    std::os::unix::fs::symlink("real.txt", desk.path("link.txt")).unwrap();
    desk.done("run door.toml --seconds 1 --trajectory link.txt");
    assert!(desk.path("link.txt").is_symlink() && desk.read("real.txt").starts_with("# framerate"));
}
