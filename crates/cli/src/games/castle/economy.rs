//! `tiltyard castle simulate`

use serde_json::json;
use tiltyard::tools::words::counted;
use tiltyard_games::castle::{Day, Life, Season, SeasonPlan};

use crate::arguments::games;
use crate::games::season::{Report, amount, by_day, histogram, median, watcher};
use crate::games::{Screen, Shown};

pub fn run(screen: Screen, arguments: &games::Season, players: u16, attacks: u16) -> Shown {
    let plan = SeasonPlan {
        players: players.into(),
        days: arguments.days.into(),
        attacks: attacks.into(),
        seed: arguments.seed,
    };
    let season = Season::play(&arguments.rules.load("etheremon")?, plan, &watcher(arguments.days.into()))?;
    report(&season, plan).show(screen, arguments, &season)
}

fn report(season: &Season, plan: SeasonPlan) -> Report {
    let daily = |part: fn(&Day) -> f64| season.days.iter().map(part).collect::<Vec<_>>();
    let total = |part: fn(&Day) -> f64| daily(part).iter().sum::<f64>();
    let (matches, held) = (total(|day| day.matches as f64), total(|day| day.held as f64));
    let (made, spent, last) =
        (total(|day| day.emon_made), total(|day| day.emon_spent), &season.days[season.days.len() - 1]);

    let fallen: Vec<&Life> = season.castles.iter().filter(|life| !life.standing).collect();
    let (lives, days): (Vec<i64>, Vec<i64>) = fallen.iter().map(|life| (life.matches, life.days)).unzip();
    let mut standing = vec![format!(
        "{} of {} fell. Castles won {}% of {} matches.",
        fallen.len(),
        counted(season.castles.len(), "castle"),
        amount(100.0 * held / matches.max(1.0)),
        amount(matches)
    )];
    standing.extend(median(&lives).zip(median(&days)).map(|(matches, days)| {
        format!("Half of those that fell stood {} and {matches} matches, or less.", counted(days as usize, "day"))
    }));

    let (bought, earned) = (
        fallen.iter().map(|life| life.bought as f64).sum::<f64>(),
        fallen.iter().map(|life| life.earned.coins()).sum::<f64>(),
    );
    let returns: Vec<i64> = fallen
        .iter()
        .map(|life| (100.0 * life.earned.coins() / (life.bought as f64 * season.brick.coins())) as i64)
        .collect();
    let repaid = returns.iter().filter(|percent| **percent >= 100).count();
    let bricks = match fallen.len() {
        0 => format!("A brick costs {}. No castle has fallen yet, so it is too soon to say.", season.brick),
        count => format!(
            "A brick costs {} and earned {:.2} EMON. {repaid} of {count} fallen castles paid for themselves.",
            season.brick,
            earned / bought
        ),
    };

    let emon = vec![
        format!(
            "Matches made {} EMON, which is {} a player a day, and {} was spent.",
            amount(made),
            amount(made / plan.players as f64 / plan.days as f64),
            amount(spent)
        ),
        format!("The players end with {} EMON, and spent {}.", amount(last.emon_held), season.ether_spent),
    ];
    let levels = format!(
        "A player's best monster ends at level {} on average, and {} at most.",
        amount(last.mean_level),
        last.top_level
    );
    let flows = vec![("made", daily(|day| day.emon_made)), ("spent", daily(|day| day.emon_spent))];
    let growth = vec![("mean", daily(|day| day.mean_level)), ("highest", daily(|day| day.top_level as f64))];
    Report {
        heading: format!(
            "{} played {}, with {} each a day.",
            counted(plan.players, "computer trainer"),
            counted(plan.days as usize, "day"),
            counted(plan.attacks, "attack")
        ),
        answers: vec![
            ("How long do castles stand?", standing),
            ("Does a brick pay for itself?", vec![bricks]),
            ("How much EMON is made?", emon),
            ("How fast do players level?", vec![levels]),
        ],
        charts: vec![
            ("How long the castles that fell had stood".into(), histogram("matches", "castles", &lives)),
            ("How much of its cost a castle earned back".into(), histogram("% earned back", "castles", &returns)),
            ("EMON made and spent".into(), by_day("EMON a day", flows)),
            ("The level of each player's best monster".into(), by_day("level", growth)),
        ],
        summary: json!({
            "plan": plan, "matches": matches as i64, "held": held as i64, "fallen": fallen.len(), "median_matches": median(&lives),
            "median_days": median(&days), "emon_a_brick": earned / bought, "paid_back": repaid, "emon_made": made, "emon_spent": spent,
        }),
    }
}
