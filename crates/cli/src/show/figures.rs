//! Numbers with no more digits than their error allows, and never "0%" or "100%" for what is not certain.

use tiltyard::Method;

/// An exact percentage has this many decimals, or more if it is so near 0 or 100 that it needs them.
const DECIMALS: usize = 4;
const BAR: f64 = 30.0;

/// How many decimals it takes to reach a number's first digit.
fn decimals_to(size: f64) -> usize {
    (-size.log10()).ceil().clamp(0.0, 300.0) as usize
}

fn trimmed(number: f64, decimals: usize) -> String {
    let text = format!("{number:.decimals$}");
    let text = if decimals > 0 { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
    if text == "-0" { "0".into() } else { text.into() }
}

/// A size rounded up to one digit, with the decimals that it then needs.
fn rounded_up(size: f64) -> (f64, usize) {
    let decimals = decimals_to(size);
    let scale = 10f64.powi(decimals as i32);
    ((size * scale).ceil() / scale, decimals)
}

/// `is_alone` says that nothing else was found that can happen.
pub fn probability(probability: f64, method: &Method, is_alone: bool) -> String {
    let (low, high) = method.interval(probability);
    let is_exact = matches!(method, Method::Exact { .. });
    if high == 0.0 {
        return "0%".into();
    }
    if is_alone && matches!(method, Method::Exact { cut_off: false, .. }) {
        return "100%".into();
    }
    let (percent, error) = (100.0 * probability, (50.0 * (high - low)).max(1e-13));
    let edge = percent.min(100.0 - percent);
    let allowed = if is_exact { decimals_to(2.0 * error).saturating_sub(1) } else { decimals_to(error) };
    let decimals = if is_exact { DECIMALS.max(decimals_to(edge) + 1).min(allowed) } else { allowed };
    if edge >= 0.5 / 10f64.powi(decimals as i32) {
        return if is_exact { format!("{}%", trimmed(percent, decimals)) } else { format!("{percent:.decimals$}%") };
    }
    let (gap, decimals) = rounded_up((100.0 * if probability < 0.5 { high } else { 1.0 - low }).max(1e-12));
    if probability < 0.5 {
        format!("<{}%", trimmed(gap, decimals))
    } else {
        format!(">{}%", trimmed(100.0 - gap, decimals))
    }
}

/// A simulated probability's interval, if it is not plain from the figure itself.
pub fn interval(probability: f64, method: &Method) -> String {
    let (low, high) = method.interval(probability);
    if matches!(method, Method::Exact { .. }) || low == 0.0 || high == 1.0 {
        return String::new();
    }
    let decimals = decimals_to((50.0 * (high - low)).min(100.0 * low).min(100.0 * (1.0 - high)));
    let scale = 10f64.powi(decimals as i32);
    format!(
        "{:.decimals$}% to {:.decimals$}%",
        (100.0 * low * scale).floor() / scale,
        (100.0 * high * scale).ceil() / scale
    )
}

pub fn mean(mean: Option<f64>, error: Option<f64>, method: &Method) -> String {
    let Some(mean) = mean else { return "-".into() };
    let usual = if mean == 0.0 { 0 } else { 3.max(decimals_to(mean.abs()) + 3) };
    match (method, error) {
        (_, None) => format!("{} ± ?", trimmed(mean, usual)),
        _ if mean.abs() >= 1e15 => format!("{mean:.3e}"),
        (Method::Exact { .. }, Some(error)) if error < 0.5 => {
            trimmed(mean, usual.min(decimals_to(2.0 * error).saturating_sub(1)))
        }
        (_, Some(0.0)) => trimmed(mean, usual),
        (_, Some(error)) if error >= 1e15 => "?".into(),
        (_, Some(error)) => {
            let (error, decimals) = rounded_up(error);
            format!("{mean:.decimals$} ± {error:.decimals$}")
        }
    }
}

/// An error bound as the next power of ten.
pub fn bound(error: f64) -> String {
    format!("1e{}", error.max(1e-16).log10().ceil())
}

/// A bar for a share from 0 to 1, in eighths of a character.
pub fn bar(share: f64) -> String {
    let eighths = (share * BAR * 8.0).round() as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}
