//! An outside engine before it is started: its command, its options and the files that make it what it is.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use loa_jobs::FileError;
use loa_wording::excerpt;
use serde_json::{Value, json};

use super::{ConversationLog, imports};
use crate::limits::whole_number;
use crate::spec::OPTION_PREFIX;

#[derive(Clone)]
pub(crate) struct OutsideEngine {
    program: Code,
    /// The scripts that it runs, and the files that they import.
    imports: Vec<Code>,
    words: Vec<String>,
    /// Names and values, in the order given.
    pub(super) options: Vec<(String, String)>,
    /// The hash of each file that an argument or option names, such as a script or weights.
    files: BTreeMap<PathBuf, String>,
    pub log: Option<ConversationLog>,
}

impl OutsideEngine {
    /// Splits the command into words as a shell would, and finds its program. No shell runs it.
    pub fn find(command: &str) -> Result<Self, String> {
        let command = if cfg!(windows) { command.replace('\\', r"\\") } else { command.into() };
        let words = shlex::split(&command).ok_or("a quote in the command is never closed")?;
        let words: Vec<_> = words.iter().map(|word| loa_jobs::expand_home(word)).collect();
        let program = find_program(words.first().ok_or("the command is empty")?)?;
        let program = Code::read(program).map_err(|error| error.to_string())?;
        let imports = imports::code_of(&words).into_iter().filter_map(|path| Code::read(path).ok()).collect();
        let files = words[1..].iter().flat_map(|word| named_files(word)).collect();
        Ok(Self { program, imports, words, options: Vec::new(), files, log: None })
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

    /// Its program, its scripts and the files that it is given.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.imports.iter().chain([&self.program]).map(|code| &code.path).chain(self.files.keys())
    }

    pub fn identity(&self) -> Value {
        let others = self.files.iter().filter(|(path, _)| **path != self.program.path);
        let files: BTreeMap<_, _> = others.map(|(path, hash)| (path.to_string_lossy(), hash)).collect();
        let options: BTreeMap<_, _> = self.options.iter().cloned().collect();
        let imports: BTreeMap<_, _> =
            self.imports.iter().map(|code| (code.path.to_string_lossy(), &code.hash)).collect();
        json!({
            "command": self.words,
            "binary": self.program.hash,
            "files": files,
            "option": options,
            loa_jobs::IMPORTS_KEY: imports,
        })
    }

    /// The command that starts it, unless its code has changed since it was found: two versions must not share a name.
    pub(super) fn command(&self) -> Result<Command, String> {
        if let Some(code) = self.imports.iter().chain([&self.program]).find(|code| code.has_changed()) {
            return Err(format!("{} has changed since the first game; play a copy of it", code.path.display()));
        }
        let mut command = Command::new(&self.program.path);
        command.args(&self.words[1..]);
        Ok(command)
    }
}

/// A file of an engine's code, as it was when the engine was found.
#[derive(Clone)]
struct Code {
    path: PathBuf,
    /// When it was last written. Comparing this spares each start a read of the whole file.
    modified: Option<SystemTime>,
    hash: String,
}

impl Code {
    fn read(path: PathBuf) -> Result<Self, FileError> {
        Ok(Self { modified: modified(&path), hash: loa_jobs::hash_file(&path)?, path })
    }

    fn has_changed(&self) -> bool {
        modified(&self.path) != self.modified && !loa_jobs::hash_file(&self.path).is_ok_and(|hash| hash == self.hash)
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
