//! A page's path and the named values after it. A form's fields are read the same way.

use std::fmt;
use std::str::FromStr;

use tiltyard::Players;

use crate::problem::{Problem, Result};

#[derive(Clone)]
pub struct Address {
    pub path: &'static str,
    pairs: Vec<(String, String)>,
}

/// The part of the view that goes from one page to the next. The names in a group make sense only together.
pub const CARRIED: [&[&str]; 5] = [&["battle", "arg"], &["set"], &["show"], &["players", "goal"], &["as"]];

impl Address {
    pub fn of(path: &'static str, query: &str) -> Address {
        Address { path, pairs: form_urlencoded::parse(query.as_bytes()).into_owned().collect() }
    }

    pub fn all(&self, name: &str) -> Vec<String> {
        self.pairs.iter().filter(|(own, _)| own == name).map(|(_, value)| value.clone()).collect()
    }

    /// A blank value counts as none.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.pairs.iter().find(|(own, _)| own == name).map(|(_, value)| value.trim()).filter(|value| !value.is_empty())
    }

    pub fn number<T: FromStr>(&self, name: &str) -> Result<Option<T>> {
        self.get(name).map(|text| number(name, text)).transpose()
    }

    pub fn numbers<T: FromStr>(&self, name: &str) -> Result<Vec<T>> {
        self.all(name).iter().filter(|text| !text.is_empty()).map(|text| number(name, text)).collect()
    }

    pub fn without(&self, names: &[&str]) -> Address {
        let pairs = self.pairs.iter().filter(|(name, _)| !names.contains(&name.as_str()));
        Address { path: self.path, pairs: pairs.cloned().collect() }
    }

    pub fn with(&self, name: &str, value: impl ToString) -> Address {
        self.with_all(name, [value])
    }

    pub fn with_all(&self, name: &str, values: impl IntoIterator<Item = impl ToString>) -> Address {
        // They keep their place, so that an address which is settled twice is the same.
        let place = self.pairs.iter().position(|(own, _)| own == name).unwrap_or(self.pairs.len());
        let mut address = self.without(&[name]);
        address.pairs.splice(place..place, values.into_iter().map(|value| (name.into(), value.to_string())));
        address
    }

    pub fn with_players(&self, players: Option<&Players>) -> Address {
        self.with_all("players", players).with_all("goal", players.and_then(Players::goal))
    }

    /// Another page, with the same sides, players, trial changes and trainer.
    pub fn at(&self, path: &'static str) -> Address {
        let names = CARRIED.concat();
        let carried = self.pairs.iter().filter(|(name, _)| names.contains(&name.as_str()));
        Address { path, pairs: carried.cloned().collect() }
    }

    /// Where a form on this page is sent.
    pub fn action(&self, name: &str) -> String {
        format!("{}/{name}{}", self.path, self.query())
    }

    /// All that follows the `?`.
    pub fn view(&self) -> String {
        form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.pairs).finish()
    }

    fn query(&self) -> String {
        let query = self.view();
        if query.is_empty() { query } else { format!("?{query}") }
    }
}

fn number<T: FromStr>(name: &str, text: &str) -> Result<T> {
    text.parse().map_err(|_| Problem::new(format!("`{name}` cannot be `{text}`"), "Give it a number that fits."))
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.path, self.query())
    }
}
