//! A designer's names stay text in every file that the lab writes.

use tiltyard::Pack;
use tiltyard_lab::chart::svg;
use tiltyard_lab::export::{Csv, junit};
use tiltyard_lab::sweep::Plan;
use tiltyard_lab::{Lineup, Stats};

use crate::{lab, lineup, words};

const SCRIPT: &str = "<script>alert('&')</script>";

fn awkward() -> Pack {
    let rules = format!(
        "record R {{ name: text, p: float }}
        table rs: R from \"rs.csv\"
        battle go(a: R, b: R) {{\n track rounds = 1\n return if chance(a.p / (a.p + b.p)) {{ win }} else {{ loss }} }}
        claim \"{SCRIPT}\" {{ for r in rs {{ expect odds(go(r, r)).win > 1 }} }}
        claim \"fine\" {{ expect true }}
        claim \"near\" {{ expect probability(sqrt(uniform(0, 1)) > 2) == 0 }}"
    );
    let sheet = format!("name,p\n{SCRIPT},1\n=1+1,2\n\"bell\u{7}, \"\"quoted\"\"\",3\n");
    Pack::from_files([("r.tilt", rules), ("rs.csv", sheet)]).unwrap()
}

fn texts(xml: &str) -> Vec<String> {
    roxmltree::Document::parse(xml)
        .unwrap()
        .descendants()
        .filter(|node| node.is_text())
        .filter_map(|node| node.text().map(String::from))
        .collect()
}

#[test]
fn charts_are_well_formed_and_name_their_axes() {
    let (pack, lab) = (awkward(), lab());
    let heat = texts(&svg(&[lab.matrix(&pack, &Lineup::default(), false).unwrap().chart(1)]).into_string());
    assert!([SCRIPT, "a", "b", "33.3%"].iter().all(|text| heat.contains(&text.to_string())), "{heat:?}");

    let one = lineup(&["=1+1", SCRIPT], None);
    for vary in [&["rs[1].p=0..9"][..], &["rs[1].p=4"], &["rs[1].p=0..90:1", "rs[0].p=1..3"]] {
        let sweep = lab.sweep(&Plan::all(&pack, &one, &words(vary)).unwrap()[0], &mut |_| Ok(())).unwrap();
        let picture = svg(&[sweep.chart(1)]).into_string();
        assert!(texts(&picture).contains(&"rs[1].p".into()) && !picture.contains("NaN"), "{picture}");
    }
    let bars = texts(&svg(&lab.weights(&pack, &one, &Stats::default()).unwrap().charts(1)).into_string());
    assert!(bars.contains(&"change in win, in points".into()), "{bars:?}");
}

#[test]
fn the_report_has_every_part_and_no_script() {
    let page = lab().report(&awkward(), &Lineup::default()).unwrap().page(SCRIPT);
    for heading in ["Claims", "Matchups", "Ranking", "Fight lengths", "Stat weights"] {
        assert!(page.contains(&format!("<h2>{heading}</h2>")), "{heading}");
    }
    assert!(!page.contains("<script") && !page.contains("src=") && !page.contains("href="));
}

#[test]
fn junit_counts_failures_and_skips() {
    let claims = lab().check(&awkward(), &[]).unwrap();
    for (is_strict, failures, skipped) in [(false, "1", "1"), (true, "2", "0")] {
        let xml = junit("pack", &claims, is_strict);
        let document = roxmltree::Document::parse(&xml).unwrap();
        let find = |tag: &str| document.descendants().find(|node| node.has_tag_name(tag)).unwrap();
        let counts = ["tests", "failures", "skipped"].map(|name| find("testsuite").attribute(name).unwrap());
        assert_eq!((counts, find("testcase").attribute("name")), (["3", failures, skipped], Some(SCRIPT)));
    }
}

#[test]
fn a_name_in_a_csv_is_never_a_formula() {
    let mut csv = Csv::new(Vec::new());
    csv.matrix(&lab().matrix(&awkward(), &lineup(&[], Some("-win")), false).unwrap(), 1).unwrap();
    let bytes = csv.finish().unwrap();
    let rows: Vec<_> =
        csv::ReaderBuilder::new().has_headers(false).from_reader(&bytes[..]).into_records().flatten().collect();
    assert_eq!([&rows[0][2], &rows[2][0], &rows[2][2]], ["'=1+1", "'=1+1", "-0.5"]);
    assert!(rows[0][0].starts_with("'-win"));
}
