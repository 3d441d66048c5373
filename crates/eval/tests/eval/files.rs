use loa_eval::{Architecture, Linear, Net, Weights};
use rand::RngExt;

use crate::{net_parts, rng, tied};

fn small_net() -> Weights {
    let mut rng = rng(5);
    Net::new(net_parts(Architecture::windows(32), || rng.random_range(-9..=9), || 7)).unwrap().into()
}

fn net_with_policy() -> Weights {
    let mut rng = rng(7);
    Net::new(net_parts(tied("windows", 128), || rng.random_range(-9..=9), || 7)).unwrap().into()
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    Weights::from_bytes(bytes.as_ref()).unwrap_err().to_string()
}

#[test]
fn weights_round_trip_to_the_same_bytes() {
    for weights in [small_net(), net_with_policy(), Linear::classic_distance().into()] {
        let read = Weights::from_bytes(&weights.to_bytes()).unwrap();
        assert_eq!((read.to_bytes(), read), (weights.to_bytes(), weights));
    }
}

#[test]
fn linear_weights_read_as_editors_save_them() {
    let text = "[Weights]\r\nDistance_Us = -400.0\r\n\r\ndistance_them=+400 # mine\r\n";
    let utf16: Vec<u8> = "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into(), format!("\u{feff}{text}").into_bytes(), utf16] {
        let Ok(Weights::Linear(linear)) = Weights::from_bytes(&bytes) else { panic!("{}", refusal(bytes)) };
        assert_eq!(linear.weights(), Linear::classic_distance().weights());
    }
}

#[test]
fn bad_linear_weights_name_the_line_and_the_cause() {
    for (text, cause) in [
        ("[weights]\nquad_us = 1", "line 2: `quad_us` is not a feature\nhint: the nearest is `quads_us`"),
        ("[weights]\nzzz = 1", "hint: `loa inspect linear` lists"),
        ("[weights]\nquads_us = 1.5", "line 2: quads_us must be a whole number"),
        ("[weights]\nquads_us = nan", "must be a whole number"),
        ("[weights]\nquads_us = 99999999999", "is beyond"),
        ("[weights]\nquads_us = 1\nQUADS_US = 2", "set twice"),
        ("divisor = 0\n[weights]", "divisor must be from 1"),
        ("format = 2\nlayers = 3", "format version 2"),
        ("quads_us = 1", "[weights] table"),
        ("", "[weights] table"),
    ] {
        assert!(refusal(text).contains(cause), "{}", refusal(text));
    }
}

#[test]
fn damaged_or_newer_net_is_refused() {
    let bytes = small_net().to_bytes();
    assert!(refusal(&bytes[..bytes.len() - 1]).contains("damaged or cut short"));
    let mut flipped = bytes.clone();
    flipped[100_000] ^= 1;
    assert!(refusal(flipped).contains("checksum"));
    let mut newer = bytes.clone();
    newer[bytes.windows(10).position(|window| window == br#"format\":1"#).unwrap() + 9] = b'3';
    assert!(refusal(newer).contains("format version 3"));
}

#[test]
fn net_that_could_overflow_is_refused() {
    assert!(Net::new(net_parts(Architecture::windows(32), || 641, || 0)).is_err());
    assert!(Net::new(net_parts(Architecture::windows(32), || 0, || -129)).is_err());
    assert!(Net::new(net_parts(tied("windows,lines", 128), || 357, || 0)).is_err());
    assert!(Architecture { tied: false, ..tied("lines", 1024) }.check().is_err() && tied("lines", 64).check().is_err());
    assert!(Net::new(net_parts(Architecture::windows(48), || 0, || 0)).is_err());
}

#[test]
fn mutated_files_are_refused_or_usable() {
    let mut rng = rng(6);
    for weights in [small_net(), net_with_policy(), Linear::classic_distance().into()] {
        let original = weights.to_bytes();
        for _ in 0..1000 {
            let mut bytes = original.clone();
            for _ in 0..rng.random_range(1..4) {
                bytes[rng.random_range(0..original.len().min(700))] = rng.random_range(0..128);
            }
            if let Ok(read) = Weights::from_bytes(&bytes) {
                assert_eq!(Weights::from_bytes(&read.to_bytes()).unwrap(), read);
            }
        }
    }
}
