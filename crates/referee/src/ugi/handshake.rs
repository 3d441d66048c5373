//! Starting an outside engine, learning its options and setting them.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use loa_engine::ugi::{DeclaredOption, Dialect, first_word};
use loa_rules::Ending;
use loa_wording::{excerpt, listed, nearest_name};

use super::OutsideEngine;
use super::connection::{Breakdown, Connection, Deadline};
use crate::{Entrant, TurnError};

/// The least time that an engine gets to answer `ugi` or `isready`. A short timeout is meant for moves, and a busy
/// machine may take this long to start any program.
const SHORTEST_HANDSHAKE: Duration = Duration::from_secs(2);
/// An engine that has not finished the handshake after this long is asked whether it is listening.
const SILENCE: Duration = Duration::from_secs(1);
/// The most options that a hint lists.
const OPTIONS_LISTED: usize = 10;

pub(super) fn handshake_time(entrant: &Entrant) -> Duration {
    entrant.timeout().max(SHORTEST_HANDSHAKE)
}

/// Starts the engine and sets its options. It also gives the options that the engine declares.
pub(super) fn launch(entrant: &Entrant, engine: &OutsideEngine) -> Result<(Connection, Vec<DeclaredOption>), String> {
    let mut connection = Connection::open(&mut engine.command()?, entrant.name(), engine.log.as_ref())
        .map_err(|error| format!("it cannot be started: {error}"))?;
    let never = AtomicBool::new(false);
    let dialect = engine.dialect;
    let mut declared = Vec::new();

    let deadline = Deadline::from_now(handshake_time(entrant), &never);
    let spoken = greet(&mut connection, dialect, deadline, &mut declared)
        .map_err(|breakdown| describe(&ok(dialect), dialect, connection.explain(breakdown, deadline, Ending::Hang)))?;
    if spoken != dialect {
        let [asked, spoken] = [dialect.name(), spoken.name()];
        return Err(format!(
            "it ignores `{asked}` but answers `{spoken}`\nhint: write {spoken}:COMMAND for this engine"
        ));
    }

    let options = engine.options.iter().map(|(name, value)| set_option(&declared, name, value));
    let request = options.collect::<Result<String, _>>()? + "isready\n";
    let deadline = Deadline::from_now(handshake_time(entrant), &never);
    connection
        .ask(&request, deadline, |line| (line == "readyok").then_some(()))
        .map_err(|breakdown| describe("readyok", dialect, connection.explain(breakdown, deadline, Ending::Hang)))?;
    Ok((connection, declared))
}

/// Opens the handshake, collects the options, and gives the dialect in which the engine answered.
///
/// Silence may mean that the engine is still loading, or that it ignored the command. Only in the second case does it
/// answer `isready` first, and only then is it tried in the other dialect.
fn greet(
    connection: &mut Connection,
    dialect: Dialect,
    deadline: Deadline,
    declared: &mut Vec<DeclaredOption>,
) -> Result<Dialect, Breakdown> {
    let mut read_ok = |line: &str| {
        if let ("option", rest) = first_word(line) {
            declared.extend(DeclaredOption::read(rest));
        }
        Dialect::ALL.into_iter().find(|dialect| line.strip_suffix("ok") == Some(dialect.name()))
    };
    match connection.ask(&format!("{}\n", dialect.name()), deadline.at_most(SILENCE), &mut read_ok) {
        Err(Breakdown::Late) => {}
        answer => return answer,
    }
    let first_answer = connection.ask("isready\n", deadline, |line| match line {
        "readyok" => Some(None),
        _ => read_ok(line).map(Some),
    })?;
    let Some(spoken) = first_answer else {
        return connection.ask(&format!("{}\n", other(dialect).name()), deadline, read_ok);
    };
    // Its `readyok` is still to come, and must not pass for the answer to a later request.
    connection.ask("", deadline.restarted(), |line| (line == "readyok").then_some(spoken))
}

fn other(dialect: Dialect) -> Dialect {
    if dialect == Dialect::Ugi { Dialect::Uci } else { Dialect::Ugi }
}

fn ok(dialect: Dialect) -> String {
    format!("{}ok", dialect.name())
}

fn describe(awaited: &str, dialect: Dialect, failure: TurnError) -> String {
    let TurnError::Fault(fault) = failure else { unreachable!("nothing interrupts a handshake") };
    let hint = if fault.ending == Ending::Hang { "\nhint: if it is slow to start, raise --timeout" } else { "" };
    format!("it never said `{awaited}` in the {} handshake: {fault}{hint}", dialect.name().to_uppercase())
}

/// The `setoption` line that gives a declared option this value.
pub(super) fn set_option(declared: &[DeclaredOption], name: &str, value: &str) -> Result<String, String> {
    let Some(option) = declared.iter().find(|option| option.name.eq_ignore_ascii_case(name)) else {
        let names = || declared.iter().map(|option| excerpt(&option.name));
        let hint = match nearest_name(name, names()) {
            Some(nearest) => format!("the nearest is `{nearest}`"),
            None if declared.is_empty() => "it declares no options".into(),
            None => format!("it declares {}", listed(names(), OPTIONS_LISTED)),
        };
        return Err(format!("it has no option `{}`\nhint: {hint}", excerpt(name)));
    };
    option.setoption_line(value)
}
