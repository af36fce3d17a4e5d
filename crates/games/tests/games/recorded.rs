//! The packs give what the original games' code gave.
//!
//! A few telling cases are written here. If `TILTYARD_RECORDED` names a folder of the full recordings, one JSON object
//! to a line, then every row of those is checked too.

use serde_json::{Value as Json, json};
use tiltyard::{Answer, Dice, OddsOptions, Pack, PlayOptions, Value};

use crate::pack;

fn rows(file: &str, own: Json) -> Vec<Json> {
    let mut rows = own.as_array().unwrap().clone();
    if let Some(folder) = std::env::var_os("TILTYARD_RECORDED") {
        let text = std::fs::read_to_string(std::path::Path::new(&folder).join(file)).unwrap();
        assert!(!text.is_empty());
        rows.extend(text.lines().map(|line| serde_json::from_str::<Json>(line).unwrap()));
    }
    rows
}

fn values(arguments: Json) -> Vec<Value> {
    serde_json::from_value(arguments).unwrap()
}

fn call(pack: &Pack, name: &str, arguments: Json) -> Json {
    json!(pack.function(name).unwrap().call(&values(arguments)).unwrap_or_else(|error| panic!("{error}")))
}

#[test]
fn the_contract_s_bouts() {
    let battler = |stats: [i64; 6], kind: &str, ancestors: i64, gasons: i64, level: i64| {
        let [hp, pa, pd, sa, sd, sp] = stats;
        json!({"hp": hp, "pa": pa, "pd": pd, "sa": sa, "sd": sd, "sp": sp, "types": [kind], "ancestors": ancestors, "gasons": gasons, "level": level})
    };
    let (plain, stats) = (battler([100, 60, 40, 60, 40, 50], "neutral", 0, 0, 1), [100, 60, 40, 60, 40, 50]);
    let own = json!([
        {"castle": plain, "challenger": plain, "crit_roll": 0, "out": {
            "castle_buffed": stats, "challenger_buffed": stats, "winner": "challenger", "attacks": 4,
            "hp_after_each": [[52, 100], [52, 70], [22, 70], [22, 40]], "exp_gain": [10, 31]}},
        {"castle": plain, "challenger": plain, "crit_roll": 5, "out": {
            "castle_buffed": stats, "challenger_buffed": stats, "winner": "castle", "attacks": 4,
            "hp_after_each": [[70, 100], [70, 70], [40, 70], [40, 40]], "exp_gain": [31, 10]}},
        {"castle": battler([164, 287, 291, 253, 254, 306], "fire", 3, 0, 9),
         "challenger": battler([196, 283, 281, 301, 159, 122], "mystic", 1, 1, 12), "crit_roll": 3, "out": {
            "castle_buffed": [164, 373, 291, 328, 254, 306], "challenger_buffed": [196, 311, 309, 331, 174, 122],
            "winner": "castle", "attacks": 1, "hp_after_each": [[164, 0]], "exp_gain": [53, 15]}},
    ]);
    let pack = pack("etheremon", &["rules=contract"]);
    for mut row in rows("etheremon-bouts.jsonl", own) {
        ["castle", "challenger"].into_iter().for_each(|side| row[side]["name"] = side.into());
        let (sides, out) = ([&row["castle"], &row["challenger"]], &row["out"]);
        let dice = Dice::Scripted(vec![row["crit_roll"].to_string().parse::<Answer>().unwrap()]);
        let played = pack.function("bout").unwrap().play(&values(json!(sides)), &PlayOptions::new(dice)).unwrap();
        let played = json!(played);
        let held = played["outcome"] == "win";
        assert_eq!((held, &played["tracks"]["attacks"]), (out["winner"] == "castle", &out["attacks"]), "{row}");

        let mut hp = sides.map(|side| side["hp"].clone());
        let blows =
            played["events"].as_array().unwrap().iter().map(|it| &it["values"]).filter(|it| it["damage"].is_number());
        let after_each = blows.map(|blow| {
            hp[usize::from(blow["defender.name"] == "challenger")] = blow["defender.hp"].clone();
            hp.clone()
        });
        assert_eq!(json!(after_each.collect::<Vec<_>>()), out["hp_after_each"], "{row}");
        for (own, key) in ["castle_buffed", "challenger_buffed"].into_iter().enumerate() {
            let buffed = call(&pack, "buffed", json!([sides[own], sides[1 - own]]));
            assert_eq!(json!(["hp", "pa", "pd", "sa", "sd", "sp"].map(|stat| &buffed[stat])), out[key], "{row}");
            let gain =
                call(&pack, "exp_gain", json!([sides[own]["level"], sides[1 - own]["level"], held == (own == 0)]));
            assert_eq!(gain, out["exp_gain"][own], "{row}");
        }
    }
}

#[test]
fn the_contract_s_levels_gains_and_stats() {
    let own = json!([
        {"kind": "level", "exp": 0, "level": 1},
        {"kind": "level", "exp": 4_294_967_295u32, "level": 100},
        {"kind": "gain", "level": 100, "opp_level": 100, "win": false, "gain": 1314},
        {"kind": "stat", "base": 255, "step": 2, "level": 100, "stat": 343},
        {"kind": "bp", "stats": [147, 94, 26, 22, 121, 119], "bp": 88},
    ]);
    let pack = pack("etheremon", &["rules=contract"]);
    for row in rows("etheremon-progression.jsonl", own) {
        let (name, arguments) = match row["kind"].as_str().unwrap() {
            "level" => ("level_of", json!([row["exp"]])),
            "gain" => ("exp_gain", json!([row["level"], row["opp_level"], row["win"]])),
            "stat" => ("stat_at", json!([row["base"], row["step"], row["level"]])),
            _ => ("battle_power", json!([row["stats"]])),
        };
        assert_eq!(call(&pack, name, arguments), row[row["kind"].as_str().unwrap()], "{row}");
    }
}

#[test]
fn the_contract_s_castles() {
    // Eight wins earn an honor brick, so this castle falls at its sixth loss; only its first five wins are paid.
    let step = |count: u8| json!({"castle_won": count <= 8, "owner_emon": u8::from(count <= 5), "challenger_emon": u8::from(count > 8), "standing": count < 14});
    let pack = pack("etheremon", &["rules=contract"]);
    for row in rows("etheremon-castles.jsonl", json!([{"bricks": 5, "steps": (1..=14).map(step).collect::<Vec<_>>()}]))
    {
        let mut castle = json!({"bought": row["bricks"]});
        for step in row["steps"].as_array().unwrap() {
            let after = call(&pack, "settle", json!([castle, step["castle_won"]]));
            let paid = |side: &Json| ["owner_emon", "challenger_emon"].map(|to| side[to].as_f64().unwrap());
            assert_eq!((paid(&after), &after["standing"]), (paid(step), &step["standing"]), "{after}");
            castle = after["castle"].clone();
        }
    }
}

#[test]
fn the_calculator_s_fights() {
    let own = json!([{
        "trainer": {"element": "earth", "power": 1939}, "enemy": {"element": "fire", "power": 6529},
        "bunicorn": {"element": "fire", "stars": 5, "bonus": 0, "attributes": [
            {"element": "fire", "value": 310}, {"element": "air", "value": 365}, {"element": "fire", "value": 269}]},
        "out": {"base_power": 5936.6363, "bonus": 0.948, "player_roll": [5065, 6190], "enemy_roll": [5876, 7181], "xp": 35,
            "wins": 49_770, "pairs": 1_470_556},
    }]);
    let pack = pack("bunicorn", &["rules=game"]);
    for row in rows("bunicorn-fights.jsonl", own) {
        let (three, number) =
            (json!([row["trainer"], row["bunicorn"], row["enemy"]]), |key: &str| row["out"][key].as_f64().unwrap());
        let base = call(&pack, "base_power", json!([row["trainer"], row["bunicorn"]])).as_f64().unwrap();
        let bonus = call(&pack, "elemental_bonus", three.clone()).as_f64().unwrap();
        assert!((base - number("base_power")).abs() < 1e-6 && (bonus - number("bonus")).abs() < 1e-12, "{row}");
        for (power, key) in [(json!(base * bonus), "player_roll"), (row["enemy"]["power"].clone(), "enemy_roll")] {
            let range = call(&pack, "roll_range", json!([power]));
            assert_eq!(json!([range["low"], range["high"]]), row["out"][key], "{row}");
        }
        assert_eq!(call(&pack, "xp_for", three.clone()), row["out"]["xp"], "{row}");
        let odds = pack
            .function("fight")
            .unwrap()
            .with_arguments(&values(three))
            .unwrap()
            .odds(&OddsOptions::default())
            .unwrap();
        assert!((odds.outcomes.win - number("wins") / number("pairs")).abs() < 1e-9, "{row}");
    }
}
