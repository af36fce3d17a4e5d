//! The gallery in `examples/` gives its published answers, and its games solve as it says.

use tiltyard::{Effort, Method, OddsOptions, Pack, Value};

use crate::{assert_mean, assert_near, exact_odds, odds, own_pack, played_by};

fn example(path: &str) -> Pack {
    own_pack(&format!("examples/{path}"))
}

fn probability(pack: &Pack, condition: &str) -> f64 {
    let distribution = pack.expression(condition).unwrap().distribution(&OddsOptions::default()).unwrap();
    assert!(matches!(distribution.method, Method::Exact { .. }), "{:?}", distribution.method);
    distribution
        .values
        .iter()
        .filter(|possibility| possibility.value == Value::Bool(true))
        .map(|possibility| possibility.probability)
        .sum()
}

#[test]
fn risk() {
    let risk = example("questions/risk.tilt");
    for (armies, win) in
        [(["1", "1"], 0.417), (["3", "2"], 0.656), (["5", "5"], 0.506), (["10", "4"], 0.954), (["4", "10"], 0.057)]
    {
        assert_near(exact_odds(&risk, &armies).outcomes.win, win, 0.0005);
    }
    assert_near(exact_odds(&risk, &["10", "10"]).outcomes.win, 0.5675929, 5e-8);
    for (lost, ways) in [(2, 2275.0), (1, 2611.0), (0, 2890.0)] {
        assert_near(probability(&risk, &format!("attacker_losses(3, 2) == {lost}")), ways / 7776.0, 1e-13);
    }
}

#[test]
fn death_saves() {
    assert_near(exact_odds(&example("questions/death_saves.tilt"), &[]).outcomes.win, 0.595125, 1e-13);
}

#[test]
fn true_hit() {
    for (shown, hit) in [("1", 0.0003), ("25", 0.1275), ("50", 0.505), ("85", 0.9565)] {
        assert_near(exact_odds(&example("questions/true_hit.tilt"), &[shown]).outcomes.win, hit, 1e-13);
    }
}

#[test]
fn battleships() {
    let outcomes = exact_odds(&example("questions/battleships.tilt"), &[]).outcomes;
    [(outcomes.draw, 0.5), (outcomes.win, 0.25), (outcomes.loss, 0.25)]
        .into_iter()
        .for_each(|(found, expected)| assert_near(found, expected, 1e-13));
}

#[test]
fn five_hits() {
    assert_near(probability(&example("questions/five_hits.tilt"), "five_hits() == 15"), 1.0 / 1_048_576.0, 1e-18);
}

#[test]
fn overkill() {
    let odds = exact_odds(&example("questions/overkill.tilt"), &[]);
    assert_near(odds.outcomes.win, 0.395879, 5e-7);
    assert_mean(&odds, "damage", 3.612621, 5e-7);
}

#[test]
fn each_game_is_solved_within_the_usual_budget_and_the_simulator_agrees() {
    for (game, arguments) in [
        ("monsters", ["Cindercub", "Brookfin"]),
        ("monsters", ["Mossback", "Mossback"]),
        ("autobattler", ["Scouts", "Sentries"]),
        ("deckbuilder", ["Starter", "Cultist"]),
        ("tabletop", ["Flamer", "Troopers"]),
        ("loot", ["Sunblade", "100"]),
    ] {
        let pack = example(game);
        let [exact, simulated] = [Effort::Usual, Effort::Simulate(20_000)]
            .map(|effort| odds(&pack, &arguments, &played_by("rated", effort)));
        assert!(matches!(exact.method, Method::Exact { .. }), "{game}: {:?}", exact.method);
        assert_near(simulated.outcomes.win, exact.outcomes.win, 2.0 * simulated.method.error());
        for ((_, exact), (_, simulated)) in exact.tracks.iter().zip(&simulated.tracks) {
            assert_near(
                simulated.overall.mean.unwrap(),
                exact.overall.mean.unwrap(),
                2.0 * simulated.overall.error.unwrap(),
            );
        }
    }
}

#[test]
fn the_full_auto_battler_is_simulated_and_has_a_damage_meter() {
    let odds = odds(&example("autobattler"), &["Vanguard", "Coven"], &OddsOptions::default());
    assert!(
        matches!(&odds.method, Method::Simulated { reason: Some(reason), .. } if reason.contains("`a.units`")),
        "{:?}",
        odds.method
    );
    assert!((0.25..0.75).contains(&odds.outcomes.win) && odds.outcomes.unfinished == 0.0, "{:?}", odds.outcomes);
    assert_eq!(odds.tracks.iter().find_map(|(_, track)| track.by_key.as_ref()).unwrap().len(), 10);
}

#[test]
fn the_games_claims_can_be_worked_out() {
    // One less the chance that all five come from the 17 other cards.
    assert_near(probability(&example("deckbuilder"), "Smash in opening_hand(Veteran)"), 1.0 - 6188.0 / 15504.0, 1e-13);
    assert_eq!(probability(&example("loot"), "chests_to_a_legendary() > 50"), 0.0);
    assert_near(probability(&example("loot"), "chests_to_a_legendary() > 41"), 0.99f64.powi(40) * 0.89, 1e-13);
}
