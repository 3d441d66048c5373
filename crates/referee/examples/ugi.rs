//! The engine over UGI, without the rest of `loa`: a version to test that builds in seconds.
//!
//! `cargo run --release -p loa-referee --example ugi -- data/net.safetensors,hash=64`

use std::{env, error::Error, io};

use loa_referee::{Entrant, Shipped, serve};

fn main() -> Result<(), Box<dyn Error>> {
    let spec = env::args().nth(1).ok_or("give a player: classic, or the path of a weights file")?;
    let entrant = Entrant::resolve(&spec.parse()?, &Shipped::default())?;
    Ok(serve(&entrant, io::stdin().lock(), io::stdout())?)
}
