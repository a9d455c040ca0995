//! Colours that stay distinct under the common kinds of colour blindness.

use plotters::style::RGBColor;

const fn rgb(hex: u32) -> RGBColor {
    RGBColor((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

pub(crate) const INK: RGBColor = rgb(0x1c2330);
pub(crate) const SOFT: RGBColor = rgb(0x596273);
pub(crate) const GREY: RGBColor = rgb(0x9aa3b2);
pub(crate) const GRID: RGBColor = rgb(0xe6e9ee);
pub(crate) const WASH: RGBColor = rgb(0xf3f5f8);
pub(crate) const PAPER: RGBColor = rgb(0xffffff);
pub(crate) const ALARM: RGBColor = rgb(0xa83a00);
pub(crate) const PAVEMENT: RGBColor = rgb(0xcbd1db);

/// Okabe and Ito's set without its yellow, which is faint on white.
const CHOICES: [RGBColor; 8] = [
    rgb(0x0072b2),
    rgb(0xe69f00),
    rgb(0x009e73),
    rgb(0xcc79a7),
    rgb(0x56b4e9),
    rgb(0xd55e00),
    rgb(0x333333),
    rgb(0x999999),
];

/// Paul Tol's muted set, in the order of [`LAYERS`](crate::results::LAYERS), and a dark grey for traffic.
pub(crate) const LAYER_COLOURS: [RGBColor; 10] = [
    rgb(0x999933),
    rgb(0x332288),
    rgb(0x882255),
    rgb(0xcc6677),
    rgb(0xddcc77),
    rgb(0x117733),
    rgb(0xaa4499),
    rgb(0x88ccee),
    rgb(0x44aa99),
    rgb(0x555c68),
];

/// From the high tier to off.
pub(crate) const TIER_COLOURS: [RGBColor; 4] = [rgb(0x08306b), rgb(0x3b8bc2), rgb(0xa6cee4), GRID];

/// The colour of the choice at this place on its axis.
pub(crate) fn choice(place: usize) -> RGBColor {
    CHOICES[place % CHOICES.len()]
}

/// ColorBrewer's yellow-green-blue, from light at 0 to dark at 1.
pub(crate) fn ramp(share: f64) -> RGBColor {
    let stops = [0xffffd9, 0xc7e9b4, 0x7fcdbb, 0x41b6c4, 0x225ea8, 0x0c2c84].map(rgb);
    let position = share.clamp(0.0, 1.0) * (stops.len() - 1) as f64;
    let below = (position as usize).min(stops.len() - 2);
    let (from, to, along) = (stops[below], stops[below + 1], position - below as f64);
    let mix = |a: u8, b: u8| (f64::from(a) + along * (f64::from(b) - f64::from(a))) as u8;
    RGBColor(mix(from.0, to.0), mix(from.1, to.1), mix(from.2, to.2))
}
