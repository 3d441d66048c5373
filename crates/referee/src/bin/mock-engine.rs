//! The misbehaving UGI engine that the tests play against.

fn main() {
    loa_referee::mock::main();
}
