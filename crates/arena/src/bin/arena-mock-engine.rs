//! The referee's misbehaving engine, built here for the arena's tests.

fn main() {
    loa_referee::mock::main();
}
