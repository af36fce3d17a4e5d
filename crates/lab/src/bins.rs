//! A distribution in few enough lines to fit on a screen.

use tiltyard::{Distribution, Possibility, Value};

use crate::printable;

const MOST_LINES: usize = 41;
/// Where there are too many values, a tail that is less likely than this becomes one line.
const THIN_TAIL: f64 = 1e-4;

type Line = (String, f64);

/// Its values with their probabilities, put into bins if there are too many.
pub fn lines(distribution: &Distribution) -> Vec<Line> {
    let values = &distribution.values[..];
    let mut lines = match values.first().and_then(|first| first.value.number()) {
        _ if values.len() <= MOST_LINES => values.iter().map(line).collect(),
        Some(_) => numbers(values),
        None => likeliest(values),
    };
    // Floats that differ only in their last digits are shown in full.
    if lines.windows(2).any(|pair| pair[0].0 == pair[1].0) && values.len() <= MOST_LINES {
        lines.iter_mut().zip(values).for_each(|(line, value)| {
            line.0 = value.value.number().map_or(line.0.clone(), |number| number.to_string())
        });
    }
    let endless = [("stalemate", distribution.stalemate), ("unfinished", distribution.unfinished)];
    lines.extend(
        endless
            .into_iter()
            .filter(|(_, probability)| *probability > 0.0)
            .map(|(name, probability)| (name.into(), probability)),
    );
    lines
}

fn line(possibility: &Possibility) -> Line {
    (printable(&possibility.value.to_string()), possibility.probability)
}

fn total(values: &[Possibility]) -> f64 {
    values.iter().map(|value| value.probability).sum::<f64>().min(1.0)
}

fn likeliest(values: &[Possibility]) -> Vec<Line> {
    let mut values = values.to_vec();
    values.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    let (shown, rest) = values.split_at(MOST_LINES - 2);
    shown.iter().map(line).chain([(format!("{} others", rest.len()), total(rest))]).collect()
}

fn numbers(values: &[Possibility]) -> Vec<Line> {
    let thin = THIN_TAIL * total(values);
    let tail = |values: &mut dyn Iterator<Item = &Possibility>| {
        let count = values
            .scan(0.0, |so_far, value| Some(*so_far + value.probability).inspect(|sum| *so_far = *sum))
            .take_while(|sum| *sum < thin)
            .count();
        if count > 1 { count } else { 0 }
    };
    let mut body = tail(&mut values.iter())..values.len() - tail(&mut values.iter().rev());
    let lines = if body.len() <= MOST_LINES - 2 {
        values[body.clone()].iter().map(line).collect()
    } else {
        let width = bin_width(&values[body.clone()]);
        let bin = |value: &Possibility| (number(value) / width + 1e-9).floor();
        // The tails begin where the first and the last bin end.
        body = values.partition_point(|value| bin(value) < bin(&values[body.start]))
            ..values.partition_point(|value| bin(value) <= bin(&values[body.end - 1]));
        let bins = values[body.clone()].chunk_by(|a, b| bin(a) == bin(b));
        let label = |same: &[Possibility]| match &same[0].value {
            first if same.len() == 1 => first.to_string(),
            Value::Int(_) => {
                let [first, last] = [bin(&same[0]) * width, (bin(&same[0]) + 1.0) * width - 1.0]
                    .map(|end| end.clamp(number(&values[0]), number(&values[values.len() - 1])));
                format!("{first}..{last}")
            }
            _ => format!("{}..<{}", Value::Float(bin(&same[0]) * width), Value::Float((bin(&same[0]) + 1.0) * width)),
        };
        bins.map(|same| (label(same), total(same))).collect::<Vec<Line>>()
    };
    let (low, high) = (&values[..body.start], &values[body.end..]);
    let first = low.last().map(|last| (format!("up to {}", last.value), total(low)));
    let last = high.first().map(|first| (format!("{} and up", first.value), total(high)));
    first.into_iter().chain(lines).chain(last).collect()
}

fn number(possibility: &Possibility) -> f64 {
    possibility.value.number().unwrap_or(0.0)
}

/// The least of 1, 2 and 5 times a power of ten that makes few enough bins.
fn bin_width(values: &[Possibility]) -> f64 {
    let bins = (MOST_LINES - 4) as f64;
    let least = (number(&values[values.len() - 1]) / bins - number(&values[0]) / bins).max(f64::MIN_POSITIVE);
    let power = 10f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].map(|times| times * power).into_iter().find(|width| *width >= least).unwrap_or(10.0 * power)
}
