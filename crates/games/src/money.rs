//! Play money, in whole smallest units.

use std::fmt;
use std::str::FromStr;

use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ToSql, ToSqlOutput, ValueRef};
use serde::Serialize;

use crate::Result;
use crate::error::refuse;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Currency {
    Ether,
    Emon,
    Bur,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Money {
    pub currency: Currency,
    pub units: i64,
}

/// No one payment is larger, so that thousands of the largest still add up within 64 bits.
const MOST_UNITS: i64 = 1_000_000_000_000_000;

impl Currency {
    pub fn name(self) -> &'static str {
        match self {
            Currency::Ether => "ether",
            Currency::Emon => "EMON",
            Currency::Bur => "BUR",
        }
    }

    /// How many decimals its smallest unit has. Saves count in these, so they can never change.
    pub fn decimals(self) -> u32 {
        match self {
            Currency::Ether => 9,
            Currency::Emon => 8,
            Currency::Bur => 6,
        }
    }

    fn coin(self) -> i64 {
        10i64.pow(self.decimals())
    }

    pub fn units(self, units: i64) -> Money {
        Money { currency: self, units }
    }

    /// An amount that the rules have worked out, to the nearest unit.
    pub(crate) fn coins(self, coins: f64) -> Result<Money> {
        self.units(1).times((coins * self.coin() as f64).round() as i64)
    }
}

impl Money {
    pub fn coins(self) -> f64 {
        self.units as f64 / self.currency.coin() as f64
    }

    pub(crate) fn times(self, count: i64) -> Result<Money> {
        match self.units.checked_mul(count) {
            Some(units @ 0..=MOST_UNITS) => Ok(self.currency.units(units)),
            _ => refuse(
                "that amount cannot be paid",
                format!("a payment is from 0 to {}", self.currency.units(MOST_UNITS)),
            ),
        }
    }
}

impl fmt::Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (size, coin, width) =
            (self.units.unsigned_abs(), self.currency.coin() as u64, self.currency.decimals() as usize);
        let number = format!("{}{}.{:0width$}", if self.units < 0 { "-" } else { "" }, size / coin, size % coin);
        write!(f, "{} {}", number.trim_end_matches('0').trim_end_matches('.'), self.currency.name())
    }
}

impl FromStr for Currency {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Currency, String> {
        let mut all = [Currency::Ether, Currency::Emon, Currency::Bur].into_iter();
        all.find(|it| it.name().eq_ignore_ascii_case(text.trim())).ok_or_else(|| "write `ether` or `emon`".into())
    }
}

/// Such as `0.02ether` or `3 EMON`. It is read digit by digit, so nothing is rounded.
impl FromStr for Money {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Money, String> {
        let advice = || "write up to a million and a currency, as in 0.02ether or 3emon".to_owned();
        let (number, currency) = text.split_at(text.find(char::is_alphabetic).ok_or_else(advice)?);
        let (currency, number): (Currency, _) = (currency.parse()?, number.trim());
        let ((whole, fraction), width) = (number.split_once('.').unwrap_or((number, "")), currency.decimals() as usize);
        if fraction.len() > width {
            return Err(format!("{} has at most {width} decimals", currency.name()));
        }
        let units = format!("{whole}{fraction:0<width$}").parse().ok().filter(|units| (0..=MOST_UNITS).contains(units));
        units
            .filter(|_| number.contains(|it: char| it.is_ascii_digit()))
            .map(|units| currency.units(units))
            .ok_or_else(advice)
    }
}

/// The units are text, since many JSON readers cannot hold a number of 64 bits.
impl Serialize for Money {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serde_json::json!({"currency": self.currency, "amount": self.coins(), "units": self.units.to_string()})
            .serialize(serializer)
    }
}

impl ToSql for Currency {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        Ok(self.name().into())
    }
}

impl FromSql for Currency {
    fn column_result(value: ValueRef) -> FromSqlResult<Currency> {
        value.as_str()?.parse().map_err(|_| FromSqlError::InvalidType)
    }
}
