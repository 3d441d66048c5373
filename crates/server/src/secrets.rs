//! Tokens, IDs and invites.

use std::sync::LazyLock;

use data_encoding::{Encoding, HEXLOWER, Specification};
use serde::Deserialize;
use sha2::{Digest, Sha256};

/// What the database holds in place of a token or an address.
pub type Hash = [u8; 32];

/// Crockford's base 32, which has no letters that could be taken for digits.
static BASE_32: LazyLock<Encoding> = LazyLock::new(|| {
    let symbols = "0123456789ABCDEFGHJKMNPQRSTVWXYZ".into();
    Specification { symbols, ..Specification::new() }.encoding().expect("there are 32 distinct symbols")
});

pub fn random<const BYTES: usize>() -> [u8; BYTES] {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).expect("the system has random numbers");
    bytes
}

/// 80 random bits, since whoever knows the ID may watch.
pub fn new_id() -> String {
    BASE_32.encode(&random::<10>()).to_ascii_lowercase()
}

/// 40 random bits, which is short enough to read out. The limit on attempts keeps it from being guessed.
pub fn new_invite() -> String {
    BASE_32.encode(&random::<5>())
}

/// An invite as it was issued, from one as a person typed it.
pub fn plain_invite(typed: &str) -> String {
    let symbols: String = typed.chars().filter(|&c| !c.is_whitespace() && c != '-').collect();
    symbols.to_ascii_uppercase().replace('O', "0").replace(['I', 'L'], "1")
}

pub fn token_hash(token: &str) -> Hash {
    Sha256::digest(token).into()
}

/// A client's own random name for the seat that it asks for, which makes the request safe to repeat.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Key(String);

impl TryFrom<String> for Key {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if (16..=128).contains(&text.len()) { Ok(Self(text)) } else { Err("a key is 16 to 128 random characters") }
    }
}

/// The random number of one database.
#[derive(Clone, Copy)]
pub struct Secret(pub Hash);

impl Secret {
    /// The same key always gives the same token, so a repeated request can be answered though no token is stored.
    pub fn token(&self, key: Option<&Key>) -> String {
        HEXLOWER.encode(&key.map_or_else(random, |key| self.hash("token:", &key.0)))
    }

    /// What stands for a client's address while its games are counted.
    pub fn pseudonym(&self, address: &str) -> Hash {
        self.hash("client:", address)
    }

    fn hash(&self, purpose: &str, text: &str) -> Hash {
        Sha256::new().chain_update(purpose).chain_update(Sha256::digest(text)).chain_update(self.0).finalize().into()
    }
}

#[test]
fn an_invite_survives_being_read_out() {
    assert_eq!(plain_invite(" 7kq2-mOil "), "7KQ2M011");
    let invite = new_invite();
    assert_eq!((invite.len(), plain_invite(&invite)), (8, invite));
}
