//! A forest plot, whose rows a page can set beside the rows of a table.

use std::fmt::Write;
use std::ops::Range;

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;
use plotters::style::RGBColor;

use crate::{COLOURS, GRID, MUTED, padded, tick};

/// As many as a phone has room for.
const MAX_TICKS: usize = 6;

/// A horizontal axis that several intervals share. Its pictures stretch to any width, and their text keeps its size.
#[derive(Clone, Debug)]
pub struct IntervalAxis {
    range: Range<f64>,
    ticks: Vec<f64>,
}

impl IntervalAxis {
    /// An axis that covers these values.
    pub fn new(values: impl IntoIterator<Item = f64>) -> Self {
        let range = padded(values.into_iter().filter(|value| value.is_finite()), 0.07);
        Self { ticks: RangedCoordf64::from(range.clone()).key_points(MAX_TICKS), range }
    }

    fn percent(&self, value: f64) -> f64 {
        (100.0 * (value - self.range.start) / (self.range.end - self.range.start)).clamp(0.0, 100.0)
    }

    /// The labels of the ticks, as an `<svg>` element.
    pub fn ticks_to_svg(&self) -> String {
        let mut labels = String::new();
        for &value in &self.ticks {
            let x = self.percent(value);
            let _ = write!(labels, r#"<text x="{x:.2}%" y="14">{}</text>"#, tick(value));
        }
        let style = format!(r#"font-size="12" font-weight="400" text-anchor="middle" fill="{}""#, hex(MUTED));
        format!(r#"<svg width="100%" height="18" overflow="visible" {style}>{labels}</svg>"#)
    }

    /// A value and its interval, as an `<svg>` element. An end that is `None` runs on to the edge, dashed.
    pub fn interval_to_svg(&self, value: f64, low: Option<f64>, high: Option<f64>) -> String {
        let mut svg = String::from(r#"<svg width="100%" height="16">"#);
        let grid = hex(GRID);
        for &tick in &self.ticks {
            let x = self.percent(tick);
            let _ = write!(svg, r#"<line x1="{x:.2}%" x2="{x:.2}%" y2="16" stroke="{grid}"/>"#);
        }
        let colour = hex(COLOURS[0]);
        let middle = self.percent(value);
        for (end, edge) in [(low, 0.0), (high, 100.0)] {
            let x = end.map_or(edge, |end| self.percent(end));
            let dashes = if end.is_some() { "" } else { r#" stroke-dasharray="2 4""# };
            let stroke = format!(r#"stroke="{colour}" stroke-width="2"{dashes}"#);
            let _ = write!(svg, r#"<line x1="{middle:.2}%" x2="{x:.2}%" y1="8" y2="8" {stroke}/>"#);
        }
        svg + &format!(r#"<circle cx="{middle:.2}%" cy="8" r="4" fill="{colour}"/></svg>"#)
    }
}

fn hex(RGBColor(red, green, blue): RGBColor) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
