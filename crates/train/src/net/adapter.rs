//! Finds the graphics card.

use std::sync::LazyLock;

use burn::tensor::Device;
use burn::tensor::wgpu::WgpuInitError;
use burn::tensor::wgpu::wgpu::DeviceType;
use cubecl_environment::stream::{StreamPolicy, set_policy};

use super::learner::Adapter;
use crate::TrainError;

/// CubeCL's own way to choose among adapters.
const CHOICE: &str = "CUBECL_WGPU_DEFAULT_DEVICE";

/// A process can set up a device only once, and `loa run` trains many times.
static ADAPTER: LazyLock<Result<Adapter, String>> = LazyLock::new(find);

pub(super) fn get() -> Result<&'static Adapter, TrainError> {
    ADAPTER.as_ref().map_err(|cause| {
        TrainError::Device(format!("no GPU can be used: {cause}; install its Vulkan driver, or use --device cpu"))
    })
}

fn find() -> Result<Adapter, String> {
    // By default each thread gets a pool of the card's memory for good, and every training runs on a new thread.
    set_policy(StreamPolicy::Single);
    let (device, setup) = Device::wgpu_options().init_with_setup().map_err(|error| match error {
        WgpuInitError::AdapterUnavailable { .. } => match std::env::var(CHOICE) {
            Ok(choice) => format!("there is no adapter `{choice}`, which {CHOICE} asks for"),
            Err(_) => "none was found".into(),
        },
        other => other.to_string(),
    })?;
    let info = setup.adapter.get_info();
    // Emulation is far slower than `--device cpu`, so it is used only when asked for by name.
    if info.device_type == DeviceType::Cpu && std::env::var_os(CHOICE).is_none() {
        return Err(format!("the only adapter, {}, is emulated on the processor", info.name));
    }
    Ok(Adapter { device, name: format!("{} ({:?})", info.name, info.backend) })
}
