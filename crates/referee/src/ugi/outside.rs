//! An outside engine before it is started: its command, its options and the files that make it what it is.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use loa_engine::ugi::Dialect;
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
    pub(super) dialect: Dialect,
    /// Names and values, in the order given.
    pub(super) options: Vec<(String, String)>,
    /// The hash of each file that an argument or option names, such as a script or weights.
    files: BTreeMap<PathBuf, String>,
    pub log: Option<ConversationLog>,
}

impl OutsideEngine {
    /// Splits the command into words as a shell would, and finds its program. No shell runs it.
    pub fn find(dialect: Dialect, command: &str) -> Result<Self, String> {
        let command = if cfg!(windows) { command.replace('\\', r"\\") } else { command.into() };
        let words = shlex::split(&command).ok_or("a quote in the command is never closed")?;
        let words: Vec<_> = words.iter().map(|word| loa_jobs::expand_home(word)).collect();
        let program = find_program(words.first().ok_or("the command is empty")?, dialect)?;
        let program = Code::read(program).map_err(|error| error.to_string())?;
        let imports = imports::code_of(&words).into_iter().filter_map(|path| Code::read(path).ok()).collect();
        let files = words[1..].iter().flat_map(|word| named_files(word)).collect();
        Ok(Self { program, imports, words, dialect, options: Vec::new(), files, log: None })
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
        let mut identity = json!({
            "command": self.words,
            "binary": self.program.hash,
            "files": files,
            "option": options,
            loa_jobs::IMPORTS_KEY: imports,
        });
        if self.dialect != Dialect::Ugi {
            identity["protocol"] = self.dialect.name().into();
        }
        identity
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

/// Finds a program as a shell does. A name with a slash is a path, and any other is the first executable file of that
/// name on the `PATH`.
fn find_program(name: &str, dialect: Dialect) -> Result<PathBuf, String> {
    let shown = excerpt(name);
    let found = if name.contains(std::path::is_separator) {
        spellings(name.into())
            .find(|path| path.is_file())
            .ok_or_else(|| format!("there is no program `{shown}`\nhint: put a path that holds spaces in quotes"))
    } else {
        search_path(name, &env::var_os("PATH").unwrap_or_default()).ok_or_else(|| {
            let prefix = dialect.name();
            format!("there is no program `{shown}` on the PATH\nhint: for one in this folder, write {prefix}:./{shown}")
        })
    };
    found.map(|path| std::path::absolute(&path).unwrap_or(path))
}

fn search_path(name: &str, folders: &OsStr) -> Option<PathBuf> {
    env::split_paths(folders).flat_map(|folder| spellings(folder.join(name))).find(|path| is_executable(path))
}

/// Windows lets a command leave out the extensions in `PATHEXT`. They come first, because tools such as npm put a shell
/// script without an extension beside the file that Windows can run.
fn spellings(path: PathBuf) -> impl Iterator<Item = PathBuf> {
    let extensions = if cfg!(windows) { env::var("PATHEXT").unwrap_or(".EXE".into()) } else { String::new() };
    let extended: Vec<_> = extensions
        .split_terminator(';')
        .map(|dotted| path.with_added_extension(dotted.trim_start_matches('.')))
        .collect();
    extended.into_iter().chain([path])
}

#[cfg(unix)]
fn is_executable(path: &Path) -> bool {
    let Ok(name) = std::ffi::CString::new(path.as_os_str().as_encoded_bytes()) else { return false };
    // SAFETY: `name` is a valid C string that outlives the call.
    path.is_file() && unsafe { libc::access(name.as_ptr(), libc::X_OK) } == 0
}

#[cfg(not(unix))]
fn is_executable(path: &Path) -> bool {
    path.is_file()
}

/// The files, with their hashes, that an argument names whole or in part, as in `--weights=FILE` or `FILE,depth=3`.
fn named_files(word: &str) -> impl Iterator<Item = (PathBuf, String)> {
    let paths = word.split([',', '=']).filter(move |part| *part != word).chain([word]).map(Path::new);
    paths.filter(|path| path.is_file()).filter_map(|path| Some((path.to_owned(), loa_jobs::hash_file(path).ok()?)))
}

#[cfg(unix)]
#[test]
fn files_and_folders_that_cannot_be_run_are_passed_over_on_the_path() {
    use std::os::unix::fs::PermissionsExt;
    let root = tempfile::tempdir().unwrap();
    let folders = ["folder", "text", "program"].map(|name| root.path().join(name));
    let [folder, text, program] = folders.each_ref().map(|folder| folder.join("engine"));
    std::fs::create_dir_all(folder).unwrap();
    loa_jobs::write_whole(&text, "").unwrap();
    loa_jobs::write_whole(&program, "").unwrap();
    std::fs::set_permissions(&program, PermissionsExt::from_mode(0o755)).unwrap();
    assert_eq!(search_path("engine", &env::join_paths(folders).unwrap()), Some(program));
}
