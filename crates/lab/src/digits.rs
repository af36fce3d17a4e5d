//! Numbers with no more digits than their error allows, and never "0%" or "100%" for what is not certain.

use std::fmt;

use tiltyard::{Advice, Method, Worth};
use tiltyard_lang::suggest::{counted, grouped};

use crate::{Figure, Unit};

/// An exact percentage has this many decimals, or more if it is so near 0 or 100 that it needs them.
const DECIMALS: usize = 4;
const BAR: f64 = 30.0;
/// A solved mean with an error this large has no sure decimal, and is shown with the error.
pub(crate) const LOOSE: f64 = 0.5;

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

/// `interval` is where the truth lies.
pub fn probability(probability: f64, interval: (f64, f64), method: &Method) -> String {
    share(probability, interval, matches!(method, Method::Exact { .. }))
}

/// The same, followed by its interval if it is simulated.
pub fn with_interval(share: f64, within: (f64, f64), method: &Method) -> String {
    match (probability(share, within, method), interval(share, method)) {
        (share, interval) if interval.is_empty() => share,
        (share, interval) => format!("{share} ({interval})"),
    }
}

fn share(probability: f64, (low, high): (f64, f64), is_exact: bool) -> String {
    if high == 0.0 || low == 1.0 {
        return format!("{}%", 100.0 * high.min(1.0));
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
    mean.map_or("-".into(), |mean| amount(mean, error, matches!(method, Method::Exact { .. })))
}

pub(crate) fn amount(mean: f64, error: Option<f64>, is_exact: bool) -> String {
    let usual = if mean == 0.0 { 0 } else { 3.max(decimals_to(mean.abs()) + 3) };
    match (is_exact, error) {
        (_, None) if mean.abs() >= 1e15 => format!("{mean:.3e} ± ?"),
        (_, None) => format!("{} ± ?", trimmed(mean, usual)),
        (_, Some(error)) if mean.abs() >= 1e15 && error > 1e-4 * mean.abs() => format!("{mean:.1e} ± {error:.0e}"),
        _ if mean.abs() >= 1e15 => format!("{mean:.3e}"),
        (true, Some(error)) if error < LOOSE => trimmed(mean, usual.min(decimals_to(2.0 * error).saturating_sub(1))),
        (_, Some(0.0)) => trimmed(mean, usual),
        (_, Some(error)) if error >= 1e15 => format!("{} ± {error:.0e}", trimmed(mean, usual)),
        (_, Some(error)) => {
            let (error, decimals) = rounded_up(error);
            format!("{mean:.decimals$} ± {error:.decimals$}")
        }
    }
}

impl Figure {
    fn is_probability(&self) -> bool {
        self.unit == Unit::Share && (0.0..=1.0).contains(&self.value)
    }

    fn scale(&self) -> f64 {
        if self.unit == Unit::Plain { 1.0 } else { 100.0 }
    }

    /// As a change: with its sign, and in points if it is one of probabilities.
    pub fn signed(&self) -> String {
        let is_nothing = self.is_tight() && self.side_of(0.0) == 0;
        if self.is_missing() || is_nothing {
            return if is_nothing { "0" } else { "-" }.into();
        }
        let (size, error) = (self.scale() * self.value, self.scale() * self.error());
        let sign = if size < 0.0 { "-" } else { "+" };
        match size.abs() {
            // Its side is proved, but all its digits may be rounding.
            size if self.is_tight() && size <= 2.0 * error => {
                if self.side_of(0.0) < 0 { "-0.00" } else { "+0.00" }.into()
            }
            size if self.is_exact() && error < 0.005 && size >= 0.1 => format!("{sign}{size:.2}"),
            size if self.is_tight() && size < 1e-4 => format!("{sign}{size:.0e}"),
            size if self.is_tight() => format!("{sign}{}", trimmed(size, decimals_to(size) + 1)),
            size => format!("{sign}{}", amount(size, Some(error).filter(|it| it.is_finite()), false)),
        }
    }

    /// Short enough for a grid. A simulated one is marked `~`.
    pub fn brief(&self) -> String {
        let mark = if self.is_exact() { "" } else { "~" };
        let size = self.scale() * self.simplest();
        let decimals = usize::from(self.scale() * self.error() < 1.0);
        let least = if decimals == 1 { 0.1 } else { 1.0 };
        let text = match self.unit {
            _ if self.is_missing() => return "-".into(),
            _ if self.unit != Unit::Plain && self.high - self.low > 0.9 => return "?".into(),
            _ if self.is_probability() && (self.high == 0.0 || self.low >= 1.0) => format!("{size:.0}%"),
            // What a simulation has not seen may still be as likely as its interval says.
            _ if self.is_probability() && !self.is_exact() && size.min(100.0 - size) < least / 2.0 => {
                let (gap, decimals) = rounded_up((100.0 * self.high.min(1.0 - self.low)).max(0.1));
                if size < 50.0 { format!("<{gap:.decimals$}%") } else { format!(">{:.decimals$}%", 100.0 - gap) }
            }
            _ if self.is_probability() && size < least / 2.0 => format!("<{least}%"),
            _ if self.is_probability() && size >= 100.0 - least / 2.0 => format!(">{}%", 100.0 - least),
            Unit::Share => format!("{size:.decimals$}%"),
            _ if size == 0.0 => "0".into(),
            Unit::Points => format!("{size:+.decimals$}"),
            Unit::Plain if !(1e-4..1e7).contains(&size.abs()) => format!("{size:.2e}"),
            Unit::Plain => {
                let usual = (2.0 - size.abs().log10().floor()).max(0.0) as usize;
                trimmed(size, usual.min(decimals_to(self.error().max(1e-300))))
            }
        };
        format!("{mark}{text}{}", if self.error().is_finite() { "" } else { "?" })
    }

    /// Whether a `±` would overstate one side of its interval by far, as it does near 100% or with a rare prize.
    fn is_lopsided(&self) -> bool {
        let nearer = (self.value - self.low).min(self.high - self.value);
        // Nearly every probability's interval leans a little, and a grid of them has little room.
        let most = if self.unit == Unit::Plain { 1.25 } else { 2.0 };
        !self.is_exact() && self.error() < 1e15 && self.value.abs() < 1e15 && self.error() > most * nearer
    }

    /// Such as `94 (36 to 197)`.
    fn with_ends(&self) -> String {
        let [value, low, high] = [self.value, self.low, self.high].map(|number| self.scale() * number);
        let nearer = Some((value - low).min(high - value)).filter(|gap| *gap > (high - low) / 100.0);
        let decimals = decimals_to(nearer.unwrap_or(high - low));
        let (scale, mark) = (10f64.powi(decimals as i32), if self.unit == Unit::Plain { "" } else { "%" });
        let [low, high] = [(low * scale).floor(), (high * scale).ceil()].map(|end| trimmed(end / scale, decimals));
        format!("{}{mark} ({low} to {high})", trimmed(value, decimals))
    }

    /// With as many digits as it takes to tell it from `bound`, if its error allows.
    pub fn beside(&self, bound: f64) -> String {
        let gap = self.scale() * (self.value - bound).abs();
        if !self.is_tight() || self.side_of(bound) == 0 || gap > 0.01 || bound == 0.0 || bound == 1.0 {
            return self.to_string();
        }
        let mark = if self.unit == Unit::Plain { "" } else { "%" };
        format!("{}{mark}", trimmed(self.scale() * self.value, (decimals_to(gap) + 1).max(DECIMALS)))
    }
}

/// With all the digits that are sure, and for a simulated one the reach of its interval.
impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let error = Some(self.scale() * self.error()).filter(|error| error.is_finite());
        let is_seen = self.low > 0.0 && self.high < 1.0 || self.high - self.low > 0.5;
        let text = amount(self.scale() * self.simplest(), error, self.is_exact());
        match self.unit {
            _ if self.is_missing() => f.write_str("-"),
            _ if self.is_probability() && error.is_some() && (self.is_exact() || !is_seen) => {
                f.write_str(&share(self.value, (self.low.max(0.0), self.high.min(1.0)), self.is_exact()))
            }
            Unit::Share | Unit::Plain if self.is_lopsided() => f.write_str(&self.with_ends()),
            Unit::Share => f.write_str(&(text.replacen(" ±", "% ±", 1) + if text.contains('±') { "" } else { "%" })),
            Unit::Points => write!(f, "{text} points"),
            Unit::Plain => f.write_str(&text),
        }
    }
}

/// A share of an equilibrium, which is too touchy to be worth more digits.
pub fn pick(share: f64) -> String {
    match 100.0 * share {
        ..0.5 => "<1%".into(),
        99.5..100.0 => ">99%".into(),
        percent => format!("{percent:.0}%"),
    }
}

/// What an option is worth, and its chance to win if that is known.
pub fn worth(option: &Worth, advice: &Advice) -> [String; 2] {
    let name = if advice.played_by.goal.is_some() { "worth" } else { "edge" };
    let win = option.win.zip(option.error).map(|(win, error)| {
        let chance = share(win, ((win - error / 2.0).max(0.0), (win + error / 2.0).min(1.0)), advice.is_exact);
        format!("wins {}{chance}", if advice.is_exact { "" } else { "~" })
    });
    let worth = option
        .worth
        .map(|worth| if option.error.is_some_and(|it| advice.is_exact && worth.abs() <= it) { 0.0 } else { worth });
    let worth = worth.map(|worth| format!("{name} {}", amount(worth, option.error, advice.is_exact)));
    [worth, win.filter(|_| advice.played_by.goal.is_none())].map(Option::unwrap_or_default)
}

/// Says how advice was found.
pub fn advice(advice: &Advice) -> String {
    format!("{}, with the rest played by {}.", if advice.is_exact { "Exact" } else { "Simulated" }, advice.played_by)
}

/// The reach of an interval, rounded up.
pub fn margin(error: f64, unit: Unit) -> String {
    if !error.is_finite() {
        return "any distance".into();
    }
    let (size, decimals) = rounded_up(error.max(1e-12) * if unit == Unit::Plain { 1.0 } else { 100.0 });
    format!("{size:.decimals$}{}", if unit == Unit::Plain { "" } else { " points" })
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

/// A chance to win, to a tenth of a percent unless that would make it look certain. An exact 0 or 1 must be proved.
pub fn chance(share: f64, method: &Method) -> String {
    match method {
        Method::Exact { .. } if (0.001..0.999).contains(&share) => format!("{:.1}%", 100.0 * share),
        Method::Exact { .. } if share == 0.0 || share == 1.0 => format!("{}%", 100.0 * share),
        Method::Exact { .. } if share + method.error() < 1e-6 => "<0.0001%".into(),
        Method::Exact { .. } if share - method.error() > 1.0 - 1e-6 => ">99.9999%".into(),
        _ => with_interval(share, method.interval(share), method),
    }
}

/// As [`method`], but a solved result is not called exact as a whole if one of its means is not. Each of those comes
/// with the words that follow "The mean", and with its error.
pub fn method_with_means(found: &Method, run: &str, means: impl Iterator<Item = (String, Option<f64>)>) -> Vec<String> {
    let loose: Vec<_> = means.filter(|(_, error)| error.is_none_or(|error| error >= LOOSE)).collect();
    let (Some((name, error)), Method::Exact { .. }) = (loose.first(), found) else { return method(found, run) };
    let why = match error {
        None => "the rules set no limit on what the rarest runs could add. To set one, write `min(amount, limit)`",
        Some(_) => "it rests on huge amounts, or on very rare runs",
    };
    let others = (loose.len() > 1).then(|| format!("The same goes for {} more.", loose.len() - 1));
    let lines = [
        format!("The probabilities are exact, to within {}.", bound(found.error())),
        format!("The mean{name} is not exact: {why}."),
    ];
    lines.into_iter().chain(others).collect()
}

/// Says how a result was found, and why. `run` is the word for one of what was simulated.
pub fn method(method: &Method, run: &str) -> Vec<String> {
    let Method::Simulated { battles, seed, reason, stopped_early, .. } = method else {
        return vec![format!("Exact, to within {}.", bound(method.error()))];
    };
    let how = format!("Simulated: {} with seed {seed}. The intervals are 95%.", counted(*battles as usize, run));
    let early =
        stopped_early.iter().map(|why| format!("It stopped early, after {}, because {why}.", grouped(*battles)));
    [how]
        .into_iter()
        .chain(early)
        .chain(reason.iter().map(|why| format!("It was not solved exactly, because {why}.")))
        .collect()
}
