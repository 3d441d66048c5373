//! The readers and writers of game files as WebAssembly.
