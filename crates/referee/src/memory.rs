//! Keeps the transposition tables of all the players in this process within the machine's memory.
//!
//! The system grants more memory than it has, and ends the process when too much of it is used. So asking for a table
//! does not show that it fits.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};

use loa_engine::SearchSettings;
use sysinfo::System;

static CLAIMED_MIB: AtomicU64 = AtomicU64::new(0);

/// Where the system does not say, nothing is refused.
static MACHINE_MIB: LazyLock<u64> = LazyLock::new(|| machine_bytes().map_or(u64::MAX, |bytes| bytes >> 20));

fn machine_bytes() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    let bytes = system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory);
    (bytes > 0).then_some(bytes)
}

/// One table's share of the memory, which is given back when this is dropped.
pub(crate) struct Claim(u64);

impl Claim {
    /// A table of the default size is never refused, since a small search touches little of it.
    pub fn new(settings: &SearchSettings) -> Result<Self, String> {
        let claim = Self(settings.hash_mib as u64);
        let total = CLAIMED_MIB.fetch_add(claim.0, Ordering::Relaxed) + claim.0;
        if settings.hash_mib <= SearchSettings::default().hash_mib || total <= *MACHINE_MIB {
            return Ok(claim);
        }
        Err(does_not_fit(settings, &format!("the tables would take {total} MiB of this machine's {}", *MACHINE_MIB)))
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        CLAIMED_MIB.fetch_sub(self.0, Ordering::Relaxed);
    }
}

pub(crate) fn does_not_fit(settings: &SearchSettings, cause: &str) -> String {
    format!(
        "a transposition table of {} MiB does not fit: {cause}\nhint: lower `hash`; each game that is played at once has its own tables",
        settings.hash_mib
    )
}

#[test]
fn tables_that_together_exceed_the_machine_are_refused_until_one_is_given_back() {
    let most = SearchSettings { hash_mib: (*MACHINE_MIB * 2 / 3) as usize, ..SearchSettings::default() };
    let first = Claim::new(&most).unwrap();
    assert!(Claim::new(&most).err().unwrap().contains("does not fit"));
    drop(first);
    assert!(Claim::new(&most).is_ok());
}
