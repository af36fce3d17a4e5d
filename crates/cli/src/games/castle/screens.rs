//! Etheremon Castle as people read it.

use tiltyard::tools::words::counted;
use tiltyard::{Outcome, Played};
use tiltyard_games::castle::{Attack, Forecast, Hill, Match, Monster, News, Offer, Rank, STATS, Species, Team};

use crate::failure::quoted;
use crate::games::{Screen, chance, headed};
use crate::show::table::Table;
use crate::show::{self, bold, colour_of, faint, painted, printable};

fn numbers(numbers: &[i64]) -> impl Iterator<Item = String> {
    numbers.iter().map(i64::to_string)
}

fn names(monsters: &[Monster]) -> String {
    printable(&monsters.iter().map(Monster::name).collect::<Vec<_>>().join(", "))
}

pub fn species(all: &[Species]) -> String {
    let mut table = headed("llrrrrrrrll", &[&["", "types"][..], &STATS, &["ether", "ancestors", ""]].concat());
    for species in all {
        let notes = [
            species.gason.then(|| "gason".to_owned()),
            species.legendary.then(|| "legendary".to_owned()),
            species.ours.then(|| "ours".to_owned()),
            (!species.becomes.is_empty()).then(|| format!("{} at level {}", species.becomes, species.transforms_at)),
        ];
        let price = if species.price > 0.0 { species.price.to_string() } else { "-".into() };
        let last = [price, species.ancestors.join(", "), notes.into_iter().flatten().collect::<Vec<_>>().join("; ")];
        let cells =
            [species.name.clone(), species.types.join(", ")].into_iter().chain(numbers(&species.base)).chain(last);
        table.row(cells.map(|cell| printable(&cell)));
    }
    format!(
        "{table}\n{}\n",
        faint("Base stats; --json adds their growth. We invented the species marked ours, and all the prices.")
    )
}

pub fn monsters<'m>(monsters: impl IntoIterator<Item = &'m Monster>) -> String {
    let mut table = headed("rllrrrrrrrrrl", &[&["#", "", "types", "level", "EXP"][..], &STATS, &["power"]].concat());
    for Monster { id, species, exp, card, guards, .. } in monsters {
        let exp = if card.next_level > 0 { format!("{exp}/{}", card.next_level) } else { exp.to_string() };
        let note =
            guards.map(|hill| format!("guards hill {hill}")).or(card.can_transform.then(|| "can transform".into()));
        let first = [id.to_string(), printable(species), card.types.join(", "), card.level.to_string(), exp];
        table.row(first.into_iter().chain(numbers(&card.stats)).chain([card.power.to_string()]).chain(note));
    }
    table.to_string()
}

pub fn team(team: &Team) -> String {
    let supporters = (!team.supporters.is_empty()).then(|| format!("  supporters  {}\n", names(&team.supporters)));
    format!("  battlers    {}\n{}", names(&team.battlers), supporters.unwrap_or_default())
}

pub fn terms(offer: &Offer) -> String {
    printable(&offer.terms())
}

pub fn news(all: &[News]) -> String {
    let mut table = Table::aligned("lll");
    for News { day, text, battle, .. } in all {
        let battle = battle.map(|battle| faint(&format!("(battle {battle})")));
        table.row([faint(&format!("day {day}")), printable(text)].into_iter().chain(battle));
    }
    if all.is_empty() { "There is no news.\n".into() } else { table.to_string() }
}

/// Such as "Pudde #3 to Ada for 2 EMON".
pub fn deal(offer: &Offer) -> String {
    let buyer = offer.buyer.as_ref().map(|buyer| format!(" to {buyer}")).unwrap_or_default();
    format!("{} for {}", printable(&format!("{}{buyer}", offer.monster.name())), terms(offer))
}

pub fn market(offers: &[Offer]) -> String {
    let mut table = headed("rlrrlll", &["#", "", "level", "power", "from", "for", "to"]);
    for offer @ Offer { monster, buyer, .. } in offers {
        let own = [
            monster.id.to_string(),
            printable(&monster.species),
            monster.card.level.to_string(),
            monster.card.power.to_string(),
        ];
        table.row(own.into_iter().chain([
            printable(&monster.owner),
            terms(offer),
            buyer.as_deref().map_or(faint("anyone"), printable),
        ]));
    }
    if offers.is_empty() { "Nothing is on offer.\n".into() } else { table.to_string() }
}

pub fn hills(hills: &[Hill]) -> String {
    let mut table = headed("rlrrrrl", &["hill", "", "bricks", "wins", "losses", "power", "guards and their levels"]);
    for Hill { hill, castle } in hills {
        let Some(castle) = castle else {
            table.row([hill.to_string(), faint("free")]);
            continue;
        };
        let guards = castle
            .team
            .battlers
            .iter()
            .map(|guard| format!("{} {}", guard.species, guard.card.level))
            .collect::<Vec<_>>();
        let counts = [castle.bricks, castle.tally.wins, castle.tally.losses, castle.team.power()];
        table.row(
            [hill.to_string(), printable(&castle.owner.name)]
                .into_iter()
                .chain(numbers(&counts))
                .chain([printable(&guards.join(", "))]),
        );
    }
    table.to_string()
}

pub fn forecast(screen: Screen, forecast: &Forecast, is_best: bool, player: Option<&str>) -> String {
    let Forecast { method, win, bouts, team, castle } = forecast;
    let which = if is_best && bouts.is_some() { "Your best team" } else { "This team" };
    let heading = format!(
        "{which} beats {}'s castle {} of the time.",
        printable(&castle.owner.name),
        bold(&chance(*win, method))
    );
    let mut table = headed("rllr", &["bout", "yours", "theirs", "you win"]);
    for (((place, own), guard), bout) in
        (1..).zip(&team.battlers).zip(&castle.team.battlers).zip((0..).map(|at| bouts.as_ref()?.get(at)))
    {
        let [own, guard] = [own, guard].map(|it| printable(&format!("{}, level {}", it.name(), it.card.level)));
        table.row([format!("{place}"), own, guard, bout.map_or("?".into(), |bout| chance(*bout, method))]);
    }
    let sides = [("Your", team), ("Their", &castle.team)].into_iter().filter(|(_, team)| !team.supporters.is_empty());
    let supporters: String =
        sides.map(|(whose, team)| format!("{whose} supporters: {}\n", names(&team.supporters))).collect();
    let flags =
        [("team", &team.battlers), ("support", &team.supporters)].into_iter().filter(|(_, side)| !side.is_empty());
    let flags = flags.map(|(flag, side)| {
        format!(" --{flag} {}", side.iter().map(|it| it.id.to_string()).collect::<Vec<_>>().join(","))
    });
    let flags: String = flags.chain(player.map(|name| format!(" --as {}", quoted(name)))).collect();
    let doubt = "In this pack, `siege` is not `match_chance` of its three bouts, so another team may do better.\n";
    let supporters = supporters + if bouts.is_none() { doubt } else { "" };
    let attack = screen.hint("To attack", &format!("attack {}{flags}", castle.hill));
    format!("{heading}\n\n{table}\n{supporters}{}{attack}", show::method(method, "battle", true))
}

pub fn log(played: &Played) -> String {
    let lines = played.events.iter().map(|event| match (event.kind.as_str(), printable(&event.text)) {
        ("bout", text) => format!("{}\n", bold(&text)),
        ("result" | "level_up", text) => format!("  {}\n", bold(&text)),
        ("buff" | "ready" | "exp", text) => format!("  {}\n", faint(&text)),
        (_, text) => format!("  {text}\n"),
    });
    let winner = if played.outcome == Some(Outcome::Loss) { "challenger" } else { "castle" };
    format!("{}\nThe {winner} takes the match.\n", lines.collect::<String>())
}

pub fn attack(attack: &Attack) -> String {
    let (owner, bricks) = (printable(&attack.castle.owner.name), counted(attack.bricks.max(0) as usize, "brick"));
    let yours = match attack.won {
        true => painted(colour_of(Outcome::Win).bold(), &format!("You win {}.", attack.challenger_prize)),
        false => painted(colour_of(Outcome::Loss).bold(), "You lose."),
    };
    let theirs = match attack.bricks.cmp(&attack.castle.bricks) {
        _ if !attack.standing => format!("{owner}'s castle falls, and hill {} is free.", attack.castle.hill),
        std::cmp::Ordering::Greater => format!("{owner}'s castle earns an honor brick, and has {bricks}."),
        _ => format!("{owner}'s castle has {bricks} left."),
    };
    let paid =
        if attack.owner_prize.units > 0 { format!(" {owner} earns {}.", attack.owner_prize) } else { String::new() };
    format!("{}{yours} {theirs}{paid} {}\n", log(&attack.played), faint(&format!("(battle {})", attack.battle)))
}

pub fn ranking(ranking: &[Rank]) -> String {
    let mut table = headed("rlrrrrl", &["", "", "attacks won", "defences won", "earned", "hill"]);
    for (place, rank) in (1..).zip(ranking) {
        let name =
            if rank.trainer.computer { printable(&rank.trainer.name) } else { bold(&printable(&rank.trainer.name)) };
        let won = [(rank.attacks_won, rank.attacks), (rank.defences_won, rank.defences)]
            .map(|(won, all)| format!("{won} of {all}"));
        let last = [rank.earned.to_string(), rank.hill.map(|hill| hill.to_string()).unwrap_or_default()];
        table.row(
            [format!("{place}"), name]
                .into_iter()
                .chain(won)
                .chain(last)
                .chain(rank.trainer.computer.then(|| faint("computer"))),
        );
    }
    table.to_string()
}

pub fn matches(matches: &[Match]) -> String {
    let mut table = headed("rrrlll", &["battle", "day", "hill", "owner", "challenger", "the castle"]);
    for Match { battle, day, hill, owner, challenger, held, fell } in matches {
        let result = match (held, fell) {
            (_, true) => "fell",
            (true, _) => "held",
            _ => "lost a brick",
        };
        table.row(numbers(&[*battle, *day, *hill]).chain([printable(owner), printable(challenger), result.into()]));
    }
    if matches.is_empty() { "There are no such battles yet.\n".into() } else { table.to_string() }
}
