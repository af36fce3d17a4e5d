//! A distribution as a bar chart that fits on a screen.

use tiltyard::Distribution;
use tiltyard_lab::bins::lines;
use tiltyard_lab::digits;

use super::table::Table;

pub fn chart(distribution: &Distribution) -> Table {
    let lines = lines(distribution);
    let tallest = lines.iter().map(|(_, probability)| *probability).fold(0.0, f64::max);
    let mut table = Table::aligned("r.l");
    for (label, probability) in &lines {
        table.row([
            label.clone(),
            digits::probability(*probability, &distribution.method, lines.len() == 1),
            digits::bar(probability / tallest),
        ]);
    }
    table
}
