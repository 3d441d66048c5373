//! Fuzz targets. Each gives any bytes to a parser, and checks whatever the parser accepts.
//!
//! `scripts/fuzz.sh` searches for inputs that fail. Keep one that did under `seeds/`, where the tests replay it.

mod console;
mod files;
mod text;
mod ugi;

/// Panics if it finds a fault.
pub type Target = fn(&[u8]);

/// Every target, by the name of its folder under `seeds/`.
pub const TARGETS: [(&str, Target); 11] = [
    ("fen", text::fen),
    ("moves", text::moves),
    ("players", text::players),
    ("pgn", files::pgn_and_sgf),
    ("lists", files::lists),
    ("books", files::books),
    ("tables", files::tables),
    ("weights", files::weights),
    ("ugi-commands", ugi::commands),
    ("ugi-replies", ugi::replies),
    ("console", console::session),
];

#[test]
fn every_seed_and_finding_passes() {
    for (name, target) in TARGETS {
        let seeds = std::fs::read_dir(format!("{}/seeds/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let replayed = seeds.map(|seed| target(&std::fs::read(seed.unwrap().path()).unwrap())).count();
        assert!(replayed > 0, "{name} has no seeds");
    }
}
