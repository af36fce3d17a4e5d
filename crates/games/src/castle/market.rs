//! Trading. An owner offers a monster, and it changes hands only when the other side accepts.

use serde::Serialize;

use super::{Monster, Realm, Trainer};
use crate::error::refuse;
use crate::ledger::Payment;
use crate::{Currency, Money, Result};

/// What an owner asks for a monster. With neither a price nor a monster in return, it is a gift.
#[derive(Clone, Debug, Default)]
pub struct Terms {
    pub price: Option<Money>,
    /// A monster to be given in return, whose owner alone can accept.
    pub wanted: Option<i64>,
    /// The one trainer who can accept.
    pub buyer: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Offer {
    pub monster: Monster,
    pub price: Option<Money>,
    pub wanted: Option<Monster>,
    pub buyer: Option<String>,
}

impl Offer {
    /// What is asked, such as "Pudde #3 and 2 EMON".
    pub fn terms(&self) -> String {
        let parts: Vec<String> =
            self.wanted.iter().map(Monster::name).chain(self.price.map(|it| it.to_string())).collect();
        if parts.is_empty() { "nothing".into() } else { parts.join(" and ") }
    }
}

impl Realm<'_> {
    pub fn offers(self) -> Result<Vec<Offer>> {
        self.0
            .all("SELECT monster FROM offers ORDER BY monster", ())?
            .into_iter()
            .map(|(id,)| self.offer_of(id))
            .collect()
    }

    pub fn offer_of(self, monster: i64) -> Result<Offer> {
        let sql = "SELECT name, wanted, currency, units FROM offers LEFT JOIN trainers ON id = buyer WHERE monster = ?";
        let Some((buyer, wanted, currency, units)): Option<(_, Option<i64>, Option<Currency>, _)> =
            self.0.first(sql, [monster])?
        else {
            return refuse(format!("monster #{monster} is not on offer"), "`castle market` lists those that are");
        };
        let (price, wanted) =
            (currency.zip(units).map(|(currency, units)| currency.units(units)), wanted.map(|id| self.monster(id)));
        Ok(Offer { monster: self.monster(monster)?, price, wanted: wanted.transpose()?, buyer })
    }

    /// The offer that these terms would make, and the one trainer who could take it. Nothing is offered yet. It is
    /// refused if a computer trainer would turn it down.
    pub fn propose(self, owner: &Trainer, id: i64, terms: &Terms) -> Result<(Offer, Option<Trainer>)> {
        let monster = self.free_monster(owner, id, "traded")?;
        let wanted = terms.wanted.map(|wanted| self.monster(wanted)).transpose()?;
        let holder = wanted.as_ref().map(|wanted| &wanted.owner);
        let buyer = terms.buyer.as_ref().or(holder).map(|name| self.trainer(name)).transpose()?;
        match &buyer {
            Some(buyer) if buyer == owner => {
                return refuse("a trade takes two", "name another trainer, or another's monster");
            }
            Some(buyer) => {
                terms.wanted.iter().try_for_each(|wanted| self.free_monster(buyer, *wanted, "traded").map(drop))?
            }
            None if terms.price.is_none() => {
                return refuse("an offer needs terms", "give --price, --for, or for a gift --to");
            }
            None => {}
        }
        terms.price.iter().try_for_each(|price| self.price_in(0.0, price.currency).map(drop))?;
        let offer = Offer { monster, price: terms.price, wanted, buyer: buyer.as_ref().map(|it| it.name.clone()) };
        if let Some(computer) = buyer.as_ref().filter(|buyer| buyer.computer) {
            let title = format!("{} turns the offer down", computer.name);
            if !self.is_bargain(&offer)? {
                let (name, worth) = (offer.monster.name(), Currency::Ether.coins(offer.monster.card.worth)?);
                return refuse(title, format!("{name} is worth {worth} to them, and they give no more than that"));
            }
            if let Some(price) = offer.price {
                let held = self.0.balance(computer.id, price.currency)?;
                if held.units < price.units {
                    return refuse(title, format!("they have only {held}"));
                }
            }
        }
        Ok((offer, buyer))
    }

    /// Replaces any earlier offer of the monster. A computer trainer answers at once, and then this says that the trade is done.
    pub fn offer(self, owner: &Trainer, id: i64, terms: &Terms) -> Result<(Offer, bool)> {
        let (offer, buyer) = self.propose(owner, id, terms)?;
        let (currency, units) = terms.price.map(|price| (price.currency, price.units)).unzip();
        let row = (id, buyer.as_ref().map(|buyer| buyer.id), terms.wanted, currency, units);
        self.0.run("REPLACE INTO offers VALUES (?, ?, ?, ?, ?)", row)?;
        match buyer {
            Some(computer) if computer.computer => Ok((self.hand_over(&computer, owner, offer)?, true)),
            Some(person) => {
                let text = format!("{} offers you {} for {}.", owner.name, offer.monster.name(), offer.terms());
                self.tell(&person, text, true, None).map(|()| (offer, false))
            }
            None => Ok((offer, false)),
        }
    }

    /// Whether a computer trainer would get as much as it gives.
    pub(super) fn is_bargain(self, offer: &Offer) -> Result<bool> {
        let gain = offer.monster.card.worth - offer.wanted.as_ref().map_or(0.0, |wanted| wanted.card.worth);
        let price = offer.price.unwrap_or(Currency::Ether.units(0));
        Ok(gain >= 0.0 && self.price_in(gain, price.currency)?.units >= price.units)
    }

    pub fn withdraw(self, owner: &Trainer, id: i64) -> Result<Offer> {
        self.own_monster(owner, id)?;
        let offer = self.offer_of(id)?;
        self.0.run("DELETE FROM offers WHERE monster = ?", [id])?;
        Ok(offer)
    }

    /// Gives the offer as it stood.
    pub fn accept(self, buyer: &Trainer, id: i64) -> Result<Offer> {
        let offer = self.offer_of(id)?;
        let (seller, name) = (self.trainer(&offer.monster.owner)?, offer.monster.name());
        if seller == *buyer {
            return refuse(format!("{name} is yours already"), "`castle withdraw` takes the offer back");
        }
        if let Some(meant) = offer.buyer.as_ref().filter(|meant| **meant != buyer.name) {
            return refuse(
                format!("{name} is offered only to {meant}"),
                "`castle market` shows who can accept each offer",
            );
        }
        self.tell(&seller, format!("{} has taken {name}, for {}.", buyer.name, offer.terms()), true, None)?;
        self.hand_over(buyer, &seller, offer)
    }

    fn hand_over(self, buyer: &Trainer, seller: &Trainer, offer: Offer) -> Result<Offer> {
        if let Some(money) = offer.price {
            self.0.pay(Payment {
                from: buyer.id,
                to: seller.id,
                money,
                reason: &format!("buying {}", offer.monster.name()),
                battle: None,
            })?;
        }
        for (monster, owner) in [(&offer.monster, buyer)].into_iter().chain(offer.wanted.as_ref().zip(Some(seller))) {
            self.drop_offers(monster.id)?;
            self.0.run("UPDATE monsters SET owner = ? WHERE id = ?", [owner.id, monster.id])?;
        }
        Ok(offer)
    }

    /// A monster that is traded, transformed or put on guard leaves every offer that it is part of.
    pub(super) fn drop_offers(self, monster: i64) -> Result<()> {
        self.0.run("DELETE FROM offers WHERE ?1 IN (monster, wanted)", [monster])
    }
}
