//! The frame of an HTML page that shows charts.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::Chart;

/// A whole page, which needs no other file. It has the charts' style as well as `css`, and `title` as its heading.
pub fn page(title: &str, css: &'static str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                link rel="icon" href="data:,";
                title { (title) }
                style { (PreEscaped(Chart::CSS)) (PreEscaped(css)) }
            }
            body { h1 { (title) } (body) }
        }
    };
    page.into_string()
}
