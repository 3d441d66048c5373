use loa_referee::{GameSettings, Openings, Reserve};

use crate::selfplay::with_weights;

#[test]
fn a_book_is_the_same_on_any_number_of_threads_and_has_no_repeats() {
    let sandbox = with_weights();
    for threads in [1, 3] {
        sandbox.run(&format!("openings --count 40 --judge distance.toml --out {threads}.txt --threads {threads}"));
    }
    assert_eq!(sandbox.read("1.txt"), sandbox.read("3.txt"));
    assert_eq!(Openings::read(&sandbox.path("1.txt"), &GameSettings::default(), 0, None).unwrap().count(), Some(40));
}

#[test]
fn too_few_openings_or_an_input_as_the_output_writes_nothing() {
    let sandbox = with_weights();
    let tiny = "--start 'L6l/8/8/8/8/8/8/l6L w' --judge distance.toml";
    sandbox.refuses(&format!("openings {tiny} --count 100000 --out book.txt"), 1, &["there are only"]);
    assert!(!sandbox.path("book.txt").exists());
    sandbox.refuses("openings --judge distance.toml --out ./distance.toml", 1, &["it is an input"]);
}

#[test]
fn the_shipped_book_is_large_distinct_and_apart_from_training() {
    let (path, settings) = (concat!(env!("CARGO_MANIFEST_DIR"), "/data/book.txt"), GameSettings::default());
    let (book, reserve) = (Openings::read(path.as_ref(), &settings, 1, None).unwrap(), Reserve::new(settings.start));
    assert_eq!((book.count(), book.duplicates()), (Some(20_000), 0));
    assert!((0..20_000).all(|index| reserve.holds(book.get(index).unwrap().position())));
}
