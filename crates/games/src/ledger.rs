//! The books. Money only ever moves from one account to another, and the game's own account is where it is made.

use serde::Serialize;

use crate::error::refuse;
use crate::save::Turn;
use crate::{Currency, Money, Result};

/// The one account that may go below 0.
pub const GAME: i64 = 0;

#[derive(Clone, Debug, Serialize)]
pub struct Ledger {
    /// Oldest first.
    pub entries: Vec<Entry>,
    /// How many came before those.
    pub earlier: i64,
    /// For the whole world.
    pub totals: Vec<Total>,
    /// Whether every balance is what the entries add up to.
    pub balanced: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    pub id: i64,
    pub time: i64,
    /// `None` for the game itself.
    pub from: Option<String>,
    pub to: Option<String>,
    pub money: Money,
    pub reason: String,
    pub battle: Option<i64>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Total {
    /// Paid out by the game, paid back to it, and in the trainers' hands.
    pub made: Money,
    pub spent: Money,
    pub held: Money,
}

pub struct Payment<'p> {
    pub from: i64,
    pub to: i64,
    pub money: Money,
    pub reason: &'p str,
    pub battle: Option<i64>,
}

impl Turn<'_> {
    pub fn balance(&self, account: i64, currency: Currency) -> Result<Money> {
        let units =
            self.number("SELECT units FROM balances WHERE account = ? AND currency = ?", (account, currency))?;
        Ok(currency.units(units))
    }

    pub fn pay(&self, Payment { from, to, money, reason, battle }: Payment) -> Result<()> {
        let (Money { currency, units }, held) = (money, self.balance(from, money.currency)?);
        if from != GAME && held.units < units {
            return refuse("there is too little money", format!("{reason} costs {money}, and the purse has {held}"));
        }
        if units == 0 || from == to {
            return Ok(());
        }
        for (account, change) in [(from, -units), (to, units)] {
            let Some(new) = self.balance(account, currency)?.units.checked_add(change) else {
                return refuse(format!("this world can hold no more {}", currency.name()), "start another");
            };
            self.run("REPLACE INTO balances VALUES (?, ?, ?)", (account, currency, new))?;
        }
        let entry = (self.time()?, from, to, currency, units, reason, battle);
        self.run(
            "INSERT INTO ledger (time, payer, payee, currency, units, reason, battle) VALUES (?, ?, ?, ?, ?, ?, ?)",
            entry,
        )
    }

    /// Pays the game for something.
    pub fn charge(&self, account: i64, money: Money, reason: &str) -> Result<()> {
        self.pay(Payment { from: account, to: GAME, money, reason, battle: None })
    }

    /// Pays a trainer new money.
    pub fn award(&self, account: i64, money: Money, reason: &str, battle: Option<i64>) -> Result<()> {
        self.pay(Payment { from: GAME, to: account, money, reason, battle })
    }

    /// The last so many entries of one account, or of all.
    pub fn ledger(&self, account: Option<i64>, most: i64) -> Result<Ledger> {
        const OWN: &str = "?1 IS NULL OR ?1 IN (payer, payee)";
        let name = |side: &str| format!("(SELECT name FROM trainers WHERE id = {side})");
        let sql = format!(
            "SELECT id, time, {}, {}, currency, units, reason, battle FROM ledger WHERE {OWN} ORDER BY id DESC LIMIT ?2",
            name("payer"),
            name("payee")
        );
        let entries = self.all(&sql, (account, most))?.into_iter().rev().map(
            |(id, time, from, to, currency, units, reason, battle)| Entry {
                id,
                time,
                from,
                to,
                money: Money { currency, units },
                reason,
                battle,
            },
        );
        let entries: Vec<Entry> = entries.collect();
        let earlier =
            self.number(&format!("SELECT count(*) FROM ledger WHERE {OWN}"), [account])? - entries.len() as i64;

        let totals = self.all(
            "SELECT currency, sum(units * (payer = 0)), sum(units * (payee = 0)),
                (SELECT sum(units) FROM balances WHERE account != 0 AND currency = ledger.currency)
            FROM ledger GROUP BY currency",
            (),
        )?;
        let totals = totals.into_iter().map(|(currency, made, spent, held): (Currency, _, _, Option<i64>)| Total {
            made: currency.units(made),
            spent: currency.units(spent),
            held: currency.units(held.unwrap_or(0)),
        });
        let wrong = self.number(
            "SELECT count(*) FROM (
                SELECT sum(units) AS gap FROM (
                    SELECT payee AS account, currency, units FROM ledger
                    UNION ALL SELECT payer, currency, -units FROM ledger
                    UNION ALL SELECT account, currency, -units FROM balances
                ) GROUP BY account, currency
            ) WHERE gap != 0",
            (),
        )?;
        Ok(Ledger { entries, earlier, totals: totals.collect(), balanced: wrong == 0 })
    }
}
