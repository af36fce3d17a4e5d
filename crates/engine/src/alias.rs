//! Walker's alias method: one step of the dice picks among any number of outcomes, with one look-up.
//!
//! The step's low bits choose a column, and the rest choose between that column's own outcome and one other. An entry
//! has the threshold in its high bits and the other outcome in its low ones.

use tiltyard_lang::math::Word;

/// Its length is a power of two. The columns past the chances are picked less than once in 2^52 draws.
pub fn table(chances: &[f64]) -> Vec<Word> {
    let size = chances.len().next_power_of_two();
    let scale = size as f64 / chances.iter().sum::<f64>();
    let mut shares: Vec<f64> = chances.iter().map(|chance| chance * scale).collect();
    shares.resize(size, 0.0);
    let (mut short, mut spare): (Vec<usize>, Vec<usize>) = (0..size).partition(|&column| shares[column] < 1.0);
    // A column that rounding leaves over keeps its own outcome.
    let mut entries: Vec<Word> = (0..size as Word).collect();
    while let Some((&giver, taker)) = spare.last().zip(short.pop()) {
        let threshold = (shares[taker] * 2f64.powi(64)) as u64 & !(size as u64 - 1);
        entries[taker] = (threshold | giver as u64) as Word;
        shares[giver] -= 1.0 - shares[taker];
        short.extend(spare.pop_if(|giver| shares[*giver] < 1.0));
    }
    entries
}

#[inline(always)]
pub fn pick(entries: &[Word], random: u64) -> usize {
    let mask = entries.len() as u64 - 1;
    let entry = entries[(random & mask) as usize] as u64;
    (random.min(entry) & mask) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_gives_each_outcome_its_chance() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let chances: Vec<f64> = (0..rng.usize(1..700)).map(|_| rng.f64().powi(rng.i32(1..30))).collect();
            let (entries, total) = (table(&chances), chances.iter().sum::<f64>());
            let mut found = vec![0.0; entries.len()];
            let mask = entries.len() as u64 - 1;
            for (column, &entry) in entries.iter().enumerate() {
                let own = entry as u64 as f64 / 2f64.powi(64);
                let [low, high] = [0, !mask].map(|bits| pick(&entries, bits | column as u64));
                found[low] += own / entries.len() as f64;
                found[high] += (1.0 - own) / entries.len() as f64;
            }
            let wanted = chances.iter().map(|chance| chance / total).chain(std::iter::repeat(0.0));
            assert!(found.iter().zip(wanted).map(|(found, wanted)| (found - wanted).abs()).sum::<f64>() < 1e-13);
        }
    }
}
