//! Guessing what was meant, and other small helps for wording a message.

/// The choice that `word` is most likely a slip for, if any is close.
pub fn nearest<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let length = word.chars().count();
    let slips = if length < 3 { length / 2 } else { (length / 3).min(3) };
    let comparable =
        choices.into_iter().filter(|choice| length < 100 && choice.chars().count().abs_diff(length) <= slips);
    let distances = comparable.map(|choice| (strsim::osa_distance(&word, &choice.to_lowercase()), choice));
    distances.filter(|(distance, _)| *distance <= slips).min_by_key(|(distance, _)| *distance).map(|(_, choice)| choice)
}

/// "did you mean ...?" if a choice is close, or else the choices themselves.
pub fn hint<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> String {
    let choices: Vec<&str> = choices.into_iter().collect();
    match (nearest(word, choices.iter().copied()), choices.len()) {
        (Some(choice), _) => format!("did you mean `{choice}`?"),
        (None, 0) => "there are none to choose from".into(),
        (None, 1) => format!("the only one is {}", listed(choices)),
        (None, _) => format!("the choices are {}", listed(choices)),
    }
}

/// Such as "`a`, `b` and `c`". A long list is cut short.
pub fn listed<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    const MOST: usize = 12;
    let mut words = words.into_iter();
    let mut shown: Vec<String> = words.by_ref().take(MOST).map(|word| format!("`{word}`")).collect();
    match words.count() {
        0 => {}
        more => shown.push(format!("{more} more")),
    }
    match shown.split_last() {
        Some((last, first)) if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => shown.concat(),
    }
}

/// Such as "1 item" or "3 items".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count as u64), if count == 1 { "" } else { "s" })
}

/// Such as "1,000,000".
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
