//! Config files. Each key becomes the flag of that name, so settings are declared and checked in one place.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Command, Parser};
use toml::{Spanned, Value};

use crate::app::Usage;

const MAX_BYTES: u64 = 1 << 20;
/// The arguments that name a config: the global flag, and `loa run`'s positional one.
const CONFIG_IDS: [&str; 2] = ["config", "recipe"];
/// The one table that is not a player.
const SECTION: &str = "slurm";
/// How the flag that turns a switch off starts.
const NEGATION: &str = "no-";

/// Parses the command line over the config that it names, and gives that config's path. Bad flags exit, as clap's do.
pub fn parse<T: Parser>(mut words: Vec<OsString>) -> Result<(T, Option<PathBuf>), Usage> {
    let mut root = with_negations(T::command());
    let given = root.clone().ignore_errors(true).try_get_matches_from(&words);
    root.build();
    let mut config = None;
    if let Ok(given) = given
        && let Some((name, given)) = given.subcommand()
        && let Some(command) = root.find_subcommand(name)
        && let Some(path) = CONFIG_IDS.iter().find_map(|id| given.try_get_one::<PathBuf>(id).ok()?)
    {
        let (flags, positionals) = read(path, command, given)?;
        let end_of_flags = words.iter().position(|word| word == "--").unwrap_or_else(|| {
            words.push("--".into());
            words.len() - 1
        });
        words.splice(end_of_flags..end_of_flags, flags.into_iter().map(OsString::from));
        words.extend(positionals.into_iter().map(OsString::from));
        config = Some(path.clone());
    }
    let matches = with_negations(T::command()).get_matches_from(words);
    Ok((T::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()), config))
}

/// Gives each switch a hidden `--no-NAME`, whose only effect is to beat the config.
fn with_negations(command: Command) -> Command {
    let negation = |switch: &Arg| {
        // clap keeps names for the life of the program.
        let name: &'static str = format!("{NEGATION}{}", key_of(switch)).leak();
        let arg = Arg::new(name).long(name).action(ArgAction::SetTrue).hide(true);
        arg.global(switch.is_global_set()).conflicts_with(switch.get_id())
    };
    let switches = command.get_arguments().filter(|arg| matches!(arg.get_action(), ArgAction::SetTrue));
    let negations: Vec<_> = switches.map(negation).collect();
    command.args(negations).mut_subcommands(with_negations)
}

/// Whether a flag on the command line takes the place of a config's setting: it is the same one, or it excludes it.
fn beats(command: &Command, flag: &Arg, setting: &Arg) -> bool {
    let excludes = |a: &Arg, b: &Arg| command.get_arg_conflicts_with(a).contains(&b);
    let are_alternatives = command.get_groups().any(|group| {
        let holds = |arg: &Arg| group.get_args().any(|id| id == arg.get_id());
        holds(flag) && holds(setting) && !group.clone().is_multiple()
    });
    let ends_section = key_of(flag) == format!("{NEGATION}{SECTION}") && key_of(setting).starts_with(SECTION);
    flag == setting || excludes(flag, setting) || excludes(setting, flag) || are_alternatives || ends_section
}

/// The flags and the positional arguments that a config adds to those `given`.
fn read(path: &Path, command: &Command, given: &ArgMatches) -> Result<(Vec<String>, Vec<String>), Usage> {
    let text = loa_jobs::read_text(path, MAX_BYTES).map_err(|error| Usage(error.to_string()))?;
    let table: BTreeMap<Spanned<String>, Value> = toml::from_str(&text)
        .map_err(|error| Usage(format!("{}: {}", path.display(), error.to_string().trim_end())))?;
    let is_given = |arg: &Arg| given.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine);

    let mut flags = Vec::new();
    let mut positionals = BTreeMap::new();
    let mut seen = Vec::new();
    for (line, key, value) in entries(&text, table) {
        let refuse = |cause: String| Usage(format!("{}, line {line}: {cause}", path.display()));
        let arg = find_argument(command, &key).map_err(refuse)?;
        if seen.contains(&arg) {
            return Err(refuse(format!("`{}` is set twice", key_of(arg))));
        }
        seen.push(arg);
        let words = words_for(arg, &value).map_err(|cause| refuse(format!("{key}: {cause}")))?;
        if command.get_arguments().any(|flag| is_given(flag) && beats(command, flag, arg)) {
            continue;
        }
        match arg.get_index() {
            Some(index) => drop(positionals.insert(index, words)),
            None => flags.extend(words),
        }
    }
    Ok((flags, positionals.into_values().flatten().collect()))
}

/// Each setting with its line. A section stands for the flag of its name, and its keys for the flags that start so.
fn entries(text: &str, table: BTreeMap<Spanned<String>, Value>) -> Vec<(usize, String, Value)> {
    let mut entries = Vec::new();
    let mut line = 1;
    let mut counted = 0;
    let mut in_order: Vec<_> = table.into_iter().collect();
    in_order.sort_by_key(|(key, _)| key.span().start);
    for (key, value) in in_order {
        line += text[std::mem::replace(&mut counted, key.span().start)..key.span().start].matches('\n').count();
        match (key.into_inner(), value) {
            (name, Value::Table(section)) if name.eq_ignore_ascii_case(SECTION) => {
                entries.push((line, name, true.into()));
                entries.extend(section.into_iter().map(|(key, value)| (line, format!("{SECTION}-{key}"), value)));
            }
            (key, value) => entries.push((line, key, value)),
        }
    }
    entries
}

fn settings(command: &Command) -> impl Iterator<Item = &Arg> {
    let is_setting = |id: &str| id != "help" && !id.starts_with(NEGATION) && !CONFIG_IDS.contains(&id);
    command.get_arguments().filter(move |arg| is_setting(arg.get_id().as_str()))
}

fn key_of(arg: &Arg) -> String {
    arg.get_long().unwrap_or(arg.get_id().as_str()).replace('_', "-")
}

fn find_argument<'a>(command: &'a Command, key: &str) -> Result<&'a Arg, String> {
    let plain = key.to_lowercase().replace('_', "-");
    settings(command).find(|arg| key_of(arg) == plain).ok_or_else(|| {
        let name = command.get_name();
        let hint = match loa_wording::nearest_name(&plain, settings(command).map(key_of)) {
            Some(nearest) => match nearest.strip_prefix(&format!("{SECTION}-")) {
                Some(key) => format!("the nearest is `{key}`, under [{SECTION}]"),
                None => format!("the nearest is `{nearest}`"),
            },
            None => format!("`loa {name} --help` lists them"),
        };
        format!("`{}` is not a setting of `loa {name}`\nhint: {hint}", loa_wording::excerpt(key))
    })
}

fn words_for(arg: &Arg, value: &Value) -> Result<Vec<String>, String> {
    if !arg.get_action().takes_values() {
        let is_set = value.as_bool().ok_or("write true or false")?;
        return Ok(is_set.then(|| format!("--{}", key_of(arg))).into_iter().collect());
    }
    let mut values = match value {
        Value::Array(items) => items.iter().map(text_of).collect::<Result<Vec<_>, _>>()?,
        _ => vec![text_of(value)?],
    };
    // `sprt = [0, 5]` stands for `--sprt 0,5`.
    if value.is_array() && !matches!(arg.get_action(), ArgAction::Append) {
        values = vec![values.join(",")];
    }
    if arg.get_value_parser().type_id() == TypeId::of::<PathBuf>() {
        values = values.iter().map(|path| expanded(path)).collect::<Result<_, _>>()?;
    }
    for value in &values {
        check_value(arg, value)?;
    }
    Ok(values
        .into_iter()
        .map(|value| arg.get_long().map_or(value.clone(), |long| format!("--{long}={value}")))
        .collect())
}

/// A path as a shell would have passed it on.
fn expanded(path: &str) -> Result<String, String> {
    let path = loa_jobs::expand_home(path);
    if path.starts_with('~') {
        return Err(
            "this `~` names no known home folder; write the whole path, or ./~ for a name that starts so".into()
        );
    }
    Ok(path)
}

/// Tries the value on the flag's own parser now, while the line that it came from is known.
fn check_value(arg: &Arg, value: &str) -> Result<(), String> {
    let probe =
        Arg::new("value").value_parser(arg.get_value_parser().clone()).value_delimiter(arg.get_value_delimiter());
    let Err(error) = Command::new("").arg(probe).try_get_matches_from(["", "--", value]) else { return Ok(()) };
    let cause = match std::error::Error::source(&error) {
        Some(cause) => cause.to_string(),
        None if error.kind() == ErrorKind::InvalidValue && !arg.get_possible_values().is_empty() => {
            let names: Vec<_> = arg.get_possible_values().iter().map(|name| name.get_name().to_owned()).collect();
            format!("use one of {}", names.join(", "))
        }
        None => error.kind().to_string(),
    };
    Err(format!("`{}` is not a valid value: {cause}", loa_wording::excerpt(value)))
}

/// A table is a player: `{ who = "net", nodes = 400 }` stands for `net,nodes=400`.
fn text_of(value: &Value) -> Result<String, String> {
    let Value::Table(player) = value else { return scalar_text(value) };
    let escaped = |text: &str| text.replace('\\', "\\\\").replace('"', "\\\"");
    let quoted = |text: String| if text.contains([',', '"']) { format!("\"{}\"", escaped(&text)) } else { text };
    let who = player.get("who").ok_or("a table is a player, and needs `who`")?;
    let mut parts = vec![quoted(scalar_text(who)?)];
    for (key, value) in player.iter().filter(|(key, _)| *key != "who") {
        match value {
            Value::Table(options) => {
                for (name, value) in options {
                    parts.push(format!("{key}.{name}={}", quoted(scalar_text(value)?)));
                }
            }
            _ => parts.push(format!("{key}={}", quoted(scalar_text(value)?))),
        }
    }
    Ok(parts.join(","))
}

fn scalar_text(value: &Value) -> Result<String, String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Integer(number) => Ok(number.to_string()),
        Value::Float(number) => Ok(number.to_string()),
        Value::Datetime(time) => Ok(time.to_string()),
        Value::Boolean(flag) => Ok(flag.to_string()),
        _ => Err(format!("expected text or a number, not a {}", value.type_str())),
    }
}
