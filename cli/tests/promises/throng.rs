//! Running the binary as a user does, in a folder of its own.

use serde_json::Value;
use std::path::PathBuf;
use std::process::Command;
use tempfile::TempDir;

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_throng");

pub(crate) const DOOR: &str = r#"format = 1
seconds = 120

[map]
walkable = "POLYGON ((0 0, 8 0, 8 3, 9 3, 9 0, 13 0, 13 8, 9 8, 9 5, 8 5, 8 8, 0 8, 0 0))"

[[group]]
count = 12
start = "POLYGON ((1 1, 7 1, 7 7, 1 7, 1 1))"
exit = "POLYGON ((12 0, 13 0, 13 8, 12 8, 12 0))"
"#;

/// An empty folder but for `door.toml`.
pub(crate) struct Desk(TempDir);

/// What a command left behind.
#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) status: Option<i32>,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl Desk {
    pub(crate) fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.write("door.toml", DOOR);
        desk
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// `words` are parted by spaces.
    pub(crate) fn command(&self, words: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.current_dir(self.0.path()).args(words.split_whitespace());
        command
    }

    pub(crate) fn run(&self, words: &str) -> Ran {
        let output = self.command(words).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    #[track_caller]
    pub(crate) fn done(&self, words: &str) -> Ran {
        let ran = self.run(words);
        assert_eq!(ran.status, Some(0), "throng {words}: {ran:?}");
        ran
    }

    #[track_caller]
    pub(crate) fn json(&self, words: &str) -> Value {
        serde_json::from_str(&self.done(&format!("{words} --json")).out).unwrap()
    }

    /// Asserts exit status 2, no results, and a message that holds each of `causes`.
    #[track_caller]
    pub(crate) fn refuses(&self, words: &str, causes: &[&str]) {
        let ran = self.run(words);
        let named = causes.iter().all(|cause| ran.err.contains(cause));
        assert!(ran.status == Some(2) && named && ran.out.is_empty(), "throng {words}: {ran:?}");
    }
}

/// A file of the real test data.
pub(crate) fn test_data(name: &str) -> PathBuf {
    let folder =
        std::env::var_os("THRONG_TEST_DATA").expect("THRONG_TEST_DATA names the test data");
    PathBuf::from(folder).join(name)
}
