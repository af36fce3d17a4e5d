//! The games' moves, each of which must be refused once what it was drawn for has changed.

use std::fs;

use serde_json::{Value as Json, json};
use tiltyard_games::{Currency, castle, trainer, wild};

use crate::{Served, assert_has, copy_of};

const REFUSED: &str = "changed since this page was drawn";

impl Served {
    /// A world that Ada and Bo have joined.
    fn castles() -> Served {
        let served = Served::of(copy_of("etheremon"), None);
        let settings = "set=Pudde.transforms_at%3D1&set=first_emon%3D100";
        ["Ada", "Bo"]
            .iter()
            .for_each(|name| _ = served.send(&format!("/castle/join?{settings}"), &format!("name={name}")));
        served
    }

    fn in_realm<T>(&self, action: impl FnOnce(castle::Realm, &castle::Trainer) -> tiltyard_games::Result<T>) -> T {
        let mut world = castle::World::open(&self.folder.path().join("castle.save")).unwrap();
        world.act(|realm| action(realm, &realm.trainer("Ada")?)).unwrap()
    }

    fn build(&self) -> i64 {
        self.in_realm(|realm, ada| Ok(realm.build(ada, None, &realm.usual_team(ada)?, 5, Currency::Ether)?.0.hill))
    }

    fn step(&self, more: Json) -> Json {
        let mut step = json!({"window": 1, "input": {}, "range": 1e300, "species": "", "leaving": false});
        step.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        let headers = self.host() + "Content-Type: application/json\r\n";
        serde_json::from_str(&self.ask("POST /wild/step", &headers, &step.to_string()).1).unwrap()
    }
}

#[test]
fn no_move_in_castle_is_made_twice_from_one_page() {
    let served = Served::castles();
    let [first, _, third] = served.in_realm(|realm, ada| Ok([0, 1, 2].map(|at| realm.monsters(ada).unwrap()[at].id)));
    for (page, action, news) in [
        ("as=Ada".into(), "attack", "the match"),
        ("as=Ada&tab=monsters&pay=emon".into(), "capture", "EMON."),
        (format!("as=Ada&tab=monsters&ask=transform&monster={third}"), "transform", "has transformed into Puddelune"),
    ] {
        let form = served.form(&format!("/castle?{page}"), action);
        assert_has(&served.submit(&form), news);
        assert_has(&served.submit(&form), REFUSED);
    }

    let offer = |price| {
        served.submit(&served.form(&format!("/castle?as=Ada&tab=market&sell={first}&price={price}&pay=emon"), "offer"))
    };
    assert_has(&offer(2), "for 2 EMON");
    let cheap = served.form("/castle?as=Bo&tab=market", "accept");
    offer(90);
    assert_has(&served.submit(&cheap), REFUSED);
    assert_has(&served.submit(&served.form("/castle?as=Bo&tab=market", "accept")), "is yours, for 90 EMON");
    assert_has(&served.get("/castle?as=Ada&tab=ledger"), "+90 EMON");
}

#[test]
fn an_old_page_cannot_take_down_a_new_castle() {
    let served = Served::castles();
    let old = served.form(&format!("/castle?as=Ada&ask=take-down&hill={}", served.build()), "take-down");
    served.in_realm(|realm, ada| realm.take_down(ada));
    assert_has(&served.submit(&old), REFUSED);
    served.in_realm(|realm, _| realm.wait(1));
    let hill = served.build();
    assert_has(&served.submit(&old), REFUSED);
    assert_eq!(served.in_realm(|realm, ada| realm.hill_of(ada)), Some(hill));
}

#[test]
fn two_who_wait_at_once_pass_one_day_and_each_is_told_their_own() {
    let served = Served::castles();
    let forms = ["Ada", "Bo"].map(|name| served.form(&format!("/castle?as={name}"), "wait"));
    let [ada, bo] = forms.map(|(path, fields)| served.send(&path, &fields));
    assert_has(&served.get(&bo), "It is day 2 already");
    assert_has(&served.get(&ada), "It is day 2.");
    assert!(!served.get(&ada).contains("It is day 2."));
}

#[test]
fn a_browser_is_nobody_until_it_says_who_it_is() {
    let served = Served::castles();
    let page = served.get("/castle");
    assert!(page.contains("Join the world") && page.contains("Play as Bo") && !page.contains("Purse"));
    assert_has(&served.post("/castle/capture", "species=Mizumi"), "none of this world");
    let (_, _, head) = served.ask("POST /castle/play-as?as=Bo", &served.host(), "as=Bo");
    let cookie = head.lines().find_map(|line| line.strip_prefix("set-cookie: ")).unwrap().split(';').next().unwrap();
    let page =
        |path: &str| served.ask(&format!("GET {path}"), &format!("{}Cookie: a=b; {cookie}\r\n", served.host()), "").1;
    assert_has(&page("/castle"), "<dd>Bo</dd>");
    assert_has(&page("/castle?as=Ada"), "<dd>Ada</dd>");
}

#[test]
fn an_address_from_a_deleted_game_opens_the_new_one() {
    let served = Served::castles();
    served.send("/trainer/start", "name=Ada&element=fire");
    for path in ["/castle?as=Ada&match=1&hill=99&battler=900", "/trainer?fight=1&with=2&stamina=7"] {
        let page = served.job(path);
        assert!(page.contains("Purse") && !page.contains("problem"), "{page}");
    }
}

#[test]
fn a_trainer_fights_only_the_enemy_that_was_seen_on_either_screen() {
    let served = Served::duel();
    served.send("/trainer/start", "name=Ada&element=fire");
    let mut world = trainer::World::open(&served.folder.path().join("trainer.save")).unwrap();
    let (path, fields) = served.form("/trainer?stamina=120", "fight");
    assert_has(&served.post(&path, &format!("{fields}&enemy=1")), "80 / 200");
    assert_has(&served.post(&path, &format!("{fields}&enemy=1")), REFUSED);
    assert_has(&served.get("/trainer?stamina=120"), "Fight for 80");

    world.act(0, |camp| camp.look_over(None, None)).unwrap();
    assert_has(&served.submit(&served.form("/trainer", "rest")), "200 / 200");
    assert!(world.act(0, |camp| camp.fight(Some(1), None, None)).unwrap_err().to_string().contains("since you looked"));
}

#[test]
fn a_duel_names_its_draws_and_a_stalemate() {
    let served = Served::duel();
    assert_has(&served.job("/duel"), "You draw <strong>0.0512%</strong>");
    assert_has(&served.job("/duel?set=rules%3Dexample"), "You win <strong>0%</strong>");
    assert_has(&served.job("/duel?you=Warrior&foe=Warrior"), "This is a stalemate");
    let fight = served.get("/duel?you=Warrior&foe=Warrior&seed=1");
    assert!(fight.contains("It is a stalemate") && fight.matches("<li").count() < 30);
    assert_has(&served.get("/duel?seed=1"), "HP left");
}

#[test]
fn wild_asks_before_an_animal_is_given_up_and_never_overwrites_play_from_the_terminal() {
    let served = Served::of(copy_of("wild"), None);
    let birth = served.form("/wild", "live");
    assert!(!served.submit(&birth).contains("/wild/live"));
    assert_has(&served.submit(&birth), REFUSED);
    assert_has(&served.submit(&served.form("/wild?ask=lion", "live")), "wild-screen");
    assert_eq!(served.step(json!({}))["scene"]["player"]["species"], "lion");
    assert!(!served.get("/wild").contains("now differ"));
    assert_has(&served.get("/wild?set=pounce%3D20"), "now differ");

    let path = served.folder.path().join("wild.save");
    let mut elsewhere = wild::World::resume(&path).unwrap();
    elsewhere.run(500, &[]).and_then(|()| elsewhere.save(&path)).unwrap();
    let moment = served.step(json!({"leaving": true}));
    assert_eq!((&moment["scene"]["seconds"], &moment["paused"]), (&json!(50.0), &json!(true)));
    fs::remove_file(&path).unwrap();
    assert_has(served.step(json!({}))["problem"].as_str().unwrap(), "no save");
}
