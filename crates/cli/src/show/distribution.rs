//! A distribution as a bar chart that fits on a screen.

use tiltyard::{Distribution, Method};
use tiltyard_lab::bins::lines;
use tiltyard_lab::digits;

use super::faint;
use super::table::Table;

pub fn chart(distribution: &Distribution) -> Table {
    let lines = lines(distribution);
    let tallest = lines.iter().map(|(_, probability)| *probability).fold(0.0, f64::max);
    let (method, is_simulated) = (&distribution.method, matches!(distribution.method, Method::Simulated { .. }));
    let mut table = Table::aligned("r.ll");
    for (label, probability) in &lines {
        let figure = digits::probability(*probability, distribution.interval(*probability), method);
        let interval = is_simulated.then(|| faint(&digits::interval(*probability, method)));
        table.row([label.clone(), figure].into_iter().chain(interval).chain([digits::bar(probability / tallest)]));
    }
    table
}
