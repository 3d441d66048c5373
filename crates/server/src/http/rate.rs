//! How much of something each client may use in a minute.

use std::num::NonZeroU32;

use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

use super::clients::Client;
use crate::refusal::{Code, Refusal};

/// An allowance that may be used at once, and that refills steadily.
pub struct Rate {
    limiter: DefaultKeyedRateLimiter<Client>,
    whole: NonZeroU32,
    refusal: Refusal,
}

impl Rate {
    /// An allowance of `per_minute` of `what`, each of which is counted in `parts`.
    pub fn new(per_minute: NonZeroU32, parts: u32, what: &str) -> Self {
        let whole = per_minute.saturating_mul(at_least_one(parts));
        let refusal =
            Code::TooFast.because(format!("One address may make {per_minute} {what} a minute. Wait a moment."));
        Self { limiter: RateLimiter::keyed(Quota::per_minute(whole)), whole, refusal }
    }

    /// Uses up some parts. Asking for more than the whole allowance takes all of it.
    pub fn count(&self, client: Client, parts: u32) -> Result<(), Refusal> {
        match self.limiter.check_key_n(&client, at_least_one(parts).min(self.whole)) {
            Ok(Err(not_until)) => {
                let wait = not_until.wait_time_from(self.limiter.clock().now());
                Err(self.refusal.clone().retry_after(wait.as_secs() + 1))
            }
            _ => Ok(()),
        }
    }

    pub fn forget_idle_clients(&self) {
        self.limiter.retain_recent();
    }
}

fn at_least_one(number: u32) -> NonZeroU32 {
    NonZeroU32::new(number).unwrap_or(NonZeroU32::MIN)
}
