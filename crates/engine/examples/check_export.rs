//! Checks that this build of the engine agrees with an export's vectors, and prints the signature of its search.
//!
//!     cargo run --release -p loa-engine --example check_export -- FOLDER

use std::error::Error;
use std::path::PathBuf;

use loa_engine::api::Engine;
use loa_engine::{Params, search_signature};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("give the folder of an export")?);
    let mut engine = Engine::open(&folder)?;
    for (name, contents) in engine.export().into_iter().filter(|(name, _)| name.ends_with("vectors.json")) {
        if std::fs::read(folder.join(name))? != contents {
            return Err(format!("this build disagrees with {name}").into());
        }
    }
    println!("{}", search_signature(engine.weights(), &Params::default()));
    Ok(())
}
