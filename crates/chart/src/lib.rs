//! Line charts and plots of intervals, as SVG.

mod intervals;
mod page;

use std::ops::Range;

use loa_wording::printable;
use plotters::coord::Shift;
use plotters::prelude::*;

pub use intervals::IntervalAxis;
pub use page::page;

const SINGLE_SIZE: (u32, u32) = (760, 400);
/// It fits a phone without shrinking, so its text stays readable.
const NARROW_SIZE: (u32, u32) = (340, 300);
const PANEL_SIZE: (u32, u32) = (330, 220);
const FONT: &str = "sans-serif";
const INK: RGBColor = RGBColor(0x24, 0x29, 0x2f);
const MUTED: RGBColor = RGBColor(0x65, 0x6d, 0x76);
const GRID: RGBColor = RGBColor(0xe6, 0xe9, 0xed);
const BAND: RGBColor = RGBColor(0xf1, 0xf3, 0xf6);
/// Okabe and Ito's palette, which colour-blind readers can tell apart, less its yellow.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0x00, 0x72, 0xb2),
    RGBColor(0xd5, 0x5e, 0x00),
    RGBColor(0x00, 0x9e, 0x73),
    RGBColor(0xcc, 0x79, 0xa7),
    RGBColor(0xe6, 0x9f, 0x00),
    RGBColor(0x56, 0xb4, 0xe9),
    RGBColor(0x55, 0x55, 0x55),
];
/// A series with more points than this is a bare line.
const MAX_MARKED_POINTS: usize = 40;
const PIXELS_PER_ERROR_BAR: usize = 20;
const LEGEND_ROW: i32 = 20;
/// A generous width for a letter of the legend, as SVG leaves the font to the viewer.
const LETTER_WIDTH: i32 = 7;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// A point of a series. One that is not finite is left out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    /// Along the horizontal axis.
    pub x: f64,
    /// Along the vertical axis.
    pub y: f64,
    /// The low and high ends of its error bar.
    pub interval: Option<(f64, f64)>,
}

impl From<(f64, f64)> for Point {
    fn from((x, y): (f64, f64)) -> Self {
        Self { x, y, interval: None }
    }
}

/// A line chart. All its text is escaped, so the SVG can be put straight into a page.
///
/// ```
/// use loa_chart::{Chart, Point};
///
/// let svg = Chart::new("Strength", "Generation", "Elo")
///     .series("linear", [(1.0, 210.0), (2.0, 340.0)])
///     .series("net", [Point { x: 2.0, y: 520.0, interval: Some((480.0, 560.0)) }])
///     .to_svg();
/// assert!(svg.starts_with("<svg"));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Chart {
    title: String,
    x_label: String,
    y_label: String,
    series: Vec<(String, Vec<Point>)>,
    references: Vec<f64>,
    /// Heights that the vertical axis covers even if no point does.
    span: Vec<f64>,
    /// Whether the horizontal axis is logarithmic.
    is_logarithmic: bool,
    /// Whether the horizontal axis is cut into bands, one around each whole number.
    is_banded: bool,
}

impl Chart {
    /// A chart with no series yet. An empty title or label takes no room.
    pub fn new(title: &str, x_label: &str, y_label: &str) -> Self {
        Self { title: printable(title), x_label: printable(x_label), y_label: printable(y_label), ..Self::default() }
    }

    /// Adds a line through `(x, y)` pairs or [`Point`]s. One with an empty name stays out of the legend.
    pub fn series(mut self, name: &str, points: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        let finite = |point: Point| {
            let interval = point.interval.filter(|(low, high)| low.is_finite() && high.is_finite());
            (point.x.is_finite() && point.y.is_finite()).then_some(Point { interval, ..point })
        };
        self.series.push((printable(name), points.into_iter().map(Into::into).filter_map(finite).collect()));
        self
    }

    /// Adds a dashed horizontal line.
    pub fn reference(mut self, y: f64) -> Self {
        self.references.push(y);
        self.spanning(y, y)
    }

    /// Makes the vertical axis cover at least this range.
    pub fn spanning(mut self, low: f64, high: f64) -> Self {
        self.span.extend([low, high].into_iter().filter(|y| y.is_finite()));
        self
    }

    /// Makes the horizontal axis logarithmic. Points that are not to the right of zero are left out.
    pub fn logarithmic(self) -> Self {
        Self { is_logarithmic: true, ..self }
    }

    /// Marks each whole number of the horizontal axis as a band, from half below it to half above.
    pub fn banded(self) -> Self {
        Self { is_banded: true, ..self }
    }

    /// The chart for a page: it is drawn once for wide screens and once for phones, and [`Self::CSS`] shows one of them.
    pub fn to_html(&self) -> String {
        let narrow = render(NARROW_SIZE, |area| self.draw(area));
        format!(r#"<div class="chart-wide">{}</div><div class="chart-narrow">{narrow}</div>"#, self.to_svg())
    }

    /// The styles that a page needs for [`to_html`](Self::to_html).
    pub const CSS: &str = ".chart-wide svg, .chart-narrow svg { display: block; width: 100%; height: auto; }
.chart-narrow { display: none; max-width: 480px; }
@media (max-width: 720px) { .chart-wide { display: none; } .chart-narrow { display: block; } }
";

    /// The chart as an `<svg>` element, which is also a complete file.
    pub fn to_svg(&self) -> String {
        render(SINGLE_SIZE, |area| self.draw(area))
    }

    /// Small charts side by side in one picture, `columns` to a row.
    pub fn grid_to_svg(charts: &[Self], columns: usize) -> String {
        let columns = columns.min(charts.len()).max(1);
        let rows = charts.len().div_ceil(columns).max(1);
        render((PANEL_SIZE.0 * columns as u32, PANEL_SIZE.1 * rows as u32), |area| {
            charts.iter().zip(area.split_evenly((rows, columns))).try_for_each(|(chart, panel)| chart.draw(&panel))
        })
    }

    /// Each series' points, at their places along the horizontal axis.
    fn placed(&self) -> Vec<Vec<Point>> {
        let place = |&point: &Point| {
            if self.is_logarithmic {
                (point.x > 0.0).then(|| Point { x: point.x.log2(), ..point })
            } else {
                Some(point)
            }
        };
        self.series.iter().map(|(_, points)| points.iter().filter_map(place).collect()).collect()
    }

    fn draw(&self, area: &Area) -> Drawn {
        let series = self.placed();
        let points = || series.iter().flatten();
        let heights =
            points().flat_map(|point| point.interval.map_or([point.y; 3], |(low, high)| [low, point.y, high]));
        // Only whole places get a tick on these two kinds of axis, so the axis must reach the nearest ones.
        let has_whole_ticks = self.is_logarithmic || self.is_banded;
        let places = points().flat_map(|point| [point.x, if has_whole_ticks { point.x.round() } else { point.x }]);
        let x_range = padded(places, 0.03);
        let y_range = padded(heights.chain(self.span.iter().copied()), 0.06);
        let whole_x = has_whole_ticks || points().all(|point| point.x.fract() == 0.0);
        let x_tick = |&x: &f64| match x {
            _ if whole_x && (x - x.round()).abs() > 1e-6 => String::new(),
            ..-0.5 if self.is_logarithmic => format!("1/{}", tick((-x).exp2())),
            _ if self.is_logarithmic => tick(x.exp2()),
            _ => tick(x),
        };
        let room = |label: &str| if label.is_empty() { 0 } else { 20 };
        let (width, height) = area.dim_in_pixel();
        let is_narrow = (width, height) == NARROW_SIZE;

        let heading = self.draw_heading(area)?;
        let mut chart = ChartBuilder::on(area)
            .margin(if is_narrow { 2 } else { 8 })
            .margin_top(heading)
            .margin_right(if is_narrow { 8 } else { 20 })
            .x_label_area_size(22 + room(&self.x_label))
            .y_label_area_size(if is_narrow { 44 } else { 50 } + room(&self.y_label))
            .build_cartesian_2d(x_range.clone(), y_range.clone())?;
        if self.is_banded {
            let even = (x_range.start.round() as i64..=x_range.end.round() as i64).filter(|number| number % 2 == 0);
            chart.draw_series(even.take(width as usize).map(|number| {
                let [left, right] = [-0.5, 0.5].map(|half| (number as f64 + half).clamp(x_range.start, x_range.end));
                Rectangle::new([(left, y_range.start), (right, y_range.end)], BAND.filled())
            }))?;
        }
        chart
            .configure_mesh()
            .disable_x_mesh()
            .max_light_lines(0)
            .bold_line_style(GRID)
            .axis_style(MUTED.mix(0.5))
            .label_style((FONT, 15).into_font().color(&MUTED))
            .axis_desc_style((FONT, 16).into_font().color(&INK))
            .x_labels(width as usize / if self.is_logarithmic { 45 } else { 60 })
            .y_labels(height as usize / if is_narrow { 30 } else { 36 })
            .x_label_formatter(&x_tick)
            .y_label_formatter(&|&y| tick(y))
            .x_desc(&self.x_label)
            .y_desc(&self.y_label)
            .draw()?;
        for &y in self.references.iter().filter(|y| y.is_finite()) {
            chart.draw_series(DashedLineSeries::new([(x_range.start, y), (x_range.end, y)], 5, 4, MUTED.into()))?;
        }
        for (points, colour) in series.iter().zip(COLOURS.iter().cycle()) {
            let is_marked = points.len() <= MAX_MARKED_POINTS;
            // Crowded error bars are faint and have no caps, so that they do not hide the line.
            let is_crowded = points.len() * PIXELS_PER_ERROR_BAR > width as usize;
            let (bar_colour, cap) = if is_crowded { (colour.mix(0.4), 0) } else { (colour.mix(1.0), 7) };
            chart
                .draw_series(LineSeries::new(points.iter().map(|point| (point.x, point.y)), colour.stroke_width(2)))?;
            chart.draw_series(points.iter().filter_map(|point| {
                point
                    .interval
                    .map(|(low, high)| ErrorBar::new_vertical(point.x, low, point.y, high, bar_colour.filled(), cap))
            }))?;
            if is_marked {
                chart.draw_series(points.iter().map(|point| Circle::new((point.x, point.y), 3, colour.filled())))?;
            }
        }
        Ok(())
    }

    /// Draws the title and the legend above the plot, where they hide no data, and gives their height.
    fn draw_heading(&self, area: &Area) -> Result<i32, DrawingAreaErrorKind<std::io::Error>> {
        const LEFT: i32 = 14;
        let mut bottom = 10;
        if !self.title.is_empty() {
            let font = (FONT, 18, FontStyle::Bold).into_font().color(&INK);
            area.draw(&Text::new(self.title.as_str(), (LEFT, bottom), font))?;
            bottom += LEGEND_ROW + 4;
        }
        let mut x = i32::MAX;
        for ((name, _), colour) in self.series.iter().zip(COLOURS.iter().cycle()).filter(|(s, _)| !s.0.is_empty()) {
            let width = 36 + LETTER_WIDTH * name.chars().count() as i32;
            if x > area.dim_in_pixel().0 as i32 - width {
                x = LEFT;
                bottom += LEGEND_ROW;
            }
            let y = bottom - LEGEND_ROW;
            area.draw(&PathElement::new([(x, y + 5), (x + 16, y + 5)], colour.stroke_width(3)))?;
            area.draw(&Text::new(name.as_str(), (x + 21, y), (FONT, 15).into_font().color(&INK)))?;
            x += width;
        }
        Ok(bottom)
    }
}

fn render(size: (u32, u32), draw: impl FnOnce(&Area) -> Drawn) -> String {
    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, size).into_drawing_area();
    area.fill(&WHITE).and_then(|()| draw(&area)).and_then(|()| area.present()).expect("writing to a string succeeds");
    drop(area);
    svg
}

/// The span of the values, widened at each end by a share of itself.
fn padded(values: impl Iterator<Item = f64>, share: f64) -> Range<f64> {
    let (low, high) = values
        .fold(None, |span, v| span.map_or(Some((v, v)), |(low, high)| Some((v.min(low), v.max(high)))))
        .unwrap_or((0.0, 1.0));
    let margin =
        if high - low > 1e-9 * high.abs().max(1.0) { share * (high - low) } else { (0.05 * high.abs()).max(1.0) };
    low - margin..high + margin
}

/// A short label for a tick, free of rounding noise.
fn tick(value: f64) -> String {
    let (scale, suffix) = match value.abs() {
        1e9.. => (1e9, "G"),
        1e6.. => (1e6, "M"),
        1e4.. => (1e3, "k"),
        _ => (1.0, ""),
    };
    format!("{}{suffix}", (value / scale * 1e6).round() / 1e6 + 0.0)
}
