"""Times the reading of large sheets, and the refusal of input that is past a limit."""

import json
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from timing import TILTYARD, TRIES, measure, row, table

MOST_SECONDS, MOST_BYTES = 10, 1 << 30
STATS = ["hp", "atk", "def", "matk", "mdef", "evasion"]
TABLE = 'record R { name: text, hp: int }\ntable rows: R from "%s"'


def roster(count: int) -> Iterator[list[object]]:
    yield ["name", *STATS]
    for n in range(count):
        yield [f"F{n}", 60 + n % 60, 20 + n % 17, n % 19, n % 23, n % 13, n % 500]


def write_workbook(path: Path, rows: Iterable[bytes]) -> None:
    link = "<Relationships><Relationship Id='a' Type='x/{}' Target='{}'/></Relationships>"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("_rels/.rels", link.format("officeDocument", "xl/workbook.xml"))
        book.writestr("xl/_rels/workbook.xml.rels", link.format("worksheet", "one.xml"))
        book.writestr("xl/workbook.xml", "<workbook><sheet name='One' r:id='a'/></workbook>")
        with book.open("xl/one.xml", "w", force_zip64=True) as sheet:
            sheet.write(b"<worksheet>")
            sheet.writelines(rows)
            sheet.write(b"</worksheet>")


def as_xml(cells: list[object]) -> bytes:
    text, number = "<c t='inlineStr'><is><t>{}</t></is></c>", "<c><v>{}</v></c>"
    return f"<row>{''.join((text if isinstance(it, str) else number).format(it) for it in cells)}</row>".encode()


def rows() -> None:
    table("The duel's odds with a large roster", "sheet", "rows", "time", "peak memory")
    for kind in ("csv", "xlsx"):
        for count in (10_000, 100_000):
            with tempfile.TemporaryDirectory() as scratch:
                folder = Path(scratch)
                measure("new", folder, "--from", "duel")
                rules = (folder / "duel.tilt").read_text(encoding="utf-8").split("\nclaim ")[0]
                (folder / "duel.tilt").write_text(rules.replace(".csv", f".{kind}"), encoding="utf-8")
                (folder / "fighters.csv").write_text("".join(",".join(map(str, it)) + "\n" for it in roster(count)))
                write_workbook(folder / "fighters.xlsx", map(as_xml, roster(count)))
                seconds, megabytes = min(measure("odds", folder, "F1", "F2")[1:] for _ in range(TRIES))
                row(kind, f"{count:,}", f"{seconds:.2f} s", f"{megabytes:.0f} MB")


def each(count: int, line: str) -> str:
    """The line for each `@` from 1, with `^` as the number before."""
    return "".join(line.replace("@", str(n)).replace("^", str(n - 1)) for n in range(1, count + 1))


def packs(folder: Path) -> Iterator[tuple[str, str]]:
    yield "100,000 nested brackets", f"const c = {'(' * 100_000}1{')' * 100_000}"
    yield "a list of four billion", "const c = [0; 4_000_000_000]"
    doubling = "fn f0() -> int { return 1d2 }\n" + each(40, "fn f@() -> int { return f^() + f^() }\n")
    yield (
        "40 functions that each call the last twice",
        doubling + "battle b() { return if f40() > 0 { win } else { loss } }",
    )
    defaults = "record R0 { x: int = 1 }\n" + each(40, "record R@ { x: int = R^().x + R^().x }\n")
    yield "40 defaults that each use the last twice", defaults + "const c = R40()"
    yield (
        "three list methods inside one another",
        "const a = [1; 10000]\nconst c = a.count(x => a.any(y => a.all(z => z > 0) and y < 0))",
    )
    yield "9,000 long lists", each(9000, "const c@ = [@; 10000]\n")
    yield "a record of 90,000 fields", "record R {\n" + each(90_000, "f@: int = 1\n") + "}"
    (folder / "long.csv").write_text("name,hp\n" + each(600_000, "F@,1\n"))
    yield "600,000 rows", TABLE % "long.csv"
    write_workbook(folder / "swollen.xlsx", [b"<row/>" * 1_000_000] * 500)
    yield "a workbook that unpacks to 3 GB", TABLE % "swollen.xlsx"


def refusal(name: str, *words: object) -> None:
    began = time.perf_counter()
    ran = subprocess.run(
        ["time", "-f", "%M", *map(str, [TILTYARD, *words])],
        capture_output=True,
        timeout=MOST_SECONDS,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES)),
    )
    if ran.returncode != 2 or b"the limit is" not in ran.stderr:
        sys.exit(f"{name} was not refused:\n{ran.stderr.decode()[:2000]}")
    row(name, f"{time.perf_counter() - began:.2f} s", f"{int(ran.stderr.split()[-1]) / 1024:.0f} MB")


def refusals() -> None:
    table("Input that is past a limit", "input", "refused in", "peak memory")
    with tempfile.TemporaryDirectory() as scratch:
        rules, replay = Path(scratch, "rules.tilt"), Path(scratch, "replay.json")
        for name, text in packs(Path(scratch)):
            rules.write_text(text)
            refusal(name, "odds", rules)
        measure("play", "duel", "Warrior", "Wizard", "--record", replay)
        replay.write_text(json.dumps(json.loads(replay.read_text()) | {"events": [[]] * 20_000_000}))
        refusal("a replay of 20 million events", "replay", replay)
