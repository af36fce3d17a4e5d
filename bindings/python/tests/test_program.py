"""The package's command, and the methods that came with it."""

import functools
import os
import pickle
import signal
import subprocess
import sys
from pathlib import Path

import pandas
import pytest
from tiltyard import InputError, Pack

COMMAND = str(Path(sys.executable).with_name("tiltyard"))


def test_the_command_is_the_program():
    ran = subprocess.run([COMMAND, "eval", "-7 // 2"], capture_output=True, text=True, check=False)
    assert (ran.returncode, ran.stdout) == (0, "-4\n")
    ran = subprocess.run([sys.executable, "-m", "tiltyard", "odds", "dule"], capture_output=True, check=False)
    assert ran.returncode == 2 and b"did you mean `duel`" in ran.stderr


@pytest.mark.skipif(os.name != "posix", reason="it sends a signal")
def test_ctrl_c_ends_the_command_even_while_it_waits():
    # Tests that run in a shell's background would hand down an ignored Ctrl-C.
    heeding = functools.partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        [COMMAND, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, preexec_fn=heeding
    ) as server:
        request = b'{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {}}'
        server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(request), request))
        server.stdin.flush()
        assert server.stdout.readline().startswith(b"Content-Length")
        server.send_signal(signal.SIGINT)
        assert server.wait(60) == -signal.SIGINT


def test_a_diff_and_a_report_are_the_commands(duel, command, tmp_path):
    diff = duel.diff(duel.with_settings({"Warrior.atk": 27}))
    assert diff.to_dict() == command("diff", "duel", "duel", "--set", "Warrior.atk=27")
    assert pandas.DataFrame(diff).set_index(["row", "column"]).to["Warrior", "Wizard"] == pytest.approx(0.627953)
    assert "Warrior.atk" in repr(diff) and pickle.loads(pickle.dumps(diff)) == diff
    with pytest.raises(InputError, match="the new pack first"):
        duel.diff("Warrior")

    report, printed = duel.report(title="<duel>"), command("report", "duel", "--out", str(tmp_path / "a.html"))
    assert [it["verdict"] for it in report] == [it["verdict"] for it in printed["claims"]] != []
    assert report.to_dict()["matrix"] == printed["matrix"]
    assert "&lt;duel&gt;" in report.to_html() and "<style" not in report._repr_html_()


def test_a_function_has_odds(duel):
    ogre, function = {"name": "Ogre", "hp": 200, "atk": 40}, duel.function("duel")
    assert function.odds(ogre, "Wizard", detail="rounds") == duel.odds(ogre, "Wizard", detail="rounds")
    assert function.odds("Archer", "Rogue", simulate=5000) == duel.odds("Archer", "Rogue", simulate=5000)
    blow = Pack.from_files({"a.tilt": "fn blow(d: Dice) -> int { return roll(d) }"}).function("blow")
    assert blow.distribution("2d6+1").mean == pytest.approx(8)
    with pytest.raises(InputError, match="distribution"):
        blow.odds("2d6")


@pytest.mark.skipif(sys.platform != "linux", reason="it reads the process's map of its memory")
def test_only_the_lab_takes_executable_memory_unasked():
    script = """
import sys, tiltyard
def has_machine_code():
    return any(line.split()[1][2] == "x" and len(line.split()) == 5 for line in open("/proc/self/maps"))
pack = tiltyard.Pack.load(sys.argv[1])
exec(sys.argv[2])
battle = pack.start("Cindercub", "Brookfin", seed=1)
battle.suggest("search:20000")
print(has_machine_code())
"""
    path = str(Path(__file__).parents[3] / "examples/monsters")
    lab = "tiltyard.Pack.load('duel').check()"
    for before, expected in [
        ("", "False"),
        ("tiltyard.allow_machine_code()", "True"),
        (lab, "True"),
        (f"tiltyard.allow_machine_code(False); {lab}", "False"),
    ]:
        assert subprocess.check_output([sys.executable, "-c", script, path, before], text=True).strip() == expected
