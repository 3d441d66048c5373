//! What the operator chooses.

use std::net::IpAddr;
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use anyhow::ensure;
use clap::Args;
use loa_wording::excerpt;
use serde::Serialize;

#[derive(Args)]
// clap derives an empty argument group for a struct that flattens others, so `Option<Settings>` would always be `None`.
#[group(args = ["data"])]
pub struct Settings {
    /// The folder of the database, which is created if it does not exist
    #[arg(long, value_name = "DIR")]
    pub data: PathBuf,
    /// The port to listen on; 0 takes a free one
    #[arg(long, default_value_t = 8080)]
    pub port: u16,
    /// The address to listen on; 0.0.0.0 opens the server to the network
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    pub host: IpAddr,
    /// Also serve the game page from this folder
    #[arg(long, value_name = "DIR")]
    pub site: Option<PathBuf>,
    /// The address of a reverse proxy, whose X-Forwarded-For header is trusted
    #[arg(long, value_name = "ADDRESS")]
    pub proxy: Vec<IpAddr>,
    /// How long finished games are kept; older ones are deleted
    #[arg(long, value_name = "TIME", default_value = "forever")]
    pub keep: Retention,
    #[command(flatten)]
    pub patience: Timeouts,
    #[command(flatten)]
    pub limits: Quotas,
}

/// How long the server waits for players.
#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Waiting")]
pub struct Timeouts {
    /// How long the player to move may be absent before the opponent can claim a game with a clock
    #[arg(long, value_name = "TIME", default_value = "2m", value_parser = time)]
    pub claim_after: Duration,
    /// The same time for a game with no clock, or with a clock of over an hour
    #[arg(long, value_name = "TIME", default_value = "3d", value_parser = time)]
    pub claim_untimed_after: Duration,
    /// How long a game waits for its second player, and for each side's first move
    #[arg(long, value_name = "TIME", default_value = "1d", value_parser = time)]
    pub drop_after: Duration,
}

#[derive(Args, Clone, Copy, Serialize)]
#[command(next_help_heading = "Limits (a client is an IPv4 address or an IPv6 /64)")]
pub struct Quotas {
    /// Requests from one client
    #[arg(long, value_name = "N", default_value = "3000")]
    pub requests_per_minute: NonZeroU32,
    /// Attempts by one client to create, find or join a game, or to get a rematch
    #[arg(long, value_name = "N", default_value = "60")]
    pub seats_per_minute: NonZeroU32,
    /// Megabytes of the page's files that are sent to one client, counted before compression
    #[arg(long, value_name = "N", default_value = "500")]
    pub megabytes_per_minute: NonZeroU32,
    /// Open games of one client
    #[arg(long, value_name = "N", default_value_t = 100)]
    pub games_per_client: u32,
    /// Connections of one client
    #[arg(long, value_name = "N", default_value_t = 200)]
    pub connections_per_client: u32,
    /// Open games in all
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    pub max_games: u32,
    /// Connections in all
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    pub max_connections: u32,
}

/// How long finished games are kept, where `None` is for ever.
#[derive(Clone, Copy)]
pub struct Retention(pub Option<Duration>);

impl FromStr for Retention {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.eq_ignore_ascii_case("forever") { Ok(Self(None)) } else { time(text).map(Some).map(Self) }
    }
}

fn time(text: &str) -> Result<Duration, String> {
    const CENTURY: Duration = Duration::from_secs(100 * 366 * 86_400);
    let time = humantime::parse_duration(text).ok().filter(|time| (Duration::from_secs(1)..=CENTURY).contains(time));
    time.ok_or_else(|| format!("`{}` is not a time from 1s to 100y: write it as 90s, 5m, 12h or 30d", excerpt(text)))
}

impl Settings {
    /// Refuses a site that has no page, or that would publish the database.
    pub fn check_site(&self) -> anyhow::Result<()> {
        let Some(site) = &self.site else { return Ok(()) };
        ensure!(
            site.join("index.html").is_file(),
            "{} has no index.html\nhint: scripts/build-web.sh builds the page into target/web/site",
            site.display()
        );
        let data = std::path::absolute(&self.data)?;
        let nearest_existing = data.ancestors().find_map(|folder| folder.canonicalize().ok()).unwrap_or_default();
        ensure!(
            !nearest_existing.starts_with(site.canonicalize()?),
            "{} is inside the site, so anyone could download the database\nhint: give --data a folder elsewhere",
            self.data.display()
        );
        Ok(())
    }
}
