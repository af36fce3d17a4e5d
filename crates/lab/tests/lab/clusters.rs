//! Work that is shared with other machines comes to just what one machine gives.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use serde_json::json;
use tiltyard::tools;
use tiltyard::tools::cluster::{Battles, Cluster, Simulator, Tallies};
use tiltyard::{Effort, OddsOptions, Pack};
use tiltyard_lab::sweep::Plan;
use tiltyard_lab::{Delivery, Lab, Lineup, Order, Rows, Tuning, Workshop};

struct Machines<F> {
    fill: F,
    filled: AtomicUsize,
}

impl<O, A: 'static, F: Fn(O) -> A + Send + Sync> Cluster<O, A> for Machines<F> {
    fn send(&self, orders: Vec<O>) -> Box<dyn Iterator<Item = A> + '_> {
        self.filled.fetch_add(orders.len(), Relaxed);
        Box::new(orders.into_iter().map(&self.fill).collect::<Vec<A>>().into_iter())
    }
}

fn machines<F>(fill: F) -> Arc<Machines<F>> {
    Arc::new(Machines { fill, filled: AtomicUsize::new(0) })
}

fn workshop(pack: &Pack, options: &OddsOptions) -> Arc<Machines<impl Fn(Order) -> Option<Delivery> + use<>>> {
    let (pack, options, workshop) = (pack.clone(), options.clone(), Workshop::default());
    machines(move |order: Order| Some(workshop.fill(&order, &pack, &options).expect("no job meets an error")))
}

#[test]
fn a_race_a_ranking_a_curve_and_a_tuning_are_the_same() {
    let rules = crate::targets::BOSS
        .replace("boss()", "boss(charms: [Charm], level: int)")
        .replace("var own = 50", "var own = 45 + level + charms.map(c => c.hp).sum()")
        + "\nrecord Charm { name: text, hp: int }\n table charms: Charm = [Charm(name: \"Ring\", hp: 4), Charm(name: \"Hex\", hp: -9)]";
    let (pack, mut options, asked) =
        (crate::pack(&rules), OddsOptions::default(), crate::lineup(&["[Ring]", "1"], None));
    options.effort = Effort::Simulate(4096);
    let (vary, targets) = (crate::words(&["miss=0..1"]), crate::words(&["win>=60%"]));
    type Work<'w> = &'w dyn Fn(&Lab) -> serde_json::Value;
    let works: [Work; 4] = [
        &|lab| json!(lab.best(&pack, &crate::best::quest(&["[Ring]"], &["level=1..9", "blow=7..9"], &[], 2)).unwrap()),
        &|lab| {
            json!(lab.worths(&pack, &asked, &Rows { table: "charms".into(), adds: true, lists: Vec::new() }).unwrap())
        },
        &|lab| {
            let mut written = Vec::new();
            lab.sweeps_as_json(&Plan::all(&pack, &asked, &["level=1..9".into()]).unwrap(), &mut written).unwrap();
            serde_json::from_slice(&written).unwrap()
        },
        &|lab| {
            json!(
                lab.tune(&pack, &Tuning { vary: &vary, targets: &targets, lineup: asked.clone(), ..Tuning::default() })
                    .unwrap()
            )
        },
    ];
    for work in works {
        let cluster = workshop(&pack, &options);
        assert_eq!(work(&Lab::new(&options).unwrap()), work(&Lab::new(&options).unwrap().shared_with(cluster.clone())));
        assert!(cluster.filled.load(Relaxed) > 1);
    }
}

#[test]
fn a_tuning_has_its_long_trials_played_elsewhere_and_is_the_same_if_some_are_cancelled_there() {
    let rules = "param armour = 0.0
        battle siege() {
          var day = 1d6
          while day < 3000 { day += 2 }
          let wall = uniform(-1, 1) + armour
          track wear = day + uniform(0, 1)
          return if wall > 0 { win } else { loss }
        }";
    let (pack, mut options) = (crate::pack(rules), OddsOptions::default());
    options.effort = Effort::Simulate(32_768);
    let (vary, targets) = (crate::words(&["armour=0..1"]), crate::words(&["win=60%..80%", "wear<=4000"]));
    let tuned =
        |lab: Lab| json!(lab.tune(&pack, &Tuning { vary: &vary, targets: &targets, ..Tuning::default() }).unwrap());
    let (alone, batches) = (tuned(Lab::new(&options).unwrap()), Arc::new(AtomicUsize::new(0)));
    let (theirs, count, workshop) = ((pack.clone(), options.clone()), batches.clone(), Workshop::default());
    let patchy = machines(move |order: Order| {
        let number = format!("{order:?}").contains("batch: Some").then(|| count.fetch_add(1, Relaxed))?;
        let (mut options, is_cancelled) = (theirs.1.clone(), number % 100 == 0);
        options.cancel = Some(Arc::new(is_cancelled.into()));
        let delivery = workshop.fill(&order, &theirs.0, &options);
        assert_eq!(delivery.is_none(), is_cancelled);
        delivery
    });
    assert_eq!(alone, tuned(Lab::new(&options).unwrap().shared_with(patchy)));
    assert!(alone["solved"] == true && batches.load(Relaxed) > 64, "{batches:?} {alone}");
}

#[test]
fn a_sweep_whose_pace_changes_midway_is_the_same() {
    // The third and the fourth point are too large. Those after them fit the usual budget, but not the hurried one.
    let rules = "param point = 0
        battle race() {
          var x = 0.0
          for step in 1..(if point in 2..3 { 60 } else if point < 2 { 2 } else { 17 }) { x = x * 1.37 + 1d2 * step }
          return if mod(x, 2.0) < 1 { win } else { loss }
        }";
    let (pack, options) = (Pack::from_files([("a.tilt", rules)]).unwrap(), OddsOptions::default());
    let cluster = workshop(&pack, &options);
    let swept = [Lab::new(&options).unwrap(), Lab::new(&options).unwrap().shared_with(cluster.clone())].map(|lab| {
        let (lineup, mut points) = (Lineup::default(), Vec::new());
        let plan = Plan::all(&pack, &lineup, &["point=0..4".into()]).unwrap().remove(0);
        let sweep = lab.sweep(&plan, &mut |point| {
            points.push(json!(point));
            Ok(())
        });
        (json!(sweep.unwrap()), points, lab.reason_to_simulate())
    });
    assert_eq!(swept[0], swept[1]);
    assert_eq!(swept[0].1[4]["method"], "simulated");
    let unhurried = pack.with_settings(&["point=4"]).unwrap().battle(None, &[""; 0]).unwrap().odds(&options).unwrap();
    assert_eq!(json!(unhurried)["method"], "exact");
    assert_eq!(cluster.filled.load(Relaxed), 6, "the last point is sent twice");
}

#[test]
fn a_simulation_is_the_same_with_its_errors_and_early_stops() {
    for body in [
        "track gain += uniform(0, 1)\n return if 1d6 > 2 { win } else { loss }",
        "return if 1 // (1d100000 - 1) > 0 { win } else { loss }",
        "var n = 1d50\n while n < 3 { n = 1d2 }\n return win",
    ] {
        let pack = Pack::from_files([("a.tilt", format!("battle b() {{ {body} }}"))]).unwrap();
        let (call, mut options) = (pack.battle(None, &[""; 0]).unwrap(), OddsOptions::default());
        (options.effort, options.max_steps) = (Effort::Simulate(3_000_000), 10_000);
        let alone = call.odds(&options).map_err(|error| (error.to_string(), error.reproduction().cloned()));
        let (theirs, their_options) = (call.clone(), options.clone());
        let cluster = machines(move |order: Battles| -> Tallies {
            Simulator::new(&theirs, &their_options, &order).unwrap().play(&order).unwrap()
        });
        tools::cluster::share(&mut options, cluster.clone());
        assert_eq!(call.odds(&options).map_err(|error| (error.to_string(), error.reproduction().cloned())), alone);
        assert!(cluster.filled.load(Relaxed) > 0, "{body}");
    }
}
