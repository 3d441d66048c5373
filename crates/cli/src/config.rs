//! Config files. Each key becomes the flag of that name, so settings are declared and checked in one place.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command, Parser};
use toml::{Spanned, Value};

use crate::app::Usage;

const MAX_BYTES: u64 = 1 << 20;
/// The arguments that name a config: the global flag, and `loa run`'s positional one.
const CONFIG_IDS: [&str; 2] = ["config", "recipe"];
/// The one table that is not a player.
const SECTION: &str = "slurm";

/// Parses the command line over the config that it names. Bad flags exit, as clap's do.
pub fn parse<T: Parser>(mut words: Vec<OsString>) -> Result<T, Usage> {
    let mut root = T::command();
    root.build();
    if let Ok(given) = T::command().ignore_errors(true).try_get_matches_from(&words)
        && let Some((name, given)) = given.subcommand()
        && let Some(command) = root.find_subcommand(name)
    {
        for path in CONFIG_IDS.iter().filter_map(|id| given.try_get_one::<PathBuf>(id).ok()?).take(1) {
            let (flags, positionals) = read(path, command, given)?;
            let end_of_flags = words.iter().position(|word| word == "--").unwrap_or_else(|| {
                words.push("--".into());
                words.len() - 1
            });
            words.splice(end_of_flags..end_of_flags, flags.into_iter().map(OsString::from));
            words.extend(positionals.into_iter().map(OsString::from));
        }
    }
    Ok(T::parse_from(words))
}

/// The flags and the positional arguments that a config adds to those `given`.
fn read(path: &Path, command: &Command, given: &ArgMatches) -> Result<(Vec<String>, Vec<String>), Usage> {
    let text = loa_jobs::read_text(path, MAX_BYTES).map_err(|error| Usage(error.to_string()))?;
    let table: BTreeMap<Spanned<String>, Value> = toml::from_str(&text)
        .map_err(|error| Usage(format!("{}: {}", path.display(), error.to_string().trim_end())))?;
    let is_given = |arg: &Arg| given.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine);
    let conflict = |a: &Arg, b: &Arg| command.get_arg_conflicts_with(a).contains(&b);

    let (mut flags, mut positionals, mut seen) = (Vec::new(), BTreeMap::new(), Vec::new());
    for (line, key, value) in entries(&text, table) {
        let refuse = |cause: String| Usage(format!("{}, line {line}: {cause}", path.display()));
        let arg = find_argument(command, &key).map_err(refuse)?;
        if seen.contains(&arg) {
            return Err(refuse(format!("`{}` is set twice", key_of(arg))));
        }
        seen.push(arg);
        let words = words_for(arg, &value).map_err(|cause| refuse(format!("{key}: {cause}")))?;
        if settings(command)
            .any(|other| is_given(other) && (other == arg || conflict(arg, other) || conflict(other, arg)))
        {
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
    let (mut entries, mut line, mut counted) = (Vec::new(), 1, 0);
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
    command.get_arguments().filter(|arg| arg.get_id() != "help" && !CONFIG_IDS.contains(&arg.get_id().as_str()))
}

fn key_of(arg: &Arg) -> String {
    arg.get_long().unwrap_or(arg.get_id().as_str()).replace('_', "-")
}

fn find_argument<'a>(command: &'a Command, key: &str) -> Result<&'a Arg, String> {
    let plain = key.to_lowercase().replace('_', "-");
    settings(command).find(|arg| key_of(arg) == plain).ok_or_else(|| {
        let nearest = loa_rules::nearest_name(&plain, settings(command).map(key_of)).unwrap_or_default();
        let (key, name) = (loa_rules::excerpt(key), command.get_name());
        let in_section = nearest.strip_prefix(&format!("{SECTION}-")).map(|key| format!("`{key}`, under [{SECTION}]"));
        let nearest = in_section.unwrap_or(format!("`{nearest}`"));
        format!("`{key}` is not a setting of `loa {name}`\nhint: the nearest is {nearest}")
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
    if value.is_array() && !matches!(arg.get_action(), clap::ArgAction::Append) {
        values = vec![values.join(",")];
    }
    for value in &values {
        check_value(arg, value)?;
    }
    Ok(values
        .into_iter()
        .map(|value| arg.get_long().map_or(value.clone(), |long| format!("--{long}={value}")))
        .collect())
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
    Err(format!("`{}` is not a valid value: {cause}", loa_rules::excerpt(value)))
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
