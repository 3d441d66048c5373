//! These need an adapter. scripts/gpu-check.sh runs them on a card or on software Vulkan.

use super::Gpu;
use crate::net::processor::Processor;
use crate::net::tests::{
    assert_layers_match, assert_layers_match_plain_operations, assert_updates_match_burns_adamw, cpu,
};

#[test]
fn logits_and_gradients_match_plain_tensor_operations() {
    for (width, batch) in [(32, 1), (32, 7), (96, 300), (64, 513), (32, 2100)] {
        assert_layers_match_plain_operations(&Gpu::open(width, batch).unwrap(), width, batch);
    }
}

#[test]
fn logits_and_gradients_match_the_cpus_at_full_size() {
    for (width, batch) in [(64, 16_384), (32, 16_899), (160, 4099), (512, 1031), (1024, 257)] {
        assert_layers_match(
            &Gpu::open(width, batch).unwrap(),
            |weights, samples| cpu().layers(weights, samples),
            width,
            batch,
        );
    }
}

#[test]
fn fused_update_matches_burns_adamw() {
    assert_updates_match_burns_adamw(&Gpu::open(32, 1).unwrap());
}

#[test]
fn batch_that_does_not_fit_is_refused_and_leaves_the_card_usable() {
    for (width, batch, cause) in [(32, 1 << 40, "launch at once"), (1 << 17, 2_000_000, "cannot spare")] {
        let error = Gpu::open(width, batch).err().expect("no card has that much room").to_string();
        assert!(error.contains(cause) && error.contains("lower --batch"), "{error}");
    }
    assert_layers_match_plain_operations(&Gpu::open(32, 9).unwrap(), 32, 9);
}
