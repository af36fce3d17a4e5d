//! What has happened to a person on the others' turns. It waits until that person has read it.

use serde::Serialize;
use tiltyard::tools::words::counted;

use super::{Attack, Realm, Trainer};
use crate::Result;

#[derive(Clone, Debug, Serialize)]
pub struct News {
    pub id: i64,
    pub day: i64,
    pub text: String,
    pub good: bool,
    pub battle: Option<i64>,
}

impl Realm<'_> {
    /// All that is unread, oldest first.
    pub fn news(self, reader: &Trainer) -> Result<Vec<News>> {
        if self.0.is_of_version_1()? {
            return Ok(Vec::new());
        }
        let sql = "SELECT id, day, text, is_good, battle FROM news WHERE trainer = ? ORDER BY id";
        let rows = self.0.all(sql, [reader.id])?.into_iter();
        Ok(rows.map(|(id, day, text, good, battle)| News { id, day, text, good, battle }).collect())
    }

    /// Any that has come since the item `last` still waits.
    pub fn read_news(self, reader: &Trainer, last: i64) -> Result<()> {
        self.0.run("DELETE FROM news WHERE trainer = ? AND id <= ?", [reader.id, last])
    }

    pub(super) fn tell(self, reader: &Trainer, text: String, is_good: bool, battle: Option<i64>) -> Result<()> {
        if reader.computer {
            return Ok(());
        }
        let sql = "INSERT INTO news (trainer, day, text, is_good, battle) VALUES (?, ?, ?, ?, ?)";
        self.0.run(sql, (reader.id, self.day()?, text, is_good, battle))
    }

    pub(super) fn tell_owner(self, challenger: &Trainer, attack: &Attack) -> Result<()> {
        let (name, castle, bricks) =
            (&challenger.name, &attack.castle, counted(attack.bricks.max(0) as usize, "brick"));
        let hill = castle.hill;
        let text = if !attack.standing {
            format!("Your castle on hill {hill} has fallen to {name}, and its guards are free.")
        } else if attack.won {
            format!("{name} beat your castle on hill {hill}, which has {bricks} left.")
        } else {
            let pay = match attack.owner_prize.units {
                0 => "It has had all the pay that its bricks allow.".into(),
                _ => format!("You earn {}.", attack.owner_prize),
            };
            let honor = format!(" Its wins have added an honor brick, so it has {bricks}.");
            format!(
                "Your castle on hill {hill} held off {name}. {pay}{}",
                if attack.bricks > castle.bricks { &honor } else { "" }
            )
        };
        self.tell(&castle.owner, text, !attack.won, Some(attack.battle))
    }
}
