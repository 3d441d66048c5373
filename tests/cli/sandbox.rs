//! Runs `loa` in an empty folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const LOA: &str = env!("CARGO_BIN_EXE_loa");

pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self::inside(std::env::temp_dir())
    }

    pub fn inside(folder: impl AsRef<Path>) -> Self {
        Self(tempfile::tempdir_in(folder).unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        loa_jobs::write_whole(&self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// Everything under a folder that is not hidden, by its path from there.
    pub fn files(&self, folder: impl AsRef<Path>) -> BTreeMap<String, Vec<u8>> {
        let mut files = BTreeMap::new();
        for entry in std::fs::read_dir(self.0.path().join(folder)).unwrap().map(Result::unwrap) {
            match entry.file_name().into_string().unwrap() {
                name if name.starts_with('.') => {}
                name if entry.path().is_dir() => {
                    files.extend(
                        self.files(entry.path()).into_iter().map(|(inner, bytes)| (format!("{name}/{inner}"), bytes)),
                    );
                }
                name => drop(files.insert(name, std::fs::read(entry.path()).unwrap())),
            }
        }
        files
    }

    /// `line` is split into words as a shell would.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(LOA);
        command.args(shlex::split(line).unwrap()).current_dir(self.0.path());
        command
    }

    /// The stdout of a command that must succeed.
    pub fn run(&self, line: &str) -> String {
        self.finish(line, 0).0
    }

    pub fn json(&self, line: &str) -> serde_json::Value {
        serde_json::from_str(&self.run(&format!("{line} --json"))).unwrap()
    }

    /// Checks that a command exits with `code` and that its stderr holds each of `phrases`.
    pub fn refuses(&self, line: &str, code: i32, phrases: &[&str]) {
        let stderr = self.finish(line, code).1;
        for phrase in phrases {
            assert!(stderr.contains(phrase), "`loa {line}` did not say `{phrase}`:\n{stderr}");
        }
    }

    /// The stdout and stderr of a command that must exit with `code`.
    pub fn finish(&self, line: &str, code: i32) -> (String, String) {
        let output = self.command(line).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(code), "`loa {line}`:\n{stdout}\n{stderr}");
        (stdout, stderr)
    }
}
