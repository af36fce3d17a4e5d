//! The lab's pages.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::{Served, assert_has, copy_of};

fn example(name: &str) -> Served {
    Served::of(TempDir::new().unwrap(), Some(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples").join(name)))
}

#[test]
fn writing_changes_only_the_numbers() {
    let served = Served::duel();
    let (sheet, rules) = (served.sheet(), fs::read_to_string(served.file("duel.tilt")).unwrap());
    let page = served.write("set=Warrior.atk%3D27&set=Wizard.hp%3D80&set=rules%3Dexample");
    assert!(page.contains("Wrote <code>duel.tilt</code> and <code>fighters.csv</code>"), "{page}");
    assert_eq!(served.sheet(), sheet.replace("Warrior,100,10,", "Warrior,100,27,"));
    assert_eq!(
        fs::read_to_string(served.file("duel.tilt")).unwrap(),
        rules.replace("Rules = stated", "Rules = example")
    );
}

#[test]
fn a_file_that_has_changed_is_never_overwritten() {
    let served = Served::duel();
    let seen = served.form("/odds?set=Warrior.atk%3D27", "write");
    // The same length, and perhaps the same time.
    let edited = served.sheet().replace("Warrior,100,10,", "Warrior,100,12,");
    fs::write(served.file("fighters.csv"), &edited).unwrap();
    assert!(served.submit(&seen).contains("have changed since"));
    assert!(served.write("set=Warrior.hp%3D0").contains("1..1000000"));
    fs::write(served.file("extra.tilt"), "fn").unwrap();
    assert!(served.write("set=Warrior.atk%3D27").contains("the files have a mistake"));
    assert_eq!(served.sheet(), edited);

    let built_in = Served::of(TempDir::new().unwrap(), Some(Path::new("duel")));
    assert!(built_in.post("/odds/write?set=Warrior.atk%3D27", "").contains("a built-in pack cannot be changed"));
}

#[test]
fn a_pack_that_starts_with_a_mistake_is_followed_until_it_is_mended() {
    let folder = copy_of("duel");
    fs::rename(folder.path().join("pack/fighters.csv"), folder.path().join("away.csv")).unwrap();
    let served = Served::of(folder, None);
    assert!(served.get("/odds").contains("there is no such file"));
    fs::rename(served.folder.path().join("away.csv"), served.file("fighters.csv")).unwrap();
    assert!(served.get("/job/odds").contains("99.9392%"));
}

#[test]
fn an_error_in_the_rules_links_to_the_battle_that_meets_it() {
    let served = Served::duel();
    let rules = "battle risky() {\n  let die = 1d6\n  log roll \"rolls {die}\"\n  return if 6 // (die - 3) > 0 { win } else { loss }\n}";
    fs::write(served.file("risky.tilt"), rules).unwrap();
    let answer = served.get("/job/odds?battle=risky");
    let (before, _) = answer.split_once("\\\">Watch it happen").unwrap();
    let link = before.rsplit_once('"').unwrap().1.replace("&amp;", "&");
    let battle = served.get(&format!("/job{link}"));
    assert!(battle.contains("rolls 3") && battle.contains("division by zero"), "{battle}");
}

#[test]
fn allies_are_not_called_rivals_and_every_table_is_in_the_heat_map() {
    let served = Served::duel();
    let more = "table bosses: Fighter = [Fighter(name: \"Ogre\", hp: 200, atk: 40)]
        battle raid(a: Fighter, b: Fighter, boss: Fighter) { return if a.hp + b.hp > boss.hp + 1d200 { win } else { loss } }";
    fs::write(served.file("more.tilt"), more).unwrap();
    let raid = served.get("/job/odds?battle=raid");
    assert!(raid.contains("47%") && !raid.contains("Wizard wins"), "{raid}");
    assert!(
        served
            .get("/job/matchups")
            .contains(r#"/odds?battle=duel&amp;arg=Wizard&amp;arg=Ogre\" aria-label=\"Wizard, Ogre"#)
    );
    assert!(served.get("/odds?battle=gone").contains("no battle"));
}

#[test]
fn the_first_claim_that_is_offered_fits_the_pack() {
    let served = Served::duel();
    let rules = "record Boat { name: text, speed: int }
        table boats: Boat = [Boat(name: \"Sea Hare\", speed: 3), Boat(name: \"Gull\", speed: 3)]
        battle race(a: Boat, b: Boat, laps: int) { return if chance(a.speed / (a.speed + b.speed)) { win } else { loss } }";
    fs::write(served.file("duel.tilt"), rules).unwrap();
    let page = served.job("/claims").replace("&quot;", "\"");
    let claim = page.split_once("<pre>").unwrap().1.split_once("</pre>").unwrap().0;
    assert_has(claim, r#"odds(race(boats["Sea Hare"], Gull, 10))"#);
    fs::write(served.file("claims.tilt"), claim).unwrap();
    assert_has(&served.job("/claims"), "1 of 1 hold");
}

#[test]
fn a_warning_stands_on_every_page_that_has_figures() {
    let served = Served::duel();
    fs::write(served.file("fighters.csv"), served.sheet().replacen("atk", "attack", 1)).unwrap();
    for page in ["odds", "matchups", "sweep", "weights", "claims", "tuner", "battle", "rules", "duel", "duel?seed=1"] {
        assert_has(&served.get(&format!("/{page}")), "1 warning about the files");
    }
}

#[test]
fn a_sweep_reaches_its_ends_and_finds_what_the_command_does() {
    let served = Served::duel();
    let both = served.job("/sweep?x=Warrior.atk&x0=10&x1=27&y=Wizard.hp&y0=80&y1=81");
    assert_has(&both, "with Wizard.hp = 80: Warrior.atk between 26 and 27");
    assert_has(&served.job("/sweep?x=Warrior.atk&x0=10&x1=30&xstep=4"), "Warrior.atk between 26 and 30");
    // No even step reaches the end of this one.
    assert_has(&served.job("/sweep?x=Wizard.hp&x0=1&x1=1010&y=Warrior.atk&y0=27&y1=28"), ">1010<");
    assert_has(&served.job("/sweep?x=Warrior.atk&x0=ten"), "The field “from” cannot be");

    let rules = "param bias = 12.5%\nbattle toss() { return if chance(bias * 3) { win } else { loss } }";
    fs::write(served.file("toss.tilt"), rules).unwrap();
    for ends in ["", "&x0=5%25&x1=30%25", "&x0=0.05&x1=0,3", "&xstep=1%25"] {
        assert_has(&served.job(&format!("/sweep?battle=toss&x=bias{ends}")), "bias = 16.6667%");
    }
    fs::write(served.file("toss.tilt"), rules.replace("bias * 3", "0.5 + 0.01 / bias")).unwrap();
    assert_has(&served.job("/sweep?battle=toss&x=bias&x0=-3&x1=3&xstep=2"), "bias between -100% and 100%");
    assert!(!example("monsters").job("/sweep?players=rated&x=Cindercub.stats[defence]&xstep=20").contains("problem"));
}

#[test]
fn a_trial_that_is_refused_leaves_the_others_in_their_fields() {
    let page = Served::duel().get("/odds?set=Warrior.atk%3D27&set=Warrior.hp%3D0&set=Wizard.def%3D3");
    for field in [r#"atk, typed" value="27""#, r#"hp, typed" value="0" aria-invalid"#, r#"def, typed" value="3""#] {
        assert_has(&page, field);
    }
}

#[test]
fn a_field_takes_and_shows_a_sheet_s_spelling() {
    let settings = "set=Cinder.power%3D50&set=Cindercub.moves%3Dcinder,+war+dance&set=same_element_bonus%3D1,25";
    let page = example("monsters").get(&format!("/rules?{settings}"));
    for text in [r#"value="Cinder, War Dance""#, "<ins>[Cinder, moves[&quot;War Dance&quot;]]</ins>", r#"value="1.25""#]
    {
        assert_has(&page, text);
    }
}

#[test]
fn a_sweep_and_the_sliders_see_through_a_list_that_is_on_trial() {
    let (served, view) = (example("monsters"), "players=rated&set=Brookfin.moves%3DThorn+Lash");
    assert_has(&served.get(&format!("/odds?{view}")), "<summary>Thorn Lash</summary>");
    let sweep = served.job(&format!("/sweep?{view}&x=moves[%22Thorn+Lash%22].power&x0=10&x1=410&xstep=200"));
    assert_has(&sweep, "power between 10 and 210");
    assert_has(&served.get("/sweep?x=Mossback.hp"), "<code>Mossback.hp</code> is not among");
}

#[test]
fn the_tuner_offers_only_what_can_be_written() {
    let served = Served::duel();
    fs::write(served.file("more.tilt"), "param twice = 2 * dodge_scale").unwrap();
    let page = served.get("/tuner");
    assert!(page.contains("Vary dodge_scale") && !page.contains("Vary twice") && page.contains("to replace: twice."));
}

#[test]
fn a_battle_s_bars_are_in_teams_tell_namesakes_apart_and_end_as_the_battle_does() {
    let page = example("autobattler").job("/battle?arg=Scouts&arg=Scouts");
    assert_eq!((page.matches("class=\"team\"").count(), page.matches("class=\"gauge\"").count()), (2, 4));
    assert_has(&page, "The other Ranger");

    let served = Served::duel();
    let rules = "battle burn(var a: Fighter) {\nlog hit \"{a.name} has {a.hp}\"\na.hp = 0\nreturn loss\n}";
    fs::write(served.file("burn.tilt"), rules).unwrap();
    assert_has(&served.job("/battle?battle=burn"), "Warrior ends with 0 HP");
    assert_has(&served.job("/battle?set=rules%3Dexample&until=win"), "the exact chance of this is 0%");
    assert_has(&served.job("/battle?until=stalemate"), "never reach a stalemate");
}

#[test]
fn a_cell_of_both_seats_opens_odds_that_say_so() {
    let served = Served::duel();
    assert_has(&served.job("/matchups?seats=both"), "arg=Archer&amp;arg=Rogue&amp;seats=both");
    assert_has(&served.job("/odds?arg=Archer&arg=Rogue&seats=both"), "the other, with Rogue first");
}
