//! Charts of awkward names and numbers.

use loa_chart::{Chart, Point};

#[test]
fn names_stay_text() {
    let name = "<script>a&b\u{1}</script>";
    let svg = Chart::new(name, name, name).series(name, [(0.0, 1.0), (1.0, 2.0)]).to_svg();
    assert_eq!(svg.matches("&lt;script&gt;a&amp;b &lt;/script&gt;").count(), 4);
}

#[test]
fn empty_flat_and_broken_series_still_draw() {
    let open = Point { x: 1.0, y: 5.0, interval: Some((0.0, f64::INFINITY)) };
    let charts = [
        Chart::new("empty", "", ""),
        Chart::new("flat", "", "").series("", [(0.0, 3.0), (1.0, 3.0)]),
        Chart::new("broken", "", "").series("", [open, (2.0, f64::NAN).into()]),
    ];
    let svg = Chart::grid_to_svg(&charts, 2);
    assert!(["empty", "flat", "broken"].iter().all(|title| svg.contains(title)) && !svg.contains("NaN"));
}
