//! Choices, and the computer's players.

use tiltyard::{Dice, Effort, Method, Odds, Pack, PlayOptions, Played, Players, Value};

use crate::{assert_mean, assert_near, odds, own_pack, pack, played_by};

pub fn bench(name: &str) -> Pack {
    own_pack(&format!("bench/battles/{name}.tilt"))
}

#[track_caller]
pub fn solved(pack: &Pack, arguments: &[&str], players: &str) -> Odds {
    let odds = odds(pack, arguments, &played_by(players, Effort::Usual));
    assert!(matches!(odds.method, Method::Exact { error: ..1e-9, .. }), "{:?}", odds.method);
    odds
}

pub fn played(pack: &Pack, arguments: &[&str], seed: u64, players: &str) -> Played {
    let mut options = PlayOptions::seeded(seed);
    options.players = Some(Players::named(players).unwrap());
    pack.battle(None, arguments).unwrap().play(&options).unwrap()
}

/// The edges come from tables that were written for each game alone.
#[test]
fn random_players_are_solved_exactly() {
    for (name, size, edge) in [
        ("pig", "20", 0.149556409313),
        ("boss", "10", -0.636319005280),
        ("standoff", "4", 0.085296663207),
        ("spire", "4", -0.948226667378),
    ] {
        assert_near(solved(&bench(name), &[size], "random").edge.mean.unwrap(), edge, 1e-12);
    }
}

#[test]
fn equal_options_count_as_one_and_the_first_wins_a_tie() {
    let rules = pack(
        r#"battle b() {
      track plain = choose(first, "a", [1, 1, 1, 7])
      track tied = choose(first, "b", [3, 8, 4], n => -mod(n, 2))
      track theirs = choose(second, "c", 1..5, n => n)
      track only = choose(first, "d", [0.3, 0.1 * 3])
      return win
    }"#,
    );
    let odds = solved(&rules, &[], "rated,random");
    for (track, mean) in [("plain", 4.0), ("tied", 8.0), ("theirs", 3.0), ("only", 0.3)] {
        assert_mean(&odds, track, mean, 1e-15);
    }
    assert_eq!(played(&rules, &[], 1, "rated").choices[1..], ["8", "5"]);
}

#[test]
fn a_packs_own_names_hide_the_built_in_ones() {
    let rules = "enum Side { left, right }\nenum Place { first, second, third }
        fn choose(side: Side) -> Place { return if side == left { first } else { third } }
        battle b() {\nlet place = second\nreturn if choose(left) < place { win } else { loss }\n}";
    assert_eq!(solved(&pack(rules), &[], "best").outcomes.win, 1.0);
}

#[test]
fn players_leave_the_seeds_dice_as_they_are() {
    let rules = pack(
        r#"battle b() {
      for _ in 1..9 {
        let _ = choose(first, "n", 1..9)
        track faces += 1d1000
      }
      return win
    }"#,
    );
    let all = ["random", "rated", "search:20", "sloppy:50%"].map(|players| played(&rules, &[], 7, players));
    assert!(all.iter().all(|each| each.tracks == all[0].tracks) && all[0].choices != all[2].choices);
}

#[test]
fn a_script_plays_the_battle_with_no_player() {
    let (pig, mut options) = (bench("pig"), PlayOptions::seeded(3));
    let (call, searched) = (pig.battle(None, &["30"]).unwrap(), played(&pig, &["30"], 3, "search:20,random"));
    options.choices = searched.choices.iter().map(|option| option.as_str().into()).collect();
    let scripted = call.play(&options).unwrap();
    assert_eq!((scripted.events, scripted.played_by), (searched.events, None));
    options.choices.push("hold".into());
    assert!(call.play(&options).unwrap_err().to_string().contains("scripted choice"));
    options.choices.truncate(1);
    assert!(call.play(&options).unwrap_err().title().contains("choice 2 needs one of `again` or `hold`"));
}

#[test]
fn search_is_strong_and_never_beats_best_play() {
    for (name, size, players, least, best) in [
        ("pig", "20", "search:100,random", 0.55, 0.690265914573),
        ("boss", "10", "search:100", -0.15, 0.098407734854),
        ("standoff", "4", "search:100,random", 0.3, 0.5),
    ] {
        let edge = odds(&bench(name), &[size], &played_by(players, Effort::Simulate(1500))).edge;
        assert!((least..best + 1.5 * edge.error.unwrap()).contains(&edge.mean.unwrap()), "{name}: {edge:?}");
    }
}

#[test]
fn search_gives_one_answer_on_any_threads_and_battle_by_battle() {
    let [one, three] = [1, 3].map(|threads| {
        let mut options = played_by("search:100,sloppy:30%", Effort::Simulate(40));
        options.threads = threads;
        odds(&own_pack("examples/pig"), &["30"], &options)
    });
    assert_eq!(one, three);
    // A fresh pack has not compiled its look-aheads, as the simulation soon did.
    let turns = (0..40).map(|number| {
        let mut options = PlayOptions::new(Dice::Seeded { seed: 1, number });
        options.players = Some(Players::named("search:100,sloppy:30%").unwrap());
        own_pack("examples/pig").battle(None, &["30"]).unwrap().play(&options).unwrap().tracks[0].1.number().unwrap()
    });
    assert_near(turns.sum::<f64>() / 40.0, one.tracks[0].1.overall.mean.unwrap(), 1e-12);
}

#[test]
fn search_sees_neither_the_dice_to_come_nor_a_shuffled_order_nor_the_other_pick() {
    for (guessed, players) in [
        (r#"choose(first, "call", 1..4) == 1d4"#, "search:50"),
        (r#"choose(first, "call", 1..4) == deck.pop()"#, "search:50"),
        ("agree()", "random,search:50"),
        ("agree()", "search:200"),
    ] {
        let rules = format!(
            r#"fn agree() -> bool {{
              let calls = choose_both("call", 1..4, 1..4)
              return calls.first == calls.second
            }}
            battle b() {{
              var deck = [1, 2, 3, 4].shuffled()
              return if {guessed} {{ win }} else {{ loss }}
            }}"#
        );
        assert_near(odds(&pack(&rules), &[], &played_by(players, Effort::Simulate(2000))).outcomes.win, 0.25, 0.04);
    }
}

#[test]
fn search_mixes_where_both_choose_at_once() {
    // The first side wins 2 in 2 on heads, and 1 in 2 on tails. So both should show heads a third of the time.
    let rules = pack(
        r#"battle b() {
      let shown = choose_both("coin", 0..1, 0..1)
      track heads = shown.first
      if shown.first != shown.second { return draw }
      return if shown.first == 1 or chance(50%) { win } else { draw }
    }"#,
    );
    let odds = odds(&rules, &[], &played_by("search:1000", Effort::Simulate(1000)));
    assert_near(odds.tracks[0].1.overall.mean.unwrap(), 1.0 / 3.0, 0.05);
}

#[test]
fn a_goal_takes_the_place_of_winning() {
    let rules = pack(
        r#"battle b() {
      let greed = choose(first, "greed", 1..3)
      track gold += greed * choose(second, "tax", 2..4)
      return if greed == 2 { win } else { loss }
    }"#,
    );
    for (goal, gold, edge) in [(None, None, 1.0), (Some("gold"), Some(6.0), 6.0), (Some("-gold"), Some(4.0), -4.0)] {
        let mut options = played_by("search:100", Effort::Simulate(5));
        options.players = goal.into_iter().fold(options.players, Players::with_goal);
        let odds = odds(&rules, &[], &options);
        assert_eq!((odds.edge.mean, goal.and(odds.tracks[0].1.overall.mean)), (Some(edge), gold));
    }
}

#[test]
fn one_who_can_win_does_not_wait_for_ever() {
    let rules = pack(
        r#"battle b() {
      while choose(first, "wait", [true, false]) { track turns += 1 }
      return win
    }"#,
    );
    assert_eq!(played(&rules, &[], 1, "search:100").choices, ["false"]);
}

#[test]
fn a_stand_in_says_so_and_only_where_it_played() {
    let rules = pack(r#"battle b() { return if uniform(0, 9) < choose(first, "n", 1..3) { win } else { loss } }"#);
    let played_by = odds(&rules, &[], &played_by("sloppy:20%,random", Effort::Simulate(10))).played_by;
    assert_eq!(played_by.players, ["search:300+sloppy:20%", "random"]);
    assert!(played_by.stand_in.unwrap().contains("not best play"));
    assert_eq!(odds(&rules, &[], &crate::played_by("random,best", Effort::Simulate(10))).played_by.stand_in, None);
}

#[test]
fn an_error_that_only_some_choices_reach_comes_with_them() {
    let rules = pack(
        r#"battle b() {
      track share = 12 // (choose(first, "n", 1..3) + 1d2 - 5)
      return win
    }"#,
    );
    let call = rules.battle(None, &[] as &[&str]).unwrap();
    for (players, effort) in [("random", Effort::Exact), ("random", Effort::Simulate(900)), ("search:9", Effort::Usual)]
    {
        let error = call.odds(&played_by(players, effort)).unwrap_err();
        assert!(error.title().contains("zero"), "{error}");
        if players == "random" {
            assert_eq!(call.play(error.reproduction().unwrap()).unwrap_err().title(), error.title());
        }
    }
}

#[test]
fn an_event_has_the_names_that_its_log_gives_and_a_row_goes_by_its_name() {
    let rules = pack(
        r#"record Card { name: text, cost: int }
    table cards: Card = [Card(name: "Bash", cost: 2), Card(name: "Jab", cost: 1)]
    battle b() {
      let dealt = 4
      log hit(card: Bash, hand: cards, amount: dealt + 1) "{dealt} by {Bash}"
      return win
    }"#,
    );
    let event = &played(&rules, &[], 1, "best").events[0];
    let hand = Value::List(vec!["Bash".into(), "Jab".into()]);
    assert_eq!(event.text, "4 by Bash");
    assert_eq!(event.values, [("card".into(), "Bash".into()), ("hand".into(), hand), ("amount".into(), 5.into())]);
}
