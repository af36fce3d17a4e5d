//! The best settings that a race or a search finds are those that trying everything finds.

use fastrand::Rng;
use serde_json::json;
use tiltyard::{Effort, Pack};
use tiltyard_lab::{Best, Lab, Quest};

use crate::{assert_exactly, assert_refused, duel, lab, lab_with, lineup, pack, party, rated_lab, words};

pub fn quest(arguments: &[&str], vary: &[&str], conditions: &[&str], top: usize) -> Quest {
    let (lineup, vary, conditions) = (lineup(arguments, None), words(vary), words(conditions));
    Quest { lineup, vary, conditions, top, is_lowest: false, tries: None }
}

fn winners(best: &Best) -> Vec<String> {
    best.top.iter().map(|it| it.at.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")).collect()
}

/// Each of some slots holds one of six items, which each add a little. Two pairs of items, which are poor alone, add a lot.
struct Planted {
    gains: Vec<[u32; 6]>,
    pairs: [[usize; 4]; 2],
}

impl Planted {
    fn new(slots: usize, seed: u64) -> Planted {
        let mut random = Rng::with_seed(seed);
        let mut gains: Vec<[u32; 6]> = (0..slots).map(|_| [(); 6].map(|()| random.u32(10..=40))).collect();
        let pairs = [0, 2].map(|slot| [slot, random.usize(..6), slot + 1, random.usize(..6)]);
        pairs.iter().for_each(|&[a, x, b, y]| (gains[a][x], gains[b][y]) = (0, 0));
        Planted { gains, pairs }
    }

    /// In thousandths.
    fn chance(&self, items: &[usize]) -> u32 {
        let paired = self.pairs.iter().filter(|&&[a, x, b, y]| items[a] == x && items[b] == y).count() as u32;
        100 + self.gains.iter().zip(items).map(|(gains, item)| gains[*item]).sum::<u32>() + 250 * paired
    }

    fn every_chance(&self) -> impl Iterator<Item = u32> {
        let slots = self.gains.len() as u32;
        (0..6usize.pow(slots))
            .map(move |all| self.chance(&Vec::from_iter((0..slots).map(|at| all / 6usize.pow(at) % 6))))
    }

    fn pack(&self) -> Pack {
        let params: String = (0..self.gains.len()).map(|slot| format!("param s{slot} = 0\n")).collect();
        let gains = self.gains.iter().enumerate().map(|(slot, gains)| format!(" + {gains:?}[s{slot}]"));
        let pairs =
            self.pairs.iter().map(|[a, x, b, y]| format!(" + (if s{a} == {x} and s{b} == {y} {{ 250 }} else {{ 0 }})"));
        let sum: String = gains.chain(pairs).collect();
        pack(&format!("{params}battle test() {{ return if roll(1, 1000) <= 100{sum} {{ win }} else {{ loss }} }}"))
    }

    /// With the true chance of each winner.
    fn best(&self, lab: &Lab, top: usize, tries: Option<usize>) -> (Best, Vec<u32>) {
        let vary: Vec<String> = (0..self.gains.len()).map(|slot| format!("s{slot}=0..5")).collect();
        let quest = Quest { tries, ..quest(&[], &Vec::from_iter(vary.iter().map(String::as_str)), &[], top) };
        let best = lab.best(&self.pack(), &quest).unwrap();
        let items = best.top.iter().map(|it| Vec::from_iter(it.at.iter().map(|at| at.number().unwrap() as usize)));
        let chances = items.map(|items| self.chance(&items)).collect();
        (best, chances)
    }
}

#[test]
fn solved_candidates_come_in_the_order_of_trying_everything() {
    let planted = Planted::new(4, 1);
    let (mut all, (best, chances)) = (planted.every_chance().collect::<Vec<_>>(), planted.best(&lab(), 30, None));
    all.sort_by(|a, b| b.cmp(a));
    assert_eq!(chances, all[..30]);
    assert!(best.proven && !best.searched && best.tried == 1296);
    for (candidate, chance) in best.top.iter().zip(&chances) {
        assert_exactly(&candidate.figure, f64::from(*chance) / 1000.0);
        assert_eq!(candidate.rank, 1 + chances.iter().filter(|other| *other > chance).count());
        assert_eq!(candidate.tied, chances.iter().filter(|other| *other == chance).count() > 1);
    }
}

#[test]
fn a_race_finds_planted_synergies() {
    for seed in 0..3 {
        let planted = Planted::new(4, seed);
        let (best, chances) = planted.best(&lab_with(Effort::Simulate(4096), seed, 0), 1, None);
        assert_eq!(chances[0], planted.every_chance().max().unwrap());
        assert!(!best.proven && !best.searched && best.top[0].figure.battles() == Some(4096));
    }
}

#[test]
fn a_search_finds_planted_synergies_in_a_small_part_of_the_space() {
    for (seed, effort) in [(0, Effort::Usual), (1, Effort::Usual), (2, Effort::Simulate(16_384))] {
        let planted = Planted::new(7, seed);
        let (best, chances) = planted.best(&lab_with(effort, seed, 0), 3, Some(4000));
        let (most, noise) = (planted.every_chance().max().unwrap(), if effort == Effort::Usual { 0 } else { 15 });
        assert!(chances[0] + noise >= most, "{chances:?} are not {most}");
        assert!(best.searched && best.tried <= 4000 && best.notes()[0].contains("it searched"));
    }
}

#[test]
fn a_search_with_few_tries_starts_from_the_pack_as_it_stands() {
    let rules = "param a = 17\n param b = 23\n param c = 5
        battle test() { return if 1d100 <= 90 - 3 * (abs(a - 17) + abs(b - 23) + abs(c - 5)) { win } else { loss } }";
    // The first can be listed, and the second cannot.
    for last in ["c=0..40", "c=0..4000"] {
        for tries in [1, 8] {
            let quest = Quest { tries: Some(tries), ..quest(&[], &["a=0..40", "b=0..40", last], &[], 1) };
            let best = lab().best(&pack(rules), &quest).unwrap();
            assert_eq!((winners(&best), best.searched, best.tried <= tries), (vec!["17 23 5".into()], true, true));
        }
    }
    let quest = Quest { tries: Some(8), ..quest(&[], &["a=0..40", "b=0..40"], &["a > 30"], 1) };
    assert!(lab().best(&pack(rules), &quest).unwrap().top[0].at[0].number() > Some(30.0));
}

#[test]
fn the_winners_of_a_race_among_equals_are_not_flattered() {
    // Each setting deals the same dice differently, and all have the same chance.
    let rules = "param skip = 0
        battle toss() { return if mod(roll(1, 1000) * 7 + roll(1, 1000) * skip, 1000) < 500 { win } else { loss } }";
    let best =
        lab_with(Effort::Simulate(1024), 1, 0).best(&pack(rules), &quest(&[], &["skip=1..400"], &[], 20)).unwrap();
    let mean = best.top.iter().map(|it| it.figure.value).sum::<f64>() / 20.0;
    assert!((mean - 0.5).abs() < 0.01, "{mean}");
    assert!(best.top.iter().filter(|it| it.rank == 1 && it.tied).count() >= 18 && best.level > 100);
}

#[test]
fn a_budget_of_points_is_kept_to() {
    let rules = "param a = 0\n param b = 0\n param c = 0
        battle test() { return if roll(1, 100_000) <= a * b * (c + 10) { win } else { loss } }";
    let (vary, budget) = (["a=0..90", "b=0..90", "c=0..90"], ["a + b + c <= 50"]);
    let best = lab()
        .best(&pack(rules), &Quest { tries: Some(3000), ..quest(&[], &["a=0..900", "b=0..90", vary[2]], &budget, 1) });
    assert_eq!(winners(&best.unwrap()), ["20 20 10"]);
    let best = lab().best(&pack(rules), &quest(&[], &["a=0..50:5", "b=0..50:5", "c=0..50:5"], &budget, 1)).unwrap();
    assert_eq!((winners(&best), best.candidates, best.size), (vec!["20 20 10".into()], Some(286), 1331.0));
}

const CARDS: &str = "record Card { name: text, power: int, cost: int }
    table cards: Card = [
      Card(name: \"Imp\", power: 1, cost: 1), Card(name: \"Orc\", power: 4, cost: 2), Card(name: \"Elf\", power: 3, cost: 1),
      Card(name: \"Ogre\", power: 9, cost: 5), Card(name: \"Bat\", power: 2, cost: 1),
    ]
    battle game(hand: [Card], foe: int) {
      track spent = hand.map(c => c.cost).sum()
      return if 1d20 <= hand.map(c => c.power).sum() - 10 // foe { win } else { loss }
    }";

#[test]
fn an_axis_may_be_an_argument_or_a_list_that_tilt_works_out() {
    let best =
        |vary: &[&str], conditions: &[&str]| lab().best(&pack(CARDS), &quest(&["10"], vary, conditions, 1)).unwrap();
    let all = best(&["hand=combinations(cards, 3)"], &[]);
    assert_eq!((json!(all.top[0].at), all.size, all.base.is_none()), (json!([["Orc", "Elf", "Ogre"]]), 10.0, true));
    assert_exactly(&all.top[0].figure, 0.75);
    assert_eq!(
        winners(&best(&["hand=combinations(cards, 3)"], &["hand.map(c => c.cost).sum() <= 4"])),
        ["[Orc, Elf, Bat]"]
    );
    assert_eq!(winners(&best(&["hand=combinations(cards, 2).filter(h => h[0] == Imp)"], &[])), ["[Imp, Ogre]"]);
    assert_eq!(winners(&best(&["hand=[Imp],[Orc, Bat]", "Imp.power=1,7"], &[])), ["[Imp] 7"]);

    let mut cheapest = Quest { is_lowest: true, ..quest(&["10"], &["hand=combinations(cards, 3)"], &[], 1) };
    cheapest.lineup.metric = Some("spent".into());
    let cheapest = lab().best(&pack(CARDS), &cheapest).unwrap();
    assert_eq!(winners(&cheapest), ["[Imp, Elf, Bat]"]);
    assert_exactly(&cheapest.top[0].figure, 3.0);
}

#[test]
fn a_candidate_that_breaks_the_rules_is_named_and_spoils_no_other() {
    let best = lab().best(&pack(CARDS), &quest(&["[Ogre]"], &["foe=0..5"], &[], 1)).unwrap();
    assert_eq!((winners(&best), best.broken), (vec!["4".into()], 1));
    assert!(best.left_out[0].text.contains("With foe=0"), "{:?}", best.left_out);
    assert_refused(lab().best(&pack(CARDS), &quest(&["[Ogre]"], &["foe=0"], &[], 1)), "by zero");
}

#[test]
fn a_space_that_is_empty_too_large_or_misspelt_is_refused() {
    let many = format!("hand=combinations([{}], 30)", ["Imp"; 90].join(", "));
    for (vary, condition, words) in [
        ("hand=combinations(cards, 6)", "true", "`cards` has only 5 items"),
        ("hand=combinations(cards, 2).filter(h => false)", "true", "this list is empty"),
        ("hand=combinations(crads, 2)", "true", "did you mean `cards`?"),
        (&many, "true", "too many"),
        ("hnad=[Imp]", "true", "did you mean `hand`?"),
        ("hand=combinations(cards, 2)", "hand.len() == 3", "none of the 10 candidates"),
        ("hand=combinations(cards, 2)", "hand[0].cots > 1", "did you mean `cost`?"),
        ("hand=combinations(cards, 2)", "chance(50%)", "cannot draw"),
    ] {
        assert_refused(lab().best(&pack(CARDS), &quest(&["10"], &[vary], &[condition], 1)), words);
    }
    assert_refused(lab().best(&party(), &quest(&["Classic", "Lair", "8"], &["Knight.weapon=gaer"], &[], 1)), "`gear`");
    assert_refused(
        lab().best(&party(), &quest(&["Classic", "Lair", "8"], &["Mage.skills=skills"], &[], 1)),
        "combinations(",
    );
    assert_refused(lab().best(&duel(), &quest(&[], &["a=fighters", "a=Rogue"], &[], 1)), "varied twice");
}

#[test]
fn the_threads_change_nothing_and_an_idle_axis_is_named() {
    let quest = quest(
        &["Classic", "Crypt", "7"],
        &["Mage.weapon=gear.filter(g => g.slot == weapon)", "Bard.armour=Robe,Plate"],
        &[],
        3,
    );
    let [one, two] = [1, 2].map(|threads| rated_lab(Effort::Simulate(64), threads).best(&party(), &quest).unwrap());
    assert_eq!(json!(one), json!(two));
    assert_eq!(one.top[0].settings[0], "Mage.weapon=Staff");
    assert_eq!(one.left_out[0].text, "The battle does not depend on `Bard.armour`.");
}
