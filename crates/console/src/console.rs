//! Carrying out commands. One that is refused changes nothing.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use loa_jobs::Overwrite;
use loa_rules::{Game, Move};

use crate::command::Command;
use crate::list::Saver;
use crate::opponent::Opponent;
use crate::{list, text};

/// A game against an [`Opponent`], which is shown on the output `W`.
pub struct Console<W> {
    game: Game,
    opponent: Opponent,
    saver: Saver,
    is_verbose: bool,
    output: W,
}

/// Why a command was not carried out.
enum Halt {
    /// A message for the person, after which the console goes on.
    Refused(String),
    Output(io::Error),
}

impl From<String> for Halt {
    fn from(message: String) -> Self {
        Self::Refused(message)
    }
}

type Done = Result<(), Halt>;

impl<W: Write> Console<W> {
    /// `overwrite` says which files a saved list may replace.
    pub fn new(game: Game, opponent: Opponent, overwrite: Overwrite, output: W) -> Self {
        Self { game, opponent, saver: Saver::new(overwrite), is_verbose: false, output }
    }

    /// Prints the banner and the board.
    pub fn greet(&mut self) -> io::Result<()> {
        writeln!(self.output, "{}\nYour opponent is {}. Type h for help.", text::BANNER, self.opponent.name())?;
        self.obey(Command::Board)
    }

    /// Carries out a command. It fails only if the output does.
    pub fn obey(&mut self, command: Command) -> io::Result<()> {
        let done = match command {
            Command::Nothing | Command::Quit => Ok(()),
            Command::Move { mv, wants_reply } => self.human_move(mv, wants_reply),
            Command::ComputerMove => self.computer_move(),
            Command::Depth(value) => self.set("depth", value, Opponent::depth),
            Command::Width(_) if self.opponent.width().is_none() => self.say("Only the classic player has a width."),
            Command::Width(value) => self.set("width", value, Opponent::width),
            Command::Evaluate => self.say(text::evaluation(self.game.position())),
            Command::List(file) => self.list(file.as_deref()),
            Command::Execute(file) => self.execute(&file),
            Command::Verbose => {
                self.is_verbose = !self.is_verbose;
                self.say(if self.is_verbose { "Searches will be reported." } else { "Searches will not be reported." })
            }
            Command::NewGame => {
                self.game.restart(self.game.start(), self.game.rules());
                self.opponent.next_game();
                self.saver.next_game();
                self.show()
            }
            Command::Undo => self.undo(),
            Command::Board => self.show(),
            Command::Rules => self.say(text::rules(self.game.rules())),
            Command::Help => self.say(text::HELP),
        };
        match done {
            Ok(()) => Ok(()),
            Err(Halt::Refused(message)) => writeln!(self.output, "{message}"),
            Err(Halt::Output(error)) => Err(error),
        }
    }

    fn say(&mut self, line: impl Display) -> Done {
        writeln!(self.output, "{line}").map_err(Halt::Output)
    }

    /// Prints the board, and then says how the game ended or makes a forced pass.
    fn show(&mut self) -> Done {
        self.say(text::board(self.game.position()))?;
        while self.game.legal_moves()[..] == [Move::PASS] {
            self.say(format!("{} has no move and passes.", self.game.position().side().letter()))?;
            self.game.play(Move::PASS);
        }
        text::ending(&self.game).map_or(Ok(()), |ending| self.say(ending))
    }

    fn check_unfinished(&self) -> Done {
        let over = |ending| format!("The game is over. {ending} Type u to take a move back, or i for a new game.");
        text::ending(&self.game).map_or(Ok(()), |ending| Err(over(ending).into()))
    }

    fn human_move(&mut self, mv: Move, wants_reply: bool) -> Done {
        self.check_unfinished()?;
        let position = *self.game.position();
        self.game.try_play(mv).map_err(|illegal| format!("No move {}: {illegal}.", text::digits(&position, mv)))?;
        self.show()?;
        // After a pass, either side may move twice.
        while wants_reply && self.game.outcome().is_none() && self.game.position().side() != position.side() {
            self.computer_move()?;
        }
        Ok(())
    }

    fn computer_move(&mut self) -> Done {
        self.check_unfinished()?;
        let answer = self.opponent.answer(&self.game)?;
        let position = *self.game.position();
        if self.is_verbose {
            self.say(&answer.report)?;
        }
        self.say(format!("{} moves {}.", position.side().letter(), text::digits(&position, answer.best)))?;
        self.game.play(answer.best);
        self.show()
    }

    /// A pass was nobody's choice, so it goes with the move that forced it.
    fn undo(&mut self) -> Done {
        let last_choice = self.game.moves().iter().rposition(|mv| !mv.is_pass());
        let plies = last_choice.ok_or_else(|| "There is no move to take back.".to_owned())?;
        while self.game.moves().len() > plies {
            self.game.undo();
        }
        self.show()
    }

    fn set<T: ToString>(&mut self, key: &str, value: Option<String>, get: fn(&Opponent) -> Option<T>) -> Done {
        let shown = |opponent: &Opponent| get(opponent).map_or("not limited".into(), |value| value.to_string());
        let old = shown(&self.opponent);
        let Some(value) = value else { return self.say(format!("The search {key} is {old}.")) };
        self.opponent.set(key, &value)?;
        self.say(format!("Old search {key} is {old}.\nNew search {key} is {}.", shown(&self.opponent)))
    }

    fn list(&mut self, file: Option<&Path>) -> Done {
        match file {
            _ if self.game.moves().is_empty() => self.say("There is no move to list."),
            None => write!(self.output, "{}", list::of(&self.game)).map_err(Halt::Output),
            Some(path) => {
                self.saver.save(&self.game, path)?;
                self.say(format!("The list is in {}.", path.display()))
            }
        }
    }

    fn execute(&mut self, path: &Path) -> Done {
        self.check_unfinished()?;
        // A list holds its own passes, so one that was made here unasked is left to it.
        let mut from = self.game.clone();
        if from.moves() == [Move::PASS] {
            from.undo();
        }
        let hint =
            if from.moves().is_empty() { "" } else { " A list goes on from this position; i starts a new game." };
        self.game = list::played_on(&from, path).map_err(|cause| format!("{cause}\nNo move was played.{hint}"))?;
        self.show()
    }
}
