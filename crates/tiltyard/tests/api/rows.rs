//! No line of a sheet is dropped or kept on a guess.

use serde_json::json;
use tiltyard::Pack;
use tiltyard::tools::stored::StoredPack;

use crate::sheets::read;

const UNIT: &str = "name: text, hp: int = 1, crit: float = 0, size: Size = small, flies: bool = false";

fn rules(fields: &str, keep: &str) -> String {
    format!("enum Size {{ small, average, large }}\nrecord R {{ {fields} }}\ntable it: R from \"r.csv\" {keep}")
}

fn count(fields: &str, keep: &str, sheet: &str) -> Result<usize, String> {
    read(&rules(fields, keep), "r.csv", sheet.as_bytes()).map(|(rows, _)| rows.as_array().unwrap().len())
}

/// In each sheet, `@` is where a `# ` would go.
#[test]
fn a_line_that_could_be_a_row_or_not_is_refused_until_it_is_marked_either_way() {
    let nameless = "hp: int, atk: int = 0, size: Size = small";
    for (fields, sheet, label, others) in [
        (UNIT, "name,hp\nWeak,10\nStrong,30\n@Average,20", "Average", 2),
        (UNIT, "name,hp\nA,10\nB,30\n@Total,40", "Total", 2),
        (UNIT, "name,hp\nA,10\nB,30\n@TOTAL:,35", "TOTAL:", 2),
        (UNIT, "name,hp,size\nA,10,small\n@Subtotal,10,small\nB,30,large", "Subtotal", 2),
        (UNIT, "name,hp\nA,10\nB,30\n@Total HP,35", "Total HP", 2),
        (UNIT, "name,hp\nA,10\nB,30\n@Fire total,40\nC,5", "Fire total", 3),
        (UNIT, "name,hp\nA,10\nB,30\n@Average,20\nC,5", "Average", 3),
        (UNIT, "name,hp\nZ,1\n\nA,10\nB,30\n@Tier average,20\nC,5", "Tier average", 4),
        (UNIT, "name,hp\n@Party average,20\nA,10\nB,30", "Party average", 2),
        (UNIT, "name;hp;crit\nA;1.000;0,5\nB;3.000;0,25\n@Max;3.000;0,50", "Max", 2),
        (UNIT, "name,hp,crit\nA,10,1%\nB,30,2%\nC,7,4%\n@Yhteensä,47,7%", "Yhteensä", 3),
        ("name: text = \"\", hp: int, atk: int", "name,hp,atk\nA,1,2\nB,3,4\n,@4,6", "4", 2),
        (nameless, ",hp,atk\n,1,2\n,3,4\nTotal,@4,6", "Total", 2),
        (nameless, "size,hp\nsmall,10\nlarge,30\n@average,20", "average", 2),
        (UNIT, "name,hp,crit\n@Tier 1\nA,1,2", "Tier 1", 1),
        ("name: text, members: [int; ..5]", "name,members\nA,\"1, 2\"\n@Late game\nB,\"3, 4\"", "Late game", 2),
        (UNIT, "name,hp,flies\nA,1,TRUE\n@Late game,,FALSE\nB,2,FALSE", "Late game", 2),
        ("name: text = \"\", hp: int = 0, flies: bool", "name,hp,flies\nA,1,TRUE\n,,@FALSE", "FALSE", 1),
        ("name: text = \"\", hp: int, atk: int = 0", "name,hp,atk\nA,1,2\n\n,@17", "17", 1),
        (UNIT, "name,hp\nA,1\n@#B,2", "#B", 1),
    ] {
        let (plain, keep) = (sheet.replace('@', ""), format!("keep \"{label}\""));
        let error = count(fields, "", &plain).expect_err(sheet);
        assert!(error.contains("start this cell with `# `") && error.contains(&keep), "{error}");
        assert_eq!(error.matches("error: ").count(), 1, "{error}");
        assert_eq!(count(fields, "", &sheet.replace('@', "# ")), Ok(others), "{sheet}");
        for keep in [&keep, "keep all", &format!("keep \"gone\",\n\"{}\"", label.to_uppercase())] {
            assert_eq!(count(fields, keep, &plain), Ok(others + 1), "{sheet}");
        }
    }
    assert_eq!(count(nameless, "", "what,hp,atk\n,1,2\n,3,4\n# Total,4,6"), Ok(2));
    assert!(count(UNIT, "keep \"Sum\"", "name,hp\nSum,1\nTotal,1").unwrap_err().contains("add `\"Total\"` to"));
}

#[test]
fn a_row_that_can_only_be_a_row_needs_no_mark() {
    for (fields, sheet) in [
        (UNIT, "name,hp\nA,10\nB,20\nC,30"),
        (UNIT, "name,hp\nA,10\nB,20\nMax,9"),
        (UNIT, "name,hp\nA,10\nB,20\nMean Dog,9"),
        (UNIT, "name,hp\nPoor,10\nAverage,20\nGood,30"),
        (UNIT, "name,hp\nLegendary,1\nEpic,4\nRare,15\nUncommon,30\nCommon,50"),
        (UNIT, "name,hp\nA,10\n#1 Fan,3"),
        (UNIT, "name,hp\nA\nB"),
        (UNIT, "name,flies\nA,TRUE\nB,FALSE"),
        (UNIT, "name,hp,flies\nA,1,yes\nB,,no"),
        (UNIT, "size,name,hp\nsmall,A,10\nlarge,B,30\naverage,C,20"),
        ("hp: int, atk: int = 0", "hp,atk\n1,2\n3"),
        ("a: bool, b: bool", "a,b\nTRUE,FALSE\nFALSE,FALSE"),
    ] {
        assert_eq!(count(fields, "", sheet), Ok(sheet.lines().count() - 1), "{sheet}");
    }
}

#[test]
fn lines_of_unticked_checkboxes_are_empty() {
    let fields = "name: text, hp: int, flies: bool, swims: bool";
    let sheet = "name,hp,flies,swims\nImp,3,TRUE,FALSE\n,,FALSE,FALSE\nNewt,4,FALSE,FALSE\n,,FALSE,FALSE\n,,false,";
    assert_eq!(count(fields, "", sheet), Ok(2));
    assert!(count(fields, "", &format!("{sheet}\n,,TRUE,FALSE")).unwrap_err().contains("is blank"));
}

#[test]
fn any_row_above_the_headings_is_refused() {
    for above in ["Version,3", "Imp,,,large", "Imp,,,,yes"] {
        let sheet = format!("{above}\nname,hp,crit,size,flies\nA,1,0.5,small,no");
        assert!(count(UNIT, "", &sheet).unwrap_err().contains("above the headings"), "{above}");
        assert_eq!(count(UNIT, "", &format!("# {sheet}")), Ok(1));
    }
}

#[test]
fn a_number_that_may_have_lost_its_percent_sign_is_refused() {
    let last = |cells: &str| {
        let sheet = format!("crit\n{}", cells.replace(' ', "\n"));
        read(&rules("crit: float", ""), "r.csv", sheet.as_bytes()).map(|(rows, _)| rows[2]["crit"].clone())
    };
    for cells in ["5% 20% 15", "5% 400% 15"] {
        assert!(last(cells).unwrap_err().contains("write `15%` or `1500%`"), "{cells}");
    }
    assert_eq!([last("5% 20% 0.15"), last("50% 150% 2")], [Ok(json!(0.15)), Ok(json!(2.0))]);
    assert_eq!(last("5% 20% -1"), Ok(json!(-1.0)));
    let chart = "enum E { x, y }\nchart c[E, E]: float from \"c.csv\"\nparam it = 1";
    assert!(read(chart, "c.csv", b",x,y\nx,50%,200\ny,100%,1").unwrap_err().contains("`200%` or `20000%`"));
}

#[test]
fn wherever_the_first_release_left_a_row_out_the_author_is_now_asked() {
    let labels = ["A", "B", "3", "Total", "Average", "median", "Min", "Max", "Mean Dog", "Summe:", "small", "average"];
    let (mut random, mut shortened) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..3000 {
        let fields = random.choice(["name: text, hp: int", "name: Size, hp: int", "hp: int"]).unwrap();
        let rows = random.choose_multiple(labels, random.clone().usize(2..6));
        let rows: Vec<String> = rows.iter().map(|label| format!("{label},{}\n", random.u8(1..4))).collect();
        let sheet = format!("name,hp\n{}", rows.concat());
        let rules = rules(fields, "");
        let files = [("a.tilt", &*rules), ("r.csv", &sheet)];
        let Ok(stored) =
            StoredPack::migrated(&files.map(|(name, text)| (name.into(), text.into()))).and_then(|it| it.open(&[]))
        else {
            continue;
        };
        let length = |pack: &Pack| pack.expression("it.len()").unwrap().distribution(&Default::default()).unwrap().mean;
        if length(&stored) != Some(rows.len() as f64) {
            shortened += 1;
            assert!(count(fields, "", &sheet).is_err(), "{fields}\n{sheet}");
        }
    }
    assert!(shortened > 50, "{shortened}");
}
