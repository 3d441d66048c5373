//! Charts of awkward names and numbers.

use loa_chart::{Chart, IntervalAxis, Point};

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

#[test]
fn a_logarithmic_axis_is_labelled_in_the_points_own_units_and_leaves_out_zero() {
    let svg = Chart::new("", "", "").logarithmic().series("", [(0.0, 5.0), (0.25, 6.0), (128.0, 7.0)]).to_svg();
    assert!(["\n1/4\n", "\n64\n"].iter().all(|tick| svg.contains(tick)), "{svg}");
    assert_eq!(svg.matches("<circle").count(), 2);
}

#[test]
fn an_interval_with_an_open_end_runs_to_the_edge() {
    let svg = IntervalAxis::new([0.0, 100.0]).interval_to_svg(50.0, Some(0.0), None);
    assert!(svg.contains(r#"cx="50.00%""#) && svg.contains(r#"x2="6.14%""#), "{svg}");
    assert!(svg.contains(r#"x2="100.00%""#) && svg.matches("dasharray").count() == 1, "{svg}");
}
