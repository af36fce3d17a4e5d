//! Trials that share a routine, in a pack that is checked again only in part, come to what each does by itself.

use fastrand::Rng;
use serde_json::json;
use tiltyard::tools::PackTools;
use tiltyard::{Effort, Pack};
use tiltyard_lab::Lineup;
use tiltyard_lab::sweep::Plan;
use tiltyard_lang::Value;

use crate::{lab, lineup, pack, party, rated_lab, words};

#[test]
fn turning_a_dial_gives_the_pack_that_checking_it_afresh_does() {
    let examples = ["autobattler", "deckbuilder", "monsters", "tabletop"];
    let examples = examples.map(|name| format!("{}/../../examples/{name}", env!("CARGO_MANIFEST_DIR")));
    let packs = ["duel", "etheremon", "wild"].into_iter().chain(examples.iter().map(String::as_str));
    let (mut random, mut spared) = (Rng::with_seed(1), 0);
    for pack in packs.map(|name| Pack::load(name).unwrap()).chain([party()]) {
        let all = pack.program().all_dials().into_iter().filter(|dial| dial.is_tunable);
        let numbers: Vec<_> = all.filter(|dial| matches!(dial.value, Value::Int(1..) | Value::Float(_))).collect();
        let (mut turned, mut settings) = (pack.clone(), Vec::new());
        for dial in random.choose_multiple(&numbers, 12) {
            let value = dial.value.number().filter(|_| dial.value != Value::Int(dial.value.word()));
            let Ok(next) = turned
                .with_dials(&[(dial, value.map_or(Value::Int(dial.value.word() - 1), |it| Value::Float(it / 2.0)))])
            else {
                continue;
            };
            (turned, settings) = (next.clone(), [&settings[..], &next.settings()[settings.len()..]].concat());
            let afresh = pack.with_settings(&settings).unwrap();
            let [ours, theirs] = [&turned, &afresh].map(|pack| {
                let program = pack.program();
                let function = |name| program.function(name, &vec![2; program.open_lists(name).unwrap().len()], &[]);
                let functions =
                    program.functions().into_iter().map(|(name, _)| function(name).ok().map(|it| it.fingerprint()));
                let claims = program.claims().into_iter().map(|claim| Some(claim.query.fingerprint()));
                (
                    functions.chain(claims).collect::<Vec<_>>(),
                    program.all_dials().into_iter().map(|it| it.value).collect::<Vec<_>>(),
                )
            });
            assert!(ours == theirs, "{settings:?}");
            spared += usize::from(2 * turned.program().work < afresh.program().work);
        }
    }
    assert!(spared > 20, "{spared}");
}

#[test]
fn each_point_of_a_sweep_is_what_that_battle_gives_alone() {
    let varied =
        ["Knight.weapon=Axe,Bow,Staff", "Fire.cost=1,9", "Fire.power[0]=2,10", "Poison.dot=1%,20%", "crit_chance=0,1"];
    for (vary, metric) in varied.into_iter().zip([None, Some("rounds"), None, Some("hp_left"), None]) {
        let (lab, asked) = (rated_lab(Effort::Simulate(96), 0), lineup(&["Classic", "Crypt", "8"], metric));
        let (pack, name) = (party(), vary.split('=').next().unwrap());
        let sweep = lab.sweep(&Plan::all(&pack, &asked, &[vary.into()]).unwrap()[0], &mut |_| Ok(())).unwrap();
        let point = sweep.shown[0].last().unwrap();
        let alone = pack.with_settings(&[format!("{name}={}", point.settings[0])]).unwrap();
        let cell = Lineup { rows: words(&["Classic"]), ..lineup(&["_", "Crypt", "8"], metric) };
        assert_eq!(
            json!(point.bout.figure),
            json!(lab.matrix(&alone, &cell, false).unwrap().cells[0].figure),
            "{vary}"
        );
    }
}

#[test]
fn short_battles_are_still_solved_after_long_ones_have_failed() {
    let rules = "battle race(speed: int) {
          var x = 0.0
          for step in 1..(if speed < 20 { 60 } else { 3 }) { x = x * 1.37 + uniform_or_not(speed) * step }
          return if mod(x, 2.0) < 1 { win } else { loss }
        }
        fn uniform_or_not(speed: int) -> float { return if speed < 20 { uniform(0, 1) } else { 1d2 } }";
    let (pack, asked) = (pack(rules), Lineup::default());
    let sweep = lab().sweep(&Plan::all(&pack, &asked, &["speed=1..24".into()]).unwrap()[0], &mut |_| Ok(())).unwrap();
    assert_eq!((sweep.sureness.simulated, sweep.sureness.exact), (19, 5));
}
