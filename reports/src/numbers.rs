//! Numbers and lists as a reader wants to see them: no more digits than were measured.

use crate::statistics::Estimate;

/// A whole number with its thousands grouped.
pub fn count(value: impl TryInto<u64>) -> String {
    let digits = value.try_into().unwrap_or(u64::MAX).to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// A value to so many significant digits.
pub(crate) fn rounded(value: f64, digits: i32) -> String {
    if !value.is_finite() {
        return "–".to_owned();
    }
    if value < 0.0 {
        return format!("−{}", rounded(-value, digits));
    }
    if value < 1e-9 {
        return "0".to_owned();
    }
    if value >= 1e12 {
        return format!("{value:.1e}");
    }
    let places = |value: f64| digits - 1 - (value.log10() + 1e-12).floor() as i32;
    let step = 10_f64.powi(-places(value));
    let value = (value / step).round() * step;
    match places(value) {
        ..=0 => count(value.round() as u64),
        places => format!("{value:.*}", places as usize),
    }
}

/// Three significant digits.
pub(crate) fn figure(value: f64) -> String {
    rounded(value, 3)
}

/// A value that was chosen, not measured, so without trailing zeros.
pub(crate) fn plain(value: f64) -> String {
    let text = rounded(value, 4);
    if text.contains('.') && !text.contains('e') {
        return text.trim_end_matches('0').trim_end_matches('.').to_owned();
    }
    text
}

/// A mean of counts: whole if it is whole.
pub(crate) fn tally(value: f64) -> String {
    if value.fract() == 0.0 || value >= 100.0 { count(value.round() as u64) } else { figure(value) }
}

/// A share from 0 to 1 as a percentage. Only all of something is 100%.
pub(crate) fn percent(share: f64) -> String {
    let digits = if share.abs() >= 0.995 && (share - 1.0).abs() > 1e-9 { 3 } else { 2 };
    format!("{}%", rounded(100.0 * share, digits))
}

/// A change, as a signed percentage.
pub(crate) fn change(share: f64) -> String {
    let size = 100.0 * share.abs();
    let text = if size < 9.95 { format!("{size:.1}") } else { figure(size.round()) };
    let text = if size < 9.95 { &text } else { text.trim_end_matches(".0") };
    let sign = match share {
        _ if size < 0.05 => "",
        ..0.0 => "−",
        _ => "+",
    };
    format!("{sign}{text}%")
}

pub(crate) fn times(ratio: f64) -> String {
    format!("{}×", rounded(ratio, if (0.1..9.995).contains(&ratio) { 3 } else { 2 }))
}

pub(crate) fn bytes(value: f64) -> String {
    let units = [(1e9, "GB"), (1e6, "MB"), (1e3, "kB")];
    match units.into_iter().find(|&(size, _)| value >= size) {
        Some((size, unit)) => format!("{} {unit}", figure(value / size)),
        None => format!("{} B", tally(value)),
    }
}

/// "1.1 to 1.4", or nothing where one repeat gave no interval.
pub(crate) fn interval(estimate: Estimate, show: impl Fn(f64) -> String) -> String {
    /// Two repeats that disagree can give an interval many times the value, which says nothing.
    const WIDEST: f64 = 30.0;
    match estimate.interval {
        None => String::new(),
        Some([_, high]) if high > WIDEST * estimate.value.abs().max(1.0) => "very noisy".into(),
        Some([low, high]) => format!("{} to {}", show(low), show(high)),
    }
}

/// "1.2 (1.1 to 1.4)".
pub(crate) fn with_interval(estimate: Estimate, show: impl Fn(f64) -> String) -> String {
    match estimate.interval {
        Some(_) => format!("{} ({})", show(estimate.value), interval(estimate, &show)),
        None => show(estimate.value),
    }
}

/// "1 run" or "3 runs".
pub fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// "a, b and c".
pub(crate) fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_keep_three_digits_across_powers_of_ten() {
        let shown = [0.0, 0.001234, 0.9996, 1.0, 99.96, 1234.0, 999_999.0, -2.5].map(figure);
        assert_eq!(shown, ["0", "0.00123", "1.00", "1.00", "100", "1,230", "1,000,000", "−2.50"]);
    }

    #[test]
    fn a_small_share_is_never_shown_as_nothing() {
        assert_eq!([0.0, 0.000_004, 0.997, 1.0].map(percent), ["0%", "0.00040%", "99.7%", "100%"]);
        assert_eq!([0.0, -0.031, 0.1, 1.0].map(change), ["0.0%", "−3.1%", "+10%", "+100%"]);
    }
}
