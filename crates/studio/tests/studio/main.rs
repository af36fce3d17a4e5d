//! The server as any program sees it: its guards, its limits and its writing. `browser/` has the pages' own tests.

mod games;
mod lab;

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

    /// The status, the body and the head.
    fn ask(&self, line: &str, headers: &str, body: &str) -> (u16, String, String) {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        // A request that is refused may be cut off before it is all sent.
        _ = stream
            .write_all(format!("{line} HTTP/1.0\r\n{headers}Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
        let mut answer = Vec::new();
        _ = stream.read_to_end(&mut answer);
        let answer = String::from_utf8(answer).unwrap();
        let (head, body) = answer.split_once("\r\n\r\n").unwrap();
        (answer[9..12].parse().unwrap(), body.into(), head.into())
    }

    fn get(&self, path: &str) -> String {
        let (status, body, _) = self.ask(&format!("GET {path}"), &self.host(), "");
        assert_eq!(status, 200, "{path}");
        body
    }

    /// Gives the address that follows.
    fn send(&self, path: &str, form: &str) -> String {
        let (status, _, head) = self.ask(&format!("POST {path}"), &self.host(), form);
        assert_eq!(status, 303);
        head.lines().find_map(|line| line.strip_prefix("location: ")).unwrap().into()
    }

    /// Gives the page that follows.
    fn post(&self, path: &str, form: &str) -> String {
        self.get(&self.send(path, form))
    }

    /// A page with its results.
    fn job(&self, path: &str) -> String {
        let lines = self.get(&format!("/job{path}"));
        let messages = lines.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
        let parts: serde_json::Map<_, _> =
            messages.filter_map(|it| it["parts"].as_object().cloned()).flatten().collect();
        parts.values().filter_map(|part| part.as_str()).collect()
    }

    /// The address and the fields of the first form of this action on a page.
    fn form(&self, path: &str, action: &str) -> (String, String) {
        let page = self.job(path).replace("&amp;", "&");
        let forms = page.split(" action=\"").skip(1).map(|form| form.split_once("</form>").unwrap().0);
        let form =
            forms.into_iter().find(|form| form.split(['?', '"']).next().unwrap().ends_with(action)).expect(&page);
        let fields = form.split("type=\"hidden\" name=\"").skip(1).map(|field| field.split('"').collect::<Vec<_>>());
        let mut encoded = form_urlencoded::Serializer::new(String::new());
        (form.split('"').next().unwrap().into(), encoded.extend_pairs(fields.map(|it| (it[0], it[2]))).finish())
    }

    fn submit(&self, (path, fields): &(String, String)) -> String {
        self.post(path, fields)
    }

    fn write(&self, settings: &str) -> String {
        self.submit(&self.form(&format!("/odds?{settings}"), "write"))
    }
}

#[track_caller]
fn assert_has(page: &str, words: &str) {
    assert!(page.contains(words), "no `{words}` in {page}");
}

#[test]
fn another_name_or_site_is_refused() {
    let served = Served::duel();
    let (host, port, sheet) = (served.host(), served.port, served.sheet());
    let (write, form) = served.form("/odds?set=Warrior.atk%3D11", "write");
    let write = format!("POST {write}");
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
        for line in ["GET /rules", "GET /job/rules", "GET /version/odds", "GET /nothing", &write, "POST /wild/step"] {
            assert_eq!(served.ask(line, &headers, &form).0, 403, "{line} with {headers}");
        }
    }
    assert_eq!(served.sheet(), sheet);
    let own = format!("Host: localhost:{port}\r\nOrigin: http://localhost:{port}\r\nSec-Fetch-Site: same-origin\r\n");
    assert_eq!(served.ask(&write, &own, &form).0, 303);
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
}

#[test]
fn no_address_is_a_fault_of_the_server() {
    let pages =
        "odds matchups sweep weights choices claims tuner battle rules duel castle castle castle castle trainer wild";
    let names = "battle arg set show metric seats against x x0 x1 y y0 vary run until seed number step dice eval you foe \
                 as hill match battler supporter with stamina fight xstep ask monster sell price to for last bricks pay species of";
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
    for page in pages.split(' ').cycle().take(220) {
        let tab = ["hills", "monsters", "market", "ledger", "ranking", "trainers"][rng.usize(..6)];
        let pairs = (0..rng.usize(1..8))
            .map(|_| format!("{}={}", names[rng.usize(..names.len())], values[rng.usize(..values.len())]));
        let address = format!("/{page}?tab={tab}&as=%3Cx-y%3E&{}", pairs.collect::<Vec<_>>().join("&"));
        let answers = served.get(&address) + &served.get(&format!("/job{address}"));
        assert!(!answers.contains("a fault of its own") && !answers.contains("<x-y>"), "{address}");
    }
}
