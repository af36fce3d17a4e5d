//! What best play says about a battle's choices.

use tiltyard::{Effort, OddsOptions, Pack, Players};
use tiltyard_lab::choices::{Choices, Inquiry, Judgement, Used};
use tiltyard_lab::{FindingKind, Lab, Tuning, Vary, Verdict};

use crate::{assert_exactly, assert_refused, lab, lab_with, pack, words};

/// Two rolls, and a die to choose for each. The rating always takes the steady one, which is wrong when far behind.
const TWO_ROLLS: &str = r#"
    enum Die { steady, wild, blank }
    param target = 7
    battle rolls() {
      var total = 0
      var left = 2
      while left > 0 {
        let die = choose(first, "die", Die, die => if die == steady { 1 } else { 0 })
        total += match die { steady => 3, wild => pick([1, 4]), blank => 0 }
        left -= 1
      }
      return if total >= target { win } else { loss }
    }"#;

fn choices(rules: &str) -> Choices {
    lab().choices(&pack(rules), &Inquiry::default()).unwrap()
}

fn option<'c>(choices: &'c Choices, name: &str) -> &'c Used {
    choices.options.iter().find(|it| it.option == name).unwrap()
}

fn found(rules: &str) -> Vec<(FindingKind, String)> {
    lab().findings(&pack(rules)).unwrap().into_iter().map(|it| (it.kind, it.text)).collect()
}

#[test]
fn skill_usage_and_bans_are_what_paper_gives() {
    let choices = choices(TWO_ROLLS);
    let wins = |player: &str| &choices.skill.iter().find(|it| it.player == player).unwrap().win;
    // At random, 7 takes 3 and 4 in either order, or 4 and 4.
    for (player, win) in [("best", 0.5), ("rated", 0.0), ("random", 2.0 / 18.0 + 1.0 / 36.0)] {
        assert_exactly(wins(player), win);
    }
    let curve: Vec<f64> = choices.skill.iter().filter(|it| it.sloppiness.is_some()).map(|it| it.win.value).collect();
    assert!(curve.len() > 5 && curve.is_sorted_by(|a, b| a > b), "{curve:?}");
    // Without the steady die it wins a quarter, and without the wild one never.
    for (name, cost) in [("steady", 0.5), ("wild", 1.0), ("blank", 0.0)] {
        assert_exactly(option(&choices, name).ban_cost.as_ref().unwrap(), cost);
        assert_eq!(option(&choices, name).offered.mean, 2.0);
    }
    assert_eq!(["steady", "wild", "blank"].map(|name| option(&choices, name).taken.mean), [1.0, 1.0, 0.0]);
    let verdicts = ["steady", "wild", "blank"].map(|name| option(&choices, name).verdict);
    assert_eq!(verdicts, [None, None, Some(Judgement::NeverWorthTaking)]);
}

#[test]
fn a_mistake_can_be_played_to() {
    let choices = choices(TWO_ROLLS);
    let [mistake] = &choices.mistakes[..] else { panic!("{:?}", choices.mistakes) };
    assert_eq!((&mistake.rated[..], mistake.better.as_deref()), ("steady", Some("wild")));
    assert!((mistake.loss.mean - 1.0).abs() < 1e-9 && mistake.state.contains(&("total".into(), "3".into())));
    let start = mistake.showing.as_ref().unwrap().dice.as_ref().unwrap();
    let battle = pack(TWO_ROLLS).battle(None, &[] as &[&str]).unwrap().start(start).unwrap();
    assert_eq!(serde_json::json!(battle.state())["total"], 3);
}

#[test]
fn the_picture_of_pig() {
    let pig = Pack::load(format!("{}/../../bench/battles/pig.tilt", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let mut inquiry = Inquiry { arguments: words(&["60"]), side: Some(tiltyard::Side::First), ..Inquiry::default() };
    let picture = lab().choices(&pig, &inquiry).unwrap().pictures.remove(0);
    assert!([&picture.across.name, &picture.up.name].contains(&&"points".into()) && picture.options.len() == 2);

    (inquiry.picture, inquiry.at) = (words(&["mine", "points"]), words(&["theirs=0"]));
    let picture = lab().choices(&pig, &inquiry).unwrap().pictures.remove(0);
    let call = pig.battle(None, &["60"]).unwrap();
    for points in 2..60 {
        // Twos, after a three if it is odd.
        let mut faces = [2 + points % 2].into_iter().chain(std::iter::repeat(2));
        let mut battle = call.start_with(move |_, _| faces.next().unwrap(), 0).unwrap();
        (1..points / 2).for_each(|_| drop(battle.choose("again").unwrap()));
        let drawn = picture.best[(points - picture.up.from) as usize][0].unwrap();
        assert_eq!(battle.suggest(&Players::default()).unwrap().to_string(), picture.options[drawn], "at {points}");
    }
    inquiry.picture = words(&["mine", "pionts"]);
    assert_refused(lab().choices(&pig, &inquiry), "after a choice: `mine`, `points` and `theirs`");
}

#[test]
fn check_finds_a_dominant_option_and_an_idle_choice() {
    let found = found(
        r#"battle b() {
      var foe = 9
      let _ = choose(second, "taunt", [true, false])
      for _ in 1..2 { foe -= 1d4 + choose(first, "blow", 1..3) }
      return if foe <= 0 { win } else { loss }
    }"#,
    );
    let kinds = [FindingKind::OneRightAnswer, FindingKind::NeverWorthTaking, FindingKind::IdleChoice];
    assert_eq!(Vec::from_iter(found.iter().map(|(kind, _)| *kind)), kinds, "{found:?}");
    assert!(
        found[0].1.ends_with("one right answer: `3`.") && found[1].1.contains("`1` and `2` are never worth taking")
    );
}

#[test]
fn an_option_is_not_let_go_for_its_twin_nor_for_waiting_nor_if_a_mix_needs_it() {
    let twins = found(
        r#"battle b() {
      let is_dark = chance(50%)
      let blow = choose(first, "blow", ["left", "right", "lamp"])
      return if (blow == "lamp") == is_dark { win } else { loss }
    }"#,
    );
    assert!(matches!(&twins[..], [(_, text)] if text.starts_with("`left` is never")), "{twins:?}");
    let waiting = found(
        r#"battle b() {
      let is_dark = chance(50%)
      loop {
        let act = choose(first, "act", ["wait", "blow", "lamp"])
        if act != "wait" { return if (act == "lamp") == is_dark { win } else { loss } }
      }
    }"#,
    );
    assert!(waiting.iter().all(|(_, text)| !text.contains("`blow`") && !text.contains("`lamp`")), "{waiting:?}");
    let mixed = found(
        r#"battle b() {
      let hands = choose_both("hand", 0..3, 0..2)
      return if hands.first == 3 { loss } else { [draw, win, loss][mod(hands.first - hands.second, 3)] }
    }"#,
    );
    assert!(matches!(&mixed[..], [(_, text)] if text.starts_with("For the first side, `3` is never")), "{mixed:?}");
}

#[test]
fn the_second_side_sees_it_from_its_own_seat_and_against_the_player_as_named() {
    let rules = pack(
        r#"battle b() {
      let shield = choose(first, "shield", 0..1)
      let aim = choose(second, "aim", 1..2)
      return if 1d4 + shield > 1 + aim { win } else { loss }
    }"#,
    );
    let mut options = OddsOptions::default();
    options.players = Players::named("random").unwrap();
    let choices = Lab::new(&options).unwrap().choices(&rules, &Inquiry::default()).unwrap();
    let [first, second] = [tiltyard::Side::First, tiltyard::Side::Second].map(|side| choices.skill_of(side)[0]);
    assert_eq!([&first.against, &second.against], ["random"; 2]);
    assert_exactly(&first.win, 0.625);
    assert_exactly(&second.win, 0.625);
    assert_exactly(option(&choices, "2").ban_cost.as_ref().unwrap(), 0.5);
}

#[test]
fn a_battle_that_cannot_be_solved_is_searched_and_says_so() {
    let rules = pack(&TWO_ROLLS.replace("total >= target", "total + uniform(0, 0.5) >= target"));
    let lab = lab_with(Effort::Simulate(200), 1, 0);
    let choices = lab.choices(&rules, &Inquiry::default()).unwrap();
    assert!(
        choices.reason.as_ref().unwrap().contains("`uniform`") && lab.players().lines()[1].contains("not best play")
    );
    assert_eq!(choices.skill[0].player, "search:300");
    assert!((choices.skill[0].win.low..choices.skill[0].win.high).contains(&0.5));
    assert!(choices.options.iter().all(|it| it.taken.error.is_some() && it.ban_cost.is_none() && it.verdict.is_none()));
    assert_eq!((option(&choices, "wild").offered.mean, choices.mistakes[0].better.as_deref()), (2.0, Some("wild")));
    assert!(choices.pictures.is_empty() && choices.left_out[0].contains("need a solved battle"));
}

#[test]
fn a_claim_about_a_sloppy_player_is_checked_and_tuned() {
    let claim = r#"claim "fair" { expect odds(rolls(), players: "sloppy:20%").win in 75%..85% }"#;
    let rules = pack(&format!("{TWO_ROLLS}\n{claim}"));
    assert_eq!(lab().check(&rules, &[]).unwrap()[0].verdict, Verdict::Fails);
    let vary = [Vary::written("target=1..9")];
    let tuned = lab().tune(&rules, &Tuning { vary: &vary, ..Tuning::default() }).unwrap();
    let tuned = serde_json::json!(tuned);
    assert_eq!((&tuned["solved"], &tuned["changes"][0]["to"]), (&true.into(), &6.into()), "{tuned}");
}

#[test]
fn a_choice_between_waiting_and_winning_or_between_namesakes_is_not_idle() {
    let waiting = r#"battle b() {
      while choose(first, "wait", [true, false], waits => if waits { 1 } else { 0 }) {}
      return if chance(90%) { win } else { loss }
    }"#;
    let namesakes = r#"record Foe { name: text, hp: int }
    battle b() {
      let foe = choose(first, "foe", [Foe(name: "Imp", hp: 1), Foe(name: "Imp", hp: 9)])
      return if foe.hp < 5 { win } else { loss }
    }"#;
    assert_eq!([found(waiting), found(namesakes)], [[], []]);
    let choices = choices(waiting);
    assert!(choices.about_ratings()[0].contains("did not end"), "{:?}", choices.about_ratings());
    assert_exactly(&choices.skill.last().unwrap().stalemate, 1.0);
}

#[test]
fn an_option_that_only_ends_it_sooner_is_not_needed() {
    let found = found(
        r#"battle b() {
      var total = 1d4
      if choose(first, "call", ["twice", "once"]) == "twice" { total += 1d4 } else {
        track rounds += 1
        total += 1d4 * choose(first, "more", 0..1)
      }
      return if total in 4..5 { win } else { loss }
    }"#,
    );
    assert!(found.iter().any(|(_, text)| text.starts_with("`twice` is never worth taking")), "{found:?}");
}

#[test]
fn a_pick_that_can_be_foreseen_should_be_a_mix() {
    let choices = choices(
        r#"battle b() {
      let hands = choose_both("hand", 0..2, 0..2, n => n, n => -n)
      return [draw, win, loss][mod(hands.first - hands.second, 3)]
    }"#,
    );
    let found =
        choices.mistakes.iter().map(|it| (&it.rated[..], it.better.clone(), it.is_foreseen, it.loss.mean.round()));
    assert_eq!(Vec::from_iter(found), [("2", None, true, 1.0), ("0", None, true, 1.0)]);
}

#[test]
fn nothing_is_called_needless_in_an_endless_battle_and_a_rating_may_wander_off() {
    let choices = choices(
        r#"battle b() {
      var gold = 0
      while choose(first, "act", ["dig", "cash"], act => if act == "dig" { 1 } else { 0 }) == "dig" {
        gold += 1
        if chance(1%) { return if chance(50%) { win } else { loss } }
      }
      return if gold * gold > 1000000000 { win } else { loss }
    }"#,
    );
    assert!(choices.findings.is_empty() && choices.left_out[0].contains("endless"), "{:?}", choices.left_out);
}

#[test]
fn an_error_that_only_some_players_meet_is_noticed_and_spoils_no_report() {
    let rules = r#"battle b() { return if 6 // choose(first, "n", 0..2, n => n) > 2 { win } else { loss } }"#;
    assert!(matches!(&found(rules)[..], [(FindingKind::Error, text)] if text.contains("zero")), "{:?}", found(rules));
    let mut options = OddsOptions::default();
    options.players = Players::named("rated").unwrap();
    let report = Lab::new(&options).unwrap().report(&pack(rules), &Default::default()).unwrap();
    assert!(report.choices.is_none() && report.page("b").contains("The choices were left out"));
}
