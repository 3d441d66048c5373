//! The files that a script brings in: an engine written as one changes when they do.
//!
//! They are found by reading the script and not by asking the engine for moves, so an engine that plays at random is
//! never taken for a changed one. Only code and models count, so its logs and unrelated files beside it do not.

use std::collections::HashSet;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

/// The extensions of files that are read for further imports.
const SCRIPTS: [&str; 13] = ["js", "mjs", "cjs", "ts", "mts", "cts", "py", "sh", "bash", "bat", "rb", "lua", "pl"];
/// The extensions of compiled code and models, which an engine loads and does not write.
const BINARIES: [&str; 17] = [
    "wasm",
    "node",
    "so",
    "dylib",
    "dll",
    "exe",
    "jar",
    "safetensors",
    "nnue",
    "onnx",
    "pt",
    "pth",
    "h5",
    "keras",
    "joblib",
    "npy",
    "npz",
];
/// What follows one of these words may be a module without its extension, or a JSON file.
const IMPORT_WORDS: [&str; 5] = ["import", "from", "require", "require_relative", "source"];
/// The files that stand for a folder when it is imported.
const FOLDER_MODULES: [&str; 3] = ["index", "__init__", "__main__"];
/// A larger script is a bundle, which holds its imports.
const MAX_SCRIPT_BYTES: u64 = 1 << 20;

/// The scripts that a command runs, and all that they bring in, directly or not. Installed packages are left out.
pub(super) fn code_of(command: &[String]) -> Vec<PathBuf> {
    let mut seen = HashSet::new();
    let mut found = Vec::new();
    for entry in entry_points(command) {
        let root = folder_of(&entry);
        let mut unread = vec![entry];
        while let Some(file) = unread.pop() {
            if file.canonicalize().is_ok_and(|real| seen.insert(real)) {
                unread.extend(imports_of(&file, &root));
                found.push(file);
            }
        }
    }
    found
}

/// The scripts among a command's words, and the module that follows Python's `-m`.
fn entry_points(command: &[String]) -> Vec<PathBuf> {
    let named = command.iter().map(PathBuf::from).filter(|path| is_script(path));
    let modules = command.array_windows().filter(|[flag, _]| flag == "-m");
    named.chain(modules.flat_map(|[_, module]| modules_named(module, Path::new("")))).map(|path| tidy(&path)).collect()
}

/// A name may be relative to the file, to the script that the command runs, or to the working folder.
fn imports_of(file: &Path, root: &Path) -> Vec<PathBuf> {
    let text = is_script(file).then(|| loa_jobs::read_text(file, MAX_SCRIPT_BYTES).ok()).flatten().unwrap_or_default();
    let folders = [folder_of(file), root.to_owned(), PathBuf::new()];
    let is_comment = |line: &str| ["#", "//", "/*", "* "].iter().any(|mark| line.starts_with(mark));
    let mut imports = Vec::new();
    for statement in text.lines().map(str::trim).filter(|line| !is_comment(line)).flat_map(|line| line.split(';')) {
        let words = words_of(statement);
        for folder in &folders {
            imports.extend(words.iter().flat_map(|word| files_named(word, folder)).filter(|path| is_code(path)));
            imports.extend(imported_names(&words).iter().flat_map(|name| modules_named(name, folder)));
        }
    }
    imports.iter().map(|path| tidy(path)).collect()
}

fn words_of(statement: &str) -> Vec<&str> {
    let is_in_path = |letter: char| letter.is_alphanumeric() || "_-./@".contains(letter);
    statement.split(|letter| !is_in_path(letter)).filter(|word| !word.is_empty()).collect()
}

/// The names that a statement imports. In Python's `from package import name`, the name may be a module too.
fn imported_names(words: &[&str]) -> Vec<String> {
    match words {
        ["from", package, "import", names @ ..] => {
            let prefix = package.strip_suffix('.').unwrap_or(package);
            names.iter().map(|name| format!("{prefix}.{name}")).chain([package.to_string()]).collect()
        }
        ["import", .., "from", module] | ["import", .., "from", module, "with", _, _] => vec![module.to_string()],
        ["import", names @ ..] => names.iter().map(|name| name.to_string()).collect(),
        _ => words
            .array_windows()
            .filter(|[word, _]| IMPORT_WORDS.contains(word))
            .map(|&[_, name]| name.into())
            .collect(),
    }
}

/// The files that a word spells out. One that starts with a slash may be the tail of a path, as in `"$here"/ai.js`.
fn files_named(word: &str, folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_path = word.contains(['.', '/']);
    let paths = [folder.join(word), folder.join(word.trim_start_matches('/'))];
    paths.into_iter().filter(move |path| is_path && path.is_file())
}

/// The files that an import of `name` may load. The name is a path, or has Python's dots.
fn modules_named(name: &str, folder: &Path) -> Vec<PathBuf> {
    // TypeScript imports a module by the name that it will have once it is compiled.
    let mut stems = vec![folder.join(name.strip_suffix(".js").unwrap_or(name))];
    if !name.contains('/') {
        let levels_up = name.chars().take_while(|&letter| letter == '.').count().saturating_sub(1);
        let mut package = folder.join("../".repeat(levels_up));
        for part in name.split('.').filter(|part| !part.is_empty()) {
            package.push(part);
            stems.push(package.clone());
        }
    }
    let in_folders: Vec<_> = stems.iter().flat_map(|stem| FOLDER_MODULES.map(|module| stem.join(module))).collect();
    let scripts = stems.iter().chain(&in_folders).flat_map(|stem| SCRIPTS.map(|kind| stem.with_added_extension(kind)));
    let data = files_named(name, folder).filter(|path| has_extension(path, &["json"]));
    scripts.filter(|path| path.is_file()).chain(data).collect()
}

fn is_script(path: &Path) -> bool {
    path.is_file() && (has_extension(path, &SCRIPTS) || starts_with(path, b"#!"))
}

/// Programs seldom have an extension, and go by how ELF and Mach-O files start.
fn is_code(path: &Path) -> bool {
    let is_program = || [b"\x7fELF", b"\xcf\xfa\xed\xfe"].iter().any(|magic| starts_with(path, *magic));
    is_script(path) || has_extension(path, &BINARIES) || is_program()
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|extension| extensions.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

fn starts_with(path: &Path, magic: &[u8]) -> bool {
    let mut start = vec![0; magic.len()];
    std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == magic
}

fn folder_of(file: &Path) -> PathBuf {
    file.parent().map(Path::to_owned).unwrap_or_default()
}

/// The path without its `.` parts, so that a file has one name however it is imported.
fn tidy(path: &Path) -> PathBuf {
    path.components().filter(|part| *part != Component::CurDir).collect()
}
