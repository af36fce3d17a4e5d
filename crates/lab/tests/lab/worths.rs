//! What a row is worth is what taking it out by hand, or putting it in, does.

use tiltyard::{Effort, Pack};
use tiltyard_lab::{Mark, Rows, Worths};

use crate::{assert_exactly, assert_refused, lab, lineup, pack, party, rated_lab, words};

const RULES: &str = "record Card { name: text, power: int }
    table cards: Card = [
      Card(name: \"Jab\", power: 2), Card(name: \"Kick\", power: 3), Card(name: \"Nuke\", power: 20),
      Card(name: \"Curse\", power: -4), Card(name: \"Rock\", power: 0),
    ]
    record Player { name: text, hand: [Card; ..6], size: int = hand.len() }
    table players: Player = [Player(name: \"Ann\", hand: [Jab, Jab, Kick, Nuke, Curse]), Player(name: \"Bo\", hand: [Jab])]
    fn power(hand: [Card]) -> int { return hand.map(c => c.power).sum() }
    battle duel(a: Player, b: Player) {
      return if 1d100 <= 40 + power(a.hand) - power(b.hand) + a.size + 0 // a.size { win } else { loss }
    }
    battle solo(hand: [Card]) { return if 1d100 <= 40 + power(hand) { win } else { loss } }
    battle pair(hand: [Card; 2]) { return win }";

fn weigh(
    pack: &Pack,
    (battle, arguments): (&str, &[&str]),
    adds: bool,
    lists: &[&str],
) -> tiltyard_lab::Result<Worths> {
    let lineup = tiltyard_lab::Lineup { battle: Some(battle.into()), ..lineup(arguments, None) };
    lab().worths(pack, &lineup, &Rows { table: "cards".into(), adds, lists: words(lists) })
}

fn assert_ranking(worths: &Worths, known: &[(&str, f64, Option<Mark>)]) {
    let found: Vec<_> = worths.weights.iter().map(|it| (it.name.as_str(), it.mark)).collect();
    assert_eq!(found, known.iter().map(|(name, _, mark)| (*name, *mark)).collect::<Vec<_>>());
    worths
        .weights
        .iter()
        .zip(known)
        .for_each(|(it, (_, points, _))| assert_exactly(it.worth.as_ref().unwrap(), points / 100.0));
}

#[test]
fn a_row_is_taken_from_the_first_side_alone_and_derived_fields_follow() {
    let known = [
        ("Nuke", 21.0, Some(Mark::Dominant)),
        ("Jab", 6.0, None),
        ("Kick", 4.0, None),
        ("Curse", -3.0, Some(Mark::Trap)),
    ];
    for foe in ["Bo", "Ann"] {
        let worths = weigh(&pack(RULES), ("duel", &["Ann", foe]), false, &[]).unwrap();
        assert_ranking(&worths, &known);
        assert_eq!((worths.weights[1].copies, &worths.weights[1].lists[..]), (2, &["Ann.hand".to_owned()][..]));
        assert!(worths.left_out[0].text.contains("not weighed: `Rock`"));
    }
}

#[test]
fn a_row_is_put_into_a_cell_a_named_list_or_an_argument() {
    let (top, trap) = (Some(Mark::Dominant), Some(Mark::Trap));
    let known =
        [("Nuke", 20.0, top), ("Kick", 3.0, None), ("Jab", 2.0, None), ("Rock", 0.0, None), ("Curse", -4.0, trap)];
    assert_ranking(&weigh(&pack(RULES), ("solo", &["[Jab, Kick]"]), true, &[]).unwrap(), &known);
    let known = known.map(|(name, points, mark)| (name, points + 1.0, mark));
    assert_ranking(&weigh(&pack(RULES), ("duel", &["Bo.remade(name: \"Cy\")", "Ann"]), true, &[]).unwrap(), &known);
    let of_the_foe = weigh(&pack(RULES), ("duel", &["Ann", "Bo"]), false, &["Bo.hand"]).unwrap();
    assert_ranking(&of_the_foe, &[("Jab", -2.0, trap)]);
}

#[test]
fn a_deck_that_is_a_param_is_found() {
    let rules = RULES.to_owned()
        + "\nparam deck: [Card; ..9] = [Kick, Curse]\n param unused: [Card; ..9] = [Nuke]
        battle alone() { return solo(deck) }";
    let worths = weigh(&pack(&rules), ("alone", &[]), false, &[]).unwrap();
    assert_ranking(&worths, &[("Kick", 3.0, Some(Mark::Dominant)), ("Curse", -4.0, Some(Mark::Trap))]);
}

#[test]
fn what_cannot_be_weighed_says_why() {
    let emptied = weigh(&pack(RULES), ("duel", &["Bo", "Ann"]), false, &[]).unwrap();
    assert!(emptied.weights[0].worth.is_none() && emptied.weights[0].error.as_ref().unwrap().contains("by zero"));
    assert_refused(weigh(&pack(RULES), ("pair", &["[Jab, Kick]"]), false, &[]), "a fixed length");
    assert_refused(weigh(&pack(RULES), ("duel", &["Ann", "Bo"]), false, &["Ann.size"]), "no list of rows");
    let rows = |table: &str| Rows { table: table.into(), ..Rows::default() };
    assert_refused(lab().worths(&pack(RULES), &lineup(&["Ann", "Bo"], None), &rows("card")), "did you mean `cards`?");
    assert_refused(
        lab().worths(&party(), &lineup(&["Classic", "Lair", "8"], None), &rows("gear")),
        "no list in this battle",
    );
}

#[test]
fn a_simulated_skill_is_worth_what_a_setting_shows() {
    let (lab, asked) = (rated_lab(Effort::Simulate(128), 0), lineup(&["Classic", "Crypt", "8"], None));
    let worths = lab.worths(&party(), &asked, &Rows { table: "skills".into(), ..Rows::default() }).unwrap();
    let by_hand = party().with_settings(&["Cleric.skills=[Attack, Cure, Smite]"]).unwrap();
    let matrix = lab.matrix(
        &by_hand,
        &tiltyard_lab::Lineup { rows: words(&["Classic"]), ..lineup(&["_", "Crypt", "8"], None) },
        false,
    );
    let prayer = worths.weights.iter().find(|it| it.name == "Prayer").unwrap();
    assert_eq!(prayer.after.as_ref().unwrap().value, matrix.unwrap().cells[0].figure.value);
}
