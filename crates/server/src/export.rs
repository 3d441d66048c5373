//! `loa-server export`.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;

use anyhow::bail;
use clap::Args;
use loa_jobs::{FileError, Origin, Overwrite};
use loa_notation::Notation;
use loa_rules::Rules;
use loa_wording::{counted, listed};

use crate::log;
use crate::store::Store;

/// Write the finished games for `loa train`, `loa elo` and `loa analyze`, even while the server runs
#[derive(Args)]
pub struct Export {
    /// The server's folder
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// The file to write, which ends in .pgn or .sgf
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Only the games under this rule set: standard, olympiad or playstrategy
    #[arg(long)]
    rules: Option<Rules>,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
}

impl Export {
    pub fn run(self) -> anyhow::Result<()> {
        let notation = self.notation()?;
        let store = Store::open_to_read(&self.data)?;
        // An earlier export may hold games that have since been deleted, so it is never replaced unasked.
        let overwrite = Overwrite::new(self.force).reading([Store::path(&self.data)]);
        let mut file = overwrite.create(&self.out, || Origin::Other("it exists already".into()))?;
        let mut games = 0;
        let mut rule_sets = BTreeSet::new();
        let mut text = String::new();
        store.each_finished(|number, game| {
            let record = game.record(number);
            if self.rules.is_none_or(|rules| rules == record.rules) {
                text.clear();
                notation.write(&mut text, &record);
                file.write_all(text.as_bytes()).map_err(FileError::on("write", &self.out))?;
                games += 1;
                rule_sets.insert(record.rules);
            }
            Ok(())
        })?;
        file.commit()?;
        writeln!(std::io::stdout(), "Wrote {} to {}.", counted(games, "game"), self.out.display())?;
        if rule_sets.len() > 1 {
            log(format_args!(
                "warning: the games are under several rule sets ({}), and `loa elo` rates one at a time\n\
                 hint: --rules writes one of them",
                listed(rule_sets, Rules::ALL.len())
            ));
        }
        Ok(())
    }

    fn notation(&self) -> anyhow::Result<Notation> {
        match self.out.extension().and_then(|extension| extension.to_str()).map(str::to_ascii_lowercase).as_deref() {
            Some("pgn") => Ok(Notation::Pgn),
            Some("sgf") => Ok(Notation::Sgf),
            _ => bail!(
                "{} does not end in .pgn or .sgf\nhint: `loa convert` turns either into Parquet or CSV",
                self.out.display()
            ),
        }
    }
}
