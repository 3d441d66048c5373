//! An outside engine before it is started: its command, its options and the files that make it what it is.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use loa_rules::excerpt;
use serde_json::{Value, json};

use super::ConversationLog;
use crate::limits::whole_number;
use crate::spec::OPTION_PREFIX;

#[derive(Clone)]
pub(crate) struct OutsideEngine {
    program: PathBuf,
    /// When the program was last written, as of its hash. Comparing this spares each start a read of the whole file.
    modified: Option<SystemTime>,
    words: Vec<String>,
    /// Names and values, in the order given.
    pub(super) options: Vec<(String, String)>,
    /// The hash of the program, and of each file that an argument or option names, such as a script or weights.
    files: BTreeMap<PathBuf, String>,
    pub log: Option<ConversationLog>,
}

impl OutsideEngine {
    /// Splits the command into words as a shell would, and finds its program. No shell runs it.
    pub fn find(command: &str) -> Result<Self, String> {
        let command = if cfg!(windows) { command.replace('\\', r"\\") } else { command.into() };
        let words = shlex::split(&command).ok_or("a quote in the command is never closed")?;
        let program = find_program(words.first().ok_or("the command is empty")?)?;
        let modified = modified(&program);
        let hash = loa_jobs::hash_file(&program).map_err(|error| error.to_string())?;
        let mut files = BTreeMap::from([(program.clone(), hash)]);
        files.extend(words[1..].iter().flat_map(|word| named_files(word)));
        Ok(Self { program, modified, words, options: Vec::new(), files, log: None })
    }

    /// Sets `hash`, `threads` or `option.NAME`, or gives `false` for any other key.
    pub fn set(&mut self, key: &str, value: &str) -> Result<bool, String> {
        let name = match key.strip_prefix(OPTION_PREFIX) {
            Some(name) => name,
            None if matches!(key, "hash" | "threads") => whole_number(key, value, 1..=u32::MAX).map(|_| key)?,
            None => return Ok(false),
        };
        self.options.retain(|(known, _)| !known.eq_ignore_ascii_case(name));
        self.options.push((name.into(), value.into()));
        self.files.extend(named_files(value));
        Ok(true)
    }

    pub fn identity(&self) -> Value {
        let others = self.files.iter().filter(|(path, _)| **path != self.program);
        let files: BTreeMap<_, _> = others.map(|(path, hash)| (path.to_string_lossy(), hash)).collect();
        let options: BTreeMap<_, _> = self.options.iter().cloned().collect();
        json!({ "command": self.words, "binary": self.files[&self.program], "files": files, "option": options })
    }

    /// The command that starts it, unless it was rebuilt since it was found: two versions must not share one name.
    pub(super) fn command(&self) -> Result<Command, String> {
        let has_same_bytes = || loa_jobs::hash_file(&self.program).is_ok_and(|hash| hash == self.files[&self.program]);
        if modified(&self.program) != self.modified && !has_same_bytes() {
            return Err(format!("{} has changed since the first game; play a copy of it", self.program.display()));
        }
        let mut command = Command::new(&self.program);
        command.args(&self.words[1..]);
        Ok(command)
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|metadata| metadata.modified()).ok()
}

fn find_program(name: &str) -> Result<PathBuf, String> {
    let is_bare = !name.contains(std::path::is_separator);
    let folders =
        if is_bare { env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect() } else { vec![".".into()] };
    let spellings = [name.to_owned(), format!("{name}{}", env::consts::EXE_SUFFIX)];
    let mut paths = folders.iter().flat_map(|folder: &PathBuf| spellings.iter().map(|name| folder.join(name)));
    paths.find(|path| path.is_file()).map(|path| std::path::absolute(&path).unwrap_or(path)).ok_or_else(|| {
        let name = excerpt(name);
        match is_bare {
            true => {
                format!("there is no program `{name}` on the PATH\nhint: for one in this folder, write ugi:./{name}")
            }
            false => format!("there is no program `{name}`\nhint: put a path that holds spaces in quotes"),
        }
    })
}

/// The files, with their hashes, that an argument names whole or in part, as in `--weights=FILE` or `FILE,depth=3`.
fn named_files(word: &str) -> impl Iterator<Item = (PathBuf, String)> {
    let paths = word.split([',', '=']).filter(move |part| *part != word).chain([word]).map(Path::new);
    paths.filter(|path| path.is_file()).filter_map(|path| Some((path.to_owned(), loa_jobs::hash_file(path).ok()?)))
}
