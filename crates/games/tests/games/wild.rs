//! Wild's published formulas, and whether its world comes out as its design intends.

use rayon::prelude::*;
use serde_json::{Value as Json, json};
use tiltyard::{Pack, Value};
use tiltyard_games::wild::{Report, World};

use crate::pack;

fn call(name: &str, arguments: Json) -> Json {
    let arguments: Vec<Value> = serde_json::from_value(arguments).unwrap();
    json!(pack("wild", &[]).function(name).unwrap().call(&arguments).unwrap())
}

#[test]
fn each_level_changes_a_body_as_the_notes_say() {
    let bodies: Vec<Json> = (0..=9).map(|level| call("body", json!(["lion", level]))).collect();
    let gains = |part: &str| {
        bodies.windows(2).map(|two| two[1][part].as_f64().unwrap() - two[0][part].as_f64().unwrap()).collect::<Vec<_>>()
    };
    for (part, each) in [("weight", 159.0 / 6.0), ("strength", 0.05), ("capacity", 7.0 / 6.0), ("intelligence", 1.0)] {
        assert!(gains(part).iter().all(|gain| (gain - each).abs() < 1e-9), "{part}");
    }
    for part in ["size", "speed"] {
        assert_eq!(
            gains(part).iter().map(|gain| *gain > 0.0).collect::<Vec<_>>(),
            [&[true; 6][..], &[false; 3]].concat(),
            "{part}"
        );
    }
    let stamina = gains("stamina");
    assert!(stamina[0] > 0.0 && stamina.is_sorted() && stamina[6] > 10.0 * stamina[0]);
    assert_eq!([&bodies[0]["weight"], &bodies[6]["capacity"], &bodies[6]["speed"]], [1.3, 40.0, 59.0 / 3.6]);
}

#[test]
fn defence_is_taken_off_damage_and_strength_never_helps_an_attack() {
    assert_eq!([call("damage", json!([159, 20])), call("defence", json!([200, 0.25]))], [3180.0, 500.0]);
    assert_eq!([call("harm", json!([3000, 200, 0.25])), call("harm", json!([400, 200, 0.25]))], [0.25, 0.0]);
    let wound = |first_strength: &str, target: &str| {
        let arguments = ["Lion".into(), target.into()];
        pack("wild", &[first_strength, "defence_factor=0"]).function("wound").unwrap().call(&arguments).unwrap()
    };
    assert_eq!(wound("first_strength=0", "Zebra"), wound("first_strength=9", "Zebra"));
}

#[test]
fn the_underpowered_one_runs_whether_by_strength_weight_or_health() {
    let wolf = |level: u8, health: f64| json!({"species": "wolf", "level": level, "health": health});
    let stands = |a: &Json, b: &Json| [[a, b], [b, a]].map(|two| call("stands_ground", json!(two)) == true);
    assert_eq!(stands(&wolf(6, 1.0), &wolf(6, 1.0)), [true, true]);
    assert_eq!(stands(&wolf(6, 0.5), &wolf(6, 1.0)), [false, true]);
    assert_eq!(stands(&wolf(6, 1.0), &json!("Lion")), [false, true]);
    // A level 1 lion weighs more than a level 5 wolf, and is as healthy and as bold, but is far less strong.
    assert_eq!(stands(&json!({"species": "lion", "level": 1}), &wolf(5, 1.0)), [false, true]);
}

#[test]
fn a_bad_species_sheet_is_refused_in_plain_words() {
    for (old, new, words) in [
        ("lion,meat,1.3,159", "lion,meat,1.3,0", "`adult_kg` cannot be 0"),
        ("32,64", "32,-64", "`top_kmh` cannot be -64"),
        ("fox,meat", "fox,fish", "the choices are `meat`, `plants` and `both`"),
    ] {
        let built_in = pack("wild", &[]);
        let files = built_in.files().map(|(name, bytes)| (name, String::from_utf8_lossy(bytes).replace(old, new)));
        let message = Pack::from_files(files).unwrap_err().to_string();
        assert!(message.contains(words) && message.contains("species.csv:"), "{message}");
    }
}

fn findings(settings: &[&str], seeds: u64, days: u64) -> Vec<Option<bool>> {
    let pack = pack("wild", settings);
    let worlds = (1..=seeds).into_par_iter().map(|seed| {
        let mut world = World::new(&pack, seed).unwrap();
        world.run(days * world.steps_a_day(), &[]).unwrap();
        world
    });
    let worlds: Vec<World> = worlds.collect();
    let report = Report::of(&worlds[0], &worlds.iter().map(World::census).collect::<Vec<_>>());
    for fate in &report.species {
        let change =
            (fate.born + fate.restocked) as f64 - (fate.killed + fate.hunger + fate.thirst + fate.poison) as f64;
        assert!((fate.alive[0] + change / seeds as f64 - fate.end).abs() < 1e-9, "{fate:?}");
        assert!(fate.hunger == 0 || fate.longest_gap > 360.0, "the fast that kills counts too: {fate:?}");
    }
    report.findings.iter().map(|finding| finding.holds).collect()
}

#[test]
fn ten_seeds_of_ten_days_come_out_as_the_design_intends() {
    assert_eq!(findings(&[], 10, 10), [Some(true); 5]);
}

#[test]
fn a_short_run_decides_only_what_it_can() {
    assert_eq!(findings(&[], 1, 0), [None; 5]);
    assert_eq!(findings(&[], 1, 1), [None, Some(true), None, None, None]);
}

#[test]
fn the_report_says_so_when_they_do_not() {
    let starving = findings(&["scale=0.3", "plants_a_hectare=0.1"], 1, 2);
    assert_eq!((starving[0], starving[2]), (Some(false), None));
    let by_day = findings(&["light_share=90%", "day_hunger=60%", "after_adult=33"], 2, 4);
    assert_eq!((by_day[1], by_day[4]), (Some(false), Some(false)));
    assert_eq!(findings(&["meal_power=0.1", "exp_a_kg=3"], 2, 4)[2..4], [Some(false); 2]);
}
