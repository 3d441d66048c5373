//! Putting the classic player's and outside engines' scores on our scale.

use loa_rules::Score;

/// The factors that may be given or fitted.
const RANGE: (f64, f64) = (1e-3, 1e3);

/// Reads a `--scale`.
pub(crate) fn parse(text: &str) -> Result<f64, String> {
    let scale = text.parse().ok().filter(|scale| (RANGE.0..=RANGE.1).contains(scale));
    scale.ok_or_else(|| format!("write a number from {} to {}", RANGE.0, RANGE.1))
}

/// Multiplies an estimate. Proven results are the same on every scale.
pub(crate) fn apply(score: Score, scale: f64) -> Score {
    let limit = f64::from(Score::MAX_ESTIMATE);
    if is_estimate(score) { Score((f64::from(score.0) * scale).round().clamp(-limit, limit) as i16) } else { score }
}

fn is_estimate(score: Score) -> bool {
    i32::from(score.0).abs() < Score::MAX_ESTIMATE
}

/// The factor under which scores best predict the points that followed them: logistic regression through the origin,
/// solved by bisection. It is rounded to three digits, so that it is the same on every platform.
pub(crate) fn fit(samples: &[(Score, f32)]) -> Option<f64> {
    let is_too_small = |scale: f64| {
        let slope = samples.iter().filter(|(score, _)| is_estimate(*score)).map(|&(score, points)| {
            let logit = f64::from(score.0) / f64::from(Score::PER_LOGIT);
            logit * (f64::from(points) - 1.0 / (1.0 + (-logit * scale).exp()))
        });
        slope.sum::<f64>() > 0.0
    };
    let (mut low, mut high) = RANGE;
    if !is_too_small(low) || is_too_small(high) {
        return None;
    }
    while high / low > 1.0001 {
        let middle = (low * high).sqrt();
        *(if is_too_small(middle) { &mut low } else { &mut high }) = middle;
    }
    format!("{low:.2e}").parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fit_finds_the_factor_that_made_the_results() {
        let samples: Vec<_> = (-100..100).map(|score| (Score(score), Score(score * 7).expected_points())).collect();
        assert_eq!(fit(&samples), Some(7.0));
    }

    #[test]
    fn scores_that_point_the_wrong_way_have_no_factor() {
        assert_eq!(fit(&[(Score(50), 0.0), (Score(-50), 1.0), (Score(10), 1.0)]), None);
    }
}
