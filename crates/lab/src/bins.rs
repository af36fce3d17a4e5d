//! A distribution in few enough lines, or columns, to fit on a screen.

use tiltyard::{Distribution, Possibility, Value};

use crate::{printable, round_step};

const MOST_LINES: usize = 41;
const MOST_COLUMNS: f64 = 36.0;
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
    // A tail of one value is shown as that value.
    let [low, high] = thin_tails(values).map(|count| if count > 1 { count } else { 0 });
    let mut body = low..values.len() - high;
    let lines = if body.len() <= MOST_LINES - 2 {
        values[body.clone()].iter().map(line).collect()
    } else {
        let width = bin_width(&values[body.clone()]);
        let bin = |value: &Possibility| bin_of(value, width);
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

/// Numbers as columns of one width: that width, and each column's first value and its probability. Thin tails are left off.
pub fn columns(values: &[Possibility]) -> Option<(f64, Vec<(f64, f64)>)> {
    values.first()?.value.number()?;
    let [low, high] = thin_tails(values);
    let (first, last) = (&values[low], &values[values.len() - 1 - high]);
    let width = round_step((number(last) - number(first)) / MOST_COLUMNS);
    let width = if matches!(first.value, Value::Int(_)) { width.ceil() } else { width };
    if number(last) <= number(first) || !width.is_finite() || number(first).abs().max(number(last).abs()) / width > 1e12
    {
        return None;
    }
    let start = bin_of(first, width);
    let mut columns: Vec<_> =
        (0..=(bin_of(last, width) - start) as usize).map(|at| ((start + at as f64) * width, 0.0)).collect();
    for value in values.iter().filter(|value| bin_of(value, width) >= start) {
        columns.get_mut((bin_of(value, width) - start) as usize).into_iter().for_each(|it| it.1 += value.probability);
    }
    Some((width, columns))
}

/// How many values at the low end, and at the high end, are too unlikely together to be worth showing apart.
fn thin_tails(values: &[Possibility]) -> [usize; 2] {
    let thin = THIN_TAIL * total(values);
    let count = |values: &mut dyn Iterator<Item = &Possibility>| {
        let sums = values.scan(0.0, |so_far, value| Some(*so_far + value.probability).inspect(|sum| *so_far = *sum));
        sums.take_while(|sum| *sum < thin).count()
    };
    [count(&mut values.iter()), count(&mut values.iter().rev())]
}

fn bin_of(value: &Possibility, width: f64) -> f64 {
    (number(value) / width + 1e-9).floor()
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
