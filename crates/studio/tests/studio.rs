//! The server as any program sees it: its guards, its limits and its writing. `browser/` has the pages' own tests.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use tiltyard_studio::{Studio, listen};

struct Served {
    folder: TempDir,
    port: u16,
}

fn copy_of(name: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("pack")).unwrap();
    let files = tiltyard_packs::PACKS.iter().find(|pack| pack.name == name).unwrap().files;
    files.iter().for_each(|(name, text)| fs::write(folder.path().join("pack").join(name), text).unwrap());
    folder
}

impl Served {
    fn of(folder: TempDir, pack: Option<&Path>) -> Served {
        let studio = Studio::open(pack.unwrap_or(&folder.path().join("pack")), folder.path()).unwrap();
        let listener = listen(Some(0)).unwrap();
        let address = listener.local_addr().unwrap();
        assert!(address.ip().is_loopback());
        std::thread::spawn(|| studio.serve(listener));
        Served { folder, port: address.port() }
    }

    fn duel() -> Served {
        Served::of(copy_of("duel"), None)
    }

    fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join("pack").join(name)
    }

    fn sheet(&self) -> String {
        fs::read_to_string(self.file("fighters.csv")).unwrap()
    }

    fn host(&self) -> String {
        format!("Host: 127.0.0.1:{}\r\n", self.port)
    }

    /// The status and the body.
    fn ask(&self, line: &str, headers: &str, body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        // A request that is refused may be cut off before it is all sent.
        _ = stream
            .write_all(format!("{line} HTTP/1.0\r\n{headers}Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
        let mut answer = Vec::new();
        _ = stream.read_to_end(&mut answer);
        let answer = String::from_utf8(answer).unwrap();
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.into())
    }

    fn get(&self, path: &str) -> String {
        let (status, body) = self.ask(&format!("GET {path}"), &self.host(), "");
        assert_eq!(status, 200, "{path}");
        body
    }

    /// Gives the page that follows.
    fn post(&self, path: &str, form: &str) -> String {
        assert_eq!(self.ask(&format!("POST {path}"), &self.host(), form).0, 303);
        self.get(path.rsplit_once('/').unwrap().0)
    }

    fn write(&self, settings: &str) -> String {
        self.post("/odds/write", &format!("version={}&{settings}", self.get("/version")))
    }
}

#[test]
fn another_name_or_site_is_refused() {
    let served = Served::duel();
    let (host, port, sheet) = (served.host(), served.port, served.sheet());
    let form = format!("version={}&set=Warrior.atk%3D11", served.get("/version"));
    for headers in [
        String::new(),
        format!("Host: example.test:{port}\r\n"),
        format!("Host: localhost.example.test:{port}\r\n"),
        "Host: localhost\r\n".into(),
        format!("{host}Host: example.test\r\n"),
        format!("{host}Origin: http://example.test\r\n"),
        format!("{host}Origin: null\r\n"),
        format!("{host}Origin: http://127.0.0.1:{}\r\n", port ^ 1),
        format!("{host}Sec-Fetch-Site: cross-site\r\n"),
        format!("{host}Sec-Fetch-Site: same-site\r\n"),
    ] {
        for line in
            ["GET /rules", "GET /job/rules", "GET /version", "GET /nothing", "POST /odds/write", "POST /wild/step"]
        {
            assert_eq!(served.ask(line, &headers, &form).0, 403, "{line} with {headers}");
        }
    }
    assert_eq!(served.sheet(), sheet);
    let own = format!("Host: localhost:{port}\r\nOrigin: http://localhost:{port}\r\nSec-Fetch-Site: same-origin\r\n");
    assert_eq!(served.ask("POST /odds/write", &own, &form).0, 303);
    assert_ne!(served.sheet(), sheet);
}

#[test]
fn no_file_is_served_by_its_path_and_requests_are_limited() {
    let served = Served::duel();
    let status = |line: &str, body: &str| served.ask(line, &served.host(), body).0;
    for path in ["/assets/../Cargo.toml", "/assets/..%2FCargo.toml", "/duel.tilt", "/pack/fighters.csv", "/job/nothing"]
    {
        assert!([404, 405].contains(&status(&format!("GET {path}"), "")), "{path}");
    }
    assert_eq!(status(&format!("GET /odds?arg={}", "a".repeat(40_000)), ""), 414);
    assert_eq!(status("POST /odds/write", &"a".repeat(65_537)), 413);

    served.post("/wild/leave", "");
    let step = r#"{"input": {}, "steps": 1000000000, "range": 1e300, "species": "", "save": false}"#;
    let (_, moment) = served.ask("POST /wild/step", &(served.host() + "Content-Type: application/json\r\n"), step);
    assert_eq!(serde_json::from_str::<serde_json::Value>(&moment).unwrap()["scene"]["seconds"], 60.0);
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
    let seen = served.get("/version");
    // The same length, and perhaps the same time.
    let edited = served.sheet().replace("Warrior,100,10,", "Warrior,100,12,");
    fs::write(served.file("fighters.csv"), &edited).unwrap();
    assert!(served.post("/odds/write", &format!("version={seen}&set=Warrior.atk%3D27")).contains("have changed since"));
    assert!(served.write("set=Warrior.hp%3D0").contains("1..1000000"));
    fs::write(served.file("extra.tilt"), "fn").unwrap();
    assert!(served.write("set=Warrior.atk%3D27").contains("the files have a mistake"));
    assert_eq!(served.sheet(), edited);

    let built_in = Served::of(TempDir::new().unwrap(), Some(Path::new("duel")));
    assert!(built_in.write("set=Warrior.atk%3D27").contains("a built-in pack cannot be changed"));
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
    assert!(served.get("/job/matchups").contains(r#"/odds?arg=Wizard&amp;arg=Ogre\" aria-label=\"Wizard, Ogre"#));
    assert!(served.get("/odds?battle=gone").contains("no battle"));
}

#[test]
fn a_move_is_refused_if_its_odds_were_for_something_else() {
    let served = Served::duel();
    let seen = |page: &str| {
        let value = page.split_once("name=\"seen\" value=\"").unwrap().1.split_once('"').unwrap().0;
        form_urlencoded::Serializer::new(String::new()).append_pair("seen", value).finish()
    };
    let page = served.post("/trainer/start", "name=Ada&element=fire");
    assert!(served.post("/trainer/fight", "enemy=1&seen=fire,+power+1").contains("there was no fight"));
    assert!(served.post("/trainer/fight", &format!("enemy=1&{}", seen(&page))).contains("160 / 200"));

    served.post("/castle/join", "name=Ada");
    let builder = served.get("/job/castle").lines().last().unwrap().replace("\\\"", "\"");
    let fields = builder.split("type=\"hidden\" name=\"").skip(1).map(|field| field.split('"').collect::<Vec<_>>());
    let form = form_urlencoded::Serializer::new(String::new()).extend_pairs(fields.map(|it| (it[0], it[2]))).finish();
    assert!(!served.post("/castle/attack", &form).contains("there was no fight"));
    assert!(served.post("/castle/attack", &form).contains("there was no fight"));
}

#[test]
fn wild_never_overwrites_play_from_the_terminal() {
    use tiltyard_games::wild::World;
    let served = Served::duel();
    served.post("/wild/leave", "");
    let path = served.folder.path().join("wild.save");
    let mut elsewhere = World::resume(&path).unwrap();
    elsewhere.run(5, &[]).and_then(|()| elsewhere.save(&path)).unwrap();
    let step = r#"{"input": {}, "steps": 100, "range": 10, "species": "", "save": true}"#;
    let step = || served.ask("POST /wild/step", &(served.host() + "Content-Type: application/json\r\n"), step).1;
    assert!(step().contains("The save has changed"));
    served.get("/wild");
    step();
    assert_eq!(World::resume(&path).unwrap().seconds(), 10.5);
}

#[test]
fn no_address_is_a_fault_of_the_server() {
    let pages = "odds matchups sweep weights choices claims tuner battle rules duel castle trainer wild";
    let names = "battle arg set show metric seats against x x0 x1 y y0 vary run until seed number step dice eval you foe \
                 as hill match battler supporter with stamina fight";
    let values = [
        "",
        "0",
        "1",
        "-1",
        "2.5",
        "1e308",
        "NaN",
        "inf",
        "9223372036854775807",
        "-9223372036854775808",
        "_",
        "%22",
        "%FF",
        "Rogue",
        "win",
        "rules",
        "Rogue.hp",
        "Rogue.hp%3D3",
        "Rogue.hp%3D1..9",
        "%3D",
        "1d6%2F0",
        "%3Cx-y%3E",
        "%5B%5D",
    ];
    let served = Served::duel();
    served.post("/castle/join", "name=%3Cx-y%3E");
    served.post("/trainer/start", "name=%3Cx-y%3E&element=fire");
    let (mut rng, names) = (fastrand::Rng::with_seed(1), names.split_whitespace().collect::<Vec<_>>());
    for page in pages.split(' ').cycle().take(180) {
        let pairs = (0..rng.usize(1..8))
            .map(|_| format!("{}={}", names[rng.usize(..names.len())], values[rng.usize(..values.len())]));
        let address = format!("/{page}?{}", pairs.collect::<Vec<_>>().join("&"));
        let answers = served.get(&address) + &served.get(&format!("/job{address}"));
        assert!(!answers.contains("a fault of its own") && !answers.contains("<x-y>"), "{address}");
    }
}
