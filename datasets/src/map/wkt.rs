//! Floor plans and areas written as Well-Known Text.

use super::Outline;
use glam::{DVec2, DVec3};
use std::borrow::Cow;
use std::str::FromStr;
use throng_layers::map::Axes;
use throng_layers::{Origin, Problem};
use wkt::Wkt;

/// Brackets within brackets. A collection of multipolygons needs four.
const MOST_DEPTH: usize = 8;
const MOST_POINTS: usize = 500_000;

/// Every polygon in `text`, which holds one geometry or several in a row.
/// Points with a Z are in `axes`. `origin` says where a byte offset of the text is.
pub(crate) fn polygons(
    text: &str,
    axes: Axes,
    origin: impl Fn(usize) -> Origin,
) -> Result<Vec<Outline>, Problem> {
    if text.bytes().filter(|&byte| byte == b',').count() > MOST_POINTS {
        let cause = format!("the plan has more than the limit of {MOST_POINTS} points");
        return Err(Problem::new(cause).at(&origin(0)));
    }
    let mut outlines = Vec::new();
    read_each(text, axes, &origin, &mut outlines)?;
    if outlines.is_empty() {
        return Err(Problem::new("there is no polygon here").at(&origin(0)));
    }
    Ok(outlines)
}

fn read_each(
    text: &str,
    axes: Axes,
    origin: &dyn Fn(usize) -> Origin,
    outlines: &mut Vec<Outline>,
) -> Result<(), Problem> {
    let mut rest = skip_filler(text);
    while !rest.is_empty() {
        let start = text.len() - rest.len();
        let length = geometry_length(rest)
            .map_err(|(at, cause)| Problem::new(cause).at(&origin(start + at)))?;
        let geometry = &rest[..length];
        let inside = geometry.strip_suffix(')').and_then(|rest| rest.split_once('('));
        match inside.filter(|_| geometry.starts_with(['G', 'g'])) {
            // A collection's members may differ in their dimensions, so each is read by itself.
            Some((keyword, members)) => {
                read_each(members, axes, &|at| origin(start + keyword.len() + 1 + at), outlines)?
            }
            None => parse(geometry, axes, &|at| origin(start + at), outlines)?,
        }
        rest = skip_filler(&rest[length..]);
    }
    Ok(())
}

/// Passes over what exports put between geometries: quotes, separators, comments, an SRID.
fn skip_filler(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(|c: char| c.is_whitespace() || "\",;".contains(c));
        let end = match text.get(..5) {
            _ if text.starts_with('#') => '\n',
            Some(word) if word.eq_ignore_ascii_case("SRID=") => ';',
            _ => return text,
        };
        text = text.split_once(end).map_or("", |(_, rest)| rest);
    }
}

/// The bytes up to the bracket that closes the first geometry, having checked each number in it.
fn geometry_length(text: &str) -> Result<usize, (usize, String)> {
    const DELIMITERS: [char; 6] = ['(', ')', ',', ' ', '\t', '\n'];
    let (mut depth, mut at) = (0, 0);
    for piece in text.split_inclusive(DELIMITERS) {
        let word = piece.trim_end_matches(DELIMITERS);
        check_word(word, depth).map_err(|cause| (at, cause))?;
        at += piece.len();
        match piece.as_bytes()[piece.len() - 1] {
            _ if depth == 0 && word.eq_ignore_ascii_case("EMPTY") => return Ok(at),
            b'(' if depth == MOST_DEPTH => {
                return Err((at, format!("brackets nest deeper than the limit of {MOST_DEPTH}")));
            }
            b'(' => depth += 1,
            b')' if depth <= 1 => return Ok(at),
            b')' => depth -= 1,
            _ => {}
        }
    }
    Err((text.trim_end().len(), "the text ends before the polygon does; is it cut off?".to_owned()))
}

fn check_word(word: &str, depth: usize) -> Result<(), String> {
    const KEYWORDS: [&str; 5] = ["", "EMPTY", "POLYGON", "MULTIPOLYGON", "GEOMETRYCOLLECTION"];
    let stem = word.trim_end_matches(['Z', 'z', 'M', 'm']);
    let shown = || word.chars().take(24).collect::<String>();
    match word.parse::<f64>() {
        Ok(number) if depth > 0 && number.is_finite() => Ok(()),
        Ok(_) if depth > 0 => Err(format!("a coordinate must be a finite number, not {}", shown())),
        _ if KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(stem)) => Ok(()),
        _ if depth > 1 => Err(format!("`{}` is not a number", shown())),
        _ => Err(format!("expected a WKT POLYGON or MULTIPOLYGON, and found `{}`", shown())),
    }
}

fn parse(
    text: &str,
    axes: Axes,
    origin: &dyn Fn(usize) -> Origin,
    outlines: &mut Vec<Outline>,
) -> Result<(), Problem> {
    let geometry = Wkt::<f64>::from_str(&declare_heights(text)).map_err(|cause| {
        let cause = format!(
            "the WKT is malformed ({cause}); write points as `x y`, with commas between them, \
             as in POLYGON ((0 0, 4 0, 4 2.5, 0 0))"
        );
        Problem::new(cause).at(&origin(0))
    })?;
    let (polygons, depth) = match &geometry {
        Wkt::Polygon(polygon) => (std::slice::from_ref(polygon), 1),
        Wkt::MultiPolygon(polygons) => (polygons.polygons(), 2),
        _ => return Ok(()),
    };
    for (index, polygon) in polygons.iter().filter(|it| !it.rings().is_empty()).enumerate() {
        let rings = polygon.rings().iter().map(|ring| ring.coords().iter());
        let outline = if rings.clone().flatten().any(|point| point.z.is_some()) {
            let point = |it: &wkt::types::Coord| {
                DVec3::from(axes.to_map([it.x, it.y, it.z.unwrap_or(0.0)]))
            };
            Outline::with_heights(rings.map(|ring| ring.map(point).collect()).collect())
        } else {
            Outline::new(
                rings.map(|ring| ring.map(|it| DVec2::new(it.x, it.y)).collect()).collect(),
            )
        };
        let place = || origin(openings(text, depth).nth(index).unwrap_or(0));
        outlines.push(outline.map_err(|problem| problem.at(&place()))?);
    }
    Ok(())
}

/// The offsets of the brackets that open at this depth.
fn openings(text: &str, depth: i32) -> impl Iterator<Item = usize> {
    let mut open = 0;
    text.match_indices(['(', ')']).filter_map(move |(at, bracket)| {
        open += if bracket == "(" { 1 } else { -1 };
        (bracket == "(" && open == depth).then_some(at)
    })
}

/// PostGIS writes `POLYGON ((0 0 0, ...` with no `Z`, which the parser would refuse.
fn declare_heights(text: &str) -> Cow<'_, str> {
    let Some((keyword, rest)) = text.split_once('(') else { return text.into() };
    let first_point = rest.split([',', ')']).next().unwrap_or("").replace('(', " ");
    let undeclared = keyword.trim_end().ends_with(['N', 'n']);
    match first_point.split_whitespace().map(str::parse::<f64>).collect::<Result<Vec<_>, _>>() {
        Ok(numbers) if undeclared && numbers.len() == 3 => format!("{keyword} Z ({rest}").into(),
        Ok(numbers) if undeclared && numbers.len() == 4 => format!("{keyword} ZM ({rest}").into(),
        _ => text.into(),
    }
}
