use std::fmt;

/// An Elo and its 95% interval, as every report words them. A figure that the games do not determine is `None`.
///
/// ```
/// use loa_arena::EloInterval;
///
/// let interval = EloInterval { elo: Some(55.6), low: Some(-0.2), high: Some(111.4) };
/// assert_eq!(interval.to_string(), "+56 [+0, +111]");
/// assert_eq!(format!("{:.1}", EloInterval { high: None, ..interval }), "above -0.2");
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EloInterval {
    /// The estimate. Without it, only the interval is shown.
    pub elo: Option<f64>,
    /// The lower end.
    pub low: Option<f64>,
    /// The upper end.
    pub high: Option<f64>,
}

impl fmt::Display for EloInterval {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let decimals = f.precision().unwrap_or(0);
        let [elo, low, high] = [self.elo, self.low, self.high].map(|elo| Some(signed(elo?, decimals)));
        match (elo, low, high) {
            (Some(elo), Some(low), Some(high)) => write!(f, "{elo} [{low}, {high}]"),
            (None, Some(low), Some(high)) => write!(f, "[{low}, {high}]"),
            (_, Some(low), None) => write!(f, "above {low}"),
            (_, None, Some(high)) => write!(f, "below {high}"),
            (_, None, None) => f.write_str("unknown"),
        }
    }
}

/// An Elo with its sign. One that rounds to zero gets a plus.
pub fn signed(elo: f64, decimals: usize) -> String {
    let scale = 10f64.powi(decimals as i32);
    format!("{:+.decimals$}", (elo * scale).round() / scale + 0.0)
}
