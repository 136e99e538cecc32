//! Frame times on a logarithmic axis, with a dot for each contender and a line for each scene.

use bench_shared::Row;

use super::{by_case, grouped, of, short};

/// Each contender's name in a row, its label and its colour. Earlier ones are drawn on top.
const SERIES: [(&str, &str, &str); 3] = [
    ("massdraw", "massdraw", "#0072b2"),
    ("massdraw-hardware", "massdraw, hardware path forced", "#56b4e9"),
    ("bevy", "Bevy, best settings", "#d55e00"),
];

const WIDTH: f64 = 860.0;
/// The edges of the plot.
const LEFT: f64 = 250.0;
const RIGHT: f64 = 750.0;
const TOP: f64 = 70.0;
const LINE_HEIGHT: f64 = 28.0;

pub fn svg(rows: &[Row]) -> String {
    let shown = rows.iter().filter(|row| SERIES.iter().any(|it| it.0 == row.contender));
    let mut cases = by_case(shown);
    cases.retain(|case| of(case, "bevy").and(of(case, "massdraw")).is_some());
    let powers = || cases.iter().flatten().map(|row| row.ms.max(1e-3).log10());
    let least = powers().fold(0.0, f64::min).floor();
    let most = powers().fold(1.0, f64::max).ceil();
    let x_of = |ms: f64| LEFT + (RIGHT - LEFT) * (ms.log10() - least) / (most - least);
    let bottom = TOP + LINE_HEIGHT * cases.len() as f64;

    let device = cases.first().map_or("no device", |case| &case[0].device);
    let title = format!("Milliseconds a frame at 1920x1080, on {device}");
    let mut parts =
        vec![text(16.0, 22.0, "start", &title), text(WIDTH - 16.0, 50.0, "end", "Speed-up")];
    for ((_, label, color), x) in SERIES.into_iter().zip([LEFT, LEFT + 100.0, LEFT + 340.0]) {
        parts.extend([dot(x, 50.0, color), text(x + 12.0, 50.0, "start", label)]);
    }
    for ms in (least as i32..=most as i32).map(|power| 10f64.powi(power)) {
        parts.push(line([x_of(ms), TOP], [x_of(ms), bottom], "#ddd"));
        parts.push(text(x_of(ms), bottom + 14.0, "middle", &ms.to_string()));
    }
    for (index, case) in cases.iter().enumerate() {
        let y = TOP + LINE_HEIGHT * (index as f64 + 0.5);
        let times = SERIES.map(|(name, ..)| of(case, name).map(|row| row.ms));
        let [Some(ours), _, Some(bevy)] = times else { continue };
        parts.push(text(16.0, y, "start", &case[0].scene));
        parts.push(text(LEFT - 40.0, y, "end", &grouped(case[0].instances)));
        parts.push(line([x_of(ours), y], [x_of(bevy), y], "#999"));
        let dots = SERIES.iter().zip(times).rev();
        parts.extend(dots.filter_map(|((.., color), ms)| Some(dot(x_of(ms?), y, color))));
        let [fastest, slowest] =
            [f64::min, f64::max].map(|pick| times.into_iter().flatten().fold(ours, pick));
        parts.push(text(x_of(fastest) - 10.0, y, "end", &short(fastest)));
        parts.push(text(x_of(slowest) + 10.0, y, "start", &short(slowest)));
        parts.push(text(WIDTH - 16.0, y, "end", &format!("{}x", short(bevy / ours))));
    }
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{WIDTH}' height='{}' \
         font-family='sans-serif' font-size='13' fill='#222'>\n\
         <rect width='100%' height='100%' fill='#fff'/>\n{}\n</svg>\n",
        bottom + 32.0,
        parts.join("\n"),
    )
}

/// Centred on the height `y`.
fn text(x: f64, y: f64, anchor: &str, words: &str) -> String {
    let words = words.replace('&', "&amp;").replace('<', "&lt;");
    format!("<text x='{x:.1}' y='{:.1}' text-anchor='{anchor}'>{words}</text>", y + 4.5)
}

fn line([x1, y1]: [f64; 2], [x2, y2]: [f64; 2], color: &str) -> String {
    format!("<path d='M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}' stroke='{color}'/>")
}

fn dot(x: f64, y: f64, color: &str) -> String {
    format!("<circle cx='{x:.1}' cy='{y:.1}' r='6' fill='{color}'/>")
}
